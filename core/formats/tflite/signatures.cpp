#include "formats/tflite/signatures.h"

#include "base/error.h"

#include <QStringList>

#include <algorithm>

namespace opscope::tflite {

void chooseSignature(Model& model, const std::string& name) {
    const auto found = std::ranges::find(model.signatures, name, &EntryPoint::name);
    if (found == model.signatures.end()) {
        QStringList names;
        for (const EntryPoint& signature : model.signatures)
            names << '`' + toText(signature.name) + '`';
        throw names.isEmpty() ? Error(Text::tr("It has no signatures to choose from."))
                              : Error(Text::tr("It has no signature `%1`, but %2."), name, names.join(", "));
    }
    const GraphId chosen = found->graph;
    const auto renumber = [chosen](GraphId& id) { id = id == chosen ? mainGraph : id == mainGraph ? chosen : id; };
    for (Graph& graph : model.graphs) {
        renumber(graph.parent.graph);
        for (Node& node : graph.nodes) {
            for (Attribute& attribute : node.attributes) {
                if (auto* one = std::get_if<Subgraph>(&attribute.value))
                    renumber(one->graph);
                else if (auto* several = std::get_if<std::vector<Subgraph>>(&attribute.value))
                    std::ranges::for_each(*several, renumber, &Subgraph::graph);
            }
        }
    }
    std::ranges::for_each(model.signatures, renumber, &EntryPoint::graph);
    std::swap(model.main(), model.graphs[chosen]);
    model.main().parent = {};
}

} // namespace opscope::tflite
