#include "render/overlay.h"

#include "render/theme.h"
#include "targets/assessment.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

using Family = Shade::Family;

constexpr Shade quiet{Family::Quiet};
constexpr size_t seriesCount = std::tuple_size_v<decltype(Theme::series)>;
constexpr size_t heatCount = std::tuple_size_v<decltype(Theme::heat)>;
/// Each step of the heat scale holds numbers this many times smaller than the next.
constexpr double heatRatio = 4;

Shade shadeOf(Family family, auto step) {
    return {family, static_cast<uint8_t>(step)};
}

NodeOverlay partitionOverlay(const Document& document, const Assessment* assessment, GraphId graph) {
    const Model& model = *document.source;
    // A subgraph runs wherever the node that holds it does; a function may be called from several partitions.
    NodeRef holder{graph};
    while (holder.graph != mainGraph && model.graphs[holder.graph].parent.isValid())
        holder = model.graphs[holder.graph].parent;
    if (!assessment || holder.graph != mainGraph)
        return {};
    NodeOverlay overlay{.classOf = std::vector(model.main().nodes.size(), seriesCount)};
    const size_t count = assessment->partitions.size();
    for (size_t partition = 0; partition < count; ++partition) {
        for (const NodeId node : assessment->partitions[partition])
            overlay.classOf[node] = partition % seriesCount;
    }
    if (holder.isValid())
        overlay.classOf = std::vector(model.graphs[graph].nodes.size(), overlay.classOf[holder.node]);
    for (size_t step = 0; step < seriesCount; ++step) {
        const QString text = step + seriesCount < count ? Text::tr("partitions %1, %2, …") : Text::tr("partition %1");
        overlay.classes.push_back({shadeOf(Family::Series, step), fill(text, step + 1, step + 1 + seriesCount)});
    }
    overlay.classes.push_back({quiet, Text::tr("in no partition")});
    return overlay;
}

NodeOverlay macsOverlay(const Document& document, const Assessment*, GraphId graph) {
    const std::vector<Cost>& costs = document.costs.ofGraph(graph);
    std::vector<double> macs(costs.size());
    std::ranges::transform(costs, macs.begin(), [](const Cost& cost) { return cost.macs.assumed; });
    const QString pattern =
        document.totalCost.macs.isOpen() ? Text::tr("%1 MACs at open sizes of %2") : Text::tr("%1 MACs");
    const auto text = [&](double count) {
        return fill(pattern, countText(static_cast<int64_t>(count)), document.assumedSize);
    };
    NodeOverlay overlay = numberOverlay(macs, text, Text::tr("no MACs"));
    overlay.classes.push_back({shadeOf(Family::Status, Status::Unknown), Text::tr("MACs not known")});
    for (size_t node = 0; node < costs.size(); ++node) {
        if (costs[node].macs.unknowns > 0 && costs[node].macs.assumed == 0)
            overlay.classOf[node] = overlay.classes.size() - 1;
    }
    return overlay;
}

} // namespace

const Tint& Shade::in(const Theme& theme) const {
    switch (family) {
    case Family::Quiet:
        return theme.quiet;
    case Family::Terminal:
        return theme.terminal;
    case Family::Series:
        return theme.series[step];
    case Family::Heat:
        return theme.heat[step];
    case Family::Status:
        return theme.statuses[step];
    case Family::Plain:
        break;
    }
    return theme.plain;
}

bool Shade::isLoud() const {
    return (family == Family::Status && static_cast<Status>(step) != Status::Supported) ||
           (family == Family::Heat && step == heatCount - 1);
}

NodeOverlay numberOverlay(const std::vector<double>& numbers, const std::function<QString(double)>& amountText,
                          const QString& zeroText) {
    double bound = 0;
    for (const double number : numbers)
        bound = std::max(bound, std::isfinite(number) ? std::abs(number) : 0);
    NodeOverlay overlay{.isRanked = true};
    std::array<double, heatCount> floors{}; // By class, the hottest first.
    for (size_t index = 0; index + 1 < heatCount; ++index) {
        floors[index] = bound /= heatRatio;
        overlay.classes.push_back(
            {shadeOf(Family::Heat, heatCount - 1 - index), fill(Text::tr("over %1"), amountText(bound))});
    }
    overlay.classes.push_back({shadeOf(Family::Heat, 0), fill(Text::tr("up to %1"), amountText(bound))});
    overlay.classes.push_back({quiet, zeroText});
    for (const double number : numbers)
        overlay.classOf.push_back(
            std::ranges::count_if(floors, [&](double floor) { return std::abs(number) <= floor; }));
    return overlay;
}

NodeOverlay verdictOverlay(const Document&, const Assessment* assessment, GraphId graph) {
    if (!assessment)
        return {};
    NodeOverlay overlay{.isRanked = true};
    for (const Status status : allStatuses)
        overlay.classes.push_back({shadeOf(Family::Status, status), statusText(status), status, true});
    overlay.classes.push_back({quiet, Text::tr("folded or fused"), Status::Supported});
    overlay.classes.push_back({quiet}); // Unused nodes, whose dashes every legend explains.
    for (const Verdict& verdict : assessment->verdicts.ofGraph(graph)) {
        const bool isIdle = verdict.status == Status::Supported && verdict.disposition != Disposition::Runs;
        const size_t idleClass = allStatuses.size() + (verdict.disposition == Disposition::Unused ? 1 : 0);
        const size_t statusClass = std::ranges::find(allStatuses, verdict.status) - allStatuses.begin();
        overlay.classOf.push_back(isIdle ? idleClass : statusClass);
    }
    return overlay;
}

std::vector<OverlaySource> standardOverlays() {
    return {{"Verdict", Text::tr("&Verdict"), verdictOverlay},
            {"Category", Text::tr("&Category"), categoryOverlay},
            {"Partition", Text::tr("&Partition"), partitionOverlay},
            {"Macs", Text::tr("&MACs"), macsOverlay}};
}

} // namespace opscope
