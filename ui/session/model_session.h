// One open model as all its views see it: the document, its history, the verdicts and the selection.
#pragma once

#include "render/overlay.h"
#include "targets/assessment.h"
#include "ui/common/job.h"
#include "ui/graph/graph_view.h"
#include "ui/session/model_source.h"

class QUndoStack;

namespace opscope {

struct Installation;
struct Observation;
struct ObserveRequest;
struct ProposedCut;
struct Revision;

/// Opens, edits and judges off the GUI thread. A failed or cancelled attempt leaves the earlier document in place.
class ModelSession : public QObject {
    Q_OBJECT

public:
    /// Starts opening at once.
    ModelSession(QString path, Target target, const ModelChoices& choices = {}, QObject* parent = nullptr);
    ModelSession(ModelSource source, Target target, QObject* parent = nullptr);

    /// The file that it was opened from or last saved to. Empty for a model that has none.
    const QString& path() const { return m_source.path; }
    /// For another session of the model as it is now.
    ModelSource source() const;
    /// The same, but making the model fails if an edit that should keep its meaning does not.
    ModelSource checkedSource() const;
    /// The name of the file or folder.
    QString name() const { return m_source.title(); }
    const Target& target() const { return m_target; }
    /// Those of the present document.
    const ModelChoices& choices() const { return m_choices; }
    /// Those with which the file at `path` comes nearest to it.
    const ModelChoices& fileChoices() const { return m_fileChoices; }
    /// Null until the model has opened. Its batch is open or 1, as the target that was last judged has it.
    const std::shared_ptr<const Document>& document() const { return m_document; }
    /// Null while the present document is being judged for the present target.
    const std::shared_ptr<const Assessment>& assessment() const { return m_assessment; }
    /// Of that assessment. Null if there is no tail to cut off.
    const ProposedCut* proposedCut() const { return m_assessment ? m_proposedCut.get() : nullptr; }
    /// What the last run saw. Null before the first, and once the model has been opened anew.
    const std::shared_ptr<const Observation>& observation() const { return m_observation; }
    /// Always of the present document.
    const GraphSelection& selection() const { return m_selection; }
    bool isBusy() const {
        return m_opening.isRunning() || m_judging.isRunning() || m_asking.isRunning() || m_running.isRunning();
    }

    /// Reads the file again, or makes a model that is not saved again. The edits and the history go.
    void reload();
    /// Makes a document with these choices: from the present one if there is one, as a step of the history.
    void open(const ModelChoices& choices, const QString& title = {});
    void setTarget(const Target& target);
    /// The runtime's answer replaces the present assessment, until the document or the target is set again. If there is
    /// none, that assessment stays.
    void ask(const Installation& installation);
    void run(const ObserveRequest& request);
    void cancel();

    using Step = std::function<Revision(const Revision&, const Progress&)>;
    /// Takes the step off the GUI thread, from the present revision. `title` names it in the history. `tell` may give
    /// words for `noticed` once it is shown.
    void revise(const QString& title, Step step, std::function<QString(const Revision&)> tell = {});
    /// Whether there is a document, and no other is being made.
    bool canRevise() const { return m_document && !m_opening.isRunning(); }
    /// Null until the model has opened.
    std::shared_ptr<const Revision> revision() const;
    QUndoStack& history() const { return *m_history; }
    /// Whether the revision is another than that which was opened or last saved.
    bool isModified() const { return revision() != m_savedRevision; }
    /// Whether `fileChoices` would not bring that revision back.
    bool hasUnsavedEdits() const;
    /// Whether `path` is a file that this session wrote.
    bool hasBeenSaved() const { return m_hasBeenSaved; }
    /// Takes note that `saved` is now in that file. `named` is the same under the file's name, or null to go on from
    /// what the file holds, with a new history.
    void noteSaved(const QString& path, const std::shared_ptr<const Revision>& saved,
                   const std::shared_ptr<const Revision>& named);

    /// The colourings that the graph offers beyond the standard ones. They last as long as the document's source model.
    std::vector<OverlaySource> overlays() const;
    /// Replaces those that `owner` gave before.
    void setOverlays(const QString& owner, std::vector<OverlaySource> overlays);
    /// Has the graph show the overlay with this id.
    void colourBy(const QString& overlayId) { emit colouringRequested(overlayId); }

    void select(const GraphSelection& selection);
    /// Selects, and has the graph scroll there.
    void reveal(const GraphSelection& selection);
    /// The same, and brings the graph to the front.
    void showInGraph(const GraphSelection& selection);
    /// Shows the nodes of the first finding, once the opening that is under way has been judged.
    void showFirstProblem() { m_wantsFirstProblem = true; }

signals:
    /// The selection is empty and the assessment null by now; their own signals follow.
    void documentChanged();
    void assessmentChanged();
    void observationChanged();
    void selectionChanged();
    void overlaysChanged();
    void colouringRequested(const QString& overlayId);
    void revealRequested();
    void graphRequested();
    void busyChanged();
    void progressed(const QString& stage, double fraction);
    void failed(const QString& message);
    void cancelled();
    /// What there is to say of a step that was taken.
    void noticed(const QString& message);
    /// The name, or whether it is modified, may be another.
    void standingChanged();
    /// One of the document's files is no longer what was opened. Comes once for each document.
    void fileChanged();

protected:
    void timerEvent(QTimerEvent* event) override;

private:
    struct Stage;
    class Move;

    /// Starts a new history with what `work` gives.
    void begin(std::function<std::shared_ptr<const Document>(const Progress&)> work, const ModelChoices& choices);
    void read(const ModelChoices& choices);
    void beginAt(const std::shared_ptr<Stage>& stage);
    void take(const std::shared_ptr<Stage>& stage);
    void show(std::shared_ptr<const Document> document);
    /// Shows the document that the target judges, if that is another.
    void judge(const std::shared_ptr<const Document>& document);

    ModelSource m_source;
    Target m_target;
    ModelChoices m_choices;
    ModelChoices m_fileChoices;
    QUndoStack* m_history;
    std::shared_ptr<Stage> m_stage;
    std::shared_ptr<const Revision> m_savedRevision;
    bool m_hasBeenSaved = false;
    std::shared_ptr<const Document> m_document;
    std::shared_ptr<const Assessment> m_assessment;
    std::shared_ptr<const ProposedCut> m_proposedCut;
    std::shared_ptr<const Observation> m_observation;
    GraphSelection m_selection;
    std::map<QString, std::vector<OverlaySource>> m_overlays;
    bool m_isWatchingFiles = false;
    bool m_wantsFirstProblem = false;
    Job m_opening;
    Job m_judging;
    Job m_asking;
    Job m_running;
    Job m_watching;
};

} // namespace opscope
