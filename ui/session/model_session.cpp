#include "ui/session/model_session.h"

#include "base/data_file.h"
#include "base/printable.h"
#include "jobs/editing/revision.h"
#include "jobs/observe.h"
#include "jobs/open.h"
#include "ops/input_values.h"
#include "targets/ask/ask.h"
#include "targets/ask/contrast.h"
#include "targets/cuts/cut_choice.h"
#include "targets/fix/offers.h"
#include "ui/common/markup.h"

#include <QUndoStack>

#include <algorithm>
#include <utility>

namespace opscope {
namespace {

/// The files are polled, because a watch misses a link that is pointed elsewhere, a missing file that arrives, and
/// any change on a network drive.
constexpr int pollMilliseconds = 1000;

/// Each step holds a document, though not its weights.
constexpr int maxSteps = 100;

bool hasChangedFiles(const Document& document) {
    return std::ranges::any_of(document.source->files, &DataFile::hasChanged);
}

bool areSameChoices(const ModelChoices& first, const ModelChoices& second) {
    const ModelOptions& a = first.model;
    const ModelOptions& b = second.model;
    const auto shape = [](const InputShape& given) { return std::tie(given.name, given.dims); };
    const auto value = [](const InputValue& given) { return std::pair(given.name, valueText(given)); };
    return first.convert == second.convert && a.outputs == b.outputs && a.sideFiles == b.sideFiles &&
           a.symbolSizes == b.symbolSizes && a.keepSymbolicBatch == b.keepSymbolicBatch &&
           std::ranges::equal(a.inputShapes, b.inputShapes, {}, shape, shape) &&
           std::ranges::equal(a.inputValues, b.inputValues, {}, value, value);
}

} // namespace

/// A point of the history.
struct ModelSession::Stage {
    Stage(Revision made, const Target& target, const Progress& progress)
        : shown(freedInBackground(documentFor(made.document, target, progress))),
          revision(freedInBackground(std::make_shared<const Revision>(std::move(made)))) {}

    std::shared_ptr<const Document> shown; ///< Its document, as the target of that time judges it.
    std::shared_ptr<const Revision> revision;
};

class ModelSession::Move : public QUndoCommand {
public:
    Move(ModelSession& session, const QString& title, std::shared_ptr<Stage> next)
        : QUndoCommand(printable(title) + '\n' + withoutMnemonics(printable(title))), m_session(session),
          m_before(session.m_stage), m_after(std::move(next)) {}

