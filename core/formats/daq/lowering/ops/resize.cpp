// Resize and Upsample, one axis after another.
#include "formats/daq/lowering/arithmetic.h"
#include "formats/daq/lowering/lowering_context.h"
#include "formats/daq/lowering/movement.h"
#include "formats/daq/lowering/operators.h"
#include "ops/resampling.h"

#include <algorithm>
#include <cmath>

namespace opscope::convert {
namespace {

/// Where the scales are depends on the opset. Empty if the node gives sizes.
std::vector<float> scalesOf(const LoweringContext& call) {
    if (call.node.attribute("height_scale"))
        return {1, 1, call.node.floatOr("height_scale", 1), call.node.floatOr("width_scale", 1)};
    const size_t index = call.node.is("Resize") && call.node.opset >= 11 ? 2 : 1;
    return call.has(index) ? call.setting(index, "scales").floats() : call.node.floatsOr("scales");
}

void keepAspectRatio(const std::string& policy, std::vector<ResizedAxis>& axes) {
    if (policy == "stretch" || axes.empty())
        return;
    if (policy != "not_larger" && policy != "not_smaller")
        LoweringContext::refuseSetting("keep_aspect_ratio_policy", toText(policy),
                                       Text::tr("ONNX does not define that."), {});
    const auto [least, most] = std::ranges::minmax(axes, {}, &ResizedAxis::scale);
    for (ResizedAxis& axis : axes) {
        axis.scale = policy == "not_larger" ? least.scale : most.scale;
        axis.newSize = std::lround(axis.scale * static_cast<float>(axis.size));
    }
}

std::vector<ResizedAxis> resizedAxes(const LoweringContext& call, const Dims& dims, bool crops) {
    const std::vector<int64_t> all = listPositions(std::ssize(dims), std::identity());
    const std::vector<int64_t> axes = LoweringContext::axes(call.node.intsOr("axes", all), std::ssize(dims));
    const std::vector<float> scales = scalesOf(call);
    const Dims sizes = scales.empty() ? call.setting(3, "sizes").ints() : Dims();
    const std::vector<float> region = crops ? call.setting(1, "roi").floats() : std::vector<float>(2 * axes.size());
    if (scales.size() + sizes.size() != axes.size() || region.size() != 2 * axes.size())
        throw Refusal(fill(Text::tr("Its `scales`, `sizes` or `roi` do not fit %1 axes."), axes.size()));

    std::vector<ResizedAxis> result;
    for (size_t index = 0; index < axes.size(); ++index) {
        ResizedAxis& axis = result.emplace_back(ResizedAxis{axes[index], dims[axes[index]]});
        const auto size = static_cast<float>(axis.size);
        axis.scale = scales.empty() ? static_cast<float>(sizes[index]) / size : scales[index];
        if (!(axis.scale * size >= 0.5F && axis.scale * size < 1e9F))
            throw Refusal(fill(Text::tr("It scales an axis of %1 by %2."), axis.size, axis.scale));
        axis.newSize = scales.empty() ? sizes[index] : static_cast<int64_t>(axis.scale * size);
        if (crops) {
            axis.cropStart = region[index];
            axis.cropEnd = region[index + axes.size()];
        }
    }
    if (scales.empty())
        keepAspectRatio(call.node.stringOr("keep_aspect_ratio_policy", "stretch"), result);
    return result;
}

float sourceOf(const std::string& mode, const ResizedAxis& axis, int64_t output) {
    const std::optional<float> source = resizeSource(mode, axis, output);
    if (!source)
        LoweringContext::refuseSetting("coordinate_transformation_mode", toText(mode),
                                       Text::tr("ONNX does not define that."), {});
    return *source;
}

float roundedBy(const std::string& mode, float source) {
    const std::optional<float> cell = nearestCell(mode, source);
    if (!cell)
        LoweringContext::refuseSetting("nearest_mode", toText(mode), Text::tr("ONNX does not define that."), {});
    return *cell;
}

class Resizer {
public:
    explicit Resizer(const LoweringContext& call)
        : m_call(call), m_isOld(!call.node.is("Resize") || call.node.opset < 11),
          m_coordinates(m_isOld ? "asymmetric" : call.node.stringOr("coordinate_transformation_mode", "half_pixel")),
          m_filler(call.node.floatOr("extrapolation_value", 0)) {}

