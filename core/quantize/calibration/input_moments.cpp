#include "quantize/calibration/input_moments.h"

#include "ops/readers/window.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace opscope::quantize {
namespace {

/// 32 channels of a 3×3 convolution.
constexpr int64_t maxBlockColumns = 288;
/// For each block about ten times its columns, but enough for the means of a narrow one.
constexpr int64_t fewestPatches = 1024;
constexpr int64_t mostPatches = 3072;
constexpr int64_t pendingPatches = 64;
constexpr int64_t heldOutPatches = 32;

int64_t dividedUp(int64_t number, int64_t divisor) {
    return (number + divisor - 1) / std::max<int64_t>(divisor, 1);
}

std::vector<SweptAxis> sweptAxes(Node node, const Dims& input, const Dims& weights) {
    Graph graph;
    node.inputs = {graph.addValue({.type = ValueType::tensor(ElementType::Float32, input)}),
                   graph.addValue({.type = ValueType::tensor(ElementType::Float32, weights)})};
    return readWindow({graph, node}).axes;
}

/// Within one channel of one item; -1 if the tap reads no element.
int64_t offsetOfTap(const std::vector<SweptAxis>& axes, bool isTransposed, int64_t position, int64_t tap) {
    int64_t offset = 0;
    int64_t stride = 1;
    for (const auto& axis : std::views::reverse(axes)) {
        const int64_t output = position % axis.count;
        const int64_t spread = output + axis.padBefore - tap % axis.kernel * axis.dilation;
        const int64_t at = !isTransposed               ? axis.position(output, tap % axis.kernel)
                           : spread % axis.stride == 0 ? spread / axis.stride
                                                       : -1;
        if (at < 0 || at >= axis.size)
            return -1;
        offset += at * stride;
        stride *= axis.size;
        position /= axis.count;
        tap /= axis.kernel;
    }
    return offset;
}

} // namespace

InputMoments::InputMoments(const Graph& graph, const Layer& layer, size_t samples, size_t heldOutSamples)
    : m_node(graph.nodes[layer.node]), m_weightDims(graph.values[layer.weights].constant->dims()),
      m_shape(graph, layer),
      m_patchesPerSample(
          dividedUp(m_shape.groups > 1 && m_shape.columns() * 10 < fewestPatches ? fewestPatches : mostPatches,
                    static_cast<int64_t>(samples))),
      m_heldOutPerSample(dividedUp(heldOutPatches, static_cast<int64_t>(heldOutSamples))), m_random(layer.node + 1),
      m_pending{pendingPatches}, m_heldOut{heldOutPatches} {
    const int64_t columns = m_shape.columns();
    const int64_t blocks = dividedUp(columns, maxBlockColumns);
    for (int64_t group = 0; group < m_shape.groups; ++group) {
        for (int64_t block = 0; block < blocks; ++block) {
            const int64_t first = columns * block / blocks;
            const int64_t size = columns * (block + 1) / blocks - first;
            m_blocks.push_back({group * columns + first, size, std::vector<float>(size * size)});
        }
    }
    m_sums.resize(m_shape.groups * columns);
    m_pending.elements.resize(m_sums.size() * m_pending.capacity);
    m_heldOut.elements.resize(m_sums.size() * m_heldOut.capacity);
}

