// Judging whether two models agree, from their outputs in a number of trials.
#pragma once

#include "run/difference.h"
#include "run/verification.h"

namespace opscope {

/// Of the largest value of a channel.
constexpr double defaultTolerance = 1e-4;
/// For a model that rounds to 16-bit floats.
constexpr double halfFloatTolerance = 1e-2;

/// How closely one output must agree.
struct OutputRule {
    std::string name;
    bool channelsFirst = true; ///< If it is an image.
    /// False for what does not depend on the inputs' values, and for recorded values.
    bool mustRespond = true;

    /// An error may be `tolerance` of the largest expected value, or `steps` times `step` if that is more.
    double tolerance = defaultTolerance;
    bool isByChannel = true; ///< Otherwise the largest value is that of the whole output.
    /// The user chose it, so on ordinary values nothing is added for the model's own rounding.
    bool isGiven = false;
    double step = 0; ///< Between the values of a quantized output.
    int steps = 0;
    /// The two sides may round a tie to different quantization steps. Other rounding moves every channel a little; this
    /// moves some by whole steps and others not at all.
    bool roundsTiesApart = false;
    double tieStep = 0; ///< Between the values of the source's output, if all its channels have the same.
};

/// Keeps a few numbers for each channel of each trial, and none of the tensors.
class Comparison {
public:
    struct Label {
        QString text; ///< Names the inputs, for people. Empty for recorded ones.
        /// Whether the values are such as the model is made for, so that its outputs show their usual magnitudes.
        bool isOrdinary = true;
        std::vector<Dims> sizes; ///< Of the inputs.
        /// How large the inputs are. Where they cancel, their last bits stay in an output however small.
        double magnitude = 1;
    };

    explicit Comparison(std::vector<OutputRule> rules);

    /// Returns the trial's number.
    size_t add(Label label, const std::vector<Tensor>& expected, const std::vector<Tensor>& actual);
    /// Adds how far the outputs of a trial move when nothing changes but the rounding.
    void addNoise(size_t trial, const std::vector<Tensor>& plain, const std::vector<Tensor>& jittered);
    size_t trialCount() const { return m_labels.size(); }
    /// The trial's worst error as a multiple of what is allowed; above 1 it is a mismatch.
    double excess(size_t trial) const;

    Verification result() const;

private:
    struct Observation {
        Difference error;
        std::optional<Difference> noise;
        bool isNumeric = true;
        bool isExact = false; ///< Integers, which no tolerance excuses.
        /// How far the expected values lie from those of the trial `changedFrom`.
        double change = 0;
        size_t changedFrom = 0;
    };

    struct Output {
        OutputRule rule;
        std::vector<Observation> trials;
        std::optional<Tensor> lastSample; ///< Of the latest finite expected values, if there were any.
        size_t lastSampled = 0;
    };

    struct Fault {
        double excess = 0;
        QString text;
    };

    Spread usual(const Output& output, size_t trial, std::optional<std::pair<size_t, size_t>> channel = {}) const;
    std::vector<double> magnitudes(const Output& output, size_t trial, size_t axis) const;
    Fault faultOf(const Output& output, size_t trial) const;
    Fault valueFault(const Output& output, size_t trial) const;
    QString doubtAbout(const Output& output) const;
    OutputError errorOf(const Output& output) const;

    std::vector<Output> m_outputs;
    std::vector<Label> m_labels;
};

/// "9e-7", "0.012".
QString errorText(double error);
Verification notChecked(const QString& why);
Verification mismatch(const QString& how);

} // namespace opscope
