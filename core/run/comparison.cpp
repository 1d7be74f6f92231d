#include "run/comparison.h"

#include "base/text.h"
#include "ir/tensor_moves.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace opscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
/// Two honest ways of rounding may lie this many times as far apart as the few that were tried.
constexpr double noiseFactor = 8;
/// Inputs that a model was not made for can leave nothing of an output but noise, and then its error tells nothing.
constexpr double chaoticNoise = 1e-3;
/// An output must move this many times its tolerance when the inputs change.
constexpr double responseFactor = 20;
/// Quantized outputs have few steps to move by, so they must move this many times the error that was seen.
constexpr double quantizedResponseFactor = 4;
/// A channel of fewer values may be small by chance, so it counts as no smaller than a tenth of the others are.
constexpr int64_t minChannelValues = 8;
constexpr int64_t maxSampleElements = 1 << 18;

/// Evenly spread elements, enough to tell whether an output moves.
Tensor sampleOf(const Tensor& tensor) {
    if (tensor.count() <= maxSampleElements || elementBits(tensor.type()) < 8)
        return tensor;
    const int64_t stride = (tensor.count() / maxSampleElements + 1) | 1;
    const int64_t width = byteCount(tensor.type(), 1);
    const Tensor loaded = tensor.loaded();
    Bytes bytes(tensor.count() / stride * width, '\0');
    for (int64_t at = 0; at < std::ssize(bytes); at += width)
        loaded.read(at * stride, {&bytes[at], static_cast<size_t>(width)});
    return Tensor::fromBytes(tensor.type(), {tensor.count() / stride}, std::move(bytes));
}

/// Of as many elements as both have: an output's length may depend on the values too.
double changeBetween(const Tensor& first, const Tensor& second) {
    const auto start = [count = std::min(first.count(), second.count())](const Tensor& tensor) {
        return tensor.count() == count ? tensor.reshaped({count})
                                       : sliced(tensor.reshaped({tensor.count()}), 0, 0, count);
    };
    if (first.count() != second.count() && elementBits(first.type()) < 8)
        return 0;
    return differenceOf(start(first), start(second)).whole.gap;
}

/// Detection heads come as [N, boxes, fields] or [N, fields, boxes], and the fields are the fewer.
size_t channelAxis(const Dims& dims, bool channelsFirst) {
    const bool second = dims.size() == 3 ? dims[1] > 1 && dims[1] < dims[2] : dims.size() > 3 && channelsFirst;
    return second ? 1 : std::max<size_t>(dims.size(), 1) - 1;
}

double ratio(double gap, double magnitude) {
    return gap == 0 ? 0 : gap / std::max(magnitude, std::numeric_limits<double>::min());
}

/// An output that is zero throughout has no magnitude of its own.
double relative(double gap, double magnitude) {
    return gap / (magnitude > 0 ? magnitude : 1);
}

double stepsOf(const OutputRule& rule, double gap) {
    return std::round(gap / rule.step * 10) / 10;
}

/// How far a tie may move each channel of an axis, judged by those that the measured rounding has happened to reach.
std::vector<double> tieAllowances(const OutputRule& rule, const std::optional<Difference>& noise, size_t axis,
                                  const std::vector<double>& peaks) {
    std::vector<double> allowed(peaks.size());
    if (!rule.roundsTiesApart || !noise)
        return allowed;
    const double farthest = noise->whole.gap;
    if (rule.tieStep > 0) {
        std::ranges::fill(allowed, farthest > rule.tieStep / 2 ? farthest + 1.01 * rule.tieStep : 0);
        return allowed;
    }
    // The channels may have different units, so a move counts for another only in proportion.
    double share = 0;
    for (size_t channel = 0; channel < peaks.size(); ++channel)
        share = std::max(share, peaks[channel] > 0 ? noise->channels[axis][channel].gap / peaks[channel] : 0);
    for (size_t channel = 0; channel < peaks.size(); ++channel)
        allowed[channel] = 2 * std::min(farthest, share * peaks[channel]);
    return allowed;
}

} // namespace

Comparison::Comparison(std::vector<OutputRule> rules) {
    for (OutputRule& rule : rules)
        m_outputs.push_back({std::move(rule)});
}

