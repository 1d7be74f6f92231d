#include "report/cost_json.h"

#include "ops/memory.h"

#include <QJsonArray>

namespace opscope::report {
QJsonValue amountJson(const Amount& amount) {
    return amount.isNumber() ? QJsonValue(qint64{amount.fixed}) : QJsonValue();
}

QString AmountSpeller::python(const Amount& amount) {
    if (amount.isNumber())
        return toText(amount.fixed);
    if (!m_names)
        m_names.emplace(*m_document.source);
    return toText(m_names->python(Dim::of(amount.whole())));
}

void AmountSpeller::add(QJsonObject& object, const QString& key, const Amount& amount) {
    const QString whole = python(amount);
    object[key] = amountJson(amount);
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
    speller.add(json, "peak_bytes", memory.peakBytes);
    if (document.totalCost.activationBytes.isOpen())
        json["peak_bytes"] = QJsonValue(); // At other sizes another node may take more.
    speller.add(json, "cache_bytes_per_token", memory.cacheBytesPerToken);
    return json;
}

} // namespace opscope::report
