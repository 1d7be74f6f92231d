#include "ops/readers/resize.h"

#include "ir/refusal.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

void keepAspectRatio(const std::string& policy, std::vector<ResizedAxis>& axes) {
    if (policy == "stretch" || axes.empty())
        return;
    if (policy != "not_larger" && policy != "not_smaller")
        rejectUndefined("keep_aspect_ratio_policy", policy);
    const bool isOpen = std::ranges::min(axes, {}, &ResizedAxis::size).size < 1;
    const auto [least, most] = std::ranges::minmax(axes, {}, &ResizedAxis::scale);
    for (ResizedAxis& axis : axes) {
        axis.scale = isOpen ? NAN : policy == "not_larger" ? least.scale : most.scale;
        axis.newSize = isOpen ? -1 : std::lround(axis.scale * static_cast<float>(axis.size));
    }
}

} // namespace

bool ResizedAxis::isWhole() const {
    const double exactSize = static_cast<double>(scale) * static_cast<double>(size);
    return std::abs(exactSize - static_cast<double>(newSize)) <= 1e-6 * exactSize;
}

float ResizeModes::source(const ResizedAxis& axis, int64_t output) const {
    const std::string_view mode = coordinates;
    const auto position = static_cast<float>(output);
    const auto size = static_cast<float>(axis.size);
    const auto newSize = static_cast<float>(axis.newSize);
    if (mode == "asymmetric")
        return position / axis.scale;
    if (mode == "half_pixel" || mode == "pytorch_half_pixel")
        return mode == "half_pixel" || newSize > 1 ? (position + 0.5F) / axis.scale - 0.5F : 0;
    if (mode == "half_pixel_symmetric")
        return size / 2 * (1 - newSize / (axis.scale * size)) + (position + 0.5F) / axis.scale - 0.5F;
    if (mode == "tf_half_pixel_for_nn")
        return (position + 0.5F) / axis.scale;
    if (mode == "align_corners")
        return newSize > 1 ? position * (size - 1) / (newSize - 1) : 0;
    if (!crops())
        rejectUndefined("coordinate_transformation_mode", mode);
    if (newSize > 1)
        return axis.cropStart * (size - 1) + position * (axis.cropEnd - axis.cropStart) * (size - 1) / (newSize - 1);
    return 0.5F * (axis.cropStart + axis.cropEnd) * (size - 1);
}

float ResizeModes::nearestCell(const ResizedAxis& axis, float position) const {
    if (rounding == "round_prefer_floor")
        return position == std::floor(position) + 0.5F ? std::floor(position) : std::round(position);
    if (rounding == "round_prefer_ceil")
        return std::round(position);
    if (rounding != "floor" && rounding != "ceil")
        rejectUndefined("nearest_mode", rounding);
    return rounding == "ceil" || (roundsUpToShrink && axis.scale < 1) ? std::ceil(position) : std::floor(position);
}

ResizeModes readResizeModes(const Node& node) {
    const bool isOld = scalesInput(node) == 1;
    const std::string mode = node.stringOr("mode", "nearest");
    return {.interpolation = mode == "bilinear" ? "linear" : mode,
            .coordinates = isOld ? "asymmetric" : node.stringOr("coordinate_transformation_mode", "half_pixel"),
            .rounding = mode != "nearest" ? ""
                        : isOld           ? "floor"
                                          : node.stringOr("nearest_mode", "round_prefer_floor"),
            .aspectPolicy = node.stringOr("keep_aspect_ratio_policy", "stretch"),
            .antialiases = node.intOr("antialias", 0) != 0,
            .roundsUpToShrink = isOld};
}

size_t scalesInput(const Node& node) {
    return node.is("Resize") && node.opset >= 11 ? 2 : 1;
}

std::vector<float> readScales(const NodeView& view) {
    const Node& node = view.node;
    if (node.attribute("height_scale"))
        return {1, 1, node.floatOr("height_scale", 1), node.floatOr("width_scale", 1)};
    return view.has(scalesInput(node)) ? view.setting(scalesInput(node), "scales").floats() : node.floatsOr("scales");
}

Resizing readResize(const NodeView& view) {
    Resizing resizing{readResizeModes(view.node)};
    const std::vector<float> scales = readScales(view);
    const Dims sizes = scales.empty() ? view.setting(3, "sizes").ints() : Dims();
    const size_t count = scales.size() + sizes.size();
    Dims axes = view.node.intsOr("axes");
    axes = axes.empty() ? axesFrom(0, view.shape(0) ? view.rankOf(0) : static_cast<int64_t>(count))
                        : checkedAxes(std::move(axes), view.rankOf(0));
    if (count != axes.size())
        throw Refusal("resize-settings-do-not-fit",
                      fill(Text::tr("Its `scales`, `sizes` or `roi` do not fit %1 axes."), axes.size()));
    std::vector<float> region =
        resizing.modes.crops() && view.known(1) ? view.known(1)->floats() : std::vector<float>();
    if (region.size() != 2 * count)
        region.assign(2 * count, NAN);

    for (size_t i = 0; i < count; ++i) {
        ResizedAxis& axis = resizing.axes.emplace_back(ResizedAxis{axes[i], view.sizeOf(0, axes[i])});
        const auto size = static_cast<float>(axis.size);
        if (scales.empty()) {
            axis.newSize = sizes[i];
            axis.scale = size > 0 ? static_cast<float>(sizes[i]) / size : NAN;
        } else if (scales[i] > 0 && scales[i] < 0x1p31F) {
            // The product is a float32, which can give one more than exact arithmetic does.
            axis.newSize = size < 0 || scales[i] == 1 ? axis.size : static_cast<int64_t>(scales[i] * size);
            axis.scale = scales[i];
        } else {
            throw Refusal("scale-out-of-range",
                          fill(Text::tr("The scale %1 is out of range."), static_cast<double>(scales[i])));
        }
        if (resizing.modes.crops()) {
            axis.cropStart = region[i];
            axis.cropEnd = region[count + i];
        }
    }
    if (scales.empty())
        keepAspectRatio(resizing.modes.aspectPolicy, resizing.axes);
    return resizing;
}

} // namespace opscope
