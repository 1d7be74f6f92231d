// Files as people have them, from opening to a checked conversion: odd paths, odd places and odd ONNX.
#include "expect.h"
#include "formats/onnx_files.h"

#include <QJsonDocument>

#include <unistd.h>

using namespace opscope;
using namespace opscope::testing;

namespace {

/// A value of `count` floats, as the graph's field `number`.
Bytes declaration(int number, const Bytes& name, int64_t count) {
    const Bytes shape = field(1, numberField(1, 1)) + field(1, numberField(1, count));
    return inGraph(field(number, field(1, name) + field(2, field(1, numberField(1, 1) + field(2, shape)))));
}

constexpr int input = 11;
constexpr int output = 12;
constexpr int inner = 13;

Bytes node(const Bytes& name, const Bytes& op, const std::vector<Bytes>& inputs, const Bytes& result,
           const Bytes& domain = {}) {
    Bytes fields;
    for (const Bytes& each : inputs)
        fields += field(1, each);
    return inGraph(field(1, fields + field(2, result) + field(3, name) + field(4, op) + field(7, domain)));
}

Bytes header(int64_t opset = 17) {
    return numberField(1, 8) + field(8, numberField(2, opset)) + inGraph(field(2, "g"));
}

Bytes elementsOf(const Tensor& tensor) {
    Bytes bytes(tensor.byteSize(), '\0');
    tensor.read(0, bytes);
    return bytes;
}

Bytes stored(const std::string& name, const Tensor& tensor) {
    return tensorHead(name, tensor.type(), tensor.dims()) + field(9, elementsOf(tensor));
}

} // namespace

class FilesTest : public QObject {
    Q_OBJECT

    Workspace m_here;

    void write(const QString& name, const Bytes& content) const {
        m_here.write(name, QByteArray::fromStdString(content));
    }

private slots:
    /// apart.onnx has its weights in apart.data, too many to be read on opening.
    void initTestCase() {
        constexpr int64_t count = 100'000;
        write("apart.data", elementsOf(ramp(count)));
        write("apart.onnx", header() + declaration(input, "x", count) + declaration(output, "y", count) +
                                externalInitializer("w", count, {{"location", "apart.data"}}) +
                                node("scale", "Mul", {"x", "w"}, "y"));
    }

    void anyPathServes_data() {
        QTest::addColumn<QString>("locale");
        for (const char* locale : {"", "C", "C.UTF-8", "zh_CN.GBK"})
            QTest::addRow("LANG=%s", locale) << locale;
    }

    void anyPathServes() {
        QFETCH(QString, locale);
        const QString name = "我的 模型 100%1 #" + locale;
        const QString cli = "export LANGUAGE=en LANG=" + locale + "; D='" + name + "'; opscope-cli ";
        EXPECT("D='" + name + "'; mkdir \"$D\" && cp apart.data \"$D\" && cp apart.onnx \"$D/$D.ONNX\"", 0, "");
        EXPECT(cli + "info \"$D/$D.ONNX\"", 0, name.toUtf8() + ".ONNX");
        EXPECT(cli + "convert \"$D/$D.ONNX\" -o \"$D/$D.DAQ\" --report \"$D/$D.MD\"", 0, "checked, error");
        EXPECT(cli + "check \"$D/$D.DAQ\" -o \"$D/$D.HTML\" && cat \"$D/$D.HTML\"", 0, "<html");
        EXPECT(cli + "draw \"$D/$D.ONNX\" -o \"$D/$D.SVG\" && cat \"$D/$D.SVG\"", 0, "<svg");
        EXPECT(cli + "info \"$D/无.onnx\"", 2, name.toUtf8() + "/无.onnx. There is no such file");
    }

    void aReadOnlyFolderIsOnlyRead() {
        // Root obeys permissions once it has given up its capabilities.
        const QString cli = ::geteuid() == 0 ? "setpriv --bounding-set=-all opscope-cli " : "opscope-cli ";
        const auto unlock = qScopeGuard([this] { m_here.run("chmod -R u+w locked"); });
        EXPECT("mkdir locked && cp apart.* locked && echo old > locked/old.daq && chmod -R a-w locked", 0, "");
        EXPECT("cd locked && " + cli + "convert apart.onnx -o ../free.daq", 0, "checked, error");
        EXPECT(cli + "convert locked/apart.onnx -o locked/new.daq", 2, "locked/new.daq: Permission denied");
        EXPECT(cli + "convert locked/apart.onnx -o locked/old.daq", 2, "Cannot write locked/old.daq");
        QCOMPARE(fileContent(m_here.path("locked/old.daq")), "old\n");
    }

    void aHuggingFaceCacheHasOnlyLinks() {
        EXPECT("mkdir -p hub/blobs hub/snapshots/1f/onnx && cp apart.onnx hub/blobs/aa && cp apart.data hub/blobs/bb &&"
               "cd hub/snapshots/1f/onnx && ln -s ../../../blobs/aa model.onnx && ln -s ../../../blobs/bb apart.data",
               0, "");
        const QString model = "hub/snapshots/1f/onnx/model.onnx";
        EXPECT("opscope-cli convert " + model + " -o hub.daq", 0, "checked, error");
        EXPECT("opscope-cli convert " + model + " -o hub/blobs/bb", 2, "a file of the model itself");
        EXPECT("rm hub/blobs/bb && opscope-cli convert " + model + " -o hub.daq", 2, "onnx/apart.data");
    }

