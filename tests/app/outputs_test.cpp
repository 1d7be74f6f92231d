// What a command may write over and what it may not, and what it refuses to save.
#include "expect.h"
#include "formats/onnx_files.h"

#include <QDir>

#include <unistd.h>

using namespace opscope;
using namespace opscope::testing;

namespace {

/// y = x * w * 3, whose weights `fix` changes by folding.
Model scaling(float weight) {
    Model model = textModel(R"(g (float[1, 2000] x, float[2000] w) => (float[1, 2000] y) <float three = {3}> {
        v = Mul(w, three) y = Mul(x, v) })");
    Graph& graph = model.main();
    graph.values[graph.inputs.back()].constant = Tensor::splat(weight, {2000});
    graph.inputs.pop_back();
    return model;
}

} // namespace

class OutputsTest : public QObject {
    Q_OBJECT

    Workspace m_here;
    /// Root obeys permissions once it has given up its capabilities.
    const QString m_user = ::geteuid() == 0 ? "setpriv --bounding-set=-all " : "";

    QByteArray content(const QString& name) const { return fileContent(m_here.path(name)); }

    QString entries() const {
        return QDir(m_here.path("d")).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot).join(' ');
    }

    /// Of the one large constant.
    float weightOf(const QString& name) const {
        const Model model = readModel(m_here.path(name)).model;
        for (const Value& value : model.main().values) {
            if (value.constant && !value.constant->isSmall())
                return value.constant->floats().back();
        }
        return 0;
    }

    void writeGraph(const QString& name, const QByteArray& graph, int opset = 17) const {
        m_here.writeModel(name, R"(<ir_version: 8, opset_import: ["acme" : 1, "" : )" + QByteArray::number(opset) +
                                    "]> g " + graph);
    }

