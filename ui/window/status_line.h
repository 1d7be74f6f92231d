// The line at the foot of the window: the answer for the model in front, or what is being done to get it.
#pragma once

#include <QPointer>
#include <QStatusBar>

class QLabel;
class QProgressBar;
class QToolButton;

namespace opscope {

class ModelPage;
class Workspace;

class StatusLine : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusLine(Workspace& workspace);

private:
    void follow(ModelPage* page);
    void refresh();

    QPointer<ModelPage> m_page;
    QLabel* m_badge;
    QLabel* m_summary;
    QLabel* m_evidence;
    QLabel* m_size;
    QProgressBar* m_progress;
    QToolButton* m_cancel;
};

} // namespace opscope
