// A .tflite file in the bundled LiteRT. Only the worker has this: the library aborts on some ordinary files.
#pragma once

#include "run/litert_load.h"

namespace opscope {

/// Its functions throw std::exception, with the library's words.
class LiteRtSession {
public:
    /// XNNPACK runs what it takes if the options ask for optimisation; otherwise the builtin kernels run all.
    LiteRtSession(const LiteRtLoad& load, const SessionOptions& options);
    ~LiteRtSession();

    /// Loads the file likewise. A refusal is an answer.
    static LiteRtPlans plan(const LiteRtLoad& load, const SessionOptions& options);

    /// The results get the request's names.
    std::vector<NamedTensor> run(const WorkerMessage& request);

private:
    class Loaded;

    std::unique_ptr<Loaded> m_loaded;
};

} // namespace opscope
