// Weights of a few bits with a scale for each block, as standard quantized ones or as floats.
#include "edit/rules/contrib/quantizing.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

enum class Unpacking { ToSteps, ToFloats };

/// Rows of numbers in bytes, lowest bits first. Each row starts at a byte, and so does each row of zero points.
struct PackedRows {
    ValueId bytes = noId;
    ValueId scales = noId;
    ValueId zeros = noId; ///< Packed too, or of the scales' type. Omitted, they are the middle of the range.
    int64_t rows = 0;
    int64_t length = 0;
    int64_t bits = 0;
    int64_t block = 0;
    bool asColumns = false; ///< How the result has them.

    int64_t blocks() const { return (length + block - 1) / block; }
};

/// The first `length` numbers of each row less `offset`, in a type of 4 or 8 bits.
Tensor unpackedSteps(const Tensor& packed, const PackedRows& form, int64_t length, int offset) {
    using enum ElementType;
    const bool isNarrow = form.bits <= 4;
    const int64_t rowBytes = packed.count() / form.rows;
    if (packed.type() != UInt8 || rowBytes * 8 < length * form.bits)
        throw Error(Text::tr("Its packed numbers do not fill their rows."));
    const auto recipe = [=](std::span<char> into) {
        const Bytes bytes = packed.bytes();
        const auto* from = reinterpret_cast<const uint8_t*>(bytes.data());
        char* to = into.data();
        std::fill_n(to, into.size(), '\0');
        for (int64_t row = 0; row < form.rows; ++row) {
            for (int64_t i = 0, bit = 0; i < length; ++i, bit += form.bits) {
                const int number = (from[row * rowBytes + bit / 8] >> bit % 8 & ((1 << form.bits) - 1)) - offset;
                const int64_t place = form.asColumns ? i * form.rows + row : row * length + i;
                if (isNarrow)
                    to[place / 2] = static_cast<char>(to[place / 2] | (number & 15) << place % 2 * 4);
                else
                    to[place] = static_cast<char>(number);
            }
        }
    };
    const ElementType type = isNarrow ? (offset == 0 ? UInt4 : Int4) : (offset == 0 ? UInt8 : Int8);
    return Tensor::deferred(type, form.asColumns ? Dims{length, form.rows} : Dims{form.rows, length}, recipe);
}

/// The same as floats, by nodes.
ValueId unpackedByArithmetic(GraphBuilder& context, ValueId packed, const PackedRows& form, int64_t length) {
    ValueId numbers = reshape(context, cast(context, packed, ElementType::Float32), {form.rows, -1, 1});
    if (form.bits < 8) {
        const auto shifted = [&](int64_t first) {
            std::vector<float> factors;
            for (int64_t bit = 0; bit < 8; bit += form.bits)
                factors.push_back(1.0F / static_cast<float>(1 << (first + bit)));
            const ValueId each = context.store(Tensor::fromFloats({std::ssize(factors)}, factors));
            return context.add("Floor", {context.add("Mul", {numbers, each})});
        };
        numbers = context.add("Sub", {shifted(0), scale(context, shifted(form.bits), 1 << form.bits)});
    }
    numbers = reshape(context, numbers, {form.rows, -1});
    return context.sizes(numbers)[1] == length ? numbers : slice(context, numbers, 1, 0, length);
}

ValueId weightByArithmetic(GraphBuilder& context, const PackedRows& form) {
    constexpr int64_t maxLength = 1 << 24;
    if (form.length > maxLength)
        declineSetting("K");
    Dims blockOf(form.length);
    std::ranges::generate(blockOf, [&, place = int64_t{0}]() mutable { return place++ / form.block; });
    const ValueId places = context.integers(blockOf);
    const auto spread = [&](ValueId byBlock) {
        const ValueId matrix = reshape(context, widened(context, byBlock), {form.rows, form.blocks()});
        return context.add("Gather", {matrix, places}, {{"axis", int64_t{1}}});
    };
    const ValueId steps = unpackedByArithmetic(context, form.bytes, form, form.length);
    const ValueId zeros = form.zeros == noId ? context.number(1 << (form.bits - 1), steps)
                          : isFloating(context.element(form.zeros))
                              ? spread(form.zeros)
                              : spread(unpackedByArithmetic(context, form.zeros, form, form.blocks()));
    const ValueId real = context.add("Mul", {context.add("Sub", {steps, zeros}), spread(form.scales)});
    return cast(context, form.asColumns ? transpose(context, real, {1, 0}) : real, context.element(form.scales));
}

