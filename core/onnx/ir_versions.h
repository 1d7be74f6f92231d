// Which version of ONNX's file format goes with what a model holds.
#pragma once

#include "ir/model.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace opscope {

/// Before it, every initializer must be listed as an input too.
constexpr int64_t firstIrWithFreeInitializers = 4;

/// The oldest IR version with free initializers that goes with this opset, which is the one that most runtimes load.
inline int64_t oldestIrVersion(int64_t opset) {
    // From ONNX's table of releases: the first opset of each IR version from 5 on.
    constexpr std::array<int64_t, 9> firstOpsets = {10, 11, 12, 15, 19, 21, 23, 24, 25};
    return firstIrWithFreeInitializers + (std::ranges::upper_bound(firstOpsets, opset) - firstOpsets.begin());
}

/// The newest opset of each domain that ONNX defines.
const Opsets& newestOpsets();

} // namespace opscope