size_t Comparison::add(Label label, const std::vector<Tensor>& expected, const std::vector<Tensor>& actual) {
    const size_t trial = m_labels.size();
    m_labels.push_back(std::move(label));
    for (size_t i = 0; i < m_outputs.size(); ++i) {
        Output& output = m_outputs[i];
        Observation& seen = output.trials.emplace_back();
        seen.isNumeric = expected[i].type() != ElementType::Undefined && actual[i].type() != ElementType::Undefined;
        if (!seen.isNumeric)
            continue;
        seen.error = differenceOf(expected[i], actual[i]);
        seen.isExact = !isFloating(expected[i].type()) && !isFloating(actual[i].type()) && output.rule.step == 0 &&
                       !output.rule.isGiven;
        if (!output.rule.mustRespond)
            continue;
        const Tensor sample = sampleOf(expected[i]);
        // At other sizes the same values lie at other places. Only a length responds to sizes.
        if (output.lastSample && (seen.isExact || m_labels[output.lastSampled].sizes == m_labels[trial].sizes)) {
            seen.change = changeBetween(*output.lastSample, sample);
            seen.changedFrom = output.lastSampled;
        }
        if (!output.lastSample || seen.error.isExpectedFinite ||
            !output.trials[output.lastSampled].error.isExpectedFinite) {
            output.lastSample = sample;
            output.lastSampled = trial;
        }
    }
    return trial;
}

void Comparison::addNoise(size_t trial, const std::vector<Tensor>& plain, const std::vector<Tensor>& jittered) {
    for (size_t i = 0; i < m_outputs.size(); ++i) {
        Observation& seen = m_outputs[i].trials[trial];
        if (!seen.isNumeric || plain[i].dims() != seen.error.dims ||
            (m_outputs[i].rule.isGiven && m_labels[trial].isOrdinary))
            continue;
        Difference noise = differenceOf(plain[i], jittered[i]);
        if (!seen.noise || noise.otherDims) {
            seen.noise = std::move(noise);
        } else if (!seen.noise->otherDims) {
            seen.noise->whole.add(noise.whole);
            seen.noise->oneSided = noise.oneSided ? noise.oneSided : seen.noise->oneSided;
            for (size_t axis = 0; axis < noise.channels.size(); ++axis) {
                for (size_t channel = 0; channel < noise.channels[axis].size(); ++channel)
                    seen.noise->channels[axis][channel].add(noise.channels[axis][channel]);
            }
        }
    }
}

/// Small inputs can leave little of an output but the rounding of larger values inside the model. So an error is set
/// against what the output is in this trial, or on ordinary values if that is more.
Spread Comparison::usual(const Output& output, size_t trial, std::optional<std::pair<size_t, size_t>> channel) const {
    Spread all;
    for (size_t other = 0; other < m_labels.size(); ++other) {
        const Difference& error = output.trials[other].error;
        if ((other != trial && !m_labels[other].isOrdinary) || error.channels.empty())
            continue;
        const Dims& dims = output.trials[trial].error.dims;
        if (!channel)
            all.add(error.whole);
        else if (error.dims.size() == dims.size() &&
                 (dims.empty() || error.dims[channel->first] == dims[channel->first]))
            all.add(error.channels[channel->first][channel->second]);
    }
    return all;
}

std::vector<double> Comparison::magnitudes(const Output& output, size_t trial, size_t axis) const {
    const Difference& error = output.trials[trial].error;
    std::vector<double> peaks(error.channels[axis].size());
    for (size_t channel = 0; channel < peaks.size(); ++channel)
        peaks[channel] = usual(output, trial, std::pair(axis, channel)).peak;
    if (elementCount(error.dims) < std::ssize(peaks) * minChannelValues) {
        std::vector<double> sorted = peaks;
        const auto tenth = sorted.begin() + std::ssize(sorted) / 10;
        std::ranges::nth_element(sorted, tenth);
        for (double& peak : peaks)
            peak = std::max(peak, *tenth);
    }
    return peaks;
}

