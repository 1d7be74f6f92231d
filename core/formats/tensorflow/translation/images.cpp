#include "formats/tensorflow/translation/images.h"

#include <algorithm>

namespace opscope::tf {
namespace {

/// The permutation that makes an image planar or, turned the other way, undoes that.
Dims channelsMoved(int64_t rank, bool toFront) {
    Dims order = axesFrom(0, rank);
    std::rotate(order.begin() + 1, toFront ? order.end() - 1 : order.begin() + 2, order.end());
    return order;
}

/// The operand as it broadcasts against planar images.
ValueId nchwOperand(TranslationContext& call, ValueId value, int64_t rank) {
    if (wasNchw(call, value, rank) || call.rank(value) == rank)
        return toNchw(call, value, rank);
    Dims dims = *call.graph().values[value].type.dims();
    if (elementCount(dims) == 1)
        return value;
    const bool isPerChannel = dims.size() == 1;
    dims.insert(dims.begin(), rank - std::ssize(dims), 1);
    if (!isPerChannel)
        return toNchw(call, call.reshape(value, dims), rank);
    std::swap(dims[1], dims.back());
    return call.reshape(value, dims);
}

} // namespace

ValueId toNchw(TranslationContext& call, ValueId image, int64_t rank) {
    if (wasNchw(call, image, rank))
        return call.producer(image, "Transpose")->inputs[0];
    // Old placeholders have no shape, and ONNX wants at least the rank of an input.
    if (!call.rankIfKnown(image))
        call.translated.graph.values[image].type.shape.emplace(rank);
    if (call.rank(image) != rank)
        throw Refusal("image-rank-not-translated",
                      fill(Text::tr("It is translated for images of %3 dimensions, but `%1` has %2."),
                           call.graph().values[image].name, call.rank(image), rank));
    if (!call.translated.nchwForms.contains(image))
        call.translated.nchwForms.emplace(image, call.transpose(image, channelsMoved(rank, true)));
    return call.translated.nchwForms[image];
}

ValueId fromNchw(TranslationContext& call, ValueId nchw, int64_t rank) {
    return call.transpose(nchw, channelsMoved(rank, false));
}

bool wasNchw(const TranslationContext& call, ValueId value, int64_t rank) {
    const Node* transpose = call.producer(value, "Transpose");
    return transpose && transpose->intsOr("perm") == channelsMoved(rank, false);
}

ValueId elementwise(TranslationContext& call, std::string op, Values inputs, Settings settings) {
    for (const int64_t rank : {4, 5}) {
        const auto isNchw = [&](ValueId value) { return wasNchw(call, value, rank); };
        const auto canFollow = [&](ValueId value) {
            return isNchw(value) || call.rankIfKnown(value) == rank ||
                   (call.isConstant(value) && call.rank(value) < rank);
        };
        if (std::ranges::none_of(inputs, isNchw) || !std::ranges::all_of(inputs, canFollow))
            continue;
        for (ValueId& input : inputs)
            input = nchwOperand(call, input, rank);
        return fromNchw(call, call.add(std::move(op), std::move(inputs), std::move(settings)), rank);
    }
    return call.add(std::move(op), std::move(inputs), std::move(settings));
}

DataFormat::DataFormat(TranslationContext& call) : m_call(call) {
    const std::string name = call.text("data_format");
    m_isNchw = name == "NCHW" || name == "NCDHW";
    m_rank = std::ssize(name);
    if (!m_isNchw && name != "NHWC" && name != "NDHWC")
        throw Refusal(
            {"data-format-not-translated", name},
            fill(Text::tr("Its `data_format` is `%1`; only NHWC, NCHW, NDHWC and NCDHW are translated."), name));
}

Dims DataFormat::reordered(const Dims& items, std::string_view name, int64_t perAxis) const {
    if (std::ssize(items) != m_rank * perAxis)
        throw Refusal({"setting-length-differs", name},
                      fill(Text::tr("Its `%1` is `%2`, but must have %3 numbers."), name, items, m_rank * perAxis));
    Dims nchw = items;
    if (!m_isNchw)
        std::rotate(nchw.begin() + perAxis, nchw.end() - perAxis, nchw.end());
    return nchw;
}

} // namespace opscope::tf
