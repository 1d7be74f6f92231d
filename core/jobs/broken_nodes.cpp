#include "jobs/broken_nodes.h"

#include "run/verifier.h"

#include <set>

namespace opscope {

std::vector<NodeFault> faultsOfGivenShapes(const Document& document, const Progress& progress) {
    const ModelOptions& options = document.options;
    if (document.faults.empty() || (options.inputShapes.empty() && options.inputValues.empty() &&
                                    options.symbolSizes.empty() && document.assumedBatch.empty()))
        return {};
    std::set<Origin> before;
    if (const std::optional<Document> plain = withOwnInputs(document, progress)) {
        for (const NodeFault& fault : plain->faults)
            before.insert(plain->working.node(fault.node).origin);
    }
    std::vector<NodeFault> faults = document.faults;
    std::erase_if(faults,
                  [&](const NodeFault& fault) { return before.contains(document.working.node(fault.node).origin); });
    return faults;
}

} // namespace opscope
