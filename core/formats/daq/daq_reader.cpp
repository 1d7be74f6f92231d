#include "formats/daq/daq_reader.h"

#include "base/data_file.h"
#include "formats/daq/wire.h"
#include "formats/mapped.h"

#include <unordered_map>

namespace opscope::daq {
namespace {

using WireName = flatbuffers::String;
using WireNames = flatbuffers::Vector<flatbuffers::Offset<WireName>>;

std::string textOf(const WireName* name) {
    return name ? name->str() : std::string();
}

/// Builds the program from verified tables, any of whose fields may still be absent.
class Decoder {
public:
    explicit Decoder(const std::shared_ptr<const DataFile>& file) : m_file(file), m_image(imageOf(*file)) {}

    ProgramFile run() && {
        const wire::Model& model = readTables(m_image);
        m_result.version = model.version();
        if (model.version() != modelVersion)
            m_log.add("F2", Text::tr("The model version is %1, and the runtime reads only %2."), model.version(),
                      modelVersion);
        if (model.quant_infos()) {
            for (const wire::QuantInfo* info : *model.quant_infos()) {
                if (isPresent(info->name(), "QuantInfo.name") && isPresent(info->scales(), "QuantInfo.scales"))
                    m_quantInfos.emplace(info->name()->str(), info);
            }
        }
        if (isPresent(model.initializers(), "initializers")) {
            for (const wire::Tensor* tensor : *model.initializers())
                readInitializer(*tensor);
        }
        if (isPresent(model.inputs(), "inputs")) {
            for (const wire::Input* input : *model.inputs())
                readInput(*input);
        }
        if (isPresent(model.layers(), "layers")) {
            for (const wire::Layer* layer : *model.layers())
                readLayer(*layer);
        }
        readOutputs(model);
        m_result.encodingViolations = std::move(m_log.violations);
        return std::move(m_result);
    }

private:
    Program& program() { return m_result.program; }

    bool isPresent(const void* field, const char* name) {
        if (!field)
            m_log.add("F3", Text::tr("The field `%1` is absent, which crashes the runtime."), name);
        return field != nullptr;
    }

    template <typename Number>
    Dims numbers(const flatbuffers::Vector<Number>* field, const char* name) {
        return isPresent(field, name) ? Dims(field->begin(), field->end()) : Dims();
    }

    /// An operand as a Tensor or an Input declares it.
    template <typename Table>
    Operand declared(const Table& table) {
        isPresent(table.name(), "name");
        const Dims shape = numbers(table.shape(), "shape");
        return {textOf(table.name()), shape.empty() ? Dims{1} : shape}; // Rule T3.
    }

    OperandId define(Operand operand) {
        if (!m_byName.insert_or_assign(operand.name, std::ssize(program().operands)).second)
            m_result.warnings << fill(Text::tr("`%1` is defined more than once."), operand.name);
        return program().addOperand(std::move(operand));
    }

    OperandId find(const WireName* name) {
        const auto found = m_byName.find(textOf(name));
        return found == m_byName.end() ? define({textOf(name)}) : found->second;
    }

    std::vector<OperandId> findAll(const WireNames& names) {
        return mapped(names, [this](const WireName* name) { return find(name); });
    }

    const wire::QuantInfo* quantInfo(const Operand& operand) const {
        const auto found = m_quantInfos.find(operand.name);
        return found == m_quantInfos.end() ? nullptr : found->second;
    }

    void readScale(Operand& operand) {
        const wire::QuantInfo* info = quantInfo(operand);
        if (!info || info->scales()->size() == 0)
            return;
        if (info->scales()->size() > 1)
            m_log.add("Q1", Text::tr("`%1` has %2 scales, and the runtime takes one."), operand.name,
                      info->scales()->size());
        operand.quantization = {info->scales()->Get(0), operand.type == ElementType::Int32 ? 0 : info->zero_point()};
    }

    /// Inputs and layer results are quantized by having a QuantInfo.
    void applyQuantInfo(Operand& operand) {
        const wire::QuantInfo* info = quantInfo(operand);
        if (!info)
            return;
        if (info->data_type() != wire::DataType::Quant8Asymm)
            m_log.add("Q1", Text::tr("The QuantInfo of `%1` must say QUANT8_ASYMM."), operand.name);
        operand.type = ElementType::UInt8;
        readScale(operand);
    }

    void readInitializer(const wire::Tensor& tensor) {
        Operand operand = declared(tensor);
        // Data that cannot be had is reported, and zeros keep the rest of the file readable.
        operand.data = Tensor::splat(0, operand.shape);
        const auto storage = std::ranges::find(storages, tensor.data_type(), &Storage::type);
        if (storage == storages.end())
            m_log.add("T1", Text::tr("`%1` has the data type %2, which the runtime does not load."), operand.name,
                      static_cast<int>(tensor.data_type()));
        else
            readData(tensor, *storage, operand);
        define(std::move(operand));
    }

