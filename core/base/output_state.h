// What an OutputTransaction holds; private to its two source files.
#pragma once

#include "base/output_place.h"
#include "base/output_transaction.h"
#include "base/staging.h"

#include <deque>
#include <map>

namespace opscope {

/// Files, found by any of their names.
class FileSet {
public:
    void add(const OutputPlace& place, const QString& note);
    /// The note of the same file, or null.
    const QString* find(const OutputPlace& place) const;

private:
    std::map<QString, QString> m_byPath;
    std::map<FileIdentity, QString> m_byIdentity;
};

/// One change to a folder.
struct OutputStep {
    QString shownName;
    QString destination;
    std::unique_ptr<StagedName> source; ///< Null to remove the destination.
    /// A data file under a name that nothing had, which is taken back unless its model follows.
    bool awaitsModel = false;
    /// It must be on the disk before the next step is, should the power fail.
    bool isOrdered = false;
};

struct OutputTransaction::State {
    State() = default;
    ~State();
    Q_DISABLE_COPY_MOVE(State)

    /// `refusal` has %1 for the name of the output.
    void addInput(const QString& path, const QString& refusal);
    OutputPlace expect(const OutputFile& file);
    /// Throws Error if it is an input that may not be replaced.
    void requireNoInput(const OutputPlace& place) const;
    /// Throws Error if the transaction writes there already.
    void claim(const OutputPlace& place) const;
    /// For each data file that models in the folder name, but for the model at `except`: one of those models.
    FileSet dataInUse(const QString& folder, const QString& except) const;
    /// Gives the newest file a name and closes it, so that there may be any number of files.
    void settleNewest();

    FileSet inputs; ///< With the refusal of each.
    FileSet replaceable;
    DataLister dataFilesOf;
    FileSet expected; ///< With the name of each, as it was given.
    FileSet written;

    std::vector<std::unique_ptr<StagedName>> madeFolders;
    std::deque<StagingFolder> stagingFolders;
    std::vector<std::pair<OutputPlace, std::unique_ptr<StagedFile>>> streams;
    std::vector<OutputStep> steps;
    std::unique_ptr<StagedFile> newest; ///< The source of the last step, while it has no name.
};

OutputStep linkStep(const QString& target, const QString& destination, const QString& shownName);

/// Throws Error, or Cancelled.
void copyContent(const QString& from, QFileDevice& to, const Progress& progress);

} // namespace opscope
