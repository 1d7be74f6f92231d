// The dialog that previews a fix, as its rules are ticked, and asks where to save it.
#pragma once

#include "jobs/fix.h"
#include "ui/common/job.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QListWidget;
class QPushButton;
class QSpinBox;

namespace opscope {

class ChangesModel;
class MessageBar;

class FixDialog : public QDialog {
    Q_OBJECT

public:
    /// Starts on the preview at once.
    FixDialog(std::shared_ptr<const Document> document, Target target, QWidget* parent);

signals:
    /// The dialog closes next.
    void saveRequested(const std::shared_ptr<const opscope::FixPlan>& plan, const QString& path);

private:
    QWidget* makeChoices();
    QWidget* makePreview();
    QWidget* makeButtons();
    FixRequest request() const;
    void plan();
    void showPlan();
    void showRuleCounts();
    void updateEnabled();
    void exportReport();
    void save();

    std::shared_ptr<const Document> m_document;
    Target m_target;
    std::shared_ptr<const FixPlan> m_plan; ///< Null while the present choices have none.
    Job m_planning;
    Job m_exporting;

    QCheckBox* m_forTarget = nullptr;
    QSpinBox* m_opset = nullptr;
    QListWidget* m_rules = nullptr;
    int m_raisedRules = 0; ///< So many rules at the top of the list have changed something, in some plan.
    QLabel* m_counts = nullptr;
    QLabel* m_status = nullptr;
    ChangesModel* m_changes = nullptr;
    MessageBar* m_messages = nullptr;
    QPushButton* m_export = nullptr;
    QPushButton* m_save = nullptr;
};

} // namespace opscope
