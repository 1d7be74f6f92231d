#include "ops/readers/pad.h"

#include "ir/refusal.h"

#include <algorithm>

namespace opscope {

Dims Padding::pads() const {
    Dims all(2 * rank);
    for (const auto& [axis, before, after] : axes) {
        all[axis] = before;
        all[rank + axis] = after;
    }
    return all;
}

bool Padding::onlyAddsZerosAroundImage() const {
    return fillsWithZeros && rank > 2 && std::ranges::all_of(axes, [](const PaddedAxis& each) {
               return std::min(each.before, each.after) >= 0 &&
                      std::max(each.before, each.after) <= (each.axis < 2 ? 0 : INT32_MAX);
           });
}

int64_t Padding::source(int64_t position, int64_t size) const {
    if (mode == PadMode::Constant)
        return position >= 0 && position < size ? position : -1;
    if (mode == PadMode::Edge || size == 1)
        return std::clamp<int64_t>(position, 0, size - 1);
    const int64_t period = mode == PadMode::Wrap ? size : 2 * size - 2;
    const int64_t phase = (position % period + period) % period;
    return phase < size ? phase : period - phase;
}

std::optional<PadMode> readPadMode(const Node& node) {
    const auto names = {"constant", "edge", "reflect", "wrap"};
    const auto found = std::find(names.begin(), names.end(), node.stringOr("mode", "constant"));
    return found == names.end() ? std::nullopt : std::optional(static_cast<PadMode>(found - names.begin()));
}

Padding readPad(const NodeView& view) {
    const std::optional<PadMode> mode = readPadMode(view.node);
    if (!mode)
        rejectUndefined("mode", view.node.stringOr("mode", ""));
    const Dims pads = view.integers(view.node.opset < 2 ? "paddings" : "pads", 1);
    Dims axes = view.integers("axes", 3);
    Padding padding{.mode = *mode, .rank = view.shape(0) || !axes.empty() ? view.rankOf(0) : std::ssize(pads) / 2};
    axes = axes.empty() ? axesFrom(0, padding.rank) : checkedAxes(std::move(axes), padding.rank);
    if (pads.size() != 2 * axes.size())
        throw Refusal("pads-do-not-fit", fill(Text::tr("Its `pads` do not fit %1 axes."), axes.size()));
    for (size_t i = 0; i < axes.size(); ++i)
        padding.axes.push_back({axes[i], pads[i], pads[axes.size() + i]});
    const Tensor* value = view.has(2) && view.inputValue(2).constant ? &view.constant(2, "value") : nullptr;
    const bool isZero = value ? value->count() == 1 && value->type() != ElementType::String && value->doubles()[0] == 0
                              : !view.has(2) && view.node.floatOr("value", 0) == 0;
    padding.fillsWithZeros = mode == PadMode::Constant && isZero;
    return padding;
}

} // namespace opscope
