// A document together with what holds on every run, which is all that a rewrite may rest on.
#pragma once

#include "ops/document.h"
#include "ops/terms.h"

#include <unordered_map>

namespace opscope {

/// By working graph and value, for each value whose shape inference alone leaves open. The symbols are those of
/// size_marks.h.
using ProvedTypes = std::vector<std::unordered_map<ValueId, ValueType>>;

struct ProvedDocument {
    Document document; ///< Its types have what the file declares in those gaps.
    ProvedTypes openTypes;
    std::vector<PartialValues> partials; ///< By working graph, in the same symbols.

    /// Null for a value that the outputs do not need.
    const ValueType* provedTypeOf(ValueRef sourceValue) const;
    /// The elements of a small value that is computed from shapes. Null for any other, and for a constant.
    const Terms* provedTermsOf(ValueRef sourceValue) const;
};

/// As `analyze`.
ProvedDocument analyzeWithProofs(std::shared_ptr<const Model> source, const ModelOptions& options,
                                 const Progress& progress = {});

} // namespace opscope
