#include "quantize/calibration/layer_rounding.h"

#include "base/error.h"
#include "quantize/calibration/range_search.h"

#include <algorithm>
#include <cmath>

namespace opscope::quantize {
namespace {

/// One way to round a layer.
struct Rounding {
    std::vector<QuantParams> grids;
    std::vector<float> steps;      ///< As rows.
    std::vector<float> meanErrors; ///< By row, what a corrected bias takes away. Empty to leave the bias.
    double error = 0;              ///< On exact inputs.
    double noise = 0;              ///< What it passes on of the inputs' rounding.
};

class LayerRounder {
public:
    LayerRounder(const Graph& graph, const Layer& layer, const LayerSetting& setting, Methods methods,
                 const Progress& progress)
        : m_layer(layer), m_setting(setting), m_moments(setting.moments), m_shape(m_moments.shape()),
          m_methods(methods), m_progress(progress), m_dims(graph.values[layer.weights].constant->dims()),
          m_weights(m_shape.toRows(graph.values[layer.weights].constant->floats())),
          m_bias(layer.bias == noId ? std::vector<float>() : graph.values[layer.bias].constant->floats()) {
        if (!std::ranges::all_of(m_weights, [](float weight) { return std::isfinite(weight); }))
            throw Error(Text::tr("The weights `%1` have an element that is not finite, which no grid can hold."),
                        graph.values[layer.weights].name);
        m_bias.resize(m_shape.rows());
        m_methods.correctsBiases = methods.correctsBiases && layer.takesBias;
        for (int64_t channel = 0; channel < m_shape.inputChannels(); ++channel) {
            m_factors.insert(m_factors.end(), m_shape.taps, setting.inputFactors[channel]);
            m_noise.insert(m_noise.end(), m_shape.taps, setting.inputNoise[channel]);
        }
    }

    LayerNumbers run() const {
        const std::vector<Range> extremes = extremesOfGrids();
        Rounding best = nearest(gridsFor(extremes));
        if (m_moments.count() == 0 || !(m_methods.compensatesRounding || m_methods.correctsBiases))
            return numbersOf(std::move(best));
        measure(best);
        bool allowsForNoise = false;
        if (m_methods.compensatesRounding) {
            const bool clips = m_methods.clipsRanges && !m_layer.form.isPerChannel;
            Rounding other = compensated(clips ? gridsFor({clippedRange(extremes[0])}) : best.grids);
            measure(other);
            if (other.error + other.noise < best.error + best.noise) {
                allowsForNoise = other.error > best.error;
                best = std::move(other);
            }
        }
        LayerNumbers numbers = numbersOf(std::move(best));
        numbers.allowsForInputNoise = allowsForNoise;
        return numbers;
    }

private:
    std::span<const float> weightsOf(int64_t row) const {
        return std::span(m_weights).subspan(row * m_shape.columns(), m_shape.columns());
    }

    /// Among the columns of all groups.
    int64_t firstColumnOf(int64_t row) const { return m_shape.firstInput(row) * m_shape.taps; }

    std::vector<Range> extremesOfGrids() const {
        std::vector<Range> ranges(m_layer.form.isPerChannel ? m_shape.rows() : 1);
        for (int64_t row = 0; row < m_shape.rows(); ++row) {
            Range range = ranges[row % ranges.size()];
            for (const float weight : weightsOf(row))
                range = {std::min(range.lowest, weight), std::max(range.highest, weight)};
            ranges[row % ranges.size()] = range;
        }
        return ranges;
    }

    std::vector<QuantParams> gridsFor(const std::vector<Range>& ranges) const {
        std::vector<QuantParams> grids(ranges.size());
        std::ranges::transform(ranges, grids.begin(), [&](Range range) { return gridFor(range, m_layer.form); });
        // Half of an int32 is left for the sum of the products and for the correction.
        for (int64_t row = 0; row < m_shape.rows() && m_setting.inputScale > 0; ++row) {
            float& scale = grids[row % grids.size()].scale;
            if (const float needed = std::abs(m_bias[row]) / m_setting.inputScale / 0x1p30F; std::isfinite(needed))
                scale = std::max(scale, needed);
        }
        return grids;
    }

    /// A huge weight on an input that hardly varies need not take the grid from all the others.
    Range clippedRange(Range extremes) const {
        const double meanShare = m_methods.correctsBiases ? 1 / m_moments.count() : 1;
        std::vector<double> energies;
        energies.reserve(m_factors.size());
        for (size_t column = 0; column < m_factors.size(); ++column)
            energies.push_back((m_moments.variances()[column] + meanShare * std::pow(m_moments.means()[column], 2)) *
                               std::pow(m_factors[column], 2));
        std::vector<double> sorted = energies;
        std::ranges::nth_element(sorted, sorted.begin() + std::ssize(sorted) / 2);
        const double least = 1e-5 * sorted[sorted.size() / 2];

        RangeSearch search(extremes);
        // Most weights are too small for any range to clip.
        const Range safe = {extremes.lowest / 20, extremes.highest / 20};
        for (int64_t row = 0; row < m_shape.rows(); ++row) {
            const double* energy = &energies[firstColumnOf(row)];
            double all = 0;
            for (const float weight : weightsOf(row)) {
                const double cost = m_setting.rowCosts[row] * (*energy++ + least);
                all += cost;
                if (weight < safe.lowest || weight > safe.highest)
                    search.addClippable(weight, cost);
            }
            search.addRounded(all);
        }
        return search.best(m_layer.form);
    }

