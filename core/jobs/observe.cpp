#include "jobs/observe.h"

#include "edit/edit.h"
#include "formats/formats.h"
#include "ir/traversal.h"
#include "jobs/run.h"
#include "run/input_specs.h"

#include <algorithm>

namespace opscope {
namespace {

/// A value of the source's main graph, and how it is had from a run.
struct Watched {
    ValueId source = noId;
    ValueId working = noId;
    std::optional<size_t> input;
    std::optional<size_t> output;
    std::string tap; ///< If it is neither.
};

std::map<ValueId, size_t> placesOf(const std::vector<ValueId>& ports) {
    std::map<ValueId, size_t> places;
    for (size_t i = 0; i < ports.size(); ++i)
        places.emplace(ports[i], i);
    return places;
}

/// A translation keeps its images in ONNX's layout, and so lacks most of the values that lie between two convolutions.
/// This one computes them too, though no output needs them.
std::shared_ptr<const Document> withAllImages(const std::shared_ptr<const Document>& document,
                                              const Progress& progress) {
    const Graph& source = document->source->main();
    const Graph& working = document->working.main();
    std::vector<std::string> missing;
    for (const SettledNode& settled : document->settled) {
        if (settled.origin.size() != 1 || settled.origin.front().graph != mainGraph)
            continue;
        for (const ValueId id : source.nodes[settled.origin.front().node].outputs) {
            if (id != noId && !document->workingValues[mainGraph][id].isValid() && !source.values[id].constant &&
                source.values[id].type.shape && source.values[id].type.shape->size() > 2)
                missing.push_back(source.values[id].name);
        }
    }
    if (missing.empty() || frontendOf(*document->source).runnable)
        return document;
    ModelOptions options = document->options;
    for (size_t i = 0; document->options.outputs.empty() && i < source.outputs.size(); ++i)
        options.outputs.push_back(source.values[source.outputs[i]].name);
    options.outputs.insert(options.outputs.end(), missing.begin(), missing.end());
    try {
        Document whole = rewrite::withOptions(*document, options, progress);
        Graph& graph = whole.working.main();
        if (graph.inputs.size() != working.inputs.size() || graph.outputs.size() < working.outputs.size())
            return document;
        graph.outputs.resize(working.outputs.size());
        return std::make_shared<const Document>(std::move(whole));
    } catch (const Error&) {
        return document; // One of them lies in a loop, which has no value to give.
    }
}

/// In the order in which they are computed.
std::vector<Watched> watchedValues(const Document& document) {
    const Graph& graph = document.working.main();
    const Graph& source = document.source->main();
    const std::map<ValueId, size_t> inputs = placesOf(graph.inputs);
    const std::map<ValueId, size_t> outputs = placesOf(graph.outputs);
    std::vector<Watched> all;
    for (ValueId id = 0; id < std::ssize(source.values); ++id) {
        const ValueRef ref = document.workingValues[mainGraph][id];
        if (ref.value == noId || ref.graph != mainGraph)
            continue;
        const Value& value = graph.values[ref.value];
        Watched watched{id, ref.value};
        if (inputs.contains(ref.value))
            watched.input = inputs.at(ref.value);
        else if (value.constant || source.values[id].producer == noId || value.type.other)
            continue;
        else if (outputs.contains(ref.value))
            watched.output = outputs.at(ref.value);
        else
            watched.tap = document.source->format.needsTranslation ? value.name : source.values[id].name;
        all.push_back(std::move(watched));
    }
    std::vector<size_t> turns(source.nodes.size(), source.nodes.size());
    for (size_t turn = 0; const NodeId node : sortNodes(source).nodes)
        turns[node] = turn++;
    std::ranges::stable_sort(all, {}, [&](const Watched& each) {
        const NodeId producer = source.values[each.source].producer;
        return producer == noId ? 0 : turns[producer] + 1;
    });
    return all;
}

/// ONNX Runtime frees no value that is watched until the run is over, so each group has runs of its own.
std::vector<std::span<const Watched>> watchGroups(const Graph& graph, std::span<const Watched> all,
                                                  const Tensors& feeds, int64_t maxBytes) {
    std::vector<Dims> sizes;
    int64_t largest = 0;
    for (const Tensor& feed : feeds) {
        sizes.push_back(feed.dims());
        largest = std::max(largest, feed.byteSize());
    }
    const SymbolSizes symbols = symbolSizesAt(inputSpecs(graph), sizes);
    std::vector<std::span<const Watched>> groups;
    size_t first = 0;
    int64_t held = 0;
    for (size_t i = 0; i < all.size(); ++i) {
        const ValueType& type = graph.values[all[i].working].type;
        const std::optional<int64_t> count = type.shape ? elementCountOf(*type.shape).at(symbols) : std::nullopt;
        const int64_t bytes =
            std::min(count ? byteCount(type.element, std::max<int64_t>(*count, 0)) : largest, maxBytes);
        largest = std::max(largest, bytes);
        if (held + bytes > maxBytes) {
            groups.push_back(all.subspan(first, i - first));
            first = i;
            held = 0;
        }
        held += bytes;
    }
    groups.push_back(all.subspan(first));
    return groups;
}

void addSample(ObservedValue& value, const ValueSummary& summary, size_t sample) {
    if ((summary.nans > 0 && value.summary.nans == 0) || (!summary.isFinite() && !value.firstFaultySample))
        value.firstFaultySample = sample;
    value.summary += summary;
}

void watchGroup(Observation& result, Runner& runner, std::span<const Watched> group,
                const std::function<void(size_t sample)>& report) {
    std::map<std::string, size_t> places;
    Taps taps;
    const size_t outputCount = runner.runnable().ports().outputs.size();
    for (const Watched& watched : group) {
        if (!watched.input && !watched.output && places.emplace(watched.tap, outputCount + taps.size()).second)
            taps.push_back(watched.tap);
    }
    runner.rewind();
    for (size_t sample = 0; sample < result.sampleCount; ++sample) {
        report(sample);
        try {
            const Tensors feeds = result.data.sample(sample);
            const std::vector<ValueSummary> summaries = runner.summarise(feeds, taps);
            for (const Watched& watched : group)
                addSample(result.values[watched.source],
                          watched.input ? summaryOf(feeds[*watched.input])
                                        : summaries.at(watched.output ? *watched.output : places.at(watched.tap)),
                          sample);
        } catch (const RunFailure& failure) {
            throw runError(*result.document, failure, result.data.nameOf(sample));
        }
    }
}

Finiteness finitenessOf(const Observation& result, const Node& node) {
    bool readsNan = false;
    bool readsInfinity = false;
    forEachRead(node, [&](ValueId read) {
        readsNan = readsNan || result.values[read].summary.nans > 0;
        readsInfinity = readsInfinity || result.values[read].summary.infinities > 0;
    });
    using enum Finiteness;
    Finiteness worst = NotWatched;
    for (const ValueId output : node.outputs) {
        const ObservedValue* value = result.find({mainGraph, output});
        if (!value)
            continue;
        worst = std::max(worst, Finite);
        if (value->summary.infinities > 0)
            worst = std::max(worst, readsInfinity ? PassesInfinity : MakesInfinity);
        if (value->summary.nans > 0)
            worst = std::max(worst, readsNan ? PassesNan : MakesNan);
    }
    return worst;
}

void findFaults(Observation& result, const std::vector<Watched>& watched) {
    const Graph& source = result.document->source->main();
    for (const Node& node : source.nodes)
        result.nodes.push_back(finitenessOf(result, node));
    for (const Finiteness fault : {Finiteness::MakesNan, Finiteness::MakesInfinity}) {
        for (const Watched& each : watched) {
            const NodeId maker = source.values[each.source].producer;
            if (result.firstFaulty == noId && !each.input && maker != noId && result.nodes[maker] == fault)
                result.firstFaulty = maker;
        }
    }
    for (const Watched& each : watched) {
        if (const ObservedValue& value = result.values[each.source]; each.input && value.firstFaultySample)
            result.warnings << fill(Text::tr("The data for `%1` holds NaNs or infinities, in %2."),
                                    source.values[each.source].name, result.data.nameOf(*value.firstFaultySample));
    }
}

Observation watchValues(const std::shared_ptr<const Document>& document, const ObserveRequest& request,
                        const Progress& progress) {
    LoadedModel model(withAllImages(document, progress), request.data, progress);
    Observation result{model.document(), model.data(), std::clamp<size_t>(request.maxSamples, 1, model.data().size())};
    result.values.resize(document->source->main().values.size());
    const std::vector<Watched> watched = watchedValues(*result.document);
    const auto groups =
        watchGroups(result.document->working.main(), watched, result.data.sample(0), request.watchedBytes);
    const auto runs = static_cast<double>(groups.size() * result.sampleCount);
    for (size_t group = 0; group < groups.size(); ++group) {
        watchGroup(result, model.runner(), groups[group], [&](size_t sample) {
            model.runner().setStage(Text::tr("Running"),
                                    static_cast<double>(group * result.sampleCount + sample) / runs);
        });
    }
    findFaults(result, watched);
    return result;
}

} // namespace

const ObservedValue* Observation::find(ValueRef value) const {
    const bool isWatched =
        value.graph == mainGraph && value.value != noId && values[value.value].summary.type != ElementType::Undefined;
    return isWatched ? &values[value.value] : nullptr;
}

Observation observeModel(const std::shared_ptr<const Document>& document, const ObserveRequest& request,
                         const Progress& progress) {
    const std::shared_ptr<const Document> fed = withInputsOfData(document, request.data, progress);
    Observation result = watchValues(fed, request, progress);
    try {
        result.times = measureNodeTimes(*fed, result.data.sample(0), progress);
    } catch (const RunFailure& failure) {
        result.warnings << fill(Text::tr("The nodes could not be timed: %1."), failure.message());
    }
    return result;
}

Tensor observedElements(const Observation& observation, ValueId value, size_t sample, const Progress& progress) {
    const Document& document = *observation.document;
    const std::vector<Watched> all = watchedValues(document);
    const auto watched = std::ranges::find(all, value, &Watched::source);
    if (watched == all.end())
        return {};
    const Tensors feeds = observation.data.sample(sample);
    if (watched->input)
        return feeds[*watched->input];
    try {
        const std::unique_ptr<Runnable> runnable = runnableOf(document);
        const Taps taps = watched->output ? Taps() : Taps{watched->tap};
        Runner runner(progress);
        runner.load(*runnable, {}, {}, taps);
        const Tensors results = runner.run(feeds, taps);
        return watched->output ? results.at(*watched->output) : results.back();
    } catch (const RunFailure& failure) {
        throw runError(document, failure, observation.data.nameOf(sample));
    }
}

} // namespace opscope
