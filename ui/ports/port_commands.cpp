// The commands that set a model's input shapes and cut it at the selection.
#include "base/error.h"
#include "ui/ports/ports_dialog.h"
#include "ui/session/model_session.h"
#include "ui/window/workspace.h"

#include <QInputDialog>

namespace opscope {
namespace {

using ValuesOfNodes = std::vector<ValueId> (*)(const Document&, const std::vector<NodeRef>&);
using Cut = ModelOptions (*)(const Document&, const std::vector<ValueId>&);

void cutAtSelection(Workspace& workspace, ValuesOfNodes valuesOf, Cut cut) {
    ModelSession& session = *workspace.session();
    const GraphSelection& selection = session.selection();
    std::vector<ValueId> values = valuesOf(*session.document(), selection.nodes);
    if (selection.value.isValid() && selection.value.graph == mainGraph)
        values.push_back(selection.value.value);
    try {
        if (values.empty())
            throw Error(Text::tr("A model can be cut only at a computed value of its main graph."));
        ModelChoices choices = session.choices();
        choices.model = cut(*session.document(), values);
        session.open(choices, cut == startingAt ? Text::tr("Start the Model Here") : Text::tr("End the Model Here"));
    } catch (const Error& error) {
        workspace.fail(error.message());
    }
}

/// Shapes, values and cuts name tensors of one subgraph, so they are dropped.
void chooseSignature(Workspace& workspace) {
    ModelSession* session = workspace.session();
    const std::vector<EntryPoint>& signatures = session->document()->source->signatures;
    if (signatures.size() < 2) {
        workspace.fail(Text::tr("This model has no other signature."));
        return;
    }
    auto* dialog = new QInputDialog(&workspace);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(Text::tr("Signature"));
    dialog->setLabelText(Text::tr("The signature to show, judge and run:"));
    QStringList names;
    for (const EntryPoint& signature : signatures)
        names << toText(signature.name);
    dialog->setComboBoxItems(names);
    if (const auto present = std::ranges::find(signatures, mainGraph, &EntryPoint::graph); present != signatures.end())
        dialog->setTextValue(toText(present->name));
    QObject::connect(dialog, &QInputDialog::textValueSelected, session, [session](const QString& name) {
        ModelChoices choices = session->choices();
        choices.model = {.sideFiles = {{"signature", name}}};
        session->open(choices);
    });
    dialog->open();
}

} // namespace

void addPortCommands(Features& features) {
    using Command = CommandFeature;
    features.commands.push_back({.text = Text::tr("&Input Shapes…"),
                                 .shortcut = Qt::CTRL | Qt::SHIFT | Qt::Key_I,
                                 .icon = "shapes",
                                 .run = [](Workspace& workspace) { editPorts(*workspace.session(), &workspace); }});
    features.commands.push_back({.text = Text::tr("Si&gnature…"), .run = chooseSignature});
    features.commands.push_back(
        {.text = Text::tr("&Start the Model Here"),
         .menu = Command::Menu::Selection,
         .needs = Command::Needs::Selection,
         .shortcut = Qt::CTRL | Qt::Key_BracketLeft,
         .run = [](Workspace& workspace) { cutAtSelection(workspace, valuesEntering, startingAt); }});
    features.commands.push_back(
        {.text = Text::tr("&End the Model Here"),
         .menu = Command::Menu::Selection,
         .needs = Command::Needs::Selection,
         .shortcut = Qt::CTRL | Qt::Key_BracketRight,
         .run = [](Workspace& workspace) { cutAtSelection(workspace, valuesLeaving, endingAt); }});
}

} // namespace opscope
