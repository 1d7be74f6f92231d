// MACs, parameters and memory, with fixed and open sizes.
#include "documents.h"
#include "onnx/onnx_text.h"
#include "ops/memory.h"

#include <QTest>

#include <random>

using namespace opscope;
using namespace opscope::testing;

namespace {

/// `ms.` stands for `com.microsoft.`. The inputs that `stored` names become initializers, of zeros unless given.
Document costed(const QString& inputs, QString nodes, const std::map<std::string, std::optional<Tensor>>& stored = {},
                const ModelOptions& options = {}, const QString& outputs = "y") {
    Model model =
        parseOnnxText(fill(R"(<ir_version: 10, opset_import: ["": 24, "com.microsoft": 1, "ai.onnx.ml": 3, "local": 1,
"com.microsoft.nchwc": 1]>
                g (%1) => (%2) { %3 })",
                           inputs, outputs, nodes.replace("ms.", "com.microsoft."))
                          .toStdString());
    for (const auto& [name, given] : stored) {
        const ValueId id = model.main().findValue(name);
        Value& value = model.main().values[id];
        const Dims dims = *value.type.dims();
        value.constant = given ? *given
                               : Tensor::fromBytes(value.type.element, dims,
                                                   Bytes(byteCount(value.type.element, elementCount(dims)), 0));
        std::erase(model.main().inputs, id);
    }
    return documentOf(std::move(model), options);
}

QString macsIn(const Document& document) {
    return faultsIn(document) + amountText(document.totalCost.macs, [](int64_t count) { return toText(count); }, 9);
}

const char* const groupedAttention =
    "y, k, v = ms.GroupQueryAttention <num_heads=4, kv_num_heads=2> (x, , , a, b, lengths, total)";
const char* const groupedInputs = "float[1,S,64] x, float[1,2,P,8] a, float[1,2,P,8] b, int32[1] lengths, int32 total";

} // namespace

class CostsTest : public QObject {
    Q_OBJECT

private slots:
    void countsMacs_data() {
        QTest::addColumn<QString>("inputs");
        QTest::addColumn<QString>("nodes");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* inputs, const char* nodes, const char* expected) {
            QTest::newRow(name) << inputs << nodes << expected;
        };
        row("conv", "float[1,4,5,5] x, float[6,2,3,3] w", "y = Conv <group=2> (x, w)", "972");
        row("transposed conv", "float[1,4,5,5] x, float[4,3,2,2] w", "y = ConvTranspose (x, w)", "1200");
        row("gemm", "float[7,2] x, float[7,3] w", "y = Gemm <transA=1> (x, w)", "42");
        row("matmul", "float[5,2,7] x, float[7,3] w", "y = MatMul (x, w)", "210");
        row("by a vector", "float[5,2,7] x, float[7] w", "y = MatMul (x, w)", "70");
        row("einsum", "float[5,2,7] x, float[7,3] w", R"(y = Einsum <equation="...ik,kj->...ij"> (x, w))", "210");
        row("lstm", "float[5,1,3] x, float[1,8,3] w, float[1,8,2] r", "y = LSTM <hidden_size=2> (x, w, r)", "200");
        row("attention", "float[1,2,3,4] q, float[1,2,5,4] k, float[1,2,5,6] v", "y = Attention (q, k, v)", "300");
        row("folded", "", "w = Constant <value = float[1,1] {2}> () y = MatMul (w, w)", "0");
        row("a linear model", "float[5,2] x", "y = ai.onnx.ml.LinearRegressor <coefficients=[1.0, 2.0]> (x)", "10");

        row("an open size", "float[1,S,7] x, float[7,3] w", "y = MatMul (x, w)", "21 × S");
        row("a square", "float[1,S,7] x, float[1,7,S] k, float[2,2] a",
            "b = MatMul (a, a) c = MatMul (x, k) "
            "d = ReduceSum (b) e = ReduceSum (c) y = Add (d, e)",
            "7 × S² + 8");
        row("a stride", "float[1,2,T] x, float[4,2,3] w", "y = Conv <strides=[2], pads=[1,1]> (x, w)",
            "24 × ((T + 1) // 2)");
        row("a size from the data", "float[4,3] x, bool[4] c, float[3,2] w",
            "a = Compress <axis=0> (x, c) y = MatMul (a, w)", "6 × n1");

