// Upgrading a notebook: its code changes, and every other byte stays.
#include "base/error.h"
#include "migrate/notebook.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

using namespace opscope;

namespace {

constexpr int64_t maxCodeBytes = 1000;

migrate::Upgrade upgraded(const QByteArray& file) {
    return migrate::upgradeNotebook(file.toStdString(), "a.ipynb", maxCodeBytes).file;
}

/// As Jupyter writes it, with a string for each line.
QByteArray notebookOf(const QStringList& codes) {
    QJsonArray cells;
    for (const QString& code : codes) {
        const QStringList lines = QString(code).replace('\n', "\n\f").split('\f');
        cells << QJsonObject{{"cell_type", "code"}, {"source", QJsonArray::fromStringList(lines)}};
    }
    return QJsonDocument(QJsonObject{{"cells", cells}, {"nbformat", 4}}).toJson();
}

} // namespace

class NotebookTest : public QObject {
    Q_OBJECT

private slots:
    void upgradesTheCells_data() {
        QTest::addColumn<QStringList>("before");
        QTest::addColumn<QStringList>("after");
        const auto row = [](const char* name, const QStringList& before, const QStringList& after) {
            QTest::newRow(name) << before << after;
        };
        row("lines", {"y = tf.concat(\n  1,\n  [a, tf.mul(a, b)])\n", ""},
            {"y = tf.concat(\n  axis=1,\n  values=[a, tf.multiply(a, b)])\n", ""});
        row("shared names", {"import tensorflow as T", "T.neg(x)"}, {"import tensorflow as T", "T.negative(x)"});
        row("magics", {"%cd it's\nfiles = !ls (\ntf.neg?\ntf.neg(a\n % b)"},
            {"%cd it's\nfiles = !ls (\ntf.neg?\ntf.negative(a\n % b)"});
        row("cell magics", {"%%bash\ntf.neg '", "%%time\ntf.neg(x)", "%%writefile a.py\ntf.neg(x)"},
            {"%%bash\ntf.neg '", "%%time\ntf.negative(x)", "%%writefile a.py\ntf.negative(x)"});
        row("escapes", {"tf.neg(\"负\\\"\")\t# \\\r\ntf.neg"}, {"tf.negative(\"负\\\"\")\t# \\\r\ntf.negative"});
    }

    void upgradesTheCells() {
        QFETCH(QStringList, before);
        QFETCH(QStringList, after);
        QCOMPARE(QByteArray::fromStdString(upgraded(notebookOf(before)).text), notebookOf(after));
        QVERIFY(upgraded(notebookOf(after)).changes.empty());
    }

    void keepsAllElse_data() {
        QTest::addColumn<QByteArray>("file");
        const auto row = [](const char* name, QByteArray file) { QTest::newRow(name) << file.replace('\'', '"'); };
        row("format 4", "\xEF\xBB\xBF{'nbformat' : 4,\r\n'cells': [{'source': ['tf.mul'], 'cell_type': 'markdown'},\r\n"
                        "{'outputs': [{'text': 'tf.mul ]}\\\\', 'n': 1.50}], 'source': ['# \\u8d1f\\n', 'tf.neg(x)'],"
                        "'cell_type': 'code'}]}");
        row("one string", "{'cells': [{'cell_type': 'code', 'source': 'a\\ntf.neg\\nb'}]}");
        row("format 3", "{'worksheets': [{'cells': [{'cell_type': 'code', 'input': ['tf.neg']}]}], 'nbformat': 3}");
    }

    void keepsAllElse() {
        QFETCH(QByteArray, file);
        QCOMPARE(QByteArray::fromStdString(upgraded(file).text), QByteArray(file).replace("tf.neg", "tf.negative"));
    }

    void reportsByCellAndLine() {
        QStringList lines;
        for (const Change& change : upgraded(notebookOf({"f(", "a\ntf.neg(x)", "%time tf.mul(a, b)"})).changes)
            lines << change.where + ' ' + change.rule + (change.needsPerson() ? "!" : "");
        QCOMPARE(lines, QStringList({"a.ipynb:cell 2:2 rename", "a.ipynb:cell 3:1 magic!", "a.ipynb:cell 1:1 cell!"}));
    }

    void refuses_data() {
        QTest::addColumn<QByteArray>("file");
        const auto row = [](const char* words, const QByteArray& file) { QTest::newRow(words) << file; };
        row("line 2 is not", "{\"cells\": [\n<<<<<<< HEAD");
        row("not a notebook", "[1]");
        row("in `R`", R"({"cells": [], "metadata": {"kernelspec": {"language": "R"}}})");
        row("code is larger", notebookOf({QString(maxCodeBytes, 'a')}));
    }

    void refuses() {
        QFETCH(QByteArray, file);
        try {
            upgraded(file);
            QFAIL("it was accepted");
        } catch (const Error& error) {
            QVERIFY2(error.message().contains(QTest::currentDataTag()), error.what());
        }
    }
};

QTEST_GUILESS_MAIN(NotebookTest)
#include "notebook_test.moc"
