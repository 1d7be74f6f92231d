#include "ops/working/shown_sizes.h"

#include "ops/declared_types.h"
#include "ops/limits.h"
#include "ops/size_marks.h"

#include <algorithm>

namespace opscope::working {

ValueType ShownSizes::ofInput(const InputPort& port, ValueRef value, const ValueType& proved) {
    ValueType type = port.type;
    for (size_t axis = 0; type.shape && axis < type.shape->size(); ++axis) {
        Dim& dim = (*type.shape)[axis];
        if (dim.isKnown())
            continue;
        const std::string name = dim.symbol.empty() ? m_names.ofInput(port.value, axis) : dim.symbol;
        const SizeExpr meaning = m_names.meaningOf(name.empty() ? m_names.fresh({}) : name);
        dim = Dim::of(meaning.loneSymbol() ? meaning : meaning.with(m_ports.symbolSizes));
        m_byMark.emplace((*proved.shape)[axis].symbol, dim);
        m_inputMarks.insert((*proved.shape)[axis].symbol);
        list(dim, value, axis);
    }
    return type;
}

std::optional<ValueType> ShownSizes::renamedWhole(const ValueType& proved) {
    if (!proved.shape)
        return std::nullopt;
    ValueType type{proved.element};
    type.shape.emplace().reserve(proved.shape->size());
    for (const Dim& dim : *proved.shape) {
        if (type.shape->emplace_back(dim.isKnown() ? dim : renamed(dim)).isUnknown())
            return std::nullopt;
    }
    return type;
}

ValueType ShownSizes::of(const Evidence& evidence) {
    const ValueType& proved = evidence.proved;
    const ValueType* inferred = evidence.inferred;
    if (proved.other)
        return inferred && inferred->other ? *inferred : proved;
    const auto rankOf = [](const ValueType* type) { return type && type->shape ? std::ssize(*type->shape) : -1; };
    const int64_t rank = proved.shape ? rankOf(&proved) : rankOf(rankOf(inferred) < 0 ? evidence.declared : inferred);
    if (rank < 0)
        return proved;

    // A declaration counts as a whole or not at all.
    std::optional<std::vector<Dim>> declared;
    if (rankOf(evidence.declared) == rank && !m_ports.overridesDeclared) {
        ValueType trial = inferred ? *inferred : proved;
        if (mergeDeclaredKind(trial, *evidence.declared, m_ports, false))
            declared = plainType(*evidence.declared).shape;
    }
    ValueType type{.element = proved.element, .isDeclared = inferred && !inferred->shape && evidence.declared};
    type.shape.emplace().reserve(rank);
    const Dim none;
    for (int64_t axis = 0; axis < rank; ++axis) {
        const Dim& own = proved.shape ? (*proved.shape)[axis] : none;
        const Dim& found = rankOf(inferred) == rank ? (*inferred->shape)[axis] : none;
        const Dim& dim = type.shape->emplace_back(
            own.isKnown() ? own
                          : chosen(evidence, axis, own, found, declared ? (*declared)[axis] : none, type.isDeclared));
        if (!own.symbol.empty() && !dim.isUnknown())
            m_byMark.try_emplace(own.symbol, dim);
    }
    return type;
}

Dim ShownSizes::chosen(const Evidence& evidence, size_t axis, const Dim& proved, const Dim& found, const Dim& declared,
                       bool& isDeclared) {
    Dim dim = found.isUnknown() || m_inputMarks.contains(proved.symbol) ? renamed(proved) : found;
    if (declared.isKnown() && !dim.isKnown() && !isOfInputs(dim) && !varies(proved)) {
        isDeclared = true;
        return declared;
    }
    if (!dim.isUnknown())
        return dim;
    const bool hasRank = !evidence.inferred || evidence.inferred->shape;
    // A size that inference could not find depends on the data, whatever symbol the exporter put on it.
    if (evidence.isUnderstood && (hasRank || !evidence.declared)) {
        dim = {.symbol = m_names.fresh(declared.symbol)};
    } else if (!declared.symbol.empty() && !varies(proved)) {
        dim = Dim::of(m_names.meaningOf(declared.symbol).with(m_ports.symbolSizes));
        isDeclared = true;
    }
    list(dim, evidence.value, axis);
    return dim;
}

Dim ShownSizes::renamed(const Dim& proved) {
    const auto shownFor = [this](const std::string& mark) {
        const auto found = m_byMark.find(mark);
        return found == m_byMark.end() ? Dim() : found->second;
    };
    if (proved.expression.isUnknown())
        return shownFor(proved.symbol);
    for (const auto& [expression, shown] : m_recent) {
        if (expression == proved.expression)
            return shown;
    }
    const SizeExpr size = proved.expression.substituted(shownFor);
    if (size.isUnknown() || size.complexity() > longestSizeExpression)
        return {};
    return (m_recent[m_renamedCount++ % m_recent.size()] = {proved.expression, Dim::of(size)}).second;
}

bool ShownSizes::isOfInputs(const Dim& dim) const {
    return !dim.isUnknown() && std::ranges::all_of(SizeExpr(dim).symbols(), [this](const std::string& symbol) {
        return m_names.isOfInput(symbol);
    });
}

void ShownSizes::keepInputSizes(ValueType& type) const {
    for (Dim& dim : type.shape ? std::span(*type.shape) : std::span<Dim>()) {
        if (!isOfInputs(dim))
            dim = {};
    }
}

void ShownSizes::list(const Dim& dim, ValueRef value, size_t axis) {
    for (const std::string& symbol : SizeExpr(dim).symbols()) {
        if (!m_listed.insert(symbol).second)
            continue;
        m_symbols.push_back({symbol, value, static_cast<int64_t>(axis), m_names.isOfInput(symbol)});
        if (m_names.isMade(symbol))
            m_madeSymbols.emplace(symbol, SizeExpr::symbol(symbol));
    }
}

void ShownSizes::setMadeSymbolsApart(ValueType& type) {
    for (Dim& dim : !m_madeSymbols.empty() && type.shape ? std::span(*type.shape) : std::span<Dim>()) {
        if (const auto made = m_madeSymbols.find(dim.symbol); made != m_madeSymbols.end())
            dim = {.expression = made->second};
    }
}

} // namespace opscope::working
