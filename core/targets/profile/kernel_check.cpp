#include "targets/profile/kernel_check.h"

#include "base/text.h"
#include "ops/onnx_library.h"
#include "targets/rules/check.h"
#include "targets/rules/wording.h"

#include <algorithm>
#include <ranges>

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
    if (!profile.dialect.empty()) {
        const Versions& taken = profile.find(node.domain, node.op)->kernels.back().versions;
        return {{"version-not-supported",
                 fill(Text::tr("It has version %1; %2 takes versions %3 to %4."), node.opset, profile.name,
                      taken.oldest(), taken.newest()),
                 Text::tr("The version follows from the node's types and options. Convert the model without the newer "
                          "ones.")},
                Status::Unsupported};
    }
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

Verdict checkCombinations(const Profile& profile, const Kernel& kernel, const NodeFacts& facts) {
    const auto fits = [&](const std::vector<TypeLimit>& limits) {
        return std::ranges::none_of(limits,
                                    [&](const TypeLimit& each) { return checkTypes(profile, each, facts).blocks(); });
    };
    if (kernel.combinations.empty() || std::ranges::any_of(kernel.combinations, fits))
        return {};
    QStringList given;
    QStringList taken;
    for (const std::vector<TypeLimit>& limits : kernel.combinations) {
        QStringList wanted;
        for (const TypeLimit& limit : limits) {
            for (const rules::Part& part : facts.parts(limit.operand) | std::views::take(1)) {
                const rules::Reading type = facts.read(rules::Measure::Type, part);
                if (!type.values.empty())
                    given << fill(Text::tr("%1 is %2"), rules::partText(part), rules::valuesText(type.values));
                wanted << fill(Text::tr("%1 is %2"), rules::partText(part), typesText(limit.allowed));
            }
        }
        taken << wanted.join(", ");
    }
    given.removeDuplicates();
    return {
        {"type-combination-not-supported",
         rules::sentence(fill(Text::tr("%1; %2 does not take these types together."), given.join(", "), profile.name)),
         fill(Text::tr("Use one of these combinations: %1."), taken.join("; "))},
        Status::Unsupported};
}

/// Past the newest opset that the runtime reads, its kernel there serves, unless a row names the opset outright.
const Kernel* kernelFor(const Profile& profile, const Node& node) {
    const Kernel* own = profile.kernelAt(node.domain, node.op, node.opset);
    const int64_t newest = profile.readsUpTo(node.domain);
    if (node.opset <= newest || (own && own->opsets.newest() != Versions::endless))
        return own;
    const Kernel* read = profile.kernelAt(node.domain, node.op, newest);
    return read ? read : own;
}

} // namespace

Verdict checkKernel(const Profile& profile, const NodeFacts& facts) {
    static const rules::Constraint staticShapes = rules::parseRule("inputs is static");
    const Node& node = facts.node;
    const OperatorSupport* support = profile.find(node.domain, node.op);
    if (!support)
        return unlisted(profile, node);
    const Kernel* kernel = kernelFor(profile, node);
    if (!kernel)
        return wrongVersion(profile, facts);

    Verdict verdict{{"note", support->notes.join(' ')}};
    for (const TypeLimit& limit : kernel->types)
        addVerdict(verdict, checkTypes(profile, limit, facts));
    if (!verdict.blocks())
        addVerdict(verdict, checkCombinations(profile, *kernel, facts));
    if (profile.needsStaticShapes)
        addVerdict(verdict, rules::checkRule(staticShapes, facts, profile.name));
    // A runtime does not build a node that it has refused, nor run one that it could not build.
    using enum rules::Constraint::Effect;
    for (const auto stage : {Refuses, FailsLoad, Miscomputes}) {
        if (stage != Refuses && verdict.status == Status::Unsupported)
            break;
        for (const auto* limits : {&profile.limits, &support->limits}) {
            for (const rules::Constraint& rule : *limits) {
                if (stage == (rule.effect == Approximates ? Refuses : rule.effect))
                    addVerdict(verdict, rules::checkRule(rule, facts, profile.name));
            }
        }
    }
    return verdict;
}

std::optional<Verdict> checkBodyVersion(const Profile& profile, const Node& node) {
    const auto read = static_cast<int>(std::min<int64_t>(node.opset, profile.readsUpTo(node.domain)));
    if (!(profile.optimizations.refusesStaleBodies || profile.optimizations.runsBasicPasses) ||
        offersFunctionBody(node, read))
        return std::nullopt;
    if (!findOnnxSchema(node.domain, node.op, read))
        return unlisted(profile, node);
    int earlier = static_cast<int>(std::min<int64_t>(read, newestOpsets().at(node.domain)));
    while (earlier > 0 && !offersFunctionBody(node, earlier))
        --earlier;
    return Verdict{{"body-not-offered",
                    fill(Text::tr("%1 has no kernel for it, and no function body at opset %2."), profile.name, read),
                    earlier == 0 ? QString() : fill(Text::tr("Export or convert the model at opset %1."), earlier)},
                   Status::Unsupported};
}

std::vector<Problem> loadProblems(const Profile& profile, const Model& model, const NodeTable<Verdict>& verdicts) {
    std::set<std::pair<std::string, bool>> ops;
    for (GraphId graph = 0; graph < std::ssize(model.graphs); ++graph) {
        for (NodeId id = 0; id < std::ssize(model.graphs[graph].nodes); ++id) {
            if (const Verdict& verdict = verdicts[{graph, id}];
                rules::failsLoad(verdict) || rules::miscomputes(verdict))
                ops.emplace(model.node({graph, id}).op, rules::failsLoad(verdict));
        }
    }
    std::vector<Problem> problems;
    problems.reserve(ops.size());
    for (const auto& [op, fails] : ops) {
        const QString pattern = fails
                                    ? Text::tr("%1 does not fall back for a `%2` here: the whole model fails to load.")
                                    : Text::tr("%1 runs a `%2` here without an error, and its result is wrong.");
        problems.emplace_back(Cause(fails ? "fails-load" : "wrong-results", op),
                              fill(pattern, profile.name, toText(op)), Text::tr("Mend that node first."));
    }
    return problems;
}

} // namespace opscope
