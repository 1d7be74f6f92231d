// One page of a tensor's elements as a table. Only that page is read, off the GUI thread.
#pragma once

#include "ir/tensor.h"
#include "ui/common/job.h"

#include <QAbstractTableModel>

namespace opscope {

/// A short last axis makes the columns; otherwise each element has a row. A row's header is its index.
class TensorValuesModel : public QAbstractTableModel {
    Q_OBJECT

public:
    static constexpr int rowsPerPage = 1000;

    explicit TensorValuesModel(QObject* parent = nullptr);

    /// Starts reading the first page.
    void setTensor(const Tensor& tensor);
    int64_t pageCount() const;
    /// Counted from 0. The table changes once the page has been read.
    void showPage(int64_t page);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void failed(const QString& message);

private:
    QString indexText(int row) const;

    Tensor m_tensor;
    int m_columns = 1;
    int64_t m_first = 0; ///< The element that `m_texts` starts with.
    std::vector<std::string> m_texts;
    Job m_reading;
};

} // namespace opscope
