#include "formats/tflite/delegates/delegation.h"

#include "formats/tflite/delegates/arena.h"
#include "formats/tflite/delegates/file_faults.h"
#include "formats/tflite/delegates/placement.h"
#include "targets/profile/kernel_check.h"
#include "targets/rules/check.h"

#include <algorithm>

namespace opscope::tflite {
namespace {

/// Most kernels check their types when they are prepared. These do so only when they run.
bool failsToPrepare(const Node& node, const Verdict& ofKernel) {
    static const std::set<std::string_view> late = {
        "ADD_N", "DIV",        "ELU", "EXP",  "GREATER", "GREATER_EQUAL", "HARD_SWISH", "LEAKY_RELU",
        "LESS",  "LESS_EQUAL", "NEG", "RELU", "RELU6",   "RELU_N1_TO_1",  "SIGN",       "SQUARED_DIFFERENCE",
        "SUB",   "TOPK_V2"};
    return rules::failsLoad(ofKernel) || (ofKernel.cause().code == "type-not-supported" && !late.contains(node.op));
}

class Delegator {
public:
    Delegator(const Model& model, Delegate delegate, const Progress& progress, const InferredDims& inferred)
        : m_model(model), m_delegate(delegate), m_progress(progress), m_inferred(inferred),
          m_result{NodeTable<Verdict>(model)} {}

    Delegation judge() {
        for (GraphId id = 0; id < std::ssize(m_model.graphs); ++id) {
            Verdicts verdicts = judgeGraph(id);
            if (id == mainGraph)
                m_result.partitions = partitionsOf(m_model.main(), verdicts);
            for (NodeId node = 0; node < std::ssize(verdicts); ++node)
                m_result.verdicts[{id, node}] = std::move(verdicts[node]);
        }
        std::ranges::move(loadProblems(*profileOf(m_delegate), m_model, m_result.verdicts),
                          std::back_inserter(m_result.problems));
        addFileFaults(m_model, m_delegate, m_result);
        for (GraphId id = 0; id < std::ssize(m_model.graphs); ++id) {
            for (NodeRef ref{id, 0}; ref.node < std::ssize(m_model.graphs[id].nodes); ++ref.node)
                settle(ref);
        }
        for (std::vector<NodeId>& partition : m_result.partitions)
            std::erase_if(partition, [this](NodeId id) { return m_result.verdicts[{mainGraph, id}].blocks(); });
        std::erase(m_result.partitions, std::vector<NodeId>());
        if (m_delegate == Delegate::Micro && m_unrunnable.empty())
            m_result.arenaBytes = estimateArena(m_model);
        return std::move(m_result);
    }

private:
    bool fallsBack() const { return m_delegate != Delegate::None && m_delegate != Delegate::Micro; }

    Verdicts judgeGraph(GraphId id) {
        SeenGraph seen(m_model, id);
        if (m_delegate == Delegate::Micro)
            return judgeForMicro(seen, id);
        if (m_delegate >= Delegate::EthosU55) {
            Verdicts verdicts = placeOnEthos(seen, m_model.graphs[id], m_delegate, m_progress);
            if (!std::ranges::all_of(verdicts, isClaimed))
                requireKernels(seen.graph, Delegate::Micro, seen.check(Delegate::Micro, m_progress), verdicts);
            return verdicts;
        }
        // XNNPACK chooses by the shapes in the file. The kernels and the GPU go by those that LiteRT infers.
        const Verdicts ofXnnpack = m_delegate == Delegate::Gpu ? Verdicts() : placeOnXnnpack(seen, m_progress);
        fillMissingShapes(seen.graph, id);
        Verdicts kernels = seen.check(Delegate::None, m_progress);
        if (m_delegate == Delegate::None)
            return withXnnpack(std::move(kernels), ofXnnpack);
        Verdicts verdicts = m_delegate == Delegate::Gpu ? placeOnGpu(seen, m_progress) : ofXnnpack;
        requireKernels(seen.graph, Delegate::None, kernels, verdicts);
        return verdicts;
    }

    void fillMissingShapes(Graph& graph, GraphId id) const {
        for (ValueId value = 0; m_inferred && value < std::ssize(graph.values); ++value) {
            const ValueType& stated = m_model.value({id, value}).type;
            if (const auto dims = stated.shape || stated.other ? std::nullopt : m_inferred({id, value}))
                graph.values[value].type = ValueType::tensor(stated.element, *dims);
        }
    }

