#include "base/platform.h"

#include <QFileInfo>

#include <fcntl.h>
#include <semaphore.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

namespace opscope {
namespace {

std::atomic<int> caughtSignal = 0;
sem_t signalled;

void limit(int resource, rlim_t amount) {
    rlimit limits = {};
    ::getrlimit(resource, &limits);
    limits.rlim_cur = std::min(limits.rlim_cur, amount);
    ::setrlimit(resource, &limits);
}

} // namespace

QString programFolder() {
    return QFileInfo("/proc/self/exe").canonicalPath();
}

int64_t machineMemoryBytes() {
    return ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
}

bool isTerminal(std::FILE* stream) {
    return ::isatty(::fileno(stream)) != 0;
}

FileStatus fileStatus(const QString& path) {
    struct stat status = {};
    if (::stat(QFile::encodeName(path).constData(), &status) != 0 || !S_ISREG(status.st_mode))
        return {};
    return {status.st_size, status.st_ino, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

QString descriptorPath(int descriptor) {
    // By this process's number, so that the worker can open it too.
    return QFile::symLinkTarget("/proc/self") + "/fd/" + QString::number(descriptor);
}

int openNamelessFile(const QString& folder, unsigned mode) {
    return ::open(QFile::encodeName(folder).constData(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
}

int nameFile(int descriptor, const char* path) {
    return ::linkat(AT_FDCWD, qPrintable(descriptorPath(descriptor)), AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}

int writeAhead(int descriptor, int64_t position, std::span<const char> bytes) {
    for (int64_t done = 0; done < std::ssize(bytes);) {
        const ssize_t count = ::pwrite(descriptor, bytes.data() + done, bytes.size() - done, position + done);
        if (count < 0 && errno != EINTR)
            return -1;
        done += std::max<ssize_t>(count, 0);
    }
    ::sync_file_range(descriptor, position, std::ssize(bytes), SYNC_FILE_RANGE_WRITE);
    return 0;
}

// A handler may do next to nothing, and the work may be stuck in a library or a pipe, so a thread does the rest.
void catchEndingSignals(void (*react)()) {
    ::sem_init(&signalled, 0, 0);
    std::thread([react] {
        while (::sem_wait(&signalled) != 0) {
        }
        react();
    }).detach();
    struct sigaction action = {};
    action.sa_handler = [](int signal) {
        caughtSignal = signal;
        ::sem_post(&signalled);
    };
    action.sa_flags = SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
        struct sigaction before = {};
        ::sigaction(signal, nullptr, &before);
        if (signal == SIGINT || signal == SIGTERM || before.sa_handler != SIG_IGN) // As under nohup.
            ::sigaction(signal, &action, nullptr);
    }
}

bool hasCaughtSignal() {
    return caughtSignal != 0;
}

void dieOfCaughtSignal() {
    std::signal(caughtSignal, SIG_DFL);
    std::raise(caughtSignal);
    std::_Exit(128 + caughtSignal); // The first process of a container is immune.
}

bool confineProcess(int64_t parentId, [[maybe_unused]] uint64_t memoryBytes) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    limit(RLIMIT_CORE, 0);
#ifndef __SANITIZE_ADDRESS__ // Its shadow memory counts as data.
    limit(RLIMIT_DATA, memoryBytes);
#endif
    return ::getppid() == parentId;
}

std::FILE* takeStandardOutput() {
    std::FILE* taken = ::fdopen(::dup(STDOUT_FILENO), "w");
    // A pipe of the usual 64 KiB wakes its reader too often for large tensors.
    ::fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20);
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    return taken;
}

} // namespace opscope
