#include "fuzz/exercise.h"

#include "base/data_file.h"
#include "formats/daq/daq_reader.h"
#include "formats/daq/daq_writer.h"
#include "render/picture.h"
#include "targets/assessment.h"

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

void convert(const Document& document, const Target& target) {
    const Lowering lowering = withoutRefusal([&] { return lowerToDaq(document, target.daqApi); });
    summaryText(document, assess(document, target, lowering));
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
    withoutRefusal([&] { readBack(file.fileName(), target.daqApi); });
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
    static const std::array levels = {findTarget("daq-api27"), findTarget("daq-api29")};
    withoutRefusal([&] { return assess(document, profiles[0]); });
    withoutRefusal([&] { return Picture(document, assess(document, profiles[1])).size(); });
    for (const Target& target : levels)
        convert(document, target);
}

} // namespace opscope::fuzz
