#include "targets/rules/relations.h"

#include "base/text.h"
#include "targets/rules/samples.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace opscope::rules {
namespace {

bool isUndecided(const Scalar& scalar) {
    return !std::holds_alternative<std::string>(scalar) && std::isnan(numberOf(scalar));
}

/// `slack` is relative, and spares whole numbers.
Truth equality(const Scalar& left, const Scalar& right, double slack = 0) {
    const auto* first = std::get_if<const Dim*>(&left);
    const auto* second = std::get_if<const Dim*>(&right);
    if (first && second && !(*first)->isUnknown() && **first == **second)
        return Truth::Holds;
    if (isUndecided(left) || isUndecided(right))
        return Truth::Open;
    const double one = numberOf(left);
    const double other = numberOf(right);
    const bool isFraction = one != std::floor(one) && other != std::floor(other);
    return truthOf(left == right || (isFraction && std::abs(one - other) <= slack * std::abs(other)));
}

Truth listEquality(std::span<const Scalar> left, std::span<const Scalar> right, double slack = 0) {
    Truth truth = truthOf(left.size() == right.size());
    for (size_t place = 0; place < left.size() && truth != Truth::Fails; ++place)
        truth = std::max(truth, equality(left[place], right[place], slack));
    return truth;
}

Truth ordering(double left, Relation relation, double right) {
    switch (relation) {
    case Relation::Less:
        return truthOf(left < right);
    case Relation::AtMost:
        return truthOf(left <= right);
    case Relation::Greater:
        return truthOf(left > right);
    case Relation::AtLeast:
        return truthOf(left >= right);
    case Relation::Odd:
        return truthOf(!std::isnan(left) && std::fmod(left, 2) != 0);
    case Relation::Whole:
        return truthOf(std::fmod(left, 1) == 0);
    case Relation::PowerOfTwo:
        return truthOf(left > 0 && left == std::exp2(std::round(std::log2(left))));
    default:
        return truthOf(std::fmod(left, right) == 0);
    }
}

/// Stored scales are rounded, so their product only comes near the stored product.
double slackOf(const Test& test) {
    return test.subject.isArithmetic() || test.other.isArithmetic() ? 2e-6 : 0;
}

Truth relateElement(const Test& test, const Scalar& left, const Scalars& right, size_t place) {
    if (test.relation <= Relation::NotIn) {
        Truth isMember = Truth::Fails;
        for (const Scalar& member : right)
            isMember = std::min(isMember, equality(left, member, slackOf(test)));
        return test.relation == Relation::In ? isMember : negation(isMember);
    }
    if (test.relation == Relation::Known)
        return truthOf(!isUndecided(left));
    if (test.relation == Relation::Matches) {
        const std::string* word = std::get_if<std::string>(&left);
        return truthOf(word && test.pattern->match(toText(*word)).hasMatch());
    }
    const Scalar& other = right.empty() ? left : right[place % right.size()];
    if (test.relation <= Relation::NotEqual) {
        const Truth isEqual = equality(left, other, slackOf(test));
        return test.relation == Relation::Equal ? isEqual : negation(isEqual);
    }
    return isUndecided(left) || isUndecided(other) ? Truth::Open
                                                   : ordering(numberOf(left), test.relation, numberOf(other));
}

Truth broadcasting(const Scalars& left, const Scalars& right) {
    Truth truth = truthOf(left.size() <= right.size());
    for (size_t back = 1; back <= left.size() && truth != Truth::Fails; ++back) {
        const Scalar& size = left[left.size() - back];
        truth = std::max(truth, std::min(equality(size, 1.0), equality(size, right[right.size() - back])));
    }
    return truth;
}

Truth amongNeighbours(Relation relation, Scalars values) {
    const bool isOpen = std::ranges::any_of(values, isUndecided);
    if (relation != Relation::Uniform && isOpen)
        return Truth::Open;
    if (relation == Relation::Distinct)
        std::ranges::sort(values);
    Truth truth = Truth::Holds;
    for (size_t place = 1; place < values.size(); ++place) {
        const double step = numberOf(values[place]) - numberOf(values[place - 1]);
        if (relation == Relation::Uniform)
            truth = std::max(truth, equality(values[place], values.front()));
        else if (relation == Relation::Distinct)
            truth = std::max(truth, truthOf(values[place] != values[place - 1]));
        else
            truth = std::max(truth, truthOf(relation == Relation::Ascending ? step > 0 : step == 1));
    }
    return truth;
}

bool isWholeList(const Term& term) {
    return term.measure == Measure::List || term.measure == Measure::Range;
}

/// Nothing if the test goes element by element.
std::optional<Truth> relateWhole(const Test& test, const Scalars& left, const Scalars& right) {
    const Relation relation = test.relation;
    if (test.other.measure == Measure::Lists) {
        Truth isMember = Truth::Fails;
        for (const Term& list : test.other.arguments)
            isMember = std::min(isMember, listEquality(left, list.literals));
        return relation == Relation::In ? isMember : negation(isMember);
    }
    if (relation == Relation::BroadcastsTo)
        return broadcasting(left, right);
    if (relation == Relation::Mirrored)
        return listEquality(std::span(left).first(left.size() / 2), std::span(left).subspan(left.size() / 2));
    if (relation >= Relation::Uniform && relation <= Relation::Distinct)
        return amongNeighbours(relation, left);
    if (relation < Relation::Equal || relation > Relation::MultipleOf)
        return std::nullopt;
    if (isWholeList(test.other) && relation <= Relation::NotEqual) {
        const Truth isEqual = listEquality(left, right, slackOf(test));
        return relation == Relation::Equal ? isEqual : negation(isEqual);
    }
    if (left.size() != right.size() && (right.size() != 1 || isWholeList(test.other)))
        return truthOf(relation == Relation::NotEqual);
    return std::nullopt;
}

} // namespace

Truth negation(Truth truth) {
    return truth == Truth::Holds ? Truth::Fails : truth == Truth::Fails ? Truth::Holds : truth;
}

Truth relate(const Test& test, const Scalars& left, const Scalars& right) {
    const auto asTested = [&test](Truth truth) { return test.isNegated ? negation(truth) : truth; };
    if (const std::optional<Truth> whole = relateWhole(test, left, right))
        return asTested(*whole);
    Truth truth = truthOf(!test.isAny);
    for (size_t place = 0; place < left.size(); ++place) {
        const Truth own = asTested(relateElement(test, left[place], right, place));
        truth = test.isAny ? std::min(truth, own) : std::max(truth, own);
    }
    return truth;
}

} // namespace opscope::rules