    Rounding nearest(std::vector<QuantParams> grids) const {
        Rounding result{std::move(grids), m_weights};
        const int64_t rows = std::ssize(result.grids);
        const int64_t columns = std::ssize(m_weights) / rows;
        roundToSteps(stepLimits(result.grids), {result.steps.data(), rows, columns, columns});
        return result;
    }

    StepLimits stepLimits(std::span<const QuantParams> grids) const {
        return {grids, static_cast<float>(m_layer.form.lowestStep()), static_cast<float>(m_layer.form.highestStep())};
    }

    Rounding compensated(std::vector<QuantParams> grids) const {
        Rounding result{std::move(grids), m_weights};
        const int64_t columns = m_shape.columns();
        for (const InputMoments::Block& block : m_moments.blocks()) {
            m_progress.throwIfCancelled();
            const auto partOf = [&](const std::vector<float>& all) {
                return std::span(all).subspan(block.first, block.size);
            };
            const int64_t row = block.first / columns * m_shape.outputs;
            const std::span<const QuantParams> all = result.grids;
            roundWithCompensation(
                {.products = block.products.data(),
                 .count = m_moments.count(),
                 .shiftedMeans = partOf(m_moments.shiftedMeans()),
                 .means = m_methods.correctsBiases ? std::span<const float>() : partOf(m_moments.means()),
                 .factors = partOf(m_factors),
                 .noise = partOf(m_noise)},
                stepLimits(m_layer.form.isPerChannel ? all.subspan(row, m_shape.outputs) : all),
                {&result.steps[row * columns + block.first % columns], m_shape.outputs, block.size, columns});
        }
        return result;
    }

    /// Finds its errors, and whether correcting the bias lowers them.
    void measure(Rounding& rounding) const {
        const int64_t columns = m_shape.columns();
        std::vector<float> errors(m_weights.size()); // For inputs without their factors.
        std::vector<float> meanErrors;
        for (int64_t row = 0; row < m_shape.rows(); ++row) {
            const QuantParams grid = rounding.grids[row % rounding.grids.size()];
            const int64_t first = firstColumnOf(row);
            double mean = 0;
            double noise = 0;
            for (int64_t column = 0, at = row * columns; column < columns; ++column, ++at) {
                const float weight = (rounding.steps[at] - static_cast<float>(grid.zeroPoint)) * grid.scale;
                errors[at] = (weight - m_weights[at]) * m_factors[first + column];
                mean += errors[at] * m_moments.means()[first + column];
                noise += weight * weight * m_noise[first + column];
            }
            meanErrors.push_back(static_cast<float>(mean));
            rounding.noise += m_setting.rowCosts[row] * noise;
        }

        const ConstMatrix patches = m_moments.heldOut();
        std::vector<float> results(m_shape.rows() * patches.columns);
        for (int64_t row = 0; row < m_shape.rows() && !results.empty(); row += m_shape.outputs)
            multiply({&errors[row * columns], m_shape.outputs, columns, columns},
                     {patches.data + firstColumnOf(row) * patches.stride, columns, patches.columns, patches.stride},
                     {&results[row * patches.columns], m_shape.outputs, patches.columns, patches.columns});
        double corrected = 0;
        for (size_t at = 0; at < results.size(); ++at) {
            const size_t row = at / patches.columns;
            const double cost = m_setting.rowCosts[row] / static_cast<double>(patches.columns);
            rounding.error += cost * std::pow(results[at], 2);
            corrected += cost * std::pow(results[at] - meanErrors[row], 2);
        }
        if (m_methods.correctsBiases && corrected < rounding.error) {
            rounding.error = corrected;
            rounding.meanErrors = std::move(meanErrors);
        }
    }

    LayerNumbers numbersOf(Rounding rounding) const {
        const std::vector<float> steps = m_shape.fromRows(std::move(rounding.steps));
        const size_t width = elementBits(m_layer.form.type) / 8;
        Bytes bytes(steps.size() * width, '\0');
        char* byte = bytes.data();
        for (const float step : steps) {
            for (size_t place = 0; place < width; ++place)
                *byte++ = static_cast<char>(static_cast<int32_t>(step) >> (8 * place));
        }
        LayerNumbers numbers{
            {Tensor::fromBytes(m_layer.form.type, m_dims, std::move(bytes)), std::move(rounding.grids), m_layer.axis}};
        if (!rounding.meanErrors.empty()) {
            std::vector<float> bias(m_bias.size());
            std::ranges::transform(m_bias, rounding.meanErrors, bias.begin(), std::minus());
            numbers.bias = Tensor::fromFloats({std::ssize(bias)}, bias);
        }
        return numbers;
    }

    const Layer& m_layer;
    const LayerSetting& m_setting;
    const InputMoments& m_moments;
    const LayerShape& m_shape;
    Methods m_methods;
    const Progress& m_progress;
    Dims m_dims;
    std::vector<float> m_weights; ///< As rows.
    std::vector<float> m_bias;
    std::vector<float> m_factors; ///< By column.
    std::vector<float> m_noise;   ///< Likewise.
};

} // namespace

LayerNumbers roundLayer(const Graph& graph, const Layer& layer, const LayerSetting& setting, Methods methods,
                        const Progress& progress) {
    return LayerRounder(graph, layer, setting, methods, progress).run();
}

} // namespace opscope::quantize
