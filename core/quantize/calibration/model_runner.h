// Runs a model that is in no document.
#pragma once

#include "run/runner.h"

namespace opscope::quantize {

class ModelRunner final : private Runnable {
public:
    explicit ModelRunner(const Progress& progress) : m_runner(progress) {}

    /// Replaces what was loaded. A run then gives these values of the main graph, in place of its outputs.
    void load(Model model, const std::vector<ValueId>& results);
    Tensors run(const Tensors& feeds) { return m_runner.run(feeds); }
    std::vector<ValueSummary> summarise(const Tensors& feeds) { return m_runner.summarise(feeds); }
    void setStage(const QString& stage, double fraction) { m_runner.setStage(stage, fraction); }

private:
    using Runnable::load;
    Model model() const override { return m_model; }
    const Graph& ports() const override { return m_model.main(); }

    Model m_model;
    Runner m_runner;
};

} // namespace opscope::quantize
