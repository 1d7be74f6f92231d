// Costs, shares and memory in words, the same in every report and view. What is not known never reads as 0.
#pragma once

#include "ops/memory.h"

namespace opscope {

/// "99%". Never "100%" for less than the whole, nor "0%" for more than nothing.
QString shareText(int64_t part, int64_t whole);
/// Likewise; "about 99%" if it rests on assumed sizes, and "at least 99%", "at most 99%" or "not known" if some cost is
/// not known. A dash if the whole is nothing.
QString costShareText(const Amount& part, const Amount& whole);
/// "99% of MACs", and so on.
QString macsShareText(const Amount& part, const Amount& whole);

/// One number, for a chart or a narrow column: "about 1.3 M" if it rests on assumed sizes.
QString assumedText(const Amount& amount, NumberWording wording);
/// "1.3 M MACs", "MACs: 1.3 M × seq + …" or "MACs: not known".
QString macsText(const Amount& macs);
/// The model's MACs, with the operators whose cost is not known, if any.
QString totalMacsText(const Document& document);
/// What shares and charts assume of a cost that has open sizes.
QString assumptionText(const Document& document);

/// A title and a text for each figure that the model has.
std::vector<std::pair<QString, QString>> memoryLines(const Document& document, const MemoryUse& memory);

} // namespace opscope