    void undo() override { m_session.take(m_before); }
    void redo() override { m_session.take(m_after); }

private:
    ModelSession& m_session;
    std::shared_ptr<Stage> m_before;
    std::shared_ptr<Stage> m_after;
};

ModelSession::ModelSession(QString path, Target target, const ModelChoices& choices, QObject* parent)
    : ModelSession(ModelSource{std::move(path), choices}, std::move(target), parent) {}

ModelSession::ModelSession(ModelSource source, Target target, QObject* parent)
    : QObject(parent), m_source(std::move(source)), m_target(std::move(target)), m_choices(m_source.choices),
      m_fileChoices(m_choices), m_history(new QUndoStack(this)) {
    m_history->setUndoLimit(maxSteps);
    for (const Job* job : {&m_opening, &m_judging, &m_asking, &m_running}) {
        connect(job, &Job::progressed, this, &ModelSession::progressed);
        connect(job, &Job::failed, this, &ModelSession::failed);
        connect(job, &Job::runningChanged, this, &ModelSession::busyChanged);
    }
    m_source.make ? begin(m_source.make, m_choices) : read(m_choices);
    startTimer(pollMilliseconds);
}

ModelSource ModelSession::source() const {
    ModelSource present = m_source;
    present.choices = m_choices;
    if (!m_document)
        return present;
    if (hasUnsavedEdits()) {
        present.path.clear();
        present.nominalPath = m_document->path.isEmpty() ? m_source.place() : m_document->path;
    }
    // The first `make` is held too, since it may own the files that the document reads.
    present.make = [document = withBatchOne(m_document), first = m_source.make](const Progress&) { return document; };
    return present;
}

ModelSource ModelSession::checkedSource() const {
    ModelSource present = source();
    if (hasUnsavedEdits())
        present.make = [make = present.make, checks = revision()->checks](const Progress& progress) {
            const Verification edits = verifyEdits(checks, {}, progress);
            if (edits.outcome == Verification::Outcome::Mismatch)
                throw Error(Text::tr("An edit that should have kept the model's meaning has not: %1."), edits.message);
            return make(progress);
        };
    return present;
}

std::shared_ptr<const Revision> ModelSession::revision() const {
    return m_stage ? m_stage->revision : nullptr;
}

bool ModelSession::hasUnsavedEdits() const {
    return isModified() && (m_hasBeenSaved || revision()->isEdited);
}

void ModelSession::reload() {
    path().isEmpty() ? begin(m_source.make, m_source.choices) : read(m_fileChoices);
}

void ModelSession::read(const ModelChoices& choices) {
    begin([path = path(),
           options = choices.model](const Progress& progress) { return openDocument(path, options, progress); },
          choices);
}

void ModelSession::begin(std::function<std::shared_ptr<const Document>(const Progress&)> work,
                         const ModelChoices& choices) {
    m_opening.start(
        [work = std::move(work), choices, target = m_target](const Progress& progress) {
            return std::make_shared<Stage>(firstRevision(work(progress), choices), target, progress);
        },
        [this](const std::shared_ptr<Stage>& stage) { beginAt(stage); });
}

void ModelSession::beginAt(const std::shared_ptr<Stage>& stage) {
    m_history->clear();
    m_savedRevision = stage->revision;
    m_hasBeenSaved = false;
    take(stage);
}

void ModelSession::open(const ModelChoices& choices, const QString& title) {
    // The earlier steps of a file that has changed can no longer read their weights.
    if (!m_document || (!hasUnsavedEdits() && !path().isEmpty() && hasChangedFiles(*m_document)))
        read(choices);
    else if (areSameChoices(choices, m_choices))
        take(m_stage);
    else
        revise(title.isEmpty() ? tr("Change the Inputs and Outputs") : title,
               [choices](const Revision& base, const Progress& progress) { return revised(base, choices, progress); });
}

void ModelSession::revise(const QString& title, Step step, std::function<QString(const Revision&)> tell) {
    m_opening.start(
        [base = revision(), step = std::move(step), target = m_target](const Progress& progress) {
            return std::make_shared<Stage>(step(*base, progress), target, progress);
        },
        [this, title, tell = std::move(tell)](const std::shared_ptr<Stage>& stage) {
            const Revision& next = *stage->revision;
            QStringList words(tell ? tell(next) : QString());
            if (m_document->source->format.needsTranslation && !next.document->source->format.needsTranslation)
                words << tr("What you edit now is the model's translation to ONNX.");
            m_history->push(new Move(*this, title, stage));
            if (const QString message = words.join(' ').trimmed(); !message.isEmpty())
                emit noticed(message);
        });
}

void ModelSession::noteSaved(const QString& path, const std::shared_ptr<const Revision>& saved,
                             const std::shared_ptr<const Revision>& named) {
    m_source.path = path;
    m_fileChoices = {.convert = saved->choices.convert};
    m_hasBeenSaved = true;
    m_savedRevision = saved;
    if (revision() == saved && named) {
        m_stage->revision = m_savedRevision = named;
        m_stage->shown = named->document;
        take(m_stage);
    } else if (revision() == saved) {
        reload();
    }
    emit standingChanged();
}

void ModelSession::take(const std::shared_ptr<Stage>& stage) {
    m_opening.cancel();
    m_stage = stage;
    m_choices = stage->revision->choices;
    if (!m_hasBeenSaved && !hasUnsavedEdits())
        m_fileChoices = m_choices;
    m_running.cancel();
    if (std::exchange(m_observation, nullptr))
        emit observationChanged();
    m_watching.cancel();
    m_isWatchingFiles = true;
    judge(stage->shown);
    show(stage->shown);
    emit standingChanged();
}

void ModelSession::show(std::shared_ptr<const Document> document) {
    // A translation has a source of its own for each batch, with the same nodes.
    if (!m_overlays.empty() && (!m_document || withBatchOne(m_document)->source != withBatchOne(document)->source)) {
        m_overlays.clear();
        emit overlaysChanged();
    }
    m_document = std::move(document);
    m_assessment.reset();
    m_selection = {};
    emit documentChanged();
    emit assessmentChanged();
    emit selectionChanged();
}

void ModelSession::judge(const std::shared_ptr<const Document>& document) {
    struct Judged {
        std::shared_ptr<const Document> document;
        std::shared_ptr<const Assessment> assessment;
        std::optional<ProposedCut> cut;
    };
    m_asking.cancel();
    m_judging.start(
        [document, target = m_target, options = m_choices.convert](const Progress& progress) {
            const std::shared_ptr<const Document> judged = freedInBackground(documentFor(document, target, progress));
            auto assessment = std::make_shared<Assessment>(assess(*judged, target, options, progress));
            offerFixes(*judged, *assessment, progress);
            std::optional<ProposedCut> cut = proposeCut(*judged, *assessment);
            return Judged{judged, freedInBackground(std::shared_ptr<const Assessment>(std::move(assessment))),
                          std::move(cut)};
        },
        [this](Judged judged) {
            if (judged.document != m_document) {
                m_isWatchingFiles = true; // A new document takes down the offer to reload.
                show(std::move(judged.document));
            }
            m_assessment = std::move(judged.assessment);
            m_proposedCut = judged.cut ? std::make_shared<const ProposedCut>(std::move(*judged.cut)) : nullptr;
            emit assessmentChanged();
            if (!m_opening.isRunning() && std::exchange(m_wantsFirstProblem, false) && !m_assessment->findings.empty())
                showInGraph({m_assessment->findings.front().nodes});
        });
}

void ModelSession::setTarget(const Target& target) {
    m_target = target;
    if (!m_document)
        return;
    m_assessment.reset();
    judge(m_document);
    emit assessmentChanged();
}

void ModelSession::ask(const Installation& installation) {
    if (!m_assessment)
        return;
    m_asking.start(
        [document = m_document, shown = m_assessment, installation,
         options = m_choices.convert](const Progress& progress) {
            const Assessment& predicted = shown->contrast ? shown->contrast->predicted : *shown;
            return freedInBackground(std::make_shared<const Assessment>(
                askRuntime(*document, predicted, installation, progress, {}, options)));
        },
        [this](std::shared_ptr<const Assessment> asked) {
            m_assessment = std::move(asked);
            m_proposedCut.reset();
            emit assessmentChanged();
        });
}

void ModelSession::run(const ObserveRequest& request) {
    m_running.start(
        [document = withBatchOne(m_document), request](const Progress& progress) {
            return freedInBackground(std::make_shared<const Observation>(observeModel(document, request, progress)));
        },
        [this](std::shared_ptr<const Observation> observation) {
            m_observation = std::move(observation);
            emit observationChanged();
        });
}

void ModelSession::cancel() {
    if (!isBusy())
        return;
    m_opening.cancel();
    m_judging.cancel();
    m_asking.cancel();
    m_running.cancel();
    emit cancelled();
}

std::vector<OverlaySource> ModelSession::overlays() const {
    std::vector<OverlaySource> all;
    for (const auto& [owner, some] : m_overlays)
        all.insert(all.end(), some.begin(), some.end());
    return all;
}

void ModelSession::setOverlays(const QString& owner, std::vector<OverlaySource> overlays) {
    m_overlays[owner] = std::move(overlays);
    emit overlaysChanged();
}

void ModelSession::select(const GraphSelection& selection) {
    if (selection == m_selection)
        return;
    m_selection = selection;
    emit selectionChanged();
}

void ModelSession::reveal(const GraphSelection& selection) {
    select(selection);
    emit revealRequested();
}

void ModelSession::showInGraph(const GraphSelection& selection) {
    emit graphRequested();
    reveal(selection);
}

void ModelSession::timerEvent(QTimerEvent*) {
    if (!m_isWatchingFiles || path().isEmpty() || m_opening.isRunning() || m_watching.isRunning())
        return;
    m_watching.start([document = m_document](const Progress&) { return hasChangedFiles(*document); },
                     [this](bool hasChanged) {
                         m_isWatchingFiles = !hasChanged;
                         if (hasChanged)
                             emit fileChanged();
                     });
}

} // namespace opscope
