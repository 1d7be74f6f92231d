// The opset matrix as an item model: a row for each operator that passes the filter, a column for each opset.
#pragma once

#include "targets/matrix.h"

#include <QAbstractTableModel>

namespace opscope {

struct MatrixFilter {
    QString text;
    std::string domain;
    std::optional<MatrixCell::State> state; ///< At the opset of the total.
    bool isOnlyUsed = false;                ///< By the model.
};

class MatrixModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setMatrix(Matrix matrix);
    void setFilter(const MatrixFilter& filter);

    /// The matrix with only the rows that pass the filter.
    const Matrix& shown() const { return m_shown; }
    MatrixCell cellAt(const QModelIndex& index) const;
    bool isModelsColumn(int column) const { return column + 1 == m_shown.modelOpset(m_filter.domain); }
    /// Of the filter's domain, whatever else is filtered out; with `isOnlyUsed`, of the model's operators.
    MatrixTotal total() const { return m_total; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void refilter();

    Matrix m_matrix;
    MatrixFilter m_filter;
    Matrix m_shown;
    MatrixTotal m_total;
};

} // namespace opscope
