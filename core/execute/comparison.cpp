#include "execute/comparison.h"

#include "graph/text.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

/// What rounding leaves of values near 1 in an output that is nearly zero: ONNX Runtime's Sigmoid is off by 1e-7.
constexpr double roundingFloor = 5e-7;
/// An output must move this many times its tolerance when the inputs change.
constexpr double responseFactor = 20;
/// Quantized outputs have few steps to move by, so they must move this many times the error that was seen.
constexpr double quantizedResponseFactor = 4;
/// A channel of fewer values has no range of its own to measure an error against.
constexpr int64_t leastChannelValues = 8;

struct Spread {
    double gap = 0;  ///< The largest difference between finite values.
    double peak = 0; ///< The largest finite expected value.

    void add(double expected, double actual) {
        if (!std::isfinite(expected) || !std::isfinite(actual))
            return;
        gap = std::max(gap, std::abs(actual - expected));
        peak = std::max(peak, std::abs(expected));
    }
    double relative(double leastPeak = roundingFloor) const { return gap / std::max(peak, leastPeak); }
};

Spread spreadOf(const Tensor& expected, const Tensor& actual) {
    const std::vector<double> first = expected.doubles();
    const std::vector<double> second = actual.doubles();
    Spread spread;
    for (size_t i = 0; i < std::min(first.size(), second.size()); ++i)
        spread.add(first[i], second[i]);
    return spread;
}

/// Detection heads come as [N, boxes, fields] or [N, fields, boxes], and the fields are the fewer.
size_t channelAxis(const Dims& dims, bool channelsFirst) {
    const bool second = dims.size() == 3 ? dims[1] > 1 && dims[1] < dims[2] : dims.size() > 3 && channelsFirst;
    return second ? 1 : dims.size() - 1;
}

struct Measurement {
    Spread whole;
    std::vector<Spread> channels;
    /// The first pair that is not finite on one side only, or infinite in opposite ways.
    std::optional<std::pair<double, double>> oneSided;
};

Measurement measure(const OutputPair& output) {
    Measurement result;
    for (size_t trial = 0; trial < output.expected.size(); ++trial) {
        const Dims& dims = output.expected[trial].dims();
        const std::vector<double> expected = output.expected[trial].doubles();
        const std::vector<double> actual = output.actual[trial].doubles();
        const size_t axis = channelAxis(dims, output.channelsFirst);
        const bool split = !dims.empty() && std::ssize(expected) >= dims[axis] * leastChannelValues;
        const int64_t channels = split ? dims[axis] : 1;
        const int64_t stride = split ? stridesOf(dims)[axis] : 1;
        result.channels.resize(std::max<size_t>(result.channels.size(), channels));
        for (int64_t i = 0; i < std::ssize(expected); ++i) {
            const bool bothFinite = std::isfinite(expected[i]) && std::isfinite(actual[i]);
            const bool alike = expected[i] == actual[i] || (std::isnan(expected[i]) && std::isnan(actual[i]));
            if (!bothFinite && !alike && !result.oneSided)
                result.oneSided = {expected[i], actual[i]};
            result.whole.add(expected[i], actual[i]);
            result.channels[i / stride % channels].add(expected[i], actual[i]);
        }
    }
    return result;
}

OutputError errorOf(const std::string& name, const Measurement& measured) {
    OutputError error{name, measured.whole.relative(), measured.whole.relative()};
    // A channel that is zero but for rounding would otherwise always be the worst.
    const double leastPeak = std::max(measured.whole.peak * defaultTolerance, roundingFloor);
    for (int64_t channel = 0; channel < std::ssize(measured.channels); ++channel) {
        const double own = measured.channels[channel].relative(leastPeak);
        if (own >= error.channelError && own > 0) {
            error.channelError = own;
            error.worstChannel = channel;
        }
    }
    return error;
}

double stepsOf(const OutputPair& output, const Spread& spread) {
    return std::round(spread.gap / output.step * 10) / 10;
}

