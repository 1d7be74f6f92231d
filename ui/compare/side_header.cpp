#include "ui/compare/side_header.h"

#include "base/printable.h"
#include "base/text.h"
#include "ui/common/icons.h"
#include "ui/common/markup.h"
#include "ui/session/model_session.h"

#include <QPainter>

namespace opscope {

SideHeader::SideHeader(QString letter, QString title, const ModelSession& session)
    : m_letter(std::move(letter)), m_title(std::move(title)), m_session(session) {
    setFixedHeight(fontMetrics().height() + 12);
    connect(&session, &ModelSession::assessmentChanged, this, &SideHeader::follow);
    follow();
}

void SideHeader::setTitle(const QString& title) {
    m_title = title;
    follow();
}

void SideHeader::setInFront(bool isInFront) {
    m_isInFront = isInFront;
    update();
}

void SideHeader::follow() {
    QStringList lines(m_session.path().isEmpty() ? m_title : m_session.path());
    if (const Assessment* assessment = m_session.assessment().get())
        lines << fill(tr("%1: %2"), assessment->target.name, summaryText(*m_session.document(), *assessment));
    setAccessibleName(fill(tr("%1: %2"), m_letter, m_title));
    setToolTip(plainToolTip(lines.join('\n')));
    update();
}

void SideHeader::paintEvent(QPaintEvent*) {
    constexpr int gap = 8;
    constexpr int iconSide = 14;
    QPainter painter(this);
    const int line = m_isInFront ? 2 : 1;
    painter.fillRect(0, height() - line, width(), line, m_isInFront ? palette().link() : palette().midlight());
    QRect room = rect().adjusted(gap + 2, 0, -gap, -1);
    const auto write = [&](const QString& text, Qt::Alignment side, const QColor& colour) {
        const QString shown = painter.fontMetrics().elidedText(printable(text), Qt::ElideMiddle, room.width());
        const int taken = painter.fontMetrics().horizontalAdvance(shown) + gap;
        painter.setPen(colour);
        painter.drawText(room, static_cast<int>(side | Qt::AlignVCenter), shown);
        room.adjust(side == Qt::AlignLeft ? taken : 0, 0, side == Qt::AlignLeft ? 0 : -taken, 0);
    };
    QFont bold = font();
    bold.setBold(true);
    painter.setFont(bold);
    write(m_letter, Qt::AlignLeft, palette().text().color());
    painter.setFont(font());
    write(m_title, Qt::AlignLeft, palette().text().color());
    const Assessment* assessment = m_session.assessment().get();
    if (!assessment || room.width() < 2 * iconSide)
        return;
    room.setLeft(room.left() + iconSide + gap);
    if (fontMetrics().horizontalAdvance(assessment->target.id) < room.width())
        write(assessment->target.id, Qt::AlignRight, palette().placeholderText().color());
    verdictIcon(assessment->overallStatus())
        .paint(&painter, room.right() - iconSide + gap / 2, room.center().y() + 1 - iconSide / 2, iconSide, iconSide);
}

} // namespace opscope
