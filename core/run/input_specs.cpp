#include "run/input_specs.h"

#include "ir/traversal.h"
#include "run/cache_inputs.h"

#include <algorithm>

namespace opscope {

std::vector<InputSpec> inputSpecs(const Graph& graph) {
    const std::vector<std::vector<NodeId>> readers = readersOf(graph);
    std::vector<InputSpec> specs;
    specs.reserve(graph.inputs.size());
    for (const ValueId input : graph.inputs)
        specs.push_back({graph.values[input].name, graph.values[input].type, integerUseOf(graph, readers, input)});
    tieToCaches(graph, specs);
    return specs;
}

void markSettings(const Graph& graph, std::vector<InputSpec>& specs) {
    // The elements of an input such as a voice's `speed` or `scales`.
    constexpr int64_t maxElements = 4;
    const auto hasOpenSize = [&](ValueId output) { return !graph.values[output].type.dims(); };
    const bool mayHaveSettings = specs.size() > 1 && std::ranges::any_of(graph.outputs, hasOpenSize);
    for (InputSpec& spec : specs) {
        const std::optional<Dims> dims = spec.type.dims();
        spec.isSetting = mayHaveSettings && dims && elementCount(*dims) <= maxElements;
    }
}

} // namespace opscope
