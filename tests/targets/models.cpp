#include "models.h"

#include "base/text.h"
#include "common/replace_file.h"
#include "formats/known_targets.h"
#include "onnx/onnx_text.h"

#include <QTemporaryDir>

namespace opscope::testing {

Document documentOf(const QString& graph, int opset, int ir) {
    const QString text =
        fill("<ir_version: %1, opset_import: [\"\": %2, \"com.microsoft\": 1, \"my\": 1]> model %3", ir, opset, graph);
    return analyze(std::make_shared<Model>(parseOnnxText(text.toStdString())));
}

Target targetOf(const QByteArray& json) {
    const QTemporaryDir folder;
    replaceFile(folder.filePath("mine.json"), json);
    return findTarget(folder.filePath("mine.json"));
}

QString lettersOf(const Assessment& assessment) {
    QString letters;
    for (const Verdict& verdict : assessment.verdicts.ofGraph(mainGraph))
        letters += QLatin1Char("SP?U"[static_cast<int>(verdict.status)]);
    return letters;
}

QString findingsOf(const Assessment& assessment) {
    QString said;
    for (const Finding& finding : assessment.findings)
        said += finding.verdict.text() + '\n';
    return said;
}

} // namespace opscope::testing
