#include "formats/tflite/delegates/seen_graph.h"

#include "formats/tflite/builtins.h"
#include "formats/tflite/delegates/operands.h"
#include "targets/profile/kernel_check.h"
#include "targets/rules/signature.h"

#include <mutex>
#include <unordered_map>

namespace opscope::tflite {
namespace {

/// Its file names only the operators of which there is more to say than the versions that LiteRT resolves.
void addResolvedVersions(Profile& profile) {
    for (const Builtin& builtin : builtins()) {
        if (builtin.firstVersion == 0)
            continue;
        std::vector<Kernel>& kernels = profile.domains[builtinDomain][std::string(builtin.name)].kernels;
        kernels.resize(1);
        kernels.front().versions.ranges = {{builtin.firstVersion, builtin.lastVersion}};
    }
}

std::shared_ptr<const Profile> readProfileOf(Delegate delegate) {
    constexpr std::array files = {"builtin", "xnnpack", "gpu", "micro", "ethos-u55", "ethos-u55", "ethos-u85"};
    Profile profile = dialectProfile(builtinDomain, files.at(static_cast<size_t>(delegate)));
    if (delegate == Delegate::None)
        addResolvedVersions(profile);
    if (delegate == Delegate::EthosU65) // Vela has one set of limits for the two.
        profile.name.replace("U55", "U65");
    return std::make_shared<const Profile>(std::move(profile));
}

/// An operator that does the same job, where the profile has one.
const char* standInFor(const Node& node, const Profile& profile) {
    constexpr std::pair<std::string_view, const char*> standIns[] = {
        {"SQUEEZE", "RESHAPE"},    {"EXPAND_DIMS", "RESHAPE"},    {"RELU_0_TO_1", "RELU6"}, {"RELU_N1_TO_1", "MINIMUM"},
        {"SELECT", "SELECT_V2"},   {"SPLIT_V", "SLICE"},          {"UNPACK", "SLICE"},      {"PACK", "CONCATENATION"},
        {"TILE", "CONCATENATION"}, {"BROADCAST_TO", "ADD"},       {"ADD_N", "ADD"},         {"POW", "MUL"},
        {"SQUARE", "MUL"},         {"LOG_SOFTMAX", "SOFTMAX"},    {"GELU", "TANH"},         {"PADV2", "PAD"},
        {"ARG_MIN", "ARG_MAX"},    {"L2_NORMALIZATION", "RSQRT"}, {"GATHER_ND", "GATHER"},  {"SQRT", "RSQRT"}};
    const auto* found = std::ranges::find(standIns, node.op, &std::pair<std::string_view, const char*>::first);
    return found != std::end(standIns) && profile.find(builtinDomain, found->second) ? found->second : nullptr;
}

/// Says more of an operator that the profile lacks than a profile can.
void explainAbsence(Verdict& verdict, const Node& node, const Profile& profile, bool hasFallback) {
    if (isCustom(node) && !hasFallback && node.op.starts_with("Flex")) {
        verdict =
            refusal("flex-operator", fill(Text::tr("It is a TensorFlow operator, which %1 lacks."), profile.name),
                    Text::tr("Convert the model without `SELECT_TF_OPS`, or link the Flex delegate into the app."));
    } else if (isCustom(node) && !hasFallback) {
        verdict = refusal("custom-operator", fill(Text::tr("It is a custom operator, which %1 lacks."), profile.name),
                          Text::tr("Register its kernel in the app, or convert the model without it."));
    } else if (isBuiltin(node, "SHAPE") || isBuiltin(node, "DENSIFY")) {
        verdict.setRemedies({node.op == "SHAPE" ? Text::tr("Convert the model with fixed input shapes.")
                                                : Text::tr("Convert the model with dense weights.")});
    } else if (node.op.ends_with("_VARIABLE") || node.op == "VAR_HANDLE" || node.op == "CALL_ONCE") {
        verdict.setRemedies({Text::tr("Make the state an input and an output of the model.")});
    } else if (const char* standIn = standInFor(node, profile)) {
        verdict.setRemedies({fill(Text::tr("Spell it with `%1`, which the target has."), standIn)});
    }
}

} // namespace

std::shared_ptr<const Profile> borrowedProfileOf(Delegate delegate) {
    static std::mutex mutex;
    static std::map<Delegate, std::weak_ptr<const Profile>> profiles;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<const Profile> profile = profiles[delegate].lock();
    if (!profile)
        profiles[delegate] = profile = readProfileOf(delegate);
    return profile;
}

const std::shared_ptr<const Profile>& profileOf(Delegate delegate) {
    static std::mutex mutex;
    static std::map<Delegate, std::shared_ptr<const Profile>> profiles;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<const Profile>& profile = profiles[delegate];
    if (!profile)
        profile = borrowedProfileOf(delegate);
    return profile;
}

SeenGraph::SeenGraph(const Model& model, GraphId id) : graph(model.graphs[id]) {
    facts.model = &model;
    facts.schemaOf = operandNames;
    facts.isQuantized.resize(graph.nodes.size());
    facts.awaitsShapes.resize(graph.nodes.size());
    facts.isOutput.resize(graph.values.size());
    for (Value& value : graph.values) {
        facts.isConstant.push_back(value.constant.has_value());
        if (!value.type.other && !value.type.dims())
            value.type = ValueType::tensor(value.type.element, statedDims(value));
    }
    for (const ValueId output : graph.outputs) {
        if (output != noId)
            facts.isOutput[output] = true;
    }
    findReaders();
}

void SeenGraph::findReaders() {
    facts.readers = IdLists(graph.values.size(), [this](auto add) {
        for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
            for (const ValueId input : graph.nodes[id].inputs) {
                if (input != noId)
                    add(input, id);
            }
        }
    });
}

Verdicts SeenGraph::check(Delegate delegate, const Progress& progress) const {
    const Profile& profile = *profileOf(delegate);
    std::unordered_map<std::string, Verdict> known;
    Verdicts verdicts(graph.nodes.size());
    for (NodeId id = 0; id < std::ssize(verdicts); ++id) {
        progress.throwIfCancelled();
        const Node& node = graph.nodes[id];
        const rules::NodeFacts own(graph, facts, id, operandNames(node));
        std::string signature = rules::signatureOf(own);
        if (const auto found = known.find(signature); found != known.end()) {
            verdicts[id] = found->second;
            continue;
        }
        verdicts[id] = checkKernel(profile, own);
        if (!profile.find(node.domain, node.op))
            explainAbsence(verdicts[id], node, profile, delegate != Delegate::None && delegate != Delegate::Micro);
        if (!signature.empty() && !own.hasLookedAround())
            known.emplace(std::move(signature), verdicts[id]);
    }
    return verdicts;
}

Verdict refusal(Cause cause, QString reason, Remedy remedy) {
    return {{std::move(cause), std::move(reason), std::move(remedy)}, Status::Unsupported};
}

} // namespace opscope::tflite
