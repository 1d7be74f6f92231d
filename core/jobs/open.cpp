#include "jobs/open.h"

#include "base/data_file.h"
#include "base/error.h"
#include "edit/edit.h"
#include "formats/formats.h"
#include "run/npy_file.h"

#include <algorithm>
#include <set>

namespace opscope {
namespace {

/// Read at each opening, so that reloading a model takes in a changed file.
ModelOptions withValuesRead(ModelOptions options, Model& source) {
    for (InputValue& given : options.inputValues) {
        if (!given.path.isEmpty()) {
            source.files.push_back(std::make_shared<const DataFile>(given.path));
            given.value = readNpy(given.path);
        }
    }
    return options;
}

/// Those that are read with the model, and are then among its source's files.
bool namesSameFiles(const ModelOptions& first, const ModelOptions& second) {
    const auto paths = [](const ModelOptions& options) {
        std::set<QString> all = {QString()};
        for (const InputValue& given : options.inputValues)
            all.insert(given.path);
        return all;
    };
    return first.sideFiles == second.sideFiles && paths(first) == paths(second);
}

} // namespace

std::shared_ptr<const Document> openDocument(const QString& path, const ModelOptions& options,
                                             const Progress& progress) {
    SourceModel source = readModel(path, progress);
    try {
        for (const FormatOption& option : formatOptions()) {
            if (const auto given = options.sideFiles.find(option.name); given != options.sideFiles.end()) {
                const bool isFile = option.kind == FormatOption::Kind::SideFile;
                if (isFile)
                    source.model.files.push_back(std::make_shared<const DataFile>(given->second));
                if (isFile || !options.dropsAbsentNames || !source.model.signatures.empty())
                    option.amend(source, given->second);
            }
        }
        const ModelOptions complete = withValuesRead(options, source.model);
        const Frontend& frontend = frontendOf(source.model);
        Document document = frontend.analyze(std::move(source.model), complete, progress);
        document.path = path;
        document.fileWarnings = source.warnings;
        document.warnings = source.warnings + document.warnings;
        return std::make_shared<const Document>(std::move(document));
    } catch (const Error& error) {
        throw Error(Text::tr("Cannot open %1. %2"), path, error.message());
    }
}

std::shared_ptr<const Document> reopenDocument(const Document& document, ModelOptions options,
                                               const Progress& progress) {
    const bool isEdited = rewrite::isEdited(document);
    if (isEdited && options.sideFiles != document.options.sideFiles)
        throw Error(
            Text::tr("That choice is made as a model's file is read. Save the edited model and open it first."));
    if (!isEdited && (!namesSameFiles(document.options, options) ||
                      std::ranges::any_of(document.source->files, &DataFile::hasChanged)))
        return openDocument(document.path, options, progress);
    const std::vector<InputValue>& known = document.options.inputValues;
    for (InputValue& given : options.inputValues) {
        const auto same = std::ranges::find(known, given.path, &InputValue::path);
        if (!given.path.isEmpty())
            given.value = same == known.end() ? readNpy(given.path) : same->value;
    }
    try {
        return rewrite::applyEdit(document, rewrite::ChoosePorts{std::move(options)}, progress).document;
    } catch (const Error& error) {
        throw Error(Text::tr("Cannot open %1. %2"), document.path, error.message());
    }
}

std::shared_ptr<const Document> withOpenBatch(const std::shared_ptr<const Document>& document,
                                              const Progress& progress) {
    if (document->assumedBatch.empty())
        return document;
    ModelOptions options = document->options;
    options.keepSymbolicBatch = true;
    Document open = rewrite::withOptions(*document, options, progress);
    if (!document->translateAgain)
        open.warnings = document->warnings;
    open.costs = document->costs;
    open.totalCost = document->totalCost;
    open.assumedSize = document->assumedSize;
    open.atBatchOne = document;
    return std::make_shared<const Document>(std::move(open));
}

std::shared_ptr<const Document> withBatchOne(const std::shared_ptr<const Document>& document) {
    return document->atBatchOne ? document->atBatchOne : document;
}

std::shared_ptr<const Document> documentFor(const std::shared_ptr<const Document>& document, const Target& target,
                                            const Progress& progress) {
    return target.exporter ? withBatchOne(document) : withOpenBatch(document, progress);
}

std::shared_ptr<const Document> documentFor(const std::shared_ptr<const Document>& document,
                                            const std::vector<Target>& targets, const Progress& progress) {
    const auto isWritten = [](const Target& target) { return target.exporter != nullptr; };
    return std::ranges::all_of(targets, isWritten) ? withBatchOne(document) : withOpenBatch(document, progress);
}

std::vector<std::string> namesAbsentFrom(const QString& path, std::vector<std::string> names,
                                         const Progress& progress) {
    const Model model = readModel(path, progress).model;
    const FindValue find = frontendOf(model).findValue;
    std::erase_if(names, [&](const std::string& name) { return find(model.main(), name) != noId; });
    return names;
}

} // namespace opscope
