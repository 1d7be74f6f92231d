#include "calibration/experiment.h"

#include "onnx/onnx_text.h"
#include "quantize/prepared.h"

#include <random>

namespace opscope::testing {

using namespace quantize;

Scheme perTensorScheme() {
    return {.fusesBias = true};
}

Scheme perChannelScheme() {
    return {.weights = {ElementType::Int8, true, true}, .fusesBias = true};
}

Experiment::Experiment(const QString& graph, Scheme scheme) : m_scheme(std::move(scheme)) {
    Model source = parseOnnxText(R"(<ir_version: 10, opset_import: ["" : 21]> g )" + graph.toStdString());
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must come again.
    std::erase_if(source.main().inputs, [&](ValueId input) {
        Value& value = source.main().values[input];
        if (!value.name.starts_with('w') && !value.name.starts_with('b'))
            return false;
        std::vector<float> elements(elementCount(*value.type.dims()));
        std::ranges::generate(elements, [&] { return std::normal_distribution<float>(0, 0.2F)(random); });
        value.constant = Tensor::fromFloats(*value.type.dims(), elements);
        return true;
    });
    m_model = preparedModel(analyze(std::make_shared<const Model>(std::move(source))));
}

void Experiment::changeConstant(std::string_view name, const Change& change) {
    std::optional<Tensor>& constant = m_model.main().values.at(m_model.main().findValue(name)).constant;
    std::vector<float> elements = constant->floats();
    for (int64_t index = 0; index < std::ssize(elements); ++index)
        elements[index] = change(elements[index], index);
    constant = Tensor::fromFloats(constant->dims(), elements);
}

Tensors Experiment::sample(size_t index) const {
    std::mt19937 random(index);
    std::normal_distribution<float> normal;
    Tensors tensors;
    for (const ValueId input : m_model.main().inputs) {
        const Dims dims = *m_model.main().values[input].type.dims();
        const auto change = m_inputChanges.find(tensors.size());
        std::vector<float> elements;
        for (float level = normal(random); std::ssize(elements) < elementCount(dims);) {
            level = 0.98F * level + 0.2F * normal(random);
            elements.push_back(change == m_inputChanges.end() ? level : change->second(level, std::ssize(elements)));
        }
        tensors.push_back(Tensor::fromFloats(dims, elements));
    }
    return tensors;
}

Calibration Experiment::calibrate(Methods methods, size_t samples) {
    m_plan = makePlan(m_model, Choices(m_model.main().nodes.size(), &m_scheme));
    coverConstants(m_model, m_plan);
    return quantize::calibrate(m_model, m_plan, {samples, [this](size_t index) { return sample(index); }}, {}, methods);
}

double Experiment::sqnrOf(const Model& model) const {
    constexpr size_t first = 1000;
    constexpr size_t end = 1008;
    ModelRunner& runner = *m_runner;
    const auto resultsOf = [&](const Model& each) {
        runner.load(each, each.main().outputs);
        std::vector<float> all;
        for (size_t index = first; index < end; ++index) {
            for (const Tensor& output : runner.run(sample(index)))
                std::ranges::copy(output.floats(), std::back_inserter(all));
        }
        return all;
    };
    const std::vector<float> expected = resultsOf(m_model);
    const std::vector<float> given = resultsOf(model);
    double signal = 0;
    double noise = 0;
    for (size_t at = 0; at < expected.size(); ++at) {
        signal += std::pow(expected[at], 2);
        noise += std::pow(given.at(at) - expected[at], 2);
    }
    return 10 * std::log10(signal / noise);
}

double Experiment::sqnrOf(const Calibration& calibration) const {
    return sqnrOf(applyTable(calibration.model, m_plan, calibration.table));
}

Range Experiment::rangeOf(const Calibration& calibration, std::string_view value) const {
    const auto found = std::ranges::find_if(m_plan.activations, [&](const Activation& activation) {
        return std::ranges::count(activation.values, m_model.main().findValue(value)) > 0;
    });
    return quantize::rangeOf(calibration.table.activations.at(found - m_plan.activations.begin()).grid, found->form);
}

} // namespace opscope::testing
