// Routes the hops at right angles. In a channel, the hops of one net share one sideways run, a bus; buses that would
// overlap get different tracks, and the channel grows to hold them.
#include "base/id_lists.h"
#include "layout/level.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>

namespace opscope::layered {
namespace {

/// Lines closer than this read as one.
constexpr double clearance = 3;

struct Bus {
    /// From the top of the channel. Within this order, buses that need not cross do not.
    enum class Shape : uint8_t { TurnUp, Leftwards, Rightwards, BothWays, TurnDown };

    std::span<const HopId> hops;
    double source = 0;
    double left = 0;
    double right = 0;
    Shape shape = Shape::BothWays;
    int32_t track = 0;

    auto rank() const {
        const double within = shape == Shape::Leftwards    ? source
                              : shape == Shape::Rightwards ? -source
                              : shape == Shape::TurnDown   ? left - right
                                                           : right - left;
        return std::tuple(shape, within, hops.front());
    }
};

class Channel {
public:
    explicit Channel(Level& level) : m_level(level) {}

    /// Returns the number of tracks.
    int32_t assignTracks(std::span<const HopId> hops) {
        findBuses(hops);
        if (m_buses.size() < 2)
            return static_cast<int32_t>(m_buses.size());
        std::ranges::sort(m_buses, {}, &Bus::rank);
        m_skyline = {{-std::numeric_limits<double>::infinity(), 0}};
        int32_t count = 0;
        for (Bus& bus : m_buses) {
            bus.track = takeTrack(bus.left - clearance, bus.right + clearance);
            count = std::max(count, bus.track + 1);
        }
        addSidesteps();
        return count;
    }

    void placeTracks(double firstY) {
        for (const Bus& bus : m_buses) {
            for (const HopId hop : bus.hops)
                m_level.hops[hop].y = firstY + bus.track * spacing::betweenTracks;
        }
    }

private:
    void findBuses(std::span<const HopId> hops) {
        m_buses.clear();
        while (!hops.empty()) {
            const Hop& first = m_level.hops[hops.front()];
            const double source = m_level.xOf(first.from);
            Bus bus{.source = source, .left = source, .right = source};
            size_t count = 0;
            for (; count < hops.size() && m_level.hops[hops[count]].net == first.net; ++count) {
                const double x = m_level.xOf(m_level.hops[hops[count]].to);
                bus.left = std::min(bus.left, x);
                bus.right = std::max(bus.right, x);
            }
            bus.hops = hops.first(count);
            hops = hops.subspan(count);
            if (first.kind == Hop::Kind::TurnDown)
                bus.shape = Bus::Shape::TurnDown;
            else if (first.kind == Hop::Kind::TurnUp && count == 1)
                bus.shape = Bus::Shape::TurnUp;
            else if (bus.left == source || bus.right == source)
                bus.shape = bus.left == source ? Bus::Shape::Rightwards : Bus::Shape::Leftwards;
            if (bus.left < bus.right)
                m_buses.push_back(bus);
        }
    }

    /// The first track below all that are taken between `left` and `right`.
    int32_t takeTrack(double left, double right) {
        const auto end = m_skyline.emplace(right, std::prev(m_skyline.upper_bound(right))->second).first;
        const auto begin = m_skyline.emplace(left, std::prev(m_skyline.upper_bound(left))->second).first;
        int32_t track = 0;
        for (auto each = begin; each != end; ++each)
            track = std::max(track, each->second);
        m_skyline.erase(std::next(begin), end);
        begin->second = track + 1;
        return track;
    }

    /// Where two nets swap places, one would come down onto the line on which the other has yet to turn off.
    void addSidesteps() {
        m_sources.clear();
        for (const Bus& bus : m_buses) {
            if (bus.shape != Bus::Shape::TurnDown)
                m_sources.emplace_back(bus.source, bus.track);
        }
        std::ranges::sort(m_sources);
        for (const Bus& bus : m_buses) {
            for (const HopId id : bus.hops) {
                Hop& hop = m_level.hops[id];
                const double x = m_level.xOf(hop.to);
                const auto other = std::ranges::upper_bound(m_sources, x - clearance, {}, &Source::first);
                if (hop.kind != Hop::Kind::TurnUp && std::abs(bus.source - x) > 2 * clearance &&
                    other != m_sources.end() && other->first < x + clearance && other->second > bus.track)
                    hop.sidestep = other->first - x + std::copysign(clearance + 1, bus.source - x);
            }
        }
    }

    using Source = std::pair<double, int32_t>; ///< A bus's source and track.

    Level& m_level;
    std::vector<Bus> m_buses;
    std::map<double, int32_t> m_skyline; ///< From each x on, the number of tracks taken.
    std::vector<Source> m_sources;
};

struct Band {
    double boxes = 0;      ///< The height of the layer's tallest box.
    double withLabels = 0; ///< How far down its labels reach.
    bool isBorder = true;  ///< It holds nothing but entries, exits and lanes.
};

/// Band c + 1 is layer c; the first and last are empty.
std::vector<Band> measureBands(const Level& level) {
    std::vector<Band> bands(level.layerCount + 2);
    for (const Cell& cell : level.cells) {
        Band& band = bands[cell.firstLayer + 1];
        band.boxes = std::max(band.boxes, cell.height);
        band.withLabels = std::max(band.withLabels, cell.height + cell.labelHeight);
        band.isBorder = band.isBorder && !cell.isSolid() && cell.kind != Cell::Kind::Label;
    }
    return bands;
}

} // namespace

void routeHops(Level& level, const Progress& progress) {
    const std::vector<Band> bands = measureBands(level);
    const IdLists hops(level.layerCount + 1, level.hops.size(), [&](HopId id) { return level.hops[id].channel; });
    Channel channel(level);
    double top = 0;
    for (int32_t layer = 0; layer <= level.layerCount; ++layer) {
        progress.throwIfCancelled();
        const Band& above = bands[layer];
        const int32_t tracks = channel.assignTracks(hops[layer]);
        const double firstTrack = top + std::max(above.boxes + spacing::aboveTracks, above.withLabels + clearance);
        channel.placeTracks(firstTrack);
        if (tracks > 0)
            top = firstTrack + (tracks - 1) * spacing::betweenTracks + spacing::belowTracks;
        else if (above.isBorder || bands[layer + 1].isBorder)
            top += above.withLabels;
        else
            top += std::max(above.boxes + spacing::betweenLayers, above.withLabels + spacing::belowLabel);
        level.layerTops.push_back(top);
    }
    for (Cell& cell : level.cells)
        cell.y = level.layerTops[cell.firstLayer];
}

} // namespace opscope::layered
