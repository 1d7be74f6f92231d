// The inspector: all about what is selected, with links to its neighbours.
#pragma once

#include "ui/session/session_panel.h"

#include <QTimer>

class QSplitter;
class QTextBrowser;

namespace opscope {

class TensorPanel;
class ValuePanel;
class Workspace;

class Inspector : public SessionPanel {
    Q_OBJECT

public:
    explicit Inspector(Workspace& workspace);

protected:
    void showModel() override { m_refresh.start(); }
    void showSelection() override { m_refresh.start(); }
    void changeEvent(QEvent* event) override;

private:
    void refresh();
    void showComputedValue();
    /// Gives the one panel that is shown most of the height.
    void makeRoomFor(QWidget* panel);

    Workspace& m_workspace;
    QSplitter* m_splitter;
    QTextBrowser* m_page;
    TensorPanel* m_tensor = nullptr; ///< Made for the first weight that is looked at.
    ValuePanel* m_value = nullptr;   ///< Likewise for the first value of a run.
    QTimer m_refresh;                ///< Merges the changes of one moment.
};

} // namespace opscope
