#include "ui/inspector/tensor_values_model.h"

#include "base/text.h"
#include "ops/tensor_statistics.h"
#include "ui/common/markup.h"

namespace opscope {
namespace {

constexpr int64_t maxColumns = 8;

} // namespace

TensorValuesModel::TensorValuesModel(QObject* parent) : QAbstractTableModel(parent) {
    connect(&m_reading, &Job::failed, this, &TensorValuesModel::failed);
}

void TensorValuesModel::setTensor(const Tensor& tensor) {
    beginResetModel();
    m_tensor = tensor;
    const Dims& dims = tensor.dims();
    m_columns = dims.size() > 1 && dims.back() > 1 && dims.back() <= maxColumns ? static_cast<int>(dims.back()) : 1;
    m_texts.clear();
    endResetModel();
    showPage(0);
}

int64_t TensorValuesModel::pageCount() const {
    return (m_tensor.count() - 1) / (rowsPerPage * m_columns) + 1;
}

void TensorValuesModel::showPage(int64_t page) {
    const int64_t count = rowsPerPage * m_columns;
    const int64_t first = page * count;
    m_reading.start(
        [tensor = m_tensor, first, count](const Progress&) {
            // A computed tensor is kept, or it would be computed again for each page.
            const Tensor kept = tensor.fileRange() ? tensor : tensor.loaded();
            return std::pair(kept, elementTexts(kept, first, count));
        },
        [this, first](std::pair<Tensor, std::vector<std::string>> read) {
            beginResetModel();
            std::tie(m_tensor, m_texts) = std::move(read);
            m_first = first;
            endResetModel();
        });
}

int TensorValuesModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_texts.size()) / m_columns;
}

int TensorValuesModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : m_columns;
}

QVariant TensorValuesModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    const QString text = toText(m_texts[index.row() * m_columns + index.column()]);
    return role == Qt::ToolTipRole ? plainToolTip(text) : text;
}

QVariant TensorValuesModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole)
        return {};
    if (orientation == Qt::Vertical)
        return section < rowCount() ? indexText(section) : QString();
    return m_columns == 1 ? tr("Value") : toText(section);
}

QString TensorValuesModel::indexText(int row) const {
    QStringList places;
    int64_t rest = m_first + row * m_columns;
    for (size_t axis = m_tensor.dims().size(); axis-- > 0;) {
        const int64_t size = m_tensor.dims()[axis];
        places.prepend(places.isEmpty() && m_columns > 1 ? ":" : toText(rest % size));
        rest /= size;
    }
    return '[' + places.join(", ") + ']';
}

} // namespace opscope
