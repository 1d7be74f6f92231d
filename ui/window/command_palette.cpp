// The command palette: every entry of the menus, every target and every tab, found by typing.
#include "base/printable.h"
#include "base/text.h"
#include "ui/common/markup.h"
#include "ui/window/workspace.h"

#include <QApplication>
#include <QDialog>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>
#include <QPointer>
#include <QTreeWidget>
#include <QVBoxLayout>

#include <algorithm>

namespace opscope {
namespace {

struct PaletteEntry {
    QString place; ///< "View › Colour By"
    QString name;
    QString keys;
    bool isEnabled = true;
    bool isChecked = false;
    std::function<void()> run;
};

QString nameOf(const QAction& action) {
    // A doubled & is one of a file's name, and no mnemonic.
    QStringList parts = action.text().split("&&");
    for (QString& part : parts)
        part = withoutMenuMarks(part);
    return parts.join('&');
}

void addMenuEntries(QMenu& menu, const QString& place, bool isEnabled, std::vector<PaletteEntry>& entries) {
    emit menu.aboutToShow(); // Some menus are filled only now.
    for (QAction* action : menu.actions()) {
        if (action->isSeparator() || !action->isVisible())
            continue;
        if (QMenu* inner = action->menu()) {
            addMenuEntries(*inner, place + " › " + nameOf(*action), isEnabled && action->isEnabled(), entries);
            continue;
        }
        entries.push_back({place, nameOf(*action), action->shortcut().toString(QKeySequence::NativeText),
                           isEnabled && action->isEnabled(), action->isChecked(), [held = QPointer(action)] {
                               if (held)
                                   held->trigger();
                           }});
    }
}

std::vector<PaletteEntry> entriesOf(Workspace& workspace) {
    std::vector<PaletteEntry> entries;
    for (const QAction* title : workspace.window()->findChild<QMenuBar*>()->actions())
        addMenuEntries(*title->menu(), nameOf(*title), title->isEnabled(), entries);
    for (const Target& target : knownTargets()) {
        entries.push_back({Text::tr("Target"), target.name, target.id, true, target.id == workspace.target().id,
                           [&workspace, &target] { workspace.setTarget(target); }});
    }
    for (QWidget* tab : workspace.tabs()) {
        entries.push_back({Text::tr("Tab"),
                           printable(workspace.labelOf(tab)),
                           {},
                           true,
                           tab == workspace.currentTab(),
                           [&workspace, held = QPointer(tab)] { workspace.showTab(held); }});
    }
    return entries;
}

/// Lower is better. Absent unless the entry has every word.
std::optional<int> rankOf(const PaletteEntry& entry, const QString& query) {
    const QStringList words = query.split(' ', Qt::SkipEmptyParts);
    const auto hasAll = [&](const QString& text) {
        return std::ranges::all_of(words,
                                   [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
    };
    if (!hasAll(entry.place + ' ' + entry.name + ' ' + entry.keys))
        return std::nullopt;
    if (!entry.isEnabled)
        return 4;
    if (entry.name.startsWith(query, Qt::CaseInsensitive))
        return entry.name.size() == query.size() ? 0 : 1;
    return hasAll(entry.name) ? 2 : 3;
}

class CommandPalette : public QDialog {
public:
    explicit CommandPalette(Workspace& workspace)
        : QDialog(workspace.window(), Qt::Popup), m_entries(entriesOf(workspace)), m_query(new QLineEdit),
          m_list(new QTreeWidget) {
        setAttribute(Qt::WA_DeleteOnClose);
        m_query->setAccessibleName(Text::tr("Find a command"));
        m_query->setPlaceholderText(Text::tr("Type a command, a target or a tab"));
        m_query->installEventFilter(this);
        m_list->setAccessibleName(Text::tr("Commands"));
        m_list->setColumnCount(3);
        m_list->setHeaderHidden(true);
        m_list->setRootIsDecorated(false);
        m_list->setUniformRowHeights(true);
        m_list->setFocusPolicy(Qt::NoFocus);
        m_list->setTextElideMode(Qt::ElideMiddle);
        m_list->header()->setStretchLastSection(false);
        m_list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        connect(m_query, &QLineEdit::textChanged, this, &CommandPalette::filter);
        connect(m_query, &QLineEdit::returnPressed, this, [this] { choose(m_list->currentItem()); });
        connect(m_list, &QTreeWidget::itemClicked, this, &CommandPalette::choose);

        auto* frame = new QFrame;
        frame->setFrameShape(QFrame::Box);
        frame->setForegroundRole(QPalette::PlaceholderText);
        auto* column = new QVBoxLayout(frame);
        column->addWidget(m_query);
        column->addWidget(m_list);
        (new QVBoxLayout(this))->addWidget(frame);
        layout()->setContentsMargins({});
        const QWidget& window = *workspace.window();
        resize(QSize(720, 440).boundedTo(window.size()));
        move(window.mapToGlobal(QPoint((window.width() - width()) / 2, std::min(70, window.height() - height()))));
        filter({});
        m_query->setFocus();
    }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
        if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown)
            return QApplication::sendEvent(m_list, event);
        return QDialog::eventFilter(watched, event);
    }

private:
    void filter(const QString& query) {
        std::vector<std::pair<int, int>> matches;
        for (int index = 0; index < std::ssize(m_entries); ++index) {
            if (const std::optional<int> rank = rankOf(m_entries[index], query.simplified()))
                matches.emplace_back(*rank, index);
        }
        std::ranges::sort(matches);
        m_list->clear();
        for (const auto& [rank, index] : matches) {
            const PaletteEntry& entry = m_entries[index];
            auto* item = new QTreeWidgetItem(
                m_list, {entry.isChecked ? QString(entry.name + "  ✓") : entry.name, entry.place, entry.keys});
            item->setData(0, Qt::UserRole, index);
            item->setForeground(1, palette().placeholderText());
            item->setTextAlignment(2, Qt::AlignRight | Qt::AlignVCenter);
            item->setDisabled(!entry.isEnabled);
        }
        m_list->setCurrentItem(m_list->topLevelItem(0));
    }

    void choose(const QTreeWidgetItem* item) {
        if (!item || item->isDisabled())
            return;
        // Once the palette has gone, so that the command finds the focus where it was.
        QMetaObject::invokeMethod(parent(), m_entries[item->data(0, Qt::UserRole).toInt()].run, Qt::QueuedConnection);
        close();
    }

    std::vector<PaletteEntry> m_entries;
    QLineEdit* m_query;
    QTreeWidget* m_list;
};

} // namespace

void addCommandPalette(Features& features) {
    features.commands.push_back({.text = Text::tr("Command Pa&lette…"),
                                 .menu = CommandFeature::Menu::Tools,
                                 .needs = CommandFeature::Needs::Nothing,
                                 .shortcut = Qt::CTRL | Qt::SHIFT | Qt::Key_P,
                                 .run = [](Workspace& workspace) { (new CommandPalette(workspace))->show(); }});
}

} // namespace opscope
