#include "tflite_export/converted.h"

#include "base/data_file.h"
#include "formats/tflite/export_check.h"

#include <QTemporaryFile>

#include <cmath>

namespace opscope::testing {

Converted::Converted(Document source, tflite::Delegate delegate, ExportOptions given)
    : document(std::move(source)), options(std::move(given)),
      lowered(tflite::exporterFor(delegate).lower(document, options, {})) {}

QString Converted::operators() const {
    QStringList names;
    for (const Node& node : model().main().nodes) {
        const std::string activation = node.stringOr("fused_activation_function", "NONE");
        names << toText(activation == "NONE" ? node.op : node.op + '+' + activation);
    }
    return names.join(' ');
}

QString Converted::reasons() const {
    QStringList lines;
    for (const Verdict& verdict : lowered.judgement.verdicts.ofGraph(mainGraph)) {
        if (verdict.status != Status::Supported)
            lines << verdict.cause().code + ": " + verdict.reason;
    }
    for (const Problem& problem : lowered.judgement.problems)
        lines << problem.cause().code + ": " + problem.reason;
    return lines.join('\n');
}

size_t Converted::highestRank() const {
    size_t rank = 0;
    for (const Value& value : model().main().values)
        rank = std::max(rank, value.type.shape->size());
    return rank;
}

Verification Converted::check() const {
    QTemporaryFile file;
    if (!lowered.write || !file.open())
        return {Verification::Outcome::NotChecked, reasons()};
    lowered.write(file, {});
    file.flush();
    return tflite::exporterFor({})
        .read(std::make_shared<const DataFile>(file.fileName()))
        .verify(document, options, {}, {});
}

double Converted::errorOnce(Runner& source, Runner& file) const {
    Random random(2); // NOLINT(bugprone-random-generator-seed): the inputs must be the same on every run.
    Tensors inputs;
    for (const ValueId input : document.working.main().inputs)
        inputs.push_back(randomFloats(random, *document.working.main().values[input].type.dims()));
    const Tensors expected = runSource(source, document, inputs);
    const auto runnable = tflite::runnableExport(document, lowered.judgement.lowered, {});
    const Tensors actual = runOnce(file, *runnable, inputs);
    double worst = 0;
    for (size_t output = 0; output < expected.size(); ++output) {
        const Tensor result = runnable->aligned(output, actual[output], expected[output]);
        if (result.dims() != expected[output].dims())
            return HUGE_VAL;
        const std::vector<float> wanted = expected[output].floats();
        const std::vector<float> found = result.floats();
        float peak = 1e-2F;
        float gap = 0;
        for (size_t index = 0; index < wanted.size(); ++index) {
            peak = std::max(peak, std::abs(wanted[index]));
            gap = std::isfinite(found[index]) ? std::max(gap, std::abs(wanted[index] - found[index])) : HUGE_VALF;
        }
        worst = std::max<double>(worst, gap / peak);
    }
    return worst;
}

} // namespace opscope::testing