InputMoments::Places InputMoments::choosePatches(const Dims& dims, int64_t wanted) {
    const int64_t channels = m_shape.inputChannels();
    if (elementCount(dims) == 0 || dims.size() < (m_shape.isConvolution ? 3 : 1) ||
        (m_shape.isConvolution ? dims[1] : dims.back()) != channels)
        return {};
    const std::vector<SweptAxis> axes =
        m_shape.isConvolution ? sweptAxes(m_node, dims, m_weightDims) : std::vector<SweptAxis>();
    Places places;
    int64_t positions = 1;
    for (const SweptAxis& axis : axes) {
        places.channelStride *= axis.size;
        positions *= axis.count;
    }
    // One at random from each stretch of the result.
    const int64_t itemSize = channels * places.channelStride;
    const int64_t all = elementCount(dims) / itemSize * positions;
    const int64_t count = std::min(wanted, all);
    for (int64_t patch = 0; patch < count; ++patch) {
        const int64_t start = all * patch / count;
        const int64_t chosen = start + static_cast<int64_t>(m_random()) % (all * (patch + 1) / count - start);
        for (int64_t tap = 0; tap < m_shape.taps; ++tap) {
            const int64_t offset = offsetOfTap(axes, m_shape.isTransposed, chosen % positions, tap);
            places.offsets.push_back(offset < 0 ? -1 : chosen / positions * itemSize + offset);
        }
    }
    return places;
}

int64_t InputMoments::gather(std::span<const float> input, const Places& places, int64_t first, Patches& into) const {
    const int64_t taps = m_shape.taps;
    const int64_t count = std::min(std::ssize(places.offsets) / taps - first, into.capacity - into.count);
    for (int64_t channel = 0; channel < m_shape.inputChannels() && count > 0; ++channel) {
        const float* elements = input.data() + channel * places.channelStride;
        for (int64_t tap = 0; tap < taps; ++tap) {
            const int64_t* offset = places.offsets.data() + first * taps + tap;
            float* row = into.elements.data() + (channel * taps + tap) * into.capacity + into.count;
            for (int64_t patch = 0; patch < count; ++patch, offset += taps)
                row[patch] = *offset < 0 ? 0 : elements[*offset];
        }
    }
    into.count += count;
    return count;
}

void InputMoments::add(std::span<const float> input, const Dims& dims) {
    const Places places = choosePatches(dims, m_patchesPerSample);
    for (int64_t done = 0; done * m_shape.taps < std::ssize(places.offsets);) {
        done += gather(input, places, done, m_pending);
        if (m_pending.count == m_pending.capacity)
            flush();
    }
}

void InputMoments::holdOut(std::span<const float> input, const Dims& dims) {
    gather(input, choosePatches(dims, m_heldOutPerSample), 0, m_heldOut);
}

void InputMoments::flush() {
    const int64_t count = std::exchange(m_pending.count, 0);
    if (count == 0)
        return;
    for (size_t column = 0; column < m_sums.size(); ++column) {
        float* row = m_pending.elements.data() + column * m_pending.capacity;
        const float mean = std::reduce(row, row + count) / static_cast<float>(count);
        if (m_count == 0)
            m_shifts.push_back(mean);
        const float shift = m_shifts[column];
        m_sums[column] += static_cast<double>(count) * (mean - shift);
        for (int64_t patch = 0; patch < count; ++patch)
            row[patch] -= shift;
    }
    for (Block& block : m_blocks)
        addRowProducts({&m_pending.elements[block.first * m_pending.capacity], block.size, count, m_pending.capacity},
                       block.products.data());
    m_count += static_cast<double>(count);
}

void InputMoments::finish() {
    flush();
    m_pending = {};
    m_shifts.resize(m_sums.size());
    const double count = std::max(m_count, 1.0);
    for (const Block& block : m_blocks) {
        for (int64_t index = 0; index < block.size; ++index) {
            const double mean = m_sums[block.first + index] / count;
            const double variance = block.products[index * (block.size + 1)] / count - mean * mean;
            // Inputs that are not finite tell nothing.
            if (!std::isfinite(variance))
                m_count = 0;
            m_shiftedMeans.push_back(static_cast<float>(mean));
            m_means.push_back(static_cast<float>(mean + m_shifts[block.first + index]));
            m_variances.push_back(static_cast<float>(std::max(variance, 0.0)));
        }
    }
}

ConstMatrix InputMoments::heldOut() const {
    return {m_heldOut.elements.data(), std::ssize(m_sums), m_heldOut.count, m_heldOut.capacity};
}

} // namespace opscope::quantize
