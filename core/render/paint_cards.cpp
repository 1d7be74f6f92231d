// The boxes, at a zoom where their titles can be read.
#include "render/cards.h"
#include "render/paint_pass.h"
#include "render/theme.h"

#include <QPainter>
#include <QPainterPath>

#include <algorithm>

namespace opscope {
namespace {

using namespace metrics;

/// In pixels on the screen.
constexpr double selectionWidth = 2;
constexpr double matchWidth = 3;

/// One box that is in view.
struct Card {
    const SceneBox* box;
    QRectF inScene;
    QRectF rect; ///< As placed, and without the card that peeps out below a group.
    Look look;
    Emphasis::Marks marks;

    bool isGroup() const { return box->item.kind == Item::Kind::Group; }
    double radius() const { return look.shade.family == Shade::Family::Terminal ? headerHeight / 2 : cornerRadius; }
};

/// Goes over the cards once for each layer, so that like cards follow each other with no change of pen or brush.
class CardPainter {
public:
    explicit CardPainter(PaintPass& pass)
        : m_pass(pass), m_painter(pass.painter), m_scene(pass.subject.scene), m_theme(pass.subject.theme) {}

    void paintHalo(const Card& card) {
        if (!card.marks.isSelected && !card.marks.isFound)
            return;
        const double by = (card.marks.isSelected ? selectionWidth : matchWidth) / std::min(m_pass.zoom, 1.0);
        use(Qt::NoPen, card.marks.isSelected ? m_theme.selection : m_theme.match);
        m_painter.drawRoundedRect(card.rect.adjusted(-by, -by, by, by), card.radius() + by, card.radius() + by);
    }

    /// A second card behind a collapsed group says that there is more inside.
    void paintStack(const Card& card) {
        if (!card.isGroup())
            return;
        use(outline(card), colour(card, tint(card).fill));
        m_painter.drawRoundedRect(m_pass.place(card.inScene.adjusted(cornerRadius, headerHeight, -cornerRadius, 0)),
                                  cornerRadius, cornerRadius);
    }

    void paintShape(const Card& card) {
        use(outline(card), colour(card, tint(card).fill));
        m_painter.drawRoundedRect(card.rect, card.radius(), card.radius());
    }

    void paintBody(const Card& card) {
        if (card.box->rowCount == 0 || tint(card).fill == m_theme.card)
            return;
        const double inset = m_pass.lineWidth() / 2;
        const double top = m_pass.place(headerOf(card.inScene)).bottom() - inset;
        const QRectF body(QPointF(card.rect.left() + inset, top), card.rect.bottomRight() - QPointF(inset, inset));
        const double radius = card.radius() - inset;
        QPainterPath path(body.topLeft());
        path.lineTo(body.topRight());
        path.lineTo(body.bottomRight() - QPointF(0, radius));
        path.quadTo(body.bottomRight(), body.bottomRight() - QPointF(radius, 0));
        path.lineTo(body.bottomLeft() + QPointF(radius, 0));
        path.quadTo(body.bottomLeft(), body.bottomLeft() - QPointF(0, radius));
        use(Qt::NoPen, colour(card, m_theme.card));
        m_painter.drawPath(path);
    }

    void paintHeader(const Card& card) {
        const QColor ink = colour(card, tint(card).text);
        const TextLine& title = m_scene.texts[card.box->title];
        double left = card.rect.left() + textPadding;
        if (card.isGroup()) {
            paintToggle(m_pass, toggleOf(headerOf(card.inScene)), true, ink);
            left += glyphSize + wordGap;
            if (card.box->badge != noId) {
                const TextLine& badge = m_scene.texts[card.box->badge];
                m_pass.texts.add({card.rect.right() - textPadding - badge.width, headerOf(card.rect).center().y()},
                                 badge.text, TextStyle::Row, ink);
            }
        } else if (card.box->item.kind != Item::Kind::Node) {
            left = card.rect.center().x() - title.width / 2;
        } else if (card.look.status && !card.look.isDashed) {
            paintGlyph(m_painter, *card.look.status, glyphOf(card.rect), colour(card, glyphColour(card)));
        }
        m_pass.texts.add({left, card.rect.top() + headerHeight / 2}, title.text, TextStyle::Title, ink);
    }

    void paintRows(const Card& card) {
        const bool hasCounts = card.isGroup() && card.look.status;
        if (hasCounts)
            paintCounts(card);
        for (int index = hasCounts ? 1 : 0; index < card.box->rowCount && m_pass.showsSmallText(); ++index)
            paintRow(card, m_scene.rowsOf(*card.box)[index], rowOf(card.rect, index));
    }

private:
    const Tint& tint(const Card& card) const { return card.look.shade.in(m_theme); }
    QColor colour(const Card& card, const QColor& plain) const {
        return m_pass.subject.dimmed(plain, card.marks.isDimmed);
    }

