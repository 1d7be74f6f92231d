#include "ui/session/model_source.h"

#include "jobs/open.h"

#include <QFileInfo>

namespace opscope {

QString ModelSource::title() const {
    return QFileInfo(place()).fileName();
}

ModelSource sourceOf(std::shared_ptr<const Document> document, const QString& nominalPath) {
    document = withBatchOne(document);
    return {.choices = {document->options},
            .make = [document = std::move(document)](const Progress&) { return document; },
            .nominalPath = nominalPath};
}

} // namespace opscope
