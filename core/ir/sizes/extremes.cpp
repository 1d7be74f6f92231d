// Minima, maxima and broadcasting, and the proofs of order that let them drop operands.

#include "ir/sizes/form.h"

#include <algorithm>
#include <numeric>

namespace opscope {

using namespace sizes;

namespace {

/// The work of a proof grows much faster than the expressions, and long ones seldom come to anything short.
constexpr int longestForProofs = 12;
constexpr size_t maxBroadcastOperands = 6;

/// Shows that an expression is not negative by putting operands in the place of its minima, maxima and quotients.
class SignProver {
public:
    bool isNotNegative(const SizeExpr& expression) {
        const Interval interval = intervalOf(expression);
        if (interval.least >= 0)
            return true;
        const Product* chosen = interval.most < 0 || --m_steps < 0 ? nullptr : nextToReplace(expression);
        if (!chosen)
            return false;
        const Atom& atom = *chosen->factors[0];
        const int64_t times = chosen->coefficient;
        const SizeExpr rest = expression - Access::make({*chosen}, 0);
        if (atom.kind == AtomKind::Quotient) {
            // x // d lies between (x - d + 1) / d and x / d, and a whole number above -1 is not negative.
            const SizeExpr slack = atom.operands[1] - 1;
            return isNotNegative(rest * atom.operands[1] + (atom.operands[0] - (times > 0 ? slack : 0)) * times +
                                 slack);
        }
        const auto holdsWith = [&](const SizeExpr& operand) { return isNotNegative(rest + operand * times); };
        return needsEveryOperand(*chosen) ? std::ranges::all_of(atom.operands, holdsWith)
                                          : std::ranges::any_of(atom.operands, holdsWith);
    }

private:
    static bool needsEveryOperand(const Product& product) {
        const AtomKind kind = product.factors[0]->kind;
        return kind == AtomKind::Broadcast || kind == (product.coefficient > 0 ? AtomKind::Min : AtomKind::Max);
    }

    /// Splitting into cases loses nothing, so it comes before the steps that estimate.
    static const Product* nextToReplace(const SizeExpr& expression) {
        const Product* chosen = nullptr;
        for (const Product& product : productsOf(expression)) {
            const Atom& atom = *product.factors[0];
            if (product.factors.size() > 1 || atom.kind == AtomKind::Symbol ||
                (atom.kind == AtomKind::Quotient && !atom.operands[1].number()))
                continue;
            if (needsEveryOperand(product))
                return &product;
            chosen = &product;
        }
        return chosen;
    }

