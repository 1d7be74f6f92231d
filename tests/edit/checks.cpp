#include "edit/checks.h"

#include "formats/formats.h"
#include "onnx/onnx_writer.h"
#include "run/verifier.h"

#include <QTemporaryDir>

#include <algorithm>

namespace opscope::testing {

const rewrite::RewriteRule& ruleNamed(const QString& id) {
    for (const rewrite::RewriteRule& rule : rewrite::allRules()) {
        if (id == rule.id)
            return rule;
    }
    throw Error("There is no rule %1.", id);
}

QString operatorsOf(const Model& model) {
    QStringList operators;
    for (const Node& node : model.main().nodes)
        operators << toText(node.op);
    return operators.join(' ');
}

Verification compareModels(const Document& original, const Model& rewritten) {
    const QTemporaryDir folder;
    writeOnnx(rewritten, folder.filePath("model.onnx"));
    SourceModel written = readModel(folder.filePath("model.onnx"));
    if (!written.warnings.isEmpty())
        return {Verification::Outcome::Mismatch, written.warnings.join(' ')};
    return verifyRewrite(original, analyze(std::make_shared<const Model>(std::move(written.model))));
}

QString faultOf(const Document& original, const Model& rewritten) {
    const Verification verification = compareModels(original, rewritten);
    return verification.outcome == Verification::Outcome::Checked ? QString() : verification.message;
}

} // namespace opscope::testing
