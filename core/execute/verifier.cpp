#include "execute/verifier.h"

#include "execute/comparison.h"
#include "execute/port.h"
#include "graph/data_file.h"
#include "graph/tensor_moves.h"
#include "graph/traversal.h"
#include "translate/daq_raising.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

using daq::Operand;

/// For a model that rounds to 16-bit floats, and for one that rounds to quantization steps, beside one that does not.
constexpr double halfFloatTolerance = 1e-2;
constexpr double dequantizedTolerance = 0.1;
/// For a dimension that both sides leave open, unless it is the batch. Most networks' strides divide it.
constexpr int64_t openSize = 64;
/// The elements of an input such as a voice's `speed` or `scales`.
constexpr int64_t largestSetting = 4;

/// The two sides' inputs or outputs do not line up.
class Misfit : public Error {
public:
    using Error::Error;
};

void requireSameCount(size_t actual, size_t expected, const QString& pattern) {
    if (actual != expected)
        throw Misfit(pattern, actual, expected);
}

void requireSamePortCounts(const Graph& model, size_t inputs, size_t outputs) {
    requireSameCount(inputs, model.inputs.size(), Text::tr("the number of inputs is %1, and the model has %2"));
    requireSameCount(outputs, model.outputs.size(), Text::tr("the number of outputs is %1, and the model has %2"));
}

/// The sizes of `type`, and those of `other` where it leaves them open.
Dims settledDims(const ValueType& type, const Dims& other) {
    if (!type.shape)
        return other;
    Dims dims;
    for (const Dim& dim : *type.shape) {
        const int64_t otherwise = other.size() == type.shape->size() ? other[dims.size()] : dims.empty() ? 1 : openSize;
        dims.push_back(dim.isKnown() ? dim.size : otherwise);
    }
    return dims;
}

double modelTolerance(const Graph& graph) {
    const bool halfFloats = std::ranges::any_of(graph.values, [](const Value& value) {
        return !value.constant &&
               (value.type.element == ElementType::Float16 || value.type.element == ElementType::BFloat16);
    });
    return halfFloats ? halfFloatTolerance : defaultTolerance;
}

bool mayHaveSettings(const Graph& graph) {
    return graph.inputs.size() > 1 &&
           std::ranges::any_of(graph.outputs, [&](ValueId output) { return !graph.values[output].type.dims(); });
}

bool roundsAtRunTime(const Graph& graph) {
    return std::ranges::any_of(graph.nodes,
                               [&](const Node& node) { return node.is("QuantizeLinear") && !isFolded(graph, node); });
}

/// The reference's side of each output.
std::vector<OutputPair> expectations(const Document& model, const std::vector<Trial>& trials,
                                     const VerifyOptions& options) {
    const Graph& graph = model.working.main();
    const double tolerance = options.tolerance.value_or(modelTolerance(graph));
    std::vector<OutputPair> pairs;
    for (const ValueId output : graph.outputs) {
        OutputPair pair{.name = graph.values[output].name,
                        .mustRespond = options.recorded.empty() && !graph.values[output].constant,
                        .tolerance = tolerance};
        for (const Trial& trial : trials)
            pair.expected.push_back(trial.outputs.at(pairs.size()));
        pairs.push_back(std::move(pair));
    }
    return pairs;
}

/// Carries one input or output between the model's form and the program's.
class PortAdapter {
public:
    PortAdapter(const Document& model, ValueId value, const Operand& operand, const VerifyOptions& options)
        : m_value(model.working.main().values[value]), m_operand(operand),
          m_mayTranspose(model.source->format == Format::Onnx), m_options(options) {}

    bool isTransposed(size_t rank) const {
        return m_mayTranspose && portLayout(m_value.name, rank, m_options.channelsLast) == PortLayout::Nhwc;
    }

    InputSpec spec() const {
        Dims own = m_operand.shape;
        if (isTransposed(own.size()))
            own = {own[0], own[3], own[1], own[2]};
        const Dims dims = settledDims(m_value.type, own);
        requireFit(dims);
        return {m_value.type.element, dims, m_operand.quantization};
    }

