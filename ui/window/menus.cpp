#include "ui/window/menus.h"

#include "base/text.h"
#include "base/version.h"
#include "ui/common/appearance.h"
#include "ui/common/files.h"
#include "ui/common/icons.h"
#include "ui/common/markup.h"
#include "ui/edit/history.h"
#include "ui/edit/saving.h"
#include "ui/start/recent_files.h"
#include "ui/window/find_box.h"
#include "ui/window/language_menu.h"
#include "ui/window/model_page.h"
#include "ui/window/target_chooser.h"
#include "ui/window/tool_bar_fit.h"
#include "ui/window/workspace.h"

#include <QActionGroup>
#include <QComboBox>
#include <QDockWidget>
#include <QLabel>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>
#include <QToolBar>
#include <QToolButton>

namespace opscope {
namespace {

using Menu = CommandFeature::Menu;
using Needs = CommandFeature::Needs;

bool isMet(Needs needs, const ModelSession* session) {
    if (needs == Needs::Nothing)
        return true;
    if (!session || !session->document())
        return false;
    if (needs == Needs::File)
        return !session->path().isEmpty();
    if (needs == Needs::Selection)
        return session->selection() != GraphSelection();
    return needs == Needs::Document || session->assessment();
}

class Menus : public QObject {
public:
    Menus(QMainWindow& window, Workspace& workspace, const QList<QDockWidget*>& docks)
        : QObject(&window), m_window(window), m_workspace(workspace), m_find(new FindBox),
          m_chooser(makeTargetChooser(workspace)) {
        for (const CommandFeature& command : workspace.features().commands)
            m_commands << makeAction(command);
        addFileMenu();
        addEditMenu();
        addViewMenu();
        m_navigate = addMenu(Text::tr("&Go"));
        addModelMenu();
        if (const QList<QAction*> tools = commandsOf(Menu::Tools); !tools.isEmpty())
            addMenu(Text::tr("&Tools"))->addActions(tools);
        addWindowMenu(docks);
        addMenu(Text::tr("&Help"))->addAction(Text::tr("&About Opscope"), this, &Menus::showAbout);
        addToolBar();
        connect(&workspace, &Workspace::currentChanged, this, &Menus::followPage);
        connect(&workspace, &Workspace::compoundPageChanged, this, &Menus::enableActions);
        connect(&workspace, &Workspace::modelAdded, this, [this](const ModelPage* page) {
            for (qsizetype i = 0; i < m_commands.size(); ++i) {
                if (m_workspace.features().commands[i].needs == Needs::Selection)
                    page->graph().addContextAction(m_commands[i]);
            }
        });
        followPage();
    }

private:
    QMenu* addMenu(const QString& title) { return m_window.menuBar()->addMenu(title); }

    QAction* makeAction(const CommandFeature& command) {
        auto* action = new QAction(command.text, this);
        action->setShortcut(command.shortcut);
        action->setIconText(withoutMenuMarks(command.text));
        action->setToolTip(action->iconText());
        if (!command.icon.isEmpty())
            action->setIcon(namedIcon(command.icon));
        connect(action, &QAction::triggered, this, [this, &command] { command.run(m_workspace); });
        return action;
    }

    QList<QAction*> commandsOf(Menu menu) const {
        QList<QAction*> actions;
        for (qsizetype i = 0; i < m_commands.size(); ++i) {
            if (m_workspace.features().commands[i].menu == menu)
                actions << m_commands[i];
        }
        return actions;
    }

    void addFileMenu() {
        m_file = addMenu(Text::tr("&File"));
        m_open = m_file->addAction(namedIcon("open"), Text::tr("&Open…"), QKeySequence::Open, &m_workspace,
                                   &Workspace::openByDialog);
        m_open->setIconText(Text::tr("Open"));
        m_open->setToolTip(m_open->iconText());
        m_file->addAction(Text::tr("Open SavedModel &Folder…"), this, [this] {
            if (const QString folder = askForFolder(&m_window, Text::tr("Open SavedModel Folder")); !folder.isEmpty())
                m_workspace.open({folder});
        });
        QMenu* recent = m_file->addMenu(Text::tr("Open &Recent"));
        connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecentMenu(*recent); });
        m_file->addAction(Text::tr("Open the &Sample"), &m_workspace, &Workspace::openSample);
        m_pageActions << m_file->addAction(Text::tr("Re&load"), Qt::Key_F5, this,
                                           [this] { reloadModel(m_page->session(), &m_window); });
        m_cancel = m_file->addAction(Text::tr("S&top Opening"), Qt::CTRL | Qt::Key_Period, this,
                                     [this] { m_page->session().cancel(); });
        m_file->addSeparator();
        m_file->addActions(commandsOf(Menu::Save));
        m_file->addSeparator();
        m_file->addActions(commandsOf(Menu::Export));
        m_afterExports = m_file->addSeparator();
        m_file->addAction(Text::tr("&Close"), Qt::CTRL | Qt::Key_W, &m_workspace, &Workspace::closeCurrent);
        m_file->addAction(Text::tr("&Quit"), Qt::CTRL | Qt::Key_Q, &m_window, &QWidget::close);
    }

