// Turning a float draft with rounding marks into a program that is uint8 from its inputs to its outputs.
#include "formats/daq/lowering/draft.h"
#include "formats/daq/lowering/limits.h"
#include "formats/daq/rules.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace opscope::convert {
namespace {

/// For what a refused node or layer gives: so fine that it breaks no rule further on.
constexpr QuantParams harmlessGrid = {1e-12F, 0};

[[noreturn]] void refuseQuantized(const Cause& cause, const QString& reason) {
    throw Refusal(cause, reason, floatRemedy());
}

/// A grid that holds this one value exactly, and is fine enough to keep Q5.
QuantParams quantParamsAround(float value) {
    return {value == 0 ? 1 : std::abs(value) / 128, value < 0 ? 128 : 0};
}

Tensor toSteps(const Tensor& data, QuantParams quantParams) {
    return Tensor::deferred(ElementType::UInt8, data.dims(), [=](std::span<char> into) {
        std::ranges::transform(data.floats(), into.begin(), [quantParams](float value) {
            const float step = std::nearbyint(value / quantParams.scale) + static_cast<float>(quantParams.zeroPoint);
            return static_cast<char>(static_cast<uint8_t>(std::clamp(step, 0.0F, 255.0F)));
        });
    });
}

Tensor toBiasSteps(const Tensor& data, float scale) {
    return Tensor::deferred(ElementType::Int32, data.dims(), [=](std::span<char> into) {
        std::vector<int32_t> steps;
        for (const float value : data.floats()) {
            const double step = std::nearbyint(static_cast<double>(value) / scale);
            if (!(std::abs(step) <= std::numeric_limits<int32_t>::max()))
                throw Error(Text::tr("A bias of %1 does not fit 32 bits at the scale %2. Convert with %3."), value,
                            scale, meansText(Means::Float));
            steps.push_back(static_cast<int32_t>(step));
        }
        std::ranges::copy_n(reinterpret_cast<const char*>(steps.data()), std::ssize(into), into.begin());
    });
}

class Quantizer {
public:
    Quantizer(UnfinishedProgram& draft, int api) : m_draft(draft), m_api(api), m_replacements(draft.operands.size()) {
        std::iota(m_replacements.begin(), m_replacements.end(), 0);
    }

    std::vector<std::pair<NodeId, Verdict>> run() {
        findWantedGrids();
        quantizeInputs();
        for (daq::Layer& layer : std::exchange(m_draft.layers, {})) {
            for (OperandId& input : layer.inputs)
                input = m_replacements[input];
            try {
                quantizeLayer(layer);
            } catch (const Refusal& refusal) {
                m_verdicts.emplace_back(layer.owner, refusal.verdict);
                setGrid(layer.output, m_wanted[layer.output].value_or(
                                          m_draft.operands[layer.output].quantization.value_or(harmlessGrid)));
            }
            m_draft.layers.push_back(std::move(layer));
        }
        for (OperandId& output : m_draft.outputs)
            output = m_replacements[output];
        m_draft.dropDeadLayers();
        // Q1: float tensors have no grid.
        for (daq::Operand& operand : m_draft.operands) {
            if (operand.type == ElementType::Float32)
                operand.quantization.reset();
        }
        return std::move(m_verdicts);
    }

private:
    /// An operand is wanted on a grid if nothing reads it but marks of that grid.
    void findWantedGrids() {
        std::vector<int> otherReaders = m_draft.readerCounts();
        m_wanted.resize(m_draft.operands.size());
        for (const daq::Layer& layer : m_draft.layers) {
            if (layer.type != roundingMark)
                continue;
            const std::optional<QuantParams>& quantParams = m_draft.operands[layer.output].quantization;
            std::optional<QuantParams>& wanted = m_wanted[layer.inputs[0]];
            wanted = wanted ? wanted : quantParams;
            otherReaders[layer.inputs[0]] -= wanted == quantParams ? 1 : 0;
        }
        for (size_t id = 0; id < m_wanted.size(); ++id) {
            if (otherReaders[id] != 0)
                m_wanted[id].reset();
        }
    }

