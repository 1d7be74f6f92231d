#include "formats/tflite/lowering/weights.h"

#include "ir/float16.h"
#include "ir/tensor_moves.h"
#include "ops/node_view.h"

#include <cstring>

namespace opscope::tflite::lowering {
namespace {

Tensor loadedIfCheap(const Tensor& result, const Tensor& a, const Tensor& b) {
    return result.isSmall() && isSmallAndLoaded(a) && isSmallAndLoaded(b) ? result.loaded() : result;
}

void readFloats(const Tensor& tensor, std::span<float> into) {
    tensor.read(0, {reinterpret_cast<char*>(into.data()), into.size_bytes()});
}

} // namespace

Tensor combined(const Tensor& a, const Tensor& b, std::function<double(double, double)> operation) {
    const std::optional<Dims> dims = broadcastDims(a.dims(), b.dims());
    if (!dims)
        throw Error(Text::tr("The shapes %1 and %2 do not broadcast."), a.dims(), b.dims());
    const auto recipe = [a, b, dims, operation = std::move(operation)](std::span<float> into) {
        readFloats(broadcastTo(a, *dims), into);
        std::ranges::transform(into, broadcastTo(b, *dims).floats(), into.begin(),
                               [&](float first, float second) { return static_cast<float>(operation(first, second)); });
    };
    return loadedIfCheap(Tensor::deferredFloats(*dims, recipe), a, b);
}

Tensor scaledAlong(const Tensor& weights, int64_t axis, const Tensor& factors) {
    const int64_t run = factors.count() == 1 ? weights.count() : stridesOf(weights.dims())[axis];
    const auto recipe = [=](std::span<float> into) {
        readFloats(weights, into);
        const std::vector<float> each = factors.floats();
        for (float* next = into.data(); next != into.data() + into.size();) {
            for (const float factor : each) {
                for (const float* end = next + run; next != end; ++next)
                    *next *= factor;
            }
        }
    };
    return loadedIfCheap(Tensor::deferredFloats(weights.dims(), recipe), weights, factors);
}

Tensor responseTo(const Tensor& weights, const Tensor& offsets) {
    const auto recipe = [=](std::span<float> into) {
        const std::vector<float> all = weights.floats();
        const std::vector<float> row =
            broadcastTo(offsets.reshaped({offsets.count()}), {weights.dims().back()}).floats();
        const size_t rows = all.size() / into.size() / row.size();
        const float* next = all.data();
        for (float& response : into) {
            double sum = 0;
            for (size_t turn = 0; turn < rows; ++turn) {
                for (const float offset : row)
                    sum += static_cast<double>(*next++) * offset;
            }
            response = static_cast<float>(sum);
        }
    };
    return loadedIfCheap(Tensor::deferredFloats({weights.dims()[0]}, recipe), weights, offsets);
}

Tensor asFloat16(const Tensor& weights) {
    return Tensor::deferred(ElementType::Float16, weights.dims(), [weights](std::span<char> into) {
        char* to = into.data();
        for (const float weight : weights.floats()) {
            const Float16 half(weight);
            if ((half.bits & 0x7FFFU) == Float16::infinity && std::isfinite(weight))
                throw Error(Text::tr("The weight %1 is too large for float16. Convert the model with float32 weights."),
                            static_cast<double>(weight));
            std::memcpy(to, &half.bits, sizeof half.bits);
            to += sizeof half.bits;
        }
    });
}

} // namespace opscope::tflite::lowering
