// Opens a model in the window and edits it, and prints a line of JSON for each measurement. edit_speed.py runs it.
#include "formats/known_targets.h"
#include "ir/traversal.h"
#include "ui/edit/edit_dialog.h"
#include "ui/session/model_session.h"
#include "ui/window/main_window.h"
#include "ui/window/workspace.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSettings>
#include <QTemporaryDir>
#include <QThread>
#include <QUndoStack>

#include <algorithm>
#include <cstdio>

using namespace opscope;

namespace {

constexpr int rounds = 7;

/// Until the graph is laid out, judged and painted.
void measure(const Workspace& workspace, const char* step, const std::function<void()>& act) {
    QElapsedTimer clock;
    clock.start();
    act();
    do {
        QThread::usleep(200);
        QCoreApplication::processEvents();
    } while (!workspace.isSettled());
    const QJsonObject line{{"step", step}, {"ms", static_cast<double>(clock.nsecsElapsed()) / 1e6}};
    if (!workspace.session()->assessment())
        qFatal("The model has no verdicts.");
    std::puts(QJsonDocument(line).toJson(QJsonDocument::Compact).constData());
}

/// One of that operator, from the middle of the graph on.
NodeRef nodeOf(const Graph& graph, const char* op) {
    const auto found =
        std::ranges::find(graph.nodes.begin() + std::ssize(graph.nodes) / 2, graph.nodes.end(), op, &Node::op);
    if (found == graph.nodes.end())
        qFatal("The model has no %s.", op);
    return {mainGraph, static_cast<NodeId>(found - graph.nodes.begin())};
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    const QTemporaryDir settings;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
    QCoreApplication::setOrganizationName("opscope");
    MainWindow window;
    window.show();
    Workspace& workspace = window.workspace();
    workspace.setTarget(findTarget(QCoreApplication::arguments().at(2)));
    for (int round = 0; round < rounds; ++round) {
        measure(workspace, round == 0 ? "first opening" : "opening again",
                [&] { workspace.open({QCoreApplication::arguments().at(1)}); });
        ModelSession& session = *workspace.session();
        const std::shared_ptr<const Model> model = session.document()->source;
        const Graph& graph = model->main();
        const NodeRef softmax = nodeOf(graph, "Softmax");
        ModelOptions pinned;
        for (const OpenSymbol& symbol : session.document()->symbols) {
            if (symbol.isOfInput)
                pinned.symbolSizes.emplace(symbol.name, 16);
        }
        const std::pair<const char*, rewrite::Edit> edits[] = {
            {"rename an output", rewrite::Rename{{{ValueRef{mainGraph, graph.outputs.front()}, "result"}}}},
            {"rename a node", rewrite::Rename{{{softmax, graph.nodes[softmax.node].name + "_renamed"}}}},
            {"change an attribute", rewrite::SetAttribute{softmax, "axis", int64_t{1}}},
            {"bypass a node", rewrite::BypassNode{softmax}},
            {"delete half of the nodes", rewrite::DeleteNodes{{softmax}}},
            {"pin the sizes, which changes every shape", rewrite::ChoosePorts{pinned}}};
        for (const auto& [step, edit] : edits) {
            measure(workspace, step, [&, &edit = edit] { applyEdits(session, {}, {edit}); });
            if (session.history().index() != 1)
                qFatal("The edit failed.");
            measure(workspace, "undo", [&] { session.history().undo(); });
        }
        workspace.closeCurrent();
    }
}
