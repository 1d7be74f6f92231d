#include "quantize/calibration/layer_shape.h"

#include "base/error.h"
#include "ir/traversal.h"

namespace opscope::quantize {
namespace {

/// Of [groups, first, second, taps].
std::vector<float> swapMiddleAxes(const std::vector<float>& elements, int64_t first, int64_t second, int64_t taps) {
    std::vector<float> swapped(elements.size());
    const float* from = elements.data();
    for (int64_t group = 0; group < std::ssize(elements); group += first * second * taps) {
        for (int64_t i = 0; i < first; ++i) {
            for (int64_t j = 0; j < second; ++j) {
                for (int64_t tap = 0; tap < taps; ++tap)
                    swapped[group + (j * first + i) * taps + tap] = *from++;
            }
        }
    }
    return swapped;
}

} // namespace

LayerShape::LayerShape(const Graph& graph, const Layer& layer)
    : isTransposed(layer.axis == 1), isConvolution(graph.nodes[layer.node].op.starts_with("Conv")) {
    const Dims& dims = graph.values[layer.weights].constant->dims();
    const Node& node = graph.nodes[layer.node];
    groups = isConvolution ? node.intOr("group", 1) : 1;
    if (groups < 1 || dims[0] % groups != 0)
        throw Error(Text::tr("The weights of `%1` do not divide into %2 groups."), displayName(graph, node), groups);
    (isTransposed ? inputs : outputs) = dims[0] / groups;
    (isTransposed ? outputs : inputs) = dims[1];
    taps = elementCount(dims) / dims[0] / dims[1];
}

std::vector<float> LayerShape::toRows(std::vector<float> stored) const {
    return isTransposed ? swapMiddleAxes(stored, inputs, outputs, taps) : std::move(stored);
}

std::vector<float> LayerShape::fromRows(std::vector<float> rows) const {
    return isTransposed ? swapMiddleAxes(rows, outputs, inputs, taps) : std::move(rows);
}

} // namespace opscope::quantize
