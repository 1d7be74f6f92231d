#include "ops/given_sizes.h"

#include "base/error.h"
#include "ir/size_parser.h"

namespace opscope {
namespace {

[[noreturn]] void rejectSymbol(const SymbolNames& names, const std::string& typed) {
    constexpr qsizetype maxListed = 12;
    QStringList symbols;
    for (const std::string& symbol : names.ofInputs()) {
        if (symbols.size() <= maxListed && names.meaningOf(symbol).loneSymbol())
            symbols << (symbols.size() < maxListed ? u'`' + toText(symbol) + u'`' : QStringLiteral("…"));
    }
    if (symbols.isEmpty())
        throw Error(Text::tr("A size is given for `%1`, but the model's inputs have no open size."), typed);
    throw Error(Text::tr("No input has a size named `%1`. The open sizes are %2."), typed, symbols.join(u", "));
}

/// Under the model's own spellings.
SymbolSizes byInputSymbol(const SymbolNames& names, const SymbolSizes& given) {
    SymbolSizes sizes;
    for (const auto& [typed, size] : given) {
        const std::string symbol = findInputSymbol(names, typed);
        if (symbol.empty())
            rejectSymbol(names, typed);
        if (sizes.emplace(symbol, size).first->second != size)
            throw Error(Text::tr("`%1` is given two sizes."), symbol);
    }
    for (const auto& [symbol, size] : sizes) {
        if (names.meaningOf(symbol).at(sizes).value_or(size) != size)
            throw Error(Text::tr("`%1` is given two sizes."), symbol);
    }
    return sizes;
}

} // namespace

std::string findInputSymbol(const SymbolNames& names, const std::string& typed) {
    if (names.isOfInput(typed))
        return typed;
    const SizeExpr expression = parseSizeExpr(typed);
    for (const std::string& symbol : names.ofInputs()) {
        if (names.identifierOf(symbol) == typed || names.meaningOf(symbol) == expression)
            return symbol;
    }
    return {};
}

void giveSizes(Ports& ports, const SymbolNames& names, const SymbolSizes& given) {
    ports.symbolSizes = byInputSymbol(names, given);
    for (InputPort& port : ports.inputs) {
        for (size_t axis = 0; port.type.shape && axis < port.type.shape->size(); ++axis) {
            if (const auto size = ports.symbolSizes.find(names.ofInput(port.value, axis));
                size != ports.symbolSizes.end())
                (*port.type.shape)[axis] = {size->second};
        }
    }
}

void checkGivenSizes(const Ports& ports, const Graph& graph, const SymbolNames& names, const SymbolSizes& given) {
    const SymbolSizes sizes = byInputSymbol(names, given);
    for (const InputPort& port : ports.inputs) {
        for (size_t axis = 0; port.type.shape && axis < port.type.shape->size(); ++axis) {
            const auto size = sizes.find(names.ofInput(port.value, axis));
            if (size != sizes.end() && (*port.type.shape)[axis].size != size->second)
                throw Error(Text::tr("`%1` is given the size %2, but `%3` is given as %4."), size->first, size->second,
                            graph.values[port.value].name, port.type.text());
        }
    }
}

void evaluateInputExpressions(Ports& ports, const Graph& graph, const SymbolNames& names) {
    for (InputPort& port : ports.inputs) {
        for (Dim& dim : port.type.shape ? std::span(*port.type.shape) : std::span<Dim>()) {
            const SizeExpr meaning = dim.symbol.empty() ? SizeExpr() : names.meaningOf(dim.symbol);
            const std::optional<int64_t> size = meaning.loneSymbol() ? std::nullopt : meaning.at(ports.symbolSizes);
            if (size && *size < 0)
                throw Error(Text::tr("With these sizes, the dimension `%1` of `%2` would be %3."), dim.symbol,
                            graph.values[port.value].name, *size);
            if (size)
                dim = {*size};
        }
    }
}

} // namespace opscope
