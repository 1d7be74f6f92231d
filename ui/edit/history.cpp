#include "ui/edit/history.h"

#include "ui/session/model_session.h"
#include "ui/window/workspace.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QMenu>
#include <QUndoGroup>
#include <QUndoView>
#include <QVBoxLayout>

namespace opscope {
namespace {

void showHistory(QUndoGroup& group, Workspace& workspace) {
    auto* dialog = workspace.findChild<QDialog*>("history");
    if (!dialog) {
        dialog = new QDialog(&workspace);
        dialog->setObjectName("history");
        dialog->setWindowTitle(Text::tr("History"));
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        auto* steps = new QUndoView(&group);
        steps->setAccessibleName(Text::tr("Steps"));
        steps->setEmptyLabel(Text::tr("As it was opened"));
        steps->setWordWrap(true);
        steps->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
        QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
        auto* column = new QVBoxLayout(dialog);
        column->addWidget(steps);
        column->addWidget(buttons);
        dialog->resize(360, 420);
    }
    dialog->show();
    dialog->raise();
    dialog->activateWindow();
}

} // namespace

void addHistoryActions(QMenu& menu, Workspace& workspace) {
    auto* group = new QUndoGroup(&menu);
    QObject::connect(&workspace, &Workspace::currentChanged, group, [group, &workspace] {
        QUndoStack* stack = workspace.session() ? &workspace.session()->history() : nullptr;
        if (stack)
            group->addStack(stack);
        group->setActiveStack(stack);
    });
    QAction* undo = group->createUndoAction(&menu, Text::tr("Undo"));
    QAction* redo = group->createRedoAction(&menu, Text::tr("&Redo"));
    undo->setShortcut(Qt::CTRL | Qt::Key_Z);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    menu.addActions({undo, redo});
    menu.addAction(Text::tr("&History…"), Qt::CTRL | Qt::Key_H, group,
                   [group, &workspace] { showHistory(*group, workspace); });
}

} // namespace opscope
