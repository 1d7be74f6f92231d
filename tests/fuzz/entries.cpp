#include "fuzz/entries.h"

#include "base/error.h"
#include "formats/known_targets.h"
#include "fuzz/exercise.h"
#include "fuzz/outputs.h"
#include "jobs/open.h"
#include "migrate/upgrade.h"
#include "onnx/onnx_text.h"
#include "onnx/onnx_writer.h"
#include "targets/assessment.h"
#include "tensorflow/checkpoint_files.h"

#include <algorithm>
#include <array>

namespace opscope::fuzz {
namespace {

/// For the seeds' tables.
constexpr const char* quantizedModel = R"(
    <ir_version: 4, opset_import: ["" : 9]>
    g (float[1, 2, 4, 4] x) => (float[] y) <uint8[2, 2, 1, 1] w = {250, 10, 90, 200}, int32[2] b = {1000, -2000}> {
        a = Conv(x, w, b)
        r = Relu(a)
        p = MaxPool<kernel_shape = [1, 1]>(r)
        s = Add(p, x)
        y = Concat<axis = 1>(s, r)
    })";

/// For profiles to judge: attributes of each kind, a symbolic size, a function, a subgraph and a custom domain.
constexpr const char* variedModel = R"(
    <ir_version: 8, opset_import: ["" : 17, "acme" : 1]>
    g (float[N, 2, 4, W] x, bool flag) => (float[] y)
    <float[2, 1, 1, 1] w = {1, 2}, float[4] scales = {1, 1, 2, 2}, int64[1] axes = {1}> {
        c = Conv<group = 2, strides = [2, 1], auto_pad = "VALID">(x, w)
        r = Resize<mode = "linear">(c, , scales)
        p = MaxPool<kernel_shape = [2, 2], ceil_mode = 1>(r)
        h = HardSwish(p)
        s = ReduceSum(h, axes)
        f = Flatten(s)
        m = Gemm<alpha = 0.5, transB = 1>(f, f)
        i = If(flag) <then_branch = t () => (float[] a) { a = Relu(m) },
                      else_branch = e () => (float[] b) { b = Add(m, m) }>
        y = acme.Secret(i)
    })";

/// Multiplies its input by the variable that the seeds' checkpoints hold under the key `w`.
constexpr const char* graphWithVariable = R"(graph_def {
    node { name: 'x' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } }
           attr { key: 'shape' value { shape { dim { size: 1 } dim { size: 2 } } } } }
    node { name: 'w' op: 'VariableV2' attr { key: 'dtype' value { type: DT_FLOAT } }
           attr { key: 'shape' value { shape { unknown_rank: true } } } }
    node { name: 'y' op: 'MatMul' input: ['x', 'w'] }
    node { name: 'save/keys' op: 'Const' attr { key: 'value' value { tensor {
           dtype: DT_STRING tensor_shape { dim { size: 1 } } string_val: 'w' } } } }
    node { name: 'save/restore' op: 'RestoreV2' input: ['save/keys', 'save/keys'] }
    node { name: 'save/assign' op: 'Assign' input: ['w', 'save/restore'] } })";

constexpr qsizetype weightFileBytes = 16384;

QString putWeights(const QString& name) {
    return put(name, QByteArray(weightFileBytes, '='));
}

std::shared_ptr<const Document> openModel(const QByteArray& file) {
    [[maybe_unused]] static const QString externalData = putWeights("weights");
    return openDocument(put("model", file));
}

/// The format is told from the content, so five entries differ only in their seeds and mutations.
void runModel(const QByteArray& file) {
    exercise(*openModel(file));
}

void runOutputs(const QByteArray& file) {
    makeOutputs(openModel(file));
}

/// Checksums stop nearly every mutation of a whole index, so a file without its footer is taken as an index's block.
void runCheckpoint(const QByteArray& given) {
    const bool isWhole = given.isEmpty() || given.endsWith("\x47\xdb");
    const QByteArray file = isWhole ? given : QByteArray::fromStdString(testing::tableAround(given.toStdString()));
    [[maybe_unused]] static const std::array shards = {putWeights("alone.data-00000-of-00001"),
                                                       putWeights("net.data-00000-of-00001")};
    static const QString graph = put("net.meta", graphWithVariable);
    put("net.index", file);
    exercise(*openDocument(graph));
    exercise(*openDocument(put("alone.index", file)));
}

void runTable(const QByteArray& file) {
    static const QString model =
        put("quantized.onnx", QByteArray::fromStdString(serializeOnnx(parseOnnxText(quantizedModel))));
    exercise(*openDocument(model, {.sideFiles = {{"table", put("table", file)}}}));
}

void runProfile(const QByteArray& file) {
    static const Document document = analyze(std::make_shared<const Model>(parseOnnxText(variedModel)));
    summaryText(document, assess(document, findTarget(put("profile.json", file))));
}

void runScript(const QByteArray& file) {
    const std::string upgraded = migrate::upgradeSource(file.toStdString(), "script.py").text;
    if (std::ranges::count(upgraded, '\n') != file.count('\n'))
        throw std::logic_error("the upgrade changed the number of lines");
}

constexpr std::array allEntries = {
    Entry{"onnx", Encoding::Protobuf, runModel},
    Entry{"tensorflow", Encoding::Protobuf, runModel},
    Entry{"checkpoint", Encoding::Binary, runCheckpoint},
    Entry{"daq", Encoding::Binary, runModel},
    Entry{"ort", Encoding::Binary, runModel},
    Entry{"tflite", Encoding::Binary, runModel},
    Entry{"table", Encoding::Text, runTable},
    Entry{"profile", Encoding::Text, runProfile},
    Entry{"python", Encoding::Text, runScript},
    Entry{"outputs", Encoding::Protobuf, runOutputs},
};

} // namespace

std::span<const Entry> entries() {
    return allEntries;
}

const Entry* findEntry(std::string_view name) {
    const auto* found = std::ranges::find(allEntries, name, &Entry::name);
    return found == allEntries.end() ? nullptr : found;
}

bool isAccepted(const Entry& entry, const QByteArray& file) {
    try {
        entry.run(file);
        return true;
    } catch (const Error&) {
        return false;
    }
}

} // namespace opscope::fuzz
