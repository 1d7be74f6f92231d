// What the rules for ONNX Runtime's own operators share. Each states what the CPU kernel computes.
#pragma once

#include "edit/rules/forms.h"
#include "edit/shaping.h"

namespace opscope::rewrite {

struct OperatorForms {
    std::string_view key; ///< As contrib::keyOf gives it.
    std::vector<Replacement> forms;
};

/// The rule whose first form is the first of each operator, and so on.
RewriteRule standardizingRule(const char* id, const char* summary, std::vector<OperatorForms> table);

/// For an attribute, an input or an output of that name.
[[noreturn]] void declineSetting(std::string_view name);
void declineBelowOpset(const GraphBuilder& context, int32_t opset);
/// If the node has one of these inputs, one of these outputs that is read, or one of these attributes other than 0.
void declineAnyOf(const GraphBuilder& context, const Node& node, std::initializer_list<std::string_view> names);

/// As GraphBuilder::add, for what opset 13 cannot spell.
ValueId addAt(GraphBuilder& context, int32_t opset, std::string op, std::vector<ValueId> inputs,
              std::vector<Attribute> attributes = {});
/// Those of the node's attributes that have one of these names.
std::vector<Attribute> attributesOf(const Node& node, std::initializer_list<std::string_view> names);
/// Adds no node if `term` is omitted.
ValueId plus(GraphBuilder& context, ValueId x, ValueId term);
/// In float32 if it is of half precision. An omitted value stays so.
ValueId widened(GraphBuilder& context, ValueId x);
ValueId unsqueeze(GraphBuilder& context, ValueId x, const Dims& axes);
/// Throws Decline if it is open.
int64_t staticSize(const Dim& size);
/// The size of an axis on each run, as a scalar.
ValueId sizeAlong(GraphBuilder& context, ValueId x, int64_t axis);
/// 0, 1 and so on, below the scalar `count`.
ValueId countUpTo(GraphBuilder& context, ValueId count);

} // namespace opscope::rewrite