double allowedGap(const OutputPair& output, const Spread& spread) {
    // The hundredth of a step is for the rounding of scale times value.
    return std::max(output.tolerance * spread.peak, output.steps > 0 ? (output.steps + 0.01) * output.step : 0);
}

QString describeMismatch(const OutputPair& output, const Measurement& measured) {
    if (measured.oneSided)
        return fill(Text::tr("output `%1` has %2 where the model gives %3"), output.name, measured.oneSided->second,
                    measured.oneSided->first);
    if (measured.whole.gap <= allowedGap(output, measured.whole) + roundingFloor)
        return {};
    if (output.steps > 0)
        return fill(Text::tr("output `%1` is off by %2 quantization steps, and the tolerance is %3"), output.name,
                    stepsOf(output, measured.whole), output.steps);
    return fill(Text::tr("output `%1` is off by %2 of its largest value, and the tolerance is %3"), output.name,
                errorText(measured.whole.relative()), errorText(output.tolerance));
}

/// Why agreement on this output proves nothing, if it does not.
QString describeDoubt(const OutputPair& output, const Spread& spread) {
    if (!output.mustRespond)
        return {};
    const double change = spreadOf(output.expected.front(), output.expected.back()).gap;
    // A wide tolerance is a bound on the noise, which is better known once it was measured.
    const bool noisy = output.step > 0 || output.tolerance > defaultTolerance;
    const double least = noisy ? std::max(quantizedResponseFactor * std::max(spread.gap, output.step),
                                          responseFactor * defaultTolerance * spread.peak)
                               : responseFactor * std::max(output.tolerance * spread.peak, spread.gap);
    if (change > least)
        return {};
    return fill(std::ranges::all_of(output.expected, isFinite)
                    ? Text::tr("output `%1` barely responds to the inputs, so agreement would prove little")
                    : Text::tr("output `%1` of the model is not finite for any inputs that were tried"),
                output.name);
}

QString describeMisfit(const OutputPair& output) {
    for (size_t trial = 0; trial < output.expected.size(); ++trial) {
        if (output.actual[trial].dims() != output.expected[trial].dims())
            return fill(Text::tr("output `%1` has the shape %2 instead of %3"), output.name,
                        output.actual[trial].dims(), output.expected[trial].dims());
    }
    return {};
}

} // namespace

Verification compareOutputs(const std::vector<OutputPair>& outputs) {
    std::vector<OutputError> errors;
    QString wrong;
    QString doubt;
    double worst = 0;
    std::optional<double> worstSteps;
    const auto note = [](QString& first, const QString& text) { first = first.isEmpty() ? text : first; };
    for (const OutputPair& output : outputs) {
        if (const QString misfit = describeMisfit(output); !misfit.isEmpty()) {
            note(wrong, misfit);
        } else if (output.expected.front().type() == ElementType::Undefined) {
            note(doubt, fill(Text::tr("output `%1` is not a tensor of numbers"), output.name));
        } else {
            const Measurement measured = measure(output);
            errors.push_back(errorOf(output.name, measured));
            note(wrong, describeMismatch(output, measured));
            note(doubt, describeDoubt(output, measured.whole));
            worst = std::max(worst, errors.back().error);
            if (output.step > 0)
                worstSteps = std::max(worstSteps.value_or(0), stepsOf(output, measured.whole));
        }
    }
    Verification result{Verification::Outcome::Checked, fill(Text::tr("checked, error %1"), errorText(worst))};
    if (!wrong.isEmpty())
        result = mismatch(wrong);
    else if (!doubt.isEmpty())
        result = notChecked(doubt);
    else if (worstSteps)
        result.message = fill(Text::tr("checked, error %1 (quantization steps: %2)"), errorText(worst), *worstSteps);
    result.outputs = std::move(errors);
    return result;
}

bool isFinite(const Tensor& tensor) {
    return std::ranges::all_of(tensor.doubles(), [](double value) { return std::isfinite(value); });
}

bool responds(const Tensor& first, const Tensor& second) {
    const Spread spread = spreadOf(first, second);
    return spread.gap > responseFactor * (defaultTolerance * spread.peak + roundingFloor);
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
