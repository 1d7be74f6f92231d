#include "run/compare/deviation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace opscope {
namespace {

constexpr int64_t deviationChunk = 2048;
/// Sums that do not wait for each other.
constexpr size_t deviationLanes = 4;

using NumberChunk = std::array<double, deviationChunk>;

/// What lies past `count` becomes zero, which adds nothing to any sum.
void readChunk(const Tensor& tensor, int64_t start, int64_t count, NumberChunk& numbers) {
    std::array<float, deviationChunk * 4> raw; // Room for the widest type.
    char* bytes = reinterpret_cast<char*>(raw.data());
    const ElementType type = tensor.type();
    tensor.read(byteCount(type, start), {bytes, static_cast<size_t>(byteCount(type, count))});
    if (type == ElementType::Float32) {
        std::copy_n(raw.data(), count, numbers.data());
    } else {
        for (int64_t i = 0; i < count; ++i)
            numbers[i] = numberAt(type, bytes, i);
    }
    std::fill(numbers.begin() + count, numbers.end(), 0);
}

Deviation chunkSums(const double* expected, const double* actual, int64_t count) {
    double peak[deviationLanes] = {};
    double gap[deviationLanes] = {};
    double signal[deviationLanes] = {};
    double noise[deviationLanes] = {};
    double energy[deviationLanes] = {};
    for (int64_t at = 0; at < count; at += deviationLanes) {
        for (size_t lane = 0; lane < deviationLanes; ++lane) {
            const double one = expected[at + lane];
            const double other = actual[at + lane];
            const double size = std::abs(one);
            const double apart = std::abs(other - one);
            peak[lane] = size > peak[lane] ? size : peak[lane];
            gap[lane] = apart > gap[lane] ? apart : gap[lane];
            signal[lane] += one * one;
            noise[lane] += apart * apart;
            energy[lane] += other * other;
        }
    }
    Deviation sums;
    for (size_t lane = 0; lane < deviationLanes; ++lane)
        sums.add({peak[lane], gap[lane], signal[lane], noise[lane], energy[lane]});
    return sums;
}

/// Zeroes the places that cannot be summed. Returns whether the two sides differ at one of them.
bool dropUnbounded(NumberChunk& expected, NumberChunk& actual) {
    constexpr double largestSummed = 1e140;
    bool differs = false;
    for (size_t i = 0; i < expected.size(); ++i) {
        if (std::abs(expected[i]) < largestSummed && std::abs(actual[i]) < largestSummed)
            continue;
        differs = differs || (expected[i] != actual[i] && !(std::isnan(expected[i]) && std::isnan(actual[i])));
        expected[i] = actual[i] = 0;
    }
    return differs;
}

} // namespace

void Deviation::add(const Deviation& other) {
    peak = std::max(peak, other.peak);
    gap = std::max(gap, other.gap);
    signal += other.signal;
    noise += other.noise;
    energy += other.energy;
    isBroken = isBroken || other.isBroken;
}

double Deviation::error() const {
    return isBroken ? maxError : std::min(gap / (peak > 0 ? peak : 1), maxError);
}

double Deviation::relativeNoise() const {
    if (isBroken)
        return maxError;
    if (noise == 0)
        return 0;
    return signal > 0 ? std::min(std::sqrt(noise / signal), maxError) : 1;
}

double Deviation::sqnr() const {
    const double ratio = relativeNoise();
    return ratio == 0 ? maxSqnr : std::clamp(20 * std::log10(1 / ratio), -maxSqnr, maxSqnr);
}

double Deviation::cosine() const {
    if (isZero())
        return 1;
    if (isBroken || signal == 0 || energy == 0)
        return 0;
    return std::clamp((signal + energy - noise) / 2 / std::sqrt(signal) / std::sqrt(energy), -1.0, 1.0);
}

Deviation deviationOf(const Tensor& expected, const Tensor& actual) {
    if (expected.count() != actual.count())
        return {.isBroken = true};
    const Tensor first = expected.loaded();
    const Tensor second = actual.loaded();
    Deviation all;
    NumberChunk ones;
    NumberChunk others;
    for (int64_t start = 0, total = first.count(); start < total; start += deviationChunk) {
        const int64_t count = std::min(deviationChunk, total - start);
        readChunk(first, start, count, ones);
        readChunk(second, start, count, others);
        Deviation sums = chunkSums(ones.data(), others.data(), count);
        if (!(sums.signal + sums.energy < 1e280)) {
            all.isBroken = dropUnbounded(ones, others) || all.isBroken;
            sums = chunkSums(ones.data(), others.data(), count);
        }
        all.add(sums);
    }
    return all;
}

} // namespace opscope
