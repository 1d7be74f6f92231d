#include "run/randomness.h"

#include <algorithm>
#include <array>

namespace opscope {
namespace {

bool isRandom(const Node& node) {
    constexpr std::array ops = {"Bernoulli",        "Multinomial",   "RandomNormal",
                                "RandomNormalLike", "RandomUniform", "RandomUniformLike"};
    // Dropout draws only in training mode, which is its third input.
    return (node.is("Dropout") && node.input(2) != noId) ||
           std::ranges::any_of(ops, [&](const char* op) { return node.is(op); });
}

} // namespace

bool drawsRandomNumbers(const Model& model) {
    return std::ranges::any_of(model.graphs,
                               [](const Graph& graph) { return std::ranges::any_of(graph.nodes, isRandom); });
}

Model withSeeds(Model model) {
    for (Graph& graph : model.graphs) {
        for (Node& node : graph.nodes) {
            if (isRandom(node) && !node.attribute("seed"))
                node.setAttribute("seed", node.is("Dropout") ? AttributeValue(int64_t{1}) : AttributeValue(1.0F));
        }
    }
    return model;
}

} // namespace opscope