    /// An app gets XNNPACK unless it turns that off, so a file has to run both ways.
    static Verdicts withXnnpack(Verdicts kernels, const Verdicts& ofXnnpack) {
        for (size_t id = 0; id < kernels.size(); ++id) {
            if (kernels[id].blocks() && !ofXnnpack[id].blocks())
                kernels[id].reason += ' ' + Text::tr("XNNPACK takes it, so it may run while that is on.");
            else if (!kernels[id].blocks() && ofXnnpack[id].blocks() && isClaimed(ofXnnpack[id]))
                kernels[id] = ofXnnpack[id];
        }
        return kernels;
    }

    Verdicts judgeForMicro(const SeenGraph& seen, GraphId id) {
        Verdicts verdicts = seen.check(Delegate::Micro, m_progress);
        for (NodeId node = 0; node < std::ssize(verdicts); ++node) {
            const Node& own = seen.graph.nodes[node];
            if (!verdicts[node].blocks())
                flagStaleShapes(seen.graph, {id, node}, verdicts[node]);
            if (!isClaimed(verdicts[node]) && m_unrunnable.insert(own.op).second && !isUnconverted(own))
                m_result.problems.emplace_back(
                    Cause("no-fallback", own.op),
                    fill(Text::tr("TFLite Micro has no fallback: it cannot run a `%1` here, and so not the model."),
                         own.op),
                    Text::tr("Mend that node first."));
        }
        return verdicts;
    }

    /// Micro infers no shapes.
    void flagStaleShapes(const Graph& graph, NodeRef ref, Verdict& verdict) const {
        const ValueId result = graph.nodes[ref.node].output(0);
        const std::optional<Dims> real = m_inferred && result != noId ? m_inferred({ref.graph, result}) : std::nullopt;
        const std::optional<Dims> stated = real ? graph.values[result].type.dims() : std::nullopt;
        if (!stated || elementCount(*real) == elementCount(*stated))
            return;
        verdict =
            refusal("shape-stale",
                    fill(Text::tr("The file gives its result the shape %1, which TFLite Micro trusts, but it is %2."),
                         graph.values[result].type.shapeText(), ValueType::tensor({}, *real).shapeText()),
                    Text::tr("Convert the model with fixed input shapes."));
        rules::addWrongResult(verdict);
    }

    /// What a delegate leaves must run on the CPU. LiteRT prepares its kernels for every node before it asks the GPU.
    void requireKernels(const Graph& graph, Delegate host, const Verdicts& kernels, const Verdicts& verdicts) {
        for (NodeId id = 0; id < std::ssize(kernels); ++id) {
            const Node& node = graph.nodes[id];
            const Verdict& kernel = kernels[id];
            const bool stopsLoad =
                host == Delegate::None && (kernel.cause().code == "version-not-supported" ||
                                           (m_delegate == Delegate::Gpu && failsToPrepare(node, kernel)));
            const bool isNeeded = stopsLoad || !isClaimed(verdicts[id]);
            if (kernel.status != Status::Unsupported || !isNeeded || isUnconverted(node) ||
                !m_unrunnable.insert(node.op).second)
                continue;
            Problem problem({"no-kernel", node.op},
                            fill(Text::tr("%1 is needed for the `%2` `%3`, and cannot run it: %4"),
                                 profileOf(host)->name, node.op, node.name, kernel.reason));
            problem.setRemedies({kernel.remedies().begin(), kernel.remedies().end()});
            m_result.problems.push_back(std::move(problem));
        }
    }

    void settle(NodeRef ref) {
        Verdict& verdict = m_result.verdicts[ref];
        // The delegate does take the node. That its result is wrong is a problem of the model.
        if (fallsBack() && rules::miscomputes(verdict))
            verdict.status = Status::Partial;
        if (verdict.blocks())
            return;
        for (const GraphId called : m_model.node(ref).subgraphs()) {
            for (NodeRef inner{called, 0}; inner.node < std::ssize(m_model.graphs[called].nodes); ++inner.node) {
                Verdict& own = m_result.verdicts[inner];
                if (fallsBack()) // It has a kernel of its own for the composite, and does not look inside.
                    own = {.disposition = Disposition::Fused};
                else if (own.status > verdict.status)
                    verdict = {own.within(Text::tr("Its subgraph has a `%1`: %2"), toText(m_model.node(inner).op)),
                               own.status};
            }
        }
    }

    const Model& m_model;
    Delegate m_delegate;
    const Progress& m_progress;
    const InferredDims& m_inferred;
    Delegation m_result;
    std::set<std::string> m_unrunnable; ///< The operators that a problem has named.
};

} // namespace

Delegation delegate(const Model& model, Delegate delegate, const Progress& progress, const InferredDims& inferred) {
    return Delegator(model, delegate, progress, inferred).judge();
}

} // namespace opscope::tflite
