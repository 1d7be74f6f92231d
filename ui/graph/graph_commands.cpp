#include "ui/graph/graph_commands.h"

#include "ui/graph/graph_canvas.h"
#include "ui/graph/item_text.h"
#include "ui/graph/navigator.h"
#include "ui/graph/selector.h"

#include <QActionGroup>
#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

namespace opscope {
namespace {

constexpr double zoomStep = 1.25;

bool hasSelection(const Navigator& navigator) {
    return navigator.state().selection != GraphSelection{};
}

} // namespace

GraphCommands::GraphCommands(GraphCanvas& canvas, Navigator& navigator, Selector& selector)
    : m_canvas(canvas), m_navigator(navigator), m_selector(selector) {
    m_actions.exportPicture =
        add("exportPicture", tr("Export &Picture…"), {Qt::CTRL | Qt::SHIFT | Qt::Key_E}, Reach::Window, [] {});
    addViewActions();
    addNavigateActions();
    addEditActions();
}

QAction* GraphCommands::add(const char* name, const QString& text, const QList<QKeySequence>& keys, Reach reach,
                            const std::function<void()>& run, const Condition& isEnabled) {
    auto* action = new QAction(text, &m_canvas);
    action->setObjectName(name);
    action->setShortcuts(keys);
    action->setShortcutContext(reach == Reach::Window ? Qt::WindowShortcut : Qt::WidgetShortcut);
    if (reach == Reach::Window && !keys.isEmpty())
        m_windowActions << action;
    action->setEnabled(false);
    m_canvas.addAction(action);
    connect(action, &QAction::triggered, this, run);
    connect(&m_navigator, &Navigator::changed, action,
            [this, action, isEnabled] { action->setEnabled(isEnabled ? isEnabled() : m_canvas.scene() != nullptr); });
    return action;
}

QAction* GraphCommands::checkedWhen(QAction* action, const Condition& isChecked) {
    action->setCheckable(true);
    action->setChecked(isChecked());
    connect(&m_navigator, &Navigator::changed, action, [action, isChecked] { action->setChecked(isChecked()); });
    return action;
}

QAction* GraphCommands::addOption(const char* name, const QString& text, const QKeySequence& key,
                                  bool SceneOptions::* option) {
    const auto flip = [this, option] {
        SceneOptions options = m_navigator.state().options;
        options.*option = !(options.*option);
        m_navigator.setOptions(options);
    };
    return checkedWhen(add(name, text, {key}, Reach::Window, flip),
                       [this, option] { return m_navigator.state().options.*option; });
}

QAction* GraphCommands::addTrace(const char* name, const QString& text, const QKeySequence& key, Trace trace) {
    const auto isOn = [this, trace] { return m_navigator.trace() == trace; };
    return checkedWhen(add(
                           name, text, {key}, Reach::Window,
                           [this, trace, isOn] { m_navigator.setTrace(isOn() ? Trace::None : trace); },
                           [this, isOn] { return isOn() || hasSelection(m_navigator); }),
                       isOn);
}

QAction* GraphCommands::addOverlays() {
    m_overlayMenu = new QMenu(tr("&Colour By"), &m_canvas);
    m_overlayActions = new QActionGroup(m_overlayMenu);
    listOverlays();
    connect(&m_navigator, &Navigator::overlaysChanged, this, &GraphCommands::listOverlays);
    return m_overlayMenu->menuAction();
}

void GraphCommands::listOverlays() {
    qDeleteAll(m_overlayActions->actions());
    for (const OverlaySource& overlay : m_navigator.overlays()) {
        QAction* action =
            add(qPrintable("colourBy" + overlay.id), overlay.title, {}, Reach::Window, [this, id = overlay.id] {
                m_navigator.colourBy(id);
                emit overlayChosen(id);
            });
        const auto isShown = [this, id = overlay.id] { return m_navigator.state().overlay.id == id; };
        m_overlayMenu->addAction(m_overlayActions->addAction(checkedWhen(action, isShown)));
    }
}

void GraphCommands::setInFront(bool isInFront) {
    for (QAction* action : std::as_const(m_windowActions))
        action->setShortcutContext(isInFront ? Qt::WindowShortcut : Qt::WidgetShortcut);
}

QAction* GraphCommands::separator() {
    auto* action = new QAction(&m_canvas);
    action->setSeparator(true);
    return action;
}

void GraphCommands::addEditActions() {
    const auto isSelected = [this] { return hasSelection(m_navigator); };
    const auto copy = [this] {
        QGuiApplication::clipboard()->setText(namesOf(*m_navigator.state().model, m_navigator.state().selection));
    };
    m_actions.edit = {
        add("copyNames", tr("&Copy Names"), {QKeySequence::Copy}, Reach::Focus, copy, isSelected),
        add("selectAll", tr("Select &All Nodes"), {QKeySequence::SelectAll}, Reach::Focus,
            [this] { m_selector.selectAll(); }),
        add(
            "selectNone", tr("Select N&one"), {Qt::Key_Escape}, Reach::Focus, [this] { m_selector.clear(); },
            isSelected),
    };
    m_contextActions << separator() << m_actions.edit.front();
}

void GraphCommands::addViewActions() {
    const auto zoomBy = [this](double factor) {
        return [this, factor] { m_canvas.setZoom(m_canvas.camera().zoom() * factor); };
    };
    m_actions.view = {
        add("zoomIn", tr("Zoom &In"), {Qt::SHIFT | Qt::Key_Up, Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal},
            Reach::Focus, zoomBy(zoomStep)),
        add("zoomOut", tr("Zoom &Out"), {Qt::SHIFT | Qt::Key_Down, Qt::CTRL | Qt::Key_Minus}, Reach::Focus,
            zoomBy(1 / zoomStep)),
        add("actualSize", tr("Actual Si&ze"), {Qt::SHIFT | Qt::Key_Backspace, Qt::CTRL | Qt::Key_0}, Reach::Focus,
            [this] { m_canvas.setZoom(1); }),
        add("fit", tr("&Fit to Window"), {Qt::Key_Space}, Reach::Focus, [this] { m_canvas.fit(); }),
        separator(),
        addOption("showAttributes", tr("Show &Attributes"), Qt::CTRL | Qt::Key_D, &SceneOptions::showsAttributes),
        addOption("showWeights", tr("Show &Weights"), Qt::CTRL | Qt::Key_I, &SceneOptions::showsWeights),
        addOption("showNames", tr("Show &Names"), Qt::CTRL | Qt::Key_U, &SceneOptions::showsNames),
        addOption("showShapes", tr("Show &Shapes"), {}, &SceneOptions::showsShapes),
        addOption("horizontal", tr("&Horizontal"), Qt::CTRL | Qt::Key_K, &SceneOptions::isHorizontal),
        addOption("flat", tr("Without &Groups"), Qt::CTRL | Qt::Key_G, &SceneOptions::isFlat),
        addOverlays(),
    };
}

void GraphCommands::addNavigateActions() {
    const auto isJudged = [this] { return m_navigator.assessment() != nullptr; };
    const auto hasGroups = [this] {
        const Scene* scene = m_navigator.scene();
        return scene && !scene->options.isFlat && !scene->isExpanded.empty();
    };
    m_contextActions = {
        add(
            "open", tr("&Open Group or Subgraph"), {Qt::Key_Return, Qt::Key_Enter}, Reach::Focus,
            [this] { m_selector.open(); }, [this] { return m_selector.canOpen(); }),
        add(
            "backOut", tr("&Back Out"), {Qt::Key_Backspace}, Reach::Focus, [this] { m_selector.backOut(); },
            [this] { return m_selector.canBackOut(); }),
        add(
            "expandAll", tr("&Expand All Groups"), {Qt::CTRL | Qt::SHIFT | Qt::Key_Down}, Reach::Focus,
            [this] { m_navigator.setAllExpanded(true); }, hasGroups),
        add(
            "collapseAll", tr("&Collapse All Groups"), {Qt::CTRL | Qt::SHIFT | Qt::Key_Up}, Reach::Focus,
            [this] { m_navigator.setAllExpanded(false); }, hasGroups),
        add(
            "group", tr("&Group the Selection"), {Qt::CTRL | Qt::SHIFT | Qt::Key_G}, Reach::Window,
            [this] { m_selector.group(); }, [this] { return m_selector.canGroup(); }),
        add(
            "ungroup", tr("&Ungroup"), {Qt::CTRL | Qt::ALT | Qt::Key_G}, Reach::Window,
            [this] { m_selector.ungroup(); }, [this] { return m_selector.canUngroup(); }),
        separator(),
        addTrace("traceUpstream", tr("Light Up What &Feeds the Selection"), Qt::ALT | Qt::Key_Up, Trace::Upstream),
        addTrace("traceDownstream", tr("Light Up What the &Selection Feeds"), Qt::ALT | Qt::Key_Down,
                 Trace::Downstream),
    };
    m_actions.navigate = {
        add(
            "nextProblem", tr("&Next Problem"), {Qt::Key_F8}, Reach::Window, [this] { m_selector.goToProblem(1); },
            isJudged),
        add(
            "previousProblem", tr("&Previous Problem"), {Qt::SHIFT | Qt::Key_F8}, Reach::Window,
            [this] { m_selector.goToProblem(-1); }, isJudged),
        separator(),
    };
    m_actions.navigate << m_contextActions;
}

} // namespace opscope
