// `extract`: a few nodes as a small ONNX model, to send to a vendor.
#include "base/error.h"
#include "checked_output.h"
#include "console.h"
#include "ir/traversal.h"
#include "jobs/exports.h"
#include "options.h"

#include <QFileInfo>

namespace opscope::cli {
namespace {

/// A name comes before an index, since exporters give nodes numbers as names.
std::vector<NodeRef> findNodes(const Model& model, const QString& wanted) {
    const std::string name = wanted.toStdString();
    std::vector<NodeRef> found;
    for (GraphId id = 0; id < std::ssize(model.graphs); ++id) {
        const Graph& graph = model.graphs[id];
        for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
            if (displayName(graph, graph.nodes[node]) == name)
                found.push_back({id, node});
        }
    }
    if (!found.empty())
        return found;
    bool isNumber = false;
    const NodeId index = wanted.toInt(&isNumber);
    if (!isNumber || index < 0 || index >= std::ssize(model.main().nodes))
        throw Error(Text::tr("No node has the name or the index `%1`."), wanted);
    return {{mainGraph, index}};
}

std::vector<NodeRef> chosenNodes(const Arguments& arguments, const Document& document, const Target& target,
                                 const Progress& progress) {
    std::vector<NodeRef> nodes;
    for (const QString& wanted : arguments.values("--node"))
        std::ranges::copy(findNodes(*document.source, wanted), std::back_inserter(nodes));
    if (!nodes.empty())
        return nodes;
    const Assessment assessment = assess(document, target, readExportOptions(arguments), progress);
    for (const Finding& finding : assessment.findings) {
        if (finding.verdict.blocks())
            nodes.push_back(finding.nodes.front());
    }
    if (nodes.empty())
        throw Error(Text::tr("No node is unsupported or unknown on `%1`. Choose nodes with --node."),
                    assessment.target.id);
    return nodes;
}

Exit runExtract(const Arguments& arguments, const Progress& progress) {
    const auto document = openModel(arguments, progress);
    const QString path = arguments.value("-o");
    const Target target = readTarget(arguments);
    OutputTransaction output = beginOutput();
    addInputs(output, target);
    const std::vector<NodeRef> nodes = chosenNodes(arguments, *document, target, progress);
    const Weights weights = arguments.has("--random-weights") ? Weights::Random : Weights::Original;
    const Reproducer written = exportReproducer(path, *document, nodes, weights, std::move(output), progress);
    for (const QString& note : written.notes)
        printWarning(note);
    printLine(fill(weights == Weights::Random ? Text::tr("Wrote %1 (%2), with random weights.")
                                              : Text::tr("Wrote %1 (%2), with the model's own weights."),
                   path, bytesText(QFileInfo(path).size())));
    printDataPath(written.dataPath);
    if (!written.kept.isEmpty())
        printLine(Text::tr("These constants were kept as they are:"));
    for (const QString& constant : written.kept)
        printLine("  " + constant);
    return Exit::Good;
}

} // namespace

Command extractCommand() {
    const Options own = {
        {.name = "-o", .valueName = "OUT.onnx", .help = Text::tr("The file to write"), .isRequired = true},
        {.name = "--node",
         .valueName = "NAME|INDEX",
         .help = Text::tr("A node to take; repeatable. Unless given, one for each reason that the target refuses"),
         .isRepeatable = true},
        {.name = "--random-weights", .help = Text::tr("Replace the weights with random ones")}};
    return {.name = "extract",
            .summary = Text::tr("Write some nodes as a small ONNX model that reproduces a problem"),
            .optionGroups = {modelArgument(), own, targetOption(), modelOptions(), conversionOptions()},
            .run = runExtract};
}

} // namespace opscope::cli
