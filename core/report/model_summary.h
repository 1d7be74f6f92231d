// What a model is, whatever the target: the output of `info`, and the last part of a support report.
#pragma once

#include "ops/document.h"
#include "report/report.h"

class QJsonValue;

namespace opscope::report {

/// The file's name without its folder, which is nobody else's business.
QString modelName(const Document& document);
/// Of its own file and of those that it names, if they are there.
int64_t fileBytes(const Model& model);
/// Sizes and symbols, with null for what is not known.
QJsonValue shapeJson(const ValueType& type);
/// All the digits of a number of MACs, or else amountText.
Phrase amountPhrase(const Amount& macs);
/// Its file, format, size, cost and memory. An empty `sha256` is left out.
Facts modelFacts(const Document& document, const QString& sha256 = {});
/// The inputs and outputs, with their inferred types.
Table portTable(const Document& document);

/// The nodes of the main graph that have one operator.
struct OperatorUse {
    QString name; ///< With its domain in front, unless that is the format's own.
    std::vector<NodeRef> nodes;
    Cost cost;
};

/// The most used first.
std::vector<OperatorUse> operatorUses(const Document& document);

Report infoReport(const Document& document);
QByteArray infoJson(const Document& document, bool listsValues = false);

} // namespace opscope::report
