#include "report/cost_json.h"

#include "ops/memory.h"

#include <QJsonArray>

namespace opscope::report {
namespace {

/// `key` is null unless the amount is a number.
void addWholeAmount(QJsonObject& object, const QString& key, const Amount& amount, AmountSpeller& speller) {
    speller.addWithLowerBound(object, key, amount);
    if (!amount.isNumber())
        object[key] = QJsonValue();
}

} // namespace

QString AmountSpeller::python(const Amount& amount) {
    if (amount.isNumber())
        return toText(amount.fixed);
    if (!m_names)
        m_names.emplace(*m_document.source);
    return toText(m_names->python(Dim::of(amount.whole())));
}

void AmountSpeller::addWithLowerBound(QJsonObject& object, const QString& key, const Amount& amount) {
    const QString whole = python(amount);
    object[key] = qint64{amount.fixed};
    object[key + "_expression"] = whole.isEmpty() ? QJsonValue() : whole;
}

QJsonObject memoryJson(const Document& document) {
    const MemoryUse memory = measureMemory(document);
    AmountSpeller speller(document);
    QJsonObject weights;
    for (const auto& [type, bytes] : memory.weightBytes)
        weights[toText(elementName(type))] = qint64{bytes};
    QJsonArray caches;
    for (const ValueId input : memory.cacheInputs)
        caches << toText(document.costed().working.main().values[input].name);
    QJsonObject json{{"weight_bytes", weights}, {"peak_node", QJsonValue()}, {"cache_inputs", caches}};
    if (memory.peakNode != noId) {
        const Node& node = document.source->main().nodes[memory.peakNode];
        json["peak_node"] =
            QJsonObject{{"index", memory.peakNode}, {"name", toText(node.name)}, {"op", toText(node.op)}};
    }
    addWholeAmount(json, "peak_bytes", memory.peakBytes, speller);
    if (document.totalCost.activationBytes.isOpen())
        json["peak_bytes"] = QJsonValue(); // At other sizes another node may take more.
    addWholeAmount(json, "cache_bytes_per_token", memory.cacheBytesPerToken, speller);
    return json;
}

} // namespace opscope::report
