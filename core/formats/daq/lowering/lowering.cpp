#include "formats/daq/lowering/lowering.h"

#include "formats/daq/lowering/arrange.h"
#include "formats/daq/lowering/graph_lowering.h"
#include "formats/daq/rules.h"
#include "formats/export_options.h"
#include "ir/traversal.h"

#include <algorithm>

namespace opscope::convert {
namespace {

constexpr int64_t largestFile = (int64_t{1} << 31) - 1; // F1

bool quantizesActivations(const Graph& graph) {
    // A dynamically quantized model computes in float32 between its products, whatever tables it dequantizes.
    if (std::ranges::any_of(graph.nodes, [](const Node& node) { return node.is("DynamicQuantizeLinear"); }))
        return false;
    return std::ranges::any_of(graph.nodes, [&](const Node& node) {
        return (node.is("QuantizeLinear") || node.is("DequantizeLinear")) && !isFolded(graph, node);
    });
}

/// For the limits of the CPU kernels that no other form of the layer could keep.
Verdict kernelVerdict(const UnfinishedProgram& draft, const daq::Layer& layer, int api) {
    const auto brokenAt = [&](int level) {
        daq::ViolationLog log;
        daq::checkKernelLimits(draft, layer, level, log);
        return std::move(log.violations);
    };
    const std::vector<daq::Violation> broken = brokenAt(api);
    if (broken.empty())
        return {daq::driverOnlyLimit(draft, layer), Status::Partial};
    Remedy remedy = draft.operands[layer.output].type == ElementType::UInt8 ? floatRemedy() : cutRemedy();
    for (int level = daq::newestApi; level > api && brokenAt(level).empty(); --level)
        remedy = apiRemedy(level);
    return {{broken.front().cause(), broken.front().reason, remedy}, Status::Unsupported};
}

/// One run from the inputs of the main graph to the finished program.
class ModelLowering {
public:
    ModelLowering(const Document& document, int api, const ConvertOptions& options)
        : m_graph(document.working.main()), m_layouts(portLayouts(document, options.channelsLast)),
          m_builder(api, !options.dequantize && quantizesActivations(m_graph)),
          m_nodes(m_builder, document, mainGraph) {}

    Lowering run(const Progress& progress) {
        if (m_graph.inputs.empty())
            addProblem({"no-inputs",
                        Text::tr("The model has no input; a daq needs one."),
                        {Text::tr("Cut the model at an inner value (%1)."), {Means::Start}}});
        if (m_graph.outputs.empty())
            addProblem({"no-outputs",
                        Text::tr("The model has no output; a daq needs one."),
                        {Text::tr("Name a value as its output (%1)."), {Means::End}}});
        for (const ValueId input : m_graph.inputs)
            addInput(input);
        m_nodes.lowerNodes(progress);
        for (const ValueId output : m_graph.outputs)
            addOutput(output);
        m_result.verdicts = std::move(m_nodes.verdicts());
        simplify();
        if (m_result.succeeded())
            finish();
        return std::move(m_result);
    }

private:
    void addProblem(Problem problem) { m_result.problems.push_back(std::move(problem)); }

    /// `pattern` takes the port's name and the reason.
    void addPortProblem(const char* side, const QString& pattern, const Value& port, const Refusal& refusal) {
        addProblem(refusal.verdict.within("%2", side));
        m_result.problems.back().reason = fill(pattern, port.name, refusal.verdict.reason);
    }

    /// Throws Refusal for a value that cannot be an input or output of a daq.
    ExportedPort portOf(ValueId id) const {
        const Value& value = m_graph.values[id];
        const ElementType type = value.type.element;
        const bool isQuantized = m_builder.isQuantized() && type == ElementType::UInt8;
        if (type != ElementType::Float32 && !isQuantized)
            throw Refusal("port-not-float32",
                          fill(Text::tr("It is `%1`; daq's inputs and outputs are float32."), value.type.text()),
                          castRemedy());
        if (!value.type.dims())
            throw Refusal("port-not-static", fill(Text::tr("It is `%1`; daq needs fixed shapes."), value.type.text()),
                          {Text::tr("Give the inputs fixed shapes (%1)."), {Means::Shape}});
        return {.layout = m_layouts[id], .sourceName = value.name, .sourceShape = requireDims(value)};
    }

    void addInput(ValueId id) {
        const Value& value = m_graph.values[id];
        try {
            ExportedPort port = portOf(id);
            const View view = inputView(m_builder, port.sourceShape, port.layout == PortLayout::Nhwc);
            m_nodes.bindInput(id, view);
            m_builder.draft().inputs.push_back(view.operand);
            m_result.inputs.push_back(std::move(port));
        } catch (const Refusal& refusal) {
            addPortProblem("input", Text::tr("Input `%1`: %2"), value, refusal);
        }
    }

