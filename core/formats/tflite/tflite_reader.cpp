#include "formats/tflite/tflite_reader.h"

#include "formats/tflite/file_metadata.h"
#include "formats/tflite/option_tables.h"
#include "formats/tflite/stored_tensors.h"
#include "ir/name_pool.h"
#include "onnx/read_limits.h"

#include <QDir>
#include <QFileInfo>

namespace opscope::tflite {
namespace {

/// A buffer up to this size is read with the tables. No small tensor needs more.
constexpr int64_t largestLoadedBuffer = 16 * smallTensorElements;

const wire::Model& verifiedModel(FlatImage& image, int64_t fileBytes, const Progress& progress) {
    const int64_t buffers = image.referredBy(image.rootTable(), wire::Model::VT_BUFFERS);
    int64_t left = fileBytes; // Buffers that overlap must not multiply the work.
    for (int64_t i = 0; i < image.lengthOf(buffers) && left > 0; ++i) {
        progress.throwIfCancelled();
        const int64_t buffer = image.tableIn(buffers, i);
        const int64_t data = image.referredBy(buffer, wire::Buffer::VT_DATA);
        if (const int64_t bytes = image.lengthOf(data); bytes > largestLoadedBuffer) {
            image.leaveOnDisk(data, bytes);
            left -= bytes;
        } else if (const int64_t offset = image.longIn(buffer, wire::Buffer::VT_OFFSET); offset > 1) {
            const int64_t size = std::clamp<int64_t>(image.longIn(buffer, wire::Buffer::VT_SIZE), 0, fileBytes);
            image.leaveRangeOnDisk(offset, size);
            left -= size;
        }
    }
    constexpr flatbuffers::uoffset_t deepestTables = 16;
    return image.verified<wire::Model>(wire::VerifyModelBuffer, deepestTables);
}

/// Ports keep their names, and then the first tensor of each.
void makeNamesUnique(Graph& graph) {
    NamePool names('_', NamePool::Count::ByName);
    names.reserve(graph.values.size());
    std::vector<bool> isSettled(graph.values.size());
    const auto claim = [&](ValueId id) { isSettled[id] = isSettled[id] || names.take(graph.values[id].name); };
    std::ranges::for_each(graph.inputs, claim);
    std::ranges::for_each(graph.outputs, claim);
    for (ValueId id = 0; id < std::ssize(graph.values); ++id)
        claim(id);
    for (ValueId id = 0; id < std::ssize(graph.values); ++id) {
        if (std::string& name = graph.values[id].name; !isSettled[id])
            name = names.make(name.empty() ? "tensor_" + std::to_string(id) : name);
    }
}

/// A tensor without elements has no bytes that would show it to be a constant.
void makeEmptyConstants(Graph& graph) {
    std::vector<bool> isInput(graph.values.size());
    for (const ValueId input : graph.inputs)
        isInput[input] = true;
    for (ValueId id = 0; id < std::ssize(graph.values); ++id) {
        Value& value = graph.values[id];
        if (value.constant || value.producer != noId || isInput[id] || value.isVariable)
            continue;
        if (const std::optional<Dims> dims = value.type.dims();
            dims && elementCount(*dims) == 0 && elementBits(value.type.element) > 0)
            value.constant = Tensor::fromBytes(value.type.element, *dims, {});
    }
}

/// Gives each graph that is called one of its callers as its parent.
void linkSubgraphs(Model& model) {
    const auto count = static_cast<GraphId>(model.graphs.size());
    std::vector<int64_t> callers(count);
    for (const Graph& graph : model.graphs) {
        for (const Node& node : graph.nodes) {
            for (const GraphId called : node.subgraphs()) {
                if (called < 0 || called >= count)
                    throw Error(Text::tr("Its %1 node calls subgraph %2, but it has %3."), node.op, called, count);
                ++callers[called];
            }
        }
    }
    std::vector<GraphId> order;
    for (GraphId id = 0; id < count; ++id) {
        if (callers[id] == 0)
            order.push_back(id);
    }
    for (size_t done = 0; done < order.size(); ++done) {
        const GraphId id = order[done];
        for (NodeId node = 0; node < std::ssize(model.graphs[id].nodes); ++node) {
            for (const GraphId called : model.graphs[id].nodes[node].subgraphs()) {
                if (called != mainGraph && !model.graphs[called].parent.isValid())
                    model.graphs[called].parent = {id, node};
                if (--callers[called] == 0)
                    order.push_back(called);
            }
        }
    }
    if (std::ssize(order) < count)
        throw Error(Text::tr("Its subgraphs call each other in a circle."));
}

class ModelReader {
public:
    ModelReader(const std::shared_ptr<const DataFile>& file, const Progress& progress)
        : m_file(file), m_progress(progress),
          m_image(*file, Text::tr("It begins like a LiteRT model, but it is damaged or cut short.")),
          m_wire(verifiedModel(m_image, file->size(), progress)), m_budget(file->size()) {}

