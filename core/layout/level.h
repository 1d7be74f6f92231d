// What the stages of the layout hand to each other. Each frame is laid out alone, as a level, and is then one cell of
// the level around it. Here x runs across the flow and y along it, whatever the diagram's direction.
#pragma once

#include "base/progress.h"
#include "ir/ids.h"

#include <optional>
#include <vector>

namespace opscope::layered {

using LevelId = int32_t; ///< A frame's id; the top level comes after the last frame.
using CellId = int32_t;  ///< In Level::cells.
using NetId = int32_t;   ///< In Level::nets.
using WireId = int32_t;  ///< In Level::wires.
using HopId = int32_t;   ///< In Level::hops.

/// Distances in pixels. They are whole numbers, and so are the cells' extents, so that sums of them are exact and
/// points that should line up do.
namespace spacing {
constexpr double betweenBoxes = 20;
constexpr double besideLane = 14;
constexpr double betweenLanes = 8;
constexpr double betweenLayers = 22;
constexpr double betweenPorts = 12;
constexpr double betweenTracks = 6;
constexpr double aboveTracks = 9;
constexpr double belowTracks = 13; ///< Room for a corner and an arrowhead.
constexpr double belowLabel = 8;
constexpr double besideLabel = 5;
constexpr double aboveLabel = 2;
constexpr double insideFrame = 10;
constexpr double aroundTitle = 4;
} // namespace spacing

/// Of the boxes that a lane runs past.
enum class Side : uint8_t { Left, Either, Right };

/// Where an edge meets a cell.
struct Port {
    CellId cell = noId;
    CellId inner = noId; ///< On a Frame, the Entry or Exit inside it.
    double offset = 0;   ///< From the cell's x.
};

/// Something that takes room in one or more layers.
struct Cell {
    enum class Kind : uint8_t {
        Box,
        Frame,
        Label, ///< On the way out of a box with several outputs, which has no room for their labels below it.
        Entry, ///< Where a tensor comes in through the top of the level's frame.
        Exit,  ///< Where one leaves through the bottom.
        Lane,  ///< The straight run of a net past any number of layers: its trunk.
    };

    Kind kind = Kind::Box;
    Side side = Side::Either; ///< Where the search for an order first tries a Lane.
    LevelId inner = noId;     ///< What a Frame holds.
    int32_t steps = 0;        ///< How many boxes lie in a row within it: 1 for a Box, and more for a Frame.
    int32_t firstLayer = 0;
    int32_t lastLayer = 0;
    /// Of two cells in one layer, the one with the lower order is on the left. The cells of a chain share theirs.
    int32_t order = 0;
    double left = 0; ///< How far it reaches from x, its label included.
    double right = 0;
    double portReach = 0; ///< How far from x an edge may meet a Box.
    double height = 0;
    double labelHeight = 0; ///< Below `height`.
    double x = 0;
    double y = 0;

    bool isSolid() const { return kind == Kind::Box || kind == Kind::Frame; }
};

struct WireRef {
    LevelId level = noId;
    WireId wire = noId;
};

/// One tensor within one level.
struct Net {
    Port source;
    WireRef feed; ///< The wire that brings the tensor to `source`, unless it is made there.
    WireId firstWire = 0;
    WireId endWire = 0;
};

/// From a net's source to one reader: in one hop, or in one hop onto a lane and another off it.
struct Wire {
    NetId net = noId;
    Port reader;
    bool isBack = false;      ///< It closes a cycle, and so runs against the flow.
    Side side = Side::Either; ///< Wires of one net share a lane if they agree on this.
    HopId firstHop = noId;
    HopId lastHop = noId;
};

/// A step within one channel. Channel c is the gap above layer c; all sideways runs and crossings lie in channels.
struct Hop {
    enum class Kind : uint8_t {
        Down,
        TurnUp,   ///< From a source onto a lane that leads back; both lie above the channel.
        TurnDown, ///< From such a lane to a reader; both lie below it.
    };

    Kind kind = Kind::Down;
    NetId net = noId;
    int32_t channel = 0;
    int32_t wireCount = 1; ///< More than one on the way onto a trunk.
    Port from;
    Port to;
    double y = 0; ///< Of its sideways run.
    /// How far beside `to` it comes down, to keep clear of another net's line.
    double sidestep = 0;
};

/// What an Entry or Exit leads to in the level around.
struct Opening {
    CellId cell = noId;
    Port outside;
    double place = 0; ///< Rises with how far to the right that is.
};

struct Level {
    std::vector<Cell> cells;
    std::vector<Net> nets;
    std::vector<Wire> wires; ///< Those of a net lie together.
    std::vector<Hop> hops;
    std::vector<Opening> openings; ///< One for each Entry and Exit.
    int32_t layerCount = 0;
    int32_t longestPath = 0;       ///< In steps.
    std::vector<double> layerTops; ///< One more than there are layers: the last is the level's height.
    double width = 0;

    double xOf(const Port& port) const { return cells[port.cell].x + port.offset; }
    double height() const { return layerTops.back(); }
};

// The stages, in their order. Those up to orderCells need no sizes and go from the outermost level inwards, so that a
// frame suits the edges around it. The others go outwards, as a frame is as large as what it holds.

/// Marks the back wires and puts each cell in a layer.
void assignLayers(Level& level);
/// A copy in which the wires of dense blocks have sides, if there are such blocks.
std::optional<Level> withSidesInDenseBlocks(const Level& level);
/// Adds the lanes and the hops.
void addLanes(Level& level);
/// Sets each cell's order so that few wires cross, and returns how many pairs do. It takes near-linear time and
/// about `spareSteps` steps more, which buy a small level a wider search.
int64_t orderCells(Level& level, int64_t spareSteps, const Progress& progress);
/// Sets each cell's x, and the level's width.
void placeCells(Level& level, const Progress& progress);
/// Sets the offsets of the ports on boxes.
void spreadPorts(Level& level);
/// Sets the y of hops, cells and layers.
void routeHops(Level& level, const Progress& progress);

} // namespace opscope::layered
