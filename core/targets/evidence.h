// How a verdict is known.
#pragma once

#include <QString>

#include <cstdint>

class QJsonValue;

namespace opscope {

struct Target;

enum class Evidence : uint8_t {
    Documents, ///< A profile that follows the vendor's tables.
    Source,    ///< A profile that follows the runtime's source code.
    Measured,  ///< A profile that was tested against the runtime.
    Asked,     ///< The installed runtime answered for this very model.
    Converter, ///< The outcome of Opscope's own conversion.
};

/// The name in JSON and CSV: "documents", "source", "measured", "asked", "converter".
QString evidenceKey(Evidence evidence);
/// The share of a measured profile, or null.
QJsonValue agreementJson(const Target& target);
/// For a table's cell: "measured, 99.2% agree".
QString evidenceLabel(const Target& target);
/// A sentence, with the release and the agreement.
QString evidenceText(const Target& target);

} // namespace opscope
