#include "formats/tflite/exporter.h"

#include "formats/export_options.h"
#include "formats/tflite/builtins.h"
#include "formats/tflite/export_check.h"
#include "formats/tflite/lowering/lowering.h"
#include "formats/tflite/lowering/operators.h"
#include "formats/tflite/tflite_reader.h"
#include "formats/tflite/tflite_writer.h"

#include <algorithm>

namespace opscope::tflite {
namespace {

int64_t macsOfOperator(const Graph& graph, const Node& node) {
    const auto dimsOf = [&](ValueId id) { return statedDims(graph.values[id]); };
    const int64_t results = elementCount(dimsOf(node.outputs[0]));
    if (node.op == "BATCH_MATMUL")
        return results * dimsOf(node.inputs[0]).back();
    if (node.op == "CONV_2D" || node.op == "FULLY_CONNECTED" || node.op == "DEPTHWISE_CONV_2D" || node.op == "CONV_3D")
        return results / dimsOf(node.outputs[0]).back() * elementCount(dimsOf(node.inputs[1]));
    if (node.op == "TRANSPOSE_CONV")
        return elementCount(dimsOf(node.inputs[2])) / dimsOf(node.inputs[2]).back() *
               elementCount(dimsOf(node.inputs[1]));
    return 0;
}

/// An app must feed and read those as int32.
QStringList narrowedPortWarnings(const Graph& source) {
    QStringList names;
    for (const std::vector<ValueId>* ports : {&source.inputs, &source.outputs}) {
        for (const ValueId id : *ports) {
            if (source.values[id].type.element == ElementType::Int64)
                names << fill("`%1`", source.values[id].name);
        }
    }
    if (names.isEmpty())
        return {};
    return {fill(Text::tr("These ports are int64 in the model and int32 in the file: %1."), names.join(", "))};
}

ExportSummary summaryOfFile(const Document& document, const Model& model, LoweredDocument& lowered) {
    ExportSummary summary{.inputs = std::move(lowered.inputs),
                          .outputs = std::move(lowered.outputs),
                          .warnings = narrowedPortWarnings(document.working.main())};
    for (const Graph& graph : model.graphs) {
        summary.layers += std::ssize(graph.nodes);
        for (const Node& node : graph.nodes)
            summary.macs += macsOfOperator(graph, node);
    }
    const auto release = std::ranges::find(model.metadata, minRuntimeVersion, &Metadata::value_type::first);
    summary.requirement = fill(Text::tr("runs from TensorFlow Lite %1"), release->second);
    return summary;
}

/// Whether it is the softmax of a product of two computed values.
bool isAttentionMap(const Graph& graph, ValueId id) {
    const auto makerBefore = [&](ValueId value, std::initializer_list<std::string_view> skipped) -> const Node* {
        while (value != noId && graph.values[value].producer != noId) {
            const Node& maker = graph.nodes[graph.values[value].producer];
            if (std::ranges::count(skipped, maker.op) == 0)
                return &maker;
            value = maker.input(0);
        }
        return nullptr;
    };
    const Node* softmax = makerBefore(id, {"Cast", "Dropout", "Identity", "Reshape"});
    const Node* product = softmax && softmax->is("Softmax")
                              ? makerBefore(softmax->input(0), {"Add", "Cast", "Div", "Mul", "Reshape"})
                              : nullptr;
    return product && product->is("MatMul") && product->input(1) != noId && !graph.values[product->inputs[1]].constant;
}

/// The ports of rank 4 that keep their axes: those that were named, and attention maps, which are no images.
std::vector<std::string> unturnedPorts(const Document& document, const ExportOptions& given) {
    std::vector<std::string> names = channelsLastOf(given);
    const Graph& graph = document.working.main();
    for (const ValueId output : graph.outputs) {
        if (isAttentionMap(graph, output))
            names.push_back(graph.values[output].name);
    }
    return names;
}

LoweredModel lowerForFile(Delegate delegate, const Document& document, const ExportOptions& given,
                          const Progress& progress) {
    const LoweringOptions options{.delegate = std::min(delegate, Delegate::Micro),
                                  .channelsLast = unturnedPorts(document, given),
                                  .dequantizes = given.contains(floatOption),
                                  .halvesWeights = given.contains(float16Option),
                                  .keepsBatchOpen = given.contains(dynamicBatchOption),
                                  .hasPortsOfSteps = delegate >= Delegate::EthosU55};
    checkChannelsLast(document.working.main(), options.channelsLast);
    LoweredDocument lowered = lowerDocument(document, options, progress);
    const std::shared_ptr<const Model> model = lowered.judgement.lowered;
    if (!lowered.isComplete)
        return {std::move(lowered.judgement)};
    return {std::move(lowered.judgement), summaryOfFile(document, *model, lowered),
            [model](QFileDevice& file, const Progress& writing) { return writeModel(*model, file, writing); }};
}

/// What keeps the bundled release from loading the file at all. A custom operator may be the app's to register.
QStringList unresolvedOperators(const Model& model) {
    QStringList faults;
    for (const OperatorCode& code : fileFactsOf(model)->operatorCodes) {
        const Builtin* builtin = findBuiltin(code.op);
        if (!code.isCustom && (!builtin || !builtin->resolves(code.version)))
            faults << fill(Text::tr("LiteRT has no version %2 of `%1`."), code.op, code.version);
    }
    return faults;
}

ExportedFile readExportedFile(const std::shared_ptr<const DataFile>& file) {
    const auto model = std::make_shared<const Model>(readFile(file).model);
    return {.faults = unresolvedOperators(*model),
            .verify = [model](const Document& source, const ExportOptions& given, const VerifyOptions& options,
                              const Progress& progress) {
                return verifyFile(source, model, unturnedPorts(source, given), options, progress);
            }};
}

std::optional<LoweringSupport> loweringSupportOf(std::string_view op) {
    const lowering::Operator* known = lowering::findOperator(op);
    if (!known)
        return std::nullopt;
    return known->limits ? LoweringSupport{Status::Partial, Text::tr(known->limits)} : LoweringSupport();
}

} // namespace

Delegate loweringFor(Delegate delegate) {
    return delegate == Delegate::Xnnpack ? Delegate::None : std::min(delegate, Delegate::EthosU55);
}

Exporter exporterFor(Delegate delegate) {
    return {.format = toText(formatFacts.name),
            .lower = std::bind_front(lowerForFile, loweringFor(delegate)),
            .read = readExportedFile,
            .supportOf = loweringSupportOf};
}

std::vector<FormatOption> exportOptions() {
    return {{.name = float16Option,
             .help = Text::tr("Store the weights of a .tflite as float16, at half the size"),
             .label = Text::tr("Store a .tflite's &weights as float16")},
            {.name = dynamicBatchOption,
             .help = Text::tr("Keep the model's open batch open in a .tflite, in place of taking it as 1"),
             .label = Text::tr("Keep an open &batch open in a .tflite")}};
}

std::vector<quantize::Scheme> schemesFor(Delegate delegate) {
    const QuantParams unitInterval{1.0F / 256, -128};
    std::vector<quantize::Scheme> schemes = {
        {.activations = {ElementType::Int8},
         .weights = {ElementType::Int8, true, true},
         .fusesBias = true,
         .operators = {"Add",           "AveragePool",   "Clip",      "Concat",
                       "Conv",          "ConvTranspose", "Gemm",      "GlobalAveragePool",
                       "GlobalMaxPool", "HardSigmoid",   "HardSwish", "LeakyRelu",
                       "MatMul",        "Mul",           "PRelu",     "ReduceMean",
                       "ReduceSum",     "Relu",          "Resize",    "Sigmoid",
                       "Softmax",       "Sub",           "Tanh"},
         .sharesGrid = {"AveragePool", "Concat", "GlobalMaxPool", "Resize"},
         .absorbs = {"Add", "Conv", "ConvTranspose", "Gemm", "MatMul", "Mul", "Sub"},
         .fixedGrids = {{"Sigmoid", unitInterval}, {"Softmax", unitInterval}, {"Tanh", {1.0F / 128, 0}}}}};
    // Micro has neither GELU nor float16.
    if (delegate < Delegate::Micro) {
        schemes.front().operators.insert("Gelu");
        schemes.push_back({.precision = quantize::float16Precision,
                           .activations = {ElementType::Float32},
                           .weights = {ElementType::Float16}});
    }
    return schemes;
}

} // namespace opscope::tflite
