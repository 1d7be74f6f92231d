#include "formats/daq/daq_file_target.h"

#include "formats/daq/daq_reader.h"
#include "formats/daq/kernel_limits.h"

namespace opscope {
namespace {

QString remedyFor(const daq::ProgramFile& file) {
    const std::optional<int> api = file.minimumApi();
    return api ? fill(Text::tr("The file runs from API level %1. For an older one, convert its model again."), *api)
               : Text::tr("Convert the file's model again.");
}

/// By layer, whether an output needs it.
std::vector<bool> neededLayers(const Document& document) {
    std::vector<bool> isNeeded(document.source->main().nodes.size());
    for (const Node& node : document.working.main().nodes) {
        for (const NodeRef layer : node.origin)
            isNeeded[layer.node] = true;
    }
    return isNeeded;
}

} // namespace

Judgement judgeDaqFile(const Document& document, int api) {
    const daq::ProgramFile file = daq::readProgram(document.source->files.front());
    const std::vector<bool> isNeeded = neededLayers(document);
    std::vector<Verdict> verdicts(isNeeded.size());
    const QString remedy = remedyFor(file);
    Judgement judgement{NodeTable<Verdict>(document.working)};
    for (size_t layer = 0; layer < file.program.layers.size(); ++layer) {
        const Diagnostic limit = daq::driverOnlyLimit(file.program, file.program.layers[layer]);
        if (!limit.reason.isEmpty())
            verdicts[layer] = {limit, Status::Partial};
    }
    for (const daq::Violation& violation : file.violations(api)) {
        // A layer that no output needs has no working node, but the runtime loads it all the same.
        if (violation.layer < 0 || !isNeeded[violation.layer]) {
            judgement.problems.push_back({violation.cause(), daq::violationText(file.program, violation), remedy});
            continue;
        }
        const QString reason = fill(Text::tr("Rule %1: %2"), violation.rule, violation.reason);
        Verdict& verdict = verdicts[violation.layer];
        if (!verdict.blocks())
            verdict = {.status = Status::Unsupported};
        verdict.add({violation.cause(), reason, remedy});
    }
    for (NodeId layer = 0; layer < std::ssize(verdicts); ++layer) {
        if (isNeeded[layer])
            judgement.ofSource.push_back({{{mainGraph, layer}}, std::move(verdicts[layer])});
    }
    return judgement;
}

} // namespace opscope
