#include "targets/ask/assignment.h"

#include "ir/traversal.h"
#include "ops/function_body.h"
#include "targets/ask/runtime_words.h"

#include <QSet>

#include <algorithm>

namespace opscope {
namespace {

/// Where the runtime put the nodes of one tag, or the untagged ones of one operator.
struct Placement {
    int64_t taken = 0;
    int64_t left = 0; ///< On the CPU.
    QString op;       ///< The runtime's, which after a fusion is not the file's.
    QString reason;   ///< In the runtime's words, if it has any.

    bool isPresent() const { return taken + left > 0; }
};

bool isOneOf(const Node& node, std::initializer_list<std::string_view> ops) {
    return std::ranges::any_of(ops, [&](std::string_view op) { return node.is(op); });
}

bool isQuantizing(const QString& op) {
    return op == "QuantizeLinear" || op == "DequantizeLinear";
}

class AssignmentReader {
public:
    AssignmentReader(const Document& document, const TaggedModel& tagged, const RuntimeAnswer& answer,
                     const Assessment& predicted)
        : m_document(document), m_working(document.working), m_tagged(tagged), m_predicted(predicted),
          m_byTag(tagged.sources.size()), m_uses(tagged.sources.size()), m_verdicts(m_working), m_became(m_working) {
        place(answer);
        for (GraphId graph = 0; graph < std::ssize(m_working.graphs); ++graph) {
            for (NodeRef ref{graph, 0}; ref.node < std::ssize(m_working.graphs[graph].nodes); ++ref.node)
                m_nodes.push_back(ref);
        }
        for (const NodeRef ref : m_nodes) {
            if (tagged.ofWorking[ref] != noTag)
                ++m_uses[tagged.ofWorking[ref]];
        }
    }

    Judgement judge() && {
        for (const NodeRef ref : m_nodes)
            judgeByTag(ref);
        std::vector<Problem> problems = traceUntagged();
        for (GraphId graph = 0; graph < std::ssize(m_working.graphs); ++graph)
            followFusions(graph);
        std::map<Tag, Verdict> refused;
        for (Tag tag = 0; tag < std::ssize(m_byTag); ++tag) {
            if (m_byTag[tag].left > 0 && !isAboutModelEdge(m_byTag[tag].reason))
                refused[tag] = leftVerdict(m_byTag[tag], tag);
        }
        Judgement judgement = judgementOf(m_document, m_tagged, refused, std::move(m_verdicts));
        judgement.problems = std::move(problems);
        return judgement;
    }

private:
    void place(const RuntimeAnswer& answer) {
        QHash<Tag, QString> taggedReasons;
        QHash<QString, QString> otherReasons; // By name, and for the unnamed nodes of function bodies by operator.
        const auto keyOf = [](const AssignedNode& node) { return node.name.isEmpty() ? ' ' + node.op : node.name; };
        for (const auto& [node, reason] : refusalsInLog(answer.log)) {
            const Tag tag = m_tagged.tagOf(node.name);
            (tag == noTag ? otherReasons[keyOf(node)] : taggedReasons[tag]) = reason;
        }
        const auto add = [&](const AssignedNode& node, bool isTaken) {
            const Tag tag = m_tagged.tagOf(node.name);
            const QString reason = tag == noTag ? otherReasons.value(keyOf(node)) : taggedReasons.value(tag);
            if (tag == noTag && !isTaken && isAboutModelEdge(reason))
                return;
            Placement& placement = tag == noTag ? m_untagged[node.op] : m_byTag[tag];
            ++(isTaken ? placement.taken : placement.left);
            // The Q and DQ that the runtime adds for a node's bias are named after that node.
            if (placement.op.isEmpty() || !isQuantizing(node.op))
                placement.op = node.op;
            if (!isTaken)
                placement.reason = reason;
            m_takesAny = m_takesAny || isTaken;
        };
        QSet<QString> assigned;
        for (const AssignedGroup& group : answer.groups) {
            for (const AssignedNode& node : group.nodes) {
                add(node, group.isTaken);
                if (!group.isTaken)
                    assigned << keyOf(node);
            }
        }
        for (const AssignedNode& node : cpuNodesInLog(answer.log)) {
            const Tag tag = m_tagged.tagOf(node.name);
            const bool isRefused = tag == noTag ? otherReasons.contains(keyOf(node)) : !m_byTag[tag].isPresent();
            if (isRefused && !assigned.contains(keyOf(node)))
                add(node, false);
        }
        for (auto reason = taggedReasons.cbegin(); reason != taggedReasons.cend(); ++reason)
            m_byTag[reason.key()].reason = reason.value();
    }

