// The runtimes that a model can be judged against.
#pragma once

#include "formats/daq/lowering/lowering.h"

namespace opscope {

struct Profile;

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

    QString date;            ///< Of that version, or empty if it is not known.
    QString credit;          ///< Whose work the source is, and its licence.
    int64_t newestOpset = 0; ///< Of ONNX's own domain; 0 if the target states none.
    int64_t newestIr = 0;    ///< Likewise.
    bool needsStaticShapes = false;
    std::shared_ptr<const Profile> profile; ///< Null for a daq target.
};

constexpr const char* defaultTargetId = "daq";

/// The default target comes first; the user's own profiles come last.
const std::vector<Target>& knownTargets();
/// One message for each profile in userProfileFolder() that was left out of knownTargets() for a mistake.
const QStringList& targetWarnings();
/// Takes an id, or the path of a profile. Throws Error, with the ids that there are or the place of the mistake.
Target findTarget(const QString& id);
/// Where the user's own profiles lie. It need not exist.
QString userProfileFolder();

} // namespace opscope
