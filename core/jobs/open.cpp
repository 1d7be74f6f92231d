#include "jobs/open.h"

#include "formats/read_model.h"
#include "graph/error.h"

namespace opscope {
namespace {

Document analyzeSource(std::shared_ptr<const Model> source, const ModelOptions& options, const Progress& progress) {
    return analyze(std::move(source), options, progress);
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
