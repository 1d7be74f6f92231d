#include "execute/port.h"

#include <algorithm>

namespace opscope {

PortLayout portLayout(const std::string& name, size_t rank, const std::vector<std::string>& channelsLast) {
    return rank == 4 && std::ranges::find(channelsLast, name) == channelsLast.end() ? PortLayout::Nhwc
                                                                                    : PortLayout::Flat;
}

} // namespace opscope
