#include "ui/window/features.h"

namespace opscope {

Features allFeatures() {
    Features features;
#define OPSCOPE_FEATURE(function) function(features);
#include "ui/window/features.inc"
#undef OPSCOPE_FEATURE
    return features;
}

} // namespace opscope
