// The operators that ONNX Runtime's optimisers fuse, and the experimental ones of early ONNX, taken apart.
#include "edit/rules/contrib/form_table.h"
#include "ops/contrib/operands.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

ValueId geluOf(GraphBuilder& context, ValueId x, bool byTanh) {
    return addAt(context, 20, "Gelu", {x},
                 byTanh ? std::vector<Attribute>{{"approximate", std::string("tanh")}} : std::vector<Attribute>());
}

bool biasedGelu(GraphBuilder& context, const Node& node) {
    return context.finish(node, geluOf(context, plus(context, node.input(0), node.input(1)), node.op == "FastGelu"));
}

bool sigmoidGelu(GraphBuilder& context, const Node& node) {
    const ValueId x = node.input(0);
    const ValueId gate = context.add("Sigmoid", {scale(context, x, context.view(node).floatAttribute("alpha"))});
    return context.finish(node, context.add("Mul", {x, gate}));
}

bool productGelu(GraphBuilder& context, const Node& node) {
    const ValueId product = context.add("MatMul", {node.input(0), node.input(1)});
    return context.finish(node, geluOf(context, plus(context, product, node.input(2)), true));
}

/// The second half of the last axis gates the first.
bool splitGelu(GraphBuilder& context, const Node& node) {
    const ValueId x = plus(context, node.input(0), node.input(1));
    const int64_t axis = context.rank(x) - 1;
    const int64_t half = staticSize(context.type(x).shape->back()) / 2;
    const ValueId gate = geluOf(context, slice(context, x, axis, half, 2 * half), false);
    return context.finish(node, context.add("Mul", {slice(context, x, axis, 0, half), gate}));
}

bool sumOfThree(GraphBuilder& context, const Node& node) {
    return context.finish(node, plus(context, plus(context, node.input(0), node.input(1)), node.input(2)));
}

/// The axes from `axis` on make one row. Each row of the bias serves a run of rows, or else they take turns.
bool biasedSoftmax(GraphBuilder& context, const Node& node) {
    const ValueId x = node.input(0);
    const int64_t axis = checkedAxis(context.view(node).intAttribute("axis"), context.rank(x));
    const auto inSizes = [&](ValueId value, std::vector<ValueId> sizes) {
        return context.add("Reshape", {value, context.add("Concat", std::move(sizes), {{"axis", int64_t{0}}})});
    };
    const auto sizeOn = [&](ValueId value, int64_t on) {
        return unsqueeze(context, sizeAlong(context, value, on), {0});
    };
    const ValueId rest = context.integers({-1});
    const ValueId width = sizeOn(context.add("Flatten", {x}, {{"axis", axis}}), 1);
    const ValueId bias = inSizes(node.input(1), {rest, width});
    const ValueId rows = sizeOn(bias, 0);
    const ValueId sum = node.intOr("is_inner_broadcast", 0) != 0
                            ? plus(context, inSizes(x, {rows, rest, width}), unsqueeze(context, bias, {1}))
                            : plus(context, inSizes(x, {rest, rows, width}), bias);
    return context.finish(node, context.add("Reshape", {context.add("Softmax", {sum}), context.add("Shape", {x})}));
}

