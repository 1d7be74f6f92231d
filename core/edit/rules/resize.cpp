// Resize under other settings that take every output from the same place, or as Gather.
#include "edit/rules/forms.h"
#include "edit/shaping.h"
#include "ops/resampling.h"

#include <algorithm>
#include <cmath>

namespace opscope::rewrite {
namespace {

constexpr int64_t longestAxis = 1 << 20;

struct Sampling {
    std::string coordinates;
    std::string rounding; ///< Empty unless the mode is `nearest`.

    bool operator==(const Sampling&) const = default;
};

bool isNearest(const Node& node) {
    return node.stringOr("mode", "nearest") == "nearest";
}

Sampling samplingOf(const Node& node) {
    return {node.stringOr("coordinate_transformation_mode", "half_pixel"),
            isNearest(node) ? node.stringOr("nearest_mode", "round_prefer_floor") : ""};
}

/// Whether only its sampling says what a Resize computes.
bool isPlain(const Node& node) {
    return node.opset >= 11 && node.intOr("antialias", 0) == 0 &&
           node.stringOr("keep_aspect_ratio_policy", "stretch") == "stretch" &&
           samplingOf(node).coordinates != "tf_crop_and_resize";
}

/// The axes whose scale is not 1. The node has no `axes`.
std::vector<ResizedAxis> resizedAxes(const RewriteContext& context, const Node& node) {
    const Dims input = context.sizes(node.input(0));
    const Dims output = context.sizes(node.output(0));
    std::vector<float> scales;
    if (node.input(2) != noId)
        scales = context.constant(node.input(2)).floats();
    std::vector<ResizedAxis> axes;
    for (int64_t axis = 0; axis < std::ssize(input); ++axis) {
        const bool isScaled = scales.size() == input.size();
        if (isScaled ? scales[axis] == 1 : input[axis] > 0 && input[axis] == output.at(axis))
            continue;
        if (input[axis] < 1 || output.at(axis) < 1 || output[axis] > longestAxis)
            throw Error(Text::tr("The size of its input is not static."));
        axes.push_back({axis, input[axis], output[axis],
                        isScaled ? scales[axis] : static_cast<float>(output[axis]) / static_cast<float>(input[axis])});
        // Runtimes disagree on which of the two counts.
        if (!axes.back().isWhole())
            throw Inexact(Text::tr("Its scale does not give a whole size."));
    }
    return axes;
}

/// For each output: the cell that it copies, or the place between cells that it interpolates.
std::vector<float> sourcesOf(const Node& node, const Sampling& sampling, const ResizedAxis& axis) {
    std::vector<float> sources;
    for (int64_t output = 0; output < axis.newSize; ++output) {
        std::optional<float> source = resizeSource(sampling.coordinates, axis, output);
        if (source && isNearest(node))
            source = nearestCell(sampling.rounding, *source);
        if (!source)
            throw Error(Text::tr("ONNX does not define its modes."));
        const bool readsBeyondEdge = node.stringOr("mode", "nearest") == "cubic";
        sources.push_back(readsBeyondEdge ? *source : std::clamp(*source, 0.0F, static_cast<float>(axis.size - 1)));
    }
    return sources;
}

bool resample(RewriteContext& context, const Node& node, const Sampling& wanted) {
    if (!isPlain(node) || wanted.rounding.empty() == isNearest(node) ||
        (wanted == samplingOf(node) && !node.attribute("axes")))
        return false;
    Node resize = node;
    resizeAllAxes(context, resize);
    for (const ResizedAxis& axis : resizedAxes(context, resize)) {
        if (sourcesOf(node, wanted, axis) != sourcesOf(node, samplingOf(node), axis))
            return false;
    }
    resize.setAttribute("coordinate_transformation_mode", wanted.coordinates);
    if (isNearest(node))
        resize.setAttribute("nearest_mode", wanted.rounding);
    context.put(std::move(resize));
    return true;
}

std::vector<Replacement> resamplings() {
    std::vector<Replacement> forms;
    for (const Sampling& wanted : std::vector<Sampling>{{"half_pixel", ""},
                                                        {"asymmetric", ""},
                                                        {"align_corners", ""},
                                                        {"asymmetric", "floor"},
                                                        {"half_pixel", "round_prefer_floor"},
                                                        {"half_pixel", "round_prefer_ceil"},
                                                        {"align_corners", "round_prefer_ceil"}})
        forms.emplace_back(
            [wanted](RewriteContext& context, const Node& node) { return resample(context, node, wanted); });
    return forms;
}

ValueId gatherAxis(RewriteContext& context, const Node& node, ValueId x, const ResizedAxis& axis) {
    Dims lower;
    Dims upper;
    std::vector<float> lowerShares;
    std::vector<float> upperShares;
    for (const float source : sourcesOf(node, samplingOf(node), axis)) {
        lower.push_back(static_cast<int64_t>(source));
        upper.push_back(std::min(lower.back() + 1, axis.size - 1));
        upperShares.push_back(source - std::floor(source));
        lowerShares.push_back(1 - upperShares.back());
    }
    const auto gather = [&](const Dims& cells) {
        return context.add("Gather", {x, context.integers(cells)}, {{"axis", axis.axis}});
    };
    const ValueId low = gather(lower);
    if (isNearest(node))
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
    if (!isPlain(node) || (!isNearest(node) && node.stringOr("mode", "") != "linear"))
        return false;
    Node resize = node;
    resizeAllAxes(context, resize);
    ValueId x = node.input(0);
    for (const ResizedAxis& axis : resizedAxes(context, resize))
        x = gatherAxis(context, node, x, axis);
    return context.finish(node, x);
}

} // namespace

void resizeAllAxes(RewriteContext& context, Node& resize) {
    if (!resize.attribute("axes") || !isPlain(resize))
        return;
    const Dims axes = resize.intsOr("axes");
    if (resize.input(3) != noId) {
        resize.inputs = {resize.input(0), noId, noId, context.integers(context.dims(resize.output(0)))};
    } else {
        const std::vector<float> given = context.constant(resize.input(2)).floats();
        std::vector<float> scales(context.rank(resize.input(0)), 1);
        for (size_t i = 0; i < std::min(axes.size(), given.size()); ++i)
            scales[checkedAxis(axes[i], std::ssize(scales))] = given[i];
        resize.inputs = {resize.input(0), noId,
                         context.store(Tensor::fromFloats({std::ssize(scales)}, scales), "scales")};
    }
    removeAttribute(resize, "axes");
}

Rules resizeRules() {
    return {{.id = "resize-mode",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Resize under other modes that sample the same places"),
             .operators = {"Resize"},
             .forms = resamplings()},
            {.id = "resize-gather",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "A nearest or linear Resize as Gather and arithmetic"),
             .operators = {"Resize"},
             .forms = {resizeByGather}}};
}

} // namespace opscope::rewrite
