// The tab of a comparison: the answer, the two graphs, the chart and the tables.
#pragma once

#include "jobs/compare.h"
#include "ui/compare/answer_bar.h"
#include "ui/compare/comparison_index.h"
#include "ui/session/model_session.h"
#include "ui/window/compound_page.h"

class QComboBox;
class QHBoxLayout;
class QPushButton;

namespace opscope {

class ComparisonDetails;
class MessageBar;
class ModelPair;
class Workspace;

struct ComparisonSetup {
    Both<ModelSource> sources;            ///< A, which is the reference, and then B.
    std::optional<rewrite::ValueMap> map; ///< From the source model that A's `make` gives to that of B's.
    /// Of those two documents, if it has been made already.
    std::shared_ptr<const ModelComparison> comparison;
    /// The model whose remembered data is to be used, if that is not A. It has A's inputs.
    std::shared_ptr<const Document> dataOwner;
};

/// It compares once both models have opened, and again whenever one of them is another.
class ComparePage : public CompoundPage {
    Q_OBJECT

public:
    ComparePage(Workspace& workspace, ComparisonSetup setup);
    ~ComparePage() override;

    std::vector<ModelPage*> modelPages() const override;
    ModelPage* frontPage() const override;
    bool isBusy() const override { return m_job.isRunning(); }
    bool hasReport() const override { return m_index != nullptr; }
    void exportReport() override;

    /// Null until the present documents have been compared.
    const std::shared_ptr<const ComparisonIndex>& index() const { return m_index; }
    /// Asks for data, starting from `path` if that is given, and compares on it.
    void chooseData(const QString& path = {});
    bool hasReproducer() const { return m_index && m_index->comparison->part; }
    void exportReproducer();
    /// Selects the node at which the difference arises.
    void showFirst();

protected:
    Workspace& workspace() const { return m_workspace; }
    ModelPair& pair() const { return *m_pair; }
    ComparisonDetails& details() const { return *m_details; }
    /// The menu still has the command.
    void hideReproducerButton() { m_hasReproducerButton = false; }
    QPushButton* addButton(const QString& text, const std::function<void()>& act);
    /// Whether the comparison that is shown is the one that came with the setup.
    bool showsGivenComparison() const { return m_index && m_index->comparison == m_setup.comparison; }

    // There is an index when these are called.
    virtual Answer answer() const;
    virtual QStringList notes() const;

private:
    QWidget* makeControls();
    void followDocuments();
    const std::shared_ptr<const Document>& dataOwner() const {
        return m_setup.dataOwner ? m_setup.dataOwner : m_documents[0];
    }
    void compare();
    void take(std::shared_ptr<const ComparisonIndex> index);
    void showState();
    void listColourings(const std::vector<OverlaySource>& overlays);
    void colourBy(const QString& overlayId);
    /// Where a file that tells of this comparison is suggested.
    QString suggestedPath(const QString& ending) const;

    Workspace& m_workspace;
    ComparisonSetup m_setup;
    Both<std::shared_ptr<const Document>> m_documents; ///< Those that are compared, or being compared.
    std::optional<DataOptions> m_data;
    std::shared_ptr<const ComparisonIndex> m_index;
    bool m_hasReproducerButton = true;
    Job m_job;

    MessageBar* m_messages;
    AnswerBar* m_answer;
    ModelPair* m_pair;
    ComparisonDetails* m_details;
    QComboBox* m_colouring;
    QHBoxLayout* m_buttons;
    QPushButton* m_showFirst = nullptr;
    QPushButton* m_chooseData = nullptr;
    QPushButton* m_reproducer = nullptr;
};

/// Opens a tab that compares the two, and brings it to the front.
ComparePage& openComparison(Workspace& workspace, ComparisonSetup setup);

} // namespace opscope
