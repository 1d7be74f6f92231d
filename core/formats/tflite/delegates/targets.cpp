#include "formats/tflite/delegates/targets.h"

#include "formats/mapped.h"
#include "formats/tflite/builtins.h"
#include "formats/tflite/delegates/asking.h"
#include "formats/tflite/delegates/file_faults.h"
#include "formats/tflite/delegates/seen_graph.h"
#include "formats/tflite/delegates/tracing.h"
#include "formats/tflite/exporter.h"
#include "formats/tflite/running_copy.h"
#include "targets/dialect.h"
#include "targets/exporter.h"

namespace opscope::tflite {
namespace {

std::vector<DialectOperator> builtinOperators() {
    std::vector<DialectOperator> operators;
    for (const Builtin& builtin : builtins()) {
        if (builtin.name != "CUSTOM" && builtin.name != "PLACEHOLDER_FOR_GREATER_OP_CODES")
            operators.push_back(
                {std::string(builtin.name), std::max(builtin.firstVersion, 1), std::max(builtin.lastVersion, 1)});
    }
    return operators;
}

/// Options change the shapes of the document, but not those of the file.
InferredDims inferredDimsOf(const Document& document) {
    const ModelOptions& options = document.options;
    if (!options.inputShapes.empty() || !options.symbolSizes.empty() || !options.inputValues.empty())
        return {};
    return [&document](ValueRef ref) { return document.typeOf(ref).dims(); };
}

/// Nothing unless the options cut the file, or make an input a constant.
std::optional<Model> chosenPart(const Document& document) {
    const Model& file = *document.source;
    const ModelOptions& options = document.options;
    if (options.outputs.empty() && options.inputShapes.empty() && options.inputValues.empty())
        return std::nullopt;
    const Ports ports = choosePorts(file, options);
    const auto isFed = [](const InputPort& port) { return !port.constant; };
    if (mapped(ports.inputs, &InputPort::value) == file.main().inputs && std::ranges::all_of(ports.inputs, isFed) &&
        ports.outputs == file.main().outputs)
        return std::nullopt;
    Model part = partBetween(file, ports.inputs, ports.outputs);
    if (const FileFacts* facts = fileFactsOf(file))
        part.formatData = FileFacts{.hasWeightsOutside = facts->hasWeightsOutside};
    return part;
}

void judgeFor(Delegate chosen, const Document& document, Judgement& judgement, const Progress& progress) {
    const std::optional<Model> part = judgement.isOfFile ? chosenPart(document) : std::nullopt;
    const Model* model = part ? &*part : judgedModel(document, judgement);
    if (!model)
        return;
    const InferredDims inferred = judgement.isOfFile ? inferredDimsOf(document) : InferredDims();
    Delegation delegation = delegate(*model, chosen, progress, inferred);
    if (inferred && !part)
        addMisfit(document, delegation);
    addDelegation(document, *model, std::move(delegation), judgement);
}

void askFor(Delegate chosen, const Document& document, Judgement& judgement, const Progress& progress,
            WorkerLimits limits) {
    const Model* model = judgedModel(document, judgement);
    const auto hasRefusal = [](const Graph& graph) { return std::ranges::any_of(graph.nodes, isUnconverted); };
    if (!model || !judgement.problems.empty() || std::ranges::any_of(model->graphs, hasRefusal))
        throw Error(Text::tr("The model does not convert, so there is no file to put to LiteRT. Without asking, the "
                             "report says why."));
    if (judgement.isOfFile && chosenPart(document))
        throw Error(Text::tr("LiteRT can be asked only about the whole file, not about a part of it."));
    addDelegation(document, *model, askLiteRt(*model, chosen, progress, limits), judgement);
}

QString whyNotAsked(Delegate delegate) {
    if (delegate <= Delegate::Xnnpack)
        return {};
    if (delegate == Delegate::Gpu)
        return Text::tr("The LiteRT that Opscope bundles has no GPU accelerator.");
    if (delegate == Delegate::Micro)
        return Text::tr("TFLite Micro is no part of the LiteRT that Opscope bundles.");
    return Text::tr(
        "Vela is no part of the LiteRT that Opscope bundles. Run `vela --show-cpu-operations` on the file.");
}

std::vector<std::shared_ptr<const quantize::Scheme>> sharedSchemes(Delegate delegate) {
    std::vector<std::shared_ptr<const quantize::Scheme>> schemes;
    for (quantize::Scheme& scheme : schemesFor(delegate))
        schemes.push_back(std::make_shared<const quantize::Scheme>(std::move(scheme)));
    return schemes;
}

Target liteRtTarget(Delegate delegate, const char* id, const char* name) {
    const std::shared_ptr<const Profile> held = borrowedProfileOf(delegate);
    const Profile& profile = *held;
    const auto exporter = std::make_shared<const Exporter>(exporterFor(delegate));
    const auto lower = [exporter](const Document& document, const ExportOptions& options, const Progress& progress) {
        if (document.source->format.name == formatFacts.name)
            return Judgement{.verdicts = NodeTable<Verdict>(document.working), .isOfFile = true};
        return exporter->lower(document, options, progress).judgement;
    };
    return {.id = id,
            .name = name,
            .source = profile.source,
            .version = profile.version,
            .judge = lower,
            .judgeKey = fill("tflite-%1", static_cast<int>(loweringFor(delegate))),
            .date = profile.date,
            .credit = profile.credit,
            .needsStaticShapes = delegate >= Delegate::Gpu,
            .exporter = exporter,
            .dialect = std::make_shared<const Dialect>(Dialect{.profile = held,
                                                               .operators = builtinOperators,
                                                               .takesAllThatIsWritten = delegate == Delegate::None,
                                                               .judge = std::bind_front(judgeFor, delegate),
                                                               .ask = std::bind_front(askFor, delegate),
                                                               .whyNotAsked = whyNotAsked(delegate)}),
            .evidence = profile.evidence,
            .agreement = profile.agreement,
            .schemes = sharedSchemes(delegate)};
}

} // namespace

std::vector<Target> liteRtTargets() {
    return {liteRtTarget(Delegate::None, "litert", "LiteRT (CPU)"),
            liteRtTarget(Delegate::Xnnpack, "litert-xnnpack", "LiteRT XNNPACK"),
            liteRtTarget(Delegate::Gpu, "litert-gpu", "LiteRT GPU"),
            liteRtTarget(Delegate::Micro, "litert-micro", "TFLite Micro"),
            liteRtTarget(Delegate::EthosU55, "ethos-u55", "Arm Ethos-U55"),
            liteRtTarget(Delegate::EthosU65, "ethos-u65", "Arm Ethos-U65"),
            liteRtTarget(Delegate::EthosU85, "ethos-u85", "Arm Ethos-U85")};
}

} // namespace opscope::tflite
