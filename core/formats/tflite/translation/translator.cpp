#include "formats/tflite/translation/translator.h"

#include "formats/mapped.h"
#include "formats/tflite/translation/operators.h"
#include "formats/tflite/translation/untranslated.h"
#include "ir/traversal.h"
#include "ops/inliner.h"

#include <algorithm>

namespace opscope::tflite::translation {
namespace {

constexpr std::string_view planarEnding = "/nchw";
constexpr std::string_view realEnding = "/real";

const Translate* findTranslation(const Node& node) {
    static const auto byName = [] {
        Operators all = arithmeticOperators();
        all.merge(layerOperators());
        all.merge(movingOperators());
        all.emplace(detectionPostProcess, detections);
        return all;
    }();
    const auto found = byName.find(node.op);
    return found == byName.end() || isCustom(node) != (node.op == detectionPostProcess) ? nullptr : &found->second;
}

/// Makes `type` as general as it must be to cover `other` too. Returns whether that changed it.
bool widenToCover(ValueType& type, const ValueType& other) {
    if (!type.shape)
        return false;
    const std::vector<Dim> before = *type.shape;
    if (!other.shape || other.shape->size() != before.size()) {
        type.shape.reset();
        return true;
    }
    for (size_t axis = 0; axis < before.size(); ++axis) {
        if (before[axis] != (*other.shape)[axis])
            (*type.shape)[axis] = {};
    }
    return *type.shape != before;
}

/// An ONNX graph that is being made.
struct Scope : tf::TranslatedGraph {
    GraphId id = mainGraph;
};

/// Where the nodes of a source graph go, and who has called it.
struct Site {
    Scope& scope;
    Origin origin; ///< Of the caller.
    int depth = 0;

    Site within(Scope& inner) const { return {inner, origin, depth}; }
};

/// Recurses into subgraphs, to a limited depth.
class Translator {
public:
    Translator(const Model& source, const Progress& progress)
        : m_source(source), m_progress(progress), m_inliner(source), m_opset(opsetFor(source)) {
        for (const Graph& graph : source.graphs)
            m_result.values.emplace_back(graph.values.size());
        m_result.model = {.opsets = {{"", m_opset}}, .graphs = {}, .files = source.files};
    }

    Translation run(const Ports& ports) && {
        Scope scope = newScope(mainGraph);
        Values given;
        for (const InputPort& port : ports.inputs) {
            given.push_back(scope.graph.addValue({.type = port.type, .constant = port.constant}));
            if (!port.constant)
                scope.graph.inputs.push_back(given.back());
        }
        const Values results = visit({scope}, mainGraph, mapped(ports.inputs, &InputPort::value), given, ports.outputs);
        for (size_t i = 0; i < results.size(); ++i)
            addMainOutput(scope, ports.outputs[i], results[i]);
        noteOtherForms(scope);
        reshapeWhereOrderStays(scope);
        m_result.model.main() = std::move(scope.graph);
        nameValues();
        return std::move(m_result);
    }

private:
    Scope newScope(GraphId source) {
        Scope scope;
        scope.opset = m_opset;
        scope.id = static_cast<GraphId>(m_result.model.graphs.size());
        scope.graph.name = m_source.graphs[source].name.empty() ? "main" : m_source.graphs[source].name;
        m_result.model.graphs.emplace_back();
        return scope;
    }

    ValueId copyOf(Scope& scope, ValueId value, const Origin& origin) const {
        const ValueId copy =
            scope.graph.addValue({.name = scope.graph.values[value].name, .type = scope.graph.values[value].type});
        scope.graph.addNode(
            {.op = "Identity", .opset = m_opset, .inputs = {value}, .outputs = {copy}, .origin = origin});
        return copy;
    }

