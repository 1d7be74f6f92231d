#include "ui/session/model_session.h"

#include "base/data_file.h"
#include "jobs/observe.h"
#include "jobs/open.h"
#include "targets/ask/ask.h"
#include "targets/ask/contrast.h"
#include "targets/fix/offers.h"

#include <algorithm>
#include <utility>

namespace opscope {
namespace {

/// The files are polled, because a watch misses a link that is pointed elsewhere, a missing file that arrives, and
/// any change on a network drive.
constexpr int pollMilliseconds = 1000;

} // namespace

ModelSession::ModelSession(QString path, Target target, const ModelChoices& choices, QObject* parent)
    : ModelSession(ModelSource{std::move(path), choices}, std::move(target), parent) {}

ModelSession::ModelSession(ModelSource source, Target target, QObject* parent)
    : QObject(parent), m_source(std::move(source)), m_target(std::move(target)), m_choices(m_source.choices) {
    for (const Job* job : {&m_opening, &m_judging, &m_asking, &m_running}) {
        connect(job, &Job::progressed, this, &ModelSession::progressed);
        connect(job, &Job::failed, this, &ModelSession::failed);
        connect(job, &Job::runningChanged, this, &ModelSession::busyChanged);
    }
    m_source.make ? make() : open(m_choices);
    startTimer(pollMilliseconds);
}

ModelSource ModelSession::source() const {
    ModelSource present = m_source;
    present.choices = m_choices;
    // The first `make` is held too, since it may own the files that the document reads.
    if (m_document)
        present.make = [document = withBatchOne(m_document), first = m_source.make](const Progress&) {
            return document;
        };
    return present;
}

void ModelSession::reload() {
    path().isEmpty() ? make() : open(m_choices, nullptr);
}

void ModelSession::make() {
    m_opening.start(
        [work = m_source.make, target = m_target](const Progress& progress) {
            return freedInBackground(documentFor(work(progress), target, progress));
        },
        [this](std::shared_ptr<const Document> document) { take(std::move(document), m_source.choices); });
}

void ModelSession::open(const ModelChoices& choices, const std::shared_ptr<const Document>& from) {
    m_opening.start(
        [from, path = path(), options = choices.model, target = m_target](const Progress& progress) {
            const auto opened = from ? reopenDocument(*from, options, progress) : openDocument(path, options, progress);
            return freedInBackground(documentFor(opened, target, progress));
        },
        [this, choices](std::shared_ptr<const Document> document) { take(std::move(document), choices); });
}

void ModelSession::take(std::shared_ptr<const Document> document, const ModelChoices& choices) {
    m_choices = choices;
    m_running.cancel();
    if (std::exchange(m_observation, nullptr))
        emit observationChanged();
    m_watching.cancel();
    m_isWatchingFiles = true;
    judge(document);
    show(std::move(document));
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
    using Judged = std::pair<std::shared_ptr<const Document>, std::shared_ptr<const Assessment>>;
    m_asking.cancel();
    m_judging.start(
        [document, target = m_target, options = m_choices.convert](const Progress& progress) {
            const std::shared_ptr<const Document> judged = freedInBackground(documentFor(document, target, progress));
            auto assessment = std::make_shared<Assessment>(assess(*judged, target, options, progress));
            offerFixes(*judged, *assessment, progress);
            return Judged(judged, freedInBackground(std::shared_ptr<const Assessment>(std::move(assessment))));
        },
        [this](Judged judged) {
            if (judged.first != m_document) {
                m_isWatchingFiles = true; // A new document takes down the offer to reload.
                show(std::move(judged.first));
            }
            m_assessment = std::move(judged.second);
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
    m_watching.start(
        [document = m_document](const Progress&) {
            return std::ranges::any_of(document->source->files, &DataFile::hasChanged);
        },
        [this](bool hasChanged) {
            m_isWatchingFiles = !hasChanged;
            if (hasChanged)
                emit fileChanged();
        });
}

} // namespace opscope
