// All that Opscope asks of Linux beyond Qt and POSIX's calls on files. It is built and tested on no other system.
#pragma once

#include <QString>

#include <cstdint>
#include <cstdio>
#include <span>

namespace opscope {

/// Of the running program; unlike Qt's, this needs no application object.
QString programFolder();
int64_t machineMemoryBytes();
bool isTerminal(std::FILE* stream);

struct FileStatus {
    int64_t size = -1; ///< Of a regular file only.
    uint64_t inode = 0;
    int64_t seconds = 0; ///< Of the last write.
    int64_t nanoseconds = 0;
};

FileStatus fileStatus(const QString& path);

// Those that return an int do as the system does: it is negative for a failure, whose cause is in `errno`.

/// A path that leads to an open file, even to one without a name.
QString descriptorPath(int descriptor);
/// The descriptor of a new file without a name. NFS and FAT have no such files.
int openNamelessFile(const QString& folder, unsigned mode);
int nameFile(int descriptor, const char* path);
/// Safe from several threads. The disk starts on the bytes now, and not at the final sync.
int writeAhead(int descriptor, int64_t position, std::span<const char> bytes);

/// From now on SIGINT, SIGTERM, SIGHUP and SIGPIPE call `react`, once and on a thread of its own.
void catchEndingSignals(void (*react)());
bool hasCaughtSignal();
/// Dying of the signal, rather than exiting, also stops the shell loop that started the program.
[[noreturn]] void dieOfCaughtSignal();

/// Has this process end with its parent, dump no core and keep to that much memory. False if the parent is gone.
bool confineProcess(int64_t parentId, uint64_t memoryBytes);
/// What was standard output. Whatever is printed from now on goes to standard error.
std::FILE* takeStandardOutput();

} // namespace opscope
