#include "targets/rules/wording.h"

#include "base/text.h"

#include <QStringList>

#include <cmath>

namespace opscope::rules {
namespace {

QString scalarText(const Scalar& scalar) {
    if (const std::string* word = std::get_if<std::string>(&scalar))
        return fill("`%1`", *word);
    const double number = std::get<double>(scalar);
    return std::isnan(number) ? "?" : QString::number(number, 'g', 15);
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

QString operandText(const Operand& operand) {
    if (operand.kind == Operand::Kind::Named)
        return fill("`%1`", operand.name);
    const bool isInputs = operand.kind == Operand::Kind::Inputs;
    if (operand.places.isAll())
        return isInputs ? Text::tr("each input") : Text::tr("each output");
    if (operand.places.isRange)
        return fill(isInputs ? Text::tr("each of inputs %1") : Text::tr("each of outputs %1"),
                    selectionText(operand.places));
    return fill(isInputs ? Text::tr("input %1") : Text::tr("output %1"), selectionText(operand.places));
}

QString measureText(const Term& term, const QString& operand) {
    if (term.measure == Measure::Literal)
        return alternatives(scalarTexts(term.literals, term.literals.size()));
    if (term.measure == Measure::Count && term.operand.kind != Operand::Kind::Named)
        return term.operand.kind == Operand::Kind::Inputs ? Text::tr("the number of inputs")
                                                          : Text::tr("the number of outputs");
    return fill(Text::tr(spellingOf(term.measure).text), operand);
}

/// What the subject has to be: "at most 4", "constant".
QString demandText(const Test& test) {
    const bool isLiteral = test.other.measure == Measure::Literal;
    if (isLiteral && (test.relation == Relation::In || test.relation == Relation::Equal))
        return termText(test.other);
    return fill(Text::tr(spellingOf(test.relation).text), termText(test.other));
}

QString statementText(const Test& test) {
    return fill(Text::tr("%1 is %2"), termText(test.subject), demandText(test));
}

QString joined(const std::vector<Test>& tests, const QString& joint) {
    QString text;
    for (const Test& test : tests)
        text = text.isEmpty() ? statementText(test) : fill(joint, text, statementText(test));
    return text;
}

QString conditionsText(const Constraint& rule) {
    return joined(rule.conditions, Text::tr("%1 and %2"));
}

} // namespace

QString alternatives(const QStringList& words) {
    if (words.size() < 2)
        return words.value(0);
    return fill(Text::tr("%1 or %2"), words.first(words.size() - 1).join(", "), words.back());
}

QString valuesText(const Scalars& values) {
    constexpr size_t maxShown = 8;
    return values.size() == 1 ? scalarText(values.front()) : '[' + scalarTexts(values, maxShown).join(", ") + ']';
}

QString partText(const Part& part) {
    if (!part.name.empty())
        return fill("`%1`", part.name);
    return fill(part.kind == Part::Kind::Input ? Text::tr("input %1") : Text::tr("output %1"), part.place);
}

QString partKey(const Part& part) {
    return part.name.empty() ? fill(part.kind == Part::Kind::Input ? "input %1" : "output %1", part.place)
                             : toText(part.name);
}

QString termText(const Term& term, const QString& operand) {
    if (term.elements.isAll())
        return measureText(term, operand);
    const QString places = selectionText(term.elements);
    if (term.measure == Measure::Shape)
        return fill(term.elements.isRange ? Text::tr("the size of axes %1 of %2")
                                          : Text::tr("the size of axis %1 of %2"),
                    places, operand);
    return fill(term.elements.isRange ? Text::tr("part %1 of %2") : Text::tr("element %1 of %2"), places,
                measureText(term, operand));
}

QString termText(const Term& term) {
    return termText(term, operandText(term.operand));
}

QString requirementText(const Constraint& rule, const QString& subject) {
    QString text;
    for (const Test& test : rule.choices) {
        const QString term = text.isEmpty() && !subject.isEmpty() ? subject : termText(test.subject);
        const QString choice = fill(Text::tr("%1 to be %2"), term, demandText(test));
        text = text.isEmpty() ? choice : fill(Text::tr("%1, or %2"), text, choice);
    }
    return rule.conditions.empty() ? text : fill(Text::tr("%1 when %2"), text, conditionsText(rule));
}

QString ruleText(const Constraint& rule) {
    if (!rule.choices.empty())
        return fill(Text::tr("Needs %1."), requirementText(rule));
    return rule.conditions.empty() ? rule.text : fill(Text::tr("When %1: %2"), conditionsText(rule), rule.text);
}

QString remedyText(const Constraint& rule) {
    if (!rule.remedy.isEmpty() || rule.choices.empty())
        return rule.remedy;
    const Test& test = rule.choices.front();
    if (test.relation == Relation::Constant)
        return Text::tr("Store it as an initializer.");
    if (test.relation == Relation::Static)
        return {}; // That depends on why the size is open: see adviseOnSizes.
    if (test.relation == Relation::Unquantized)
        return Text::tr("Leave this operator out when quantizing.");
    if (test.subject.measure == Measure::Quantized)
        return fill(Text::tr("Quantize the model so that %1."), statementText(test));
    if (test.subject.measure == Measure::Rank)
        return fill(Text::tr("Reshape around the node so that %1."), statementText(test));
    if (test.subject.measure == Measure::Type)
        return fill(Text::tr("Cast around the node so that %1."), statementText(test));
    return fill(Text::tr("Change the model so that %1."), joined(rule.choices, Text::tr("%1, or %2")));
}

QString sentence(QString text) {
    if (!text.isEmpty())
        text[0] = text[0].toUpper();
    return text;
}

} // namespace opscope::rules
