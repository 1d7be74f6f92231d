#include "formats/tflite/layers_apart.h"

#include "ir/name_pool.h"

namespace opscope::tflite {

LayersApart::LayersApart(Model model, const std::function<bool(const Value&)>& isCut) : m_model(std::move(model)) {
    Graph& graph = m_model.main();
    NamePool names;
    names.takeValueNames(m_model);
    for (Node& maker : graph.nodes) {
        for (ValueId& output : maker.outputs) {
            if (output == noId || !isCut(graph.values[output]))
                continue;
            Value computed = graph.values[output];
            computed.name = names.make(computed.name);
            graph.values[output].producer = noId;
            graph.inputs.push_back(output);
            m_taps.push_back(graph.values[output].name);
            graph.outputs.push_back(output = graph.addValue(std::move(computed)));
        }
    }
}

} // namespace opscope::tflite
