#include "ui/conversions/conversions_panel.h"

#include "base/text.h"
#include "jobs/open.h"
#include "ui/common/files.h"
#include "ui/common/icons.h"
#include "ui/common/row_table.h"
#include "ui/compare/compare_commands.h"
#include "ui/conversions/conversion_queue.h"
#include "ui/conversions/convert_commands.h"
#include "ui/ports/ports_dialog.h"
#include "ui/session/model_session.h"
#include "ui/window/workspace.h"

#include <QAction>
#include <QComboBox>
#include <QDir>
#include <QGridLayout>
#include <QHBoxLayout>
#include <QHeaderView>
#include <QPainter>
#include <QPushButton>
#include <QTableView>

namespace opscope {
namespace {

using Column = ConversionQueue::Column;
using Outcome = FileResult::Outcome;

/// Draws the progress under the result, and the action as a link.
class RowDelegate : public PrintableDelegate {
public:
    using PrintableDelegate::PrintableDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const auto column = static_cast<Column>(index.column());
        QStyleOptionViewItem cell = option;
        if (column == Column::Action) {
            cell.palette.setBrush(QPalette::Text, option.palette.link());
            cell.palette.setBrush(QPalette::HighlightedText, option.palette.link());
        }
        PrintableDelegate::paint(painter, cell, index);
        const QVariant fraction = index.data(ConversionQueue::progressRole);
        if (column != Column::Result || !fraction.isValid())
            return;
        QRect bar(option.rect.left() + 3, option.rect.bottom() - 2, option.rect.width() - 12, 3);
        painter->fillRect(bar, option.palette.midlight());
        bar.setWidth(std::max(4, qRound(bar.width() * fraction.toDouble())));
        painter->fillRect(bar, option.palette.link());
    }
};

} // namespace

ConversionsPanel::ConversionsPanel(Workspace& workspace)
    : m_workspace(workspace), m_queue(workspace.conversions()), m_table(new QTableView), m_format(new QComboBox),
      m_options(new QPushButton), m_clear(new QPushButton(tr("Clear Finished"))),
      m_overwriteAll(new QPushButton(tr("Overwrite All"))), m_cancelAll(new QPushButton(tr("Cancel All"))),
      m_compare(new QPushButton(tr("Compare"))) {
    setUpTable();
    addRowActions();
    m_controls = makeControls();
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(m_table, 1);
    row->addWidget(m_controls, 0, Qt::AlignRight);
    acceptFileDrops(this, [this](const QStringList& paths) { m_workspace.convert(paths); });
    connect(&m_queue, &ConversionQueue::dataChanged, this, &ConversionsPanel::refresh);
    connect(&m_queue, &ConversionQueue::modelReset, this, &ConversionsPanel::refresh);
    connect(&m_queue, &ConversionQueue::rowsInserted, m_table, &QTableView::scrollToBottom, Qt::QueuedConnection);
    connect(&m_queue, &ConversionQueue::settingsChanged, this, &ConversionsPanel::showSettings);
    connect(&workspace, &Workspace::targetChanged, this, [this] {
        if (const auto& exporter = m_workspace.target().exporter)
            m_queue.setFormat(exporter->format);
    });
    showSettings();
    refresh();
}

void ConversionsPanel::setUpTable() {
    m_table->setAccessibleName(tr("Conversions"));
    m_table->setModel(&m_queue);
    setUpRowTable(*m_table);
    m_table->setItemDelegate(new RowDelegate(m_table));
    m_table->setSelectionMode(QTableView::SingleSelection);
    m_table->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    QHeaderView* header = m_table->horizontalHeader();
    header->hide();
    header->setDefaultSectionSize(18 * fontMetrics().horizontalAdvance('0'));
    header->setSectionResizeMode(static_cast<int>(Column::Result), QHeaderView::Stretch);
    header->setSectionResizeMode(static_cast<int>(Column::Target), QHeaderView::ResizeToContents);
    header->setResizeContentsPrecision(0);
    m_table->setColumnWidth(static_cast<int>(Column::Action), 15 * fontMetrics().horizontalAdvance('0'));
    connect(m_table, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (static_cast<Column>(index.column()) == Column::Action)
            takeNextStep(index.row());
    });
}

