// What libFuzzer calls. The variable OPSCOPE_FUZZ_ENTRY names the entry.
#include "fuzz/entries.h"

#include <QGuiApplication>

#include <algorithm>

using namespace opscope::fuzz;

namespace {

const Entry* entry = nullptr;

QByteArray bytesOf(const uint8_t* data, size_t size) {
    return {reinterpret_cast<const char*>(data), static_cast<qsizetype>(size)};
}

} // namespace

extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
    entry = findEntry(qgetenv("OPSCOPE_FUZZ_ENTRY").toStdString());
    if (!entry)
        qFatal("OPSCOPE_FUZZ_ENTRY must name an entry of tests/fuzz/entries.cpp");
    qputenv("QT_QPA_PLATFORM", "offscreen");
    static int count = 1;
    // Never destroyed, because Qt's own statics are gone by the time that a static of ours would be.
    [[maybe_unused]] static const auto* application = new QGuiApplication(count, *arguments);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    isAccepted(*entry, bytesOf(data, size));
    return 0;
}

/// One change in three is libFuzzer's own, which tries the reader itself and learns from its comparisons.
size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
    std::mt19937 random(seed);
    if (random() % 3 == 0)
        return LLVMFuzzerMutate(data, size, room);
    const QByteArray changed = mutated(bytesOf(data, size), entry->encoding, random).left(static_cast<qsizetype>(room));
    std::ranges::copy(changed, data);
    return changed.size();
}
}
