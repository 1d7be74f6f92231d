// The tables are built in memory, and the weights follow them. A FlatBuffer's offsets only point forwards, so each
// buffer's table is given its place afterwards, and no weight is ever held by the builder.
#include "formats/tflite/tflite_writer.h"

#include "formats/mapped.h"
#include "formats/tflite/option_tables.h"
#include "formats/tflite/stored_tensors.h"

#include <QFileDevice>

#include <charconv>
#include <unordered_map>

namespace opscope::tflite {
namespace {

using flatbuffers::Offset;
using flatbuffers::uoffset_t;

constexpr int64_t weightAlignment = 16;
constexpr std::string_view bufferLocation = "buffer_location";

int64_t alignedUp(int64_t position) {
    return (position + weightAlignment - 1) / weightAlignment * weightAlignment;
}

Tensor asByteTensor(Bytes bytes) {
    const Dims dims = {std::ssize(bytes)};
    return Tensor::fromBytes(ElementType::UInt8, dims, std::move(bytes));
}

int32_t codeOf(const Node& node) {
    if (isCustom(node))
        return customCode;
    if (const Builtin* builtin = findBuiltin(node.op))
        return static_cast<int32_t>(builtin - builtins().data());
    int32_t code = 0;
    if (!node.op.starts_with(unknownBuiltin) ||
        std::from_chars(node.op.data() + unknownBuiltin.size(), node.op.data() + node.op.size(), code).ec !=
            std::errc())
        throw Error(Text::tr("LiteRT has no operator `%1`."), node.op);
    return code;
}

std::vector<EntryPoint> signaturesToWrite(const Model& model) {
    if (!model.signatures.empty())
        return model.signatures;
    const Graph& graph = model.main();
    const auto named = [&](ValueId id) { return std::pair{graph.values[id].name, id}; };
    return {{defaultSignature, mainGraph, mapped(graph.inputs, named), mapped(graph.outputs, named)}};
}

std::vector<std::pair<std::string, Tensor>> entriesToWrite(const Model& model, bool weightsAreBehind) {
    constexpr size_t versionBytes = 16;
    std::vector<std::pair<std::string, Tensor>> entries;
    if (const FileFacts* facts = fileFactsOf(model)) {
        entries = facts->metadata;
    } else {
        for (auto [name, text] : model.metadata) {
            text.resize(std::max(text.size(), name == "min_runtime_version" ? versionBytes : 0));
            entries.emplace_back(name, asByteTensor(text));
        }
    }
    std::erase_if(entries, [](const auto& entry) { return entry.first == bufferLocation; });
    if (weightsAreBehind)
        entries.emplace_back(bufferLocation, asByteTensor("outside flatbuffers"));
    return entries;
}

struct StoredBuffer {
    Tensor data;
    bool isBehind = false;
    uoffset_t fieldFromEnd = 0; ///< Where the builder has put the field that is to point at it.
    int64_t position = 0;       ///< Of the first element, in the file.
};

class FileTables {
public:
    FileTables(const Model& model, bool weightsAreBehind, const Progress& progress)
        : m_weightsAreBehind(weightsAreBehind), m_progress(progress) {
        const auto graphs =
            m_builder.CreateVector(mapped(model.graphs, [this](const Graph& each) { return graphTable(each); }));
        const auto signatures = m_builder.CreateVector(
            mapped(signaturesToWrite(model), [this](const EntryPoint& each) { return signatureTable(each); }));
        const auto metadata =
            m_builder.CreateVector(mapped(entriesToWrite(model, weightsAreBehind), [this](const auto& entry) {
                return wire::CreateMetadata(m_builder, m_builder.CreateString(entry.first),
                                            addBuffer(entry.second, false));
            }));
        const auto buffers = bufferTables();
        const auto codes = m_builder.CreateVector(m_codes);
        const auto description = m_builder.CreateString(model.doc);
        wire::FinishModelBuffer(m_builder, wire::CreateModel(m_builder, schemaVersion, codes, graphs, description,
                                                             buffers, 0, metadata, signatures));
        placeBuffers();
    }

