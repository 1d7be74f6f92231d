// A model while one edit by hand is made to it, and the document that it then becomes.
#pragma once

#include "base/error.h"
#include "edit/edit.h"
#include "edit/manual/carried_analysis.h"

namespace opscope::rewrite {

/// By value: whether the graph still has it. An edit leaves the others in place, so that ids stay.
std::vector<bool> valuesInUse(const Graph& graph);
/// The document itself, or the same with no batch assumed. Throws Error unless it has an ONNX form.
std::shared_ptr<const Document> editableForm(const Document& document, const Progress& progress);

class Workpiece {
public:
    enum class Options {
        Keep,    ///< Shapes, values and cuts stay choices, unless the model has to be translated.
        BuildIn, ///< They become part of the model, which is sorted.
    };

    Workpiece(const Document& document, Options options, const Progress& progress);

    Model& model() { return m_rewrite.model; }
    // What stands for a value or a node of the document's source. Both throw Error if nothing does.
    ValueRef find(ValueRef source) const;
    NodeRef find(NodeRef source) const;
    /// The main graph's inputs that must be fed, which are those of the working graph.
    std::vector<ValueId> fedInputs() const;

    void note(Change change) { m_rewrite.changes.push_back(std::move(change)); }
    void noteMove(ValueRef from, ValueRef to) { m_rewrite.moved.emplace_back(from, to); }
    /// What is declared of these values of the main graph, and of all that follows from them, may no longer hold.
    void doubt(const std::vector<ValueId>& values);
    /// Likewise for what a node of any graph gives.
    void doubtResultsOf(NodeRef node);

    /// With `carried`, the edit has done no more than `change`.
    Edited finish(CarriedAnalysis* carried = nullptr, const LocalChange& change = {}) &&;

private:
    void carryNames();
    Document analyzeAndDeclare(const std::shared_ptr<Model>& model) const;

    const Document& m_given;
    const Progress& m_progress;
    std::shared_ptr<const Document> m_start; ///< Null while the options are kept.
    Rewrite m_rewrite;
    ModelOptions m_options;
    bool m_isAsGiven = true; ///< Whether the model started as the source is.
    std::vector<ValueId> m_doubted;
};

} // namespace opscope::rewrite
