#include "quantize/swishes.h"

#include "edit/editing.h"
#include "edit/rule.h"
#include "ir/traversal.h"
#include "quantize/calibration/equalization.h"
#include "quantize/calibration/model_runner.h"
#include "quantize/choices.h"
#include "quantize/prepared.h"

namespace opscope::quantize {
namespace {

using ValueNames = std::set<std::string>;

/// A few samples show channels that differ by orders of magnitude.
constexpr size_t samplesForSwishes = 4;
/// How much the noise of the whole model must grow without the factors of one swish.
constexpr double worthwhileShare = 0.2;

bool isGateOfItself(const Node& gate, const Node& product) {
    return rewrite::isOneOf(gate, {"HardSigmoid", "Sigmoid"}) && product.is("Mul") &&
           std::ranges::count(product.inputs, gate.output(0)) == 1;
}

/// The images that a convolution gives, and that a swish alone reads.
ValueNames swishInputs(const Graph& graph) {
    const std::vector<std::vector<NodeId>> readers = readersOf(graph);
    ValueNames names;
    for (const Node& node : graph.nodes) {
        if (!node.is("Conv"))
            continue;
        const Value& image = graph.values[node.output(0)];
        const std::vector<NodeId>& after = readers[node.output(0)];
        const bool isSwish = after.size() == 1
                                 ? graph.nodes[after[0]].is("HardSwish")
                                 : after.size() == 2 && isGateOfItself(graph.nodes[after[0]], graph.nodes[after[1]]);
        if (isSwish && image.type.element == ElementType::Float32 && image.type.shape &&
            image.type.shape->size() == 4 && (*image.type.shape)[1].isKnown())
            names.insert(image.name);
    }
    return names;
}

void openAt(rewrite::Editor& editor, const ValueNames& names) {
    const auto open = [&](rewrite::RewriteContext& context, const Node& node) {
        const ValueId x = node.input(0);
        if (!names.contains(context.graph().values[x].name))
            return false;
        const int64_t channels = context.sizes(x).at(1);
        const ValueId ones =
            context.store(Tensor::fromFloats({channels, 1, 1, 1}, std::vector(channels, 1.0F)), "ones");
        const ValueId copy = context.add("Conv", {x, ones}, {{"group", channels}, {"kernel_shape", Dims{1, 1}}});
        if (!node.is("HardSwish"))
            return context.finish(node, context.add(node.op, {copy}, node.attributes));
        const ValueId gate = context.add("HardSigmoid", {copy}, {{"alpha", 1.0F / 6}, {"beta", 0.5F}});
        return context.finish(node, context.add("Mul", {x, gate}));
    };
    const rewrite::RewriteRule rule{
        .id = "open-swish", .operators = {"HardSigmoid", "HardSwish", "Sigmoid"}, .forms = {open}};
    while (std::optional<rewrite::Rewrite> opened = rewrite::applyRule(editor.draft(), rule))
        editor.adopt(std::move(*opened));
}

} // namespace

void openSwishes(rewrite::Editor& editor, const Scheme& scheme, const Samples& samples, const Progress& progress) {
    ValueNames names = swishInputs(preparedModel(editor.draft().document()).main());
    if (names.empty())
        return;
    rewrite::Editor trial = editor;
    openAt(trial, names);
    const Model prepared = preparedModel(trial.draft().document());
    const Graph& graph = prepared.main();
    Plan plan = makePlan(prepared, defaultChoices(prepared, scheme));
    coverConstants(prepared, plan);

    const size_t count = std::min(samples.count, samplesForSwishes);
    const auto placeOf = [&](size_t index) { return index * samples.count / count; };
    const Samples few{count, [&](size_t index) { return samples.at(placeOf(index)); },
                      [&](size_t index) { return samples.nameOf(placeOf(index)); }};
    ModelRunner runner(progress);
    const Observations seen = observe(prepared, plan, few, runner);
    std::vector<ValueId> values;
    for (const std::string& name : names)
        values.push_back(graph.findValue(name));
    const std::vector<double> gains =
        equalizingGains(graph, plan, seen, sensitivitiesOf(graph, plan, seen), values, progress);
    for (size_t index = 0; index < values.size(); ++index) {
        if (!(gains[index] > worthwhileShare))
            names.erase(graph.values[values[index]].name);
    }
    openAt(editor, names);
}

} // namespace opscope::quantize
