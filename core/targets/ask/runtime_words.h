// What runtimes say in their logs and errors, read as data and made fit for people.
#pragma once

#include "run/inquiry.h"
#include "targets/ask/tagged_model.h"

namespace opscope {

struct LoggedRefusal {
    AssignedNode node;
    QString reason;
};

/// The nodes that a provider says it does not take. It may say so of a node that it takes in a later pass.
std::vector<LoggedRefusal> refusalsInLog(const QStringList& log);
/// The nodes that end up on the CPU, if there are others too. The assignment lacks those that the CPU provider takes
/// only between the Casts that ONNX Runtime later puts around them.
std::vector<AssignedNode> cpuNodesInLog(const QStringList& log);
/// Whether the reason is that QNN leaves the quantizing of a model's inputs and outputs to the CPU.
bool isAboutModelEdge(const QString& reason);
/// OpenVINO lists several, each with its own node.
QStringList faultsInRefusal(const QString& refusal);
/// In such a fault, the first output by which OpenVINO names its node. Empty if there is none.
QString outputNamedIn(const QString& fault);
/// The operators that OpenVINO has no rule for, each as "Det" or "my.domain.Foo".
QStringList unconvertedOperators(const QString& refusal);

/// One line, without the places in the runtime's source, and with the nodes' names for their tags. That of `own` is
/// left out, so that nodes with one cause have one reason.
QString readableWords(const QString& words, const Document& document, const TaggedModel& tagged, Tag own = noTag);

} // namespace opscope
