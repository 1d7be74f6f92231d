// Telling a model's weights from its other constants, and replacing them.
#include "report/reproducer.h"
#include "schema/catalogue.h"

#include <QFloat16>

#include <bit>
#include <cmath>
#include <cstring>
#include <random>
#include <ranges>
#include <set>

namespace opscope::report {
namespace {

/// The name that ONNX gives to a node's input; empty for an operator that it does not define.
std::string_view roleOf(const Node& node, size_t input) {
    const OperatorSchema* schema = findSchema(node);
    return schema && input < schema->inputs.size() ? std::string_view(schema->inputs[input].name) : std::string_view();
}

/// What is known of constants from the nodes that read them.
struct Roles {
    std::set<ValueRef> settings;
    std::set<ValueRef> quantized; ///< Weights even if they are int32, as biases are.

    explicit Roles(const Model& model) {
        // Backwards, so that a value's readers come before the node that makes it.
        for (GraphId graph = std::ssize(model.graphs) - 1; graph >= 0; --graph) {
            for (const Node& node : model.graphs[graph].nodes | std::views::reverse) {
                for (size_t index = 0; index < node.inputs.size(); ++index)
                    note(model, graph, node, index);
            }
        }
    }

    void note(const Model& model, GraphId graph, const Node& node, size_t index) {
        ValueRef ref{graph, node.inputs[index]};
        if (!ref.isValid())
            return;
        while (model.value(ref).outer != noId)
            ref = {model.graphs[ref.graph].parent.graph, model.value(ref).outer};
        const std::string_view role = roleOf(node, index);
        const bool passesOn = node.is("Concat") || node.is("Cast") || node.is("Identity");
        if (role == "scales" || role == "roi" || role.ends_with("_scale") || role.ends_with("zero_point") ||
            (node.is("OneHot") && role == "values") || (passesOn && settings.contains({graph, node.output(0)})))
            settings.insert(ref);
        else if (node.is("DequantizeLinear") || node.is("QLinearConv"))
            quantized.insert(ref);
    }

    bool isWeight(ValueRef ref, const Tensor& tensor) const {
        if (tensor.count() <= 1 || settings.contains(ref))
            return false;
        const bool isNarrow = isInteger(tensor.type()) && elementBits(tensor.type()) <= 16;
        return isFloating(tensor.type()) || isNarrow || quantized.contains(ref);
    }
};

template <typename Number, typename Draw>
void fillWith(std::span<char> into, Draw draw) {
    for (size_t offset = 0; offset < into.size(); offset += sizeof(Number)) {
        const auto number = static_cast<Number>(draw());
        std::memcpy(into.data() + offset, &number, sizeof number);
    }
}

/// A vector is positive, as a variance or a divisor must be. Other tensors keep the size of what flows through them.
std::uniform_real_distribution<float> rangeFor(const Dims& dims) {
    const int64_t count = elementCount(dims);
    if (std::ranges::max(dims) == count)
        return std::uniform_real_distribution(0.5F, 1.5F);
    const float bound = std::sqrt(3.0F * dims.front() / count);
    return std::uniform_real_distribution(-bound, bound);
}

Tensor randomLike(const Tensor& tensor, uint32_t seed) {
    return Tensor::deferred(
        tensor.type(), tensor.dims(), [type = tensor.type(), dims = tensor.dims(), seed](auto into) {
            std::mt19937 engine(seed);
            auto range = rangeFor(dims);
            const auto real = [&] { return range(engine); };
            switch (type) {
            case ElementType::Float32:
                return fillWith<float>(into, real);
            case ElementType::Float64:
                return fillWith<double>(into, real);
            case ElementType::Float16:
                return fillWith<qfloat16>(into, real);
            case ElementType::BFloat16:
                return fillWith<uint16_t>(into, [&] { return std::bit_cast<uint32_t>(real()) >> 16; });
            case ElementType::Int32:
                return fillWith<int32_t>(into, [&] { return engine() % 256; });
            default:
                // These bits make a small number, and never a NaN, in each of the narrow floating types.
                return fillWith<uint8_t>(into, [&] { return isFloating(type) ? (engine() & 0xB7) | 1 : engine(); });
            }
        });
}

} // namespace

void randomizeWeights(Model& model) {
    const Roles roles(model);
    uint32_t seed = 0;
    for (GraphId graph = 0; graph < std::ssize(model.graphs); ++graph) {
        std::vector<Value>& values = model.graphs[graph].values;
        for (ValueId id = 0; id < std::ssize(values); ++id) {
            if (values[id].constant && roles.isWeight({graph, id}, *values[id].constant))
                values[id].constant = randomLike(*values[id].constant, ++seed);
        }
        for (Node& node : model.graphs[graph].nodes) {
            // Constant holds its weights in an attribute, and so do the classical models of ai.onnx.ml.
            const bool listsWeights = node.is("Constant") || node.domain == "ai.onnx.ml";
            for (Attribute& attribute : node.attributes) {
                const ValueRef output{graph, node.output(0)};
                if (auto* tensor = std::get_if<Tensor>(&attribute.value); tensor && roles.isWeight(output, *tensor))
                    *tensor = randomLike(*tensor, ++seed);
                auto* list = std::get_if<std::vector<float>>(&attribute.value);
                if (list && listsWeights && !roles.settings.contains(output))
                    *list = randomLike(Tensor::fromFloats({std::ssize(*list)}, *list), ++seed).floats();
            }
        }
    }
}

} // namespace opscope::report
