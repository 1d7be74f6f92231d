#include "analyze/working_model.h"

#include "analyze/declared_types.h"
#include "analyze/inferrer.h"
#include "analyze/inlining.h"
#include "graph/traversal.h"

#include <algorithm>
#include <deque>

namespace opscope {
namespace {

constexpr int mostWarnings = 5;
constexpr size_t longestScope = 200;

/// A working graph under construction.
struct Target {
    Graph graph;
    Inferrer inferrer;
    std::unordered_map<ValueId, ValueId> captured; ///< By the value of the enclosing graph.
};

/// One visit to a graph of the given model: the main graph, a subgraph, or a function's body at one call.
struct Frame {
    GraphId source = mainGraph;
    GraphId target = mainGraph;
    int depth = 0;
    Frame* outer = nullptr;  ///< Where captured values come from.
    Frame* caller = nullptr; ///< Inside a function: the frame of `call`.
    const Node* call = nullptr;
    Origin callSites;
    std::string scope; ///< Put before names; empty unless inlined.
    /// By source value. Nothing until it is met, and noId for an input that the call omits.
    std::vector<std::optional<ValueId>> values;
};

/// An attribute with its references resolved, and the frame whose values its subgraphs see.
struct BoundAttribute {
    const AttributeValue* value = nullptr;
    Frame* frame = nullptr;
};

/// Recurses into calls and subgraphs, to a limited depth.
class Builder {
public:
    Builder(const Model& model, Provenance provenance, const Ports& ports, const Progress& progress)
        : m_model(model), m_provenance(provenance), m_ports(ports), m_progress(progress), m_names(model) {
        for (const Function& function : model.functions)
            m_functions.emplace(function.body, &function);
    }

    WorkingModel build() {
        checkExpansion(m_model);
        Graph& graph = m_targets.emplace_back().graph;
        graph.name = m_model.main().name;
        graph.nodes.reserve(m_model.main().nodes.size());
        graph.values.reserve(m_model.main().values.size());
        Frame frame;
        frame.values.resize(m_model.main().values.size());
        std::vector<ValueId> cuts;
        for (const InputPort& port : m_ports.inputs) {
            cuts.push_back(port.value);
            graph.inputs.push_back(addValue(frame, port.value));
            graph.values.back().type = port.type;
            graph.values.back().constant = port.constant;
        }
        graph.outputs = copyGraph(frame, m_ports.outputs, cuts);
        return finish();
    }

private:
    WorkingModel finish() {
        Model& working = m_result.model;
        working = {.formatVersion = m_model.formatVersion, .opsets = m_model.opsets, .files = m_model.files};
        for (const Function& function : m_model.functions)
            working.opsets.insert(function.opsets.begin(), function.opsets.end());
        working.graphs.clear();
        for (Target& target : m_targets) {
            // The results of a call got the caller's names only after subgraphs had captured them.
            for (const auto& [outer, inner] : target.captured)
                target.graph.values[inner].name = working.graphs[target.graph.parent.graph].values[outer].name;
            working.graphs.push_back(std::move(target.graph));
        }
        if (m_hasInlined)
            dropUnreadNodes(working, m_result.faults);
        if (const int64_t more = m_warningCount - mostWarnings; more > 0)
            m_result.warnings << fill(Text::tr("Further warnings about shapes and constants: %1."), more);
        return std::move(m_result);
    }

    void warn(const QString& warning) {
        if (!warning.isEmpty() && ++m_warningCount <= mostWarnings)
            m_result.warnings << warning;
    }

    const Graph& sourceOf(const Frame& frame) const { return m_model.graphs[frame.source]; }
    Graph& graphOf(const Frame& frame) { return m_targets[frame.target].graph; }

