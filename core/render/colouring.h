// How each node and group of a graph is coloured. It is kept apart from the layout, and holds for either theme.
#pragma once

#include "render/outline.h"
#include "render/overlay.h"

namespace opscope {

struct Look {
    Shade shade;
    std::optional<Status> status; ///< For the glyph, which shows under every colouring.
    bool isDashed = false;        ///< The chosen outputs do not need the node.
};

struct GroupLook {
    Look look;
    std::array<int32_t, allStatuses.size()> counts{}; ///< By Status, of the nodes with a box.
};

struct LegendEntry {
    Look look;
    QString text;
};

struct Colouring {
    std::vector<Look> nodes;
    std::vector<GroupLook> groups;
    std::vector<LegendEntry> legend;

    const Look& of(Item item) const {
        static constexpr Look terminal{{Shade::Family::Terminal}};
        if (item.kind == Item::Kind::Node)
            return nodes[item.id];
        return item.kind == Item::Kind::Group ? groups[item.id].look : terminal;
    }
};

/// `overlay` is of the outline's graph. `assessment` gives the glyphs and dashes under any overlay, and may be null.
std::shared_ptr<const Colouring> makeColouring(const Outline& outline, const NodeOverlay& overlay,
                                               const Assessment* assessment);

} // namespace opscope
