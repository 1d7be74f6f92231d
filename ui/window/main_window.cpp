#include "ui/window/main_window.h"

#include "formats/known_targets.h"
#include "targets/profile/profile.h"
#include "ui/common/files.h"
#include "ui/common/icons.h"
#include "ui/conversions/conversion_queue.h"
#include "ui/conversions/conversions_panel.h"
#include "ui/edit/saving.h"
#include "ui/inspector/inspector.h"
#include "ui/problems/problems_panel.h"
#include "ui/window/compound_page.h"
#include "ui/window/control_wording.h"
#include "ui/window/menus.h"
#include "ui/window/saved_tabs.h"
#include "ui/window/status_line.h"
#include "ui/window/workspace.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QSettings>

namespace opscope {

MainWindow::MainWindow() : m_workspace(new Workspace) {
    useMeansWording(controlFor);
    setWindowIcon(namedIcon("opscope"));
    setCentralWidget(m_workspace);
    setStatusBar(new StatusLine(*m_workspace));
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    acceptFileDrops(this, [this](const QStringList& paths) { m_workspace->open(paths); });

    auto* problems = new ProblemsPanel(*m_workspace);
    auto* inspector = new Inspector(*m_workspace);
    auto* conversions = new ConversionsPanel(*m_workspace);
    QDockWidget* left = addDock("problems", tr("Problems"), problems, Qt::LeftDockWidgetArea);
    QDockWidget* right = addDock("inspector", tr("Inspector"), inspector, Qt::RightDockWidgetArea);
    QDockWidget* bottom = addDock("conversions", tr("Conversions"), conversions, Qt::BottomDockWidgetArea);
    // On the dock, so that its title takes a drop too.
    acceptFileDrops(bottom, [this](const QStringList& paths) { m_workspace->convert(paths); });
    addMenusAndToolBar(*this, *m_workspace, {left, right, bottom});

    connect(&m_workspace->conversions(), &ConversionQueue::rowsInserted, bottom, &QWidget::show);
    connect(conversions, &ConversionsPanel::problemsRequested, left, &QWidget::show);
    connect(m_workspace, &Workspace::currentChanged, this, [this, problems, inspector, left, right, bottom] {
        ModelSession* session = m_workspace->session();
        problems->setSession(session);
        inspector->setSession(session);
        setWindowTitle(session ? session->name() + (session->isModified() ? "*" : "") : QString());
        const QWidget* tab = m_workspace->currentTab();
        if (m_workspace->compoundPage()) {
            setWindowTitle(tab->windowTitle());
            makeRoom({left, bottom});
        } else if (tab && !session) {
            setWindowTitle(tab->windowTitle());
            makeRoom({left, right, bottom});
        } else {
            makeRoom({});
        }
    });

    resize(1400, 900);
    resizeDocks({left, right}, {290, 340}, Qt::Horizontal);
    resizeDocks({bottom}, {112}, Qt::Vertical);
    restoreSettings();
}

QDockWidget* MainWindow::addDock(const char* name, const QString& title, QWidget* panel, Qt::DockWidgetArea area) {
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(name);
    dock->setWidget(panel);
    addDockWidget(area, dock);
    return dock;
}

void MainWindow::makeRoom(const QList<QDockWidget*>& docks) {
    if (std::exchange(m_yieldingDocks, docks) == docks)
        return;
    for (QDockWidget* dock : std::exchange(m_hiddenDocks, {}))
        dock->show();
    for (QDockWidget* dock : std::as_const(m_yieldingDocks)) {
        if (!dock->isHidden() && !dock->isFloating()) {
            dock->hide();
            m_hiddenDocks << dock;
        }
    }
}

void MainWindow::restoreSettings() {
    const QSettings settings;
    restoreGeometry(settings.value("window/geometry").toByteArray());
    restoreState(settings.value("window/docks").toByteArray());
    const QString targetId = settings.value("target").toString();
    const auto listed = std::ranges::find(knownTargets(), targetId, &Target::id);
    if (listed != knownTargets().end() || builtInProfile(targetId))
        m_workspace->setTarget(listed != knownTargets().end() ? *listed : findTarget(targetId));
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!mayQuit(*m_workspace)) {
        event->ignore();
        return;
    }
    makeRoom({});
    saveTabs(*m_workspace);
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/docks", saveState());
    settings.setValue("target", m_workspace->target().id);
    QMainWindow::closeEvent(event);
}

} // namespace opscope
