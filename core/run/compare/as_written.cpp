#include "run/compare/as_written.h"

#include "base/data_file.h"
#include "ir/traversal.h"
#include "run/compare/change_list.h"
#include "run/compare/verdict_text.h"
#include "run/verifier.h"

#include <algorithm>

namespace opscope::compare {
namespace {

using Answer = ModelComparison::Outcome;

/// How far the nodes that compute stand for each other.
struct Kinship {
    int64_t changed = 0;
    bool areAllInPlace = true;
    bool isCertain = false;
};

Kinship kinshipOf(const Sides& sides, const Pairing& pairing, const NodeDifferences& differences) {
    Kinship kinship;
    const Graph& graph = sides[sideB].graph;
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        const Counterpart& counterpart = pairing.counterparts[id];
        if (counterpart.isTwin || isFolded(graph, graph.nodes[id]))
            continue;
        kinship.areAllInPlace = kinship.areAllInPlace && counterpart.isDirect;
        // It shares the scale of the QuantizeLinear before it.
        if (sides[sideB].isAlias(graph.nodes[id]))
            continue;
        ++kinship.changed;
        kinship.isCertain = counterpart.node != noId && differences.at(id).isCertain;
    }
    // Two changes may make up for each other.
    kinship.isCertain = kinship.isCertain && kinship.changed == 1;
    return kinship;
}

/// A node without a translation has settings that the working graph does not show.
bool showsAllItDoes(const Document& document) {
    return std::ranges::none_of(document.settled, [](const SettledNode& node) { return node.verdict.blocks(); });
}

bool areSameFiles(const Sides& sides) {
    const auto printOf = [](const std::shared_ptr<const DataFile>& file) {
        return file->exists() ? fingerprintOf(Tensor::inFile(ElementType::UInt8, {file->size()}, {file})) : 0;
    };
    const auto& files = sides[sideA].document.source->files;
    return !files.empty() && std::ranges::equal(files, sides[sideB].document.source->files, {}, printOf, printOf);
}

bool keepPlaces(const PortPairs& ports) {
    return ports.areComplete() && std::ranges::all_of(ports.pairs, [](const PortPair& pair) {
               return pair.places[sideA] == pair.places[sideB] && pair.alignment->isPlain();
           });
}

NodeRef inMainGraph(const Document& document, NodeRef ref) {
    while (ref.isValid() && ref.graph != mainGraph && document.source->graphs[ref.graph].parent.isValid())
        ref = document.source->graphs[ref.graph].parent;
    return ref;
}

} // namespace

std::optional<Both<NodeRef>> firstChangeOf(const std::vector<ModelChange>& changes, const Sides& sides) {
    const auto first = std::ranges::find_if(changes, [](const ModelChange& change) {
        return change.nodes[sideA].isValid() || change.nodes[sideB].isValid();
    });
    if (first == changes.end())
        return std::nullopt;
    return Both<NodeRef>{inMainGraph(sides[sideA].document, first->nodes[sideA]),
                         inMainGraph(sides[sideB].document, first->nodes[sideB])};
}

ModelComparison compareAsWritten(const Sides& sides, const PortPairs& inputs, const std::optional<FailedRun>& run,
                                 const CompareOptions& options, const Progress& progress) {
    Pairing pairing = pairValues(sides, inputs, nullptr, options, progress);
    const PortPairs outputs = pairOutputs(sides, options, [&](ValueId b) { return pairing.imageOf(sides, b); });
    const NodeDifferences differences = nodeDifferences(sides, pairing, progress);
    ModelComparison result{.changes = listChanges(sides, inputs, outputs, pairing, differences),
                           .pairedNodes = listPairedNodes(sides, pairing)};
    const Kinship kinship = kinshipOf(sides, pairing, differences);
    const auto differs = [&](const QString& why) {
        result.outcome = Answer::Different;
        result.first = firstChangeOf(result.changes, sides);
        // Among many changes, the first is no likelier than any other to be why it does not run.
        if (const auto& faults = sides[sideB].document.faults;
            kinship.changed > 1 && !faults.empty() && faults.front().node.graph == mainGraph) {
            const NodeId broken = faults.front().node.node;
            result.first = {sides[sideA].sourceOf(pairing.counterparts[broken].node), sides[sideB].sourceOf(broken)};
        }
        result.message = differenceText(sides, result, {}) + ' ' + why;
        return result;
    };
    if (!run)
        return differs(Text::tr("Their inputs do not fit each other, so they were not run."));

    const size_t failed = run->failure.side;
    const QString why = fill(Text::tr("%1 could not be run: %2."), sideName(failed), run->failure.message());
    const bool giveSame = std::ranges::all_of(outputs.pairs, [&](const PortPair& pair) {
        return pairing.prints[sideA].of(pair.values[sideA]) == pairing.prints[sideB].of(pair.values[sideB]);
    });
    const bool isAllShown = showsAllItDoes(sides[sideA].document) && showsAllItDoes(sides[sideB].document);
    if (outputs.areComplete() && kinship.changed == 0 && kinship.areAllInPlace && giveSame &&
        (isAllShown || areSameFiles(sides))) {
        result.outcome = Answer::Same;
        result.message = Text::tr("The models are the same: they have the same operations and weights.");
        result.notes << why;
        return result;
    }
    // An operator that the runtime lacks, or a limit that was passed, says nothing of what a model means.
    const bool isBroken = sides[failed].document.faults.size() > sides[1 - failed].document.faults.size() ||
                          (failed == sideB && !run->failure.isTimeout && (run->loads || kinship.areAllInPlace));
    if (!outputs.areComplete() || kinship.isCertain || isBroken)
        return differs(why);

    if (failed == sideA && isAllShown && keepPlaces(inputs) && keepPlaces(outputs) && !run->failure.isTimeout) {
        const Verification parts =
            verifyChanges(sides[sideA].document, sides[sideB].document, {.limits = options.limits}, progress);
        if (parts.outcome == Verification::Outcome::Mismatch)
            return differs(why + ' ' + Text::tr("The changed nodes were run alone."));
        if (parts.outcome == Verification::Outcome::Checked) {
            result.outcome = Answer::Same;
            result.message = Text::tr("The models are the same: the changed nodes agree when they are run alone.");
            result.notes << why;
            return result;
        }
    }
    result.message = Text::tr("Whether the models are the same is not known.") + ' ' + why;
    return result;
}

} // namespace opscope::compare
