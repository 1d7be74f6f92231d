// Rules in words. They are built from each rule's parts, so that they can be translated.
#pragma once

#include "targets/rules/node_facts.h"

namespace opscope::rules {

/// "`a`, `b` or `c`".
QString alternatives(const QStringList& words);
/// "`cubic`", "4", "[2, ?]".
QString valuesText(const Scalars& values);
/// "`W`", "input 2".
QString partText(const Part& part);
/// The same in every language: "W", "input 2".
QString partKey(const Part& part);
/// "the rank of `X`", where `operand` is "`X`".
QString termText(const Term& term, const QString& operand);
QString termText(const Term& term);
/// "the rank of `X` to be at most 4 when `mode` is `linear`". With `subject`, that stands for the first term.
QString requirementText(const Constraint& rule, const QString& subject = {});
/// The rule as a sentence of its own, for a footnote.
QString ruleText(const Constraint& rule);
/// What to do about a node that breaks the rule.
QString remedyText(const Constraint& rule);
/// With a capital first letter.
QString sentence(QString text);

} // namespace opscope::rules
