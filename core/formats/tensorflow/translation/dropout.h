// Dropout that is turned off.
//
// TensorFlow has no operator for dropout. It compares uniform noise with a rate, or takes the floor of the noise plus
// `keep_prob`. So the least and the greatest noise are followed through those nodes, and where both give the same mask,
// the noise is not needed.
#pragma once

#include "formats/tensorflow/translation/translation_context.h"

namespace opscope::tf {

/// Whether the node draws floats from 0 up to 1, in the shape that its first input gives.
bool isUniformNoise(const Node& node);

/// A stand-in for such a node.
ValueId addNoise(TranslationContext& call);

/// Takes the translation of any node, and gives it back or, if the bounds of the noise settle it, one without noise.
ValueId withoutNoise(TranslationContext& call, ValueId translated);

} // namespace opscope::tf
