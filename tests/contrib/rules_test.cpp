// The standard form of each of ONNX Runtime's operators, run beside its kernel.
#include "common/run_model.h"
#include "contrib_cases.h"
#include "edit/edit.h"
#include "edit/rule.h"
#include "ir/float16.h"
#include "ops/schema/catalogue.h"
#include "run/difference.h"

#include <QRegularExpression>
#include <QTest>

#include <set>

using namespace opscope;
using namespace opscope::rewrite;
using namespace opscope::testing;

namespace {

/// The cases that no form covers, each with a part of the reason that people must be told.
QString reasonToDecline(const ContribCase& each, int opset) {
    static const std::pair<const char*, const char*> reasons[] = {
        {"^Attention.*do_rotary", "`do_rotary`"},
        {"^MultiHeadAttention.*#P", "`past_sequence_length`"},
        {"^MultiHeadAttention.*y:float", "`qk`"},
        {R"(^MultiHeadAttention.*\[B,2,T,8\].*\[B,2,P,8\])", "`past_key`"},
        {R"(^MultiHeadAttention.*\[B,2,T,8\].*y, y, y)", "`present_key`"},
        {R"(^MultiHeadAttention.*\[B,2,P,8\]\) -> y$)", "`past_key`"},
        {R"(^GatherBlockQuantized.*\[10,3\], const uint8)", "`zero_points`"},
        {R"(MatMul <transA=1> .*float\[4\]\))", "`transA`"},
        {"^MatMulNBits.*int32", "`g_idx`"},
        {"^GroupQueryAttention.*qk_output", "`output_qk`"}};
    if (opset < 21 && each.name.contains(QRegularExpression(R"(^Quantize.*int4|^Dequantize.*\(int4)")))
        return "needs opset 21";
    if (opset < 14 && (each.op == "GridSample" || each.op == "Trilu"))
        return "needs opset";
    for (const auto& [pattern, reason] : reasons) {
        if (each.name.contains(QRegularExpression(pattern)))
            return reason;
    }
    return {};
}

/// A step of a quantized operator may round the other way, since its kernel orders the arithmetic otherwise.
double allowedGap(const ContribCase& each, const Tensor& expected, double peak) {
    if (!isFloating(expected.type()))
        return each.op.starts_with("QLinear") || each.op == "QGemm" ? 1 : 0;
    return peak * (each.name.contains("accuracy_level=4") ? 2e-2 : isHalf(expected.type()) ? 4e-3 : 2e-5);
}

bool isStandard(const Model& model) {
    return std::ranges::all_of(model.main().nodes,
                               [](const Node& node) { return findOnnxSchema(node) && !standardizingRuleFor(node); });
}

Draft movedTo(int opset, Model model) {
    Editor editor{Draft(std::move(model))};
    if (editor.draft().opset() != opset && !editor.apply(MoveToOpset{opset}).empty())
        throw Error("The case cannot move to opset %1.", opset);
    return editor.draft();
}

} // namespace

class RulesTest : public QObject {
    Q_OBJECT

    Runner m_runner;
    std::set<std::pair<std::string, size_t>> m_formsUsed;

    void compare(const ContribCase& each, const Model& rewritten, const std::vector<Tensors>& expected,
                 std::optional<int> only) {
        QVERIFY(isStandard(rewritten));
        const PlainModel runnable(rewritten);
        m_runner.load(runnable);
        for (int setting = only.value_or(0); setting < (only ? *only + 1 : contribSettings); ++setting) {
            const Tensors actual = m_runner.run(each.feeds(setting));
            for (size_t i = 0; i < actual.size(); ++i) {
                const Tensor& wanted = expected[setting][i];
                const Difference error = differenceOf(wanted, actual[i]);
                QCOMPARE(actual[i].type(), wanted.type());
                QCOMPARE(actual[i].dims(), wanted.dims());
                QVERIFY2(!error.oneSided && error.whole.gap <= allowedGap(each, wanted, error.whole.peak),
                         qPrintable(fill("output %1 is off by %2 of %3 in opset %4, setting %5", i, error.whole.gap,
                                         error.whole.peak, opsetOf(rewritten), setting)));
            }
        }
    }

    void tryForms(const ContribCase& each, int opset, const std::vector<Tensors>& expected, std::optional<int> only) {
        const Draft draft = movedTo(opset, each.model(only));
        const NodeRef at = draft.nodes().back();
        const RewriteRule* rule = standardizingRuleFor(draft.model().node(at));
        if (!rule)
            return compare(each, draft.model(), expected, only); // The move has replaced it.
        QString reason;
        bool isReplaced = false;
        for (size_t form = 0; form < rule->forms.size(); ++form) {
            if (const std::optional<Patch> patch = proposePatch(draft, *rule, rule->forms[form], at, &reason)) {
                Model rewritten = applyPatches(draft, {*patch}).rewrite.model;
                compare(each, rewritten, expected, only);
                m_formsUsed.emplace(rule->id, form);
                isReplaced = true;
            }
        }
        const QString wanted = reasonToDecline(each, opset);
        if (!isReplaced && reason.isEmpty()) {
            RewriteContext context(draft, at, opset);
            rule->forms.back()(context, context.node()); // For its Error.
            context.takePatch();
        }
        QVERIFY2(isReplaced ? wanted.isEmpty() : !wanted.isEmpty() && reason.contains(wanted), qPrintable(reason));
    }

private slots:
    void aFormComputesWhatTheKernelDoes_data() {
        QTest::addColumn<size_t>("index");
        std::set<std::string> covered;
        for (size_t index = 0; index < contribCases().size(); ++index) {
            const ContribCase& each = contribCases()[index];
            if (each.kind == ContribCase::Kind::Runs && standardizingRuleFor(each.model().main().nodes.back())) {
                QTest::newRow(qPrintable(each.name)) << index;
                covered.insert(each.op);
            }
        }
        // These have no kernel for the CPU, or are ONNX's own. fix_test.cpp and the tests of edit have them.
        covered.insert({"BiasAdd", "BiasSoftmax", "BiasSplitGelu", "GemmFastGelu", "QLinearMatMul"});
        for (const RewriteRule& rule : allRules()) {
            for (const std::string_view key : rule.standardizes ? rule.operators : std::vector<std::string_view>())
                QVERIFY2(covered.contains(std::string(key.substr(key.find('.') + 1))), std::string(key).c_str());
        }
    }

    void aFormComputesWhatTheKernelDoes() {
        QFETCH(size_t, index);
        const ContribCase& each = contribCases()[index];
        try {
            const PlainModel original(each.model());
            m_runner.load(original);
            const std::vector<Tensors> expected = {m_runner.run(each.feeds(0)), m_runner.run(each.feeds(1))};
            const int older = each.opset < 13 ? each.opset : each.op == "GroupQueryAttention" ? 14 : 11;
            tryForms(each, older, expected, {});
            tryForms(each, 21, expected, index % 2 == 0 ? std::optional(1) : std::nullopt);
        } catch (const Error& error) {
            QFAIL(qPrintable(error.message()));
        }
    }

    void everyFormWasRun() {
        if (m_formsUsed.empty())
            QSKIP("It looks at what the test before it has run.");
        for (const RewriteRule& rule : allRules()) {
            for (size_t form = 0; rule.standardizes && form < rule.forms.size(); ++form)
                QVERIFY2(m_formsUsed.contains({rule.id, form}), rule.id);
        }
    }
};

QTEST_GUILESS_MAIN(RulesTest)
#include "rules_test.moc"
