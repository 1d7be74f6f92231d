#include "ui/common/icons.h"

#include "render/theme.h"

#include <QFile>
#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace opscope {
namespace {

class TintedIcon : public QIconEngine {
public:
    explicit TintedIcon(QString name) : m_name(std::move(name)) {}

    QIconEngine* clone() const override { return new TintedIcon(m_name); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatio(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override {
        const QPalette::ColorGroup group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
        const QString colour = QGuiApplication::palette().color(group, QPalette::ButtonText).name();
        const QString key = m_name + colour + QString::number(size.width());
        QPixmap image;
        QFile file(":/icons/" + m_name + ".svg");
        if (QPixmapCache::find(key, &image) || size.isEmpty() || !file.open(QIODevice::ReadOnly))
            return image;
        image = QPixmap(size);
        image.fill(Qt::transparent);
        QPainter painter(&image);
        QSvgRenderer(file.readAll().replace("currentColor", colour.toLatin1())).render(&painter);
        painter.end();
        QPixmapCache::insert(key, image);
        return image;
    }

private:
    QString m_name;
};

class BadgeIcon : public QIconEngine {
public:
    explicit BadgeIcon(Status status) : m_status(status) {}

    QIconEngine* clone() const override { return new BadgeIcon(m_status); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode, QIcon::State) override {
        const double inset = rect.width() / 16.0;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        paintBadge(*painter, m_status, QRectF(rect).adjusted(inset, inset, -inset, -inset),
                   themeFor(QGuiApplication::palette()));
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap image(size);
        image.fill(Qt::transparent);
        QPainter painter(&image);
        paint(&painter, image.rect(), mode, state);
        return image;
    }

private:
    Status m_status;
};

} // namespace

QIcon verdictIcon(Status status) {
    return QIcon(new BadgeIcon(status));
}

QIcon namedIcon(const QString& name) {
    return QIcon(new TintedIcon(name));
}

} // namespace opscope
