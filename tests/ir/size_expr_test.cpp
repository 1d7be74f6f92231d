#include "ir/size_parser.h"
#include "ir/value_type.h"

#include <QTest>

#include <random>

using namespace opscope;

namespace {

/// An expression beside what plain arithmetic gives at each setting. Nothing where that is undefined.
struct Sample {
    SizeExpr expression;
    std::vector<std::optional<int64_t>> values;
};

class SampleMaker {
public:
    explicit SampleMaker(unsigned seed) : m_random(seed) {
        for (int i = 0; i < 12; ++i)
            settings.push_back({{"a", size()}, {"b", size()}, {"c", size()}});
    }

    Sample make(int depth) {
        if (depth == 0)
            return pick(3) == 0 ? number(pick(12) - 3) : symbol();
        const int kind = pick(10);
        const Sample first = make(depth - 1);
        const Sample second = kind > 7 ? number(pick(8) + 1) : make(pick(depth));
        Sample made{combined(kind, first.expression, second.expression)};
        for (size_t i = 0; i < settings.size(); ++i)
            made.values.push_back(first.values[i] && second.values[i] ? plain(kind, *first.values[i], *second.values[i])
                                                                      : std::nullopt);
        return made;
    }

    std::vector<SymbolSizes> settings;

private:
    int pick(int count) { return static_cast<int>(m_random() % count); }
    int64_t size() { return pick(3) == 0 ? pick(40) : pick(4); }
    Sample number(int64_t value) const { return {value, std::vector<std::optional<int64_t>>(settings.size(), value)}; }

    Sample symbol() {
        const std::string name(1, static_cast<char>('a' + pick(3)));
        Sample made{SizeExpr::symbol(name)};
        for (const SymbolSizes& setting : settings)
            made.values.emplace_back(setting.at(name));
        return made;
    }

    static SizeExpr combined(int kind, const SizeExpr& first, const SizeExpr& second) {
        SizeExpr (*const operations[])(const SizeExpr&, const SizeExpr&) = {operator+, operator-,   operator*, minOf,
                                                                            maxOf,     broadcastOf, floorDiv,  ceilDiv,
                                                                            floorDiv,  ceilDiv};
        return operations[kind](first, second);
    }

    static std::optional<int64_t> plain(int kind, int64_t first, int64_t second) {
        if (kind < 5)
            return Dims{first + second, first - second, first * second, std::min(first, second),
                        std::max(first, second)}[kind];
        if (kind == 5) {
            const std::optional<Dims> both = broadcastDims({first}, {second});
            return both && first >= 0 && second >= 0 ? std::optional(both->front()) : std::nullopt;
        }
        if (second == 0)
            return std::nullopt;
        const double exact = static_cast<double>(first) / static_cast<double>(second);
        return static_cast<int64_t>(kind % 2 == 0 ? std::floor(exact) : std::ceil(exact));
    }

    std::mt19937 m_random;
};

} // namespace

