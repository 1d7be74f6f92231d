#include "base/text.h"
#include "ops/tensor_statistics.h"

#include <QTest>

#include <cmath>

using namespace opscope;

namespace {

Tensor fromHex(ElementType type, int64_t count, const char* hex) {
    return Tensor::fromBytes(type, {count}, QByteArray::fromHex(hex).toStdString());
}

} // namespace

class TensorStatisticsTest : public QObject {
    Q_OBJECT

private slots:
    void everyTypeIsRead_data() {
        using enum ElementType;
        QTest::addColumn<Tensor>("tensor");
        QTest::addColumn<QString>("texts");
        QTest::addColumn<double>("maximum");
        QTest::newRow("float16") << fromHex(Float16, 3, "003c 00c0 007c") << "1 -2 inf" << 1.0;
        QTest::newRow("bfloat16") << fromHex(BFloat16, 2, "c03f c07f") << "1.5 NaN" << 1.5;
        QTest::newRow("float8") << fromHex(Float8E4M3FN, 2, "7e b8") << "448 -1" << 448.0;
        QTest::newRow("float4") << fromHex(Float4E2M1, 2, "97") << "6 -0.5" << 6.0;
        QTest::newRow("int4") << fromHex(Int4, 3, "8f 07") << "-1 -8 7" << 7.0;
        QTest::newRow("uint64") << fromHex(UInt64, 1, "ffffffffffffffff") << "18446744073709551615" << 0x1p64;
        QTest::newRow("bool") << fromHex(Bool, 2, "00 01") << "false true" << 1.0;
        QTest::newRow("complex") << fromHex(Complex64, 1, "00004040 000080c0") << "3-4i" << 5.0;
        QTest::newRow("strings") << Tensor::fromStrings({2}, {"cat", "dog"}) << "cat dog" << 0.0;
        QTest::newRow("empty") << Tensor::fromFloats({0, 3}, {}) << "" << 0.0;
    }

    void everyTypeIsRead() {
        QFETCH(Tensor, tensor);
        QStringList texts;
        for (int64_t first = 0; first <= tensor.count(); ++first) {
            for (const std::string& text : elementTexts(tensor, first, 1))
                texts << toText(text);
        }
        QTEST(texts.join(' '), "texts");
        QTEST(statisticsOf(tensor).maximum, "maximum");
    }

    void whatIsNotFiniteIsCountedApart() {
        const std::vector<float> values = {0, -0.0F, 2, 6, NAN, INFINITY, -INFINITY};
        const TensorStatistics statistics = statisticsOf(Tensor::fromFloats({7}, values));
        QCOMPARE(std::tuple(statistics.finite, statistics.zeros, statistics.nans, statistics.infinities),
                 std::tuple(4, 2, 1, 2));
        QCOMPARE(statistics.mean, 2.0);
        QCOMPARE(statistics.deviation, std::sqrt(6.0));
        QCOMPARE(std::tuple(statistics.histogram.front(), statistics.histogram[21], statistics.histogram.back()),
                 std::tuple(2, 1, 1));
    }

    void wholeNumbersGetABinEachAcrossPieces() {
        std::vector<int64_t> values(600'000);
        for (size_t i = 0; i < values.size(); ++i)
            values[i] = static_cast<int64_t>(i % 6) - 2;
        QCOMPARE(statisticsOf(Tensor::fromInts({600'000}, values)).histogram, std::vector<int64_t>(6, 100'000));
    }

    void theLargestDoublesDoNotOverflow() {
        const auto statistics = statisticsOf(fromHex(ElementType::Float64, 2, "ffffffffffffef7f ffffffffffffefff"));
        QCOMPARE(statistics.mean, 0.0);
        QCOMPARE(statistics.deviation, std::numeric_limits<double>::max());
    }

    void aSplatIsNotWalked() {
        const TensorStatistics statistics = statisticsOf(Tensor::splat(0.0F, {1 << 25, 1 << 25}));
        QCOMPARE(statistics.zeros, int64_t{1} << 50);
    }
};

QTEST_GUILESS_MAIN(TensorStatisticsTest)
#include "tensor_statistics_test.moc"
