// A model between two rewrites. It has the form of a source model, so all that no rule touches stays as in the file.
#pragma once

#include "analyze/document.h"
#include "graph/change.h"
#include "rewrite/editing.h"

namespace opscope::rewrite {

/// A model after one rule, and what the rule did to it.
struct Rewrite {
    Model model;
    std::vector<Change> changes;
};

/// Immutable: a rule reads one draft, and its result becomes the next.
class Draft {
public:
    /// The graphs must be sorted. Symbolic dimensions stay symbolic.
    explicit Draft(Model model, const Progress& progress = {});

    const Model& model() const { return *m_document.source; }
    const Document& document() const { return m_document; }
    /// The nodes of graphsInUse(), in order.
    const std::vector<NodeRef>& nodes() const { return m_nodes; }
    const ReadCounts& readCounts() const { return m_readCounts; }
    /// Of ONNX's own domain; 0 if the model imports none.
    int32_t opset() const;

    /// Whether the outputs need the node, and inference found no fault with it.
    bool isSound(NodeRef node) const { return m_isAnalyzed[node.graph] && m_isSound[node]; }
    /// What holds on every run of the value's graph.
    const ValueType& typeOf(ValueRef value) const;
    /// Null unless the value is the same on every run.
    const Tensor* constantOf(ValueRef value) const;
    /// Whether the file holds the value's elements, as an initializer or in a Constant node.
    bool isStored(ValueRef value) const;
    int readCount(ValueRef value) const { return m_readCounts[value.graph][value.value]; }
    bool isOutput(ValueRef value) const { return m_isOutput[value.graph][value.value]; }

    /// A change of this node, with its name and its text filled in.
    Change changeAt(NodeRef node, QString after = {}) const;

private:
    Document m_document;
    std::vector<NodeRef> m_nodes;
    ReadCounts m_readCounts;
    NodeTable<char> m_isSound;
    std::vector<std::vector<bool>> m_isOutput;
    /// By graph. Of a Loop that analysis has unrolled, it knows only the first trip.
    std::vector<bool> m_isAnalyzed;
};

} // namespace opscope::rewrite
