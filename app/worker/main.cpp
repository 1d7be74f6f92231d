// opscope-worker: answers the requests of the Opscope program that started it. See run/worker.h.
#include "base/platform.h"
#include "run/runtime.h"

#include <cstdio>
#include <cstdlib>

namespace {

/// Ends the process when the parent closes a pipe.
[[noreturn]] void serve() {
    // The replies get a descriptor of their own, so that what a library prints cannot get among them.
    std::FILE* replies = opscope::takeStandardOutput();
    const auto read = [](std::span<char> into) {
        if (!into.empty() && std::fread(into.data(), into.size(), 1, stdin) != 1)
            std::_Exit(0);
    };
    const auto write = [replies](std::span<const char> bytes) {
        if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, replies) != 1)
            std::_Exit(0);
    };
    while (true) {
        opscope::sendMessage(opscope::answer(opscope::receiveMessage(read)), write);
        std::fflush(replies);
    }
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        std::fputs("opscope-worker runs models for Opscope's other programs, which start it themselves.\n", stderr);
        return 2;
    }
    qputenv("ORT_DISABLE_TELEMETRY", "1");
    if (!opscope::confineProcess(std::strtoll(argv[1], nullptr, 10), std::strtoull(argv[2], nullptr, 10)))
        return 2;
    serve();
}
