// For a target whose runtime has operators of its own, and not ONNX's.
#pragma once

#include "run/worker.h"
#include "targets/target.h"

namespace opscope {

/// An operator that has no opsets. Each node states its version.
struct DialectOperator {
    std::string op;
    int64_t oldestVersion = 1;
    int64_t newestVersion = 1;
};

struct Dialect {
    std::shared_ptr<const Profile> profile; ///< The runtime's limits.
    std::vector<DialectOperator> (*operators)() = nullptr;
    /// Then the matrix can also say what becomes of ONNX's operators.
    bool takesAllThatIsWritten = false;
    /// Judges `lowered`, or the source if the judgement `isOfFile`, and adds what the runtime makes of it.
    std::function<void(const Document&, Judgement&, const Progress&)> judge;
    /// The same, by the answer of the library that Opscope bundles. Throws Error if it gives none.
    std::function<void(const Document&, Judgement&, const Progress&, WorkerLimits)> ask;
    QString whyNotAsked; ///< If it is not empty, `ask` must not be called.
};

} // namespace opscope