    Verdict leftVerdict(const Placement& placement, Tag own) const {
        const QString words = readableWords(placement.reason, m_document, m_tagged, own);
        return {words.isEmpty()
                    ? Diagnostic("left-on-cpu", Text::tr("The runtime leaves it on the CPU, and gives no reason."))
                    : Diagnostic("runtime-refuses", fill(Text::tr("The runtime leaves it on the CPU: %1"), words)),
                Status::Unsupported};
    }

    static Verdict untracedVerdict(const QString& op) {
        return {{{"answer-untraced", op},
                 fill(Text::tr("The runtime leaves some `%1` nodes on the CPU, and its answer does not tell whether "
                               "this node became one of them."),
                      op)},
                Status::Unknown};
    }

    /// A Q that reads a model's input, or a DQ that gives its output, of a provider that leaves these to the CPU.
    static Verdict edgeVerdict() {
        return {{"quantizes-port", Text::tr("It converts an input or output of the model, which the runtime does on "
                                            "the CPU by default.")},
                Status::Supported,
                Disposition::Fused};
    }

    bool hasHalfPrecision(NodeRef ref) const {
        const Node& node = m_working.node(ref);
        const auto isHalf = [&](ValueId id) {
            return id != noId && m_working.value({ref.graph, id}).type.element == ElementType::Float16;
        };
        return std::ranges::any_of(node.inputs, isHalf) || std::ranges::any_of(node.outputs, isHalf);
    }

    bool isDropped(NodeRef ref) const {
        const Node& node = m_working.node(ref);
        return isFolded(m_working.graphs[ref.graph], node) || isOneOf(node, {"Identity", "Dropout"}) ||
               (!node.origin.empty() && m_predicted.verdicts[node.origin.front()].disposition == Disposition::Folded);
    }

    void judgeByTag(NodeRef ref) {
        const Tag tag = m_tagged.ofWorking[ref];
        const Placement placement = tag == noTag ? Placement() : m_byTag[tag];
        Verdict& verdict = m_verdicts[ref];
        m_became[ref] = placement.op;
        if (placement.left > 0 && isAboutModelEdge(placement.reason))
            verdict = edgeVerdict();
        else if (placement.left > 0 && placement.taken > 0 && m_uses[tag] > 1) // A function's node, at several calls.
            verdict = untracedVerdict(placement.op);
        else if (placement.left > 0 || (placement.taken == 0 && isLeftUnlisted(ref)))
            verdict = leftVerdict(placement, tag);
        else if (placement.taken == 0)
            verdict.disposition = isDropped(ref) ? Disposition::Folded : Disposition::Fused;
    }

    /// With every node on the CPU, not even the log lists those of half precision.
    bool isLeftUnlisted(NodeRef ref) const { return !m_takesAny && !isDropped(ref) && hasHalfPrecision(ref); }

    bool isGone(NodeRef ref) const {
        return m_became[ref].isEmpty() && m_verdicts[ref].disposition == Disposition::Fused;
    }

    /// The operators of the untagged nodes that ONNX Runtime may have made of one that is gone.
    QStringList successorsOf(NodeRef ref) const {
        const Node& node = m_working.node(ref);
        // The optimiser for layouts makes each Transpose anew, and the nodes of a decided If lose their names.
        const bool isInlined = node.origin.size() > 1 && m_document.source->node(node.origin[1]).is("If");
        if (node.is("Transpose") || (isInlined && m_untagged.contains(toText(node.op))))
            return {toText(node.op)};
        if (node.is("Erf"))
            return {"Gelu"};
        QStringList ops;
        if (const std::optional<Graph> body = expandFunctionBody(m_working.graphs[ref.graph], node)) {
            for (const Node& inner : body->nodes) {
                if (!isFolded(*body, inner))
                    ops << (inner.is("CastLike") ? "Cast" : toText(inner.op));
            }
        }
        return ops;
    }

    /// Untagged nodes are told apart by their operators only. Those on the CPU that no node of the file accounts for
    /// are problems of the model.
    std::vector<Problem> traceUntagged() {
        std::map<QString, std::vector<NodeRef>> owners;
        for (const NodeRef ref : m_untagged.empty() ? std::span<const NodeRef>() : m_nodes) {
            for (const QString& op : isGone(ref) ? successorsOf(ref) : QStringList())
                owners[op].push_back(ref);
        }
        std::vector<Problem> problems;
        for (const auto& [op, placement] : m_untagged) {
            const std::vector<NodeRef>& nodes = owners[op];
            const bool isClear = placement.left == 0 || (placement.taken == 0 && placement.left >= std::ssize(nodes));
            if (placement.left > 0 && (nodes.empty() || (!isClear && op == "Transpose")))
                problems.push_back(addedNodesProblem(op, placement));
            else if (placement.left > 0 || op != "Transpose") // One of the file's may have cancelled out.
                std::ranges::for_each(nodes, [&, op = op](NodeRef ref) { takeUntagged(ref, op, isClear); });
        }
        return problems;
    }