    /// An output has the source's name, so it must be a value of its own, or the very input that it is.
    void addMainOutput(Scope& scope, ValueId source, ValueId result) {
        Graph& graph = scope.graph;
        const ValueRef ref{mainGraph, source};
        const bool isTaken = !m_outputs.insert(result).second;
        const bool isItsOwnInput = graph.values[result].source == ref && !graph.values[result].constant;
        if (isTaken || (graph.values[result].producer == noId && !isItsOwnInput)) {
            const NodeId producer = m_source.main().values[source].producer;
            if (graph.values[result].constant)
                graph.values[result].source = {};
            result = copyOf(scope, result, producer == noId ? Origin() : Origin{{mainGraph, producer}});
        }
        graph.values[result].name = m_source.value(ref).name;
        graph.values[result].source = ref;
        if (!isTaken)
            m_result.values[mainGraph][source] = {mainGraph, result};
        graph.outputs.push_back(result);
    }

    /// Between two convolutions only the planar form of a value is computed, and a comparison wants the real one.
    static void noteOtherForms(Scope& scope) {
        Graph& graph = scope.graph;
        const auto note = [&](ValueId form, ValueId of, std::string_view ending) {
            if (graph.values[of].source.isValid() && !graph.values[form].source.isValid() &&
                !graph.values[of].constant) {
                graph.values[form].source = graph.values[of].source;
                graph.values[form].name = graph.values[of].name + std::string(ending);
            }
        };
        for (const Node& node : graph.nodes) {
            if (node.is("Transpose") && node.intsOr("perm") == Dims{0, 2, 3, 1})
                note(node.input(0), node.output(0), planarEnding);
        }
        std::unordered_set<ValueId> isNoted;
        for (const Node& node : graph.nodes) {
            if (node.is("DequantizeLinear") && isNoted.insert(node.input(0)).second)
                note(node.output(0), node.input(0), realEnding);
        }
    }

    /// An image of one channel, or of one pixel, is the same in both layouts.
    static void reshapeWhereOrderStays(Scope& scope) {
        Graph& graph = scope.graph;
        for (Node& node : graph.nodes) {
            if (!node.is("Transpose") || !graph.values[node.input(0)].type.shape)
                continue;
            const Dims sizes = mapped(*graph.values[node.input(0)].type.shape, &Dim::size);
            const Dims order = node.intsOr("perm");
            if (!keepsOrder(sizes, order) || std::ranges::count(sizes, -1) > 1 || std::ranges::count(sizes, 0) > 0)
                continue;
            const Dims shape = mapped(order, [&](int64_t axis) { return sizes[axis]; });
            const Tensor list = Tensor::fromInts({std::ssize(shape)}, shape);
            node.op = "Reshape";
            node.attributes.clear();
            node.inputs.push_back(graph.addValue(
                {.name = node.name + "/shape", .type = ValueType::tensor(list.type(), list.dims()), .constant = list}));
        }
    }

    /// The source's names go to the ports first, and then to the other values that stand for its main graph's.
    void nameValues() {
        std::vector<Graph>& graphs = m_result.model.graphs;
        Graph& main = graphs[mainGraph];
        NamePool names('_', NamePool::Count::ByName);
        std::vector<bool> isNamed(main.values.size());
        const auto claim = [&](ValueId id) { isNamed[id] = isNamed[id] || names.take(main.values[id].name); };
        std::ranges::for_each(main.inputs, claim);
        std::ranges::for_each(main.outputs, claim);
        for (const ValueRef standIn : m_result.values[mainGraph]) {
            if (standIn.isValid() && main.values[standIn.value].source.graph == mainGraph)
                claim(standIn.value);
        }
        for (Graph& graph : graphs) {
            for (ValueId id = 0; id < std::ssize(graph.values); ++id) {
                Value& value = graph.values[id];
                if (value.outer != noId)
                    value.name = graphs[graph.parent.graph].values[value.outer].name;
                else if (&graph != &main || !isNamed[id])
                    value.name = names.make(value.name.empty() ? "value" : value.name);
            }
        }
    }

    void standFor(Scope& scope, ValueRef source, ValueId id) {
        if (ValueRef& first = m_result.values[source.graph][source.value]; !first.isValid())
            first = {scope.id, id};
        Value& value = scope.graph.values[id];
        const Value& original = m_source.value(source);
        if (!value.source.isValid() && value.outer == noId) {
            value.source = source;
            value.name = original.name;
        }
        // ONNX wants the rank of an output, and most translations that of their input.
        if (!value.type.shape && original.type.shape && value.producer != noId)
            value.type.shape.emplace(original.type.shape->size());
    }

