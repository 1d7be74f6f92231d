#include "ui/graph/graph_view.h"

#include "base/text.h"
#include "jobs/outputs.h"
#include "ops/document.h"
#include "render/picture.h"
#include "ui/graph/breadcrumb.h"
#include "ui/graph/finder.h"
#include "ui/graph/graph_canvas.h"
#include "ui/graph/graph_commands.h"
#include "ui/graph/item_text.h"
#include "ui/graph/navigator.h"
#include "ui/graph/selector.h"
#include "ui/window/workspace.h"

#include <QFileDialog>
#include <QMenu>
#include <QVBoxLayout>

namespace opscope {

struct GraphView::Parts {
    Breadcrumb breadcrumb;
    GraphCanvas canvas;
    Navigator navigator{canvas};
    Selector selector{canvas, navigator};
    Finder finder{navigator, selector};
    GraphCommands commands{canvas, navigator, selector};
    QList<QAction*> extraActions;
    bool owesPainted = false;

    QStringList describe(const Hit& hit) const {
        const Scene* scene = navigator.scene();
        return scene ? opscope::describe(hit, *scene->outline, *canvas.colouring(), *navigator.document(),
                                         navigator.assessment().get())
                     : QStringList();
    }
};

GraphView::GraphView(QWidget* parent) : QWidget(parent), m_parts(std::make_unique<Parts>()) {
    Parts& parts = *m_parts;
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(&parts.breadcrumb);
    layout->addWidget(&parts.canvas, 1);
    setFocusProxy(&parts.canvas);
    parts.canvas.setTooltips([&parts](const Hit& hit) { return tooltipOf(parts.describe(hit)); });

    connect(&parts.breadcrumb, &Breadcrumb::chosen, &parts.selector, &Selector::leaveTo);
    connect(&parts.canvas, &GraphCanvas::menuRequested, this, [this](const Hit& hit, const QPoint& position) {
        m_parts->selector.pointAt(hit);
        showMenu(position);
    });
    connect(parts.commands.actions().exportPicture, &QAction::triggered, this, &GraphView::askWhereToExport);
    // A copy, since a receiver may select something else.
    connect(&parts.selector, &Selector::selectionChanged, this,
            [this] { emit selectionChanged(GraphSelection(selection())); });
    connect(&parts.commands, &GraphCommands::overlayChosen, this, &GraphView::overlayChosen);
    connect(&parts.selector, &Selector::notice, this, &GraphView::notice);
    connect(&parts.navigator, &Navigator::notice, this, &GraphView::notice);
    connect(&parts.navigator, &Navigator::failed, this, &GraphView::failed);
    connect(&parts.finder, &Finder::statusChanged, this, &GraphView::findStatusChanged);
    connect(&parts.canvas, &GraphCanvas::pictureChanged, this, [&parts] { parts.owesPainted = true; });
    // Queued, so that nobody hears of `painted` in the middle of a paint event or of a change.
    connect(&parts.navigator, &Navigator::changed, this, &GraphView::follow, Qt::QueuedConnection);
    connect(&parts.finder, &Finder::busyChanged, this, &GraphView::follow, Qt::QueuedConnection);
    connect(&parts.canvas, &GraphCanvas::painted, this, &GraphView::follow, Qt::QueuedConnection);
}

GraphView::~GraphView() = default;

GraphCanvas& GraphView::canvas() const {
    return m_parts->canvas;
}

Navigator& GraphView::navigator() const {
    return m_parts->navigator;
}

void GraphView::follow() {
    const Navigator& navigator = m_parts->navigator;
    const GraphViewState& state = navigator.state();
    m_parts->breadcrumb.setCrumbs(state.model ? crumbsOf(*state.model, state.trail) : QStringList());
    // A screen reader says this whenever it changes, so the arrow keys read the graph aloud.
    const QStringList lines = m_parts->describe({navigator.cursor()});
    const QString description = lines.empty() ? tr("The arrow keys walk from node to node.") : lines.join(". ");
    if (description != m_parts->canvas.accessibleDescription())
        m_parts->canvas.setAccessibleDescription(description);
    if (isSettled() && navigator.assessment() && std::exchange(m_parts->owesPainted, false))
        emit painted();
}

void GraphView::setDocument(std::shared_ptr<const Document> document) {
    m_parts->navigator.setDocument(std::move(document));
    m_parts->finder.refresh();
}

void GraphView::setAssessment(std::shared_ptr<const Assessment> assessment) {
    m_parts->navigator.setAssessment(std::move(assessment));
    m_parts->finder.refresh();
}

void GraphView::setOverlays(const std::vector<OverlaySource>& overlays) {
    m_parts->navigator.setAddedOverlays(overlays);
}

void GraphView::colourBy(const QString& overlayId) {
    m_parts->navigator.colourBy(overlayId);
}

const QString& GraphView::overlayId() const {
    return m_parts->navigator.state().overlay.id;
}

std::shared_ptr<const GraphViewState> GraphView::saveState() const {
    return m_parts->canvas.scene() ? std::make_shared<GraphViewState>(m_parts->navigator.savedState()) : nullptr;
}

void GraphView::restoreState(const std::shared_ptr<const GraphViewState>& state) {
    if (state)
        m_parts->navigator.restoreState(*state);
}

const GraphSelection& GraphView::selection() const {
    return m_parts->navigator.state().selection;
}

void GraphView::select(const GraphSelection& selection) {
    m_parts->navigator.select(selection);
}

void GraphView::reveal(const GraphSelection& selection) {
    select(selection);
    m_parts->navigator.revealSelection();
}

void GraphView::find(const QString& query) {
    m_parts->finder.find(query);
}

void GraphView::findNext() {
    m_parts->finder.advance(1);
}

void GraphView::findPrevious() {
    m_parts->finder.advance(-1);
}

const GraphActions& GraphView::commands() const {
    return m_parts->commands.actions();
}

void GraphView::setInFront(bool isInFront) {
    m_parts->commands.setInFront(isInFront);
}

void GraphView::addContextAction(QAction* action) {
    m_parts->extraActions << action;
    connect(action, &QObject::destroyed, &m_parts->commands,
            [this, action] { m_parts->extraActions.removeAll(action); });
}

void GraphView::showMenu(const QPoint& globalPosition) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addActions(m_parts->commands.contextActions());
    menu->addSeparator();
    menu->addActions(m_parts->extraActions);
    menu->popup(globalPosition);
}

