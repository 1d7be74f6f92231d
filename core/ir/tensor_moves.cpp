#include "ir/tensor_moves.h"

#include "base/error.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

namespace opscope {
namespace {

int64_t elementSize(const Tensor& tensor) {
    const int bits = elementBits(tensor.type());
    if (bits < 8)
        throw Error(Text::tr("A %1 tensor cannot be rearranged."), elementName(tensor.type()));
    return bits / 8;
}

/// The bytes that one position along `axis` takes within one block of the axes before it.
int64_t rowBytes(const Tensor& tensor, int64_t axis) {
    return stridesOf(tensor.dims())[axis] * elementSize(tensor);
}

/// The same walk in the fewest axes, and at least one.
void mergeAxes(Dims& dims, Dims& strides) {
    Dims sizes;
    Dims steps;
    for (size_t axis = 0; axis < dims.size(); ++axis) {
        if (dims[axis] == 1)
            continue;
        if (!sizes.empty() && steps.back() == strides[axis] * dims[axis]) {
            sizes.back() *= dims[axis];
            steps.back() = strides[axis];
        } else {
            sizes.push_back(dims[axis]);
            steps.push_back(strides[axis]);
        }
    }
    dims = sizes.empty() ? Dims{1} : sizes;
    strides = steps.empty() ? Dims{1} : steps;
}

template <int Size>
void copyStrided(const char* from, char* to, const Dims& dims, const Dims& strides) {
    const int64_t length = dims.back();
    const int64_t step = strides.back() * Size;
    Dims index(dims.size() - 1, 0);
    int64_t start = 0;
    for (int64_t rows = elementCount(dims) / length; rows > 0; --rows, to += length * Size) {
        const char* row = from + start * Size;
#pragma GCC unroll 8
        for (int64_t i = 0; i < length; ++i)
            std::memcpy(to + i * Size, row + i * step, Size);
        for (size_t axis = index.size(); axis-- > 0;) {
            start += strides[axis];
            if (++index[axis] < dims[axis])
                break;
            start -= strides[axis] * dims[axis];
            index[axis] = 0;
        }
    }
}

/// By the logarithm of an element's size, which is a power of two.
constexpr std::array stridedCopiers = {copyStrided<1>, copyStrided<2>, copyStrided<4>, copyStrided<8>, copyStrided<16>};

/// The lowest and the highest source element that a walk touches, counted from its start.
std::pair<int64_t, int64_t> reachOf(const Dims& sizes, const Dims& strides) {
    std::pair<int64_t, int64_t> reach;
    for (size_t axis = 0; axis < sizes.size(); ++axis)
        (strides[axis] < 0 ? reach.first : reach.second) += strides[axis] * (sizes[axis] - 1);
    return reach;
}

/// How many positions of the walk's first axis to take at once. Slabs that lie apart in a file, as the filters of a
/// convolution do, are read a few at a time, into a buffer that stays in the cache.
int64_t slabsPerRead(const Tensor& source, Dims sizes, const Dims& strides) {
    constexpr int64_t blockBytes = 96 << 10;
    const int64_t slabs = std::exchange(sizes[0], 1);
    const auto [first, last] = reachOf(sizes, strides);
    if (!source.fileRange() || strides[0] <= last - first)
        return slabs;
    return std::max<int64_t>(blockBytes / (strides[0] * elementSize(source)), 1);
}

void readStrided(const Tensor& source, Dims sizes, const Dims& strides, int64_t offset, char* to) {
    const int64_t size = elementSize(source);
    const int64_t atOnce = slabsPerRead(source, sizes, strides);
    const auto copy = stridedCopiers[std::countr_zero(static_cast<uint64_t>(size))];
    std::unique_ptr<char[]> part;
    for (int64_t left = sizes[0]; left > 0; left -= sizes[0]) {
        sizes[0] = std::min(left, atOnce);
        const auto [first, last] = reachOf(sizes, strides);
        const auto length = static_cast<size_t>((last - first + 1) * size);
        if (!part) // No later part is longer.
            part = std::make_unique_for_overwrite<char[]>(length);
        source.read((offset + first) * size, {part.get(), length});
        copy(part.get() - first * size, to, sizes, strides);
        to += elementCount(sizes) * size;
        offset += sizes[0] * strides[0];
    }
}

} // namespace

Tensor strided(const Tensor& source, Dims dims, Dims strides, int64_t offset) {
    elementSize(source); // Refuses a packed type now, and not when the result is read.
    if (const auto value = source.splatValue())
        return Tensor::splat(*value, std::move(dims));
    Dims sizes = dims;
    mergeAxes(sizes, strides);
    if (strides == Dims{1} && sizes[0] == source.count())
        return source.reshaped(std::move(dims));
    return Tensor::deferred(source.type(), std::move(dims),
                            [=](std::span<char> into) { readStrided(source, sizes, strides, offset, into.data()); });
}

Tensor transposed(const Tensor& source, const std::vector<int64_t>& order) {
    const Dims sourceStrides = stridesOf(source.dims());
    Dims dims;
    Dims strides;
    for (const int64_t axis : order) {
        dims.push_back(source.dims()[axis]);
        strides.push_back(sourceStrides[axis]);
    }
    return strided(source, std::move(dims), std::move(strides));
}

Tensor broadcastTo(const Tensor& source, const Dims& dims) {
    if (source.count() == 1 && source.isInMemory())
        return Tensor::splat(source, dims);
    Dims strides = stridesOf(source.dims());
    for (size_t axis = 0; axis < strides.size(); ++axis) {
        if (source.dims()[axis] == 1)
            strides[axis] = 0;
    }
    strides.insert(strides.begin(), dims.size() - strides.size(), 0);
    return strided(source, dims, std::move(strides));
}

Tensor sliced(const Tensor& source, int64_t axis, int64_t start, int64_t count, int64_t step) {
    Dims dims = source.dims();
    Dims strides = stridesOf(dims);
    const int64_t offset = start * strides[axis];
    dims[axis] = count;
    strides[axis] *= count > 1 ? step : 1;
    return strided(source, std::move(dims), std::move(strides), offset);
}

Tensor picked(const Tensor& source, int64_t axis, std::vector<int64_t> positions) {
    const int64_t row = rowBytes(source, axis);
    const int64_t block = row * source.dims()[axis];
    Dims dims = source.dims();
    dims[axis] = std::ssize(positions);
    return Tensor::deferred(
        source.type(), std::move(dims), [=, positions = std::move(positions)](std::span<char> into) {
            const Bytes bytes = source.bytes();
            const char* from = bytes.data();
            for (char* to = into.data(); to != into.data() + into.size(); from += block) {
                for (const int64_t position : positions)
                    to = position < 0 ? std::fill_n(to, row, '\0') : std::copy_n(from + position * row, row, to);
            }
        });
}

Tensor concatenated(std::vector<Tensor> parts, int64_t axis) {
    const ElementType type = parts.front().type();
    const int64_t row = rowBytes(parts.front(), axis);
    Dims dims = parts.front().dims();
    dims[axis] = 0;
    for (const Tensor& part : parts)
        dims[axis] += part.dims()[axis];
    const int64_t block = row * dims[axis];
    return Tensor::deferred(type, std::move(dims), [=, parts = std::move(parts)](std::span<char> into) {
        int64_t start = 0;
        for (const Tensor& part : parts) {
            const Bytes bytes = part.bytes();
            const int64_t length = row * part.dims()[axis];
            for (int64_t from = 0, to = start; from < std::ssize(bytes); from += length, to += block)
                std::memcpy(into.data() + to, bytes.data() + from, length);
            start += length;
        }
    });
}

Tensor asFloat32(const Tensor& source) {
    if (source.type() == ElementType::Float32)
        return source;
    if (const auto value = source.splatValue())
        return Tensor::splat(value->floats()[0], source.dims());
    return Tensor::deferredFloats(
        source.dims(), [source](std::span<float> into) { std::ranges::copy(source.floats(), into.begin()); });
}

} // namespace opscope
