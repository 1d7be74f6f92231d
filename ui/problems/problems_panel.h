// The Problems list: every cause with its reason and remedy, leading to its nodes.
#pragma once

#include "ui/problems/problems_model.h"
#include "ui/session/session_panel.h"

class QLabel;
class QTreeView;

namespace opscope {

class Workspace;

class ProblemsPanel : public SessionPanel {
    Q_OBJECT

public:
    explicit ProblemsPanel(Workspace& workspace);

protected:
    void showModel() override;
    void showSelection() override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QString headline() const;
    /// Null for a row without remedies.
    const Diagnostic* findingAt(const QModelIndex& cause) const;
    void showRemedies();
    void reveal(const QModelIndex& index);

    Workspace& m_workspace;
    ProblemsModel* m_model;
    QLabel* m_headline;
    QTreeView* m_tree;
    QWidget* m_modelRemedies = nullptr;
    bool m_isFollowing = false;
};

} // namespace opscope
