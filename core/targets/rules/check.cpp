#include "targets/rules/check.h"

#include "base/text.h"
#include "targets/rules/wording.h"

#include <QStringList>

#include <algorithm>
#include <cmath>

namespace opscope::rules {
namespace {

/// From best to worst. A test of something that the node does not have is Void: it breaks no rule and meets no
/// condition.
enum class Truth : uint8_t { Void, Holds, Open, NoShape, Fails };

struct Outcome {
    Truth truth = Truth::Holds;
    QString fact;       ///< About the node, when the test is open or fails: "`mode` is `cubic`".
    QStringList values; ///< The part that the fact is about, and the words that it holds: "mode", "cubic".
};

/// The code of a node that fails the test: "rank-too-high".
QString codeOf(const Test& test) {
    const char* relation = spellingOf(test.relation).code;
    return test.relation >= Relation::Constant ? relation
                                               : fill("%1-%2", spellingOf(test.subject.measure).code, relation);
}

/// A term, as one part of the node has it.
struct Sample {
    const Term* term = nullptr;
    Part part;
    Reading reading;

    QString name() const { return termText(*term, partText(part)); }
    QString fact() const { return fill(Text::tr("%1 is %2"), name(), valuesText(reading.values)); }
};

std::vector<Sample> samplesOf(const Term& term, const NodeFacts& node) {
    if (term.measure == Measure::Literal)
        return {{&term, {}, {.values = term.literals}}};
    if (term.measure == Measure::Opset)
        return {{&term, {}, {.values = {static_cast<double>(node.node.opset)}}}};
    const std::vector<Part> parts = node.parts(term.operand);
    if (term.measure == Measure::Count && term.operand.kind != Operand::Kind::Named)
        return {{&term, {}, {.values = {static_cast<double>(parts.size())}}}};
    std::vector<Sample> samples;
    for (const Part& part : parts) {
        if (Reading reading = node.read(term, part); reading.state != Reading::State::Absent)
            samples.push_back({&term, part, std::move(reading)});
    }
    return samples;
}

Outcome noShape(const Part& part) {
    return {Truth::NoShape, fill(Text::tr("the shape of %1 is unknown"), partText(part))};
}

QString notConstantFact(const Part& part) {
    return fill(Text::tr("%1 is computed while the model runs"), partText(part));
}

Outcome unread(const Sample& sample) {
    switch (sample.reading.state) {
    case Reading::State::NoShape:
        return noShape(sample.part);
    case Reading::State::NotConstant:
        return {Truth::Open, notConstantFact(sample.part)};
    case Reading::State::TooLarge:
        return {Truth::Open, fill(Text::tr("%1 is too large to look through"), partText(sample.part))};
    default:
        return {Truth::Open, fill(Text::tr("%1 is unknown"), sample.name())};
    }
}

bool isUnknown(const Scalar& scalar) {
    const double* number = std::get_if<double>(&scalar);
    return number && std::isnan(*number);
}

bool relates(const Scalar& left, Relation relation, const Scalar& right) {
    if (relation == Relation::Equal || relation == Relation::NotEqual)
        return (left == right) == (relation == Relation::Equal);
    const double* first = std::get_if<double>(&left);
    const double* second = std::get_if<double>(&right);
    if (!first || !second)
        return false;
    switch (relation) {
    case Relation::Less:
        return *first < *second;
    case Relation::AtMost:
        return *first <= *second;
    case Relation::Greater:
        return *first > *second;
    case Relation::AtLeast:
        return *first >= *second;
    case Relation::Odd:
        return std::fmod(*first, *second) != 0;
    default:
        return std::fmod(*first, *second) == 0;
    }
}

/// Every element of `left` is compared: with the set, with the one value, or with its like in `right`.
Truth compare(const Scalars& left, Relation relation, const Scalars& right) {
    const bool isPairwise = relation > Relation::NotIn && right.size() != 1;
    if (isPairwise && left.size() != right.size())
        return relation == Relation::NotEqual ? Truth::Holds : Truth::Fails;
    Truth truth = Truth::Holds;
    for (size_t place = 0; place < left.size(); ++place) {
        const Scalar& other = right[isPairwise ? place : 0];
        if (isUnknown(left[place]) || isUnknown(other))
            truth = Truth::Open;
        else if (relation <= Relation::NotIn
                     ? (std::ranges::find(right, left[place]) != right.end()) != (relation == Relation::In)
                     : !relates(left[place], relation, other))
            return Truth::Fails;
    }
    return truth;
}

Truth selfCompare(const Scalars& values, Relation relation) {
    if (values.empty())
        return Truth::Holds;
    if (relation == Relation::Known)
        return std::ranges::any_of(values, isUnknown) ? Truth::Fails : Truth::Holds;
    if (relation == Relation::Odd)
        return compare(values, Relation::Odd, {2.0});
    if (relation == Relation::Uniform)
        return compare(values, Relation::Equal, {values.front()});
    const auto middle = values.begin() + std::ssize(values) / 2;
    return compare({values.begin(), middle}, Relation::Equal, {middle, values.end()});
}

Outcome checkSample(const Test& test, const Sample& sample, const NodeFacts& node) {
    if (sample.reading.state != Reading::State::Known)
        return unread(sample);
    if (test.relation >= Relation::Uniform) {
        const Truth truth = selfCompare(sample.reading.values, test.relation);
        return {truth, truth == Truth::Holds ? QString() : sample.fact()};
    }
    const std::vector<Sample> others = samplesOf(test.other, node);
    if (others.empty())
        return {Truth::Void};
    const Sample& other = others.front();
    if (other.reading.state != Reading::State::Known)
        return unread(other);
    const bool isLiteral = test.other.measure == Measure::Literal;
    const Truth truth = compare(sample.reading.values, test.relation, other.reading.values);
    if (truth == Truth::Holds)
        return {};
    return {truth, isLiteral ? sample.fact() : fill(Text::tr("%1 and %2"), sample.fact(), other.fact())};
}

Outcome checkStatic(const Part& part, const NodeFacts& node) {
    if (part.attribute || node.awaitsShapes())
        return {};
    const ValueType& type = node.graph.values[part.value].type;
    if (!type.shape && !type.other)
        return noShape(part);
    if (type.dims())
        return {};
    const Term shape{.measure = type.other ? Measure::Type : Measure::Shape};
    return {Truth::Fails, Sample{&shape, part, node.read(shape, part)}.fact()};
}

Outcome checkPart(const Test& test, const Part& part, const NodeFacts& node) {
    if (test.relation == Relation::Static)
        return checkStatic(part, node);
    if (test.relation == Relation::Constant && !node.isConstant(part))
        return {Truth::Fails, notConstantFact(part)};
    if (test.relation == Relation::Unquantized && node.quantizedValue(part) != noId)
        return {Truth::Fails, fill(Text::tr("%1 is quantized"), partText(part))};
    if (test.relation == Relation::Absent && !part.isDefault)
        return {Truth::Fails, fill(Text::tr("%1 is given"), partText(part))};
    return {};
}

Outcome checkTest(const Test& test, const NodeFacts& node) {
    Outcome worst{Truth::Void};
    const auto add = [&](Outcome outcome, const Part& part, const Scalars& read = {}) {
        if (outcome.truth <= worst.truth)
            return;
        worst = std::move(outcome);
        if (worst.truth == Truth::Holds)
            return;
        if (part.attribute || part.value != noId)
            worst.values << partKey(part);
        if (const Selection& elements = test.subject.elements; !elements.isAll())
            worst.values << (elements.first ? toText(*elements.first) : toText(elements.attribute));
        for (const Scalar& scalar : read) {
            if (const std::string* word = std::get_if<std::string>(&scalar))
                worst.values << toText(*word);
        }
    };
    if (test.relation < Relation::Constant) {
        for (const Sample& sample : samplesOf(test.subject, node))
            add(checkSample(test, sample, node), sample.part, sample.reading.values);
        return worst;
    }
    const std::vector<Part> parts = node.parts(test.subject.operand);
    if (test.relation == Relation::Present && std::ranges::all_of(parts, &Part::isDefault))
        return {
            Truth::Fails, fill(Text::tr("%1 is absent"), termText(test.subject)), {toText(test.subject.operand.name)}};
    if (test.relation == Relation::Absent)
        add({}, {});
    for (const Part& part : parts)
        add(checkPart(test, part, node), part);
    return worst;
}

/// The best of the choices; if all fail, with the facts of all.
Outcome checkChoices(const Constraint& rule, const NodeFacts& node) {
    Outcome best{Truth::Fails};
    QStringList facts;
    QStringList values;
    for (const Test& test : rule.choices) {
        Outcome outcome = checkTest(test, node);
        if (outcome.truth <= Truth::Holds)
            return {};
        if (!facts.contains(outcome.fact)) {
            facts << outcome.fact;
            values << outcome.values;
        }
        if (outcome.truth < best.truth)
            best = std::move(outcome);
    }
    return best.truth == Truth::Fails ? Outcome{Truth::Fails, facts.join(", "), values} : best;
}

Verdict undecided(const Outcome& outcome, const Constraint& rule, const NodeFacts& node, const QString& target) {
    const bool lacksRank = outcome.truth == Truth::NoShape && !node.awaitsShapes();
    Cause cause(lacksRank ? "shape-unknown" : "limit-undecided", codeOf(rule.choices.front()));
    cause.values << outcome.values;
    return {{cause, sentence(fill(Text::tr("%1, so this cannot be decided: %2 needs %3."), outcome.fact, target,
                                  requirementText(rule)))},
            lacksRank ? Status::Unknown : Status::Partial};
}

} // namespace

Verdict checkRule(const Constraint& rule, const NodeFacts& node, const QString& target) {
    Outcome applies;
    for (const Test& condition : rule.conditions) {
        Outcome outcome = checkTest(condition, node);
        if (outcome.truth == Truth::Void || outcome.truth == Truth::Fails)
            return {};
        if (outcome.truth > applies.truth)
            applies = std::move(outcome);
    }
    if (rule.choices.empty())
        return {{"stated-limit", ruleText(rule), rule.remedy}, Status::Partial};

    const Outcome outcome = checkChoices(rule, node);
    if (outcome.truth == Truth::Holds)
        return {};
    if (outcome.truth != Truth::Fails)
        return undecided(outcome, rule, node, target);
    if (applies.truth != Truth::Holds)
        return undecided(applies, rule, node, target);
    const bool hasOneSubject = rule.choices.size() == 1 && rule.choices.front().other.measure == Measure::Literal;
    const QString requirement = requirementText(rule, hasOneSubject ? Text::tr("it") : QString());
    Cause cause;
    cause.code = codeOf(rule.choices.front());
    cause.values = outcome.values;
    return {{cause, sentence(fill(Text::tr("%1; %2 needs %3."), outcome.fact, target, requirement)), remedyText(rule)},
            Status::Unsupported};
}

void addVerdict(Verdict& verdict, const Verdict& other) {
    if (other.status > verdict.status)
        verdict = other;
    else if (other.status == verdict.status)
        verdict.add(other);
}

} // namespace opscope::rules
