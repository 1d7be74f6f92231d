#include "quantize/calibration/calibrate.h"

#include "quantize/calibration/model_runner.h"

#include <algorithm>
#include <cmath>

namespace opscope::quantize {

Calibration calibrate(const Model& prepared, const Plan& plan, const Samples& samples, const Progress& progress,
                      Methods /*wanted*/) {
    std::vector<ValueId> values;
    for (const Activation& activation : plan.activations)
        values.insert(values.end(), activation.values.begin(), activation.values.end());
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());

    std::vector<Range> seen(prepared.main().values.size());
    ModelRunner runner(progress);
    if (!values.empty())
        runner.load(prepared, values);
    for (size_t sample = 0; sample < samples.count && !values.empty(); ++sample) {
        runner.setStage(Text::tr("Calibrating"), static_cast<double>(sample) / samples.count);
        const Tensors results = runner.run(samples.at(sample));
        for (size_t index = 0; index < values.size(); ++index) {
            Range& range = seen[values[index]];
            for (const float element : results[index].floats()) {
                if (std::isfinite(element))
                    range = {std::min(range.lowest, element), std::max(range.highest, element)};
            }
        }
    }

    Calibration result{.model = prepared, .methods = {false, false, false, false}};
    for (const Activation& activation : plan.activations) {
        Range range = activation.covers;
        for (const ValueId value : activation.values)
            range = {std::min(range.lowest, seen[value].lowest), std::max(range.highest, seen[value].highest)};
        result.table.activations.push_back({activation.fixed.value_or(gridFor(range, activation.form)), range});
    }
    for (const Layer& layer : plan.layers)
        result.table.layers.push_back(
            {roundToNearest(*prepared.main().values[layer.weights].constant, layer.form, layer.axis)});
    return result;
}

} // namespace opscope::quantize
