// The one way to run a model: in a worker process of its own, which may crash without harm.
#pragma once

#include "run/runnable.h"
#include "run/value_summary.h"

namespace opscope {

/// Names of values in the main graph of what is run.
using Taps = std::vector<std::string>;

/// Loads its model again after a crash. Belongs to one thread, and throws as Worker does.
class Runner {
public:
    explicit Runner(Progress progress = {}, WorkerLimits limits = {}) : m_worker(std::move(progress), limits) {}

    /// Replaces what was loaded; `runnable` must outlive its runs. A `variant` runs in place of its own model.
    /// `taps` are those of the first run, which then costs no second load.
    void load(const Runnable& runnable, SessionOptions options = {}, std::optional<Model> variant = {},
              const Taps& taps = {});
    /// After `load`. A feed of undefined type is left out. Gives the outputs and then the tapped values; one that is no
    /// tensor of numbers has an undefined type. ONNX Runtime hands out only a graph's outputs, so other taps than the
    /// last run's cost a load.
    Tensors run(const Tensors& feeds, const Taps& taps = {});
    /// Likewise, but the values stay in the worker, and only what is said of them comes back.
    std::vector<ValueSummary> summarise(const Tensors& feeds, const Taps& taps = {});
    /// After runs under SessionOptions::profilePrefix: the path of ONNX Runtime's profile of them.
    QString endProfile();
    /// Has the next run draw the random numbers that the first one drew.
    void rewind();

    const Runnable& runnable() const { return *m_runnable; }
    bool isAlive() const { return m_worker.isAlive(); }
    void setStage(const QString& stage, double fraction) { m_worker.setStage(stage, fraction); }

private:
    void reload(const Taps& taps);
    WorkerMessage request(WorkerMessage::Kind kind, const Tensors& feeds, const Taps& taps);

    Worker m_worker;
    const Runnable* m_runnable = nullptr;
    std::optional<Model> m_variant;
    bool m_isLoaded = false;
    bool m_hasRun = false;
};

} // namespace opscope
