// Operators that make a tensor from attributes, shapes or a few numbers.

#include "ops/evaluate/elements.h"
#include "ops/evaluate/evaluator.h"

namespace opscope {
namespace {

/// The tensor that each kind of attribute of Constant stands for.
struct ConstantMaker {
    Results operator()(const Tensor& tensor) const { return {tensor}; }
    Results operator()(int64_t number) const { return {Tensor::fromInts({}, {&number, 1})}; }
    Results operator()(float number) const { return {Tensor::fromFloats({}, {&number, 1})}; }
    Results operator()(const std::string& text) const { return {Tensor::fromStrings({}, {text})}; }
    Results operator()(const Dims& numbers) const { return {Tensor::fromInts({std::ssize(numbers)}, numbers)}; }
    Results operator()(const std::vector<float>& numbers) const {
        return {Tensor::fromFloats({std::ssize(numbers)}, numbers)};
    }
    Results operator()(const std::vector<std::string>& texts) const {
        return {Tensor::fromStrings({std::ssize(texts)}, texts)};
    }
    Results operator()(const auto& /*other*/) const { return {}; }
};

Results constant(const Evaluation& call) {
    for (const Attribute& attribute : call.node.attributes) {
        if (attribute.name.starts_with("value") || attribute.name == "sparse_value")
            return std::visit(ConstantMaker(), attribute.value);
    }
    return {};
}

Results constantOfShape(const Evaluation& call) {
    const auto* value = call.node.find<Tensor>("value");
    if (value && !value->isInMemory())
        return {};
    return {value ? Tensor::splat(*value, call.resultDims()) : Tensor::splat(0.0F, call.resultDims())};
}

Results shape(const Evaluation& call) {
    const SliceRange axes = shapeAxes(call.node, call.rank());
    return {Tensor::fromInts({axes.count}, std::span(call[0].dims()).subspan(axes.start, axes.count))};
}

Results size(const Evaluation& call) {
    const int64_t count = call[0].count();
    return {Tensor::fromInts({}, {&count, 1})};
}

Results range(const Evaluation& call) {
    const ElementType type = call.resultType();
    if (!canCompute(type) || (isFloating(type) && elementBits(type) < 32))
        return {};
    const int64_t count = call.resultDims()[0];
    return {Tensor::deferred(type, {count}, [=, start = Elements(call[0]), step = Elements(call[2])](auto into) {
        // ONNX Runtime adds the step again and again, rounding each time.
        double number = start.number(0);
        for (int64_t i = 0; i < count; ++i) {
            if (isFloating(type))
                store(type, into.data(), i, std::exchange(number, roundedTo(type, number + step.number(0))));
            else
                store(type, into.data(), i, start.integer(0) + i * step.integer(0));
        }
    })};
}

Results eyeLike(const Evaluation& call) {
    const ElementType type = call.resultType();
    if (!canStore(type) || call.rank() != 2)
        return {};
    const auto rule = [type, columns = call[0].dims()[1], diagonal = call.node.intOr("k", 0)](auto, int64_t index,
                                                                                              char* data) {
        store(type, data, index, int64_t(index % columns - index / columns == diagonal));
    };
    return {mapped(type, call[0].dims(), {}, rule)};
}

} // namespace

Evaluators generatorEvaluators() {
    return {
        {"Constant", {constant}}, {"ConstantOfShape", {constantOfShape, 0}},
        {"EyeLike", {eyeLike}},   {"Range", {range, 0}},
        {"Shape", {shape}},       {"Size", {size}},
    };
}

} // namespace opscope
