// Replacing a model's weights with random ones.
#include "base/text.h"
#include "ir/traversal.h"
#include "ops/evaluate/elements.h"
#include "ops/evaluate/evaluator.h"
#include "ops/schema/catalogue.h"
#include "report/constant_roles.h"
#include "report/reproducer.h"
#include "run/test_values.h"

#include <algorithm>
#include <cmath>

namespace opscope::report {
namespace {

/// A longer text in an attribute that ONNX does not define may be a packed tensor, or a whole compiled model.
constexpr size_t maxSettingCharacters = 64;
/// Random integers stay below this, so that each type holds them and sums of them do not overflow.
constexpr int64_t integerBound = 128;

/// A vector is positive, as a variance or a divisor must be. Other tensors keep the size of what flows through them.
std::pair<double, double> rangeFor(const Dims& dims) {
    const int64_t count = elementCount(dims);
    if (dims.empty() || std::ranges::max(dims) == count)
        return {0.5, 1.5};
    const double bound = std::sqrt(3.0 * dims.front() / count);
    return {-bound, bound};
}

void fillRandomly(ElementType type, const Dims& dims, UnitRandom random, std::optional<int64_t> indexBound,
                  std::span<char> into) {
    const auto below = [&](int64_t bound) { return static_cast<int64_t>(random() * bound); };
    if (type == ElementType::Complex64 || type == ElementType::Complex128)
        type = type == ElementType::Complex64 ? ElementType::Float32 : ElementType::Float64;
    const int width = elementBits(type) / 8;
    if (isFloating(type) && width >= 2) {
        const auto [low, high] = rangeFor(dims);
        for (int64_t index = 0; index * width < std::ssize(into); ++index)
            store(type, into.data(), index, low + random() * (high - low));
    } else if (width >= 4) {
        // An integer that is no index may be a divisor.
        for (int64_t index = 0; index * width < std::ssize(into); ++index)
            store(type, into.data(), index, indexBound ? below(*indexBound) : 1 + below(integerBound - 1));
    } else if (isFloating(type)) {
        // These bits make a small number, and never a NaN, in each of the narrow floating types.
        std::ranges::generate(into, [&] { return static_cast<char>((below(256) & 0xB7) | 1); });
    } else {
        std::ranges::generate(into, [&] { return static_cast<char>(below(type == ElementType::Bool ? 2 : 256)); });
    }
}

std::vector<std::string> numberedTexts(size_t count) {
    std::vector<std::string> texts(count);
    for (size_t index = 0; index < count; ++index)
        texts[index] = std::to_string(index);
    return texts;
}

/// What a Constant gives, in whichever attribute it has it.
std::optional<Tensor> tensorOf(const AttributeValue& value) {
    const Node constant{.op = "Constant", .opset = 13, .attributes = {{"value", value}}};
    const Results given = evaluate(Evaluation{{Graph(), constant}, {}, Types()});
    return given.empty() ? std::nullopt : std::optional(given.front());
}

class Randomizer {
public:
    explicit Randomizer(Model& model) : m_model(model), m_roles(model) {}

    QStringList run() && {
        for (GraphId id = 0; id < std::ssize(m_model.graphs); ++id) {
            Graph& graph = m_model.graphs[id];
            for (ValueRef ref{id, 0}; ref.value < std::ssize(graph.values); ++ref.value) {
                Value& value = graph.values[ref.value];
                if (value.producer != noId || value.outer != noId)
                    value.constant.reset(); // It is written where it is made.
                else if (value.constant)
                    replace(*value.constant, ref, toText(value.name));
            }
            for (Node& node : graph.nodes) {
                for (Attribute& attribute : node.attributes) {
                    if (node.is("Constant") && node.output(0) != noId)
                        replaceConstant(attribute, {id, node.output(0)});
                    else
                        replaceAttribute(attribute, node,
                                         toText(displayName(graph, node)) + '.' + toText(attribute.name));
                }
            }
        }
        return std::move(m_kept);
    }

private:
    Tensor randomLike(const Tensor& tensor, std::optional<int64_t> indexBound = {}) {
        if (tensor.type() == ElementType::String)
            return Tensor::fromStrings(tensor.dims(), numberedTexts(tensor.count()));
        return Tensor::deferred(
            tensor.type(), tensor.dims(),
            std::bind_front(fillRandomly, tensor.type(), tensor.dims(), UnitRandom(++m_seed), indexBound));
    }

    void keep(const Tensor& tensor, const QString& name) {
        if (tensor.count() == 0)
            return;
        const QString type = toText(ValueType::tensor(tensor.type(), tensor.dims()).text());
        const QString elements = toText(tensorText(tensor));
        m_kept << fill(elements == type ? "`%1`: %2" : "`%1`: %2 = %3", name, type, elements);
    }

    static bool hasLongText(const Tensor& tensor) {
        return std::ranges::any_of(tensor.strings(),
                                   [](const std::string& text) { return text.size() > maxSettingCharacters; });
    }

    /// Returns whether it was a weight.
    bool replace(Tensor& tensor, ValueRef ref, const QString& name) {
        const bool isWeight = m_roles.isWeight(ref, tensor) || hasLongText(tensor);
        if (isWeight)
            tensor = randomLike(tensor, m_roles.indexBound(ref));
        else
            keep(tensor, name);
        return isWeight;
    }

    void replaceConstant(Attribute& attribute, ValueRef output) {
        // The opaque bytes of a sparse value hold all of it.
        if (auto tensor = tensorOf(attribute.value);
            tensor && replace(*tensor, output, toText(m_model.value(output).name)))
            attribute = {"value", *tensor};
    }

    void replaceAttribute(Attribute& attribute, const Node& node, const QString& name) {
        if (auto* tensors = std::get_if<std::vector<Tensor>>(&attribute.value)) {
            attribute.opaque.clear();
            for (Tensor& tensor : *tensors)
                replace(tensor, {}, name);
        } else if (auto* tensor = std::get_if<Tensor>(&attribute.value)) {
            attribute.opaque.clear();
            if (attribute.name == "nodes_modes") // How each node of a tree compares.
                keep(*tensor, name);
            else
                replace(*tensor, {}, name);
        } else if (const std::optional<Tensor> list = tensorOf(attribute.value)) {
            replaceList(attribute, *list, node, name);
        }
    }

    /// Numbers and lists are mostly an operator's settings. The classical models of ai.onnx.ml keep their weights in
    /// them, and a custom operator may.
    void replaceList(Attribute& attribute, const Tensor& list, const Node& node, const QString& name) {
        const bool isCustom = !findOnnxSchema(node);
        const bool isClassical = node.domain == "ai.onnx.ml" || node.is("TfIdfVectorizer");
        const bool isPacked = isCustom && (list.count() > maxSettingItems || hasLongText(list));
        AttributeValue& value = attribute.value;
        if (std::holds_alternative<std::vector<float>>(value) && (isPacked || isClassical) && list.count() > 0)
            value = randomLike(list).floats();
        else if (isPacked && list.type() == ElementType::Int64)
            value = randomLike(list).ints();
        else if (isPacked && list.dims().empty())
            value = std::string();
        else if (isPacked)
            value = numberedTexts(list.count());
        else if (list.count() > maxSettingItems || ((isCustom || isClassical) && !list.dims().empty()))
            keep(list, name);
    }

    Model& m_model;
    ConstantRoles m_roles;
    uint32_t m_seed = 0;
    QStringList m_kept;
};

} // namespace

QStringList randomizeWeights(Model& model) {
    return Randomizer(model).run();
}

} // namespace opscope::report
