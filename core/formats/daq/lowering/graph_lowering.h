// Lowering the nodes of one working graph in order. What each one emits, or why it cannot, is its verdict.
#pragma once

#include "formats/daq/lowering/lowering_context.h"
#include "ops/document.h"

#include <functional>

namespace opscope::convert {

class GraphLowering {
public:
    GraphLowering(DaqProgramBuilder& builder, const Document& document, GraphId graph);

    void bindInput(ValueId input, View view) { m_views[input] = std::move(view); }
    void lowerNodes(const Progress& progress);
    /// Gives an output's view to `store` and returns its operand; noId if a node is refused over it.
    /// Throws Refusal if no node is at fault. The output's own node must not have been refused.
    OperandId storeOutput(ValueId output, const std::function<OperandId(const View&)>& store);

    std::vector<Verdict>& verdicts() { return m_verdicts; }
    const std::vector<Hazards>& hazards() const { return m_hazards; }
    /// The operands that refused nodes would have read. Their layers count as needed.
    const std::vector<OperandId>& looseEnds() const { return m_looseEnds; }

private:
    /// Runs `work` as part of a node. Nothing if it succeeds.
    std::optional<Verdict> attempt(NodeId owner, Hazards hazards, const std::function<void()>& work);
    std::optional<Verdict> attemptNode(NodeId id);
    /// Whether a reordering that the node reads can be done is not known either, until the inputs have their sizes.
    void awaitShapes(NodeId id, const Verdict& unknownShape, bool mayBePinned);
    /// For a node that has no layers: those before it are judged all the same.
    void keepInputsOf(NodeId id);
    void lowerNode(NodeId id);
    /// Follows where results may differ from the model's in the last digit, and says so at the Floor that shows it.
    void traceRounding(NodeId id);
    /// Whether the node lowers once its inputs are not reshaped or transposed; the nodes that did so are then blamed.
    bool retryOnFreshInputs(NodeId id, const Verdict& refusal);
    void blameView(NodeId maker, const Verdict& refusal);

    DaqProgramBuilder& m_builder;
    const Graph& m_graph;
    std::vector<bool> m_needed;     ///< By value.
    std::vector<Hazards> m_hazards; ///< By node.
    /// By value: the nearest node before it whose result may differ in the last digit, or noId.
    std::vector<NodeId> m_roundedAt;
    Views m_views;
    std::vector<Verdict> m_verdicts;
    std::vector<OperandId> m_looseEnds;
};

/// Makes a verdict partial for this reason too, unless it blocks or the reason is empty.
void addLimit(Verdict& verdict, const Diagnostic& limit);
/// The remedy for what a later API level takes.
Remedy apiRemedy(int api);

} // namespace opscope::convert
