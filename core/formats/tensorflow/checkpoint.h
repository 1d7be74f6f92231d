// The weights of a checkpoint or a SavedModel, which lie beside the graph.
#pragma once

#include "ir/source_model.h"

namespace opscope::tf {

struct Checkpoint {
    /// By key. Large ones stay on disk, and throw DamagedCheckpoint when they are read if their checksum fails.
    std::map<std::string, Tensor> tensors;
    /// The index, then the data files.
    std::vector<std::shared_ptr<const DataFile>> files;
    /// For data files that are missing or cut short; their tensors fail whoever reads them.
    QStringList warnings;
};

/// Takes the path of PREFIX.index. Throws DamagedCheckpoint if that or a small tensor is damaged, and Error for
/// an index that is not understood.
Checkpoint readCheckpoint(const QString& indexPath);

/// Gives each variable of the main graph the tensor that the graph's own restore operators would assign to it.
void restoreVariables(Model& model, const Checkpoint& checkpoint);

/// The operator of the nodes of checkpointModel.
inline constexpr std::string_view checkpointOp = "CheckpointEntry";

/// For a checkpoint without a graph: a node for each tensor.
Model checkpointModel(const Checkpoint& checkpoint);

} // namespace opscope::tf
