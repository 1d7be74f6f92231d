#include "quantize/calibration/calibrate.h"

#include "ir/traversal.h"
#include "quantize/calibration/activation_grids.h"
#include "quantize/calibration/equalization.h"
#include "quantize/calibration/layer_rounding.h"
#include "quantize/calibration/model_runner.h"
#include "quantize/calibration/parallel.h"

#include <thread>

namespace opscope::quantize {
namespace {

constexpr Methods noMethods = {false, false, false, false};
/// A few samples cannot tell smaller differences apart. This is 0.3 dB.
constexpr double clearlyLess = 0.93;

/// Each probe's squared error over all samples, beside its own power.
class ProbeErrors {
public:
    void add(const Tensors& expected, const Tensors& results) {
        m_sums.resize(expected.size());
        for (size_t probe = 0; probe < expected.size(); ++probe) {
            if (results[probe].dims() != expected[probe].dims())
                continue;
            const std::vector<float> wanted = expected[probe].floats();
            const std::vector<float> given = results[probe].floats();
            for (size_t at = 0; at < wanted.size(); ++at) {
                if (std::isfinite(wanted[at])) {
                    m_sums[probe].signal += std::pow(wanted[at], 2);
                    m_sums[probe].error += std::pow(double{given[at]} - wanted[at], 2);
                }
            }
        }
    }

    double total() const {
        double sum = 0;
        for (const auto& [signal, error] : m_sums)
            sum += signal > 0 ? error / signal : 0;
        return std::isnan(sum) ? HUGE_VAL : sum;
    }

private:
    struct Sums {
        double signal = 0;
        double error = 0;
    };
    std::vector<Sums> m_sums;
};

class Calibrator {
public:
    Calibrator(const Model& prepared, const Plan& plan, const Samples& samples, const Progress& progress)
        : m_prepared(prepared), m_graph(prepared.main()), m_plan(plan), m_samples(samples), m_progress(progress),
          m_runner(progress), m_seen(observe(prepared, plan, samples, m_runner)),
          m_sensitivities(sensitivitiesOf(m_graph, plan, m_seen)), m_noFactors(m_graph.values.size()) {}

    /// Tries the model without each method that concerns more than one layer, and then without any.
    Calibration run(Methods wanted) {
        if (wanted.equalizes)
            m_factors = equalizingFactors(m_graph, m_plan, m_seen, m_sensitivities, m_progress);
        wanted.equalizes = wanted.equalizes && m_factors != m_noFactors;
        m_best = calibrationBy(wanted);
        if (wanted == noMethods || m_seen.probes.empty() || m_seen.heldOut.empty())
            return std::move(m_best);
        m_leastErrors = errorsOf(m_best);
        if (wanted.equalizes) {
            wanted.equalizes = false;
            consider(calibrationBy(wanted));
        }
        if (wanted.clipsRanges)
            consider(unclipped(m_best));
        if (m_best.methods != noMethods)
            consider(calibrationBy(noMethods));
        return std::move(m_best);
    }

private:
    const ChannelFactors& factorsFor(Methods methods) const { return methods.equalizes ? m_factors : m_noFactors; }

    Calibration calibrationBy(Methods methods) const {
        const ChannelFactors& factors = factorsFor(methods);
        Calibration result{.model = m_prepared, .methods = methods};
        result.scaled = applyFactors(result.model, m_plan, m_seen.flow, factors);
        result.table.activations =
            activationGrids(m_graph, m_plan, m_seen, m_sensitivities, factors, methods.clipsRanges);
        roundLayers(result);
        settleTable(result.model, m_plan, result.table);
        return result;
    }

    /// The same weights, between grids that cover all that was seen.
    Calibration unclipped(Calibration calibration) const {
        calibration.methods.clipsRanges = false;
        calibration.table.activations =
            activationGrids(m_graph, m_plan, m_seen, m_sensitivities, factorsFor(calibration.methods), false);
        settleTable(calibration.model, m_plan, calibration.table);
        return calibration;
    }

