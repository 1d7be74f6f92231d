// Nodes that are computed before the model runs, or once for several.
#include "targets/optimizer/passes.h"

#include <algorithm>
#include <unordered_map>

namespace opscope::optimizer {
namespace {

/// Of the contrib operators, ONNX Runtime trusts only the quantizers to give the same result twice.
bool isDeterministic(const Node& node) {
    if (!node.domain.empty())
        return node.domain == "com.microsoft" && (isQuantize(node) || isDequantize(node));
    return !node.op.starts_with("Random") && !node.is("Multinomial") && !node.is("Dropout") && !node.is("Bernoulli") &&
           !node.is("Loop") && node.subgraphs().empty();
}

/// A DequantizeLinear stays for the unit that it may belong to, unless that whole unit is constant.
bool startsConstantUnit(RuntimeGraph& graph, NodeId id) {
    const NodeId next = graph.soleReader(graph.output(id));
    return next != noId && graph.node(next).inputs.size() == 1 && graph.node(next).outputs.size() == 1 &&
           isDeterministic(graph.node(next)) && graph.quantizes(graph.soleReader(graph.output(next)));
}

/// The bytes of what makes two nodes compute the same.
class NodeKey {
public:
    /// Empty if the node has an attribute that is not compared.
    static std::string of(const RuntimeGraph& graph, const Node& node) {
        constexpr int64_t maxShared = 8; // Equal constants count as one up to this size.
        NodeKey key;
        key(node.op);
        key(node.domain);
        key(node.outputs.size());
        for (const ValueId output : node.outputs)
            key(output == noId);
        key(node.inputs.size());
        for (const ValueId input : node.inputs) {
            const std::optional<Dims> dims = graph.isConstant(input) ? graph.type(input).dims() : std::nullopt;
            const std::optional<Tensor> held =
                dims && elementCount(*dims) <= maxShared ? graph.elements(input) : std::nullopt;
            key(held.has_value());
            held ? key(*held) : key(input);
        }
        std::vector<const Attribute*> attributes;
        attributes.reserve(node.attributes.size());
        for (const Attribute& attribute : node.attributes)
            attributes.push_back(&attribute);
        std::ranges::sort(attributes, {}, &Attribute::name);
        for (const Attribute* attribute : attributes) {
            key(attribute->name);
            std::visit(key, attribute->value);
        }
        return key.m_isWhole ? std::move(key.m_bytes) : std::string();
    }

    template <typename Item>
    void operator()(const Item& item) {
        if constexpr (std::is_arithmetic_v<Item>)
            m_bytes.append(reinterpret_cast<const char*>(&item), sizeof(Item));
        else
            m_isWhole = false;
    }

    template <typename Item>
    void operator()(const std::vector<Item>& items) {
        (*this)(items.size());
        for (const Item& item : items)
            (*this)(item);
    }

    void operator()(const std::string& text) {
        (*this)(text.size());
        m_bytes += text;
    }

    void operator()(const Tensor& tensor) {
        if (!tensor.isSmall() || !tensor.isInMemory() || tensor.type() == ElementType::String) {
            m_isWhole = false;
            return;
        }
        (*this)(static_cast<int>(tensor.type()));
        (*this)(tensor.dims());
        (*this)(tensor.bytes());
    }

private:
    std::string m_bytes;
    bool m_isWhole = true;
};

} // namespace

void foldConstant(RuntimeGraph& graph, NodeId id, const HasKernel& hasKernel) {
    const Node& node = graph.node(id);
    if (node.is("Shape")) {
        if (graph.lineage(id).awaitsShapes || graph.type(node.input(0)).dims())
            graph.fold(id);
        return;
    }
    const auto isAtHand = [&](ValueId input) { return input == noId || graph.isConstant(input); };
    const auto isTensor = [&](ValueId output) { return !graph.type(output).other; };
    if (node.is("Constant") ||
        (std::ranges::all_of(node.inputs, isAtHand) && isDeterministic(node) &&
         std::ranges::all_of(node.outputs, isTensor) && (!isDequantize(node) || startsConstantUnit(graph, id)) &&
         hasKernel(graph.graph(), node)))
        graph.fold(id);
}

void mergeDuplicates(RuntimeGraph& graph) {
    std::unordered_map<std::string, NodeId> firsts;
    std::vector<bool> isSeen(graph.graph().nodes.size());
    // The first node that computes the same. A node that is the only reader of a value has no equal.
    const auto firstLike = [&](NodeId id) {
        const Node& node = graph.node(id);
        const auto isReadOnce = [&](ValueId input) {
            return input != noId && !graph.isConstant(input) && graph.readCount(input) < 2;
        };
        if (!graph.isSound(id) || std::ranges::any_of(node.inputs, isReadOnce) || isDequantize(node) ||
            !isDeterministic(node))
            return id;
        std::string key = NodeKey::of(graph, node);
        return key.empty() ? id : firsts.try_emplace(std::move(key), id).first->second;
    };
    for (const NodeId id : graph.order()) {
        isSeen[id] = true;
        const std::vector<ValueId>& outputs = graph.node(id).outputs;
        const NodeId first = firstLike(id);
        if (first == id || !graph.stays(first) ||
            std::ranges::any_of(outputs, [&](ValueId output) { return graph.isOutput(output); }))
            continue;
        for (size_t place = 0; place < outputs.size(); ++place) {
            if (outputs[place] == noId)
                continue;
            const ValueId kept = graph.output(first, place);
            const NodeId alone = graph.readCount(kept) == 1 ? graph.readers(kept).front() : noId;
            graph.replaceUses(outputs[place], kept);
            if (alone != noId && isSeen[alone])
                firstLike(alone); // It may have an equal from now on.
        }
        graph.lineage(id).fate = RuntimeGraph::Fate::Fused;
    }
}

} // namespace opscope::optimizer
