// The commands that edit the model in front, and that save it.
#include "ir/traversal.h"
#include "jobs/editing/remedies.h"
#include "ui/edit/edit_dialog.h"
#include "ui/edit/edit_forms.h"
#include "ui/edit/remedy_actions.h"
#include "ui/edit/saving.h"
#include "ui/edit/selection_edits.h"
#include "ui/session/model_session.h"
#include "ui/window/workspace.h"

#include <algorithm>

namespace opscope {
namespace {

const Model& sourceModelOf(const ModelSession& session) {
    return *session.document()->source;
}

bool hasOnnxNodesSelected(const ModelSession& session) {
    return !session.selection().nodes.empty() && !sourceModelOf(session).format.needsTranslation;
}

bool hasOneNodeSelected(const ModelSession& session) {
    return hasOnnxNodesSelected(session) && session.selection().nodes.size() == 1;
}

QString selectedNodeName(const ModelSession& session) {
    const NodeRef at = session.selection().nodes.front();
    return toText(displayName(sourceModelOf(session).graphs[at.graph], sourceModelOf(session).node(at)));
}

/// In the source; noId for one that it lacks.
std::vector<ValueId> sourceOutputs(const Document& document) {
    std::vector<ValueId> values;
    values.reserve(document.working.main().outputs.size());
    for (const ValueId port : document.working.main().outputs)
        values.push_back(document.working.main().values[port].source.value);
    return values;
}

/// The selected value, or what the selected nodes give.
std::vector<ValueId> selectedResults(const ModelSession& session) {
    const auto& [nodes, value] = session.selection();
    return value.isValid() && value.graph == mainGraph ? std::vector{value.value}
                                                       : valuesLeaving(*session.document(), nodes);
}

/// Nothing if they would be as they are, or none would be left.
std::optional<std::vector<ValueId>> outputsAfter(const ModelSession& session, bool isAdding) {
    const std::vector<ValueId> before = sourceOutputs(*session.document());
    std::vector<ValueId> outputs = before;
    const std::vector<ValueId> chosen = selectedResults(session);
    std::vector<bool> isOutput(sourceModelOf(session).main().values.size());
    std::vector<bool> isChosen(isOutput.size());
    for (const ValueId output : before) {
        if (output == noId)
            return std::nullopt;
        isOutput[output] = true;
    }
    for (const ValueId value : chosen) {
        isChosen[value] = true;
        if (isAdding && !isOutput[value])
            outputs.push_back(value);
    }
    std::erase_if(outputs, [&](ValueId output) { return !isAdding && isChosen[output]; });
    return outputs == before || outputs.empty() ? std::nullopt : std::optional(outputs);
}

/// The selected one, or else the only one.
std::optional<size_t> chosenInput(const ModelSession& session) {
    const std::optional<size_t> selected = selectedInput(session);
    return selected || session.document()->working.main().inputs.size() != 1 ? selected : std::optional<size_t>(0);
}

void deleteSelection(ModelSession& session, Workspace& /*workspace*/) {
    const std::vector<NodeRef>& nodes = session.selection().nodes;
    const QString title = nodes.size() == 1 ? fill(Text::tr("Delete “%1”"), selectedNodeName(session))
                                            : fill(Text::tr("Delete %1 Nodes"), nodes.size());
    session.revise(
        title,
        [nodes](const Revision& base, const Progress& progress) {
            return revised(base, rewrite::Edit(rewrite::DeleteNodes{nodes}), progress);
        },
        [chosen = std::ssize(nodes)](const Revision& next) {
            const auto more = std::ranges::count(next.changes, QString("delete"), &Change::rule) - chosen;
            return more > 0 ? fill(Text::tr("Nodes that were computed from it went too: %1."), more) : QString();
        });
}

} // namespace

void addEditCommands(Features& features) {
    using Command = CommandFeature;
    using Needs = Command::Needs;
    const auto add = [&](Command command, void (*run)(ModelSession&, Workspace&),
                         bool (*isPossible)(const ModelSession&) = nullptr) {
        command.run = [run](Workspace& workspace) { run(*workspace.session(), workspace); };
        command.isPossible = [isPossible](const Workspace& workspace) {
            return canEditInFront(workspace) && (!isPossible || isPossible(*workspace.session()));
        };
        features.commands.push_back(std::move(command));
    };
    const auto edit = [](const QString& text, Needs needs, const QKeySequence& shortcut = {}) {
        return Command{.text = text, .menu = Command::Menu::Edit, .needs = needs, .shortcut = shortcut};
    };
    add({.text = Text::tr("Save"), .menu = Command::Menu::Save, .shortcut = QKeySequence::Save},
        [](ModelSession& session, Workspace& workspace) { saveModel(workspace, session); });
    add({.text = Text::tr("Save &As…"), .menu = Command::Menu::Save, .shortcut = Qt::CTRL | Qt::SHIFT | Qt::Key_S},
        [](ModelSession& session, Workspace& workspace) { saveModelAs(workspace, session); });

    add(
        edit(Text::tr("Rena&me…"), Needs::Selection, Qt::Key_F2),
        [](ModelSession& session, Workspace& workspace) { renameSelection(session, &workspace); }, canRenameSelection);
    add(
        edit(Text::tr("Change A&ttributes…"), Needs::Selection, Qt::Key_F4),
        [](ModelSession& session, Workspace& workspace) {
            askForAttributes(session, session.selection().nodes.front(), &workspace);
        },
        hasAttributesToEdit);
    add(
        edit(Text::tr("&Bypass the Node"), Needs::Selection, Qt::CTRL | Qt::Key_Delete),
        [](ModelSession& session, Workspace&) {
            applyEdits(session, fill(Text::tr("Bypass “%1”"), selectedNodeName(session)),
                       {rewrite::BypassNode{session.selection().nodes.front()}});
        },
        hasOneNodeSelected);
    add(edit(Text::tr("&Delete from Here On"), Needs::Selection, Qt::Key_Delete), deleteSelection,
        hasOnnxNodesSelected);
    add(
        edit(Text::tr("Add to the Outputs"), Needs::Selection),
        [](ModelSession& session, Workspace&) {
            session.open(withOutputs(*session.revision(), *outputsAfter(session, true)), Text::tr("Add an Output"));
        },
        [](const ModelSession& session) { return outputsAfter(session, true).has_value(); });
    add(
        edit(Text::tr("Remo&ve from the Outputs"), Needs::Selection),
        [](ModelSession& session, Workspace&) {
            session.open(withOutputs(*session.revision(), *outputsAfter(session, false)), Text::tr("Remove an Output"));
        },
        [](const ModelSession& session) { return outputsAfter(session, false).has_value(); });
    add(edit(Text::tr("Rename and Reorder Port&s…"), Needs::Document, Qt::SHIFT | Qt::Key_F2),
        [](ModelSession& session, Workspace& workspace) { askForPorts(session, &workspace); });
    add(edit(Text::tr("Set or Open the Batch…"), Needs::Document),
        [](ModelSession& session, Workspace& workspace) { askForBatch(session, &workspace); });
    add(
        edit(Text::tr("Set or Open an &Input's Sizes…"), Needs::Document),
        [](ModelSession& session, Workspace& workspace) { askForShape(session, *chosenInput(session), &workspace); },
        [](const ModelSession& session) { return chosenInput(session).has_value(); });
    add(edit(Text::tr("M&etadata…"), Needs::Document),
        [](ModelSession& session, Workspace& workspace) { askForMetadata(session, &workspace); });

    add(
        {.text = Text::tr("Ma&ke It Run"), .needs = Needs::Assessment, .shortcut = Qt::CTRL | Qt::SHIFT | Qt::Key_M},
        [](ModelSession& session, Workspace&) { makeItRun(session); }, mayBeMadeToRun);
    add(
        {.text = Text::tr("Cut Off the &Post-Processing"), .needs = Needs::Assessment},
        [](ModelSession& session, Workspace&) { takeProposedCut(session); },
        [](const ModelSession& session) { return session.proposedCut() != nullptr; });
}

} // namespace opscope
