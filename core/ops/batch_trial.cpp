#include "ops/batch_trial.h"

#include "base/text.h"
#include "ir/traversal.h"
#include "ops/batch_axis.h"

#include <set>

namespace opscope {
namespace {

/// Each trial infers the whole model.
constexpr size_t maxAxesTriedAlone = 8;

const Origin& originOf(const WorkingModel& working, const NodeFault& fault) {
    return working.model.node(fault.node).origin;
}

/// Empty if all its faults are among `known`.
QString newFault(const WorkingModel& working, const std::set<Origin>& known) {
    for (const NodeFault& fault : working.faults) {
        const Node& node = working.model.node(fault.node);
        // A branch that fails for one size may be there for the others.
        if (fault.node.graph == mainGraph && !known.contains(originOf(working, fault)))
            return fill(Text::tr("With a size of 1, the %1 `%2` fails: %3"), node.op,
                        displayName(working.model.main(), node), fault.reason);
    }
    return {};
}

/// The places of the inputs that were pinned, together where they share a symbol.
std::vector<std::vector<size_t>> pinnedAxes(const Ports& open, const Ports& pinned) {
    std::map<std::pair<std::string, size_t>, std::vector<size_t>> bySymbol;
    for (size_t place = 0; place < open.inputs.size(); ++place) {
        if (!hasOpenFirstAxis(open.inputs[place]) || pinned.inputs[place].type.shape->front().size != 1)
            continue;
        const std::string& symbol = open.inputs[place].type.shape->front().symbol;
        bySymbol[{symbol, symbol.empty() ? place : 0}].push_back(place);
    }
    std::vector<std::vector<size_t>> axes;
    axes.reserve(bySymbol.size());
    for (auto& [symbol, places] : bySymbol)
        axes.push_back(std::move(places));
    return axes;
}

} // namespace

BatchDoubts doubtsFromFaults(const Model& model, Provenance provenance, const Ports& open, const Ports& pinned,
                             const WorkingModel& atOne, const Progress& progress) {
    const WorkingModel whileOpen = makeWorkingModel(model, provenance, open, progress);
    std::set<Origin> known;
    for (const NodeFault& fault : whileOpen.faults)
        known.insert(originOf(whileOpen, fault));
    const QString together = newFault(atOne, known);
    if (together.isEmpty())
        return {};

    const std::vector<std::vector<size_t>> axes = pinnedAxes(open, pinned);
    BatchDoubts alone;
    BatchDoubts all;
    for (const std::vector<size_t>& places : axes) {
        Ports trial = open;
        for (const size_t place : places)
            trial.inputs[place].type.shape->front() = {1};
        const QString fault = axes.size() > 1 && axes.size() <= maxAxesTriedAlone
                                  ? newFault(makeWorkingModel(model, provenance, trial, progress), known)
                                  : QString();
        for (const size_t place : places) {
            all.emplace(open.inputs[place].value, together);
            if (!fault.isEmpty())
                alone.emplace(open.inputs[place].value, fault);
        }
    }
    return alone.empty() ? all : alone;
}

} // namespace opscope
