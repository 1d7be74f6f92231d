// The table file of the stock onnx2daq: one line for each tensor, with its scale and zero point.
#pragma once

#include "formats/daq/program.h"

#include <QString>

#include <map>

namespace opscope::daq {

struct TableEntry {
    ElementType type = ElementType::UInt8; ///< Or Int32, for a bias.
    QuantParams quantization;
};

/// By tensor name.
using QuantizationTable = std::map<std::string, TableEntry>;

/// Throws Error, naming the file and the line, also for what the runtime would not load.
QuantizationTable readQuantizationTable(const QString& path);

} // namespace opscope::daq
