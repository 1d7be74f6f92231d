// Reads the tests of a rule and what joins them, and refuses those that could never hold: a slip of the pen would
// otherwise turn nodes red.
#include "base/error.h"
#include "targets/rules/term_parser.h"

#include <algorithm>

namespace opscope::rules {
namespace {

enum class Yield : uint8_t { Anything, Numbers, Types };

Yield yieldOf(const Term& term) {
    const Measure measure = term.measure;
    if (measure >= Measure::Element && measure <= Measure::Else)
        return yieldOf(term.arguments.front());
    if (measure == Measure::NodeName)
        return Yield::Anything;
    if (measure >= Measure::Type && measure <= Measure::Storage)
        return Yield::Types;
    const bool isNumeric = (measure >= Measure::Opset && measure < Measure::Type && measure != Measure::Value) ||
                           measure >= Measure::Range;
    return isNumeric ? Yield::Numbers : Yield::Anything;
}

Relation mirrorOf(Relation relation) {
    switch (relation) {
    case Relation::Less:
        return Relation::Greater;
    case Relation::AtMost:
        return Relation::AtLeast;
    case Relation::Greater:
        return Relation::Less;
    case Relation::AtLeast:
        return Relation::AtMost;
    default:
        return relation;
    }
}

/// Negates the test for each element, by the opposite relation where that reads better.
void negateEach(Test& test) {
    for (const auto& [one, other] :
         {std::pair(Relation::Absent, Relation::Present), std::pair(Relation::Quantized, Relation::Unquantized)}) {
        if (test.relation == one || test.relation == other) {
            test.relation = test.relation == one ? other : one;
            return;
        }
    }
    test.isNegated = !test.isNegated;
}

void negate(Formula& formula) {
    if (formula.kind == Formula::Kind::And || formula.kind == Formula::Kind::Or)
        formula.kind = formula.kind == Formula::Kind::And ? Formula::Kind::Or : Formula::Kind::And;
    else
        formula.test.isAny = !formula.test.isAny;
    if (formula.kind == Formula::Kind::Test)
        negateEach(formula.test);
    for (Formula& part : formula.parts)
        negate(part);
}

class RuleParser {
public:
    RuleParser(const QString& text, const TypeNames& typeSets) : m_words(text), m_typeSets(typeSets) {}

    Constraint rule() {
        Constraint found;
        if (m_words.take("for each")) {
            found.each = m_words.operand();
            if (found.each->isOfSubgraph())
                m_words.fail(Text::tr("an input or output of the node"));
            m_words.expect(":");
            m_words.bindIt();
        }
        found.demand = joined(Formula::Kind::Or);
        if (m_words.take("when"))
            found.conditions = joined(Formula::Kind::Or);
        m_words.expectEnd();
        return found;
    }

    Formula conditions() {
        Formula found = joined(Formula::Kind::Or);
        m_words.expectEnd();
        return found;
    }

private:
    Formula joined(Formula::Kind kind) {
        const bool isOr = kind == Formula::Kind::Or;
        Formula found{kind};
        do {
            found.parts.push_back(isOr ? joined(Formula::Kind::And) : single());
        } while (m_words.take(isOr ? "or" : "and"));
        if (found.parts.size() == 1)
            return std::move(found.parts.front());
        return found;
    }

    Formula inBrackets() {
        m_words.expect("(");
        Formula inner = m_words.nested([this] { return joined(Formula::Kind::Or); });
        m_words.expect(")");
        return inner;
    }

    /// Whether the bracket that comes next holds tests, and not a term.
    bool opensTests() const {
        static const QStringList marks = QString("== != < <= > >= is in has multiple broadcasts matches").split(' ');
        int depth = 0;
        for (size_t ahead = 0; !m_words.peek(ahead).isEmpty(); ++ahead) {
            const QString& word = m_words.peek(ahead);
            depth += word == u"(" ? 1 : word == u")" ? -1 : 0;
            if (depth <= 0)
                return false;
            if (marks.contains(word))
                return true;
        }
        return false;
    }

    Formula single() {
        if (m_words.take("not")) {
            Formula inner = m_words.nested([this] { return single(); });
            negate(inner);
            return inner;
        }
        if (opensTests())
            return inBrackets();
        Formula found{Formula::Kind::Test};
        Test& test = found.test;
        test.isAny = m_words.take("any");
        test.subject = m_words.term();
        requireSense(test.subject);
        const Measure measure = test.subject.measure;
        if ((measure == Measure::Producer || measure == Measure::Reader) && m_words.take("has")) {
            found.kind = Formula::Kind::Has;
            found.parts = {inBrackets()};
        } else if (m_words.take("is")) {
            readQuality(test);
        } else {
            readComparison(test);
        }
        return found;
    }

    Relation relationAmong(Relation first, Relation last, QStringList words) {
        for (const Spelling<Relation>& each : relationSpellings()) {
            if (each.meaning < first || each.meaning > last)
                continue;
            if (m_words.take(each.word))
                return each.meaning;
            words << each.word;
        }
        m_words.fail('`' + words.join("`, `") + '`');
    }

    void readQuality(Test& test) {
        const bool isNegated = m_words.take("not");
        test.relation = relationAmong(Relation::Uniform, Relation::Present, {});
        if (isNegated)
            negateEach(test);
        if (test.relation >= Relation::Constant &&
            (test.subject.measure != Measure::Value || test.subject.operand.isOfSubgraph()))
            throw Error(Text::tr("In `%1`, only a whole attribute, input or output can stand before `is`."),
                        m_words.text());
    }

