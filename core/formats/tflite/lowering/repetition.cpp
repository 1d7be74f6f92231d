#include "formats/tflite/lowering/repetition.h"

#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/choosing.h"
#include "formats/tflite/lowering/context.h"
#include "formats/tflite/lowering/movement.h"

namespace opscope::tflite::lowering {
namespace {

constexpr int64_t maxWrittenRounds = 32;

/// Loops within loops multiply, so nothing is written out in a graph that is this long already.
constexpr size_t maxWrittenNodes = 20'000;

Views joinedViews(std::initializer_list<Views> lists) {
    Views all;
    for (const Views& list : lists)
        all.insert(all.end(), list.begin(), list.end());
    return all;
}

Views takeFront(Views& views, size_t count) {
    if (views.size() < count)
        throw Error(Text::tr("The body gives fewer values than the loop carries."));
    Views front(views.begin(), views.begin() + count);
    views.erase(views.begin(), views.begin() + count);
    return front;
}

View withoutFirstAxis(const View& view) {
    return reshaped(view, {view.dims.begin() + 1, view.dims.end()});
}

Views writtenOut(Builder& builder, int64_t count, const Repetition& repetition) {
    Views state = repetition.state;
    std::vector<Views> collected;
    for (int64_t number = 0; number < count; ++number) {
        Round round{builder, viewOf(builder, builder.integer(number)), state, {}, repetition.shared};
        for (const View& sequence : repetition.sequences)
            round.items.push_back(withoutFirstAxis(sliced(sequence, 0, number, 1)));
        Views results = repetition.step(round);
        state = takeFront(results, state.size());
        requireSameSizes(state, repetition.state);
        collected.resize(results.size());
        for (size_t index = 0; index < results.size(); ++index)
            collected[index].push_back(withRank(results[index], results[index].rank() + 1));
    }
    for (const Views& results : collected)
        state.push_back(concatenated(results, 0));
    return state;
}

Views computedAmong(const Views& views) {
    Views computed;
    std::ranges::copy_if(views, std::back_inserter(computed), [](const View& view) { return !view.isConstant(); });
    return computed;
}

/// The views as another graph has them: a constant is stated there, and each other is the next of `passed`.
Views seenFrom(Builder& builder, const Views& outer, Views& passed) {
    Views inner;
    for (const View& view : outer)
        inner.push_back(view.isConstant() ? constantView(builder, elementsOf(view)) : takeFront(passed, 1).front());
    return inner;
}

View withRow(const View& rows, const View& number, const View& row) {
    Builder& builder = *rows.builder;
    const int64_t length = builder.fixed(row.count());
    const ValueId flat = plain(reshaped(rows, {rows.count()}));
    const std::vector inputs{flat, plain(reshaped(row, {length})),
                             plain(reshaped(number * static_cast<double>(length), {1}))};
    return reshaped(viewOf(builder, builder.add("DYNAMIC_UPDATE_SLICE", inputs, builder.type(flat))), rows.dims);
}

/// It carries the round's number, the state, the count and what else is only read, and then the collected results.
Views asWhile(Builder& builder, const View& count, bool mayBreak, const Repetition& repetition) {
    const Views read = computedAmong(joinedViews({{count}, repetition.sequences, repetition.shared}));
    Views carried = joinedViews({{scalarLike(count, 0)}, repetition.state, read});

    Builder body(builder.program(), "body");
    Views passed = takenAsInputs(body, carried);
    Round round{body, takeFront(passed, 1).front(), takeFront(passed, repetition.state.size()), {}, {}};
    const Views unchanged = passed;
    seenFrom(body, {count}, passed);
    for (const View& sequence : seenFrom(body, repetition.sequences, passed))
        round.items.push_back(gathered(sequence, 0, round.number));
    round.shared = seenFrom(body, repetition.shared, passed);
    Views results = repetition.step(round);
    const Views state = takeFront(results, repetition.state.size());
    requireSameSizes(state, repetition.state);
    Views given = joinedViews({{round.number + 1}, state, unchanged});
    for (const View& result : results) {
        Dims dims = result.dims;
        dims.insert(dims.begin(), static_cast<int64_t>(count.number().value()));
        carried.push_back(broadcast(numbersView(builder, result.element(), {}, {0}), dims));
        given.push_back(withRow(takenAsInputs(body, {carried.back()}).front(), round.number, result));
    }
    const Subgraph bodyGraph = finishGraph(body, given);

    Builder condition(builder.program(), "condition");
    passed = takenAsInputs(condition, carried);
    const Views head = takeFront(passed, 1 + state.size());
    const View hasRounds = isBelow(head.front(), seenFrom(condition, {count}, passed).front());
    const Subgraph conditionGraph = finishGraph(condition, {mayBreak ? bothHold(hasRounds, head[1]) : hasRounds});

    Views last = addCall(builder, "WHILE", carried, carried,
                         {{"cond_subgraph_index", conditionGraph}, {"body_subgraph_index", bodyGraph}});
    last.erase(last.begin() + 1 + state.size(), last.begin() + 1 + state.size() + read.size());
    last.erase(last.begin());
    return last;
}

} // namespace

Views repeated(Builder& builder, int64_t count, const Repetition& repetition) {
    if (builder.fixed(count) <= maxWrittenRounds && builder.graph().nodes.size() < maxWrittenNodes)
        return writtenOut(builder, count, repetition);
    return asWhile(builder, viewOf(builder, builder.integer(count)), false, repetition);
}

Views repeatedWhile(Builder& builder, const View& count, const Repetition& repetition) {
    return asWhile(builder, count, true, repetition);
}

Views takenAsInputs(Builder& builder, const Views& outer) {
    Views inner;
    for (const View& view : outer)
        inner.push_back(viewOf(builder, builder.addInput({view.element(), view.dims})));
    return inner;
}

void requireSameSizes(const Views& first, const Views& second) {
    if (!std::ranges::equal(first, second, {}, &View::dims, &View::dims))
        throw Refusal("sizes-vary", Text::tr("The sizes of its results depend on the branch or the round."),
                      cutRemedy());
}

Views addCall(Builder& builder, const std::string& op, const Views& inputs, const Views& results, Attributes graphs) {
    std::vector<ValueId> tensors;
    std::ranges::transform(inputs, std::back_inserter(tensors), plain);
    std::vector<TensorType> types;
    for (const View& result : results)
        types.push_back({result.element(), result.dims});
    Views views;
    for (const ValueId tensor : builder.addMany(op, std::move(tensors), types, std::move(graphs)))
        views.push_back(viewOf(builder, tensor));
    return views;
}

} // namespace opscope::tflite::lowering
