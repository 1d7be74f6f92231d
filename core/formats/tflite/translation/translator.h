// A model of the LiteRT dialect in ONNX operators.
#pragma once

#include "formats/tflite/dialect.h"
#include "ops/ports.h"

namespace opscope::tflite::translation {

struct Translation {
    /// Its nodes have their origins. A value with a `source` is that value, or another form of it.
    Model model;
    /// By source graph and value: what stands for it, at the first call of its graph. Invalid if nothing needs it.
    std::vector<std::vector<ValueRef>> values;
    /// Every source node that the outputs need. One without a translation stays in `model` under its own domain.
    std::vector<SettledNode> settled;
};

/// Throws Error for an output that nothing defines, and where calls lie too deep or add too many nodes.
Translation translate(const Model& source, const Ports& ports, const Progress& progress);

/// Whether a value of the source is a stored weight, or comes from one through DENSIFY and DEQUANTIZE.
bool isUnpackedWeight(const Graph& graph, ValueId id);

/// How a value of a translation differs from its source.
struct ValueForm {
    bool isPlanar = false; ///< NCHW for NHWC.
    bool isReal = false;   ///< Dequantized.

    bool isExact() const { return !isPlanar && !isReal; }
};

ValueForm formOf(const Value& translated, const Value& source);

} // namespace opscope::tflite::translation
