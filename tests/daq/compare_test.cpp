// On random graphs: a comparison takes a model's daq and its rewrites for the same, and finds a changed weight in both.
// OPSCOPE_SEEDS sets how many graphs are tried.
#include "base/text.h"
#include "daq/random_graph.h"
#include "edit/edit.h"
#include "edit/rule.h"
#include "formats/daq/daq_writer.h"
#include "formats/daq/lowering/lowering.h"
#include "formats/formats.h"
#include "onnx/onnx_text.h"
#include "run/compare/model_comparison.h"

#include <QTemporaryDir>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;
using Answer = ModelComparison::Outcome;

namespace {

unsigned seedCount() {
    return qEnvironmentVariableIsSet("OPSCOPE_SEEDS") ? qEnvironmentVariableIntValue("OPSCOPE_SEEDS") : 16;
}

Document documentOf(Model model) {
    return analyze(std::make_shared<const Model>(std::move(model)));
}

Model modelOf(unsigned seed) {
    return seed % 4 == 3 ? randomBranches(seed) : randomModel(seed);
}

ModelComparison compared(const Document& a, const Document& b) {
    CompareOptions options;
    for (const size_t side : {0, 1}) {
        for (const PortLayout layout : portLayouts(side == 0 ? a : b, {}))
            options.isChannelsFirst[side].push_back(layout == PortLayout::Nhwc);
    }
    return compareModels(a, b, options);
}

/// Nothing if it does not convert, or only approximately and that is not allowed.
std::optional<Document> daqOf(const Document& document, const QString& path, bool mayApproximate = false) {
    const Lowering lowering = lowerToDaq(document, daq::newestApi);
    QFile file(path);
    if (!lowering.succeeded() ||
        (!mayApproximate && std::ranges::count(lowering.verdicts, Status::Partial, &Verdict::status) > 0) ||
        !file.open(QIODevice::WriteOnly))
        return std::nullopt;
    daq::writeProgram(lowering.program, file);
    file.close();
    Model source = readModel(path).model;
    return frontendOf(source).analyze(std::move(source), {}, {});
}

/// Scales the weights of the last convolution or product that has its own. Returns that node, or noId.
NodeId plantFault(Model& model) {
    Graph& graph = model.main();
    for (auto id = static_cast<NodeId>(graph.nodes.size()); id-- > 0;) {
        Node& node = graph.nodes[id];
        if ((!node.is("Conv") && !node.is("Gemm") && !node.is("MatMul")) || !graph.values[node.inputs[1]].constant)
            continue;
        const Tensor weights = *graph.values[node.inputs[1]].constant;
        std::vector<float> numbers = weights.floats();
        for (float& number : numbers)
            number *= 1.01F;
        node.inputs[1] = graph.addValue({.name = "planted", .constant = Tensor::fromFloats(weights.dims(), numbers)});
        return id;
    }
    return noId;
}

} // namespace

class CompareTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    /// Whether the answer was given. ONNX Runtime lacks some settings.
    static bool expectSame(const Document& model, const Document& other, unsigned seed) {
        const ModelComparison comparison = compared(model, other);
        if (comparison.outcome == Answer::Different)
            QTest::qFail(qPrintable(fill("seed %1: %2%3", seed, comparison.message, describe(*model.source))), __FILE__,
                         __LINE__);
        return comparison.outcome == Answer::Same;
    }

private slots:
    void aModelIsTheSameAsItsDaq() {
        unsigned same = 0;
        for (unsigned seed = 0; seed < seedCount(); ++seed) {
            const Document model = documentOf(modelOf(seed));
            const std::optional<Document> daq = daqOf(model, m_folder.filePath("model.daq"));
            same += daq && expectSame(model, *daq, seed) ? 1 : 0;
        }
        QVERIFY2(same >= seedCount() / 2, qPrintable(fill("only %1 were the same", same)));
    }

    /// A step of the polynomial for Erf looks like the GELU's result, which comes later.
    void aResemblanceLeavesNoFaultBehind() {
        Model source = parseOnnxText(R"(<ir_version: 8, opset_import: ["" : 17]>
            mlp (float[8, 4] x) => (float[8, 2] y)
            <float root = {1.4142135}, float one = {1}, float half = {0.5}, float[2] bias = {0.1, -0.2},
             float[4, 2] w = {0.3, -0.5, 0.8, 0.1, -0.7, 0.4, 0.2, 0.9}> {
                d = Div(x, root)  e = Erf(d)  p = Add(e, one)  m = Mul(x, p)  g = Mul(m, half)
                t = MatMul(g, w)  y = Add(bias, t) })");
        const Document model = documentOf(std::move(source));
        const std::optional<Document> daq = daqOf(model, m_folder.filePath("mlp.daq"), true);
        QVERIFY(daq && expectSame(model, *daq, 0));
    }

    void aModelIsTheSameAfterEveryRule() {
        unsigned same = 0;
        for (unsigned seed = 0; seed < seedCount(); ++seed) {
            const Document model = documentOf(modelOf(seed));
            rewrite::Editor editor(model);
            for (const rewrite::RewriteRule& rule : rewrite::allRules())
                editor.apply(rewrite::ApplyRule{rule.id});
            same += expectSame(model, *std::move(editor).finish().document, seed) ? 1 : 0;
        }
        QVERIFY2(same >= seedCount() * 3 / 4, qPrintable(fill("only %1 were the same", same)));
    }

    void aChangedWeightIsFound() {
        unsigned planted = 0;
        unsigned converted = 0;
        for (unsigned seed = 0; seed < 2 * seedCount(); ++seed) {
            const Document model = documentOf(modelOf(seed));
            Model changed = *model.source;
            const NodeRef node{mainGraph, plantFault(changed)};
            const auto isNeeded = [&](const Node& working) { return working.origin.front() == node; };
            if (std::ranges::none_of(model.working.main().nodes, isNeeded))
                continue;
            ++planted;
            const Document faulty = documentOf(std::move(changed));
            const ModelComparison comparison = compared(model, faulty);
            QVERIFY2(comparison.first == (Both<NodeRef>{node, node}),
                     qPrintable(fill("seed %1: %2%3", seed, comparison.message, describe(*model.source))));
            if (const std::optional<Document> daq = daqOf(faulty, m_folder.filePath("faulty.daq"))) {
                const ModelComparison across = compared(model, *daq);
                ++converted;
                QVERIFY2(across.first && (*across.first)[0] == node,
                         qPrintable(fill("seed %1: %2%3", seed, across.message, describe(*model.source))));
            }
        }
        QVERIFY(planted > 0 && converted > 0);
    }
};

QTEST_GUILESS_MAIN(CompareTest)
#include "compare_test.moc"
