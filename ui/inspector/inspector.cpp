#include "ui/inspector/inspector.h"

#include "ui/edit/selection_edits.h"
#include "ui/inspector/description.h"
#include "ui/inspector/documentation.h"
#include "ui/inspector/sheet.h"
#include "ui/inspector/tensor_panel.h"
#include "ui/run/value_panel.h"
#include "ui/window/workspace.h"

#include <QEvent>
#include <QSplitter>
#include <QTextBrowser>
#include <QVBoxLayout>

namespace opscope {

Inspector::Inspector(Workspace& workspace)
    : m_workspace(workspace), m_splitter(new QSplitter(Qt::Vertical)), m_page(new QTextBrowser) {
    m_page->setAccessibleName(tr("Inspector"));
    m_page->setFrameShape(QFrame::NoFrame);
    m_page->setOpenLinks(false);
    m_page->setAcceptDrops(false); // A dropped file is for the window.
    m_page->document()->setDocumentMargin(12);
    connect(m_page, &QTextBrowser::anchorClicked, this, [this](const QUrl& address) {
        // While a refresh is due, the page and its links may be of another document.
        const GraphSelection target = Sheet::targetOf(address.toString());
        if (!m_refresh.isActive() && target != GraphSelection())
            session()->reveal(target);
    });
    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(m_page);
    auto* edits = new SelectionEdits(workspace);
    connect(&workspace, &Workspace::currentChanged, edits,
            [edits, &workspace] { edits->setSession(workspace.session()); });
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_splitter, 1);
    column->addWidget(edits);
    setFocusProxy(m_page);
    m_refresh.setSingleShot(true);
    connect(&m_refresh, &QTimer::timeout, this, &Inspector::refresh);
    m_refresh.start();
}

void Inspector::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        m_refresh.start();
}

void Inspector::refresh() {
    Description description{Sheet(palette()).faint(tr("Select a node or a value to see its details."))};
    if (session() && session()->document())
        description =
            describe(*session()->document(), session()->assessment().get(), session()->selection(), palette());
    m_page->setHtml(description.html);
    if (!description.documentation.isEmpty())
        appendDocumentation(*m_page->document(), description.documentation);

    if (description.tensor && !m_tensor) {
        m_tensor = new TensorPanel(m_workspace);
        makeRoomFor(m_tensor);
    }
    if (m_tensor) {
        m_tensor->setTensor(description.tensor.value_or(Tensor()), description.tensorName);
        m_tensor->setVisible(description.tensor.has_value());
    }
    showComputedValue();
}

void Inspector::showComputedValue() {
    const std::shared_ptr<const Observation> run = session() ? session()->observation() : nullptr;
    const ValueId value = run ? ValuePanel::valueToShow(*run, session()->selection()) : noId;
    if (value != noId && !m_value) {
        m_value = new ValuePanel(m_workspace);
        makeRoomFor(m_value);
    }
    if (m_value) {
        m_value->setValue(value == noId ? nullptr : run, value);
        m_value->setVisible(value != noId);
    }
}

void Inspector::makeRoomFor(QWidget* panel) {
    m_splitter->addWidget(panel);
    m_splitter->setSizes({height() * 3 / 10, height() * 7 / 10, height() * 7 / 10});
}

} // namespace opscope
