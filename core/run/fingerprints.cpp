#include "run/fingerprints.h"

#include "ir/traversal.h"
#include "ops/schema/catalogue.h"

#include <algorithm>
#include <bit>
#include <set>

namespace opscope {
namespace {

/// A file is read in parts of this size.
constexpr int64_t printedBytes = 1 << 18;

bool commutes(const Node& node) {
    static const std::set<std::string_view> operators = {"Add", "And", "Equal", "Mul", "Or", "Xor"};
    // Before opset 7 only the second operand is broadcast.
    return node.domain.empty() && node.opset >= 7 && node.inputs.size() == 2 && operators.contains(node.op);
}

bool saysNothing(const Node& node, const OperatorSchema* schema, const Attribute& attribute) {
    if (const auto* list = std::get_if<Dims>(&attribute.value);
        list && (node.is("Conv") || node.is("MaxPool") || node.is("AveragePool"))) {
        const auto holdsOnly = [&](int64_t number) { return std::ranges::count(*list, number) == std::ssize(*list); };
        return (attribute.name == "pads" && holdsOnly(0)) ||
               ((attribute.name == "strides" || attribute.name == "dilations") && holdsOnly(1));
    }
    const SchemaAttribute* defined = schema ? schema->attribute(attribute.name) : nullptr;
    const auto isDefault = [&]<typename Kind>(const Kind* given) {
        const Kind* usual = defined ? std::get_if<Kind>(&defined->defaultValue) : nullptr;
        return given && usual && *given == *usual;
    };
    return isDefault(std::get_if<int64_t>(&attribute.value)) || isDefault(std::get_if<float>(&attribute.value)) ||
           isDefault(std::get_if<std::string>(&attribute.value));
}

} // namespace

Fingerprint mixed(Fingerprint first, Fingerprint second) {
    const std::array both = {first, second};
    return fingerprintOf({reinterpret_cast<const char*>(both.data()), sizeof both});
}

Fingerprint fingerprintOf(std::string_view bytes) {
    return std::max<Fingerprint>(std::hash<std::string_view>()(bytes), 1);
}

Fingerprint fingerprintOf(const Tensor& tensor) {
    Fingerprint print = mixed(static_cast<Fingerprint>(tensor.type()), tensor.dims().size());
    for (const int64_t size : tensor.dims())
        print = mixed(print, size);
    if (tensor.type() == ElementType::String) {
        for (const std::string& text : tensor.strings())
            print = mixed(print, fingerprintOf(text));
        return print;
    }
    if (const std::optional<Tensor> repeated = tensor.isSmall() ? std::nullopt : tensor.splatValue())
        return mixed(fingerprintOf(repeated->bytes()), print);
    const Tensor readable = tensor.fileRange() ? tensor : tensor.loaded();
    Bytes part;
    for (int64_t at = 0, size = readable.byteSize(); at < size; at += printedBytes) {
        part.resize(std::min(printedBytes, size - at));
        readable.read(at, part);
        print = mixed(print, fingerprintOf(part));
    }
    return print;
}

std::vector<const Attribute*> tellingAttributes(const Node& node) {
    const OperatorSchema* schema = node.attributes.empty() ? nullptr : findSchema(node);
    std::vector<const Attribute*> telling;
    for (const Attribute& attribute : node.attributes) {
        if (!saysNothing(node, schema, attribute))
            telling.push_back(&attribute);
    }
    std::ranges::sort(telling, {}, &Attribute::name);
    return telling;
}

Fingerprints::Fingerprints(const Model& model) : m_model(model) {
    for (const Graph& graph : model.graphs)
        m_values.emplace_back(graph.values.size());
}

Fingerprint Fingerprints::of(ValueRef ref) {
    if (ref.value == noId)
        return 0;
    const Value& value = m_model.value(ref);
    Fingerprint& print = m_values[ref.graph][ref.value];
    if (value.outer != noId)
        return of({m_model.graphs[ref.graph].parent.graph, value.outer});
    if (print == 0)
        print = value.constant ? fingerprintOf(*value.constant) : fingerprintOf(value.name);
    return print;
}

void Fingerprints::compute(GraphId graph, const Node& node, int depth) {
    std::vector<Fingerprint> reads;
    reads.reserve(node.inputs.size());
    for (const ValueId input : node.inputs)
        reads.push_back(of({graph, input}));
    while (!reads.empty() && reads.back() == 0)
        reads.pop_back();
    if (commutes(node))
        std::ranges::sort(reads);
    const Tensor* held = node.is("Constant") ? node.find<Tensor>("value") : nullptr;
    Fingerprint print = held ? fingerprintOf(*held) : ofOperation(node, depth);
    for (const Fingerprint read : reads)
        print = mixed(print, read);
    for (size_t i = 0; i < node.outputs.size(); ++i) {
        if (node.outputs[i] == noId)
            continue;
        // A large constant that was folded goes by its recipe, so that it need not be computed.
        const std::optional<Tensor>& constant = m_model.value({graph, node.outputs[i]}).constant;
        Fingerprint& result = m_values[graph][node.outputs[i]];
        if (node.is("Identity") && reads.size() == 1)
            result = reads[0];
        else if (held)
            result = print;
        else
            result = constant && constant->isSmall() ? fingerprintOf(*constant) : mixed(print, i);
    }
}

Fingerprint Fingerprints::ofOperation(const Node& node, int depth) {
    const OperatorSchema* schema = findSchema(node);
    Fingerprint print = mixed(fingerprintOf(node.op), fingerprintOf(node.domain));
    print = mixed(print, node.function != noId ? ofFunction(node.function, depth)
                         : schema              ? schema->sinceVersion
                                               : node.opset);
    print = mixed(print, node.outputs.size());
    for (const Attribute* attribute : tellingAttributes(node))
        print = mixed(mixed(print, fingerprintOf(attribute->name)), ofAttribute(attribute->value, depth));
    // Operators of other domains may find the inputs of their subgraphs by name.
    for (const GraphId held : node.domain.empty() ? std::vector<GraphId>() : node.subgraphs()) {
        for (const ValueId input : m_model.graphs[held].inputs)
            print = mixed(print, fingerprintOf(m_model.value({held, input}).name));
    }
    return print;
}

Fingerprint Fingerprints::ofSettings(const Node& node) {
    Fingerprint print = ofOperation(node, 0);
    for (size_t i = 0; i < node.inputs.size(); ++i) {
        if (node.inputs[i] != noId && m_model.main().values[node.inputs[i]].constant)
            print = mixed(mixed(print, commutes(node) ? 0 : i), of(node.inputs[i]));
    }
    return print;
}

Fingerprint Fingerprints::ofAttribute(const AttributeValue& value, int depth) {
    const auto ofItem = [&]<typename Item>(const Item& item) -> Fingerprint {
        if constexpr (std::is_same_v<Item, int64_t>)
            return item;
        else if constexpr (std::is_same_v<Item, float>)
            return std::bit_cast<uint32_t>(item);
        else if constexpr (std::is_same_v<Item, Subgraph>)
            return ofGraph(item.graph, depth + 1);
        else if constexpr (std::is_same_v<Item, ValueType>)
            return fingerprintOf(item.text());
        else if constexpr (std::is_same_v<Item, AttributeReference>)
            return fingerprintOf(item.name);
        else if constexpr (std::is_same_v<Item, std::monostate>)
            return 0;
        else
            return fingerprintOf(item);
    };
    Fingerprint print = value.index();
    std::visit(
        [&]<typename Kind>(const Kind& held) {
            if constexpr (std::ranges::range<Kind> && !std::is_same_v<Kind, std::string>) {
                for (const auto& item : held)
                    print = mixed(print, ofItem(item));
            } else {
                print = mixed(print, ofItem(held));
            }
        },
        value);
    return print;
}

/// Recurses through subgraphs and calls, whose depth the readers bound.
Fingerprint Fingerprints::ofGraph(GraphId id, int depth) {
    const Graph& graph = m_model.graphs[id];
    Fingerprint print = mixed(fingerprintOf("graph"), depth);
    for (const ValueId input : graph.inputs) {
        const std::optional<Tensor>& preset = graph.values[input].constant;
        m_values[id][input] = print = mixed(print, preset ? fingerprintOf(*preset) : 0);
    }
    for (const NodeId node : sortNodes(graph).nodes)
        compute(id, graph.nodes[node], depth);
    for (const ValueId output : graph.outputs)
        print = mixed(print, of({id, output}));
    return print;
}

Fingerprint Fingerprints::ofFunction(GraphId body, int depth) {
    if (const auto [known, isNew] = m_functions.try_emplace(body, 0); !isNew)
        return known->second;
    Fingerprint print = ofGraph(body, depth + 1);
    if (const auto function = std::ranges::find(m_model.functions, body, &Function::body);
        function != m_model.functions.end()) {
        for (const Attribute& attribute : function->attributes)
            print = mixed(mixed(print, fingerprintOf(attribute.name)), ofAttribute(attribute.value, depth));
    }
    return m_functions[body] = print;
}

} // namespace opscope
