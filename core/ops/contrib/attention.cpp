// The attention family, and the operators that give it positions and take its padding away.

#include "ops/contrib/attention_sizes.h"
#include "ops/contrib/contrib_rules.h"
#include "ops/contrib/operands.h"

namespace opscope::contrib {
namespace {

ValueType attended(const AttentionSizes& sizes) {
    return shaped(Shape{sizes.batch, sizes.queries, sizes.resultWidth()});
}

Dim grownCache(const AttentionSizes& sizes) {
    return sizes.keepsCache ? sizes.pastKeys : Dim::of(sizes.pastKeys + sizes.newKeys);
}

/// Keys and values share one cache.
std::optional<Types> withJointCache(const Operation& operation) {
    const AttentionSizes sizes = *readAttention(operation);
    // Where the two differ, so do the kernels.
    const Dim headSize = sizes.headSize == sizes.valueHeadSize ? sizes.headSize : Dim();
    return Types{attended(sizes), shaped(Shape{{2}, sizes.batch, {sizes.heads}, grownCache(sizes), headSize})};
}

std::optional<Types> withTwoCaches(const Operation& operation) {
    const AttentionSizes sizes = *readAttention(operation);
    const Dim length = grownCache(sizes);
    const Dim inUse = sizes.keepsCache
                          ? Dim::of(sizeIn(operation, operation.inputIndex("past_sequence_length")) + sizes.newKeys)
                          : length;
    return Types{attended(sizes), shaped(Shape{sizes.batch, {sizes.heads}, length, sizes.headSize}),
                 shaped(Shape{sizes.batch, {sizes.heads}, length, sizes.valueHeadSize}),
                 shaped(Shape{sizes.batch, {sizes.heads}, sizes.queries, inUse})};
}

/// The cache grows to `total_sequence_length`, unless it is that long already.
std::optional<Types> groupQuery(const Operation& operation) {
    const AttentionSizes sizes = *readAttention(operation);
    const Dim total = sizeIn(operation, operation.inputIndex("total_sequence_length"));
    const Dim length = sizes.keepsCache ? sizes.pastKeys : Dim::of(maxOf(sizes.pastKeys, total));
    ValueType cache{operation.type(0).element, Shape{sizes.batch, {sizes.keyHeads}, length, sizes.headSize}};
    if (operation.node.stringOr("k_quant_type", "NONE") != "NONE") {
        cache.element = ElementType::Undefined;
        cache.shape->back() = lastSize(operation, 3);
    }
    if (operation.has(3))
        cache.element = operation.type(3).element;
    return Types{attended(sizes), cache, cache, shaped(Shape{sizes.batch, {sizes.heads}, sizes.queries, total})};
}

std::optional<Types> withoutPadding(const Operation& operation) {
    const AttentionSizes sizes = *readAttention(operation);
    return Types{shaped(Shape{sizes.queries, sizes.resultWidth()}),
                 shaped(operation.shape(operation.inputIndex("key_cache"))),
                 shaped(operation.shape(operation.inputIndex("value_cache")))};
}

std::optional<Types> longformer(const Operation& operation) {
    return Types{shaped(shapeOfRank(operation, 0, 3))};
}

/// Its inputs have the sequence before the batch, and flags among them say what goes into the cache.
std::optional<Types> decoderAttention(const Operation& operation) {
    const Shape query = shapeOfRank(operation, 0, 3);
    const int64_t heads = countAttribute(operation, "num_heads");
    const auto flag = [&](const char* name) { return sizeIn(operation, operation.inputIndex(name)); };
    const Dim isCross = flag("static_kv");
    const Dim readsCache = Dim::of(flag("use_past") * flag("has_layer_state"));
    Dim length;
    if (isCross.isKnown() && readsCache.isKnown()) {
        const Dim cached = shapeOfRank(operation, operation.inputIndex("key_cache"), 4)[2];
        if (readsCache.size != 0)
            length = isCross.size != 0 ? cached : Dim::of(cached + query[0]);
        else
            length = isCross.size != 0 ? shapeOfRank(operation, 1, 3)[0] : query[0];
    }
    const ValueType cache = shaped(Shape{query[1], {heads}, length, evenShare(operation, 0, query[2], heads)});
    return Types{shaped(query), cache, cache};
}

/// In place of a cache it has a matrix for each head of the values.
std::optional<Types> linearAttention(const Operation& operation) {
    const Shape query = shapeOfRank(operation, 0, 3);
    const int64_t queryHeads = countAttribute(operation, "q_num_heads");
    const int64_t valueHeads = countAttribute(operation, "kv_num_heads");
    const Dim valueSize = evenShare(operation, 2, shapeOfRank(operation, 2, 3)[2], valueHeads);
    return Types{shaped(Shape{query[0], query[1], Dim::of(valueSize * std::max(queryHeads, valueHeads))}),
                 {operation.type(operation.has(3) ? 3 : 0).element,
                  Shape{query[0], {valueHeads}, evenShare(operation, 0, query[2], queryHeads), valueSize}}};
}

/// The state is the end of the input, as far as the next window reaches back.
std::optional<Types> causalConv(const Operation& operation) {
    const int64_t axes = countAttribute(operation, "ndim");
    if (axes > 3)
        refuseAttribute(operation, "ndim");
    const Shape input = shapeOfRank(operation, 0, axes + 2);
    Shape state = input;
    state.back() = Dim::of(shapeOfRank(operation, 1, axes + 2).back() - 1);
    return Types{shaped(input), shaped(state)};
}

std::optional<Types> rotary(const Operation& operation) {
    requireRank(operation, 0, {3, 4});
    return Types{shaped(operation.shape(0))};
}

std::optional<Types> rotaryPair(const Operation& operation) {
    return Types(2, shaped(shapeOfRank(operation, 1, 4)));
}

std::optional<Types> positionBias(const Operation& operation) {
    return Types{shaped(Shape{{1}, shapeOfRank(operation, 0, 2)[1], sizeIn(operation, 1), sizeIn(operation, 2)})};
}

std::optional<Types> gatedPositionBias(const Operation& operation) {
    const size_t offsets = operation.inputIndex("token_offset");
    const Shape tokens = operation.has(offsets) ? shapeOfRank(operation, offsets, 2) : shapeOfRank(operation, 0, 3);
    return Types{shaped(Shape{tokens[0], {countAttribute(operation, "num_heads")}, tokens[1], tokens[1]})};
}

std::optional<Types> removePadding(const Operation& operation) {
    const Shape input = shapeOfRank(operation, 0, 3);
    return Types{shaped(Shape{Dim(), input[2]}), shaped(Shape{input[0], input[1]}),
                 shaped(Shape{Dim::of(input[0] + 1)}), shaped(Shape{Dim{1}})};
}

std::optional<Types> restorePadding(const Operation& operation) {
    Shape shape = shapeOfRank(operation, 1, 2);
    shape.push_back(shapeOfRank(operation, 0, 2)[1]);
    return Types{shaped(shape)};
}

} // namespace

ShapeRules attentionRules() {
    return {
        {"Attention", withJointCache},
        {"CausalConvWithState", causalConv},
        {"DecoderAttention", decoderAttention},
        {"DecoderMaskedMultiHeadAttention", withTwoCaches},
        {"DecoderMaskedSelfAttention", withJointCache},
        {"GatedRelativePositionBias", gatedPositionBias},
        {"GemmaRotaryEmbedding", rotaryPair},
        {"GroupQueryAttention", groupQuery},
        {"LinearAttention", linearAttention},
        {"LongformerAttention", longformer},
        {"MultiHeadAttention", withTwoCaches},
        {"PackedAttention", withoutPadding},
        {"PackedMultiHeadAttention", withoutPadding},
        {"PagedAttention", withoutPadding},
        {"QAttention", withJointCache},
        {"QOrderedAttention", withJointCache},
        {"QOrderedLongformerAttention", longformer},
        {"RelativePositionBias", positionBias},
        {"RemovePadding", removePadding},
        {"RestorePadding", restorePadding},
        {"RotaryEmbedding", rotary},
        {"SparseAttention", groupQuery},
    };
}

} // namespace opscope::contrib
