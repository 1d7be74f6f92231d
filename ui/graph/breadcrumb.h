// The way from the main graph to the subgraph or function that is shown, as a row of buttons.
#pragma once

#include <QToolBar>

namespace opscope {

class Breadcrumb : public QToolBar {
    Q_OBJECT

public:
    explicit Breadcrumb(QWidget* parent = nullptr);

    /// Plain text. It hides while there is only the main graph.
    void setCrumbs(const QStringList& crumbs);

signals:
    void chosen(int depth);

private:
    QStringList m_crumbs;
};

} // namespace opscope
