// Verdicts on the nodes of a model that a runtime does not load at all.
#pragma once

#include "run/inquiry.h"
#include "targets/ask/tagged_model.h"

namespace opscope {

/// For a node of a model that does not load: one of which the runtime has said nothing, and one that it has named.
Verdict unansweredVerdict();
Verdict refusedVerdict(const QString& words);
/// Whether the verdict is only that the runtime said nothing of the node.
bool isUnanswered(const Verdict& verdict);

/// Puts a model of one node to the runtime, and is told how far the work is, from 0 to 1.
using AskAlone = std::function<RuntimeAnswer(const Model&, double fraction)>;

/// The refusal is a problem, and the nodes that it or the log names are unsupported. A runtime names only the first
/// fault, so with `askAlone` each kind of node is put to it by itself. The rest is unanswered.
Judgement judgeRefusedModel(const Document& document, const TaggedModel& tagged, const RuntimeAnswer& answer,
                            const AskAlone& askAlone);

} // namespace opscope
