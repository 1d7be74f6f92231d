#include "targets/causes.h"

#include "targets/open_shapes.h"

#include <algorithm>
#include <set>

namespace opscope {
namespace {

constexpr size_t maxExamples = 3;
/// Of so few reasons, one that is like another is shown too: counting it would take as much room.
constexpr size_t maxShownWhole = 2;
constexpr qsizetype maxOperatorsNamed = 8;
/// A type that so many operators refuse is a matter of the model.
constexpr size_t fewestOperatorsOfType = 3;

/// What lies behind findings that may differ in operator and in code.
enum class Root : uint8_t {
    Own,
    OpenSizes,
    UnknownShapes,
    PerChannel,
    Quantization,
    Opset,
    NotConstant,
    Type,
    Consequence
};

/// The root, and what else the findings of one group agree in.
using GroupKey = std::tuple<Root, std::string, Status, Cause, QString>;

bool isAmong(const QString& code, std::initializer_list<const char*> codes) {
    return std::ranges::any_of(codes, [&](const char* each) { return code == QLatin1String(each); });
}

bool givesSizes(const Remedy& remedy) {
    return !remedy.means.empty() && (remedy.means.front() == Means::Shape || remedy.means.front() == Means::Size);
}

/// A node's further findings have their codes among the values of the first, and no other value has a hyphen.
bool hasFurtherCodes(const Cause& cause) {
    return std::ranges::any_of(cause.values, [](const QString& value) { return value.contains('-'); });
}

std::optional<GroupKey> keyOfSizes(const Diagnostic& finding) {
    const QString& code = finding.cause().code;
    if (code != openSizesCode &&
        !isAmong(code, {"shape-unknown", "not-static", "type-unknown", "port-not-static", "awaits-input-sizes"}))
        return std::nullopt;
    // The advice names the root: the inputs, or the node from which on a size is not known.
    QString advice;
    for (const Remedy& remedy : finding.remedies())
        advice += givesSizes(remedy) ? QString() : remedy.sentence;
    const bool isOfInputs = std::ranges::any_of(finding.remedies(), givesSizes);
    if (!isOfInputs && advice.isEmpty())
        return std::nullopt;
    return GroupKey{isOfInputs ? Root::OpenSizes : Root::UnknownShapes, {}, Status::Unsupported, {}, advice};
}

bool isQuantizer(const std::string& op) {
    return op == "QuantizeLinear" || op == "DequantizeLinear";
}

bool hasScaleForEachChannel(const Document& document, GraphId graph, const Node& node) {
    const ValueId scale = isQuantizer(node.op) ? node.input(1) : node.op.starts_with("QLinear") ? node.input(4) : noId;
    const Tensor* scales = scale == noId ? nullptr : document.constantOf({graph, scale});
    const auto* block = node.find<int64_t>("block_size");
    return scales && scales->count() > 1 && (!block || *block == 0);
}

/// Whether the node quantizes by channel, or reads what is so quantized.
bool isPerChannel(const Document& document, NodeRef ref) {
    const Graph& graph = document.source->graphs[ref.graph];
    const auto isSoQuantized = [&](ValueId id) {
        if (id == noId)
            return false;
        const Value& value = graph.values[id];
        return (value.quantization && value.quantization->scales.size() > 1) ||
               (value.producer != noId && graph.nodes[value.producer].op == "DequantizeLinear" &&
                hasScaleForEachChannel(document, ref.graph, graph.nodes[value.producer]));
    };
    return hasScaleForEachChannel(document, ref.graph, graph.nodes[ref.node]) ||
           std::ranges::any_of(graph.nodes[ref.node].inputs, isSoQuantized);
}

/// A profile's rule on the number of scales has the code of any rule on a size, and is known by its remedy.
bool wantsOneScale(const Verdict& verdict) {
    return isAmong(verdict.cause().code,
                   {"quantization-not-supported", "constant-not-quantized", "not-per-tensor", "operand-per-channel"}) ||
           verdict.remedy().contains("`per_channel=False`");
}

/// Empty unless the finding is about an element type and nothing else.
QString refusedType(const Verdict& verdict) {
    const Cause& cause = verdict.cause();
    if (cause.values.isEmpty() || hasFurtherCodes(cause))
        return {};
    if (cause.code == "cast-not-supported" && cause.values.size() == 2)
        return cause.values.front();
    return cause.code == "type-not-supported" ? cause.values.back() : QString();
}

/// Other than `Own` for what is set for a model as a whole, so that one remedy mends every operator that it is given
/// for.
Root modelWideRootOf(const Finding& finding) {
    const QString& code = finding.verdict.cause().code;
    const std::span<const Remedy> remedies = finding.verdict.remedies();
    if (isAmong(code, {outsidePartitionCode, "partition-dropped", "after-stop", "no-fallback"}))
        return Root::Consequence;
    if (code.contains("quantiz") || isQuantizer(finding.op))
        return Root::Quantization;
    if (code == "version-not-supported")
        return Root::Opset;
    const bool isLeftToFix = remedies.size() == 1 && remedies.front().means == std::vector{Means::Fix};
    return code == "not-constant" && isLeftToFix ? Root::NotConstant : Root::Own;
}

class CauseGrouper {
public:
    CauseGrouper(const Document& document, const Assessment& assessment)
        : m_document(document), m_assessment(assessment) {
        for (const Finding& finding : assessment.findings) {
            m_operatorsOfType[refusedType(finding.verdict)].insert(finding.op);
            if (!isQuantizer(finding.op))
                m_leaders.try_emplace({toText(finding.op), finding.verdict.status, finding.verdict.cause()}, &finding);
        }
        m_operatorsOfType[{}].clear();
    }

