#include "ui/migrate/script_diff.h"

#include "base/printable.h"
#include "base/text.h"
#include "render/theme.h"
#include "ui/common/markup.h"
#include "ui/common/row_table.h"

#include <QFontDatabase>
#include <QHeaderView>
#include <QPainter>
#include <QScreen>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QTableView>
#include <QTextLayout>

#include <algorithm>

namespace opscope {
namespace {

/// In bytes. A generated line may hold megabytes.
constexpr int longestLine = 1000;
constexpr QMargins padding(6, 1, 6, 2);

QByteArrayList linesOf(QByteArray text) {
    text.replace("\r\n", "\n").replace('\r', '\n');
    if (text.endsWith('\n'))
        text.chop(1);
    return text.split('\n');
}

/// The start and the length of the part of `line` that `other` does not share at either end.
std::pair<qsizetype, qsizetype> differingPart(const QString& line, const QString& other) {
    const qsizetype start = std::ranges::mismatch(line, other).in1 - line.begin();
    const qsizetype shared =
        std::mismatch(line.rbegin(), line.rend() - start, other.rbegin(), other.rend() - start).first - line.rbegin();
    return {start, line.size() - start - shared};
}

/// Wraps long lines, since what changed is often at their ends.
class LineDelegate : public QStyledItemDelegate {
public:
    explicit LineDelegate(QTableView* view) : QStyledItemDelegate(view), m_view(view) {}

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex& index) const override {
        QTextLayout layout;
        layOut(layout, index);
        return layout.boundingRect().size().toSize().grownBy(padding);
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const Theme& theme = themeFor(option.palette);
        const QVariant status = index.data(ScriptDiffModel::statusRole);
        const QColor tint = status.isValid() ? theme.of(static_cast<Status>(status.toInt())).strong : theme.card;
        const QColor fill = mixed(theme.card, tint, 0.14F);
        const bool isNumber = index.column() == ScriptDiffModel::Line;
        const bool isMarked = isNumber && option.state.testFlag(QStyle::State_Selected);
        painter->fillRect(option.rect, isMarked ? mixed(fill, theme.selection, 0.5F) : fill);

        QTextLayout layout;
        layOut(layout, index);
        QTextLayout::FormatRange difference{};
        if (!isNumber) {
            const QModelIndex other = index.siblingAtColumn(
                index.column() == ScriptDiffModel::Before ? ScriptDiffModel::After : ScriptDiffModel::Before);
            std::tie(difference.start, difference.length) = differingPart(layout.text(), other.data().toString());
            difference.format.setBackground(mixed(theme.card, tint, 0.36F));
        }
        painter->save();
        painter->setClipRect(option.rect);
        painter->setPen(isNumber && !isMarked ? theme.faintText : theme.text);
        layout.draw(painter, option.rect.marginsRemoved(padding).topLeft(), {difference});
        painter->restore();
    }

private:
    void layOut(QTextLayout& layout, const QModelIndex& index) const {
        QTextOption option(index.column() == ScriptDiffModel::Line ? Qt::AlignRight : Qt::AlignLeft);
        option.setWrapMode(QTextOption::WrapAnywhere);
        layout.setTextOption(option);
        layout.setFont(m_view->font());
        layout.setText(index.data().toString());
        layout.beginLayout();
        qreal top = 0;
        for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
            line.setLineWidth(m_view->columnWidth(index.column()) - padding.left() - padding.right());
            line.setPosition({0, top});
            top += line.height();
        }
        layout.endLayout();
    }

    const QTableView* m_view;
};

/// Only a screenful, so that a long script opens and resizes as fast as a short one.
void fitRowsInSight(QTableView* view) {
    const int first = std::max(view->rowAt(0), 0);
    const int count = view->screen()->size().height() / view->fontMetrics().height();
    for (int row = first; row < std::min(first + count, view->model()->rowCount()); ++row)
        view->resizeRowToContents(row);
}

} // namespace

ScriptDiffModel::ScriptDiffModel(const ScriptUpgrade& upgrade, QObject* parent)
    : QAbstractTableModel(parent), m_before(linesOf(upgrade.codeBefore)), m_after(linesOf(upgrade.codeAfter)),
      m_places(upgrade.places) {
    for (int row = 0; row < m_places.size(); ++row)
        m_rows.insert(m_places[row], row);
    for (const Change& change : upgrade.changes) {
        if (change.needsPerson())
            m_doubts.insert(rowOf(change), change.attention);
    }
}

int ScriptDiffModel::rowOf(const Change& change) const {
    return m_places.isEmpty() ? change.where.section(':', -1).toInt() - 1 : m_rows.value(change.where.section(':', -2));
}

QString ScriptDiffModel::placeOf(int row) const {
    return m_places.value(row, toText(row + 1));
}

int ScriptDiffModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_before.size());
}

int ScriptDiffModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant ScriptDiffModel::data(const QModelIndex& index, int role) const {
    const int row = index.row();
    if (role == statusRole) {
        if (m_doubts.contains(row))
            return static_cast<int>(Status::Partial);
        if (index.column() != Line && m_before.value(row) != m_after.value(row))
            return static_cast<int>(index.column() == Before ? Status::Unsupported : Status::Supported);
    } else if (role == Qt::DisplayRole) {
        if (index.column() == Line)
            return placeOf(row);
        const QByteArray line = (index.column() == Before ? m_before : m_after).value(row);
        return printableLines(QString::fromUtf8(line.left(longestLine)));
    } else if (role == Qt::ToolTipRole) {
        return plainToolTip(m_doubts.value(row));
    }
    return {};
}

QVariant ScriptDiffModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{Text::tr("Line"), Text::tr("Before"), Text::tr("After")}.value(section);
}

QTableView* makeScriptDiffView(const ScriptUpgrade& upgrade) {
    auto* view = new QTableView;
    view->setAccessibleName(Text::tr("Script before and after"));
    view->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    setUpRowTable(*view);
    view->setAlternatingRowColors(false);
    view->setSelectionMode(QTableView::SingleSelection);
    view->setModel(new ScriptDiffModel(upgrade, view));
    view->setItemDelegate(new LineDelegate(view));
    view->verticalHeader()->setMinimumSectionSize(1);
    view->verticalHeader()->setDefaultSectionSize(view->fontMetrics().height() + 3);
    view->setColumnWidth(ScriptDiffModel::Line,
                         view->fontMetrics().horizontalAdvance(upgrade.isNotebook ? "cell 000:00000" : "00000000"));
    for (const int side : {ScriptDiffModel::Before, ScriptDiffModel::After})
        view->horizontalHeader()->setSectionResizeMode(side, QHeaderView::Stretch);
    const auto fit = [view] { fitRowsInSight(view); };
    QObject::connect(view->horizontalHeader(), &QHeaderView::sectionResized, view, fit);
    QObject::connect(view->verticalScrollBar(), &QScrollBar::valueChanged, view, fit);
    return view;
}

} // namespace opscope
