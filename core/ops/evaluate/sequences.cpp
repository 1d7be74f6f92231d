#include "ops/evaluate/sequences.h"

#include "ir/refusal.h"
#include "ir/tensor_moves.h"
#include "ops/evaluate/elements.h"
#include "ops/limits.h"

namespace opscope {
namespace {

const Tensor* smallInput(const Operation& operation, size_t input) {
    const Tensor* tensor = operation.known(input);
    return tensor && tensor->isSmall() && canMove(tensor->type()) ? tensor : nullptr;
}

/// Counts a negative position from the end; `last` is the highest that is allowed.
int64_t checkedPosition(const Tensor& position, int64_t length, int64_t last) {
    const int64_t number = position.reshaped({}).ints()[0];
    if (number < -length || number > last)
        throw Refusal("index-out-of-range",
                      fill(Text::tr("The position %1 lies outside a sequence of length %2."), number, length));
    return number < 0 ? number + length : number;
}

Tensor joined(std::vector<Tensor> parts, const Node& node) {
    const bool stacks = node.intOr("new_axis", 0) != 0;
    const Tensor first = parts.front();
    const int64_t axis = checkedAxis(node.intOr("axis", 0), std::ssize(first.dims()) + stacks);
    for (Tensor& part : parts) {
        Dims dims = part.dims();
        if (!stacks && dims.size() == first.dims().size())
            dims[axis] = first.dims()[axis];
        if (dims != first.dims() || part.type() != first.type())
            throw Refusal("shapes-do-not-join", fill(Text::tr("Tensors of the shapes %1 and %2 cannot be joined."),
                                                     first.dims(), part.dims()));
        if (stacks) {
            dims.insert(dims.begin() + axis, 1);
            part = part.reshaped(dims);
        }
    }
    return concatenated(std::move(parts), axis).loaded();
}

} // namespace

std::optional<std::vector<Tensor>> sequenceMade(const Operation& operation, const Sequences& sequences) {
    const Node& node = operation.node;
    std::vector<Tensor> elements;
    if (node.is("SequenceEmpty"))
        return elements;
    if (node.is("SequenceConstruct") && std::ssize(node.inputs) <= longestKnownSequence) {
        for (size_t input = 0; input < node.inputs.size(); ++input) {
            if (!smallInput(operation, input))
                return std::nullopt;
            elements.push_back(*operation.known(input));
        }
        return elements;
    }
    const auto given = sequences.find(node.input(0));
    if (given == sequences.end())
        return std::nullopt;
    if (node.is("Identity"))
        return given->second;
    const int64_t length = std::ssize(given->second);
    if (!node.is("SequenceInsert") || length == longestKnownSequence || !smallInput(operation, 1) ||
        (operation.has(2) && !operation.known(2)))
        return std::nullopt;
    elements = given->second;
    const int64_t position = operation.has(2) ? checkedPosition(*operation.known(2), length, length) : length;
    elements.insert(elements.begin() + position, *operation.known(1));
    return elements;
}

Results readSequence(const Operation& operation, const Sequences& sequences) {
    const Node& node = operation.node;
    const std::vector<Tensor>& elements = sequences.at(node.input(0));
    const int64_t length = std::ssize(elements);
    if (node.is("SequenceLength"))
        return {Tensor::fromInts({}, {&length, 1})};
    if (node.is("SequenceAt") && operation.known(1))
        return {elements[checkedPosition(*operation.known(1), length, length - 1)]};
    if (node.is("ConcatFromSequence") && length > 0)
        return {joined(elements, node)};
    return {};
}

} // namespace opscope
