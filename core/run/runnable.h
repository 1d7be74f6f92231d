// Something that a worker can run: a model, or a daq program behind the model's ports.
#pragma once

#include "run/worker.h"

namespace opscope {

/// In the order and the layout of the source model's inputs, or of its outputs.
using Tensors = std::vector<Tensor>;

/// Its functions throw as Worker does.
class Runnable {
public:
    Runnable() = default;
    Runnable(const Runnable&) = delete;
    Runnable& operator=(const Runnable&) = delete;
    virtual ~Runnable() = default;

    /// The same in ONNX operators, with its weights still where they are.
    virtual Model model() const = 0;
    virtual void load(Worker& worker) const { worker.load(model()); }
    /// On a worker that has loaded this, or a variant of `model()`.
    virtual Tensors run(Worker& worker, const Tensors& inputs) const = 0;
    /// One of the results, in the layout and the units of what the source gave.
    virtual Tensor aligned(size_t /*output*/, const Tensor& result, const Tensor& /*expected*/) const { return result; }
    /// Whether ONNX Runtime runs the very model that will be handed on, so that a failure is that model's fault.
    virtual bool isResultItself() const { return false; }
    /// Then a result depends on how many runs there were since the load.
    virtual bool isRandom() const { return false; }
};

/// A Runnable in a worker, which loads it when it is first needed and again after a crash.
class Session {
public:
    /// Runs `variant`, if there is one, in place of the runnable's own model.
    Session(Worker& worker, const Runnable& runnable, std::optional<Model> variant = {})
        : m_worker(worker), m_runnable(runnable), m_variant(std::move(variant)) {}

    const Runnable& runnable() const { return m_runnable; }
    Worker& worker() const { return m_worker; }

    void load();
    Tensors run(const Tensors& inputs);
    /// Has the next run draw the random numbers that the first one drew.
    void rewind();

private:
    Worker& m_worker;
    const Runnable& m_runnable;
    std::optional<Model> m_variant;
    bool m_isLoaded = false;
    bool m_hasRun = false;
};

} // namespace opscope
