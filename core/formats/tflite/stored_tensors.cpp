#include "formats/tflite/stored_tensors.h"

#include "base/error.h"
#include "onnx/read_limits.h"

#include <QtEndian>

namespace opscope::tflite {
namespace {

[[noreturn]] void refuseSparseLayout() {
    throw Error(Text::tr("The layout of a sparse tensor does not fit its shape or its data."));
}

/// One axis of the order in which the elements are stored: of the tensor's blocks, or within a block.
struct SparseLevel {
    int64_t extent = 1;
    int64_t stride = 1; ///< In the dense form.
    bool isDense = true;
    Tensor segments; ///< For each position of the levels before, where its indices begin.
    Tensor indices;
};

/// Goes through the levels as nested loops.
struct Scatter {
    const std::vector<SparseLevel>& levels;
    std::vector<Dims> segments;
    std::vector<Dims> indices;
    Bytes stored;
    size_t width;
    std::span<char> into;
    size_t taken = 0;

    void visit(size_t depth, int64_t position, int64_t place) {
        if (depth == levels.size()) {
            if (taken + width > stored.size())
                refuseSparseLayout();
            std::memcpy(into.data() + place * width, stored.data() + taken, width);
            taken += width;
            return;
        }
        const SparseLevel& level = levels[depth];
        if (level.isDense) {
            for (int64_t i = 0; i < level.extent; ++i)
                visit(depth + 1, position * level.extent + i, place + i * level.stride);
            return;
        }
        const Dims& bounds = segments[depth];
        if (position + 1 >= std::ssize(bounds) || bounds[position] < 0 ||
            bounds[position + 1] > std::ssize(indices[depth]))
            refuseSparseLayout();
        for (int64_t i = bounds[position]; i < bounds[position + 1]; ++i) {
            const int64_t index = indices[depth][i];
            if (index < 0 || index >= level.extent)
                refuseSparseLayout();
            visit(depth + 1, i, place + index * level.stride);
        }
    }
};

Tensor indexList(wire::SparseIndexVector kind, const void* table, const std::shared_ptr<const DataFile>& file,
                 const FlatImage& image) {
    const auto inFile = [&](ElementType type, const auto* list) {
        if (!list)
            refuseSparseLayout();
        return Tensor::inFile(type, {list->size()}, {file, image.positionOf(list->Data())});
    };
    if (table && kind == wire::SparseIndexVector::Int32Vector)
        return inFile(ElementType::Int32, static_cast<const wire::Int32Vector*>(table)->values());
    if (table && kind == wire::SparseIndexVector::Uint16Vector)
        return inFile(ElementType::UInt16, static_cast<const wire::Uint16Vector*>(table)->values());
    if (table && kind == wire::SparseIndexVector::Uint8Vector)
        return inFile(ElementType::UInt8, static_cast<const wire::Uint8Vector*>(table)->values());
    refuseSparseLayout();
}

/// The extents and the strides of the levels. `order` names the tensor's axes, and then those of a block.
std::vector<SparseLevel> levelsOf(const wire::SparsityParameters& layout, const Dims& dims) {
    const int64_t count = lengthOf(layout.dim_metadata());
    const int64_t rank = std::ssize(dims);
    if (count > 2 * rank || lengthOf(layout.traversal_order()) != count || rank + lengthOf(layout.block_map()) != count)
        refuseSparseLayout();
    const Dims order = numbersOf<int64_t>(layout.traversal_order());
    const Dims blocked = numbersOf<int64_t>(layout.block_map());
    Dims extents = dims;
    Dims strides = stridesOf(dims);
    std::vector<SparseLevel> levels(count);
    std::vector<bool> isSeen(count);
    for (int64_t depth = count - 1; depth >= 0; --depth) {
        const int64_t axis = order[depth];
        if (axis < 0 || axis >= count || isSeen[axis] || (axis < rank) != (depth < rank))
            refuseSparseLayout();
        isSeen[axis] = true;
        const int64_t own = axis < rank ? axis : blocked[axis - rank];
        if (own < 0 || own >= rank)
            refuseSparseLayout();
        const int64_t extent = axis < rank ? extents[own] : layout.dim_metadata()->Get(depth)->dense_size();
        if (extent < 1 || extents[own] % extent != 0)
            refuseSparseLayout();
        levels[depth] = {extent, strides[own]};
        extents[own] /= extent;
        strides[own] *= extent;
    }
    return levels;
}

} // namespace

Tensor densified(const wire::SparsityParameters& layout, const Tensor& stored, ElementType type, const Dims& dims,
                 const std::shared_ptr<const DataFile>& file, const FlatImage& image) {
    const size_t width = elementBits(type) / 8;
    if (width == 0 || byteCount(type, elementCount(dims)) > maxMessageBytes)
        refuseSparseLayout();
    std::vector<SparseLevel> levels = levelsOf(layout, dims);
    for (size_t depth = 0; depth < levels.size(); ++depth) {
        const wire::DimensionMetadata& given = *layout.dim_metadata()->Get(depth);
        SparseLevel& level = levels[depth];
        level.isDense = given.format() == wire::DimensionType::DENSE;
        if (!level.isDense) {
            level.segments = indexList(given.array_segments_type(), given.array_segments(), file, image);
            level.indices = indexList(given.array_indices_type(), given.array_indices(), file, image);
        }
    }
    return Tensor::deferred(type, dims, [levels = std::move(levels), stored, width](std::span<char> into) {
        Scatter scatter{.levels = levels, .stored = stored.bytes(), .width = width, .into = into};
        for (const SparseLevel& level : levels) {
            scatter.segments.push_back(level.segments.ints());
            scatter.indices.push_back(level.indices.ints());
            // Segments that overlap would multiply the work.
            if (!std::ranges::is_sorted(scatter.segments.back()))
                refuseSparseLayout();
        }
        std::ranges::fill(into, '\0');
        scatter.visit(0, 0, 0);
    });
}

Tensor stringsFrom(const Bytes& stored, const Dims& dims) {
    const int64_t size = std::ssize(stored);
    const auto word = [&](int64_t index) -> int64_t {
        return 4 * (index + 1) <= size ? qFromLittleEndian<int32_t>(stored.data() + 4 * index) : -1;
    };
    std::vector<std::string> strings;
    for (int64_t i = 0; i < word(0); ++i) {
        const int64_t first = word(i + 1);
        const int64_t end = word(i + 2);
        if (first < 0 || end < first || end > size)
            break;
        strings.push_back(stored.substr(first, end - first));
    }
    return Tensor::fromStrings(dims, std::move(strings));
}

Bytes storedStrings(const Tensor& strings) {
    std::vector<int32_t> words = {static_cast<int32_t>(strings.count())};
    Bytes all(4 * (strings.count() + 2), '\0');
    for (const std::string& text : strings.strings()) {
        words.push_back(static_cast<int32_t>(all.size()));
        all += text;
    }
    words.push_back(static_cast<int32_t>(all.size()));
    std::memcpy(all.data(), words.data(), 4 * words.size());
    return all;
}

} // namespace opscope::tflite