    std::vector<CauseGroup> run() {
        for (const Problem& problem : m_assessment.problems)
            groupOf(keyOf(problem), problem, Status::Unsupported).problems.push_back(&problem);
        std::vector<std::pair<const Finding*, const Finding*>> followers;
        for (const Finding& finding : m_assessment.findings) {
            if (const Finding* leader = leaderOf(finding)) {
                followers.emplace_back(&finding, leader);
                continue;
            }
            CauseGroup& group = groupOf(keyOf(finding), finding.verdict, finding.verdict.status);
            group.findings.push_back(&finding);
            group.nodes.insert(group.nodes.end(), finding.nodes.begin(), finding.nodes.end());
            group.ownNodes = group.nodes.size();
        }
        for (const auto& [finding, leader] : followers) {
            CauseGroup& group = m_groups[m_places.at(keyOf(*leader))];
            group.followers.push_back(finding);
            group.nodes.insert(group.nodes.end(), finding->nodes.begin(), finding->nodes.end());
        }
        for (const auto& [key, place] : m_places)
            name(m_groups[place], key);
        std::ranges::stable_partition(m_groups, [](const CauseGroup& group) {
            return group.findings.empty() || modelWideRootOf(*group.findings.front()) != Root::Consequence;
        });
        return std::move(m_groups);
    }

private:
    /// A quantizer that is one unit with a refused node has that node's cause, with its operator as the first value.
    const Finding* leaderOf(const Finding& finding) const {
        Cause cause = finding.verdict.cause();
        if (!isQuantizer(finding.op) || cause.values.isEmpty())
            return nullptr;
        const QString op = cause.values.takeFirst();
        const auto leader = m_leaders.find({op, finding.verdict.status, cause});
        return leader == m_leaders.end() ? nullptr : leader->second;
    }

    static GroupKey keyOf(const Problem& problem) {
        Cause cause = problem.cause();
        cause.values.removeAll("input");
        cause.values.removeAll("output");
        return keyOfSizes(problem).value_or(GroupKey{Root::Own, {}, Status::Unsupported, cause, problem.remedy()});
    }

    GroupKey keyOf(const Finding& finding) {
        const Verdict& verdict = finding.verdict;
        if (const std::optional<GroupKey> key = verdict.blocks() ? keyOfSizes(verdict) : std::nullopt)
            return *key;
        if (wantsOneScale(verdict) && isPerChannel(m_document, finding.nodes.front()))
            return {Root::PerChannel, {}, verdict.status, {}, {}};
        if (const QString type = refusedType(verdict); m_operatorsOfType[type].size() >= fewestOperatorsOfType) {
            // Advice names each operator's own operand, but what Opscope offers must hold for every node of a group.
            QString offers;
            for (const Remedy& remedy : verdict.remedies())
                offers += remedy.means.empty() ? QString() : remedy.sentence;
            return {Root::Type, {}, verdict.status, {"type-not-supported", type}, offers};
        }
        if (const Root root = modelWideRootOf(finding); root != Root::Own)
            return {root, {}, verdict.status, {"", verdict.cause().code}, verdict.remedy()};
        return {Root::Own, finding.op, verdict.status, verdict.cause(), verdict.remedy()};
    }

