#include "common/environment.h"
#include "common/source_path.h"
#include "documents.h"
#include "onnx/onnx_text.h"
#include "ops/node_view.h"
#include "ops/schema/changes.h"

#include <QTest>

#include <algorithm>

using namespace opscope;
using namespace opscope::testing;

class ContribSchemasTest : public QObject {
    Q_OBJECT

    static Document contribDocument(const QString& graph, int opset = 16) {
        const QString head =
            R"(<ir_version: 10, opset_import: ["": %1, "com.microsoft": 1, "com.ms.internal.nhwc": 16]> g %2)";
        return documentOf(parseOnnxText(fill(head, opset, graph).toStdString()));
    }

private slots:
    void theDataIsWhatTheScriptMakes() {
        SKIP_WITHOUT_PYTHON();
        qputenv("ORT_DISABLE_TELEMETRY", "1");
        const ProgramRun run = runProgram(pythonPath(), {sourcePath("tools/make_schemas.py"), "--check"});
        QVERIFY2(run.exitCode == 0, run.out + run.err);
    }

    void describesAnOperator() {
        const OperatorSchema& schema = *findSchema("com.microsoft", "MatMulNBits", 1);
        QCOMPARE(schema.provider, "ONNX Runtime 1.26");
        QCOMPARE(schema.minInputs, 3);
        QCOMPARE(schema.inputs[3].name, "zero_points");
        QCOMPARE(optionName(schema.inputs[3].option), "Optional");
        QCOMPARE(schema.inputs[1].types, std::vector<std::string>{"tensor(uint8)"});
        QVERIFY(schema.attribute("K")->required);
        QCOMPARE(std::get<int64_t>(schema.attribute("bits")->defaultValue), 4);
        QCOMPARE(std::get<float>(findSchema("com.microsoft", "QuickGelu", 1)->attribute("alpha")->defaultValue),
                 1.702F);
        QVERIFY(!findSchema("com.microsoft", "QLinearConcat", 1)->inputs[2].isHomogeneous);
    }

    void onnxComesFirstInItsOwnDomain() {
        QVERIFY(findSchema("", "LayerNormalization", 16)->isContrib());
        QVERIFY(!findOnnxSchema("", "LayerNormalization", 16));
        QVERIFY(!findSchema("", "LayerNormalization", 17)->isContrib());
        QCOMPARE(schemaVersions("", "LayerNormalization").size(), 2);
        QVERIFY(schemaChanges(*findSchema("", "LayerNormalization", 17)).isEmpty());
        QVERIFY(!findSchema("", "ImageScaler", 9)->deprecated);
        QVERIFY(findSchema("", "ImageScaler", 10)->deprecated);
    }

    void findsTheVersionInForce() {
        QCOMPARE(findSchema("com.ms.internal.nhwc", "Conv", 10)->sinceVersion, 1);
        QCOMPARE(findSchema("com.ms.internal.nhwc", "Conv", 19)->sinceVersion, 11);
        QCOMPARE(schemaVersions("com.ms.internal.nhwc", "Conv").size(), 2);
        QVERIFY(!findSchema("com.ms.internal.nhwc", "GridSample", 15));
        QVERIFY(findSchema("com.microsoft", "Gelu", 0));
        QVERIFY(!findSchema("", "SimplifiedLayerNormalization", 0));
        QVERIFY(!findSchema("com.microsoft", "Magic", 1));
        QVERIFY(!findSchema("../schemas/com.microsoft", "Gelu", 1));
    }

    void listsThemOnlyWhenAsked() {
        QVERIFY(std::ranges::none_of(allSchemas(), &OperatorSchema::isContrib));
        for (const OperatorSchema* schema : allSchemas(SchemaSet::WithContrib))
            QCOMPARE(findSchema(schema->domain, schema->name, schema->sinceVersion), schema);
        QCOMPARE(allSchemas(SchemaSet::WithContrib).size() - allSchemas().size(), 192);
    }