    Tensor toProgram(const Tensor& tensor) const {
        requireFit(tensor.dims());
        const Tensor moved =
            (isTransposed(tensor.dims().size()) ? transposed(tensor, {0, 2, 3, 1}) : tensor).reshaped(m_operand.shape);
        if (!m_operand.quantization)
            return asFloat32(moved).loaded();
        if (moved.type() == ElementType::UInt8)
            return moved.loaded();
        const auto [scale, zeroPoint] = *m_operand.quantization;
        Bytes steps;
        for (const double value : moved.doubles()) {
            const double step = std::fmin(std::fmax(std::nearbyint(value / scale) + zeroPoint, 0), 255);
            steps.push_back(static_cast<char>(static_cast<uint8_t>(step)));
        }
        return Tensor::fromBytes(ElementType::UInt8, m_operand.shape, std::move(steps));
    }

    /// In the layout and the units of `expected`.
    Tensor fromProgram(const Tensor& tensor, const Tensor& expected) const {
        requireFit(expected.dims());
        const Tensor moved =
            isTransposed(expected.dims().size()) ? transposed(tensor, {0, 3, 1, 2}) : tensor.reshaped(expected.dims());
        if (!m_operand.quantization || expected.type() == ElementType::UInt8)
            return moved.loaded();
        const auto [scale, zeroPoint] = *m_operand.quantization;
        std::vector<float> values = moved.floats();
        for (float& value : values)
            value = scale * (value - static_cast<float>(zeroPoint));
        return Tensor::fromFloats(expected.dims(), values);
    }

    /// In the units of `expected`; 0 if the port is not quantized.
    double step(const Tensor& expected) const {
        if (!m_operand.quantization)
            return 0;
        return expected.type() == ElementType::UInt8 ? 1 : m_operand.quantization->scale;
    }

private:
    void requireFit(const Dims& dims) const {
        const bool fits = isTransposed(dims.size()) ? m_operand.shape == Dims{dims[0], dims[2], dims[3], dims[1]}
                                                    : elementCount(m_operand.shape) == elementCount(dims);
        if (!fits)
            throw Misfit(Text::tr("`%1` has the shape %2 in the daq, which does not fit the model's %3"), m_value.name,
                         m_operand.shape, dims);
    }

    const Value& m_value;
    const Operand& m_operand;
    bool m_mayTranspose;
    const VerifyOptions& m_options;
};

/// A value that rounds the other way is off by a step, and every later layer can pass that on.
int allowedSteps(const daq::Program& program) {
    return static_cast<int>(std::min<size_t>(2 + program.layers.size() / 4, 12));
}

Verification compareProgram(Worker& worker, const Document& model, const daq::Program& program,
                            const VerifyOptions& options, const Progress& progress) {
    const Graph& graph = model.working.main();
    requireSamePortCounts(graph, program.inputs.size(), program.outputs.size());
    const auto input = [&](size_t i) {
        return PortAdapter(model, graph.inputs[i], program.operands[program.inputs[i]], options);
    };
    const auto output = [&](size_t i) {
        return PortAdapter(model, graph.outputs[i], program.operands[program.outputs[i]], options);
    };

    std::vector<Trial> trials = options.recorded;
    if (trials.empty()) {
        std::vector<InputSpec> specs(graph.inputs.size());
        for (size_t i = 0; i < specs.size(); ++i)
            specs[i] = input(i).spec();
        trials = runTrials(worker, model, specs);
    }

    progress.report(Text::tr("Checking"), 0.5);
    const Model raised = raiseDaq(program);
    worker.load(raised);
    std::vector<OutputPair> pairs = expectations(model, trials, options);
    for (const Trial& trial : trials) {
        std::vector<Tensor> inputs(trial.inputs.size());
        for (size_t i = 0; i < inputs.size(); ++i)
            inputs[i] = input(i).toProgram(trial.inputs[i]);
        const std::vector<Tensor> results = worker.run(raised.main(), inputs);
        for (size_t i = 0; i < pairs.size(); ++i)
            pairs[i].actual.push_back(output(i).fromProgram(results[i], trial.outputs[i]));
    }

    const bool modelIsQuantized = roundsAtRunTime(graph);
    for (size_t i = 0; i < pairs.size(); ++i) {
        OutputPair& pair = pairs[i];
        pair.channelsFirst = output(i).isTransposed(pair.expected.front().dims().size());
        pair.step = output(i).step(pair.expected.front());
        if (!options.tolerance && pair.step > 0)
            pair.steps = allowedSteps(program);
        else if (!options.tolerance && modelIsQuantized)
            pair.tolerance = dequantizedTolerance;
    }
    return compareOutputs(pairs);
}

