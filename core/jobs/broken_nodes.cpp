#include "jobs/broken_nodes.h"

#include "base/error.h"
#include "edit/edit.h"

#include <set>

namespace opscope {
namespace {

std::set<Origin> faultyAsWritten(const Document& document, const Progress& progress) {
    const ModelOptions options{
        .outputs = document.options.outputs, .keepSymbolicBatch = true, .sideFiles = document.options.sideFiles};
    try {
        const Document plain = rewrite::withOptions(document, options, progress);
        std::set<Origin> faulty;
        for (const NodeFault& fault : plain.faults)
            faulty.insert(plain.working.node(fault.node).origin);
        return faulty;
    } catch (const Error&) {
        return {}; // It opens only with what was given.
    }
}

} // namespace

std::vector<NodeFault> faultsOfGivenShapes(const Document& document, const Progress& progress) {
    const ModelOptions& options = document.options;
    if (document.faults.empty() || (options.inputShapes.empty() && options.inputValues.empty() &&
                                    options.symbolSizes.empty() && document.assumedBatch.empty()))
        return {};
    const std::set<Origin> before = faultyAsWritten(document, progress);
    std::vector<NodeFault> faults = document.faults;
    std::erase_if(faults,
                  [&](const NodeFault& fault) { return before.contains(document.working.node(fault.node).origin); });
    return faults;
}

} // namespace opscope
