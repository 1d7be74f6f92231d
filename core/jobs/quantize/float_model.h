// From an opened model of any format and precision to the float model that is best quantized for a target.
#pragma once

#include "edit/edit.h"
#include "jobs/quantize.h"

namespace opscope {

/// Takes out any grids, folds what a runtime would fold, moves to an opset that has the scheme's types, and replaces
/// what the target would refuse. The ports stay as they are. Throws Error or Cancelled.
rewrite::Edited floatModelFor(const std::shared_ptr<const Document>& document, const QuantizeRequest& request,
                              const quantize::Scheme& scheme, const quantize::Samples& samples,
                              const Progress& progress);

} // namespace opscope
