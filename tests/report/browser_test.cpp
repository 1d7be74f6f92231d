// The HTML report in a real browser. A page of the test's own holds the report in a frame, and looks and clicks there.
#include "common/environment.h"
#include "common/replace_file.h"
#include "onnx/onnx_text.h"
#include "onnx/onnx_writer.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

constexpr const char* visitor = R"html(<!DOCTYPE html>
<pre id="seen"></pre><iframe src="report.html" width="1000" height="700" onload="visit(this.contentWindow)"></iframe>
<script>
function visit(view) {
    const page = view.document, graph = page.querySelector(".graph");
    const all = query => [...page.querySelectorAll(query)];
    const holds = (outer, inner) => inner.left >= outer.left - 1 && inner.right <= outer.right + 1 &&
                                    inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
    const isInFrame = part => holds(graph.getBoundingClientRect(), part.getBoundingClientRect());
    const isOnScreen = part => holds(new DOMRect(0, 0, view.innerWidth, view.innerHeight), part.getBoundingClientRect());
    // The title that the picture itself has under a mark.
    const titleUnder = mark => all("svg text").find(text =>
        holds(mark.getBoundingClientRect(), text.getBoundingClientRect()))?.textContent.trim();
    const lit = () => all(".sheet > a").filter(mark => view.getComputedStyle(mark).outlineStyle == "solid");
    const seen = {opensOn: all(".sheet > a").filter(isInFrame).map(titleUnder), links: []};
    page.getAnimations().forEach(animation => animation.finish());
    seen.staysOn = all(".sheet > a").filter(isInFrame).map(titleUnder);
    for (const link of all(".callout a")) {
        link.click();
        seen.links.push({text: link.textContent, lit: lit().map(titleUnder),
                         isShown: lit().some(mark => isInFrame(mark) && isOnScreen(mark))});
    }
    lit()[0].click();
    seen.leadsBack = isOnScreen(page.querySelector(".callout:target h3"));
    page.getElementById("fit").click();
    seen.fits = isInFrame(page.querySelector("svg")) && all(".sheet > a").every(isInFrame);
    seen.scripts = page.scripts.length;
    document.getElementById("seen").textContent = JSON.stringify(seen);
}
</script>)html";

/// Wide and long, with its problems far from the corner and from each other.
Model sprawlingModel() {
    QString nodes;
    QStringList inputs;
    QStringList outputs;
    for (int branch = 0; branch < 24; ++branch) {
        QString last = QString("x%1").arg(branch);
        inputs << "float[2] " + last;
        for (int step = 0; step < 40; ++step) {
            const char* op = branch == 20 && step == 30 ? "Asin" : branch % 20 == 2 && step == 38 ? "Acosh" : "Relu";
            const QString name = QString("v%1_%2").arg(branch).arg(step);
            nodes += QString(" [%1] %1 = %2(%3)").arg(name, op, std::exchange(last, name));
        }
        outputs << "float[2] " + last;
    }
    return parseOnnxText(QString(R"(<ir_version: 8, opset_import: ["" : 17]> g (%1) => (%2) {%3})")
                             .arg(inputs.join(", "), outputs.join(", "), nodes)
                             .toStdString());
}

} // namespace

class BrowserTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    QJsonObject visit(const QString& model, const QString& target) const {
        runProgram(programPath("opscope-cli"),
                   {"check", model, "--target", target, "-o", m_folder.filePath("report.html")});
        replaceFile(m_folder.filePath("visitor.html"), visitor);
        // The sandbox does not start for root, as whom CI runs. No name resolves, so the browser calls nobody.
        const ProgramRun run =
            runProgram(QStandardPaths::findExecutable("chromium"),
                       {"--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                        "--host-resolver-rules=MAP * ~NOTFOUND", "--allow-file-access-from-files",
                        "--window-size=1100,900", "--user-data-dir=" + m_folder.filePath("profile"), "--dump-dom",
                        QUrl::fromLocalFile(m_folder.filePath("visitor.html")).toString()});
        const QByteArray begin = "<pre id=\"seen\">";
        const QByteArray rest = run.out.mid(run.out.indexOf(begin) + begin.size());
        return QJsonDocument::fromJson(rest.left(rest.indexOf("</pre>"))).object();
    }

private slots:
    void init() {
        if (QStandardPaths::findExecutable("chromium").isEmpty())
            QSKIP("there is no chromium on PATH");
    }

    void opensOnTheFirstProblemAndLeadsToEach() {
        writeOnnx(sprawlingModel(), m_folder.filePath("model.onnx"));
        const QJsonObject seen = visit(m_folder.filePath("model.onnx"), "ort-nnapi");
        QVERIFY(!seen.isEmpty());
        QStringList links;
        for (const QJsonValue link : seen["links"].toArray()) {
            links << link["text"].toString() + ": " + link["lit"].toVariant().toStringList().join(' ');
            QVERIFY2(link["isShown"].toBool(), qPrintable(links.back()));
        }
        QCOMPARE(links, QStringList({"v2_38: Acosh", "v22_38: Acosh", "Show in the graph: Acosh Acosh", "v20_30: Asin",
                                     "Show in the graph: Asin"}));
        QCOMPARE(seen["opensOn"].toArray(), QJsonArray{"Acosh"});
        QCOMPARE(seen["staysOn"], seen["opensOn"]);
        QVERIFY(seen["leadsBack"].toBool());
        QVERIFY(seen["fits"].toBool());
        QCOMPARE(seen["scripts"].toInt(-1), 0);
    }

    void aPublishedDetectorOpensOnAProblem() {
        SKIP_WITHOUT_SHARED();
        const QJsonObject seen = visit(sharedPath("data/onnx-wild/ultraface_rfb_320.onnx"), "ort-nnapi");
        QVERIFY(!seen["opensOn"].toArray().isEmpty());
        for (const QJsonValue link : seen["links"].toArray())
            QVERIFY2(link["isShown"].toBool(), qPrintable(link["text"].toString()));
    }
};

QTEST_GUILESS_MAIN(BrowserTest)
#include "browser_test.moc"