    void readComparison(Test& test) {
        test.relation = relationAmong(Relation::In, Relation::Matches, {"is"});
        const bool isSet = test.relation <= Relation::NotIn && m_words.peek() == u"{";
        if (test.relation == Relation::Matches && !m_words.peek().startsWith('\''))
            m_words.fail(Text::tr("a regular expression in single quotes"));
        test.other = isSet ? m_words.set() : m_words.term();
        requireSense(test.other);
        if (test.relation == Relation::Matches) {
            readPattern(test);
            return;
        }
        if (test.subject.isLiteral() && test.relation >= Relation::Equal && test.relation <= Relation::AtLeast) {
            std::swap(test.subject, test.other);
            test.relation = mirrorOf(test.relation);
        }
        const Yield yield = test.relation >= Relation::Less ? Yield::Numbers : yieldOf(test.subject);
        if (isSet && test.other.isLiteral()) {
            Scalars members;
            for (const Scalar& member : test.other.literals)
                std::ranges::move(meaningsOf(member, yield), std::back_inserter(members));
            test.other.literals = std::move(members);
        } else if (isSet) {
            test.other.arguments = spelledOut(test.subject, test.other.arguments);
        } else if (test.other.isLiteral()) {
            requireYield(test.other.literals.front(), yield);
        }
    }

    void readPattern(Test& test) const {
        const std::string* pattern =
            std::get_if<std::string>(test.other.isLiteral() ? &test.other.literals[0] : nullptr);
        if (!pattern)
            m_words.fail(Text::tr("the end"));
        test.pattern.emplace(QRegularExpression::anchoredPattern(toText(*pattern)),
                             QRegularExpression::DotMatchesEverythingOption);
        if (!test.pattern->isValid())
            throw Error(Text::tr("In `%1`, the regular expression is faulty: %2."), m_words.text(),
                        test.pattern->errorString());
    }

    void requireYield(const Scalar& member, Yield yield) const {
        const std::string* word = std::get_if<std::string>(&member);
        if (word && yield == Yield::Numbers)
            throw Error(Text::tr("In `%1`, `%2` stands where a number belongs."), m_words.text(), toText(*word));
        if (yield == Yield::Types)
            parseElementType(word ? toText(*word) : toText(std::get<double>(member)));
    }

    /// The member of a set, or the types that it names.
    Scalars meaningsOf(const Scalar& member, Yield yield) const {
        const std::string* word = std::get_if<std::string>(&member);
        if (word && yield == Yield::Types && m_typeSets.contains(*word))
            return {m_typeSets.at(*word).begin(), m_typeSets.at(*word).end()};
        requireYield(member, yield);
        return {member};
    }

    /// The lists of a set, with one for each combination of the types that they name.
    std::vector<Term> spelledOut(const Term& subject, const std::vector<Term>& lists) const {
        constexpr size_t maxLists = 4096;
        std::vector<Term> all;
        for (const Term& list : lists) {
            std::vector<Term> heads(1);
            for (size_t place = 0; place < list.literals.size(); ++place) {
                const bool isByPlace =
                    subject.measure == Measure::List && subject.arguments.size() == list.literals.size();
                std::vector<Term> longer;
                for (const Scalar& member :
                     meaningsOf(list.literals[place], yieldOf(isByPlace ? subject.arguments[place] : subject))) {
                    for (const Term& head : heads)
                        longer.emplace_back(head).literals.push_back(member);
                }
                if (all.size() + longer.size() > maxLists || place > maxLists)
                    throw Error(Text::tr("In `%1`, the set is too large."), m_words.text());
                heads = std::move(longer);
            }
            std::ranges::move(heads, std::back_inserter(all));
        }
        return all;
    }

    void requireSense(const Term& term) const {
        const Measure measure = term.measure;
        const bool takesSubgraph = (measure >= Measure::Rank && measure <= Measure::Fixed) || measure == Measure::Type;
        if (term.operand.isOfSubgraph() && !takesSubgraph)
            throw Error(Text::tr("In `%1`, only the types, shapes and number of a subgraph's values can be read."),
                        m_words.text());
        if (measure == Measure::Slots && term.operand.kind != Operand::Kind::Inputs &&
            term.operand.kind != Operand::Kind::Outputs)
            throw Error(Text::tr("In `%1`, `slots` takes `inputs` or `outputs`."), m_words.text());
        for (const Term& argument : term.arguments) {
            requireSense(argument);
            if (measure >= Measure::Range || measure == Measure::Element || measure == Measure::Slice) {
                for (const Scalar& member : argument.literals)
                    requireYield(member, Yield::Numbers);
            }
        }
    }

    TermParser m_words;
    const TypeNames& m_typeSets;
};

} // namespace

Constraint parseRule(const QString& text, const TypeNames& typeSets) {
    return RuleParser(text, typeSets).rule();
}

Formula parseConditions(const QString& text, const TypeNames& typeSets) {
    return RuleParser(text, typeSets).conditions();
}

Operand parseOperand(const QString& text) {
    TermParser parser(text);
    Operand found = parser.operand();
    parser.expectEnd();
    return found;
}

Term parseTerm(const QString& text) {
    TermParser parser(text);
    parser.bindIt();
    Term found = parser.term();
    parser.expectEnd();
    return found;
}

} // namespace opscope::rules
