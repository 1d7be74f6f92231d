// Which declared sizes do not hold for every input. A runtime would fold them, or plan its memory by them.
#pragma once

#include "edit/draft.h"

namespace opscope::rewrite {

/// Finds them by inferring the model at two settings of its open sizes, once one is in doubt.
class StaleSizes {
public:
    explicit StaleSizes(const Draft& draft) : m_draft(draft) {}

    /// `declared`, which must not contradict what is proved of the value, with its stale sizes left open.
    ValueType opened(ValueRef value, ValueType declared);

private:
    bool isStale(ValueRef value, const std::vector<Dim>& declared, size_t axis);
    void makeProbes();

    struct Probe {
        std::shared_ptr<const ProvedDocument> analysis;
        /// Whether inference met no fault and no unknown operator, so that only the data can leave a size open.
        bool isComplete = false;
    };

    const Draft& m_draft;
    std::optional<std::vector<Probe>> m_probes;
};

} // namespace opscope::rewrite
