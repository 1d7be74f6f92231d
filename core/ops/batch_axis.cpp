#include "ops/batch_axis.h"

#include "base/text.h"
#include "ir/traversal.h"
#include "ops/declared_types.h"

#include <QRegularExpression>

#include <algorithm>
#include <set>

namespace opscope {
namespace {

using Names = std::set<std::string_view>;

bool isNamedAsBatch(const std::string& symbol) {
    static const QRegularExpression batch("batch|^(b|bs|bsz)$", QRegularExpression::CaseInsensitiveOption);
    return toText(symbol).contains(batch);
}

bool isNamedAsLength(const std::string& symbol) {
    static const QRegularExpression length(
        "^[tlhw]$|seq|time|length|frame|step|token|sample|duration|height|width|(^|[^a-z])len|len$",
        QRegularExpression::CaseInsensitiveOption);
    // PyTorch makes up INPUT_dynamic_axes_1, which says nothing of the axis.
    return !isNamedAsBatch(symbol) && symbol.find("_dynamic_axes_") == std::string::npos &&
           toText(symbol).contains(length);
}

/// Follows first axes through the operators that plainly keep them, to one that mixes the positions along them.
/// It runs before inference, so it keeps the ranks itself and gives up at a Reshape.
class AxisTracer {
public:
    explicit AxisTracer(const Graph& graph)
        : m_graph(graph), m_readers(readersOf(graph)), m_isSeen(graph.values.size()) {}

    /// Null if there is none. A statistic over a batch is common, so `isNamedBatch` leaves only time axes.
    const Node* findMixer(const InputPort& port, bool isNamedBatch) {
        std::vector<Place> pending = {{port.value, 0, std::ssize(*port.type.shape)}};
        while (!pending.empty()) {
            const Place place = pending.back();
            pending.pop_back();
            for (const NodeId reader : m_readers[place.value]) {
                const Node& node = m_graph.nodes[reader];
                if (!node.domain.empty() || node.function != noId || node.output(0) == noId)
                    continue;
                if (node.input(0) == place.value &&
                    (runsAlong(node, place) || (!isNamedBatch && sumsAlong(node, place))))
                    return &node;
                if (const std::optional<Place> next = after(node, place); next && !m_isSeen[next->value]) {
                    m_isSeen[next->value] = true;
                    pending.push_back(*next);
                }
            }
        }
        return nullptr;
    }

private:
    struct Place {
        ValueId value = noId;
        int64_t axis = 0;
        int64_t rank = 0;

        bool isAmong(const Dims& axes) const {
            return std::ranges::any_of(axes, [&](int64_t each) { return each == axis || each == axis - rank; });
        }
    };

    static int64_t intOf(const Node& node, std::string_view name, int64_t otherwise) {
        const auto* number = node.find<int64_t>(name);
        return number ? *number : otherwise;
    }

    const Tensor* constantOf(ValueId id) const {
        if (id == noId)
            return nullptr;
        const Value& value = m_graph.values[id];
        if (value.constant)
            return &*value.constant;
        const bool isMade = value.producer != noId && m_graph.nodes[value.producer].is("Constant");
        return isMade ? m_graph.nodes[value.producer].find<Tensor>("value") : nullptr;
    }

    /// From the attribute or from the second input. Empty if they are not known.
    Dims axesOf(const Node& node) const {
        if (const auto* axes = node.find<Dims>("axes"))
            return *axes;
        const Tensor* axes = constantOf(node.input(1));
        return axes && axes->isSmall() && axes->isInMemory() && isInteger(axes->type()) ? axes->ints() : Dims();
    }

    static bool runsAlong(const Node& node, const Place& place) {
        static const Names recurrent = {"LSTM", "GRU", "RNN"};
        static const Names windowed = {"Conv", "ConvTranspose", "MaxPool", "AveragePool", "STFT"};
        return recurrent.contains(node.op) ? place.axis == intOf(node, "layout", 0)
                                           : windowed.contains(node.op) && place.axis > 0;
    }

    bool sumsAlong(const Node& node, const Place& place) const {
        if (node.op == "Softmax" || node.op == "LogSoftmax" || node.op == "LayerNormalization")
            return place.isAmong({intOf(node, "axis", -1)});
        return (node.op == "CumSum" || node.op.starts_with("Reduce")) && place.isAmong(axesOf(node));
    }

