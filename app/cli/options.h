// The groups of options that commands share, each with the function that reads it. The readers throw Error.
#pragma once

#include "command.h"
#include "jobs/check.h"
#include "jobs/outputs.h"
#include "model_options.h"

namespace opscope::cli {

/// MODEL.
Options modelArgument();
void printWarnings(const Document& document);
/// Opens a model, and prints its warnings and notes to standard error.
std::shared_ptr<const Document> openModel(const QString& path, const ModelOptions& options, const Progress& progress);
/// Opens MODEL with the model options.
std::shared_ptr<const Document> openModel(const Arguments& arguments, const Progress& progress);

/// --target, for one target.
Options targetOption();
Target readTarget(const Arguments& arguments);

/// --format and -o. The first format is the default.
Options outputOptions(const QStringList& formats);
/// From --format, else from the ending of -o, else the default.
QString readFormat(const Arguments& arguments, const QStringList& formats);
/// Writes the file that -o names and commits `output`, or else prints.
void writeOutput(const Arguments& arguments, const QString& format, const QByteArray& content,
                 OutputTransaction output);

} // namespace opscope::cli
