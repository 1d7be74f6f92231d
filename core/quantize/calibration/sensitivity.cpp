#include "quantize/calibration/sensitivity.h"

#include "edit/editing.h"
#include "ir/traversal.h"
#include "quantize/operators.h"

#include <numeric>

namespace opscope::quantize {
namespace {

/// A channel that was never active may be so on other data.
constexpr double leastActiveShare = 0.02;

class BackwardPass {
public:
    BackwardPass(const Graph& graph, const Plan& plan, const Observations& seen)
        : m_graph(graph), m_plan(plan), m_seen(seen) {
        for (const Channels& channels : seen.flow.values)
            m_result.emplace_back(channels.count);
    }

    Sensitivities run() && {
        for (const ValueId output : m_graph.outputs)
            spread(output, 1 / meanSquareOf(output));
        for (NodeId id = static_cast<NodeId>(m_graph.nodes.size()); id-- > 0;)
            visit(id);
        return std::move(m_result);
    }

private:
    /// 1 if it is 0 or not known.
    double meanSquareOf(ValueId value) const {
        double squares = 0;
        double count = 0;
        if (const std::optional<Tensor>& constant = m_graph.values[value].constant; constant && constant->count() == 1)
            return constant->floats()[0] == 0 ? 1 : std::pow(constant->floats()[0], 2);
        for (size_t channel = 0; m_seen.values[value] && channel < m_result[value].size(); ++channel) {
            squares += statisticsOf(value, channel)->squares;
            count += statisticsOf(value, channel)->count;
        }
        return squares > 0 ? squares / count : 1;
    }

    void spread(ValueId value, double total) {
        for (double& each : m_result[value])
            each += total / static_cast<double>(m_result[value].size());
    }

    void visit(NodeId id) {
        const Node& node = m_graph.nodes[id];
        double total = 0;
        for (const ValueId output : node.outputs) {
            if (output == noId)
                continue;
            // A very deep model would leave the range of doubles.
            for (double& each : m_result[output])
                total += each = each > 1e-100 ? std::min(each, 1e100) : 1e-100;
        }
        if (m_plan.nodes[id].layer != noId) {
            throughLayer(m_plan.nodes[id].layer);
            return;
        }
        const std::vector<ChannelLink>& links = m_seen.flow.links[id];
        for (size_t place = 0; place < node.inputs.size(); ++place) {
            if (const auto link = std::ranges::find(links, place, &ChannelLink::place); link != links.end())
                throughLink(node, *link);
            else if (node.input(place) != noId)
                spread(node.input(place), total);
        }
        for (const ValueId captured : node.captures)
            spread(captured, total);
    }

    void throughLayer(int32_t index) {
        const Layer& layer = m_plan.layers[index];
        const Node& node = m_graph.nodes[layer.node];
        const LayerShape& shape = m_seen.layers[index].shape();
        const std::vector<float> weights = shape.toRows(m_graph.values[layer.weights].constant->floats());
        const std::vector<double>& after = m_result[node.output(0)];
        std::vector<double> before(shape.inputChannels());
        const float* weight = weights.data();
        for (int64_t row = 0; row < shape.rows(); ++row) {
            double* channels = &before[shape.firstInput(row)];
            const double ofRow = after[row % after.size()];
            for (int64_t input = 0; input < shape.inputs; ++input) {
                for (int64_t tap = 0; tap < shape.taps; ++tap, ++weight)
                    channels[input] += ofRow * *weight * *weight;
            }
        }
        std::vector<double>& result = m_result[node.input(0)];
        if (m_seen.flow.feeds(m_graph, layer))
            std::ranges::transform(result, before, result.begin(), std::plus());
        else
            spread(node.input(0), std::reduce(before.begin(), before.end()));
    }

    const ChannelStatistics* statisticsOf(ValueId value, size_t channel) const {
        const ValueStatistics* statistics = m_seen.values[value].get();
        return statistics ? &statistics->channels()[channel % statistics->channels().size()] : nullptr;
    }

    double gainOf(const Node& node, size_t place, size_t channel) const {
        const ChannelStatistics* result = statisticsOf(node.output(0), channel);
        if (clampOf(m_graph, node))
            return result ? result->activeShare() + leastActiveShare : 0.5;
        if (node.is("Mul")) {
            const ChannelStatistics* other = statisticsOf(node.input(1 - place), channel);
            return other && other->count > 0 ? other->squares / other->count : meanSquareOf(node.input(1 - place));
        }
        if (node.is("Div") && m_graph.values[node.input(1)].constant)
            return 1 / meanSquareOf(node.input(1));
        const ChannelStatistics* input = statisticsOf(node.input(place), channel);
        if (rewrite::isOneOf(node, {"AveragePool", "GlobalAveragePool", "ReduceMean"}))
            return input && result && input->count > 0 ? result->count / input->count : 1;
        return squaredSlopeOf(node);
    }

    void throughLink(const Node& node, const ChannelLink& link) {
        std::vector<double>& before = m_result[node.input(link.place)];
        for (size_t channel = 0; channel < before.size(); ++channel)
            before[channel] += m_result[node.output(0)][channel + link.offset] * gainOf(node, link.place, channel);
    }

    const Graph& m_graph;
    const Plan& m_plan;
    const Observations& m_seen;
    Sensitivities m_result;
};

} // namespace

double squaredSlopeOf(const Node& node) {
    if (rewrite::isOneOf(node, {"HardSigmoid", "Sigmoid"}))
        return 1.0 / 32;
    return rewrite::isOneOf(node, {"Elu", "Gelu", "HardSwish", "LeakyRelu", "PRelu", "Softplus", "Swish", "Tanh"}) ? 0.4
                                                                                                                   : 1;
}

Sensitivities sensitivitiesOf(const Graph& graph, const Plan& plan, const Observations& seen) {
    return BackwardPass(graph, plan, seen).run();
}

} // namespace opscope::quantize