    std::span<const char> bytes() const {
        return {reinterpret_cast<const char*>(m_builder.GetBufferPointer()), m_builder.GetSize()};
    }
    /// In the order of their positions.
    const std::vector<StoredBuffer>& buffers() const { return m_buffers; }
    int64_t fileBytes() const { return m_fileBytes; }

private:
    uint32_t addBuffer(const Tensor& data, bool isBehind) {
        if (data.byteSize() == 0)
            return 0;
        m_buffers.push_back({data, isBehind});
        return static_cast<uint32_t>(m_buffers.size());
    }

    uint32_t bufferOf(const Tensor& constant) {
        if (constant.type() == ElementType::String)
            return addBuffer(asByteTensor(storedStrings(constant)), false);
        const FileRange* range = constant.fileRange();
        uint32_t& index = constant.isSmall() && constant.isInMemory() ? m_smallBuffers[constant.bytes()]
                          : range ? m_largeBuffers[{range->file.get(), range->offset, constant.byteSize()}]
                                  : m_largeBuffers[{constant.identity(), 0, constant.byteSize()}];
        if (index == 0)
            index = addBuffer(constant, m_weightsAreBehind);
        return index;
    }

    Offset<flatbuffers::Vector<int32_t>> sizeList(const Dims& sizes, const Value& value) {
        if (!std::ranges::all_of(sizes, std::in_range<int32_t, int64_t>))
            throw Error(Text::tr("`%1` has the shape %2, but LiteRT's sizes have 32 bits."), value.name, sizes);
        return m_builder.CreateVector(std::vector<int32_t>(sizes.begin(), sizes.end()));
    }

    Offset<wire::QuantizationParameters> quantizationTable(const Value& value) {
        if (!value.quantization)
            return {};
        const Quantization& given = *value.quantization;
        const auto axis = static_cast<int32_t>(given.axis);
        if (given.blockSize > 0) {
            const auto blocks = wire::CreateBlockwiseQuantization(m_builder, given.blockScales, given.blockZeroPoints,
                                                                  static_cast<int32_t>(given.blockSize));
            return wire::CreateQuantizationParameters(
                m_builder, 0, 0, 0, 0, wire::QuantizationDetails::BlockwiseQuantization, blocks.Union(), axis);
        }
        if (given.scales.empty())
            throw Error(Text::tr("`%1` is quantized in a way that Opscope does not read."), value.name);
        Dims zeroPoints = given.zeroPoints;
        zeroPoints.resize(given.scales.size());
        return wire::CreateQuantizationParametersDirect(m_builder, nullptr, nullptr, &given.scales, &zeroPoints,
                                                        wire::QuantizationDetails::NONE, 0, axis);
    }

    Offset<wire::Tensor> tensorTable(const Value& value, const std::optional<Tensor>& constant) {
        m_progress.throwIfCancelled();
        const ValueType type = constant ? ValueType::tensor(constant->type(), constant->dims()) : value.type;
        const std::optional<wire::TensorType> element = typeToWire(type);
        if (!element)
            throw Error(Text::tr("`%1` is %2, which LiteRT does not have."), value.name, type.text());
        const auto shape = sizeList(constant ? constant->dims() : statedDims(value), value);
        const auto signature =
            type.shape && !type.dims()
                ? sizeList(mapped(*type.shape, [](const Dim& dim) { return dim.isKnown() ? dim.size : -1; }), value)
                : 0;
        const auto name = m_builder.CreateString(value.name);
        const auto quantization = quantizationTable(value);
        return wire::CreateTensor(m_builder, shape, *element, constant ? bufferOf(*constant) : 0, name, quantization,
                                  value.isVariable, 0, signature, type.shape.has_value());
    }