    /// Makes a working value stand for a value of the frame, under that one's name.
    void standFor(Frame& frame, ValueId source, ValueId id) {
        const Value& original = sourceOf(frame).values[source];
        Value& value = graphOf(frame).values[id];
        value.name = frame.scope.empty() ? original.name : m_names.make(frame.scope + original.name);
        value.source = m_provenance == Provenance::Source ? ValueRef{frame.source, source} : original.source;
        link(frame, source, id);
    }

    void link(Frame& frame, ValueId source, ValueId id) {
        frame.values[source] = id;
        const ValueRef original =
            m_provenance == Provenance::Source ? ValueRef{frame.source, source} : sourceOf(frame).values[source].source;
        if (original.isValid() && id != noId)
            m_result.standIns.emplace_back(original, ValueRef{frame.target, id});
    }

    ValueId addValue(Frame& frame, ValueId source) {
        const ValueId id = graphOf(frame).addValue({});
        standFor(frame, source, id);
        return id;
    }

    /// The value of the working graph `into` that stands for one of that graph or of an enclosing one.
    ValueId capture(ValueRef value, GraphId into) {
        if (value.graph == into || !value.isValid())
            return value.value;
        Target& target = m_targets[into];
        const ValueId outer = capture(value, target.graph.parent.graph);
        const auto [entry, isNew] = target.captured.try_emplace(outer);
        if (isNew) {
            const Target& parent = m_targets[target.graph.parent.graph];
            entry->second = target.graph.addValue(parent.graph.values[outer]);
            target.graph.values.back().producer = noId;
            target.graph.values.back().outer = outer;
            target.inferrer.capture(entry->second, parent.inferrer, outer);
        }
        return entry->second;
    }

    /// Initializers and captured values are brought in when they are first read.
    ValueId read(Frame& frame, ValueId source) {
        if (source == noId)
            return noId;
        if (frame.values[source])
            return *frame.values[source];
        const Value& original = sourceOf(frame).values[source];
        if (original.constant) {
            Value& value = graphOf(frame).values[addValue(frame, source)];
            value.type = ValueType::tensor(original.constant->type(), original.constant->dims());
            value.constant = original.constant;
        } else if (original.outer != noId && frame.outer) {
            link(frame, source, capture({frame.outer->target, read(*frame.outer, original.outer)}, frame.target));
        } else {
            throw Error(Text::tr("`%1` is read, but no node, input or initializer defines it."), original.name);
        }
        return *frame.values[source];
    }

    std::vector<ValueId> copyGraph(Frame& frame, const std::vector<ValueId>& outputs,
                                   const std::vector<ValueId>& cuts = {}) {
        const Graph& source = sourceOf(frame);
        const NodeOrder order = sortNodes(source);
        if (order.onCycle != noId)
            throw Error(Text::tr("The graph has a cycle through the node `%1`."),
                        displayName(source, source.nodes[order.onCycle]));
        const std::vector<bool> needed = neededNodes(source, outputs, cuts);
        for (size_t done = 0; done < order.nodes.size(); ++done) {
            if (frame.depth == 0 && done % 4096 == 0)
                m_progress.report(Text::tr("Inferring shapes"), double(done) / double(order.nodes.size()));
            m_progress.throwIfCancelled();
            if (needed[order.nodes[done]])
                copyNode(frame, order.nodes[done]);
        }
        std::vector<ValueId> results;
        for (const ValueId output : outputs) {
            results.push_back(read(frame, output));
            if (results.back() == noId && output != noId)
                throw Error(Text::tr("`%1` is read, but no node, input or initializer defines it."),
                            source.values[output].name);
        }
        return results;
    }

    /// The value is null for a reference to an attribute that is neither given nor has a default.
    BoundAttribute bind(Frame& frame, const Attribute& attribute) const {
        const auto* reference = std::get_if<AttributeReference>(&attribute.value);
        if (!reference)
            return {&attribute.value, &frame};
        if (!frame.call)
            return {};
        if (const Attribute* given = frame.call->attribute(reference->name)) {
            if (const BoundAttribute bound = bind(*frame.caller, *given); bound.value)
                return bound;
        }
        const std::vector<Attribute>& defaults = m_functions.at(frame.call->function)->attributes;
        const auto found = std::ranges::find(defaults, reference->name, &Attribute::name);
        if (found == defaults.end() || std::holds_alternative<std::monostate>(found->value))
            return {};
        return {&found->value, frame.caller};
    }

