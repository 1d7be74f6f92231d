// A language model may use one table both to embed its tokens and to score them. Exporters and quantizers then often
// store it twice, the second time transposed or quantized.
#pragma once

#include "ir/model.h"

namespace opscope {

/// The identities of the stored matrices that repeat the model's largest embedding table. It reads the start of a few
/// rows of those that have its shape; without their data, none is a copy.
std::vector<const void*> copiesOfTiedTable(const Model& working);

} // namespace opscope
