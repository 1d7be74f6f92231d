// A tensor in the inspector: its histogram, statistics and values, and their export.
#pragma once

#include "ir/tensor.h"
#include "ui/common/job.h"

#include <QWidget>

class QDoubleSpinBox;
class QLabel;
class QPushButton;
class QTabWidget;

namespace opscope {

class Histogram;
class TensorValuesModel;
class Workspace;
struct TensorStatistics;

class TensorPanel : public QWidget {
    Q_OBJECT

public:
    explicit TensorPanel(Workspace& workspace);

    /// Shows the elements, and measures them.
    void setTensor(const Tensor& tensor, const QString& name);

    // For a tensor that was measured elsewhere.

    void setElements(const Tensor& tensor, const QString& name);
    /// `span` is from the first bin's lower edge to the last one's upper.
    void showStatistics(const TensorStatistics& statistics, ElementType type, std::pair<double, double> span);
    /// Puts `pictures` in a tab before the numbers, and `header` above both.
    void addPictures(QWidget* pictures, QLayout* header);
    void offerPictures(bool areThere);

private:
    QWidget* makeTable();
    QLayout* makeFooter();
    void showMessage(const QString& message);
    void exportTensor();

    Workspace& m_workspace;
    Tensor m_tensor;
    QString m_name;
    TensorValuesModel* m_values;
    Histogram* m_histogram;
    QLabel* m_statistics;
    QDoubleSpinBox* m_page; ///< A tensor may have more pages than an int counts.
    QPushButton* m_export;
    QTabWidget* m_tabs;
    Job m_measuring;
};

} // namespace opscope
