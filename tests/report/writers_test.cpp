// Each writer keeps the words of a report, and keeps text from a model from becoming markup or a formula.
#include "base/error.h"
#include "report/csv.h"
#include "report/formats.h"

#include <QTest>
#include <QTextDocument>
#include <QTextTable>

using namespace opscope;
using namespace opscope::report;

namespace {

constexpr int placesOfText = 11;

/// Has the text in every place and style.
Report reportWith(const QString& text) {
    return {text,
            text,
            {Heading{text}, Paragraph{plain("see ") + code(text)},
             Callout{Status::Unknown, plain(text), {strong(text)}}, List{{plain(text)}}, Facts{{{"name", code(text)}}},
             Table{{{text}, {"count", true}}, {{code(text), number(1)}, {plain(text), number(2)}}}}};
}

} // namespace

class WritersTest : public QObject {
    Q_OBJECT

private slots:
    void namesStayText_data() {
        QTest::addColumn<QString>("format");
        QTest::addColumn<QString>("name");
        for (const char* format : {"html", "md"}) {
            for (const char* name : {"<script>alert(1)</script>", "a|b", "=cmd()", "a`b", "x*y*z_w_v", "[a](b)c",
                                     "a&amp;b", "a\\|b", "%1%2", "卷积"})
                QTest::addRow("%s %s", format, name) << format << name;
        }
    }

    // Qt's own parsers stand in for a browser and for a Markdown renderer.
    void namesStayText() {
        QFETCH(QString, format);
        QFETCH(QString, name);
        const QString written = writerOf(format).write(reportWith(name));
        QVERIFY(!written.contains("<script"));
        QTextDocument parsed;
        if (format == "html")
            parsed.setHtml(written);
        else
            parsed.setMarkdown(written);
        QCOMPARE(parsed.toPlainText().count(name), placesOfText);
        QCOMPARE(qobject_cast<QTextTable*>(parsed.rootFrame()->childFrames().back())->columns(), 2);
    }

    void textSpellsOutControlCharacters() {
        const QByteArray text = writerOf("text").write(reportWith("a\x1b[2J\nb"));
        QVERIFY(!text.contains('\x1b'));
        QCOMPARE(text.count("a\\x1b[2J\\x0ab"), placesOfText);
    }

    void textLinesUpColumns() {
        const Table table{{{"Op"}, {"Nodes", true}}, {{plain("Conv"), number(10240)}, {plain("If"), number(3)}}};
        QCOMPARE(writerOf("text").write({.blocks = {table}}), "Op     Nodes\nConv  10,240\nIf         3\n");
    }

    void csvCells_data() {
        QTest::addColumn<QString>("cell");
        QTest::addColumn<QString>("written");
        QTest::newRow("plain") << "a|b" << "a|b";
        QTest::newRow("formula") << "=cmd()" << "'=cmd()";
        QTest::newRow("after a space") << " +1" << "' +1";
        QTest::newRow("at") << "@SUM(A1)" << "'@SUM(A1)";
        QTest::newRow("comma and quote") << "a,\"b\"" << "\"a,\"\"b\"\"\"";
        QTest::newRow("semicolon") << "a;=b" << "\"a;=b\"";
        QTest::newRow("line break") << "a\n=b" << "a\\x0a=b";
    }

    void csvCells() {
        QFETCH(QString, cell);
        QFETCH(QString, written);
        QCOMPARE(QString(csvLine({cell, ""})), written + ",\r\n");
    }

    void pdfGrowsByPages() {
        Table table{{{"Row"}}};
        const auto pageCount = [&] { return writerOf("pdf").write({"Title", {}, {table}}).count("/Type /Page\n"); };
        QCOMPARE(pageCount(), 1);
        table.rows.assign(200, {plain("row")});
        QVERIFY(pageCount() > 3);
    }

    void endingTellsTheFormat() {
        QCOMPARE(formatOfPath("报告.v2.HTML", reportFormats()), "html");
        QCOMPARE(formatOfPath("report.txt", reportFormats()), "text");
        QVERIFY_THROWS_EXCEPTION(Error, formatOfPath("report.docx", reportFormats()));
    }
};

QTEST_MAIN(WritersTest)
#include "writers_test.moc"
