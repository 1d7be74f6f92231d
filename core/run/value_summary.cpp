#include "run/value_summary.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

/// Bins are no finer than this below the largest magnitude, so that their numbers fit a double.
constexpr int finestBinBits = 40;
/// The reciprocal of a bin's width is still finite.
constexpr int lowestBinExponent = -1000;

int64_t binOf(double number, int exponent) {
    const auto bin = static_cast<int64_t>(std::floor(std::ldexp(number, -exponent)));
    return number < 0 ? std::min<int64_t>(bin, -1) : bin;
}

/// Makes the finest empty bins that cover the summary's range.
void layOutBins(ValueSummary& summary, int leastExponent) {
    int& exponent = summary.binExponent;
    exponent = leastExponent;
    if (summary.largestMagnitude() > 0)
        exponent = std::max(exponent, std::ilogb(summary.largestMagnitude()) - finestBinBits);
    while (binOf(summary.maximum, exponent) - binOf(summary.minimum, exponent) >= ValueSummary::maxBins)
        ++exponent;
    summary.firstBin = binOf(summary.minimum, exponent);
    summary.bins.assign(binOf(summary.maximum, exponent) - summary.firstBin + 1, 0);
}

template <typename Number>
void summariseNumbers(std::span<const Number> numbers, ValueSummary& summary) {
    Number low = std::numeric_limits<Number>::infinity();
    Number high = -low;
    for (const Number number : numbers) {
        if (std::isfinite(number)) {
            low = std::min(low, number);
            high = std::max(high, number);
            summary.zeros += number == 0 ? 1 : 0;
        } else {
            ++(std::isnan(number) ? summary.nans : summary.infinities);
        }
    }
    summary.finite = std::ssize(numbers) - summary.nans - summary.infinities;
    if (summary.finite == 0)
        return;
    summary.minimum = low;
    summary.maximum = high;
    layOutBins(summary, isInteger(summary.type) || summary.type == ElementType::Bool ? 0 : lowestBinExponent);

    // In bins from the first, where no square overflows and a large mean does not swallow a small spread.
    const double binsPerUnit = std::ldexp(1.0, -summary.binExponent);
    const int64_t last = std::ssize(summary.bins) - 1;
    const double origin = summary.minimum * binsPerUnit;
    double sum = 0;
    double squares = 0;
    for (const Number number : numbers) {
        if (!std::isfinite(number))
            continue;
        const double place = number * binsPerUnit;
        auto bin = static_cast<int64_t>(place);
        bin -= place < static_cast<double>(bin) ? 1 : 0; // std::floor is a call on the plainest x86-64.
        ++summary.bins[std::clamp<int64_t>(bin - summary.firstBin, 0, last)];
        sum += place - origin;
        squares += (place - origin) * (place - origin);
    }
    const auto count = static_cast<double>(summary.finite);
    summary.mean = (origin + sum / count) / binsPerUnit;
    summary.deviation = std::sqrt(std::max(squares / count - sum / count * sum / count, 0.0)) / binsPerUnit;
}

std::vector<double> magnitudesOf(const Tensor& tensor) {
    const ElementType part = tensor.type() == ElementType::Complex64 ? ElementType::Float32 : ElementType::Float64;
    const Bytes bytes = tensor.bytes();
    std::vector<double> magnitudes(tensor.count());
    for (int64_t i = 0; i < tensor.count(); ++i)
        magnitudes[i] = std::hypot(numberAt(part, bytes.data(), 2 * i), numberAt(part, bytes.data(), 2 * i + 1));
    return magnitudes;
}

void addBins(ValueSummary& into, const ValueSummary& from) {
    const int shift = std::min(into.binExponent - from.binExponent, 63);
    for (int64_t i = 0; i < std::ssize(from.bins); ++i)
        into.bins.at(((from.firstBin + i) >> shift) - into.firstBin) += from.bins[i];
}

/// Calls `visit` with each member that is one number.
template <typename Summary, typename Visit>
void forEachFigure(Summary& summary, Visit visit) {
    for (auto* count : {&summary.finite, &summary.zeros, &summary.nans, &summary.infinities, &summary.firstBin})
        visit(*count);
    for (auto* number : {&summary.minimum, &summary.maximum, &summary.mean, &summary.deviation})
        visit(*number);
    visit(summary.binExponent);
    visit(summary.type);
}

} // namespace

double ValueSummary::edge(int64_t bin) const {
    return std::ldexp(static_cast<double>(firstBin + bin), binExponent);
}

ValueSummary& ValueSummary::operator+=(const ValueSummary& other) {
    if (type == ElementType::Undefined)
        return *this = other;
    const ValueSummary own = *this;
    if (own.finite == 0) {
        *this = other;
        type = own.type;
        dims = own.dims;
    } else if (other.finite > 0) {
        minimum = std::min(minimum, other.minimum);
        maximum = std::max(maximum, other.maximum);
        const double share = static_cast<double>(other.finite) / static_cast<double>(own.finite + other.finite);
        const double between = std::sqrt(share * (1 - share));
        mean = own.mean * (1 - share) + other.mean * share;
        deviation = std::hypot(own.deviation * std::sqrt(1 - share), other.deviation * std::sqrt(share),
                               own.mean * between - other.mean * between);
        layOutBins(*this, std::max(own.binExponent, other.binExponent));
        addBins(*this, own);
        addBins(*this, other);
    }
    finite = own.finite + other.finite;
    zeros = own.zeros + other.zeros;
    nans = own.nans + other.nans;
    infinities = own.infinities + other.infinities;
    return *this;
}

ValueSummary summaryOf(const Tensor& tensor) {
    if (elementBits(tensor.type()) == 0)
        return {};
    ValueSummary summary{tensor.type(), tensor.dims()};
    if (tensor.type() == ElementType::Float32)
        summariseNumbers<float>(tensor.floats(), summary);
    else if (tensor.type() == ElementType::Complex64 || tensor.type() == ElementType::Complex128)
        summariseNumbers<double>(magnitudesOf(tensor), summary);
    else
        summariseNumbers<double>(tensor.doubles(), summary);
    return summary;
}

Bytes encodeSummary(const ValueSummary& summary) {
    Bytes bytes;
    const auto put = [&](const auto& number) { bytes.append(reinterpret_cast<const char*>(&number), sizeof number); };
    forEachFigure(summary, put);
    for (const std::vector<int64_t>* list : {&summary.dims, &summary.bins}) {
        put(list->size());
        std::ranges::for_each(*list, put);
    }
    return bytes;
}

std::vector<ValueSummary> decodeSummaries(const Bytes& joined) {
    size_t position = 0;
    const auto take = [&](auto& number) {
        position += joined.copy(reinterpret_cast<char*>(&number), sizeof number, position);
    };
    std::vector<ValueSummary> summaries;
    while (position < joined.size()) {
        ValueSummary& summary = summaries.emplace_back();
        forEachFigure(summary, take);
        for (std::vector<int64_t>* list : {&summary.dims, &summary.bins}) {
            size_t size = 0;
            take(size);
            list->resize(size);
            std::ranges::for_each(*list, take);
        }
    }
    return summaries;
}

} // namespace opscope
