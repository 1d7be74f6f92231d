// A model that is cut open between its layers, so that the rounding of one does not reach the next.
#pragma once

#include "run/runner.h"

namespace opscope::tflite {

/// One for the rounding of a layer's result, and one for that of its fixed-point multiplier or its table.
constexpr int layerSteps = 2;

/// Each cut is an input for its readers, after the model's own, and what is computed for it is a further output.
class LayersApart final : public Runnable {
public:
    /// `isCut` is asked about the results of the main graph's nodes.
    LayersApart(Model model, const std::function<bool(const Value&)>& isCut);

    Model model() const override { return m_model; }
    const Graph& ports() const override { return m_model.main(); }
    /// The names of the cuts, in the order of their ports.
    const Taps& taps() const { return m_taps; }

private:
    Model m_model;
    Taps m_taps;
};

} // namespace opscope::tflite
