// A model in the stock converter's quantized form, as the QDQ model that means the same.
#pragma once

#include "base/progress.h"
#include "formats/daq/quantization_table.h"
#include "ir/source_model.h"

namespace opscope {

/// The stock form has uint8 weights and int32 biases on ordinary nodes, and their scales in a table. This appends the
/// QuantizeLinear and DequantizeLinear nodes, so the others keep their indices; inputs and outputs keep their names
/// and become float. A line that names nothing adds a warning. Throws Error where the table does not fit the model.
void applyQuantizationTable(SourceModel& source, const daq::QuantizationTable& table);

} // namespace opscope
