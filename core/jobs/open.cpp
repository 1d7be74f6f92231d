#include "jobs/open.h"

#include "formats/daq/daq_reader.h"
#include "formats/read_model.h"
#include "graph/error.h"
#include "translate/daq_raising.h"

namespace opscope {
namespace {

Document analyzeSource(const std::shared_ptr<const Model>& source, const ModelOptions& options,
                       const Progress& progress) {
    switch (source->format) {
    case Format::Daq:
        return analyze(source, raiseDaq(daq::readProgram(source->files.front()).program), options, progress);
    default:
        return analyze(source, options, progress);
    }
}

} // namespace

std::shared_ptr<const Document> openDocument(const QString& path, const ModelOptions& options,
                                             const Progress& progress) {
    SourceModel source = readModel(path, progress);
    try {
        Document document = analyzeSource(std::make_shared<const Model>(std::move(source.model)), options, progress);
        document.path = path;
        document.warnings = source.warnings + document.warnings;
        return std::make_shared<const Document>(std::move(document));
    } catch (const Error& error) {
        throw Error(Text::tr("Cannot open %1. %2"), path, error.message());
    }
}

} // namespace opscope