    void takeUntagged(NodeRef ref, const QString& op, bool isClear) {
        const Placement& placement = m_untagged.at(op);
        Verdict verdict = placement.left == 0 ? Verdict()
                          : isClear           ? leftVerdict(placement, noTag)
                                              : untracedVerdict(op);
        if (verdict.status == Status::Unsupported && op != toText(m_working.node(ref).op))
            verdict = {verdict.within(op == "Gelu" ? Text::tr("As the ONNX operator `%1`: %2")
                                                   : Text::tr("Its body has a `%1`: %2"),
                                      op),
                       verdict.status};
        if (verdict.status >= m_verdicts[ref].status)
            m_verdicts[ref] = std::move(verdict);
        m_became[ref] = op == "Gelu" ? op : toText(m_working.node(ref).op);
    }

    Problem addedNodesProblem(const QString& op, const Placement& placement) const {
        const QString said = fill(Text::tr("The runtime adds `%1` nodes of its own, and leaves %2 of them on the CPU."),
                                  op, placement.left);
        return {{"added-nodes-on-cpu", op},
                (said + ' ' + readableWords(placement.reason, m_document, m_tagged)).trimmed()};
    }

    /// A node that was merged into a neighbour is on the CPU if that is. The runtime's basic fusions merge the Add, Mul
    /// or BatchNormalization after a node, a Pad or an activation before one, and all that leads up to a normalization
    /// or a Gelu.
    void followFusions(GraphId id) {
        const Graph& graph = m_working.graphs[id];
        const auto isChanged = [&](NodeId node) {
            const QString& op = m_became[{id, node}];
            return !op.isEmpty() && op != toText(graph.nodes[node].op);
        };
        const auto forEachProducer = [&](NodeId node, const auto& visit) {
            forEachRead(graph.nodes[node], [&](ValueId value) {
                if (graph.values[value].producer != noId)
                    visit(graph.values[value].producer);
            });
        };
        for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
            forEachProducer(node, [&](NodeId producer) {
                if (isOneOf(graph.nodes[node], {"Add", "BatchNormalization", "Mul", "Sum"}) &&
                    (graph.nodes[producer].is("Conv") || isChanged(producer)))
                    merge({id, node}, {id, producer});
            });
        }
        for (NodeId node = std::ssize(graph.nodes) - 1; node >= 0; --node) {
            const QString op = m_became[{id, node}];
            const bool takesAll = isChanged(node) && (op == "Gelu" || op.endsWith("Normalization"));
            forEachProducer(node, [&](NodeId producer) {
                if (takesAll || isOneOf(graph.nodes[producer], {"Clip", "Pad", "Relu"}))
                    merge({id, producer}, {id, node});
            });
        }
    }

    void merge(NodeRef ref, NodeRef into) {
        if (!isGone(ref) || m_became[into].isEmpty())
            return;
        m_became[ref] = m_became[into];
        if (m_verdicts[into].status == Status::Unsupported)
            m_verdicts[ref] = {
                {{"merged-on-cpu", m_became[ref]},
                 fill(Text::tr("The runtime merges it into a `%1`, and leaves that on the CPU."), m_became[ref])},
                Status::Unsupported};
    }

    const Document& m_document;
    const Model& m_working;
    const TaggedModel& m_tagged;
    const Assessment& m_predicted;
    std::vector<NodeRef> m_nodes; ///< All the working ones.
    std::vector<Placement> m_byTag;
    std::vector<int64_t> m_uses; ///< By tag: how many working nodes have it.
    std::map<QString, Placement> m_untagged;
    bool m_takesAny = false;
    NodeTable<Verdict> m_verdicts;
    NodeTable<QString> m_became; ///< The operator of the runtime's node that a working node is, or is part of.
};

} // namespace

Judgement judgeByAssignment(const Document& document, const TaggedModel& tagged, const RuntimeAnswer& answer,
                            const Assessment& predicted) {
    return AssignmentReader(document, tagged, answer, predicted).judge();
}

} // namespace opscope
