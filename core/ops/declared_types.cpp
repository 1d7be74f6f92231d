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
            if (std::ranges::count(nameless, dim.symbol) > 0)
                dim.symbol.clear();
        }
    }
    return declared;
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

void mergeDeclaredSizes(ValueType& inferred, const ValueType& declared, const Ports& ports) {
    const bool isSilent = !inferred.shape;
    if (!mergeDeclaredKind(inferred, declared, ports, true) || !inferred.shape || !declared.shape ||
        ports.overridesDeclared)
        return;
    const std::vector<Dim> shape = *plainType(declared).shape;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        Dim& dim = (*inferred.shape)[axis];
        const auto bound = ports.symbolSizes.find(shape[axis].symbol);
        // A size that inference could not find depends on the data, whatever symbol the exporter put on it.
        if (bound == ports.symbolSizes.end() && dim == Dim())
            dim = shape[axis];
        else if (bound != ports.symbolSizes.end() && isSilent)
            dim = {bound->second};
    }
}

} // namespace opscope
