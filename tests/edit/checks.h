// What every rewrite must keep: a valid model that computes the same.
#pragma once

#include "edit/rule.h"
#include "run/verification.h"

namespace opscope::testing {

const rewrite::RewriteRule& ruleNamed(const QString& id);
/// The main graph's operators, with a space between them.
QString operatorsOf(const Model& model);

/// Runs both. It is a mismatch too if ONNX's checker rejects `rewritten`.
Verification compareModels(const Document& original, const Model& rewritten);
/// Empty if that finds them equal.
QString faultOf(const Document& original, const Model& rewritten);

} // namespace opscope::testing