    OperandId storePort(const View& view, PortLayout layout) {
        if (view.rank() != 4)
            return storeFlat(view);
        return m_builder.withRank(
            store(view, layout == PortLayout::Nhwc ? imageLayout(view.dims) : plainLayout(view.dims)), 4);
    }

    void addOutput(ValueId id) {
        const Value& value = m_graph.values[id];
        // The node's own verdict says it all.
        if (value.producer != noId && m_nodes.verdicts()[value.producer].blocks())
            return;
        try {
            ExportedPort port = portOf(id);
            const OperandId operand =
                m_nodes.storeOutput(id, [&](const View& view) { return storePort(view, port.layout); });
            if (operand == noId)
                return;
            m_builder.draft().outputs.push_back(operand);
            m_result.outputs.push_back(std::move(port));
        } catch (const Refusal& refusal) {
            addPortProblem("output", Text::tr("Output `%1`: %2"), value, refusal);
        }
    }

    /// Adds what was found in a layer to the verdict of its node.
    void charge(NodeId owner, const Verdict& found) {
        if (!found.blocks()) {
            if (owner != noId)
                addLimit(m_result.verdicts[owner], found);
        } else if (owner == noId) {
            addProblem(found);
        } else if (!m_result.verdicts[owner].blocks()) {
            m_result.verdicts[owner] = found;
        }
    }

    /// Also runs when nodes were refused, since it settles the fates, and the verdicts of a quantized model.
    void simplify() {
        UnfinishedProgram& draft = m_builder.draft();
        std::ranges::copy(m_nodes.looseEnds(), std::back_inserter(draft.outputs));
        fuseLayers(draft, m_nodes.hazards());
        if (m_builder.isQuantized()) {
            for (const auto& [owner, verdict] : quantizeDraft(draft, m_builder.api()))
                charge(owner, verdict);
        }
        for (const daq::Layer& layer : draft.layers)
            charge(layer.owner, kernelVerdict(draft, layer, m_builder.api()));
        for (Verdict& verdict : m_result.verdicts) {
            if (verdict.disposition == Disposition::Runs && !verdict.blocks())
                verdict.disposition = Disposition::Fused;
        }
        for (const daq::Layer& layer : draft.layers) {
            if (layer.owner != noId)
                m_result.verdicts[layer.owner].disposition = Disposition::Runs;
        }
    }

    void describePorts(std::vector<ExportedPort>& ports, const std::vector<OperandId>& operands) {
        for (size_t index = 0; index < operands.size(); ++index) {
            const daq::Operand& operand = m_builder.draft().operands[operands[index]];
            ports[index].name = operand.name;
            ports[index].shape = operand.shape;
            ports[index].type = operand.type;
            ports[index].quantParams = operand.quantization;
        }
    }

    void finish() {
        UnfinishedProgram& draft = m_builder.draft();
        copySharedOutputs(draft);
        dropUnusedOperands(draft);
        nameOperands(draft, m_graph);
        describePorts(m_result.inputs, draft.inputs);
        describePorts(m_result.outputs, draft.outputs);
        if (const int64_t bytes = maxFileBytes(draft); bytes > largestFile)
            addProblem({"file-too-large",
                        fill(Text::tr("The daq would take about %1; the format ends at 2 GiB."), bytesText(bytes)),
                        {Text::tr("Cut the model into parts (%1, %2) and convert each."), {Means::Start, Means::End}}});
        // The builder keeps these rules, so a broken one is a fault of ours. It must not reach a phone.
        for (const daq::Violation& violation : daq::checkRules(draft, m_builder.api()))
            addProblem({violation.cause(), daq::violationText(draft, violation),
                        Text::tr("Please report this model to the makers of Opscope.")});
        if (m_result.succeeded())
            m_result.program = std::move(static_cast<daq::Program&>(draft));
    }

    const Graph& m_graph;
    std::vector<PortLayout> m_layouts; ///< By value.
    DaqProgramBuilder m_builder;
    GraphLowering m_nodes;
    Lowering m_result;
};

} // namespace
} // namespace opscope::convert

namespace opscope {

bool Lowering::succeeded() const {
    return problems.empty() && std::ranges::none_of(verdicts, &Verdict::blocks);
}

Lowering lowerToDaq(const Document& document, int api, const ConvertOptions& options, const Progress& progress) {
    checkChannelsLast(document.working.main(), options.channelsLast);
    return convert::ModelLowering(document, api, options).run(progress);
}

std::vector<Verdict> lowerSubgraph(const Document& document, GraphId graph, int api) {
    convert::DaqProgramBuilder builder(api, false);
    convert::GraphLowering nodes(builder, document, graph);
    nodes.lowerNodes({});
    return std::move(nodes.verdicts());
}

} // namespace opscope
