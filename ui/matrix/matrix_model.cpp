#include "ui/matrix/matrix_model.h"

#include "base/text.h"
#include "ui/common/markup.h"

#include <QFont>

namespace opscope {
namespace {

QVariant boldIf(bool isBold) {
    QFont font;
    font.setBold(true);
    return isBold ? QVariant(font) : QVariant();
}

} // namespace

void MatrixModel::setMatrix(Matrix matrix) {
    m_matrix = std::move(matrix);
    refilter();
}

void MatrixModel::setFilter(const MatrixFilter& filter) {
    m_filter = filter;
    refilter();
}

void MatrixModel::refilter() {
    beginResetModel();
    m_shown = m_matrix;
    std::erase_if(m_shown.rows, [this](const MatrixRow& row) {
        return row.domain != m_filter.domain || (m_filter.isOnlyUsed && row.nodes.empty());
    });
    m_total = m_shown.total(m_filter.domain);
    std::erase_if(m_shown.rows, [this](const MatrixRow& row) {
        return !toText(row.op).contains(m_filter.text.trimmed(), Qt::CaseInsensitive) ||
               (m_filter.state && row.at(m_total.opset).state != m_filter.state);
    });
    endResetModel();
}

MatrixCell MatrixModel::cellAt(const QModelIndex& index) const {
    return m_shown.rows[index.row()].at(index.column() + 1);
}

int MatrixModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_shown.rows.size());
}

int MatrixModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_matrix.width(m_filter.domain));
}

QVariant MatrixModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const MatrixRow& row = m_shown.rows[index.row()];
    const MatrixCell cell = cellAt(index);
    const auto words = [&] {
        const QString state =
            fill(m_matrix.isDialect(row.domain) ? Text::tr("%1 in version %2: %3.") : Text::tr("%1 at opset %2: %3."),
                 row.op, index.column() + 1, stateText(cell.state));
        return cell.state == MatrixCell::State::Partial ? state + ' ' + row.footnote : state;
    };
    switch (role) {
    case Qt::DisplayRole:
        return cellText(cell);
    case Qt::FontRole:
        return boldIf(cell.isNew);
    case Qt::TextAlignmentRole:
        return Qt::AlignCenter;
    case Qt::ToolTipRole:
        return plainToolTip(words());
    case Qt::AccessibleTextRole:
        return words();
    default:
        return {};
    }
}

QVariant MatrixModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal) {
        if (role == Qt::DisplayRole)
            return section + 1;
        if (role == Qt::ToolTipRole)
            return isModelsColumn(section) ? fill(Text::tr("Opset %1, the model's"), section + 1)
                                           : m_matrix.columnText(m_filter.domain, section + 1);
        return role == Qt::FontRole ? boldIf(isModelsColumn(section)) : QVariant();
    }
    if (section < 0 || section >= rowCount())
        return {};
    const MatrixRow& row = m_shown.rows[section];
    if (role == Qt::DisplayRole)
        return row.nodes.empty() ? toText(row.op) : fill("%1 (%2)", row.op, row.nodes.size());
    return role == Qt::FontRole ? boldIf(!row.nodes.empty()) : QVariant();
}

} // namespace opscope
