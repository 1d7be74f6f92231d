#include "ops/contrib/attention_sizes.h"

#include "ops/contrib/contrib_rules.h"
#include "ops/contrib/operands.h"

namespace opscope::contrib {
namespace {

enum class Tokens { Batched, InOneRow };

/// With a batch in front, also where the operator has none.
Shape batchedShape(const NodeView& view, size_t input, size_t rank, Tokens tokens) {
    Shape shape = shapeOfRank(view, input, tokens == Tokens::Batched ? rank : rank - 1);
    if (tokens == Tokens::InOneRow)
        shape.insert(shape.begin(), Dim{1});
    return shape;
}

AttentionSizes selfAttention(int64_t heads, const Shape& query) {
    return {.heads = heads, .keyHeads = heads, .batch = query[0], .queries = query[1], .newKeys = query[1]};
}

/// `weights` makes the query, the keys and the values side by side.
template <Tokens Layout>
AttentionSizes projectingAttention(const NodeView& view) {
    const Shape input = batchedShape(view, 0, 3, Layout);
    const Shape weights = shapeOfRank(view, 1, 2);
    AttentionSizes sizes = selfAttention(countAttribute(view, "num_heads"), input);
    sizes.inputWidth = agreedSize(view, 1, weights[0], input[2]);
    if (const Dims widths = countsAttribute(view, "qkv_hidden_sizes", 3, 1); !widths.empty()) {
        agreedSize(view, 1, weights[1], {widths[0] + widths[1] + widths[2]});
        if (widths[0] != widths[1] || widths[0] % sizes.heads != 0 || widths[2] % sizes.heads != 0)
            refuseAttribute(view, "qkv_hidden_sizes");
        sizes.headSize = {widths[0] / sizes.heads};
        sizes.valueHeadSize = {widths[2] / sizes.heads};
    } else {
        const Dim width = agreedSize(view, 2, shapeOfRank(view, 2, 1)[0], weights[1]);
        sizes.headSize = sizes.valueHeadSize = evenShare(view, 1, width, 3 * sizes.heads);
    }
    if (const size_t past = view.inputIndex("past"); view.has(past)) {
        sizes.pastKeys = shapeOfRank(view, past, 5)[3];
        sizes.keepsCache = view.node.intOr("past_present_share_buffer", 0) != 0;
    }
    return sizes;
}

AttentionSizes orderedAttention(const NodeView& view) {
    const Shape input = shapeOfRank(view, 0, 3);
    AttentionSizes sizes = selfAttention(countAttribute(view, "num_heads"), input);
    sizes.inputWidth = input[2];
    for (const auto& [name, size] : {std::pair{"Q_weight", &sizes.headSize}, {"V_weight", &sizes.valueHeadSize}}) {
        const size_t weights = view.inputIndex(name);
        *size = evenShare(view, weights, shapeOfRank(view, weights, 2)[1], sizes.heads);
    }
    return sizes;
}

/// Keys and values are [batch, length, width], or [batch, heads, length, head size] as a cache has them, or both are in
/// the keys as [batch, length, heads, 2, head size].
void readKeysAndValues(const NodeView& view, Tokens tokens, AttentionSizes& sizes) {
    sizes.newKeys = {};
    if (!view.has(2)) {
        sizes.newKeys = batchedShape(view, 1, 5, tokens)[1];
        sizes.valueHeadSize = sizes.headSize;
    } else if (tokens == Tokens::Batched && !view.shape(1) && !view.shape(2)) {
        sizes.valueHeadSize = {};
    } else if (tokens == Tokens::Batched && view.shape(view.shape(1) ? 1 : 2)->size() == 4) {
        const Shape keys = shapeOfRank(view, 1, 4);
        sizes.newKeys = keys[2];
        sizes.headSize = agreedSize(view, 1, keys[3], sizes.headSize);
        sizes.valueHeadSize = shapeOfRank(view, 2, 4)[3];
    } else {
        const Shape keys = batchedShape(view, 1, 3, tokens);
        sizes.newKeys = keys[1];
        sizes.headSize = agreedSize(view, 1, evenShare(view, 1, keys[2], sizes.heads), sizes.headSize);
        sizes.valueHeadSize = evenShare(view, 2, batchedShape(view, 2, 3, tokens)[2], sizes.heads);
    }
}

template <Tokens Layout>
AttentionSizes multiHeadAttention(const NodeView& view) {
    const int64_t heads = countAttribute(view, "num_heads");
    // Without keys, the query holds all three: as [batch, length, heads, 3, head size], or side by side.
    const size_t stackedRank = Layout == Tokens::Batched ? 5 : 4;
    const bool isStacked = !view.has(1) && (!view.shape(0) || view.shape(0)->size() == stackedRank);
    const Shape query = batchedShape(view, 0, isStacked ? 5 : 3, Layout);
    AttentionSizes sizes = selfAttention(heads, query);
    sizes.headSize = isStacked ? query[4] : evenShare(view, 0, query[2], view.has(1) ? heads : 3 * heads);
    sizes.valueHeadSize = sizes.headSize;
    if (view.has(1))
        readKeysAndValues(view, Layout, sizes);
    if (const size_t past = view.inputIndex("past_key"); view.has(past)) {
        const Shape cache = shapeOfRank(view, past, 4);
        agreedSize(view, past, cache[1], {heads});
        sizes.pastKeys = cache[2];
        sizes.headSize = agreedSize(view, past, cache[3], sizes.headSize);
        sizes.keepsCache = view.node.op == "MultiHeadAttention" ? view.has(view.inputIndex("past_sequence_length"))
                                                                : view.node.intOr("past_present_share_buffer", 0) != 0;
    }
    return sizes;
}

/// Several heads of the query share one of the keys. Without keys, the query holds all three side by side.
AttentionSizes groupedHeads(const NodeView& view, Tokens tokens) {
    const Shape query = batchedShape(view, 0, 3, tokens);
    AttentionSizes sizes = selfAttention(countAttribute(view, "num_heads"), query);
    sizes.keyHeads = countAttribute(view, "kv_num_heads");
    if (sizes.heads % sizes.keyHeads != 0)
        refuseAttribute(view, "kv_num_heads");
    if (view.has(1) != view.has(2))
        refuseSize(view, view.has(1) ? 2 : 1);
    sizes.headSize = evenShare(view, 0, query[2], view.has(1) ? sizes.heads : sizes.heads + 2 * sizes.keyHeads);
    if (view.has(1))
        sizes.newKeys = batchedShape(view, 1, 3, tokens)[1];
    sizes.valueHeadSize = sizes.headSize;
    return sizes;
}

AttentionSizes groupedAttention(const NodeView& view) {
    AttentionSizes sizes = groupedHeads(view, Tokens::Batched);
    if (view.has(3) != view.has(4))
        refuseSize(view, view.has(3) ? 4 : 3);
    if (!view.has(3))
        return sizes;
    for (const size_t past : {4, 3}) {
        const Shape cache = shapeOfRank(view, past, 4);
        agreedSize(view, past, cache[1], {sizes.keyHeads});
        // A narrower cache packs several numbers into each element.
        if (const int64_t bits = view.node.intOr("kv_cache_bit_width", 0); bits == 0 || bits >= 8)
            sizes.headSize = sizes.valueHeadSize = agreedSize(view, past, cache[3], sizes.headSize);
        sizes.pastKeys = cache[2];
    }
    sizes.keepsCache = view.node.op == "SparseAttention";
    return sizes;
}

/// The cache is a pool of pages, so its shape says nothing of the sequences' lengths.
AttentionSizes pagedAttention(const NodeView& view) {
    AttentionSizes sizes = groupedHeads(view, Tokens::InOneRow);
    sizes.pastKeys = {};
    sizes.keepsCache = true;
    return sizes;
}

} // namespace

std::optional<AttentionSizes> readAttention(const NodeView& view) {
    static const std::unordered_map<std::string_view, AttentionSizes (*)(const NodeView&)> readers = {
        {"Attention", projectingAttention<Tokens::Batched>},
        {"DecoderMaskedMultiHeadAttention", multiHeadAttention<Tokens::Batched>},
        {"DecoderMaskedSelfAttention", projectingAttention<Tokens::Batched>},
        {"GroupQueryAttention", groupedAttention},
        {"MultiHeadAttention", multiHeadAttention<Tokens::Batched>},
        {"PackedAttention", projectingAttention<Tokens::InOneRow>},
        {"PackedMultiHeadAttention", multiHeadAttention<Tokens::InOneRow>},
        {"PagedAttention", pagedAttention},
        {"QAttention", projectingAttention<Tokens::Batched>},
        {"QOrderedAttention", orderedAttention},
        {"SparseAttention", groupedAttention},
    };
    const auto reader = readers.find(keyOf(view.node));
    return reader == readers.end() || view.node.function != noId ? std::nullopt : std::optional(reader->second(view));
}

} // namespace opscope::contrib