    /// Translates what `outputs` need of a source graph in which `inputs` are `given`.
    Values visit(const Site& site, GraphId id, const Values& inputs, const Values& given, const Values& outputs) {
        Inliner::checkNesting(site.depth);
        const Graph& graph = m_source.graphs[id];
        if (site.depth > 0)
            m_inliner.count(std::ssize(graph.nodes) + std::ssize(graph.values) / 8 + 1);
        Values values(graph.values.size(), noId);
        const auto assign = [&](ValueId source, ValueId made) {
            if (source != noId && values[source] == noId) // Otherwise the model is cut there.
                standFor(site.scope, {id, source}, values[source] = made);
        };
        const auto read = [&](ValueId source) {
            if (source == noId)
                return noId;
            if (const std::optional<Tensor>& constant = graph.values[source].constant;
                constant && values[source] == noId)
                assign(source, site.scope.graph.addValue({.type = ValueType::tensor(constant->type(), constant->dims()),
                                                          .constant = constant}));
            return values[source];
        };
        for (size_t i = 0; i < inputs.size(); ++i)
            assign(inputs[i], given[i]);
        for (const NodeId nodeId : neededInOrder(graph, outputs, inputs)) {
            m_progress.throwIfCancelled();
            const Node& node = graph.nodes[nodeId];
            Origin origin = {{id, nodeId}};
            origin.insert(origin.end(), site.origin.begin(), site.origin.end());
            const Values results = visitNode({site.scope, origin, site.depth + 1}, mapped(node.inputs, read));
            for (size_t i = 0; i < results.size(); ++i)
                assign(node.outputs[i], results[i]);
        }
        return mapped(outputs, [&](ValueId output) {
            return read(output) != noId ? values[output] : undefined(site, {id, output});
        });
    }

    /// Nodes on a cycle come last, and are refused for what they lack.
    static std::vector<NodeId> neededInOrder(const Graph& graph, const Values& outputs, const Values& cuts) {
        const std::vector<bool> isNeeded = nodesFeeding(graph, outputs, cuts);
        std::vector<NodeId> order = sortNodes(graph).nodes;
        std::vector<bool> isSorted(graph.nodes.size());
        for (const NodeId id : order)
            isSorted[id] = true;
        for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
            if (!isSorted[id])
                order.push_back(id);
        }
        std::erase_if(order, [&](NodeId id) { return !isNeeded[id]; });
        return order;
    }

    /// An output that no node gives is a variable tensor, which its readers write.
    ValueId undefined(const Site& site, ValueRef ref) {
        const Value& value = m_source.value(ref);
        if (!value.isVariable)
            throw Error(Text::tr("`%1` is read, but no node, input or initializer defines it."), value.name);
        const Node state{.name = value.name, .op = "READ_VARIABLE", .domain = builtinDomain};
        return tf::TranslationContext(site.scope, state, {}, site.origin).standIn({value.type})[0];
    }

    /// `site` has the node's own origin.
    Values visitNode(const Site& site, const Values& inputs) {
        const Graph& graph = m_source.graphs[site.origin.front().graph];
        const Node& node = m_source.node(site.origin.front());
        Verdict verdict{.disposition = Disposition::Folded};
        std::optional<Values> results =
            std::ranges::count(inputs, noId) == 0 ? visitCall(site, node, inputs) : std::nullopt;
        try {
            if (!results) {
                const Translate* translation = findTranslation(node);
                if (!translation)
                    throw Refusal(untranslatedVerdict(graph, node));
                OperatorCall call(site.scope, graph, node, inputs, site.origin);
                results = call.finish((*translation)(call));
            }
        } catch (const Error& error) {
            verdict = verdictOf(error);
            const auto types =
                mapped(inputs, [&](ValueId id) { return id == noId ? ValueType() : site.scope.graph.values[id].type; });
            results = tf::TranslationContext(site.scope, node, inputs, site.origin)
                          .standIn(untranslatedTypes(graph, node, types));
        }
        m_result.settled.push_back({site.origin, std::move(verdict)});
        return *results;
    }

