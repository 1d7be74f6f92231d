// What a job is doing and how far it is, with a button that cancels it.
#pragma once

#include <QWidget>

class QLabel;
class QProgressBar;

namespace opscope {

class Job;

/// It is shown only while the job runs.
class ProgressRow : public QWidget {
    Q_OBJECT

public:
    explicit ProgressRow(Job& job, QWidget* parent = nullptr);

signals:
    /// The user stopped the job here.
    void cancelled();

private:
    QLabel* m_stage;
    QProgressBar* m_bar;
};

} // namespace opscope
