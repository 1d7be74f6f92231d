// Operators that only move, repeat or add elements.

#include "ops/broadcast.h"
#include "ops/open_sizes/open_size_rules.h"
#include "ops/slice_range.h"

#include <algorithm>

namespace opscope {
namespace {

Terms termsOfNumbers(const Dims& numbers) {
    Terms terms;
    for (const int64_t number : numbers)
        terms.push_back({number});
    return terms;
}

void joinedSizes(const Operation& operation, Types& types) {
    if (std::optional<Shape> shape = joinedShape(operation))
        types[0].shape = std::move(shape);
}

void splitSizes(const Operation& operation, Types& types) {
    if (!operation.shape(0))
        return;
    const int64_t axis = checkedAxis(operation.node.intOr("axis", 0), operation.rankOf(0));
    const int64_t count = std::ssize(types);
    const SizeExpr whole = (*operation.shape(0))[axis];
    Shape parts(count);
    const std::optional<Terms> terms =
        operation.has(1) ? operation.terms(1) : termsOfNumbers(operation.node.intsOr("split"));
    if (terms && terms->size() == parts.size()) {
        std::ranges::transform(*terms, parts.begin(), dimOf);
    } else if (operation.node.attribute("num_outputs")) {
        std::ranges::fill(parts, Dim::of(ceilDiv(whole, count)));
        parts.back() = Dim::of(whole - parts.front() * (count - 1));
    } else if (!operation.has(1)) {
        std::ranges::fill(parts, Dim::of(floorDiv(whole, count)));
    }
    for (int64_t output = 0; output < count; ++output) {
        types[output].shape = operation.shape(0);
        (*types[output].shape)[axis] = parts[output];
    }
}

/// The named axes, or else all.
Dims axesOrAll(Dims axes, int64_t rank) {
    return axes.empty() ? axesFrom(0, rank) : checkedAxes(std::move(axes), rank);
}

void paddedSizes(const Operation& operation, Types& types) {
    const std::optional<Terms> pads =
        operation.has(1) ? operation.terms(1) : termsOfNumbers(operation.node.intsOr("pads"));
    if (!operation.shape(0) || !pads || !operation.isKnownOrOmitted(3))
        return;
    const Dims axes = axesOrAll(operation.integers("axes", 3), operation.rankOf(0));
    if (pads->size() != 2 * axes.size())
        return;
    Shape& shape = types[0].shape.emplace(*operation.shape(0));
    for (size_t i = 0; i < axes.size(); ++i) {
        if (const SizeExpr added = (*pads)[i].value + (*pads)[axes.size() + i].value; added.number() != 0)
            shape[axes[i]] = Dim::of(shape[axes[i]] + added);
    }
}

/// From opset 10 on, rules/reshaping.cpp has the Slice.
void slicedSizes(const Operation& operation, Types& types) {
    const Terms starts = termsOfNumbers(operation.node.intsOr("starts"));
    const Terms ends = termsOfNumbers(operation.node.intsOr("ends"));
    if (!operation.shape(0) || operation.has(1))
        return;
    const Dims named = operation.node.intsOr("axes");
    const Dims axes = checkedAxes(named.empty() ? axesFrom(0, std::ssize(starts)) : named, operation.rankOf(0));
    Shape& shape = types[0].shape.emplace(*operation.shape(0));
    for (size_t i = 0; i < std::min({axes.size(), starts.size(), ends.size()}); ++i)
        shape[axes[i]] = slicedDim(shape[axes[i]], starts[i], ends[i], 1);
}

void tiledSizes(const Operation& operation, Types& types) {
    const std::optional<Terms> repeats = operation.terms(1);
    if (!repeats || !operation.shape(0) || repeats->size() != operation.shape(0)->size())
        return;
    Shape& shape = types[0].shape.emplace(*operation.shape(0));
    for (size_t axis = 0; axis < shape.size(); ++axis)
        shape[axis] = Dim::of(shape[axis] * (*repeats)[axis].value);
}

void flattenedSizes(const Operation& operation, Types& types) {
    const std::optional<Shape>& shape = operation.shape(0);
    const int64_t axis = operation.node.intOr("axis", 1);
    if (!shape || std::abs(axis) > std::ssize(*shape))
        return;
    const auto middle = axis < 0 ? shape->end() + axis : shape->begin() + axis;
    types[0].shape = {Dim::of(elementCountOf({shape->begin(), middle})),
                      Dim::of(elementCountOf({middle, shape->end()}))};
}

void blockSizes(const Operation& operation, Types& types) {
    const std::optional<Shape>& input = operation.shape(0);
    Shape* result = input && input->size() == 4 ? resultOfRank(types, 4) : nullptr;
    const int64_t block = operation.node.intOr("blocksize", 1);
    for (size_t axis = 1; result && axis < 4; ++axis) {
        const int64_t factor = axis == 1 ? block * block : block;
        const bool grows = (axis == 1) == operation.node.is("SpaceToDepth");
        (*result)[axis] = Dim::of(grows ? (*input)[axis] * factor : floorDiv((*input)[axis], factor));
    }
}

/// Gives the axes in the attribute `axes` the sizes in that input.
void takeSizesFrom(const Operation& operation, size_t input, Types& types) {
    const std::optional<Terms> sizes = operation.terms(input);
    const Dims named = operation.node.intsOr("axes");
    if (!sizes || (!operation.shape(0) && !named.empty()))
        return;
    Shape shape = operation.shape(0).value_or(Shape(sizes->size()));
    const Dims axes = axesOrAll(named, std::ssize(shape));
    if (axes.size() != sizes->size())
        return;
    const bool keepsRatio = operation.node.stringOr("keep_aspect_ratio_policy", "stretch") != "stretch";
    for (size_t i = 0; i < axes.size(); ++i) {
        const bool isFound = keepsRatio && operation.known(input) && resultOfRank(types, shape.size());
        shape[axes[i]] = isFound ? (*types[0].shape)[axes[i]] : keepsRatio ? Dim() : dimOf((*sizes)[i]);
    }
    types[0].shape = std::move(shape);
}

void columnImageSizes(const Operation& operation, Types& types) {
    const std::optional<Terms> image = operation.terms(1);
    if (Shape* result = image ? resultOfRank(types, image->size() + 2) : nullptr)
        std::ranges::transform(*image, result->begin() + 2, dimOf);
}

} // namespace

OpenSizeRules layoutSizeRules() {
    return {
        {"CenterCropPad", [](const Operation& operation, Types& types) { takeSizesFrom(operation, 1, types); }},
        {"Col2Im", columnImageSizes},
        {"Concat", joinedSizes},
        {"DepthToSpace", blockSizes},
        {"Flatten", flattenedSizes},
        {"Pad", paddedSizes},
        {"Resize", [](const Operation& operation, Types& types) { takeSizesFrom(operation, 3, types); }},
        {"Slice", slicedSizes},
        {"SpaceToDepth", blockSizes},
        {"Split", splitSizes},
        {"Tile", tiledSizes},
    };
}

} // namespace opscope
