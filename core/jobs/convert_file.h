// Converting a file that was handed over with no more said: it stops wherever a person has to decide.
#pragma once

#include "jobs/ports.h"
#include "targets/target.h"

namespace opscope {

struct FileRequest {
    QString modelPath;
    Target target;
    ModelChoices choices;
    QString outputPath;
    bool mayOverwrite = false;
};

/// Holds nothing of the model but its ports, so that a long queue costs no memory.
struct FileResult {
    enum class Outcome {
        Checked,
        NotChecked, ///< Written, but it could not be run beside its source.
        NeedsShapes,
        NeedsConsent, ///< The output exists.
        NeedsFolder,  ///< The output's folder cannot be written to.
        Refused,
        Mismatch,
    };

    Outcome outcome = Outcome::Refused;
    QString message;
    ModelPorts ports; ///< Only with NeedsShapes.
};

/// The target itself if Opscope writes its files, or else the default one.
Target targetToWrite(const Target& target);
/// Where the file for that target goes: beside a model's file or folder, with its name and the format's ending.
QString outputPathBeside(const QString& modelPath, const Target& target);

/// Throws Error or Cancelled.
FileResult convertFile(const FileRequest& request, const Progress& progress = {});

} // namespace opscope
