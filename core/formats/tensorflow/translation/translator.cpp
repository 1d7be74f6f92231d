#include "formats/tensorflow/translation/translator.h"

#include "formats/mapped.h"
#include "formats/tensorflow/linking.h"
#include "formats/tensorflow/translation/dropout.h"
#include "formats/tensorflow/translation/operators.h"
#include "formats/tensorflow/translation/order.h"
#include "formats/tensorflow/translation/stand_ins.h"
#include "formats/tensorflow/translation/steps.h"
#include "ops/inliner.h"

#include <algorithm>

namespace opscope::tf {
namespace {

/// What has become of a source value. It has no value if it lies on a branch that is not taken.
struct Result {
    ValueId value = noId;
    StepId step = noId;

    bool isDead() const { return value == noId; }
};

using Results = std::vector<Result>;

/// What a node passes along its control edges.
struct Outcome {
    bool isDead = false;
    StepId step = noId;
    const Node* write = nullptr; ///< This node or one that it waits for, if that changes a variable.
};

/// A visit to the main graph or to a function's body, with what its nodes have given.
struct Frame : InlineFrame {
    const Graph& graph;
    Results results = Results(graph.values.size());
    std::vector<bool> isRead = std::vector<bool>(graph.values.size());
    std::vector<Outcome> outcomes = std::vector<Outcome>(graph.nodes.size());
};

Results resultsFor(const Values& values) {
    return mapped(values, [](ValueId value) { return Result{value}; });
}

/// Recurses into calls, to a limited depth.
class Translator {
public:
    Translator(const Model& source, const Progress& progress)
        : m_source(source), m_progress(progress), m_inliner(source) {
        for (const Graph& graph : source.graphs)
            m_translation.values.emplace_back(graph.values.size(), noId);
    }

    Translation run(const Ports& ports) && {
        Frame frame{{}, m_source.main()};
        m_translation.ports = ports;
        for (const InputPort& port : ports.inputs)
            assign(frame, port.value, addInput(port));
        const Results outputs = visit(frame, ports.outputs, mapped(ports.inputs, &InputPort::value));
        for (size_t i = 0; i < outputs.size(); ++i)
            addOutput(ports.outputs[i], outputs[i]);
        settle(outputs);
        m_translation.graph = std::move(m_translated.graph);
        return std::move(m_translation);
    }

private:
    Value& value(ValueId id) { return m_translated.graph.values[id]; }

    StepId addStep(Step step) {
        m_steps.push_back(std::move(step));
        return static_cast<StepId>(m_steps.size() - 1);
    }

    Result addInput(const InputPort& port) {
        const Value& original = m_source.main().values[port.value];
        const bool isOwn = m_source.main().nodes[original.producer].op.starts_with("Placeholder");
        const Result input{m_translated.graph.addValue({.name = original.name,
                                                        .type = port.type,
                                                        .constant = port.constant,
                                                        .source = {mainGraph, port.value}}),
                           addStep({isOwn ? Origin{{mainGraph, original.producer}} : Origin()})};
        if (!port.constant)
            m_inputs.push_back(input);
        return input;
    }

    /// An output has its TensorFlow name, so it must be a value of its own.
    void addOutput(ValueId source, Result result) {
        const Value& original = m_source.main().values[source];
        if (result.isDead())
            throw Error(Text::tr("`%1` lies on a branch that is never taken."), original.name);
        ValueId output = result.value;
        const bool isItsOwnInput = value(output).source == ValueRef{mainGraph, source} && !value(output).constant;
        if ((value(output).producer == noId && !isItsOwnInput) || !m_outputs.insert(output).second) {
            output = m_translated.graph.addValue({.type = value(output).type});
            m_translated.graph.addNode({.name = m_source.main().nodes[original.producer].name,
                                        .op = "Identity",
                                        .opset = translationOpset,
                                        .inputs = {result.value},
                                        .outputs = {output},
                                        .origin = {{mainGraph, original.producer}}});
        }
        value(output).name = original.name;
        value(output).source = {mainGraph, source};
        m_translation.values[mainGraph][source] = output;
        m_translated.graph.outputs.push_back(output);
    }

