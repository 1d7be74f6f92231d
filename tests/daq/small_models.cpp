#include "daq/small_models.h"

#include "base/text.h"
#include "formats/daq/runnable_program.h"
#include "onnx/onnx_text.h"
#include "run/runnable_document.h"
#include "run/verifier.h"

namespace opscope::testing {

Tensor randomFloats(Random& random, Dims dims, float low, float high) {
    std::vector<float> values(elementCount(dims));
    for (float& value : values)
        value = std::uniform_real_distribution(low, high)(random);
    return Tensor::fromFloats(std::move(dims), values);
}

Document smallModel(const QString& inputs, const QString& constants, const QString& body, int opset) {
    const QString text =
        fill(R"(<ir_version: 10, opset_import: ["" : %1, "acme" : 1]> g (%2) => (float[] y%3) <%4> { %5 })", opset,
             inputs, body.contains("y2") ? ", float[] y2" : "", constants, body);
    Model model = parseOnnxText(text.toStdString());
    Graph& graph = model.main();
    Random random(1); // NOLINT(bugprone-random-generator-seed): the weights must be the same on every run.
    std::erase_if(graph.inputs, [&](ValueId id) {
        Value& input = graph.values[id];
        if (input.name.starts_with('w') || input.name.starts_with('p'))
            input.constant = randomFloats(random, *input.type.dims(), input.name.starts_with('p') ? 0.5F : -1.0F);
        return input.constant.has_value();
    });
    return analyze(std::make_shared<const Model>(std::move(model)));
}

QString reasonsOf(const Document& document, const Lowering& lowering) {
    QStringList lines;
    for (size_t node = 0; node < lowering.verdicts.size(); ++node) {
        if (const Verdict& verdict = lowering.verdicts[node]; verdict.status != Status::Supported)
            lines.push_back(fill("%1: %2", document.working.main().nodes[node].op, verdict.text()));
    }
    for (const Problem& problem : lowering.problems)
        lines.push_back(problem.text());
    return lines.join('\n');
}

Verification compareValues(const Document& document, const Lowering& lowering) {
    return verifyProgram(document, lowering.program);
}

std::vector<Tensor> runSource(Runner& runner, const Document& document, const std::vector<Tensor>& inputs) {
    return runOnce(runner, RunnableDocument(document), inputs);
}

Results runBoth(Runner& runner, const Document& document, const Lowering& lowering, const std::vector<Tensor>& inputs) {
    Results results{runSource(runner, document, inputs)};
    const auto program = runnableProgram(document, lowering.program);
    for (const Tensor& output : runOnce(runner, *program, inputs)) {
        const size_t index = results.lowered.size();
        results.lowered.push_back(program->aligned(index, output, results.source[index]));
    }
    return results;
}

int64_t countLayers(const Lowering& lowering, daq::LayerType type) {
    return std::ranges::count(lowering.program.layers, type, &daq::Layer::type);
}

} // namespace opscope::testing
