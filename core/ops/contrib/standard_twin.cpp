#include "ops/contrib/standard_twin.h"

#include "ir/refusal.h"
#include "ops/contrib/operands.h"
#include "ops/contrib/twin_table.h"
#include "ops/node_checks.h"
#include "ops/onnx_library.h"
#include "ops/schema/catalogue.h"
#include "ops/shape_rules.h"

namespace opscope::contrib {
namespace {

StandardTwin madeTwin(const NodeView& view, const TwinRecipe& recipe) {
    StandardTwin twin;
    Node& node = twin.graph.nodes.emplace_back(Node{.op = recipe.op, .opset = recipe.opset});
    for (const size_t input : recipe.inputs) {
        Value value;
        if (view.has(input)) {
            const Value& given = view.inputValue(input);
            value = {.name = given.name, .type = given.type, .constant = given.constant};
        }
        const ValueId id = twin.graph.addValue(std::move(value));
        node.inputs.push_back(view.has(input) ? id : noId);
        twin.sources.push_back(view.node.input(input));
    }
    // Any other attribute is unchecked, and means nothing to the kernel.
    for (const SchemaAttribute& formal : findSchema(view.node)->attributes) {
        if (const Attribute* given = view.node.attribute(formal.name))
            node.attributes.push_back({given->name, given->value});
    }
    if (recipe.amend)
        recipe.amend(view, twin);
    while (!node.inputs.empty() && node.inputs.back() == noId)
        node.inputs.pop_back();
    for (const ValueId output : view.node.outputs) {
        ValueType type = output == noId ? ValueType() : view.graph.values[output].type;
        if (type.shape && twin.hasChannelsLast)
            type.shape = withChannelsFirst(std::move(*type.shape));
        node.outputs.push_back(output == noId ? noId : twin.graph.addValue({.type = std::move(type), .producer = 0}));
    }
    return twin;
}

Types inferredForTwin(const Operation& operation, const StandardTwin& twin) {
    PartialValues partials;
    for (ValueId input = 0; input < std::ssize(twin.sources); ++input) {
        if (const auto partial = operation.partials.find(twin.sources[input]); partial != operation.partials.end())
            partials.emplace(input, partial->second);
    }
    const Operation standard{twin.view(), partials, operation.analyzeSubgraph};
    try {
        checkNode(standard, InputTypes::MayDiffer);
        std::optional<Types> types = inferByOwnRule(standard);
        return types ? std::move(*types) : inferWithOnnx(standard);
    } catch (const Error& error) {
        // The reason has the twin's names and shapes, which may not be the node's.
        throw Refusal(verdictOf(error).cause(),
                      fill(Text::tr("Read as a standard %1, it is malformed. %2"), twin.node().op, error.message()));
    }
}

} // namespace

std::optional<StandardTwin> readTwin(const NodeView& view) {
    const std::optional<TwinRecipe> recipe = twinRecipeOf(view);
    return recipe ? std::optional(madeTwin(view, *recipe)) : std::nullopt;
}

Types inferByTwin(const Operation& operation) {
    const std::optional<TwinRecipe> recipe = twinRecipeOf(operation);
    if (!recipe)
        return {};
    const StandardTwin twin = madeTwin(operation, *recipe);
    Types types = inferredForTwin(operation, twin);
    for (ValueType& type : types) {
        type.element = ElementType::Undefined;
        if (type.shape && twin.hasChannelsLast)
            type.shape = withChannelsLast(std::move(*type.shape));
    }
    if (recipe->element && !types.empty())
        types[0].element = recipe->element(operation);
    return types;
}

} // namespace opscope::contrib
