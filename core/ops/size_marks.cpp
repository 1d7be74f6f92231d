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
    return !dim.isKnown() && dim.expression.isUnknown() && markOf(dim.symbol) == std::string_view::npos;
}

/// Empty for a size without a name.
std::string unmarked(const std::string& symbol) {
    std::string name = symbol.substr(0, markOf(symbol));
    return name == nameless ? std::string() : name;
}

void unmark(Dim& dim) {
    const auto named = [](const std::string& symbol) { return SizeExpr(Dim{.symbol = unmarked(symbol)}); };
    if (!dim.isKnown())
        dim = dim.symbol.empty() ? Dim::of(dim.expression.substituted(named)) : Dim{.symbol = unmarked(dim.symbol)};
}

bool isVaryingSymbol(std::string_view symbol) {
    const size_t place = markOf(symbol);
    return place != std::string_view::npos && symbol.substr(place).starts_with(varyingMark);
}

bool countsData(const Node& node) {
    return node.is("Compress") || node.is("NonMaxSuppression") || node.is("NonZero") || node.is("Unique");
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
        for (Dim& dim : *graph.values[output].type.shape) {
            if (takesItem && !dim.isKnown())
                dim = {.symbol = unmarked(dim.symbol)};
            if (lacksMark(dim))
                mark(dim, countsData(node));
        }
    }
}

bool varies(const Dim& dim) {
    if (dim.expression.isUnknown())
        return isVaryingSymbol(dim.symbol);
    const auto sizeAt = [&](int64_t size) {
        return dim.expression
            .substituted([=](const std::string& symbol) { return isVaryingSymbol(symbol) ? size : SizeExpr(); })
            .number();
    };
    const std::optional<int64_t> small = sizeAt(64);
    const std::optional<int64_t> large = sizeAt(4096);
    return small && large && small != large;
}

ValueType withoutMarks(ValueType type) {
    if (type.shape)
        std::ranges::for_each(*type.shape, unmark);
    return type;
}

QString withoutMarks(QString text) {
    static const QRegularExpression mark(R"(@[?!]\d+)");
    static const QRegularExpression quotedForMark(R"re("(\w+|\?)@[?!]\d+")re");
    return text.replace(quotedForMark, "\\1").remove(mark);
}

} // namespace opscope
