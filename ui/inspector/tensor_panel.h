// A weight in the inspector: its histogram, statistics and values, and their export.
#pragma once

#include "ir/tensor.h"
#include "ui/common/job.h"

#include <QWidget>

class QDoubleSpinBox;
class QLabel;
class QPushButton;

namespace opscope {

class Histogram;
class TensorValuesModel;
class Workspace;
struct TensorStatistics;

class TensorPanel : public QWidget {
    Q_OBJECT

public:
    explicit TensorPanel(Workspace& workspace);

    void setTensor(const Tensor& tensor, const QString& name);

private:
    QWidget* makeTable();
    QLayout* makeFooter();
    void showStatistics(const TensorStatistics& statistics);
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
    Job m_measuring;
};

} // namespace opscope
