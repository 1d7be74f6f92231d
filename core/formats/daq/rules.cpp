#include "formats/daq/rules.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

namespace opscope::daq {
namespace {

constexpr int64_t elementLimit = int64_t{1} << 29;

class RuleChecker {
    using enum LayerType;

public:
    RuleChecker(const Program& program, int api) : m_program(program), m_api(api), m_defined(program.operands.size()) {
        for (const Operand& each : program.operands)
            m_firstOfName.emplace(each.name, &each);
    }

    std::vector<Violation> run() && {
        if (m_program.inputs.empty() || m_program.layers.empty())
            m_log.add("G4", Text::tr("A model needs at least one input and one layer."));
        for (OperandId id = 0; id < std::ssize(m_program.operands); ++id) {
            if (operand(id).data)
                define(id);
        }
        for (const OperandId input : m_program.inputs)
            define(input);
        for (const Layer& layer : m_program.layers) {
            ++m_log.layer;
            checkLayer(layer);
        }
        m_log.layer = -1;
        checkOutputs();
        return std::move(m_log.violations);
    }

private:
    const Operand& operand(OperandId id) const { return m_program.operands[id]; }

    void define(OperandId id) {
        m_defined[id] = true;
        const Operand& tensor = operand(id);
        if (!fitsRuntime(tensor.shape))
            m_log.add("T4", Text::tr("`%1` has the shape %2, but a tensor must have from 1 to %3 elements."),
                      tensor.name, tensor.shape, elementLimit - 1);
        const Operand& first = *m_firstOfName.at(tensor.name);
        if (first.type != tensor.type || first.quantization != tensor.quantization)
            m_log.add("G2", Text::tr("`%1` is defined again with another type or scale."), tensor.name);
        checkQuantization(tensor);
    }

    void checkQuantization(const Operand& tensor) {
        const std::optional<QuantParams>& quantParams = tensor.quantization;
        if (tensor.type == ElementType::Float32)
            return;
        if (!quantParams) {
            m_log.add("Q1", Text::tr("The %1 tensor `%2` has no scale."), elementName(tensor.type), tensor.name);
        } else if (tensor.type == ElementType::UInt8 && !(quantParams->scale > 0 && std::isfinite(quantParams->scale) &&
                                                          std::in_range<uint8_t>(quantParams->zeroPoint))) {
            m_log.add("Q2", Text::tr("`%1` needs a scale above 0 and a zero point from 0 to 255, and has %2 and %3."),
                      tensor.name, quantParams->scale, quantParams->zeroPoint);
        }
    }

    void checkLayer(const Layer& layer) {
        const size_t before = m_log.violations.size();
        for (const OperandId input : layer.inputs) {
            if (!m_defined[input])
                m_log.add("G1", Text::tr("`%1` is not defined before this layer."), operand(input).name);
        }
        const bool inputsDefined = m_log.violations.size() == before;
        if (!resultShape(m_program, layer, m_log).empty() && m_log.violations.size() == before)
            checkKernelLimits(m_program, layer, m_api, m_log);
        checkApi(layer);
        checkMadeUpNames(layer);
        if (layer.type == Softmax && !(layer.beta > 0))
            m_log.add("L12", Text::tr("`beta` is %1, and must be above 0."), layer.beta);
        if (layer.type == LocalResponseNormalization && layer.radius < 0)
            m_log.add("L12", Text::tr("`radius` is %1, and must not be negative."), layer.radius);
        if (layer.type == Dequantize)
            m_log.add("Q4", Text::tr("The runtime fails to load every layer of this type."));
        else if (inputsDefined && !layer.inputs.empty() && checkTypes(layer))
            checkScales(layer);
        define(layer.output);
    }

    /// Rules whose limits are lifted at a later API level.
    void checkApi(const Layer& layer) {
        if (m_api < minimumApi(layer.type))
            m_log.add("L1", Text::tr("The layer needs API level %1."), minimumApi(layer.type));
        if (m_api < lastDistinctApi && std::max(layer.x.dilation, layer.y.dilation) > 1)
            m_log.add("L5", Text::tr("The dilations %1 need API level %2."), Dims{layer.y.dilation, layer.x.dilation},
                      lastDistinctApi);
        const size_t rank = operand(layer.output).shape.size();
        const bool needsLaterApi = (layer.type == Softmax && rank % 2 == 1) || (layer.type == Prelu && rank > 4) ||
                                   (layer.type == LocalResponseNormalization && rank > 0 && rank < 4);
        if (m_api < 29 && needsLaterApi)
            m_log.add("L2", Text::tr("An input of rank %1 needs API level 29."), rank);
    }

    void checkMadeUpNames(const Layer& layer) {
        const auto check = [&](const std::string& name) {
            if (m_firstOfName.contains(name))
                m_log.add("G3", Text::tr("The runtime makes up a tensor `%1`, which clashes with the file's."), name);
        };
        const std::string& output = operand(layer.output).name;
        if (hasWeights(layer.type) && layer.inputs.size() == 2)
            check(operand(layer.inputs[1]).name + "_b");
        // Below some API level the runtime expands these two into other layers.
        constexpr std::array endings = {"_neg1", "_imm1", "_imm2", "_imm3", "_imm4", "_imm5"};
        const size_t added = layer.type == Prelu && m_api < 29 ? 6 : layer.type == Sub && m_api < 28 ? 2 : 0;
        for (const char* ending : std::span(endings).first(added))
            check(output + ending);
        // It passes their lists to NNAPI as tensors.
        if (layer.type == StridedSlice || layer.type == BatchToSpace)
            forEachSetting(layer, [&]<typename Setting>(const Setting&, [[maybe_unused]] const char* field) {
                if constexpr (std::same_as<Setting, Dims>)
                    check(std::string("input_") + field + "_of_" + output);
            });
    }

