#include "formats/daq/daq_reader.h"

#include "base/data_file.h"
#include "formats/daq/table_image.h"

#include <unordered_map>

namespace opscope::daq {
namespace {

using Name = flatbuffers::String;

std::string textOf(const Name* name) {
    return name ? name->str() : std::string();
}

/// Builds the program from verified tables, any of whose fields may still be absent.
class Decoder {
public:
    explicit Decoder(const std::shared_ptr<const DataFile>& file) : m_file(file), m_image(*file) {}

    ProgramFile run() && {
        const wire::Model& model = m_image.model();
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
        const auto id = static_cast<OperandId>(program().operands.size());
        if (!m_byName.insert_or_assign(operand.name, id).second)
            m_result.warnings << fill(Text::tr("`%1` is defined more than once."), operand.name);
        program().operands.push_back(std::move(operand));
        return id;
    }

    OperandId find(const Name* name) {
        const auto found = m_byName.find(textOf(name));
        return found == m_byName.end() ? define({textOf(name)}) : found->second;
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

    template <typename Table>
    void readFuse(const Table& table, Layer& layer) {
        if (table.fuse_code() < 0 || table.fuse_code() > static_cast<int8_t>(FuseCode::Relu6))
            m_log.add("F4", Text::tr("The fuse code %1 is unknown."), int{table.fuse_code()});
        else
            layer.fuse = static_cast<FuseCode>(table.fuse_code());
    }

    template <typename Table>
    static void readWindow(const Table& table, Layer& layer) {
        layer.y = {.stride = table.stride_y(), .padBefore = table.padding_top(), .padAfter = table.padding_bottom()};
        layer.x = {.stride = table.stride_x(), .padBefore = table.padding_left(), .padAfter = table.padding_right()};
    }

    template <typename Table>
    void readWeighted(const Table& table, Layer& layer) {
        layer.inputs = {find(table.input()), find(table.weight())};
        if (table.bias() && table.bias()->size() > 0)
            layer.inputs.push_back(find(table.bias()));
        readFuse(table, layer);
    }

    template <typename Table>
    void readConvolution(const Table& table, Layer& layer) {
        readWeighted(table, layer);
        readWindow(table, layer);
        if (const Dims& weight = program().operands[layer.inputs[1]].shape; weight.size() == 4) {
            layer.y.kernel = weight[1];
            layer.x.kernel = weight[2];
        }
    }

    template <typename Table>
    const Table& readUnary(const void* fields, Layer& layer) {
        const auto& table = *static_cast<const Table*>(fields);
        layer.inputs = {find(table.input())};
        return table;
    }

    template <typename Table>
    const Table& readBinary(const void* fields, Layer& layer) {
        const auto& table = *static_cast<const Table*>(fields);
        layer.inputs = {find(table.input1()), find(table.input2())};
        return table;
    }

    /// `fields` was verified as the input table that the schema gives for the layer's type.
    void readFields(const void* fields, Layer& layer) {
        using enum LayerType;
        switch (layer.type) {
        case Conv2d: {
            const auto& table = *static_cast<const wire::ConvInput*>(fields);
            readConvolution(table, layer);
            layer.nchw = table.nchw();
            layer.y.dilation = table.dilation_y();
            layer.x.dilation = table.dilation_x();
            break;
        }
        case DepthwiseConv2d: {
            const auto& table = *static_cast<const wire::DepthwiseInput*>(fields);
            readConvolution(table, layer);
            layer.depthMultiplier = table.depth_multiplier();
            break;
        }
        case AveragePool2d:
        case MaxPool2d: {
            const auto& table = readUnary<wire::PoolInput>(fields, layer);
            readWindow(table, layer);
            readFuse(table, layer);
            layer.y.kernel = table.kernel_height();
            layer.x.kernel = table.kernel_width();
            break;
        }
        case FullyConnected:
            readWeighted(*static_cast<const wire::DenseInput*>(fields), layer);
            break;
        case Softmax:
            layer.beta = readUnary<wire::SoftmaxInput>(fields, layer).beta();
            break;
        case Add:
        case Mul:
        case Sub:
            readFuse(readBinary<wire::ArithmeticInput>(fields, layer), layer);
            break;
        case Prelu:
        case Pow:
        case Minimum:
        case Maximum:
            readBinary<wire::BinaryInput>(fields, layer);
            break;
        case Concatenation: {
            const auto& table = *static_cast<const wire::ConcatInput*>(fields);
            layer.axis = table.axis();
            if (isPresent(table.inputs(), "inputs")) {
                for (const Name* name : *table.inputs())
                    layer.inputs.push_back(find(name));
            }
            break;
        }
        case BatchToSpace:
            layer.blockSizes = numbers(readUnary<wire::BatchToSpaceInput>(fields, layer).block_sizes(), "block_sizes");
            break;
        case SpaceToBatch: {
            const auto& table = readUnary<wire::SpaceToBatchInput>(fields, layer);
            layer.blockSizes = numbers(table.block_sizes(), "block_sizes");
            layer.blockPads = numbers(table.pads(), "pads");
            break;
        }
        case StridedSlice: {
            const auto& table = readUnary<wire::SliceInput>(fields, layer);
            layer.starts = numbers(table.starts(), "starts");
            layer.ends = numbers(table.ends(), "ends");
            layer.strides = numbers(table.strides(), "strides");
            layer.beginMask = table.begin_mask();
            layer.endMask = table.end_mask();
            layer.shrinkMask = table.shrink_axis_mask();
            break;
        }
        case LocalResponseNormalization: {
            const auto& table = readUnary<wire::NormalizationInput>(fields, layer);
            layer.radius = table.radius();
            layer.bias = table.bias();
            layer.alpha = table.alpha();
            layer.beta = table.beta();
            break;
        }
        default:
            readUnary<wire::UnaryInput>(fields, layer);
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
        readFields(parameters->input(), layer);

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
            for (const Name* name : *model.outputs())
                program().outputs.push_back(find(name));
            return;
        }
        // Rule G6.
        std::vector<bool> isRead(program().operands.size());
        for (const Layer& layer : program().layers) {
            for (const OperandId input : layer.inputs)
                isRead[input] = true;
        }
        for (const Layer& layer : program().layers) {
            if (!isRead[layer.output])
                program().outputs.push_back(layer.output);
        }
        std::ranges::sort(program().outputs, {}, [&](OperandId id) { return program().operands[id].name; });
    }

    std::shared_ptr<const DataFile> m_file;
    TableImage m_image;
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
