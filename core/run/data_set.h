// The samples that a model is run on: pictures, NumPy's arrays, or generated inputs.
#pragma once

#include "ops/document.h"
#include "run/data/preprocessing.h"
#include "run/runnable.h"

namespace opscope {

class Runner;

struct DataOptions {
    /// A picture, an .npy or .npz file, or a folder of either kind. Empty for generated inputs.
    QString path;
    Preprocessing pictures;
    size_t generatedSamples = 1;

    bool operator==(const DataOptions&) const = default;
};

/// A sample is what one run takes, so for a model with a fixed batch it is several of the user's items. Only the last
/// one read is in memory. Copies share their files, and any thread may read.
class DataSet {
public:
    /// Checks the shape of every array, and reads no picture. To find sizes at which the model takes generated inputs,
    /// it may run the model: in `runner`, if that is given and has it loaded. Keeps no reference to either. Throws
    /// Error, naming the file, or Cancelled.
    DataSet(const Document& document, const DataOptions& options, const Progress& progress = {},
            Runner* runner = nullptr);

    /// At least 1.
    size_t size() const { return (itemCount() + batch() - 1) / batch(); }
    /// In the order, the layout and the types of the working graph's inputs. An optional input that is left out has an
    /// undefined type. Rising indices are cheapest: a step back in a compressed array inflates it again from its
    /// start. Throws Error, naming the file.
    Tensors sample(size_t index) const;
    /// "cats/7.jpg", "test.npz[12]".
    QString nameOf(size_t index) const;

    /// Of pictures, or of rows in arrays.
    size_t itemCount() const;
    /// Items to a sample.
    size_t batch() const;
    /// Less than `batch` for a last sample that was filled up with copies of its last item.
    size_t itemsIn(size_t index) const { return std::min(batch(), itemCount() - index * batch()); }

    bool isGenerated() const { return m_files.isEmpty(); }
    /// For OutputTransaction::addInput.
    const QStringList& files() const { return m_files; }
    /// What the data is and how it is prepared, in sentences. Every result that rests on the data should show it.
    QString description() const;
    /// What was passed over or assumed.
    const QStringList& notes() const { return m_notes; }

private:
    struct Shared;

    std::shared_ptr<Shared> m_shared;
    QStringList m_files;
    QStringList m_notes;
};

/// Whether a file is named like a picture or like an array.
bool hasDataEnding(const QString& path);

/// The document, or if the data has arrays for inputs that it takes as their defaults, one in which they are fed.
std::shared_ptr<const Document> withInputsOfData(const std::shared_ptr<const Document>& document,
                                                 const DataOptions& options, const Progress& progress = {});

} // namespace opscope
