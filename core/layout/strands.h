// The graph that crossing reduction works on. A strand is a chain of cells that nothing joins or leaves on the way,
// and it moves as one. All strands stand in one left-to-right order, so two of them never cross; only links do.
#pragma once

#include "base/id_lists.h"
#include "layout/level.h"

namespace opscope::layered {

using StrandId = int32_t;

/// For each strand, its place from the left: a permutation.
using Order = std::vector<int32_t>;

struct Strand {
    int32_t firstLayer = 0;
    int32_t lastLayer = 0;
    Side side = Side::Either;
    /// For a lane that leads back, the strands that it turns into at its top and out of at its bottom.
    StrandId topTurn = noId;
    StrandId bottomTurn = noId;
};

/// A hop down from one strand to another.
struct Link {
    StrandId upper = noId;
    StrandId lower = noId;
    int32_t channel = 0;
    int32_t wireCount = 1;
    /// Where it meets the outside, whose order is fixed: between -0.5 and 0.5. Otherwise 0.
    float upperPort = 0;
    float lowerPort = 0;
};

/// From `channel` on, so many more wires run through a channel along the strand.
struct LoadChange {
    StrandId strand = noId;
    int32_t channel = 0;
    int32_t wires = 0;
};

/// It has a layer more at each end, with one strand that stands for all that is outside the level's frame on that side.
/// So its layers and channels are numbered one higher than the level's.
struct StrandGraph {
    explicit StrandGraph(const Level& level);

    int32_t layerCount;
    std::vector<StrandId> strandOf; ///< For each cell.
    std::vector<Strand> strands;
    std::vector<Link> links;
    std::vector<LoadChange> loadChanges;
    IdLists loadChangesByChannel;
    IdLists starting; ///< Strands by first layer.
    IdLists ending;   ///< Strands by last layer.
    IdLists linksByChannel;
    IdLists linksByUpper;
    IdLists linksByLower;
};

/// Pairs of wires; the turns of those that lead back are not counted.
int64_t countCrossings(const StrandGraph& graph, const Order& order);

/// How many pairs one pass of sifting compares: quadratic in the graph's width.
int64_t siftingCost(const StrandGraph& graph);
/// Moves each strand in turn to where it crosses least, until that stops helping.
void sift(const StrandGraph& graph, Order& order, const Progress& progress);

} // namespace opscope::layered
