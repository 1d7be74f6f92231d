#include "ui/graph/item_text.h"

#include "base/printable.h"
#include "base/text.h"
#include "ir/traversal.h"
#include "targets/assessment.h"
#include "targets/cost_text.h"
#include "ui/graph/view_state.h"

#include <algorithm>

namespace opscope {
namespace {

constexpr qsizetype maxLetters = 400;
constexpr size_t maxAttributes = 10;
constexpr size_t maxOutputs = 4;

QString dispositionText(Disposition disposition) {
    switch (disposition) {
    case Disposition::Fused:
        return Text::tr("Fused into a neighbour");
    case Disposition::Folded:
        return Text::tr("Folded away");
    case Disposition::Unused:
        return Text::tr("Unused: the outputs do not need it");
    case Disposition::Runs:
        break;
    }
    return statusText(Status::Supported);
}

QString verdictText(const Verdict& verdict) {
    const QString word =
        verdict.status == Status::Supported ? dispositionText(verdict.disposition) : statusText(verdict.status);
    return verdict.reason.isEmpty() ? word : fill(Text::tr("%1: %2"), word, verdict.text());
}

QStringList describeNode(NodeRef ref, const Document& document, const Assessment* assessment) {
    const Graph& graph = document.source->graphs[ref.graph];
    const Node& node = graph.nodes[ref.node];
    QStringList lines = {toText(node.op), toText(displayName(graph, node))};
    if (assessment)
        lines << verdictText(assessment->verdicts[ref]);
    for (const Attribute& attribute : std::span(node.attributes).first(std::min(node.attributes.size(), maxAttributes)))
        lines << toText(attribute.name + " = " + attributeText(attribute.value));
    for (const ValueId output : std::span(node.outputs).first(std::min(node.outputs.size(), maxOutputs))) {
        if (output != noId)
            lines << fill(Text::tr("Gives %1"), document.typeOf({ref.graph, output}).text());
    }
    if (const Amount& macs = document.costs[ref].macs; !macs.isZero())
        lines << macsText(macs);
    if (!bodiesOf(node).empty())
        lines << Text::tr("Double-click to go inside.");
    return lines;
}

QStringList describeGroup(GroupId group, const Outline& outline, const Colouring& colouring) {
    QStringList lines = {toText(outline.pathOf(group)),
                         fill(Text::tr("A group of %1 nodes"), outline.groups.groups[group].nodeCount)};
    for (const Status status : allStatuses) {
        if (const int32_t count = colouring.groups[group].counts[static_cast<size_t>(status)]; count > 0)
            lines << fill(Text::tr("%1: %2"), statusText(status), count);
    }
    const Group& own = outline.groups.groups[group];
    if (own.repeats > 1) {
        lines << (own.kind == Group::Kind::Range
                      ? fill(Text::tr("It is %1 identical groups."), own.repeats)
                      : fill(Text::tr("Number %1 of %2 groups with the same operators, attributes, edges and shapes of "
                                      "weights."),
                             own.place + 1, own.repeats));
    }
    return lines << Text::tr("Double-click to open or close it.");
}

QStringList describeValue(ValueRef ref, const Document& document) {
    const Value& value = document.source->value(ref);
    QStringList lines = {toText(value.name), toText(document.typeOf(ref).text())};
    if (const Tensor* constant = document.constantOf(ref))
        lines << toText(tensorText(*constant));
    if (value.outer != noId)
        lines << Text::tr("It comes from the graph around this one.");
    lines.removeDuplicates();
    return lines;
}

} // namespace

QStringList describe(const Hit& hit, const Outline& outline, const Colouring& colouring, const Document& document,
                     const Assessment* assessment) {
    if (!hit.item.isValid())
        return {};
    if (hit.constant != noId)
        return describeValue({outline.graphId, hit.constant}, document);
    if (hit.item.kind == Item::Kind::Node)
        return describeNode({outline.graphId, hit.item.id}, document, assessment);
    if (hit.item.kind == Item::Kind::Group)
        return describeGroup(hit.item.id, outline, colouring);
    QStringList lines = describeValue({outline.graphId, hit.item.id}, document);
    if (hit.tensorCount > 1)
        lines << fill(Text::tr("The first of %1 tensors; open the group to see them all."), hit.tensorCount);
    return lines;
}

QString tooltipOf(const QStringList& lines) {
    QStringList escaped;
    for (const QString& line : lines)
        escaped << printable(line.size() > maxLetters ? line.left(maxLetters) + u'…' : line).toHtmlEscaped();
    if (escaped.empty())
        return {};
    const QString heading = escaped.takeFirst();
    escaped.removeAll(QString());
    return "<qt><b>" + heading + "</b><br>" + escaped.join("<br>") + "</qt>";
}

QStringList crumbsOf(const Model& model, const std::vector<Level>& trail) {
    QStringList crumbs = {Text::tr("Main graph")};
    for (size_t depth = 1; depth < trail.size(); ++depth) {
        const Level& level = trail[depth];
        if (level.caller == noId) {
            const auto function = std::ranges::find(model.functions, level.graph, &Function::body);
            crumbs << toText(function == model.functions.end() ? model.graphs[level.graph].name : function->name);
            continue;
        }
        const Node& caller = model.node({trail[depth - 1].graph, level.caller});
        const std::vector<Body> bodies = bodiesOf(caller);
        const std::string& body = std::ranges::find(bodies, level.graph, &Body::graph)->name;
        crumbs << (body.empty() ? toText(caller.op) : fill(Text::tr("%1: %2"), caller.op, body));
    }
    return crumbs;
}

QString namesOf(const Model& model, const GraphSelection& selection) {
    QStringList names;
    for (const NodeRef& ref : selection.nodes)
        names << toText(displayName(model.graphs[ref.graph], model.node(ref)));
    if (selection.value.isValid())
        names << toText(model.value(selection.value).name);
    return names.join(u'\n');
}

} // namespace opscope
