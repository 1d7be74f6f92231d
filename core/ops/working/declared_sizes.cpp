// The second look at a finished working graph, which puts its types in the file's symbols and fills their gaps from
// what the file declares. By then all folding is done, so no constant rests on a declaration or on a shared symbol.

#include "ops/declared_types.h"
#include "ops/schema/catalogue.h"
#include "ops/working/forward_pass.h"
#include "ops/working/shown_sizes.h"

#include <algorithm>
#include <set>

namespace opscope::working {
namespace {

bool isOpen(const ValueType& type) {
    return type.other || !type.shape || !std::ranges::all_of(*type.shape, &Dim::isKnown);
}

/// Whether the operator is known, and so are the shapes of its inputs.
bool isUnderstood(const Graph& graph, const Node& node) {
    return findSchema(node) && std::ranges::all_of(node.inputs, [&](ValueId input) {
               const ValueType* type = input == noId ? nullptr : &graph.values[input].type;
               return !type || type->other || (type->shape && std::ranges::none_of(*type->shape, &Dim::isUnknown));
           });
}

/// A symbol that is no identifier may be an expression of the others.
bool sharesSymbols(const Ports& ports) {
    std::set<std::string_view> seen;
    return std::ranges::any_of(ports.inputs, [&](const InputPort& port) {
        return port.type.shape && std::ranges::any_of(*port.type.shape, [&](const Dim& dim) {
                   return !dim.symbol.empty() && (!seen.insert(dim.symbol).second || !isIdentifier(dim.symbol));
               });
    });
}

/// Whether inferring again can tell more of the values that come after a declared or a forgotten size.
bool hasMoreToTell(const Target& target) {
    const Graph& graph = target.graph;
    const std::set<ValueId> outputs(graph.outputs.begin(), graph.outputs.end());
    const auto isInner = [&](const auto& entry) { return graph.parent.isValid() || !outputs.contains(entry.first); };
    const auto isRead = [&](const Node& node) {
        return std::ranges::any_of(node.inputs, [&](ValueId input) { return target.declared.contains(input); });
    };
    return target.inferrer.hasForgotten() ||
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
    bool isAnyOpen = false;
    bool hasSequence = false;
    for (GraphId id = 0; id < std::ssize(m_targets); ++id) {
        std::vector<Value>& values = m_targets[id].graph.values;
        for (ValueId value = 0; value < std::ssize(values); ++value) {
            if (ValueType& type = values[value].type; isOpen(type)) {
                const ValueType& proved = m_result.provedTypes[id].emplace(value, std::move(type)).first->second;
                type = {.element = proved.element, .other = proved.other};
                isAnyOpen = true;
                hasSequence = hasSequence || proved.other;
            }
        }
    }
    if (!isAnyOpen)
        return;

    ShownSizes shown(m_model, m_ports);
    Graph& main = m_targets[mainGraph].graph;
    const auto& proved = m_result.provedTypes[mainGraph];
    for (size_t place = 0; place < main.inputs.size(); ++place) {
        if (const auto open = proved.find(main.inputs[place]); open != proved.end())
            main.values[open->first].type =
                shown.ofInput(m_ports.inputs[place], {mainGraph, open->first}, open->second);
    }
    m_infersAgain = hasSequence || sharesSymbols(m_ports) || std::ranges::any_of(m_targets, hasMoreToTell);
    addDeclaredSizes(mainGraph, {}, shown);

    // An input keeps the file's words, even where they were read as an expression.
    for (size_t place = 0; place < main.inputs.size(); ++place) {
        const std::optional<Shape>& declared = m_ports.inputs[place].type.shape;
        for (size_t axis = 0; declared && axis < declared->size(); ++axis) {
            if (!(*declared)[axis].symbol.empty())
                (*main.values[main.inputs[place]].type.shape)[axis] = (*declared)[axis];
        }
    }
    for (Target& target : m_targets) {
        for (Value& value : target.graph.values)
            shown.setMadeSymbolsApart(value.type);
    }
    m_result.symbols = shown.takeSymbols();
}

void ForwardPass::addDeclaredSizes(GraphId id, const Inferrer& outer, ShownSizes& shown) {
    Target& target = m_targets[id];
    Graph& graph = target.graph;
    const auto& proved = m_result.provedTypes[id];
    // `maker` is null for a subgraph's input.
    const auto show = [&](ValueId value, const ValueType* inferred, const Node* maker) {
        const auto open = proved.find(value);
        if (open == proved.end())
            return;
        std::optional<ValueType> type = inferred ? std::nullopt : shown.renamedWhole(open->second);
        if (!type) {
            const auto declared = target.declared.find(value);
            type = shown.of({.value = {id, value},
                             .proved = open->second,
                             .inferred = inferred,
                             .declared = declared == target.declared.end() ? nullptr : declared->second,
                             .isUnderstood = !maker || isUnderstood(graph, *maker)});
        }
        graph.values[value].type = std::move(*type);
    };
    Inferrer inferrer;
    for (const auto& [outerValue, value] : target.captured) {
        graph.values[value].type = m_targets[graph.parent.graph].graph.values[outerValue].type;
        inferrer.capture(value, outer, outerValue);
    }
    const ValueType nothing;
    for (const ValueId input : id == mainGraph ? std::span<ValueId>() : std::span(graph.inputs))
        show(input, &nothing, nullptr);

    std::vector<ValueId> foldedNow; // These serve the shapes after them, and are no constants.
    std::vector<std::pair<ValueId, ValueType>> before;
    for (NodeId place = 0; place < std::ssize(graph.nodes); ++place) {
        const Node& node = graph.nodes[place];
        for (const GraphId subgraph : node.subgraphs())
            addDeclaredSizes(subgraph, inferrer, shown);
        const auto needsLook = [&](ValueId output) {
            if (!m_infersAgain)
                return target.declared.contains(output) && !graph.values[output].constant;
            if (output == noId || graph.values[output].constant)
                return false;
            const std::optional<Dims> dims = graph.values[output].type.dims();
            return !dims || elementCount(*dims) <= smallTensorElements;
        };
        if (std::ranges::none_of(node.outputs, needsLook)) {
            for (const ValueId output : node.outputs)
                show(output, nullptr, &node);
            continue;
        }
        m_progress.throwIfCancelled();
        before.clear();
        for (const ValueId output : node.outputs) {
            if (output != noId && !graph.values[output].constant)
                before.emplace_back(output, graph.values[output].type);
        }
        inferrer.infer(graph, place, [&](const std::string& name, const Types& /*inputs*/) -> const Graph& {
            return m_targets[node.find<Subgraph>(name)->graph].graph;
        });
        for (auto& [output, type] : before) {
            Value& value = graph.values[output];
            ValueType inferred = std::exchange(value.type, std::move(type));
            if (node.input(0) != noId && graph.values[node.input(0)].type.other)
                shown.keepInputSizes(inferred);
            show(output, &inferred, &node);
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
