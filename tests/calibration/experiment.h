// Calibrates a small model on seeded samples, and measures the result on others.
#pragma once

#include "quantize/calibration/calibrate.h"
#include "quantize/calibration/model_runner.h"

namespace opscope::testing {

constexpr quantize::Methods noMethods = {false, false, false, false};

/// uint8 with one scale for each tensor.
quantize::Scheme perTensorScheme();
/// Symmetric int8 weights with a scale for each channel.
quantize::Scheme perChannelScheme();

class Experiment {
public:
    using Change = std::function<float(float element, int64_t index)>;

    /// `graph` is in ONNX's text syntax. Its inputs whose names start with `w` or `b` become random constants.
    Experiment(const QString& graph, quantize::Scheme scheme);

    void changeConstant(std::string_view name, const Change& change);
    /// The elements of an input wander, so that neighbours go together, unless this changes them.
    void changeInput(size_t input, Change change) { m_inputChanges[input] = std::move(change); }

    quantize::Calibration calibrate(quantize::Methods methods = {}, size_t samples = 32);
    /// In dB, of the model's outputs against the float model's.
    double sqnrOf(const Model& model) const;
    double sqnrOf(const quantize::Calibration& calibration) const;
    double sqnrWith(quantize::Methods methods) { return sqnrOf(calibrate(methods)); }

    Tensors sample(size_t index) const;
    const Model& model() const { return m_model; }
    /// After `calibrate`.
    const quantize::Plan& plan() const { return m_plan; }
    quantize::Range rangeOf(const quantize::Calibration& calibration, std::string_view value) const;

private:
    quantize::Scheme m_scheme;
    Model m_model;
    quantize::Plan m_plan;
    std::map<size_t, Change> m_inputChanges;
    std::unique_ptr<quantize::ModelRunner> m_runner = std::make_unique<quantize::ModelRunner>(Progress());
};

} // namespace opscope::testing
