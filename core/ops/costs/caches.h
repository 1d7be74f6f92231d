// A decoder's cache, told by the graph's structure: an input that comes out again, grown along one axis.
#pragma once

#include "ops/document.h"

namespace opscope {

struct CacheInput {
    ValueId value = noId; ///< In the working main graph. Its rank is known.
    int64_t axis = 0;     ///< Along which the tokens lie.
};

/// Each input at most once.
std::vector<CacheInput> findCaches(const Document& document);

} // namespace opscope