ValueId blockedWeight(GraphBuilder& context, Unpacking how, const std::vector<ValueId>& inputs, int64_t axis,
                      int64_t block) {
    std::vector<Attribute> attributes = {{"axis", axis}, {"block_size", block}};
    return how == Unpacking::ToSteps ? addAt(context, 21, "DequantizeLinear", inputs, std::move(attributes))
                                     : dequantizedWeight(context, inputs, std::move(attributes));
}

/// A weight with several readers stays as it is stored, and is unpacked when the model runs.
ValueId unpackedWeight(RewriteContext& context, Unpacking how, const PackedRows& form) {
    if (form.bits != 2 && form.bits != 4 && form.bits != 8)
        declineSetting("bits");
    const bool hasPlainZeros =
        form.zeros == noId || (context.isConstant(form.zeros) && context.element(form.zeros) == ElementType::UInt8);
    if (!context.isConstant(form.bytes) || context.isTied(form.bytes) || !context.isConstant(form.scales) ||
        !hasPlainZeros)
        return how == Unpacking::ToSteps ? noId : weightByArithmetic(context, form);
    const int offset = form.zeros == noId ? 1 << (form.bits - 1) : 0;
    const ValueId steps =
        context.store(unpackedSteps(context.constant(form.bytes), form, form.length, offset), "steps");
    const ValueId zeros =
        form.zeros == noId
            ? noId
            : context.store(unpackedSteps(context.constant(form.zeros), form, form.blocks(), 0), "zero_points");
    const ValueId scales = reshape(context, form.scales, {form.rows, form.blocks()});
    return blockedWeight(context, how, {steps, form.asColumns ? transpose(context, scales, {1, 0}) : scales, zeros},
                         form.asColumns ? 0 : 1, form.block);
}

/// `accuracy_level` only allows a kernel to round the other factor.
template <Unpacking How>
bool packedProduct(RewriteContext& context, const Node& node) {
    declineAnyOf(context, node, {"g_idx"});
    const NodeView view = context.view(node);
    const ValueId weight = unpackedWeight(context, How,
                                          {.bytes = node.input(1),
                                           .scales = node.input(2),
                                           .zeros = node.input(3),
                                           .rows = view.intAttribute("N"),
                                           .length = view.intAttribute("K"),
                                           .bits = view.intAttribute("bits"),
                                           .block = view.intAttribute("block_size"),
                                           .asColumns = true});
    return weight != noId &&
           context.finish(node, plus(context, context.add("MatMul", {node.input(0), weight}), node.input(5)));
}

/// A table of uint8 has its numbers packed, and its blocks, along the last axis.
template <Unpacking How>
bool packedTable(RewriteContext& context, const Node& node) {
    const NodeView view = context.view(node);
    const ValueId data = node.input(0);
    const int64_t axis = checkedAxis(view.intAttribute("quantize_axis"), context.rank(data));
    const int64_t block = view.intAttribute("block_size");
    Dims dims = context.dims(data);
    if (block < 1 || block > INT32_MAX || elementCount(dims) == 0)
        declineSetting("block_size");
    ValueId table = noId;
    if (context.element(data) != ElementType::UInt8) {
        if (How == Unpacking::ToFloats && context.isTied(data))
            throw Decline("shared-weight", Text::tr("Its weight has other readers, and would be stored twice."));
        if (How == Unpacking::ToFloats)
            view.constant(0, "data");
        table = blockedWeight(context, How, {data, node.input(2), node.input(3)}, axis, block);
    } else if (axis + 1 == std::ssize(dims)) {
        const int64_t bits = view.intAttribute("bits");
        dims.back() *= 8 / bits;
        // The schema starts each row of zero points at a byte, and the kernel does not.
        if (node.input(3) != noId && (dims.back() + block - 1) / block * bits % 8 != 0)
            declineSetting("zero_points");
        table = unpackedWeight(
            context, How,
            {data, node.input(2), node.input(3), elementCount(dims) / dims.back(), dims.back(), bits, block});
    } else {
        declineSetting("quantize_axis");
    }
    return table != noId && context.finish(node, context.add("Gather", {reshape(context, table, dims), node.input(1)},
                                                             {{"axis", view.intAttribute("gather_axis")}}));
}

} // namespace

Rules packedWeightRules() {
    using enum Unpacking;
    return {standardizingRule(
        "packed-weights",
        QT_TRANSLATE_NOOP("opscope::Text", "Weights of a few bits as DequantizeLinear by blocks, or as floats"),
        {{"GatherBlockQuantized", {packedTable<ToSteps>, packedTable<ToFloats>}},
         {"MatMulNBits", {packedProduct<ToSteps>, packedProduct<ToFloats>}}})};
}

} // namespace opscope::rewrite
