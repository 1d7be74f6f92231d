#include "ui/window/find_box.h"

#include "ui/common/icons.h"
#include "ui/common/markup.h"
#include "ui/window/model_page.h"

#include <QAction>
#include <QKeyEvent>

namespace opscope {

FindBox::FindBox(QWidget* parent) : QLineEdit(parent) {
    setPlaceholderText(tr("Find…"));
    setAccessibleName(tr("Find"));
    setToolTip(plainToolTip(tr("Words or regular expressions. Put `name:`, `op:`, `tensor:`, `attr:` or `verdict:` "
                               "before a word to say where to look.")));
    addAction(namedIcon("find"), LeadingPosition)->setText(tr("Find"));
    setClearButtonEnabled(true);
    setAcceptDrops(false); // A dropped file is for the window.
    setMaximumWidth(280);
    setEnabled(false);
    connect(this, &QLineEdit::textChanged, this, [this](const QString& query) {
        if (m_page)
            m_page->graph().find(query);
    });
}

void FindBox::setPage(ModelPage* page) {
    clear();
    if (m_page)
        m_page->graph().disconnect(this);
    m_page = page;
    setEnabled(page != nullptr);
    emit statusChanged({});
    if (page)
        connect(&page->graph(), &GraphView::findStatusChanged, this, &FindBox::statusChanged);
}

void FindBox::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) {
        clear();
        m_page->showView(0);
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        m_page->showView(0);
        setFocus();
        event->modifiers() & Qt::ShiftModifier ? m_page->graph().findPrevious() : m_page->graph().findNext();
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

} // namespace opscope
