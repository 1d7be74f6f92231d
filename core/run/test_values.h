// Seeded values for a model's inputs.
#pragma once

#include "ir/quant_params.h"
#include "run/integer_inputs.h"

namespace opscope {

struct InputSpec {
    std::string name;
    ValueType type; ///< Its sizes may be open.
    IntegerUse use;
    /// Set where the other side takes the input quantized: then it gets only values that both sides can hold.
    std::optional<QuantParams> quantParams;
    /// A speed or a scale that may set the length of an output. Its values stay near 1, or a run could take hours.
    bool isSetting = false;
    // Where they are known, in the symbols of the inputs.
    SizeExpr filling;  ///< What all its elements must be.
    SizeExpr lastSize; ///< What its last size must be, if that is open.

    /// Whether it holds integers of whose range nothing is known.
    bool isGuessed() const;
};

/// The largest of the large values.
constexpr double largeValue = 300;

enum class ValueKind {
    Ordinary, ///< -2 to 2, as normalised data.
    Positive, ///< 0.05 to 0.95, for logarithms, roots and divisions.
    Small,
    Large,
    Whole,       ///< 1 to 255, as pixels.
    SignedWhole, ///< -8 to 8, with zeros and ties.
};

/// What the guessed integers hold, from the most telling to the most widely valid.
enum class IntegerGuess {
    Varied, ///< A short list is taken for lengths; anything else is a mask, or bytes when the values are large.
    Bits,
    Ones,
};

/// All that decides one set of inputs.
struct TrialInputs {
    std::vector<Dims> sizes; ///< By input.
    IntegerGuess guess = IntegerGuess::Varied;
    size_t choice = 0; ///< Which of its IntegerUse::choices an input takes.
    ValueKind kind = ValueKind::Ordinary;
    bool isHalfPrecision = false; ///< Then large values are small enough for their squares to add up.
    uint64_t seed = 0;

    bool operator==(const TrialInputs&) const = default;
};

/// What the symbols of the inputs stand for at these sizes.
SymbolSizes symbolSizesAt(const std::vector<InputSpec>& inputs, const std::vector<Dims>& sizes);
/// Throws RunFailure for an input that is too large, or that holds no numbers.
std::vector<Tensor> testValues(const std::vector<InputSpec>& inputs, const TrialInputs& trial);
/// "large values, `x` of the shape [1, 3, 37, 53]".
QString trialText(const std::vector<InputSpec>& inputs, const TrialInputs& trial);

/// Numbers from 0 to 1. Not a standard distribution, whose values differ between libraries.
class UnitRandom {
public:
    explicit UnitRandom(uint64_t seed) : m_state(seed * 0xD1342543DE82EF95) {}

    /// SplitMix64, by Steele, Lea and Flood.
    double operator()() {
        uint64_t bits = m_state += 0x9E3779B97F4A7C15;
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
        return static_cast<double>(static_cast<int64_t>((bits ^ bits >> 31) >> 11)) * 0x1p-53;
    }

private:
    uint64_t m_state;
};

} // namespace opscope
