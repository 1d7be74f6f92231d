// If, Loop and Scan.
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/choosing.h"
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/operators.h"
#include "formats/tflite/lowering/repetition.h"
#include "ops/operation.h"

namespace opscope::tflite::lowering {
namespace {

GraphId graphNamed(const Context& call, const char* name) {
    const auto* found = call.node.find<Subgraph>(name);
    if (!found)
        throw Error(Text::tr("The attribute `%1` is missing."), name);
    return found->graph;
}

void setAll(Context& call, const Views& results) {
    for (size_t index = 0; index < std::min(results.size(), call.node.outputs.size()); ++index) {
        if (call.wants(index))
            call.set(results[index], index);
    }
}

void ifOperator(Context& call) {
    Views inputs = call.captures();
    std::vector<Views> results;
    Attributes graphs;
    for (const std::string side : {"then", "else"}) {
        Builder branch(call.builder.program(), side);
        const GraphId source = graphNamed(call, (side + "_branch").c_str());
        const Views given = call.lowerSubgraph(branch, source, {}, takenAsInputs(branch, inputs));
        graphs.push_back({side + "_subgraph_index", finishGraph(branch, given)});
        // These stand for types alone, and must outlive the branch's Builder.
        results.emplace_back();
        for (const View& view : given)
            results.back().push_back(viewOf(call.builder, call.builder.addTensor({view.element(), view.dims})));
    }
    requireSameSizes(results[0], results[1]);
    inputs.insert(inputs.begin(), reshaped(call.input(0), {1}));
    setAll(call, addCall(call.builder, "IF", inputs, results[0], graphs));
}

void loopOperator(Context& call) {
    constexpr double endless = std::numeric_limits<int32_t>::max();
    const GraphId body = graphNamed(call, "body");
    const auto truth = [](Builder& builder) { return numbersView(builder, ElementType::Bool, {}, {1}); };
    const View goesOn = call.has(1) ? call.input(1) : truth(call.builder);
    // Exporters state "no limit" as the largest int64.
    const double limit = call.known(0) ? std::clamp(call.known(0)->doubles().at(0), 0.0, endless) : endless;
    const bool isCounted = call.known(0) && goesOn.number() == 1 && keepsLooping(call.subgraph(body));

    Repetition loop{.shared = call.captures()};
    if (!isCounted)
        loop.state.push_back(reshaped(goesOn, {}));
    for (size_t index = 2; index < call.node.inputs.size(); ++index)
        loop.state.push_back(call.input(index));
    const size_t carried = call.node.inputs.size() - std::min<size_t>(2, call.node.inputs.size());
    loop.step = [&](const Round& round) {
        Views inputs{round.number, reshaped(truth(round.builder), goesOn.dims)};
        inputs.insert(inputs.end(), round.state.end() - carried, round.state.end());
        Views results = call.lowerSubgraph(round.builder, body, inputs, round.shared);
        results.at(0) = reshaped(results.at(0), {});
        if (isCounted)
            results.erase(results.begin());
        else
            results.resize(std::min(results.size(), 1 + carried));
        return results;
    };
    if (isCounted)
        return setAll(call, repeated(call.builder, static_cast<int64_t>(limit), loop));

    for (size_t index = carried; index < call.node.outputs.size(); ++index) {
        if (call.wants(index))
            throw Refusal("open-trip-count", Text::tr("It collects values over a number of rounds that is not fixed."),
                          cutRemedy());
    }
    const View count = call.has(0) && !call.known(0) ? reshaped(call.input(0), {})
                                                     : numbersView(call.builder, ElementType::Int32, {}, {limit});
    Views last = repeatedWhile(call.builder, count, loop);
    last.erase(last.begin());
    setAll(call, last);
}

/// The axis and the direction in which Scan reads or writes one of its sequences.
struct ScanWay {
    ScanWay(const Node& node, const std::string& side, size_t index, int64_t rank) : order(axesFrom(0, rank)) {
        const auto setting = [&](const char* name) {
            const Dims list = node.intsOr("scan_" + side + name);
            return index < list.size() ? list[index] : 0;
        };
        const auto axis = order.begin() + checkedAxis(setting("_axes"), rank);
        std::rotate(order.begin(), axis, axis + 1);
        isBackward = setting("_directions") != 0;
    }

    View directed(const View& rounds) const {
        return isBackward ? sliced(rounds, 0, rounds.dims[0] - 1, rounds.dims[0], -1) : rounds;
    }

    Dims order; ///< Puts the axis first.
    bool isBackward = false;
};

void scanOperator(Context& call) {
    if (call.node.opset < 9)
        refuseSetting("opset", QString::number(call.node.opset), Text::tr("its form with a batch is obsolete."));
    Repetition scan{.state = call.inputs(), .shared = call.captures()};
    const int64_t carried = std::ssize(scan.state) - call.intAttribute("num_scan_inputs");
    if (carried < 0 || carried >= std::ssize(scan.state))
        rejectUndefined("num_scan_inputs", std::to_string(call.intAttribute("num_scan_inputs")));
    for (size_t index = carried; index < scan.state.size(); ++index) {
        const ScanWay way(call.node, "input", index - carried, scan.state[index].rank());
        scan.sequences.push_back(way.directed(transposed(scan.state[index], way.order)));
    }
    scan.state.resize(carried);
    scan.step = [&](const Round& round) {
        Views inputs = round.state;
        inputs.insert(inputs.end(), round.items.begin(), round.items.end());
        return call.lowerSubgraph(round.builder, graphNamed(call, "body"), inputs, round.shared);
    };
    Views results = repeated(call.builder, scan.sequences.front().dims[0], scan);
    for (size_t index = carried; index < results.size(); ++index) {
        const ScanWay way(call.node, "output", index - carried, results[index].rank());
        results[index] = transposed(way.directed(results[index]), inverseOf(way.order));
    }
    setAll(call, results);
}

} // namespace

Operators controlFlowOperators() {
    return {
        {"If", ifOperator, QT_TRANSLATE_NOOP("opscope::Text", "Both branches must give the same sizes.")},
        {"Loop", loopOperator,
         QT_TRANSLATE_NOOP("opscope::Text", "Carried values keep their sizes, and collected ones need a fixed count.")},
        {"Scan", scanOperator},
    };
}

} // namespace opscope::tflite::lowering