/// `parameters` are those of the activation, in the order of ONNX's documents.
ValueId activated(GraphBuilder& context, const std::string& op, ValueId x, const std::vector<float>& parameters) {
    static const std::map<std::string_view, std::vector<const char*>> attributeNames = {
        {"Clip", {"min", "max"}},
        {"Elu", {"alpha"}},
        {"HardSigmoid", {"alpha", "beta"}},
        {"LeakyRelu", {"alpha"}},
        {"ParametricSoftplus", {"alpha", "beta"}},
        {"Relu", {}},
        {"ScaledTanh", {"alpha", "beta"}},
        {"Selu", {"alpha", "gamma"}},
        {"Sigmoid", {}},
        {"Softplus", {}},
        {"Softsign", {}},
        {"Tanh", {}},
        {"ThresholdedRelu", {"alpha"}}};
    if (op.empty())
        return x;
    const auto names = attributeNames.find(op);
    if (names == attributeNames.end() || parameters.size() < names->second.size())
        declineSetting("activation");
    if (op == "Clip")
        return context.add(op, {x, context.number(parameters[0], x), context.number(parameters[1], x)});
    if (op == "ParametricSoftplus" || op == "ScaledTanh")
        return scale(context, context.add(op == "ScaledTanh" ? "Tanh" : "Softplus", {scale(context, x, parameters[1])}),
                     parameters[0]);
    std::vector<Attribute> attributes;
    for (const char* name : names->second)
        attributes.push_back({name, parameters[attributes.size()]});
    return context.add(op, {x}, std::move(attributes));
}

/// Those of the attributes that the node has.
std::vector<float> floatsNamed(const Node& node, std::initializer_list<std::string_view> names) {
    std::vector<float> numbers;
    for (const std::string_view name : names) {
        if (node.attribute(name))
            numbers.push_back(node.floatOr(name, 0));
    }
    return numbers;
}

bool unfusedConv(GraphBuilder& context, const Node& node) {
    const ValueId conv =
        addAt(context, 13, "Conv", {node.input(0), node.input(1), node.input(2)},
              attributesOf(node, {"auto_pad", "dilations", "group", "kernel_shape", "pads", "strides"}));
    return context.finish(node, activated(context, node.stringOr("activation", ""), plus(context, conv, node.input(3)),
                                          node.floatsOr("activation_params")));
}

bool unfusedGemm(GraphBuilder& context, const Node& node) {
    const ValueId gemm =
        addAt(context, 13, "Gemm", node.inputs, attributesOf(node, {"alpha", "beta", "transA", "transB"}));
    const std::string op = node.stringOr("activation", "");
    const char* second = op == "Selu" ? "activation_gamma" : "activation_beta";
    return context.finish(node, activated(context, op, gemm, floatsNamed(node, {"activation_alpha", second})));
}

/// `transBatch` says that the first axis is a matrix's, and that the batch lies between it and the last.
ValueId transposedFactor(GraphBuilder& context, ValueId x, bool movesBatch, bool swaps) {
    if ((!movesBatch && !swaps) || context.rank(x) < 2)
        return x;
    Dims order = axesFrom(0, context.rank(x));
    if (movesBatch)
        std::rotate(order.begin(), order.begin() + 1, order.end() - 1);
    if (swaps)
        std::swap(order.back(), order[order.size() - 2]);
    return transpose(context, x, order);
}

bool unfusedMatMul(GraphBuilder& context, const Node& node) {
    const auto isSet = [&](const char* name) { return node.intOr(name, 0) != 0; };
    // The kernel gives the shape of that product, but other numbers.
    if ((isSet("transA") || isSet("transBatchA")) && context.rank(node.input(1)) == 1 &&
        context.rank(node.input(0)) > 1)
        declineSetting("transA");
    const ValueId product =
        context.add("MatMul", {transposedFactor(context, node.input(0), isSet("transBatchA"), isSet("transA")),
                               transposedFactor(context, node.input(1), isSet("transBatchB"), isSet("transB"))});
    return context.finish(node, scale(context, product, node.floatOr("alpha", 1)));
}

/// In half precision, the product may overflow before `alpha` makes it small.
bool scaledMatMul(GraphBuilder& context, const Node& node) {
    return node.floatOr("alpha", 1) == 1 ? unfusedMatMul(context, node) : withWideSums<unfusedMatMul>(context, node);
}

bool imageScaling(GraphBuilder& context, const Node& node) {
    const std::vector<float> bias = node.floatsOr("bias");
    const ValueId x = scale(context, node.input(0), node.floatOr("scale", 1));
    if (bias.empty())
        return context.finish(node, x);
    const ValueId shift = context.store(Tensor::fromFloats({std::ssize(bias), 1, 1}, bias), "bias");
    return context.finish(node, plus(context, x, cast(context, shift, context.element(x))));
}

