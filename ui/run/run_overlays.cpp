#include "ui/run/run_overlays.h"

#include "base/text.h"
#include "jobs/observe.h"

#include <cmath>

namespace opscope {
namespace {

/// Only real numbers count: an index or a size would set the scale, and say nothing of what must fit 8 or 16 bits. A
/// quantized model has no others.
NodeOverlay rangeOverlay(const Observation& run) {
    const auto counts = [](ElementType type) {
        return isFloating(type) || (isInteger(type) && elementBits(type) <= 16);
    };
    // A mask of the lowest float stands for minus infinity, and would leave all other nodes in one class.
    constexpr double maskMagnitude = 1e30;
    std::vector<double> squares; // The scale's steps of 4 are then steps of 2: one bit each.
    std::vector<bool> isWatched;
    for (const Node& node : run.document->source->main().nodes) {
        double largest = 0;
        isWatched.push_back(false);
        for (const ValueId output : node.outputs) {
            const ObservedValue* value = run.find({mainGraph, output});
            if (!value || !counts(value->summary.type))
                continue;
            isWatched.back() = true;
            const double own = value->summary.largestMagnitude();
            largest = std::max(largest, value->summary.isFinite() && own < maskMagnitude ? own : HUGE_VAL);
        }
        squares.push_back(largest * largest);
    }
    NodeOverlay overlay = numberOverlay(
        squares, [](double bound) { return u'±' + QString::number(std::sqrt(bound), 'g', 3); }, Text::tr("all zero"));
    overlay.classes.push_back({{Shade::Family::Quiet}, Text::tr("constant, or no real numbers")});
    for (size_t node = 0; node < isWatched.size(); ++node) {
        if (!isWatched[node])
            overlay.classOf[node] = overlay.classes.size() - 1;
    }
    return overlay;
}

NodeOverlay nanOverlay(const Observation& run) {
    const auto status = [](Status each) { return Shade{Shade::Family::Status, static_cast<uint8_t>(each)}; };
    // From the last Finiteness to the first.
    NodeOverlay overlay{.classes = {{status(Status::Unsupported), Text::tr("makes NaNs"), Status::Unsupported, true},
                                    {{Shade::Family::Heat, 2}, Text::tr("passes NaNs on")},
                                    {status(Status::Partial), Text::tr("makes infinities"), Status::Partial},
                                    {{Shade::Family::Heat, 0}, Text::tr("passes infinities on")},
                                    {{Shade::Family::Plain}, Text::tr("finite"), std::nullopt, true},
                                    {{Shade::Family::Quiet}, Text::tr("constant, or not run")}},
                        .isRanked = true};
    for (const Finiteness each : run.nodes)
        overlay.classOf.push_back(static_cast<size_t>(Finiteness::MakesNan) - static_cast<size_t>(each));
    return overlay;
}

} // namespace

QString durationText(int64_t nanoseconds) {
    const double micro = static_cast<double>(nanoseconds) / 1000;
    if (micro < 999.5)
        return fill("%1 µs", QString::number(micro, 'g', 3));
    return micro < 999'500 ? fill("%1 ms", QString::number(micro / 1e3, 'g', 3))
                           : fill("%1 s", QString::number(micro / 1e6, 'g', 3));
}

std::vector<OverlaySource> runOverlays(const std::shared_ptr<const Observation>& run) {
    const auto ofMainGraph = [run](NodeOverlay (*make)(const Observation&)) {
        return [run, make](const Document&, const Assessment*, GraphId graph) {
            return graph == mainGraph ? make(*run) : NodeOverlay();
        };
    };
    std::vector<OverlaySource> overlays = {{rangeOverlayId, Text::tr("&Range"), ofMainGraph(rangeOverlay)},
                                           {nanOverlayId, Text::tr("First &NaN"), ofMainGraph(nanOverlay)}};
    const auto byTime = [run](const Document&, const Assessment*, GraphId graph) {
        return numberOverlay(
            run->times->ofNode.ofGraph(graph), [](double micro) { return durationText(std::llround(micro * 1000)); },
            Text::tr("no time"));
    };
    if (run->times)
        overlays.push_back({timeOverlayId, Text::tr("Measured &Time"), byTime});
    return overlays;
}

} // namespace opscope
