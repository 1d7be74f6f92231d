// Moving a model's numbers in their last bits, to learn how far its own rounding can move its outputs.
#pragma once

#include "ir/model.h"

namespace opscope {

constexpr int maxJitterRounds = 8;

/// Each even round has an odd one after it that moves every number the other way. So a value that lies on a threshold
/// crosses it in one of the two.
struct Jitter {
    int round = 0;
    bool isHalfPrecision = false;
};

/// A recipe; a tensor that holds no floats stays as it is.
Tensor jittered(const Tensor& tensor, Jitter jitter, uint64_t seed);
/// Likewise, but whole numbers stay: they have not been rounded, and a model may count on that.
Tensor jitteredInput(const Tensor& tensor, Jitter jitter, uint64_t seed);
/// Whether another round may still explain an error that is `excess` times what is allowed after so many.
bool isWorthJittering(int roundsDone, double excess);
/// Moves the weights and the scales of quantization. Short constants stay, since they may be exponents or set sizes.
/// Nothing if the model is too large to be sent to the worker.
std::optional<Model> jittered(Model model, Jitter jitter);
/// Whether it takes quantization steps, and no floats but their scales.
bool computesOnSteps(const Node& node);

} // namespace opscope
