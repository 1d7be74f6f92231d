// Writing a document as a .tflite, and checking such a file against it.
#pragma once

#include "formats/formats.h"
#include "formats/tflite/delegates/delegate.h"
#include "quantize/scheme.h"

namespace opscope::tflite {

inline constexpr const char* float16Option = "float16";

/// The first delegate for which the very same file is written.
Delegate loweringFor(Delegate delegate);
Exporter exporterFor(Delegate delegate);
/// Those that only this format has.
std::vector<FormatOption> exportOptions();
/// The forms of a quantized model that become a file on which the delegate computes in steps or in halves.
std::vector<quantize::Scheme> schemesFor(Delegate delegate);

} // namespace opscope::tflite
