// RNN, GRU and LSTM as plain arithmetic. LiteRT's fused layers keep their state in variable tensors, which its
// CompiledModel interface refuses, and no delegate takes them.
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/choosing.h"
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/operators.h"
#include "formats/tflite/lowering/repetition.h"

namespace opscope::tflite::lowering {
namespace {

namespace recurrent {
enum Input : size_t { X, W, R, B, Lengths, InitialH, InitialC, Peepholes };
} // namespace recurrent

/// One direction of a layer.
class RecurrentPass {
public:
    RecurrentPass(const Context& call, int64_t direction)
        : m_call(call), m_direction(direction), m_hidden(call.input(recurrent::R).dims.at(2)) {}

    /// The hidden values of all steps as [steps, batch, hidden], and then the last state.
    Views run(const View& steps, bool isBackward) const;

private:
    View own(size_t input) const;
    View initial(size_t input, int64_t batch) const;
    View part(const View& gates, int64_t index, int64_t count = 1) const {
        return sliced(gates, gates.rank() - 1, index * m_hidden, count * m_hidden);
    }
    View activated(size_t function, View x, bool isClipped = true) const;
    Views stepOfGru(const Round& round) const;
    Views stepOfLstm(const Round& round) const;
    Views step(const Round& round) const;

    const Context& m_call;
    int64_t m_direction;
    int64_t m_hidden;
};

View RecurrentPass::own(size_t input) const {
    const View all = requireFloat(m_call.input(input));
    return reshaped(sliced(all, 0, m_direction, 1), {all.dims.begin() + 1, all.dims.end()});
}

View RecurrentPass::initial(size_t input, int64_t batch) const {
    if (!m_call.has(input))
        return broadcast(numbersView(m_call.builder, ElementType::Float32, {}, {0}), {batch, m_hidden});
    return reshaped(sliced(m_call.input(input), m_call.node.intOr("layout", 0), m_direction, 1), {batch, m_hidden});
}

View RecurrentPass::activated(size_t function, View x, bool isClipped) const {
    static const std::map<QString, std::string> builtins{{"relu", "RELU"}, {"sigmoid", "LOGISTIC"}, {"tanh", "TANH"}};
    const Node& node = m_call.node;
    const size_t count = node.is("LSTM") ? 3 : node.is("GRU") ? 2 : 1;
    QString name = function == 0 && count > 1 ? "sigmoid" : "tanh";
    if (const auto* names = node.find<std::vector<std::string>>("activations")) {
        const size_t index = m_direction * count + function;
        name = QString::fromStdString(index < names->size() ? (*names)[index] : "");
    }
    if (!builtins.contains(name.toLower()))
        refuseSetting("activations", name, Text::tr("only Relu, Sigmoid and Tanh are converted."));
    if (isClipped && node.attribute("clip"))
        x = clamped(x, -node.floatOr("clip", 0), node.floatOr("clip", 0));
    return unary(builtins.at(name.toLower()), x);
}

// A round's items are the input's share of the gates, and whether each sequence still lasts. It shares R transposed,
// and then the bias that a GRU adds inside its reset gate, or an LSTM's peepholes.

Views RecurrentPass::stepOfGru(const Round& round) const {
    const View& hidden = round.state[0];
    const View& weights = round.shared[0];
    const View gates = activated(0, part(round.items[0], 0, 2) + matrixProduct(hidden, part(weights, 0, 2)));
    const View update = part(gates, 0);
    const View reset = part(gates, 1);
    const View recalled = m_call.node.intOr("linear_before_reset", 0) != 0
                              ? (matrixProduct(hidden, part(weights, 2)) + round.shared[1]) * reset
                              : matrixProduct(hidden * reset, part(weights, 2)) + round.shared[1];
    const View proposed = activated(1, part(round.items[0], 2) + recalled);
    return {(scalarLike(update, 1) - update) * proposed + update * hidden};
}

Views RecurrentPass::stepOfLstm(const Round& round) const {
    const View gates = round.items[0] + matrixProduct(round.state[0], round.shared[0]);
    // ONNX's order is input, output, forget, cell.
    const auto gate = [&](int64_t index, const View& cell) {
        const bool peeps = round.shared.size() > 1;
        return activated(0, peeps ? part(gates, index) + cell * part(round.shared[1], index) : part(gates, index));
    };
    const View input = gate(0, round.state[1]);
    const View forget =
        m_call.node.intOr("input_forget", 0) != 0 ? scalarLike(input, 1) - input : gate(2, round.state[1]);
    const View cell = forget * round.state[1] + input * activated(1, part(gates, 3));
    return {gate(1, cell) * activated(2, cell, false), cell};
}

Views RecurrentPass::step(const Round& round) const {
    Views next = m_call.node.is("LSTM") ? stepOfLstm(round)
                 : m_call.node.is("GRU")
                     ? stepOfGru(round)
                     : Views{activated(0, round.items[0] + matrixProduct(round.state[0], round.shared[0]))};
    View given = next[0];
    if (round.items.size() > 1) {
        given = chosen(round.items[1], given, scalarLike(given, 0));
        for (size_t index = 0; index < next.size(); ++index)
            next[index] = chosen(round.items[1], next[index], round.state[index]);
    }
    next.push_back(given);
    return next;
}

Views RecurrentPass::run(const View& steps, bool isBackward) const {
    using namespace recurrent;
    const int64_t count = m_call.builder.fixed(steps.dims[0]);
    const int64_t batch = steps.dims[1];
    const auto directed = [&](const View& view) { return isBackward ? sliced(view, 0, count - 1, count, -1) : view; };
    const bool isGru = m_call.node.is("GRU");

    Repetition layer{.state = {initial(InitialH, batch)}, .shared = {transposed(own(R), {1, 0})}};
    View gates = matrixProduct(steps, transposed(own(W), {1, 0}));
    const int64_t gateCount = gates.dims[2] / m_hidden;
    if (m_call.has(B)) {
        View recurring = part(own(B), gateCount, gateCount);
        if (isGru) {
            layer.shared.push_back(part(recurring, 2));
            recurring = padded(part(recurring, 0, 2), {0}, {m_hidden}, scalarLike(gates, 0));
        }
        gates = gates + (part(own(B), 0, gateCount) + recurring);
    } else if (isGru) {
        layer.shared.push_back(scalarLike(gates, 0));
    }
    if (m_call.node.is("LSTM"))
        layer.state.push_back(initial(InitialC, batch));
    if (m_call.has(Peepholes))
        layer.shared.push_back(own(Peepholes));
    layer.sequences.push_back(directed(gates));

    const Tensor* lengths = m_call.known(Lengths);
    const bool allLast = !m_call.has(Lengths) || (lengths && std::ranges::count(lengths->ints(), count) == batch);
    if (!allLast) {
        const View ends = reshaped(m_call.input(Lengths), {1, batch, 1});
        layer.sequences.push_back(directed(isBelow(positionsAlong(m_call.builder, steps.dims, 0), ends)));
        // ONNX Runtime gives zeros for a sequence without steps.
        for (View& state : layer.state)
            state = chosen(isAbove(reshaped(ends, {batch, 1}), 0), state, scalarLike(state, 0));
    }
    layer.step = [this](const Round& round) { return step(round); };
    Views results = repeated(m_call.builder, count, layer);
    std::ranges::rotate(results, results.end() - 1);
    results[0] = directed(results[0]);
    return results;
}

void recurrentOperator(Context& call) {
    const bool isBatchFirst = call.node.intOr("layout", 0) != 0;
    const View x = requireFloat(call.input(recurrent::X));
    const View steps = isBatchFirst ? transposed(x, {1, 0, 2}) : x;
    const std::string direction = call.node.stringOr("direction", "forward");
    std::vector<Views> passes{RecurrentPass(call, 0).run(steps, direction == "reverse")};
    if (direction == "bidirectional")
        passes.push_back(RecurrentPass(call, 1).run(steps, true));

    for (size_t output = 0; output < passes[0].size(); ++output) {
        if (!call.wants(output))
            continue;
        Views parts;
        for (const Views& pass : passes) {
            Dims dims = pass[output].dims;
            dims.insert(dims.end() - 2, 1);
            parts.push_back(reshaped(pass[output], dims));
        }
        const View joined = concatenated(parts, output == 0 ? 1 : 0);
        call.set(isBatchFirst ? transposed(joined, output == 0 ? Dims{2, 0, 1, 3} : Dims{1, 0, 2}) : joined, output);
    }
}

} // namespace

Operators recurrentOperators() {
    constexpr const char* limits = QT_TRANSLATE_NOOP("opscope::Text", "The activations must be Relu, Sigmoid or Tanh.");
    return {
        {"GRU", recurrentOperator, limits}, {"LSTM", recurrentOperator, limits}, {"RNN", recurrentOperator, limits}};
}

} // namespace opscope::tflite::lowering
