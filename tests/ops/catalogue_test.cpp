#include "ops/schema/catalogue.h"

#include <QTest>

#include <algorithm>

using namespace opscope;

class CatalogueTest : public QObject {
    Q_OBJECT

private slots:
    void findsTheVersionInForce() {
        QCOMPARE(findSchema("", "Clip", 10)->sinceVersion, 6);
        QCOMPARE(findSchema("", "Clip", 11)->sinceVersion, 11);
        QCOMPARE(findSchema("", "Clip", int64_t{1} << 40), schemaVersions("", "Clip").back());
        QCOMPARE(findSchema("ai.onnx.ml", "ZipMap", 3)->domain, "ai.onnx.ml");
        QVERIFY(findSchema("", "Upsample", 13)->deprecated);
        QVERIFY(!findSchema("", "HardSwish", 13));
        QVERIFY(!findSchema("", "Clip", 0));
        QVERIFY(!findSchema("com.example", "Clip", 13));
    }

    void hasNoSchemaForACall() {
        QVERIFY(findSchema(Node{.op = "Relu", .opset = 14}));
        QVERIFY(!findSchema(Node{.op = "Relu", .opset = 14, .function = 1}));
    }

    void describesAnOperator() {
        const OperatorSchema& conv = *findSchema("", "Conv", 11);
        QVERIFY(conv.doc.find("convolution") != std::string::npos);
        QVERIFY(conv.hasInference && !conv.hasFunction && !conv.experimental);
        QCOMPARE(std::pair(conv.minInputs, conv.maxInputs), std::pair(2, 3));
        QCOMPARE(conv.inputs[2].name, "B");
        QCOMPARE(optionName(conv.inputs[2].option), "Optional");
        QCOMPARE(differentiationName(conv.inputs[2].differentiation), "Differentiable");
        QCOMPARE(conv.inputs[2].types,
                 std::vector<std::string>({"tensor(double)", "tensor(float)", "tensor(float16)"}));
        QCOMPARE(conv.typeConstraints[0].name, conv.inputs[2].typeName);
        QCOMPARE(conv.attribute("pads")->type, "INTS");
        QVERIFY(!conv.attribute("alpha"));
        QCOMPARE(optionName(findSchema("", "Concat", 13)->inputs[0].option), "Variadic");
        QVERIFY(findSchema("", "Concat", 13)->attribute("axis")->required);
    }

    void hasDefaults() {
        const auto defaultOf = [](const char* op, const char* name) {
            return findSchema("", op, 13)->attribute(name)->defaultValue;
        };
        QCOMPARE(std::get<int64_t>(defaultOf("Conv", "group")), 1);
        QCOMPARE(std::get<std::string>(defaultOf("Conv", "auto_pad")), "NOTSET");
        QCOMPARE(std::get<float>(defaultOf("LRN", "beta")), 0.75F);
        QCOMPARE(std::get<Dims>(defaultOf("MeanVarianceNormalization", "axes")), Dims({0, 2, 3}));
        QCOMPARE(std::get<std::vector<std::string>>(defaultOf("RNN", "activations")).size(), 2);
        QVERIFY(std::holds_alternative<std::monostate>(defaultOf("Conv", "pads")));
    }

    void listsEverySchemaInOrder() {
        QCOMPARE(allSchemas().size(), 639);
        QVERIFY(std::ranges::is_sorted(allSchemas(), {}, [](const OperatorSchema* schema) {
            return std::tie(schema->domain, schema->name, schema->sinceVersion);
        }));
        QCOMPARE(newestOpsets().at(""), 27);
        QCOMPARE(newestOpsets().at("ai.onnx.ml"), 5);
    }
};

QTEST_GUILESS_MAIN(CatalogueTest)
#include "catalogue_test.moc"
