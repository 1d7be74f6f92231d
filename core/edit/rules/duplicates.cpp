// Computes once what a model computes several times.
#include "edit/bypass.h"
#include "edit/rule.h"
#include "ir/traversal.h"

#include <algorithm>
#include <unordered_map>

namespace opscope::rewrite {
namespace {

/// Bytes that are the same only for equal things.
class Fingerprint {
public:
    /// Null if it was given something that it cannot tell apart.
    const std::string* bytes() const { return m_isWhole ? &m_bytes : nullptr; }

    void add(int64_t number) { m_bytes.append(reinterpret_cast<const char*>(&number), sizeof number); }
    void add(float number) { m_bytes.append(reinterpret_cast<const char*>(&number), sizeof number); }
    void add(const std::string& text) {
        add(std::ssize(text));
        m_bytes += text;
    }
    void add(const Tensor& tensor) {
        m_isWhole = m_isWhole && isComparable(tensor);
        add(static_cast<int64_t>(tensor.type()));
        add(tensor.dims());
        add(m_isWhole ? tensor.bytes() : Bytes());
    }
    template <typename Item>
    void add(const std::vector<Item>& items) {
        add(std::ssize(items));
        for (const Item& item : items)
            add(item);
    }
    template <typename Other>
    void add(const Other& /*other*/) {
        m_isWhole = false;
    }

    static bool isComparable(const Tensor& tensor) {
        return tensor.isSmall() && tensor.isInMemory() && tensor.type() != ElementType::String;
    }

private:
    std::string m_bytes;
    bool m_isWhole = true;
};

/// Runtimes want each quantized operator between nodes of its own, so none of the three is shared.
bool mayBeShared(const Graph& graph, const Node& node) {
    const auto isDequantized = [&](ValueId input) {
        const NodeId producer = input == noId ? noId : graph.values[input].producer;
        return producer != noId && graph.nodes[producer].op == "DequantizeLinear";
    };
    return node.is(node.op) && !node.op.starts_with("Random") &&
           !isOneOf(node, {"Bernoulli", "Constant", "DequantizeLinear", "Dropout", "Multinomial", "QuantizeLinear"}) &&
           std::ranges::none_of(node.inputs, isDequantized);
}

/// Of sizes that are known in terms of the open ones, however the node comes by them.
std::optional<Fingerprint> fingerprintOfSizes(const Draft& draft, NodeRef at) {
    const Node& node = draft.model().node(at);
    const ValueRef result{at.graph, node.output(0)};
    const Terms* terms = node.outputs.size() == 1 && result.isValid() ? draft.termsOf(result) : nullptr;
    const auto isKnown = [](const Term& term) { return term.divisor == 1 && !term.value.isUnknown(); };
    if (!terms || draft.typeOf(result).element != ElementType::Int64 || !draft.typeOf(result).dims() ||
        !std::ranges::all_of(*terms, isKnown))
        return std::nullopt;
    Fingerprint print;
    print.add(std::string());
    print.add(*draft.typeOf(result).dims());
    for (const Term& term : *terms)
        print.add(term.value.text());
    return print;
}

Fingerprint fingerprintOf(const Draft& draft, NodeRef at, const Bypass& bypass) {
    const Node& node = draft.model().node(at);
    Fingerprint print;
    print.add(node.op);
    print.add(std::ssize(node.inputs));
    for (const ValueId input : node.inputs) {
        const Tensor* constant = input == noId ? nullptr : draft.constantOf({at.graph, input});
        const bool goesByElements =
            constant && !draft.isWeight({at.graph, input}) && Fingerprint::isComparable(*constant);
        print.add(int64_t{goesByElements ? noId - 1 : bypass.standInFor({at.graph, input})});
        if (goesByElements)
            print.add(*constant);
    }
    print.add(std::ssize(node.outputs));
    for (const ValueId output : node.outputs)
        print.add(int64_t{output == noId});
    for (const Attribute& attribute : node.attributes) {
        print.add(attribute.name);
        std::visit([&](const auto& value) { print.add(value); }, attribute.value);
    }
    return print;
}

void mergeInGraph(const Draft& draft, GraphId id, Bypass& bypass) {
    const Graph& graph = draft.model().graphs[id];
    std::unordered_map<std::string, NodeId> firsts;
    for (NodeRef at{id, 0}; at.node < std::ssize(graph.nodes); ++at.node) {
        const Node& node = graph.nodes[at.node];
        if (!draft.isSound(at) || !mayBeShared(graph, node))
            continue;
        std::optional<Fingerprint> print = fingerprintOfSizes(draft, at);
        if (!print)
            print = fingerprintOf(draft, at, bypass);
        if (!print->bytes())
            continue;
        if (const auto [first, isNew] = firsts.try_emplace(*print->bytes(), at.node); !isNew) {
            const Node& twin = graph.nodes[first->second];
            bypass.drop(at, twin.outputs, fill(Text::tr("the result of `%1`"), displayName(graph, twin)));
        }
    }
}

std::optional<Rewrite> mergeDuplicates(const Draft& draft) {
    Bypass bypass(draft);
    for (const GraphId id : graphsInUse(draft.model()))
        mergeInGraph(draft, id, bypass);
    return std::move(bypass).finish();
}

} // namespace

Rules duplicateRules() {
    return {{.id = "merge-duplicates",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Compute once what several nodes compute alike"),
             .editModel = mergeDuplicates}};
}

} // namespace opscope::rewrite
