// On random graphs: each form of each rule, and each move between opsets, leaves the results as they were.
// OPSCOPE_SEEDS sets how many graphs each is held to.
#include "daq/random_graph.h"
#include "edit/checks.h"
#include "edit/random_patterns.h"
#include "edit/versions.h"

#include <QTest>

using namespace opscope;
using namespace opscope::rewrite;
using namespace opscope::testing;

namespace {

int graphsPerCheck() {
    return qEnvironmentVariableIsSet("OPSCOPE_SEEDS") ? qEnvironmentVariableIntValue("OPSCOPE_SEEDS") : 3;
}

} // namespace

class PropertyTest : public QObject {
    Q_OBJECT

    std::vector<Draft> m_drafts;

    /// Fails the test on a mismatch. ONNX Runtime does not run every graph, and some give the same for all inputs.
    static bool provesSame(const Draft& draft, const Model& result, size_t seed) {
        const Verification verification = compareModels(analyze(draft.document().source), result);
        if (verification.outcome == Verification::Outcome::Mismatch)
            QTest::qFail(qPrintable(fill("seed %1: %2%3\nbecame %4", seed, verification.message,
                                         describe(draft.model()), operatorsOf(result))),
                         __FILE__, __LINE__);
        return verification.outcome == Verification::Outcome::Checked;
    }

private slots:
    void initTestCase() {
        for (int seed = 0; seed < 1000 + 50 * graphsPerCheck(); ++seed)
            m_drafts.emplace_back(randomSource(seed));
        for (int seed = 0; seed < 500 + 50 * graphsPerCheck(); ++seed)
            m_drafts.emplace_back(randomEdgePattern(seed));
    }

    void aFormKeepsTheResults_data() {
        QTest::addColumn<QString>("id");
        QTest::addColumn<size_t>("form");
        for (const RewriteRule& rule : allRules()) {
            if (rule.id == QLatin1String("correct-casts"))
                continue; // What it mends does not run.
            if (rule.id == QLatin1String("input-names"))
                continue; // It changes no node, and the tests of targets run it.
            if (rule.standardizes)
                continue; // The tests of contrib run each of its forms.
            for (size_t form = 0; form < std::max<size_t>(rule.forms.size(), 1); ++form)
                QTest::addRow("%s %zu", rule.id, form) << QString(rule.id) << form;
        }
    }

    void aFormKeepsTheResults() {
        QFETCH(QString, id);
        QFETCH(size_t, form);
        RewriteRule rule = ruleNamed(id);
        if (!rule.forms.empty())
            rule.forms = {rule.forms[form]};
        int applied = 0;
        for (size_t seed = 0; seed < m_drafts.size() && applied < graphsPerCheck(); ++seed) {
            const std::optional<Rewrite> result = applyRule(m_drafts[seed], rule);
            applied += result && provesSame(m_drafts[seed], result->model, seed) ? 1 : 0;
        }
        QVERIFY2(applied > 0, "no graph has what the form needs");
    }

    void anotherOpsetKeepsTheResults() {
        constexpr std::array opsets = {7, 9, 10, 11, 12, 13, 17, 18, 23};
        int moved = 0;
        const int count = 12 * graphsPerCheck();
        for (int seed = 0; seed < count; ++seed) {
            const VersionMove there = moveToOpset(m_drafts[seed], opsets[seed % opsets.size()]);
            if (!there.rewrite || !provesSame(m_drafts[seed], there.rewrite->model, seed))
                continue;
            const VersionMove back = moveToOpset(Draft(there.rewrite->model), 21);
            moved += back.rewrite && provesSame(m_drafts[seed], back.rewrite->model, seed) ? 1 : 0;
        }
        QVERIFY2(moved >= count * 2 / 3, qPrintable(fill("only %1 went there and back", moved)));
    }
};

QTEST_GUILESS_MAIN(PropertyTest)
#include "property_test.moc"
