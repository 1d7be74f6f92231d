// Running a model of the LiteRT dialect in the real LiteRT, in the worker.
#pragma once

#include "formats/tflite/dialect.h"
#include "run/runnable.h"

class QTemporaryFile;

namespace opscope::tflite {

/// Runs the main graph. Feeds and results are in the order, the layout and the stored types of its ports, and open
/// sizes follow the feeds. A model that was read from a file runs as that file, unless a run has taps or LiteRT would
/// mistake its ports; then a temporary copy with other outputs runs.
///
/// An export's check wraps one, and hands `load`, `ports` and `model` on to it.
class RunnableModel : public Runnable {
public:
    explicit RunnableModel(std::shared_ptr<const Model> model);
    ~RunnableModel() override;

    /// Throws Error if an operator has no translation.
    Model model() const override;
    void load(Worker& worker) const override;
    const Graph& ports() const override { return m_model->main(); }
    bool isResultItself() const override { return true; }
    bool isRandom() const override;

private:
    std::shared_ptr<const Model> m_model;
    mutable std::unique_ptr<QTemporaryFile> m_copy;
};

} // namespace opscope::tflite