    Origin originOf(const Frame& frame, NodeId id) const {
        Origin origin =
            m_provenance == Provenance::Source ? Origin{{frame.source, id}} : sourceOf(frame).nodes[id].origin;
        origin.insert(origin.end(), frame.callSites.begin(), frame.callSites.end());
        return origin;
    }

    /// A frame for a graph that `frame` enters, which sees the values and the attributes of `seen`.
    Frame enter(const Frame& frame, GraphId source, Frame& seen) {
        checkNesting(frame.depth + 1);
        checkInlinedCount((m_enteredNodes += std::ssize(m_model.graphs[source].nodes) + 1));
        return {.source = source,
                .target = frame.target,
                .depth = frame.depth + 1,
                .outer = &seen,
                .caller = seen.caller,
                .call = seen.call,
                .callSites = frame.callSites,
                .scope = frame.scope,
                .values = std::vector<std::optional<ValueId>>(m_model.graphs[source].values.size())};
    }

    void copyNode(Frame& frame, NodeId id) {
        const Node& source = sourceOf(frame).nodes[id];
        if (source.function != noId && inlineCall(frame, id))
            return;
        if (source.is("If") && inlineBranch(frame, id))
            return;
        Node node{.name = source.name.empty() ? std::string() : frame.scope + source.name,
                  .op = source.op,
                  .domain = source.domain,
                  .opset = source.opset,
                  .origin = originOf(frame, id)};
        node.inputs.reserve(source.inputs.size());
        for (const ValueId input : source.inputs)
            node.inputs.push_back(read(frame, input));
        node.attributes.reserve(source.attributes.size());
        for (const Attribute& attribute : source.attributes) {
            if (const BoundAttribute bound = bind(frame, attribute); bound.value)
                node.attributes.push_back({attribute.name, *bound.value});
        }
        addNode(frame, source, source.outputs, std::move(node));
    }

    void addNode(Frame& frame, const Node& source, const std::vector<ValueId>& outputs, Node node) {
        Graph& graph = graphOf(frame);
        for (const ValueId output : outputs) {
            if (output == noId)
                node.outputs.push_back(noId);
            else if (frame.values[output]) // The graph is cut there, but the node is needed for another output.
                node.outputs.push_back(graph.addValue({.name = m_names.make(sourceOf(frame).values[output].name)}));
            else
                node.outputs.push_back(addValue(frame, output));
        }
        const NodeRef ref{frame.target, graph.addNode(std::move(node))};
        const Findings findings = graph.nodes[ref.node].subgraphs().empty()
                                      ? m_targets[ref.graph].inferrer.infer(graph, ref.node)
                                      : inferWithSubgraphs(frame, source, ref);
        warn(findings.warning);
        if (!findings.fault.isEmpty())
            m_result.faults.push_back({ref, findings.fault});
        for (size_t i = 0; i < outputs.size(); ++i) {
            if (outputs[i] != noId)
                declare(graph.values[graph.nodes[ref.node].outputs[i]], sourceOf(frame).values[outputs[i]].type);
        }
    }

    void declare(Value& value, const ValueType& declared) {
        if (!mergeDeclared(value.type, declared, m_ports))
            warn(fill(Text::tr("`%1` is declared as %2 but computed as %3; the latter is used."), value.name,
                      declared.text(), value.type.text()));
    }

