// Lowers the nodes of one graph: a working graph, or what a rule or a function body puts in place of one node.
#pragma once

#include "edit/patch.h"
#include "formats/tflite/lowering/context.h"
#include "ops/document.h"

namespace opscope::tflite::lowering {

/// The custom operator that stands for a node which does not convert.
inline constexpr const char* refusedOperator = "refused";

/// What all graphs of one document share while they are lowered.
struct Conversion {
    const Document& document;
    const Progress& progress;
    Program program;
    SymbolSizes batchSymbols; ///< Each stands for `program.openSize`.
    bool dequantizes = false; ///< Quantization is computed in float32.
    /// By their last node, the activations that an exporter has spelt out, and the readers of sequences.
    std::map<NodeRef, rewrite::Patch> joins;
    /// By working node. A refusal counts only if an output needs the node in the end.
    NodeTable<Verdict> refusals;
    /// The operators that are being replaced, the outermost first.
    std::vector<std::string> replacing;

    /// Throws Refusal for a size that is neither known nor the batch.
    Dims dimsOf(const ValueType& type) const;
};

class GraphLowering {
public:
    /// `id` is that of a working graph. In any other, a node that is refused ends the lowering.
    GraphLowering(Conversion& conversion, Builder& builder, const Graph& graph, GraphId id = noId);

    Conversion& conversion() const { return m_conversion; }
    Builder& builder() const { return m_builder; }
    const Graph& graph() const { return m_graph; }

    void bind(ValueId value, View view) { m_views[value] = std::move(view); }
    /// Has the nodes before this value leave that axis innermost if they can. It counts from the end.
    void wantInnermost(ValueId value, int64_t axis) { m_innermost[value] = axis; }
    void lowerNodes();

    /// Throws Refusal if its type or its shape will not do.
    View viewOf(ValueId value);
    /// The tensor that a value is, or that stands for it because it cannot be had. noId for a constant.
    ValueId tensorOf(ValueId value) const { return m_views[value] ? m_views[value]->tensor : m_standIns[value]; }
    bool isRead(ValueId value) const { return m_isRead[value]; }

private:
    void passWishesBack(const Node& node);
    void lowerWorkingNode(NodeRef at);
    void lowerNode(const Node& node);
    void lowerOperator(const Node& node);
    /// Whether a rewrite rule gives a form that converts. Else `why` may learn what is wrong with the function body.
    bool lowerByRules(const Node& node, Verdict& why);
    /// `own` gives the value of this graph for the patch's `source`.
    void lowerPatch(const rewrite::Patch& patch, const Node& replaced, const std::function<ValueId(ValueId)>& own);
    void standIn(const Node& node);
    View constantOf(ValueId value);

    Conversion& m_conversion;
    Builder& m_builder;
    const Graph& m_graph;
    GraphId m_id;
    std::vector<bool> m_runs; ///< By node.
    // By value.
    std::vector<bool> m_isRead;
    std::vector<std::optional<View>> m_views;
    std::vector<ValueId> m_standIns;
    Dims m_innermost;
};

/// Finds `Conversion::joins` with the rewrite rules.
void findJoins(Conversion& conversion);

} // namespace opscope::tflite::lowering