    SourceModel read() && {
        if (m_wire.version() != schemaVersion)
            throw Error(Text::tr("It has version %1 of LiteRT's schema; only 3 is in use."), m_wire.version());
        if (lengthOf(m_wire.subgraphs()) == 0)
            throw Error(Text::tr("It has no graph."));
        m_model = {.format = formatFacts,
                   .formatVersion = schemaVersion,
                   .graphs = {},
                   .doc = m_budget.text(m_wire.description()),
                   .files = {m_file}};
        forEachTable(m_wire.operator_codes(), [this](const wire::OperatorCode& code) { readCode(code); });
        forEachTable(m_wire.external_buffers(),
                     [this](const wire::ExternalBuffer& buffer) { m_external.emplace(buffer.id(), &buffer); });
        forEachTable(m_wire.subgraphs(), [this](const wire::SubGraph& graph) { readGraph(graph); });
        linkSubgraphs(m_model);
        forEachTable(m_wire.signature_defs(), [this](const wire::SignatureDef& given) { readSignature(given); });
        forEachTable(m_wire.metadata(), [this](const wire::Metadata& entry) {
            m_budget.spend(sizeof(Value));
            if (entry.buffer() < lengthOf(m_wire.buffers()))
                m_facts.metadata.emplace_back(m_budget.text(entry.name()), bytesOfBuffer(entry.buffer()));
        });
        describeMetadata(m_model, m_facts);
        m_model.formatData = std::move(m_facts);
        SourceModel source{std::move(m_model)};
        for (const auto& [kind, warning] : m_warnings)
            source.warnings << warning;
        return source;
    }

private:
    enum class Oddity { ChannelAxis, ZeroPoints, Details, MissingFile };

    void readCode(const wire::OperatorCode& given) {
        m_budget.spend(sizeof(OperatorCode));
        const int32_t code = std::max<int32_t>(given.builtin_code(), given.deprecated_builtin_code());
        const bool isKnown = code >= 0 && code < std::ssize(builtins());
        std::string op = code == customCode ? m_budget.text(given.custom_code()) : std::string();
        if (op.empty())
            op = isKnown ? std::string(builtins()[code].name) : std::string(unknownBuiltin) + std::to_string(code);
        m_facts.operatorCodes.push_back({std::move(op), code == customCode, given.version()});
    }

    Tensor bytesAt(uint64_t offset, uint64_t size) const {
        const auto fileBytes = static_cast<uint64_t>(m_file->size());
        if (offset > fileBytes || size > fileBytes - offset)
            m_image.throwMalformed();
        return Tensor::inFile(ElementType::UInt8, {static_cast<int64_t>(size)}, {m_file, static_cast<int64_t>(offset)});
    }

    Tensor bytesIn(const flatbuffers::Vector<uint8_t>* list) const {
        return list ? bytesAt(m_image.positionOf(list->Data()), list->size()) : bytesAt(0, 0);
    }

    Tensor bytesOfBuffer(uint32_t index) const {
        const wire::Buffer& buffer = *m_wire.buffers()->Get(index);
        return buffer.offset() > 1 ? bytesAt(buffer.offset(), buffer.size()) : bytesIn(buffer.data());
    }

