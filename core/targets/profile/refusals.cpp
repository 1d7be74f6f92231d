#include "targets/profile/refusals.h"

namespace opscope {
namespace {

void refuseCalls(const Profile& profile, const Document& document, Judgement& judgement) {
    const Verdict refused{{"local-function",
                           fill(Text::tr("It calls a local function, and %1 reads none."), profile.name),
                           {Text::tr("Put the function's body in its place (%1)."), {Means::Fix}}},
                          Status::Unsupported};
    std::set<NodeRef> seen;
    for (const Graph& graph : document.working.graphs) {
        for (const Node& node : graph.nodes) {
            for (auto site = node.origin.begin(); site != node.origin.end(); ++site) {
                if (document.source->node(*site).function != noId && seen.insert(*site).second)
                    judgement.ofSource.push_back({Origin(site, node.origin.end()), refused});
            }
        }
    }
}

void refuseWrongDeclarations(const Profile& profile, const Document& document, Judgement& judgement) {
    for (const Graph& graph : document.working.graphs) {
        for (const Value& value : graph.values) {
            if (value.producer == noId || !value.source.isValid())
                continue;
            const Value& source = document.source->value(value.source);
            const ElementType computed = value.type.element;
            const ElementType declared = source.type.element;
            if (declared == computed || declared == ElementType::Undefined || computed == ElementType::Undefined)
                continue;
            judgement.problems.push_back(
                {"declared-type-differs",
                 fill(Text::tr("`%1` is declared as `%2` but computed as `%3`; %4 does not load such a model."),
                      source.name, elementName(declared), elementName(computed), profile.name),
                 {Text::tr("Correct the declared types (%1)."), {Means::Fix}}});
            return;
        }
    }
}

} // namespace

void addRefusals(const Profile& profile, const Document& document, Judgement& judgement) {
    const Optimizations& optimizations = profile.optimizations;
    if (document.source->format.needsTranslation)
        return;
    if (optimizations.refusesFunctions && !document.source->functions.empty())
        refuseCalls(profile, document, judgement);
    if (optimizations.refusesWrongDeclarations || optimizations.runsBasicPasses)
        refuseWrongDeclarations(profile, document, judgement);
}

} // namespace opscope