Comparison::Fault Comparison::valueFault(const Output& output, size_t trial) const {
    const OutputRule& rule = output.rule;
    const Observation& seen = output.trials[trial];
    const Difference& error = seen.error;
    const double peak = usual(output, trial).peak;
    const double tolerance = seen.isExact ? 0 : rule.tolerance;
    // The hundredth of a step is for the rounding of scale times value.
    const double least = std::max(roundingFloor * m_labels[trial].magnitude * std::min(peak, 1.0),
                                  rule.steps > 0 ? (rule.steps + 0.01) * rule.step : 0);
    const auto excessOf = [&](const Spread& spread, double magnitude, double noise, double tie = 0) {
        return ratio(spread.firmGap, std::max({tolerance * magnitude, noiseFactor * noise, tie, least}));
    };

    Fault fault{excessOf(error.whole, peak, seen.noise ? seen.noise->whole.gap : 0)};
    if (fault.excess > 1) {
        if (rule.steps > 0)
            fault.text = fill(Text::tr("output `%1` is off by %2 quantization steps, and the tolerance is %3"),
                              rule.name, stepsOf(rule, error.whole.gap), rule.steps);
        else if (seen.isExact)
            fault.text =
                fill(Text::tr("output `%1` holds whole numbers, and is off by %2"), rule.name, error.whole.gap);
        else
            fault.text = fill(Text::tr("output `%1` is off by %2 of its largest value, and the tolerance is %3"),
                              rule.name, errorText(relative(error.whole.gap, peak)), errorText(tolerance));
        return fault;
    }
    for (size_t axis = 0; rule.isByChannel && error.whole.firmGap > 0 && axis < error.channels.size(); ++axis) {
        const std::vector<double> peaks = magnitudes(output, trial, axis);
        const std::vector<double> ties = tieAllowances(rule, seen.noise, axis, peaks);
        for (size_t channel = 0; channel < peaks.size(); ++channel) {
            const Spread& spread = error.channels[axis][channel];
            const double excess = excessOf(spread, peaks[channel],
                                           seen.noise ? seen.noise->channels[axis][channel].gap : 0, ties[channel]);
            if (excess > std::max(fault.excess, 1.0))
                fault = {excess,
                         fill(Text::tr("output `%1` is off by %2 of the largest value at position %3 of axis %4, "
                                       "and the tolerance is %5"),
                              rule.name, errorText(relative(spread.gap, peaks[channel])),
                              error.positionOf(axis, channel), axis, errorText(tolerance))};
        }
    }
    return fault;
}

Comparison::Fault Comparison::faultOf(const Output& output, size_t trial) const {
    const Observation& seen = output.trials[trial];
    const Difference& error = seen.error;
    // Where rounding alone changes the shape, the trial says nothing.
    if (!seen.isNumeric || (seen.noise && seen.noise->otherDims))
        return {};
    if (error.otherDims)
        return {infinity, fill(Text::tr("output `%1` has the shape %2 instead of %3"), output.rule.name,
                               *error.otherDims, error.dims)};
    // Inputs for which the model itself gives NaN are not its own, if there are others. How far a NaN spreads is no
    // part of its meaning.
    const bool isOutOfRange =
        !error.isExpectedFinite && std::ranges::any_of(output.trials, [](const Observation& other) {
            return other.error.isExpectedFinite && !other.error.channels.empty();
        });
    if (error.oneSided && !isOutOfRange && !(seen.noise && seen.noise->oneSided))
        return {infinity, fill(Text::tr("output `%1` has %2 where the model gives %3"), output.rule.name,
                               error.oneSided->second, error.oneSided->first)};
    return valueFault(output, trial);
}

double Comparison::excess(size_t trial) const {
    double worst = 0;
    for (const Output& output : m_outputs)
        worst = std::max(worst, faultOf(output, trial).excess);
    return worst;
}

/// Why agreement on this output proves nothing, if it does not.
QString Comparison::doubtAbout(const Output& output) const {
    const OutputRule& rule = output.rule;
    if (!std::ranges::all_of(output.trials, &Observation::isNumeric))
        return fill(Text::tr("output `%1` is not a tensor of numbers"), rule.name);
    // A wide tolerance is a bound on the noise, which is better known once it was measured.
    const bool isNoisy = rule.step > 0 || rule.tolerance > defaultTolerance;
    const double factor = isNoisy ? quantizedResponseFactor : responseFactor;
    const auto isTelling = [&](const Observation& seen) {
        if (!rule.mustRespond)
            return !seen.error.otherDims &&
                   (rule.isGiven || seen.error.whole.gap * factor <= seen.error.whole.peak ||
                    seen.error.whole.peak == 0 || seen.error.whole.gap <= rule.steps * rule.step);
        const Difference& before = output.trials[seen.changedFrom].error;
        if (seen.error.otherDims || before.otherDims || seen.change == 0)
            return false;
        Spread both = seen.error.whole;
        both.add(before.whole);
        const double rounding =
            seen.isExact ? 0 : responseFactor * std::min(rule.tolerance, defaultTolerance) * both.peak;
        return seen.change > std::max(factor * std::max(both.gap, rule.step), rounding);
    };
    if (std::ranges::any_of(output.trials, isTelling))
        return {};
    const bool isEverFinite =
        std::ranges::any_of(output.trials, [](const Observation& seen) { return seen.error.isExpectedFinite; });
    return fill(isEverFinite ? Text::tr("output `%1` barely responds to the inputs, so agreement would prove little")
                             : Text::tr("output `%1` of the model is not finite for any inputs that were tried"),
                rule.name);
}

