// An expression as text.

#include "ir/sizes/form.h"

#include <algorithm>

namespace opscope {

using namespace sizes;

namespace {

struct SizePrinter {
    bool isPython = false;

    std::string sum(const SizeExpr& expression) const {
        if (expression.isUnknown())
            return isPython ? "None" : "?";
        const int64_t constant = Access::constant(expression);
        if (expression.number())
            return std::to_string(constant);
        if (const std::optional<Atom> atom = withConstantInside(expression))
            return factor(*atom);

        // What is added comes before what is taken away.
        std::string text;
        for (const Product& each : productsOf(expression)) {
            if (each.coefficient > 0)
                text.append(text.empty() ? "" : " + ").append(product(each, false));
        }
        const bool startsWithConstant = text.empty() && constant > 0;
        if (startsWithConstant)
            text = std::to_string(constant);
        for (const Product& each : productsOf(expression)) {
            if (each.coefficient < 0)
                text += (text.empty() ? "-" : " - ") + product(each, text.empty());
        }
        if (constant != 0 && !startsWithConstant)
            text.append(constant > 0 ? " + " : " - ").append(std::to_string(constant), constant > 0 ? 0 : 1);
        return text;
    }

    /// `(H - 1) // 2` and `max(n - 1, 0)` read better than the forms in which they are kept.
    static std::optional<Atom> withConstantInside(const SizeExpr& expression) {
        const Atom* kept = shiftedAtom(expression);
        if (!kept || kept->kind == AtomKind::Symbol || kept->kind == AtomKind::Broadcast)
            return std::nullopt;
        Atom atom = *kept;
        const int64_t constant = Access::constant(expression);
        if (atom.kind != AtomKind::Quotient) {
            for (SizeExpr& operand : atom.operands)
                operand = operand + constant;
        } else if (atom.operands[1].number()) {
            atom.operands[0] = atom.operands[0] + atom.operands[1] * constant;
        } else {
            return std::nullopt;
        }
        return std::ranges::any_of(atom.operands, &SizeExpr::isUnknown) ? std::nullopt : std::optional(atom);
    }

    /// Without its sign.
    std::string product(const Product& each, bool followsSign) const {
        const int64_t times = std::abs(each.coefficient);
        const bool isAlone = times == 1 && each.factors.size() == 1 && !followsSign;
        std::string text = times == 1 ? "" : std::to_string(times);
        for (const AtomRef& atom : each.factors) {
            text += text.empty() ? "" : "*";
            text += atom->kind == AtomKind::Quotient && !isAlone ? '(' + factor(*atom) + ')' : factor(*atom);
        }
        return text;
    }

    std::string factor(const Atom& atom) const {
        if (atom.kind == AtomKind::Symbol)
            return isPython || isIdentifier(atom.name) ? atom.name : '"' + atom.name + '"';
        if (atom.kind == AtomKind::Quotient)
            return operand(atom.operands[0]) + " // " + operand(atom.operands[1]);
        std::string list;
        for (const SizeExpr& each : atom.operands)
            list.append(list.empty() ? "" : ", ").append(sum(each));
        if (atom.kind != AtomKind::Broadcast)
            return (atom.kind == AtomKind::Min ? "min(" : "max(") + list + ')';
        return isPython ? "max(" + list + ")*min(" + list + ", 1)" : "broadcast(" + list + ')';
    }

    std::string operand(const SizeExpr& expression) const {
        const Atom* atom = Access::constant(expression) == 0 ? shiftedAtom(expression) : nullptr;
        const bool isBare =
            expression.number() || (atom && atom->kind != AtomKind::Quotient && atom->kind != AtomKind::Broadcast);
        return isBare ? sum(expression) : '(' + sum(expression) + ')';
    }
};

} // namespace

std::string SizeExpr::text() const {
    return SizePrinter{.isPython = false}.sum(*this);
}

std::string SizeExpr::python() const {
    return SizePrinter{.isPython = true}.sum(*this);
}

bool isIdentifier(std::string_view name) {
    const auto isDigit = [](char letter) { return letter >= '0' && letter <= '9'; };
    return !name.empty() && !isDigit(name[0]) && std::ranges::all_of(name, [&](char letter) {
        return isDigit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
    });
}

} // namespace opscope