private slots:
    void initTestCase() {
        writeGraph("relu.onnx", "(float[1, 4] x) => (float[1, 4] y) { y = Relu(x) }");
        EXPECT("opscope-cli check relu.onnx -o baseline.json && cp relu.onnx other.onnx && cp uint8.table table.txt && "
               "ln -s acme.json link.json && ln -s other.onnx link.daq && ln acme.json twin.json",
               0, "");
    }

    void init() {
        EXPECT("rm -rf d && mkdir d", 0, "");
        writeOnnx(scaling(1), m_here.path("d/a.onnx"), {.externalData = true});
        writeOnnx(scaling(10), m_here.path("d/b.onnx"), {.externalData = true});
    }

    void aFileIsSpared_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("words");
        const auto row = [](const QByteArray& command, const QString& file, const QByteArray& words) {
            QTest::newRow(command.constData()) << file << words;
        };
        const QByteArray input = "a file of the input";
        for (const char* command : {"check relu.onnx -o", "matrix -o", "draw relu.onnx -o",
                                    "fix relu.onnx --dry-run --report", "fix relu.onnx -o o.onnx --report"})
            row("opscope-cli " + QByteArray(command) + " acme.json --target acme.json", "acme.json", input);
        row("opscope-cli matrix --target acme.json -o link.json", "acme.json", input);
        row("opscope-cli matrix --target acme.json -o twin.json", "twin.json", input);
        row("opscope-cli matrix --target acme.json -o /dev/stdout >> acme.json", "acme.json", input);
        row("opscope-cli check relu.onnx --baseline baseline.json -o baseline.json", "baseline.json", input);
        row("opscope-cli check uint8.onnx --table table.txt -o table.txt", "table.txt", input);
        row("opscope-cli convert uint8.onnx --table table.txt -o o.daq --report table.txt", "table.txt",
            "Cannot write");

        const QByteArray ending = "names another format";
        row("opscope-cli convert relu.onnx -o other.onnx", "other.onnx", ending);
        row("opscope-cli convert relu.onnx -o link.daq", "other.onnx", ending);
        row("onnx2daq relu.onnx other.onnx", "other.onnx", ending);
        row("opscope-cli fix relu.onnx -o x.daq", "x.daq", ending);
        row("opscope-cli extract relu.onnx --node 0 -o train.py", "train.py", ending);
        row("opscope-cli info relu.onnx --format json -o other.onnx", "other.onnx", ending);
        row("opscope-cli schemas -o d/b.onnx.data", "d/b.onnx.data", ending);
    }

    void aFileIsSpared() {
        QFETCH(QString, file);
        QFETCH(QByteArray, words);
        const QByteArray before = content(file);
        EXPECT(QTest::currentDataTag(), 2, words);
        QCOMPARE(content(file), before);
        QVERIFY(!QFile::exists(m_here.path("o.onnx")) && !QFile::exists(m_here.path("o.daq")));
    }

    void weightsUnderAnyNameAreSpared() {
        m_here.write("d/b.onnx", content("d/b.onnx").replace("b.onnx.data", "weights.bin"));
        EXPECT("mv d/b.onnx.data d/weights.bin && opscope-cli convert relu.onnx -o d/weights.bin", 2,
               "the weights of b.onnx");
        QCOMPARE(weightOf("d/b.onnx"), 10.0F);
    }

    void aModelInTextFormKeepsItsData() {
        m_here.write("d/t.onnxtxt", R"(<ir_version: 8, opset_import: ["" : 17]>
            g (float[2000] x) => (float[2000] y) <float[2000] w = ["location" : "a.onnx.data"]> { y = Mul(x, w) })");
        EXPECT("cd d && opscope-cli fix b.onnx -o a.onnx --no-verify", 0, "a.onnx.1.data");
        QCOMPARE(weightOf("d/t.onnxtxt"), 1.0F);
    }

    void overwritingIsForTheModelAlone() {
        EXPECT("cd d && mv a.onnx old.onnx && opscope-cli fix old.onnx -o a.onnx --overwrite", 2,
               "a.onnx.data: it is a file of the model itself");
        QCOMPARE(weightOf("d/old.onnx"), 1.0F);
        QCOMPARE(entries(), "a.onnx.data b.onnx b.onnx.data old.onnx");
    }

    /// A reproducer has a data file only past 2 GiB. The source's is a hole, and the refusal comes before any writing.
    void aHugeReproducerSparesTheDataOfItsSource() {
        const Model model = textModel("g (float[1] x) => (float[N] y) { y = Mul(x, w) }");
        m_here.write("d/original.onnx",
                     QByteArray::fromStdString(serializeOnnx(model) +
                                               externalInitializer("w", 1 << 29, {{"location", "model.onnx.data"}})));
        EXPECT("cd d && truncate -s 2G model.onnx.data && opscope-cli extract original.onnx --node 0 --random-weights "
               "-o model.onnx",
               2, "model.onnx.data: it is a file of the model itself");
        EXPECT("cmp -n 4096 d/model.onnx.data /dev/zero && test ! -e d/model.onnx", 0, "");
    }

    void aRenamedModelKeepsItsData() {
        EXPECT("cd d && mv a.onnx old.onnx && opscope-cli fix b.onnx -o a.onnx", 0,
               "Its weights are in a.onnx.1.data.");
        QCOMPARE(weightOf("d/old.onnx"), 1.0F);
        QCOMPARE(weightOf("d/a.onnx"), 30.0F);
    }

    void aBackupKeepsItsData() {
        EXPECT("cd d && cp a.onnx backup.onnx && opscope-cli fix a.onnx -o a.onnx --overwrite", 0, "a.onnx.1.data");
        QCOMPARE(weightOf("d/backup.onnx"), 1.0F);
        QCOMPARE(weightOf("d/a.onnx"), 3.0F);
        EXPECT("cd d && opscope-cli fix b.onnx -o a.onnx", 0, "a.onnx.2.data");
        QCOMPARE(entries(), "a.onnx a.onnx.2.data a.onnx.data b.onnx b.onnx.data backup.onnx");
    }

    void aModelThatOwnsItsDataIsReplacedWithIt() {
        EXPECT("cd d && chmod 600 a.onnx && chmod 640 a.onnx.data && opscope-cli fix a.onnx -o a.onnx --overwrite && "
               "stat -c '%a %h' a.onnx a.onnx.data",
               0, "600 1\n640 1\n");
        QCOMPARE(weightOf("d/a.onnx"), 3.0F);
        QCOMPARE(entries(), "a.onnx a.onnx.data b.onnx b.onnx.data");
    }

    void aModelWithDataIsWrittenThroughALink() {
        EXPECT("cd d && mkdir near && ln -s ../a.onnx near/l.onnx && opscope-cli fix b.onnx -o near/l.onnx && test -L "
               "near/l.onnx",
               0, "checked");
        QCOMPARE(weightOf("d/near/l.onnx"), 30.0F);
        QCOMPARE(weightOf("d/a.onnx"), 30.0F);
    }

    void aFullDiskKeepsTheOlderPair() {
        EXPECT("cd d && trap '' XFSZ && prlimit --fsize=4000 opscope-cli fix b.onnx -o a.onnx --report r.json", 2,
               "File too large");
        QCOMPARE(weightOf("d/a.onnx"), 1.0F);
        QCOMPARE(entries(), "a.onnx a.onnx.data b.onnx b.onnx.data");
    }

    void aModelIsNotSavedWithoutItsReport() {
        EXPECT("opscope-cli fix relu.onnx -o d/new.onnx --report /dev/full", 2, "No space left");
        EXPECT("opscope-cli convert relu.onnx -o d/new.daq --report /dev/full", 2, "No space left");
        QCOMPARE(entries(), "a.onnx a.onnx.data b.onnx b.onnx.data");
    }

    void aPipeThatNobodyReadsLeavesNothing() {
        m_here.run("mkfifo gone && exec 3<>gone 4>gone 3<&- && rm gone && "
                   "opscope-cli fix relu.onnx --no-verify -o d/new.onnx --report /dev/fd/4; echo $? > status");
        QVERIFY(content("status").trimmed().toInt() != 0);
        QCOMPARE(entries(), "a.onnx a.onnx.data b.onnx b.onnx.data");
    }

    void everyWriterTreatsItsPlaceAlike_data() {
        QTest::addColumn<QString>("ending");
        QTest::newRow("fix relu.onnx --no-verify") << "onnx";
        QTest::newRow("extract relu.onnx --node 0") << "onnx";
        QTest::newRow("convert relu.onnx --no-verify") << "daq";
        QTest::newRow("check relu.onnx --format JSON") << "json";
        QTest::newRow("draw relu.onnx") << "svg";
        QTest::newRow("matrix") << "md";
    }

    void everyWriterTreatsItsPlaceAlike() {
        QFETCH(QString, ending);
        const QString cli = "opscope-cli " + QString(QTest::currentDataTag()) + " -o ";
        const QString name = "d/f." + ending;
        const QString names = "F=" + name + " L=d/link." + ending + " P=d/pipe." + ending + "; ";
        EXPECT(names + "echo old > $F && chmod 444 $F && " + m_user + cli + "$F", 2, "Permission denied");
        QCOMPARE(content(name), "old\n");
        EXPECT(names + "chmod 600 $F && ln -s ../$F $L && " + cli + "$L && test -L $L && stat -c 'mode %a' $F", 0,
               "mode 600");
        QVERIFY(content(name) != "old\n");

        EXPECT(names + "mkfifo $P && exec 3<>$P 4<$P && { cat <&4 >d/got 3>&- & } && " + cli +
                   "$P && exec 3>&- && wait && test -p $P",
               0, "");
        QCOMPARE(content("d/got"), content(name));
        const ProgramRun run = m_here.run(cli + "/dev/stdout");
        QCOMPARE(run.exitCode, 0);
        QCOMPARE(run.out, content(name));
        EXPECT(cli + "/dev/null && test -c /dev/null", 0, "");
    }

    void whatCannotBeCheckedExitsThree() {
        writeGraph("custom.onnx", "(float[1, 4] x) => (float[1, 4] y) { y = acme.Thing(x) }");
        EXPECT("opscope-cli convert relu.onnx -o d/r.daq --no-verify && opscope-cli verify custom.onnx d/r.daq", 3,
               "not checked");
        // No worker lies beside this copy of the program.
        EXPECT(
            "mkdir d/alone && cp \"$(command -v opscope-cli)\" d/alone && d/alone/opscope-cli fix d/a.onnx -o d/o.onnx",
            3, "not checked");
        QCOMPARE(weightOf("d/o.onnx"), 3.0F);
        EXPECT("d/alone/opscope-cli fix d/a.onnx -o d/o.onnx --no-verify", 0, "turned off");
    }

    void aComplaintAboutTheOriginalIsNoFinding() {
        // ONNX Runtime needs no import of its own domain.
        writeGraph("gelu.onnx", "(float[1, 2] x) => (float[1, 2] y) { y = com.microsoft.Gelu(x) }");
        EXPECT("opscope-cli fix gelu.onnx -o d/o.onnx", 0, "warning: d/o.onnx: ONNX's checker rejects");
    }

    void whatTheGivenShapesBreakIsNotSaved_data() {
        QTest::addColumn<QByteArray>("graph");
        QTest::addColumn<QString>("shape");
        QTest::addColumn<QByteArray>("words");
        QTest::newRow("a baked-in size")
            << QByteArray("(float[1, 2, 2] x) => (float[2, 2] y) <int64[2] to = {2, 2}> { [flat] y = Reshape(x, to) }")
            << "x:3,2,3" << QByteArray("break Reshape `flat`");
        QTest::newRow("one branch of two") << QByteArray(R"((float[N, T] x, int64 sr) => (float[N, 1] y)
            <int64 k = {16000}, float[2, 1] wide = {1, 2}, float[1, 1] narrow = {3}> {
                c = Equal(sr, k)
                y = If(c) <then_branch = one () => (float[N, 1] a) { a = MatMul(x, wide) },
                           else_branch = other () => (float[N, 1] b) { b = MatMul(x, narrow) }> })")
                                           << "x:1,2" << QByteArray("--value");
    }

    void whatTheGivenShapesBreakIsNotSaved() {
        QFETCH(QByteArray, graph);
        QFETCH(QString, shape);
        QFETCH(QByteArray, words);
        writeGraph("broken.onnx", graph);
        for (const char* option : {"", " --no-verify"})
            EXPECT("opscope-cli fix broken.onnx -o d/o.onnx --input-shape " + shape + option, 1, words);
        QVERIFY(!QFile::exists(m_here.path("d/o.onnx")));
        EXPECT("opscope-cli fix broken.onnx --dry-run --input-shape " + shape, 1, "Left for a person: 1");
    }

    void theSharedCasesGiveTheirAnswers() {
        SKIP_WITHOUT_SHARED();
        const QString fix = "opscope-cli fix -o d/o.onnx " + sharedPath("data/reports/");
        EXPECT(fix + "two_rates.onnx --input-shape x:1,32", 1, "break MatMul");
        QVERIFY(!QFile::exists(m_here.path("d/o.onnx")));
        EXPECT(fix + "batch_baked_in.onnx --input-shape x:4,3,8,8", 0, "a batch of 4 against runs of 1");
        EXPECT(fix + "layer_norm12.onnx", 0, "checked, error");

        const QString packed = sharedPath("data/faults/packed_weights.onnx");
        EXPECT("opscope-cli extract " + packed + " --node q --random-weights -o d/o.onnx", 0, "with random weights");
        const Model source = readModel(packed).model;
        for (const Value& value : source.main().values)
            QVERIFY(!value.constant ||
                    !content("d/o.onnx").contains(QByteArray::fromStdString(value.constant->bytes()).left(16)));
    }

    void aReproducerListsWhatItKept() {
        writeGraph("flat.onnx", "(float[2, 2] x) => (float[4] y) <int64[1] to = {4}> { y = Reshape(x, to) }");
        EXPECT("opscope-cli extract flat.onnx --node 0 --random-weights -o d/o.onnx", 0,
               "as they are:\n  `to`: int64[1] = 4\n");
    }
};

QTEST_GUILESS_MAIN(OutputsTest)
#include "outputs_test.moc"
