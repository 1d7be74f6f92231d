// A list made of another, item by item.
#pragma once

#include <functional>
#include <vector>

namespace opscope {

/// `convert` is a function or a member, and is applied in the order of the items.
template <typename Items, typename Convert>
auto mapped(const Items& items, Convert convert) {
    std::vector<std::decay_t<std::invoke_result_t<Convert, decltype(*items.begin())>>> converted;
    converted.reserve(items.size());
    for (const auto& item : items)
        converted.push_back(std::invoke(convert, item));
    return converted;
}

} // namespace opscope
