// Spreads the edges that meet a box along its top and bottom.
#include "base/id_lists.h"
#include "layout/level.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace opscope::layered {
namespace {

/// What meets one side of a box: a hop that comes in, or all the hops of a net that goes out.
struct Plug {
    double farX; ///< Where it comes from or goes to.
    std::span<const HopId> hops;
    double offset = 0;
};

/// Sets the offsets of `plugs`, which are listed outwards from the box's middle towards the side `sign`. A plug
/// meets its far end head-on if that leaves room for those beyond it.
template <typename Plugs>
void spreadOutwards(Plugs plugs, const Cell& box, double sign, bool isMiddleTaken) {
    auto remaining = static_cast<double>(std::ranges::size(plugs));
    const double step = std::min(spacing::betweenPorts, box.portReach / std::max(remaining, 1.0));
    double last = isMiddleTaken ? 0 : -step / 2;
    for (Plug& plug : plugs) {
        const double headOn = sign * (plug.farX - box.x);
        --remaining;
        const bool fits = headOn >= std::max(last, 0.0) + step / 2 && headOn + remaining * step <= box.portReach;
        last = fits ? headOn : last + step;
        plug.offset = sign * last;
    }
}

/// In the order of their far ends, so that they do not cross. One that can run straight keeps the middle.
void spreadPlugs(Level& level, const Cell& box, std::span<Plug> plugs, Port Hop::* port) {
    std::ranges::sort(plugs, {}, [](const Plug& plug) { return std::pair(plug.farX, plug.hops.front()); });
    const auto straight = std::ranges::find(plugs, box.x, &Plug::farX);
    const bool isMiddleTaken = straight != plugs.end() || plugs.size() % 2 == 1;
    const size_t middle = straight != plugs.end() ? straight - plugs.begin() : plugs.size() / 2;
    spreadOutwards(plugs.first(middle) | std::views::reverse, box, -1, isMiddleTaken);
    spreadOutwards(plugs.subspan(isMiddleTaken ? middle + 1 : middle), box, 1, isMiddleTaken);
    if (plugs.size() == 1 && std::abs(plugs.front().farX - box.x) <= box.portReach)
        plugs.front().offset = plugs.front().farX - box.x;
    for (const Plug& plug : plugs) {
        for (const HopId hop : plug.hops)
            (level.hops[hop].*port).offset = plug.offset;
    }
}

/// One for each net, which aims at the reader nearest to the box's middle.
void findOutputs(const Level& level, const Cell& box, std::span<const HopId> leaving, std::vector<Plug>& plugs) {
    plugs.clear();
    for (const HopId& hop : leaving) {
        const double farX = level.xOf(level.hops[hop].to);
        if (plugs.empty() || level.hops[plugs.back().hops.front()].net != level.hops[hop].net)
            plugs.push_back({farX, {&hop, 0}});
        Plug& plug = plugs.back();
        plug.hops = {plug.hops.data(), plug.hops.size() + 1};
        if (std::abs(farX - box.x) < std::abs(plug.farX - box.x))
            plug.farX = farX;
    }
}

} // namespace

void spreadPorts(Level& level) {
    const auto boxAt = [&](const Port& port) {
        return level.cells[port.cell].kind == Cell::Kind::Box ? port.cell : noId;
    };
    const IdLists leaving(level.cells.size(), level.hops.size(), [&](HopId id) { return boxAt(level.hops[id].from); });
    const IdLists arriving(level.cells.size(), level.hops.size(), [&](HopId id) { return boxAt(level.hops[id].to); });
    std::vector<Plug> plugs;
    for (CellId id = 0; id < std::ssize(level.cells); ++id) {
        findOutputs(level, level.cells[id], leaving[id], plugs);
        // A sole output stays in the middle, where its label is.
        if (plugs.size() > 1)
            spreadPlugs(level, level.cells[id], plugs, &Hop::from);
    }
    for (CellId id = 0; id < std::ssize(level.cells); ++id) {
        plugs.clear();
        for (const HopId& hop : arriving[id])
            plugs.push_back({level.xOf(level.hops[hop].from), {&hop, 1}});
        spreadPlugs(level, level.cells[id], plugs, &Hop::to);
    }
}

} // namespace opscope::layered
