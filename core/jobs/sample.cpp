#include "jobs/sample.h"

#include "base/output_transaction.h"
#include "base/text.h"
#include "onnx/onnx_text.h"
#include "onnx/onnx_writer.h"

#include <QDir>
#include <QFile>

#include <cmath>
#include <random>

namespace opscope {
namespace {

/// Every input after the first is a weight, to be filled with random numbers.
constexpr std::string_view sampleText = R"(
<ir_version: 8, opset_import: ["" : 17], producer_name: "opscope">
sample (float[batch, 3, 64, 64] image,
        float[16, 3, 3, 3] stem_weight, float[16] stem_bias,
        float[16, 1, 3, 3] depthwise_weight, float[16] depthwise_bias,
        float[16, 16, 1, 1] project_weight, float[16] project_bias,
        float[10, 16] classifier_weight, float[10] classifier_bias)
    => (float[batch, 3] scores, int64[batch, 3] classes)
    <int64[1] k = {3}>
{
    ["stem"] stem = Conv <kernel_shape = [3, 3], strides = [2, 2], pads = [1, 1, 1, 1]> (image, stem_weight, stem_bias)
    ["stem_relu"] features = Relu (stem)
    ["depthwise"] spatial = Conv <group = 16, kernel_shape = [3, 3], pads = [1, 1, 1, 1]>
        (features, depthwise_weight, depthwise_bias)
    ["project"] projected = Conv <kernel_shape = [1, 1]> (spatial, project_weight, project_bias)
    ["residual"] mixed = Add (features, projected)
    ["pool"] pooled = GlobalAveragePool (mixed)
    ["flatten"] flat = Flatten (pooled)
    ["classifier"] logits = Gemm <transB = 1> (flat, classifier_weight, classifier_bias)
    ["softmax"] probabilities = Softmax (logits)
    ["best_three"] scores, classes = TopK (probabilities, k)
})";

/// Scaled as by He et al., so that the signal neither dies nor grows on its way through the layers.
Tensor randomWeights(const Dims& dims, std::mt19937& random) {
    std::vector<float> values(elementCount(dims));
    const float spread = dims.size() == 1 ? 0.1F : std::sqrt(2.0F * dims[0] / values.size());
    std::normal_distribution<float> normal(0, spread);
    for (float& value : values)
        value = normal(random);
    return Tensor::fromFloats(dims, values);
}

Model sampleModel() {
    Model model = parseOnnxText(sampleText);
    const QString description = Text::tr("A small classifier with random weights. It ends in TopK, which daq lacks: "
                                         "end the model at Softmax, and the rest converts.");
    model.doc = description.toStdString();
    Graph& graph = model.main();
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the sample is the same every time.
    for (const ValueId id : std::span(graph.inputs).subspan(1))
        graph.values[id].constant = randomWeights(*graph.values[id].type.dims(), random);
    graph.inputs.resize(1);
    return model;
}

} // namespace

QString writeSample(const QString& folder) {
    const QByteArray content = QByteArray::fromStdString(serializeOnnx(sampleModel()));
    QDir().mkpath(folder);
    QFile file(QDir(folder).filePath("sample.onnx"));
    // Writing it again would tell a window that has it open that it has changed.
    if (!file.open(QIODevice::ReadOnly) || file.readAll() != content) {
        OutputTransaction output;
        output.write({file.fileName(), "onnx"}, content);
        output.commit();
    }
    return file.fileName();
}

} // namespace opscope
