#include "targets/rules/constraint.h"

#include "base/error.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>

namespace opscope::rules {
namespace {

constexpr auto measures = std::to_array<Spelling<Measure>>({
    {Measure::Opset, nullptr, "opset", QT_TRANSLATE_NOOP("opscope::Text", "the opset")},
    {Measure::Value, nullptr, "value", "%1"},
    {Measure::Rank, "rank", "rank", QT_TRANSLATE_NOOP("opscope::Text", "the rank of %1")},
    {Measure::Shape, "shape", "size", QT_TRANSLATE_NOOP("opscope::Text", "the shape of %1")},
    {Measure::Size, "size", "element-count", QT_TRANSLATE_NOOP("opscope::Text", "the number of elements of %1")},
    {Measure::Count, "count", "count", QT_TRANSLATE_NOOP("opscope::Text", "the length of %1")},
    {Measure::Type, "type", "type", QT_TRANSLATE_NOOP("opscope::Text", "the type of %1")},
    {Measure::Quantized, "quantized", "quantized-type", QT_TRANSLATE_NOOP("opscope::Text", "the quantized type of %1")},
    {Measure::Producer, "producer", "producer", QT_TRANSLATE_NOOP("opscope::Text", "the operator that gives %1")},
    {Measure::Reader, "reader", "reader", QT_TRANSLATE_NOOP("opscope::Text", "the operator that reads %1")},
});

constexpr auto comparisons = std::to_array<Spelling<Relation>>({
    {Relation::Equal, "==", "not-supported", QT_TRANSLATE_NOOP("opscope::Text", "the same as %1")},
    {Relation::NotEqual, "!=", "not-supported", QT_TRANSLATE_NOOP("opscope::Text", "other than %1")},
    {Relation::Less, "<", "too-high", QT_TRANSLATE_NOOP("opscope::Text", "below %1")},
    {Relation::AtMost, "<=", "too-high", QT_TRANSLATE_NOOP("opscope::Text", "at most %1")},
    {Relation::Greater, ">", "too-low", QT_TRANSLATE_NOOP("opscope::Text", "above %1")},
    {Relation::AtLeast, ">=", "too-low", QT_TRANSLATE_NOOP("opscope::Text", "at least %1")},
    {Relation::In, "in", "not-supported", QT_TRANSLATE_NOOP("opscope::Text", "the same as %1")},
    {Relation::NotIn, "not in", "not-supported", QT_TRANSLATE_NOOP("opscope::Text", "other than %1")},
    {Relation::MultipleOf, "multiple of", "not-a-multiple", QT_TRANSLATE_NOOP("opscope::Text", "a multiple of %1")},
});

constexpr auto qualities = std::to_array<Spelling<Relation>>({
    {Relation::Uniform, "uniform", "not-uniform", QT_TRANSLATE_NOOP("opscope::Text", "the same throughout")},
    {Relation::Mirrored, "mirrored", "not-symmetric", QT_TRANSLATE_NOOP("opscope::Text", "the same in both halves")},
    {Relation::Constant, "constant", "not-constant", QT_TRANSLATE_NOOP("opscope::Text", "constant")},
    {Relation::Static, "static", "not-static", QT_TRANSLATE_NOOP("opscope::Text", "static")},
    {Relation::Unquantized, "unquantized", "operand-quantized", QT_TRANSLATE_NOOP("opscope::Text", "unquantized")},
    {Relation::Absent, "absent", "operand-given", QT_TRANSLATE_NOOP("opscope::Text", "absent")},
    {Relation::Present, "present", "operand-absent", QT_TRANSLATE_NOOP("opscope::Text", "given")},
    {Relation::Known, "known", "not-known", QT_TRANSLATE_NOOP("opscope::Text", "known")},
    {Relation::Odd, "odd", "not-odd", QT_TRANSLATE_NOOP("opscope::Text", "odd")},
});

static_assert(measures.size() == static_cast<size_t>(Measure::Reader) &&
              comparisons.size() + qualities.size() == static_cast<size_t>(Relation::Present) + 1);

class Parser {
public:
    explicit Parser(const QString& text) : m_text(text) {
        static const QRegularExpression token(R"('[^']*'|-?\d+(?:\.\d+)?(?:e-?\d+)?|[A-Za-z_]\w*|[<>=!]=|\S)");
        for (const QRegularExpressionMatch& match : token.globalMatch(text))
            m_tokens.push_back({match.captured(), match.capturedStart()});
        m_tokens.push_back({{}, text.size()});
    }

    std::vector<Test> tests(const char* joint) {
        std::vector<Test> found{test()};
        while (take(joint))
            found.push_back(test());
        return found;
    }

    Operand operand() {
        const bool isInputs = take("inputs");
        if (isInputs || take("outputs"))
            return {.kind = isInputs ? Operand::Kind::Inputs : Operand::Kind::Outputs, .places = selection()};
        return {.name = name()};
    }

    bool take(const char* word) {
        const bool isNext = next() == QLatin1String(word);
        m_place += isNext;
        return isNext;
    }

    /// Passes on what was parsed, if that was all of the text.
    template <typename Parsed>
    Parsed whole(Parsed parsed) const {
        if (!next().isEmpty())
            fail(Text::tr("the end"));
        return parsed;
    }

private:
    struct Token {
        QString text;
        qsizetype start = 0;
    };

    const QString& next() const { return m_tokens[m_place].text; }
    const QString& advance() { return m_tokens[m_place++].text; }
    bool nextIsName() const { return !next().isEmpty() && (next()[0].isLetter() || next()[0] == '_'); }
    bool nextIsNumber() const { return !next().isEmpty() && !nextIsName() && next().back().isDigit(); }
    bool nextIsQuoted() const { return next().size() > 1 && next()[0] == '\''; }

