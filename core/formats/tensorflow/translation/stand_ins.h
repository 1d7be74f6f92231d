// The TensorFlow nodes that have no translation: what to say of them, and what is known of their outputs.
#pragma once

#include "ir/model.h"
#include "ir/verdict.h"

namespace opscope::tf {

/// Why an operator that is not in the table has no translation, and what to do.
Verdict untranslatedVerdict(const Node& node);
/// For a variable whose value is not in the model's files.
Verdict unfrozenVerdict();

/// The name of a tensor as a person gives it in an option: without ":0".
QString optionName(const Value& value);

/// The types of the node's outputs, given those of its inputs, so that the nodes after it can still be judged.
/// Of stale sizes in the file, only the rank is taken.
std::vector<ValueType> standInTypes(const Graph& source, const Node& node, const std::vector<ValueType>& inputs,
                                    bool areSizesStale);

/// Whether the node changes a variable.
bool isWrite(const Node& node);

} // namespace opscope::tf