    void roundLayers(Calibration& result) const {
        const Graph& graph = result.model.main();
        std::vector<LayerNumbers>& numbers = result.table.layers;
        numbers.resize(m_plan.layers.size());
        // Weights that several layers read are fitted to none of them, so that the model needs them only once.
        std::map<std::tuple<ValueId, int64_t, ElementType, bool, bool>, std::vector<size_t>> sharers;
        for (size_t index = 0; index < numbers.size(); ++index) {
            const Layer& layer = m_plan.layers[index];
            sharers[{layer.weights, layer.axis, layer.form.type, layer.form.isSymmetric, layer.form.isPerChannel}]
                .push_back(index);
        }
        std::vector<std::vector<size_t>> groups;
        groups.reserve(sharers.size());
        for (auto& entry : sharers)
            groups.push_back(std::move(entry.second));

        const std::thread::id reporter = std::this_thread::get_id();
        forEachInParallel(groups.size(), [&](size_t group) {
            if (std::this_thread::get_id() == reporter)
                m_progress.report(Text::tr("Rounding weights"), static_cast<double>(group) / std::ssize(groups));
            Methods methods = result.methods;
            methods.compensatesRounding = methods.compensatesRounding && groups[group].size() == 1;
            const Steps& first = numbers[groups[group].front()].weights;
            for (const size_t index : groups[group]) {
                numbers[index] = roundLayer(graph, m_plan.layers[index], settingOf(index, result), methods, m_progress);
                if (numbers[index].weights.grids == first.grids)
                    numbers[index].weights.steps = first.steps;
            }
        });
    }

    /// The variance of the rounding that an active element of the layer's input has had: its own, and that before an
    /// activation function that stands between two grids.
    double noiseBefore(const Layer& layer, const Table& table) const {
        const auto varianceOf = [&](int32_t grid) { return std::pow(table.activations[grid].grid.scale, 2) / 12; };
        const NodeId producer = m_graph.values[m_graph.nodes[layer.node].input(0)].producer;
        const double slope = producer == noId ? 1 : squaredSlopeOf(m_graph.nodes[producer]);
        const bool hasOther = slope < 1 && m_plan.nodes[producer].scheme && m_plan.nodes[producer].inputs[0] != noId;
        return varianceOf(layer.input) + (hasOther ? slope * varianceOf(m_plan.nodes[producer].inputs[0]) : 0);
    }

    LayerSetting settingOf(size_t index, const Calibration& calibration) const {
        const Layer& layer = m_plan.layers[index];
        const Node& node = m_graph.nodes[layer.node];
        const ChannelFactors& factors = factorsFor(calibration.methods);
        LayerSetting setting{.moments = m_seen.layers[index]};
        const LayerShape& shape = setting.moments.shape();

        const double noise = noiseBefore(layer, calibration.table);
        const std::vector<ChannelStatistics>& channels = m_seen.values[node.input(0)]->channels();
        for (int64_t channel = 0; channel < shape.inputChannels(); ++channel) {
            setting.inputFactors.push_back(factorAt(factors[node.input(0)], channel));
            setting.inputNoise.push_back(static_cast<float>(noise * channels[channel % channels.size()].activeShare()));
        }
        const std::vector<double>& costs = m_sensitivities[node.output(0)];
        for (int64_t row = 0; row < shape.rows(); ++row)
            setting.rowCosts.push_back(costs[row % costs.size()] / std::pow(factorAt(factors[node.output(0)], row), 2));
        if (m_plan.nodes[layer.node].scheme->roundsBias)
            setting.inputScale = calibration.table.activations[layer.input].grid.scale;
        return setting;
    }

    /// After each held-out sample, the error so far. It stops short once that is behind the best's.
    std::vector<double> errorsOf(const Calibration& calibration) {
        constexpr size_t fewestSamples = 2;
        m_runner.setStage(Text::tr("Trying the grids"), 0);
        m_runner.load(applyTable(calibration.model, m_plan, calibration.table), m_seen.probes);
        ProbeErrors errors;
        std::vector<double> totals;
        for (const HeldOutSample& sample : m_seen.heldOut) {
            errors.add(sample.probes, m_runner.run(m_samples.at(sample.index)));
            totals.push_back(errors.total());
            if (!m_leastErrors.empty() && totals.size() >= fewestSamples &&
                totals.back() > m_leastErrors[totals.size() - 1] / clearlyLess)
                break;
        }
        return totals;
    }

    void consider(Calibration other) {
        if (std::vector<double> errors = errorsOf(other);
            errors.size() == m_leastErrors.size() && errors.back() < clearlyLess * m_leastErrors.back()) {
            m_leastErrors = std::move(errors);
            m_best = std::move(other);
        }
    }

    const Model& m_prepared;
    const Graph& m_graph;
    const Plan& m_plan;
    const Samples& m_samples;
    const Progress& m_progress;
    ModelRunner m_runner;
    Observations m_seen;
    Sensitivities m_sensitivities;
    ChannelFactors m_noFactors;
    ChannelFactors m_factors;
    Calibration m_best;
    std::vector<double> m_leastErrors;
};

} // namespace

Calibration calibrate(const Model& prepared, const Plan& plan, const Samples& samples, const Progress& progress,
                      Methods wanted) {
    return Calibrator(prepared, plan, samples, progress).run(wanted);
}

} // namespace opscope::quantize
