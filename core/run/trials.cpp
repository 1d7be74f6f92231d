#include "run/trials.h"

#include "run/size_solver.h"

#include <algorithm>

namespace opscope {
namespace {

using enum ValueKind;
using Choice = OpenSizes::Choice;

/// Tiny inputs are drawn again, up to this many times, until each kind has had this many elements.
constexpr int64_t maxRounds = 4;
constexpr int64_t wantedElements = 1024;
/// Empty outputs may mean sizes that are too small, or only a detector that sees nothing in noise.
constexpr int maxEmptyRuns = 3;
/// A model that crashes the worker is loaded again for each try.
constexpr int maxCrashes = 3;

/// Asks the source at which sizes it runs.
class SizeSearch {
public:
    struct Found {
        Choice choice;
        TrialInputs trial;
    };

    SizeSearch(Runner& source, const std::vector<InputSpec>& inputs, Progress progress)
        : m_source(source), m_inputs(inputs), m_progress(std::move(progress)) {}

    /// The first of `choices`, as it is or mended, at which the source runs with one of the guesses.
    std::optional<Found> firstThatRuns(const OpenSizes& open, const std::vector<Choice>& choices, TrialInputs trial,
                                       const std::vector<IntegerGuess>& guesses) {
        m_emptyRuns = 0;
        std::optional<Found> empty;
        const auto attempt = [&](const Choice& choice) -> std::optional<Found> {
            trial.sizes = open.shapes(choice);
            for (const IntegerGuess guess : guesses) {
                trial.guess = guess;
                const int emptyBefore = m_emptyRuns;
                if (runs(trial))
                    return Found{choice, trial};
                if (m_emptyRuns > emptyBefore && !empty)
                    empty = {choice, trial};
            }
            return std::nullopt;
        };
        for (const Choice& choice : choices) {
            if (m_emptyRuns >= maxEmptyRuns || m_crashes >= maxCrashes)
                break;
            if (std::optional<Found> found = attempt(choice))
                return found;
            if (const std::optional<Choice> mended =
                    open.count() > 0 ? solver().solve(open, choice, trial) : std::nullopt) {
                if (std::optional<Found> found = attempt(*mended))
                    return found;
            }
        }
        return empty;
    }

private:
    SizeSolver& solver() {
        if (!m_solver)
            m_solver.emplace(m_source.runnable().model(), m_inputs, m_progress);
        return *m_solver;
    }

    /// Whether it gives something. No trial is run twice.
    bool runs(const TrialInputs& trial) {
        if (std::ranges::count(m_tried, trial) > 0)
            return false;
        m_tried.push_back(trial);
        try {
            const Tensors outputs = m_source.run(testValues(m_inputs, trial));
            const bool isEmpty = std::ranges::all_of(outputs, [](const Tensor& output) {
                return output.type() != ElementType::Undefined && output.count() == 0;
            });
            m_emptyRuns += isEmpty ? 1 : 0;
            return !isEmpty;
        } catch (const RunTimeout&) {
            throw;
        } catch (const RunFailure&) {
            m_crashes += m_source.isAlive() ? 0 : 1;
            return false;
        }
    }

    Runner& m_source;
    const std::vector<InputSpec>& m_inputs;
    Progress m_progress;
    std::optional<SizeSolver> m_solver;
    std::vector<TrialInputs> m_tried;
    int m_emptyRuns = 0;
    int m_crashes = 0;
};

void addTrials(std::vector<TrialInputs>& trials, TrialInputs trial, const std::vector<ValueKind>& kinds,
               const TrialOptions& options) {
    int64_t elements = 1;
    for (const Dims& dims : trial.sizes)
        elements += std::min(elementCount(dims), wantedElements);
    const int64_t rounds =
        options.isHeavy || trial.sizes.empty() ? 1 : std::min(wantedElements / elements + 1, maxRounds);
    for (int64_t round = 0; round < rounds; ++round) {
        for (const ValueKind kind : kinds) {
            trial.kind = round % 2 == 1 && kind == Whole ? SignedWhole : kind;
            trial.seed = trials.size();
            trials.push_back(trial);
        }
    }
}

} // namespace

std::vector<TrialInputs> planTrials(Runner& source, const std::vector<InputSpec>& inputs, const TrialOptions& options,
                                    const Progress& progress) {
    const std::vector<ValueKind> everyKind = options.keepsToOrdinaryValues
                                                 ? std::vector{Ordinary, Ordinary}
                                                 : std::vector{Ordinary, Positive, Small, Large, Whole};
    const std::vector<ValueKind> someKinds = {Ordinary, options.keepsToOrdinaryValues ? Ordinary : Whole};
    const bool guessesIntegers = std::ranges::any_of(inputs, &InputSpec::isGuessed);
    const std::vector<IntegerGuess> guesses =
        guessesIntegers ? std::vector{IntegerGuess::Varied, IntegerGuess::Bits, IntegerGuess::Ones}
                        : std::vector{IntegerGuess::Varied};
    size_t choiceCount = 1;
    for (const InputSpec& input : inputs)
        choiceCount = std::max(choiceCount, input.use.choices.size());
    const bool knowsRanks =
        std::ranges::all_of(inputs, [](const InputSpec& input) { return input.type.shape.has_value(); });
    const std::vector<size_t> ranks = knowsRanks ? std::vector<size_t>{0} : std::vector<size_t>{4, 2, 3, 1};

    std::vector<TrialInputs> trials;
    SizeSearch search(source, inputs, progress);
    const OpenSizes plain(inputs, ranks.front());
    const bool hasNothingToFind = plain.count() == 0 && !guessesIntegers && choiceCount == 1;
    for (size_t choice = 0; choice < choiceCount && !hasNothingToFind; ++choice) {
        for (const size_t rank : ranks) {
            const OpenSizes open(inputs, rank);
            const auto first = search.firstThatRuns(
                open, open.firstChoices(), {.choice = choice, .isHalfPrecision = options.isHalfPrecision}, guesses);
            if (!first)
                continue;
            addTrials(trials, first->trial, trials.empty() ? everyKind : someKinds, options);
            if (options.wantsOneSetting)
                return trials;
            if (const auto second =
                    search.firstThatRuns(open, open.secondChoices(first->choice), first->trial, {first->trial.guess}))
                addTrials(trials, second->trial, someKinds, options);
            break;
        }
    }
    if (trials.empty())
        addTrials(trials,
                  {.sizes = plain.shapes(plain.firstChoices().front()), .isHalfPrecision = options.isHalfPrecision},
                  everyKind, options);
    return trials;
}

} // namespace opscope
