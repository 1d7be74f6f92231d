#include "formats/tflite/delegates/arena.h"

#include "formats/tflite/dialect.h"

#include <algorithm>
#include <numeric>

namespace opscope::tflite {
namespace {

// The sizes of what Micro keeps for as long as the interpreter lives, as its recording allocator reports them.
constexpr int64_t interpreterBytes = 480;
constexpr int64_t bytesPerTensor = 24;
constexpr int64_t bytesPerPort = 72;
constexpr int64_t bytesPerQuantizedPort = 32;
constexpr int64_t bytesPerNode = 64;
constexpr int64_t bytesPerChannel = 8;

/// No sum of sizes overflows below this.
constexpr int64_t maxBufferBytes = int64_t{1} << 40;

int64_t alignedBytes(int64_t bytes) {
    return (std::min(bytes, maxBufferBytes) + 15) / 16 * 16;
}

int64_t arenaBytesOf(const Value& value) {
    return alignedBytes(value.type.other ? 4 : byteCount(value.type.element, elementCount(statedDims(value))));
}

/// Live from one step to another, both included.
struct ArenaBuffer {
    int64_t bytes = 0;
    int32_t first = 0;
    int32_t last = 0;
};

int64_t peakOfLive(const std::vector<ArenaBuffer>& buffers, int32_t steps) {
    std::vector<int64_t> live(steps + 1);
    for (const ArenaBuffer& buffer : buffers) {
        live[buffer.first] += buffer.bytes;
        live[buffer.last + 1] -= buffer.bytes;
    }
    std::partial_sum(live.begin(), live.end(), live.begin());
    return std::ranges::max(live);
}

/// Micro's planner: the largest buffer first, each in the lowest gap among those that are live with it.
int64_t plannedBytes(std::vector<ArenaBuffer> buffers, int32_t steps) {
    constexpr int64_t maxWork = 2'000'000;
    int64_t work = 0;
    for (const ArenaBuffer& buffer : buffers)
        work += buffer.last - buffer.first + 1;
    if (work / steps * work > maxWork * 8 || work > maxWork)
        return peakOfLive(buffers, steps);
    std::ranges::reverse(buffers);
    std::ranges::stable_sort(buffers, std::greater(), &ArenaBuffer::bytes);
    using Span = std::pair<int64_t, int64_t>;
    std::vector<std::vector<Span>> begun(steps);
    std::vector<std::vector<Span>> live(steps);
    int64_t end = 0;
    for (const ArenaBuffer& buffer : buffers) {
        std::vector<Span> taken = live[buffer.first];
        for (int32_t step = buffer.first + 1; step <= buffer.last; ++step)
            taken.insert(taken.end(), begun[step].begin(), begun[step].end());
        std::ranges::sort(taken);
        int64_t offset = 0;
        for (auto span = taken.begin(); span != taken.end() && span->first - offset < buffer.bytes; ++span)
            offset = std::max(offset, span->second);
        begun[buffer.first].emplace_back(offset, offset + buffer.bytes);
        for (int32_t step = buffer.first; step <= buffer.last; ++step)
            live[step].emplace_back(offset, offset + buffer.bytes);
        end = std::max(end, offset + buffer.bytes);
    }
    return end;
}

class ArenaEstimate {
public:
    explicit ArenaEstimate(const Model& model) : m_model(model), m_planned(model.graphs.size()) {}

    int64_t total() {
        int64_t bytes = interpreterBytes + plannedOf(mainGraph, 0);
        for (const auto* ports : {&m_model.main().inputs, &m_model.main().outputs}) {
            for (const ValueId id : *ports)
                bytes +=
                    bytesPerPort + (id != noId && m_model.main().values[id].quantization ? bytesPerQuantizedPort : 0);
        }
        for (const Graph& graph : m_model.graphs) {
            for (const Value& value : graph.values)
                bytes += bytesPerTensor + (value.isVariable ? arenaBytesOf(value) : 0);
            for (const Node& node : graph.nodes)
                bytes += bytesPerNode + keptBy(graph, node);
        }
        for (const auto& [name, held] : m_variables)
            bytes += held;
        return alignedBytes(bytes);
    }

private:
    static int64_t bytesAt(const Graph& graph, ValueId id) { return id == noId ? 0 : arenaBytesOf(graph.values[id]); }

    static int64_t sizeAt(const Graph& graph, ValueId id, size_t axis) {
        const Dims dims = id == noId ? Dims() : statedDims(graph.values[id]);
        return axis < dims.size() ? dims[axis] : 0;
    }

