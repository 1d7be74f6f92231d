// What stands out in a scene: the selection, what a search found, and what feeds the selection or is fed by it.
#pragma once

#include "render/scene.h"

namespace opscope {

enum class Trace { None, Upstream, Downstream };

/// In terms of the scene's graph.
struct Highlights {
    std::vector<Item> selected;
    std::vector<Item> found;
    Trace trace = Trace::None;
};

struct Emphasis {
    struct Marks {
        bool isSelected = false;
        bool isFound = false;
        bool isDimmed = false;
    };

    std::vector<Marks> boxes;
    FrameId selectedFrame = noId;
    ValueId selectedValue = noId;
    /// The edges of the selection or of the trace, which are painted over the others.
    std::vector<bool> isLit;
    Wires litWires;
    bool isTracing = false;
    int64_t tracedNodes = 0; ///< Those with a box, apart from the selection.
};

std::shared_ptr<const Emphasis> makeEmphasis(const Scene& scene, const Highlights& highlights);

} // namespace opscope
