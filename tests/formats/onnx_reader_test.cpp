#include "base/data_file.h"
#include "common/environment.h"
#include "onnx_files.h"

#include <QDir>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

class OnnxReaderTest : public QObject {
    Q_OBJECT

    using Floats = std::vector<float>;
    using Ids = std::vector<ValueId>;

    static constexpr int64_t many = 5000;

    Folder m_folder;

    static const Tensor& weight(const SourceModel& source) {
        return valueNamed(source.model.main(), "w").constant.value();
    }

private slots:
    void resolvesNamesInAnyOrder() {
        const Model model = textModel(R"(g (float[N, -1] x) => (float y) <float top = {6}> {
            y = Clip(a, , top)
            a = Relu(x)
        })");
        const Graph& graph = model.main();
        QCOMPARE(graph.nodes[0].inputs, Ids({graph.nodes[1].outputs[0], noId, graph.findValue("top")}));
        QCOMPARE(valueNamed(graph, "a").producer, 1);
        QCOMPARE(graph.nodes[0].opset, 18);
        QCOMPARE(valueNamed(graph, "top").constant->floats(), Floats{6});
        QCOMPARE(valueNamed(graph, "x").type.shape.value(), std::vector<Dim>({{-1, "N"}, {-1, ""}}));
    }

    void capturesThroughEachLevel() {
        const Model model = textModel(R"(g (bool c, float x) => (float y) {
            y = If(c) <then_branch = a () => (float p) {
                           p = If(c) <then_branch = b () => (float q) { q = Add(late, late) },
                                      else_branch = d () => (float r) { r = Neg(late) }> },
                       else_branch = e () => (float x) {}>
            late = Relu(x)
        })");
        const Graph& graph = model.main();
        QCOMPARE(graph.nodes[0].captures, Ids({graph.findValue("c"), graph.findValue("x"), graph.findValue("late")}));
        const GraphId middleId = graph.nodes[0].subgraphs()[0];
        const Graph& middle = model.graphs[middleId];
        const Graph& inner = model.graphs[middle.nodes[0].subgraphs()[0]];
        QCOMPARE(middle.nodes[0].captures, Ids{middle.findValue("late")});
        QCOMPARE(valueNamed(inner, "late").outer, middle.findValue("late"));
        QCOMPARE(valueNamed(middle, "late").outer, graph.findValue("late"));
        QCOMPARE(inner.parent, (NodeRef{middleId, 0}));
    }

    void linksCallsToFunctions() {
        const Model model = textModel(R"(g (float x) => (float y) { y = local.Outer <slope = 0.5> (x) }
            <domain: "local", opset_import: ["local" : 1]> Outer <slope> (a) => (b) {
                b = local.Inner <slope: float = @slope> (a) }
            <domain: "local", opset_import: ["" : 16]> Inner <slope: float = 0.25> (a) => (b) {
                b = LeakyRelu <alpha: float = @slope> (a) })");
        QCOMPARE(model.main().nodes[0].function, model.functions[0].body);
        QCOMPARE(model.graphs[model.functions[0].body].nodes[0].function, model.functions[1].body);
        const Node& leaky = model.graphs[model.functions[1].body].nodes[0];
        QCOMPARE(leaky.opset, 16);
        QCOMPARE(leaky.find<AttributeReference>("alpha")->name, "slope");
        QCOMPARE(std::get<float>(model.functions[1].attributes[0].value), 0.25F);
    }

    void reportsBadText() {
        VERIFY_MENTIONS(errorOf([] { textModel("g (float x) => (float y) { y = Relu(x }"); }), "Expected character )");
    }

    void readsAReusedNameAsItsLatestValue() {
        const SourceModel source =
            m_folder.read(reluFile() + inGraph(field(1, field(1, "y") + field(2, "y") + field(4, "Neg"))));
        const Graph& graph = source.model.main();
        QCOMPARE(graph.nodes[1].inputs, graph.nodes[0].outputs);
        QCOMPARE(graph.outputs, graph.nodes[1].outputs);
        VERIFY_MENTIONS(source.warnings.join('\n'), "`y` is defined more than once");
    }

    void keepsNamesThatAreNotUtf8Apart() {
        const SourceModel source =
            m_folder.read(reluFile() + inGraph(field(1, field(1, "x") + field(2, "\xff") + field(4, "Neg")) +
                                               field(1, field(1, "\xff") + field(2, "\xfe") + field(4, "Neg"))));
        const Graph& graph = source.model.main();
        QCOMPARE(source.warnings, QStringList());
        QCOMPARE(graph.nodes[2].inputs, graph.nodes[1].outputs);
        QCOMPARE(valueNamed(graph, "\xfe").producer, 2);
    }

    void readsEachStorageOfElements_data() {
        QTest::addColumn<int>("type");
        QTest::addColumn<Bytes>("fields");
        QTest::addColumn<qint64>("count");
        QTest::addColumn<bool>("isRange");
        for (const qint64 count : {qint64{10}, qint64{many}}) {
            const auto row = [&](const char* name, ElementType type, const Bytes& fields, bool isRange) {
                QTest::addRow("%lld %s", count, name) << int(type) << fields << count << (isRange && count == many);
            };
            const Bytes floats = ramp(count).bytes();
            const std::vector<double> doubles = ramp(count).doubles();
            Bytes varints;
            Bytes unpacked;
            for (int i = 0; i < count; ++i) {
                varints += varint(i);
                unpacked += varint(4 << 3 | 5) + floats.substr(4 * i, 4);
            }
            row("raw", ElementType::Float32, field(9, floats), true);
            row("floats", ElementType::Float32, field(4, floats), true);
            row("doubles", ElementType::Float64,
                field(10, Bytes(reinterpret_cast<const char*>(doubles.data()), 8 * count)), true);
            row("two pieces", ElementType::Float32, field(4, floats.substr(0, 8)) + field(4, floats.substr(8)), false);
            row("unpacked", ElementType::Float32, unpacked, false);
            row("int16", ElementType::Int16, field(5, varints), false);
            row("int64", ElementType::Int64, field(7, varints), false);
            row("uint32", ElementType::UInt32, field(11, varints), false);
        }
    }

    void readsEachStorageOfElements() {
        QFETCH(int, type);
        QFETCH(Bytes, fields);
        QFETCH(qint64, count);
        QFETCH(bool, isRange);
        const SourceModel source =
            m_folder.read(reluFile() + initializer(tensorHead("w", ElementType(type), {count}) + fields));
        QCOMPARE(source.warnings, QStringList());
        QCOMPARE(weight(source).isInMemory(), count != many);
        QCOMPARE(weight(source).fileRange() != nullptr, isRange);
        QCOMPARE(weight(source).floats(), ramp(count).floats());
    }

    void leavesConstantsOnDiskWhereverTheyAre() {
        Model model = textModel(R"(g (bool c) => (float[5000] y) {
                y = If(c) <then_branch = a () => (float[5000] p) { p = Constant <value = float {0}> () },
                           else_branch = b () => (float[5000] q) { q = local.F() }>
                unused = Constant <value = float {0}> ()
            }
            <domain: "local", opset_import: ["" : 18]> F () => (r) { r = Constant <value = float {0}> () })");
        for (Graph& graph : model.graphs) {
            if (graph.nodes.back().is("Constant"))
                graph.nodes.back().setAttribute("value", ramp(many));
        }
        const SourceModel source = m_folder.read(serializeOnnx(model));
        QCOMPARE(source.warnings, QStringList());
        int onDisk = 0;
        for (const Graph& graph : source.model.graphs) {
            const auto* value = graph.nodes.back().find<Tensor>("value");
            onDisk += value && value->fileRange() && value->floats() == ramp(many).floats();
        }
        QCOMPARE(onDisk, 3);
    }

    void neverReadsWeightsOfAReplacedFile() {
        const SourceModel source = m_folder.read(
            reluFile() + initializer(tensorHead("w", ElementType::Float32, {many}) + field(9, ramp(many).bytes())));
        m_folder.put("model.onnx", Bytes(10 * many, 'x'));
        VERIFY_MENTIONS(errorOf([&] { weight(source).floats(); }), "has changed");
    }

    void opensADamagedTensorButGivesNoElements_data() {
        QTest::addColumn<Bytes>("tensor");
        QTest::newRow("no data") << tensorHead("w", ElementType::Float32, {many});
        QTest::newRow("small") << tensorHead("w", ElementType::Float32, {3}) + field(9, "1234");
        QTest::newRow("large") << tensorHead("w", ElementType::Float32, {many}) + field(9, ramp(many - 1).bytes());
    }

    void opensADamagedTensorButGivesNoElements() {
        QFETCH(Bytes, tensor);
        const SourceModel source = m_folder.read(reluFile() + initializer(tensor));
        VERIFY_MENTIONS(source.warnings.join('\n'), "`w` is damaged");
        VERIFY_MENTIONS(errorOf([&] { weight(source).floats(); }), "`w` is damaged");
    }

    void makesSparseInitializersDense() {
        const auto sparse = [&](const Dims& indexDims, const std::vector<int64_t>& indices) {
            const Bytes values = field(9, Tensor::fromFloats({2}, Floats{7, 9}).bytes());
            const Bytes places = field(9, Tensor::fromInts({std::ssize(indices)}, indices).bytes());
            return m_folder.read(
                reluFile() + inGraph(field(15, field(1, tensorHead("w", ElementType::Float32, {2}) + values) +
                                                   field(2, tensorHead("", ElementType::Int64, indexDims) + places) +
                                                   numberField(3, 2) + numberField(3, 3))));
        };
        QCOMPARE(sparse({2}, {1, 5}).warnings, QStringList());
        QCOMPARE(weight(sparse({2}, {1, 5})).floats(), Floats({0, 7, 0, 0, 0, 9}));
        QCOMPARE(weight(sparse({2, 2}, {0, 2, 1, 0})).floats(), Floats({0, 0, 7, 9, 0, 0}));
        VERIFY_MENTIONS(errorOf([&] { weight(sparse({2, 2}, {0, 3, 1, 0})).floats(); }), "the index 3");
        VERIFY_MENTIONS(sparse({2}, {1}).warnings.join('\n'), "indices of a sparse tensor are damaged");
    }

    void findsExternalData() {
        QVERIFY(QDir(m_folder.path()).mkdir("sub"));
        const QString data = m_folder.put("sub/权 重..bin", ramp(many + 2).bytes());
        const SourceModel source = m_folder.read(
            reluFile() + externalInitializer("w", many, {{"location", "sub/权 重..bin"}}) +
            externalInitializer("tail", 2, {{"location", ".\\sub\\权 重..bin"}, {"offset", "20000"}, {"length", "8"}}));
        QCOMPARE(source.warnings, QStringList());
        QCOMPARE(source.model.files.size(), 2);
        QCOMPARE(weight(source).fileRange()->file->path(), data);
        QCOMPARE(weight(source).floats(), ramp(many).floats());
        const Tensor& tail = valueNamed(source.model.main(), "tail").constant.value();
        QVERIFY(tail.isInMemory());
        QCOMPARE(tail.floats(), Floats({5000, 5001}));
    }

    void followsLinksAsInAHuggingFaceCache() {
        QVERIFY(QDir(m_folder.path()).mkdir("blobs") && QDir(m_folder.path()).mkdir("snapshot"));
        m_folder.put("blobs/1", reluFile() + externalInitializer("w", many, {{"location", "model.onnx_data"}}));
        m_folder.put("blobs/2", ramp(many).bytes());
        QVERIFY(QFile::link("../blobs/1", m_folder.filePath("snapshot/model.onnx")));
        QVERIFY(QFile::link("../blobs/2", m_folder.filePath("snapshot/model.onnx_data")));
        const SourceModel source = readModel(m_folder.filePath("snapshot/model.onnx"));
        QCOMPARE(source.warnings, QStringList());
        QCOMPARE(weight(source).floats(), ramp(many).floats());
    }

    void opensWithoutItsData_data() {
        QTest::addColumn<Metadata>("entries");
        QTest::addColumn<QString>("words");
        QTest::newRow("missing") << Metadata{{"location", "gone.bin"}} << "gone.bin, which is missing";
        QTest::newRow("short") << Metadata{{"location", "short.bin"}, {"offset", "4"}} << "short.bin has 8 bytes";
        QTest::newRow("far") << Metadata{{"location", "short.bin"}, {"offset", "9223372036854775807"}} << "cut short";
        QTest::newRow("length") << Metadata{{"location", "short.bin"}, {"length", "4"}} << "needs 8 bytes but has 4";
    }

    void opensWithoutItsData() {
        QFETCH(Metadata, entries);
        QFETCH(QString, words);
        m_folder.put("short.bin", ramp(2).bytes());
        const SourceModel source = m_folder.read(reluFile() + externalInitializer("w", 2, entries));
        QCOMPARE(source.model.files.size(), 2);
        QCOMPARE(source.warnings.size(), 1);
        VERIFY_MENTIONS(source.warnings[0], words);
        QVERIFY(!weight(source).isInMemory());
        VERIFY_MENTIONS(errorOf([&] { weight(source).floats(); }), words);
    }

    void sumsUpManyMissingFiles() {
        Bytes file = reluFile();
        for (int i = 0; i < 50; ++i)
            file += externalInitializer("w" + std::to_string(i), many, {{"location", std::to_string(i)}});
        const QStringList warnings = m_folder.read(file).warnings;
        QCOMPARE(warnings.size(), 4);
        VERIFY_MENTIONS(warnings.last(), "50 of the model's files");
    }

    void warnsOfWhatIsOdd_data() {
        QTest::addColumn<Bytes>("more");
        QTest::addColumn<QString>("words");
        const auto node = [](const char* input, const char* op) {
            return inGraph(field(1, field(1, input) + field(2, "z") + field(4, op)));
        };
        QTest::newRow("operator") << node("x", "Frobnicate") << "No Op registered for Frobnicate";
        QTest::newRow("cycle") << node("z", "Neg") << "topologically sorted";
        QTest::newRow("experimental") << node("x", "ImageScaler") << "`ImageScaler` is an experimental";
        QTest::newRow("opset") << field(8, numberField(2, 99)) << "opset 99 of `ai.onnx`";
    }

    void warnsOfWhatIsOdd() {
        QFETCH(Bytes, more);
        QFETCH(QString, words);
        VERIFY_MENTIONS(m_folder.read(reluFile() + more).warnings.join('\n'), words);
    }

    void opensWildModels_data() {
        QTest::addColumn<int>("nodes");
        QTest::addColumn<int>("opset");
        QTest::addColumn<int>("warnings");
        QTest::newRow("mnist_cntk") << 12 << 8 << 0;
        QTest::newRow("ultraface_rfb_320") << 242 << 9 << 0;
        QTest::newRow("super_resolution_ir1") << 14 << 1 << 1;
        QTest::newRow("magika_v3_3") << 95 << 15 << 0;
        QTest::newRow("logreg_mnist_sklearn") << 4 << 9 << 1;
    }

    void opensWildModels() {
        SKIP_WITHOUT_SHARED();
        const SourceModel source = readModel(sharedPath(fill("data/onnx-wild/%1.onnx", QTest::currentDataTag())));
        QTEST(int(source.model.main().nodes.size()), "nodes");
        QTEST(int(source.model.opsets.at("")), "opset");
        QTEST(int(source.warnings.size()), "warnings");
        for (const Node& node : source.model.main().nodes) {
            QVERIFY(node.opset > 0);
            QVERIFY(!node.is("Conv") || node.intsOr("kernel_shape").size() == 2);
        }
    }
};

QTEST_GUILESS_MAIN(OnnxReaderTest)
#include "onnx_reader_test.moc"
