// Work that runs off the GUI thread, with progress and cancel.
#pragma once

#include "base/progress.h"

#include <QObject>

#include <type_traits>

namespace opscope {

/// Runs one piece of work at a time. Nothing is heard of work that was cancelled or replaced, or whose Job was
/// destroyed, and the program waits for such work only when it quits. Use it from the GUI thread.
class Job : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;
    ~Job() override;

    /// Cancels the stale work, calls `work(progress)` on another thread and then `done(result)` on this one.
    /// `work` may outlive the Job, so it must own all that it uses; `done` may use whatever owns the Job.
    template <typename Work, typename Done>
    void start(Work work, Done done) {
        auto result = std::make_shared<std::unique_ptr<std::invoke_result_t<Work, const Progress&>>>();
        run(
            [result, work = std::move(work)](const Progress& progress) mutable {
                *result = std::make_unique<std::invoke_result_t<Work, const Progress&>>(work(progress));
            },
            [result, done = std::move(done)]() mutable { done(std::move(**result)); });
    }

    /// The same for work that has no result.
    void run(std::function<void(const Progress&)> work, std::function<void()> done);
    void cancel();
    /// Already false inside `done` and `failed`.
    bool isRunning() const { return m_link != nullptr; }

signals:
    /// Reports that come faster than they are shown are merged.
    void progressed(const QString& stage, double fraction);
    /// The work threw. The message is plain text for people.
    void failed(const QString& message);
    /// Comes after `done` and `failed`.
    void runningChanged();

private:
    struct Link;

    void detach();
    void finish(const std::function<void()>& announce);

    std::shared_ptr<Link> m_link;
    std::function<void()> m_done;
    Progress m_progress;
};

/// Drops the reference on another thread if this is the GUI thread.
void releaseInBackground(std::shared_ptr<const void> object);

/// The same object, but the GUI thread never pays for freeing it, whoever holds it last.
template <typename Object>
std::shared_ptr<const Object> freedInBackground(std::shared_ptr<const Object> object) {
    const Object* address = object.get();
    return {address, [object = std::move(object)](const Object*) mutable { releaseInBackground(std::move(object)); }};
}

} // namespace opscope
