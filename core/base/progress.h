// How long work reports its progress and learns that it was cancelled.
#pragma once

#include <QString>

#include <atomic>
#include <exception>
#include <functional>
#include <memory>

namespace opscope {

/// Thrown out of cancelled work. Not an Error: there is nothing to tell the user.
class Cancelled : public std::exception {};

/// Copies share one cancel flag. A default Progress has no listener.
class Progress {
public:
    /// Called on the working thread with what is being done and how much of that stage is over, from 0 to 1.
    using Listener = std::function<void(const QString& stage, double fraction)>;

    Progress() = default;
    explicit Progress(Listener listener) : m_listener(std::move(listener)) {}

    /// May be called from any thread.
    void cancel() const { *m_cancelled = true; }
    bool isCancelled() const { return *m_cancelled; }

    /// Cheap enough for inner loops.
    void throwIfCancelled() const {
        if (isCancelled())
            throw Cancelled();
    }

    void report(const QString& stage, double fraction = 0) const {
        throwIfCancelled();
        if (m_listener)
            m_listener(stage, fraction);
    }

private:
    Listener m_listener;
    std::shared_ptr<std::atomic<bool>> m_cancelled = std::make_shared<std::atomic<bool>>(false);
};

} // namespace opscope