    bool checkTypes(const Layer& layer) {
        const bool quantized = operand(layer.inputs[0]).type == ElementType::UInt8;
        const ElementType common = quantized ? ElementType::UInt8 : ElementType::Float32;
        const auto hasType = [&](OperandId id, ElementType wanted) {
            if (operand(id).type != wanted)
                m_log.add("T5", Text::tr("`%1` is %2, and this layer needs %3."), operand(id).name,
                          elementName(operand(id).type), elementName(wanted));
            return operand(id).type == wanted;
        };
        for (size_t i = 0; i < layer.inputs.size(); ++i) {
            if (!hasType(layer.inputs[i], quantized && hasWeights(layer.type) && i == 2 ? ElementType::Int32 : common))
                return false;
        }
        return hasType(layer.output, common);
    }

    void checkScales(const Layer& layer) {
        const Operand& result = operand(layer.output);
        if (result.type != ElementType::UInt8)
            return;
        if (!takesQuantization(layer.type)) {
            m_log.add("Q3", Text::tr("The runtime gives the quantized result of this layer the scale 0."));
            return;
        }
        const auto isScaled = [&](OperandId id) { return operand(id).quantization.has_value(); };
        if (!result.quantization || !std::ranges::all_of(layer.inputs, isScaled) || layer.type == Add)
            return;
        const auto scale = [&](size_t input) { return operand(layer.inputs[input]).quantization->scale; };
        if (isPool(layer.type)) {
            if (result.quantization != operand(layer.inputs[0]).quantization)
                m_log.add("Q5", Text::tr("A pool must keep the scale and the zero point of its input."));
            return;
        }
        const double product = scale(0) * scale(1);
        if (layer.inputs.size() > 2 && !(std::abs(scale(2) - product) <= 1e-6 * std::min<double>(scale(2), product)))
            m_log.add("Q5", Text::tr("The bias scale %1 is not the input scale times the weight scale, %2."), scale(2),
                      product);
        if ((layer.type == Mul || m_api < 29) && !(result.quantization->scale > product))
            m_log.add("Q5",
                      layer.type == Mul
                          ? Text::tr("The output scale %1 must exceed the product of the input scales, %2.")
                          : Text::tr("Below API level 29, the output scale %1 must exceed the product of the input "
                                     "scales, %2."),
                      result.quantization->scale, product);
    }

    void checkOutputs() {
        std::unordered_map<std::string_view, int64_t> inputSizes;
        for (const OperandId input : m_program.inputs)
            inputSizes.emplace(operand(input).name, elementCount(operand(input).shape));
        const std::vector<int> producers = m_program.producers();
        std::unordered_set<OperandId> listed;
        for (const OperandId id : m_program.outputs) {
            const Operand& output = operand(id);
            const auto namesake = inputSizes.find(output.name);
            if (producers[id] == noId)
                m_log.add("G5", Text::tr("The output `%1` is not the result of a layer."), output.name);
            else if (!listed.insert(id).second)
                m_log.add("G5", Text::tr("The output `%1` is listed twice."), output.name);
            else if (namesake != inputSizes.end() && namesake->second != elementCount(output.shape))
                m_log.add("G2", Text::tr("The output `%1` changes the size of the input of that name."), output.name);
        }
        if (m_program.outputs.empty() && !m_program.layers.empty())
            m_log.add("G5", Text::tr("The model has no output."));
    }

    const Program& m_program;
    int m_api;
    std::vector<bool> m_defined;
    std::unordered_map<std::string_view, const Operand*> m_firstOfName;
    ViolationLog m_log;
};

} // namespace

bool fitsRuntime(const Dims& shape) {
    const int64_t count = elementCount(shape);
    return count > 0 && count < elementLimit;
}

bool takesQuantization(LayerType type) {
    return hasWeights(type) || isPool(type) || type == LayerType::Add || type == LayerType::Mul;
}

std::vector<Violation> checkRules(const Program& program, int api) {
    return RuleChecker(program, api).run();
}

std::optional<int> minimumApi(const Program& program) {
    for (int api = oldestApi; api <= lastDistinctApi; ++api) {
        if (checkRules(program, api).empty())
            return api;
    }
    return std::nullopt;
}

QString violationText(const Program& program, const Violation& violation) {
    if (violation.layer < 0)
        return fill(Text::tr("Rule %1: %2"), violation.rule, violation.reason);
    const Layer& layer = program.layers[violation.layer];
    return fill(Text::tr("Rule %1, layer %2 (%3 `%4`): %5"), violation.rule, violation.layer, layerName(layer.type),
                program.operands[layer.output].name, violation.reason);
}

} // namespace opscope::daq