void ConversionsPanel::addRowActions() {
    const auto add = [this](const QString& text, const QList<QKeySequence>& keys, const std::function<void(int)>& act) {
        QAction* action = m_table->addAction(text, this, [this, act] {
            if (const QModelIndex index = m_table->currentIndex(); index.isValid())
                act(index.row());
        });
        action->setShortcuts(keys);
        action->setShortcutContext(Qt::WidgetShortcut);
    };
    add(tr("Take the Offered Step"), {Qt::Key_Return, Qt::Key_Enter}, [this](int row) { takeNextStep(row); });
    add(tr("Open the Model"), {}, [this](int row) { openModel(row); });
    add(tr("Open the Output"), {}, [this](int row) { m_workspace.openModel(m_queue.item(row).request.outputPath); });
    add(tr("Compare the Output with the Model"), {}, [this](int row) { compare(row); });
    add(tr("Cancel"), {Qt::Key_Delete}, [this](int row) { m_queue.cancel(row); });
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
}

QWidget* ConversionsPanel::makeControls() {
    m_format->setAccessibleName(tr("Format to convert to"));
    m_format->setToolTip(m_format->accessibleName());
    for (const QString& format : convertedFormats())
        m_format->addItem(fill(tr("To .%1"), format), format);
    connect(m_format, &QComboBox::activated, this, [this] { m_queue.setFormat(m_format->currentData().toString()); });
    connect(m_options, &QPushButton::clicked, this, [this] { editConversionOptions(m_workspace); });
    connect(m_clear, &QPushButton::clicked, &m_queue, &ConversionQueue::clearFinished);
    connect(m_cancelAll, &QPushButton::clicked, &m_queue, &ConversionQueue::cancelAll);
    connect(m_overwriteAll, &QPushButton::clicked, this, [this] {
        for (int row = 0; row < m_queue.rowCount(); ++row) {
            if (m_queue.item(row).endedWith(Outcome::NeedsConsent))
                overwrite(row);
        }
    });
    connect(m_compare, &QPushButton::clicked, this, [this] { compare(rowToCompare()); });
    auto* controls = new QWidget;
    auto* grid = new QGridLayout(controls);
    grid->setContentsMargins(8, 4, 8, 4);
    grid->setSpacing(2);
    grid->addWidget(m_format, 0, 0);
    grid->addWidget(m_options, 0, 1);
    grid->addWidget(m_clear, 1, 0);
    // Never both at once.
    grid->addWidget(m_compare, 1, 1);
    grid->addWidget(m_cancelAll, 1, 1);
    grid->addWidget(m_overwriteAll, 2, 0, 1, 2);
    grid->setRowStretch(3, 1);
    return controls;
}

void ConversionsPanel::showSettings() {
    const ConversionSettings& settings = m_queue.settings();
    m_format->setCurrentIndex(m_format->findData(settings.format));
    const int changed = settings.changedCount();
    m_options->setText(changed == 0 ? tr("Options…") : fill(tr("Options (%1)…"), changed));
    update();
}

void ConversionsPanel::refresh() {
    int existing = 0;
    int open = 0;
    for (int row = 0; row < m_queue.rowCount(); ++row) {
        existing += m_queue.item(row).endedWith(Outcome::NeedsConsent);
        open += m_queue.item(row).isPending() || m_queue.item(row).asks();
    }
    m_overwriteAll->setVisible(existing > 1);
    m_cancelAll->setVisible(open > 0);
    m_compare->setVisible(open == 0 && rowToCompare() >= 0);
    m_table->setVisible(m_queue.rowCount() > 0);
    m_clear->setVisible(m_queue.rowCount() > 0);
    setFocusProxy(m_table->isHidden() ? static_cast<QWidget*>(m_format) : m_table);
    update();
}

