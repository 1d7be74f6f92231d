#include "formats/daq/lowering/move_plan.h"

#include "formats/mapped.h"

#include <queue>

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace opscope::convert {
namespace {

/// What one more pass over the data is worth, in layers.
constexpr int64_t passCost = 2;
constexpr int64_t rankChangeCost = 4;
constexpr int64_t largestInterleave = 16;
/// Past this many arrangements the search gives way to planByUnstacking.
constexpr size_t maxVisits = 60'000;

/// Of taking a factor from the bottom of its pile.
int64_t stackingCost(int64_t size) {
    const Dims steps = stackingSteps(size);
    return std::reduce(steps.begin(), steps.end(), std::ssize(steps) * (1 + passCost));
}

std::string keyOf(const Piles& piles) {
    constexpr char separator = 127;
    return piles[0] + separator + piles[1] + separator + piles[2] + separator + piles[3];
}

void apply(const Move& move, Piles& piles) {
    if (move.kind == Move::Kind::DropAxis) {
        std::rotate(piles.begin(), piles.begin() + move.from, piles.begin() + move.from + 1);
        return;
    }
    std::string& source = piles[move.from];
    const size_t place = move.fastest ? source.size() - 1 : 0;
    const char factor = source[place];
    source.erase(place, 1);
    std::string& target = piles[move.to];
    target.insert(move.kind == Move::Kind::Stack ? target.begin() : target.end(), factor);
}

class Search {
public:
    explicit Search(const MoveTask& task)
        : m_task(task), m_stackingCosts(mapped(task.sizes, stackingCost)), m_lastGoalAxis(task.sizes.size()) {
        for (size_t goal = 0; goal < task.goals.size(); ++goal) {
            m_goals.try_emplace(keyOf(task.goals[goal]), goal);
            for (int axis = 0; axis < 4; ++axis) {
                for (const char factor : task.goals[goal][axis])
                    m_lastGoalAxis[factor] = std::max(m_lastGoalAxis[factor], axis);
            }
        }
    }

    std::optional<MovePlan> run() {
        for (const Piles& start : m_task.starts)
            reach({.piles = start});
        while (!m_queue.empty() && m_visits.size() < maxVisits) {
            const size_t index = m_queue.top().second;
            m_queue.pop();
            const std::string key = keyOf(m_visits[index].piles);
            if (m_visits[index].cost > m_cheapest[key])
                continue;
            if (const auto goal = m_goals.find(key); goal != m_goals.end())
                return traceBack(index, goal->second);
            tryEveryMove(index);
        }
        return std::nullopt;
    }

private:
    struct Visit {
        Piles piles;
        int64_t cost = 0;
        std::optional<size_t> previous;
        Move move;
    };

    /// A lower bound on what is left: only stacking takes a factor to an earlier axis.
    int64_t estimate(const Piles& piles) const {
        int64_t left = 0;
        for (int axis = 1; axis < 4; ++axis) {
            for (const char factor : piles[axis])
                left += axis > m_lastGoalAxis[factor] ? m_stackingCosts[factor] : 0;
        }
        return left;
    }

    void reach(Visit visit) {
        const auto [known, isNew] = m_cheapest.try_emplace(keyOf(visit.piles), visit.cost);
        if (!isNew && known->second <= visit.cost)
            return;
        known->second = visit.cost;
        m_queue.emplace(visit.cost + estimate(visit.piles), m_visits.size());
        m_visits.push_back(std::move(visit));
    }

    void tryMove(size_t index, const Move& move, int64_t cost) {
        Visit next{m_visits[index].piles, m_visits[index].cost + cost, index, move};
        apply(move, next.piles);
        reach(std::move(next));
    }

    void tryEveryMove(size_t index) {
        const Piles piles = m_visits[index].piles;
        for (int from = 0; from < 4; ++from) {
            if (piles[from].empty()) {
                if (from > 0)
                    tryMove(index, {Move::Kind::DropAxis, from}, 1 + passCost + rankChangeCost);
                continue;
            }
            tryFactor(index, from, true, piles[from].back());
            if (piles[from].size() > 1)
                tryFactor(index, from, false, piles[from].front());
        }
        if (!piles[0].empty()) {
            for (const int to : {1, 2})
                tryMove(index, {Move::Kind::BatchToSpace, 0, to, false, m_task.sizes[piles[0].front()]}, 1 + passCost);
        }
    }

    void tryFactor(size_t index, int from, bool fastest, char factor) {
        const int64_t size = m_task.sizes[factor];
        // Taken from the top in several steps, a factor would arrive with its digits reversed.
        const int64_t stacking = fastest ? m_stackingCosts[factor] : size + 1 + passCost;
        for (int to = 0; to < 4; ++to)
            tryMove(index, {Move::Kind::Stack, from, to, fastest, size},
                    stacking + (to < m_task.firstAxis ? rankChangeCost : 0));
        if (m_task.mayInterleave && size <= largestInterleave)
            tryMove(index, {Move::Kind::Interleave, from, 3, fastest, size},
                    size * (3 + passCost) + (m_task.firstAxis > 0 ? rankChangeCost : 0));
    }

    MovePlan traceBack(size_t index, size_t goal) const {
        MovePlan plan{.goal = goal, .cost = m_visits[index].cost};
        for (; m_visits[index].previous; index = *m_visits[index].previous)
            plan.moves.push_back(m_visits[index].move);
        std::ranges::reverse(plan.moves);
        plan.start = std::ranges::find(m_task.starts, m_visits[index].piles) - m_task.starts.begin();
        return plan;
    }

    const MoveTask& m_task;
    Dims m_stackingCosts;
    std::vector<int> m_lastGoalAxis;
    std::unordered_map<std::string, size_t> m_goals;
    std::unordered_map<std::string, int64_t> m_cheapest;
    std::vector<Visit> m_visits;
    std::priority_queue<std::pair<int64_t, size_t>, std::vector<std::pair<int64_t, size_t>>, std::greater<>> m_queue;
};

/// Always succeeds: builds each pile of the first goal from the bottom, setting aside whatever is in the way.
MovePlan planByUnstacking(const MoveTask& task) {
    MovePlan plan;
    Piles piles = task.starts.front();
    const auto moveTop = [&](int from, int to) {
        const Move move{Move::Kind::Stack, from, to, piles[from].size() == 1, task.sizes[piles[from].front()]};
        plan.cost += move.fastest ? stackingCost(move.size) : move.size + 1 + passCost;
        plan.moves.push_back(move);
        apply(move, piles);
    };
    for (int axis = 0; axis < 4; ++axis) {
        const std::string& wanted = task.goals.front()[axis];
        for (size_t done = 0; done < wanted.size(); ++done) {
            if (piles[axis].ends_with(wanted.substr(wanted.size() - done - 1)))
                continue;
            while (piles[axis].size() > done)
                moveTop(axis, (axis + 1) % 4);
            const char factor = wanted[wanted.size() - done - 1];
            int from = 0;
            while (piles[from].find(factor) == std::string::npos)
                ++from;
            const int aside = (from + 1) % 4 == axis ? (from + 2) % 4 : (from + 1) % 4;
            while (piles[from].front() != factor)
                moveTop(from, aside);
            moveTop(from, axis);
        }
    }
    return plan;
}

} // namespace

Dims stackingSteps(int64_t size) {
    Dims steps;
    // 4 and 6 at once take no more layers than their primes do.
    for (const int64_t step : {4, 6}) {
        for (; size % step == 0; size /= step)
            steps.push_back(step);
    }
    for (int64_t prime = 2; prime * prime <= size; ++prime) {
        for (; size % prime == 0; size /= prime)
            steps.push_back(prime);
    }
    if (size > 1)
        steps.push_back(size);
    return steps;
}

const MovePlan& MovePlanner::plan(const MoveTask& task) {
    auto found = m_plans.find(task);
    if (found == m_plans.end()) {
        std::optional<MovePlan> best = Search(task).run();
        found = m_plans.emplace(task, best ? std::move(*best) : planByUnstacking(task)).first;
    }
    return found->second;
}

} // namespace opscope::convert
