// The answer of a comparison in plain words, with the figures that it rests on.
#pragma once

#include "ir/verdict.h"

#include <QWidget>

#include <optional>

class QLabel;

namespace opscope {

/// The texts are plain, with `backticks` around names.
struct Answer {
    std::optional<Status> status; ///< For the badge; none while there is no answer yet.
    QString headline;
    QString detail;
};

class AnswerBar : public QWidget {
    Q_OBJECT

public:
    explicit AnswerBar(QWidget* parent = nullptr);

    void setAnswer(const Answer& answer);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::optional<Status> m_status;
    QLabel* m_headline;
    QLabel* m_detail;
};

} // namespace opscope
