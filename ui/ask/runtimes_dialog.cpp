#include "ui/ask/runtimes_dialog.h"

#include "ui/common/files.h"
#include "ui/common/markup.h"
#include "ui/common/message_bar.h"
#include "ui/common/row_table.h"

#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace opscope {
namespace {

constexpr int addedFolderRole = Qt::UserRole;
constexpr int placeColumn = 3;

} // namespace

RuntimesDialog::RuntimesDialog(QWidget* parent, const QString& why)
    : QDialog(parent), m_messages(new MessageBar), m_list(new QTreeWidget), m_missing(new QLabel) {
    setWindowTitle(tr("Runtimes"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_list->setAccessibleName(tr("Installed runtimes"));
    m_list->setHeaderLabels({Text::tr("Target"), Text::tr("Runtime"), Text::tr("Version"), Text::tr("Folder")});
    m_list->setRootIsDecorated(false);
    m_list->setItemDelegate(new PrintableDelegate(m_list));
    m_list->setTextElideMode(Qt::ElideMiddle);
    m_list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_missing->setObjectName("missing");
    m_missing->setTextFormat(Qt::RichText);
    m_missing->setWordWrap(true);
    m_missing->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_missing->setAccessibleName(tr("How to install the others"));

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons->addButton(tr("Add a Folder…"), QDialogButtonBox::ActionRole), &QPushButton::clicked, this,
            &RuntimesDialog::addFolder);
    m_remove = buttons->addButton(tr("Forget This Folder"), QDialogButtonBox::ActionRole);
    connect(m_remove, &QPushButton::clicked, this, &RuntimesDialog::removeFolder);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_list, &QTreeWidget::currentItemChanged, this,
            [this] { m_remove->setEnabled(!chosenFolder().isEmpty()); });

    auto* column = new QVBoxLayout(this);
    column->addWidget(m_messages);
    column->addWidget(hintLabel(tr("A runtime that is installed on this computer can be asked which nodes it takes. It "
                                   "needs no device, and nothing is sent over the network.")));
    column->addWidget(m_list, 1);
    column->addWidget(m_missing);
    column->addWidget(buttons);
    resize(900, 480);
    refresh();
    if (!why.isEmpty())
        m_messages->say(MessageBar::Tone::Warning, why);
}

void RuntimesDialog::refresh() {
    m_list->clear();
    const auto addRow = [this](const QStringList& cells, const QString& addedFolder) {
        auto* item = new QTreeWidgetItem(m_list, cells);
        item->setData(0, addedFolderRole, addedFolder);
        item->setToolTip(placeColumn, plainToolTip(cells[placeColumn]));
    };
    const std::vector<Installation> installations = findInstallations();
    for (const Installation& each : installations)
        addRow({answeredTarget(each), each.runtime->package, each.version, placeText(each)},
               each.foundBy == Installation::FoundBy::Added ? each.folder : QString());
    for (const QString& folder : addedRuntimeFolders()) {
        if (installationsIn(folder).empty())
            addRow({{}, tr("none any more"), {}, folder}, folder);
    }
    QStringList lines;
    for (const AskableRuntime* runtime : missingRuntimes(installations))
        lines << messageHtml('`' + installCommand(*runtime) + '`');
    m_missing->setVisible(!lines.isEmpty());
    m_missing->setText(messageHtml(tr("To ask another, install it in a terminal, and then add its folder:")) + "<br>" +
                       lines.join("<br>"));
    m_remove->setEnabled(false);
}

QString RuntimesDialog::chosenFolder() const {
    return m_list->currentItem() ? m_list->currentItem()->data(0, addedFolderRole).toString() : QString();
}

void RuntimesDialog::addFolder() {
    const QString folder = askForFolder(this, tr("Choose a Python Environment or a Folder of Libraries"));
    if (folder.isEmpty())
        return;
    try {
        addRuntimeFolder(folder);
        m_messages->hide();
        refresh();
        emit folderAdded();
    } catch (const Error& error) {
        m_messages->say(MessageBar::Tone::Failure, error.message());
    }
}

void RuntimesDialog::removeFolder() {
    try {
        removeRuntimeFolder(chosenFolder());
    } catch (const Error& error) {
        m_messages->say(MessageBar::Tone::Failure, error.message());
    }
    refresh();
}

} // namespace opscope
