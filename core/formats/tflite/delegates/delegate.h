// What runs a .tflite.
#pragma once

#include <cstdint>

namespace opscope::tflite {

/// One for each target.
enum class Delegate : uint8_t {
    None, ///< LiteRT as an app gets it: XNNPACK, and builtin kernels for the rest.
    Xnnpack,
    Gpu,
    Micro,
    EthosU55,
    EthosU65,
    EthosU85,
};

} // namespace opscope::tflite