    CauseGroup& groupOf(const GroupKey& key, const Diagnostic& finding, Status status) {
        const auto [place, isNew] = m_places.try_emplace(key, m_groups.size());
        if (isNew)
            return m_groups.emplace_back(CauseGroup{.status = status, .diagnostic = finding});
        CauseGroup& group = m_groups[place->second];
        if (std::get<Root>(key) == Root::PerChannel) {
            std::vector<Remedy> remedies(group.diagnostic.remedies().begin(), group.diagnostic.remedies().end());
            for (const Remedy& remedy : finding.remedies()) {
                if (std::ranges::find(remedies, remedy) == remedies.end())
                    remedies.push_back(remedy);
            }
            group.diagnostic.setRemedies(std::move(remedies));
        }
        return group;
    }

    void name(CauseGroup& group, const GroupKey& key) const {
        const auto operatorOr = [&](const QString& subject) {
            const std::string& op = group.findings.front()->op;
            const auto isAlike = [&](const Finding* finding) { return finding->op == op; };
            return std::ranges::all_of(group.findings, isAlike) ? toText(op) : subject;
        };
        switch (std::get<Root>(key)) {
        case Root::Own:
            group.subject =
                group.findings.empty() ? Text::tr("The model as a whole") : toText(group.findings.front()->op);
            break;
        case Root::OpenSizes:
            group.subject = Text::tr("Open sizes");
            break;
        case Root::UnknownShapes:
            group.subject = Text::tr("Unknown shapes");
            break;
        case Root::PerChannel:
            group.subject = Text::tr("Per-channel quantization");
            group.summary = fill(Text::tr("These nodes are quantized per-channel, with a scale for each channel, and "
                                          "%1 does not take them so."),
                                 m_assessment.target.name);
            break;
        case Root::Quantization:
            group.subject = operatorOr(Text::tr("Quantization"));
            break;
        case Root::Opset:
            group.subject = operatorOr(Text::tr("The opset"));
            break;
        case Root::NotConstant:
            group.subject = operatorOr(Text::tr("Inputs that are not constant"));
            break;
        case Root::Consequence:
            group.subject = Text::tr("Held back by other nodes");
            break;
        case Root::Type:
            group.subject = fill(Text::tr("The type %1"), std::get<Cause>(key).values.front());
            break;
        }
    }

    const Document& m_document;
    const Assessment& m_assessment;
    std::map<QString, std::set<std::string_view>> m_operatorsOfType;
    std::map<std::tuple<QString, Status, Cause>, const Finding*> m_leaders;
    std::map<GroupKey, size_t> m_places;
    std::vector<CauseGroup> m_groups;
};

} // namespace

QString CauseGroup::heading() const {
    return ownNodes < 2 ? subject : fill("%1 (%2)", subject, ownNodes);
}

QString CauseGroup::followersText() const {
    return followers.empty() ? QString()
                             : fill(Text::tr("Nodes that quantize or dequantize for them, and share the verdict: %1."),
                                    nodes.size() - ownNodes);
}

QStringList CauseGroup::reasons() const {
    QStringList lines(summary.isEmpty() ? 0 : 1, summary);
    const bool areFew = problems.size() + findings.size() <= maxShownWhole;
    std::set<QString> codes;
    std::set<QString> all;
    size_t shown = 0;
    const auto add = [&](const Diagnostic& finding, const QString& op) {
        const bool isNew = all.insert(finding.reason).second;
        if (!isNew || shown == maxExamples || !(codes.insert(finding.cause().code).second || areFew))
            return;
        lines << (op.isEmpty() || op == subject ? finding.reason : fill(Text::tr("%1: %2"), op, finding.reason));
        ++shown;
    };
    for (const Problem* problem : problems)
        add(*problem, {});
    for (const Finding* finding : findings)
        add(finding->verdict, toText(finding->op));
    if (all.size() > shown)
        lines << fill(Text::tr("Further reasons of this kind: %1."), all.size() - shown);
    return lines;
}

QString CauseGroup::operators() const {
    std::map<std::string_view, size_t> counts;
    for (const Finding* finding : findings)
        counts[finding->op] += finding->nodes.size();
    if (counts.empty() || toText(counts.begin()->first) == subject)
        return {};
    std::vector<std::pair<std::string_view, size_t>> sorted(counts.begin(), counts.end());
    std::ranges::stable_sort(sorted, std::greater(), [](const auto& each) { return each.second; });
    QStringList names;
    for (const auto& [op, count] : sorted)
        names << (count == 1 ? toText(op) : fill("%1 (%2)", op, count));
    const QString shown = names.mid(0, maxOperatorsNamed).join(", ");
    return names.size() > maxOperatorsNamed
               ? shown + ' ' + fill(Text::tr("and %1 more"), names.size() - maxOperatorsNamed)
               : shown;
}

std::vector<CauseGroup> causesOf(const Document& document, const Assessment& assessment) {
    return CauseGrouper(document, assessment).run();
}

} // namespace opscope
