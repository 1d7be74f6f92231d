// Functions that ONNX lacks, and whose plain formulas lose every digit of a small result.
#pragma once

#include "formats/tensorflow/translation/translation_context.h"

namespace opscope::tf {

ValueId logOfOnePlus(TranslationContext& call, ValueId x);

/// 1 - erf(x), to a relative error below 1e-5 however small it is.
ValueId complementaryErf(TranslationContext& call, ValueId x);

/// `factor`, or its plain formula if it is the erfc of a GELU and `other` the rest of that product. There the tail
/// does not count, and runtimes know the short form.
ValueId plainInGelu(const TranslationContext& call, ValueId factor, ValueId other);

} // namespace opscope::tf
