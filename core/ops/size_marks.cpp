#include "ops/size_marks.h"

#include <QRegularExpression>

#include <algorithm>

namespace opscope {
namespace {

constexpr std::string_view unknownMark = "@?";
constexpr std::string_view varyingMark = "@!";
constexpr std::string_view nameless = "?";

/// Where the mark begins; npos if there is none.
size_t markOf(std::string_view symbol) {
    const size_t last = symbol.find_last_not_of("0123456789");
    if (last == std::string_view::npos || last == 0 || last + 1 == symbol.size())
        return std::string_view::npos;
    const std::string_view kind = symbol.substr(last - 1, 2);
    return kind == unknownMark || kind == varyingMark ? last - 1 : std::string_view::npos;
}

bool lacksMark(const Dim& dim) {
    return !dim.isKnown() && markOf(dim.symbol) == std::string_view::npos;
}

void unmark(Dim& dim) {
    if (const size_t place = markOf(dim.symbol); place != std::string_view::npos)
        dim.symbol.resize(dim.symbol.compare(0, place, nameless) == 0 ? 0 : place);
}

bool isOneOf(const Node& node, std::initializer_list<std::string_view> operators) {
    return std::ranges::any_of(operators, [&](std::string_view op) { return node.is(op); });
}

/// Whether that axis of the node's results depends on the data, or grows with an axis that varies.
bool makesVarying(const Graph& graph, const Node& node, size_t axis) {
    if (isOneOf(node, {"Compress", "NonMaxSuppression", "NonZero", "Unique"}))
        return true;
    if (!isOneOf(node, {"AveragePool", "Conv", "ConvTranspose", "LpPool", "MaxPool", "Tile", "Upsample"}) ||
        node.input(0) == noId)
        return false;
    const auto& shape = graph.values[node.input(0)].type.shape;
    return shape && axis < shape->size() && varies((*shape)[axis]);
}

} // namespace

void SizeMarker::mark(Dim& dim, bool isVarying) {
    if (dim.symbol.empty())
        dim.symbol.append(nameless);
    dim.symbol.append(isVarying ? varyingMark : unknownMark).append(std::to_string(++m_count));
}

void SizeMarker::markInput(ValueType& type) {
    for (Dim& dim : type.shape ? std::span(*type.shape) : std::span<Dim>()) {
        if (!dim.isKnown())
            mark(dim, true);
    }
}

void SizeMarker::markUnmarked(ValueType& type) {
    for (Dim& dim : type.shape ? std::span(*type.shape) : std::span<Dim>()) {
        if (lacksMark(dim))
            mark(dim, false);
    }
}

void SizeMarker::markResults(Graph& graph, const Node& node) {
    // The items of a sequence share one type, but not their sizes.
    const bool takesItem = node.input(0) != noId && graph.values[node.input(0)].type.other;
    for (const ValueId output : node.outputs) {
        if (output == noId || !graph.values[output].type.shape)
            continue;
        std::vector<Dim>& shape = *graph.values[output].type.shape;
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            if (takesItem)
                unmark(shape[axis]);
            if (lacksMark(shape[axis]))
                mark(shape[axis], makesVarying(graph, node, axis));
        }
    }
}

bool varies(const Dim& dim) {
    const size_t place = markOf(dim.symbol);
    return place != std::string_view::npos && dim.symbol.compare(place, varyingMark.size(), varyingMark) == 0;
}

ValueType withoutMarks(ValueType type) {
    if (type.shape)
        std::ranges::for_each(*type.shape, unmark);
    return type;
}

QString withoutMarks(QString text) {
    static const QRegularExpression mark(R"(@[?!]\d+)");
    return text.remove(mark);
}

} // namespace opscope
