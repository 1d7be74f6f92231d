// Rules in words. They are built from each rule's parts, so that they can be translated.
#pragma once

#include "targets/rules/node_facts.h"

namespace opscope::rules {

/// Whether the test only asks if there is a node before or after.
bool isNone(const Test& test);
/// "`a`, `b` or `c`".
QString alternatives(const QStringList& words);
/// "`cubic`", "4", "[2, ?]".
QString valuesText(const Scalars& values);
/// "the scale of `W`", where `name` is "`W`".
QString aspectText(Aspect aspect, const QString& name);
/// "`W`", "input 2".
QString partText(const Part& part);
/// The same in every language: "W", "input 2".
QString partKey(const Part& part);
/// "`W`", "each input".
QString operandText(const Operand& operand);
/// "the rank of `X`". `part` is named in place of `operand`, which is one of the term's own.
QString termText(const Term& term, const Operand* operand = nullptr, const Part& part = {});
/// "the rank of `X` to be at most 4 when `mode` is `linear`". With `saysIt`, "it" stands for the only subject.
QString requirementText(const Constraint& rule, bool saysIt = false);
/// The rule as a sentence of its own, for a footnote.
QString ruleText(const Constraint& rule);
/// What to do about a node that breaks the rule by failing that test, if the rule does not say.
QString remedyText(const Constraint& rule, const Test& failed);
/// With a capital first letter.
QString sentence(QString text);

/// What stands between the braces in a profile's own sentence, but for `target`.
QStringList placeholdersIn(const QString& text);
/// Fills in the braces that the sentence has terms for, in one pass.
QString sentenceText(const Sentence& sentence, const QString& target,
                     const std::function<QString(const Term&)>& valueOf);

} // namespace opscope::rules