    /// Its options, what its kernel works out beforehand, and its copies of operands.
    int64_t keptBy(const Graph& graph, const Node& node) {
        static const std::map<std::string_view, int64_t> kernelBytes = {{"ADD", 72},
                                                                        {"SUB", 64},
                                                                        {"MUL", 48},
                                                                        {"CONV_2D", 120},
                                                                        {"DEPTHWISE_CONV_2D", 120},
                                                                        {"TRANSPOSE_CONV", 136},
                                                                        {"FULLY_CONNECTED", 104},
                                                                        {"AVERAGE_POOL_2D", 72},
                                                                        {"MAX_POOL_2D", 72},
                                                                        {"SOFTMAX", 96},
                                                                        {"RESHAPE", 40},
                                                                        {"CONCATENATION", 88},
                                                                        {"STRIDED_SLICE", 120},
                                                                        {"PAD", 64},
                                                                        {"MEAN", 56},
                                                                        {"BATCH_MATMUL", 200},
                                                                        {"UNIDIRECTIONAL_SEQUENCE_LSTM", 900},
                                                                        {"SVDF", 88},
                                                                        {"TRANSPOSE", 0},
                                                                        {"SLICE", 0},
                                                                        {"READ_VARIABLE", 0}};
        constexpr int64_t usualKernelBytes = 32;
        const auto known = kernelBytes.find(node.op);
        int64_t bytes = known == kernelBytes.end() ? usualKernelBytes : known->second;
        const Quantization* weights = node.input(1) == noId ? nullptr : graph.values[node.input(1)].quantization.get();
        if (node.op == "CONV_2D" || node.op == "TRANSPOSE_CONV" || node.op == "DEPTHWISE_CONV_2D")
            bytes += bytesPerChannel * sizeAt(graph, node.input(1), node.op == "DEPTHWISE_CONV_2D" ? 3 : 0);
        else if (node.op == "FULLY_CONNECTED" && weights && weights->scales.size() > 1)
            bytes += bytesPerChannel * std::ssize(weights->scales);
        else if (node.op == "BATCH_MATMUL")
            bytes += (isSet(node, "adj_x") ? bytesAt(graph, node.input(0)) : 0) +
                     (isSet(node, "adj_y") ? 0 : bytesAt(graph, node.input(1)));
        else if (node.op == "SOFTMAX" && typeAt(graph, node.input(0)) == ElementType::Int16)
            bytes += 2 * alignedBytes(513 * sizeof(int16_t));
        else if (node.op == "SignalRfft" || node.op == "SignalIrfft") // Its tables and its work area.
            bytes += 3 * bytesAt(graph, node.output(0)) / 2;
        else if (node.op == "ASSIGN_VARIABLE")
            noteVariable(graph, node);
        return bytes;
    }

    static bool isSet(const Node& node, const char* option) {
        const auto* flag = node.find<int64_t>(option);
        return flag && *flag != 0;
    }

    static ElementType typeAt(const Graph& graph, ValueId id) {
        return id == noId ? ElementType::Undefined : graph.values[id].type.element;
    }

    void noteVariable(const Graph& graph, const Node& assignment) {
        constexpr int64_t bytesPerVariable = 40;
        const NodeId handle = assignment.input(0) == noId ? noId : graph.values[assignment.input(0)].producer;
        const auto* name = handle == noId ? nullptr : graph.nodes[handle].find<std::string>("shared_name");
        m_variables[name ? *name : std::string()] = bytesPerVariable + bytesAt(graph, assignment.input(1));
    }

    /// What a kernel needs only while it runs.
    static int64_t scratchOf(const Graph& graph, const Node& node) {
        const ElementType type = typeAt(graph, node.output(0));
        const int64_t result = bytesAt(graph, node.output(0));
        const bool isQuantized = type == ElementType::Int8 || type == ElementType::Int16;
        if (isQuantized && node.op == "TRANSPOSE_CONV")
            return 4 * result;
        if (isQuantized && (node.op == "MEAN" || node.op == "SUM"))
            return 32 / elementBits(type) * result;
        if (node.op == "UNIDIRECTIONAL_SEQUENCE_LSTM")
            return 4 * bytesAt(graph, node.input(19));
        if (node.op == "SVDF")
            return alignedBytes(4 * sizeAt(graph, node.input(1), 0)) + (isQuantized ? 4 * result : 0);
        return typeAt(graph, node.input(1)) == ElementType::Int4 ? 2 * bytesAt(graph, node.input(1)) : 0;
    }

    /// The values of a graph, and of the graphs that it calls.
    int64_t plannedOf(GraphId id, int depth) {
        constexpr int maxDepth = 64;
        if (m_planned[id] || depth > maxDepth)
            return m_planned[id].value_or(0);
        const Graph& graph = m_model.graphs[id];
        const auto steps = static_cast<int32_t>(graph.nodes.size()) + 1;
        std::vector<ArenaBuffer> buffers(graph.values.size());
        const auto touch = [&](ValueId value, int32_t step) {
            if (value == noId || graph.values[value].constant || graph.values[value].isVariable)
                return;
            ArenaBuffer& buffer = buffers[value];
            buffer = {arenaBytesOf(graph.values[value]), buffer.bytes == 0 ? step : buffer.first, step};
        };
        for (const ValueId input : graph.inputs)
            touch(input, 0);
        for (int32_t step = 1; step < steps; ++step) {
            const Node& node = graph.nodes[step - 1];
            for (const auto* values : {&node.inputs, &node.outputs}) {
                for (const ValueId value : *values)
                    touch(value, step);
            }
            int64_t scratch = scratchOf(graph, node);
            for (const GraphId called : node.subgraphs())
                scratch = std::max(scratch, plannedOf(called, depth + 1));
            buffers.push_back({alignedBytes(scratch), step, step});
        }
        for (const ValueId output : graph.outputs)
            touch(output, steps - 1);
        std::erase_if(buffers, [](const ArenaBuffer& each) { return each.bytes == 0; });
        return *(m_planned[id] = plannedBytes(std::move(buffers), steps));
    }

    const Model& m_model;
    std::vector<std::optional<int64_t>> m_planned; ///< By graph.
    std::map<std::string, int64_t> m_variables;
};

} // namespace

int64_t estimateArena(const Model& model) {
    return ArenaEstimate(model).total();
}

} // namespace opscope::tflite