    /// The subgraph that an option names, if it takes and gives so many values; else noId.
    GraphId called(const Node& node, const char* option, size_t inputs, size_t outputs) const {
        const auto* subgraph = node.find<Subgraph>(option);
        const Graph* graph = subgraph ? &m_source.graphs[subgraph->graph] : nullptr;
        return graph && graph->inputs.size() == inputs && graph->outputs.size() == outputs ? subgraph->graph : noId;
    }

    Values inlined(const Site& site, GraphId body, const Values& arguments) {
        return visit(site, body, m_source.graphs[body].inputs, arguments, m_source.graphs[body].outputs);
    }

    /// Nothing unless the node calls subgraphs that fit it.
    std::optional<Values> visitCall(const Site& site, const Node& node, const Values& inputs) {
        const size_t count = node.outputs.size();
        const auto isTruth = [](const ValueType& type) {
            return type.element == ElementType::Bool && elementCount(type.dims().value_or(Dims())) == 1;
        };
        if (isBuiltin(node, "STABLEHLO_COMPOSITE")) {
            if (const GraphId body = called(node, "decomposition_subgraph_index", inputs.size(), count); body != noId)
                return inlined(site, body, inputs);
        } else if (isBuiltin(node, "IF") && !inputs.empty() && isTruth(site.scope.graph.values[inputs[0]].type)) {
            const GraphId yes = called(node, "then_subgraph_index", inputs.size() - 1, count);
            const GraphId no = called(node, "else_subgraph_index", inputs.size() - 1, count);
            if (yes != noId && no != noId)
                return branched(site, inputs[0], {inputs.begin() + 1, inputs.end()}, yes, no);
        } else if (isBuiltin(node, "WHILE") && inputs.size() == count) {
            const GraphId test = called(node, "cond_subgraph_index", count, 1);
            const GraphId body = called(node, "body_subgraph_index", count, count);
            if (test != noId && body != noId && isTruth(m_source.value({test, m_source.graphs[test].outputs[0]}).type))
                return looped(site, inputs, test, body);
        }
        return std::nullopt;
    }

    static ValueId captured(Scope& inner, const Scope& outer, ValueId id, Node& holder) {
        const Value& value = outer.graph.values[id];
        if (value.constant)
            return inner.graph.addValue({.name = value.name, .type = value.type, .constant = value.constant});
        const ValueId own = inner.graph.addValue({.type = value.type, .outer = id});
        inner.inferrer.capture(own, outer.inferrer, id);
        holder.captures.push_back(id);
        return own;
    }

    /// Makes the scope a subgraph of `holder`, which is the next node of `site`'s graph.
    void closeScope(const Site& site, Scope& inner, const Values& results, Node& holder, const char* attribute) {
        std::unordered_set<ValueId> isOutput;
        for (const ValueId result : results) {
            const bool isOwn = inner.graph.values[result].producer != noId && isOutput.insert(result).second;
            inner.graph.outputs.push_back(isOwn ? result : copyOf(inner, result, site.origin));
        }
        inner.graph.parent = {site.scope.id, static_cast<NodeId>(site.scope.graph.nodes.size())};
        holder.attributes.push_back({attribute, Subgraph{inner.id}});
        m_result.model.graphs[inner.id] = std::move(inner.graph);
    }

    Values addHolder(const Site& site, Node holder, const std::vector<ValueType>& types) const {
        std::ranges::sort(holder.captures);
        holder.captures.erase(std::ranges::unique(holder.captures).begin(), holder.captures.end());
        holder.name = m_source.node(site.origin.front()).name;
        holder.opset = m_opset;
        holder.origin = site.origin;
        holder.outputs =
            mapped(types, [&](const ValueType& type) { return site.scope.graph.addValue({.type = type}); });
        return site.scope.graph.nodes[site.scope.graph.addNode(std::move(holder))].outputs;
    }

    static std::vector<ValueType> typesOf(const Scope& scope, const Values& values) {
        return mapped(values, [&](ValueId id) { return scope.graph.values[id].type; });
    }