    int m_steps = 24;
};

bool leadsWithMinus(const SizeExpr& expression) {
    return !productsOf(expression).empty() && productsOf(expression)[0].coefficient < 0;
}

/// With each `min(a, b)` as `a - max(a - b, 0)` and each `max(a, b)` as `b + max(a - b, 0)`, so that those which turn
/// on the same difference cancel. Unknown unless it has several.
SizeExpr overDifferences(const SizeExpr& expression) {
    SizeExpr result = expression;
    int replaced = 0;
    for (const Product& product : productsOf(expression)) {
        const Atom& atom = *product.factors[0];
        if (product.factors.size() > 1 || (atom.kind != AtomKind::Min && atom.kind != AtomKind::Max) ||
            atom.operands.size() != 2)
            continue;
        const SizeExpr difference = atom.operands[0] - atom.operands[1];
        const bool swaps = leadsWithMinus(difference);
        const SizeExpr excess = atomOf(AtomKind::Max, {swaps ? 0 - difference : difference, 0}, {0, INT64_MAX});
        const SizeExpr same =
            atom.kind == AtomKind::Min ? atom.operands[swaps] - excess : atom.operands[!swaps] + excess;
        result = result + (same - expressionOf(product.factors[0])) * product.coefficient;
        ++replaced;
    }
    return replaced > 1 ? result : SizeExpr();
}

void sortOperands(std::vector<SizeExpr>& operands) {
    std::ranges::sort(operands,
                      [](const SizeExpr& first, const SizeExpr& second) { return std::is_lt(compare(first, second)); });
}

/// The operands of `first` and `second` together, without those that another makes needless.
template <typename Covers>
std::vector<SizeExpr> joinedOperands(AtomKind kind, const SizeExpr& first, const SizeExpr& second, Covers covers) {
    const auto operandsOf = [kind](const SizeExpr& expression) {
        const Atom* atom = shiftedAtom(expression);
        const int64_t shift = Access::constant(expression);
        if (!atom || atom->kind != kind || (kind == AtomKind::Broadcast && shift != 0))
            return std::vector{expression};
        std::vector<SizeExpr> operands = atom->operands;
        for (SizeExpr& operand : operands)
            operand = operand + shift;
        return operands;
    };
    std::vector<SizeExpr> kept = operandsOf(first);
    for (const SizeExpr& added : operandsOf(second)) {
        if (std::ranges::any_of(kept, [&](const SizeExpr& other) { return other == added || covers(other, added); }))
            continue;
        std::erase_if(kept, [&](const SizeExpr& other) { return covers(added, other); });
        kept.push_back(added);
    }
    sortOperands(kept);
    return kept;
}

SizeExpr extremeOf(AtomKind kind, const SizeExpr& first, const SizeExpr& second) {
    if (first.isUnknown() || second.isUnknown())
        return {};
    const auto pick = [kind](int64_t one, int64_t other) {
        return kind == AtomKind::Min ? std::min(one, other) : std::max(one, other);
    };
    if (first.number() && second.number())
        return pick(*first.number(), *second.number());
    const auto covers = [kind](const SizeExpr& one, const SizeExpr& other) {
        return kind == AtomKind::Min ? isAtLeast(other, one) : isAtLeast(one, other);
    };
    if (covers(first, second))
        return first;
    if (covers(second, first))
        return second;
    std::vector<SizeExpr> operands = joinedOperands(kind, first, second, covers);
    if (operands.size() == 1)
        return operands[0];
    // `max(5 - a, 0)` is kept as `5 - min(a, 5)`.
    if (std::ranges::none_of(operands, [](const SizeExpr& each) { return !each.number() && !leadsWithMinus(each); })) {
        for (SizeExpr& operand : operands)
            operand = 0 - operand;
        return 0 - applied(kind == AtomKind::Min ? AtomKind::Max : AtomKind::Min, operands);
    }
    // The first operand's constant goes outside, so that `max(a - 1, 0) + 1` and `max(a, 1)` have one form.
    const int64_t shift = Access::constant(operands[0]);
    std::optional<Interval> interval;
    for (SizeExpr& operand : operands) {
        operand = operand - shift;
        const Interval own = intervalOf(operand);
        interval = interval ? Interval{pick(interval->least, own.least), pick(interval->most, own.most)} : own;
    }
    return atomOf(kind, std::move(operands), *interval) + shift;
}

bool isNeverOne(const SizeExpr& size) {
    int64_t step = 0;
    for (const Product& product : productsOf(size))
        step = std::gcd(step, product.coefficient);
    const auto [least, most] = intervalOf(size);
    return least > 1 || most < 1 || (step > 1 && (Access::constant(size) % step - 1) % step != 0);
}

/// Whether `other` is 1 whenever `size` is, so that it never stretches that.
bool isOneAlongWith(const SizeExpr& size, const SizeExpr& other) {
    if ((size.loneSymbol() && other.loneSymbol()) || size.complexity() + other.complexity() > longestForProofs)
        return false;
    if (const Atom* atom = shiftedAtom(size);
        atom && withAtomAs(other, *atom, 1 - SizeExpr(Access::constant(size))) == 1)
        return true;
    return !size.loneSymbol() && isAtLeast(size, other) && isAtLeast(other, minOf(size, 1));
}

} // namespace

SizeExpr sizes::withoutOpposedExtremes(SizeExpr sum) {
    const auto isPair = [](const Product& product, AtomKind kind) {
        return product.factors.size() == 1 && product.factors[0]->kind == kind &&
               product.factors[0]->operands.size() == 2;
    };
    for (const Product& least : productsOf(sum)) {
        for (const Product& most : isPair(least, AtomKind::Min) ? productsOf(sum) : std::span<const Product>()) {
            const std::vector<SizeExpr>& operands = least.factors[0]->operands;
            if (isPair(most, AtomKind::Max) && most.coefficient == least.coefficient &&
                most.factors[0]->operands == operands)
                return sum - Access::make({least, most}, 0) + (operands[0] + operands[1]) * least.coefficient;
        }
    }
    return sum;
}

bool isAtLeast(const SizeExpr& first, const SizeExpr& second) {
    if (first.isUnknown() || second.isUnknown())
        return false;
    if (first.number() && second.number())
        return *first.number() >= *second.number();
    const SizeExpr difference = first - second;
    if (difference.complexity() > longestForProofs)
        return intervalOf(difference).least >= 0;
    return SignProver().isNotNegative(difference) || SignProver().isNotNegative(overDifferences(difference));
}

SizeExpr minOf(const SizeExpr& first, const SizeExpr& second) {
    return extremeOf(AtomKind::Min, first, second);
}

SizeExpr maxOf(const SizeExpr& first, const SizeExpr& second) {
    return extremeOf(AtomKind::Max, first, second);
}

SizeExpr broadcastOf(const SizeExpr& first, const SizeExpr& second) {
    if (first == second || second.number() == 1)
        return first;
    if (first.number() == 1)
        return second;
    if (isNeverOne(second))
        return isNeverOne(first) && first.complexity() <= second.complexity() ? first : second;
    if (isNeverOne(first))
        return first;
    if (first.isUnknown() || second.isUnknown())
        return {};
    if (intervalOf(first).least == 1 && intervalOf(second).least == 1)
        return maxOf(first, second);
    std::vector<SizeExpr> operands = joinedOperands(AtomKind::Broadcast, first, second, isOneAlongWith);
    if (operands.size() == 1)
        return operands[0];
    if (operands.size() > maxBroadcastOperands)
        return {};
    return atomOf(AtomKind::Broadcast, std::move(operands), {0, INT64_MAX});
}

} // namespace opscope
