#include "formats/tensorflow/checkpoint.h"

#include "base/missing_data.h"
#include "formats/tensorflow/attributes.h"
#include "formats/tensorflow/data_types.h"
#include "formats/tensorflow/index_table.h"
#include "formats/tensorflow/linking.h"
#include "formats/tensorflow/tensor_messages.h"
#include "onnx/read_limits.h"

#include <tensorflow.pb.h>

#include <algorithm>

namespace opscope::tf {
namespace {

void requireSound(bool isSound) {
    if (!isSound)
        throw Error(Text::tr("An entry of the checkpoint's index is damaged."));
}

/// Its elements are read only as a whole, and none gets out unless the checksum holds.
Tensor::Recipe checkedRead(const std::string& key, const proto::BundleEntry& entry,
                           const std::shared_ptr<const DataFile>& shard) {
    return [key, shard, offset = entry.offset(), checksum = entry.crc32c()](std::span<char> into) {
        shard->read(offset, into);
        if (checksumOf({into.data(), into.size()}) != checksum)
            throw DamagedCheckpoint(Text::tr("The weights `%1` are damaged: they do not match their checksum. Copy "
                                             "or download %2 again, with its index."),
                                    key, shard->path());
    };
}

/// The value before any identities. A chain of them in a damaged file may be a ring, hence the bound.
ValueId originOf(const Graph& graph, ValueId value) {
    for (int step = 0; step < deepestFileNesting; ++step) {
        const NodeId producer = graph.values[value].producer;
        if (producer == noId || !isIdentity(graph.nodes[producer]))
            break;
        value = graph.nodes[producer].inputs[0];
    }
    return value;
}

/// The key from which a RestoreV2 reads the value, or null.
const std::string* restoredKey(const Graph& graph, ValueId value) {
    const NodeId producer = graph.values[value].producer;
    if (producer == noId || graph.nodes[producer].op != "RestoreV2" || graph.nodes[producer].inputs.size() < 2)
        return nullptr;
    const Node& restore = graph.nodes[producer];
    const std::optional<Tensor>& keys = graph.values[originOf(graph, restore.inputs[1])].constant;
    const size_t index = std::ranges::find(restore.outputs, value) - restore.outputs.begin();
    return keys && index < keys->strings().size() ? &keys->strings()[index] : nullptr;
}

/// The values of the graph that are assigned from a checkpoint, with their keys.
std::map<ValueId, std::string> restoredValues(const Graph& graph) {
    std::map<ValueId, std::string> keys;
    for (const Node& node : graph.nodes) {
        if ((node.op != "Assign" && node.op != "AssignVariableOp") || node.inputs.size() != 2)
            continue;
        if (const std::string* key = restoredKey(graph, originOf(graph, node.inputs[1])))
            keys.try_emplace(originOf(graph, node.inputs[0]), *key);
    }
    return keys;
}

/// TensorFlow 1 restores in the main graph, and TensorFlow 2 in a function that takes the variables as arguments.
std::map<ValueId, std::string> variableKeys(const Model& model) {
    std::map<ValueId, std::string> keys = restoredValues(model.main());
    std::vector<bool> isSeen(model.graphs.size());
    for (const Node& call : model.main().nodes) {
        if (call.function == noId || isSeen[call.function])
            continue;
        isSeen[call.function] = true;
        // A function's arguments are its first values.
        for (const auto& [value, key] : restoredValues(model.graphs[call.function])) {
            if (value < std::ssize(model.graphs[call.function].inputs) && call.input(value) != noId)
                keys.try_emplace(call.input(value), key);
        }
    }
    return keys;
}

bool fits(const ValueType& type, const Tensor& tensor) {
    const auto agree = [](const Dim& dim, int64_t size) { return !dim.isKnown() || dim.size == size; };
    return type.element == tensor.type() && (!type.shape || std::ranges::equal(*type.shape, tensor.dims(), agree));
}

} // namespace

Checkpoint readCheckpoint(const QString& indexPath) {
    Checkpoint checkpoint{.files = {std::make_shared<const DataFile>(indexPath)}};
    const IndexEntries entries = readIndexTable(*checkpoint.files[0]);
    proto::BundleHeader header;
    requireSound(header.ParseFromString(entries[0].second));
    if (header.is_big_endian())
        throw Error(Text::tr("The checkpoint was written on a big-endian machine."));
    std::map<int32_t, std::shared_ptr<const DataFile>> shards;
    int64_t loadedBytes = 0;
    for (const auto& [key, bytes] : std::span(entries).subspan(1)) {
        // A key that starts with a zero holds a slice of a partitioned variable.
        if (key.starts_with('\0'))
            continue;
        proto::BundleEntry entry;
        requireSound(entry.ParseFromString(bytes));
        const ElementType type = checkedDataType(entry.dtype()).element;
        const Dims dims = fixedDims(entry.shape());
        if (elementBits(type) == 0 || !entry.slices().empty()) // Not one whole array of numbers.
            continue;
        requireSound(entry.offset() >= 0 && entry.size() == byteCount(type, elementCount(dims)));
        std::shared_ptr<const DataFile>& shard = shards[entry.shard_id()];
        if (!shard) {
            shard = std::make_shared<const DataFile>(
                indexPath.left(indexPath.lastIndexOf('.')) +
                QString::asprintf(".data-%05d-of-%05d", entry.shard_id(), header.num_shards()));
            checkpoint.files.push_back(shard);
        }
        Tensor tensor = Tensor::deferred(type, dims, checkedRead(key, entry, shard));
        try {
            shard->requireRange(entry.offset(), tensor.byteSize());
            if (tensor.isSmall() && loadedBytes <= maxLoadedBytes) {
                tensor = tensor.loaded();
                loadedBytes += tensor.byteSize();
            }
        } catch (const MissingData& error) {
            // It then fails its readers before they make room for it.
            tensor = Tensor::inFile(type, dims, {shard, entry.offset()});
            if (checkpoint.warnings.isEmpty())
                checkpoint.warnings << error.message();
        }
        checkpoint.tensors.emplace(key, std::move(tensor));
    }
    return checkpoint;
}

void restoreVariables(Model& model, const Checkpoint& checkpoint) {
    Graph& graph = model.main();
    for (const auto& [id, key] : variableKeys(model)) {
        Value& value = graph.values[id];
        const auto found = checkpoint.tensors.find(key);
        if (found == checkpoint.tensors.end() || !isVariable(graph.nodes[value.producer]))
            continue;
        const ValueType stored = ValueType::tensor(found->second.type(), found->second.dims());
        if (!fits(value.type, found->second))
            throw Error(Text::tr("The variable `%1` is %2, but the checkpoint holds %3 for it."),
                        graph.nodes[value.producer].name, value.type.text(), stored.text());
        value.type = stored;
        value.constant = found->second;
    }
}

Model checkpointModel(const Checkpoint& checkpoint) {
    Model model{.format = formatFacts};
    Graph& graph = model.main();
    for (const auto& [key, tensor] : checkpoint.tensors) {
        graph.outputs.push_back(graph.addValue({key + ":0", ValueType::tensor(tensor.type(), tensor.dims())}));
        graph.addNode({.name = key,
                       .op = std::string(checkpointOp),
                       .domain = std::string(domain),
                       .outputs = {graph.outputs.back()},
                       .attributes = {makeAttribute("value", Kind::Tensor, tensor)}});
    }
    return model;
}

} // namespace opscope::tf