    QColor glyphColour(const Card& card) const {
        const Shade::Family family = card.look.shade.family;
        if (family == Shade::Family::Heat || card.look.shade.isLoud())
            return tint(card).text;
        return card.look.status == Status::Supported && family != Shade::Family::Status
                   ? m_theme.faintText
                   : m_theme.of(*card.look.status).strong;
    }

    QPen outline(const Card& card) const {
        const QColor line = card.look.isDashed ? m_theme.edge : tint(card).line;
        return {card.marks.isSelected ? m_theme.selection : colour(card, line), m_pass.lineWidth(),
                card.look.isDashed ? Qt::DashLine : Qt::SolidLine};
    }

    void use(const QPen& pen, const QBrush& brush) {
        m_painter.setPen(pen);
        m_painter.setBrush(brush);
    }

    void paintCounts(const Card& card) {
        const QRectF row = rowOf(card.rect, 0);
        double left = row.left() + textPadding;
        for (const Status status : allStatuses) {
            const int32_t count =
                m_pass.subject.colouring.groups[card.box->item.id].counts[static_cast<size_t>(status)];
            if (count == 0)
                continue;
            paintGlyph(m_painter, status, {left, row.center().y() - glyphSize / 2, glyphSize, glyphSize},
                       colour(card, m_theme.of(status).strong));
            m_pass.texts.add({left + glyphSize + countGap, row.center().y()}, QString::number(count), TextStyle::Row,
                             colour(card, status == Status::Supported ? m_theme.faintText : m_theme.text));
            left += countWidth(count);
        }
    }

    void paintRow(const Card& card, const SceneRow& row, const QRectF& rect) {
        const Emphasis* emphasis = m_pass.subject.emphasis;
        const bool isSelected = emphasis && row.constant != noId && row.constant == emphasis->selectedValue;
        if (isSelected)
            m_painter.fillRect(rect.adjusted(1, 0, -1, 0), mixed(m_theme.card, m_theme.selection, 0.22F));
        const QColor keyInk = colour(card, row.body == noId ? m_theme.faintText : m_theme.selection);
        const TextLine& key = m_scene.texts[row.key];
        const bool isPort = !card.isGroup() && card.box->item.kind != Item::Kind::Node;
        const QPointF start(isPort ? rect.center().x() - key.width / 2 : rect.left() + textPadding, rect.center().y());
        m_pass.texts.add(start, key.text, TextStyle::Row, keyInk);
        if (row.value != noId) {
            const bool isQuiet = card.look.shade.family == Shade::Family::Quiet;
            m_pass.texts.add(start + QPointF(key.width + wordGap, 0), m_scene.texts[row.value].text, TextStyle::Row,
                             colour(card, isQuiet ? m_theme.faintText : m_theme.text));
        }
        if (row.body != noId) {
            const QPointF tip(rect.right() - textPadding - 2, rect.center().y());
            const std::array chevron = {tip + QPointF(-3, -3), tip, tip + QPointF(-3, 3)};
            m_painter.setPen(QPen(keyInk, 1.2));
            m_painter.drawPolyline(chevron.data(), chevron.size());
        }
    }

    PaintPass& m_pass;
    QPainter& m_painter;
    const Scene& m_scene;
    const Theme& m_theme;
};

} // namespace

void paintCards(PaintPass& pass, std::vector<BoxId> boxes) {
    const Subject& subject = pass.subject;
    std::ranges::stable_sort(boxes, {}, [&](BoxId id) { return subject.lookOf(id).shade; });
    std::vector<Card> cards;
    cards.reserve(boxes.size());
    for (const BoxId id : boxes) {
        const SceneBox& box = subject.scene.boxes[id];
        const QRectF& rect = subject.scene.layout.boxes[id];
        const QRectF front = rect.adjusted(0, 0, 0, box.item.kind == Item::Kind::Group ? -stackOffset : 0);
        cards.push_back({&box, rect, pass.place(front), subject.lookOf(id), subject.marksOf(id)});
    }
    CardPainter painter(pass);
    for (const auto layer : {&CardPainter::paintHalo, &CardPainter::paintStack, &CardPainter::paintShape,
                             &CardPainter::paintBody, &CardPainter::paintHeader, &CardPainter::paintRows}) {
        for (const Card& card : cards)
            (painter.*layer)(card);
    }
}

} // namespace opscope
