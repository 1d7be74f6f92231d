// A model between two rewrites. It has the form of a source model, so all that no rule touches stays as in the file.
#pragma once

#include "base/id_lists.h"
#include "edit/editing.h"
#include "edit/steps.h"
#include "edit/value_map.h"
#include "ops/proved_document.h"

namespace opscope::rewrite {

/// Immutable: a rule reads one draft, and its result becomes the next.
class Draft {
public:
    /// The graphs must be sorted. Symbolic dimensions stay symbolic, and an input with a default is no constant.
    explicit Draft(Model model, const Progress& progress = {});
    explicit Draft(std::shared_ptr<const Model> model, const Progress& progress = {});
    /// For a rewrite of `before` that keeps the facts. It inherits the analysis if that has all its computed values.
    Draft(Model model, const Draft& before, const ValueMap& map);

    const Model& model() const { return *m_model; }
    const std::shared_ptr<const Model>& source() const { return m_model; }
    /// Whether the analysis is of an earlier model. That had no faults, and all that it says by value still holds.
    bool inherits() const { return document().source != m_model; }
    /// For judging, unless it is inherited. Its types take the file's declarations on trust, so no rewrite may rest on
    /// them.
    const Document& document() const { return m_analysis->document; }
    const std::shared_ptr<const ProvedDocument>& analysis() const { return m_analysis; }
    const Progress& progress() const { return m_progress; }
    /// As nodesInUse.
    const std::vector<NodeRef>& nodes() const { return m_nodes; }
    const ReadCounts& readCounts() const { return m_readCounts; }
    int32_t opset() const { return opsetOf(model()); }

    /// Whether the outputs need the node, and inference found no fault with it.
    bool isSound(NodeRef node) const { return m_isAnalyzed[node.graph] && m_isSound[node]; }
    /// Whether the outputs need the value, and its graph was analysed as it stands.
    bool isInferred(ValueRef value) const;
    /// What holds on every run of the value's graph. Its symbols are those of analyze/size_marks.h, and are not to be
    /// saved or shown.
    const ValueType& typeOf(ValueRef value) const;
    /// Null unless the value is the same on every run.
    const Tensor* constantOf(ValueRef value) const;
    /// The elements of a small value that is computed from shapes, in the symbols of typeOf; else null.
    const Terms* termsOf(ValueRef value) const {
        return isInferred(value) ? m_analysis->provedTermsOf(value) : nullptr;
    }
    /// Whether the file holds the value's elements, as an initializer or in a Constant node.
    bool isStored(ValueRef value) const;
    /// Whether it is a constant that is too large for a copy of it not to matter.
    bool isWeight(ValueRef value) const;
    /// Whether it is a weight with several readers, or is computed from one.
    bool isTied(ValueRef value) const;
    /// The value itself, or the one of an enclosing graph that it captures.
    ValueRef definitionOf(ValueRef value) const;
    /// noId unless the value is an input of one node, and has no other use.
    NodeId soleReader(ValueRef value) const;
    /// The nodes of its graph that have it as an input, in order, each as often as it has.
    std::span<const NodeId> readers(ValueRef value) const { return m_readers[value.graph][value.value]; }
    int readCount(ValueRef value) const { return m_readCounts[value.graph][value.value]; }
    bool isOutput(ValueRef value) const { return m_uses[value.graph][value.value].isOutput; }
    /// As findSteps.
    NodeRef stepAfter(ValueRef value) const { return m_steps[value.graph][value.value]; }

private:
    struct Uses {
        int count = 0; ///< Of a definition, in its graph and those below.
        bool isOutput = false;
    };

    void analyzeModel();
    void index();
    void noteUses(GraphId id);
    /// A weight that has come since an inherited analysis is not.
    bool isInAnalysis(ValueRef value) const { return value.value < std::ssize(document().workingValues[value.graph]); }

    std::shared_ptr<const Model> m_model;
    std::shared_ptr<const ProvedDocument> m_analysis;
    Progress m_progress;
    std::vector<NodeRef> m_nodes;
    ReadCounts m_readCounts;
    Steps m_steps;
    NodeTable<char> m_isSound;
    std::vector<std::vector<Uses>> m_uses;
    std::vector<IdLists> m_readers; ///< By graph.
    /// By graph. Of a Loop that analysis has unrolled, it knows only the first trip.
    std::vector<bool> m_isAnalyzed;
    std::map<ValueRef, ValueType> m_otherTypes; ///< As declared in the other graphs, and of new weights.
};

} // namespace opscope::rewrite