    void aHuggingFaceCacheMayShareItsBlobs() {
        EXPECT("mkdir -p cache/blobs/aa cache/blobs/bb cache/m/blobs cache/m/snapshots/1f && "
               "cp apart.onnx cache/blobs/aa/aa1 && cp apart.data cache/blobs/bb/bb1 && cd cache/m && "
               "ln -s ../../blobs/aa/aa1 blobs/1 && ln -s ../../blobs/bb/bb1 blobs/2 && "
               "ln -s ../../blobs/1 snapshots/1f/model.onnx && ln -s ../../blobs/2 snapshots/1f/apart.data",
               0, "");
        const QString convert = "opscope-cli convert cache/m/snapshots/1f/model.onnx -o hub.daq";
        EXPECT(convert, 2, "out of the model's folder");
        EXPECT("echo 1 > cache/blobs/.huggingface-shared-blobs && " + convert, 0, "checked, error");
        EXPECT("mkdir sent && cp apart.onnx sent && ln -s ../cache/blobs/bb/bb1 sent/apart.data && "
               "opscope-cli info sent/apart.onnx",
               2, "out of the model's folder");
    }

    void dataBehindALink_data() {
        QTest::addColumn<QString>("layout");
        QTest::addColumn<int>("status");
        const auto row = [](const char* name, const QString& layout, int status) {
            QTest::newRow(name) << layout << status;
        };
        row("out", "ln -s ../../m-private/w sub/w", 2);
        row("out, by its whole path", "ln -s \"$PWD-private/w\" sub/w", 2);
        row("out, in two steps", "ln -s ../m-private/w step && ln -s ../step sub/w", 2);
        row("a folder that leads out", "rmdir sub && ln -s ../m-private sub", 2);
        row("inside", "cp ../apart.data real && ln -s ../real sub/w", 0);
        row("a mirror of links",
            "mkdir ../m-private/sub && mv ../m-private/w ../m-private/sub && mv m.onnx ../m-private && "
            "ln -s ../m-private/m.onnx . && ln -s ../../m-private/sub/w sub",
            0);
    }

    void dataBehindALink() {
        QFETCH(QString, layout);
        QFETCH(int, status);
        EXPECT("rm -rf m m-private part.onnx && mkdir -p m/sub m-private && cp apart.data m-private/w", 0, "");
        write("m/m.onnx", header() + declaration(input, "x", 100'000) + declaration(output, "y", 100'000) +
                              externalInitializer("w", 100'000, {{"location", "sub/w"}}) +
                              node("scale", "Mul", {"x", "w"}, "y"));
        EXPECT("cd m && " + layout, 0, "");
        EXPECT("opscope-cli extract m/m.onnx --node 0 -o part.onnx", status,
               status == 0 ? "Wrote" : "`sub/w`, but a link");
        QCOMPARE(QFile::exists(m_here.path("part.onnx")), status == 0);
    }

    void withoutItsDataAModelIsStillJudgedAndDrawn() {
        EXPECT("mkdir alone && cp apart.onnx alone && opscope-cli info alone/apart.onnx", 0, "100,000");
        const ProgramRun run = m_here.run("opscope-cli check alone/apart.onnx --target ort-cpu --format json");
        QCOMPARE(QJsonDocument::fromJson(run.out)["counts"]["supported"], 1);
        QVERIFY2(run.err.contains("apart.data"), run.err);
        EXPECT("opscope-cli check alone/apart.onnx", 0, "1 of 1 nodes supported");
        EXPECT("opscope-cli draw alone/apart.onnx -o alone.svg && cat alone.svg", 0, "Mul");
        EXPECT("opscope-cli convert alone/apart.onnx -o alone.daq", 2, "alone/apart.data, which is missing");
    }

    /// As `onnx.save` writes with `size_threshold=0`.
    void evenItsSmallestTensorsMayBeMissing() {
        const auto apart = [](const char* name, ElementType type, const Dims& dims) {
            return initializer(tensorHead(name, type, dims) + numberField(14, 1) +
                               field(13, field(1, "location") + field(2, "gone.data")));
        };
        const Model model = textModel(R"(g (float[1, 1, 4, 4] x) => (float[1, 1, H, W] y) {
            b = Add(x, bias) c = Clip(b, low) p = Pad(c, pads) y = Conv(p, w) })");
        write("small.onnx", serializeOnnx(model) + apart("bias", ElementType::Float32, {4}) +
                                apart("low", ElementType::Float32, {}) + apart("pads", ElementType::Int64, {8}) +
                                apart("w", ElementType::Float32, {1, 1, 2, 2}));
        const ProgramRun run = m_here.run("opscope-cli check small.onnx --target all --format json");
        QVERIFY2(run.exitCode == 1 && run.err.contains("gone.data"), run.err);
        EXPECT("opscope-cli check small.onnx --target ort-cpu", 0, "4 of 4 nodes supported");
        EXPECT("opscope-cli check small.onnx", 1, "Clip: 1 node, unknown");
    }

