#include "targets/size_advice.h"

#include "ir/traversal.h"
#include "targets/open_shapes.h"
#include "targets/size_origins.h"

#include <algorithm>

namespace opscope {
namespace {

/// A node's further findings have their codes among the values of the first.
bool hasCodeAmong(const Diagnostic& finding, std::initializer_list<const char*> codes) {
    const Cause& cause = finding.cause();
    return std::ranges::any_of(codes, [&](const char* code) {
        return cause.code == QLatin1String(code) || cause.values.contains(QLatin1String(code));
    });
}

class SizeAdviser {
public:
    SizeAdviser(const Document& document, const Target& target) : m_document(document), m_target(target) {}

    void advise(Verdict& verdict, NodeRef ref) {
        if (verdict.status == Status::Supported)
            return;
        if (hasCodeAmong(verdict, {"shape-unknown", "not-static", "type-unknown"})) {
            SizeOrigin origin = origins().ofAllUsed(ref);
            for (const ValueId output : m_document.working.node(ref).outputs) {
                if (output != noId && origin.kind == SizeOrigin::Kind::None)
                    origin = origins().ofShape({ref.graph, output});
            }
            replaceAdvice(verdict, origin);
            if (verdict.status == Status::Unknown && origin.kind == SizeOrigin::Kind::Data &&
                m_target.needsStaticShapes)
                verdict.status = Status::Unsupported;
        } else if (hasCodeAmong(verdict, {"not-constant"})) {
            replaceAdvice(verdict, origins().ofNumbersRead(ref));
        }
    }

    void advise(Problem& problem) {
        if (!hasCodeAmong(problem, {"port-not-static"}))
            return;
        SizeOrigin origin{SizeOrigin::Kind::Inputs};
        if (problem.cause().values.contains("output")) {
            for (const ValueId output : m_document.working.main().outputs)
                origin.add(origins().ofShape({mainGraph, output}));
        }
        replaceAdvice(problem, origin);
    }

private:
    const SizeOrigins& origins() {
        if (!m_origins)
            m_origins.emplace(m_document);
        return *m_origins;
    }

    void replaceAdvice(Diagnostic& finding, const SizeOrigin& origin) {
        if (origin.kind == SizeOrigin::Kind::None)
            return;
        const auto [advice, isNew] = m_advice.try_emplace({origin.kind, origin.node});
        if (isNew)
            advice->second = adviceFor(origin);
        std::vector<Remedy> remedies;
        std::ranges::remove_copy(finding.remedies(), std::back_inserter(remedies), std::vector{Means::Shape},
                                 &Remedy::means);
        remedies.insert(remedies.end(), advice->second.begin(), advice->second.end());
        finding.setRemedies(std::move(remedies));
    }

    /// A model's names stand in a sentence without means, which is never filled in again.
    std::vector<Remedy> adviceFor(const SizeOrigin& origin) const {
        if (origin.kind == SizeOrigin::Kind::Inputs)
            return {givingSizes(m_document, Text::tr("Give the inputs fixed shapes (%1)."),
                                Text::tr("Give the inputs their sizes (%1)."))};
        const Node& working = m_document.working.node(origin.node);
        const bool isOwn = working.origin.empty();
        const Model& model = isOwn ? m_document.working : *m_document.source;
        const NodeRef ref = isOwn ? origin.node : working.origin.front();
        const Node& node = model.node(ref);
        const std::string& name = displayName(model.graphs[ref.graph], node);
        if (origin.kind == SizeOrigin::Kind::Fault)
            return {fill(Text::tr("Mend the %1 `%2` first: the shapes after it cannot be inferred."), node.op, name)};
        if (origin.kind == SizeOrigin::Kind::Undefined)
            return {fill(Text::tr("The shapes after `%1` cannot be inferred, since Opscope has no definition of what "
                                  "it computes."),
                         working.op),
                    {Text::tr("Declare the shapes of its outputs in the file, or cut the model there (%1, %2)."),
                     {Means::End, Means::Start}}};
        return {
            fill(Text::tr("From the %1 `%2` on, a size is decided while the model runs."), node.op, name),
            {Text::tr("Cut the model there (%1, %2), or export it with that size fixed."), {Means::End, Means::Start}}};
    }

    const Document& m_document;
    const Target& m_target;
    std::optional<SizeOrigins> m_origins;
    std::map<std::pair<SizeOrigin::Kind, NodeRef>, std::vector<Remedy>> m_advice;
};

} // namespace

Remedy givingSizes(const Document& document, const QString& byShape, const QString& bySymbol) {
    constexpr qsizetype maxNamed = 8;
    // A batch that is taken as 1 needs no size, unless it is all that is open.
    const Document& open = hasOpenInputs(document.costed()) ? document.costed() : document;
    const Graph& graph = open.working.main();
    const auto openInputs =
        std::ranges::count_if(graph.inputs, [&](ValueId id) { return hasOpenShape(graph.values[id]); });
    const bool lacksRank = std::ranges::any_of(
        graph.inputs, [&](ValueId id) { return hasOpenShape(graph.values[id]) && !graph.values[id].type.shape; });
    if (openInputs < 2 || lacksRank)
        return {byShape, {Means::Shape}};
    QStringList settings;
    for (const OpenSymbol& symbol : open.symbols) {
        if (symbol.isOfInput)
            settings << toText(symbol.name) + "=N";
    }
    return {bySymbol, {Means::Size}, settings.size() > maxNamed ? QString("SYMBOL=N") : settings.join('\n')};
}

void adviseOnSizes(const Document& document, const Target& target, Judgement& judgement) {
    SizeAdviser adviser(document, target);
    for (GraphId graph = 0; graph < std::ssize(document.working.graphs); ++graph) {
        for (NodeRef ref{graph, 0}; ref.node < std::ssize(document.working.graphs[graph].nodes); ++ref.node)
            adviser.advise(judgement.verdicts[ref], ref);
    }
    for (Problem& problem : judgement.problems)
        adviser.advise(problem);
}

} // namespace opscope
