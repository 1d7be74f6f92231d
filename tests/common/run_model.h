// Running a model or a file exactly as it is, with nothing of Opscope's analysis in between.
#pragma once

#include "run/runner.h"

namespace opscope::testing {

/// With a path, that file is run, and the model only names the ports.
class PlainModel final : public Runnable {
public:
    explicit PlainModel(Model model, QString path = {}) : m_model(std::move(model)), m_path(std::move(path)) {}

    Model model() const override { return m_model; }
    const Graph& ports() const override { return m_model.main(); }
    void load(Worker& worker) const override { m_path.isEmpty() ? worker.load(m_model) : worker.loadFile(m_path); }

private:
    Model m_model;
    QString m_path;
};

inline Tensors runOnce(Runner& runner, const Runnable& runnable, const Tensors& feeds) {
    runner.load(runnable);
    return runner.run(feeds);
}

inline Tensors runModel(Runner& runner, const Model& model, const Tensors& feeds) {
    return runOnce(runner, PlainModel(model), feeds);
}

inline Tensors runFile(Runner& runner, const QString& path, const Model& ports, const Tensors& feeds) {
    return runOnce(runner, PlainModel(ports, path), feeds);
}

} // namespace opscope::testing
