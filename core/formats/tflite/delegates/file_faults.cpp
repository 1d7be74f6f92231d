#include "formats/tflite/delegates/file_faults.h"

#include "formats/tflite/builtins.h"
#include "formats/tflite/delegates/seen_graph.h"

#include <algorithm>
#include <set>

namespace opscope::tflite {
namespace {

std::optional<Problem> wrongOrder(const Model& model) {
    for (const Graph& graph : model.graphs) {
        for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
            for (const ValueId input : graph.nodes[id].inputs) {
                if (input == noId || graph.values[input].producer <= id || graph.values[input].isVariable)
                    continue;
                return Problem({"wrong-results", "order"},
                               fill(Text::tr("`%1` is read before the operator that computes it. Kernels run in the "
                                             "file's order, and give wrong results without an error."),
                                    graph.values[input].name),
                               Text::tr("Write the operators in the order in which they must run."));
            }
        }
    }
    return std::nullopt;
}

/// A custom operator may take such a tensor as its scratch space, and a RESHAPE has its shape as an option too.
std::optional<Problem> valueWithoutData(const Model& model, Delegate delegate) {
    for (const Graph& graph : model.graphs) {
        const std::set<ValueId> given(graph.inputs.begin(), graph.inputs.end());
        const auto lacksData = [&](ValueId id) {
            const Value* value = id == noId ? nullptr : &graph.values[id];
            return value && value->producer == noId && !value->constant && !value->isVariable && !value->type.other &&
                   !given.contains(id);
        };
        for (const Node& node : graph.nodes) {
            const auto found = std::ranges::find_if(node.inputs, lacksData);
            if (found != node.inputs.end() && !isCustom(node) && (node.op != "RESHAPE" || found == node.inputs.begin()))
                return Problem({delegate == Delegate::Micro ? "wrong-results" : "fails-load", "data"},
                               fill(Text::tr("`%1` is read, but no node, input or initializer defines it."),
                                    graph.values[*found].name),
                               Text::tr("Convert the file's model again."));
        }
    }
    return std::nullopt;
}

/// CompiledModel gives each port a buffer, and a tensor can have only one.
std::optional<Problem> sharedPort(const Model& model) {
    std::set<GraphId> entries{mainGraph};
    for (const EntryPoint& signature : model.signatures)
        entries.insert(signature.graph);
    for (const GraphId id : entries) {
        const Graph& graph = model.graphs[id];
        std::set<ValueId> ports(graph.inputs.begin(), graph.inputs.end());
        for (const ValueId output : graph.outputs) {
            if (output != noId && !ports.insert(output).second)
                return Problem(
                    {"wrong-results", "port"},
                    fill(Text::tr("The output `%1` is also an input or another output. CompiledModel returns "
                                  "garbage for it without an error; the Interpreter does not."),
                         graph.values[output].name),
                    Text::tr("Give every output a tensor of its own, as with a RESHAPE."));
        }
    }
    return std::nullopt;
}

std::optional<Problem> variableTensor(const Model& model) {
    if (std::ranges::none_of(model.graphs,
                             [](const Graph& each) { return std::ranges::any_of(each.values, &Value::isVariable); }))
        return std::nullopt;
    return Problem(
        "variable-tensors",
        Text::tr("The file keeps state in variable tensors. CompiledModel, and so the GPU accelerator, refuses "
                 "it; the Interpreter does not."),
        Text::tr("Make the state an input and an output of the model."));
}

/// Vela puts a conversion at each such port, which only the Ethos-U85 can run.
std::optional<Problem> booleanPort(const Model& model) {
    for (const Graph& graph : model.graphs) {
        for (const auto* ports : {&graph.inputs, &graph.outputs}) {
            for (const ValueId id : *ports) {
                if (id != noId && graph.values[id].type.element == ElementType::Bool &&
                    !statedDims(graph.values[id]).empty())
                    return Problem(
                        {"fails-load", "port"},
                        fill(Text::tr("The port `%1` is `bool`, so Vela refuses the whole file for this NPU."),
                             graph.values[id].name),
                        Text::tr("Make it an integer, and cast it inside the model."));
            }
        }
    }
    return std::nullopt;
}

/// LiteRT resolves every code that the file lists. The nodes that use one have their own verdicts.
void addUnresolvedCodes(const Model& model, const FileFacts& file, std::vector<Problem>& problems) {
    std::set<std::pair<std::string_view, int32_t>> said;
    for (const Graph& graph : model.graphs) {
        for (const Node& node : graph.nodes)
            said.emplace(node.op, node.opset);
    }
    for (const OperatorCode& code : file.operatorCodes) {
        const Builtin* builtin = findBuiltin(code.op);
        if (!code.isCustom && !(builtin && builtin->resolves(code.version)) &&
            said.emplace(code.op, code.version).second)
            problems.emplace_back(
                Cause("fails-load", code.op),
                fill(Text::tr("The file lists version %1 of `%2`, which LiteRT lacks. No node uses it, "
                              "but the file does not load."),
                     code.version, code.op),
                Text::tr("Convert the file's model again."));
    }
}

} // namespace