    void quantizeInputs() {
        std::vector<bool> isFresh(m_draft.operands.size(), true);
        for (const daq::Layer& layer : m_draft.layers)
            isFresh[layer.output] = false;
        for (const OperandId input : m_draft.inputs) {
            isFresh[input] = false;
            if (m_wanted[input])
                setGrid(input, *m_wanted[input]);
        }
        for (OperandId id = 0; id < std::ssize(isFresh); ++id) {
            if (isFresh[id] && !m_draft.operands[id].data)
                setGrid(id, m_wanted[id].value_or(harmlessGrid));
        }
    }

    void setGrid(OperandId id, QuantParams quantParams) {
        m_draft.operands[id].type = ElementType::UInt8;
        m_draft.operands[id].quantization = quantParams;
    }

    /// Replaces a constant by its uint8 form.
    QuantParams quantizeInput(OperandId& id) {
        const daq::Operand operand = m_draft.operands[id];
        if (operand.type == ElementType::UInt8)
            return *operand.quantization;
        if (!operand.data)
            refuseQuantized("input-not-quantized",
                            Text::tr("It reads a float32 value that is not quantized in one way for all its readers; a "
                                     "quantized daq is uint8 throughout."));
        const std::optional<Tensor> repeated = operand.data->splatValue();
        if (!operand.quantization && !repeated)
            refuseQuantized("constant-not-quantized",
                            fill(Text::tr("Its constant of shape %1 does not have one 8-bit scale and "
                                          "zero point, as a quantized daq needs."),
                                 operand.shape));
        const QuantParams quantParams =
            operand.quantization ? *operand.quantization : quantParamsAround(repeated->floats()[0]);
        const OperandId original = id;
        id = m_replacements[original] = m_draft.addConstant(toSteps(*operand.data, quantParams), quantParams);
        return quantParams;
    }

    QuantParams wantedGrid(const daq::Layer& layer) const {
        if (!m_wanted[layer.output])
            refuseQuantized("result-not-quantized",
                            Text::tr("Its result is not quantized in one way for all its readers; a "
                                     "quantized daq is uint8 throughout."));
        return *m_wanted[layer.output];
    }

    void requireCoarser(QuantParams result, float product) const {
        if (!(result.scale > product)) // Q5
            refuseQuantized(
                "result-scale-too-low",
                fill(Text::tr(
                         "Its result's scale %1 must exceed %2, the product of its inputs' scales, at API level %3."),
                     result.scale, product, m_api));
    }

    /// Q3: ADD is the one layer that can clamp or change the grid, and do nothing else.
    void turnIntoSum(daq::Layer& layer, QuantParams input, QuantParams result) {
        layer.fuse = layer.type == LayerType::Relu ? FuseCode::Relu : FuseCode::None;
        layer.type = LayerType::Add;
        layer.inputs.push_back(m_draft.addZero(input));
        setGrid(layer.output, result);
    }

    void quantizeWeighted(daq::Layer& layer, QuantParams input) {
        const float product = input.scale * quantizeInput(layer.inputs[1]).scale;
        const QuantParams result = wantedGrid(layer);
        if (m_api < 29)
            requireCoarser(result, product);
        layer.inputs[2] =
            m_draft.addConstant(toBiasSteps(*m_draft.operands[layer.inputs[2]].data, product), QuantParams{product, 0});
        setGrid(layer.output, result);
    }

    /// Emits `step` on the grid of its input, and has `layer` read its result.
    void putBefore(daq::Layer& layer, daq::Layer step, Dims shape, QuantParams quantParams) {
        step.fuse = FuseCode::None;
        step.output = m_draft.addOperand({.shape = std::move(shape)});
        setGrid(step.output, quantParams);
        layer.inputs = {step.output};
        m_draft.layers.push_back(std::move(step));
    }

    /// K3: a window of too many cells is averaged down its columns first, and then across.
    void averageInSteps(daq::Layer& layer, QuantParams quantParams) {
        Dims shape = m_draft.operands[layer.inputs[0]].shape;
        if (elementCount(daq::cellsInWindow(layer, shape)) <= daq::maxAveragedCells)
            return;
        daq::Layer columns = layer;
        columns.x = layer.y = {};
        shape[1] = m_draft.operands[layer.output].shape[1];
        putBefore(layer, std::move(columns), std::move(shape), quantParams);
    }

