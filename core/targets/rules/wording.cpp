#include "targets/rules/wording.h"

#include "base/text.h"
#include "targets/rules/samples.h"

#include <algorithm>
#include <cmath>

namespace opscope::rules {
namespace {

const QRegularExpression& placeholderPattern() {
    static const QRegularExpression pattern(R"(`\{([^{}]+)\}`|\{([^{}]+)\})");
    return pattern;
}

QString scalarText(const Scalar& scalar) {
    if (const std::string* word = std::get_if<std::string>(&scalar))
        return fill("`%1`", *word);
    const double number = numberOf(scalar);
    return std::isnan(number) ? "?" : QString::number(number, 'g', number == std::floor(number) ? 15 : 7);
}

QStringList scalarTexts(const Scalars& values, size_t most) {
    QStringList words;
    for (size_t place = 0; place < std::min(values.size(), most); ++place)
        words << scalarText(values[place]);
    if (values.size() > most)
        words << "…";
    return words;
}

QString selectionText(const Selection& selection) {
    const auto bound = [](std::optional<int64_t> place) { return place ? toText(*place) : QString(); };
    if (!selection.isRange)
        return selection.first ? toText(*selection.first) : fill("`%1`", selection.attribute);
    return fill("[%1:%2]", bound(selection.first), bound(selection.end));
}

QString portsText(const Operand& operand) {
    const bool isInputs = operand.kind == Operand::Kind::Inputs;
    if (operand.places.isAll())
        return isInputs ? Text::tr("each input") : Text::tr("each output");
    if (operand.places.isRange)
        return fill(isInputs ? Text::tr("each of inputs %1") : Text::tr("each of outputs %1"),
                    selectionText(operand.places));
    return fill(isInputs ? Text::tr("input %1") : Text::tr("output %1"), selectionText(operand.places));
}

QString ofSubgraph(const Operand& operand, const QString& text) {
    return operand.isOfSubgraph() ? fill(Text::tr("%1 of `%2`"), text, toText(operand.name)) : text;
}

QString leafText(const Term& term, const QString& operand) {
    const bool isInputs = term.operand.kind == Operand::Kind::Inputs;
    if (term.isLiteral())
        return alternatives(scalarTexts(term.literals, term.literals.size()));
    if (term.measure == Measure::Slots)
        return isInputs ? Text::tr("the number of inputs with the empty ones")
                        : Text::tr("the number of outputs with the empty ones");
    if (term.measure == Measure::Count && countsPorts(term.operand))
        return ofSubgraph(term.operand,
                          isInputs ? Text::tr("the number of inputs") : Text::tr("the number of outputs"));
    return fill(Text::tr(spellingOf(term.measure).text), operand);
}

QString listsText(const Term& set) {
    constexpr size_t maxShown = 12;
    QStringList lists;
    for (size_t place = 0; place < std::min(set.arguments.size(), maxShown); ++place)
        lists << '[' + scalarTexts(set.arguments[place].literals, maxShown).join(", ") + ']';
    return set.arguments.size() > maxShown ? lists.join(", ") + ", …" : alternatives(lists);
}

bool wantsLike(const Test& test) {
    return (test.relation == Relation::In || test.relation == Relation::Equal) != test.isNegated;
}

/// "`X` is at most 4", in the parts that the patterns for it take.
struct Clause {
    QString subject;
    QString demand;
    bool isNegated = false;
};

Clause clauseOf(const Test& test) {
    if (isNone(test)) {
        return {operandText(test.subject.operand),
                test.subject.measure == Measure::Producer ? Text::tr("computed by a node") : Text::tr("read by a node"),
                wantsLike(test)};
    }
    const bool isPlain = !test.other.readsNode() && (test.relation == Relation::In || test.relation == Relation::Equal);
    QString demand =
        isPlain ? termText(test.other) : fill(Text::tr(spellingOf(test.relation).text), termText(test.other));
    if (test.isAny && !test.isNegated && test.relation < Relation::Skipped)
        demand = fill(Text::tr("%1 in at least one place"), demand);
    return {termText(test.subject), demand, test.isNegated};
}

enum class Mood : uint8_t { Statement, Requirement };

QString clauseText(const Clause& clause, Mood mood) {
    const QString pattern = mood == Mood::Statement
                                ? (clause.isNegated ? Text::tr("%1 is not %2") : Text::tr("%1 is %2"))
                                : (clause.isNegated ? Text::tr("%1 not to be %2") : Text::tr("%1 to be %2"));
    return fill(pattern, clause.subject, clause.demand);
}

QString formulaText(const Formula& formula, Mood mood) {
    if (formula.kind == Formula::Kind::Test)
        return clauseText(clauseOf(formula.test), mood);
    if (formula.kind == Formula::Kind::Has) {
        const QString demand = fill(Text::tr("one in which %1"), formulaText(formula.parts.front(), Mood::Statement));
        return clauseText({termText(formula.test.subject), demand}, mood);
    }
    const QString joint = formula.kind == Formula::Kind::And ? Text::tr("%1 and %2") : Text::tr("%1, or %2");
    QString text;
    for (const Formula& part : formula.parts) {
        const bool needsBrackets = formula.kind == Formula::Kind::And && part.kind == Formula::Kind::Or;
        const QString own = fill(needsBrackets ? "(%1)" : "%1", formulaText(part, mood));
        text = text.isEmpty() ? own : fill(joint, text, own);
    }
    return text;
}

bool isAboutQuantization(const Test& test) {
    const Term& leading = test.subject.leading();
    return leading.measure == Measure::Quantized || leading.measure == Measure::QuantizedAxis ||
           leading.operand.aspect != Aspect::Itself ||
           (test.relation >= Relation::Quantized && test.relation <= Relation::PerBlock);
}

} // namespace

bool isNone(const Test& test) {
    return (test.subject.measure == Measure::Producer || test.subject.measure == Measure::Reader) &&
           test.relation <= Relation::NotEqual && test.other.literals == Scalars{"none"};
}

QString alternatives(const QStringList& words) {
    if (words.size() < 2)
        return words.value(0);
    return fill(Text::tr("%1 or %2"), words.first(words.size() - 1).join(", "), words.back());
}

QString valuesText(const Scalars& values) {
    constexpr size_t maxShown = 8;
    return values.size() == 1 ? scalarText(values.front()) : '[' + scalarTexts(values, maxShown).join(", ") + ']';
}

QString aspectText(Aspect aspect, const QString& name) {
    if (aspect == Aspect::Itself)
        return name;
    return fill(aspect == Aspect::Scale ? Text::tr("the scale of %1") : Text::tr("the zero point of %1"), name);
}

QString partText(const Part& part) {
    if (part.kind == Part::Kind::Capture)
        return Text::tr("a value that its subgraph reads from outside");
    const QString port = part.kind == Part::Kind::Input ? Text::tr("input %1") : Text::tr("output %1");
    return aspectText(part.aspect, part.name.empty() ? fill(port, part.place) : fill("`%1`", part.name));
}

QString partKey(const Part& part) {
    if (part.kind == Part::Kind::Capture)
        return "captures";
    return part.name.empty() ? fill(part.kind == Part::Kind::Input ? "input %1" : "output %1", part.place)
                             : toText(part.name);
}

QString operandText(const Operand& operand) {
    if (operand.kind == Operand::Kind::Captures)
        return Text::tr("each value that its subgraph reads from outside");
    if (operand.kind == Operand::Kind::It)
        return aspectText(operand.aspect, Text::tr("the operand"));
    return aspectText(operand.aspect, operand.kind == Operand::Kind::Named ? fill("`%1`", operand.name)
                                                                           : ofSubgraph(operand, portsText(operand)));
}

QString termText(const Term& term, const Operand* operand, const Part& part) {
    const auto nameOf = [&](const Operand& own) { return &own == operand ? partText(part) : operandText(own); };
    if (term.measure < Measure::Element)
        return leafText(term, nameOf(term.operand));
    if (term.measure == Measure::Lists)
        return listsText(term);
    QStringList texts;
    for (const Term& argument : term.arguments) {
        const bool needsBrackets = argument.isArithmetic() && term.measure != Measure::List;
        texts << fill(needsBrackets ? "(%1)" : "%1", termText(argument, operand, part));
    }
    if (term.measure == Measure::List)
        return '[' + texts.join(", ") + ']';
    if (term.measure >= Measure::Min && !term.isArithmetic())
        return fill(Text::tr(spellingOf(term.measure).text), texts.join(", "));
    const Term& list = term.arguments.front();
    const QString second = term.measure == Measure::Slice ? fill("[%1:%2]", texts[1], texts[2]) : texts.value(1);
    if (list.measure == Measure::Shape && term.measure <= Measure::Slice)
        return fill(term.measure == Measure::Slice ? Text::tr("the size of axes %1 of %2")
                                                   : Text::tr("the size of axis %1 of %2"),
                    second, nameOf(list.operand));
    return fill(Text::tr(spellingOf(term.measure).text), texts.front(), second);
}

QString requirementText(const Constraint& rule, bool saysIt) {
    QString text = formulaText(rule.demand, Mood::Requirement);
    if (saysIt && !isNone(rule.demand.test)) {
        Clause clause = clauseOf(rule.demand.test);
        clause.subject = Text::tr("it");
        text = clauseText(clause, Mood::Requirement);
    }
    return rule.conditions.isEmpty()
               ? text
               : fill(Text::tr("%1 when %2"), text, formulaText(rule.conditions, Mood::Statement));
}

QString ruleText(const Constraint& rule) {
    if (!rule.reason.text.isEmpty() && rule.reason.terms.empty())
        return sentence(sentenceText(rule.reason, Text::tr("the target"), {}));
    if (!rule.demand.isEmpty())
        return fill(Text::tr("Needs %1."), requirementText(rule));
    return rule.conditions.isEmpty()
               ? rule.text
               : fill(Text::tr("When %1: %2"), formulaText(rule.conditions, Mood::Statement), rule.text);
}

QString remedyText(const Constraint& rule, const Test& failed) {
    const Measure measure = failed.subject.measure;
    const auto wants = [&failed](Relation relation) { return failed.relation == relation && !failed.isNegated; };
    const bool wantsNoNeighbour = isNone(failed) && wantsLike(failed);
    if (wants(Relation::Constant) || wants(Relation::Stored))
        return Text::tr("Store it as an initializer.");
    if (wants(Relation::Static))
        return {}; // That depends on why the size is open: see adviseOnSizes.
    if (wants(Relation::Unquantized))
        return Text::tr("Leave this operator out when quantizing.");
    if (wants(Relation::ModelInput) || (wantsNoNeighbour && measure == Measure::Producer))
        return Text::tr("Move this node before the others, so that it reads the model's input.");
    if (wants(Relation::ModelOutput) || wantsNoNeighbour)
        return Text::tr("Move this node after the others, so that it gives the model's output.");
    const QString statement = clauseText(clauseOf(failed), Mood::Statement);
    if (isAboutQuantization(failed))
        return fill(Text::tr("Quantize the model so that %1."), statement);
    if (measure == Measure::Rank)
        return fill(Text::tr("Reshape around the node so that %1."), statement);
    if (measure == Measure::Type)
        return fill(Text::tr("Cast around the node so that %1."), statement);
    return fill(Text::tr("Change the model so that %1."), formulaText(rule.demand, Mood::Statement));
}

QString sentence(QString text) {
    if (!text.isEmpty())
        text[0] = text[0].toUpper();
    return text;
}

QStringList placeholdersIn(const QString& text) {
    QStringList found;
    for (const QRegularExpressionMatch& match : placeholderPattern().globalMatch(text))
        found << match.captured(match.lastCapturedIndex());
    found.removeAll("target");
    return found;
}

QString sentenceText(const Sentence& sentence, const QString& target,
                     const std::function<QString(const Term&)>& valueOf) {
    QString text;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : placeholderPattern().globalMatch(sentence.text)) {
        const QString key = match.captured(match.lastCapturedIndex());
        if (key != u"target" && !sentence.terms.contains(key))
            continue;
        text += sentence.text.sliced(done, match.capturedStart() - done);
        text += key == u"target" ? target : valueOf(sentence.terms.at(key));
        done = match.capturedEnd();
    }
    return text + sentence.text.sliced(done);
}

} // namespace opscope::rules
