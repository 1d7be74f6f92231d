// The values that one model computes from one sample. Past a limit they lie in a temporary file.
#pragma once

#include "run/compare/compared_side.h"
#include "run/runner.h"

class QTemporaryFile;

namespace opscope::compare {

/// What one run may hand back. A model with more is run again for each further part.
constexpr int64_t maxRunBytes = int64_t{512} << 20;

class ValueStore {
public:
    ValueStore(const ComparedSide& side, const CompareOptions& options, const Progress& progress);
    ~ValueStore();

    /// Replaces all values, with the inputs and the outputs and, if asked, all others that are tapped. Throws as
    /// Runner does.
    void fill(const Tensors& inputs, bool takesInnerValues);
    /// With the model loaded.
    Runner& runner(const Taps& taps = {});
    /// Whether the model has been loaded, so that a failure was in a run.
    bool loads() const { return m_loads; }
    void setStage(const QString& stage, double fraction) { m_runner->setStage(stage, fraction); }
    /// Ends the worker, and keeps the values. Only for after the last run.
    void endRuns() { m_runner.reset(); }

    /// Whether it is here, and a tensor of numbers.
    bool has(ValueId id) const { return id != noId && elementBits(m_values[id].type()) > 0; }
    const Tensor& raw(ValueId id) const { return m_values[id]; }
    const Dims& dimsOf(ValueId id) const { return m_values[id].dims(); }
    Tensor real(ValueId id) const;
    /// One element in real units, by its flat position.
    double numberAt(ValueId id, int64_t place) const;

private:
    std::vector<std::vector<ValueId>> batches(const Tensors& inputs) const;
    void keep(const std::vector<ValueId>& ids, Tensors tensors);

    const ComparedSide& m_side;
    std::unique_ptr<Runner> m_runner;
    bool m_loads = false;
    Tensors m_values;
    int64_t m_bytesInMemory = 0;
    std::vector<std::unique_ptr<QTemporaryFile>> m_files;
    std::vector<const char*> m_mapped; ///< By value, for those in a file.
};

using Stores = Both<ValueStore>;

} // namespace opscope::compare
