#include "run/size_solver.h"

#include "base/error.h"
#include "ir/traversal.h"

#include <algorithm>
#include <set>

namespace opscope {
namespace {

/// A few seconds' worth.
constexpr int64_t maxInferredNodes = 200'000;
constexpr int64_t maxGuess = int64_t{1} << 20;
constexpr int maxClashes = 8;

Dims numbersOf(const Value& value) {
    const std::optional<Tensor>& constant = value.constant;
    if (constant && constant->type() == ElementType::Int64 && constant->dims().size() == 1 && constant->count() <= 8)
        return constant->ints();
    Dims sizes;
    for (const Dim& dim : value.type.shape.value_or(std::vector<Dim>()))
        sizes.push_back(dim.size);
    return sizes;
}

/// What `size` might have to be, so that a size that follows from it becomes one that another operand has.
/// Largest first, since a size of 1 fits too easily by being broadcast.
std::set<int64_t, std::greater<>> guessesFor(int64_t size, const std::vector<Dims>& operands) {
    std::set<int64_t, std::greater<>> guesses;
    for (const Dims& own : operands) {
        for (const Dims& other : operands) {
            for (const int64_t got : own) {
                for (const int64_t wanted : other) {
                    if (&own == &other || got < 1 || wanted < 1 || wanted > maxGuess || got == wanted)
                        continue;
                    // It is the size itself, or what a stride has left of it.
                    const int64_t stride = (size + got / 2) / got;
                    if (got == size || (stride > 1 && got > 1 && std::ranges::count(other, got) == 0))
                        guesses.insert(wanted * stride);
                }
            }
        }
    }
    return guesses;
}

} // namespace

SizeSolver::SizeSolver(Model model, const std::vector<InputSpec>& inputs, Progress progress)
    : m_model(std::make_shared<const Model>(std::move(model))), m_inputs(inputs), m_progress(std::move(progress)),
      m_nodesLeft(maxInferredNodes) {}

std::optional<SizeSolver::Clash> SizeSolver::firstClash(const std::vector<Dims>& shapes, const TrialInputs& trial,
                                                        const std::string& output) {
    ModelOptions options{.keepSymbolicBatch = true};
    if (!output.empty())
        options.outputs = {output};
    for (size_t i = 0; i < m_inputs.size(); ++i) {
        const InputSpec& input = m_inputs[i];
        if (const std::vector<int64_t>& choices = input.use.choices; !choices.empty())
            options.inputValues.push_back(
                {input.name, Tensor::fromInts({}, {&choices[trial.choice % choices.size()], 1})});
        if (!input.type.other)
            options.inputShapes.push_back({input.name, shapes[i]});
    }
    const Document document = analyze(m_model, options, m_progress);
    const Graph& graph = document.working.main();
    // Even a short path costs a pass over the whole model's values.
    m_nodesLeft -= std::ssize(graph.nodes) + std::ssize(m_model->main().nodes) / 16 + 16;
    for (const NodeFault& fault : document.faults) {
        if (fault.node.graph != mainGraph)
            continue;
        const Node& node = graph.nodes[fault.node.node];
        // A value of an inlined branch has no name in the model.
        const ValueRef source = node.output(0) == noId ? ValueRef() : graph.values[node.output(0)].source;
        Clash clash{source.isValid() && source.graph == mainGraph ? m_model->value(source).name : std::string()};
        forEachRead(node, [&](ValueId input) { clash.sizesByOperand.push_back(numbersOf(graph.values[input])); });
        return clash;
    }
    return std::nullopt;
}

bool SizeSolver::mend(const OpenSizes& open, OpenSizes::Choice& choice, const Clash& clash, const TrialInputs& trial) {
    for (size_t i = open.count(); i-- > 0;) {
        for (const int64_t guess : guessesFor(choice[i], clash.sizesByOperand)) {
            if (m_nodesLeft <= 0)
                return false;
            OpenSizes::Choice changed = choice;
            // Sizes that are equal may have to stay so, such as the lengths of all the caches of a decoder.
            for (const bool movesEquals : {false, true}) {
                if (movesEquals && std::ranges::count(choice, choice[i]) == 1)
                    break;
                changed[i] = guess;
                if (movesEquals)
                    std::ranges::replace(changed, choice[i], guess);
                if (guess <= maxGuess && !firstClash(open.shapes(changed), trial, clash.output)) {
                    choice = changed;
                    return true;
                }
            }
        }
    }
    return false;
}

std::optional<OpenSizes::Choice> SizeSolver::solve(const OpenSizes& open, OpenSizes::Choice start,
                                                   const TrialInputs& trial) {
    try {
        for (int mended = 0; mended <= maxClashes && m_nodesLeft > 0; ++mended) {
            const std::optional<Clash> clash = firstClash(open.shapes(start), trial, {});
            if (!clash)
                return mended > 0 ? std::optional(start) : std::nullopt;
            if (!mend(open, start, *clash, trial))
                break;
        }
    } catch (const Error&) {
        m_nodesLeft = 0; // The model cannot be analysed with sizes; the runtime will say why it does not run.
    }
    return std::nullopt;
}

} // namespace opscope
