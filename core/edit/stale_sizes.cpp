#include "edit/stale_sizes.h"

#include "base/error.h"
#include "ops/schema/catalogue.h"
#include "ops/size_marks.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// Both survive five halvings. The first fits a short table of positions, and the second a window of sound.
constexpr int64_t probedSizes[] = {64, 512};

bool isComplete(const Document& document) {
    const Graph& main = document.working.main();
    const auto isStatic = [&](ValueId input) { return main.values[input].type.dims().has_value(); };
    return document.faults.empty() && std::ranges::all_of(main.inputs, isStatic) &&
           std::ranges::all_of(document.working.graphs, [](const Graph& graph) {
               return std::ranges::all_of(graph.nodes,
                                          [](const Node& node) { return findOnnxSchema(node) != nullptr; });
           });
}

std::vector<InputShape> openInputsAt(const Graph& graph, int64_t size) {
    std::vector<InputShape> shapes;
    for (const ValueId input : graph.inputs) {
        const Value& value = graph.values[input];
        if (!value.type.shape || value.type.dims())
            continue;
        Dims& dims = shapes.emplace_back(value.name).dims;
        for (const Dim& dim : *value.type.shape)
            dims.push_back(dim.isKnown() ? dim.size : size);
    }
    return shapes;
}

} // namespace

ValueType StaleSizes::opened(ValueRef value, ValueType declared) {
    const ValueType& proved = m_draft.typeOf(value);
    for (size_t axis = 0; declared.shape && axis < declared.shape->size(); ++axis) {
        Dim& dim = (*declared.shape)[axis];
        if (!dim.isKnown() || (proved.shape && (*proved.shape)[axis].isKnown()))
            continue;
        if ((proved.shape && varies((*proved.shape)[axis])) || isStale(value, *declared.shape, axis))
            dim = proved.shape ? (*withoutMarks(proved).shape)[axis] : Dim();
    }
    return declared;
}

bool StaleSizes::isStale(ValueRef value, const std::vector<Dim>& declared, size_t axis) {
    if (!m_probes)
        makeProbes();
    bool isConfirmed = false;
    bool dependsOnData = false;
    for (const Probe& probe : *m_probes) {
        const ValueType* found = probe.analysis->provedTypeOf(value);
        if (!found || (found->shape && found->shape->size() != declared.size()))
            continue;
        if (!found->shape || !(*found->shape)[axis].isKnown())
            dependsOnData = dependsOnData || probe.isComplete;
        else if ((*found->shape)[axis].size == declared[axis].size)
            isConfirmed = true;
        else
            return true;
    }
    // The author may know better, as of boxes that are padded to a fixed count. That is worth keeping for callers.
    const bool isOnlyForCallers = value.graph == mainGraph && m_draft.isOutput(value) && m_draft.readCount(value) == 1;
    return dependsOnData && !isConfirmed && !isOnlyForCallers;
}

void StaleSizes::makeProbes() {
    m_probes.emplace();
    for (const int64_t size : probedSizes) {
        const ModelOptions options{.inputShapes = openInputsAt(m_draft.model().main(), size),
                                   .keepSymbolicBatch = true,
                                   .keepDefaultedInputs = true};
        if (options.inputShapes.empty()) {
            m_probes->push_back({m_draft.analysis(), isComplete(m_draft.document())});
            return;
        }
        try {
            const auto analysis = std::make_shared<const ProvedDocument>(
                analyzeWithProofs(m_draft.source(), options, m_draft.progress()));
            m_probes->push_back({analysis, isComplete(analysis->document)});
        } catch (const Error&) {
            continue; // At these sizes the model passes a limit of analysis, which says nothing of its declarations.
        }
    }
}

} // namespace opscope::rewrite