    /// False if the call has more inputs or outputs than the function.
    bool inlineCall(Frame& frame, NodeId id) {
        const Node& call = sourceOf(frame).nodes[id];
        const Graph& body = m_model.graphs[call.function];
        if (call.inputs.size() > body.inputs.size() || call.outputs.size() > body.outputs.size())
            return false;
        Frame inner = enter(frame, call.function, frame);
        inner.outer = nullptr;
        inner.caller = &frame;
        inner.call = &call;
        for (size_t i = 0; i < body.inputs.size(); ++i)
            link(inner, body.inputs[i], read(frame, call.input(i)));
        inlineGraph(frame, id, inner);
        return true;
    }

    /// False unless the condition is constant.
    bool inlineBranch(Frame& frame, NodeId id) {
        const Node& node = sourceOf(frame).nodes[id];
        const ValueId condition = read(frame, node.input(0));
        const std::optional<Tensor> constant =
            condition == noId ? std::nullopt : graphOf(frame).values[condition].constant;
        if (!constant || !isAtHand(*constant) || constant->count() != 1)
            return false;
        const Attribute* attribute = node.attribute(constant->ints()[0] != 0 ? "then_branch" : "else_branch");
        const BoundAttribute bound = attribute ? bind(frame, *attribute) : BoundAttribute();
        const auto* branch = std::get_if<Subgraph>(bound.value);
        if (!branch || m_model.graphs[branch->graph].outputs.size() != node.outputs.size())
            return false;
        Frame inner = enter(frame, branch->graph, *bound.frame);
        inlineGraph(frame, id, inner);
        return true;
    }

    /// Puts the graph of `inner` in the place of a node.
    void inlineGraph(Frame& frame, NodeId id, Frame& inner) {
        const Node& site = sourceOf(frame).nodes[id];
        m_hasInlined = true;
        inner.callSites = originOf(frame, id);
        inner.scope = frame.scope + displayName(sourceOf(frame), site) + '/';
        inner.scope.erase(0, inner.scope.size() - std::min(inner.scope.size(), longestScope));
        std::vector<ValueId> wanted;
        for (size_t i = 0; i < site.outputs.size(); ++i)
            wanted.push_back(site.outputs[i] == noId ? noId : sourceOf(inner).outputs[i]);

        Graph& graph = graphOf(frame);
        const auto firstNode = static_cast<NodeId>(graph.nodes.size());
        const std::vector<ValueId> results = copyGraph(inner, wanted);
        std::unordered_set<ValueId> renamed;
        for (size_t i = 0; i < results.size(); ++i) {
            const ValueId output = site.outputs[i];
            if (output == noId || frame.values[output])
                continue;
            if (graph.values[results[i]].producer >= firstNode && renamed.insert(results[i]).second) {
                standFor(frame, output, results[i]);
                declare(graph.values[results[i]], sourceOf(frame).values[output].type);
            } else {
                const auto opset = m_model.opsets.find("");
                addNode(frame, site, {output},
                        {.op = "Identity",
                         .opset = opset == m_model.opsets.end() ? 1 : static_cast<int32_t>(opset->second),
                         .inputs = {results[i]},
                         .origin = inner.callSites});
            }
        }
    }

    /// A subgraph's inputs take their declared types only where `types` says nothing.
    GraphId copySubgraph(Frame& frame, NodeRef parent, GraphId source, Frame& seen, const Types& types) {
        Frame inner = enter(frame, source, seen);
        inner.target = static_cast<GraphId>(m_targets.size());
        Graph& graph = m_targets.emplace_back().graph;
        graph.name = sourceOf(inner).name;
        graph.parent = parent;
        for (const ValueId input : sourceOf(inner).inputs) {
            const size_t place = graph.inputs.size();
            const Value& original = sourceOf(inner).values[input];
            if (original.constant && place >= types.size())
                continue;
            const bool isGiven =
                place < types.size() && (types[place].other || types[place].element != ElementType::Undefined);
            graph.inputs.push_back(addValue(inner, input));
            graph.values.back().type = isGiven ? types[place] : plainType(original.type);
        }
        graph.outputs = copyGraph(inner, sourceOf(inner).outputs);
        return inner.target;
    }

