// How inferring, translating or lowering one node gives up. It is caught at that node and becomes its verdict.
#pragma once

#include "base/error.h"
#include "ir/verdict.h"

namespace opscope {

struct Refusal : Error {
    explicit Refusal(Verdict verdict) : Error("%1", verdict.reason), verdict(std::move(verdict)) {}
    Refusal(Cause cause, QString reason, Remedy remedy = {}, Status status = Status::Unsupported)
        : Refusal(Verdict{{std::move(cause), std::move(reason), std::move(remedy)}, status}) {}

    Verdict verdict;
};

/// The verdict of the node at which `error` was thrown.
inline Verdict verdictOf(const Error& error) {
    const auto* refusal = dynamic_cast<const Refusal*>(&error);
    return refusal ? refusal->verdict : Verdict{{"malformed-node", error.message()}, Status::Unsupported};
}

} // namespace opscope
