#include "targets/ask/ask.h"

#include "ir/traversal.h"
#include "onnx/onnx_text.h"
#include "targets/ask/assignment.h"
#include "targets/ask/contrast.h"
#include "targets/ask/refused_model.h"
#include "targets/ask/runtime_words.h"
#include "targets/dialect.h"
#include "targets/notes.h"

#include <algorithm>

namespace opscope {
namespace {

bool takesAnything(const RuntimeAnswer& answer) {
    return answer.loads && (!answer.hasAssignment || std::ranges::any_of(answer.groups, &AssignedGroup::isTaken));
}

/// A provider that cannot start leaves all to the CPU, and a broken installation refuses all. Neither is a verdict on
/// the model, and a model that any runtime takes tells them from one.
void requireWorking(Inquirer& inquirer, const Document& document) {
    const RuntimeAnswer answer = inquirer.ask(parseOnnxText(
        R"(<ir_version: 7, opset_import: ["": 13]> control (float[1, 4] x) => (float[1, 4] y) { y = Relu(x) })"));
    if (takesAnything(answer))
        return;
    const QString words = answer.loads ? answer.errors.join(' ') : answer.refusal;
    throw RunFailure(words.isEmpty() ? Text::tr("it does not take even a lone Relu")
                                     : Text::tr("it does not take even a lone Relu, and says: %1"),
                     readableWords(words, document, {}));
}

Judgement judgeAllTaken(const Model& working) {
    Judgement judgement{NodeTable<Verdict>(working)};
    for (GraphId graph = 0; graph < std::ssize(working.graphs); ++graph) {
        for (NodeRef ref{graph, 0}; ref.node < std::ssize(working.graphs[graph].nodes); ++ref.node) {
            if (isFolded(working.graphs[graph], working.node(ref)))
                judgement.verdicts[ref].disposition = Disposition::Folded;
        }
    }
    return judgement;
}

/// A runtime is terse, and never says what to do. Where the profile refuses the node too, it does.
void addProfileAdvice(const Model& working, const Assessment& predicted, Judgement& judgement) {
    for (GraphId graph = 0; graph < std::ssize(working.graphs); ++graph) {
        for (NodeRef ref{graph, 0}; ref.node < std::ssize(working.graphs[graph].nodes); ++ref.node) {
            Verdict& verdict = judgement.verdicts[ref];
            const Origin& origin = working.node(ref).origin;
            if (verdict.status != Status::Unsupported || origin.empty() || !working.node(ref).subgraphs().empty())
                continue;
            const Verdict& advice = predicted.verdicts[origin.front()];
            if (advice.status != Status::Unsupported)
                continue;
            std::vector<Remedy> remedies(advice.remedies().begin(), advice.remedies().end());
            verdict.reason +=
                (verdict.reason.back().isPunct() ? " " : ". ") + fill(Text::tr("The profile says: %1"), advice.reason);
            verdict.setRemedies(std::move(remedies));
        }
    }
}

Target askedTarget(Target target, const Installation& installation, const RuntimeAnswer& answer) {
    const AskableRuntime& runtime = *installation.runtime;
    target.evidence = Evidence::Asked;
    target.agreement.reset();
    target.date.clear();
    target.credit.clear();
    target.version = runtime.plugin.isEmpty() ? answer.version : installation.version;
    target.source = (runtime.package + ' ' + target.version).trimmed();
    if (!runtime.plugin.isEmpty())
        target.source += ", onnxruntime " + answer.version;
    if (!runtime.socModel.isEmpty())
        target.source += ", soc_model " + runtime.socModel;
    return target;
}

/// Then partitions that follow from the verdicts are the same too, and the profile's were counted in the optimised
/// graph.
bool blockSameNodes(const Assessment& asked, const Assessment& predicted) {
    return std::ranges::equal(asked.verdicts.ofGraph(mainGraph), predicted.verdicts.ofGraph(mainGraph), {},
                              &Verdict::blocks, &Verdict::blocks);
}

Assessment assessByAsking(const Document& document, const Assessment& predicted, const Installation& installation,
                          const Progress& progress, WorkerLimits limits) {
    const RuntimeSetup& setup = installation.setup;
    Inquirer inquirer(setup, progress, limits);
    inquirer.setStage(fill(Text::tr("Asking %1"), predicted.target.name), 0);
    const TaggedModel tagged = tagModel(document);
    RuntimeAnswer answer = hasNameClash(document) ? inquirer.askFile(document.path) : RuntimeAnswer{.loads = true};
    if (answer.loads)
        answer = inquirer.ask(tagged.model);
    if (!takesAnything(answer))
        requireWorking(inquirer, document);

    // A provider judges a node with its neighbours, as in a QDQ unit, so its answer on a node alone would mislead.
    AskAlone askAlone;
    if (setup.plugin.isEmpty()) {
        askAlone = [&](const Model& model, double fraction) {
            inquirer.setStage(Text::tr("Asking about each kind of node"), fraction);
            return inquirer.ask(model);
        };
    }
    Judgement judgement = !answer.loads          ? judgeRefusedModel(document, tagged, answer, askAlone)
                          : answer.hasAssignment ? judgeByAssignment(document, tagged, answer, predicted)
                                                 : judgeAllTaken(document.working);
    addProfileAdvice(document.working, predicted, judgement);
    Assessment asked = assess(document, askedTarget(predicted.target, installation, answer), std::move(judgement));
    // The refusal of the model is their one cause.
    std::erase_if(asked.findings, [](const Finding& finding) { return isUnanswered(finding.verdict); });
    if (answer.loads && installation.runtime->compilesGroups)
        asked.partitions = assignedPartitions(document, tagged, answer, asked.verdicts);
    else if (answer.loads && blockSameNodes(asked, predicted))
        asked.partitions = predicted.partitions;
    return asked;
}

/// For a target with a dialect, whose library Opscope bundles.
Assessment assessByAskingOwn(const Document& document, Target target, const ExportOptions& options,
                             const Progress& progress, WorkerLimits limits) {
    const Document& judged = judgedBy(document, target);
    Judgement judgement = target.judge(judged, options, progress);
    target.dialect->ask(judged, judgement, progress, limits);
    target.evidence = Evidence::Asked;
    target.agreement.reset();
    Assessment asked = assess(judged, target, std::move(judgement));
    std::erase_if(asked.findings, [](const Finding& finding) { return isUnanswered(finding.verdict); });
    return asked;
}

} // namespace

Assessment askRuntime(const Document& document, Assessment predicted, const Installation& installation,
                      const Progress& progress, WorkerLimits limits, const ExportOptions& options) {
    try {
        Assessment asked = predicted.target.dialect
                               ? assessByAskingOwn(document, predicted.target, options, progress, limits)
                               : assessByAsking(document, predicted, installation, progress, limits);
        asked.contrast = std::make_shared<const Contrast>(contrastOf(document, asked, std::move(predicted)));
        return asked;
    } catch (const RunFailure& failure) {
        QString words = failure.message();
        words.chop(words.endsWith('.') ? 1 : 0);
        const QString advice = words.contains("WebGPU adapter")
                                   ? ' ' + Text::tr("Without a GPU, install conda-forge's `mesa-lavapipe`, and set "
                                                    "`VK_ICD_FILENAMES` to its `lvp_icd.x86_64.json`.")
                                   : QString();
        throw Error(Text::tr("`%1` (%2) gave no answer: %3.") + advice, installation.runtime->package,
                    placeText(installation), words);
    }
}

} // namespace opscope
