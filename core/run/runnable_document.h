// Running an opened model, in a form as close to the user's file as ONNX Runtime takes.
#pragma once

#include "ops/document.h"
#include "run/runnable.h"

namespace opscope {

/// Gives each random node that lacks one the same seed. ONNX Runtime would derive it from the time and from the node's
/// place in the graph, which a rewrite changes.
Model withSeeds(Model model);

/// The closer the form, the less a mistake of our own reading or analysis can hide on both sides of a comparison.
/// So this tries the file itself; then a copy of the source graph, cut as the options say and without its declared
/// sizes. Only a format that ONNX Runtime cannot read runs as its working graph.
class RunnableDocument final : public Runnable {
public:
    enum class Fallback {
        Copy,
        None, ///< For a file that will be handed on: if ONNX Runtime refuses it, no copy stands in.
    };

    explicit RunnableDocument(const Document& document, Fallback fallback = Fallback::Copy)
        : m_document(document), m_fallback(fallback) {}

    Model model() const override;
    void load(Worker& worker) const override;
    const Graph& ports() const override { return m_document.working.main(); }
    bool isResultItself() const override { return true; }
    bool isRandom() const override;

    /// Whether a load found that ONNX Runtime does not take the file as it is.
    bool wasFileRefused() const { return m_wasFileRefused; }

private:
    const Document& m_document;
    Fallback m_fallback;
    mutable bool m_wasFileRefused = false;
};

} // namespace opscope