void addFileFaults(const Model& model, Delegate delegate, Delegation& delegation) {
    const auto add = [&delegation](const std::optional<Problem>& fault, bool isProblem) {
        if (fault && isProblem)
            delegation.problems.push_back(*fault);
        else if (fault)
            delegation.notes << fault->text();
    };
    const FileFacts* file = fileFactsOf(model);
    add(wrongOrder(model), true);
    add(file ? valueWithoutData(model, delegate) : std::nullopt, true);
    if (delegate <= Delegate::Gpu) {
        add(sharedPort(model), delegate != Delegate::None);
        add(variableTensor(model), delegate == Delegate::Gpu);
        if (file)
            addUnresolvedCodes(model, *file, delegation.problems);
    } else if (delegate == Delegate::EthosU55 || delegate == Delegate::EthosU65) {
        add(booleanPort(model), true);
    } else if (delegate == Delegate::Micro && file && file->hasWeightsOutside) {
        delegation.problems.emplace_back(
            Cause("wrong-results", "weights"),
            Text::tr("The weights lie behind the FlatBuffer or in another file. TFLite Micro does not look there, and "
                     "computes with whatever its arena holds."),
            Text::tr("Convert the model with its weights inside the FlatBuffer."));
    }
}

void addMisfit(const Document& document, Delegation& delegation) {
    constexpr const char* misfits[] = {
        "axis-out-of-range", "block-does-not-divide", "element-count-differs", "image-rank-not-translated",
        "inference-failed",  "reshape-does-not-fit",  "slice-malformed"};
    // After a node without a translation, the shapes are only those that the file states.
    const auto first = std::ranges::find_if(document.settled, &Verdict::blocks, &SettledNode::verdict);
    if (first == document.settled.end() || first->origin.front().graph != mainGraph ||
        std::ranges::none_of(misfits, [&](const char* code) { return first->verdict.cause().code == code; }))
        return;
    const NodeRef ref = first->origin.front();
    const Node& node = document.source->node(ref);
    const Remedy remedy = Text::tr("Convert the model with fixed input shapes.");
    if (Verdict& verdict = delegation.verdicts[ref]; !verdict.blocks())
        verdict = refusal("malformed-node", Text::tr("The shapes of its operands do not fit the operator."), remedy);
    if (const Cause cause("fails-load", node.op); std::ranges::count(delegation.problems, cause, &Problem::cause) == 0)
        delegation.problems.emplace_back(
            cause, fill(Text::tr("With the sizes that the file states, the `%1` `%2` cannot run."), node.op, node.name),
            remedy);
    for (std::vector<NodeId>& partition : delegation.partitions)
        std::erase(partition, ref.node);
    std::erase(delegation.partitions, std::vector<NodeId>());
    delegation.arenaBytes.reset();
}

} // namespace opscope::tflite
