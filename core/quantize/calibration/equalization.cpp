// A grid's noise is the square of its reach times the cost of an error in all that it holds. With a norm in place of
// the largest element, the sum over all grids is smooth, and convex in the logarithms of the factors. Each round moves
// every factor by the ratio of the terms that want it larger to those that want it smaller.
#include "quantize/calibration/equalization.h"

#include <algorithm>
#include <numeric>

namespace opscope::quantize {
namespace {

constexpr int solverRounds = 30;
/// A term varies with a factor to the power of 10 at most, so a step of 1/10 would balance a lone one.
constexpr double solverStep = 0.07;
constexpr double largestFactor = 1000;
/// How much of the noise of rounding to the nearest is left after compensation.
constexpr double compensatedShare = 0.1;

double eighthPower(double number) {
    number *= number;
    number *= number;
    return number * number;
}

/// From a sum of eighth powers.
double squaredNorm(double sum) {
    return std::sqrt(std::sqrt(sum));
}

double squaredSteps(GridForm form) {
    return std::pow(static_cast<double>(form.highestStep()) - form.lowestStep(), 2);
}

/// For each channel, the squared size that a typical one would have with its sensitivity. Other data may bring
/// out a channel that was quiet on the samples, and its sensitivity tells how loud the model expects it to be.
std::vector<double> typicalSquares(const std::vector<double>& squares, const std::vector<double>& sensitivities) {
    std::vector<double> effects(squares.size());
    std::ranges::transform(squares, sensitivities, effects.begin(), std::multiplies());
    std::ranges::nth_element(effects, effects.begin() + std::ssize(effects) / 2);
    const double typical = effects[effects.size() / 2];
    const double largest = std::ranges::max(squares);
    std::ranges::transform(sensitivities, effects.begin(),
                           [=](double each) { return each > 0 ? std::min(typical / each, largest) : largest; });
    return effects;
}

struct Pulls {
    std::vector<double> down;
    std::vector<double> up;
    double noise = 0; ///< The sum of the terms.
};

class ActivationTerm {
public:
    ActivationTerm(const Activation& activation, const Observations& seen, const Sensitivities& sensitivities,
                   const FactorClasses& classes) {
        Range all = activation.covers;
        for (const ValueId value : activation.values) {
            all = hull(all, seen.values[value]->extremes());
            add(value, seen.values[value]->channels(), sensitivities[value], classes);
        }
        const double reach = std::max(-all.lowest, all.highest);
        const double sides = activation.form.isSymmetric || reach == 0 ? 2 : (double{all.highest} - all.lowest) / reach;
        for (Channel& channel : m_channels)
            channel.cost *= sides * sides / squaredSteps(activation.form);
    }

    void pull(const std::vector<double>& factors, Pulls& pulls) const {
        double powers = 0;
        double cost = 0;
        for (const Channel& channel : m_channels) {
            powers += eighthPower(channel.reach * factors[channel.factor]);
            cost += channel.cost / std::pow(factors[channel.factor], 2);
        }
        if (!(powers > 0) || !std::isfinite(powers))
            return;
        const double reach = squaredNorm(powers);
        pulls.noise += reach * cost;
        for (const Channel& channel : m_channels) {
            pulls.down[channel.factor] +=
                reach * cost * (eighthPower(channel.reach * factors[channel.factor]) / powers);
            pulls.up[channel.factor] += reach * channel.cost / std::pow(factors[channel.factor], 2);
        }
    }

private:
    struct Channel {
        int32_t factor = 0;
        double reach = 0;
        double cost = 0;
    };

    void add(ValueId value, const std::vector<ChannelStatistics>& channels, const std::vector<double>& sensitivities,
             const FactorClasses& classes) {
        constexpr double leastActiveShare = 0.05;
        std::vector<double> squares;
        squares.reserve(channels.size());
        for (const ChannelStatistics& channel : channels)
            squares.push_back(std::pow(std::max(-channel.extremes.lowest, channel.extremes.highest), 2));
        const std::vector<double> typical = typicalSquares(squares, sensitivities);
        for (size_t index = 0; index < channels.size(); ++index)
            m_channels.push_back({classes.at(value, index), std::sqrt(squares[index]) + std::sqrt(typical[index]),
                                  sensitivities[index] * (channels[index].activeShare() + leastActiveShare)});
    }

