#include "ui/compare/error_chart.h"

#include "base/text.h"
#include "ui/compare/comparison_tables.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

constexpr int64_t maxErrorBars = 160;
constexpr double decibelsPerTick = 10;
/// In dB. Nothing below it is worse in any way that matters, and a broken value must not flatten the rest.
constexpr double chartsLowestSqnr = -20;

/// The compared values of one bar.
struct Stretch {
    std::vector<NodeRef> nodes;
    const ComparedValue* worstOwn = nullptr;
    double totalSqnr = maxSqnr;
    bool isFirst = false;
};

std::vector<Stretch> stretchesOf(const ComparisonIndex& index) {
    const ModelComparison& comparison = *index.comparison;
    int64_t depths = 1;
    for (const ComparedValue& value : comparison.values)
        depths = std::max<int64_t>(depths, value.depth + 1);
    std::vector<Stretch> stretches(std::min(depths, maxErrorBars));
    // A node is in one bar only, or the arrow keys could not get past it.
    NodeTable<int64_t> barOf(*index.documents[1]->source, noId);
    for (size_t place = 0; place < comparison.values.size(); ++place) {
        const ComparedValue& value = comparison.values[place];
        if (!value.nodes[1].isValid())
            continue;
        int64_t& bar = barOf[value.nodes[1]];
        if (bar == noId) {
            bar = value.depth * std::ssize(stretches) / depths;
            stretches[bar].nodes.push_back(value.nodes[1]);
        }
        Stretch& stretch = stretches[bar];
        stretch.totalSqnr = std::min(stretch.totalSqnr, value.total.sqnr());
        const bool isFirst = comparison.firstValue == place;
        if (isFirst || !stretch.worstOwn || (!stretch.isFirst && value.own.sqnr() < stretch.worstOwn->own.sqnr()))
            stretch.worstOwn = &value;
        stretch.isFirst = stretch.isFirst || isFirst;
    }
    std::erase_if(stretches, [](const Stretch& stretch) { return stretch.nodes.empty(); });
    return stretches;
}

/// In dB: where the scale begins. It is a round figure, well above the first node at fault or else the worst.
double footOf(const ModelComparison& comparison) {
    double worst = 120;
    for (const ComparedValue& value : comparison.values)
        worst = std::min({worst, value.own.sqnr(), value.total.sqnr()});
    if (comparison.firstValue)
        worst = std::clamp(comparison.values[*comparison.firstValue].own.sqnr(), worst, 120.0);
    return std::max(60.0, std::floor(worst / 20) * 20 + 40);
}

} // namespace

Chart errorChart(const ComparisonIndex& index) {
    const double foot = footOf(*index.comparison);
    const auto heightOf = [foot](double sqnr) {
        return (foot - std::clamp(sqnr, chartsLowestSqnr, foot)) / decibelsPerTick;
    };
    Chart chart{.series = {{Shade::Family::Heat, 4}, {Shade::Family::Heat, 2}, {Shade::Family::Quiet}},
                .tickText = [foot](double tick) { return fill(Text::tr("%1 dB"), foot - tick * decibelsPerTick); },
                .leastHeight = heightOf(foot - 40)};
    for (Stretch& stretch : stretchesOf(index)) {
        const ComparedValue& value = *stretch.worstOwn;
        std::iter_swap(stretch.nodes.begin(), std::ranges::find(stretch.nodes, value.nodes[1]));
        const double own = heightOf(value.own.sqnr());
        chart.bars.push_back(
            {.nodes = std::move(stretch.nodes),
             .parts = {stretch.isFirst ? own : 0, stretch.isFirst ? 0 : own,
                       std::max(0.0, heightOf(stretch.totalSqnr) - own)},
             .text = fill(Text::tr("%1 `%2`\nOwn SQNR: %3\nTotal SQNR: %4"), index.operatorOf(value.nodes),
                          index.nameOf(value.nodes), decibelText(value.own.sqnr()), decibelText(stretch.totalSqnr))});
    }
    return chart;
}

QStringList errorSeriesTexts(const ModelComparison& comparison) {
    const QString first = comparison.isLossy ? Text::tr("loses most") : Text::tr("first at fault");
    return {comparison.firstValue ? first : QString(), Text::tr("own"), Text::tr("inherited")};
}

} // namespace opscope
