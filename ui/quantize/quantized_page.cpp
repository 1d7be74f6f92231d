#include "ui/quantize/quantized_page.h"

#include "base/error.h"
#include "ir/traversal.h"
#include "jobs/outputs.h"
#include "report/formats.h"
#include "ui/common/files.h"
#include "ui/compare/comparison_details.h"
#include "ui/compare/comparison_tables.h"
#include "ui/compare/model_pair.h"
#include "ui/quantize/quantize_dialog.h"
#include "ui/window/workspace.h"

#include <QFileInfo>
#include <QPointer>
#include <QPushButton>

#include <algorithm>

namespace opscope {
namespace {

QString resultPath(const ModelSource& original, const QuantizeRequest& request, const QString& format) {
    return pathBeside(original.place(), '-' + request.precision + '.' + format);
}

ComparisonSetup setupOf(const ModelSource& original, const std::shared_ptr<const QuantizedModel>& quantization) {
    return {{sourceOf(quantization->reference, original.place()),
             sourceOf(quantization->quantized, resultPath(original, quantization->request, "onnx"))},
            quantization->map,
            {quantization, &quantization->comparison},
            quantization->original};
}

QString quantizedFigures(const QuantizedModel& quantization) {
    std::vector<QuantizedOutput> outputs = quantization.measured();
    std::erase_if(outputs, [](const QuantizedOutput& output) { return !output.sqnr; });
    if (outputs.empty())
        return {};
    const QuantizedOutput& worst = *std::ranges::min_element(outputs, {}, &QuantizedOutput::sqnr);
    return outputText(worst.name, outputs.size(), *worst.sqnr, worst.cosine,
                      quantization.request.data.path.isEmpty() ? std::nullopt : worst.top1);
}

QString calibrationText(const QuantizedModel& quantization) {
    if (quantization.calibrationSamples == 0 || !quantization.isTestApart)
        return fill(Text::tr("Samples: %1."), quantization.test.count);
    return fill(Text::tr("Samples: %1 to calibrate, and %2 others to test."), quantization.calibrationSamples,
                quantization.test.count);
}

} // namespace

QuantizedPage::QuantizedPage(Workspace& workspace, ModelSource original,
                             std::shared_ptr<const QuantizedModel> quantization)
    : ComparePage(workspace, setupOf(original, quantization)), m_original(std::move(original)),
      m_quantization(std::move(quantization)) {
    pair().setTitle(0, fill(tr("%1, prepared in float"), m_original.title()));
    pair().setTitle(1, title());
    hideReproducerButton();
    addButton(tr("Quantize Again…"), [this] { quantizeAgain(); });
    addButton(tr("Save…"), [this] { save(); })->setEnabled(canSave());
    listKeptNodes();
}

QString QuantizedPage::title() const {
    const QuantizeRequest& request = m_quantization->request;
    return m_saved ? QFileInfo(m_saved->path).fileName()
                   : fill(tr("%1 (not saved)"), QFileInfo(resultPath(m_original, request, "onnx")).completeBaseName());
}

void QuantizedPage::listKeptNodes() {
    if (m_quantization->kept.empty())
        return;
    const auto at = [all = m_quantization](size_t record) -> const KeptNode& { return all->kept[record]; };
    auto* table = new RecordTable(tr("Kept"));
    table->setRecords(
        {m_quantization->kept.size(),
         {{.title = tr("Operator"), .text = [at](size_t record) { return toText(at(record).op); }, .width = 15},
          {.title = tr("Node"), .text = [at](size_t record) { return toText(at(record).name); }, .width = 0},
          {.title = tr("Precision"), .text = [at](size_t record) { return at(record).precision; }, .width = 9},
          {.title = tr("Why"),
           .text = [at](size_t record) { return keptReasonText(at(record).reason); },
           .width = 0}}});
    connect(table, &RecordTable::chosen, this, [this, at](size_t record) {
        if (!index())
            return;
        const Graph& graph = index()->documents[0]->source->main();
        const auto node = std::ranges::find_if(
            graph.nodes, [&](const Node& each) { return displayName(graph, each) == at(record).name; });
        if (node != graph.nodes.end())
            pair().reveal(0, {{{mainGraph, static_cast<NodeId>(node - graph.nodes.begin())}}});
    });
    details().addTable(table);
}

Answer QuantizedPage::answer() const {
    const QuantizedModel& result = *m_quantization;
    if (!showsGivenComparison())
        return ComparePage::answer();
    QStringList headline = {result.failure, quantizedFigures(result)};
    if (!result.meetsBudget)
        headline << fill(tr("No mix of the precisions that the target takes reaches %1."),
                         decibelText(result.request.minSqnr.value_or(0)));
    if (!result.losses.empty())
        headline << fill(tr("%1 `%2` loses most."), result.losses.front().op, result.losses.front().name);
    headline.removeAll(QString());
    const QStringList lines = QStringList(headline.join(' ')) + result.warnings;
    const QString verdict =
        fill(tr("%1: %2."), result.request.target.name, summaryText(*result.quantized, result.assessment));
    const Status status = result.leavesWork() || !result.warnings.isEmpty() ? Status::Partial : Status::Supported;
    return {canSave() ? status : Status::Unsupported, lines.join('\n'), verdict + ' ' + calibrationText(result)};
}

QStringList QuantizedPage::notes() const {
    const QuantizeRequest& request = m_quantization->request;
    QStringList all = {fill(tr("Quantized for %1, with %2."), request.target.name,
                            schemeText(*schemeOf(request.target, request.precision))),
                       m_quantization->dataText, m_quantization->failure};
    all += redLines(*m_quantization) + m_quantization->warnings + m_quantization->notes + index()->comparison->notes;
    all << tr("A is the float model as it was prepared for quantizing: folded, fixed for the target and equalised. Its "
              "outputs are those of the file.");
    all.removeAll(QString());
    all.removeDuplicates();
    return all;
}

void QuantizedPage::quantizeAgain(const QString& dataPath) {
    QuantizeRequest start = m_quantization->request;
    if (!dataPath.isEmpty())
        start.data.path = dataPath;
    askToQuantize(workspace(), m_original, m_quantization->original, start, selectedNames(pair().session(0)));
}

void QuantizedPage::save() {
    const QStringList formats = quantizedFormats(m_quantization->request.target);
    QStringList filters;
    for (const QString& format : formats)
        filters << (format == "onnx" ? tr("ONNX model (*.onnx)") : fill(Text::tr("%1 model (*.%1)"), format));
    const QString path = askWhereToSave(this, tr("Save the Quantized Model"),
                                        resultPath(m_original, m_quantization->request, formats.front()), filters);
    if (path.isEmpty())
        return;
    const auto saved = std::make_shared<SavedQuantization>();
    const auto write = [saved, path, quantization = m_quantization](const Progress& progress) {
        *saved = saveQuantization(*quantization, path, progress);
        if (!saved->failure.isEmpty())
            throw Error("%1", saved->failure.join('\n'));
        QStringList told(fill(tr("Against the quantized model: %1."), saved->verification.message));
        if (!saved->dataPath.isEmpty())
            told << fill(Text::tr("Its weights are in %1."), saved->dataPath);
        return told + saved->warnings;
    };
    const auto rename = [saved, page = QPointer(this)] {
        if (!page)
            return;
        page->m_saved = saved;
        page->pair().setTitle(1, page->title());
        page->workspace().setTitle(page, page->title());
    };
    const auto open = [path, &tabs = workspace()] { tabs.openModel(path, ModelChoices()); };
    workspace().saveInBackground(path, write, {.saved = rename, .offers = {{tr("Open"), open}}});
}

void QuantizedPage::exportReport() {
    if (!showsGivenComparison()) {
        ComparePage::exportReport();
        return;
    }
    const QString path = askWhereToSave(this, tr("Export Report"), pathBeside(m_original.place(), "-quantization.html"),
                                        reportFilters(report::resultFormats()));
    if (path.isEmpty())
        return;
    workspace().saveInBackground(path, [path, quantization = m_quantization, saved = m_saved](const Progress&) {
        const QString format = report::formatOfPath(path, report::resultFormats());
        OutputTransaction output = beginOutput(*quantization->original);
        addInputs(output, quantization->request.target);
        for (const QString& file : quantization->dataFiles)
            output.addInput(file);
        output.write({path, format}, writeQuantizationReport(*quantization, saved.get(), format));
        output.commit();
        return QStringList();
    });
}

QuantizeDialog* askToQuantize(Workspace& workspace, const ModelSource& source,
                              const std::shared_ptr<const Document>& document, const QuantizeRequest& start,
                              const QStringList& selected) {
    auto* dialog = new QuantizeDialog(document, source.title(), start, selected, &workspace);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QuantizeDialog::quantized, &workspace,
                     [&workspace, source](const std::shared_ptr<const QuantizedModel>& quantization) {
                         workspace.setTarget(quantization->request.target);
                         auto* page = new QuantizedPage(workspace, source, quantization);
                         workspace.addCompoundPage(page, page->title());
                     });
    dialog->show();
    return dialog;
}

QStringList selectedNames(const ModelSession& session) {
    QStringList names;
    for (const NodeRef node : session.selection().nodes) {
        const Model& model = *session.document()->source;
        names << toText(displayName(model.graphs[node.graph], model.node(node)));
    }
    return names;
}

} // namespace opscope