    void settle(const Results& outputs) {
        const std::vector<bool> isNeeded =
            settleSteps(std::move(m_steps), mapped(outputs, &Result::step), m_translated, m_translation);
        for (const Result& input : m_inputs) {
            if (isNeeded[input.step])
                m_translated.graph.inputs.push_back(input.value);
        }
    }

    void assign(Frame& frame, ValueId source, Result result) {
        if (!frame.results[source].isDead()) // The model is cut there.
            return;
        frame.results[source] = result;
        if (result.isDead())
            return;
        if (ValueId& first = m_translation.values[frame.source][source]; first == noId)
            first = result.value;
        if (Value& made = value(result.value); !made.source.isValid()) {
            made.source = {frame.source, source};
            made.name = frame.graph.values[source].name;
        }
    }

    Results visit(Frame& frame, const Values& outputs, const Values& given) {
        const Schedule schedule = scheduleOf(frame.graph, outputs, given);
        for (const ValueId output : outputs)
            frame.isRead[output] = true;
        for (const NodeId id : schedule.nodes) {
            for (const ValueId read : schedule.reads[id])
                frame.isRead[read] = true;
        }
        const auto resultsOf = [&](const Values& values) {
            return mapped(values, [&](ValueId each) { return frame.results[each]; });
        };
        for (const NodeId id : schedule.nodes) {
            m_progress.throwIfCancelled();
            const Results results = visitNode(frame, id, resultsOf(schedule.reads[id]));
            const Node& node = frame.graph.nodes[id];
            for (size_t i = 0; i < std::min(results.size(), node.outputs.size()); ++i)
                assign(frame, node.outputs[i], results[i]);
        }
        return resultsOf(outputs);
    }

    /// A node is dead if anything that it reads or waits for is; a Merge, only if all that it reads is.
    Results visitNode(Frame& frame, NodeId id, Results reads) {
        const Node& node = frame.graph.nodes[id];
        Outcome& outcome = frame.outcomes[id];
        Step step{{{frame.source, id}}};
        step.origin.insert(step.origin.end(), frame.callSites.begin(), frame.callSites.end());
        for (const NodeId control : node.controlInputs) {
            const Outcome& before = frame.outcomes[control];
            outcome.isDead = outcome.isDead || before.isDead;
            outcome.write = before.write ? before.write : outcome.write;
            if (before.step != noId && frame.graph.nodes[control].op == "NoOp")
                step.reads.push_back(before.step);
        }
        if (isFlow(node, "Merge") ? std::ranges::all_of(reads, &Result::isDead)
                                  : outcome.isDead || std::ranges::any_of(reads, &Result::isDead)) {
            outcome = {.isDead = true};
            return {};
        }
        if (outcome.write && !node.outputs.empty())
            step.refusal = Verdict{{"waits-for-write",
                                    fill(Text::tr("It waits for `%1`, which changes a variable."), outcome.write->name),
                                    untranslatedVerdict({.op = "Assign"}).remedies().front()},
                                   Status::Unsupported};
        outcome = {.write = writes(node) ? &node : outcome.write};

        Results results = translateNode(frame, node, reads, step);
        for (const Result& read : reads) {
            if (!read.isDead())
                step.reads.push_back(read.step);
        }
        outcome.step = addStep(std::move(step));
        for (Result& result : results)
            result.step = result.step == noId ? outcome.step : result.step;
        return results;
    }