        row("an undefined operator", "float[2,2] x", "y = local.Product (x, x)", "not known");
        row("and a known one", "float[2,2] x", "a = MatMul (x, x) y = local.Product (a, x)", "at least 8");
        row("a compiled graph", "float[2,2] x", "y = ms.EPContext (x)", "not known");
        row("a loop", "float[2,2] x, int64 n, bool c",
            "y = Loop (n, c, x) <body = b (int64 i, bool go, float[2,2] s) => (on, t) "
            "{ on = Identity (go) t = MatMul (x, x) }>",
            "at least 8");

        row("no product", "float[2,4] x, float[4] b", "y = ms.BiasGelu (x, b)", "0");
        row("QGemm", "uint8[2,7] x, float s, uint8 z, uint8[3,7] w", "y = ms.QGemm <transB=1> (x, s, z, w, s, z)",
            "42");
        row("channels last", "uint8[1,5,5,4] x, float s, uint8 z, uint8[6,4,3,3] w",
            "y = ms.QLinearConv <channels_last=1> (x, s, z, w, s, z, s, z)", "1944");
        row("FusedMatMul", "float[7,2] x, float[7,3] w", "y = ms.FusedMatMul <transA=1> (x, w)", "42");
        row("MatMulNBits", "float[1,4,32] x, uint8[16,1,16] w, float[16] s",
            "y = ms.MatMulNBits <K=32, N=16, bits=4, block_size=32> (x, w, s)", "2048");
        row("projections", "float[1,3,8] x, float[8,24] w, float[24] b", "y = ms.Attention <num_heads=2> (x, w, b)",
            "720");
        row("a cache", groupedInputs, groupedAttention, "64 × P × S + 64 × S²");
        row("two of four experts", "float[5,8] x, float[5,4] p, float[4,16,8] a, float[4,8,16] b",
            "y = ms.MoE <k=2> (x, p, a, , b)", "2560");
        row("packed experts",
            "float[5,8] x, float[5,4] p, uint8[4,16,4] a, float[4,16] s, uint8[4,8,8] b, float[4,8] t",
            "y = ms.QMoE <k=2, expert_weight_bits=4> (x, p, a, s, , b, t)", "2560");
        row("a linear attention", "float[1,5,16] q, float[1,5,8] k, float[1,5,6] v",
            R"(y, s = ms.LinearAttention <q_num_heads=4, kv_num_heads=2, update_rule="linear"> (q, k, v))", "360");
    }

    void countsMacs() {
        QFETCH(QString, inputs);
        QFETCH(QString, nodes);
        QTEST(macsIn(costed(inputs, nodes)), "expected");
    }

    void anExpressionAgreesWithTheGivenSizes() {
        const SymbolSizes sizes = {{"S", 3}, {"P", 10}};
        const Document open = costed(groupedInputs, groupedAttention);
        const Document given = costed(groupedInputs, groupedAttention, {}, {.symbolSizes = sizes});
        QCOMPARE(given.totalCost.macs, 64 * 3 * 13);
        QCOMPARE(open.totalCost.macs.whole().at(sizes), 64 * 3 * 13);
        QCOMPARE(open.totalCost.macs.fixed, 0);
        QCOMPARE(open.totalCost.macs.assumed, 64 * 256 * 512);
    }

    void aSumTooLongToKeepIsNotKnown() {
        Amount sum = 5;
        for (int count = 0; sum.isNumber() || !sum.open.isUnknown(); ++count) {
            QVERIFY(count < 10);
            SizeExpr product = 1;
            for (const char* factor : {"a", "b"}) {
                SizeExpr terms = 0;
                for (int term = 0; term < 20; ++term)
                    terms = terms + SizeExpr::symbol(factor + std::to_string(20 * count + term));
                product = product * terms;
            }
            sum += Amount::of(product, 1);
            QCOMPARE(sum.assumed, 5 + 400 * (count + 1));
        }
        QCOMPARE(amountText(sum, countText), "at least 5");
    }

    void assumesASizeThatOutlastsTheWindows() {
        QCOMPARE(costed("float[1,1,T] x, float[2,1,3] w", "y = Conv (x, w)").assumedSize, 256);
        QCOMPARE(costed("float[1,1,T] x, float[2,1,400] w", "y = Conv (x, w)").assumedSize, 16384);
    }

    void countsASharedWeightAtItsFirstReader() {
        const Document document = documentOf(R"(g (float[1,2] x) => (y) <float[2,2] w = {1,2,3,4}, int64[1] s = {2}> {
            t = Transpose (w)  a = MatMul (x, t)  b = MatMul (a, w)  y = Reshape (b, s) })");
        QCOMPARE(document.totalCost.parameters, 4);
        QCOMPARE((document.costs[{mainGraph, 0}].parameters), 4);
        QCOMPARE(document.totalCost.activationBytes, 24);
    }

    void packedWeightsCountAndTheirScalesDoNot() {
        const Document packed = costed("float[1,24] x, uint8[16,1,16] w, float[16] s, uint8[16] z, float[16] b",
                                       "y = ms.MatMulNBits <K=24, N=16, bits=4, block_size=32> (x, w, s, z, , b)",
                                       {{"w", {}}, {"s", {}}, {"z", {}}, {"b", {}}});
        QCOMPARE(packed.totalCost.parameters, 24 * 16 + 16);
        using enum ElementType;
        QCOMPARE(measureMemory(packed).weightBytes,
                 (std::vector<std::pair<ElementType, int64_t>>{{UInt8, 272}, {Float32, 128}}));

        const Document qdq = costed("float[1,3] x, int8[3,4] w, float[4] s, int8[4] z, float[4] g",
                                    "f = DequantizeLinear (w, s, z) a = MatMul (x, f) y = RMSNormalization (a, g)",
                                    {{"w", {}}, {"s", {}}, {"z", {}}, {"g", {}}});
        QCOMPARE(qdq.totalCost.parameters, 12 + 4);
    }

    void aBlockOfChannelsIsCountedWithoutItsPadding() {
        std::vector<float> bias(16);
        std::fill_n(bias.begin(), 10, 1.0F);
        const Document document = costed("float[1,16,2,2] x, float[16,16,1,1] v, float[16,16,1,1] w, float[16] b",
                                         "c = ms.nchwc.Conv (x, v, b) r = Relu (c) y = ms.nchwc.Conv (r, w)",
                                         {{"v", {}}, {"w", {}}, {"b", Tensor::fromFloats({16}, bias)}});
        QCOMPARE(document.totalCost.macs, 4 * (16 * 10 + 10 * 16));
        QCOMPARE((document.costs[{mainGraph, 2}].parameters), 10 * 16);
    }

    void aQuantizedCopyOfTheEmbeddingCountsOnce() {
        constexpr int words = 160;
        constexpr int width = 16;
        std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): every run must use the same table.
        std::vector<float> table;
        Bytes copy;
        Bytes other;
        for (int pair = 0; pair < words * width / 2; ++pair) {
            copy += static_cast<char>(random());
            other += static_cast<char>(random());
            for (const int shift : {0, 4})
                table.push_back(static_cast<float>(8 - (copy.back() >> shift & 15)) / 8);
        }
        const auto parametersWith = [&](const Bytes& scorer) {
            return costed("int64[1,3] i, float[160,16] e, uint8[160,1,8] w, float[160] s",
                          "x = Gather (e, i) y = ms.MatMulNBits <K=16, N=160, bits=4, block_size=16> (x, w, s)",
                          {{"e", Tensor::fromFloats({words, width}, table)},
                           {"w", Tensor::fromBytes(ElementType::UInt8, {words, 1, width / 2}, scorer)},
                           {"s", {}}})
                .totalCost.parameters;
        };
        QCOMPARE(parametersWith(copy), words * width);
        QCOMPARE(parametersWith(other), 2 * words * width);

        const auto parametersAfterTraining = [&](float change) {
            std::vector<float> trained = table;
            for (float& number : trained)
                number += random() % 2 == 0 ? change : -change;
            return costed("int64[1] i, float[160,16] e, float[160,16] w",
                          "x = Gather (e, i) y = Gemm <transB=1> (x, w)",
                          {{"e", Tensor::fromFloats({words, width}, table)},
                           {"w", Tensor::fromFloats({words, width}, trained)}})
                .totalCost.parameters;
        };
        QCOMPARE(parametersAfterTraining(1e-4F), words * width);
        QCOMPARE(parametersAfterTraining(0.03F), 2 * words * width);
    }

    void findsThePeakOfLiveValues() {
        const char* nodes = "a = Relu (x) b = Concat <axis=1> (a, a) c = ReduceSum (b) y = Add (c, x)";
        // At the Concat: x, which the Add still needs, a and b.
        const MemoryUse fixed = measureMemory(costed("float[1,10] x", nodes));
        QCOMPARE(fixed.peakBytes, 40 + 40 + 80);
        QCOMPARE(fixed.peakNode, 1);
        const MemoryUse open = measureMemory(costed("float[1,S] x", nodes));
        QCOMPARE(amountText(open.peakBytes, bytesText), "16 bytes × S");
        QCOMPARE(open.peakNode, 1);
        const MemoryUse unknown = measureMemory(costed("float[1,10] x", "a = Relu (x) y = local.Mine (a)"));
        QCOMPARE(amountText(unknown.peakBytes, bytesText), "at least 80 bytes");
    }

    void aBranchHasAPeakOfItsOwn() {
        const MemoryUse use = measureMemory(costed("float[1,10] x, bool c", R"(y = If (c) <
            then_branch = t () => (p) { b = Concat <axis=1> (x, x, x) p = ReduceSum (b) },
            else_branch = e () => (q) { q = ReduceSum (x) }>)"));
        QCOMPARE(use.peakBytes, 40 + 1 + 120 + 4);
    }

    void findsACacheByItsStructure_data() {
        QTest::addColumn<QString>("inputs");
        QTest::addColumn<QString>("nodes");
        QTest::addColumn<QString>("outputs");
        QTest::addColumn<int>("bytes");
        QTest::newRow("an attention") << groupedInputs << groupedAttention << "y, k, v" << 2 * 2 * 8 * 4;
        QTest::newRow("a Concat") << "float16[1,2,P,8] a, float16[1,2,S,8] x" << "y = Concat <axis=2> (a, x)" << "y"
                                  << 32;
        QTest::newRow("of a fixed length") << "float[1,7,8] a, float[1,1,8] x"
                                           << "k = Concat <axis=1> (a, x) y = ReduceSum (k)" << "y, k" << 32;
        QTest::newRow("keys and values stacked")
            << "float[2,1,P,8] a, float[1,1,S,8] x"
            << "p, q = Split <num_outputs=2> (a) k = Concat <axis=2> (p, x) v = Concat <axis=2> (q, x) "
               "y = Concat <axis=0> (k, v)"
            << "y" << 64;
        QTest::newRow("two pictures side by side")
            << "float[1,3,8,8] a, float[1,3,8,8] x" << "y = Concat <axis=1> (a, x)" << "y" << 0;
        QTest::newRow("only larger") << "float[1,7] past, float[7,9] w" << "present = MatMul (past, w)" << "present"
                                     << 0;
    }

    void findsACacheByItsStructure() {
        QFETCH(QString, inputs);
        QFETCH(QString, nodes);
        QFETCH(QString, outputs);
        QFETCH(int, bytes);
        QCOMPARE(measureMemory(costed(inputs, nodes, {}, {}, outputs)).cacheBytesPerToken, bytes);
        if (inputs.contains('P')) {
            const Document given = costed(inputs, nodes, {}, {.symbolSizes = {{"S", 3}, {"P", 10}}}, outputs);
            QCOMPARE(measureMemory(given).cacheBytesPerToken, bytes);
        }
    }
};

QTEST_GUILESS_MAIN(CostsTest)
#include "costs_test.moc"