    std::vector<Channel> m_channels;
};

class LayerTerm {
public:
    LayerTerm(const Graph& graph, const Layer& layer, const InputMoments& moments, const Sensitivities& sensitivities,
              const FactorClasses& classes)
        : m_shape(moments.shape()), m_isPerChannel(layer.form.isPerChannel) {
        const Node& node = graph.nodes[layer.node];
        const double unit = notePeaks(*graph.values[layer.weights].constant);
        const std::vector<double>& after = sensitivities[node.output(0)];
        for (int64_t row = 0; row < m_shape.rows(); ++row) {
            m_rowClasses.push_back(classes.at(node.output(0), row));
            m_rowCosts.push_back(after[row % after.size()] * 4 * unit * unit * compensatedShare /
                                 squaredSteps(layer.form));
        }
        for (int64_t channel = 0; channel < m_shape.inputChannels(); ++channel)
            m_inputClasses.push_back(classes.at(node.input(0), channel));
        noteEnergies(moments, sensitivities[node.input(0)]);
    }

    void pull(const std::vector<double>& factors, Pulls& pulls) const {
        // The weights of an input channel are divided by its factor.
        std::vector<double> inverses;
        std::vector<double> groupEnergies(m_shape.groups);
        for (size_t channel = 0; channel < m_energies.size(); ++channel) {
            inverses.push_back(1 / eighthPower(factors[m_inputClasses[channel]]));
            groupEnergies[channel / m_shape.inputs] += energyOf(channel, factors);
        }
        std::vector<double> powers; // Of each row's weights.
        std::vector<double> costs;
        for (int64_t row = 0; row < m_shape.rows(); ++row) {
            const double factor = factors[m_rowClasses[row]];
            const float* peaks = &m_peaks[row * m_shape.inputs];
            powers.push_back(eighthPower(factor) * std::transform_reduce(peaks, peaks + m_shape.inputs,
                                                                         &inverses[m_shape.firstInput(row)], 0.0));
            costs.push_back(m_rowCosts[row] / factor / factor * groupEnergies[row / m_shape.outputs]);
        }
        const double allPowers = std::reduce(powers.begin(), powers.end());
        const double allCosts = std::reduce(costs.begin(), costs.end());

        std::vector<double> groupNoise(m_shape.groups);
        std::vector<double> peakShares(m_energies.size());
        for (int64_t row = 0; row < m_shape.rows(); ++row) {
            const double gridPowers = m_isPerChannel ? powers[row] : allPowers;
            const double reach = squaredNorm(gridPowers);
            const double share = reach * (m_isPerChannel ? costs[row] : allCosts) / gridPowers;
            groupNoise[row / m_shape.outputs] += reach * costs[row];
            pulls.noise += reach * costs[row];
            // A grid of a row's own follows the row's factor.
            if (!m_isPerChannel) {
                pulls.down[m_rowClasses[row]] += share * powers[row];
                pulls.up[m_rowClasses[row]] += reach * costs[row];
            }
            const double scaled = share * eighthPower(factors[m_rowClasses[row]]);
            double* shares = &peakShares[m_shape.firstInput(row)];
            const float* peaks = &m_peaks[row * m_shape.inputs];
            for (int64_t input = 0; input < m_shape.inputs; ++input)
                shares[input] += scaled * peaks[input];
        }
        for (size_t channel = 0; channel < m_energies.size() && !(m_isPerChannel && m_shape.inputs == 1); ++channel) {
            const size_t group = channel / m_shape.inputs;
            pulls.down[m_inputClasses[channel]] +=
                groupNoise[group] * (energyOf(channel, factors) / groupEnergies[group]);
            pulls.up[m_inputClasses[channel]] += peakShares[channel] * inverses[channel];
        }
    }

private:
    double energyOf(size_t channel, const std::vector<double>& factors) const {
        return m_energies[channel] * std::pow(factors[m_inputClasses[channel]], 2);
    }

    /// Returns the unit that they are in.
    double notePeaks(const Tensor& stored) {
        constexpr double smallestShare = 2e-5; // Its eighth power is still a normal float.
        const std::vector<float> weights = m_shape.toRows(stored.floats());
        m_peaks.resize(weights.size() / m_shape.taps);
        const float* weight = weights.data();
        for (float& peak : m_peaks) {
            for (int64_t tap = 0; tap < m_shape.taps; ++tap)
                peak = std::max(peak, std::abs(*weight++));
        }
        const double unit = std::clamp(std::ranges::max(m_peaks), 1e-30F, 1e30F);
        for (float& peak : m_peaks)
            peak = static_cast<float>(eighthPower(std::clamp(peak / unit, smallestShare, 1.0)));
        return unit;
    }

