#include "quantize/calibration/activation_grids.h"

#include "ir/traversal.h"
#include "quantize/calibration/range_search.h"

#include <cfloat>
#include <ranges>

namespace opscope::quantize {
namespace {

/// Other data goes further than the samples did. Room for that is cheap in 16 bits, and worth more in an answer.
constexpr float innerHeadroom = 1.05F;
constexpr float answerHeadroom = 1.2F;
constexpr float wideHeadroom = 1.5F;
/// The errors of clipping all point one way, so later layers do not average them out as they do those of rounding.
constexpr double clippingWeight = 2;

/// By value, the level below which all its elements have the same effect, since they end up as masked scores of a
/// Softmax. Minus infinity for other values.
std::vector<float> maskFloors(const Graph& graph, const Observations& seen) {
    const std::vector<std::vector<NodeId>> readers = readersOf(graph);
    std::vector<float> floors(graph.values.size(), -HUGE_VALF);
    const auto floorFor = [&](const Node& reader, ValueId value) {
        const size_t place = std::ranges::find(reader.inputs, value) - reader.inputs.begin();
        if (place < reader.inputs.size() && passesClamps(graph, reader, place))
            return floors[reader.output(0)];
        const ValueStatistics* other = reader.is("Add") ? seen.values[reader.input(1 - place)].get() : nullptr;
        return other ? floors[reader.output(0)] - wideHeadroom * other->extremes().highest : -HUGE_VALF;
    };
    const auto settle = [&](ValueId value) {
        if (value == noId || readers[value].empty() || std::ranges::count(graph.outputs, value) > 0)
            return;
        floors[value] = 0;
        for (const NodeId reader : readers[value])
            floors[value] = std::min(floors[value], floorFor(graph.nodes[reader], value));
        if (seen.limits[value].softmax != noId && seen.values[value])
            floors[value] = std::min(seen.values[value]->softmaxFloor() * answerHeadroom, 0.0F);
    };
    for (const auto& node : std::views::reverse(graph.nodes))
        std::ranges::for_each(node.outputs, settle);
    std::ranges::for_each(graph.inputs, settle);
    return floors;
}

class GridChooser {
public:
    GridChooser(const Graph& graph, const Observations& seen, const Sensitivities& sensitivities,
                const ChannelFactors& factors)
        : m_seen(seen), m_sensitivities(sensitivities), m_factors(factors), m_floors(maskFloors(graph, seen)) {}

    ActivationGrid choose(const Activation& activation, bool clips) const {
        Range seen = activation.covers;
        Range roomy = activation.covers;
        Range kept = activation.covers;
        for (const ValueId value : activation.values) {
            seen = hull(seen, extremesOf(value, {1, 1}));
            const Range range = rangeToCover(value, activation.form);
            roomy = hull(roomy, range);
            if (!clips || !mayClip(value))
                kept = hull(kept, range);
        }
        if (activation.fixed)
            return {*activation.fixed, seen};
        if (clips) {
            RangeSearch search(roomy);
            for (const ValueId value : activation.values)
                addElements(value, activation.form, search);
            kept = hull(kept, search.best(activation.form));
        }
        return {gridFor(kept, activation.form), seen};
    }

private:
    /// A Softmax is decided by its largest scores, and a picture's levels often fit a grid exactly.
    bool mayClip(ValueId value) const {
        const ValueLimits& limits = m_seen.limits[value];
        return !limits.isAnswer && !limits.isFed && std::isinf(m_floors[value]);
    }

    /// For each end.
    Range headroomOf(ValueId value, GridForm form) const {
        const float room = elementBits(form.type) > 8      ? wideHeadroom
                           : m_seen.limits[value].isAnswer ? answerHeadroom
                                                           : innerHeadroom;
        const ValueStatistics& statistics = *m_seen.values[value];
        return {statistics.isLowestFirm() ? 1 : room, statistics.isHighestFirm() ? 1 : room};
    }

    Range extremesOf(ValueId value, Range headroom) const {
        const ValueLimits& limits = m_seen.limits[value];
        const std::vector<ChannelStatistics>& channels = m_seen.values[value]->channels();
        Range range;
        for (size_t index = 0; index < channels.size(); ++index) {
            const float factor = factorAt(m_factors[value], index);
            range = hull(range, {channels[index].extremes.lowest * factor * headroom.lowest,
                                 channels[index].extremes.highest * factor * headroom.highest});
        }
        range = confined(confined(range, limits.possible), limits.useful);
        return hull(confined(range, {std::max(m_floors[value], -FLT_MAX), FLT_MAX}), {});
    }

    Range rangeToCover(ValueId value, GridForm form) const {
        // A probability that the samples never reached is still an answer.
        const ValueLimits& limits = m_seen.limits[value];
        const bool isShare = limits.isAnswer && limits.possible.lowest >= -1 && limits.possible.highest <= 1;
        return isShare ? limits.possible : extremesOf(value, headroomOf(value, form));
    }

    void addElements(ValueId value, GridForm form, RangeSearch& search) const {
        const Range headroom = headroomOf(value, form);
        const std::vector<ChannelStatistics>& channels = m_seen.values[value]->channels();
        for (size_t index = 0; index < channels.size(); ++index) {
            const ChannelStatistics& channel = channels[index];
            const float factor = factorAt(m_factors[value], index);
            const double cost = m_sensitivities[value][index] / factor / factor / std::max(channel.count, 1.0);
            search.addRounded(cost * channel.activeCount);
            channel.tails.forEachBin([&](float middle, double count) {
                const float element = std::clamp(middle, channel.extremes.lowest, channel.extremes.highest);
                search.addClippable(element * factor * (element < 0 ? headroom.lowest : headroom.highest),
                                    clippingWeight * cost * count);
            });
        }
    }

    const Observations& m_seen;
    const Sensitivities& m_sensitivities;
    const ChannelFactors& m_factors;
    std::vector<float> m_floors;
};

} // namespace

std::vector<ActivationGrid> activationGrids(const Graph& graph, const Plan& plan, const Observations& seen,
                                            const Sensitivities& sensitivities, const ChannelFactors& factors,
                                            bool clips) {
    const GridChooser chooser(graph, seen, sensitivities, factors);
    std::vector<ActivationGrid> grids;
    grids.reserve(plan.activations.size());
    for (const Activation& activation : plan.activations)
        grids.push_back(chooser.choose(activation, clips));
    return grids;
}

} // namespace opscope::quantize
