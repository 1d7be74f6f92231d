// The part of a report that says what is wrong, grouped by cause.
#include "base/text.h"
#include "ir/traversal.h"
#include "report/support_report.h"
#include "targets/ask/contrast.h"
#include "targets/causes.h"

#include <ranges>

namespace opscope::report {
namespace {

// People read this part, so it stays short for any model. JSON and CSV have every node.
constexpr size_t maxCauses = 40;
constexpr size_t maxReasons = 4;
constexpr size_t maxNames = 4;
constexpr size_t maxOperands = 6;

Phrase nodeNames(const Model& model, std::span<const NodeRef> nodes) {
    Phrase phrase = strong(Text::tr("At:"));
    for (const NodeRef ref : nodes | std::views::take(maxNames)) {
        const std::string& name = displayName(model.graphs[ref.graph], model.node(ref));
        phrase = phrase + plain(ref == nodes.front() ? " " : ", ") +
                 code(name.empty() ? fill("#%1", ref.node) : toText(name));
        phrase.spans.back().node = ref;
    }
    if (nodes.size() > maxNames)
        phrase = phrase + plain(' ' + fill(Text::tr("and %1 more"), nodes.size() - maxNames));
    return phrase;
}

QStringList operandTexts(const Document& document, GraphId graph, const std::vector<ValueId>& values) {
    QStringList texts;
    for (const ValueId value : values | std::views::take(maxOperands)) {
        if (value == noId)
            texts << "none";
        else
            texts << (document.constantOf({graph, value}) ? "const " : "") +
                         toText(document.typeOf({graph, value}).text());
    }
    if (values.size() > maxOperands)
        texts << "…";
    return texts;
}

/// "Resize(float32[1, 8, 4, 4], const float32[4], mode=cubic) → float32[1, 8, 8, 8]": what a vendor asks for first.
QString signatureOf(const Document& document, NodeRef ref) {
    const Node& node = document.source->node(ref);
    QStringList arguments = operandTexts(document, ref.graph, node.inputs);
    for (const Attribute& attribute : node.attributes) {
        // Left out: what may be weights, or a subgraph.
        if (const auto* list = std::get_if<std::vector<int64_t>>(&attribute.value))
            arguments << fill(list->empty() ? "%1=%2" : "%1=[%2]", attribute.name, attributeText(attribute.value, 8));
        else if (node.find<int64_t>(attribute.name) || node.find<float>(attribute.name) ||
                 node.find<std::string>(attribute.name))
            arguments << fill("%1=%2", attribute.name, toText(attributeText(attribute.value)).left(40));
    }
    return fill("%1(%2) → %3", node.op, arguments.join(", "),
                operandTexts(document, ref.graph, node.outputs).join(", "));
}

Callout withRemedy(Callout callout, const Diagnostic& finding) {
    if (const QString remedy = finding.remedy(); !remedy.isEmpty())
        callout.lines.push_back(strong(Text::tr("Remedy:")) + plain(" ") + prose(remedy));
    return callout;
}

QString countedTitle(const QString& subject, size_t nodes, const QString& state) {
    return fill(nodes == 1 ? Text::tr("%1: 1 node, %3") : Text::tr("%1: %2 nodes, %3"), subject, nodes, state);
}

/// For the findings of one operator, whose reasons may differ in the nodes' own sizes.
void addEachReason(Callout& callout, const Document& document, const CauseGroup& cause) {
    for (const Finding* finding : cause.findings | std::views::take(maxReasons)) {
        callout.lines.push_back(prose(finding->verdict.reason));
        callout.lines.push_back(nodeNames(*document.source, finding->nodes));
    }
    if (const size_t count = cause.findings.size(); count > maxReasons)
        callout.lines.push_back(plain(fill(Text::tr("Further reasons not shown: %1."), count - maxReasons)));
}

Callout calloutOf(const Document& document, const CauseGroup& cause) {
    Callout callout{.status = cause.status, .nodes = cause.nodes};
    callout.title = plain(cause.nodes.empty() ? cause.subject
                                              : countedTitle(cause.subject, cause.ownNodes,
                                                             statusText(cause.findings.front()->verdict.status)));
    const QString operators = cause.operators();
    if (!cause.nodes.empty() && operators.isEmpty()) {
        addEachReason(callout, document, cause);
    } else {
        for (const QString& reason : cause.reasons())
            callout.lines.push_back(prose(reason));
    }
    if (!operators.isEmpty()) {
        callout.lines.push_back(strong(Text::tr("Operators:")) + plain(' ' + operators));
        callout.lines.push_back(nodeNames(*document.source, std::span(cause.nodes).first(cause.ownNodes)));
    }
    if (!cause.followers.empty())
        callout.lines.push_back(plain(cause.followersText()));
    if (!cause.nodes.empty())
        callout.lines.push_back(strong(Text::tr("Example:")) + plain(" ") +
                                code(signatureOf(document, cause.nodes.front())));
    return withRemedy(std::move(callout), cause.diagnostic);
}

} // namespace

void addFindings(Report& report, const Document& document, const Assessment& assessment) {
    const std::vector<CauseGroup> causes = causesOf(document, assessment);
    for (const CauseGroup& cause : causes | std::views::take(maxCauses))
        report.add(calloutOf(document, cause));
    if (causes.size() > maxCauses) {
        report.add(
            Paragraph{plain(fill(Text::tr("Further causes not shown: %1. The CSV and JSON reports have every node."),
                                 causes.size() - maxCauses))});
    }
}

void addDifferences(Report& report, const Document& document, const Assessment& assessment) {
    if (!assessment.contrast)
        return;
    const std::vector<DifferingNodes>& differences = assessment.contrast->differences;
    for (const DifferingNodes& differing : differences | std::views::take(maxCauses)) {
        report.add(
            Callout{assessment.verdicts[differing.nodes.front()].status,
                    plain(countedTitle(toText(differing.op), differing.nodes.size(), Text::tr("unlike the profile"))),
                    {prose(differenceText(differing.predicted)), nodeNames(*document.source, differing.nodes)},
                    differing.nodes});
    }
    if (differences.size() > maxCauses)
        report.add(
            Paragraph{plain(fill(Text::tr("Further causes not shown: %1. The CSV and JSON reports have every node."),
                                 differences.size() - maxCauses))});
}

} // namespace opscope::report