    /// Where the axis is in the node's first output.
    std::optional<Place> after(const Node& node, const Place& place) const {
        static const Names keeping = {"Identity",
                                      "Cast",
                                      "Dropout",
                                      "Relu",
                                      "LeakyRelu",
                                      "Sigmoid",
                                      "Tanh",
                                      "Gelu",
                                      "Erf",
                                      "Clip",
                                      "Abs",
                                      "Neg",
                                      "Exp",
                                      "Log",
                                      "Sqrt",
                                      "Pad",
                                      "Softmax",
                                      "LayerNormalization",
                                      "MatMul",
                                      "Slice",
                                      "Concat",
                                      "QuantizeLinear",
                                      "DequantizeLinear"};
        static const Names broadcasting = {"Add", "Sub", "Mul", "Div", "Pow"};
        const ValueId output = node.output(0);
        const bool isFirst = node.input(0) == place.value;
        if (broadcasting.contains(node.op)) {
            const Tensor* other = constantOf(node.input(isFirst ? 1 : 0));
            const int64_t added = other ? std::max<int64_t>(std::ssize(other->dims()) - place.rank, 0) : 0;
            return Place{output, place.axis + added, place.rank + added};
        }
        if (const Tensor* table = node.op == "Gather" && !isFirst ? constantOf(node.input(0)) : nullptr;
            table && intOf(node, "axis", 0) == 0)
            return Place{output, place.axis, place.rank + std::ssize(table->dims()) - 1};
        if (!isFirst)
            return std::nullopt;
        if (keeping.contains(node.op) || (node.op == "Gemm" && intOf(node, "transA", 0) == 0))
            return Place{output, place.axis, place.rank};
        if (node.op == "Transpose") {
            const auto* order = node.find<Dims>("perm");
            return Place{output,
                         order ? std::ranges::find(*order, place.axis) - order->begin() : place.rank - 1 - place.axis,
                         place.rank};
        }
        const Dims added = node.op == "Unsqueeze" ? axesOf(node) : Dims();
        if (added.empty())
            return std::nullopt;
        Place next{output, 0, place.rank + std::ssize(added)};
        for (int64_t kept = 0; next.isAmong(added) || kept++ < place.axis;)
            ++next.axis;
        return next;
    }

    const Graph& m_graph;
    std::vector<std::vector<NodeId>> m_readers;
    std::vector<bool> m_isSeen;
};

/// By symbol, a port that has it on a later axis and not on the first.
using LaterAxes = std::map<std::string, ValueId, std::less<>>;

void addLaterAxes(LaterAxes& found, ValueId port, const ValueType& type) {
    for (size_t axis = 1; type.shape && axis < type.shape->size(); ++axis) {
        if (const std::string& symbol = (*type.shape)[axis].symbol;
            !symbol.empty() && symbol != type.shape->front().symbol)
            found.emplace(symbol, port);
    }
}

class Doubter {
public:
    Doubter(const Graph& graph, const Ports& ports) : m_graph(graph), m_tracer(graph) {
        for (const InputPort& port : ports.inputs) {
            addLaterAxes(m_inInputs, port.value, port.type);
            if (hasOpenFirstAxis(port) && port.type.shape->size() > 1)
                m_leading.insert(port.type.shape->front().symbol);
        }
        for (const ValueId output : ports.outputs) {
            if (output != noId)
                addLaterAxes(m_inOutputs, output, plainType(graph.values[output].type));
        }
    }

    QString doubtAbout(const InputPort& port) {
        const std::string& symbol = port.type.shape->front().symbol;
        const size_t rank = port.type.shape->size();
        if (const Node* mixer = m_tracer.findMixer(port, isNamedAsBatch(symbol)))
            return fill(Text::tr("The %1 `%2` runs along it."), mixer->op, displayName(m_graph, *mixer));
        if (isNamedAsBatch(symbol))
            return {};
        if (isNamedAsLength(symbol))
            return fill(Text::tr("`%1` is the name of a length."), symbol);
        if (rank == 1 && (symbol.empty() || !m_leading.contains(symbol)))
            return Text::tr("It is the only one.");
        // A text recogniser takes a batch of images and gives steps by batch, so outputs say nothing of an image.
        const LaterAxes& others = m_inInputs.contains(symbol) || rank >= 4 ? m_inInputs : m_inOutputs;
        if (const auto other = others.find(symbol); other != others.end())
            return fill(Text::tr("`%1` is a later dimension of `%2`."), symbol, m_graph.values[other->second].name);
        return {};
    }

private:
    const Graph& m_graph;
    AxisTracer m_tracer;
    LaterAxes m_inInputs;
    LaterAxes m_inOutputs;
    std::set<std::string> m_leading; ///< The first symbols of the inputs that have further axes.
};

} // namespace

bool hasOpenFirstAxis(const InputPort& port) {
    return port.type.shape && !port.type.shape->empty() && !port.type.shape->front().isKnown();
}

QStringList doubtsAboutBatch(const Graph& graph, const Ports& ports) {
    QStringList doubts(std::ssize(ports.inputs));
    if (std::ranges::none_of(ports.inputs, hasOpenFirstAxis))
        return doubts;
    Doubter doubter(graph, ports);
    std::map<std::string, QString> bySymbol;
    for (qsizetype place = 0; place < doubts.size(); ++place) {
        const InputPort& port = ports.inputs[place];
        if (hasOpenFirstAxis(port))
            doubts[place] = doubter.doubtAbout(port);
        if (!doubts[place].isEmpty() && !port.type.shape->front().symbol.empty())
            bySymbol.emplace(port.type.shape->front().symbol, doubts[place]);
    }
    for (qsizetype place = 0; place < doubts.size(); ++place) {
        const InputPort& port = ports.inputs[place];
        if (hasOpenFirstAxis(port) && doubts[place].isEmpty())
            doubts[place] = bySymbol[port.type.shape->front().symbol];
    }
    return doubts;
}

} // namespace opscope
