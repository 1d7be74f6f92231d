// A scratch folder for data, and small models to fit it.
#pragma once

#include "base/error.h"
#include "run/data_set.h"

#include <QTemporaryDir>

namespace opscope::testing {

using Floats = std::vector<float>;

class Scratch {
public:
    /// Its folder is made.
    QString path(const QString& name) const;
    /// Saves a graph in ONNX's text syntax at opset 17, and opens it.
    std::shared_ptr<const Document> model(const QString& graph, const ModelOptions& options = {}) const;
    /// A model that gives back its one input, of a type such as "float[1, 3]".
    std::shared_ptr<const Document> identity(const QString& type) const;
    /// Runs Python here, with NumPy as `np`. Throws if it fails.
    void python(const QString& script) const;

private:
    QTemporaryDir m_folder;
    mutable int m_models = 0;
};

/// The message of the Error that `act` throws, or nothing.
template <typename Act>
QString errorOf(Act act) {
    try {
        act();
        return {};
    } catch (const Error& error) {
        return error.message();
    }
}

} // namespace opscope::testing
