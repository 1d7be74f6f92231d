// Runs the stages that need no sizes on every level, from the outermost inwards.
#include "layout/nesting.h"

namespace opscope::layered {
namespace {

/// The work, shared among the levels, that goes into fewer crossings beyond the near-linear minimum.
constexpr int64_t sharedSpareSteps = 600000;

/// A second trunk for a tensor is one more line to follow, so it has to save a tenth of the crossings.
void orderLevel(Level& level, int64_t steps, const Progress& progress) {
    assignLayers(level);
    std::optional<Level> twoSided = withSidesInDenseBlocks(level);
    addLanes(level);
    const int64_t crossings = orderCells(level, steps, progress);
    if (!twoSided)
        return;
    addLanes(*twoSided);
    if (10 * orderCells(*twoSided, steps, progress) < 9 * crossings)
        level = std::move(*twoSided);
}

/// Tells the frames in `level` what their entries and exits lead to. Of a tensor's several readers, one will do.
void addOpenings(Nesting& nesting, const Level& level) {
    const auto add = [&](const Port& port, const Port& outside) {
        if (port.inner == noId)
            return;
        std::vector<Opening>& openings = nesting.levels[level.cells[port.cell].inner].openings;
        if (openings.empty() || openings.back().cell != port.inner)
            openings.push_back({port.inner, outside});
    };
    for (const Hop& hop : level.hops)
        add(hop.from, hop.to);
    for (const Hop& hop : level.hops)
        add(hop.to, hop.from);
}

/// Edges that join the same two frames tie for the first of them to be ordered, and the second follows its choice.
void placeOpenings(Nesting& nesting, FrameId frame) {
    const Level& around = nesting.levels[nesting.frames[frame].level];
    for (Opening& opening : nesting.levels[frame].openings) {
        const Cell& outside = around.cells[opening.outside.cell];
        opening.place = outside.order;
        if (outside.inner != noId) {
            const std::vector<Cell>& cells = nesting.levels[outside.inner].cells;
            opening.place += cells[opening.outside.inner].order / (static_cast<double>(cells.size()) + 2);
        }
    }
}

} // namespace

void orderLevels(Nesting& nesting, const Progress& progress) {
    int64_t cellCount = 0;
    for (const Level& level : nesting.levels)
        cellCount += std::ssize(level.cells);
    const auto order = [&](Level& level) {
        progress.throwIfCancelled();
        orderLevel(level, sharedSpareSteps * std::ssize(level.cells) / cellCount, progress);
        addOpenings(nesting, level);
    };
    order(nesting.levels.back());
    for (FrameId frame = 0; frame < std::ssize(nesting.frames); ++frame) {
        if (nesting.frames[frame].cell == noId)
            continue;
        placeOpenings(nesting, frame);
        order(nesting.levels[frame]);
    }
}

} // namespace opscope::layered
