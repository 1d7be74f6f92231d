#include "targets/fix/excerpt.h"

#include "edit/cut.h"
#include "edit/rule.h"

#include <set>

namespace opscope {
namespace {

using namespace rewrite;

/// The patch's own node, the producers of what it reads, and the sole readers of what it gives.
std::set<NodeId> neighboursOf(const Draft& draft, const Patch& patch) {
    const Graph& graph = draft.model().graphs[patch.at.graph];
    std::set<NodeId> neighbours = {patch.at.node};
    for (const Node& node : patch.nodes) {
        for (const ValueId input : node.inputs) {
            if (input != noId && patch.values[input].source.isValid())
                neighbours.insert(draft.model().value(patch.values[input].source).producer);
        }
    }
    for (const ValueId output : graph.nodes[patch.at.node].outputs) {
        if (output != noId)
            neighbours.insert(draft.soleReader({patch.at.graph, output}));
    }
    neighbours.erase(noId);
    return neighbours;
}

bool standsAlone(const Node& node) {
    return node.function == noId && node.subgraphs().empty();
}

Extraction extractionOf(const Draft& draft, Model& result) {
    return {draft.model(), result, [&draft](ValueRef ref) {
                const Tensor* constant = draft.constantOf(ref);
                return Value{.name = draft.model().value(ref).name,
                             .type = draft.document().typeOf(ref),
                             .constant = constant ? std::optional(*constant) : std::nullopt};
            }};
}

struct KnownOperand {
    const ValueType& type;
    const Tensor* constant;
    const char* neighbour = "";
};

std::string kindWith(const Node& node, const std::function<KnownOperand(ValueId, bool isInput)>& describe) {
    std::string kind = node.domain + node.op + ' ' + std::to_string(node.opset);
    for (const Attribute& attribute : node.attributes)
        kind += ' ' + attribute.name + '=' + attributeText(attribute.value);
    for (const bool isInput : {true, false}) {
        for (const ValueId value : isInput ? node.inputs : node.outputs) {
            kind += isInput ? '<' : '>';
            if (value == noId)
                continue;
            const auto [type, constant, neighbour] = describe(value, isInput);
            kind += type.text() + neighbour;
            if (!constant)
                continue;
            // A vector of floats is a bias or a gain, unless it holds Resize's scales.
            // Nor do the scales and steps of a quantized operator make it another kind.
            const bool isSetting = (constant->count() == 1 || isInteger(constant->type()) || node.is("Resize")) &&
                                   (!standardizingRuleFor(node) || constant->type() == ElementType::Int64);
            const bool isReadable =
                constant->isSmall() && constant->isInMemory() && constant->type() != ElementType::String;
            kind += '=' + (isSetting && isReadable ? constant->bytes() : Bytes());
        }
    }
    return kind;
}

} // namespace

Excerpt excerptOf(const Draft& draft, const Patch& patch) {
    const Model& model = draft.model();
    Excerpt result{{.formatVersion = model.formatVersion, .opsets = model.opsets, .files = model.files}};
    Extraction extraction = extractionOf(draft, result.model);
    for (const NodeId id : neighboursOf(draft, patch)) {
        if (id == patch.at.node) {
            NamePool names = namesInUse(result.model);
            const auto copyOf = [&](ValueId value) { return extraction.copyOf({patch.at.graph, value}); };
            for (Node& node : splice(patch, "patch", result.model.main(), names, copyOf))
                result.placed.push_back({mainGraph, result.model.main().addNode(std::move(node))});
        } else if (standsAlone(model.node({patch.at.graph, id}))) {
            extraction.addNode({patch.at.graph, id});
        }
    }
    extraction.addPorts([&](ValueRef value, int reads) { return reads < draft.readCount(value); });
    return result;
}

Model excerptOf(const Draft& draft, const std::set<NodeRef>& nodes) {
    const Model& model = draft.model();
    std::set<NodeRef> all = nodes;
    for (const NodeRef at : nodes) {
        for (const ValueId input : model.node(at).inputs)
            all.insert({at.graph, input == noId ? noId : model.value({at.graph, input}).producer});
        for (const ValueId output : model.node(at).outputs)
            all.insert({at.graph, output == noId ? noId : draft.soleReader({at.graph, output})});
    }
    Model result{.formatVersion = model.formatVersion, .opsets = model.opsets, .files = model.files};
    Extraction extraction = extractionOf(draft, result);
    for (const NodeRef at : all) {
        if (at.isValid() && standsAlone(model.node(at)))
            extraction.addNode(at);
    }
    extraction.addPorts([&](ValueRef value, int reads) { return reads < draft.readCount(value); });
    return result;
}

std::string kindOf(const Draft& draft, NodeRef at) {
    const Graph& graph = draft.model().graphs[at.graph];
    return kindWith(graph.nodes[at.node], [&](ValueId value, bool isInput) {
        const ValueRef ref{at.graph, value};
        const NodeId neighbour = isInput ? graph.values[value].producer : draft.soleReader(ref);
        return KnownOperand{draft.document().typeOf(ref), draft.constantOf(ref),
                            neighbour == noId ? "" : graph.nodes[neighbour].op.c_str()};
    });
}

std::string kindOf(const Graph& working, const Node& node) {
    return kindWith(node, [&](ValueId id, bool) {
        const Value& value = working.values[id];
        return KnownOperand{value.type, value.constant ? &*value.constant : nullptr};
    });
}

} // namespace opscope
