// The part of a report that says what is wrong, grouped by cause.
#include "base/text.h"
#include "ir/traversal.h"
#include "report/support_report.h"
#include "targets/ask/contrast.h"

#include <ranges>

namespace opscope::report {
namespace {

// People read this part, so it stays short for any model. JSON and CSV have every node.
constexpr size_t maxCauses = 40;
constexpr size_t maxReasons = 4;
constexpr size_t maxNames = 4;
constexpr size_t maxOperands = 6;

/// Findings of one operator with one cause and remedy. Their reasons may differ in the nodes' own sizes.
using CauseGroup = std::vector<const Finding*>;

std::vector<CauseGroup> causesOf(const Assessment& assessment) {
    std::vector<CauseGroup> causes;
    std::map<std::tuple<std::string, Status, Cause, QString>, size_t> places;
    for (const Finding& finding : assessment.findings) {
        const auto [place, isNew] = places.try_emplace(
            {finding.op, finding.verdict.status, finding.verdict.cause(), finding.verdict.remedy()}, causes.size());
        if (isNew)
            causes.emplace_back();
        causes[place->second].push_back(&finding);
    }
    return causes;
}

Phrase nodeNames(const Model& model, const std::vector<NodeRef>& nodes) {
    Phrase phrase = strong(Text::tr("At:"));
    for (const NodeRef ref : nodes | std::views::take(maxNames)) {
        const std::string& name = displayName(model.graphs[ref.graph], model.node(ref));
        phrase = phrase + plain(ref == nodes.front() ? " " : ", ") +
                 code(name.empty() ? fill("#%1", ref.node) : toText(name));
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

Callout calloutOf(const Document& document, const CauseGroup& cause) {
    const Finding& first = *cause.front();
    size_t count = 0;
    for (const Finding* finding : cause)
        count += finding->nodes.size();
    const QString title = count == 1 ? Text::tr("%1: 1 node, %3") : Text::tr("%1: %2 nodes, %3");
    Callout callout{first.verdict.status, plain(fill(title, first.op, count, statusText(first.verdict.status)))};
    for (const Finding* finding : cause | std::views::take(maxReasons)) {
        callout.lines.push_back(prose(finding->verdict.reason));
        callout.lines.push_back(nodeNames(*document.source, finding->nodes));
    }
    if (cause.size() > maxReasons)
        callout.lines.push_back(plain(fill(Text::tr("Further reasons not shown: %1."), cause.size() - maxReasons)));
    callout.lines.push_back(strong(Text::tr("Example:")) + plain(" ") +
                            code(signatureOf(document, first.nodes.front())));
    return withRemedy(std::move(callout), first.verdict);
}

} // namespace

void addFindings(Report& report, const Document& document, const Assessment& assessment) {
    for (const Problem& problem : assessment.problems) {
        report.add(withRemedy({Status::Unsupported, plain(Text::tr("The model as a whole")), {prose(problem.reason)}},
                              problem));
    }
    const std::vector<CauseGroup> causes = causesOf(assessment);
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
        const QString title = differing.nodes.size() == 1 ? Text::tr("%1: 1 node, %3") : Text::tr("%1: %2 nodes, %3");
        report.add(Callout{assessment.verdicts[differing.nodes.front()].status,
                           plain(fill(title, differing.op, differing.nodes.size(), Text::tr("unlike the profile"))),
                           {prose(differenceText(differing.predicted)), nodeNames(*document.source, differing.nodes)}});
    }
    if (differences.size() > maxCauses)
        report.add(
            Paragraph{plain(fill(Text::tr("Further causes not shown: %1. The CSV and JSON reports have every node."),
                                 differences.size() - maxCauses))});
}

} // namespace opscope::report
