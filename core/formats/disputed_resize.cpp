#include "formats/disputed_resize.h"

namespace opscope {

void refuseIfDisputed(const ResizeModes& modes, const ResizedAxis& axis, bool keepsShape, const Remedy& cut) {
    const bool usesNewSize = modes.coordinates == "align_corners" || modes.crops() ||
                             (modes.coordinates == "pytorch_half_pixel" && axis.newSize == 1);
    if (!axis.isWhole() && (usesNewSize || keepsShape))
        throw Refusal({"resize-disputed", modes.coordinates},
                      fill(Text::tr("It scales an axis of %1 by %2, which is not a whole size; with `%3`, runtimes "
                                    "disagree on the result."),
                           axis.size, axis.scale, modes.coordinates),
                      Text::tr("Export the model with `sizes` in place of `scales`."));
    if (axis.scale == 1 && (axis.cropStart != 0 || axis.cropEnd != 1))
        throw Refusal(
            "crop-disputed",
            fill(Text::tr("It crops an axis of %1 without resizing it; runtimes disagree on the result."), axis.size),
            cut);
}

} // namespace opscope
