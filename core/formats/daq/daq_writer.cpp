#include "formats/daq/daq_writer.h"

#include "base/error.h"
#include "base/platform.h"
#include "formats/daq/wire.h"
#include "formats/mapped.h"

#include <QFileDevice>
#include <QVarLengthArray>

#include <future>
#include <mutex>
#include <variant>

namespace opscope::daq {
namespace {

using flatbuffers::Offset;
using flatbuffers::uoffset_t;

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
    explicit Tables(const Program& program) : m_program(program), m_names(program.operands.size()) {
        const auto layers = mapped(program.layers, [this](const Layer& layer) { return layerTable(layer); });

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
        const std::vector<Name> outputs = names(program.outputs);

        m_builder.Finish(
            wire::CreateModelDirect(m_builder, &layers, &initializers, &inputs, &quantInfos, &outputs, modelVersion));
        placePayloads();
    }

    std::span<const char> bytes() const {
        return {reinterpret_cast<const char*>(m_builder.GetBufferPointer()), m_builder.GetSize()};
    }
    const std::vector<Payload>& payloads() const { return m_payloads; }
    int64_t fileBytes() const { return m_fileBytes; }

private:
    using Name = Offset<flatbuffers::String>;

    Name name(OperandId operand) {
        if (m_names[operand].IsNull())
            m_names[operand] = m_builder.CreateString(m_program.operands[operand].name);
        return m_names[operand];
    }

    std::vector<Name> names(const std::vector<OperandId>& operands) {
        return mapped(operands, [this](OperandId id) { return name(id); });
    }

    template <typename Number>
    Offset<flatbuffers::Vector<Number>> numbers(const Dims& values) {
        return m_builder.CreateVector(
            mapped(values, [](int64_t value) { return static_cast<Number>(narrowed(value)); }));
    }

    Offset<wire::UnaryInput> inputTable(const Layer& layer) {
        QVarLengthArray<std::variant<Offset<void>, int32_t, float, int8_t>, 16> fields;
        if (layer.type == LayerType::Concatenation)
            fields.emplace_back(m_builder.CreateVector(names(layer.inputs)).Union());
        for (size_t i = 0; i < traitsOf(layer.type).operandFields; ++i)
            fields.emplace_back(i < layer.inputs.size() ? name(layer.inputs[i]).Union() : Offset<void>());
        forEachSetting(layer, [&]<typename Setting>(const Setting& setting, const char* /*name*/) {
            if constexpr (std::same_as<Setting, Dims>)
                fields.emplace_back(numbers<int32_t>(setting).Union());
            else if constexpr (std::same_as<Setting, int64_t>)
                fields.emplace_back(narrowed(setting));
            else
                fields.emplace_back(
                    static_cast<std::conditional_t<std::same_as<Setting, float>, float, int8_t>>(setting));
        });

        // As flatc's own builders do it: from the last field to the first, and the bytes after the words.
        const uoffset_t start = m_builder.StartTable();
        for (const bool isByte : {false, true}) {
            for (qsizetype i = fields.size(); i-- > 0;) {
                if (std::holds_alternative<int8_t>(fields[i]) == isByte)
                    std::visit([&](auto value) { addField(slotOf(i), value); }, fields[i]);
            }
        }
        return m_builder.EndTable(start);
    }

    void addField(flatbuffers::voffset_t slot, Offset<void> offset) { m_builder.AddOffset(slot, offset); }
    void addField(flatbuffers::voffset_t slot, auto number) { m_builder.AddElement(slot, number, {}); }

    Offset<wire::Layer> layerTable(const Layer& layer) {
        // The parameter tables of all types have the same two slots, so that of one stands for any.
        const Offset<wire::UnaryInput> input = inputTable(layer);
        const auto parameters = wire::CreateUnary(m_builder, input, wire::CreateOutput(m_builder, name(layer.output)));
        wire::LayerBuilder table(m_builder);
        m_builder.AddOffset(parameterSlot(layer.type), parameters);
        table.add_type(static_cast<int8_t>(layer.type));
        return table.Finish();
    }

    Offset<wire::Tensor> tensorTable(OperandId id) {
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

    void placePayloads() {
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

    const Program& m_program;
    flatbuffers::FlatBufferBuilder m_builder;
    std::vector<Name> m_names; ///< By operand, each written once.
    std::vector<Payload> m_payloads;
    int64_t m_fileBytes = 0;
};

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
