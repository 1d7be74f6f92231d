#include "targets/fix/excerpt.h"

#include "base/text.h"
#include "ir/traversal.h"

#include <algorithm>
#include <set>

namespace opscope {
namespace {

using namespace rewrite;

class ExcerptMaker {
public:
    ExcerptMaker(const Draft& draft, const Patch& patch)
        : m_draft(draft), m_patch(patch), m_source(draft.model().graphs[patch.at.graph]),
          m_newIds(patch.values.size(), noId) {}

    Excerpt make() {
        const Model& model = m_draft.model();
        m_result.model = {.formatVersion = model.formatVersion, .opsets = model.opsets, .files = model.files};
        std::set<NodeId> neighbours;
        for (const Node& node : m_patch.nodes) {
            for (const ValueId input : node.inputs) {
                if (input != noId && m_patch.standsFor[input] != noId)
                    neighbours.insert(m_source.values[m_patch.standsFor[input]].producer);
            }
        }
        for (const ValueId output : m_source.nodes[m_patch.at.node].outputs) {
            if (output != noId)
                neighbours.insert(m_draft.soleReader({m_patch.at.graph, output}));
        }
        neighbours.insert(m_patch.at.node);
        neighbours.erase(noId);
        for (const NodeId id : neighbours) {
            if (id == m_patch.at.node)
                addPatch();
            else if (const Node& node = m_source.nodes[id]; node.function == noId && node.subgraphs().empty())
                add(node, [this](ValueId value) { return ofModel(value); });
        }
        addPorts();
        return std::move(m_result);
    }

private:
    Graph& graph() { return m_result.model.main(); }

    ValueId ofModel(ValueId value) {
        const auto [entry, isNew] = m_ids.try_emplace(value);
        if (isNew) {
            const ValueRef ref{m_patch.at.graph, value};
            const Tensor* constant = m_draft.constantOf(ref);
            entry->second = graph().addValue({.name = m_source.values[value].name,
                                              .type = m_draft.document().typeOf(ref),
                                              .constant = constant ? std::optional(*constant) : std::nullopt});
        }
        return entry->second;
    }

    ValueId ofPatch(ValueId value) {
        if (m_patch.standsFor[value] != noId)
            return ofModel(m_patch.standsFor[value]);
        if (m_newIds[value] == noId)
            m_newIds[value] = graph().addValue({.name = m_patch.values[value].name + '/' + std::to_string(value),
                                                .constant = m_patch.values[value].constant});
        return m_newIds[value];
    }

    template <typename Translate>
    NodeId add(Node node, Translate translate) {
        node.origin.clear();
        for (std::vector<ValueId>* list : {&node.inputs, &node.outputs}) {
            for (ValueId& value : *list)
                value = value == noId ? noId : translate(value);
        }
        return graph().addNode(std::move(node));
    }

    void addPatch() {
        for (const Node& node : m_patch.nodes)
            m_result.placed.push_back({mainGraph, add(node, [this](ValueId value) { return ofPatch(value); })});
    }

    void addPorts() {
        const std::vector<int> reads = countReads(m_result.model).front();
        for (const auto& [original, id] : m_ids) {
            const Value& value = graph().values[id];
            if (value.producer == noId && !value.constant)
                graph().inputs.push_back(id);
            else if (value.producer != noId && reads[id] < m_draft.readCount({m_patch.at.graph, original}))
                graph().outputs.push_back(id);
        }
        for (Value& value : graph().values) {
            if (value.producer != noId)
                value.constant.reset();
        }
    }

    const Draft& m_draft;
    const Patch& m_patch;
    const Graph& m_source;
    Excerpt m_result;
    std::map<ValueId, ValueId> m_ids; ///< By the model's value.
    std::vector<ValueId> m_newIds;    ///< By the patch's value.
};

} // namespace

Excerpt excerptOf(const Draft& draft, const Patch& patch) {
    return ExcerptMaker(draft, patch).make();
}

std::string kindOf(const Draft& draft, NodeRef at) {
    const Graph& graph = draft.model().graphs[at.graph];
    const Node& node = graph.nodes[at.node];
    std::string kind = node.op + ' ' + std::to_string(node.opset);
    for (const Attribute& attribute : node.attributes)
        kind += ' ' + attribute.name + '=' + attributeText(attribute.value);
    const auto describe = [&](ValueId value, NodeId neighbour) {
        const ValueRef ref{at.graph, value};
        kind += draft.document().typeOf(ref).text();
        kind += neighbour == noId ? "" : graph.nodes[neighbour].op;
        if (const Tensor* constant = draft.constantOf(ref)) {
            // A vector of floats is a bias or a gain, unless it holds Resize's scales.
            const bool isSetting = constant->count() == 1 || isInteger(constant->type()) || node.is("Resize");
            const bool isReadable =
                constant->isSmall() && constant->isInMemory() && constant->type() != ElementType::String;
            kind += '=' + (isSetting && isReadable ? constant->bytes() : Bytes());
        }
    };
    for (const ValueId input : node.inputs) {
        kind += '<';
        if (input != noId)
            describe(input, graph.values[input].producer);
    }
    for (const ValueId output : node.outputs) {
        kind += '>';
        if (output != noId)
            describe(output, draft.soleReader({at.graph, output}));
    }
    return kind;
}

} // namespace opscope
