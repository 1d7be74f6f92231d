#include "run/test_values.h"

#include "ops/evaluate/elements.h"
#include "run/worker.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

constexpr int64_t maxInputElements = int64_t{1} << 29;

/// Maps 0 to 1 onto an input's values.
struct Range {
    double low = 0;
    double high = 1;
    bool isWhole = false; ///< Then both ends are among the values.
    double scale = 1;

    double at(double unit) const {
        return scale * (isWhole ? std::floor(low + unit * (high - low + 1)) : low + unit * (high - low));
    }
};

Range wholeRange(int64_t low, int64_t high, double scale = 1) {
    return {static_cast<double>(low), static_cast<double>(high), true, scale};
}

Range floatRange(const InputSpec& input, const TrialInputs& trial) {
    if (input.quantParams)
        return wholeRange(-input.quantParams->zeroPoint, 255 - input.quantParams->zeroPoint, input.quantParams->scale);
    if (input.isSetting)
        return {0.8, 1.2};
    switch (trial.kind) {
    case ValueKind::Positive:
        return {0.05, 0.95};
    case ValueKind::Small:
        return {-0.02, 0.02};
    case ValueKind::Large:
        return trial.isHalfPrecision ? Range{-12, 12} : Range{-largeValue, largeValue};
    case ValueKind::Whole:
        return wholeRange(1, trial.isHalfPrecision ? 12 : 255);
    case ValueKind::SignedWhole:
        return wholeRange(-8, 8);
    default:
        return {-2, 2};
    }
}

/// What a list of lengths would count: the longest open axis, or else the longest of all.
int64_t fullLength(const std::vector<InputSpec>& inputs, const TrialInputs& trial) {
    int64_t open = 0;
    int64_t any = 2;
    for (size_t i = 0; i < inputs.size(); ++i) {
        const std::optional<std::vector<Dim>>& shape = inputs[i].type.shape;
        for (size_t axis = 0; axis < trial.sizes[i].size(); ++axis) {
            const int64_t size = trial.sizes[i][axis];
            any = std::max(any, size);
            if (axis > 0 && (!shape || !(*shape)[axis].isKnown()))
                open = std::max(open, size);
        }
    }
    return open > 0 ? open : any;
}

Range integerRange(const InputSpec& input, const Dims& dims, const TrialInputs& trial, int64_t length) {
    const ElementType type = input.type.element;
    if (const std::vector<int64_t>& choices = input.use.choices; !choices.empty())
        return wholeRange(choices[trial.choice % choices.size()], choices[trial.choice % choices.size()]);
    if (type == ElementType::Bool)
        return wholeRange(trial.kind == ValueKind::Positive ? 1 : 0, 1);
    if (elementBits(type) == 8) {
        const int64_t lowest = type == ElementType::Int8 && !input.use.itemCount ? -128 : 0;
        return wholeRange(
            lowest, std::min<int64_t>(type == ElementType::Int8 ? 128 : 256, input.use.itemCount.value_or(256)) - 1);
    }
    if (trial.guess != IntegerGuess::Varied)
        return wholeRange(trial.guess == IntegerGuess::Ones ? 1 : 0, 1);
    if (input.use.itemCount)
        return wholeRange(0, *input.use.itemCount - 1);
    const bool isLarge = trial.kind == ValueKind::Large || trial.kind == ValueKind::Whole;
    if (dims.size() < 2 && trial.kind != ValueKind::SignedWhole)
        return wholeRange(trial.kind == ValueKind::Ordinary ? length : isLarge ? 1 : (length + 1) / 2, length);
    if (trial.kind == ValueKind::SignedWhole)
        return wholeRange(-8, 8);
    return isLarge ? wholeRange(0, 255) : wholeRange(trial.kind == ValueKind::Positive ? 1 : 0, 1);
}

