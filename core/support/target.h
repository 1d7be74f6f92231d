// The runtimes that a model can be judged against.
#pragma once

#include "convert/lowering.h"

namespace opscope {

/// What a target makes of a working model.
struct Judgement {
    NodeTable<Verdict> verdicts; ///< By working node.
    std::vector<Problem> problems;
};

struct Target {
    QString id;      ///< "daq-api29"
    QString name;    ///< "daq (Android 10)"
    QString source;  ///< Where its facts come from.
    QString version; ///< Of that source.
    int daqApi = 0;  ///< The Android API level of a daq target; 0 for a target that Opscope does not convert to.
    std::function<Judgement(const Document&, const ConvertOptions&, const Progress&)> judge;
};

constexpr const char* defaultTargetId = "daq";

/// The default target comes first.
const std::vector<Target>& knownTargets();
/// Throws Error, listing the ids that there are.
Target findTarget(const QString& id);

} // namespace opscope
