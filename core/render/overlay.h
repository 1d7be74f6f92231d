// What a picture's colours say about each node, as data: a class, or a number that is sorted into classes.
#pragma once

#include "ir/model.h"
#include "ir/verdict.h"

#include <functional>
#include <optional>

namespace opscope {

struct Assessment;
struct Document;
struct Theme;
struct Tint;

/// Names one of a theme's tints.
struct Shade {
    enum class Family : uint8_t { Quiet, Plain, Terminal, Series, Heat, Status };

    Family family = Family::Plain;
    uint8_t step = 0; ///< In the family; a Status for a verdict.

    const Tint& in(const Theme& theme) const;
    /// Whether it has to be seen at any zoom.
    bool isLoud() const;
    /// A shade that matters more is greater, and is painted later.
    auto operator<=>(const Shade&) const = default;
};

struct NodeClass {
    Shade shade;
    QString text; ///< For the legend; empty to stay out of it.
    std::optional<Status> glyph;
    bool isAlwaysListed = false; ///< Or else only if a box has this class.
};

/// For one graph. An empty one leaves every node plain.
struct NodeOverlay {
    std::vector<NodeClass> classes; ///< In the legend's order.
    std::vector<size_t> classOf;    ///< By node.
    /// Then a group has its nodes' greatest shade; otherwise it has a shade only if they all share it.
    bool isRanked = false;
};

/// A number for each node, on a scale of heat by its magnitude; what is not finite is hottest. `amountText` words a
/// bound of the scale, and `zeroText` the nodes that have nothing.
NodeOverlay numberOverlay(const std::vector<double>& numbers, const std::function<QString(double)>& amountText,
                          const QString& zeroText);

/// Gives the overlay of any graph of a document. The assessment may be null.
struct OverlaySource {
    QString id;
    QString title; ///< With a menu's `&`.
    std::function<NodeOverlay(const Document&, const Assessment*, GraphId)> make;
};

NodeOverlay verdictOverlay(const Document& document, const Assessment* assessment, GraphId graph);
NodeOverlay categoryOverlay(const Document& document, const Assessment* assessment, GraphId graph);
/// Those that need only a document and its assessment; the one by verdict is first.
std::vector<OverlaySource> standardOverlays();

} // namespace opscope
