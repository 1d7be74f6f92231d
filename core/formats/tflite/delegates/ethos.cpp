// Vela, the compiler for Ethos-U: open sizes, resource variables, and dilated convolutions as TensorFlow spells them.
#include "formats/tflite/delegates/operands.h"
#include "formats/tflite/delegates/placement.h"
#include "targets/profile/kernel_check.h"
#include "targets/rules/check.h"

#include <algorithm>
#include <ranges>

namespace opscope::tflite {
namespace {

/// Vela takes an open batch as 1, and no other open size.
void reopenSizes(Graph& seen, const Graph& stated) {
    for (size_t id = 0; id < seen.values.size(); ++id) {
        const auto& shape = stated.values[id].type.shape;
        if (shape && shape->size() > 1)
            std::copy(shape->begin() + 1, shape->end(), seen.values[id].type.shape->begin() + 1);
    }
}

NodeId soleReader(const SeenGraph& seen, NodeId id) {
    const ValueId result = id == noId ? noId : seen.graph.nodes[id].output(0);
    return result != noId && seen.facts.readers[result].size() == 1 ? seen.facts.readers[result].front() : noId;
}

/// SPACE_TO_BATCH_ND and BATCH_TO_SPACE_ND become the dilation of the convolution between them, through a reshape on
/// either side if it has one dimension.
void mergeDilation(const SeenGraph& seen, NodeId first, Verdicts& verdicts) {
    const auto is = [&](NodeId id, std::initializer_list<std::string_view> ops) {
        return id != noId && std::ranges::find(ops, seen.graph.nodes[id].op) != ops.end();
    };
    const auto next = [&](NodeId id) {
        const NodeId reader = soleReader(seen, id);
        return is(reader, {"RESHAPE", "EXPAND_DIMS", "SQUEEZE"}) ? soleReader(seen, reader) : reader;
    };
    const NodeId convolution = next(first);
    const NodeId last = next(convolution);
    if (is(convolution, {"CONV_2D", "DEPTHWISE_CONV_2D"}) && is(last, {"BATCH_TO_SPACE_ND"}) &&
        !verdicts[convolution].blocks())
        verdicts[first] = verdicts[last] = {.disposition = Disposition::Fused};
}

/// The NPU keeps a variable only if all its reads and writes are there.
void placeVariableOnNpu(const SeenGraph& seen, NodeId handle, Verdicts& verdicts) {
    const auto users = seen.facts.readers[seen.graph.nodes[handle].output(0)];
    if (!verdicts[handle].blocks() && std::ranges::all_of(users, [&](NodeId id) { return !verdicts[id].blocks(); })) {
        verdicts[handle].disposition = Disposition::Fused;
        return;
    }
    const Verdict left =
        refusal("readers-not-taken", Text::tr("Not every read and write of this variable is on the NPU."),
                Text::tr("Quantize the model with its variables."));
    verdicts[handle] = verdicts[handle].blocks() ? verdicts[handle] : left;
    for (const NodeId id : users)
        verdicts[id] = verdicts[id].blocks() ? verdicts[id] : left;
}

/// Vela keeps only what an output, or a node that is there for its effect, needs.
void dropNeedless(const SeenGraph& seen, Verdicts& verdicts) {
    std::vector<bool> isNeeded = seen.facts.isOutput;
    for (NodeId id = std::ssize(verdicts) - 1; id >= 0; --id) {
        const Node& node = seen.graph.nodes[id];
        if (!node.outputs.empty() &&
            std::ranges::none_of(node.outputs, [&](ValueId each) { return each != noId && isNeeded[each]; })) {
            verdicts[id] = {.disposition = Disposition::Unused};
            continue;
        }
        // On the NPU a reshape goes by the shape that the file states.
        const bool needsOnlyData = isBuiltin(node, "RESHAPE") && !verdicts[id].blocks();
        for (const ValueId input : node.inputs | std::views::take(needsOnlyData ? 1 : std::ssize(node.inputs))) {
            if (input != noId)
                isNeeded[input] = true;
        }
    }
}

/// Vela holds these operators to rules of its own as it reads them, and stops at a breach, also of a node that it would
/// leave to the CPU.
void refuseUnreadable(const SeenGraph& seen, NodeId id, Verdict& verdict) {
    static const Profile reader = dialectProfile(builtinDomain, "vela-reader");
    const Node& node = seen.graph.nodes[id];
    if (!reader.find(node.domain, node.op))
        return;
    if (const Verdict read = checkKernel(reader, {seen.graph, seen.facts, id, operandNames(node)});
        read.status == Status::Unsupported) {
        verdict = read;
        rules::addFailedLoad(verdict);
    }
}

} // namespace

Verdicts placeOnEthos(SeenGraph seen, const Graph& stated, Delegate npu, const Progress& progress) {
    reopenSizes(seen.graph, stated);
    Verdicts verdicts = seen.check(npu, progress);
    dropNeedless(seen, verdicts);
    for (NodeId id = 0; id < std::ssize(verdicts); ++id) {
        const Node& node = seen.graph.nodes[id];
        refuseUnreadable(seen, id, verdicts[id]);
        if (isBuiltin(node, "SPACE_TO_BATCH_ND"))
            mergeDilation(seen, id, verdicts);
        else if (isBuiltin(node, "VAR_HANDLE") && node.output(0) != noId)
            placeVariableOnNpu(seen, id, verdicts);
    }
    return verdicts;
}

} // namespace opscope::tflite
