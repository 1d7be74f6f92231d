// Every group is a stretch of one topological order of the nodes, so collapsing any of them cannot show a cycle.
// The recursion here follows the depth of the scopes, which is bounded.
#include "layout/groups.h"

#include "base/text.h"
#include "layout/pieces.h"
#include "layout/twins.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace opscope {
namespace {

/// More sibling groups than this are bundled into ranges of ten, a hundred and so on.
constexpr size_t longestRun = 40;
/// Up to this many nodes in groups, all groups start expanded.
constexpr int32_t smallGraph = 300;
/// Otherwise levels are expanded while they show no more boxes than this, or while there would be next to none.
constexpr int32_t maxBoxesAtFirst = 150;
constexpr int32_t fewestBoxesAtFirst = 3;
/// A group of up to this many nodes is read at one look, so the groups in it need no click of their own.
constexpr int32_t smallGroup = 40;

/// A node, or a group of two or more items.
struct Item {
    NodeId node = noId;
    std::string name;
    std::vector<Item> items;
    Group::Kind kind = Group::Kind::Scope;

    bool isGroup() const { return node == noId; }
    std::string_view stem() const { return stemOf(name); }
};

/// Sibling groups in a row, as indices of items; nodes may lie between them.
using Run = std::span<const size_t>;

/// Numbered siblings get ranges of their own, so that those start at round numbers.
std::vector<Run> longRuns(const std::vector<Item>& items, Run groups) {
    std::vector<Run> runs;
    const auto addIfLong = [&](size_t begin, size_t end) {
        if (end - begin > longestRun)
            runs.push_back(groups.subspan(begin, end - begin));
    };
    size_t mixedBegin = 0;
    for (size_t begin = 0, end = 0; begin < groups.size(); begin = end) {
        while (end < groups.size() && items[groups[end]].stem() == items[groups[begin]].stem())
            ++end;
        if (end - begin > longestRun) {
            addIfLong(mixedBegin, begin);
            addIfLong(begin, end);
            mixedBegin = end;
        }
    }
    addIfLong(mixedBegin, groups.size());
    return runs;
}

std::vector<Item> bundled(std::vector<Item> items) {
    std::vector<size_t> groups;
    for (size_t index = 0; index < items.size(); ++index) {
        if (items[index].isGroup())
            groups.push_back(index);
    }
    std::vector<Item> result;
    size_t next = 0;
    const auto moveUpTo = [&](size_t end, std::vector<Item>& into) {
        for (; next < end; ++next)
            into.push_back(std::move(items[next]));
    };
    for (const Run run : longRuns(items, groups)) {
        size_t size = 10;
        while (run.size() > size * longestRun)
            size *= 10;
        for (size_t begin = 0; begin + 1 < run.size(); begin += size) {
            const size_t first = run[begin];
            const size_t last = run[std::min(begin + size, run.size()) - 1];
            moveUpTo(first, result);
            Item range{.name = items[first].name + " … " + items[last].name, .kind = Group::Kind::Range};
            moveUpTo(last + 1, range.items);
            range.items = bundled(std::move(range.items));
            result.push_back(std::move(range));
        }
    }
    moveUpTo(items.size(), result);
    return result;
}

Item itemFor(const Piece& piece, const ScopedNodes& scoped, PieceCutter& cutter, const Progress& progress) {
    progress.throwIfCancelled();
    if (piece.nodes.size() == 1)
        return {.node = scoped.nodes[piece.nodes.front()]};
    const Scope& scope = scoped.scopes[piece.scope];
    Item group{.name = std::string(scope.name), .kind = scope.kind};
    for (const Piece& inner : cutter.cut(piece))
        group.items.push_back(itemFor(inner, scoped, cutter, progress));
    if (group.items.size() == 1) {
        Item& only = group.items.front();
        return {.name = group.name + '/' + only.name,
                .items = std::move(only.items),
                .kind = std::max(group.kind, only.kind)};
    }
    group.items = bundled(std::move(group.items));
    return group;
}

/// The nodes as the groups hold them, and where each group's begin.
struct Listing {
    std::vector<NodeId> order;
    std::vector<int32_t> begins;
};

void addItems(std::vector<Item>& items, GroupId parent, Groups& result, Listing& listing) {
    for (Item& item : items) {
        if (!item.isGroup()) {
            result.groupOf[item.node] = parent;
            listing.order.push_back(item.node);
            continue;
        }
        const auto id = static_cast<GroupId>(result.groups.size());
        result.groups.push_back({.name = std::move(item.name), .parent = parent, .kind = item.kind});
        listing.begins.push_back(static_cast<int32_t>(listing.order.size()));
        addItems(item.items, id, result, listing);
        result.groups[id].nodeCount = static_cast<int32_t>(listing.order.size()) - listing.begins[id];
    }
}

} // namespace

Groups findGroups(const Graph& graph, const std::vector<bool>& hasBox, const Progress& progress,
                  const std::vector<ChosenGroup>& chosen) {
    progress.report(Text::tr("Finding groups"));
    const ScopedNodes scoped = findScopes(graph, hasBox, chosen, progress);
    Piece all{rootScope, std::vector<int32_t>(scoped.nodes.size())};
    std::iota(all.nodes.begin(), all.nodes.end(), 0);
    PieceCutter cutter(scoped);
    // A scope around everything says nothing, and is merged into this item, which is not a group.
    Item root = itemFor(all, scoped, cutter, progress);
    Groups result{.groupOf = std::vector<GroupId>(graph.nodes.size(), noId)};
    Listing listing;
    addItems(root.items, noId, result, listing);
    findTwins(graph, listing.order, listing.begins, result.groups);
    return result;
}

std::vector<bool> expandedAtFirst(const Groups& groups) {
    std::vector<size_t> depths;
    std::vector<int32_t> boxesAtDepth(1); // How many more boxes show once the groups above this depth are expanded.
    int32_t nodes = 0;
    for (const Group& group : groups.groups) {
        const size_t depth = group.parent == noId ? 0 : depths[group.parent] + 1;
        depths.push_back(depth);
        boxesAtDepth.resize(std::max(boxesAtDepth.size(), depth + 2));
        ++boxesAtDepth[depth];
        --boxesAtDepth[depth + 1];
        nodes += group.parent == noId ? group.nodeCount : 0;
    }
    for (const GroupId group : groups.groupOf) {
        if (group != noId)
            ++boxesAtDepth[depths[group] + 1];
    }
    size_t openDepth = 0;
    for (int32_t boxes = boxesAtDepth[0]; openDepth + 1 < boxesAtDepth.size(); boxes += boxesAtDepth[++openDepth]) {
        if (nodes > smallGraph && boxes >= fewestBoxesAtFirst && boxes + boxesAtDepth[openDepth + 1] > maxBoxesAtFirst)
            break;
    }
    std::vector<bool> expanded;
    expanded.reserve(depths.size());
    for (size_t id = 0; id < depths.size(); ++id) {
        const Group& group = groups.groups[id];
        const bool opensWithParent = depths[id] > openDepth && groups.groups[group.parent].nodeCount <= smallGroup;
        expanded.push_back(group.kind != Group::Kind::Chosen && (depths[id] < openDepth || opensWithParent));
    }
    return expanded;
}

} // namespace opscope
