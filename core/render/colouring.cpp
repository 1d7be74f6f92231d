#include "render/colouring.h"

#include "targets/assessment.h"

#include <algorithm>

namespace opscope {
namespace {

/// Has every group take in the looks of its nodes, and then those of the groups inside it.
void summariseGroups(const Outline& outline, bool isRanked, Colouring& colouring) {
    std::vector<bool> isShaded(colouring.groups.size());
    const auto add = [&](GroupId group, const GroupLook& part) {
        if (group == noId)
            return;
        auto& [look, counts] = colouring.groups[group];
        if (!isShaded[group] || (isRanked && look.shade < part.look.shade))
            look.shade = part.look.shade;
        else if (!isRanked && look.shade != part.look.shade)
            look.shade = {Shade::Family::Plain};
        isShaded[group] = true;
        look.status = std::max(look.status, part.look.status);
        std::ranges::transform(counts, part.counts, counts.begin(), std::plus());
    };
    for (size_t node = 0; node < colouring.nodes.size(); ++node) {
        GroupLook one{colouring.nodes[node]};
        if (one.look.status)
            one.counts[static_cast<size_t>(*one.look.status)] = 1;
        add(outline.groups.groupOf[node], one);
    }
    // A group's id is above its parent's.
    for (GroupId group = std::ssize(colouring.groups) - 1; group >= 0; --group)
        add(outline.groups.groups[group].parent, colouring.groups[group]);
}

} // namespace

std::shared_ptr<const Colouring> makeColouring(const Outline& outline, const NodeOverlay& overlay,
                                               const Assessment* assessment) {
    auto colouring = std::make_shared<Colouring>();
    colouring->nodes.resize(outline.graph().nodes.size());
    colouring->groups.resize(outline.groups.groups.size());
    std::vector<bool> isShown(overlay.classes.size());
    bool showsDashes = false;
    for (NodeId node = 0; node < std::ssize(colouring->nodes); ++node) {
        Look& look = colouring->nodes[node];
        if (assessment) {
            const Verdict& verdict = assessment->verdicts[{outline.graphId, node}];
            look.status = verdict.status;
            look.isDashed = verdict.disposition == Disposition::Unused;
            showsDashes = showsDashes || (look.isDashed && outline.hasBox[node]);
        }
        if (node < std::ssize(overlay.classOf)) {
            const size_t index = overlay.classOf[node];
            look.shade = overlay.classes.at(index).shade;
            isShown[index] = isShown[index] || outline.hasBox[node];
        }
    }
    summariseGroups(outline, overlay.isRanked, *colouring);
    for (size_t index = 0; index < isShown.size(); ++index) {
        const NodeClass& each = overlay.classes[index];
        if (!each.text.isEmpty() && (each.isAlwaysListed || isShown[index]))
            colouring->legend.push_back({{each.shade, each.glyph}, each.text});
    }
    if (showsDashes)
        colouring->legend.push_back({{{Shade::Family::Quiet}, std::nullopt, true}, Text::tr("unused")});
    return colouring;
}

} // namespace opscope
