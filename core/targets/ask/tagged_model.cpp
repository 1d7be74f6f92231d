#include "targets/ask/tagged_model.h"

#include "base/error.h"
#include "edit/edit.h"
#include "edit/start.h"
#include "onnx/onnx_reader.h"
#include "onnx/text_forms.h"

#include <QRegularExpression>

#include <algorithm>
#include <unordered_set>

namespace opscope {
namespace {

const QRegularExpression& tagPattern() {
    static const QRegularExpression pattern(R"(opscope(\d{1,9})n)");
    return pattern;
}

/// Renames the nodes, and returns their tags.
NodeTable<Tag> tagNodes(Model& model, std::vector<NodeRef>& nodes) {
    NodeTable<Tag> tags(model);
    for (GraphId graph = 0; graph < std::ssize(model.graphs); ++graph) {
        for (NodeRef ref{graph, 0}; ref.node < std::ssize(model.graphs[graph].nodes); ++ref.node) {
            Node& node = model.graphs[graph].nodes[ref.node];
            tags[ref] = static_cast<Tag>(nodes.size());
            nodes.push_back(ref);
            node.name = tagName(tags[ref]).toStdString();
        }
    }
    return tags;
}

bool choosesPorts(const ModelOptions& options) {
    return !options.inputShapes.empty() || !options.inputValues.empty() || !options.symbolSizes.empty() ||
           !options.outputs.empty();
}

TaggedModel tagTranslation(Document document) {
    if (std::ranges::any_of(document.settled, &Verdict::blocks, &SettledNode::verdict))
        throw Error(Text::tr("No runtime can be asked about this model, since some of its nodes have no ONNX form."));
    TaggedModel tagged;
    tagged.ofWorking = tagNodes(document.working, tagged.sources);
    for (NodeRef& node : tagged.sources) {
        const Origin& origin = document.working.node(node).origin;
        node = origin.empty() ? NodeRef() : origin.front();
    }
    tagged.model = rewrite::startRewrite(document).model;
    return tagged;
}

} // namespace

QString tagName(Tag tag) {
    return fill("opscope%1n", tag);
}

std::vector<Tag> tagsIn(const QString& text) {
    std::vector<Tag> tags;
    for (const QRegularExpressionMatch& match : tagPattern().globalMatch(text))
        tags.push_back(match.captured(1).toInt());
    return tags;
}

QString replaceTags(const QString& text, const std::function<QString(Tag)>& replacement) {
    QString result;
    qsizetype end = 0;
    for (const QRegularExpressionMatch& match : tagPattern().globalMatch(text)) {
        result += text.mid(end, match.capturedStart() - end) + replacement(match.captured(1).toInt());
        end = match.capturedEnd();
    }
    return result + text.mid(end);
}

Tag TaggedModel::tagOf(const QString& name) const {
    const std::vector<Tag> tags = tagsIn(name);
    return !tags.empty() && tags.front() < std::ssize(sources) ? tags.front() : noTag;
}

TaggedModel tagModel(const Document& document) {
    if (document.source->format.needsTranslation)
        return tagTranslation(document);
    TaggedModel tagged{*document.source, NodeTable<Tag>(document.working, noTag)};
    const NodeTable<Tag> ofSource = tagNodes(tagged.model, tagged.sources);
    for (GraphId graph = 0; graph < std::ssize(document.working.graphs); ++graph) {
        for (NodeRef ref{graph, 0}; ref.node < std::ssize(document.working.graphs[graph].nodes); ++ref.node) {
            if (const Origin& origin = document.working.node(ref).origin; !origin.empty())
                tagged.ofWorking[ref] = ofSource[origin.front()];
        }
    }
    if (choosesPorts(document.options)) {
        Document renamed = document;
        renamed.source = std::make_shared<const Model>(std::move(tagged.model));
        tagged.model = rewrite::startRewrite(renamed).model;
    }
    tagged.model.format = {};
    return tagged;
}

bool hasNameClash(const Document& document) {
    const Model& source = *document.source;
    // Any other model reaches a runtime through our writer, which makes names differ.
    if (choosesPorts(document.options) || !isOnnxFormat(source) || source.files.empty() ||
        rewrite::isEdited(document) || isOnnxText(*source.files.front()))
        return false;
    return std::ranges::any_of(source.graphs, [](const Graph& graph) {
        std::unordered_set<std::string_view> names;
        return std::ranges::any_of(
            graph.nodes, [&](const Node& node) { return !node.name.empty() && !names.insert(node.name).second; });
    });
}

Judgement judgementOf(const Document& document, const TaggedModel& tagged, const std::map<Tag, Verdict>& refused,
                      NodeTable<Verdict> verdicts) {
    std::map<Tag, Verdict> withoutWorking = refused;
    // A subgraph comes after the graph that holds it.
    for (GraphId id = std::ssize(document.working.graphs) - 1; id >= 0; --id) {
        const Graph& graph = document.working.graphs[id];
        for (NodeRef ref{id, 0}; ref.node < std::ssize(graph.nodes); ++ref.node) {
            withoutWorking.erase(tagged.ofWorking[ref]);
            const Verdict& inner = verdicts[ref];
            if (graph.parent.isValid() && inner.status > verdicts[graph.parent].status)
                verdicts[graph.parent] = {
                    inner.within(Text::tr("Its body has a `%1`: %2"), toText(graph.nodes[ref.node].op)), inner.status};
        }
    }
    Judgement judgement{std::move(verdicts)};
    for (const auto& [tag, verdict] : withoutWorking) {
        if (tagged.sources[tag].isValid())
            judgement.ofSource.push_back({{tagged.sources[tag]}, verdict});
    }
    return judgement;
}

} // namespace opscope
