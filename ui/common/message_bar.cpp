#include "ui/common/message_bar.h"

#include "render/theme.h"
#include "ui/common/icons.h"
#include "ui/common/markup.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace opscope {

MessageBar::MessageBar(QWidget* parent) : QWidget(parent), m_label(new QLabel), m_offers(new QHBoxLayout) {
    m_label->setTextFormat(Qt::RichText);
    m_label->setWordWrap(true);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // A long path must not widen the window.
    m_label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* dismiss = new QToolButton;
    dismiss->setIcon(namedIcon("close"));
    dismiss->setAutoRaise(true);
    dismiss->setAccessibleName(tr("Dismiss the message"));
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(14, 6, 6, 6);
    row->addWidget(m_label, 1);
    row->addLayout(m_offers);
    row->addWidget(dismiss);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    hide();
}

void MessageBar::say(Tone tone, const QString& text, const std::vector<Offer>& offers) {
    constexpr qsizetype maxCharacters = 800;
    m_tone = tone;
    m_label->setText(messageHtml(text.size() > maxCharacters ? text.left(maxCharacters) + "…" : text));
    setAccessibleName(text);
    while (const std::unique_ptr<QLayoutItem> item{m_offers->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater(); // Its own click may have led here.
    }
    for (const Offer& offer : offers) {
        auto* button = new QPushButton(offer.text);
        connect(button, &QPushButton::clicked, this, [this, take = offer.take] {
            hide();
            take();
        });
        m_offers->addWidget(button);
    }
    show();
    update();
}

void MessageBar::paintEvent(QPaintEvent*) {
    const Theme& theme = themeFor(palette());
    QColor colour = theme.selection;
    if (m_tone != Tone::Note)
        colour = theme.of(m_tone == Tone::Failure ? Status::Unsupported : Status::Partial).strong;
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.fillRect(0, 0, 4, height(), colour);
    colour.setAlphaF(0.14F);
    painter.fillRect(rect(), colour);
}

} // namespace opscope
