// Comparing two opened models, and writing the report and the reproducer.
#pragma once

#include "base/output_transaction.h"
#include "run/compare/model_comparison.h"
#include "run/data_set.h"
#include "run/verification.h"
#include "targets/target.h"

namespace opscope {

struct CompareRequest {
    DataOptions data;                      ///< For A's inputs.
    std::optional<rewrite::ValueMap> map;  ///< From A's source to B's.
    std::vector<size_t> samples;           ///< Those of the data to use; empty for all.
    std::vector<std::string> channelsLast; ///< The images of A that are NHWC already.
};

/// How documents of any formats are run, and how their images lie.
CompareOptions compareOptions(const Document& a, const Document& b, const std::vector<std::string>& channelsLast = {});

/// Safe on any thread. Throws Error for data or weights that cannot be read, or Cancelled.
ModelComparison compareDocuments(const std::shared_ptr<const Document>& a, const std::shared_ptr<const Document>& b,
                                 const CompareRequest& request = {}, const Progress& progress = {});

/// The same on data that is at hand; null for generated inputs.
ModelComparison compareOn(const DataSet* data, const std::shared_ptr<const Document>& a,
                          const std::shared_ptr<const Document>& b, const CompareRequest& request,
                          const Progress& progress);

/// What a check that found a mismatch knew of the two models.
struct MismatchContext {
    std::vector<std::string> channelsLast; ///< The images of the model that are NHWC already.
    std::vector<Tensors> recordedInputs;   ///< If the check was against recorded outputs.
};

MismatchContext mismatchContext(const ExportOptions& options);
/// Adds to the message of a mismatch the node at which it arises, if one can be told. `open` gives what was checked,
/// and may throw Error.
void nameFaultyNode(Verification& verification, const Document& model,
                    const std::function<std::shared_ptr<const Document>()>& open, const MismatchContext& context,
                    const Progress& progress);

/// Replaces `path` with the report, in the one of report::resultFormats() that its ending names. Throws Error.
void exportComparison(const QString& path, const Document& a, const Document& b, const ModelComparison& comparison);

/// Writes B's nodes at fault as the ONNX model `path` and their inputs as an .npz file beside it, and the same of A
/// with ".reference" before the endings. Returns the paths. Throws Error, also if the comparison has no `part`.
QStringList stageFaultyPart(const QString& path, const ModelComparison& comparison, OutputTransaction& output,
                            const Progress& progress = {});
/// The same in a transaction of its own.
QStringList exportFaultyPart(const QString& path, const Document& a, const Document& b,
                             const ModelComparison& comparison, const Progress& progress = {});

} // namespace opscope