OutputError Comparison::errorOf(const Output& output) const {
    OutputError worst{output.rule.name};
    for (size_t trial = 0; trial < m_labels.size(); ++trial) {
        const Observation& seen = output.trials[trial];
        const Difference& error = seen.error;
        if (error.whole.gap == 0 || (seen.noise && seen.noise->otherDims))
            continue;
        const double peak = usual(output, trial).peak;
        if (!m_labels[trial].isOrdinary && seen.noise && seen.noise->whole.gap > chaoticNoise * peak &&
            faultOf(output, trial).excess <= 1)
            continue;
        worst.error = std::max(worst.error, relative(error.whole.gap, peak));
        worst.noise = std::max(worst.noise, seen.noise ? relative(seen.noise->whole.gap, peak) : 0);
        const size_t axis = channelAxis(error.dims, output.rule.channelsFirst);
        const std::vector<double> peaks = magnitudes(output, trial, axis);
        for (size_t channel = 0; channel < peaks.size(); ++channel) {
            // A channel that is zero but for rounding would otherwise always be the worst.
            const double own =
                relative(error.channels[axis][channel].firmGap,
                         std::max(peaks[channel], roundingFloor * std::min(peak, 1.0) / defaultTolerance));
            if (own > worst.channelError) {
                worst.channelError = own;
                worst.worstChannel = error.positionOf(axis, channel);
            }
        }
    }
    worst.channelError = std::max(worst.channelError, worst.error);
    return worst;
}

Verification Comparison::result() const {
    std::vector<OutputError> errors;
    QString wrong;
    QString doubt;
    OutputError worst;
    std::optional<double> worstSteps;
    for (const Output& output : m_outputs) {
        for (size_t trial = 0; trial < m_labels.size(); ++trial) {
            const Fault fault = wrong.isEmpty() ? faultOf(output, trial) : Fault();
            if (const QString& inputs = m_labels[trial].text; fault.excess > 1)
                wrong = inputs.isEmpty() ? fault.text : fill(Text::tr("%1 (inputs: %2)"), fault.text, inputs);
            if (output.rule.step > 0)
                worstSteps =
                    std::max(worstSteps.value_or(0), stepsOf(output.rule, output.trials[trial].error.whole.gap));
        }
        doubt = doubt.isEmpty() ? doubtAbout(output) : doubt;
        if (std::ranges::all_of(output.trials, &Observation::isNumeric)) {
            errors.push_back(errorOf(output));
            worst = errors.back().error > worst.error ? errors.back() : worst;
        }
    }
    Verification result{Verification::Outcome::Checked, fill(Text::tr("checked, error %1"), errorText(worst.error))};
    if (!wrong.isEmpty())
        result = mismatch(wrong);
    else if (!doubt.isEmpty())
        result = notChecked(doubt);
    else if (worstSteps)
        result.message =
            fill(Text::tr("checked, error %1 (quantization steps: %2)"), errorText(worst.error), *worstSteps);
    else if (worst.error > defaultTolerance && worst.noise > 0)
        result.message = fill(Text::tr("checked, error %1 (the model's own rounding: %2)"), errorText(worst.error),
                              errorText(worst.noise));
    result.outputs = std::move(errors);
    return result;
}

QString errorText(double error) {
    return QString::number(error, 'g', 2).replace("e-0", "e-");
}

Verification notChecked(const QString& why) {
    return {Verification::Outcome::NotChecked, fill(Text::tr("not checked: %1"), why)};
}

Verification mismatch(const QString& how) {
    return {Verification::Outcome::Mismatch, how};
}

} // namespace opscope
