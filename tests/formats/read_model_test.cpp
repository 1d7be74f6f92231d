#include "onnx/read_limits.h"
#include "onnx_files.h"

#include <QRandomGenerator>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;
using namespace std::string_literals;

namespace {

Bytes nested(int depth) {
    Bytes graph;
    for (int i = 0; i < depth; ++i)
        graph = field(1, field(4, "If") + field(5, field(1, "then_branch") + field(6, graph)));
    return reluFile() + inGraph(graph);
}

Bytes weightyFile() {
    Model model = textModel(R"(g (bool c, float[2000] x) => (float[2000] y) <int64[2] s = {1, 2}, float w = {0}> {
            y = If(c) <then_branch = a () => (float[2000] p) { p = Add(x, w) },
                       else_branch = b () => (float[2000] q) { q = local.F <k = 2.0> (x) }>
        }
        <domain: "local", opset_import: ["" : 18]> F <k> (a) => (r) { r = Elu <alpha: float = @k> (a) })");
    model.main().values[model.main().findValue("w")].constant = ramp(2000);
    return serializeOnnx(model);
}

} // namespace

class ReadModelTest : public QObject {
    Q_OBJECT

    Folder m_folder;

private slots:
    void goesByContent() { QCOMPARE(readModel(m_folder.put("模型 1.PB", reluFile())).model.format.name, "onnx"); }

    void saysWhatIsAtThePath() {
        VERIFY_MENTIONS(errorOf([&] { readModel(m_folder.filePath("none.onnx")); }),
                        "none.onnx. There is no such file");
        VERIFY_MENTIONS(errorOf([&] { readModel(m_folder.path()); }), "folder");
        QVERIFY(QFile::link("none", m_folder.filePath("link.onnx")));
        VERIFY_MENTIONS(errorOf([&] { readModel(m_folder.filePath("link.onnx")); }), "a link to a file that does not");
    }

    void namesTheCause_data() {
        QTest::addColumn<Bytes>("content");
        const auto row = [](const char* words, const Bytes& content) { QTest::newRow(words) << content; };
        const Bytes whole = weightyFile();
        row("empty", "");
        row("It is not a", "Bad gateway\n");
        row("is not a", tensorHead("input", ElementType::Float32, {1, 3}));
        row("Git LFS pointer", "version https://git-lfs.github.com/spec/v1\r\noid sha256:00\r\nsize 12\r\n");
        row("web page", "\xEF\xBB\xBF\n\n<!DOCTYPE html>\n<html>");
        row("zip archive", "PK\3\4\x14\0\0\0model.onnx"s);
        row("gzip", "\x1f\x8b\x08\0"s);
        row("tar archive", "model.onnx" + Bytes(247, '\0') + "ustar");
        row("PyTorch file", "PK\3\4\0\0archive/data.pkl"s);
        row("PyTorch", "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9");
        row("Keras file", "PK\3\4\0\0metadata.json{\"keras_version\""s);
        row("HDF5", "\x89HDF\r\n\x1a\n");
        row("like an .ort file, but it is damaged", "\x14\0\0\0ORTM"s);
        row("training checkpoint", "\x14\0\0\0ODTC"s);
        row("safetensors", "\x08\1\0\0\0\0\0\0{\"a\""s);
        row("nothing but zeros", Bytes(100, '\0'));
        row("cut short, like an unfinished download", whole.substr(0, whole.size() / 2));
        row("zeros in place of data", whole.substr(0, 2000) + Bytes(whole.size() - 2000, '\0'));
        row("no graph", numberField(1, 8));
        row("damaged near byte", reluFile() + "\x0f" + reluFile());
        row("but it is damaged", reluFile() + field(2, "\2\x08"));
        row("it is damaged", reluFile() + numberField(1, 1001));
        row("nested more than 64 deep", nested(deepestFileNesting + 1));
        row("65 dimensions", reluFile() + initializer(tensorHead("w", ElementType::Float32, Dims(65, 1))));
        row("negative size", reluFile() + initializer(tensorHead("w", ElementType::Float32, {-1})));
        row("`w` is damaged", reluFile() + initializer(tensorHead("w", ElementType::Float32, {1 << 30, 1 << 30})));
        row("`../w.bin`, which is not", reluFile() + externalInitializer("w", 1, {{"location", "../w.bin"}}));
        row("`a/../../w.bin`, which", reluFile() + externalInitializer("w", 1, {{"location", "a\\..\\..\\w.bin"}}));
        row("not a file in the model's folder",
            reluFile() + externalInitializer("w", 1, {{"location", m_folder.filePath("w.bin").toStdString()}}));
        row("offset of `w` is `-4`",
            reluFile() + externalInitializer("w", 1, {{"location", "w.bin"}, {"offset", "-4"}}));
        row("length of `w` is `x`", reluFile() + externalInitializer("w", 1, {{"location", "w.bin"}, {"length", "x"}}));

        Bytes nodes;
        for (int64_t i = 0; i < maxNodes; ++i)
            nodes.append({'\n', '\0'});
        row("more than 2000000 nodes", reluFile() + inGraph(nodes));
    }

    void namesTheCause() {
        QFETCH(Bytes, content);
        const QString message = errorOf([&] { m_folder.read(content); });
        VERIFY_MENTIONS(message, QTest::currentDataTag());
        QCOMPARE(message.count("model.onnx"), 1);
    }

    void opensAtTheLimitOfNesting() {
        QCOMPARE(m_folder.read(nested(deepestFileNesting)).model.graphs.size(), deepestFileNesting + 1);
    }

    void refusesAFileOverTwoGibibytes() {
        const QString path = m_folder.put("huge.onnx", reluFile());
        QVERIFY(QFile::resize(path, maxMessageBytes + 1));
        VERIFY_MENTIONS(errorOf([&] { readModel(path); }), "less than 2 GiB");
    }

    void canBeCancelled() {
        const QString path = m_folder.put("model.onnx", reluFile());
        Progress progress;
        progress = Progress([&](const QString&, double) { progress.cancel(); });
        QVERIFY_THROWS_EXCEPTION(Cancelled, readModel(path, progress));
    }

    void answersEveryDamageWithAModelOrAnError() {
        const Bytes whole = weightyFile();
        QRandomGenerator random(1);
        int refused = 0;
        constexpr int rounds = 300;
        for (int round = 0; round < rounds; ++round) {
            Bytes damaged = whole;
            // The weights in the middle have no structure to damage.
            const int distance = random.bounded(250);
            damaged[round % 2 ? distance : whole.size() - 1 - distance] = static_cast<char>(random.generate());
            QFile file(m_folder.filePath("damaged.onnx"));
            QVERIFY(file.open(QIODevice::WriteOnly) && file.write(damaged.data(), std::ssize(damaged)) > 0 &&
                    file.flush());
            refused += errorOf([&] { serializeOnnx(readModel(file.fileName()).model); }) != "no error";
        }
        QVERIFY2(refused > 0 && refused < rounds, qPrintable(toText(refused)));
    }
};

QTEST_GUILESS_MAIN(ReadModelTest)
#include "read_model_test.moc"
