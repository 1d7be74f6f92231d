// The second look at a finished working graph, which fills the gaps in its types from what the file declares. By then
// all folding is done, so no constant rests on a declaration.

#include "ops/declared_types.h"
#include "ops/working/forward_pass.h"

#include <algorithm>
#include <set>

namespace opscope::working {
namespace {

bool isOpen(const ValueType& type) {
    return type.other || !type.shape || !std::ranges::all_of(*type.shape, &Dim::isKnown);
}

/// What is proved, and where that says nothing, what is likely.
ValueType completed(const ValueType& proved, const ValueType& likely) {
    if (proved.other)
        return likely.other ? likely : proved;
    ValueType result = withoutMarks(proved);
    if (!result.shape)
        result.shape = likely.shape;
    if (!proved.shape || !likely.shape || likely.shape->size() != proved.shape->size())
        return result;
    for (size_t axis = 0; axis < proved.shape->size(); ++axis) {
        Dim& dim = (*result.shape)[axis];
        const Dim& other = (*likely.shape)[axis];
        if (dim == Dim() && !(other.isKnown() && varies((*proved.shape)[axis])))
            dim = other;
    }
    return result;
}

bool sharesSymbols(const Ports& ports) {
    std::set<std::string_view> seen;
    return std::ranges::any_of(ports.inputs, [&](const InputPort& port) {
        return port.type.shape && std::ranges::any_of(*port.type.shape, [&](const Dim& dim) {
                   return !dim.symbol.empty() && !seen.insert(dim.symbol).second;
               });
    });
}

/// Whether inferring again can tell more of the values that come after a declared one.
bool hasMoreToTell(const Target& target) {
    const Graph& graph = target.graph;
    const std::set<ValueId> outputs(graph.outputs.begin(), graph.outputs.end());
    const auto isInner = [&](const auto& entry) { return graph.parent.isValid() || !outputs.contains(entry.first); };
    const auto isRead = [&](const Node& node) {
        return std::ranges::any_of(node.inputs, [&](ValueId input) { return target.declared.contains(input); });
    };
    return std::ranges::any_of(graph.values, [](const Value& value) { return !!value.type.other; }) ||
           (!target.declared.empty() &&
            (std::ranges::any_of(target.declared, isInner) || std::ranges::any_of(graph.nodes, isRead)));
}

} // namespace

void ForwardPass::declare(Target& target, ValueId id, const ValueType& declared, bool trustsRank) {
    ValueType& type = target.graph.values[id].type;
    if (!mergeDeclaredKind(type, declared, m_ports, trustsRank)) {
        warn(fill(Text::tr("`%1` is declared as %2 but computed as %3; the latter is used."),
                  target.graph.values[id].name, declared.text(), withoutMarks(type).text()));
    } else if (declared.shape && isOpen(type)) {
        target.declared[id] = &declared;
        m_marker.markUnmarked(type);
    }
}

void ForwardPass::addDeclaredSizes() {
    m_result.provedTypes.resize(m_targets.size());
    m_infersAgain = sharesSymbols(m_ports) || std::ranges::any_of(m_targets, hasMoreToTell);
    addDeclaredSizes(mainGraph, {});
}

void ForwardPass::addDeclaredSizes(GraphId id, const Inferrer& outer) {
    Target& target = m_targets[id];
    Graph& graph = target.graph;
    auto& proved = m_result.provedTypes[id];
    for (ValueId value = 0; value < std::ssize(graph.values); ++value) {
        if (ValueType& type = graph.values[value].type; isOpen(type))
            type = withoutMarks(proved.emplace(value, std::move(type)).first->second);
    }
    const auto complete = [&](ValueId value, ValueType likely) {
        if (const auto declared = target.declared.find(value); declared != target.declared.end())
            mergeDeclaredSizes(likely, *declared->second, m_ports);
        if (const auto known = proved.find(value); known != proved.end())
            graph.values[value].type = completed(known->second, likely);
    };
    Inferrer inferrer;
    for (const auto& [outerValue, value] : target.captured) {
        graph.values[value].type = m_targets[graph.parent.graph].graph.values[outerValue].type;
        inferrer.capture(value, outer, outerValue);
    }
    for (const ValueId input : graph.inputs)
        complete(input, {graph.values[input].type.element});

    std::vector<ValueId> foldedNow; // These serve the shapes after them, and are no constants.
    for (NodeId place = 0; place < std::ssize(graph.nodes); ++place) {
        const Node& node = graph.nodes[place];
        for (const GraphId subgraph : node.subgraphs())
            addDeclaredSizes(subgraph, inferrer);
        const auto needsLook = [&](ValueId output) {
            if (output == noId || graph.values[output].constant)
                return false;
            if (!m_infersAgain)
                return target.declared.contains(output);
            const std::optional<Dims> dims = graph.values[output].type.dims();
            return proved.contains(output) || (dims && elementCount(*dims) <= smallTensorElements);
        };
        if (std::ranges::none_of(node.outputs, needsLook))
            continue;
        m_progress.throwIfCancelled();
        std::vector<std::pair<ValueId, ValueType>> before;
        for (const ValueId output : node.outputs) {
            if (output != noId && !graph.values[output].constant)
                before.emplace_back(output, graph.values[output].type);
        }
        inferrer.infer(graph, place, [&](const std::string& name, const Types& /*inputs*/) -> const Graph& {
            return m_targets[node.find<Subgraph>(name)->graph].graph;
        });
        for (auto& [output, type] : before) {
            Value& value = graph.values[output];
            complete(output, std::exchange(value.type, std::move(type)));
            if (value.constant && value.type.dims() != value.constant->dims())
                value.constant.reset();
            if (value.constant)
                foldedNow.push_back(output);
        }
    }
    for (const ValueId value : foldedNow)
        graph.values[value].constant.reset();
}

} // namespace opscope::working