    View run() const {
        const std::string mode = m_call.node.stringOr("mode", "nearest");
        if (mode != "nearest" && mode != "linear" && mode != "bilinear")
            LoweringContext::refuseSetting("mode", toText(mode), Text::tr("only `nearest` and `linear` convert."),
                                           Text::tr("Export the model with linear interpolation."));
        View x = m_call.input(0);
        const std::vector<ResizedAxis> axes = resizedAxes(m_call, x.dims, crops());
        for (const ResizedAxis& axis : axes) {
            refuseIfDisputed(axis, axes);
            if (axis.scale != 1)
                x = mode == "nearest" ? nearest(x, axis) : linear(x, axis);
        }
        return x;
    }

private:
    bool crops() const { return m_coordinates == "tf_crop_and_resize"; }

    /// Where ONNX's recorded outputs and ONNX Runtime differ, neither answer is safe.
    void refuseIfDisputed(const ResizedAxis& axis, const std::vector<ResizedAxis>& axes) const {
        const bool keepsShape =
            std::ranges::all_of(axes, [](const ResizedAxis& each) { return each.size == each.newSize; });
        const bool usesNewSize =
            m_coordinates == "align_corners" || crops() || (m_coordinates == "pytorch_half_pixel" && axis.newSize == 1);
        if (!axis.isWhole() && (usesNewSize || keepsShape))
            throw Refusal(fill(Text::tr("It scales an axis of %1 by %2, which is not a whole size; with `%3`, runtimes "
                                        "disagree on the result."),
                               axis.size, axis.scale, m_coordinates),
                          Text::tr("Export the model with `sizes` in place of `scales`."));
        if (axis.scale == 1 && (axis.cropStart != 0 || axis.cropEnd != 1))
            throw Refusal(fill(Text::tr("It crops an axis of %1 without resizing it; runtimes disagree on the result."),
                               axis.size),
                          cutRemedy());
    }

    /// `outside` if the source is, and the mode crops.
    int64_t positionOf(float cell, float source, int64_t size) const {
        const auto last = static_cast<float>(size - 1);
        if (crops() && !(source >= 0 && source <= last))
            return outside;
        // Beyond 2^24, `last` may have been rounded up.
        return std::min(static_cast<int64_t>(std::clamp(cell, 0.0F, last)), size - 1);
    }

    View nearest(const View& x, const ResizedAxis& axis) const {
        const std::string rounding =
            m_isOld ? (axis.scale < 1 ? "ceil" : "floor") : m_call.node.stringOr("nearest_mode", "round_prefer_floor");
        const Positions positions = listPositions(axis.newSize, [&](int64_t output) {
            const float source = sourceOf(m_coordinates, axis, output);
            return positionOf(roundedBy(rounding, source), source, axis.size);
        });
        return take(x, axis.axis, positions, m_filler);
    }

    View linear(const View& x, const ResizedAxis& axis) const {
        if (axis.scale < 1 && m_call.node.intOr("antialias", 0) != 0)
            LoweringContext::refuseSetting("antialias", "1", Text::tr("only plain linear interpolation converts."),
                                           Text::tr("Export the model without antialiasing."));
        requireListable(axis.newSize);
        Positions lower;
        Positions upper;
        std::vector<float> upperShares;
        for (int64_t output = 0; output < axis.newSize; ++output) {
            const float source = sourceOf(m_coordinates, axis, output);
            lower.push_back(positionOf(std::floor(source), source, axis.size));
            upper.push_back(positionOf(std::floor(source) + 1, source, axis.size));
            upperShares.push_back(lower.back() == upper.back() ? 0 : source - std::floor(source));
        }
        View low = take(x, axis.axis, lower, m_filler);
        if (std::ranges::count(upperShares, 0.0F) == axis.newSize)
            return low;
        const View share =
            alongAxis(constantView(*x.builder, Tensor::fromFloats({axis.newSize}, upperShares)), axis.axis, x.rank());
        return low * (-share + 1) + take(x, axis.axis, upper) * share;
    }

    const LoweringContext& m_call;
    bool m_isOld; ///< Upsample and Resize-10 have one way to map and to round.
    std::string m_coordinates;
    float m_filler;
};

void lowerResize(LoweringContext& call) {
    call.set(Resizer(call).run());
}

} // namespace

Operators resizeOperators() {
    const char* modes = QT_TRANSLATE_NOOP(
        "opscope::Text",
        "`nearest` and `linear`, without antialiasing; `align_corners` only to a whole size. Most need API level 28.");
    return {{"Resize", lowerResize, modes}, {"Upsample", lowerResize, modes}};
}

} // namespace opscope::convert
