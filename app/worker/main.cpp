// opscope-worker: answers the requests of the Opscope program that started it. See execute/worker.h.
#include "run/runtime.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace {

void limit(int resource, rlim_t amount) {
    rlimit limits = {};
    ::getrlimit(resource, &limits);
    limits.rlim_cur = std::min(limits.rlim_cur, amount);
    ::setrlimit(resource, &limits);
}

/// Ends the process when the parent closes a pipe.
[[noreturn]] void serve() {
    // The replies get a descriptor of their own, so that what a library prints cannot get among them.
    std::FILE* replies = ::fdopen(::dup(STDOUT_FILENO), "w");
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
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
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    // The parent may have died before that took effect.
    if (::getppid() != std::strtoll(argv[1], nullptr, 10))
        return 2;
    ::setenv("ORT_DISABLE_TELEMETRY", "1", 1);
    limit(RLIMIT_CORE, 0);
#ifndef __SANITIZE_ADDRESS__ // Its shadow memory counts as data.
    limit(RLIMIT_DATA, std::strtoull(argv[2], nullptr, 10));
#endif
    serve();
}
