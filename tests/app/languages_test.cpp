// The programs in Chinese and under a decimal comma: the words for people change, and what programs read does not.
#include "expect.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

using namespace opscope::testing;

namespace {

/// Without the members that hold sentences for people.
QJsonValue facts(const QJsonValue& value) {
    static const QStringList prose{"language", "reason", "remedy",  "problems", "notes",
                                   "source",   "credit", "message", "footnote", "warnings"};
    if (value.isArray()) {
        QJsonArray items;
        for (const auto& item : value.toArray())
            items << facts(item);
        return items;
    }
    if (!value.isObject())
        return value;
    QJsonObject object = value.toObject();
    for (auto member = object.begin(); member != object.end(); ++member)
        member.value() = prose.contains(member.key()) ? QJsonValue() : facts(member.value());
    return object;
}

QJsonValue factsOf(const QByteArray& json) {
    return facts(QJsonValue::fromVariant(QJsonDocument::fromJson(json).toVariant()));
}

/// The cells of each row, but for the reason and the remedy.
QList<QStringList> csvFacts(const QString& csv) {
    static const QRegularExpression quoted("\"[^\"]*\"");
    QList<QStringList> rows;
    for (const QString& line : QString(csv).remove(quoted).split("\r\n", Qt::SkipEmptyParts))
        rows << line.split(',').first(7) + line.split(',').sliced(9);
    return rows;
}

} // namespace

class LanguagesTest : public QObject {
    Q_OBJECT

    Workspace m_here;
    QString m_chinese = "LANG=zh_CN.UTF-8 ";
    QString m_german = "LOCPATH=$PWD LANG=de_DE.UTF-8 ";

private slots:
    void initTestCase() {
        EXPECT("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8 && " + m_german + "locale -k decimal_point", 0, "=\",\"");
        // ONNX defines Mish and HardSwish by function bodies, whose numbers it reads from text.
        m_here.writeModel("curves.onnx", R"(<ir_version: 8, opset_import: ["" : 18]>
            curves (float[1, 8] x) => (float[1, 8] y) {
                a = LeakyRelu <alpha = 0.25> (x)
                b = HardSwish (a)
                y = Mish (b)
            })");
    }

    void theSystemChoosesTheLanguage_data() {
        QTest::addColumn<QString>("environment");
        QTest::addColumn<QByteArray>("words");
        const QByteArray inChinese = "文件不存在";
        const QByteArray inEnglish = "There is no such file";
        QTest::newRow("China") << m_chinese << inChinese;
        QTest::newRow("Singapore") << "LC_ALL=zh_SG.UTF-8 " << inChinese;
        QTest::newRow("second choice") << "LANG=fr_FR.UTF-8 LANGUAGE=fr:zh_CN " << inChinese;
        QTest::newRow("English first") << m_chinese + "LANGUAGE=en:zh_CN " << inEnglish;
        QTest::newRow("traditional script") << "LANG=zh_TW.UTF-8 " << inEnglish;
        QTest::newRow("no translation") << m_german << inEnglish;
    }

    void theSystemChoosesTheLanguage() {
        QFETCH(QString, environment);
        QFETCH(QByteArray, words);
        EXPECT(environment + "opscope-cli info none.onnx", 2, words);
    }

    void allKindsOfTextAreTranslated() {
        EXPECT(m_chinese + "opscope-cli check --help", 0, "用法");
        EXPECT(m_chinese + "opscope-cli info none.onnx", 2, "错误");
        EXPECT(m_chinese + "opscope-cli check detector.onnx --input-shape image:1,3,8,8", 1, "daq 的层无论如何组合");
        EXPECT(m_chinese + "opscope-cli check detector.onnx --format html", 1, "<html lang=\"zh-CN\">");
        EXPECT(m_chinese + "opscope-cli draw detector.onnx -o d.svg && cat d.svg", 0, "不支持");
        EXPECT(m_chinese + "opscope-cli matrix --target ort-coreml --format md", 0, "ONNX Runtime 的作者");
        EXPECT(m_chinese + "opscope --help", 0, "打开示例模型");
        EXPECT(m_chinese + "opscope --nothing", 2, "未知"); // Qt's own words.
    }

    void chineseWordsJoinWithoutSpaces() {
        EXPECT(m_chinese + "opscope-cli matrix --target acme.json --format md", 0, "`strides` 为不大于 2 的值");
    }

    void columnsLineUpInATerminal() {
        const QStringList lines = QString(m_here.run(m_chinese + "opscope-cli targets").out).split('\n');
        const QString header = lines.filter("名称").value(0);
        const QString row = lines.filter("OpenVINO").value(0);
        QCOMPARE(header.indexOf("名称") + QString("标识").size(), row.indexOf("OpenVINO"));
    }

    void jsonKeepsItsKeysWordsAndNumbers_data() {
        QTest::addColumn<QString>("command");
        for (const char* command :
             {"info detector.onnx --format json", "info frozen.pbtxt --format json", "targets --format json",
              "check detector.onnx curves.onnx --target all --format json", "matrix --format json",
              "convert curves.onnx -o out.daq --report out.json >/dev/null && cat out.json"})
            QTest::newRow(command) << "opscope-cli " + QString(command);
    }

    void jsonKeepsItsKeysWordsAndNumbers() {
        QFETCH(QString, command);
        const QByteArray english = m_here.run(command).out;
        QVERIFY(!QJsonDocument::fromJson(english).isEmpty());
        QCOMPARE(m_here.run(m_german + command).out, english);
        QCOMPARE(factsOf(m_here.run(m_chinese + command).out), factsOf(english));
    }

    void csvKeepsItsHeaderWordsAndNumbers() {
        const QString command = "opscope-cli check detector.onnx curves.onnx --format csv";
        const QByteArray english = m_here.run(command).out;
        QVERIFY(english.contains(",supported,"));
        QCOMPARE(m_here.run(m_german + command).out, english);
        QCOMPARE(csvFacts(m_here.run(m_chinese + command).out), csvFacts(english));
    }

    void aBaselineServesEveryLanguage() {
        const QString check = "opscope-cli check detector.onnx --target daq --target ort-nnapi ";
        EXPECT(check + "-o en.json; " + m_chinese + check + "--baseline en.json", 0, "No worse than the baseline");
        EXPECT(m_chinese + check + "-o zh.json; " + check + "--baseline zh.json", 0, "不比基线差");
        EXPECT(m_chinese + "opscope-cli check curves.onnx -o good.json; " + check + "--baseline good.json", 1,
               "比基线差");
    }

    void theDropInsStayAsTheyAre() {
        const QString commands =
            "onnx2daq; onnx2daq curves.onnx out.daq 2>&1 && sha256sum out.daq; "
            "getsupportednodes detector.onnx 2>&1 | cut -d ']' -f 2-; onnx2daq none.onnx x.daq 2>&1";
        const QByteArray english = m_here.run(commands).out;
        QVERIFY2(english.contains("  out.daq") && english.contains("supported_ops = "), english);
        for (const QString& environment : {m_chinese, m_german})
            QCOMPARE(m_here.run("export " + environment + "; " + commands).out, english);
    }
};

QTEST_GUILESS_MAIN(LanguagesTest)
#include "languages_test.moc"
