// The Problems list: every cause with its reason and remedy, leading to its nodes.
#pragma once

#include "ui/problems/problems_model.h"
#include "ui/session/session_panel.h"

class QLabel;
class QTreeView;

namespace opscope {

class ProblemsPanel : public SessionPanel {
    Q_OBJECT

public:
    ProblemsPanel();

protected:
    void showModel() override;
    void showSelection() override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QString headline() const;
    void reveal(const QModelIndex& index);

    ProblemsModel* m_model;
    QLabel* m_headline;
    QTreeView* m_tree;
    bool m_isFollowing = false;
};

} // namespace opscope
