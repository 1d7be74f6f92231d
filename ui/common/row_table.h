// The look and the keys that the window's tables share.
#pragma once

#include <QStyledItemDelegate>

class QTableView;

namespace opscope {

/// Spells out the control and direction characters in a cell.
class PrintableDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QString displayText(const QVariant& value, const QLocale& locale) const override;
};

/// Whole rows are selected, all of one height, and Tab leaves the table. Its delegate is a PrintableDelegate.
void setUpRowTable(QTableView& table);

} // namespace opscope