Verification compareRewrite(Worker& worker, const Document& model, const Document& rewritten,
                            const VerifyOptions& options, const Progress& progress) {
    const Graph& graph = model.working.main();
    const Graph& other = rewritten.working.main();
    requireSamePortCounts(graph, other.inputs.size(), other.outputs.size());
    std::vector<Trial> trials = options.recorded;
    if (trials.empty()) {
        std::vector<InputSpec> specs;
        for (const ValueId input : graph.inputs) {
            const ValueType& type = graph.values[input].type;
            const Dims otherDims = settledDims(other.values[other.inputs[specs.size()]].type, {});
            const Dims dims = settledDims(type, otherDims);
            specs.push_back({type.element, dims, {}, mayHaveSettings(graph) && elementCount(dims) <= largestSetting});
        }
        trials = runTrials(worker, model, specs);
    }

    progress.report(Text::tr("Checking"), 0.5);
    std::vector<OutputPair> pairs = expectations(model, trials, options);
    DocumentRunner runner(worker, rewritten);
    try {
        for (const Trial& trial : trials) {
            const std::vector<Tensor> results = runner.run(trial.inputs);
            for (size_t i = 0; i < pairs.size(); ++i)
                pairs[i].actual.push_back(results[i]);
        }
    } catch (const RunFailure& failure) {
        if (!worker.isAlive())
            throw;
        throw Misfit(Text::tr("the model runs, and the new one does not: %1"), failure.message());
    }
    return compareOutputs(pairs);
}

template <typename Candidate, typename Compare>
Verification verifyWith(Compare compare, const Document& model, const Candidate& candidate,
                        const VerifyOptions& options, const Progress& progress) {
    progress.report(Text::tr("Checking"));
    Worker worker(progress, options.limits);
    try {
        Verification result = compare(worker, model, candidate, options, progress);
        if (result.outcome == Verification::Outcome::Checked && model.source->format == Format::TensorFlow &&
            options.recorded.empty())
            result.message =
                fill(Text::tr("%1, against the translation to ONNX; that translation is not checked"), result.message);
        return result;
    } catch (const Misfit& misfit) {
        return mismatch(misfit.message());
    } catch (const RunFailure& failure) {
        return notChecked(fill(Text::tr("the model could not be run: %1"), failure.message()));
    }
}

/// The worker opens the model by its path, so no outcome counts once another file may have been there.
Verification unlessChanged(const Document& model, Verification outcome) {
    for (const auto& file : model.source->files) {
        if (file->hasChanged())
            throw Error(Text::tr("%1 has changed since it was opened. Reload the model."), file->path());
    }
    return outcome;
}

} // namespace

Verification verifyProgram(const Document& model, const daq::Program& program, const VerifyOptions& options,
                           const Progress& progress) {
    return unlessChanged(model, verifyWith(compareProgram, model, program, options, progress));
}

Verification verifyRewrite(const Document& model, const Document& rewritten, const VerifyOptions& options,
                           const Progress& progress) {
    return unlessChanged(model, verifyWith(compareRewrite, model, rewritten, options, progress));
}

} // namespace opscope
