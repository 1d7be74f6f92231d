// Costs and memory for programs. An expression is valid as Python.
#pragma once

#include "ops/document.h"
#include "ops/symbol_names.h"

#include <QJsonObject>

namespace opscope::report {

/// Null if it depends on open sizes, or a part is not known.
QJsonValue amountJson(const Amount& amount);

/// Spells the amounts of one document.
class AmountSpeller {
public:
    explicit AmountSpeller(const Document& document) : m_document(document) {}

    /// The whole amount, also if it is a number. Empty if a part is not known.
    QString python(const Amount& amount);
    /// Sets `key` as amountJson does, and `key_expression` to the whole, or to null.
    void add(QJsonObject& object, const QString& key, const Amount& amount);

private:
    const Document& m_document;
    std::optional<SymbolNames> m_names; ///< Made on first use, since that walks the whole model.
};

/// The key "memory" of `info`.
QJsonObject memoryJson(const Document& document);

} // namespace opscope::report
