// Tensors as NumPy saves them.
#pragma once

#include "base/output_transaction.h"
#include "ir/tensor.h"

namespace opscope {

/// Takes little-endian numbers in either memory order. Throws Error, naming the file and the cause.
Tensor readNpy(const QString& path);

/// A type that NumPy lacks is widened to float32, which holds each of them exactly. Throws Error, for strings too,
/// or Cancelled, and then leaves an older file as it was. Commits `output`.
void writeNpy(const Tensor& tensor, const QString& path, const Progress& progress = {}, OutputTransaction output = {});

} // namespace opscope