void ConversionsPanel::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), isDropHovering(this) && m_table->isVisible() ? palette().highlight() : palette().base());
    if (m_table->isVisible())
        return;
    const QRect zone = rect().adjusted(10, 5, -m_controls->width() - 2, -10);
    paintDropZone(painter, zone, isDropHovering(this));
    const QString text = fill(tr("Drop models or a folder here to convert them to .%1"), m_queue.settings().format);
    const QRect words = fontMetrics().boundingRect(zone, Qt::AlignCenter, text).translated(12, 0);
    namedIcon("drop").paint(&painter, words.left() - 24, words.center().y() - 8, 16, 16, Qt::AlignCenter,
                            QIcon::Disabled);
    painter.setPen(palette().placeholderText().color());
    painter.drawText(words, Qt::AlignCenter | Qt::TextDontClip, text);
}

void ConversionsPanel::takeNextStep(int row) {
    const ConversionQueue::Item& item = m_queue.item(row);
    if (item.isPending())
        m_queue.cancel(row);
    else if (item.state != ConversionQueue::State::Ended)
        m_queue.retry(row, item.request);
    else if (item.endedWith(Outcome::NeedsShapes))
        askForSizes(row);
    else if (item.endedWith(Outcome::NeedsConsent))
        overwrite(row);
    else if (item.endedWith(Outcome::NeedsFolder))
        askForOtherFolder(row);
    else if (item.endedWith(Outcome::Refused))
        openModel(row);
    else if (item.endedWith(Outcome::Mismatch))
        compare(row);
    else
        showInFolder(item.request.outputPath);
}

void ConversionsPanel::askForSizes(int row) {
    const ConversionQueue::Item& item = m_queue.item(row);
    auto* dialog = new PortsDialog(QFileInfo(item.request.modelPath).fileName(), item.result.ports,
                                   item.request.choices, true, this);
    connect(dialog, &QDialog::accepted, this, [this, dialog, index = QPersistentModelIndex(m_queue.index(row, 0))] {
        if (!index.isValid())
            return;
        FileRequest request = m_queue.item(index.row()).request;
        request.choices = dialog->choices();
        if (request.open)
            request.open = [earlier = request.open, options = request.choices.model](const Progress& progress) {
                return reopenDocument(*earlier(progress), options, progress);
            };
        m_queue.retry(index.row(), request);
    });
    dialog->open();
}

/// The answer serves every row that was bound for the same folder.
void ConversionsPanel::askForOtherFolder(int row) {
    const QString unwritable = QFileInfo(m_queue.item(row).request.outputPath).absolutePath();
    const QString folder = askForFolder(this, tr("Choose a Folder for the Output"));
    for (int each = 0; each < m_queue.rowCount() && !folder.isEmpty(); ++each) {
        FileRequest request = m_queue.item(each).request;
        const QFileInfo output(request.outputPath);
        if (!m_queue.item(each).endedWith(Outcome::NeedsFolder) || output.absolutePath() != unwritable)
            continue;
        request.outputPath = QDir(folder).filePath(output.fileName());
        request.mayOverwrite = false;
        m_queue.retry(each, request);
    }
}

void ConversionsPanel::overwrite(int row) {
    FileRequest request = m_queue.item(row).request;
    request.mayOverwrite = true;
    m_queue.retry(row, request);
}

/// The current row if it has a result, or else the last that has one; -1 if none has.
int ConversionsPanel::rowToCompare() const {
    const auto hasResult = [this](int row) {
        const ConversionQueue::Item& item = m_queue.item(row);
        return item.isWritten() || item.endedWith(Outcome::Mismatch);
    };
    const int current = m_table->currentIndex().row();
    int row = current >= 0 && hasResult(current) ? current : m_queue.rowCount() - 1;
    while (row >= 0 && !hasResult(row))
        --row;
    return row;
}

void ConversionsPanel::compare(int row) {
    const ConversionQueue::Item& item = m_queue.item(row);
    const FileRequest& request = item.request;
    m_workspace.setTarget(request.target);
    // Any file that another row has at that path is an older one.
    if (item.isWritten())
        openBesideSource(m_workspace, request);
    else
        compareWithDiscarded(m_workspace, request);
}

void ConversionsPanel::openModel(int row) {
    const FileRequest& request = m_queue.item(row).request;
    m_workspace.setTarget(request.target);
    m_workspace.openModel(request.modelPath, choicesToShow(request, m_queue.item(row).result.keptBatchOpen))
        .showFirstProblem();
    emit problemsRequested();
}

} // namespace opscope
