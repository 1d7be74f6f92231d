#include "ops/amount.h"

#include "base/text.h"
#include "ops/limits.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

/// Only for choosing the summands that matter.
double typicalMagnitude(const SizeExpr::Summand& summand) {
    constexpr int64_t typicalSize = 256;
    auto magnitude = static_cast<double>(summand.coefficient);
    for (const SizeExpr& factor : summand.factors)
        magnitude *= static_cast<double>(valueWithAllAt(factor, typicalSize).value_or(1));
    return std::abs(magnitude);
}

/// Without its sign.
QString summandText(const SizeExpr::Summand& summand, NumberWording wording) {
    constexpr qsizetype longestFactor = 48;
    const int64_t times = std::abs(std::max(summand.coefficient, -INT64_MAX));
    QStringList parts;
    if (times != 1 || summand.factors.empty() || wording != countText)
        parts << wording(times);
    for (size_t place = 0; place < summand.factors.size(); ++place) {
        const SizeExpr& factor = summand.factors[place];
        const QString text = toText(factor.text());
        const QString shown = text.size() > longestFactor ? text.left(longestFactor - 1) + u'…' : text;
        const bool isCall = text.startsWith("min(") || text.startsWith("max(");
        parts << (factor.loneSymbol() || (isCall && shown == text) ? shown : '(' + shown + ')');
        if (place + 1 < summand.factors.size() && summand.factors[place + 1] == factor) {
            parts.back() += u'²';
            ++place;
        }
    }
    return parts.join(QStringLiteral(" × "));
}

QString sumOfSummandsText(const SizeExpr& sum, NumberWording wording, size_t maxSummands) {
    std::vector<std::pair<double, SizeExpr::Summand>> ranked;
    for (SizeExpr::Summand& summand : sum.summands()) {
        const double magnitude = typicalMagnitude(summand);
        ranked.emplace_back(magnitude, std::move(summand));
    }
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.first; });
    QString text;
    for (size_t place = 0; place < std::min(ranked.size(), maxSummands); ++place) {
        const SizeExpr::Summand& summand = ranked[place].second;
        if (place > 0)
            text += summand.coefficient < 0 ? " - " : " + ";
        else if (summand.coefficient < 0)
            text += '-';
        text += summandText(summand, wording);
    }
    return ranked.size() > maxSummands ? text + QStringLiteral(" + …") : text;
}

} // namespace

int64_t saturatedSum(int64_t first, int64_t second) {
    return first + std::min(second, INT64_MAX - first);
}

std::optional<int64_t> valueWithAllAt(const SizeExpr& expression, int64_t size) {
    SymbolSizes sizes;
    for (std::string& symbol : expression.symbols())
        sizes.emplace(std::move(symbol), size);
    return expression.at(sizes);
}

Amount Amount::of(const SizeExpr& count, int64_t assumedSize) {
    if (const std::optional<int64_t> number = count.number())
        return std::max<int64_t>(*number, 0);
    Amount amount;
    if (count.isUnknown()) {
        amount.unknowns = 1;
    } else {
        amount.open = count;
        // It is there at some sizes, so no share may pass over it.
        amount.assumed = std::max<int64_t>(valueWithAllAt(count, assumedSize).value_or(INT64_MAX), 1);
    }
    return amount;
}

Amount& Amount::operator+=(const Amount& other) {
    fixed = saturatedSum(fixed, other.fixed);
    assumed = saturatedSum(assumed, other.assumed);
    unknowns += other.unknowns;
    if (other.isOpen())
        open = isOpen() ? open + other.open : other.open;
    if (open.complexity() > longestCostExpression)
        open = {};
    return *this;
}

QString amountText(const Amount& amount, NumberWording wording, size_t maxSummands) {
    const SizeExpr known = amount.open + amount.fixed;
    const bool isSum = amount.isOpen() && !known.isUnknown() && !known.number();
    QString text =
        isSum ? sumOfSummandsText(known, wording, maxSummands) : wording(known.number().value_or(amount.fixed));
    if (!amount.whole().isUnknown())
        return text;
    return isSum || amount.fixed > 0 ? fill(Text::tr("at least %1", "Of a cost"), text) : Text::tr("not known");
}

} // namespace opscope
