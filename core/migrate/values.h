// The two upgrades that change the values of arguments, and not merely their names.
#pragma once

#include "migrate/arguments.h"
#include "migrate/plan.h"

namespace opscope::migrate {

/// For tf.reverse: `[False, True]` becomes `[1]`.
Plan planMaskToAxes(const Tokens& tokens, const Argument& mask);

/// For tf.image.resize_images: `h, w` becomes `size=[h, w]`.
Plan planSize(const EditedText& text, const Argument& height, const Argument& width);

} // namespace opscope::migrate
