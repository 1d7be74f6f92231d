#include "ui/common/progress_row.h"

#include "base/printable.h"
#include "ui/common/job.h"
#include "ui/common/markup.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace opscope {

ProgressRow::ProgressRow(Job& job, QWidget* parent) : QWidget(parent), m_stage(plainLabel()), m_bar(new QProgressBar) {
    m_stage->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_bar->setTextVisible(false);
    m_bar->setFixedSize(220, 8);
    m_bar->setAccessibleName(tr("Progress"));
    auto* stop = new QPushButton(tr("Stop"));
    stop->setAutoDefault(false);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(10);
    row->addWidget(m_bar);
    row->addWidget(m_stage, 1);
    row->addWidget(stop);

    const auto showStage = [this](const QString& stage, double fraction) {
        m_stage->setText(printable(stage) + "…");
        m_bar->setMaximum(fraction > 0 ? 100 : 0);
        m_bar->setValue(qRound(fraction * 100));
    };
    connect(&job, &Job::progressed, this, showStage);
    connect(&job, &Job::runningChanged, this, [this, &job, showStage] {
        showStage(tr("Starting"), 0);
        setVisible(job.isRunning());
    });
    connect(stop, &QPushButton::clicked, &job, [this, &job] {
        job.cancel();
        emit cancelled();
    });
    hide();
}

} // namespace opscope
