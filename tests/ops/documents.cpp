#include "documents.h"

#include "base/error.h"
#include "onnx/onnx_text.h"

namespace opscope::testing {

Model modelOf(const QString& text, int opset) {
    return parseOnnxText(fill(R"(<ir_version: 10, opset_import: ["": %1, "local": 1]> %2)", opset, text).toStdString());
}

Document documentOf(Model model, const ModelOptions& options) {
    return analyze(std::make_shared<const Model>(std::move(model)), options);
}

Document documentOf(const QString& text, const ModelOptions& options, int opset) {
    return documentOf(modelOf(text, opset), options);
}

QString errorOf(const QString& text, const ModelOptions& options) {
    Model model = modelOf(text);
    try {
        documentOf(std::move(model), options);
    } catch (const Error& error) {
        return error.message();
    }
    return {};
}

const Value& valueIn(const Document& document, const std::string& name) {
    const Graph& graph = document.working.main();
    return graph.values.at(graph.findValue(name));
}

QString typeIn(const Document& document, const std::string& name) {
    return toText(valueIn(document, name).type.text());
}

QString operatorsIn(const Document& document, GraphId graph) {
    QStringList operators;
    for (const Node& node : document.working.graphs.at(graph).nodes)
        operators << toText(node.op);
    return operators.join(u' ');
}

QString faultsIn(const Document& document) {
    QStringList reasons;
    for (const NodeFault& fault : document.faults)
        reasons << fault.reason;
    return reasons.join(u'\n');
}

} // namespace opscope::testing