    Tensor externalBytes(uint32_t id) {
        const auto found = m_external.find(id);
        if (found == m_external.end() || found->second->group() >= lengthOf(m_wire.external_buffer_groups()) ||
            std::max(found->second->offset(), found->second->length()) > uint64_t{1} << 60)
            m_image.throwMalformed();
        const wire::ExternalBuffer& buffer = *found->second;
        const QString name = toText(m_budget.text(m_wire.external_buffer_groups()->Get(buffer.group())->name()));
        std::shared_ptr<const DataFile>& file = m_externalFiles[name];
        if (!file) {
            m_budget.spend(4096);
            file = std::make_shared<const DataFile>(QFileInfo(m_file->path()).path() + '/' + name);
            m_model.files.push_back(file);
        }
        if (!file->exists())
            m_warnings.try_emplace(Oddity::MissingFile,
                                   fill(Text::tr("Its weights are in `%1`, which is missing."), name));
        return Tensor::inFile(ElementType::UInt8, {static_cast<int64_t>(buffer.length())},
                              {file, static_cast<int64_t>(buffer.offset())});
    }

    std::optional<Tensor> constantOf(const wire::Tensor& tensor, const Value& value, const Dims& dims) {
        const bool isExternal = tensor.external_buffer() != 0;
        if (!isExternal && tensor.buffer() == 0)
            return std::nullopt;
        if (!isExternal && tensor.buffer() >= lengthOf(m_wire.buffers()))
            throw Error(Text::tr("The tensor `%1` names buffer %2, but the file has %3."), value.name, tensor.buffer(),
                        lengthOf(m_wire.buffers()));
        const Tensor stored = isExternal ? externalBytes(tensor.external_buffer()) : bytesOfBuffer(tensor.buffer());
        const ElementType type = value.type.element;
        if (stored.count() == 0 || type == ElementType::Undefined)
            return std::nullopt;
        const wire::Buffer* buffer = isExternal ? nullptr : m_wire.buffers()->Get(tensor.buffer());
        const bool isInside = buffer && buffer->offset() <= 1;
        m_facts.hasWeightsOutside = m_facts.hasWeightsOutside || !isInside;
        if (tensor.sparsity()) {
            m_budget.spend(1024 * std::ssize(dims));
            return densified(*tensor.sparsity(), stored, type, dims, m_file, m_image);
        }
        if (type == ElementType::String) {
            m_budget.spend(9 * std::min<int64_t>(stored.count(), INT32_MAX)); // Each std::string had one word.
            return stringsFrom(stored.bytes(), dims);
        }
        Tensor constant = Tensor::inFile(type, dims, *stored.fileRange());
        if (stored.count() < constant.byteSize())
            throw Error(Text::tr("The tensor `%1` needs %2 bytes, but its buffer has %3."), value.name,
                        constant.byteSize(), stored.count());
        if (!constant.isSmall() || isExternal)
            return constant;
        m_budget.spend(constant.byteSize());
        if (!isInside || stored.count() > largestLoadedBuffer)
            return constant.loaded();
        return Tensor::fromBytes(type, dims,
                                 Bytes(reinterpret_cast<const char*>(buffer->data()->Data()), constant.byteSize()));
    }

    std::shared_ptr<const Quantization> quantizationOf(const wire::QuantizationParameters& given, const Value& value,
                                                       const Dims& dims, int64_t tensorCount) {
        Quantization read{.axis = given.quantized_dimension()};
        const wire::BlockwiseQuantization* blocks = given.details_as_BlockwiseQuantization();
        if (blocks && blocks->block_size() > 0 && lengthOf(blocks->block_shape()) == 0) {
            read.blockSize = blocks->block_size();
            read.blockScales = checkedId(blocks->scales(), tensorCount);
            // Converters leave the field at 0, or set it to -1, if there are none.
            read.blockZeroPoints = blocks->zero_points() > 0 ? checkedId(blocks->zero_points(), tensorCount) : noId;
            return std::make_shared<const Quantization>(std::move(read));
        }
        if (given.details_type() != wire::QuantizationDetails::NONE) {
            m_warnings.try_emplace(
                Oddity::Details, fill(Text::tr("`%1` is quantized in a way that Opscope does not read."), value.name));
            return std::make_shared<const Quantization>(std::move(read));
        }
        read.scales = m_budget.numbers<float>(given.scale());
        if (read.scales.empty())
            return nullptr;
        read.zeroPoints = m_budget.numbers<int64_t>(given.zero_point());
        const int64_t count = std::ssize(read.scales);
        if (read.zeroPoints.size() != 1 && std::ssize(read.zeroPoints) != count)
            m_warnings.try_emplace(Oddity::ZeroPoints, fill(Text::tr("`%1` has %2 scales but %3 zero points."),
                                                            value.name, count, read.zeroPoints.size()));
        read.zeroPoints.resize(count, read.zeroPoints.size() == 1 ? read.zeroPoints[0] : 0);
        if (count > 1 && (read.axis < 0 || read.axis >= std::ssize(dims) || dims[read.axis] != count))
            m_warnings.try_emplace(Oddity::ChannelAxis,
                                   fill(Text::tr("`%1` has %2 scales along axis %3, but the shape %4. LiteRT refuses "
                                                 "such a file; TFLite Micro does not look."),
                                        value.name, count, read.axis, dims));
        return std::make_shared<const Quantization>(std::move(read));
    }

