#include "targets/flow.h"

#include <algorithm>

namespace opscope {

std::vector<int32_t> turnsOf(const IdLists& producers, const std::vector<Side>& sides) {
    /// The first turn in which each side can read a step's results.
    struct Ready {
        int32_t host = 0;
        int32_t target = 0;
    };

    std::vector<int32_t> turns(sides.size(), noPartition);
    for (const Side offered : {Side::Target, Side::Later}) {
        if (std::ranges::count(sides, offered) == 0)
            continue;
        const int32_t first = countTurns(turns);
        std::vector<Ready> ready(sides.size());
        for (int32_t step = 0; step < std::ssize(sides); ++step) {
            Ready& own = ready[step];
            for (const int32_t producer : producers[step])
                own = {std::max(own.host, ready[producer].host), std::max(own.target, ready[producer].target)};
            if (sides[step] == offered) {
                turns[step] = first + own.target;
                own.host = own.target + 1;
            } else if (sides[step] != Side::Free) {
                own.target = own.host;
            }
        }
    }
    return turns;
}

int32_t countTurns(const std::vector<int32_t>& turns) {
    return turns.empty() ? 0 : std::ranges::max(turns) + 1;
}

} // namespace opscope
