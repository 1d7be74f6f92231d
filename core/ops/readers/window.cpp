#include "ops/readers/window.h"

#include "ir/refusal.h"

#include <algorithm>

namespace opscope {
namespace {

/// An attribute with `count` numbers, which are `otherwise` if it is absent or empty.
Dims numbersOf(const Node& node, std::string_view name, size_t count, int64_t otherwise, int64_t least) {
    Dims numbers = node.intsOr(name);
    // checkNode has seen only the attributes that this version of the operator has.
    if (std::ranges::any_of(numbers, [least](int64_t number) { return number < least || number > INT32_MAX; }))
        throw Refusal({"setting-out-of-range", name},
                      fill(Text::tr("The attribute `%1` is `%2`, but must lie between %3 and %4."), name,
                           attributeText(numbers), least, INT32_MAX));
    if (numbers.empty())
        numbers.assign(count, otherwise);
    if (numbers.size() != count)
        throw Refusal(
            {"setting-length-differs", name},
            fill(Text::tr("The attribute `%1` is %2, but this input calls for %3 numbers."), name, numbers, count));
    return numbers;
}

void sharePadding(SweptAxis& axis, int64_t total, AutoPad mode) {
    total = std::max<int64_t>(total, 0);
    axis.padBefore = mode == AutoPad::SameUpper ? total / 2 : total - total / 2;
    axis.padAfter = total - axis.padBefore;
}

void countWindows(SweptAxis& axis, size_t place, bool isPool, bool roundsUp) {
    const int64_t padded = axis.size + axis.padBefore + axis.padAfter;
    const int64_t slack = padded - axis.extent();
    // Division truncates, so a pool may overhang its input by less than a stride.
    axis.count = slack / axis.stride + 1;
    if (roundsUp) {
        axis.count += slack % axis.stride > 0;
        axis.count -= axis.position(axis.count - 1, 0) >= axis.size; // No window starts in the padding.
    }
    if (axis.count < 1 || (slack < 0 && !isPool))
        throw Refusal(
            "window-too-large",
            fill(Text::tr("A window of %1 does not fit into axis %2, which has the size %3 with its padding."),
                 axis.extent(), place, padded));
}

void countTransposed(const Node& node, WindowGeometry& window) {
    const size_t count = window.axes.size();
    const Dims extra = numbersOf(node, "output_padding", count, 0, 0);
    // Some exporters give the batch and the channels too.
    const size_t skipped = node.intsOr("output_shape").size() > count ? 2 : 0;
    const Dims shape = numbersOf(node, "output_shape", skipped + count, -1, -INT32_MAX);
    for (size_t i = 0; i < count; ++i) {
        SweptAxis& axis = window.axes[i];
        axis.outputPadding = extra[i];
        axis.count = std::max<int64_t>(shape[skipped + i], -1);
        if (!axis.isStatic())
            continue;
        const int64_t full = (axis.size - 1) * axis.stride + axis.extent() + extra[i];
        const bool isGiven = axis.count >= 0;
        if (!isGiven)
            axis.count =
                window.padsToSame() ? std::min(full, axis.size * axis.stride) : full - axis.padBefore - axis.padAfter;
        if (!isGiven && axis.count < 1)
            throw Refusal("pads-leave-nothing",
                          fill(Text::tr("The pads %1 leave nothing of axis %2."), window.pads(), i + 2));
        if (isGiven || window.padsToSame())
            sharePadding(axis, full - axis.count, window.autoPad);
    }
}

} // namespace

void SweptAxis::padToSame(AutoPad mode) {
    count = (size + stride - 1) / stride;
    sharePadding(*this, kernel > 0 ? padBefore + overhang() : 0, mode);
}

bool WindowGeometry::cropsToSame() const {
    const int64_t least = autoPad == AutoPad::SameUpper ? -1 : -2;
    return padsToSame() &&
           std::ranges::any_of(axes, [=](const SweptAxis& axis) { return axis.isStatic() && axis.overhang() < least; });
}

Dims WindowGeometry::each(int64_t SweptAxis::* setting) const {
    Dims numbers;
    for (const SweptAxis& axis : axes)
        numbers.push_back(axis.*setting);
    return numbers;
}

Dims WindowGeometry::pads() const {
    Dims numbers = each(&SweptAxis::padBefore);
    for (const SweptAxis& axis : axes)
        numbers.push_back(axis.padAfter);
    return numbers;
}

AutoPad readAutoPad(const Node& node) {
    const std::string mode = node.stringOr("auto_pad", "");
    if (mode == "SAME_UPPER" || mode == "SAME_LOWER")
        return mode == "SAME_UPPER" ? AutoPad::SameUpper : AutoPad::SameLower;
    if (mode != "VALID" && mode != "NOTSET" && !mode.empty())
        rejectUndefined("auto_pad", mode);
    return mode == "VALID" ? AutoPad::Valid : AutoPad::NotSet;
}

WindowGeometry readWindow(const NodeView& view) {
    const Node& node = view.node;
    const bool isPool = node.op.ends_with("Pool");
    WindowGeometry window{.autoPad = readAutoPad(node),
                          .roundsUp = isPool && node.intOr("ceil_mode", 0) != 0,
                          .countsPadding = node.is("AveragePool") && node.intOr("count_include_pad", 0) != 0};
    window.countsOverhang = window.countsPadding && node.opset < 19;

    const size_t shaped = view.shape(1) ? 1 : 0;
    size_t count = view.shape(shaped) ? 0 : node.intsOr("kernel_shape").size();
    if (count == 0)
        count = std::max<int64_t>(view.rankOf(shaped) - 2, 0);
    const Dims kernel = numbersOf(node, "kernel_shape", count, -1, 1);
    const Dims strides = numbersOf(node, "strides", count, 1, 1);
    const Dims dilations = numbersOf(node, "dilations", count, 1, 1);
    Dims pads = numbersOf(node, "pads", 2 * count, 0, -INT32_MAX);
    if (window.autoPad != AutoPad::NotSet)
        std::ranges::fill(pads, 0);
    window.axes.reserve(count);
    for (size_t i = 0; i < count; ++i)
        window.axes.push_back({view.sizeOf(0, i + 2), -1, view.sizeOf(1, i + 2) > 0 ? view.sizeOf(1, i + 2) : kernel[i],
                               strides[i], dilations[i], pads[i], pads[count + i]});

    if (node.is("ConvTranspose")) {
        countTransposed(node, window);
        return window;
    }
    for (size_t i = 0; i < count; ++i) {
        SweptAxis& axis = window.axes[i];
        if (window.padsToSame() && axis.size >= 0)
            axis.padToSame(window.autoPad);
        else if (axis.isStatic())
            countWindows(axis, i + 2, isPool, window.roundsUp);
    }
    return window;
}

} // namespace opscope
