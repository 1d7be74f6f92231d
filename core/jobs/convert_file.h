// Converting a file that was handed over with no more said: it stops wherever a person has to decide.
#pragma once

#include "formats/formats.h"
#include "jobs/ports.h"

namespace opscope {

/// What follows the writing of a converted file.
struct FileChecks {
    bool verify = true;
    std::optional<double> tolerance;
    QString reportFormat; ///< Of a report beside the file; empty for none.
};

struct FileRequest {
    QString modelPath;
    Target target;
    ModelChoices choices;
    QString outputPath;
    bool mayOverwrite = false;
    bool isListed = false; ///< It was found in a folder, and so is a model even if it is one itself.
    FileChecks checks;
    /// Gives the model as `choices` have it, in place of reading its file. May be null.
    std::function<std::shared_ptr<const Document>(const Progress&)> open;
};

/// Holds nothing of the model but its ports, so that a long queue costs no memory.
struct FileResult {
    enum class Outcome {
        Checked,
        NotChecked, ///< Written, but it was not run beside its source.
        NeedsShapes,
        NeedsConsent, ///< The output exists.
        NeedsFolder,  ///< The output's folder cannot be written to.
        Refused,
        Mismatch,
        Folder, ///< It is no model, but holds some.
    };

    Outcome outcome = Outcome::Refused;
    QString message;
    ModelPorts ports;           ///< Only with NeedsShapes.
    QStringList models;         ///< Only with Folder.
    bool keptBatchOpen = false; ///< Only with Refused.
};

/// The endings of the files that Opscope converts to.
QStringList convertedFormats();
/// The flags that a conversion to that format heeds.
std::vector<FormatOption> flagsOfFormat(const QString& format);

/// The target itself if Opscope writes its files, or else the default one.
Target targetToWrite(const Target& target);
/// The target itself if it has files of that format, or else the first that has.
Target targetToWrite(const Target& target, const QString& format);
/// Where the file for that target goes: beside a model's file or folder, with its name and the format's ending.
QString outputPathBeside(const QString& modelPath, const Target& target);

/// For showing the request's model. An open batch that was asked for many models at once counts only if
/// `keepsBatchOpen`.
ModelChoices choicesToShow(const FileRequest& request, bool keepsBatchOpen = false);
/// The model that the request converts, and the options that apply to it and to the format. Throws as `convertFile`.
std::pair<std::shared_ptr<const Document>, ExportOptions> openToConvert(const FileRequest& request,
                                                                        const Progress& progress = {});
/// Throws Error or Cancelled.
FileResult convertFile(const FileRequest& request, const Progress& progress = {});

} // namespace opscope
