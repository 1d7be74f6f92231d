// An ONNX model that is written beside its place, where it can be checked before it replaces an older one.
#pragma once

#include "formats/onnx/onnx_writer.h"

#include <QTemporaryDir>

namespace opscope {

class StagedModel {
public:
    /// Writes `model`, which must outlive this object. Throws Error or Cancelled.
    StagedModel(const Model& model, QString destination, const OnnxWriteOptions& options,
                const Progress& progress = {});

    /// Of the written model, whose data file is beside it.
    QString path() const;

    /// Moves the model and its data into place, so that the destination is at every moment the older model with the
    /// older weights or the new with the new. `afterMove` sees each state that a kill could leave. Throws Error.
    void commit(const std::function<void()>& afterMove = [] {});

private:
    void replacePair(const std::function<void()>& afterMove);

    const Model& m_model;
    QString m_destination;
    QTemporaryDir m_folder;
};

} // namespace opscope
