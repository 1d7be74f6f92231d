#include "ui/run/run_commands.h"

#include "formats/formats.h"
#include "ir/traversal.h"
#include "jobs/observe.h"
#include "jobs/open.h"
#include "ui/common/message_bar.h"
#include "ui/data/data_dialog.h"
#include "ui/run/run_overlays.h"
#include "ui/session/model_session.h"
#include "ui/window/workspace.h"

#include <QFileInfo>
#include <QSettings>
#include <QSpinBox>

namespace opscope {
namespace {

constexpr const char* maxSamplesSetting = "maxSamples";
constexpr int defaultMaxSamples = 32;

QString faultText(const Observation& run) {
    if (run.firstFaulty == noId)
        return {};
    const Graph& graph = run.document->source->main();
    const Node& node = graph.nodes[run.firstFaulty];
    const bool isNan = run.nodes[run.firstFaulty] == Finiteness::MakesNan;
    size_t sample = 0;
    for (const ValueId output : node.outputs) {
        const ObservedValue* value = run.find({mainGraph, output});
        if (value && (isNan ? value->summary.nans : value->summary.infinities) > 0)
            sample = *value->firstFaultySample;
    }
    return fill(isNan ? Text::tr("The first NaN comes from the %1 `%2`, for %3.")
                      : Text::tr("The first infinity comes from the %1 `%2`, for %3."),
                node.op, displayName(graph, node), run.data.nameOf(sample));
}

} // namespace

bool looksLikeData(const QString& path) {
    const auto holdsModel = [&](const FormatPlugin& plugin) {
        return plugin.frontend.fileOf && plugin.frontend.fileOf(path) != path;
    };
    return QFileInfo(path).isDir() ? std::ranges::none_of(formatPlugins(), holdsModel) : hasDataEnding(path);
}

void runOnData(Workspace& workspace, const QString& path) {
    ModelSession* session = workspace.session();
    if (!session || !session->document())
        return;
    auto* dialog = new DataDialog(withBatchOne(session->document()), fill(Text::tr("Run %1"), session->name()),
                                  Text::tr("&Run"), &workspace);
    if (!path.isEmpty())
        dialog->setPath(path);
    auto* limit = new QSpinBox;
    limit->setAccessibleName(Text::tr("Samples to run, at most"));
    limit->setRange(1, 1'000'000);
    limit->setValue(QSettings().value(maxSamplesSetting, defaultMaxSamples).toInt());
    dialog->addSetting(Text::tr("&Samples to run, at most:"), limit);
    QObject::connect(dialog, &QDialog::accepted, session, [session, dialog, limit] {
        QSettings().setValue(maxSamplesSetting, limit->value());
        session->run({dialog->options(), static_cast<size_t>(limit->value())});
    });
    dialog->open();
}

void presentObservation(ModelSession& session, MessageBar& messages) {
    const std::shared_ptr<const Observation> run = session.observation();
    session.setOverlays("run", run ? runOverlays(run) : std::vector<OverlaySource>());
    if (!run)
        return;
    const bool isFaulty = run->firstFaulty != noId;
    const bool hasNans = std::ranges::any_of(run->nodes, [](Finiteness each) { return each >= Finiteness::PassesNan; });
    session.colourBy(hasNans ? nanOverlayId : rangeOverlayId);

    QStringList sentences = run->warnings;
    if (isFaulty)
        sentences.prepend(faultText(*run));
    const bool isWarning = !sentences.isEmpty();
    sentences << fill(Text::tr("Samples that were run: %1 of %2. Select an edge to see its values."), run->sampleCount,
                      run->data.size())
              << run->data.description() << run->data.notes();
    std::vector<MessageBar::Offer> offers;
    if (isFaulty)
        offers.push_back({Text::tr("Show the Node"), [&session, node = run->firstFaulty] {
                              session.colourBy(nanOverlayId);
                              session.showInGraph({{{mainGraph, node}}});
                          }});
    if (run->times)
        offers.push_back({Text::tr("Colour by Time"), [&session] { session.colourBy(timeOverlayId); }});
    messages.say(isWarning ? MessageBar::Tone::Warning : MessageBar::Tone::Note, sentences.join(' '), offers);
}

void addRunCommands(Features& features) {
    features.commands.push_back(
        {.text = Text::tr("Ru&n…"), .shortcut = Qt::Key_F9, .icon = "run", .run = [](Workspace& workspace) {
             runOnData(workspace);
         }});
}

} // namespace opscope
