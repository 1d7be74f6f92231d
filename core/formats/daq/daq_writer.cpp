#include "formats/daq/daq_writer.h"

#include "base/error.h"
#include "base/platform.h"
#include "formats/daq/wire.h"

#include <QFileDevice>

#include <future>
#include <mutex>

namespace opscope::daq {
namespace {

using flatbuffers::Offset;
using flatbuffers::uoffset_t;

constexpr int64_t wordBytes = sizeof(uoffset_t);

/// An initializer's data vector: a count, then the elements. All of them follow the tables.
struct Payload {
    Tensor data;
    uoffset_t fieldFromEnd = 0; ///< Where the tables refer to it, counted from their end as the builder does.
    int64_t position = 0;       ///< Of the count, in the file.

    /// With the padding that aligns the next one.
    int64_t bytes() const { return wordBytes + (data.byteSize() + wordBytes - 1) / wordBytes * wordBytes; }
};

int32_t narrowed(int64_t number) {
    if (!std::in_range<int32_t>(number))
        throw Error(Text::tr("The number %1 does not fit the 32 bits of a .daq field."), number);
    return static_cast<int32_t>(number);
}

const Storage& storageOf(const Operand& operand) {
    const auto found = std::ranges::find(storages, operand.type, &Storage::element);
    if (found == storages.end())
        throw Error(Text::tr("`%1` is %2, which a .daq file cannot hold."), operand.name, elementName(operand.type));
    return *found;
}

/// All of the file but the initializers' data.
class Tables {
public:
    explicit Tables(const Program& program);

    std::span<const char> bytes() const {
        return {reinterpret_cast<const char*>(m_builder.GetBufferPointer()), m_builder.GetSize()};
    }
    const std::vector<Payload>& payloads() const { return m_payloads; }
    int64_t fileBytes() const { return m_fileBytes; }

private:
    using Name = Offset<flatbuffers::String>;

    Name name(OperandId operand);
    Offset<flatbuffers::Vector<Name>> names(const std::vector<OperandId>& operands);
    template <typename Number>
    Offset<flatbuffers::Vector<Number>> numbers(const Dims& values);
    Offset<void> inputTable(const Layer& layer);
    Offset<wire::Layer> layerTable(const Layer& layer);
    Offset<wire::Tensor> tensorTable(OperandId id);
    void placePayloads();

