#include "ui/compare/answer_bar.h"

#include "ui/common/icons.h"
#include "ui/common/markup.h"

#include <QLabel>
#include <QPainter>
#include <QVBoxLayout>

namespace opscope {
namespace {

constexpr QRect answerBadge(12, 9, 20, 20);

} // namespace

AnswerBar::AnswerBar(QWidget* parent) : QWidget(parent), m_headline(new QLabel), m_detail(hintLabel()) {
    setObjectName("answer");
    QFont font = m_headline->font();
    font.setPointSizeF(font.pointSizeF() * 1.1);
    m_headline->setFont(font);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(answerBadge.right() + 10, 9, 10, 0);
    column->setSpacing(2);
    for (QLabel* label : {m_headline, m_detail}) {
        label->setTextFormat(Qt::RichText);
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // A long name must not widen the window.
        column->addWidget(label);
    }
}

void AnswerBar::setAnswer(const Answer& answer) {
    constexpr qsizetype maxCharacters = 700; // The notes have it whole.
    const auto html = [](const QString& text) {
        return messageHtml(text.size() > maxCharacters ? text.left(maxCharacters) + "…" : text);
    };
    m_status = answer.status;
    m_headline->setText(html(answer.headline));
    m_detail->setText(html(answer.detail));
    m_detail->setVisible(!answer.detail.isEmpty());
    setAccessibleName(answer.headline);
    setAccessibleDescription(answer.detail);
    update();
}

void AnswerBar::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    (m_status ? verdictIcon(*m_status) : namedIcon("compare")).paint(&painter, answerBadge);
}

} // namespace opscope
