// A small histogram of a weight's values.
#pragma once

#include "ops/tensor_statistics.h"

#include <QWidget>

namespace opscope {

class Histogram : public QWidget {
public:
    Histogram();

    void setStatistics(const TensorStatistics& statistics);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    TensorStatistics m_statistics;
};

} // namespace opscope