    const Program& m_program;
    flatbuffers::FlatBufferBuilder m_builder;
    std::vector<Name> m_names; ///< By operand, each written once.
    std::vector<Payload> m_payloads;
    int64_t m_fileBytes = 0;
};

Tables::Tables(const Program& program) : m_program(program), m_names(program.operands.size()) {
    std::vector<Offset<wire::Layer>> layers;
    layers.reserve(program.layers.size());
    for (const Layer& layer : program.layers)
        layers.push_back(layerTable(layer));

    std::vector<Offset<wire::Tensor>> initializers;
    std::vector<Offset<wire::QuantInfo>> quantInfos;
    for (OperandId id = 0; id < std::ssize(program.operands); ++id) {
        const Operand& operand = program.operands[id];
        if (operand.data)
            initializers.push_back(tensorTable(id));
        if (operand.quantization) {
            const auto scales = m_builder.CreateVector(&operand.quantization->scale, 1);
            quantInfos.push_back(wire::CreateQuantInfo(m_builder, name(id), storageOf(operand).type, scales,
                                                       operand.quantization->zeroPoint));
        }
    }

    std::vector<Offset<wire::Input>> inputs;
    for (const OperandId id : program.inputs) {
        const auto shape = numbers<uint32_t>(program.operands[id].shape);
        inputs.push_back(wire::CreateInput(m_builder, shape, name(id)));
    }
    std::vector<Name> outputs(program.outputs.size());
    std::ranges::transform(program.outputs, outputs.begin(), [&](OperandId id) { return name(id); });

    m_builder.Finish(
        wire::CreateModelDirect(m_builder, &layers, &initializers, &inputs, &quantInfos, &outputs, modelVersion));
    placePayloads();
}

Tables::Name Tables::name(OperandId operand) {
    if (m_names[operand].IsNull())
        m_names[operand] = m_builder.CreateString(m_program.operands[operand].name);
    return m_names[operand];
}

Offset<flatbuffers::Vector<Tables::Name>> Tables::names(const std::vector<OperandId>& operands) {
    std::vector<Name> all(operands.size());
    std::ranges::transform(operands, all.begin(), [&](OperandId id) { return name(id); });
    return m_builder.CreateVector(all);
}

template <typename Number>
Offset<flatbuffers::Vector<Number>> Tables::numbers(const Dims& values) {
    std::vector<Number> all(values.size());
    std::ranges::transform(values, all.begin(), narrowed);
    return m_builder.CreateVector(all);
}

Offset<void> Tables::inputTable(const Layer& layer) {
    std::array<Name, 3> in;
    for (size_t i = 0; i < std::min(in.size(), layer.inputs.size()); ++i)
        in[i] = name(layer.inputs[i]);
    const auto fuse = static_cast<int8_t>(layer.fuse);
    const auto windowed = [&](auto create, auto... before) {
        return [=, this, &layer](auto... after) {
            return create(m_builder, before..., narrowed(layer.x.padBefore), narrowed(layer.x.padAfter),
                          narrowed(layer.y.padBefore), narrowed(layer.y.padAfter), narrowed(layer.x.stride),
                          narrowed(layer.y.stride), after...)
                .Union();
        };
    };

    using enum LayerType;
    switch (layer.type) {
    case Conv2d:
        return windowed(wire::CreateConvInput, in[0], in[1], in[2])(fuse, layer.nchw, narrowed(layer.x.dilation),
                                                                    narrowed(layer.y.dilation));
    case DepthwiseConv2d:
        return windowed(wire::CreateDepthwiseInput, in[0], in[1], in[2])(narrowed(layer.depthMultiplier), fuse);
    case AveragePool2d:
    case MaxPool2d:
        return windowed(wire::CreatePoolInput, in[0])(narrowed(layer.x.kernel), narrowed(layer.y.kernel), fuse);
    case Softmax:
        return wire::CreateSoftmaxInput(m_builder, in[0], layer.beta).Union();
    case FullyConnected:
        return wire::CreateDenseInput(m_builder, in[0], in[1], in[2], fuse).Union();
    case Add:
    case Mul:
    case Sub:
        return wire::CreateArithmeticInput(m_builder, in[0], in[1], fuse).Union();
    case Prelu:
    case Pow:
    case Minimum:
    case Maximum:
        return wire::CreateBinaryInput(m_builder, in[0], in[1]).Union();
    case Concatenation:
        return wire::CreateConcatInput(m_builder, names(layer.inputs), narrowed(layer.axis)).Union();
    case BatchToSpace:
        return wire::CreateBatchToSpaceInput(m_builder, in[0], numbers<int32_t>(layer.blockSizes)).Union();
    case SpaceToBatch: {
        const auto blockSizes = numbers<int32_t>(layer.blockSizes);
        return wire::CreateSpaceToBatchInput(m_builder, in[0], blockSizes, numbers<int32_t>(layer.blockPads)).Union();
    }
    case StridedSlice: {
        const auto starts = numbers<int32_t>(layer.starts);
        const auto ends = numbers<int32_t>(layer.ends);
        return wire::CreateSliceInput(m_builder, in[0], starts, ends, numbers<int32_t>(layer.strides), layer.beginMask,
                                      layer.endMask, layer.shrinkMask)
            .Union();
    }
    case LocalResponseNormalization:
        return wire::CreateNormalizationInput(m_builder, in[0], narrowed(layer.radius), layer.bias, layer.alpha,
                                              layer.beta)
            .Union();
    default:
        return wire::CreateUnaryInput(m_builder, in[0]).Union();
    }
}

Offset<wire::Layer> Tables::layerTable(const Layer& layer) {
    // The parameter tables of all types have the same two slots, so that of one stands for any.
    const Offset<wire::UnaryInput> input(inputTable(layer).o);
    const auto parameters = wire::CreateUnary(m_builder, input, wire::CreateOutput(m_builder, name(layer.output)));
    wire::LayerBuilder table(m_builder);
    m_builder.AddOffset(parameterSlot(layer.type), parameters);
    table.add_type(static_cast<int8_t>(layer.type));
    return table.Finish();
}

Offset<wire::Tensor> Tables::tensorTable(OperandId id) {
    const Operand& operand = m_program.operands[id];
    const Storage& storage = storageOf(operand);
    const Name tensorName = name(id);
    const auto shape = numbers<uint32_t>(operand.shape);
    wire::TensorBuilder table(m_builder);
    table.add_name(tensorName);
    table.add_shape(shape);
    // Any number but the default reserves the field; placePayloads fills it in.
    m_builder.AddElement<uoffset_t>(storage.dataSlot, 1, 0);
    m_payloads.push_back({*operand.data, m_builder.GetSize()});
    table.add_data_type(storage.type);
    return table.Finish();
}

void Tables::placePayloads() {
    m_fileBytes = m_builder.GetSize();
    for (Payload& payload : m_payloads) {
        payload.position = m_fileBytes;
        if (payload.data.byteSize() >= int64_t{FLATBUFFERS_MAX_BUFFER_SIZE} - m_fileBytes - 2 * wordBytes)
            throw Error(Text::tr("The weights do not fit a .daq file, which must be under 2 GiB."));
        m_fileBytes += payload.bytes();
        const uoffset_t field = m_builder.GetSize() - payload.fieldFromEnd;
        flatbuffers::WriteScalar(m_builder.GetBufferPointer() + field,
                                 static_cast<uoffset_t>(payload.position - field));
    }
}

/// Hands out runs of neighbouring payloads to the threads that evaluate and write them.
class PayloadWriter {
public:
    PayloadWriter(const Tables& tables, QFileDevice& file, const Progress& progress)
        : m_tables(tables), m_descriptor(file.handle()), m_path(file.fileName()), m_progress(progress),
          m_waiting(tables.payloads()) {}