    void noteEnergies(const InputMoments& moments, const std::vector<double>& sensitivities) {
        constexpr double meanShare = 0.1; // The bias makes up for most of the error that the means bring.
        constexpr double typicalShare = 0.02;
        m_energies.assign(m_shape.inputChannels(), 1e-30);
        for (size_t column = 0; column < moments.means().size() && moments.count() > 0; ++column)
            m_energies[column / m_shape.taps] +=
                moments.variances()[column] + meanShare * std::pow(moments.means()[column], 2);
        if (sensitivities.size() == m_energies.size())
            std::ranges::transform(m_energies, typicalSquares(m_energies, sensitivities), m_energies.begin(),
                                   [](double own, double typical) { return own + typicalShare * typical; });
    }

    LayerShape m_shape;
    bool m_isPerChannel;
    std::vector<float> m_peaks; ///< By row and input channel, the eighth power of the largest weight.
    std::vector<int32_t> m_rowClasses;
    std::vector<double> m_rowCosts;
    std::vector<int32_t> m_inputClasses;
    std::vector<double> m_energies; ///< By input channel.
};

class Equalizer {
public:
    /// The terms that no factor changes count only for the total noise.
    Equalizer(const Graph& graph, const Plan& plan, const Observations& seen, const Sensitivities& sensitivities,
              bool takesAllTerms, const Progress& progress)
        : classes(graph, plan, seen.flow), m_progress(progress) {
        const auto counts = [&](ValueId value) { return takesAllTerms || !classes.values[value].empty(); };
        for (const Activation& activation : plan.activations) {
            if (std::ranges::any_of(activation.values, counts))
                m_activations.emplace_back(activation, seen, sensitivities, classes);
        }
        for (size_t index = 0; index < plan.layers.size(); ++index) {
            progress.throwIfCancelled();
            const Node& node = graph.nodes[plan.layers[index].node];
            if (counts(node.input(0)) || counts(node.output(0)))
                m_layers.emplace_back(graph, plan.layers[index], seen.layers[index], sensitivities, classes);
        }
    }

    Pulls pullsAt(const std::vector<double>& factors) const {
        m_progress.throwIfCancelled();
        Pulls pulls{std::vector<double>(factors.size()), std::vector<double>(factors.size())};
        for (const ActivationTerm& term : m_activations)
            term.pull(factors, pulls);
        for (const LayerTerm& term : m_layers)
            term.pull(factors, pulls);
        return pulls;
    }

    /// By class.
    std::vector<double> balance() const {
        std::vector<double> factors(classes.count, 1);
        for (int round = 0; round < solverRounds; ++round) {
            m_progress.report(Text::tr("Equalizing"), static_cast<double>(round) / solverRounds);
            const Pulls pulls = pullsAt(factors);
            for (size_t index = FactorClasses::fixed + 1; index < factors.size(); ++index) {
                if (const double ratio = pulls.up[index] / pulls.down[index]; ratio > 0 && std::isfinite(ratio))
                    factors[index] =
                        std::clamp(factors[index] * std::pow(ratio, solverStep), 1 / largestFactor, largestFactor);
            }
        }
        return factors;
    }

    const FactorClasses classes;

private:
    const Progress& m_progress;
    std::vector<ActivationTerm> m_activations;
    std::vector<LayerTerm> m_layers;
};

} // namespace

std::vector<double> equalizingGains(const Graph& graph, const Plan& plan, const Observations& seen,
                                    const Sensitivities& sensitivities, const std::vector<ValueId>& values,
                                    const Progress& progress) {
    const Equalizer equalizer(graph, plan, seen, sensitivities, true, progress);
    const std::vector<double> best = equalizer.balance();
    const double least = equalizer.pullsAt(best).noise;
    std::vector<double> gains;
    for (const ValueId value : values) {
        std::vector<double> factors = best;
        for (const int32_t each : equalizer.classes.values[value])
            factors[each] = 1;
        gains.push_back(least > 0 ? equalizer.pullsAt(factors).noise / least - 1 : 0);
    }
    return gains;
}

ChannelFactors equalizingFactors(const Graph& graph, const Plan& plan, const Observations& seen,
                                 const Sensitivities& sensitivities, const Progress& progress) {
    const Equalizer equalizer(graph, plan, seen, sensitivities, false, progress);
    const std::vector<double> factors = equalizer.balance();
    ChannelFactors result(graph.values.size());
    for (size_t value = 0; value < result.size(); ++value) {
        for (const int32_t each : equalizer.classes.values[value])
            result[value].push_back(static_cast<float>(factors[each]));
        if (std::ranges::all_of(result[value], [](float factor) { return factor == 1; }))
            result[value].clear();
    }
    return result;
}

} // namespace opscope::quantize
