#include "formats/daq/daq_model.h"

#include "base/data_file.h"
#include "formats/daq/daq_reader.h"

#include <QtEndian>

#include <algorithm>
#include <array>

namespace opscope::daq {
namespace {

constexpr const char* layerDomain = "daq";

/// Windows are given as ONNX gives them, which is how the other models beside this one show theirs.
void addSettings(Node& node, const Layer& layer) {
    if (isConvolution(layer.type) || isPool(layer.type))
        node.attributes = windowAttributes(layer);
    if (layer.type == LayerType::Conv2d)
        node.setAttribute("dilations", Dims{layer.y.dilation, layer.x.dilation});
    if (layer.type == LayerType::SpaceToBatch) // Its pads too come before its own settings.
        node.setAttribute("pads", layer.blockPads);
    forEachSetting(layer, [&]<typename Setting>(const Setting& setting, std::string_view name) {
        if constexpr (std::convertible_to<Setting, AttributeValue>) {
            if (!name.empty())
                node.setAttribute(std::string(name), setting);
        }
    });
    constexpr std::array fuseNames = {"None", "Relu", "Relu1", "Relu6"};
    if (layer.fuse != FuseCode::None)
        node.setAttribute("fuse_code", std::string(fuseNames[static_cast<size_t>(layer.fuse)]));
}

void addScale(Metadata& metadata, const Operand& operand) {
    if (operand.quantization)
        metadata.emplace_back(operand.name, fill(Text::tr("scale %1, zero point %2"), operand.quantization->scale,
                                                 operand.quantization->zeroPoint)
                                                .toStdString());
}

Node nodeOf(const Program& program, const Layer& layer) {
    Node node{.name = program.operands[layer.output].name,
              .op = std::string(layerName(layer.type)),
              .domain = layerDomain,
              .opset = 1,
              .inputs = layer.inputs,
              .outputs = {layer.output}};
    addSettings(node, layer);
    for (const OperandId input : layer.inputs)
        addScale(node.metadata, program.operands[input]);
    addScale(node.metadata, program.operands[layer.output]);
    return node;
}

/// The format has no identifier, so this goes by how a FlatBuffer without one begins.
bool looksLikeDaq(std::string_view head) {
    // A builder finishes with the root table, which so lies near the start. An identifier would follow its offset.
    constexpr uint32_t word = 4;
    constexpr uint32_t farthestRoot = 64;
    if (head.size() < 2 * word)
        return false;
    const auto root = qFromLittleEndian<uint32_t>(head.data());
    const bool hasIdentifier = std::ranges::all_of(head.substr(word, word), [](char c) { return c > ' '; });
    return root >= word && root <= farthestRoot && root % word == 0 && !hasIdentifier;
}

SourceModel readDaq(const QString& path, const Progress& progress) {
    Model model{.format = {.name = daqFormat,
                           .title = QT_TRANSLATE_NOOP("opscope::Text", "daq, version %1"),
                           .needsTranslation = true},
                .opsets = {{layerDomain, 1}},
                .files = {std::make_shared<const DataFile>(path)}};
    const ProgramFile file = readProgram(model.files.front());
    model.formatVersion = file.version;
    Graph& graph = model.main();
    for (const Operand& operand : file.program.operands) {
        progress.throwIfCancelled();
        graph.addValue({.name = operand.name,
                        .type = operandType(operand),
                        .constant = operand.data && operand.data->isSmall() ? operand.data->loaded() : operand.data});
    }
    for (const Layer& layer : file.program.layers)
        graph.addNode(nodeOf(file.program, layer));
    graph.inputs = file.program.inputs;
    graph.outputs = file.program.outputs;

    QStringList warnings = file.warnings;
    if (const std::vector<Violation> broken = file.violations(lastDistinctApi); !broken.empty()) {
        warnings << fill(Text::tr("The runtime would not run this file. %1"), violationText(file.program, broken[0]));
    } else {
        model.metadata.emplace_back("minimum API level", std::to_string(*file.minimumApi()));
    }
    return {std::move(model), warnings};
}

Document analyzeProgram(const std::shared_ptr<const Model>& source, const std::shared_ptr<const ProgramFile>& file,
                        const ModelOptions& options, const Progress& progress) {
    Document document = analyze(source, daqToOnnx(file->program), options, progress);
    if (const std::optional<int> api = file->minimumApi())
        document.notes << fill(Text::tr("The file runs from API level %1."), *api);
    document.translateAgain = std::bind_front(analyzeProgram, source, file);
    return document;
}

Document analyzeDaq(Model source, const ModelOptions& options, const Progress& progress) {
    const auto file = std::make_shared<const ProgramFile>(readProgram(source.files.front()));
    return analyzeProgram(std::make_shared<const Model>(std::move(source)), file, options, progress);
}

} // namespace

Frontend daqFrontend() {
    return {.format = daqFormat,
            .patterns = "*.daq *.DAQ",
            .recognises = looksLikeDaq,
            .read = readDaq,
            .analyze = analyzeDaq,
            .kindredOperators = {
                {"Conv", {"CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED"}},
                {"Relu", {"LOGISTIC", "PRELU", "RELU", "SOFTMAX", "TANH"}},
                {"LRN", {"LOCAL_RESPONSE_NORMALIZATION"}},
                {"AveragePool", {"AVERAGE_POOL_2D", "MAX_POOL_2D", "MEAN"}},
                {"Reshape", {"BATCH_TO_SPACE_ND", "CONCATENATION", "SPACE_TO_BATCH_ND", "STRIDED_SLICE"}},
                {"Add", {"ABS", "ADD", "EXP", "FLOOR", "LOG", "MAXIMUM", "MINIMUM", "MUL", "NEG", "SIN", "SUB"}},
                {"DequantizeLinear", {"DEQUANTIZE"}}}};
}

} // namespace opscope::daq