    /// A result without a step gets the node's own.
    Results translateNode(Frame& frame, const Node& node, Results& reads, Step& step) {
        if (step.refusal)
            return standIn(frame, node, reads, step);
        const std::optional<bool> truth =
            node.op.ends_with("If") && !reads.empty() ? truthOf(reads[0].value) : std::nullopt;
        if (const GraphId body = m_inliner.bodyOf(frame, node, truth).graph; body != noId)
            return inlineCall(frame, body, node, reads, step);
        try {
            Results results = resultsFor(translateOperator(frame, node, reads, step));
            for (size_t i = results.size(); i < node.outputs.size(); ++i) {
                if (frame.isRead[node.outputs[i]])
                    throw Refusal(
                        "output-not-translated",
                        fill(Text::tr("Its output `%1` is read, and that one has no translation to ONNX."), i));
            }
            return results;
        } catch (const Error& error) {
            step.refusal = verdictOf(error);
        }
        return standIn(frame, node, reads, step);
    }

    Values translateOperator(const Frame& frame, const Node& node, const Results& reads, Step& step) {
        TranslationContext call(m_translated, node, mapped(reads, &Result::value), step.origin);
        const Value* own = node.outputs.empty() ? nullptr : &frame.graph.values[node.outputs[0]];
        if (own && own->constant && (node.op == "Const" || isVariable(node)))
            return {call.store(*own->constant)};
        if (own && isVariable(node))
            return {absentVariable(call, own->type, step)};
        if (isPlaceholder(node) && frame.source == mainGraph) { // One that the signature does not list.
            const Result input = addInput({node.outputs[0], own->type});
            step.reads.push_back(input.step);
            return {input.value};
        }
        if (const std::optional<Values> passed = passedFlow(call))
            return *passed;
        if (own && node.op == "PlaceholderWithDefault" && frame.source == mainGraph)
            step.baked = {node.outputs[0], value(call.input(0)).constant};
        if (isUniformNoise(node)) {
            step.noise = {addNoise(call), reads[0].step};
            return {step.noise->drawn};
        }
        if (const Translate* translate = findOperator(node.op)) {
            Values made = (*translate)(call);
            if (made.size() == 1)
                made[0] = withoutNoise(call, made[0]);
            return made;
        }
        if (node.attribute("f") && node.op.ends_with("PartitionedCall"))
            call.function("f");
        throw Refusal(untranslatedVerdict(node));
    }

    /// A constant whose elements cannot be had, so that its readers are judged as they will be once it is frozen.
    static ValueId absentVariable(TranslationContext& call, const ValueType& type, Step& step) {
        const Verdict verdict = unfrozenVerdict();
        if (!type.dims() || elementBits(type.element) == 0)
            throw Refusal(verdict);
        step.refusal = verdict;
        const QString words =
            fill(Text::tr("The value of the variable `%1` is not in the model's files."), call.node.name) + ' ' +
            verdict.remedy();
        return call.store(
            Tensor::deferred(type.element, *type.dims(), [words](std::span<char>) { throw Error("%1", words); }));
    }

    /// The truth of a condition that is one constant number.
    std::optional<bool> truthOf(ValueId condition) {
        const std::optional<Tensor>& constant = value(condition).constant;
        if (!constant || !constant->isInMemory() || !constant->dims().empty() || elementBits(constant->type()) == 0)
            return std::nullopt;
        return constant->doubles()[0] != 0;
    }

    /// The outputs of control flow that is decided beforehand; noId for one that is dead.
    std::optional<Values> passedFlow(TranslationContext& call) {
        const Node& node = call.node;
        if (isFlow(node, "Switch")) {
            if (const std::optional<bool> truth = truthOf(call.input(1)))
                return *truth ? Values{noId, call.input(0)} : Values{call.input(0), noId};
        }
        const auto isLive = [](ValueId input) { return input != noId; };
        if (isFlow(node, "Merge") && call.inputs().size() == node.inputs.size() &&
            std::ranges::count_if(call.inputs(), isLive) == 1) {
            const int64_t index = std::ranges::find_if(call.inputs(), isLive) - call.inputs().begin();
            return Values{call.input(index),
                          call.cast(call.store(Tensor::fromInts({}, {&index, 1})), ElementType::Int32)};
        }
        if (node.op == "Enter" && call.flag("is_constant"))
            return Values{call.input(0)};
        return std::nullopt;
    }