/// Noise alone averages out in a deep network, and leaves its output almost the same for every seed. So anything like
/// an image is half noise and half coarse patches, a few along each axis.
/// Calls `take` with a number from 0 to 1 for each element, in order.
template <typename Take>
void generateTexture(const Dims& dims, UnitRandom& random, Take take) {
    constexpr int64_t patchesPerAxis = 3;
    constexpr size_t maxRank = 8;
    const int64_t count = elementCount(dims);
    if (dims.size() < 3 || dims.size() > maxRank) {
        for (int64_t i = 0; i < count; ++i)
            take(random());
        return;
    }
    std::vector<double> patches(static_cast<size_t>(std::pow(patchesPerAxis, dims.size())));
    std::ranges::generate(patches, std::ref(random));
    const int64_t width = dims.back();
    for (int64_t row = 0; row * width < count; ++row) {
        int64_t first = 0; // Of the patches that the row crosses.
        for (int64_t axis = std::ssize(dims) - 1, rest = row; axis-- > 0; rest /= dims[axis])
            first = (first + rest % dims[axis] * patchesPerAxis / dims[axis]) * patchesPerAxis;
        for (int64_t patch = 0, i = 0; patch < patchesPerAxis; ++patch) {
            for (; i * patchesPerAxis < (patch + 1) * width; ++i)
                take((random() + patches[first + patch]) / 2);
        }
    }
}

Tensor testValue(const ValueType& type, const Dims& dims, Range range, UnitRandom& random) {
    const ElementType element = type.element;
    if (elementCount(dims) >= maxInputElements)
        throw RunFailure(Text::tr("an input of shape %1 is too large"), dims);
    if (!canStore(element) || !canMove(element))
        throw RunFailure(Text::tr("no test values can be made for a %1 input"),
                         type.other ? type.other->text : std::string(elementName(element)));
    Bytes bytes(byteCount(element, elementCount(dims)), '\0');
    generateTexture(dims, random, [&, index = int64_t{0}](double unit) mutable {
        if (element == ElementType::Float32) // Most inputs are, and `store` would take longer than all the rest.
            reinterpret_cast<float*>(bytes.data())[index++] = static_cast<float>(range.at(unit));
        else
            store(element, bytes.data(), index++, range.at(unit));
    });
    return Tensor::fromBytes(element, dims, std::move(bytes));
}

QString kindText(ValueKind kind) {
    switch (kind) {
    case ValueKind::Positive:
        return Text::tr("positive values");
    case ValueKind::Small:
        return Text::tr("small values");
    case ValueKind::Large:
        return Text::tr("large values");
    case ValueKind::Whole:
    case ValueKind::SignedWhole:
        return Text::tr("whole numbers");
    default:
        return Text::tr("ordinary values");
    }
}

} // namespace

bool InputSpec::isGuessed() const {
    return isInteger(type.element) && elementBits(type.element) > 8 && use.choices.empty();
}

SymbolSizes symbolSizesAt(const std::vector<InputSpec>& inputs, const std::vector<Dims>& sizes) {
    SymbolSizes symbols;
    for (size_t i = 0; i < inputs.size(); ++i) {
        for (size_t axis = 0; inputs[i].type.shape && axis < inputs[i].type.shape->size(); ++axis) {
            if (const SizeExpr size = (*inputs[i].type.shape)[axis]; size.loneSymbol())
                symbols.emplace(*size.loneSymbol(), sizes[i][axis]);
        }
    }
    return symbols;
}

std::vector<Tensor> testValues(const std::vector<InputSpec>& inputs, const TrialInputs& trial) {
    UnitRandom random(trial.seed);
    const int64_t length = fullLength(inputs, trial);
    const SymbolSizes symbols = symbolSizesAt(inputs, trial.sizes);
    std::vector<Tensor> values;
    for (const InputSpec& input : inputs) {
        const Dims& dims = trial.sizes[values.size()];
        const std::optional<int64_t> filling = input.filling.at(symbols);
        const Range range = filling                          ? wholeRange(*filling, *filling)
                            : isFloating(input.type.element) ? floatRange(input, trial)
                                                             : integerRange(input, dims, trial, length);
        values.push_back(testValue(input.type, dims, range, random));
    }
    return values;
}

QString trialText(const std::vector<InputSpec>& inputs, const TrialInputs& trial) {
    constexpr qsizetype maxParts = 5;
    QStringList parts = {kindText(trial.kind)};
    for (size_t i = 0; i < inputs.size() && parts.size() < maxParts; ++i) {
        if (const std::vector<int64_t>& choices = inputs[i].use.choices; !choices.empty())
            parts << fill("`%1` = %2", inputs[i].name, choices[trial.choice % choices.size()]);
        else if (!inputs[i].type.dims())
            parts << fill(Text::tr("`%1` of the shape %2"), inputs[i].name, trial.sizes[i]);
    }
    return parts.join(", ");
}

} // namespace opscope
