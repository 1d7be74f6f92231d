// Joining tensors, and splitting them.
#include "formats/mapped.h"
#include "formats/tensorflow/translation/images.h"
#include "formats/tensorflow/translation/operators.h"

#include <algorithm>
#include <numeric>

namespace opscope::tf {
namespace {

Values concat(TranslationContext& call) {
    // Concat has its axis first, and ConcatV2 last.
    const size_t axisInput = call.node.op == "Concat" ? 0 : std::max<size_t>(call.inputs().size(), 2) - 1;
    const int64_t axis = call.soleNumber(call.input(axisInput));
    Values parts = call.inputs();
    parts.erase(parts.begin() + axisInput);
    if (parts.size() == 1)
        return parts;
    if (axis < -4 || axis > 3 || std::ranges::none_of(parts, [&](ValueId part) { return wasNchw(call, part); }))
        return {call.add("Concat", parts, {{"axis", axis}})};
    for (ValueId& part : parts)
        part = toNchw(call, part);
    return {fromNchw(call, call.add("Concat", parts, {{"axis", nchwAxes[(axis + 4) % 4]}}))};
}

/// Into one part for each output; equal ones if `sizes` is noId.
Values splitAlong(TranslationContext& call, ValueId x, int64_t axis, ValueId sizes) {
    const bool isNchw = wasNchw(call, x) && axis >= -4 && axis < 4;
    Values inputs = {isNchw ? toNchw(call, x) : x};
    if (sizes != noId)
        inputs.push_back(sizes);
    Values parts =
        call.addMany("Split", inputs, {{"axis", isNchw ? nchwAxes[(axis + 4) % 4] : axis}}, call.node.outputs.size());
    if (isNchw) {
        for (ValueId& part : parts)
            part = fromNchw(call, part);
    }
    return parts;
}

Values split(TranslationContext& call) {
    return splitAlong(call, call.input(1), call.soleNumber(call.input(0)), noId);
}

Values splitV(TranslationContext& call) {
    const ValueId x = call.input(0);
    const int64_t axis = call.soleNumber(call.input(2));
    Dims sizes = call.numbers(call.input(1), std::ssize(call.node.outputs));
    if (const auto rest = std::ranges::find(sizes, -1); rest != sizes.end())
        *rest = call.size(x, axis) - (std::reduce(sizes.begin(), sizes.end()) + 1);
    return splitAlong(call, x, axis, call.integers(sizes));
}

Values pack(TranslationContext& call) {
    const int64_t axis = call.integer("axis");
    const Values parts =
        mapped(call.inputs(), [&](ValueId x) { return call.add("Unsqueeze", {x, call.integers({axis})}); });
    return {call.add("Concat", parts, {{"axis", axis}})};
}

Values unpack(TranslationContext& call) {
    const int64_t axis = call.integer("axis");
    Values parts = splitAlong(call, call.input(0), axis, noId);
    for (ValueId& part : parts)
        part = call.add("Squeeze", {part, call.integers({axis})});
    return parts;
}

Values tile(TranslationContext& call) {
    return {call.add("Tile", {call.input(0), call.asList(call.input(1))})};
}

} // namespace

Operators joiningOperators() {
    return {{"Concat", concat}, {"ConcatV2", concat}, {"Split", split}, {"SplitV", splitV},
            {"Pack", pack},     {"Unpack", unpack},   {"Tile", tile}};
}

} // namespace opscope::tf
