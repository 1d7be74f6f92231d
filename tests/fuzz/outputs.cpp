#include "fuzz/outputs.h"

#include "base/error.h"
#include "common/environment.h"
#include "formats/formats.h"
#include "formats/known_targets.h"
#include "fuzz/exercise.h"
#include "jobs/fix.h"
#include "onnx/onnx_writer.h"
#include "ops/tensor_statistics.h"
#include "report/model_summary.h"
#include "report/reproducer.h"
#include "report/support_report.h"
#include "targets/cost_shares.h"

namespace opscope::fuzz {
namespace {

/// One step's refusal must not hide the steps after it.
void attempt(const std::function<void()>& step) {
    try {
        step();
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a refusal is a good answer.
    }
}

void writeAndReadBack(const Model& model) {
    if (!hasOnlySmallConstants(model))
        return;
    const QString path = put("written.onnx", QByteArray::fromStdString(serializeOnnx(model)));
    withoutRefusal([&] { readModel(path); });
}

void describe(const std::shared_ptr<const Document>& document, const Target& target) {
    report::infoJson(*document);
    report::infoReport(*document);
    const report::CheckedModel checked{"model", document, {}, {{assess(*document, target)}}};
    costByOperator(*document, checked.targets[0].assessment, &Cost::macs, 2);
    costAlongGraph(*document, checked.targets[0].assessment, &Cost::macs, 2);
    for (const char* format : {"text", "html", "json", "csv"})
        report::writeSupportReport({format, false, [](const QByteArray&) {}}, 1,
                                   [&](size_t) -> const auto& { return checked; });
}

void inspectWeights(const Model& model) {
    if (!hasOnlySmallConstants(model))
        return;
    for (const Value& value : model.main().values) {
        if (value.constant) {
            statisticsOf(*value.constant);
            elementTexts(*value.constant, 0, 4);
        }
    }
}

void extract(const Document& document, NodeId node) {
    Model part = report::extractNodes(document, {{mainGraph, node}});
    report::randomizeWeights(part);
    writeAndReadBack(part);
}

void fix(const std::shared_ptr<const Document>& document, const FixRequest& request) {
    const FixPlan plan = planFix(document, request);
    fixReport(plan);
    if (plan.fixed)
        writeAndReadBack(*plan.fixed->source);
}

} // namespace

void makeOutputs(const std::shared_ptr<const Document>& document) {
    const std::vector<Target>& targets = knownTargets();
    // Each file tries one target and one opset. Almost any mutation changes which.
    const size_t choice = qHash(testing::fileContent(document->path), 0);
    const Target& target = targets[choice % targets.size()];
    const auto [oldest, newest] = reachableOpsets();
    const auto nodes = static_cast<NodeId>(document->source->main().nodes.size());
    withoutRefusal([&] { describe(document, target); });
    attempt([&] { inspectWeights(document->working); });
    if (nodes > 0)
        attempt([&] { extract(*document, static_cast<NodeId>(choice % nodes)); });
    attempt([&] { fix(document, {.target = target}); });
    attempt([&] { fix(document, {.opset = oldest + static_cast<int>(choice / 64 % (newest - oldest + 1))}); });
}

} // namespace opscope::fuzz
