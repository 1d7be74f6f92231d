#include "run/node_times.h"

#include "base/staging.h"
#include "ir/traversal.h"
#include "onnx/ir_versions.h"
#include "run/runnable_document.h"
#include "run/runner.h"

#include <QDir>
#include <QElapsedTimer>
#include <QRegularExpression>

#include <algorithm>

namespace opscope {
namespace {

constexpr int maxTimedRuns = 7;
constexpr int64_t enoughTimedMilliseconds = 2000;
/// The profiler keeps a million events, and each takes about a kilobyte.
constexpr int64_t maxTimedEvents = 300'000;

struct KernelEvent {
    NodeRef node; ///< Invalid for one that ONNX Runtime made itself.
    double start = 0;
    double duration = 0;
};

using KernelEvents = std::vector<KernelEvent>;

/// By run. The file has an event to a line, and is no valid JSON if a name in the model holds a quote.
std::vector<KernelEvents> kernelEventsIn(QIODevice& profile, const Model& working) {
    static const QRegularExpression event(
        R"re(^\{"cat" *: *"(\w+)".*?"dur" *: *(\d+), *"ts" *: *(\d+).*?"name" *: *"(?:node:(\d+):(\d+)_kernel_time"|(model_run")|.*?_kernel_time"))re");
    std::vector<KernelEvents> runs;
    KernelEvents events;
    while (!profile.atEnd()) {
        const QRegularExpressionMatch fields = event.match(QString::fromUtf8(profile.readLine()));
        if (fields.hasCaptured(6)) {
            runs.push_back(std::exchange(events, {}));
        } else if (fields.captured(1) == "Node") {
            const NodeRef ref{fields.captured(4).toInt(), fields.captured(5).toInt()};
            const bool isOurs = fields.hasCaptured(4) && ref.graph < std::ssize(working.graphs) &&
                                ref.node < std::ssize(working.graphs[ref.graph].nodes);
            const KernelEvent own{isOurs ? ref : NodeRef(), fields.captured(3).toDouble(),
                                  fields.captured(2).toDouble()};
            // A loop is noted at its end, and its time includes that of the kernels within it.
            if (isOurs && ref.graph == mainGraph && !working.node(ref).subgraphs().empty()) {
                const auto inner = std::ranges::find_if(events.rbegin(), events.rend(), [&](const KernelEvent& each) {
                    return each.start < own.start || (each.node.isValid() && each.node.graph == mainGraph);
                });
                events.erase(std::remove_if(inner.base(), events.end(),
                                            [](const KernelEvent& each) { return !each.node.isValid(); }),
                             events.end());
            }
            events.push_back(own);
        }
    }
    return runs;
}

/// ONNX Runtime replaces an operator that it has no kernel for, such as HardSwish, by nameless nodes, and puts casts
/// around 16-bit ones. It runs producers just before their first reader, so the neighbours in time tell whose they are.
class RunTracer {
public:
    RunTracer(const Model& working, const KernelEvents& events)
        : m_graph(working.main()), m_times(working), m_isSettled(m_graph.nodes.size()), m_readers(readersOf(m_graph)) {
        for (NodeId id = 0; id < std::ssize(m_graph.nodes); ++id)
            m_isSettled[id] = isFolded(m_graph, m_graph.nodes[id]);
        for (const KernelEvent& event : events) {
            if (event.node.isValid() && event.node.graph == mainGraph)
                m_isSettled[event.node.node] = true;
        }
        for (const KernelEvent& event : events) {
            if (!event.node.isValid()) {
                m_nameless += event.duration;
                continue;
            }
            m_times[event.node] += event.duration;
            if (event.node.graph == mainGraph)
                shareOut(m_graph.nodes[event.node.node].inputs, event.node.node);
        }
        shareOut(m_graph.outputs, noId);
    }

    const NodeTable<double>& times() const { return m_times; }

private:
    /// The nodes without a time that the values come from, directly or through their like.
    std::vector<NodeId> takeMakersOf(std::vector<ValueId> values) {
        std::vector<NodeId> makers;
        while (!values.empty()) {
            const NodeId maker = values.back() == noId ? noId : m_graph.values[values.back()].producer;
            values.pop_back();
            if (maker == noId || m_isSettled[maker])
                continue;
            m_isSettled[maker] = true;
            makers.push_back(maker);
            forEachRead(m_graph.nodes[maker], [&](ValueId read) { values.push_back(read); });
        }
        return makers;
    }