class SizeExprTest : public QObject {
    Q_OBJECT

private slots:
    void simplifies_data() {
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* text, const char* expected) { QTest::newRow(text) << expected; };
        add("seq + past", "past + seq");
        add("(a + b)*(a - b) + b*b", "a*a");
        add("5 - H", "5 - H");
        add("(H + 2 - 3) // 2 + 1", "(H + 1) // 2");
        add("(H - 3) // 2 + 1", "(H - 1) // 2");
        add("(((H + 1) // 2 + 1) // 2 + 1) // 2", "(H + 7) // 8");
        add("(4*H + 6) // 8", "(H + 1) // 2");
        add("H + (7 - H) - 7*((7 - H) // 7)", "7*((H + 6) // 7)");
        add("-(-H // 7)", "(H + 6) // 7");
        add("768*b*s // (64*s*b)", "12");
        add("(b*past + b*seq) // (past + seq)", "b");
        add("6*b*s // (4*b*t)", "(3*s) // (2*t)");
        add("max(a, 0)", "a");
        add("min(a + b, a)", "a");
        add("max(a, 1) - 1", "max(a - 1, 0)");
        add("min(min(a, 7), 5)", "min(a, 5)");
        add("min(a, (a + 1) // 2)", "(a + 1) // 2");
        add("max(max(H // 2, 1) // 2, 1)", "max(H // 4, 1)");
        add("min(max(5 - n, 0) + 2*n - 1, 2*max(n - 5, 0) + 9) - max(5 - n, 0)", "2*n - 1");
        add("min(a, 3) + max(a - 3, 0)", "a");
        add("max(5 - a, 0) + min(a, 5)", "5");
        add("a // 0", "?");
        add("9223372036854775807*a + a", "?");
        add("a / 2", "?");
        add("batch size", "?");
        add("(a", "?");
        add("pow(a, 2)", "?");
    }

    void simplifies() { QTEST(QString::fromStdString(parseSizeExpr(QTest::currentDataTag()).text()), "expected"); }

    void broadcasts() {
        const auto both = [](const char* first, const char* second) {
            return broadcastOf(parseSizeExpr(first), parseSizeExpr(second));
        };
        QCOMPARE(both("seq", "min(seq, 512)").text(), "seq");
        QCOMPARE(both("(H + 1) // 2", "2*((H + 3) // 4)").text(), "2*((H + 3) // 4)");
        QCOMPARE(both("max(T // 4 - 1, 0)", "T // 4 - 1").text(), "(T - 4) // 4");
        QCOMPARE(both("a + 1", "b + 1").text(), "max(a + 1, b + 1)");
        QCOMPARE(both("b", "a").text(), "broadcast(a, b)");
        QCOMPARE(broadcastOf(both("b", "a"), SizeExpr::symbol("a")).text(), "broadcast(a, b)");
        QCOMPARE(parseSizeExpr(both("a", "b").python()).at({{"a", 0}, {"b", 1}}), 0);
    }

    void givesItsSummands() {
        const std::vector<SizeExpr::Summand> all = parseSizeExpr("7 + 1000000000000000*s + 3*s*s").summands();
        QCOMPARE(all.size(), 3);
        QCOMPARE(all[0].factors, std::vector(2, SizeExpr::symbol("s")));
        QCOMPARE(all[1].coefficient, 1'000'000'000'000'000);
        QVERIFY(all[2].coefficient == 7 && all[2].factors.empty());
    }

    void givesUpBeforeItGrowsWithoutEnd() {
        SizeExpr size = SizeExpr::symbol("a");
        for (int step = 0; step < 40 && !size.isUnknown(); ++step)
            size = floorDiv(size * size + SizeExpr::symbol("b"), SizeExpr::symbol("c") + step);
        QVERIFY(size.isUnknown());
        QCOMPARE(parseSizeExpr("a*a*a").at({{"a", INT32_MAX}}), std::nullopt);
    }

    void cutsALongExpressionShort() {
        const ValueType type{
            .shape = {{Dim{2}, Dim::of(parseSizeExpr("past_sequence_length + sequence_length + x + y")),
                       Dim::of(parseSizeExpr("a + b"))}}};
        QCOMPARE(type.shortShapeText(), "2×(past_sequence_length + sequence_length + …)×(a + b)");
    }

    void agreesWithPlainArithmetic() {
        int compared = 0;
        const unsigned seeds = std::max(qEnvironmentVariableIntValue("OPSCOPE_SEEDS"), 600);
        for (unsigned seed = 0; seed < seeds; ++seed) {
            SampleMaker maker(seed);
            const Sample sample = maker.make(1 + static_cast<int>(seed % 4));
            const Sample other = maker.make(2);
            const SizeExpr reread = parseSizeExpr(sample.expression.python());
            const bool isAbove = isAtLeast(sample.expression, other.expression);
            for (size_t i = 0; i < maker.settings.size(); ++i) {
                if (!sample.values[i])
                    continue;
                const std::string where = "seed " + std::to_string(seed) + ": " + sample.expression.text();
                QVERIFY2(sample.expression.at(maker.settings[i]) == sample.values[i], where.c_str());
                QVERIFY2(reread.at(maker.settings[i]) == sample.values[i], where.c_str());
                QVERIFY2(!isAbove || sample.values[i] >= other.values[i], where.c_str());
                ++compared;
            }
        }
        QCOMPARE_GT(compared, 4000);
    }
};

QTEST_GUILESS_MAIN(SizeExprTest)
#include "size_expr_test.moc"