    /// Q5: a pool keeps its input's grid, so an average onto another one becomes a depthwise convolution. So does one
    /// whose window is too long on one side for K3.
    void quantizeAverage(daq::Layer& layer, QuantParams input) {
        const QuantParams result = wantedGrid(layer);
        const Dims image = m_draft.operands[layer.inputs[0]].shape;
        const bool isPadded = layer.y.padBefore + layer.y.padAfter + layer.x.padBefore + layer.x.padAfter > 0;
        if (isPadded && result != input)
            refuseQuantized(
                "padded-average-rescales",
                Text::tr("It leaves its padding out of the average and also changes the scale; no quantized daq "
                         "layer does both."));
        const int64_t longestSide = std::ranges::max(daq::cellsInWindow(layer, image));
        const int64_t maxChannels = daq::maxDepthwiseChannels(true, m_api);
        if (!isPadded && image[3] <= maxChannels && (result != input || longestSide > daq::maxAveragedCells)) {
            averageByWeights(layer, input);
            return;
        }
        averageInSteps(layer, input);
        if (result != input) {
            putBefore(layer, layer, m_draft.operands[layer.output].shape, input);
            layer = {.type = LayerType::Add,
                     .inputs = {layer.inputs[0], m_draft.addZero(input)},
                     .output = layer.output,
                     .fuse = layer.fuse,
                     .owner = layer.owner};
            m_verdicts.emplace_back(
                layer.owner,
                Verdict{{"average-rounded-twice",
                         fill(Text::tr("At API level %1 an average of more than %2 channels is rounded at its "
                                       "input's scale before it takes its own."),
                              m_api, maxChannels)},
                        Status::Partial});
        }
        setGrid(layer.output, result);
    }

    void averageByWeights(daq::Layer& layer, QuantParams input) {
        const int64_t channels = m_draft.operands[layer.output].shape.back();
        const int64_t cells = layer.y.kernel * layer.x.kernel;
        const float share = 1.0F / static_cast<float>(cells);
        // As fine a grid as lets the sum over a window fit 32 bits.
        const auto steps = std::clamp<int64_t>(std::numeric_limits<int32_t>::max() / 255 / cells, 1, 128);
        layer.type = LayerType::DepthwiseConv2d;
        layer.inputs.push_back(m_draft.addConstant(Tensor::splat(share, {1, layer.y.kernel, layer.x.kernel, channels}),
                                                   QuantParams{share / static_cast<float>(steps), 0}));
        layer.inputs.push_back(m_draft.addConstant(Tensor::splat(0.0F, {channels})));
        m_replacements.resize(m_draft.operands.size());
        quantizeWeighted(layer, input);
    }

    void quantizeLayer(daq::Layer& layer) {
        if (layer.type != roundingMark && layer.type != LayerType::Relu && !daq::takesQuantization(layer.type))
            refuseQuantized({"layer-not-quantized", daq::layerName(layer.type)},
                            fill(Text::tr("It needs a %1 layer, which the runtime cannot run on quantized values."),
                                 daq::layerName(layer.type)));
        const QuantParams input = quantizeInput(layer.inputs[0]);
        if (layer.type == roundingMark) {
            const QuantParams marked = *m_draft.operands[layer.output].quantization;
            if (marked == input)
                m_replacements[layer.output] = layer.inputs[0];
            else
                turnIntoSum(layer, input, marked);
        } else if (layer.type == LayerType::Relu) {
            turnIntoSum(layer, input, m_wanted[layer.output].value_or(input));
        } else if (layer.type == LayerType::MaxPool2d) {
            setGrid(layer.output, input);
        } else if (layer.type == LayerType::AveragePool2d) {
            quantizeAverage(layer, input);
        } else if (hasWeights(layer.type)) {
            quantizeWeighted(layer, input);
        } else {
            const float product = input.scale * quantizeInput(layer.inputs[1]).scale;
            if (layer.type == LayerType::Mul)
                requireCoarser(wantedGrid(layer), product);
            setGrid(layer.output, wantedGrid(layer));
        }
    }

    UnfinishedProgram& m_draft;
    int m_api;
    std::vector<std::pair<NodeId, Verdict>> m_verdicts;
    std::vector<OperandId> m_replacements;
    std::vector<std::optional<QuantParams>> m_wanted;
};

} // namespace

std::vector<std::pair<NodeId, Verdict>> quantizeDraft(UnfinishedProgram& draft, int api) {
    return Quantizer(draft, api).run();
}

} // namespace opscope::convert
