// Moving a whole model to another opset or IR version, up or down.
#pragma once

#include "edit/draft.h"

namespace opscope::rewrite {

constexpr const char* opsetRuleId = "move-opset";
/// Before it, operators do not broadcast as NumPy does, and ONNX Runtime runs none.
constexpr int32_t oldestReachableOpset = 7;

struct VersionMove {
    std::optional<Rewrite> rewrite; ///< Nothing if there are obstacles: a model has one opset, so all must move.
    std::vector<Change> obstacles;  ///< Each needs a person.
};

/// Also gives the model the oldest IR version that goes with the opset and with what it holds.
VersionMove moveToOpset(const Draft& draft, int32_t opset);

/// The oldest IR version that has the model's element types and functions.
int64_t neededIrVersion(const Draft& draft);
/// The oldest that goes with this opset too.
int64_t fittingIrVersion(const Draft& draft, int32_t opset);
/// Notes the change, if it is one.
void setIrVersion(Rewrite& rewrite, int64_t version);

} // namespace opscope::rewrite
