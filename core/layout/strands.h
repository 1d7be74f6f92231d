// The graph that crossing reduction works on. A strand is a chain of cells that nothing joins or leaves on the way,
// and it moves as one. All strands stand in one left-to-right order, so two of them never cross; only links do.
#pragma once

#include "layout/buckets.h"
#include "layout/level.h"

namespace opscope::layered {

using StrandId = int32_t;

/// For each strand, its place from the left: a permutation.
using Order = std::vector<int32_t>;

struct Strand {
    int32_t firstLayer = 0;
    int32_t lastLayer = 0;
    /// For a lane that leads back, the strands that it turns into at its top and out of at its bottom.
    StrandId topTurn = noId;
    StrandId bottomTurn = noId;
};

/// A hop down from one strand to another.
struct Link {
    StrandId upper = noId;
    StrandId lower = noId;
    int32_t channel = 0;
    /// Where it meets a frame, whose ports are fixed: between -0.5 and 0.5 across it. Otherwise 0.
    float upperPort = 0;
    float lowerPort = 0;
};

struct StrandGraph {
    explicit StrandGraph(const Level& level);

    int32_t layerCount;
    std::vector<StrandId> strandOf; ///< For each cell.
    std::vector<Strand> strands;
    std::vector<Link> links;
    Buckets starting; ///< Strands by first layer.
    Buckets ending;   ///< Strands by last layer.
    Buckets linksByChannel;
    Buckets linksByUpper;
    Buckets linksByLower;
};

int64_t countCrossings(const StrandGraph& graph, const Order& order);

/// Goes through the layers, and puts each strand that begins in one at the mean position of those that it is linked
/// to in the layer before. `order` settles ties.
Order sweep(const StrandGraph& graph, const Order& order, bool downwards);

/// Moves each strand in turn to where it crosses least, until that stops helping. Does nothing to a graph so wide
/// that this would take more than linear time.
void sift(const StrandGraph& graph, Order& order, const Progress& progress);

} // namespace opscope::layered
