// Resize under other settings that take every output from the same place, or as Gather.
#include "ops/readers/resize.h"

#include "edit/rules/forms.h"

#include <algorithm>
#include <cmath>

namespace opscope::rewrite {
namespace {

constexpr int64_t longestAxis = 1 << 20;

/// Whether only its sampling says what a Resize computes.
bool isPlain(const Node& node) {
    const ResizeModes modes = readResizeModes(node);
    return node.opset >= 11 && !modes.antialiases && modes.aspectPolicy == "stretch" && !modes.crops();
}

/// The axes whose scale is not 1.
std::vector<ResizedAxis> resizedAxes(const RewriteContext& context, const Node& node) {
    std::vector<ResizedAxis> axes = readResize(context.view(node)).axes;
    std::erase_if(axes, [](const ResizedAxis& axis) { return axis.scale == 1 && axis.size == axis.newSize; });
    for (const ResizedAxis& axis : axes) {
        if (axis.size < 0)
            declineOpenSize();
        if (axis.size < 1 || axis.newSize < 1 || axis.newSize > longestAxis)
            throw Error(Text::tr("The size of its input is not static."));
        // Runtimes disagree on which of the two counts.
        if (!axis.isWhole())
            throw Decline("runtimes-disagree", Text::tr("Its scale does not give a whole size."));
    }
    return axes;
}

/// For each output: the cell that it copies, or the place between cells that it interpolates.
std::vector<float> sourcesOf(const ResizeModes& modes, const ResizedAxis& axis) {
    const bool readsBeyondEdge = modes.interpolation == "cubic";
    std::vector<float> sources;
    for (int64_t output = 0; output < axis.newSize; ++output) {
        float source = modes.source(axis, output);
        if (modes.isNearest())
            source = modes.nearestCell(axis, source);
        sources.push_back(readsBeyondEdge ? source : std::clamp(source, 0.0F, static_cast<float>(axis.size - 1)));
    }
    return sources;
}

/// `rounding` is empty unless the mode is `nearest`.
Replacement resampled(std::string_view coordinates, std::string_view rounding = {}) {
    return [=](RewriteContext& context, const Node& node) {
        const ResizeModes modes = readResizeModes(node);
        if (!isPlain(node) || rounding.empty() == modes.isNearest() ||
            (coordinates == modes.coordinates && rounding == modes.rounding && !node.attribute("axes")))
            return false;
        Node resize = node;
        resizeAllAxes(context, resize);
        resize.setAttribute("coordinate_transformation_mode", std::string(coordinates));
        if (modes.isNearest())
            resize.setAttribute("nearest_mode", std::string(rounding));
        for (const ResizedAxis& axis : resizedAxes(context, resize)) {
            if (sourcesOf(readResizeModes(resize), axis) != sourcesOf(modes, axis))
                return false;
        }
        context.put(std::move(resize));
        return true;
    };
}

ValueId gatherAxis(RewriteContext& context, const ResizeModes& modes, ValueId x, const ResizedAxis& axis) {
    Dims lower;
    Dims upper;
    std::vector<float> lowerShares;
    std::vector<float> upperShares;
    for (const float source : sourcesOf(modes, axis)) {
        lower.push_back(static_cast<int64_t>(source));
        upper.push_back(std::min(lower.back() + 1, axis.size - 1));
        upperShares.push_back(source - std::floor(source));
        lowerShares.push_back(1 - upperShares.back());
    }
    const auto gather = [&](const Dims& cells) {
        return context.add("Gather", {x, context.integers(cells)}, {{"axis", axis.axis}});
    };
    const ValueId low = gather(lower);
    if (modes.isNearest())
        return low;
    Dims along(context.rank(x) - axis.axis, 1);
    along[0] = axis.newSize;
    context.roundOtherwise();
    // The difference of two neighbours could overflow, and a share of each cannot.
    const auto share = [&](ValueId cells, const std::vector<float>& shares) {
        return context.add("Mul", {cells, context.store(Tensor::fromFloats(along, shares))});
    };
    return context.add("Add", {share(low, lowerShares), share(gather(upper), upperShares)});
}

bool resizeByGather(RewriteContext& context, const Node& node) {
    const ResizeModes modes = readResizeModes(node);
    if (node.opset < 11)
        return false;
    if (!isPlain(node) || (!modes.isNearest() && modes.interpolation != "linear"))
        throw Decline(
            "no-exact-form",
            Text::tr("It has no exact form for a cubic mode, antialiasing, cropping or a kept aspect ratio."));
    Node resize = node;
    resizeAllAxes(context, resize);
    ValueId x = node.input(0);
    for (const ResizedAxis& axis : resizedAxes(context, resize))
        x = gatherAxis(context, modes, x, axis);
    return context.finish(node, x);
}

} // namespace

void resizeAllAxes(GraphBuilder& context, Node& resize) {
    if (!resize.attribute("axes") || !isPlain(resize))
        return;
    if (resize.input(3) != noId) {
        resize.inputs = {resize.input(0), noId, noId, context.integers(context.dims(resize.output(0)))};
    } else {
        std::vector<float> scales(context.rank(resize.input(0)), 1);
        for (const ResizedAxis& axis : readResize(context.view(resize)).axes)
            scales[axis.axis] = axis.scale;
        resize.inputs = {resize.input(0), noId,
                         context.store(Tensor::fromFloats({std::ssize(scales)}, scales), "scales")};
    }
    removeAttribute(resize, "axes");
}

Rules resizeRules() {
    return {{.id = "resize-mode",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Resize under other modes that sample the same places"),
             .operators = {"Resize"},
             .forms = {resampled("half_pixel"), resampled("asymmetric"), resampled("align_corners"),
                       resampled("asymmetric", "floor"), resampled("half_pixel", "round_prefer_floor"),
                       resampled("half_pixel", "round_prefer_ceil"), resampled("align_corners", "round_prefer_ceil")}},
            {.id = "resize-gather",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "A nearest or linear Resize as Gather and arithmetic"),
             .operators = {"Resize"},
             .forms = {resizeByGather}}};
}

} // namespace opscope::rewrite