bool affineMap(GraphBuilder& context, const Node& node) {
    const ValueId x = scale(context, node.input(0), node.floatOr(node.op == "Scale" ? "scale" : "alpha", 1));
    const float shift = node.floatOr("beta", 0);
    return context.finish(node, shift == 0 ? x : plus(context, x, context.number(shift, x)));
}

bool loneActivation(GraphBuilder& context, const Node& node) {
    return context.finish(node, activated(context, node.op, node.input(0), floatsNamed(node, {"alpha", "beta"})));
}

/// `border` is left, top, right and bottom; `scale` gives the height and the width in place of the last two.
bool croppedImage(GraphBuilder& context, const Node& node) {
    const Dims border = contrib::countsAttribute(context.view(node), "border", 4, 0);
    const Dims sizes = contrib::countsAttribute(context.view(node), "scale", 2, 0);
    if (border.empty())
        return false;
    const auto end = [&](size_t axis) {
        const int64_t after = border[3 - axis];
        return !sizes.empty() ? border[1 - axis] + sizes[axis] : after == 0 ? INT64_MAX : -after;
    };
    return context.finish(node, context.add("Slice", {node.input(0), context.integers({border[1], border[0]}),
                                                      context.integers({end(0), end(1)}), context.integers({2, 3})}));
}

/// ONNX took the operator over, with its inputs and attributes.
template <int32_t Opset>
bool adopted(GraphBuilder& context, const Node& node) {
    if (node.op != "DynamicSlice")
        declineBelowOpset(context, Opset);
    std::vector<Attribute> attributes = attributesOf(node, {"align_corners", "mode", "padding_mode", "upper"});
    return context.finish(
        node, addAt(context, Opset, node.op == "DynamicSlice" ? "Slice" : node.op, node.inputs, std::move(attributes)));
}

using Forerunner = std::pair<std::string_view, bool (*)(GraphBuilder&, const Node&)>;
constexpr Forerunner forerunners[] = {{"GridSample", adopted<16>},
                                      {"Trilu", adopted<14>},
                                      {"onnx.Affine", affineMap},
                                      {"onnx.Crop", croppedImage},
                                      {"onnx.DynamicSlice", adopted<13>},
                                      {"onnx.ImageScaler", imageScaling},
                                      {"onnx.ParametricSoftplus", loneActivation},
                                      {"onnx.Scale", affineMap},
                                      {"onnx.ScaledTanh", loneActivation}};

} // namespace

bool expandForerunner(GraphBuilder& context, const Node& node) {
    const auto* own = std::ranges::find(forerunners, "onnx." + node.op, &Forerunner::first);
    return own != std::end(forerunners) && own->second(context, node);
}

Rules fusedRules() {
    std::vector<OperatorForms> early;
    for (const auto& [key, form] : forerunners)
        early.push_back({key, {form}});
    return {standardizingRule(
                "unfuse",
                QT_TRANSLATE_NOOP("opscope::Text", "A fused operator as the standard ones that it is made of"),
                {{"BiasAdd", {sumOfThree}},
                 {"BiasGelu", {biasedGelu}},
                 {"BiasSoftmax", {withWideSums<biasedSoftmax>}},
                 {"BiasSplitGelu", {splitGelu}},
                 {"FastGelu", {biasedGelu}},
                 {"FusedConv", {unfusedConv}},
                 {"FusedGemm", {unfusedGemm}},
                 {"FusedMatMul", {scaledMatMul}},
                 {"Gelu", {biasedGelu}},
                 {"GemmFastGelu", {productGelu}},
                 {"QuickGelu", {sigmoidGelu}},
                 {"TransposeMatMul", {scaledMatMul}}}),
            standardizingRule("forerunners",
                              QT_TRANSLATE_NOOP("opscope::Text", "An experimental operator as standard ones"), early)};
}

} // namespace opscope::rewrite
