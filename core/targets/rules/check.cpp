#include "targets/rules/check.h"

#include "base/text.h"
#include "targets/rules/outcome.h"
#include "targets/rules/samples.h"
#include "targets/rules/wording.h"

#include <algorithm>

namespace opscope::rules {
namespace {

constexpr const char* failsLoadCode = "fails-load";
constexpr const char* miscomputesCode = "wrong-results";

/// The code of a node that fails the test: "rank-too-high".
QString codeOf(const Test& test) {
    const Spelling<Relation>& relation = spellingOf(test.relation);
    if (test.relation >= Relation::Constant)
        return test.isNegated ? fill("operand-%1", relation.word) : relation.code;
    const Term& leading = test.subject.readsNode() ? test.subject.leading() : test.other.leading();
    const char* measure = test.subject.measure == Measure::Length       ? "count"
                          : leading.operand.aspect == Aspect::Scale     ? "scale"
                          : leading.operand.aspect == Aspect::ZeroPoint ? "zero-point"
                                                                        : spellingOf(leading.measure).code;
    return fill("%1-%2", measure ? measure : "value", test.isNegated ? "not-supported" : relation.code);
}

QString filledIn(const Sentence& sentence, const NodeFacts& node, const QString& target) {
    return sentenceText(sentence, target, [&node](const Term& term) {
        Scalars values;
        const std::vector<Sample> samples = samplesOf(term, node);
        for (const Sample& sample : samples) {
            if (!sample.isKnown())
                return QString("?");
            values.insert(values.end(), sample.reading.values.begin(), sample.reading.values.end());
        }
        return samples.empty() ? Text::tr("absent") : valuesText(values);
    });
}

Verdict undecided(const Outcome& outcome, const Constraint& rule, const NodeFacts& node, const QString& target) {
    const bool lacksRank = outcome.truth == Truth::NoShape && !node.awaitsShapes();
    Cause cause(lacksRank ? "shape-unknown" : "limit-undecided", codeOf(rule.demand.firstTest()));
    cause.values << outcome.values;
    const QString facts = outcome.facts.join(", ");
    const QString reason =
        rule.reason.text.isEmpty()
            ? fill(Text::tr("%1, so this cannot be decided: %2 needs %3."), facts, target, requirementText(rule))
            : fill(Text::tr("%1, so it cannot be decided whether this applies: %2"), facts,
                   filledIn(rule.reason, node, target));
    return {{cause, sentence(reason)}, lacksRank ? Status::Unknown : Status::Partial};
}

/// Of several demands that must all hold, only the first that does not is worth a sentence.
Constraint narrowed(Constraint rule, const NodeFacts& node) {
    while (rule.demand.kind == Formula::Kind::And) {
        Formula worst = *std::ranges::max_element(
            rule.demand.parts, {}, [&node](const Formula& part) { return truthOf(part, node, Truth::Holds); });
        rule.demand = std::move(worst);
    }
    return rule;
}

Verdict broken(const Constraint& rule, const NodeFacts& node, const QString& target) {
    const Outcome outcome = outcomeOf(rule.demand, node, Truth::Holds);
    Cause cause;
    cause.code = codeOf(*outcome.test);
    cause.values = outcome.values;
    QString reason = filledIn(rule.reason, node, target);
    if (reason.isEmpty()) {
        const Test& test = rule.demand.test;
        const bool hasOneSubject = rule.demand.kind == Formula::Kind::Test && !test.other.readsNode() &&
                                   outcome.truth == Truth::Fails && (!test.isAny || test.isNegated);
        const QString requirement = requirementText(rule, hasOneSubject);
        reason = outcome.facts.isEmpty()
                     ? fill(Text::tr("%1 needs %2."), target, requirement)
                     : sentence(fill(Text::tr("%1; %2 needs %3."), outcome.facts.join(", "), target, requirement));
    }
    const QString remedy =
        rule.remedy.text.isEmpty() ? remedyText(rule, *outcome.test) : filledIn(rule.remedy, node, target);
    Verdict verdict{{cause, reason, remedy},
                    rule.effect == Constraint::Effect::Approximates ? Status::Partial : Status::Unsupported};
    if (rule.effect == Constraint::Effect::FailsLoad)
        addFailedLoad(verdict);
    if (rule.effect == Constraint::Effect::Miscomputes)
        addWrongResult(verdict);
    return verdict;
}

Verdict checkOnce(const Constraint& rule, const NodeFacts& node, const QString& target) {
    const Truth applies = truthOf(rule.conditions, node, Truth::Fails);
    if (applies == Truth::Fails)
        return {};
    if (rule.demand.isEmpty())
        return {{"stated-limit", ruleText(rule), filledIn(rule.remedy, node, target)}, Status::Partial};
    const Truth truth = truthOf(rule.demand, node, Truth::Holds);
    if (truth == Truth::Holds)
        return {};
    if ((truth == Truth::Fails && applies == Truth::Holds) || rule.undecided == Constraint::Undecided::Breaks)
        return rule.demand.kind == Formula::Kind::And ? broken(narrowed(rule, node), node, target)
                                                      : broken(rule, node, target);
    if (rule.undecided == Constraint::Undecided::Holds)
        return {};
    return undecided(truth == Truth::Fails ? outcomeOf(rule.conditions, node, Truth::Fails)
                                           : outcomeOf(rule.demand, node, Truth::Holds),
                     rule, node, target);
}

} // namespace

Verdict checkRule(const Constraint& rule, const NodeFacts& node, const QString& target) {
    if (rule.exempt.contains(node.node.op))
        return {};
    if (!rule.each)
        return checkOnce(rule, node, target);
    Verdict worst;
    for (const Part& part : node.parts(*rule.each)) {
        const NodeFacts bound = node.withIt(part);
        if (Verdict own = checkOnce(rule, bound, target); own.status > worst.status)
            worst = std::move(own);
        if (bound.hasLookedAround())
            node.noteLookAround();
    }
    return worst;
}

bool holds(const Formula& conditions, const NodeFacts& node) {
    return truthOf(conditions, node, Truth::Fails) == Truth::Holds;
}

bool failsLoad(const Verdict& verdict) {
    return verdict.status == Status::Unsupported && verdict.cause().values.contains(failsLoadCode);
}

bool miscomputes(const Verdict& verdict) {
    return verdict.cause().values.contains(miscomputesCode);
}

void addFailedLoad(Verdict& verdict) {
    verdict.add({failsLoadCode, Text::tr("The whole model then fails to load.")});
}

void addWrongResult(Verdict& verdict) {
    verdict.add({miscomputesCode, Text::tr("It runs without an error, and its result is wrong.")});
}

void addVerdict(Verdict& verdict, const Verdict& other) {
    if (other.status > verdict.status)
        verdict = other;
    else if (other.status == verdict.status)
        verdict.add(other);
}

} // namespace opscope::rules
