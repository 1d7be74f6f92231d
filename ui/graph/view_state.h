// Where the user is in a model, and how that is found again in another export of the model.
#pragma once

#include "render/colouring.h"
#include "render/scene.h"
#include "ui/graph/graph_view.h"

namespace opscope {

/// A place in a picture that survives a new layout: where one item lies on the screen.
struct Spot {
    Item item;
    QPointF onScreen; ///< From the middle of the upper side of the view.
    double zoom = 1;
};

/// One graph on the way from the main graph to the one that is shown.
struct Level {
    GraphId graph = mainGraph;
    NodeId caller = noId; ///< In the level before; noId for the main graph, and for a function that nothing calls.
    Spot spot;            ///< Without an item, the graph is shown as it first opens.
    /// Null until the graph has been shown. It is still the earlier model's after a reload, until it is shown again.
    std::shared_ptr<const Outline> outline;
    std::vector<bool> isExpanded; ///< By group of that outline.
    std::shared_ptr<const Scene> scene;
    std::vector<ChosenGroup> chosen; ///< The groups that the user has made.
};

struct GraphViewState {
    std::shared_ptr<const Model> model;
    std::vector<Level> trail = std::vector<Level>(1);
    GraphSelection selection;
    SceneOptions options;
    OverlaySource overlay = standardOverlays().front();
};

/// The same state in terms of `model`, matched by names. What that model lacks is left out, as are the scenes.
GraphViewState carriedOver(const GraphViewState& state, const std::shared_ptr<const Model>& model);

/// For each group of `outline`: expanded as its namesake in `earlier` was, or else as it first opens.
std::vector<bool> carriedOver(const std::vector<bool>& isExpanded, const Outline& earlier, const Outline& outline);

/// The shortest way from the main graph to `graph`.
std::vector<Level> trailTo(const Model& model, GraphId graph);

} // namespace opscope
