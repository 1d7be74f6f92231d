#include "base/data_file.h"
#include "base/error.h"
#include "common/replace_file.h"
#include "ir/tensor_moves.h"

#include <QTemporaryDir>
#include <QTest>

#include <cmath>
#include <numeric>

using namespace opscope;

class TensorTest : public QObject {
    Q_OBJECT

    using Floats = std::vector<float>;

    static Tensor twoByThree() { return Tensor::fromFloats({2, 3}, Floats{1, 2, 3, 4, 5, 6}); }

private slots:
    void decodesEveryNumberFormat_data() {
        QTest::addColumn<int>("type");
        QTest::addColumn<QByteArray>("hex");
        QTest::addColumn<double>("expected");
        const auto row = [](ElementType type, const char* hex, double expected) {
            QTest::addRow("%s %s", std::string(elementName(type)).c_str(), hex)
                << int(type) << QByteArray(hex) << expected;
        };
        row(ElementType::Float16, "003e", 1.5);
        row(ElementType::Float16, "0180", -0x1p-24);
        row(ElementType::Float16, "00fc", -HUGE_VAL);
        row(ElementType::BFloat16, "c03f", 1.5);
        row(ElementType::Float8E4M3FN, "7e", 448);
        row(ElementType::Float8E4M3FN, "ff", NAN);
        row(ElementType::Float8E4M3FNUZ, "7f", 240);
        row(ElementType::Float8E5M2, "7b", 57344);
        row(ElementType::Float8E5M2FNUZ, "ff", -57344);
        row(ElementType::Float8E8M0, "80", 2);
        row(ElementType::Float4E2M1, "0f", -6);
        row(ElementType::Int4, "08", -8);
        row(ElementType::UInt4, "1f", 15);
        row(ElementType::Int2, "03", -1);
        row(ElementType::Int16, "feff", -2);
        row(ElementType::UInt64, "0000000000000080", 0x1p63);
    }

    void decodesEveryNumberFormat() {
        QFETCH(int, type);
        QFETCH(QByteArray, hex);
        QFETCH(double, expected);
        QCOMPARE(Tensor::fromBytes(ElementType(type), {}, QByteArray::fromHex(hex).toStdString()).doubles()[0],
                 expected);
    }

    void movesElements() {
        const Tensor source = twoByThree();
        QCOMPARE(transposed(source, {1, 0}).floats(), (Floats{1, 4, 2, 5, 3, 6}));
        QCOMPARE(sliced(source, 1, 2, 2, -2).floats(), (Floats{3, 1, 6, 4}));
        QCOMPARE(broadcastTo(sliced(source, 1, 1, 1), {2, 2}).floats(), (Floats{2, 2, 5, 5}));
        QCOMPARE(picked(source, 1, {2, -1, 2}).floats(), (Floats{3, 0, 3, 6, 0, 6}));
        QCOMPARE(concatenated({source, Tensor::splat(9, {2, 1})}, 1).floats(), (Floats{1, 2, 3, 9, 4, 5, 6, 9}));
    }

    void movesALargeTensorInAFileAsInMemory() {
        const Dims dims = {101, 70, 9};
        std::vector<float> values(elementCount(dims));
        std::iota(values.begin(), values.end(), 0.0F);
        const Tensor held = Tensor::fromFloats(dims, values);
        const QTemporaryDir folder;
        replaceFile(folder.filePath("data"), QByteArray::fromStdString(held.bytes()));
        const Tensor stored = Tensor::inFile(held.type(), dims, {std::make_shared<DataFile>(folder.filePath("data"))});
        QVERIFY(transposed(stored, {0, 2, 1}).bytes() == transposed(held, {0, 2, 1}).bytes());
        QVERIFY(transposed(stored, {2, 1, 0}).bytes() == transposed(held, {2, 1, 0}).bytes());
        QVERIFY(sliced(stored, 1, 68, 30, -2).bytes() == sliced(held, 1, 68, 30, -2).bytes());
    }

    void movesRunNoRecipeUntilRead() {
        int runs = 0;
        const Tensor source = Tensor::deferredFloats({2, 2}, [&](std::span<float> into) {
            ++runs;
            std::ranges::fill(into, 7.0F);
        });
        const Tensor moved = sliced(transposed(source, {1, 0}), 0, 1, 1);
        QCOMPARE(runs, 0);
        QCOMPARE(moved.floats(), (Floats{7, 7}));
        QCOMPARE(runs, 1);
    }

    void refusesBytesThatDoNotFillTheShape() {
        QVERIFY_THROWS_EXCEPTION(Error, Tensor::fromBytes(ElementType::Float32, {2}, "1234"));
    }

    void neverReadsAFileThatHasChanged() {
        const QTemporaryDir folder;
        const QString path = folder.filePath("weights");
        const QByteArray content = "head" + QByteArray::fromStdString(twoByThree().bytes());
        replaceFile(path, content);
        const Tensor tensor = Tensor::inFile(ElementType::Float32, {6}, {std::make_shared<DataFile>(path), 4});
        QCOMPARE(tensor.floats(), twoByThree().floats());

        replaceFile(path, QByteArray(content.size(), 'x'));
        QVERIFY(tensor.fileRange()->file->hasChanged());
        QVERIFY_THROWS_EXCEPTION(Error, tensor.floats());
    }

    void fillsEachPlaceOnce() { QCOMPARE(fill("%1 and %2", "%2", 3), "%2 and 3"); }
};

QTEST_GUILESS_MAIN(TensorTest)
#include "tensor_test.moc"
