// Resizing images.
#include "formats/tensorflow/translation/images.h"
#include "formats/tensorflow/translation/operators.h"

#include <algorithm>
#include <bit>

namespace opscope::tf {
namespace {

/// Beyond this no table of positions is made.
constexpr int64_t largestSize = 1 << 20;

class Resize {
public:
    explicit Resize(TranslationContext& call)
        : m_call(call), m_alignsCorners(call.flag("align_corners")), m_halfPixel(call.flag("half_pixel_centers")) {
        if (m_alignsCorners && m_halfPixel)
            throw Refusal("resize-settings-conflict",
                          Text::tr("It has both `align_corners` and `half_pixel_centers`, which TensorFlow refuses."));
    }

    /// The result is float32 whatever the image is.
    ValueId linear() {
        const ValueId image = m_call.cast(m_call.input(0), ElementType::Float32);
        const char* positions = m_alignsCorners ? "align_corners" : m_halfPixel ? "half_pixel" : "asymmetric";
        return resized(toNchw(m_call, image), {{"mode", "linear"}, {"coordinate_transformation_mode", positions}});
    }

    /// Where a position falls just between two pixels, the rounding of TensorFlow's own arithmetic decides. So unless
    /// that merely repeats each pixel, the pixels that it picks are listed.
    ValueId nearest() {
        const ValueId nchw = toNchw(m_call, m_call.input(0));
        const ValueId rows = picks(nchw, 2);
        const ValueId columns = picks(nchw, 3);
        if ((repeats(rows, nchw, 2) && repeats(columns, nchw, 3)) || multipliesOpenSizes())
            return resized(
                nchw,
                {{"mode", "nearest"}, {"nearest_mode", "floor"}, {"coordinate_transformation_mode", "asymmetric"}});
        const ValueId narrow = m_call.add("Gather", {nchw, rows}, {{"axis", int64_t{2}}});
        return m_call.add("Gather", {narrow, columns}, {{"axis", int64_t{3}}});
    }

private:
    ValueId resized(ValueId nchw, Settings settings) {
        const ValueId kept = m_call.slice(m_call.add("Shape", {nchw}), 0, 0, 2);
        const ValueId sizes = m_call.add("Concat", {kept, m_call.asList(m_call.input(1))}, {{"axis", int64_t{0}}});
        return m_call.add("Resize", {nchw, noId, noId, sizes}, std::move(settings));
    }

    /// TensorFlow's arithmetic, step by step in float32. It folds if the sizes are known.
    ValueId picks(ValueId nchw, int64_t axis) {
        TranslationContext& call = m_call;
        const ValueId size = call.slice(call.asList(call.input(1)), 0, axis - 2, axis - 1);
        const int64_t before = call.sizeIfKnown(nchw, axis).value_or(1);
        const int64_t after = call.isConstant(size) ? call.soleNumber(size) : 1;
        if (before < 1 || after < 1 || after > largestSize)
            throw Refusal("resize-out-of-range", fill(Text::tr("It resizes `%1` pixels to `%2`; the range is 1 to %3."),
                                                      before, after, largestSize));
        const auto real = [&](ValueId list) { return call.reshape(call.cast(list, ElementType::Float32), {}); };
        const ValueId from = real(call.slice(call.add("Shape", {nchw}), 0, axis, axis + 1));
        const ValueId to = real(size);
        const ValueId half = call.scalar(0.5F, to);
        const ValueId one = call.scalar(1, to);
        const ValueId last = call.add("Sub", {from, one});
        const ValueId scale = m_alignsCorners
                                  ? call.add("Div", {last, call.add("Max", {call.add("Sub", {to, one}), one})})
                                  : call.add("Div", {from, to});
        const ValueId places = call.add("Range", {call.scalar(0, to), to, one});
        const ValueId position = call.add("Mul", {m_halfPixel ? call.add("Add", {places, half}) : places, scale});
        ValueId whole = call.add("Floor", {position});
        if (m_alignsCorners) { // Halves go up, where ONNX's Round takes the even neighbour.
            const ValueId goesUp = call.add("GreaterOrEqual", {call.add("Sub", {position, whole}), half});
            whole = call.add("Add", {whole, call.cast(goesUp, ElementType::Float32)});
        }
        const ValueId picked = call.cast(call.add("Min", {whole, last}), ElementType::Int64);
        return call.isConstant(picked) ? call.store(call.graph().values[picked].constant->loaded()) : picked;
    }

    bool repeats(ValueId picks, ValueId nchw, int64_t axis) const {
        if (!m_call.isConstant(picks))
            return false;
        const Dims picked = m_call.graph().values[picks].constant->ints();
        const int64_t from = m_call.size(nchw, axis);
        const int64_t times = std::ssize(picked) / from;
        bool isRegular = times * from == std::ssize(picked);
        for (int64_t i = 0; isRegular && i < std::ssize(picked); ++i)
            isRegular = picked[i] == i / times;
        return isRegular;
    }

    /// Whether the size is `tf.shape(image)[1:3] * factors`, as Keras writes it, and repeats the pixels of any image.
    bool multipliesOpenSizes() const {
        const Node* product = m_call.producer(m_call.input(1), "Mul");
        const Node* slice = product ? m_call.producer(product->inputs[0], "Slice") : nullptr;
        const Node* cast = slice ? m_call.producer(slice->inputs[0], "Cast") : nullptr;
        const Node* shape = cast ? m_call.producer(cast->inputs[0], "Shape") : nullptr;
        const auto holds = [&](size_t input, double number) {
            return slice->input(input) != noId && m_call.realsIfKnown(slice->input(input)) == std::vector{number};
        };
        if (m_alignsCorners || !shape || shape->inputs[0] != m_call.input(0) || !holds(1, 1) || !holds(2, 3) ||
            !holds(4, 1))
            return false;
        const std::vector<double> factors = m_call.realsIfKnown(product->inputs[1]);
        return !factors.empty() && std::ranges::all_of(factors, [&](double factor) {
            return factor >= 1 && factor <= largestSize &&
                   (m_halfPixel || std::has_single_bit(static_cast<uint32_t>(factor)));
        });
    }

    TranslationContext& m_call;
    bool m_alignsCorners;
    bool m_halfPixel;
};

} // namespace

Operators resizeOperators() {
    return {
        {"ResizeBilinear", [](TranslationContext& call) { return Values{fromNchw(call, Resize(call).linear())}; }},
        {"ResizeNearestNeighbor",
         [](TranslationContext& call) { return Values{fromNchw(call, Resize(call).nearest())}; }},
    };
}

} // namespace opscope::tf
