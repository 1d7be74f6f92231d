// How alike a value of B is to values of A, judged by a few hundred of its elements.
#pragma once

#include "run/compare/alignment.h"
#include "run/compare/value_store.h"

namespace opscope::compare {

/// Values that do not stand for each other seldom lie closer than this.
constexpr double closeDistance = 0.3;
/// Float rounding leaves less.
constexpr double exactDistance = 1e-4;

struct Fit {
    ValueId a = noId;
    Alignment alignment;
    /// The norm of the difference over that of the larger side; 2 at most. Above that if there is no fit.
    double distance = 3;

    explicit operator bool() const { return a != noId; }
};

class Likeness {
public:
    Likeness(const Stores& stores, ValueId b);

    /// Whether the elements vary enough that an equal value is no coincidence.
    bool isTelling() const { return m_isTelling; }
    bool hasNegatives() const;
    /// Under the best alignment. None unless A has the value, with as many elements. One that is further off than
    /// `toBeat` may be measured on fewer elements.
    Fit fit(ValueId a, double toBeat = 3) const;
    /// With the elements in the same order.
    double plainDistance(ValueId a) const;

private:
    double distance(ValueId a, const Alignment& alignment, size_t count) const;

    const Stores& m_stores;
    const Dims& m_dims;
    std::vector<int64_t> m_places;
    std::vector<double> m_numbers;
    bool m_isTelling = false;
};

/// Finds a value anywhere in A by its size and its norm, which no layout changes.
class NormIndex {
public:
    NormIndex(const ComparedSide& side, const ValueStore& store);

    /// A few values with about the norm of this tensor.
    std::vector<ValueId> near(const Tensor& tensor);

private:
    struct Shelf {
        std::vector<std::pair<double, ValueId>> values;
        bool isMeasured = false;
    };

    const ValueStore& m_store;
    std::map<int64_t, Shelf> m_shelves; ///< By the count of elements.
};

} // namespace opscope::compare