    Value readValue(const wire::Tensor& tensor, int64_t tensorCount) {
        m_progress.throwIfCancelled();
        Value value{.name = m_budget.text(tensor.name()), .type = typeFromWire(tensor.type())};
        if (lengthOf(tensor.shape()) > highestRank)
            throw Error(Text::tr("The tensor `%1` has %2 dimensions; the limit is %3."), value.name,
                        lengthOf(tensor.shape()), highestRank);
        const Dims dims = numbersOf<int64_t>(tensor.shape());
        m_budget.spend(static_cast<int64_t>(sizeof(Value) + dims.size() * sizeof(Dim)));
        value.isVariable = tensor.is_variable();
        if (value.isVariable)
            m_facts.hiddenBytes.push_back(m_image.positionOf(
                reinterpret_cast<const flatbuffers::Table&>(tensor).GetAddressOf(wire::Tensor::VT_IS_VARIABLE)));
        value.constant = constantOf(tensor, value, dims);
        value.isSparse = value.constant && tensor.sparsity();
        if (tensor.quantization())
            value.quantization = quantizationOf(*tensor.quantization(), value, dims, tensorCount);
        if (value.type.other || (dims.empty() && !tensor.has_rank() && !value.constant))
            return value;
        const bool mayChange = !value.constant && lengthOf(tensor.shape_signature()) == std::ssize(dims);
        std::vector<Dim>& shape = value.type.shape.emplace(dims.size());
        for (size_t axis = 0; axis < dims.size(); ++axis) {
            if (dims[axis] >= 0 && (!mayChange || tensor.shape_signature()->Get(axis) >= 0))
                shape[axis].size = dims[axis];
            else if (dims[axis] != 1)
                stateDims(value, dims);
        }
        return value;
    }

    static ValueId checkedId(int64_t index, int64_t count) {
        if (index < 0 || index >= count)
            throw Error(Text::tr("It names tensor %1 of a subgraph that has %2."), index, count);
        return static_cast<ValueId>(index);
    }

    std::vector<ValueId> valuesIn(const flatbuffers::Vector<int32_t>* list, const Graph& graph, bool mayOmit) {
        std::vector<ValueId> ids = m_budget.numbers<ValueId>(list);
        for (const ValueId id : ids) {
            if (id != noId || !mayOmit)
                checkedId(id, std::ssize(graph.values));
        }
        return ids;
    }

    void addCustomOptions(Node& node, const wire::Operator& op) {
        const Tensor bytes = op.large_custom_options_offset() > 1
                                 ? bytesAt(op.large_custom_options_offset(), op.large_custom_options_size())
                                 : bytesIn(op.custom_options());
        if (bytes.count() == 0)
            return;
        node.attributes = readFlexMap(bytes, m_budget);
        std::erase_if(node.attributes, [](const Attribute& entry) {
            return entry.name == customOptions || entry.name == intermediates;
        });
        node.attributes.push_back({customOptions, bytes});
    }

