// Running a model on data, and saving its outputs.
#pragma once

#include "run/data/npz_writer.h"
#include "run/data_set.h"
#include "run/runner.h"

namespace opscope {

/// A model of any format, loaded in its worker, and its data. The constructor throws Error or Cancelled.
class LoadedModel {
public:
    LoadedModel(const std::shared_ptr<const Document>& opened, const DataOptions& options, const Progress& progress);

    const std::shared_ptr<const Document>& document() const { return m_document; }
    const DataSet& data() const { return *m_data; }
    Runner& runner() { return m_runner; }

private:
    std::shared_ptr<const Document> m_document;
    std::unique_ptr<Runnable> m_runnable;
    Runner m_runner;
    std::optional<DataSet> m_data;
};

/// The worker's refusal as a sentence. `sample` is empty where no sample is to blame.
Error runError(const Document& document, const RunFailure& failure, const QString& sample = {});

struct SavedRun {
    DataSet data;
    std::vector<SavedArray> arrays;
    QStringList warnings;
};

/// Writes the document's outputs to an .npz file, by the names that its options or else its file gives them. Throws
/// Error or Cancelled, and then leaves an older file as it was.
SavedRun runToFile(const std::shared_ptr<const Document>& document, const DataOptions& options, const QString& path,
                   const Progress& progress = {});

} // namespace opscope
