#include "ui/common/row_table.h"

#include "base/printable.h"

#include <QHeaderView>
#include <QTableView>

namespace opscope {

QString PrintableDelegate::displayText(const QVariant& value, const QLocale& locale) const {
    return value.typeId() == QMetaType::QString ? printable(value.toString())
                                                : QStyledItemDelegate::displayText(value, locale);
}

void setUpRowTable(QTableView& table) {
    table.setItemDelegate(new PrintableDelegate(&table));
    table.setFrameShape(QFrame::NoFrame);
    table.setSelectionBehavior(QTableView::SelectRows);
    table.setTabKeyNavigation(false);
    table.setShowGrid(false);
    table.setWordWrap(false);
    table.setAlternatingRowColors(true);
    table.setHorizontalScrollMode(QTableView::ScrollPerPixel);
    table.horizontalHeader()->setHighlightSections(false);
    table.horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table.verticalHeader()->hide();
    table.verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table.verticalHeader()->setDefaultSectionSize(table.fontMetrics().height() + 9);
}

} // namespace opscope
