// How each node and group of a graph is coloured. It is kept apart from the layout, and holds for either theme.
#pragma once

#include "ir/verdict.h"
#include "render/outline.h"

#include <optional>

namespace opscope {

struct Assessment;
struct Document;
struct Theme;
struct Tint;

enum class ColourBy { Verdict, Category, Partition, Macs };

/// Names one of a theme's tints.
struct Shade {
    enum class Family : uint8_t { Quiet, Plain, Terminal, Series, Heat, Status };

    Family family = Family::Plain;
    uint8_t step = 0; ///< In the family; a Status for a verdict.

    const Tint& in(const Theme& theme) const;
    /// Whether it has to be seen at any zoom.
    bool isLoud() const;
    /// A shade that matters more is greater, and is painted later.
    auto operator<=>(const Shade&) const = default;
};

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

/// `assessment` may be null.
std::shared_ptr<const Colouring> makeColouring(const Document& document, const Assessment* assessment,
                                               const Outline& outline, ColourBy scheme);

} // namespace opscope
