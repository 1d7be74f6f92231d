#include "run/compare/output_figures.h"

#include "run/compare/probe.h"
#include "run/comparison.h"

#include <algorithm>

namespace opscope::compare {
namespace {

/// How many classes a tensor has scores for: it is a batch of lists, or one list. Otherwise 0.
int64_t classCountOf(const Tensor& tensor) {
    Dims dims = tensor.dims();
    if (dims.size() > 1)
        dims.erase(dims.begin());
    std::erase(dims, 1);
    return dims.size() == 1 && isFloating(tensor.type()) ? dims[0] : 0;
}

} // namespace

Alignment outputAlignment(const Sides& sides, const Stores& stores, const CompareOptions& options,
                          const PortPair& outputs) {
    const auto typeOf = [&](size_t side) {
        const Tensor& tensor = stores[side].raw(outputs.values[side]);
        return ValueType::tensor(tensor.type(), tensor.dims());
    };
    return portAlignment(sides, options, outputs.values, {typeOf(sideA), typeOf(sideB)}).value_or(Alignment());
}

OutputFigures::OutputFigures(const Sides& sides, const PortPairs& ports, std::vector<ValuePair> pairs)
    : m_sides(sides), m_ports(ports), m_pairs(std::move(pairs)) {
    for (const PortPair& port : ports.pairs)
        m_tallies.push_back({{{sides[sideA].nameOf(port.values[sideA]), sides[sideB].nameOf(port.values[sideB])}}});
}

void OutputFigures::add(const Stores& stores) {
    for (size_t i = 0; i < m_pairs.size(); ++i) {
        const ValuePair& pair = m_pairs[i];
        Tally& tally = m_tallies[i];
        if (!stores[sideA].has(pair.a) || !stores[sideB].has(pair.b))
            continue;
        const Tensor expected = expectedOf(m_sides, stores, pair).loaded();
        const Tensor actual = actualOf(m_sides, stores, pair, stores[sideB].raw(pair.b)).loaded();
        tally.isSeen = true;
        tally.output.total.add(deviationOf(expected, actual));
        const int64_t classes = classCountOf(stores[sideA].real(pair.a));
        if (classes == 0 || expected.count() != actual.count())
            continue;
        const std::vector<float> ones = expected.floats();
        const std::vector<float> others = actual.floats();
        for (int64_t row = 0; row < expected.count(); row += classes) {
            const auto choiceIn = [&](const std::vector<float>& scores) {
                return std::max_element(scores.begin() + row, scores.begin() + row + classes) - scores.begin();
            };
            ++tally.choices;
            tally.sameChoices += choiceIn(ones) == choiceIn(others) ? 1 : 0;
        }
    }
}

std::vector<ComparedOutput> OutputFigures::outputs() const {
    std::vector<ComparedOutput> outputs;
    for (const Tally& tally : m_tallies) {
        if (!tally.isSeen)
            continue;
        outputs.push_back(tally.output);
        if (tally.choices > 0)
            outputs.back().topOneAgreement =
                static_cast<double>(tally.sameChoices) / static_cast<double>(tally.choices);
    }
    return outputs;
}

bool OutputFigures::exceedTolerance(const Stores& stores, const Progress& progress, WorkerLimits limits) const {
    Tensors expected;
    Tensors actual;
    for (const ValuePair& pair : m_pairs) {
        const bool isSeen = stores[sideA].has(pair.a) && stores[sideB].has(pair.b);
        expected.push_back(isSeen ? expectedOf(m_sides, stores, pair).loaded() : Tensor());
        actual.push_back(isSeen ? actualOf(m_sides, stores, pair, stores[sideB].raw(pair.b)).loaded() : Tensor());
    }
    const bool isHalf = m_sides[sideA].usesHalfFloats();
    Comparison comparison(std::vector(
        m_pairs.size(), OutputRule{.mustRespond = false, .tolerance = isHalf ? halfFloatTolerance : defaultTolerance}));
    comparison.add({}, expected, actual);
    const Runnable& runnable = *m_sides[sideB].runnable;
    Runner twin(progress, limits);
    for (int round = 0; isWorthJittering(round, comparison.excess(0)); ++round) {
        const Jitter jitter{round, isHalf};
        Tensors inputs;
        for (const ValueId input : m_sides[sideB].graph.inputs)
            inputs.push_back(jitteredInput(stores[sideB].raw(input), jitter, inputs.size()));
        try {
            twin.load(runnable, {}, jittered(runnable.model(), jitter));
            const Tensors results = twin.run(inputs);
            Tensors moved;
            for (size_t i = 0; i < m_pairs.size(); ++i)
                moved.push_back(actual[i].type() == ElementType::Undefined
                                    ? Tensor()
                                    : actualOf(m_sides, stores, m_pairs[i], results[m_ports.pairs[i].places[sideB]]));
            comparison.addNoise(0, actual, moved);
        } catch (const RunFailure&) {
            break;
        }
    }
    return comparison.excess(0) > 1;
}

} // namespace opscope::compare
