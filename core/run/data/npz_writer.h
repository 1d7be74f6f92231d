// Gathers values sample by sample, on disk, and writes them as an .npz file that a DataSet reads back.
#pragma once

#include "base/staging.h"
#include "run/worker_message.h"

#include <map>

namespace opscope {

struct SavedArray {
    std::string name;
    ElementType type = ElementType::Undefined;
    Dims dims;
    /// Its samples differ in shape, so they are the arrays `NAME/0`, `NAME/1` and so on, and `dims` is the first's.
    bool isRagged = false;
};

/// For values that are at hand: each is an array of its own shape. Throws Error.
void writeNpz(const std::vector<NamedTensor>& arrays, QFileDevice& file);

/// Values whose first size is the batch are joined along that axis, and any others along a new one, unless there is
/// only one sample. Every function may throw Error.
class NpzWriter {
public:
    /// Until they are written, the values wait in a nameless file in `folder`.
    NpzWriter(const QString& folder, const QString& shownName, int64_t batch);

    /// `items` is how many of the batch are not filling.
    void add(const std::string& name, const Tensor& value, int64_t items);
    bool isEmpty() const { return m_arrays.empty(); }
    std::vector<SavedArray> write(QFileDevice& file, const Progress& progress);

private:
    struct Part {
        int64_t position = 0; ///< In the spool.
        Dims dims;
    };
    struct Array {
        std::string name;
        ElementType type = ElementType::Undefined;
        bool hasBatch = true;
        std::vector<Part> parts;
    };
    class Entry;

    static SavedArray layoutOf(const Array& array);

    StagedFile m_spool;
    int64_t m_spooledBytes = 0;
    int64_t m_batch;
    std::vector<Array> m_arrays;
    std::map<std::string, size_t> m_byName;
};

} // namespace opscope
