// The numbers that clashing names get. They are written into files, so they are part of the interface.
#include "ir/name_pool.h"

#include <QTest>

using namespace opscope;

namespace {

std::string namesFor(NamePool pool, std::initializer_list<const char*> wishes) {
    std::string names;
    for (const char* wish : wishes)
        names += pool.make(wish) + ' ';
    return names;
}

} // namespace

class NamePoolTest : public QObject {
    Q_OBJECT

private slots:
    void numbersWhatClashes() {
        QCOMPARE(namesFor(NamePool(), {"a", "b", "a_1", "a", "b", ""}), "a b a_1 a_2 b_3 _4 ");
        QCOMPARE(namesFor(NamePool('.', NamePool::Count::ByName), {"a", "b", "a.1", "a", "b", ""}),
                 "a b a.1 a.2 b.1 .1 ");
    }

    void leavesARefusedNameFree() {
        NamePool pool;
        QCOMPARE(pool.make("a", [](const std::string& name) { return name.size() > 1; }), "a_1");
        QVERIFY(!pool.has("a"));
    }

    void keepsTheFirstOwnerAndItsOwnCopy() {
        NamePool pool;
        std::string name(100, 'a');
        QVERIFY(pool.take(name, 3));
        QVERIFY(!pool.take(name, 4));
        name[0] = 'b';
        QVERIFY(!pool.ownerOf(name));
        QCOMPARE(pool.ownerOf(std::string(100, 'a')).value(), 3);
    }
};

QTEST_GUILESS_MAIN(NamePoolTest)
#include "name_pool_test.moc"
