#include "targets/profile/kernel_check.h"

#include "base/text.h"
#include "targets/rules/check.h"
#include "targets/rules/wording.h"

#include <algorithm>

namespace opscope {
namespace {

using rules::addVerdict;
using rules::NodeFacts;

/// "`float16` or `float32`".
QString typesText(const TypeSet& types) {
    QStringList names;
    for (size_t number = 1; number < types.size(); ++number) {
        const ElementType type = elementTypeFromOnnx(static_cast<int64_t>(number));
        if (types.test(number) && type != ElementType::Undefined)
            names << fill("`%1`", elementName(type));
    }
    if (types.test(static_cast<size_t>(ElementType::Undefined)))
        names << Text::tr("a container");
    return rules::alternatives(names);
}

Verdict unlisted(const Profile& profile, const Node& node) {
    if (!profile.domains.contains(node.domain) && !newestOpsets().contains(node.domain) && !findSchema(node)) {
        return {
            {{"unknown-domain", node.domain},
             fill(Text::tr("The profile of %1 does not speak of the domain `%2`."), profile.name, toText(node.domain)),
             Text::tr("If you give the runtime this operator yourself, list it in a profile of your own.")},
            Status::Unknown};
    }
    return {{"operator-not-supported", fill(Text::tr("%1 does not list this operator."), profile.name),
             Text::tr("Replace it with operators that the target has, or cut the model and compute it outside.")},
            Status::Unsupported};
}

/// The newest opset before the node's with a kernel, or else the oldest after it; 0 if there is none.
int64_t nearestOpset(const Profile& profile, const Node& node) {
    const auto known = newestOpsets().find(node.domain);
    const int64_t newest = known == newestOpsets().end() ? 0 : std::min(known->second, profile.readsUpTo(node.domain));
    int64_t nearest = 0;
    for (int64_t opset = 1; opset <= newest && (opset <= node.opset || nearest == 0); ++opset) {
        if (findOnnxSchema(node.domain, node.op, opset) && profile.kernelAt(node.domain, node.op, opset))
            nearest = opset;
    }
    return nearest;
}

Verdict wrongVersion(const Profile& profile, const NodeFacts& facts) {
    const Node& node = facts.node;
    const int64_t nearest = nearestOpset(profile, node);
    return {{"version-not-supported",
             facts.schema() ? fill(Text::tr("%1 does not have version %2 of it at opset %3."), profile.name,
                                   facts.schema()->sinceVersion, node.opset)
                            : fill(Text::tr("%1 does not have it at opset %2."), profile.name, node.opset),
             nearest == 0 ? QString() : fill(Text::tr("Export or convert the model at opset %1."), nearest)},
            Status::Unsupported};
}

Verdict checkType(const Profile& profile, const TypeSet& allowed, const rules::Part& part, const ValueType& type) {
    if (allowed.test(static_cast<size_t>(type.element)))
        return {};
    const QString name = type.other ? toText(type.other->text) : toText(elementName(type.element));
    if (const auto cast = profile.casts.find(type.element);
        cast != profile.casts.end() && allowed.test(static_cast<size_t>(cast->second))) {
        const bool losesDigits = elementBits(cast->second) < elementBits(type.element);
        return {{{"type-cast", name},
                 fill(Text::tr("%1 computes `%2` as `%3` here."), profile.name, name, elementName(cast->second))},
                losesDigits ? Status::Partial : Status::Supported};
    }
    return {{{"type-not-supported", rules::partKey(part), elementName(type.element)},
             rules::sentence(fill(Text::tr("%1 is `%2`; %3 takes %4."), rules::partText(part), name, profile.name,
                                  typesText(allowed))),
             Text::tr("Cast around the node, or export the model with a type that the target takes.")},
            Status::Unsupported};
}

/// The parts under one limit share a type as a rule, so one that is known decides, and the first that fails is named.
Verdict checkTypes(const Profile& profile, const TypeLimit& limit, const NodeFacts& facts) {
    std::optional<Verdict> verdict;
    std::optional<rules::Part> unknownInput;
    for (const rules::Part& part : facts.parts(limit.operand)) {
        if (part.attribute || limit.allowed.all())
            continue;
        const ValueType& type = facts.graph.values[part.value].type;
        if (type.other || type.element != ElementType::Undefined) {
            Verdict own = checkType(profile, limit.allowed, part, type);
            if (!verdict || own.status > verdict->status)
                verdict = std::move(own);
        } else if (part.kind == rules::Part::Kind::Input) {
            unknownInput = part;
        }
    }
    if (verdict || !unknownInput)
        return verdict.value_or(Verdict());
    return {{{"type-unknown", rules::partKey(*unknownInput)},
             fill(Text::tr("The type of %1 is unknown; %2 takes %3."), rules::partText(*unknownInput), profile.name,
                  typesText(limit.allowed))},
            Status::Partial};
}

} // namespace

Verdict checkKernel(const Profile& profile, const NodeFacts& facts) {
    static const rules::Constraint staticShapes = rules::parseRule("inputs is static");
    const Node& node = facts.node;
    const OperatorSupport* support = profile.find(node.domain, node.op);
    if (!support)
        return unlisted(profile, node);
    const Kernel* kernel = profile.kernelAt(node.domain, node.op, node.opset);
    if (const int64_t newest = profile.readsUpTo(node.domain); !kernel && node.opset > newest)
        kernel = profile.kernelAt(node.domain, node.op, newest);
    if (!kernel)
        return wrongVersion(profile, facts);

    Verdict verdict{{"note", support->notes.join(' ')}};
    for (const TypeLimit& limit : kernel->types)
        addVerdict(verdict, checkTypes(profile, limit, facts));
    if (profile.needsStaticShapes)
        addVerdict(verdict, rules::checkRule(staticShapes, facts, profile.name));
    // A runtime does not build a node that it has refused, and so cannot fail on it.
    for (const bool isBuilt : {false, true}) {
        if (isBuilt && verdict.status == Status::Unsupported)
            break;
        for (const auto* limits : {&profile.limits, &support->limits}) {
            for (const rules::Constraint& rule : *limits) {
                if (isBuilt == (rule.effect == rules::Constraint::Effect::FailsLoad))
                    addVerdict(verdict, rules::checkRule(rule, facts, profile.name));
            }
        }
    }
    return verdict;
}

std::vector<Problem> loadProblems(const Profile& profile, const Model& model, const NodeTable<Verdict>& verdicts) {
    std::set<std::string> ops;
    for (GraphId graph = 0; graph < std::ssize(model.graphs); ++graph) {
        for (NodeId id = 0; id < std::ssize(model.graphs[graph].nodes); ++id) {
            if (rules::failsLoad(verdicts[{graph, id}]))
                ops.insert(model.node({graph, id}).op);
        }
    }
    std::vector<Problem> problems;
    problems.reserve(ops.size());
    for (const std::string& op : ops) {
        problems.emplace_back(Cause("fails-load", op),
                              fill(Text::tr("%1 does not fall back for a `%2` here: the whole model fails to load."),
                                   profile.name, toText(op)),
                              Text::tr("Mend that node first."));
    }
    return problems;
}

} // namespace opscope
