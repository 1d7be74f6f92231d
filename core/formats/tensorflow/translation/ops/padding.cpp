// Padding with a constant or a mirror image.
#include "formats/tensorflow/translation/images.h"
#include "formats/tensorflow/translation/operators.h"

#include <algorithm>
#include <limits>

namespace opscope::tf {
namespace {

/// TensorFlow lists before and after axis by axis; ONNX lists all the befores first.
ValueId padded(TranslationContext& call, const char* mode, ValueId value = noId) {
    const ValueId x = call.input(0);
    ValueId sides = call.transpose(call.cast(call.input(1), ElementType::Int64), {1, 0});
    const bool isNchw = wasNchw(call, x);
    if (isNchw)
        sides = call.add("Gather", {sides, call.integers({0, 3, 1, 2})}, {{"axis", int64_t{1}}});
    Values inputs = {isNchw ? toNchw(call, x) : x, call.reshape(sides, {-1})};
    if (value != noId)
        inputs.push_back(value);
    const ValueId result = call.add("Pad", inputs, {{"mode", mode}});
    return isNchw ? fromNchw(call, result) : result;
}

/// The mirror image includes the edge itself, for which ONNX has no mode.
ValueId symmetric(TranslationContext& call) {
    const Dims pads = call.numbers(call.input(1), 2 * call.rank(call.input(0)));
    if (std::ranges::all_of(pads, [](int64_t width) { return width <= 1; }))
        return padded(call, "edge");
    ValueId x = call.input(0);
    for (int64_t axis = 0; 2 * axis < std::ssize(pads); ++axis) {
        const int64_t before = pads[2 * axis];
        const int64_t after = pads[2 * axis + 1];
        const int64_t widest = std::max(before, after);
        if (std::min(before, after) < 0 || widest > call.sizeIfKnown(x, axis).value_or(widest))
            throw Refusal("pads-out-of-range",
                          fill(Text::tr("Its padding of `%1` is negative, or wider than what it mirrors."), pads));
        Values parts = {x};
        if (before > 0)
            parts.insert(parts.begin(), call.slice(x, axis, before - 1, std::numeric_limits<int64_t>::min(), -1));
        if (after > 0)
            parts.push_back(call.slice(x, axis, -1, -after - 1, -1));
        if (parts.size() > 1)
            x = call.add("Concat", parts, {{"axis", axis}});
    }
    return x;
}

Values mirrorPad(TranslationContext& call) {
    const std::string mode = call.text("mode");
    if (mode != "REFLECT" && mode != "SYMMETRIC")
        throw Refusal({"pad-mode-unknown", mode},
                      fill(Text::tr("Its `mode` is `%1`, which is neither REFLECT nor SYMMETRIC."), mode));
    return {mode == "REFLECT" ? padded(call, "reflect") : symmetric(call)};
}

} // namespace

Operators paddingOperators() {
    return {
        {"Pad", [](TranslationContext& call) { return Values{padded(call, "constant")}; }},
        {"PadV2", [](TranslationContext& call) { return Values{padded(call, "constant", call.input(2))}; }},
        {"MirrorPad", mirrorPad},
    };
}

} // namespace opscope::tf