    /// Forgets the working graphs from `first` on.
    void discardGraphs(GraphId first) {
        m_targets.resize(first);
        std::erase_if(m_result.faults, [&](const NodeFault& fault) { return fault.node.graph >= first; });
        // What a discarded graph brought into the graphs around it stays.
        auto& standIns = m_result.standIns;
        const auto isDiscarded = [&](const auto& pair) { return pair.second.graph >= first; };
        standIns.erase(std::remove_if(standIns.begin() + m_standInsBefore[first], standIns.end(), isDiscarded),
                       standIns.end());
    }

    Findings inferWithSubgraphs(Frame& frame, const Node& source, NodeRef ref) {
        Graph& graph = graphOf(frame);
        std::map<std::string, GraphId> copied;
        const auto copy = [&](const std::string& name, GraphId subgraph, const Types& types) {
            m_standInsBefore[static_cast<GraphId>(m_targets.size())] = std::ssize(m_result.standIns);
            return copySubgraph(frame, ref, subgraph, *boundNamed(frame, source, name).frame, types);
        };
        // An error in a subgraph is the model's, and must not be taken for a fault of this node.
        std::exception_ptr failure;
        const SubgraphAnalyzer analyzer = [&](const std::string& name, const Types& inputs) {
            Types outputs;
            try {
                if (const auto earlier = copied.find(name); earlier != copied.end())
                    discardGraphs(earlier->second);
                const GraphId id = copied[name] = copy(name, graph.nodes[ref.node].find<Subgraph>(name)->graph, inputs);
                for (const ValueId output : m_targets[id].graph.outputs)
                    outputs.push_back(m_targets[id].graph.values[output].type);
            } catch (...) {
                failure = failure ? failure : std::current_exception();
            }
            return outputs;
        };
        const Findings findings = m_targets[ref.graph].inferrer.infer(graph, ref.node, analyzer);
        if (failure)
            std::rethrow_exception(failure);

        Node& node = graph.nodes[ref.node];
        for (Attribute& attribute : node.attributes) {
            if (auto* one = std::get_if<Subgraph>(&attribute.value)) {
                const auto done = copied.extract(attribute.name);
                one->graph = done ? done.mapped() : copy(attribute.name, one->graph, {});
            } else if (auto* many = std::get_if<std::vector<Subgraph>>(&attribute.value)) {
                for (Subgraph& each : *many)
                    each.graph = copy(attribute.name, each.graph, {});
            }
        }
        noteCaptures(node);
        return findings;
    }

    BoundAttribute boundNamed(Frame& frame, const Node& source, const std::string& name) const {
        const BoundAttribute bound = bind(frame, *source.attribute(name));
        if (!bound.frame)
            throw Error(Text::tr("A %1 node has the attribute `%2` twice."), source.op, name);
        return bound;
    }

    void noteCaptures(Node& node) const {
        for (const GraphId subgraph : node.subgraphs()) {
            for (const auto& [outer, inner] : m_targets[subgraph].captured)
                node.captures.push_back(outer);
        }
        std::ranges::sort(node.captures);
        node.captures.erase(std::ranges::unique(node.captures).begin(), node.captures.end());
    }

    const Model& m_model;
    Provenance m_provenance;
    const Ports& m_ports;
    const Progress& m_progress;
    std::unordered_map<GraphId, const Function*> m_functions;
    FreshNames m_names;
    std::deque<Target> m_targets; ///< By working graph. A deque, so that references outlive additions.
    std::unordered_map<GraphId, int64_t> m_standInsBefore;
    WorkingModel m_result;
    int64_t m_enteredNodes = 0;
    int64_t m_warningCount = 0;
    bool m_hasInlined = false;
};

} // namespace

WorkingModel makeWorkingModel(const Model& model, Provenance provenance, const Ports& ports, const Progress& progress) {
    return Builder(model, provenance, ports, progress).build();
}

} // namespace opscope
