// The way of an opened model to its verdicts, its layout and a daq.
#pragma once

#include "base/error.h"
#include "ops/document.h"

#include <stdexcept>

namespace opscope::fuzz {

/// Writes a file into the process's scratch folder and returns its path.
QString put(const QString& name, const QByteArray& content);

/// For work that must succeed whatever is wrong with the model: its refusal becomes a finding.
template <typename Work>
auto withoutRefusal(Work work) {
    try {
        return work();
    } catch (const Error& error) {
        throw std::logic_error(error.message().toStdString());
    }
}

/// Judges the model, lays it out, and converts it at two API levels. Throws std::logic_error if one of those is
/// refused, or the converter makes a program that breaks a rule of the runtime, or a file that does not read back.
void exercise(const Document& document);

/// Whether the model can be written without wasting the fuzzer's time.
bool hasOnlySmallConstants(const Model& model);

} // namespace opscope::fuzz
