#include "ui/graph/breadcrumb.h"

#include "base/printable.h"

#include <QLabel>

namespace opscope {
namespace {

constexpr int maxCrumbWidth = 220;

} // namespace

Breadcrumb::Breadcrumb(QWidget* parent) : QToolBar(parent) {
    setAccessibleName(tr("Path to this graph"));
    hide();
}

void Breadcrumb::setCrumbs(const QStringList& crumbs) {
    if (std::exchange(m_crumbs, crumbs) == crumbs)
        return;
    // One of them may be what is being clicked.
    for (QAction* action : actions()) {
        removeAction(action);
        action->deleteLater();
    }
    for (int depth = 0; depth < crumbs.size(); ++depth) {
        if (depth > 0)
            addWidget(new QLabel(QStringLiteral("›")));
        const QString label =
            fontMetrics().elidedText(printable(crumbs[depth]), Qt::ElideMiddle, maxCrumbWidth).replace("&", "&&");
        QAction* action = addAction(label, this, [this, depth] { emit chosen(depth); });
        action->setIconText(label);
        action->setToolTip("<qt>" + crumbs[depth].toHtmlEscaped() + "</qt>");
        widgetForAction(action)->setFocusPolicy(Qt::TabFocus);
        QFont font = action->font();
        font.setBold(depth + 1 == crumbs.size());
        action->setFont(font);
    }
    setVisible(crumbs.size() > 1);
}

} // namespace opscope
