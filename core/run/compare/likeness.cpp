#include "run/compare/likeness.h"

#include "run/test_values.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace opscope::compare {
namespace {

constexpr int64_t sampledElements = 256;
/// Most candidates are turned away on so many.
constexpr size_t glancedElements = 24;
/// Masks hold numbers that would drown all others.
constexpr double maskMagnitude = 1e30;
constexpr size_t minTellingNumbers = 3;

double normOf(const Tensor& tensor) {
    const Tensor loaded = tensor.loaded();
    return deviationOf(loaded, loaded).signal;
}

} // namespace

Likeness::Likeness(const Stores& stores, ValueId b) : m_stores(stores), m_dims(stores[sideB].dimsOf(b)) {
    const int64_t count = elementCount(m_dims);
    UnitRandom random(1);
    std::set<double> distinct;
    for (int64_t i = 0; i < std::min(count, sampledElements); ++i) {
        m_places.push_back(count <= sampledElements ? i : static_cast<int64_t>(random() * static_cast<double>(count)));
        m_numbers.push_back(stores[sideB].numberAt(b, m_places.back()));
        if (distinct.size() < minTellingNumbers && std::isfinite(m_numbers.back()))
            distinct.insert(m_numbers.back());
    }
    // Short lists of whole numbers are sizes, which agree by chance.
    const bool hasFraction = std::ranges::any_of(distinct, [](double number) { return number != std::trunc(number); });
    m_isTelling = hasFraction || (distinct.size() == minTellingNumbers && count > std::ssize(m_dims) + 8);
}

bool Likeness::hasNegatives() const {
    return std::ranges::any_of(m_numbers, [](double number) { return number < 0; });
}

double Likeness::distance(ValueId a, const Alignment& alignment, size_t count) const {
    const ValueStore& store = m_stores[sideA];
    count = std::min(count, m_places.size());
    const std::vector<int64_t> places = alignment.placesInA(
        store.dimsOf(a), m_dims, {m_places.begin(), m_places.begin() + static_cast<ptrdiff_t>(count)});
    Deviation sums;
    size_t misses = 0;
    for (size_t i = 0; i < count; ++i) {
        const double own = store.numberAt(a, places[i]);
        const double other = m_numbers[i];
        const bool isPlain = std::abs(own) < maskMagnitude;
        if (isPlain != (std::abs(other) < maskMagnitude)) {
            ++misses;
        } else if (isPlain) {
            sums.signal += own * own;
            sums.energy += other * other;
            sums.noise += (own - other) * (own - other);
        }
    }
    const double apart = sums.noise == 0 ? 0 : sums.noise / std::max(sums.signal, sums.energy);
    return std::min(std::sqrt(apart + (misses == 0 ? 0 : static_cast<double>(misses) / static_cast<double>(count))),
                    2.0);
}

double Likeness::plainDistance(ValueId a) const {
    const ValueStore& store = m_stores[sideA];
    return store.has(a) && store.raw(a).count() == elementCount(m_dims) ? distance(a, {}, m_places.size())
                                                                        : Fit().distance;
}

Fit Likeness::fit(ValueId a, double toBeat) const {
    const ValueStore& store = m_stores[sideA];
    Fit best;
    if (!store.has(a) || store.raw(a).count() != elementCount(m_dims))
        return best;
    for (Alignment& alignment : plausibleAlignments(store.dimsOf(a), m_dims)) {
        double found = distance(a, alignment, glancedElements);
        if (found < 3 * std::min(toBeat, best.distance) + exactDistance)
            found = distance(a, alignment, m_places.size());
        // Between two that explain nothing, the likelier stays.
        if (!best || (found < best.distance * 0.8 && found < 1))
            best = {a, std::move(alignment), found};
        if (best.distance == 0)
            break;
    }
    return best;
}

NormIndex::NormIndex(const ComparedSide& side, const ValueStore& store) : m_store(store) {
    for (ValueId id = 0; id < std::ssize(side.graph.values); ++id) {
        if (store.has(id) && side.isTapped(id))
            m_shelves[store.raw(id).count()].values.emplace_back(0, id);
    }
}

std::vector<ValueId> NormIndex::near(const Tensor& tensor) {
    constexpr size_t maxFound = 8;
    const auto entry = m_shelves.find(tensor.count());
    if (entry == m_shelves.end())
        return {};
    Shelf& shelf = entry->second;
    if (!std::exchange(shelf.isMeasured, true)) {
        for (auto& [norm, id] : shelf.values)
            norm = normOf(m_store.real(id));
        std::ranges::sort(shelf.values);
    }
    const double norm = normOf(tensor);
    std::vector<ValueId> found;
    for (auto at = std::ranges::lower_bound(shelf.values, std::pair(norm * (1 - exactDistance / 10), noId));
         at != shelf.values.end() && at->first <= norm * (1 + exactDistance / 10) && found.size() < maxFound; ++at)
        found.push_back(at->second);
    return found;
}

} // namespace opscope::compare
