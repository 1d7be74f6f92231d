#include "quantize/calibration/parallel.h"

#include <QThread>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace opscope::quantize {

void forEachInParallel(size_t count, const std::function<void(size_t)>& work) {
    // Each thread holds a few copies of a layer's weights.
    constexpr size_t maxThreads = 4;
    std::atomic<size_t> next = 0;
    const auto takeTurns = [&] {
        try {
            for (size_t index = next++; index < count; index = next++)
                work(index);
        } catch (...) {
            next = count;
            throw;
        }
    };
    const size_t threads = std::min({count, maxThreads, static_cast<size_t>(QThread::idealThreadCount())});
    std::vector<std::future<void>> helpers;
    for (size_t thread = 1; thread < threads; ++thread)
        helpers.push_back(std::async(std::launch::async, takeTurns));
    takeTurns();
    for (std::future<void>& helper : helpers)
        helper.get();
}

} // namespace opscope::quantize
