#include "ui/edit/selection_edits.h"

#include "jobs/editing/typed_edits.h"
#include "ui/edit/edit_forms.h"
#include "ui/edit/remedy_actions.h"
#include "ui/window/workspace.h"

#include <QHBoxLayout>
#include <QPushButton>

#include <algorithm>

namespace opscope {
namespace {

const Node* editableNode(const ModelSession& session) {
    const Model& model = *session.document()->source;
    const std::vector<NodeRef>& nodes = session.selection().nodes;
    return nodes.size() == 1 && !model.format.needsTranslation ? &model.node(nodes.front()) : nullptr;
}

} // namespace

SelectionEdits::SelectionEdits(Workspace& workspace) : m_workspace(workspace) {
    (new QHBoxLayout(this))->setContentsMargins(12, 6, 12, 6);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    const auto showsModel = [](const ModelSession& session) { return session.selection() == GraphSelection(); };
    addButton(Text::tr("Rename…"), canRenameSelection, renameSelection);
    addButton(Text::tr("Attributes…"), hasAttributesToEdit, [](ModelSession& session, QWidget* parent) {
        askForAttributes(session, session.selection().nodes.front(), parent);
    });
    addButton(
        Text::tr("Sizes…"), [](const ModelSession& session) { return selectedInput(session).has_value(); },
        [](ModelSession& session, QWidget* parent) { askForShape(session, *selectedInput(session), parent); });
    addButton(Text::tr("Ports…"), showsModel, askForPorts);
    addButton(Text::tr("Batch…"), showsModel, askForBatch);
    addButton(Text::tr("Metadata…"), showsModel, askForMetadata);
    static_cast<QHBoxLayout*>(layout())->addStretch();
    hide();
}

void SelectionEdits::addButton(const QString& text, Condition applies, void (*ask)(ModelSession&, QWidget*)) {
    auto* button = new QPushButton(text);
    layout()->addWidget(button);
    m_buttons.emplace_back(button, applies);
    connect(button, &QPushButton::clicked, this, [this, ask] {
        if (canEditInFront(m_workspace))
            ask(*session(), &m_workspace);
    });
}

void SelectionEdits::showSelection() {
    const bool isEditable = session() && session()->document() && !m_workspace.compoundPage();
    bool hasButton = false;
    for (const auto& [button, applies] : m_buttons) {
        const bool isShown = isEditable && applies(*session());
        button->setVisible(isShown);
        hasButton = hasButton || isShown;
    }
    setVisible(hasButton);
}

bool canRenameSelection(const ModelSession& session) {
    return session.selection().value.isValid() || editableNode(session);
}

void renameSelection(ModelSession& session, QWidget* parent) {
    const auto& [nodes, value] = session.selection();
    value.isValid() ? askForName(session, value, parent) : askForName(session, nodes.front(), parent);
}

bool hasAttributesToEdit(const ModelSession& session) {
    const Node* node = editableNode(session);
    return node && !typedAttributesOf(*node).empty();
}

std::optional<size_t> selectedInput(const ModelSession& session) {
    const Graph& working = session.document()->working.main();
    const ValueRef value = session.selection().value;
    const auto found = std::ranges::find(working.inputs, value, [&](ValueId id) { return working.values[id].source; });
    return value.isValid() && found != working.inputs.end() ? std::optional<size_t>(found - working.inputs.begin())
                                                            : std::nullopt;
}

} // namespace opscope
