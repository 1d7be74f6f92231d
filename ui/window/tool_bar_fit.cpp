#include "ui/window/tool_bar_fit.h"

#include <QEvent>
#include <QLayout>
#include <QToolBar>
#include <QToolButton>

#include <algorithm>

namespace opscope {
namespace {

class ToolBarFitter : public QObject {
public:
    ToolBarFitter(QToolBar& bar, const QWidget& filler) : QObject(&bar), m_bar(bar), m_filler(filler) {}

    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() == QEvent::Resize || event->type() == QEvent::ActionChanged)
            fit();
        return false;
    }

private:
    static int wordsWidth(const QToolButton* button) { return button->fontMetrics().horizontalAdvance(button->text()); }

    void fit() {
        int lack = 12 * m_bar.fontMetrics().averageCharWidth() - m_bar.width();
        std::vector<QToolButton*> buttons;
        for (QAction* action : m_bar.actions()) {
            QWidget* widget = m_bar.widgetForAction(action);
            if (!widget || !action->isVisible() || widget == &m_filler)
                continue;
            lack += std::min(widget->sizeHint().width(), widget->maximumWidth()) + m_bar.layout()->spacing();
            if (auto* button = qobject_cast<QToolButton*>(widget)) {
                lack += button->toolButtonStyle() == Qt::ToolButtonIconOnly ? wordsWidth(button) : 0;
                buttons.push_back(button);
            }
        }
        std::ranges::stable_sort(buttons, std::greater(), wordsWidth);
        for (QToolButton* button : buttons) {
            button->setToolButtonStyle(lack > 0 ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextBesideIcon);
            lack -= wordsWidth(button);
        }
    }

    QToolBar& m_bar;
    const QWidget& m_filler;
};

} // namespace

void keepCommandsInView(QToolBar& bar, const QWidget& filler) {
    bar.installEventFilter(new ToolBarFitter(bar, filler));
}

} // namespace opscope
