// Finds the cheapest way to rearrange a stored tensor with the few layers that move data.
//
// Each of the four stored axes is a pile of factors of the index, the slowest-varying on top. A move takes one
// factor from an end of a pile and puts it on another.
#pragma once

#include "ir/value_type.h"

#include <array>
#include <map>

namespace opscope::convert {

/// For each stored axis, the numbers of its factors, slowest first. A string, for its small-buffer storage.
using Piles = std::array<std::string, 4>;

struct Move {
    enum class Kind {
        Stack,        ///< One slice per value of the factor, concatenated: it becomes the slowest of `to`.
        BatchToSpace, ///< From the top of axis 0 to the bottom of axis 1 or 2.
        Interleave,   ///< Slices spread by one-hot depthwise convolutions and added: to the bottom of axis 3.
        DropAxis,     ///< The empty axis `from` is removed, and those before it shift up by one.
    };

    Kind kind = Kind::Stack;
    int from = 0;
    int to = 0;
    bool fastest = false; ///< Whether the factor is taken from the bottom of its pile.
    int64_t size = 1;
};

struct MoveTask {
    Dims sizes;                ///< By factor.
    std::vector<Piles> starts; ///< Any of these may be begun from.
    std::vector<Piles> goals;
    int firstAxis = 0; ///< Using an axis before this one costs a change of rank.
    bool mayInterleave = true;

    auto operator<=>(const MoveTask&) const = default;
};

struct MovePlan {
    size_t start = 0;
    size_t goal = 0;
    std::vector<Move> moves;
    int64_t cost = 0; ///< Roughly, layers.
};

/// The parts in which a factor is best taken from the bottom of a pile: the fewest layers, then the fewest passes.
Dims stackingSteps(int64_t size);

/// Remembers its plans, as the blocks of a network ask for the same few again and again.
class MovePlanner {
public:
    const MovePlan& plan(const MoveTask& task);

private:
    std::map<MoveTask, MovePlan> m_plans;
};

} // namespace opscope::convert
