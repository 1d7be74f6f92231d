// What is fuzzed: one entry for each reader of ours. The fuzzer and the replay test run the same ones.
#pragma once

#include "fuzz/mutation.h"

#include <span>

namespace opscope::fuzz {

struct Entry {
    std::string_view name;
    Encoding encoding;
    /// Throws Error for a file that Opscope refuses. Any other exception is a finding.
    void (*run)(const QByteArray& file);
};

std::span<const Entry> entries();
/// Null if there is none of that name.
const Entry* findEntry(std::string_view name);

/// Whether Opscope took the file. It needs a QGuiApplication.
bool isAccepted(const Entry& entry, const QByteArray& file);

} // namespace opscope::fuzz