    void aNodeIsReadByNamesAndDefaults() {
        const Document document =
            contribDocument("(float[2, 32] a, uint8[4, 1, 16] b, float[4] s) => (y) "
                            "{ y = com.microsoft.MatMulNBits <K = 32, N = 4, block_size = 32> (a, b, s) }");
        const NodeView view{document.working.main(), document.working.main().nodes[0]};
        QCOMPARE(view.inputIndex("scales"), 2);
        QVERIFY(!view.has(view.inputIndex("bias")));
        QVERIFY(!view.has(view.inputIndex("no such")));
        QCOMPARE(view.intAttribute("N"), 4);
        QCOMPARE(view.intAttribute("bits"), 4);
        QVERIFY_THROWS_EXCEPTION(Error, view.floatAttribute("alpha"));
    }

    void constraintsAndDeclarationsTypeTheResults_data() {
        QTest::addColumn<QString>("graph");
        QTest::addColumn<QString>("type");
        QTest::newRow("like an input") << "(double[2] x) => (y) { y = com.microsoft.SampleOp(x) }" << "float64";
        QTest::newRow("the only one") << "(float[2] x) => (y) { u, y, n = com.microsoft.Unique(x) }" << "int64";
        QTest::newRow("declared") << "(float[2] x) => (float[2] y) { y = com.microsoft.SampleOp(x) }" << "float32[2]";
        QTest::newRow("not by ONNX's rule of that name")
            << "(float[1, 8, 8, 3] x) => (float[1, 4, 4, 3] y) "
               "{ y = com.ms.internal.nhwc.MaxPool <kernel_shape = [2, 2], strides = [2, 2]> (x) }"
            << "float32[1, 4, 4, 3]";
    }

    void constraintsAndDeclarationsTypeTheResults() {
        QFETCH(QString, graph);
        QFETCH(QString, type);
        const Document document = contribDocument(graph);
        QCOMPARE(faultsIn(document), "");
        QVERIFY2(typeIn(document, "y").startsWith(type), qPrintable(typeIn(document, "y")));
    }

    void aMalformedNodeGetsAReason_data() {
        QTest::addColumn<QString>("node");
        QTest::addColumn<QString>("reason");
        QTest::newRow("too few") << "y = com.microsoft.BiasGelu(x)" << "BiasGelu needs the input `B`.";
        QTest::newRow("omitted") << "y = com.microsoft.BiasGelu(\"\", x)" << "BiasGelu needs the input `A`.";
        QTest::newRow("too many") << "y = com.microsoft.Gelu(x, x)"
                                  << "It has 2 inputs, but Gelu takes at most 1 in ONNX Runtime 1.26.";
        QTest::newRow("outputs") << "y, z = com.microsoft.Gelu(x)"
                                 << "It has 2 outputs, but Gelu gives at most 1 in ONNX Runtime 1.26.";
        QTest::newRow("attribute") << "y = com.microsoft.MultiHeadAttention(x)"
                                   << "MultiHeadAttention needs the attribute `num_heads`.";
        QTest::newRow("kind") << "y = com.microsoft.QuickGelu <alpha = \"one\"> (x)" << "The attribute `alpha` is";
        QTest::newRow("types") << "y = com.microsoft.BiasGelu(x, h)" << "The inputs of BiasGelu must be of one type";
        QTest::newRow("misspelt") << "y = com.microsoft.QuickGelu <alfa = 1.0> (x)"
                                  << "QuickGelu has no attribute `alfa` in ONNX Runtime 1.26.";
        QTest::newRow("type") << "y = com.microsoft.NhwcMaxPool <kernel_shape = [1]> (x)"
                              << "The input `x` is `float32`, which NhwcMaxPool does not take";
        QTest::newRow("in ONNX's domain") << "y = SimplifiedLayerNormalization(x)"
                                          << "SimplifiedLayerNormalization needs the input `scale`.";
    }

    void aMalformedNodeGetsAReason() {
        QFETCH(QString, node);
        QFETCH(QString, reason);
        const QString faults = faultsIn(contribDocument("(float[2] x, float16[2] h) => (y) { " + node + " }"));
        QVERIFY2(faults.startsWith(reason), qPrintable(faults));
    }
};

QTEST_GUILESS_MAIN(ContribSchemasTest)
#include "contrib_schemas_test.moc"
