// What a file format brings, and the list of those that there are. A new one is a folder and a line in formats.inc.
#pragma once

#include "ir/source_model.h"
#include "ops/ports.h"
#include "run/runnable.h"
#include "targets/exporter.h"

namespace opscope {

struct OperatorSchema;

struct Frontend {
    std::string_view format; ///< As the FormatFacts of its models name it.
    QString patterns;        ///< The usual names of its files, for a file dialog.
    /// The file to read for a path that names a folder or a part of a model; any other path is kept. May be null.
    QString (*fileOf)(const QString& path) = nullptr;
    bool (*recognises)(std::string_view head) = nullptr;
    /// Large tensors stay on disk. Throws Error, naming the file and the cause.
    SourceModel (*read)(const QString& path, const Progress&) = nullptr;
    /// Makes the working graph, of ONNX operators.
    Document (*analyze)(Model source, const ModelOptions&, const Progress&) = nullptr;
    /// For a format that has a runtime of its own. Null for one that ONNX Runtime runs, as it is or translated.
    std::unique_ptr<Runnable> (*runnable)(const Document&) = nullptr;
    /// For such a format, as VerifyOptions takes it.
    Verification (*verifyTranslation)(const Document&, const VerifyOptions&, const Progress&) = nullptr;
    FindValue findValue = findPortValue;
    /// By value of the working main graph, how it would lie as a port of a file whose images are NHWC. The values in
    /// `channelsLast` are NHWC already. Null for a format in which all are.
    std::vector<PortLayout> (*portLayouts)(const Graph&, const std::vector<std::string>& channelsLast) = nullptr;
    /// By ONNX operator, its own that are of the same broad kind and have another name. They are coloured alike.
    std::map<std::string_view, std::vector<std::string_view>> kindredOperators;
    /// For operators that have no schema: one that only names their inputs. May be null.
    const OperatorSchema* (*operandNames)(const Node&) = nullptr;
};

/// A choice that a format offers. The command line and the window make their controls from it.
struct FormatOption {
    enum class Kind {
        Flag,     ///< In ExportOptions.
        Images,   ///< In ExportOptions; it names inputs and outputs of rank 4.
        SideFile, ///< In ModelOptions::sideFiles.
        Part,     ///< Likewise, but it names the part of a file that is taken as the model.
    };

    std::string name; ///< "float"
    Kind kind = Kind::Flag;
    QString help;
    QString label;   ///< Of its check box.
    QString toolTip; ///< Likewise.
    /// For a side file or a part. Throws Error where it does not fit the model.
    void (*amend)(SourceModel& source, const QString& path) = nullptr;
};

struct FormatPlugin {
    Frontend frontend;
    // These are functions, so that their texts are in the language of the moment. Either may be null.
    std::vector<Target> (*targets)() = nullptr; ///< The first is the default for a file of this format.
    std::vector<FormatOption> (*options)() = nullptr;
};

#define OPSCOPE_FORMAT(describe) FormatPlugin describe();
#include "formats/formats.inc"
#undef OPSCOPE_FORMAT

const std::vector<FormatPlugin>& formatPlugins();
/// Those of all formats.
std::vector<FormatOption> formatOptions();
const Frontend& frontendOf(const Model& source);

/// The content decides the format. Large tensors stay on disk. Throws Error, naming the file and the cause.
SourceModel readModel(const QString& path, const Progress& progress = {});
/// Runs a document of any format, which must outlive it. The ports are those of the working main graph, and a tap is
/// the name of one of its values that stands for a value of the source's main graph.
std::unique_ptr<Runnable> runnableOf(const Document& document);
/// Frontend::portLayouts for a document of any format.
std::vector<PortLayout> portLayouts(const Document& document, const std::vector<std::string>& channelsLast);

} // namespace opscope