    void fillRecentMenu(QMenu& menu) {
        menu.clear();
        const QStringList paths = recentFiles();
        for (const QString& path : paths)
            menu.addAction(withoutMnemonics(path), this, [this, path] { m_workspace.open({path}); });
        menu.addSeparator();
        menu.addAction(Text::tr("&Clear the List"), this, &clearRecentFiles)->setEnabled(!paths.isEmpty());
    }

    void addEditMenu() {
        m_edit = addMenu(Text::tr("&Edit"));
        addHistoryActions(*m_edit, m_workspace);
        m_edit->addSeparator();
        m_edit->addActions(commandsOf(Menu::Edit));
        m_edit->addSeparator();
        m_pageActions << m_edit->addAction(Text::tr("&Find…"), QKeySequence::Find, this, [this] {
            m_find->setFocus();
            m_find->selectAll();
        });
        m_pageActions << m_edit->addAction(Text::tr("Find &Next"), Qt::Key_F3, this,
                                           [this] { m_page->graph().findNext(); });
        m_pageActions << m_edit->addAction(Text::tr("Find &Previous"), Qt::SHIFT | Qt::Key_F3, this,
                                           [this] { m_page->graph().findPrevious(); });
        m_edit->addSeparator();
    }

    void addViewMenu() {
        m_view = addMenu(Text::tr("&View"));
        QStringList titles(Text::tr("Graph"));
        for (const ViewFeature& view : m_workspace.features().views)
            titles << view.title;
        for (int i = 0; i < titles.size(); ++i)
            m_viewActions << m_view->addAction(titles[i], Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + i), this,
                                               [this, i] { m_page->showView(i); });
        m_view->addSeparator();
        QMenu* menu = m_view->addMenu(Text::tr("A&ppearance"));
        auto* group = new QActionGroup(menu);
        for (const auto& [appearance, text] :
             {std::pair(Appearance::System, Text::tr("As the &System")),
              std::pair(Appearance::Light, Text::tr("&Light")), std::pair(Appearance::Dark, Text::tr("&Dark"))}) {
            QAction* action = menu->addAction(text, this, [chosen = appearance] { setAppearance(chosen); });
            action->setCheckable(true);
            action->setChecked(appearance == savedAppearance());
            group->addAction(action);
        }
        addLanguageMenu(*m_view);
        m_view->addSeparator();
    }

    void addModelMenu() {
        QMenu* menu = addMenu(Text::tr("&Model"));
        menu->addAction(Text::tr("Choose the &Target…"), Qt::CTRL | Qt::Key_T, m_chooser, &QComboBox::showPopup);
        menu->addActions(commandsOf(Menu::Model));
        menu->addSeparator();
        menu->addActions(commandsOf(Menu::Selection));
    }

    void addWindowMenu(const QList<QDockWidget*>& docks) {
        QMenu* menu = addMenu(Text::tr("&Window"));
        for (int i = 0; i < docks.size(); ++i) {
            menu->addAction(fill(Text::tr("Go to %1"), docks[i]->windowTitle()),
                            Qt::ALT | static_cast<Qt::Key>(Qt::Key_1 + i), this, [dock = docks[i]] {
                                dock->show();
                                dock->raise();
                                dock->activateWindow();
                                dock->widget()->setFocus();
                            });
        }
        menu->addSeparator();
        for (const QDockWidget* dock : docks)
            menu->addAction(dock->toggleViewAction());
        menu->addSeparator();
        menu->addAction(Text::tr("&Next Tab"), Qt::CTRL | Qt::Key_PageDown, this, [this] { m_workspace.stepTab(1); });
        menu->addAction(Text::tr("&Previous Tab"), Qt::CTRL | Qt::Key_PageUp, this,
                        [this] { m_workspace.stepTab(-1); });
    }

    void addToolBar() {
        QToolBar* bar = m_window.addToolBar(Text::tr("Toolbar"));
        bar->setObjectName("toolbar");
        bar->setMovable(false);
        bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        bar->toggleViewAction()->setVisible(false);
        bar->addAction(m_open);
        QLabel* label = plainLabel(Text::tr("Target"));
        label->setIndent(10);
        bar->addWidget(label);
        bar->addWidget(m_chooser);
        addReleaseChooser(*bar, m_workspace);
        bar->addWidget(m_find);
        QLabel* status = plainLabel();
        status->setForegroundRole(QPalette::PlaceholderText);
        status->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        status->setMinimumWidth(1); // A long message must not push the commands off the bar.
        connect(m_find, &FindBox::statusChanged, status, &QLabel::setText);
        bar->addWidget(status);
        addCommandButtons(*bar);
        keepCommandsInView(*bar, *status);
    }

    void addCommandButtons(QToolBar& bar) {
        std::map<QString, QToolButton*> buttons; // By icon.
        for (qsizetype i = 0; i < m_commands.size(); ++i) {
            const QString& icon = m_workspace.features().commands[i].icon;
            if (icon.isEmpty())
                continue;
            QToolButton*& button = buttons[icon];
            if (!button) {
                bar.addAction(m_commands[i]);
                button = qobject_cast<QToolButton*>(bar.widgetForAction(m_commands[i]));
                continue;
            }
            if (!button->menu())
                button->setMenu(new QMenu(button));
            button->setPopupMode(QToolButton::MenuButtonPopup);
            button->menu()->addAction(m_commands[i]);
            m_commands[i]->setIconVisibleInMenu(false);
        }
    }

    /// The graph's commands are its own, so each tab brings its set into the menus.
    void followPage() {
        if (m_page) {
            m_page->session().disconnect(this);
            for (const auto& [menu, actions] : graphCommands()) {
                for (QAction* action : actions)
                    menu->removeAction(action);
            }
        }
        m_page = m_workspace.page();
        m_find->setPage(m_page);
        if (m_page) {
            for (const auto& [menu, actions] : graphCommands())
                menu->insertActions(menu == m_file ? m_afterExports : nullptr, actions);
            for (const auto signal :
                 {&ModelSession::assessmentChanged, &ModelSession::selectionChanged, &ModelSession::busyChanged})
                connect(&m_page->session(), signal, this, &Menus::enableActions);
        }
        enableActions();
    }

    std::vector<std::pair<QMenu*, QList<QAction*>>> graphCommands() const {
        const GraphActions& actions = m_page->graph().commands();
        return {{m_file, {actions.exportPicture}},
                {m_edit, actions.edit},
                {m_view, actions.view},
                {m_navigate, actions.navigate}};
    }

    void enableActions() {
        const ModelSession* session = m_workspace.session();
        for (qsizetype i = 0; i < m_commands.size(); ++i) {
            const CommandFeature& command = m_workspace.features().commands[i];
            m_commands[i]->setEnabled(isMet(command.needs, session) &&
                                      (!command.isPossible || command.isPossible(m_workspace)));
        }
        for (QAction* action : std::as_const(m_pageActions))
            action->setEnabled(session != nullptr);
        for (QAction* action : std::as_const(m_viewActions))
            action->setEnabled(session && (action == m_viewActions.front() || !m_workspace.compoundPage()));
        m_navigate->menuAction()->setEnabled(session != nullptr);
        m_cancel->setEnabled(session && session->isBusy());
    }

    void showAbout() {
        QMessageBox::about(&m_window, Text::tr("About Opscope"),
                           fill(Text::tr("Opscope %1\n\nShows what is in a neural network, whether it runs on your "
                                         "target, and what to change if it does not.\n\nFree software under the GNU "
                                         "General Public License, version 3 or later."),
                                opscopeVersion()));
    }

    QMainWindow& m_window;
    Workspace& m_workspace;
    QPointer<ModelPage> m_page;
    FindBox* m_find;
    QComboBox* m_chooser;
    QList<QAction*> m_commands;    ///< One for each CommandFeature.
    QList<QAction*> m_pageActions; ///< Those that need a model's tab in front.
    QList<QAction*> m_viewActions; ///< Graph first.
    QMenu* m_file = nullptr;
    QMenu* m_edit = nullptr;
    QMenu* m_view = nullptr;
    QMenu* m_navigate = nullptr;
    QAction* m_open = nullptr;
    QAction* m_cancel = nullptr;
    QAction* m_afterExports = nullptr;
};

} // namespace

void addMenusAndToolBar(QMainWindow& window, Workspace& workspace, const QList<QDockWidget*>& docks) {
    new Menus(window, workspace, docks); // The window owns it.
}

} // namespace opscope
