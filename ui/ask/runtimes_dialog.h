// The installed runtimes that can be asked: adding and removing their folders, and how to install the others.
#pragma once

#include "targets/ask/installations.h"

#include <QDialog>

class QLabel;
class QPushButton;
class QTreeWidget;

namespace opscope {

class MessageBar;

class RuntimesDialog : public QDialog {
    Q_OBJECT

public:
    /// `why` is shown at the top, unless it is empty.
    explicit RuntimesDialog(QWidget* parent, const QString& why = {});

signals:
    void folderAdded();

private:
    void refresh();
    void addFolder();
    void removeFolder();
    /// Of the chosen row; empty unless it was added.
    QString chosenFolder() const;

    MessageBar* m_messages;
    QTreeWidget* m_list;
    QLabel* m_missing;
    QPushButton* m_remove;
};

} // namespace opscope
