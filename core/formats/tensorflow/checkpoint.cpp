#include "formats/tensorflow/checkpoint.h"

#include "formats/read_limits.h"
#include "formats/tensorflow/attributes.h"
#include "formats/tensorflow/linking.h"
#include "formats/tensorflow/tensor_messages.h"
#include "graph/data_file.h"
#include "graph/error.h"

#include <QtEndian>

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>

namespace opscope::tf {
namespace {

using google::protobuf::io::CodedInputStream;
using Entries = std::vector<std::pair<std::string, std::string>>;

constexpr size_t footerBytes = 48;
constexpr uint64_t tableMagic = 0xdb4775248b80fb57;

void require(bool isSound) {
    if (!isSound)
        throw Error(Text::tr("The checkpoint's index is damaged or cut short."));
}

/// Reads the sorted table of LevelDB: blocks of entries, a block that lists them, and a footer that points at that.
class TableReader {
public:
    explicit TableReader(std::string_view table) : m_table(table) {}

    Entries entries() {
        require(m_table.size() >= footerBytes &&
                qFromLittleEndian<uint64_t>(m_table.data() + m_table.size() - sizeof(tableMagic)) == tableMagic);
        CodedInputStream footer = streamOf(m_table.substr(m_table.size() - footerBytes));
        nextBlock(footer); // Of metadata, which a checkpoint has none of.
        Entries all;
        for (const auto& [lastKey, place] : entriesOf(nextBlock(footer))) {
            CodedInputStream handle = streamOf(place);
            std::ranges::move(entriesOf(nextBlock(handle)), std::back_inserter(all));
        }
        return all;
    }

private:
    static CodedInputStream streamOf(std::string_view bytes) {
        return CodedInputStream(reinterpret_cast<const uint8_t*>(bytes.data()), static_cast<int>(bytes.size()));
    }

    static uint32_t nextNumber(CodedInputStream& input) {
        uint32_t number = 0;
        require(input.ReadVarint32(&number));
        return number;
    }

    /// A block is followed by the number of its compression, which TensorFlow does not use here.
    std::string_view nextBlock(CodedInputStream& handle) const {
        const size_t offset = nextNumber(handle);
        const size_t size = nextNumber(handle);
        require(size >= 4 && offset + size < m_table.size() && m_table[offset + size] == 0);
        return m_table.substr(offset, size);
    }

    Entries entriesOf(std::string_view block) {
        const size_t restartBytes = 4 * (size_t{qFromLittleEndian<uint32_t>(block.data() + block.size() - 4)} + 1);
        require(restartBytes <= block.size());
        block.remove_suffix(restartBytes);
        CodedInputStream input = streamOf(block);
        Entries entries;
        std::string key;
        while (input.CurrentPosition() < std::ssize(block)) {
            const size_t shared = nextNumber(input);
            const size_t own = nextNumber(input);
            const size_t valueBytes = nextNumber(input);
            const std::string_view rest = block.substr(input.CurrentPosition());
            // Keys share their beginnings and blocks may overlap, so the file's size is no bound.
            m_heldBytes += static_cast<int64_t>(sizeof(Entries::value_type) + shared + own + valueBytes);
            require(shared <= key.size() && own + valueBytes <= rest.size() && m_heldBytes <= 4 * mostIndexBytes);
            key.replace(shared, std::string::npos, rest.substr(0, own));
            entries.emplace_back(key, rest.substr(own, valueBytes));
            require(input.Skip(static_cast<int>(own + valueBytes)));
        }
        return entries;
    }

    std::string_view m_table;
    int64_t m_heldBytes = 0;
};

Entries entriesOfIndex(const DataFile& index) {
    if (index.size() > mostIndexBytes)
        throw Error(Text::tr("The checkpoint's index has %1; the limit is %2."), bytesText(index.size()),
                    bytesText(mostIndexBytes));
    std::string table(std::max<int64_t>(index.size(), 0), '\0');
    index.read(0, table);
    return TableReader(table).entries();
}

/// The value before any identities. A chain of them in a damaged file may be a ring, hence the bound.
ValueId originOf(const Graph& graph, ValueId value) {
    for (int step = 0; step < deepestNesting; ++step) {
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
    const Entries entries = entriesOfIndex(*checkpoint.files[0]);
    require(!entries.empty() && entries[0].first.empty());
    const int32_t shardCount = shardCountOf(entries[0].second);
    std::map<int32_t, std::shared_ptr<const DataFile>> shards;
    int64_t loadedBytes = 0;
    for (const auto& [key, bytes] : std::span(entries).subspan(1)) {
        // A key that starts with a zero holds a slice of a partitioned variable.
        const std::optional<BundleEntry> entry = key.starts_with('\0') ? std::nullopt : parseBundleEntry(bytes);
        if (!entry)
            continue;
        std::shared_ptr<const DataFile>& shard = shards[entry->shard];
        if (!shard) {
            shard = std::make_shared<const DataFile>(indexPath.left(indexPath.lastIndexOf('.')) +
                                                     QString::asprintf(".data-%05d-of-%05d", entry->shard, shardCount));
            checkpoint.files.push_back(shard);
        }
        Tensor tensor = Tensor::inFile(entry->type, entry->dims, {shard, entry->offset});
        try {
            shard->requireRange(entry->offset, tensor.byteSize());
            if (tensor.isSmall() && loadedBytes <= mostLoadedBytes) {
                tensor = tensor.loaded();
                loadedBytes += tensor.byteSize();
            }
        } catch (const Error& error) {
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
    Model model{.format = Format::TensorFlow};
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
