// The worker's side of an inquiry: all that calls the libraries of an installed runtime.
#pragma once

#include "run/inquiry.h"

#include <QLibrary>

namespace opscope {

// A worker serves one setup, whose libraries stay loaded. These throw if the libraries cannot be used.

RuntimeAnswer inquireOnnxRuntime(const RuntimeSetup& setup, const WorkerMessage& request);
RuntimeAnswer inquireOpenVino(const RuntimeSetup& setup, const WorkerMessage& request);

/// Loads the library if need be, and leaves it loaded.
template <typename Function>
Function* functionOf(const QString& path, const char* name) {
    QLibrary library(path);
    const QFunctionPointer function = library.resolve(name);
    if (!function)
        throw std::runtime_error(library.errorString().toStdString());
    return reinterpret_cast<Function*>(function);
}

} // namespace opscope
