#include "formats/daq/lowering/picks.h"

#include "formats/mapped.h"
#include "ops/node_view.h"

#include <limits>
#include <set>

namespace opscope::convert {
namespace {

constexpr int64_t longestAxis = int64_t{1} << 24;
constexpr int64_t maxParts = 16384;
constexpr int64_t longestPeriod = 64;

/// The evenly spaced run, or the run of filler, that begins at `first`.
Range runAt(const Positions& positions, int64_t first) {
    const int64_t count = std::ssize(positions);
    const int64_t start = positions[first];
    const int64_t step = first + 1 < count ? positions[first + 1] - start : 0;
    int64_t length = 1;
    if (start == outside) {
        while (first + length < count && positions[first + length] == outside)
            ++length;
    } else if (step != 0) {
        while (first + length < count && positions[first + length] != outside &&
               positions[first + length] == start + length * step)
            ++length;
        // Among repeats, as in 0 0 1 1 2 2, single positions make slices that can be shared.
        if (length == 2 && first > 0 && positions[first - 1] == start && first + 2 < count &&
            positions[first + 2] == start + step)
            length = 1;
    }
    return {start, length, length > 1 ? step : 1};
}

/// The runs that make up the positions. It stops at the first one too many.
std::vector<Range> runsOf(const Positions& positions) {
    std::vector<Range> runs;
    for (int64_t first = 0; first < std::ssize(positions) && std::ssize(runs) <= maxParts; first += runs.back().count)
        runs.push_back(runAt(positions, first));
    return runs;
}

Positions phaseOf(const Positions& positions, int64_t period, int64_t phase) {
    return listPositions(std::ssize(positions) / period, [&](int64_t i) { return positions[i * period + phase]; });
}

/// The layers that it takes to pick each of `period` phases apart and interleave them.
int64_t layersAtPeriod(const Positions& positions, int64_t period, int64_t size) {
    std::set<Range> slices;
    std::set<std::vector<Range>> joins;
    int64_t parts = 0;
    for (int64_t phase = 0; phase < period; ++phase) {
        const std::vector<Range> runs = runsOf(phaseOf(positions, period, phase));
        if (std::ssize(runs) > maxParts)
            return std::numeric_limits<int64_t>::max();
        for (const Range& run : runs) {
            if (run.start != outside && run != Range{0, size})
                slices.insert(run);
        }
        parts += std::ssize(runs);
        if (runs.size() > 1)
            joins.insert(runs);
    }
    // Joining many thin parts is slow too.
    return std::ssize(slices) + std::ssize(joins) + parts / 16 + (period > 1 ? 2 : 0);
}

OperandId pickRuns(DaqProgramBuilder& builder, OperandId x, int axis, const Positions& positions, float filler) {
    Dims row = builder.shape(x);
    row[axis] = 1;
    std::vector<OperandId> parts;
    for (const Range& run : runsOf(positions)) {
        if (std::ssize(parts) + (run.start == outside ? run.count : 1) > maxParts)
            throw Refusal("too-many-slices",
                          fill(Text::tr("Its %1 positions along one axis would take more than %2 slices."),
                               positions.size(), maxParts),
                          cutRemedy());
        if (run.start == outside)
            parts.insert(parts.end(), run.count, builder.filled(filler, row));
        else
            parts.push_back(builder.slice(x, axis, run));
    }
    return builder.concat(std::move(parts), axis);
}

} // namespace

void requireListable(int64_t count) {
    if (count > longestAxis)
        throw Refusal("too-many-positions",
                      fill(Text::tr("It picks %1 positions along one axis; the limit is %2."), count, longestAxis),
                      cutRemedy());
}

int64_t countSlices(const Positions& positions) {
    int64_t count = 0;
    for (int64_t first = 0; first < std::ssize(positions); first += runAt(positions, first).count)
        ++count;
    return count;
}

OperandId pick(DaqProgramBuilder& builder, OperandId x, int axis, const Positions& positions, float filler) {
    // BATCH_TO_SPACE_ND interleaves phases along the height or the width.
    int64_t period = 1;
    if (builder.canSlice() && (axis == 1 || axis == 2) && builder.rank(x) == 4 && countSlices(positions) > 3) {
        const int64_t size = builder.shape(x)[axis];
        int64_t fewest = layersAtPeriod(positions, 1, size);
        for (int64_t tried = 2; tried <= longestPeriod && tried < std::ssize(positions); ++tried) {
            if (std::ssize(positions) % tried != 0)
                continue;
            builder.spend(std::ssize(positions));
            if (const int64_t layers = layersAtPeriod(positions, tried, size); layers < fewest) {
                fewest = layers;
                period = tried;
            }
        }
    }
    if (period == 1)
        return pickRuns(builder, x, axis, positions, filler);
    std::vector<OperandId> phases = mapped(axesFrom(0, period), [&](int64_t phase) {
        return pickRuns(builder, x, axis, phaseOf(positions, period, phase), filler);
    });
    return builder.batchToSpace(builder.concat(std::move(phases), 0), axis == 1 ? period : 1, axis == 2 ? period : 1);
}

} // namespace opscope::convert
