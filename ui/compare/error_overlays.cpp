#include "ui/compare/error_overlays.h"

#include "base/text.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

constexpr Shade agreeing{Shade::Family::Plain};
constexpr Shade uncompared{Shade::Family::Quiet};
/// In dB: float32's rounding stays above it, even through a deep model.
constexpr double agreeingSqnr = 80;

constexpr Shade heatShade(size_t step) {
    return {Shade::Family::Heat, static_cast<uint8_t>(step)};
}

/// One for each step of heat, the hottest first, in dB.
using SqnrBounds = std::array<double, 5>;

NodeOverlay sqnrOverlay(const ComparisonIndex& index, const std::vector<NodeStanding>& nodes, const SqnrBounds& bounds,
                        int32_t NodeStanding::* which, Deviation ComparedValue::* measure) {
    NodeOverlay overlay{.isRanked = true};
    for (size_t step = 0; step < bounds.size(); ++step)
        overlay.classes.push_back({heatShade(bounds.size() - 1 - step), fill(Text::tr("under %1 dB"), bounds[step])});
    overlay.classes.push_back({agreeing, Text::tr("agrees")});
    overlay.classes.push_back({uncompared, Text::tr("not compared")});
    for (const NodeStanding& node : nodes) {
        if (node.*which == noId) {
            overlay.classOf.push_back(bounds.size() + 1);
            continue;
        }
        const double sqnr = (index.comparison->values[node.*which].*measure).sqnr();
        overlay.classOf.push_back(std::ranges::upper_bound(bounds, sqnr) - bounds.begin());
    }
    return overlay;
}

/// Every layer of a quantized model loses something, so the scale starts at the one that loses most.
SqnrBounds lossBounds(const ModelComparison& comparison) {
    double worst = 50;
    for (const ComparedValue& value : comparison.values)
        worst = std::min(worst, value.own.sqnr());
    const double first = std::max(std::floor(worst) + 3, 10.0);
    return {first, first + 4, first + 8, first + 14, agreeingSqnr};
}

NodeOverlay ownErrorOverlay(const ComparisonIndex& index, int side, GraphId graph) {
    const ModelComparison& comparison = *index.comparison;
    const std::vector<NodeStanding>& nodes = index.standings[side].ofGraph(graph);
    if (comparison.isLossy)
        return sqnrOverlay(index, nodes, lossBounds(comparison), &NodeStanding::value, &ComparedValue::own);
    enum Class : size_t { First, AtFault, Inherits, Agrees, Uncompared };
    NodeOverlay overlay{.classes = {{heatShade(4), Text::tr("first at fault")},
                                    {heatShade(3), Text::tr("at fault")},
                                    {heatShade(0), Text::tr("inherits the error")},
                                    {agreeing, Text::tr("agrees")},
                                    {uncompared, Text::tr("not compared")}},
                        .isRanked = true};
    for (const NodeStanding& node : nodes) {
        if (node.value == noId || node.isAtFault)
            overlay.classOf.push_back(node.isAtFault ? AtFault : Uncompared);
        else if (comparison.first && comparison.values[node.worst].total.sqnr() < agreeingSqnr)
            overlay.classOf.push_back(Inherits);
        else
            overlay.classOf.push_back(Agrees);
    }
    if (const NodeRef first = comparison.first ? (*comparison.first)[side] : NodeRef();
        first.isValid() && first.graph == graph)
        overlay.classOf[first.node] = First;
    return overlay;
}

NodeOverlay totalErrorOverlay(const ComparisonIndex& index, int side, GraphId graph) {
    return sqnrOverlay(index, index.standings[side].ofGraph(graph), {10, 20, 30, 40, agreeingSqnr},
                       &NodeStanding::worst, &ComparedValue::total);
}

NodeOverlay differenceOverlay(const ComparisonIndex& index, int side, GraphId graph) {
    NodeOverlay overlay{.classes = {{agreeing, Text::tr("no difference found")},
                                    {heatShade(4), Text::tr("differs")},
                                    {{Shade::Family::Series, 0}, Text::tr("only in this model")}},
                        .isRanked = true};
    for (const NodeStanding& node : index.standings[side].ofGraph(graph))
        overlay.classOf.push_back(static_cast<size_t>(node.kind));
    return overlay;
}

} // namespace

std::vector<OverlaySource> errorOverlays(const std::shared_ptr<const ComparisonIndex>& index, int side) {
    const auto bound = [&](NodeOverlay (*make)(const ComparisonIndex&, int, GraphId)) {
        return [index, side, make](const Document&, const Assessment*, GraphId graph) {
            return make(*index, side, graph);
        };
    };
    std::vector<OverlaySource> overlays;
    if (!index->comparison->values.empty()) {
        overlays = {{ownErrorId, Text::tr("&Own Error"), bound(ownErrorOverlay)},
                    {totalErrorId, Text::tr("Total &Error"), bound(totalErrorOverlay)}};
    }
    overlays.push_back({differencesId, Text::tr("&Differences"), bound(differenceOverlay)});
    return overlays;
}

} // namespace opscope
