// ONNX as a format. Its file forms are in core/onnx, since they are the working graph's too.
#include "formats/formats.h"
#include "onnx/onnx_reader.h"
#include "onnx/text_forms.h"
#include "onnx/wire_skim.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace opscope {
namespace {

using NameSet = std::set<std::string_view>;

/// Whether each axis of the results means what it means in the operands of rank 4.
bool keepsAxes(const Node& node) {
    // clang-format off
    static const NameSet operators = {
        "Abs", "Add", "Cast", "CastLike", "Ceil", "Celu", "Clip", "Concat", "DequantizeLinear", "Div", "Dropout", "Elu",
        "Erf", "Exp", "Expand", "Floor", "Gather", "Gelu", "HardSigmoid", "HardSwish", "Identity", "LayerNormalization",
        "LeakyRelu", "Log", "LogSoftmax", "LpNormalization", "MatMul", "Max", "Mean", "Min", "Mish", "Mul", "Neg",
        "PRelu", "Pad", "Pow", "QuantizeLinear", "RMSNormalization", "Reciprocal", "ReduceL1", "ReduceL2",
        "ReduceLogSum", "ReduceLogSumExp", "ReduceMax", "ReduceMean", "ReduceMin", "ReduceProd", "ReduceSum",
        "ReduceSumSquare", "Relu", "Resize", "Round", "Selu", "Sigmoid", "Sign", "Slice", "Softmax", "Softplus",
        "Softsign", "Split", "Sqrt", "Sub", "Sum", "Swish", "Tanh", "Tile", "Upsample", "Where"};
    // clang-format on
    return operators.contains(node.op);
}

/// Whether ONNX defines the first input and the first output as NCHW.
bool needsChannelsFirst(const Node& node) {
    // clang-format off
    static const NameSet operators = {
        "AveragePool", "BatchNormalization", "Conv", "ConvTranspose", "DepthToSpace", "GlobalAveragePool",
        "GlobalLpPool", "GlobalMaxPool", "GroupNormalization", "InstanceNormalization", "LRN", "LpPool", "MaxPool",
        "SpaceToDepth"};
    // clang-format on
    return operators.contains(node.op);
}

/// Sorts the images of a graph into regions that share their axes, and finds where each region has its channels.
class ImageRegions {
public:
    explicit ImageRegions(const Graph& graph) : m_graph(graph), m_parents(graph.values.size()) {
        std::iota(m_parents.begin(), m_parents.end(), 0);
        for (const Node& node : graph.nodes) {
            if (node.domain.empty() && isImage(node.output(0)))
                visit(node);
        }
        m_hasChannelsLast.resize(graph.values.size());
        for (const ValueId id : m_channelsLast)
            m_hasChannelsLast[regionOf(id)] = true;
        for (const ValueId id : m_channelsFirst)
            m_hasChannelsLast[regionOf(id)] = false;
    }

    bool isImage(ValueId id) const {
        return id != noId && (!m_graph.values[id].type.shape || m_graph.values[id].type.shape->size() == 4);
    }
    /// Whether something shows that, and nothing shows the opposite.
    bool hasChannelsLast(ValueId id) { return m_hasChannelsLast[regionOf(id)]; }

private:
    bool isComputedImage(ValueId id) const { return isImage(id) && !m_graph.values[id].constant; }

    ValueId regionOf(ValueId id) {
        while (m_parents[id] != id)
            id = m_parents[id] = m_parents[m_parents[id]];
        return id;
    }

    /// Whether the node does to its input what a Transpose by `order` does. tf2onnx writes a Reshape where no element
    /// would move, as in an image of one channel.
    bool transposes(const Node& node, const Dims& order) const {
        if (node.is("Transpose")) {
            const Dims* given = node.find<Dims>("perm");
            return given && *given == order;
        }
        const auto& from = m_graph.values[node.inputs[0]].type.shape;
        const auto& to = m_graph.values[node.outputs[0]].type.shape;
        if (!node.is("Reshape") || !from || !to || std::ranges::equal(*from, *to, {}, &Dim::size, &Dim::size))
            return false;
        int64_t lastLongAxis = 0;
        for (size_t axis = 1; axis < 4; ++axis) {
            const int64_t size = (*from)[order[axis]].size;
            if (size != (*to)[axis].size || (size != 1 && order[axis] < std::exchange(lastLongAxis, order[axis])))
                return false;
        }
        return true;
    }

    void visit(const Node& node) {
        const ValueId result = node.outputs[0];
        if (keepsAxes(node)) {
            for (const auto* values : {&node.inputs, &node.outputs}) {
                for (const ValueId id : *values) {
                    if (isComputedImage(id))
                        m_parents[regionOf(id)] = regionOf(result);
                }
            }
            return;
        }
        const ValueId input = node.input(0);
        if (!isComputedImage(input))
            return;
        if (needsChannelsFirst(node)) {
            m_channelsFirst.insert(m_channelsFirst.end(), {input, result});
        } else if (transposes(node, {0, 3, 1, 2})) {
            m_channelsLast.push_back(input);
            m_channelsFirst.push_back(result);
        } else if (transposes(node, {0, 2, 3, 1})) {
            m_channelsFirst.push_back(input);
            m_channelsLast.push_back(result);
        }
    }

    const Graph& m_graph;
    std::vector<ValueId> m_parents; ///< By value: another of its region, or itself if it stands for the region.
    std::vector<ValueId> m_channelsFirst;
    std::vector<ValueId> m_channelsLast;
    std::vector<bool> m_hasChannelsLast; ///< By region.
};

/// A tensor of rank 4 is taken as NCHW, unless it is named in `channelsLast` or the graph shows it to be NHWC already:
/// it is transposed from or to NCHW, directly or through operators that leave the axes in place. A value whose rank is
/// not known gets the answer for rank 4.
std::vector<PortLayout> findLayouts(const Graph& graph, const std::vector<std::string>& channelsLast) {
    std::vector<PortLayout> layouts(graph.values.size(), PortLayout::Flat);
    ImageRegions regions(graph);
    const NameSet named(channelsLast.begin(), channelsLast.end());
    for (ValueId id = 0; id < std::ssize(layouts); ++id) {
        if (regions.isImage(id) && !regions.hasChannelsLast(id) && !named.contains(graph.values[id].name))
            layouts[id] = PortLayout::Nhwc;
    }
    return layouts;
}

Document analyzeOnnx(Model source, const ModelOptions& options, const Progress& progress) {
    return analyze(std::make_shared<const Model>(std::move(source)), options, progress);
}

} // namespace

FormatPlugin onnxPlugin() {
    return {{.format = FormatFacts().name,
             .patterns = "*.onnx *.onnxtxt *.onnxtext *.onnxjson *.json *.textproto *.txtpb *.ONNX",
             .recognises = [](std::string_view head) { return looksLikeOnnxText(head) || looksLikeOnnx(head); },
             .read = readOnnx,
             .analyze = analyzeOnnx,
             .portLayouts = findLayouts}};
}

} // namespace opscope
