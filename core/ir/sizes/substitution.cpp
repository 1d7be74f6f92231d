// Puts numbers or other expressions in the place of symbols.

#include "ir/sizes/form.h"

#include <algorithm>
#include <set>

namespace opscope {

using namespace sizes;

namespace {

using AtomRebuilder = std::function<SizeExpr(const AtomRef& atom, std::vector<SizeExpr> operands)>;

/// From the symbols upwards.
SizeExpr rebuiltWith(const SizeExpr& expression, const AtomRebuilder& rebuild) {
    if (productsOf(expression).empty())
        return expression;
    SizeExpr total = Access::constant(expression);
    for (const Product& product : productsOf(expression)) {
        SizeExpr part = product.coefficient;
        for (const AtomRef& factor : product.factors) {
            std::vector<SizeExpr> operands;
            operands.reserve(factor->operands.size());
            for (const SizeExpr& operand : factor->operands)
                operands.push_back(rebuiltWith(operand, rebuild));
            part = part * rebuild(factor, std::move(operands));
        }
        total = total + part;
    }
    return total;
}

SizeExpr withOperands(const AtomRef& atom, const std::vector<SizeExpr>& operands) {
    return operands == atom->operands ? expressionOf(atom) : applied(atom->kind, operands);
}

void collectSymbols(const SizeExpr& expression, std::set<std::string>& names) {
    for (const Product& product : productsOf(expression)) {
        for (const AtomRef& factor : product.factors) {
            if (factor->kind == AtomKind::Symbol)
                names.insert(factor->name);
            for (const SizeExpr& operand : factor->operands)
                collectSymbols(operand, names);
        }
    }
}

} // namespace

SizeExpr sizes::applied(AtomKind kind, const std::vector<SizeExpr>& operands) {
    const auto combine = kind == AtomKind::Quotient ? floorDiv
                         : kind == AtomKind::Min    ? minOf
                         : kind == AtomKind::Max    ? maxOf
                                                    : broadcastOf;
    SizeExpr result = operands[0];
    for (const SizeExpr& operand : std::span(operands).subspan(1))
        result = combine(result, operand);
    return result;
}

SizeExpr sizes::withAtomAs(const SizeExpr& expression, const Atom& atom, const SizeExpr& number) {
    return rebuiltWith(expression, [&](const AtomRef& each, const std::vector<SizeExpr>& operands) {
        return std::is_eq(compare(*each, atom)) ? number : withOperands(each, operands);
    });
}

std::vector<std::string> SizeExpr::symbols() const {
    std::set<std::string> names;
    collectSymbols(*this, names);
    return {names.begin(), names.end()};
}

SizeExpr SizeExpr::substituted(const std::function<SizeExpr(const std::string&)>& replacement) const {
    return rebuiltWith(*this, [&](const AtomRef& atom, const std::vector<SizeExpr>& operands) {
        return atom->kind == AtomKind::Symbol ? replacement(atom->name) : withOperands(atom, operands);
    });
}

SizeExpr SizeExpr::with(const SymbolSizes& given) const {
    return rebuiltWith(*this, [&](const AtomRef& atom, const std::vector<SizeExpr>& operands) {
        const auto size = atom->kind == AtomKind::Symbol ? given.find(atom->name) : given.end();
        return size != given.end() ? SizeExpr(size->second) : withOperands(atom, operands);
    });
}

std::optional<int64_t> SizeExpr::at(const SymbolSizes& given) const {
    return with(given).number();
}

SizeExpr SizeExpr::withoutCaps() const {
    return rebuiltWith(*this, [](const AtomRef& atom, std::vector<SizeExpr> operands) {
        if (atom->kind == AtomKind::Min && atom->operands.back().number())
            operands.pop_back();
        return withOperands(atom, operands);
    });
}

} // namespace opscope
