#include "targets/ask/refused_model.h"

#include "edit/cut.h"
#include "ir/traversal.h"
#include "onnx/ir_versions.h"
#include "targets/ask/runtime_words.h"
#include "targets/fix/excerpt.h"

#include <QHash>

#include <algorithm>
#include <set>
#include <unordered_map>

namespace opscope {
namespace {

constexpr const char* unansweredCode = "not-answered";
/// Of a node that is asked about alone, whichever it stands for.
constexpr Tag aloneTag = 0;

std::map<Tag, Verdict> blamedNodes(const Document& document, const TaggedModel& tagged, const RuntimeAnswer& answer) {
    std::map<Tag, Verdict> blamed;
    const auto blame = [&](Tag tag, const QString& words) {
        if (tag != noTag && tag < std::ssize(tagged.sources))
            blamed[tag] = refusedVerdict(readableWords(words, document, tagged, tag));
    };
    for (const auto& [node, reason] : refusalsInLog(answer.log)) {
        if (!isAboutModelEdge(reason))
            blame(tagged.tagOf(node.name), reason);
    }
    QHash<QString, QString> faultsByOutput;
    for (const QString& words : answer.errors + faultsInRefusal(answer.refusal)) {
        if (const QString output = outputNamedIn(words); !output.isEmpty())
            faultsByOutput[output] = words;
        for (const Tag tag : tagsIn(words))
            blame(tag, words);
    }
    const QStringList unconverted = unconvertedOperators(answer.refusal);
    for (const Graph& graph : tagged.model.graphs) {
        for (const Node& node : graph.nodes) {
            const QString op = toText(node.domain.empty() ? node.op : node.domain + '.' + node.op);
            const QString output = node.output(0) == noId ? QString() : toText(graph.values[node.output(0)].name);
            if (faultsByOutput.contains(output))
                blame(tagged.tagOf(toText(node.name)), faultsByOutput[output]);
            if (unconverted.contains(op))
                blame(tagged.tagOf(toText(node.name)), "No conversion rule found for operations: " + op);
        }
    }
    return blamed;
}

/// Nothing if an input could not be declared, since the runtime would then refuse the declaration and not the node.
std::optional<Model> modelOfNode(const Model& working, NodeRef ref) {
    bool isDeclarable = true;
    forEachRead(working.node(ref), [&](ValueId id) {
        const ValueType& type = working.value({ref.graph, id}).type;
        isDeclarable = isDeclarable && (type.other || (type.element != ElementType::Undefined && type.shape));
    });
    if (!isDeclarable)
        return std::nullopt;
    Model model{.formatVersion = std::max(working.formatVersion, firstIrWithFreeInitializers),
                .opsets = working.opsets,
                .files = working.files};
    model.main().name = "alone";
    rewrite::Extraction extraction(working, model, [&](ValueRef at) {
        const Value& value = working.value(at);
        return Value{.name = value.name, .type = value.type, .constant = value.constant};
    });
    extraction.addNode(ref);
    extraction.addPorts([](ValueRef, int) { return true; });
    for (Graph& graph : model.graphs) {
        for (Node& node : graph.nodes)
            node.name.clear();
    }
    // A runtime names a node by either.
    Node& alone = model.main().nodes.front();
    alone.name = tagName(aloneTag).toStdString();
    if (alone.output(0) != noId)
        model.main().values[alone.output(0)].name = alone.name;
    return model;
}

/// Leaves a verdict as it is where the node cannot be asked.
void askEachKind(const Document& document, const TaggedModel& tagged, const AskAlone& askAlone,
                 NodeTable<Verdict>& verdicts) {
    const Model& working = document.working;
    std::unordered_map<std::string, size_t> places;
    std::vector<std::vector<NodeRef>> kinds;
    for (GraphId graph = 0; graph < std::ssize(working.graphs); ++graph) {
        for (NodeRef ref{graph, 0}; ref.node < std::ssize(working.graphs[graph].nodes); ++ref.node) {
            const Node& node = working.node(ref);
            const size_t place =
                node.subgraphs().empty()
                    ? places.try_emplace(kindOf(working.graphs[graph], node), kinds.size()).first->second
                    : kinds.size();
            kinds.resize(std::max(kinds.size(), place + 1));
            kinds[place].push_back(ref);
        }
    }
    NodeTable<Verdict> answered = verdicts;
    std::set<QString> refusals;
    std::set<std::string> ops;
    for (size_t place = 0; place < kinds.size(); ++place) {
        const NodeRef first = kinds[place].front();
        const std::optional<Model> alone = modelOfNode(working, first);
        if (!alone)
            continue;
        RuntimeAnswer answer;
        try {
            answer = askAlone(*alone, static_cast<double>(place) / static_cast<double>(kinds.size()));
        } catch (const RunTimeout&) {
            throw;
        } catch (const RunFailure& crash) {
            answer.refusal = crash.message(); // The answer on the whole model stands, and so do those on other nodes.
        }
        refusals.insert(answer.refusal);
        ops.insert(working.node(first).op);
        const Verdict verdict =
            answer.loads ? Verdict() : refusedVerdict(readableWords(answer.refusal, document, tagged, aloneTag));
        for (const NodeRef ref : kinds[place]) {
            answered[ref] = verdict;
            if (answer.loads && isFolded(working.graphs[ref.graph], working.node(ref)))
                answered[ref].disposition = Disposition::Folded;
        }
    }
    // The same words for every operator are about the file, such as its IR version.
    if (ops.size() == 1 || refusals.size() > 1 || refusals.contains(QString()))
        verdicts = std::move(answered);
}

} // namespace

Verdict unansweredVerdict() {
    return {
        {unansweredCode, Text::tr("The runtime does not load the model, and has not said whether it takes this node.")},
        Status::Unknown};
}

Verdict refusedVerdict(const QString& words) {
    return {{"runtime-refuses", fill(Text::tr("The runtime refuses it: %1"), words)}, Status::Unsupported};
}

bool isUnanswered(const Verdict& verdict) {
    return verdict.cause().code == unansweredCode;
}

Judgement judgeRefusedModel(const Document& document, const TaggedModel& tagged, const RuntimeAnswer& answer,
                            const AskAlone& askAlone) {
    const Model& working = document.working;
    NodeTable<Verdict> verdicts(working, unansweredVerdict());
    if (askAlone)
        askEachKind(document, tagged, askAlone, verdicts);
    const std::map<Tag, Verdict> blamed = blamedNodes(document, tagged, answer);
    const auto forEachNode = [&](const auto& visit) {
        for (GraphId graph = 0; graph < std::ssize(working.graphs); ++graph) {
            for (NodeRef ref{graph, 0}; ref.node < std::ssize(working.graphs[graph].nodes); ++ref.node)
                visit(verdicts[ref], tagged.ofWorking[ref]);
        }
    };
    // Loading alone says nothing if it shows no fault at all, or if a node that the runtime blames does so.
    bool isAloneTelling = !blamed.empty();
    forEachNode(
        [&](const Verdict& verdict, Tag) { isAloneTelling = isAloneTelling || verdict.status == Status::Unsupported; });
    forEachNode([&](const Verdict& verdict, Tag tag) {
        isAloneTelling = isAloneTelling && (verdict.blocks() || !blamed.contains(tag));
    });
    forEachNode([&](Verdict& verdict, Tag tag) {
        // What is said of a node alone has none of the other nodes' faults in it.
        if (blamed.contains(tag) && verdict.status != Status::Unsupported)
            verdict = blamed.at(tag);
        else if (!verdict.blocks() && !isAloneTelling)
            verdict = unansweredVerdict();
    });
    Judgement judgement = judgementOf(document, tagged, blamed, std::move(verdicts));
    judgement.problems.emplace_back("runtime-does-not-load", fill(Text::tr("The runtime does not load the model: %1"),
                                                                  readableWords(answer.refusal, document, tagged)));
    return judgement;
}

} // namespace opscope
