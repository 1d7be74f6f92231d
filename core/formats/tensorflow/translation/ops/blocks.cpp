// Moving blocks of pixels into the channels or the batch, and back.
#include "formats/tensorflow/translation/images.h"
#include "formats/tensorflow/translation/operators.h"

#include <algorithm>

namespace opscope::tf {
namespace {

/// ONNX orders the channels as TensorFlow does: by the place in the block first.
Values throughDepth(TranslationContext& call) {
    const DataFormat format(call);
    return {format.leave(
        call.add(call.node.op, {format.enter(call.input(0))}, {{"blocksize", call.integer("block_size")}}))};
}

/// The block's size along each axis after the batch, and the paddings or crops of those axes.
TranslatedGraph::Blocking blockingOf(TranslationContext& call) {
    const bool isSquare = !call.node.op.ends_with("ND");
    const Dims block = isSquare ? Dims(2, call.integer("block_size")) : call.numbers(call.input(1));
    const Dims sides = call.numbers(call.input(isSquare ? 1 : 2), 2 * std::ssize(block));
    constexpr int64_t largestBlock = 1 << 20;
    if (block.empty() || std::ssize(block) >= call.rank(call.input(0)) || std::ranges::min(block) < 1 ||
        elementCount(block) > largestBlock || std::ranges::min(sides) < 0)
        throw Refusal("block-does-not-fit",
                      fill(Text::tr("Its block of `%1` with margins of `%2` does not fit its input."), block, sides));
    return {call.input(0), block, sides};
}

/// Appends the axes of `x` that follow the blocked ones to a shape, and to the order in which to take its axes.
void addRest(TranslationContext& call, ValueId x, int64_t blocked, Dims& split, Dims& order, Dims& joined) {
    for (int64_t axis = 1 + blocked; axis < call.rank(x); ++axis) {
        order.push_back(std::ssize(split));
        split.push_back(call.size(x, axis));
        joined.push_back(call.size(x, axis));
    }
}

Values spaceToBatch(TranslationContext& call) {
    const TranslatedGraph::Blocking blocking = blockingOf(call);
    const int64_t count = std::ssize(blocking.block);
    ValueId x = blocking.image;
    Dims pads(2 * call.rank(x));
    Dims split = {-1};
    Dims order(2 * count + 1);
    Dims joined = {-1};
    for (int64_t i = 0; i < count; ++i) {
        pads[1 + i] = blocking.paddings[2 * i];
        pads[call.rank(x) + 1 + i] = blocking.paddings[2 * i + 1];
        const int64_t size = call.size(x, 1 + i) + blocking.paddings[2 * i] + blocking.paddings[2 * i + 1];
        if (size % blocking.block[i] != 0)
            throw Refusal(
                "block-does-not-divide",
                fill(Text::tr("Its block of `%1` does not divide the padded size `%2`."), blocking.block[i], size));
        split.insert(split.end(), {size / blocking.block[i], blocking.block[i]});
        joined.push_back(size / blocking.block[i]);
        order[i] = 2 + 2 * i;
        order[count + 1 + i] = 1 + 2 * i;
    }
    addRest(call, x, count, split, order, joined);
    if (std::ranges::max(pads) > 0)
        x = call.add("Pad", {x, call.integers(pads)});
    const ValueId result = call.reshape(call.transpose(call.reshape(x, split), order), joined);
    call.translated.blockings.emplace(result, blocking);
    return {result};
}

/// TensorFlow writes a dilated convolution as a plain one between SpaceToBatchND and BatchToSpaceND.
/// Returns that dilated convolution, or noId if the node is not the end of one.
ValueId dilatedConvolution(TranslationContext& call, const TranslatedGraph::Blocking& cropping) {
    TranslatedGraph& translated = call.translated;
    const Node* plain = wasNchw(call, cropping.image) ? call.producer(toNchw(call, cropping.image), "Conv") : nullptr;
    const Node* entry = plain ? call.producer(plain->inputs[0], "Transpose") : nullptr;
    if (!entry || entry->intsOr("perm") != Dims{0, 3, 1, 2} || !translated.blockings.contains(entry->inputs[0]) ||
        plain->intsOr("strides") != Dims{1, 1} || plain->intsOr("pads") != Dims(4) || plain->attribute("dilations"))
        return noId;
    const TranslatedGraph::Blocking blocking = translated.blockings[entry->inputs[0]];
    if (blocking.block != cropping.block || blocking.block.size() != 2)
        return noId;
    Dims pads;
    for (const size_t side : {0, 2, 1, 3})
        pads.push_back(blocking.paddings[side] - cropping.paddings[side]);
    if (std::ranges::min(pads) < 0)
        return noId;
    Node dilated = *plain;
    dilated.inputs[0] = toNchw(call, blocking.image);
    dilated.setAttribute("dilations", blocking.block);
    dilated.setAttribute("pads", pads);
    return fromNchw(call, call.addChanged(std::move(dilated)));
}

Values batchToSpace(TranslationContext& call) {
    const TranslatedGraph::Blocking cropping = blockingOf(call);
    if (const ValueId dilated = dilatedConvolution(call, cropping); dilated != noId)
        return {dilated};
    const int64_t count = std::ssize(cropping.block);
    Dims split = cropping.block;
    split.push_back(-1);
    Dims order = {count};
    Dims joined = {-1};
    for (int64_t i = 0; i < count; ++i) {
        split.push_back(call.size(cropping.image, 1 + i));
        order.insert(order.end(), {count + 1 + i, i});
        joined.push_back(split.back() * cropping.block[i]);
    }
    addRest(call, cropping.image, count, split, order, joined);
    ValueId x = call.reshape(call.transpose(call.reshape(cropping.image, split), order), joined);
    for (int64_t i = 0; i < count; ++i) {
        const int64_t start = cropping.paddings[2 * i];
        const int64_t end = joined[1 + i] - cropping.paddings[2 * i + 1];
        if (end < start)
            throw Refusal("crops-too-large",
                          fill(Text::tr("Its crops of `%1` are larger than the image."), cropping.paddings));
        if (end - start < joined[1 + i])
            x = call.slice(x, 1 + i, start, end);
    }
    return {x};
}

} // namespace

Operators blockOperators() {
    return {
        {"DepthToSpace", throughDepth},   {"SpaceToDepth", throughDepth}, {"SpaceToBatch", spaceToBatch},
        {"SpaceToBatchND", spaceToBatch}, {"BatchToSpace", batchToSpace}, {"BatchToSpaceND", batchToSpace},
    };
}

} // namespace opscope::tf
