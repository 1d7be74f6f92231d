// Resizing images.
#include "translate/tensorflow/images.h"
#include "translate/tensorflow/operators.h"

#include <algorithm>
#include <cmath>

namespace opscope::tf {
namespace {

/// Beyond this no table of positions is made.
constexpr int64_t largestSize = 1 << 20;

class Resize {
public:
    explicit Resize(Call& call)
        : m_call(call), m_alignsCorners(call.flag("align_corners")), m_halfPixel(call.flag("half_pixel_centers")) {
        if (m_alignsCorners && m_halfPixel)
            throw Error(Text::tr("It has both `align_corners` and `half_pixel_centers`, which TensorFlow refuses."));
    }

    /// The result is float32 whatever the image is.
    ValueId linear() {
        const ValueId image = m_call.cast(m_call.input(0), ElementType::Float32);
        return resized(toPlanar(m_call, image), {{"mode", "linear"}});
    }

    /// Where a position falls just between two pixels, the rounding of TensorFlow's own arithmetic decides. So unless
    /// that merely repeats each pixel, the pixels that it picks are listed.
    ValueId nearest() {
        ValueId planar = toPlanar(m_call, m_call.input(0));
        if (m_call.isConstant(m_call.input(1)) && m_call.sizeIfKnown(planar, 2) && m_call.sizeIfKnown(planar, 3)) {
            const Dims sizes = m_call.numbers(m_call.input(1), 2);
            const Dims rows = picks(m_call.size(planar, 2), sizes[0]);
            const Dims columns = picks(m_call.size(planar, 3), sizes[1]);
            if (!repeats(rows, m_call.size(planar, 2)) || !repeats(columns, m_call.size(planar, 3))) {
                planar = m_call.make("Gather", {planar, m_call.list(rows)}, {{"axis", int64_t{2}}});
                return m_call.make("Gather", {planar, m_call.list(columns)}, {{"axis", int64_t{3}}});
            }
        }
        const char* rounding = m_alignsCorners || m_halfPixel ? "round_prefer_ceil" : "floor";
        return resized(planar, {{"mode", "nearest"}, {"nearest_mode", rounding}});
    }

private:
    ValueId resized(ValueId planar, Settings settings) {
        const char* positions = m_alignsCorners ? "align_corners" : m_halfPixel ? "half_pixel" : "asymmetric";
        settings.push_back({"coordinate_transformation_mode", positions});
        const ValueId kept = m_call.slice(m_call.make("Shape", {planar}), 0, 0, 2);
        const ValueId sizes = m_call.make("Concat", {kept, m_call.asList(m_call.input(1))}, {{"axis", int64_t{0}}});
        return m_call.make("Resize", {planar, noId, noId, sizes}, std::move(settings));
    }

    Dims picks(int64_t from, int64_t to) const {
        if (from < 1 || to < 1 || to > largestSize)
            throw Error(Text::tr("It resizes `%1` pixels to `%2`; the range is 1 to %3."), from, to, largestSize);
        const int64_t corner = m_alignsCorners && to > 1 ? 1 : 0;
        const float scale = static_cast<float>(from - corner) / static_cast<float>(to - corner);
        Dims picked(to);
        for (int64_t i = 0; i < to; ++i) {
            const float position = (static_cast<float>(i) + (m_halfPixel ? 0.5F : 0.0F)) * scale;
            picked[i] = std::min(static_cast<int64_t>(m_alignsCorners ? std::round(position) : position), from - 1);
        }
        return picked;
    }

    static bool repeats(const Dims& picked, int64_t from) {
        const int64_t times = std::ssize(picked) / from;
        bool isRegular = times * from == std::ssize(picked);
        for (int64_t i = 0; isRegular && i < std::ssize(picked); ++i)
            isRegular = picked[i] == i / times;
        return isRegular;
    }

    Call& m_call;
    bool m_alignsCorners;
    bool m_halfPixel;
};

} // namespace

Operators resizeOperators() {
    return {
        {"ResizeBilinear", [](Call& call) { return Values{fromPlanar(call, Resize(call).linear())}; }},
        {"ResizeNearestNeighbor", [](Call& call) { return Values{fromPlanar(call, Resize(call).nearest())}; }},
    };
}

} // namespace opscope::tf
