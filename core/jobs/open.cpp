#include "jobs/open.h"

#include "analyze/ports.h"
#include "execute/npy_file.h"
#include "formats/daq/daq_reader.h"
#include "formats/read_model.h"
#include "formats/tensorflow/endpoints.h"
#include "graph/data_file.h"
#include "graph/error.h"
#include "translate/daq_raising.h"
#include "translate/table_model.h"
#include "translate/tensorflow/tensorflow_document.h"

namespace opscope {
namespace {

Document analyzeDaq(const std::shared_ptr<const Model>& source, const ModelOptions& options, const Progress& progress) {
    const daq::ProgramFile file = daq::readProgram(source->files.front());
    Document document = analyze(source, raiseDaq(file.program), options, progress);
    if (const std::optional<int> api = file.minimumApi())
        document.notes << fill(Text::tr("The file runs from API level %1."), *api);
    return document;
}

Document analyzeSource(Model source, const ModelOptions& options, const Progress& progress) {
    switch (source.format) {
    case Format::TensorFlow: {
        const ModelOptions fitted = fittedOptions(source, options, tf::findTensor);
        return analyzeTensorFlow(std::move(source), fitted, progress);
    }
    case Format::Daq:
        return analyzeDaq(std::make_shared<const Model>(std::move(source)), options, progress);
    default:
        return analyze(std::make_shared<const Model>(std::move(source)), options, progress);
    }
}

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

} // namespace

std::shared_ptr<const Document> openDocument(const QString& path, const ModelOptions& options,
                                             const Progress& progress) {
    SourceModel source = readModel(path, progress);
    try {
        if (!options.quantizationTable.isEmpty()) {
            source.model.files.push_back(std::make_shared<const DataFile>(options.quantizationTable));
            applyQuantizationTable(source, daq::readQuantizationTable(options.quantizationTable));
        }
        const ModelOptions complete = withValuesRead(options, source.model);
        Document document = analyzeSource(std::move(source.model), complete, progress);
        document.path = path;
        document.warnings = source.warnings + document.warnings;
        return std::make_shared<const Document>(std::move(document));
    } catch (const Error& error) {
        throw Error(Text::tr("Cannot open %1. %2"), path, error.message());
    }
}

} // namespace opscope