    /// Each result needs only what the body computes it from, and an If's condition.
    Results inlineCall(Frame& frame, GraphId body, const Node& node, const Results& reads, const Step& step) {
        const bool isBranch = node.function == noId;
        Results results = visitBody(frame, body, node, {reads.begin() + (isBranch ? 1 : 0), reads.end()}, step.origin);
        if (results.size() != node.outputs.size() || std::ranges::any_of(results, &Result::isDead))
            throw Refusal("call-results-differ",
                          fill(Text::tr("The function `%1` does not give the %2 results that the node `%3` has."),
                               m_source.graphs[body].name, node.outputs.size(), node.name));
        for (Result& result : results) {
            Step returned{step.origin, step.reads};
            returned.reads.push_back(result.step);
            if (isBranch)
                returned.reads.push_back(reads[0].step);
            result.step = addStep(std::move(returned));
        }
        return results;
    }

    Results visitBody(Frame& outer, GraphId body, const Node& caller, const Results& arguments, const Origin& origin) {
        const Graph& graph = m_source.graphs[body];
        Frame frame{m_inliner.enterInPlace(outer, caller, origin, {body, &outer}), graph};
        m_inliner.count(std::ssize(graph.inputs));
        if (arguments.size() != graph.inputs.size())
            throw Refusal("call-arguments-differ",
                          fill(Text::tr("The function `%1` takes %2 arguments, but the node `%3` gives it %4."),
                               graph.name, graph.inputs.size(), caller.name, arguments.size()));
        for (size_t i = 0; i < arguments.size(); ++i)
            assign(frame, graph.inputs[i], arguments[i]);
        return visit(frame, graph.outputs, graph.inputs);
    }

    /// It reads the results of a loop's or a branch's functions too, so that their nodes are judged.
    Results standIn(Frame& frame, const Node& node, Results& reads, const Step& step) {
        std::erase_if(reads, [](const Result& read) { return read.isDead(); });
        const Results arguments(reads.begin() + (node.op.ends_with("If") && !reads.empty() ? 1 : 0), reads.end());
        for (const char* name : {"body", "cond", "then_branch", "else_branch"}) {
            const auto* body = node.find<Subgraph>(name);
            if (body && m_source.graphs[body->graph].inputs.size() == arguments.size())
                std::ranges::remove_copy_if(visitBody(frame, body->graph, node, arguments, step.origin),
                                            std::back_inserter(reads), &Result::isDead);
        }
        const auto inputTypes = mapped(reads, [&](const Result& read) { return value(read.value).type; });
        TranslationContext call(m_translated, node, mapped(reads, &Result::value), step.origin);
        return resultsFor(
            call.standIn(standInTypes(frame.graph, node, inputTypes, m_translation.ports.overridesDeclared)));
    }

    /// Whether the node changes a variable, itself or in the functions that it calls.
    bool writes(const Node& node, int depth = 0) {
        if (node.function == noId)
            return isWrite(node);
        Inliner::checkNesting(depth);
        if (!m_bodyWrites.contains(node.function))
            m_bodyWrites.emplace(node.function,
                                 std::ranges::any_of(m_source.graphs[node.function].nodes,
                                                     [&](const Node& inner) { return writes(inner, depth + 1); }));
        return m_bodyWrites[node.function];
    }

    const Model& m_source;
    const Progress& m_progress;
    Inliner m_inliner;
    TranslatedGraph m_translated;
    Translation m_translation;
    std::vector<Step> m_steps; ///< Each after those that it reads.
    Results m_inputs;
    std::unordered_set<ValueId> m_outputs;
    std::map<GraphId, bool> m_bodyWrites;
};

} // namespace

Translation translate(const Model& source, const Ports& ports, const Progress& progress) {
    progress.report(Text::tr("Translating"));
    return Translator(source, progress).run(ports);
}

} // namespace opscope::tf
