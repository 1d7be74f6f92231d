#include "ops/working/forward_pass.h"

#include "ir/traversal.h"
#include "ops/schema/catalogue.h"

#include <algorithm>

namespace opscope::working {
namespace {

constexpr int maxWarnings = 5;

} // namespace

ForwardPass::ForwardPass(const Model& model, Provenance provenance, const Ports& ports, const Progress& progress,
                         Rigor rigor)
    : m_model(model), m_provenance(provenance), m_ports(ports), m_progress(progress), m_rigor(rigor), m_inliner(model) {
    if (const auto opset = model.opsets.find(""); opset != model.opsets.end())
        m_identityOpset = static_cast<int32_t>(std::clamp<int64_t>(opset->second, 1, INT32_MAX));
}

WorkingModel ForwardPass::build() {
    m_inliner.checkExpansion();
    Graph& graph = addTarget();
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
        m_marker.markInput(graph.values.back().type);
        graph.values.back().constant = port.constant;
    }
    graph.outputs = copyGraph(frame, m_ports.outputs, cuts);
    addDeclaredSizes();
    return finish();
}

WorkingModel ForwardPass::finish() {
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
        m_result.provedPartials.push_back(target.inferrer.takePartials());
    }
    if (m_hasInlined)
        dropUnreadNodes(working, m_result.faults);
    if (const int64_t more = m_warningCount - maxWarnings; more > 0)
        m_result.warnings << fill(Text::tr("Further warnings about shapes and constants: %1."), more);
    return std::move(m_result);
}

Graph& ForwardPass::addTarget() {
    Target& target = m_targets.emplace_back();
    target.inferrer = Inferrer(m_rigor);
    return target.graph;
}

void ForwardPass::warn(const QString& warning) {
    if (!warning.isEmpty() && ++m_warningCount <= maxWarnings)
        m_result.warnings << warning;
}

void ForwardPass::standFor(Frame& frame, ValueId source, ValueId id) {
    const Value& original = sourceOf(frame).values[source];
    Value& value = graphOf(frame).values[id];
    value.name = frame.scope.empty() ? original.name : freshName(frame.scope + original.name);
    value.source = m_provenance == Provenance::Source ? ValueRef{frame.source, source} : original.source;
    link(frame, source, id);
}

void ForwardPass::link(Frame& frame, ValueId source, ValueId id) {
    frame.values[source] = id;
    const ValueRef original =
        m_provenance == Provenance::Source ? ValueRef{frame.source, source} : sourceOf(frame).values[source].source;
    if (original.isValid() && id != noId)
        m_result.standIns.emplace_back(original, ValueRef{frame.target, id});
}

ValueId ForwardPass::addValue(Frame& frame, ValueId source) {
    const ValueId id = graphOf(frame).addValue({});
    standFor(frame, source, id);
    return id;
}

void ForwardPass::addConstant(Frame& frame, ValueId source, const Tensor& constant) {
    const ValueId id = addValue(frame, source);
    Value& value = graphOf(frame).values[id];
    value.type = ValueType::tensor(constant.type(), constant.dims());
    value.constant = constant;
}

ValueId ForwardPass::capture(ValueRef value, GraphId into) {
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

ValueId ForwardPass::read(Frame& frame, ValueId source) {
    if (source == noId)
        return noId;
    if (frame.values[source])
        return *frame.values[source];
    const Value& original = sourceOf(frame).values[source];
    if (original.constant) {
        addConstant(frame, source, *original.constant);
    } else if (original.outer != noId && frame.outer) {
        link(frame, source, capture({frame.outer->target, read(*frame.outer, original.outer)}, frame.target));
    } else {
        throw Error(Text::tr("`%1` is read, but no node, input or initializer defines it."), original.name);
    }
    return *frame.values[source];
}

std::vector<ValueId> ForwardPass::copyGraph(Frame& frame, const std::vector<ValueId>& outputs,
                                            const std::vector<ValueId>& cuts) {
    const Graph& source = sourceOf(frame);
    const std::vector<NodeId> order = m_inliner.orderOf(frame);
    const std::vector<bool> needed = nodesFeeding(source, outputs, cuts);
    for (size_t done = 0; done < order.size(); ++done) {
        if (frame.depth == 0 && done % 4096 == 0)
            m_progress.report(Text::tr("Inferring shapes"), double(done) / double(order.size()));
        m_progress.throwIfCancelled();
        if (needed[order[done]])
            copyNode(frame, order[done]);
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

Origin ForwardPass::originOf(const Frame& frame, NodeId id) const {
    Origin origin = m_provenance == Provenance::Source ? Origin{{frame.source, id}} : sourceOf(frame).nodes[id].origin;
    origin.insert(origin.end(), frame.callSites.begin(), frame.callSites.end());
    return origin;
}

std::string ForwardPass::freshName(const std::string& wanted) {
    if (!m_names)
        m_names.emplace().takeValueNames(m_model);
    return m_names->make(wanted);
}

void ForwardPass::copyNode(Frame& frame, NodeId id) {
    const Node& source = sourceOf(frame).nodes[id];
    if (inlineNode(frame, id) || (source.is("Loop") && unrollLoop(frame, id)))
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
        if (const BoundAttribute bound = m_inliner.bind(frame, attribute); bound.value)
            node.attributes.push_back({attribute.name, *bound.value});
    }
    addNode(frame, source, source.outputs, std::move(node));
}

void ForwardPass::addNode(Frame& frame, const Node& source, const std::vector<ValueId>& outputs, Node node) {
    Graph& graph = graphOf(frame);
    for (const ValueId output : outputs) {
        if (output == noId)
            node.outputs.push_back(noId);
        else if (frame.values[output]) // The graph is cut there, but the node is needed for another output.
            node.outputs.push_back(graph.addValue({.name = freshName(sourceOf(frame).values[output].name)}));
        else
            node.outputs.push_back(addValue(frame, output));
    }
    const NodeRef ref{frame.target, graph.addNode(std::move(node))};
    const Findings findings = graph.nodes[ref.node].subgraphs().empty()
                                  ? m_targets[ref.graph].inferrer.infer(graph, ref.node)
                                  : inferWithSubgraphs(frame, source, ref);
    warn(findings.warning);
    if (!findings.fault.isEmpty())
        m_result.faults.push_back({ref, withoutMarks(findings.fault), findings.cause});
    const Node& added = graph.nodes[ref.node];
    m_marker.markResults(graph, added);
    for (size_t i = 0; i < outputs.size(); ++i) {
        if (outputs[i] == noId)
            continue;
        // Of an unknown operator's result there is nothing to know but the declaration.
        const ValueType& declared = sourceOf(frame).values[outputs[i]].type;
        declare(m_targets[ref.graph], added.outputs[i], declared, declared.shape && !findOnnxSchema(added));
    }
}

} // namespace opscope::working

namespace opscope {

WorkingModel makeWorkingModel(const Model& model, Provenance provenance, const Ports& ports, const Progress& progress,
                              Rigor rigor) {
    return working::ForwardPass(model, provenance, ports, progress, rigor).build();
}

} // namespace opscope
