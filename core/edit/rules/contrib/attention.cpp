// ONNX Runtime's attentions and its rotary embedding, as products, Softmax and arithmetic in float32.
#include "edit/rules/contrib/attending.h"
#include "edit/rules/contrib/quantizing.h"
#include "ops/contrib/attention_sizes.h"

#include <limits>

namespace opscope::rewrite {
namespace {

/// The keys and the values have their past before them.
struct HeadOperands {
    ValueId queries = noId;
    ValueId keys = noId;
    ValueId values = noId;
    ValueId pastKeys = noId;
};

/// A list has where each sequence ends, and if it is twice as long as the batch, where each starts after that.
ValueId unpaddedByBounds(GraphBuilder& context, ValueId bounds, const HeadOperands& heads) {
    const SizeExpr batch = (*context.type(heads.queries).shape)[0];
    const bool hasOnlyEnds = !batch.isUnknown() && batch == SizeExpr((*context.type(bounds).shape)[0]);
    bounds = cast(context, bounds, ElementType::Int64);
    const ValueId places = countUpTo(context, sizeAlong(context, heads.keys, 2));
    const auto isBefore = [&](ValueId each) { return context.add("Less", {places, unsqueeze(context, each, {1})}); };
    if (hasOnlyEnds)
        return isBefore(bounds);
    const ValueId once = unsqueeze(context, sizeAlong(context, heads.queries, 0), {0});
    const ValueId twice = scale(context, once, 2);
    const ValueId ends = context.add("Slice", {bounds, context.integers({0}), once});
    const ValueId later =
        context.add("Slice", {context.add("Concat", {bounds, bounds}, {{"axis", int64_t{0}}}), once, twice});
    const ValueId hasStarts = context.add("Equal", {context.add("Shape", {bounds}), twice});
    const ValueId starts = context.add("Mul", {later, cast(context, hasStarts, ElementType::Int64)});
    return context.add("And", {isBefore(ends), context.add("Not", {isBefore(starts)})});
}

/// What the mask adds to the scores.
ValueId paddingPenalty(GraphBuilder& context, const Node& node, const char* name, const HeadOperands& heads) {
    const ValueId mask = node.input(context.view(node).inputIndex(name));
    if (mask == noId)
        return noId;
    const int64_t rank = context.rank(mask);
    if (rank < 1 || rank > 3)
        declineSetting(name);
    // One column would shift all scores of a query alike, so the kernel leaves it out.
    if (rank == 2 && context.sizes(mask)[1] == 1)
        return noId;
    const ValueId isKept =
        rank == 1 ? unpaddedByBounds(context, mask, heads) : context.add("Greater", {mask, context.number(0, mask)});
    const ValueId penalty = context.float32(node.floatOr("mask_filter_value", -10000));
    return unsqueeze(context, context.add("Where", {isKept, context.float32(0), penalty}),
                     rank == 3 ? Dims{1} : Dims{1, 2});
}

/// A query sees the past and the keys up to its own place. The last sees all, even if there are more.
ValueId seenInOneDirection(GraphBuilder& context, const HeadOperands& heads) {
    const ValueId queries = sizeAlong(context, heads.queries, 2);
    const ValueId keys = sizeAlong(context, heads.keys, 2);
    const ValueId counts = plus(context, countUpTo(context, queries), context.number(1, queries));
    const ValueId own = plus(context, counts, heads.pastKeys == noId ? noId : sizeAlong(context, heads.pastKeys, 2));
    const ValueId seen = context.add("Where", {context.add("Less", {counts, queries}), own, keys});
    return context.add("Less", {countUpTo(context, keys), unsqueeze(context, seen, {1})});
}

void finishAttention(GraphBuilder& context, const Node& node, const contrib::AttentionSizes& sizes,
                     const char* maskName, const HeadOperands& heads) {
    const ValueId bias = widened(context, node.input(context.view(node).inputIndex("attention_bias")));
    ValueId penalty = paddingPenalty(context, node, maskName, heads);
    // This takes the place of the penalty, and the bias is added to it. That shows where a query has nothing to see.
    if (node.intOr("unidirectional", 0) != 0)
        penalty =
            context.add("Where", {seenInOneDirection(context, heads), penalty == noId ? context.float32(0) : penalty,
                                  context.float32(std::numeric_limits<float>::lowest())});
    ValueId scores = attentionScores(context, node, heads.queries, heads.keys, sizes.headSize.size);
    scores = plus(context, scores, bias == noId ? penalty : plus(context, bias, penalty));
    const ValueId mixed = context.add("MatMul", {context.add("Softmax", {scores}), heads.values});
    context.finish(node,
                   cast(context, joinHeads(context, mixed, sizes.resultWidth().size), context.element(node.output(0))));
}

ValueId afterPast(GraphBuilder& context, ValueId past, ValueId x) {
    return past == noId ? x : context.add("Concat", {widened(context, past), x}, {{"axis", int64_t{2}}});
}

void bindCache(GraphBuilder& context, ValueId output, ValueId cache) {
    if (context.readCount(output) > 0)
        context.bind(output, cast(context, cache, context.element(output)));
}

/// Attention and QAttention, whose one product gives the queries, the keys and the values side by side.
bool projectedAttention(GraphBuilder& context, const Node& node) {
    declineAnyOf(context, node, {"do_rotary", "past_present_share_buffer"});
    const contrib::AttentionSizes sizes = *contrib::readAttention(context.view(node));
    const ValueId product = node.op == "QAttention"
                                ? integerProduct(context, node.input(0), {node.input(3), node.input(6)}, node.input(1),
                                                 {node.input(4), node.input(7)})
                                : widened(context, context.add("MatMul", {node.input(0), node.input(1)}));
    const ValueId all = plus(context, product, widened(context, node.input(2)));
    const int64_t width = sizes.heads * staticSize(sizes.headSize);
    const auto part = [&](int64_t place, int64_t headSize) {
        const ValueId own = slice(context, all, 2, place * width, place * width + sizes.heads * headSize);
        return splitHeads(context, own, sizes.heads, headSize);
    };
    const ValueId past = node.input(context.view(node).inputIndex("past"));
    const auto pastPart = [&](int64_t place) {
        return past == noId ? noId : context.add("Gather", {past, context.store(Tensor::fromInts({}, {&place, 1}))});
    };
    const ValueId pastKeys = pastPart(0);
    const HeadOperands heads{part(0, sizes.headSize.size), afterPast(context, pastKeys, part(1, sizes.headSize.size)),
                             afterPast(context, pastPart(1), part(2, staticSize(sizes.valueHeadSize))), pastKeys};
    finishAttention(context, node, sizes, "mask_index", heads);
    if (context.readCount(node.output(1)) > 0)
        bindCache(context, node.output(1),
                  context.add("Concat", {unsqueeze(context, heads.keys, {0}), unsqueeze(context, heads.values, {0})},
                              {{"axis", int64_t{0}}}));
    return true;
}

/// Keys and values that come by head have had their bias.
bool separateAttention(GraphBuilder& context, const Node& node) {
    declineAnyOf(context, node, {"past_sequence_length", "cache_indirection", "qk"});
    if (node.input(1) == noId || node.input(2) == noId)
        declineSetting(node.input(1) == noId ? "query" : "key");
    const contrib::AttentionSizes sizes = *contrib::readAttention(context.view(node));
    if (context.rank(node.input(1)) == 4)
        declineAnyOf(context, node, {"past_key", "present_key", "present_value"});
    // The kernel joins the past to the new keys only in its outputs.
    if (node.output(1) == noId || node.output(2) == noId)
        declineAnyOf(context, node, {"past_key"});
    const int64_t width = sizes.heads * staticSize(sizes.headSize);
    const auto part = [&](int64_t place, int64_t headSize) {
        ValueId x = widened(context, node.input(place));
        if (context.rank(x) == 4)
            return x;
        if (const ValueId bias = widened(context, node.input(3)); bias != noId)
            x = plus(context, x, slice(context, bias, 0, place * width, place * width + sizes.heads * headSize));
        return splitHeads(context, x, sizes.heads, headSize);
    };
    const HeadOperands heads{
        part(0, sizes.headSize.size), afterPast(context, node.input(6), part(1, sizes.headSize.size)),
        afterPast(context, node.input(7), part(2, staticSize(sizes.valueHeadSize))), node.input(6)};
    finishAttention(context, node, sizes, "key_padding_mask", heads);
    bindCache(context, node.output(1), heads.keys);
    bindCache(context, node.output(2), heads.values);
    return true;
}

/// One position is that of the first token. Without `rotary_embedding_dim`, a head is as wide as the pairs.
bool rotaryEmbedding(GraphBuilder& context, const Node& node) {
    const ValueId x = widened(context, node.input(0));
    const bool isByHead = context.rank(x) == 4;
    const int64_t last = staticSize(context.type(x).shape->back());
    const int64_t pairs = context.view(node).sizeOf(2, 1);
    const int64_t stated = node.intOr("rotary_embedding_dim", 0);
    const int64_t heads = node.intOr("num_heads", 0);
    const int64_t headSize = isByHead ? last : stated == 0 ? 2 * pairs : heads > 0 ? last / heads : 0;
    if (pairs < 1 || (stated == 0 ? headSize : stated) != 2 * pairs || headSize < 2 * pairs || last % headSize != 0)
        declineSetting("cos_cache");
    ValueId positions = node.input(1);
    if (context.rank(positions) < 2) {
        const ValueId offsets = countUpTo(context, sizeAlong(context, x, isByHead ? 2 : 1));
        positions = unsqueeze(context, plus(context, offsets, positions), {0});
    }
    const Rotation rotation(context, positions, node.input(2), node.input(3), node.intOr("interleaved", 0) == 1);
    const ValueId result =
        isByHead ? rotation.turned(x)
                 : joinHeads(context, rotation.turned(splitHeads(context, x, last / headSize, headSize)), last);
    return context.finish(node, cast(context, result, context.element(node.input(0))));
}

} // namespace

Rules attentionRules() {
    return {standardizingRule(
        "attention",
        QT_TRANSLATE_NOOP("opscope::Text", "ONNX Runtime's attentions and rotary embedding as products and arithmetic"),
        {{"Attention", {projectedAttention}},
         {"GroupQueryAttention", {expandGroupedAttention}},
         {"MultiHeadAttention", {separateAttention}},
         {"QAttention", {projectedAttention}},
         {"RotaryEmbedding", {rotaryEmbedding}}})};
}

} // namespace opscope::rewrite