    Values branched(const Site& site, ValueId condition, const Values& arguments, GraphId yes, GraphId no) {
        if (const std::optional<Tensor>& known = site.scope.graph.values[condition].constant)
            return inlined(site, known->ints().at(0) != 0 ? yes : no, arguments);
        Node holder{.op = "If", .inputs = {condition}};
        std::vector<ValueType> types;
        for (const auto& [attribute, body] : {std::pair{"then_branch", yes}, {"else_branch", no}}) {
            Scope inner = newScope(body);
            Values given;
            for (const ValueId argument : arguments)
                given.push_back(captured(inner, site.scope, argument, holder));
            const Values results = inlined(site.within(inner), body, given);
            if (types.empty())
                types = typesOf(inner, results);
            for (size_t i = 0; i < results.size(); ++i)
                widenToCover(types[i], inner.graph.values[results[i]].type);
            closeScope(site, inner, results, holder, attribute);
        }
        return addHolder(site, std::move(holder), types);
    }

    ValueId goesOn(const Site& site, GraphId test, const Values& state) {
        const ValueId truth = inlined(site, test, state)[0];
        tf::TranslationContext onnx(site.scope, m_source.node(site.origin.front()), {}, site.origin);
        return onnx.rankIfKnown(truth) == 0 ? truth : onnx.reshape(truth, {});
    }

    /// LiteRT tests before each trip, and ONNX after. A loop may change the shapes of what it carries, so its body is
    /// translated again, with those sizes open, until it keeps them.
    Values looped(const Site& site, const Values& state, GraphId test, GraphId body) {
        Node holder{.op = "Loop", .inputs = {noId, goesOn(site, test, state)}};
        holder.inputs.insert(holder.inputs.end(), state.begin(), state.end());
        std::vector<ValueType> types = typesOf(site.scope, state);
        const size_t settledBefore = m_result.settled.size();
        while (true) {
            Scope inner = newScope(body);
            Graph& graph = inner.graph;
            graph.inputs = {graph.addValue({"trip", ValueType::tensor(ElementType::Int64, {})}),
                            graph.addValue({"goes_on", ValueType::tensor(ElementType::Bool, {})})};
            const Values carried = mapped(types, [&](const ValueType& type) { return graph.addValue({.type = type}); });
            graph.inputs.insert(graph.inputs.end(), carried.begin(), carried.end());
            Values results = inlined(site.within(inner), body, carried);
            bool hasWidened = false;
            for (size_t i = 0; i < results.size(); ++i)
                hasWidened = widenToCover(types[i], graph.values[results[i]].type) || hasWidened;
            if (!hasWidened) {
                results.insert(results.begin(), goesOn(site.within(inner), test, results));
                closeScope(site, inner, results, holder, "body");
                return addHolder(site, std::move(holder), types);
            }
            discardGraphs(inner.id);
            m_result.settled.resize(settledBefore);
        }
    }

    void discardGraphs(GraphId first) {
        m_result.model.graphs.resize(first);
        for (std::vector<ValueRef>& standIns : std::span(m_result.values).subspan(1)) {
            m_inliner.count(std::ssize(standIns) / 64);
            std::ranges::replace_if(standIns, [&](ValueRef standIn) { return standIn.graph >= first; }, ValueRef());
        }
    }

    const Model& m_source;
    const Progress& m_progress;
    Inliner m_inliner;
    int32_t m_opset;
    Translation m_result;
    std::unordered_set<ValueId> m_outputs;
};

} // namespace

Translation translate(const Model& source, const Ports& ports, const Progress& progress) {
    progress.report(Text::tr("Translating"));
    return Translator(source, progress).run(ports);
}

bool isUnpackedWeight(const Graph& graph, ValueId id) {
    for (int steps = 0; steps < 2 && graph.values[id].producer != noId; ++steps) {
        const Node& node = graph.nodes[graph.values[id].producer];
        if ((!isBuiltin(node, "DEQUANTIZE") && !isBuiltin(node, "DENSIFY")) || node.input(0) == noId)
            return false;
        id = node.input(0);
    }
    return graph.values[id].constant.has_value();
}

ValueForm formOf(const Value& translated, const Value& source) {
    const auto has = [&](std::string_view ending) {
        return translated.name.find(ending, source.name.size()) != std::string::npos;
    };
    return {has(planarEnding), has(realEnding)};
}

} // namespace opscope::tflite::translation