    [[noreturn]] void fail(const QString& expected) const {
        throw Error(Text::tr("Column %1 of `%2`: expected %3."), m_tokens[m_place].start + 1, m_text, expected);
    }

    void expect(const char* word) {
        if (!take(word))
            fail(fill("`%1`", word));
    }

    /// Takes one of the table's words. `others` are those that the caller would have taken instead.
    template <typename Meaning, size_t Count>
    Meaning oneOf(const std::array<Spelling<Meaning>, Count>& table, const QStringList& others = {}) {
        for (const Spelling<Meaning>& each : table) {
            if (each.word && take(each.word))
                return each.meaning;
        }
        QStringList words;
        for (const Spelling<Meaning>& each : table)
            words << each.word;
        words.removeAll(QString());
        fail('`' + (words + others).join("`, `") + '`');
    }

    std::string name() {
        if (!nextIsName())
            fail(Text::tr("a name"));
        return advance().toStdString();
    }

    std::optional<int64_t> place() {
        bool isWhole = false;
        const int number = next().toInt(&isWhole);
        m_place += isWhole;
        return isWhole ? std::optional<int64_t>(number) : std::nullopt;
    }

    Selection selection() {
        if (!take("["))
            return {};
        Selection chosen{.isRange = false};
        if (nextIsName()) {
            chosen.attribute = name();
        } else {
            chosen.first = place();
            chosen.isRange = take(":");
            if (chosen.isRange)
                chosen.end = place();
            else if (!chosen.first)
                fail(Text::tr("a whole number"));
        }
        expect("]");
        return chosen;
    }

    Scalar literal() {
        if (nextIsNumber())
            return advance().toDouble();
        if (nextIsQuoted())
            return advance().sliced(1).chopped(1).toStdString();
        return name();
    }

    Term set() {
        Term members;
        expect("{");
        do {
            members.literals.push_back(literal());
        } while (take(","));
        expect("}");
        return members;
    }

    Term term() {
        if (take("opset"))
            return {.measure = Measure::Opset};
        Term found{.measure = Measure::Value};
        if (nextIsName() && m_tokens[m_place + 1].text == "(") {
            found.measure = oneOf(measures);
            expect("(");
            found.operand = operand();
            expect(")");
        } else {
            found.operand = operand();
        }
        found.elements = selection();
        return found;
    }

    Relation relation() {
        if (take("is"))
            return oneOf(qualities);
        if (take("multiple")) {
            expect("of");
            return Relation::MultipleOf;
        }
        if (take("not")) {
            expect("in");
            return Relation::NotIn;
        }
        return oneOf(comparisons, {"is"});
    }

    Test test() {
        Test found{.subject = term(), .relation = relation()};
        if (found.relation <= Relation::NotIn)
            found.other = set();
        else if (found.relation < Relation::Uniform)
            found.other = nextIsNumber() || nextIsQuoted() ? Term{.literals = {literal()}} : term();
        requireSense(found);
        return found;
    }

    /// Refuses a test that could never hold, which would otherwise turn nodes red for a slip of the pen.
    void requireSense(const Test& found) const {
        const Measure measure = found.subject.measure;
        if (found.relation >= Relation::Constant && (measure != Measure::Value || !found.subject.elements.isAll()))
            throw Error(Text::tr("In `%1`, only a whole attribute, input or output can stand before `is`."), m_text);
        const bool isType = measure == Measure::Type || measure == Measure::Quantized;
        const bool isNumeric = measure == Measure::Opset || (measure >= Measure::Rank && measure <= Measure::Count) ||
                               found.relation >= Relation::Less;
        for (const Scalar& member : found.other.literals) {
            const std::string* word = std::get_if<std::string>(&member);
            if (word && isNumeric)
                throw Error(Text::tr("In `%1`, `%2` stands where a number belongs."), m_text, toText(*word));
            if (isType)
                parseElementType(word ? toText(*word) : toText(std::get<double>(member)));
        }
    }

    QString m_text;
    std::vector<Token> m_tokens;
    size_t m_place = 0;
};

} // namespace

const Spelling<Measure>& spellingOf(Measure measure) {
    return *std::ranges::find(measures, measure, &Spelling<Measure>::meaning);
}

const Spelling<Relation>& spellingOf(Relation relation) {
    return *std::ranges::find(relation < Relation::Uniform ? comparisons : qualities, relation,
                              &Spelling<Relation>::meaning);
}

Constraint parseRule(const QString& text) {
    Parser parser(text);
    Constraint rule{.choices = parser.tests("or")};
    if (parser.take("when"))
        rule.conditions = parser.tests("and");
    return parser.whole(std::move(rule));
}

std::vector<Test> parseConditions(const QString& text) {
    Parser parser(text);
    return parser.whole(parser.tests("and"));
}

Operand parseOperand(const QString& text) {
    Parser parser(text);
    return parser.whole(parser.operand());
}

ElementType parseElementType(const QString& name) {
    const std::string wanted = name.toStdString();
    for (int64_t number = 1; elementTypeFromOnnx(number) != ElementType::Undefined; ++number) {
        if (elementName(elementTypeFromOnnx(number)) == wanted)
            return elementTypeFromOnnx(number);
    }
    throw Error(Text::tr("`%1` is no element type; these are written like `float32`, `int64` and `bool`."), name);
}

} // namespace opscope::rules
