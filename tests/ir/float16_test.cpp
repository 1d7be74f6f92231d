#include "ir/float16.h"

#include <QFloat16>
#include <QTest>

using namespace opscope;

class Float16Test : public QObject {
    Q_OBJECT

    /// Each finite number is kept, and what lies between it and the next goes to the nearer, or else the even one.
    template <typename Short>
    static void checkRounding() {
        for (uint16_t bits = 0; bits < Short::infinity; ++bits) {
            const double number = Short::valueOf(bits);
            const bool isLast = bits + 1U == Short::infinity;
            const double step = isLast ? number - Short::valueOf(bits - 1) : Short::valueOf(bits + 1) - number;
            const double middle = number + step / 2;
            QCOMPARE(Short(number).bits, bits);
            QCOMPARE(Short(-number).bits, bits | 0x8000);
            QCOMPARE(Short(std::nextafter(middle, 0.0)).bits, bits);
            QCOMPARE(Short(middle).bits, bits + bits % 2);
            QCOMPARE(Short(std::nextafter(middle, HUGE_VAL)).bits, bits + 1);
        }
        QCOMPARE(static_cast<double>(Short(1e300)), HUGE_VAL);
        QCOMPARE(static_cast<double>(Short(-HUGE_VAL)), -HUGE_VAL);
        QVERIFY(std::isnan(static_cast<double>(Short(NAN))));
    }

private slots:
    void readsAllBitsAsOthersDo() {
        const auto isSame = [](double one, double other) {
            return one == other || (std::isnan(one) && std::isnan(other));
        };
        for (uint32_t bits = 0; bits <= 0xFFFF; ++bits) {
            const auto half = std::bit_cast<qfloat16>(static_cast<uint16_t>(bits));
            QVERIFY(isSame(Float16::valueOf(bits), static_cast<float>(half)));
            QVERIFY(isSame(BFloat16::valueOf(bits), std::bit_cast<float>(bits << 16)));
        }
        QCOMPARE(largestNumber(ElementType::Float16), 65504.0);
        QCOMPARE(largestNumber(ElementType::BFloat16), 0x1.fep127);
    }

    void roundsToNearestEven() {
        checkRounding<Float16>();
        checkRounding<BFloat16>();
    }
};

QTEST_GUILESS_MAIN(Float16Test)
#include "float16_test.moc"
