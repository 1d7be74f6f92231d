#include "fuzz/exercise.h"

#include "base/data_file.h"
#include "formats/daq/daq_reader.h"
#include "formats/daq/daq_target.h"
#include "formats/daq/daq_writer.h"
#include "formats/known_targets.h"
#include "render/picture.h"
#include "targets/assessment.h"
#include "targets/exporter.h"

#include <QFile>
#include <QTemporaryDir>

#include <algorithm>

namespace opscope::fuzz {
namespace {

/// A small model may rightly have gigabytes of computed weights; writing them would only waste the fuzzer's time.
constexpr int64_t maxWrittenElements = 1 << 16;

[[noreturn]] void fail(const QString& reason) {
    throw std::logic_error(reason.toStdString());
}

bool isLarge(const std::optional<Tensor>& data) {
    return data && data->count() > maxWrittenElements;
}

bool isQuickToWrite(const Document& document, const daq::Program& program) {
    return hasOnlySmallConstants(document.working) &&
           std::ranges::none_of(program.operands, isLarge, &daq::Operand::data);
}

void readBack(const QString& path, int api) {
    const daq::ProgramFile file = daq::readProgram(std::make_shared<const DataFile>(path));
    if (const std::vector<daq::Violation> violations = file.violations(api); !violations.empty())
        fail(daq::violationText(file.program, violations.front()));
}

void convert(const Document& document, int api) {
    const Lowering lowering = withoutRefusal([&] { return lowerToDaq(document, api); });
    summaryText(document, assess(document, findTarget(fill("daq-api%1", api)), daqJudgement(document, api, lowering)));
    for (const Problem& problem : lowering.problems) {
        if (problem.remedy().startsWith("Please report"))
            fail(problem.reason);
    }
    if (!lowering.succeeded() || !isQuickToWrite(document, lowering.program))
        return;
    QFile file(put("converted.daq", {}));
    if (!file.open(QIODevice::WriteOnly))
        fail(file.errorString());
    daq::writeProgram(lowering.program, file);
    file.close();
    withoutRefusal([&] { readBack(file.fileName(), api); });
}

void convertToLiteRt(const Document& document) {
    static const std::array delegates = {findTarget("litert-xnnpack"), findTarget("litert-gpu"),
                                         findTarget("litert-micro"), findTarget("ethos-u55")};
    for (const Target& target : delegates)
        withoutRefusal([&] { return summaryText(document, assess(document, target)); });
    static const std::shared_ptr<const Exporter> exporter = findTarget("litert").exporter;
    const LoweredModel lowered = withoutRefusal([&] { return exporter->lower(document, {}, {}); });
    const auto isHuge = [](const Value& value) {
        return elementCount(value.type.dims().value_or(Dims())) > maxWrittenElements;
    };
    const auto hasHuge = [&](const Graph& graph) { return std::ranges::any_of(graph.values, isHuge); };
    if (!lowered.write || std::ranges::any_of(document.working.graphs, hasHuge))
        return;
    QFile file(put("converted.tflite", {}));
    if (!file.open(QIODevice::WriteOnly))
        fail(file.errorString());
    lowered.write(file, {});
    file.close();
    withoutRefusal([&] { return exporter->read(std::make_shared<const DataFile>(file.fileName())); });
}

} // namespace

QString put(const QString& name, const QByteArray& content) {
    static const QTemporaryDir folder;
    QFile file(folder.filePath(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
        fail(file.errorString());
    return file.fileName();
}

bool hasOnlySmallConstants(const Model& model) {
    return std::ranges::all_of(
        model.graphs, [](const Graph& graph) { return std::ranges::none_of(graph.values, isLarge, &Value::constant); });
}

void exercise(const Document& document) {
    // The first rewrites a graph before it looks for kernels, and the second has many limits.
    static const std::array profiles = {findTarget("ort-cpu"), findTarget("ort-nnapi")};
    withoutRefusal([&] { return assess(document, profiles[0]); });
    withoutRefusal([&] { return Picture(document, assess(document, profiles[1])).size(); });
    for (const int api : {daq::oldestApi, daq::newestApi})
        convert(document, api);
    convertToLiteRt(document);
}

} // namespace opscope::fuzz
