#include "run/compare/faulty_part.h"

#include "base/version.h"
#include "run/comparison.h"

#include <algorithm>
#include <set>

namespace opscope::compare {
namespace {

/// For a value that only the other model does something to.
Excerpt passingOn(const ComparedSide& side, ValueId id) {
    constexpr int64_t irVersion = 8;
    constexpr int32_t opset = 17;
    Excerpt excerpt{{.formatVersion = irVersion, .opsets = {{"", opset}}}, {id}};
    Graph& graph = excerpt.model.main();
    graph.inputs = {graph.addValue({side.graph.values[id].name})};
    graph.outputs = {graph.addValue({side.graph.values[id].name + "/result"})};
    graph.addNode({.op = "Identity", .opset = opset, .inputs = graph.inputs, .outputs = graph.outputs});
    return excerpt;
}

FaultyPart partOf(Excerpt excerpt, const std::function<Tensor(ValueId)>& feedOf, ValueType result) {
    FaultyPart part{std::move(excerpt.model)};
    part.model.producer = "Opscope";
    part.model.producerVersion = opscopeVersion();
    Graph& graph = part.model.main();
    graph.name = "reproducer";
    for (const ValueId start : excerpt.starts) {
        const Tensor feed = feedOf(start).loaded();
        graph.values[graph.inputs[part.inputs.size()]].type = ValueType::tensor(feed.type(), feed.dims());
        part.inputs.push_back(feed);
    }
    graph.values[graph.outputs.front()].type = std::move(result);
    for (Graph& any : part.model.graphs) {
        for (Node& node : any.nodes)
            node.origin.clear();
    }
    return part;
}

/// Nothing if it does not run.
std::optional<Tensors> runBranch(const ComparedSide& side, const ValueStore& store, const Node& node, bool condition,
                                 Runner& runner) {
    std::vector<ValueId> ends = node.outputs;
    std::erase(ends, noId);
    RunnableExcerpt runnable;
    runnable.excerpt = excerptOf(side, ends, [&](ValueId id) { return id == node.inputs[0] || store.has(id); });
    Tensors feeds;
    for (const ValueId start : runnable.excerpt.starts)
        feeds.push_back(start == node.inputs[0] ? Tensor::fromBytes(ElementType::Bool, {}, Bytes(1, condition ? 1 : 0))
                                                : store.raw(start));
    runnable.fitInputsTo(feeds);
    try {
        runner.load(runnable);
        return runner.run(feeds);
    } catch (const RunFailure&) {
        return std::nullopt;
    }
}

} // namespace

std::optional<Both<FaultyPart>> faultyPartOf(const Sides& sides, const Stores& stores, const Pairing& pairing,
                                             const Probe& probe, const ValuePair& pair) {
    const Both<ValueId> values = {pair.a, pair.b};
    Both<ValueId> ends;
    Both<ValueType> types;
    for (const size_t side : {sideA, sideB}) {
        if (sides[side].graph.values[values[side]].constant || !stores[side].has(values[side]))
            return std::nullopt;
        ends[side] = sides[side].shownAs(values[side]);
        types[side] = ValueType::tensor(ends[side] == values[side] ? stores[side].raw(values[side]).type()
                                                                   : sides[side].graph.values[ends[side]].type.element,
                                        stores[side].dimsOf(values[side]));
    }
    if (!sides[sideB].producerOf(pair.b))
        return std::nullopt;
    Excerpt ofB = excerptOf(sides[sideB], {ends[sideB]}, [&](ValueId b) { return b != pair.b && probe.isFed(b); });
    std::set<ValueId> given;
    for (size_t i = 0; i < ofB.starts.size(); ++i) {
        const ValuePair* fed = pairing.livePair(sides[sideB].carrierOf(ofB.starts[i]));
        if (fed && given.insert(fed->a).second)
            ofB.model.main().values[ofB.model.main().inputs[i]].name = sides[sideA].graph.values[fed->a].name;
    }
    const bool isPassedOn = given.contains(pair.a) || !sides[sideA].producerOf(pair.a);
    if (isPassedOn)
        types[sideA].element = stores[sideA].raw(pair.a).type();
    Excerpt ofA = isPassedOn ? passingOn(sides[sideA], pair.a)
                             : excerptOf(sides[sideA], {ends[sideA]}, [&](ValueId a) { return given.contains(a); });
    const auto outputName = [](Excerpt& excerpt) -> std::string& {
        return excerpt.model.main().values[excerpt.model.main().outputs.front()].name;
    };
    outputName(ofB) = outputName(ofA);
    return Both<FaultyPart>{partOf(
                                std::move(ofA), [&](ValueId a) { return stores[sideA].raw(a); }, types[sideA]),
                            partOf(std::move(ofB), [&](ValueId b) { return probe.feedOf(b); }, types[sideB])};
}

bool branchesDiffer(const Sides& sides, const Stores& stores, Both<NodeId> nodes, const Progress& progress,
                    WorkerLimits limits) {
    Runner runner(progress, limits);
    for (const bool condition : {false, true}) {
        const auto run = [&](size_t side) {
            return runBranch(sides[side], stores[side], sides[side].graph.nodes[nodes[side]], condition, runner);
        };
        const std::optional<Tensors> expected = run(sideA);
        const std::optional<Tensors> actual = run(sideB);
        if (!expected || !actual || expected->size() != actual->size())
            continue;
        // The two were fed their own values, so the tolerance is that of a whole model.
        Comparison comparison(std::vector(
            expected->size(), OutputRule{.mustRespond = false,
                                         .tolerance = sides[sideA].isCoarse() ? halfFloatTolerance : defaultTolerance,
                                         .isByChannel = false}));
        if (comparison.excess(comparison.add({}, *expected, *actual)) > 1)
            return true;
    }
    return false;
}

} // namespace opscope::compare
