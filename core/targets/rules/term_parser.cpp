#include "targets/rules/term_parser.h"

#include "base/error.h"

#include <algorithm>
#include <array>

namespace opscope::rules {
namespace {

struct Infix {
    const char* word;
    Measure measure;
    size_t level; ///< A higher one binds more tightly.
};

constexpr auto infixes = std::to_array<Infix>({{"else", Measure::Else, 0},
                                               {"+", Measure::Plus, 1},
                                               {"-", Measure::Minus, 1},
                                               {"*", Measure::Times, 2},
                                               {"/", Measure::Over, 2},
                                               {"%", Measure::Modulo, 2}});

Term applied(Measure measure, std::vector<Term> arguments) {
    return {.measure = measure, .arguments = std::move(arguments)};
}

} // namespace

TermParser::TermParser(const QString& text) : m_text(text) {
    static const QRegularExpression token(R"('[^']*'|\d+(?:\.\d+)?(?:e[-+]?\d+)?|)"
                                          R"((?:per|model|power-of)-[a-z]+|[A-Za-z_]\w*|[<>=!]=|\S)");
    for (const QRegularExpressionMatch& match : token.globalMatch(text))
        m_tokens.push_back({match.captured(), match.capturedStart()});
    m_tokens.push_back({{}, text.size()});
}

const QString& TermParser::peek(size_t ahead) const {
    return m_tokens[std::min(m_place + ahead, m_tokens.size() - 1)].text;
}

bool TermParser::take(const char* words) {
    size_t count = 0;
    for (const QLatin1String word : QLatin1String(words).tokenize(u' ')) {
        if (peek(count++) != word)
            return false;
    }
    m_place += count;
    return true;
}

void TermParser::expect(const char* words) {
    if (!take(words))
        fail(fill("`%1`", words));
}

void TermParser::expectEnd() const {
    if (!peek().isEmpty())
        fail(Text::tr("the end"));
}

void TermParser::fail(const QString& expected) const {
    throw Error(Text::tr("Column %1 of `%2`: expected %3."), m_tokens[m_place].start + 1, m_text, expected);
}

void TermParser::deepen() {
    constexpr int maxDepth = 64;
    if (++m_depth > maxDepth)
        fail(Text::tr("a rule that is less deeply nested"));
}

bool TermParser::nextIsName() const {
    return !peek().isEmpty() && (peek()[0].isLetter() || peek()[0] == '_');
}

bool TermParser::nextIsNumber() const {
    const QString& digits = peek(peek() == u"-");
    return !digits.isEmpty() && digits[0] >= u'0' && digits[0] <= u'9';
}

bool TermParser::nextIsQuoted() const {
    return peek().size() > 1 && peek()[0] == '\'';
}

std::string TermParser::name() {
    if (!nextIsName())
        fail(Text::tr("a name"));
    return advance().toStdString();
}

std::optional<int64_t> TermParser::place() {
    if (!nextIsNumber())
        return std::nullopt;
    const int sign = take("-") ? -1 : 1;
    bool isWhole = false;
    const int number = peek().toInt(&isWhole);
    if (!isWhole)
        fail(Text::tr("a whole number"));
    advance();
    return sign * number;
}

Selection TermParser::places() {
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

Operand TermParser::operand() {
    if (const bool isScale = take("scale ("); isScale || take("zero_point (")) {
        Operand found = nested([this] { return operand(); });
        if (found.aspect != Aspect::Itself || found.isOfSubgraph())
            fail(Text::tr("an input or output of the node"));
        found.aspect = isScale ? Aspect::Scale : Aspect::ZeroPoint;
        expect(")");
        return found;
    }
    if (m_hasIt && take("it"))
        return {.kind = Operand::Kind::It};
    if (take("captures"))
        return {.kind = Operand::Kind::Captures};
    std::string subgraph;
    if (peek(1) == u".") {
        subgraph = name();
        advance();
    }
    if (const bool isInputs = take("inputs"); isInputs || take("outputs"))
        return {isInputs ? Operand::Kind::Inputs : Operand::Kind::Outputs, subgraph, places()};
    if (!subgraph.empty())
        fail("`inputs`, `outputs`");
    return {.name = name()};
}

Scalar TermParser::literal() {
    if (nextIsNumber()) {
        const double sign = take("-") ? -1 : 1;
        return sign * advance().toDouble();
    }
    if (nextIsQuoted())
        return advance().sliced(1).chopped(1).toStdString();
    return name();
}

Term TermParser::set() {
    expect("{");
    Term members{.measure = peek() == u"[" ? Measure::Lists : Measure::Literal};
    do {
        if (members.isLiteral()) {
            members.literals.push_back(literal());
            continue;
        }
        expect("[");
        Term& list = members.arguments.emplace_back();
        while (!take("]")) {
            if (!list.literals.empty())
                expect(",");
            list.literals.push_back(literal());
        }
    } while (take(","));
    expect("}");
    return members;
}

Term TermParser::term() {
    return nested([this] { return chain(0); });
}

Term TermParser::chain(size_t level) {
    if (level > infixes.back().level)
        return selected();
    Term left = chain(level + 1);
    for (;;) {
        const auto infix =
            std::ranges::find_if(infixes, [&](const Infix& each) { return each.level == level && take(each.word); });
        if (infix == infixes.end())
            return left;
        deepen();
        Term right = chain(level + 1);
        left = applied(infix->measure, {std::move(left), std::move(right)});
    }
}

Term TermParser::selected() {
    Term list = primary();
    while (take("[")) {
        deepen();
        Term first = peek() == u":" ? Term() : term();
        if (take(":")) {
            Term end = peek() == u"]" ? Term() : term();
            list = applied(Measure::Slice, {std::move(list), std::move(first), std::move(end)});
        } else {
            list = applied(Measure::Element, {std::move(list), std::move(first)});
        }
        expect("]");
    }
    return list;
}

std::vector<Term> TermParser::arguments() {
    std::vector<Term> found{term()};
    while (take(","))
        found.push_back(term());
    return found;
}

Term TermParser::primary() {
    if (nextIsNumber() || nextIsQuoted())
        return {.literals = {literal()}};
    if (take("-"))
        return applied(Measure::Minus, {Term{.literals = {0.0}}, nested([this] { return selected(); })});
    if (take("(")) {
        Term inner = term();
        expect(")");
        return inner;
    }
    if (take("[")) {
        Term list = applied(Measure::List, peek() == u"]" ? std::vector<Term>() : arguments());
        expect("]");
        return list;
    }
    if (take("opset"))
        return {.measure = Measure::Opset};
    if (take("node_name"))
        return {.measure = Measure::NodeName};
    if (take("since_version"))
        return {.measure = Measure::SinceVersion};
    if (nextIsName() && peek(1) == u"(" && peek() != u"scale" && peek() != u"zero_point")
        return call();
    return {.measure = Measure::Value, .operand = operand()};
}

Term TermParser::call() {
    const auto called =
        std::ranges::find_if(measureSpellings(), [this](const auto& each) { return each.word && take(each.word); });
    if (called == measureSpellings().end()) {
        QStringList words{"scale", "zero_point"};
        for (const Spelling<Measure>& each : measureSpellings())
            words << each.word;
        words.removeAll(QString());
        fail('`' + words.join("`, `") + '`');
    }
    expect("(");
    Term found{.measure = called->meaning};
    if (found.measure == Measure::Count) {
        Term counted = term();
        if (counted.measure == Measure::Value)
            found.operand = std::move(counted.operand);
        else
            found = applied(Measure::Length, {std::move(counted)});
    } else if (found.measure < Measure::Element) {
        found.operand = operand();
    } else if (found.measure >= Measure::Min) {
        found.arguments = arguments();
    } else {
        found.arguments = {term()};
    }
    if (found.measure == Measure::Normalized) {
        const Operand first{.kind = Operand::Kind::Inputs, .places = {.first = 0, .isRange = false}};
        found.arguments.push_back({.measure = Measure::Rank, .operand = take(",") ? operand() : first});
    } else if (found.measure == Measure::Range) {
        if (take(","))
            found.arguments.push_back(term());
        else
            found.arguments.insert(found.arguments.begin(), Term{.literals = {0.0}});
    }
    expect(")");
    return found;
}

} // namespace opscope::rules
