#include "run/compare/change_list.h"

#include "base/text.h"
#include "run/compare/node_kinds.h"

#include <algorithm>
#include <set>

namespace opscope::compare {
namespace {

void addPortChanges(std::vector<ModelChange>& changes, const Sides& sides, const PortPairs& ports) {
    const auto typeText = [&](size_t side, ValueId id) { return toText(sides[side].graph.values[id].type.text()); };
    for (const PortPair& pair : ports.pairs) {
        Both<QString> texts;
        for (const size_t side : {sideA, sideB}) {
            texts[side] = toText(sides[side].nameOf(pair.values[side])) + ": " + typeText(side, pair.values[side]);
            if (pair.places[sideA] != pair.places[sideB])
                texts[side] = fill(Text::tr("%1, at position %2"), texts[side], pair.places[side]);
        }
        if (texts[sideA] != texts[sideB])
            changes.push_back({ModelChange::Kind::Port, {}, toText(sides[sideA].nameOf(pair.values[sideA])), texts});
    }
    for (const size_t side : {sideA, sideB}) {
        for (const ValueId id : ports.unpaired[side]) {
            changes.push_back({ModelChange::Kind::Port, {}, toText(sides[side].nameOf(id))});
            changes.back().texts[side] = changes.back().subject + ": " + typeText(side, id);
        }
    }
}

void addOpsetChanges(std::vector<ModelChange>& changes, const Sides& sides) {
    std::map<std::string_view, Both<QString>> versions;
    for (const size_t side : {sideA, sideB}) {
        for (const auto& [domain, version] : sides[side].document.source->opsets)
            versions[domain][side] = toText(version);
    }
    for (const auto& [domain, texts] : versions) {
        if (texts[sideA] != texts[sideB])
            changes.push_back({ModelChange::Kind::Opset, {}, domain.empty() ? "ai.onnx" : toText(domain), texts});
    }
}

/// A source node counts as there on both sides if any of its working nodes is.
void addLoneNodes(std::vector<ModelChange>& changes, const ComparedSide& own, size_t side,
                  const std::vector<bool>& isMatched) {
    std::map<NodeRef, bool> sources;
    for (NodeId id = 0; id < std::ssize(own.graph.nodes); ++id) {
        const Node& node = own.graph.nodes[id];
        // What a constant holds is told at its readers.
        if (!node.origin.empty() && !node.is("Constant"))
            sources[node.origin.front()] |= isMatched[id];
    }
    for (const auto& [ref, isShared] : sources) {
        if (isShared)
            continue;
        changes.push_back({ModelChange::Kind::Node});
        changes.back().nodes[side] = ref;
        changes.back().texts[side] = toText(own.document.source->node(ref).op);
    }
}

} // namespace

std::vector<ModelChange> listChanges(const Sides& sides, const PortPairs& inputs, const PortPairs& outputs,
                                     const Pairing& pairing, const NodeDifferences& differences) {
    std::vector<ModelChange> changes;
    addPortChanges(changes, sides, inputs);
    addPortChanges(changes, sides, outputs);
    addOpsetChanges(changes, sides);
    Both<std::vector<bool>> isMatched = {pairing.isMatchedInA, {}};
    for (const Counterpart& counterpart : pairing.counterparts)
        isMatched[sideB].push_back(counterpart.node != noId);
    // Several nodes may read one constant.
    std::set<std::tuple<Both<NodeRef>, ModelChange::Kind, QString>> told;
    for (const auto& [id, difference] : differences) {
        for (const ModelChange& change : difference.changes) {
            if (told.emplace(change.nodes, change.kind, change.subject).second)
                changes.push_back(change);
        }
        for (const Both<NodeId>& folded : difference.folded)
            isMatched[sideA][folded[sideA]] = isMatched[sideB][folded[sideB]] = true;
    }
    for (const size_t side : {sideA, sideB})
        addLoneNodes(changes, sides[side], side, isMatched[side]);
    return changes;
}

std::vector<Both<NodeRef>> listPairedNodes(const Sides& sides, const Pairing& pairing) {
    std::vector<Both<NodeRef>> paired;
    const auto add = [&](NodeId a, NodeId b) {
        const Both<NodeRef> refs = {sides[sideA].sourceOf(a), sides[sideB].sourceOf(b)};
        if (refs[sideA].isValid() && refs[sideB].isValid())
            paired.push_back(refs);
    };
    for (NodeId id = 0; id < std::ssize(pairing.counterparts); ++id)
        add(pairing.counterparts[id].node, id);
    for (const ValuePair& pair : pairing.pairs) {
        if (!pair.isDropped)
            add(sides[sideA].graph.values[pair.a].producer, sides[sideB].graph.values[pair.b].producer);
    }
    std::ranges::sort(paired);
    paired.erase(std::ranges::unique(paired).begin(), paired.end());
    return paired;
}

} // namespace opscope::compare