    uint32_t codeIndex(const Node& node) {
        const int32_t version = std::max(node.opset, 1);
        const auto [entry, isNew] = m_codeIndices.try_emplace({node.domain, node.op, version}, m_codes.size());
        if (isNew) {
            const int32_t code = codeOf(node);
            m_codes.push_back(wire::CreateOperatorCodeDirect(m_builder, static_cast<int8_t>(std::min(code, INT8_MAX)),
                                                             isCustom(node) ? node.op.c_str() : nullptr, version,
                                                             code));
        }
        return entry->second;
    }

    Offset<wire::Operator> operatorTable(const Node& node) {
        m_progress.throwIfCancelled();
        const uint32_t code = codeIndex(node);
        const Builtin* builtin = isCustom(node) ? nullptr : findBuiltin(node.op);
        const WrittenOptions options = builtin ? writeOptions(*builtin, node, m_builder) : WrittenOptions();
        Offset<flatbuffers::Vector<uint8_t>> custom;
        if (const auto* given = node.find<Tensor>(customOptions)) {
            const Bytes bytes = given->bytes();
            m_builder.ForceVectorAlignment(bytes.size(), 1, weightAlignment);
            custom = m_builder.CreateVector(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
        }
        const Dims inner = node.intsOr(intermediates);
        const auto innerList =
            inner.empty() ? 0 : m_builder.CreateVector(std::vector<int32_t>(inner.begin(), inner.end()));
        const auto inputs = m_builder.CreateVector(node.inputs);
        const auto outputs = m_builder.CreateVector(node.outputs);

        wire::OperatorBuilder table(m_builder);
        table.add_opcode_index(code);
        table.add_inputs(inputs);
        table.add_outputs(outputs);
        table.add_custom_options(custom);
        table.add_intermediates(innerList);
        if (options.isInSecondUnion) {
            table.add_builtin_options_2(options.table);
            table.add_builtin_options_2_type(static_cast<wire::BuiltinOptions2>(options.tag));
        } else {
            table.add_builtin_options(options.table);
            table.add_builtin_options_type(static_cast<wire::BuiltinOptions>(options.tag));
        }
        return table.Finish();
    }

    Offset<wire::SubGraph> graphTable(const Graph& graph) {
        // Sparse tensors are written in full, which leaves nothing for a DENSIFY to do.
        const auto expands = [&](const Node& node) {
            return isBuiltin(node, "DENSIFY") && node.input(0) != noId && graph.values[node.input(0)].constant;
        };
        const auto tensors = mapped(graph.values, [&](const Value& value) {
            const bool isExpanded = value.producer != noId && expands(graph.nodes[value.producer]);
            return tensorTable(value, isExpanded ? graph.values[graph.nodes[value.producer].input(0)].constant
                                                 : value.constant);
        });
        std::vector<Offset<wire::Operator>> operators;
        for (const Node& node : graph.nodes) {
            if (!expands(node))
                operators.push_back(operatorTable(node));
        }
        return wire::CreateSubGraphDirect(m_builder, &tensors, &graph.inputs, &graph.outputs, &operators,
                                          graph.name.c_str());
    }

    Offset<wire::SignatureDef> signatureTable(const EntryPoint& signature) {
        const auto portTable = [this](const auto& port) {
            return wire::CreateTensorMap(m_builder, m_builder.CreateString(port.first), port.second);
        };
        const auto inputs = mapped(signature.inputs, portTable);
        const auto outputs = mapped(signature.outputs, portTable);
        return wire::CreateSignatureDefDirect(m_builder, &inputs, &outputs, signature.name.c_str(), signature.graph);
    }

    Offset<flatbuffers::Vector<Offset<wire::Buffer>>> bufferTables() {
        std::vector<Offset<wire::Buffer>> tables = {wire::CreateBuffer(m_builder)};
        for (StoredBuffer& buffer : m_buffers) {
            wire::BufferBuilder table(m_builder);
            // Any number but the default reserves the field.
            if (buffer.isBehind) {
                table.add_size(buffer.data.byteSize());
                table.add_offset(1);
            } else {
                m_builder.AddElement<uoffset_t>(wire::Buffer::VT_DATA, 1, 0);
            }
            buffer.fieldFromEnd = m_builder.GetSize();
            tables.push_back(table.Finish());
        }
        return m_builder.CreateVector(tables);
    }

    void placeBuffers() {
        constexpr int64_t lengthBytes = sizeof(uoffset_t);
        std::ranges::stable_partition(m_buffers, std::logical_not(), &StoredBuffer::isBehind);
        m_fileBytes = m_builder.GetSize();
        for (StoredBuffer& buffer : m_buffers) {
            buffer.position = alignedUp(m_fileBytes + lengthBytes);
            m_fileBytes = buffer.position + buffer.data.byteSize();
            const uoffset_t field = m_builder.GetSize() - buffer.fieldFromEnd;
            uint8_t* place = m_builder.GetBufferPointer() + field;
            if (buffer.isBehind)
                flatbuffers::WriteScalar(place, buffer.position);
            else
                flatbuffers::WriteScalar(place, static_cast<uoffset_t>(buffer.position - lengthBytes - field));
        }
        // XNNPACK reads a little past the end of a tensor, and LiteRT maps the file.
        m_fileBytes = alignedUp(m_fileBytes) + weightAlignment;
    }

    bool m_weightsAreBehind;
    const Progress& m_progress;
    flatbuffers::FlatBufferBuilder m_builder;
    std::vector<Offset<wire::OperatorCode>> m_codes;
    std::map<std::tuple<std::string_view, std::string_view, int32_t>, uint32_t> m_codeIndices;
    std::vector<StoredBuffer> m_buffers; ///< Without the empty buffer 0.
    std::unordered_map<Bytes, uint32_t> m_smallBuffers;
    std::map<std::tuple<const void*, int64_t, int64_t>, uint32_t> m_largeBuffers; ///< By place, offset and size.
    int64_t m_fileBytes = 0;
};

void writeOut(const FileTables& tables, QFileDevice& file, const Progress& progress) {
    constexpr int64_t pieceBytes = 1 << 20;
    int64_t written = 0;
    const auto put = [&](std::span<const char> bytes) {
        if (file.write(bytes.data(), std::ssize(bytes)) != std::ssize(bytes))
            throw Error(Text::tr("Cannot write %1: %2"), file.fileName(), file.errorString());
        written += std::ssize(bytes);
    };
    put(tables.bytes());
    Bytes piece;
    for (const StoredBuffer& buffer : tables.buffers()) {
        const Tensor& data = buffer.data;
        const int64_t size = data.byteSize();
        Bytes gap(buffer.position - written, '\0');
        const auto length = static_cast<uoffset_t>(buffer.isBehind ? 0 : size);
        std::memcpy(gap.data() + gap.size() - sizeof length, &length, sizeof length);
        put(gap);
        if (!data.isSmall())
            progress.report(Text::tr("Writing"), double(written) / double(tables.fileBytes()));
        // A recipe runs in full for any part of it.
        const int64_t step = data.isInMemory() || data.fileRange() ? pieceBytes : size;
        for (int64_t done = 0; done < size; done += step) {
            progress.throwIfCancelled();
            const size_t count = std::min(step, size - done);
            if (piece.size() < count) {
                Bytes().swap(piece); // Growing it would hold both, and double the size.
                piece.resize(count);
            }
            data.read(done, {piece.data(), count});
            put({piece.data(), count});
        }
    }
    put(Bytes(tables.fileBytes() - written, '\0'));
    if (!file.flush())
        throw Error(Text::tr("Cannot write %1: %2"), file.fileName(), file.errorString());
}

} // namespace

int64_t writeModel(const Model& model, QFileDevice& file, const Progress& progress, const WriteOptions& options) {
    std::optional<FileTables> tables(std::in_place, model, false, progress);
    if (tables->fileBytes() >= options.flatBufferLimit)
        tables.emplace(model, true, progress);
    writeOut(*tables, file, progress);
    return tables->fileBytes();
}

} // namespace opscope::tflite
