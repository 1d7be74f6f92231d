// The profile format: its rules, its mistakes, and where profiles are found.
#include "base/error.h"
#include "common/replace_file.h"
#include "formats/known_targets.h"
#include "models.h"
#include "targets/profile/profile.h"

#include <QTemporaryDir>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

QByteArray profileWith(const QByteArray& members) {
    return "{\"profile\": 1, \"name\": \"Chip\", " + members + "}";
}

QByteArray convProfile(const QByteArray& rule) {
    return profileWith("\"operators\": [{\"ops\": \"Conv Relu\"}], \"limits\": [{\"ops\": \"Conv\", \"rules\": [" +
                       rule + "]}]");
}

const char* const convModel = "(float[1,4,8,W] x, float[2] b) => (z) <float[2,2,1,1] w = {1,2,3,0.2}> {"
                              "y = Conv<group=2, strides=[1,2], pads=[0,1,0,1]>(x, w, b) z = Relu(y)}";

} // namespace

class ProfileTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        qputenv("XDG_CONFIG_HOME", m_home.path().toUtf8());
        QVERIFY(QDir().mkpath(userProfileFolder()));
        replaceFile(userProfileFolder() + "/芯片.JSON", convProfile("\"group == 1\""));
        replaceFile(userProfileFolder() + "/broken.json", "{");
        replaceFile(userProfileFolder() + "/tensorrt.json", convProfile("\"group == 1\""));
    }

    void findsTheUsersProfiles() {
        QCOMPARE(knownTargets().front().id, defaultTargetId);
        QCOMPARE(knownTargets().back().id, "芯片");
        QCOMPARE(findTarget("芯片").name, "Chip");
        QCOMPARE(findTarget("tensorrt").name, "TensorRT");
        QCOMPARE(targetWarnings().size(), 2);
        QVERIFY(targetWarnings()[0].contains("broken.json, line 1"));
        QVERIFY(targetWarnings()[1].contains("is taken"));
        QVERIFY_THROWS_EXCEPTION(Error, findTarget("broken"));
        QVERIFY_THROWS_EXCEPTION(Error, findTarget("nothing"));
    }

    void builtInProfilesPassTheChecksOfAUsers() {
        QCOMPARE(builtInProfileIds().filter(QRegularExpression("^[^@]*$")).size(), 14);
        for (const QString& id : builtInProfileIds()) {
            const Target target = findTarget(":/targets/" + id + ".json");
            QVERIFY2(!target.source.isEmpty() && !target.version.isEmpty() && !target.credit.isEmpty(), qPrintable(id));
        }
    }

    void targetsSayWhatTheyRead() {
        QCOMPARE(findTarget("ort-cpu@1.26").newestOpset, 26);
        QCOMPARE(findTarget("ort-cpu@1.26").newestIr, 13);
        QCOMPARE(findTarget("onnx-tf@main").newestOpset, 16);
        QCOMPARE(findTarget("openvino").newestOpset, 0);
        QVERIFY(findTarget("ort-qnn-gpu").needsStaticShapes);
        QVERIFY(!findTarget("ort-coreml").needsStaticShapes);
    }

    void rules_data() {
        QTest::addColumn<QString>("letter");
        QTest::addColumn<QString>("reason");
        const auto row = [](const char* rule, const char* letter, const char* reason = "") {
            QTest::newRow(rule) << letter << reason;
        };
        row("group == 2", "S");
        row("group == 1", "U", "`group` is 2; Chip needs it to be 1.");
        row("auto_pad in {VALID, SAME_UPPER}", "U",
            "`auto_pad` is `NOTSET`; Chip needs it to be `VALID` or `SAME_UPPER`.");
        row("auto_pad not in {VALID}", "S");
        row("strides < 2", "U", "`strides` is [1, 2]; Chip needs it to be below 2.");
        row("strides[0] < 2", "S");
        row("strides[5] == 9", "S");
        row("dilations == 7", "S");
        row("dilations is present", "U", "`dilations` is absent");
        row("auto_pad is absent", "S");
        row("B is absent", "U", "`B` is given");
        row("pads is mirrored", "S");
        row("pads is uniform", "U", "the same throughout");
        row("group is odd", "U", "to be odd");
        row("inputs[1:] is constant", "U", "`B` is computed while the model runs; Chip needs it to be constant.");
        row("W[-1] == 0.2", "S");
        row("B > 0", "P", "`B` is computed while the model runs, so this cannot be decided");
        row("rank(X) <= 3", "U", "The rank of `X` is 4");
        row("shape(X)[2] multiple of 4", "S");
        row("shape(X)[group] == 7", "U", "is 8");
        row("shape(X)[-1] <= 100", "P", "is ?");
        row("shape(X)[-1] is known", "U", "is ?");
        row("shape(X) <= 4", "U", "[1, 4, 8, ?]");
        row("X is static", "U", "[1, 4, 8, ?]");
        row("size(W) == shape(X)[2]", "U", "is 4 and the size of axis 2 of `X` is 8");
        row("count(inputs) == 2", "U", "The number of inputs is 3");
        row("count(pads) == 4", "S");
        row("type(T) != 'float32'", "U", "The type of `X` is `float32`");
        row("reader(Y) == 'Relu'", "S");
        row("producer(X) == 'Pad'", "U", "is `none`");
        row("opset < 18", "U", "The opset is 18");
        row("group == 1 or W is constant", "S");
        row("group == 1 or B is constant", "U", "`group` is 2, `B` is computed");
        row("group == 1 when rank(X) == 4 and B is present", "U", "when the rank of `X` is 4 and `B` is given");
        row("group == 1 when rank(X) == 3", "S");
        row("group == 1 when dilations == 1", "S");
        row("group == 1 when B > 0", "P", "cannot be decided");
    }

    void rules() {
        QFETCH(QString, letter);
        QFETCH(QString, reason);
        const Target target = targetOf(convProfile('"' + QByteArray(QTest::currentDataTag()) + '"'));
        const Assessment assessment = assess(documentOf(convModel), target);
        const Verdict& verdict = assessment.verdicts[{mainGraph, 0}];
        QVERIFY2(verdict.reason.contains(reason), qPrintable(verdict.reason));
        QCOMPARE(lettersOf(assessment), letter + 'S');
        QCOMPARE(verdict.remedy().isEmpty(), letter != "U");
    }

    void anAxisMayBeAnAttributeOrAnInput() {
        const Target target = targetOf(profileWith(R"("operators": [{"ops": "Softmax CumSum"}],
            "limits": [{"ops": "Softmax CumSum", "rules": ["shape(inputs[0])[axis] <= 4"]}])"));
        const Document document = documentOf("(float[2,8] x) => (a, b, c, d) <int64 first = {0}, int64 last = {-1}> {"
                                             "a = Softmax<axis=0>(x) b = Softmax(x)"
                                             "c = CumSum(x, first) d = CumSum(x, last)}");
        QCOMPARE(lettersOf(assess(document, target)), "SUSU");
    }

    void everyBrokenRuleIsNamed() {
        const Target target = targetOf(
            convProfile("\"group == 1\", {\"rule\": \"strides == 1\", \"remedy\": \"Pool.\"}, {\"text\": \"Slow.\"}"));
        const Verdict verdict = assess(documentOf(convModel), target).verdicts[{mainGraph, 0}];
        QCOMPARE(verdict.reason, "`group` is 2; Chip needs it to be 1. `strides` is [1, 2]; Chip needs it to be 1.");
        QCOMPARE(verdict.remedy(), "Change the model so that `group` is 1. Pool.");
    }

    void extendsABuiltInProfile() {
        const Target target = targetOf(profileWith("\"extends\": \"ascend-atc\", \"operators\": [{\"ops\": \"Conv\"}], "
                                                   "\"unsupported\": [{\"ops\": \"Relu\"}]"));
        QCOMPARE(lettersOf(assess(documentOf(convModel, 13), findTarget("ascend-atc"))), "US");
        QCOMPARE(lettersOf(assess(documentOf(convModel, 13), target)), "SU");
    }

    void newKernelsKeepTheLimits() {
        const Document document =
            documentOf("(float[1,1,2] x, float[1,2,2] w) => (y) {y = RNN<hidden_size=2, layout=1>(x, w, w)}");
        const auto lettersWith = [&](const QByteArray& key) {
            return lettersOf(assess(
                document, targetOf(profileWith(R"("extends": "ort-cpu@1.17", ")" + key + R"(": [{"ops": "RNN"}])"))));
        };
        QCOMPARE(lettersWith("kernels"), "U");
        QCOMPARE(lettersWith("operators"), "S");
    }

    void typesMayComeInCombinations() {
        const Target target = targetOf(profileWith(R"("operators": [{"ops": "Pow", "types": [
            {"T": "float32", "T1": "float32 int32"}, {"T": "int32", "T1": "int32"}]}])"));
        const Assessment assessment = assess(documentOf("(float[2] f, int32[2] i, double[2] d) => (a, b, c, e) {"
                                                        "a = Pow(f, i) b = Pow(i, i) c = Pow(i, f) e = Pow(d, f)}"),
                                             target);
        QCOMPARE(lettersOf(assessment), "SSUU");
        QCOMPARE((assessment.verdicts[{mainGraph, 2}].reason),
                 "`X` is `int32`, `Y` is `float32`; Chip does not take these types together.");
        QCOMPARE((assessment.verdicts[{mainGraph, 3}].reason), "`X` is `float64`; Chip takes `float32` or `int32`.");
    }

    void aModelMayBeTooOld() {
        const Target target = targetOf(profileWith(R"("extends": "ort-cpu", "reads": {"oldestIr": 8})"));
        QVERIFY(assess(documentOf(convModel, 13, 8), target).passes());
        const Assessment old = assess(documentOf(convModel, 13, 7), target);
        QCOMPARE(old.problems.size(), 1);
        QCOMPARE(old.problems[0].cause().code, "ir-version-too-old");
    }

    void evidenceIsNotInherited() {
        const Target measured =
            targetOf(profileWith(R"("extends": "ort-cpu", "evidence": "measured", "agreement": 0.99)"));
        QCOMPARE(measured.profile->evidence, Evidence::Measured);
        QCOMPARE(measured.profile->agreement, 0.99);
        const Target changed = targetOf(profileWith(R"("extends": "ort-cpu")"));
        QCOMPARE(changed.profile->evidence, Evidence::Documents);
        QVERIFY(!changed.profile->agreement);
    }

    void readsFilesAsPeopleSaveThem() {
        const QByteArray clean = convProfile("\"group == 1\"");
        const QString wide = QChar(QChar::ByteOrderMark) + QString::fromUtf8(clean);
        const QByteArray utf16(reinterpret_cast<const char*>(wide.utf16()), wide.size() * 2);
        for (const QByteArray& saved : {wide.toUtf8(), utf16, QByteArray(clean).replace(", ", ",\r\n\t")})
            QCOMPARE(lettersOf(assess(documentOf(convModel), targetOf(saved))), "US");
    }

    void mistakes_data() {
        QTest::addColumn<QByteArray>("json");
        const auto row = [](const QByteArray& json, const char* message) { QTest::newRow(message) << json; };
        const auto operators = [](const QByteArray& members) {
            return profileWith("\"operators\": [{" + members + "}]");
        };
        row("{\n  \"profile\": 1,\n  oops\n}", "mine.json, line 3, column 3");
        row("[]", "mine.json: Expected an object");
        row("{\"profile\": 2}", "at profile: This Opscope reads profiles of version 1");
        row("{\"profile\": 1}", "at name: This is missing");
        row("{\"profile\": 1, \"name\": \" \"}", "at name: The name is empty");
        row(profileWith("\"operator\": []"), "at operator: There is no such key");
        row(profileWith("\"limits\": []"), "at operators: A profile lists");
        row(profileWith("\"extends\": \"daq\""), "at extends: Only these");
        row(profileWith("\"optimizes\": \"all\""), "at optimizes: `all`");
        row(profileWith(R"("evidence": "asked")"), "at evidence: `asked` is none of");
        row(profileWith(R"("evidence": "measured", "agreement": 99)"), "at agreement: Expected a number from 0 to 1");
        row(profileWith(R"("agreement": 0.9)"), "at agreement: Only a profile whose");
        row(operators("\"ops\": \"Argmax\""), "at operators[0].ops: ONNX defines no operator `Argmax`");
        row(operators("\"ops\": \"Abs\", \"versions\": \"13-6\""), "at operators[0].versions: `13-6`");
        row(operators("\"ops\": \"Abs\", \"types\": \"float\""), "at operators[0].types: `float` is no element type");
        row(operators("\"ops\": \"Abs\", \"types\": {\"U\": \"int8\"}"),
            "at operators[0].types.U: No version of `Abs`");
        row(convProfile("\"group = 1\""), "at limits[0].rules[0]: Column 7");
        row(convProfile("\"group == 1 1\""), "Column 12 of `group == 1 1`: expected the end");
        row(convProfile("\"rnak(X) == 1\""), "Column 1 of `rnak");
        row(convProfile("\"group in {1\""), "expected `}`");
        row(convProfile("\"auto_pad == VALID\""), "needs single quotes");
        row(convProfile("\"rank(X) == 'four'\""), "where a number belongs");
        row(convProfile("\"rank(X) is constant\""), "only a whole attribute");
        row(convProfile("\"type(X) in {half}\""), "`half` is no element type");
        row(QByteArray(5 << 20, ' '), "the most that a profile may be");
    }

    void mistakes() {
        QFETCH(QByteArray, json);
        QString message;
        try {
            targetOf(json);
        } catch (const Error& error) {
            message = error.message();
        }
        QVERIFY2(message.contains(QTest::currentDataTag()), qPrintable(message));
    }

private:
    QTemporaryDir m_home;
};

QTEST_GUILESS_MAIN(ProfileTest)
#include "profile_test.moc"
