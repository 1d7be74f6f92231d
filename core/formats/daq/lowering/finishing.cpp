// The last steps from a draft to a program that can be written.
#include "formats/daq/lowering/draft.h"
#include "ir/name_pool.h"

#include <algorithm>
#include <utility>

namespace opscope::convert {
namespace {

/// The names that the runtime makes up for itself after that of a layer's result.
std::vector<std::string> madeUpNames(const std::string& name, const daq::Layer* layer) {
    std::vector<std::string> names;
    if (layer && (layer->type == LayerType::Prelu || layer->type == LayerType::Sub)) {
        for (const char* ending : {"_neg1", "_imm1", "_imm2", "_imm3", "_imm4", "_imm5"})
            names.push_back(name + ending);
    } else if (layer && (layer->type == LayerType::StridedSlice || layer->type == LayerType::BatchToSpace)) {
        for (const char* start : {"input_starts_of_", "input_ends_of_", "input_strides_of_", "input_block_sizes_of_"})
            names.push_back(start + name);
    }
    return names;
}

std::string resultName(const Graph& graph, NodeId owner) {
    if (owner == noId)
        return {};
    const Node& node = graph.nodes[owner];
    return node.output(0) == noId ? node.name : graph.values[node.outputs[0]].name;
}

const char* constantEnding(const daq::Layer& reader, size_t position) {
    if (!hasWeights(reader.type) || position == 0)
        return ".constant";
    return position == 1 ? ".weight" : ".bias";
}

} // namespace

void copySharedOutputs(UnfinishedProgram& draft) {
    std::vector<int> unclaimed = draft.producers();
    for (OperandId& output : draft.outputs) {
        if (std::exchange(unclaimed[output], noId) != noId)
            continue;
        const daq::Operand original = draft.operands[output];
        const bool isQuantized = original.type == ElementType::UInt8;
        const OperandId zero = draft.addZero(isQuantized ? original.quantization : std::nullopt);
        const OperandId copy =
            draft.addOperand({.shape = original.shape, .type = original.type, .quantization = original.quantization});
        draft.layers.push_back({.type = LayerType::Add, .inputs = {output, zero}, .output = copy});
        output = copy;
    }
}

void dropUnusedOperands(UnfinishedProgram& draft) {
    std::vector<daq::Operand> all = std::exchange(draft.operands, {});
    std::vector<OperandId> newIds(all.size(), noId);
    const auto keep = [&](OperandId& id) {
        if (newIds[id] == noId)
            newIds[id] = draft.addOperand(std::move(all[id]));
        id = newIds[id];
    };
    std::ranges::for_each(draft.inputs, keep);
    for (daq::Layer& layer : draft.layers) {
        std::ranges::for_each(layer.inputs, keep);
        keep(layer.output);
    }
    std::ranges::for_each(draft.outputs, keep);
}

void nameOperands(UnfinishedProgram& draft, const Graph& graph) {
    std::vector<const daq::Layer*> producers(draft.operands.size());
    for (const daq::Layer& layer : draft.layers)
        producers[layer.output] = &layer;
    NamePool names('.', NamePool::Count::ByName);
    const auto name = [&](OperandId id, const std::string& wish) {
        if (!draft.operands[id].name.empty())
            return;
        draft.operands[id].name = names.make(wish.empty() ? "value" : wish, [&](const std::string& tried) {
            return std::ranges::none_of(madeUpNames(tried, producers[id]),
                                        [&](const std::string& madeUp) { return names.has(madeUp); });
        });
        for (const std::string& madeUp : madeUpNames(draft.operands[id].name, producers[id]))
            names.take(madeUp);
    };
    for (size_t index = 0; index < draft.inputs.size(); ++index)
        name(draft.inputs[index], graph.values[graph.inputs[index]].name);
    for (size_t index = 0; index < draft.outputs.size(); ++index)
        name(draft.outputs[index], graph.values[graph.outputs[index]].name);
    // Backwards, so that the last layer of a node gets the plain name.
    for (size_t index = draft.layers.size(); index-- > 0;) {
        const daq::Layer& layer = draft.layers[index];
        name(layer.output, resultName(graph, layer.owner));
        for (size_t position = 0; position < layer.inputs.size(); ++position) {
            if (const daq::Operand& input = draft.operands[layer.inputs[position]]; input.data && input.name.empty())
                name(layer.inputs[position], draft.operands[layer.output].name + constantEnding(layer, position));
        }
    }
}

int64_t maxFileBytes(const UnfinishedProgram& draft) {
    constexpr int64_t bytesPerTable = 256;
    constexpr int64_t bytesPerReference = 16;
    int64_t bytes = bytesPerTable;
    for (const daq::Operand& operand : draft.operands)
        bytes += bytesPerTable + 3 * std::ssize(operand.name) + (operand.data ? operand.data->byteSize() : 0);
    for (const daq::Layer& layer : draft.layers) {
        for (const OperandId input : layer.inputs)
            bytes += bytesPerReference + std::ssize(draft.operands[input].name);
    }
    return bytes;
}

} // namespace opscope::convert
