#include "quantize/prepared.h"

#include "edit/editing.h"

namespace opscope::quantize {

Model preparedModel(const Document& document) {
    Model model = *document.source;
    const rewrite::ReadCounts reads = rewrite::countReads(model);
    Graph& graph = model.main();
    std::vector<bool> isOutput(graph.values.size());
    for (const ValueId output : graph.outputs)
        isOutput[output] = true;
    for (ValueId id = 0; id < std::ssize(graph.values); ++id)
        graph.values[id].type = document.typeOf({mainGraph, id});
    std::erase_if(graph.inputs, [&](ValueId input) { return graph.values[input].constant.has_value(); });

    // A large table of integers that the file computes would make it grow, and is never quantized.
    const auto isStorable = [&](ValueId output) {
        const Tensor* constant = output == noId ? nullptr : document.constantOf({mainGraph, output});
        return constant && !isOutput[output] && (constant->isSmall() || isFloating(constant->type()));
    };
    std::vector<Node> nodes = std::exchange(graph.nodes, {});
    for (NodeId id = 0; id < std::ssize(nodes); ++id) {
        Node& node = nodes[id];
        if (!node.outputs.empty() && std::ranges::all_of(node.outputs, isStorable)) {
            for (const ValueId output : node.outputs)
                graph.values[output].constant = *document.constantOf({mainGraph, output});
        } else {
            node.origin = {{mainGraph, id}};
            graph.nodes.push_back(std::move(node));
        }
    }
    rewrite::finishEdit(model, reads);
    return model;
}

Model declaredAs(Model edited, const Model& source) {
    std::vector<Value>& values = edited.main().values;
    for (size_t id = 0; id < values.size(); ++id) {
        if (values[id].constant)
            continue;
        const ElementType element = values[id].type.element;
        values[id].type = id < source.main().values.size() ? source.main().values[id].type : ValueType();
        if (values[id].type.element != ElementType::Undefined && element != ElementType::Undefined)
            values[id].type.element = element;
    }
    return edited;
}

} // namespace opscope::quantize