    void writeAll() {
        writeAt(0, m_tables.bytes());
        auto second = std::async(std::launch::async, [this] { work(false); });
        work(true);
        second.get();
    }

private:
    /// Small tensors are gathered up to this size, so that they do not cost a system call each.
    static constexpr int64_t runBytes = 1 << 20;

    int64_t longestRun() const {
        const std::vector<Payload>& all = m_tables.payloads();
        return all.empty() ? 0 : runBytes + std::ranges::max_element(all, {}, &Payload::bytes)->bytes();
    }

    std::span<const Payload> takeRun() {
        const std::scoped_lock lock(m_mutex);
        size_t count = 0;
        while (count < m_waiting.size() && m_waiting[count].position - m_waiting.front().position < runBytes)
            ++count;
        return std::exchange(m_waiting, m_waiting.subspan(count)).first(count);
    }

    void work(bool reportsProgress) {
        try {
            // Of full size from the start: only the pages that are touched cost anything, and each of them once.
            const auto buffer = std::make_unique_for_overwrite<char[]>(longestRun());
            for (auto run = takeRun(); !run.empty(); run = takeRun()) {
                const int64_t start = run.front().position;
                const int64_t length = run.back().position + run.back().bytes() - start;
                if (reportsProgress)
                    m_progress.report(Text::tr("Writing"), double(start) / double(m_tables.fileBytes()));
                for (const Payload& payload : run)
                    evaluate(payload, buffer.get() + (payload.position - start));
                writeAt(start, {buffer.get(), static_cast<size_t>(length)});
            }
        } catch (...) {
            const std::scoped_lock lock(m_mutex);
            m_waiting = {};
            throw;
        }
    }

    void evaluate(const Payload& payload, char* into) const {
        m_progress.throwIfCancelled();
        std::fill_n(into + payload.bytes() - wordBytes, wordBytes, '\0');
        flatbuffers::WriteScalar(into, static_cast<uoffset_t>(payload.data.count()));
        payload.data.read(0, {into + wordBytes, static_cast<size_t>(payload.data.byteSize())});
    }

    void writeAt(int64_t position, std::span<const char> bytes) const {
        if (writeAhead(m_descriptor, position, bytes) < 0)
            throw Error(Text::tr("Cannot write %1: %2"), m_path, qt_error_string(errno));
    }

    const Tables& m_tables;
    int m_descriptor;
    QString m_path;
    const Progress& m_progress;
    std::mutex m_mutex;
    std::span<const Payload> m_waiting;
};

} // namespace

int64_t writeProgram(const Program& program, QFileDevice& file, const Progress& progress) {
    const Tables tables(program);
    PayloadWriter(tables, file, progress).writeAll();
    return tables.fileBytes();
}

} // namespace opscope::daq
