// Small models for the tests of the picture and of the graph view.
#pragma once

#include "onnx/onnx_text.h"
#include "ops/document.h"
#include "targets/assessment.h"

#include <algorithm>

namespace opscope::testing {

inline Model modelOf(const std::string& graph) {
    return parseOnnxText(R"(<ir_version: 10, opset_import: ["" : 18, "local" : 1]>)" + graph);
}

inline std::shared_ptr<const Document> documentOf(Model model) {
    return std::make_shared<Document>(analyze(std::make_shared<Model>(std::move(model))));
}

inline std::shared_ptr<const Document> documentOf(const std::string& graph) {
    return documentOf(modelOf(graph));
}

inline NodeRef nodeNamed(const Model& model, std::string_view name) {
    for (GraphId graph = 0; graph < std::ssize(model.graphs); ++graph) {
        const std::vector<Node>& nodes = model.graphs[graph].nodes;
        if (const auto found = std::ranges::find(nodes, name, &Node::name); found != nodes.end())
            return {graph, static_cast<NodeId>(found - nodes.begin())};
    }
    return {};
}

/// Every node is supported but those that are named.
inline std::shared_ptr<const Assessment> verdictsOf(const Document& document,
                                                    const std::map<std::string, Verdict>& verdicts = {}) {
    auto assessment = std::make_shared<Assessment>();
    assessment->verdicts = NodeTable<Verdict>(*document.source);
    for (const auto& [name, verdict] : verdicts)
        assessment->verdicts[nodeNamed(*document.source, name)] = verdict;
    return assessment;
}

inline Verdict refused() {
    return {{"refused", "It is refused."}, Status::Unsupported};
}

/// Residual blocks of three nodes: "block0/relu", "block0/tanh", "block0/add" and so on, from number `first`.
inline std::string blocks(int count, int first = 0) {
    QString text = QString("g (float[1,8] v%1) => (float[1,8] v%2) {").arg(first).arg(first + count);
    for (int block = first; block < first + count; ++block) {
        text += QString("[\"block%1/relu\"] r%1 = Relu(v%1)\n[\"block%1/tanh\"] t%1 = Tanh(r%1)\n"
                        "[\"block%1/add\"] v%2 = Add(t%1, v%1)\n")
                    .arg(block)
                    .arg(block + 1);
    }
    return text.toStdString() + '}';
}

/// An If whose branches read a tensor and a weight from outside, and whose first branch calls a function.
constexpr const char* nestedModel = R"(
    g (float[2] x, bool c) => (float[2] y) <float[2] w = {1, 2}> {
        [first] a = Relu(x)
        [choice] y = If(c) <
            then_branch = t () => (float[2] p) { [call] q = local.Twice(a) [scale] p = Mul(q, w) },
            else_branch = e () => (float[2] n) { [negate] n = Neg(a) }>
    }
    <domain: "local", opset_import: ["" : 18]>
    Twice (i) => (o) { [sum] o = Add(i, i) })";

} // namespace opscope::testing
