// Running a model of the LiteRT dialect in the real LiteRT, in the worker.
#pragma once

#include "formats/tflite/dialect.h"
#include "run/verifier.h"

namespace opscope::tflite {

/// Runs the main graph. Feeds and results are in the order, the layout and the stored types of its ports, and open
/// sizes follow the feeds. A model that was read from a file runs as that file, unless a run has taps or LiteRT would
/// not fill its outputs; then a temporary copy runs.
///
/// An export's check wraps one, and hands `load`, `ports` and `model` on to it.
class RunnableModel : public Runnable {
public:
    explicit RunnableModel(std::shared_ptr<const Model> model) : m_model(std::move(model)) {}

    Model model() const override;
    void load(Worker& worker) const override;
    const Graph& ports() const override { return m_model->main(); }
    bool isResultItself() const override { return true; }
    /// Also for a model that keeps state.
    bool isRandom() const override;

private:
    std::shared_ptr<const Model> m_model;
};

/// Likewise behind the ports of the working graph, so cut as the options say. A tap may name any form of a tensor that
/// the working graph has, and is given in that form. The document must outlive the result.
std::unique_ptr<RunnableExport> runnableInLiteRt(const Document& document);

} // namespace opscope::tflite
