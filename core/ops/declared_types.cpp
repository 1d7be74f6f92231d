#include "ops/declared_types.h"

#include <algorithm>

namespace opscope {
namespace {

bool contradicts(const ValueType& inferred, const ValueType& declared, bool sizesCount) {
    if (inferred.element != declared.element && inferred.element != ElementType::Undefined &&
        declared.element != ElementType::Undefined)
        return true;
    if (!inferred.shape || !declared.shape)
        return false;
    return !std::ranges::equal(*inferred.shape, *declared.shape, [&](const Dim& first, const Dim& second) {
        return !sizesCount || !first.isKnown() || !second.isKnown() || first.size == second.size;
    });
}

} // namespace

ValueType plainType(ValueType declared) {
    constexpr std::string_view nameless[] = {"?", "-1", "None", "none", "unk", "unknown", "dynamic"};
    if (declared.shape) {
        for (Dim& dim : *declared.shape) {
            if (!dim.expression.isUnknown() || std::ranges::count(nameless, dim.symbol) > 0)
                dim = {};
        }
    }
    declared.isDeclared = false;
    return declared;
}

ValueType asDeclaration(ValueType inferred, const ValueType& before) {
    const bool hasSameRank = inferred.shape && before.shape && inferred.shape->size() == before.shape->size();
    for (size_t axis = 0; inferred.shape && axis < inferred.shape->size(); ++axis) {
        if (Dim& dim = (*inferred.shape)[axis]; !dim.expression.isUnknown())
            dim = {.symbol = hasSameRank ? (*before.shape)[axis].symbol : std::string()};
    }
    inferred.isDeclared = false;
    return inferred;
}

bool mergeDeclaredKind(ValueType& inferred, const ValueType& declared, const Ports& ports, bool trustsRank) {
    if (inferred.other || declared.other) {
        if (!inferred.other && inferred.element == ElementType::Undefined)
            inferred = declared;
        return true;
    }
    if (contradicts(inferred, declared, !ports.overridesDeclared))
        return false;
    if (inferred.element == ElementType::Undefined)
        inferred.element = declared.element;
    if (trustsRank && declared.shape && !inferred.shape)
        inferred.shape.emplace(declared.shape->size());
    return true;
}

} // namespace opscope
