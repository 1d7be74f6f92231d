#include "ui/common/appearance.h"

#include "render/theme.h"
#include "ui/common/icons.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QSettings>
#include <QStyleOption>
#include <QToolTip>

namespace opscope {
namespace {

constexpr const char* settingName = "appearance";

void fillBottom(QPainter& painter, const QRect& rect, int height, const QBrush& brush) {
    painter.fillRect(rect.left(), rect.bottom() + 1 - height, rect.width(), height, brush);
}

/// Fusion without its bevels and gradients. A style sheet would do the same at a higher cost in start-up time.
class FlatStyle : public QProxyStyle {
public:
    FlatStyle() : QProxyStyle("Fusion") {}

    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
        const QPalette& palette = option->palette;
        switch (element) {
        case CE_TabBarTabShape:
            if (option->state & (State_Selected | State_MouseOver))
                fillBottom(*painter, option->rect, 2, option->state & State_Selected ? palette.link() : palette.mid());
            break;
        case CE_ToolBar:
        case CE_HeaderSection:
        case CE_HeaderEmptyArea:
            painter->fillRect(option->rect, palette.window());
            fillBottom(*painter, option->rect, 1, palette.midlight());
            break;
        case CE_MenuBarEmptyArea:
            painter->fillRect(option->rect, palette.window());
            break;
        case CE_MenuBarItem: // Fusion rules a line under each.
            painter->save();
            painter->setClipRect(option->rect.adjusted(0, 0, 0, -2)); // At 200% the line straddles two rows.
            QProxyStyle::drawControl(element, option, painter, widget);
            painter->restore();
            break;
        case CE_DockWidgetTitle:
            drawDockTitle(*qstyleoption_cast<const QStyleOptionDockWidget*>(option), *painter, widget);
            break;
        default:
            QProxyStyle::drawControl(element, option, painter, widget);
        }
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        const QRect& rect = option->rect;
        switch (element) {
        case PE_FrameTabBarBase:
            fillBottom(*painter, rect, 1, option->palette.midlight());
            break;
        case PE_IndicatorDockWidgetResizeHandle:
            painter->fillRect(rect, option->palette.midlight());
            break;
        case PE_IndicatorBranch: { // Beside the first line of a tall row.
            QStyleOption top = *option;
            top.rect.setHeight(std::min(rect.height(), option->fontMetrics.height() + 12));
            QProxyStyle::drawPrimitive(element, &top, painter, widget);
            break;
        }
        case PE_IndicatorTabClose:
            namedIcon("close").paint(painter, QRect(rect.center() - QPoint(7, 7), QSize(16, 16)), Qt::AlignCenter,
                                     option->state & (State_Selected | State_Raised) ? QIcon::Normal : QIcon::Disabled);
            break;
        default:
            QProxyStyle::drawPrimitive(element, option, painter, widget);
        }
    }

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
        switch (metric) {
        case PM_DockWidgetSeparatorExtent:
            return 1;
        case PM_DockWidgetTitleMargin:
        case PM_ToolBarItemSpacing:
            return 6;
        case PM_FocusFrameHMargin: // Item views pad their text by it.
            return 4;
        case PM_HeaderMargin:
            return 5;
        case PM_ToolBarIconSize:
            return 16;
        case PM_TabBarTabVSpace:
            return 14;
        default:
            return QProxyStyle::pixelMetric(metric, option, widget);
        }
    }

    QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                           const QWidget* widget) const override {
        return QProxyStyle::sizeFromContents(type, option, type == CT_PushButton ? size + QSize(14, 2) : size, widget);
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* returned) const override {
        if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_EtchDisabledText ||
            hint == SH_DockWidget_ButtonsHaveFrame)
            return 0;
        return QProxyStyle::styleHint(hint, option, widget, returned);
    }

    QIcon standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const override {
        if (icon == SP_TitleBarCloseButton || icon == SP_DockWidgetCloseButton || icon == SP_LineEditClearButton)
            return namedIcon("close");
        return icon == SP_TitleBarNormalButton ? namedIcon("float") : QProxyStyle::standardIcon(icon, option, widget);
    }

private:
    void drawDockTitle(const QStyleOptionDockWidget& option, QPainter& painter, const QWidget* widget) const {
        fillBottom(painter, option.rect, 1, option.palette.midlight());
        QFont font = painter.font();
        font.setBold(true);
        painter.save();
        painter.setFont(font);
        painter.setPen(option.palette.placeholderText().color());
        painter.drawText(subElementRect(SE_DockWidgetTitleBarText, &option, widget).adjusted(6, 0, 0, 0),
                         Qt::AlignVCenter, option.title);
        painter.restore();
    }
};

QPalette paletteOf(const Theme& theme) {
    const bool dark = theme.isDark;
    QPalette palette(dark ? QColor(0x30353c) : QColor(0xfafbfc), dark ? theme.card : theme.frameFill);
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.edge);
    }
    palette.setColor(QPalette::Base, dark ? theme.frameFill : theme.card);
    palette.setColor(QPalette::AlternateBase, dark ? QColor(0x24282e) : theme.background);
    palette.setColor(QPalette::PlaceholderText, theme.faintText);
    palette.setColor(QPalette::Mid, theme.frameLine);
    palette.setColor(QPalette::Midlight, dark ? QColor(0x3a4049) : QColor(0xd8dde3));
    palette.setColor(QPalette::Link, theme.selection);
    palette.setColor(QPalette::LinkVisited, theme.selection);
    // A wash, so that verdict badges and faint text stay readable on a selected row.
    palette.setColor(QPalette::Highlight, dark ? QColor(0x2b4d78) : QColor(0xbcd8fb));
    palette.setColor(QPalette::HighlightedText, theme.text);
    palette.setColor(QPalette::ToolTipBase, theme.card);
    palette.setColor(QPalette::ToolTipText, theme.text);
    return palette;
}

} // namespace

Appearance savedAppearance() {
    return static_cast<Appearance>(QSettings().value(settingName).toInt());
}

void setAppearance(Appearance appearance) {
    // Read once, before our own palette hides the desktop's.
    static const bool isDesktopDark = themeFor(QGuiApplication::palette()).isDark;
    if (!qobject_cast<QProxyStyle*>(QApplication::style()))
        QApplication::setStyle(new FlatStyle);
    const bool isDark = appearance == Appearance::Dark || (appearance != Appearance::Light && isDesktopDark);
    const QPalette palette = paletteOf(isDark ? darkTheme() : lightTheme());
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
    if (appearance != savedAppearance())
        QSettings().setValue(settingName, static_cast<int>(appearance));
}

} // namespace opscope