    void oddModelsGoAllTheWay_data() {
        QTest::addColumn<Bytes>("content");
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("words");
        const auto row = [](const char* name, const Bytes& content, const QByteArray& words = "checked, error",
                            int status = 0) { QTest::newRow(name) << content << status << words; };
        const Bytes ports = declaration(input, "x", 4) + declaration(output, "y", 4);
        const Bytes start = header() + ports;
        const Bytes chain = node("a", "Relu", {"x"}, "t") + node("b", "Tanh", {"t"}, "y");
        row("unsorted", start + node("b", "Tanh", {"t"}, "y") + node("a", "Relu", {"x"}, "t"));
        row("repeated names", start + node("a", "Relu", {"x"}, "t") + node("a", "Tanh", {"t"}, "y"));
        row("empty names", start + node("", "Relu", {"x"}, "t") + node("", "Tanh", {"t"}, "y"));
        row("names in GBK", header() + declaration(input, "\xC8\xEB", 4) + declaration(output, "\xB3\xF6", 4) +
                                node("\xBE\xED", "Relu", {"\xC8\xEB"}, "\xD6\xD0") +
                                node("\xBB\xFD", "Tanh", {"\xD6\xD0"}, "\xB3\xF6"));
        row("omitted input", start + initializer(stored("top", Tensor::fromFloats({}, std::array{0.5F}))) +
                                 node("a", "Clip", {"x", "", "top"}, "y"));
        row("sparse initializer",
            start + node("a", "Add", {"x", "w"}, "y") +
                inGraph(field(15, field(1, stored("w", Tensor::fromFloats({2}, std::array{5.0F, 7.0F}))) +
                                      field(2, stored("", Tensor::fromInts({2}, Dims{1, 3}))) + numberField(3, 4))));
        row("wrong inner shape", start + chain + declaration(inner, "t", 9));
        row("wrong output shape", header() + declaration(input, "x", 4) + declaration(output, "y", 9) + chain);
        row("newer opset", header(99) + ports + chain, "opset 99", 1);
        row("custom domain",
            start + field(8, field(1, "acme") + numberField(2, 1)) + node("a", "Relu", {"x"}, "y", "acme"), "`acme`",
            1);
    }

    void oddModelsGoAllTheWay() {
        QFETCH(Bytes, content);
        QFETCH(int, status);
        QFETCH(QByteArray, words);
        write("odd.onnx", content);
        const ProgramRun run = m_here.run("opscope-cli check odd.onnx --format json");
        QCOMPARE(run.exitCode, status);
        QVERIFY2(QJsonDocument::fromJson(run.out)["nodes"][0]["op"].isString(), run.out);
        EXPECT("opscope-cli draw odd.onnx -o odd.svg && cat odd.svg", 0, "</svg>");
        EXPECT("opscope-cli convert odd.onnx -o odd.daq", status, words);
    }

    void textGivesOneResultHoweverItIsSaved_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("command");
        QTest::addColumn<QByteArray>("content");
        const std::array<std::pair<const char*, QString>, 4> readers = {{
            {"uint8.table", "convert uint8.onnx --table uint8.table -o t.daq --no-verify >&2 && sha256sum t.daq"},
            {"acme.json", "matrix --target acme.json --format json"},
            {"frozen.pbtxt",
             "convert frozen.pbtxt --input-shape batch:1,32,32,3 -o f.daq --no-verify >&2 && sha256sum f.daq"},
            // A script keeps the way in which it was saved, so only its code is compared.
            {"train.py", R"(migrate train.py -o new.py >&2; tr -cd '!-~' <new.py && rm new.py)"},
        }};
        for (const auto& [name, command] : readers) {
            const QByteArray clean = fileContent(m_here.path(name));
            const auto row = [&, file = name, arguments = command](const char* form, const QByteArray& content) {
                QTest::addRow("%s: %s", file, form) << file << "opscope-cli " + arguments << content;
            };
            row("byte-order mark", "\xEF\xBB\xBF" + clean);
            row("CRLF", QByteArray(clean).replace("\n", "\r\n"));
            row("tabs", QByteArray(clean).replace(clean.contains("\n  ") ? "  " : " ", "\t"));
            row("blank lines", "\n \n" + QByteArray(clean).replace("\n", "\n\n"));
            row("no last newline", clean.trimmed());
        }
    }

    void textGivesOneResultHoweverItIsSaved() {
        QFETCH(QString, name);
        QFETCH(QString, command);
        QFETCH(QByteArray, content);
        const Workspace workspace;
        const ProgramRun clean = workspace.run(command);
        QVERIFY2(clean.exitCode == 0 && !clean.out.isEmpty(), clean.err);
        QVERIFY(content != fileContent(workspace.path(name)));
        workspace.write(name, content);
        QCOMPARE(workspace.run(command).out, clean.out);
    }
};

QTEST_GUILESS_MAIN(FilesTest)
#include "files_test.moc"
