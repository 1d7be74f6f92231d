// Opening a model: reading its file and making the working graph.
#pragma once

#include "ops/document.h"

namespace opscope {

struct Target;

/// Throws Error, naming the file, or Cancelled.
std::shared_ptr<const Document> openDocument(const QString& path, const ModelOptions& options = {},
                                             const Progress& progress = {});

/// What `openDocument` gives for the document's path and these options. It is made from what is in memory, unless a
/// file has changed or the options name another.
std::shared_ptr<const Document> reopenDocument(const Document& document, ModelOptions options,
                                               const Progress& progress = {});

/// The model with no size assumed, and with the costs of a batch of 1. It is `document` itself if none was.
std::shared_ptr<const Document> withOpenBatch(const std::shared_ptr<const Document>& document,
                                              const Progress& progress = {});
/// The way back from `withOpenBatch`.
std::shared_ptr<const Document> withBatchOne(const std::shared_ptr<const Document>& document);

/// Of those two, the one that the target judges. `assess` takes the one with the open batch for any target.
std::shared_ptr<const Document> documentFor(const std::shared_ptr<const Document>& document, const Target& target,
                                            const Progress& progress = {});
std::shared_ptr<const Document> documentFor(const std::shared_ptr<const Document>& document,
                                            const std::vector<Target>& targets, const Progress& progress = {});

/// Those of the names that mean no value of the model. Throws as `openDocument` does, but makes no working graph.
std::vector<std::string> namesAbsentFrom(const QString& path, std::vector<std::string> names,
                                         const Progress& progress = {});

} // namespace opscope