void GraphView::askWhereToExport() {
    const QFileInfo model(m_parts->navigator.document()->path);
    const QStringList filters = {tr("SVG picture (*.svg)"), tr("PNG picture (*.png)"), tr("PDF document (*.pdf)")};
    const QStringList endings = {"svg", "png", "pdf"};
    auto* dialog = new QFileDialog(this, tr("Export Picture"), model.path());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    dialog->setDefaultSuffix(endings.front());
    dialog->selectFile(model.completeBaseName() + u'.' + endings.front());
    connect(dialog, &QFileDialog::filterSelected, dialog,
            [=](const QString& filter) { dialog->setDefaultSuffix(endings.value(filters.indexOf(filter))); });
    connect(dialog, &QFileDialog::fileSelected, this, &GraphView::exportPicture);
    dialog->open();
}

void GraphView::exportPicture(const QString& path) {
    const GraphCanvas& canvas = m_parts->canvas;
    if (!canvas.scene()) {
        emit failed(tr("There is no picture to export yet."));
        return;
    }
    const auto* workspace = window()->findChild<Workspace*>();
    const Target target = workspace ? workspace->target() : Target();
    // A job of its own, so that a second export does not cancel this one.
    auto* job = new Job(this);
    connect(job, &Job::failed, this, &GraphView::failed);
    emit notice(fill(tr("Writing %1…"), path));
    job->start(
        [picture = Picture(canvas.scene(), canvas.colouring(), canvas.theme()),
         document = m_parts->navigator.document(), target, path](const Progress& progress) {
            OutputTransaction output = document ? beginOutput(*document) : beginOutput();
            addInputs(output, target);
            return picture.save(path, QFileInfo(path).suffix().toLower(), progress, std::move(output));
        },
        [this, path](const QString& note) { emit notice(fill(tr("Wrote %1. %2"), path, note).trimmed()); });
    connect(job, &Job::runningChanged, job, &QObject::deleteLater);
}

bool GraphView::isSettled() const {
    return m_parts->navigator.scene() && !m_parts->navigator.isBusy() && !m_parts->finder.isBusy() &&
           m_parts->canvas.isPainted();
}

} // namespace opscope
