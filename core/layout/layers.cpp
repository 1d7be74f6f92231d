// Breaks cycles, puts cells in layers, and gives the nets that skip layers a lane.
#include "base/id_lists.h"
#include "layout/level.h"

#include <algorithm>
#include <array>
#include <limits>
#include <ranges>

namespace opscope::layered {
namespace {

/// A side branch of a shared tensor starts right below it, unless that takes it this many layers from its use.
constexpr int32_t longestLift = 12;

class Layering {
public:
    explicit Layering(Level& level)
        : m_level(level), m_out(level.cells.size(), level.wires.size(), [&](WireId id) { return sourceOf(id); }),
          m_in(level.cells.size(), level.wires.size(), [&](WireId id) { return readerOf(id); }),
          m_layer(level.cells.size()) {}

    void run() {
        sortAndMarkBackWires();
        const bool hasEntries = std::ranges::count(m_level.cells, Cell::Kind::Entry, &Cell::kind) > 0;
        for (const CellId cell : m_sorted)
            m_layer[cell] = earliest(cell, hasEntries && !is(cell, Cell::Kind::Entry) ? 1 : 0);
        moveExitsLast();
        for (const CellId cell : m_sorted | std::views::reverse)
            sink(cell);
        for (const CellId cell : m_sorted)
            lift(cell);
        moveExitsLast();
        for (const CellId cell : m_sorted)
            m_level.cells[cell].firstLayer = m_level.cells[cell].lastLayer = m_layer[cell];
        m_level.layerCount = std::ranges::max(m_layer) + 1;
    }

private:
    CellId sourceOf(WireId wire) const { return m_level.nets[m_level.wires[wire].net].source.cell; }
    CellId readerOf(WireId wire) const { return m_level.wires[wire].reader.cell; }
    bool is(CellId cell, Cell::Kind kind) const { return m_level.cells[cell].kind == kind; }
    bool isBack(WireId wire) const { return m_level.wires[wire].isBack; }

    /// Depth first, and from the cells without inputs first, so that a loop is cut where it returns to its head.
    void sortAndMarkBackWires() {
        enum class State : uint8_t { New, Open, Done };
        std::vector<State> states(m_level.cells.size(), State::New);
        std::vector<std::pair<CellId, size_t>> path;
        const auto open = [&](CellId cell) {
            states[cell] = State::Open;
            path.emplace_back(cell, 0);
        };
        for (const bool sourcesOnly : {true, false}) {
            for (CellId root = 0; root < std::ssize(states); ++root) {
                if (states[root] == State::New && (!sourcesOnly || m_in[root].empty()))
                    open(root);
                while (!path.empty()) {
                    auto& [cell, next] = path.back();
                    if (next == m_out[cell].size()) {
                        states[cell] = State::Done;
                        m_sorted.push_back(cell);
                        path.pop_back();
                        continue;
                    }
                    Wire& wire = m_level.wires[m_out[cell][next++]];
                    wire.isBack = states[wire.reader.cell] == State::Open;
                    if (states[wire.reader.cell] == State::New)
                        open(wire.reader.cell);
                }
            }
        }
        std::ranges::reverse(m_sorted);
    }

    int32_t earliest(CellId cell, int32_t layer) const {
        for (const WireId wire : m_in[cell]) {
            if (!isBack(wire))
                layer = std::max(layer, m_layer[sourceOf(wire)] + 1);
        }
        return layer;
    }

    void moveExitsLast() {
        int32_t last = 0;
        for (const CellId cell : m_sorted) {
            if (!is(cell, Cell::Kind::Exit))
                last = std::max(last, m_layer[cell] + 1);
        }
        for (const CellId cell : m_sorted) {
            if (is(cell, Cell::Kind::Exit))
                m_layer[cell] = last;
        }
    }