    /// Gives out the nameless time before the node `next`, which reads `values`.
    void shareOut(const std::vector<ValueId>& values, NodeId next) {
        const NodeId previous = std::exchange(m_previous, next);
        if (m_nameless == 0)
            return;
        std::vector<NodeId> owners = takeMakersOf(values);
        const ValueId last = previous == noId ? noId : m_graph.nodes[previous].output(0);
        for (size_t i = 0; owners.empty() && last != noId && i < m_readers[last].size(); ++i)
            owners = takeMakersOf({m_graph.nodes[m_readers[last][i]].output(0)});
        if (owners.empty() && std::max(next, previous) != noId)
            owners = {next == noId ? previous : next};
        for (const NodeId owner : owners)
            m_times[{mainGraph, owner}] += m_nameless / static_cast<double>(owners.size());
        m_nameless = 0;
    }

    const Graph& m_graph;
    NodeTable<double> m_times;
    std::vector<bool> m_isSettled; ///< By node: it has its time, or is to have none.
    std::vector<std::vector<NodeId>> m_readers;
    double m_nameless = 0;
    NodeId m_previous = noId;
};

/// Nodes of one source graph that became one share its time. Those that the holder stands for have it already.
void addToOrigins(NodeTimes& times, const Model& working, NodeRef ref, double time) {
    const NodeRef holder = working.graphs[ref.graph].parent;
    const Origin& origin = working.node(ref).origin;
    for (const NodeRef source : origin) {
        if (!holder.isValid() || std::ranges::count(working.node(holder).origin, source) == 0)
            times.ofNode[source] +=
                time / static_cast<double>(std::ranges::count(origin, source.graph, &NodeRef::graph));
    }
    times.total += holder.isValid() ? 0 : time;
}

} // namespace

NodeTimes readNodeTimes(const Document& document, QIODevice& profile) {
    const Model& working = document.working;
    const std::vector<KernelEvents> runs = kernelEventsIn(profile, working);
    if (runs.empty())
        throw RunFailure(Text::tr("the profiler noted no whole run"));
    std::vector<NodeTable<double>> byRun;
    for (size_t run = runs.size() > 1 ? 1 : 0; run < runs.size(); ++run)
        byRun.push_back(RunTracer(working, runs[run]).times());
    NodeTimes times{NodeTable<double>(*document.source)};
    std::vector<double> tried(byRun.size());
    for (GraphId id = 0; id < std::ssize(working.graphs); ++id) {
        for (NodeRef ref{id, 0}; ref.node < std::ssize(working.graphs[id].nodes); ++ref.node) {
            std::ranges::transform(byRun, tried.begin(), [&](const NodeTable<double>& run) { return run[ref]; });
            std::ranges::sort(tried);
            if (!isFolded(working.graphs[id], working.node(ref)))
                addToOrigins(times, working, ref, tried[(tried.size() - 1) / 2]);
        }
    }
    return times;
}

NodeTimes measureNodeTimes(const Document& document, const Tensors& feeds, const Progress& progress) {
    Model named = document.working;
    named.formatVersion = std::max(named.formatVersion, firstIrWithFreeInitializers);
    int64_t nodeCount = 1;
    for (size_t graph = 0; graph < named.graphs.size(); ++graph) {
        for (size_t index = 0; Node& node : named.graphs[graph].nodes)
            node.name = "node:" + std::to_string(graph) + ':' + std::to_string(index++);
        nodeCount += std::ssize(named.graphs[graph].nodes);
    }
    const StagingFolder folder(QDir::tempPath(), QDir::tempPath());
    const RunnableDocument runnable(document);
    const QString stage = Text::tr("Timing the nodes");
    Runner runner(progress);
    runner.setStage(stage, 0);
    runner.load(runnable, {.profilePrefix = QFile::encodeName(folder.filePath("profile")).toStdString()},
                std::move(named));
    runner.run(feeds);
    QElapsedTimer clock;
    clock.start();
    const int64_t runs = std::clamp<int64_t>(maxTimedEvents / nodeCount - 1, 1, maxTimedRuns);
    for (int64_t run = 0; run < runs && clock.elapsed() < enoughTimedMilliseconds; ++run) {
        runner.setStage(stage, static_cast<double>(run + 1) / static_cast<double>(runs + 1));
        runner.run(feeds);
    }
    QFile profile(runner.endProfile());
    if (!profile.open(QIODevice::ReadOnly))
        throw RunFailure(Text::tr("the profiler noted no whole run"));
    return readNodeTimes(document, profile);
}

} // namespace opscope