    Node readNode(const wire::Operator& op, const Graph& graph) {
        m_progress.throwIfCancelled();
        if (op.opcode_index() >= m_facts.operatorCodes.size())
            throw Error(Text::tr("It names operator code %1, but has %2."), op.opcode_index(),
                        m_facts.operatorCodes.size());
        const OperatorCode& code = m_facts.operatorCodes[op.opcode_index()];
        Node node{.op = code.op,
                  .domain = code.isCustom ? customDomain : builtinDomain,
                  .opset = code.version,
                  .inputs = valuesIn(op.inputs(), graph, true),
                  .outputs = valuesIn(op.outputs(), graph, true)};
        if (node.output(0) != noId)
            node.name = graph.values[node.output(0)].name;
        if (code.isCustom)
            addCustomOptions(node, op);
        else if (const Builtin* builtin = findBuiltin(node.op))
            node.attributes = readOptions(*builtin, op, m_budget);
        if (const auto* bytes = code.isCustom ? nullptr : node.find<Tensor>("composite_attributes")) {
            for (const Attribute& entry : readFlexMap(*bytes, m_budget))
                node.metadata.emplace_back(entry.name, attributeText(entry.value));
        }
        for (const void* list : std::initializer_list<const void*>{op.intermediates(), op.mutating_variable_inputs()}) {
            if (const auto* length = static_cast<const uint8_t*>(list); length && *length != 0)
                m_facts.hiddenBytes.push_back(m_image.positionOf(length));
        }
        if (const std::vector<ValueId> inner = valuesIn(op.intermediates(), graph, true); !inner.empty())
            node.attributes.push_back({intermediates, Dims(inner.begin(), inner.end())});
        m_budget.spend(static_cast<int64_t>(sizeof(Node) + node.op.size() + node.name.size() +
                                            node.attributes.size() * sizeof(Attribute)));
        return node;
    }

    void readGraph(const wire::SubGraph& given) {
        const int64_t count = lengthOf(given.tensors());
        m_budget.spend(sizeof(Graph));
        Graph graph{.name = m_budget.text(given.name())};
        forEachTable(given.tensors(), [&](const wire::Tensor& tensor) { graph.addValue(readValue(tensor, count)); });
        graph.inputs = valuesIn(given.inputs(), graph, false);
        graph.outputs = valuesIn(given.outputs(), graph, false);
        makeNamesUnique(graph);
        forEachTable(given.operators(), [&](const wire::Operator& op) { graph.addNode(readNode(op, graph)); });
        // What a runtime is given has the shape that the file states, even if that is empty.
        for (const ValueId input : graph.inputs) {
            if (ValueType& type = graph.values[input].type; !type.shape && !type.other)
                type.shape.emplace();
        }
        makeEmptyConstants(graph);
        m_model.graphs.push_back(std::move(graph));
    }

    void readSignature(const wire::SignatureDef& given) {
        EntryPoint signature{m_budget.text(given.signature_key()), static_cast<GraphId>(given.subgraph_index())};
        if (given.subgraph_index() >= m_model.graphs.size())
            throw Error(Text::tr("Its signature `%1` names subgraph %2, but it has %3."), signature.name,
                        given.subgraph_index(), m_model.graphs.size());
        m_budget.spend(sizeof(EntryPoint));
        const int64_t count = std::ssize(m_model.graphs[signature.graph].values);
        for (const auto& [ports, list] :
             {std::pair{&signature.inputs, given.inputs()}, {&signature.outputs, given.outputs()}}) {
            m_budget.spend(lengthOf(list) * int64_t{sizeof(EntryPoint::Ports::value_type)});
            for (int64_t i = 0; i < lengthOf(list); ++i)
                ports->emplace_back(m_budget.text(list->Get(i)->name()),
                                    checkedId(list->Get(i)->tensor_index(), count));
        }
        m_model.signatures.push_back(std::move(signature));
    }

    const std::shared_ptr<const DataFile>& m_file;
    const Progress& m_progress;
    FlatImage m_image;
    const wire::Model& m_wire;
    CopyBudget m_budget;
    Model m_model;
    FileFacts m_facts;
    std::map<uint32_t, const wire::ExternalBuffer*> m_external; ///< By id.
    std::map<QString, std::shared_ptr<const DataFile>> m_externalFiles;
    std::map<Oddity, QString> m_warnings; ///< The first of each kind.
};

} // namespace

SourceModel readFile(const std::shared_ptr<const DataFile>& file, const Progress& progress) {
    try {
        file->requireRange(0, 0);
        return ModelReader(file, progress).read();
    } catch (const Error& error) {
        throw Error(Text::tr("Cannot open %1. %2"), file->path(), error.message());
    }
}

} // namespace opscope::tflite
