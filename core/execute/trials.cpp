#include "execute/trials.h"

#include "execute/comparison.h"

#include <QFloat16>

#include <array>
#include <cmath>
#include <random>

namespace opscope {
namespace {

struct Range {
    double low;
    double high;
};

constexpr std::array ranges = {
    Range{-2, 2},       // Normalised data.
    Range{0.05, 0.95},  // For logarithms, roots and divisions.
    Range{0, 255},      // For a model that scales pixels itself.
    Range{-0.02, 0.02}, // For one that saturates.
};

constexpr Range settingRange{0.8, 1.2};

constexpr int64_t mostInputElements = int64_t{1} << 29;

/// Values from 0 to 1. Noise alone averages out in a deep network, and leaves its output almost the same for every
/// seed. So anything like an image is half noise and half coarse patches, a few along each axis.
std::vector<double> unitValues(const Dims& dims, std::mt19937& random) {
    constexpr int64_t patchesPerAxis = 3;
    // Not a standard distribution, whose values differ between libraries.
    const auto draw = [&] { return std::ldexp(static_cast<double>(random()), -32); };
    std::vector<double> values(elementCount(dims));
    std::ranges::generate(values, draw);
    if (dims.size() < 3)
        return values;

    Dims patchDims = dims;
    for (int64_t& size : patchDims)
        size = std::min(size, patchesPerAxis);
    std::vector<double> patches(elementCount(patchDims));
    std::ranges::generate(patches, draw);
    const Dims strides = stridesOf(dims);
    for (int64_t i = 0; i < std::ssize(values); ++i) {
        int64_t patch = 0;
        for (size_t axis = 0; axis < dims.size(); ++axis)
            patch = patch * patchDims[axis] + i / strides[axis] % dims[axis] * patchDims[axis] / dims[axis];
        values[i] = (values[i] + patches[patch]) / 2;
    }
    return values;
}

template <typename Number, typename Convert>
Tensor tensorOf(const InputSpec& spec, const std::vector<double>& units, Convert convert) {
    std::vector<Number> numbers(units.size());
    std::ranges::transform(units, numbers.begin(), [&](double unit) { return static_cast<Number>(convert(unit)); });
    return Tensor::fromBytes(spec.type, spec.dims,
                             {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)});
}

Tensor seededInput(const InputSpec& spec, Range range, std::mt19937& random) {
    if (elementCount(spec.dims) >= mostInputElements)
        throw RunFailure(Text::tr("an input of shape %1 is too large"), spec.dims);
    const std::vector<double> units = unitValues(spec.dims, random);
    const auto byte = [](double unit) { return static_cast<int>(unit * 256); };
    const auto real = [&](double unit) {
        return spec.grid ? spec.grid->scale * static_cast<float>(byte(unit) - spec.grid->zeroPoint)
                         : static_cast<float>(range.low + unit * (range.high - range.low));
    };
    // Wider integers are indices and masks, for which 0 and 1 are nearly always valid.
    const auto bit = [](double unit) { return unit >= 0.5; };
    switch (spec.type) {
    case ElementType::Float32:
        return tensorOf<float>(spec, units, real);
    case ElementType::Float64:
        return tensorOf<double>(spec, units, real);
    case ElementType::Float16:
        return tensorOf<qfloat16>(spec, units, real);
    case ElementType::UInt8:
    case ElementType::Int8:
        return tensorOf<uint8_t>(spec, units, byte);
    case ElementType::Bool:
        return tensorOf<uint8_t>(spec, units, bit);
    case ElementType::Int32:
        return tensorOf<int32_t>(spec, units, bit);
    case ElementType::Int64:
        return tensorOf<int64_t>(spec, units, bit);
    default:
        throw RunFailure(Text::tr("no test values can be made for a %1 input"), elementName(spec.type));
    }
}

/// How many outputs are not finite, and then how many do not respond. Fewer is better.
std::pair<int, int> flawsOf(const Graph& graph, const std::vector<Trial>& trials) {
    std::pair flaws(0, 0);
    for (size_t i = 0; i < graph.outputs.size(); ++i) {
        const Tensor& first = trials.front().outputs[i];
        const Tensor& second = trials.back().outputs[i];
        if (graph.values[graph.outputs[i]].constant || first.type() == ElementType::Undefined)
            continue;
        flaws.first += !isFinite(first) || !isFinite(second);
        flaws.second += !responds(first, second);
    }
    return flaws;
}

} // namespace

std::vector<Trial> runTrials(Worker& worker, const Document& document, const std::vector<InputSpec>& inputs) {
    const Graph& graph = document.working.main();
    DocumentRunner runner(worker, document);
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a check must give the same answer each time.
    std::vector<Trial> best;
    std::pair<int, int> fewestFlaws;
    for (const Range range : ranges) {
        std::vector<Trial> trials(2);
        for (Trial& trial : trials) {
            for (const InputSpec& input : inputs)
                trial.inputs.push_back(seededInput(input, input.isSetting ? settingRange : range, random));
            trial.outputs = runner.run(trial.inputs);
        }
        if (const auto flaws = flawsOf(graph, trials); best.empty() || flaws < fewestFlaws) {
            best = std::move(trials);
            fewestFlaws = flaws;
        }
        if (fewestFlaws == std::pair(0, 0))
            break;
    }
    return best;
}

} // namespace opscope