    void readData(const wire::Tensor& tensor, const Storage& storage, Operand& operand) {
        const auto* data =
            reinterpret_cast<const flatbuffers::Table&>(tensor).GetPointer<const flatbuffers::Vector<uint8_t>*>(
                storage.dataSlot);
        if (!isPresent(data, "Tensor.data"))
            return;
        if (data->size() < elementCount(operand.shape)) {
            m_log.add("T2", Text::tr("`%1` has %2 values for the shape %3."), operand.name, data->size(),
                      operand.shape);
            return;
        }
        operand.type = storage.element;
        operand.data = Tensor::inFile(operand.type, operand.shape, {m_file, m_image.positionOf(data->Data())});
        if (operand.type != ElementType::Float32)
            readScale(operand);
    }

    void readInput(const wire::Input& input) {
        Operand operand = declared(input);
        applyQuantInfo(operand);
        program().inputs.push_back(define(std::move(operand)));
    }

    FuseCode checkedFuse(int8_t code) {
        if (code >= 0 && code <= static_cast<int8_t>(FuseCode::Relu6))
            return static_cast<FuseCode>(code);
        m_log.add("F4", Text::tr("The fuse code %1 is unknown."), int{code});
        return FuseCode::None;
    }

    /// `table` was verified as the input table that the schema gives for the layer's type.
    void readFields(const flatbuffers::Table& table, Layer& layer) {
        size_t field = 0;
        if (layer.type == LayerType::Concatenation) {
            const auto* names = table.GetPointer<const WireNames*>(slotOf(field++));
            if (isPresent(names, "inputs"))
                layer.inputs = findAll(*names);
        }
        for (; field < traitsOf(layer.type).operandFields; ++field) {
            const auto* name = table.GetPointer<const WireName*>(slotOf(field));
            if (field < 2 || !textOf(name).empty()) // A bias may be left off.
                layer.inputs.push_back(find(name));
        }
        forEachSetting(layer, [&]<typename Setting>(Setting& setting, [[maybe_unused]] const char* name) {
            const flatbuffers::voffset_t slot = slotOf(field++);
            if constexpr (std::same_as<Setting, Dims>)
                setting = numbers(table.GetPointer<const flatbuffers::Vector<int32_t>*>(slot), name);
            else if constexpr (std::same_as<Setting, FuseCode>)
                setting = checkedFuse(table.GetField<int8_t>(slot, 0));
            else if constexpr (std::same_as<Setting, bool>)
                setting = table.GetField<uint8_t>(slot, 0) != 0;
            else
                setting = table.GetField<std::conditional_t<std::same_as<Setting, float>, float, int32_t>>(slot, 0);
        });
        if (!isConvolution(layer.type))
            return;
        if (const Dims& weight = program().operands[layer.inputs[1]].shape; weight.size() == 4) {
            layer.y.kernel = weight[1];
            layer.x.kernel = weight[2];
        }
    }

    void readLayer(const wire::Layer& table) {
        if (table.type() < 0 || table.type() > static_cast<int8_t>(LayerType::Sub)) {
            m_log.add("F4", Text::tr("A layer has the unknown type %1, and the runtime skips it."), int{table.type()});
            return;
        }
        Layer layer{static_cast<LayerType>(table.type())};
        // The parameter tables of all types have the same two slots, so that of one stands for any.
        const auto* parameters = reinterpret_cast<const flatbuffers::Table&>(table).GetPointer<const wire::Unary*>(
            parameterSlot(layer.type));
        if (!parameters || !parameters->input() || !parameters->output()) {
            m_log.add("F3", Text::tr("A %1 layer lacks one of its tables, which crashes the runtime."),
                      layerName(layer.type));
            return;
        }
        m_log.layer = static_cast<int>(program().layers.size());
        readFields(*reinterpret_cast<const flatbuffers::Table*>(parameters->input()), layer);

        ViolationLog leftToCheckRules;
        Operand result{textOf(parameters->output()->output()), resultShape(program(), layer, leftToCheckRules)};
        if (!layer.inputs.empty() && layer.type != LayerType::Dequantize)
            result.type = program().operands[layer.inputs[0]].type;
        if (takesQuantization(layer.type) || result.type == ElementType::UInt8)
            applyQuantInfo(result);
        layer.output = define(std::move(result));
        program().layers.push_back(std::move(layer));
        m_log.layer = -1;
    }

    void readOutputs(const wire::Model& model) {
        if (model.outputs() && model.outputs()->size() > 0) {
            program().outputs = findAll(*model.outputs());
            return;
        }
        // Rule G6.
        const std::vector<int> readers = program().readerCounts();
        for (const Layer& layer : program().layers) {
            if (readers[layer.output] == 0)
                program().outputs.push_back(layer.output);
        }
        std::ranges::sort(program().outputs, {}, [&](OperandId id) { return program().operands[id].name; });
    }

    std::shared_ptr<const DataFile> m_file;
    FlatImage m_image;
    std::unordered_map<std::string, const wire::QuantInfo*> m_quantInfos;
    std::unordered_map<std::string, OperandId> m_byName;
    ViolationLog m_log;
    ProgramFile m_result;
};

} // namespace

std::vector<Violation> ProgramFile::violations(int api) const {
    std::vector<Violation> all = encodingViolations;
    std::ranges::move(checkRules(program, api), std::back_inserter(all));
    return all;
}

std::optional<int> ProgramFile::minimumApi() const {
    return encodingViolations.empty() ? daq::minimumApi(program) : std::nullopt;
}

ProgramFile readProgram(const std::shared_ptr<const DataFile>& file) {
    return Decoder(file).run();
}

} // namespace opscope::daq
