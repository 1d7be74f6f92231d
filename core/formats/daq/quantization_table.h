// The table file of the stock onnx2daq: one line for each tensor, with its scale and zero point.
#pragma once

#include "ir/quant_params.h"
#include "ir/source_model.h"

namespace opscope::daq {

struct TableEntry {
    ElementType type = ElementType::UInt8; ///< Or Int32, for a bias.
    QuantParams quantization;
};

/// By tensor name.
using QuantizationTable = std::map<std::string, TableEntry>;

/// Throws Error, naming the file and the line, also for what the runtime would not load.
QuantizationTable readQuantizationTable(const QString& path);

/// The stock form has uint8 weights and int32 biases on ordinary nodes, and their scales in a table. This appends the
/// QuantizeLinear and DequantizeLinear nodes, so the others keep their indices; inputs and outputs keep their names
/// and become float. A line that names nothing adds a warning. Throws Error where the table does not fit the model.
void applyQuantizationTable(SourceModel& source, const QuantizationTable& table);

} // namespace opscope::daq
