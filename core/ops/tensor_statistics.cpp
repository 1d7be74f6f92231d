#include "ops/tensor_statistics.h"

#include "base/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

namespace opscope {
namespace {

constexpr int64_t pieceElements = int64_t{1} << 18;
/// Every run of this many elements starts on a byte, whatever their type.
constexpr int64_t alignedElements = 8;

/// The type of a complex type's two parts, or else Undefined.
ElementType partType(ElementType type) {
    if (type == ElementType::Complex64)
        return ElementType::Float32;
    return type == ElementType::Complex128 ? ElementType::Float64 : ElementType::Undefined;
}

/// `first` is a multiple of alignedElements.
Bytes readElements(const Tensor& tensor, int64_t first, int64_t count) {
    Bytes bytes(byteCount(tensor.type(), count), '\0');
    tensor.read(byteCount(tensor.type(), first), bytes);
    return bytes;
}

double sampleAt(ElementType type, const char* data, int64_t index) {
    if (type == ElementType::Float32) { // Nearly every large weight.
        float number = 0;
        std::memcpy(&number, data + index * sizeof number, sizeof number);
        return number;
    }
    if (const ElementType part = partType(type); part != ElementType::Undefined)
        return std::hypot(numberAt(part, data, 2 * index), numberAt(part, data, 2 * index + 1));
    return numberAt(type, data, index);
}

template <typename Visit>
void forEachNumber(const Tensor& tensor, const Progress& progress, int pass, Visit visit) {
    const int64_t total = tensor.count();
    for (int64_t first = 0; first < total; first += pieceElements) {
        progress.report(Text::tr("Reading the values"), (pass + static_cast<double>(first) / total) / 2);
        const int64_t count = std::min(pieceElements, total - first);
        const Bytes piece = readElements(tensor, first, count);
        for (int64_t i = 0; i < count; ++i)
            visit(sampleAt(tensor.type(), piece.data(), i));
    }
}

TensorStatistics countsAndRange(const Tensor& tensor, const Progress& progress) {
    TensorStatistics result;
    long double sum = 0; // Its range holds any sum of doubles.
    forEachNumber(tensor, progress, 0, [&](double number) {
        if (!std::isfinite(number)) {
            ++(std::isnan(number) ? result.nans : result.infinities);
            return;
        }
        result.minimum = result.finite == 0 ? number : std::min(result.minimum, number);
        result.maximum = result.finite == 0 ? number : std::max(result.maximum, number);
        result.zeros += number == 0;
        ++result.finite;
        sum += number;
    });
    result.mean = result.finite == 0 ? 0 : static_cast<double>(sum / result.finite);
    return result;
}

void addSpread(const Tensor& tensor, const Progress& progress, TensorStatistics& result) {
    // In units of the largest magnitude, where neither a range nor a square overflows.
    const double unit = std::max(-result.minimum, result.maximum);
    const double low = result.minimum / unit;
    const double range = result.maximum / unit - low;
    const double mean = result.mean / unit;
    const bool isWhole = isInteger(tensor.type()) || tensor.type() == ElementType::Bool;
    const double wholeBins = result.maximum - result.minimum + 1;
    const int bins = isWhole && wholeBins < maxHistogramBins ? static_cast<int>(wholeBins) : maxHistogramBins;
    result.histogram.resize(bins);
    double squares = 0;
    forEachNumber(tensor, progress, 1, [&](double number) {
        if (!std::isfinite(number))
            return;
        const double scaled = number / unit;
        squares += (scaled - mean) * (scaled - mean);
        ++result.histogram[std::min(bins - 1, static_cast<int>((scaled - low) / range * bins))];
    });
    result.deviation = std::sqrt(squares / result.finite) * unit;
}

template <typename Number>
std::string digitsOf(Number number) {
    char digits[32];
    return {digits, std::to_chars(digits, std::end(digits), number).ptr};
}

std::string elementText(ElementType type, const char* data, int64_t index) {
    if (const ElementType part = partType(type); part != ElementType::Undefined) {
        const std::string imaginary = elementText(part, data, 2 * index + 1);
        return elementText(part, data, 2 * index) + (imaginary.starts_with('-') ? "" : "+") + imaginary + 'i';
    }
    if (type == ElementType::Bool)
        return integerAt(type, data, index) != 0 ? "true" : "false";
    if (type == ElementType::UInt64)
        return digitsOf(static_cast<uint64_t>(integerAt(type, data, index)));
    if (isInteger(type))
        return digitsOf(integerAt(type, data, index));
    const double number = numberAt(type, data, index);
    if (std::isnan(number))
        return "NaN";
    return type == ElementType::Float64 ? digitsOf(number) : digitsOf(static_cast<float>(number));
}

} // namespace

TensorStatistics statisticsOf(const Tensor& tensor, const Progress& progress) {
    if (elementBits(tensor.type()) == 0 || tensor.count() == 0)
        return {};
    const std::optional<Tensor> splat = tensor.splatValue();
    // A recipe would run again for each piece.
    const Tensor read = splat ? *splat : (tensor.fileRange() ? tensor : tensor.loaded());
    TensorStatistics result = countsAndRange(read, progress);
    if (splat) {
        for (int64_t* count : {&result.finite, &result.zeros, &result.nans, &result.infinities})
            *count *= tensor.count();
    }
    if (result.minimum < result.maximum)
        addSpread(read, progress, result);
    else if (result.finite > 0)
        result.histogram = {result.finite};
    return result;
}

std::vector<std::string> elementTexts(const Tensor& tensor, int64_t first, int64_t count) {
    count = std::min(count, tensor.count() - first);
    if (count <= 0 || tensor.type() == ElementType::Undefined)
        return {};
    if (tensor.type() == ElementType::String)
        return {tensor.strings().begin() + first, tensor.strings().begin() + first + count};
    if (const std::optional<Tensor> splat = tensor.splatValue())
        return std::vector(count, elementText(tensor.type(), splat->bytes().data(), 0));
    const int64_t skipped = first % alignedElements;
    const Bytes bytes = readElements(tensor, first - skipped, skipped + count);
    std::vector<std::string> texts(count);
    for (int64_t i = 0; i < count; ++i)
        texts[i] = elementText(tensor.type(), bytes.data(), skipped + i);
    return texts;
}

} // namespace opscope