    /// Moves the cell down to its first reader. Readers that are dead ends do not hold it back if it has others.
    void sink(CellId cell) {
        constexpr int32_t none = std::numeric_limits<int32_t>::max();
        int32_t firstReader = none;
        int32_t firstDeadEnd = none;
        for (const WireId wire : m_out[cell]) {
            const CellId reader = readerOf(wire);
            int32_t& first = m_out[reader].empty() && !is(reader, Cell::Kind::Exit) ? firstDeadEnd : firstReader;
            if (!isBack(wire))
                first = std::min(first, m_layer[reader]);
        }
        const int32_t limit = firstReader != none ? firstReader : firstDeadEnd;
        if (limit != none && !is(cell, Cell::Kind::Entry))
            m_layer[cell] = limit - 1;
    }

    /// Moves the cell back up to its inputs if that shortens as many nets as it lengthens. A net with other readers
    /// far below runs past here anyway, so what prepares a mask for one block stays in that block.
    void lift(CellId cell) {
        const int32_t top = earliest(cell, 0);
        const bool isNear = m_layer[cell] - top <= longestLift;
        int32_t shortened = 0;
        for (const WireId wire : m_in[cell]) {
            const Net& net = m_level.nets[m_level.wires[wire].net];
            shortened += !isBack(wire) && (isNear || net.endWire - net.firstWire == 1) ? 1 : 0;
        }
        int32_t lengthened = 0;
        for (const WireId wire : m_out[cell])
            lengthened += m_level.nets[m_level.wires[wire].net].firstWire == wire ? 1 : 0;
        const bool moves = shortened > 0 && (shortened >= lengthened || isNear);
        m_layer[cell] = moves ? top : std::max(top, m_layer[cell]);
    }

    Level& m_level;
    IdLists m_out; ///< Wires by source.
    IdLists m_in;  ///< Wires by reader.
    std::vector<CellId> m_sorted;
    std::vector<int32_t> m_layer;
};

HopId addHop(Level& level, Hop::Kind kind, NetId net, int32_t channel, const Port& from, const Port& to) {
    level.hops.push_back({.kind = kind, .net = net, .channel = channel, .from = from, .to = to});
    return static_cast<HopId>(level.hops.size() - 1);
}

/// Returns the hop from the net's source onto the new lane, which is one layer long so far.
HopId addLane(Level& level, const Wire& wire) {
    const NetId net = wire.net;
    const Port& source = level.nets[net].source;
    const int32_t below = level.cells[source.cell].lastLayer + 1;
    const int32_t layer = wire.isBack ? below - 1 : below;
    const Port lane{.cell = static_cast<CellId>(level.cells.size())};
    level.cells.push_back({.kind = Cell::Kind::Lane, .side = wire.side, .firstLayer = layer, .lastLayer = layer});
    return addHop(level, wire.isBack ? Hop::Kind::TurnUp : Hop::Kind::Down, net, below, source, lane);
}

void addHops(Level& level, NetId id) {
    const Net& net = level.nets[id];
    const int32_t below = level.cells[net.source.cell].lastLayer + 1;
    std::array ontoForwardLane{noId, noId, noId}; // By side.
    HopId ontoBackLane = noId;
    for (WireId index = net.firstWire; index < net.endWire; ++index) {
        Wire& wire = level.wires[index];
        const int32_t layer = level.cells[wire.reader.cell].firstLayer;
        if (layer == below) {
            wire.firstHop = wire.lastHop = addHop(level, Hop::Kind::Down, id, layer, net.source, wire.reader);
            continue;
        }
        HopId& onto = wire.isBack ? ontoBackLane : ontoForwardLane[static_cast<size_t>(wire.side)];
        if (onto == noId)
            onto = addLane(level, wire);
        else
            ++level.hops[onto].wireCount;
        const Port port = level.hops[onto].to;
        Cell& lane = level.cells[port.cell];
        lane.firstLayer = std::min(lane.firstLayer, layer);
        lane.lastLayer = std::max(lane.lastLayer, layer - 1);
        wire.firstHop = onto;
        wire.lastHop = addHop(level, wire.isBack ? Hop::Kind::TurnDown : Hop::Kind::Down, id, layer, port, wire.reader);
    }
}

} // namespace

void assignLayers(Level& level) {
    Layering(level).run();
}

void addLanes(Level& level) {
    level.hops.reserve(level.wires.size() + level.nets.size());
    for (NetId net = 0; net < std::ssize(level.nets); ++net)
        addHops(level, net);
}

} // namespace opscope::layered
