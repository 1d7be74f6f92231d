#include "ui/common/job.h"

#include "base/error.h"

#include <QCoreApplication>
#include <QPointer>
#include <QThread>
#include <QThreadPool>

#include <mutex>
#include <utility>

namespace opscope {
namespace {

/// Far more than there are cores: a quick job must not queue behind a conversion, or behind stale work.
constexpr int maxThreads = 64;

QThreadPool& pool() {
    static QThreadPool* const threads = [] {
        auto* made = new QThreadPool;
        made->setMaxThreadCount(maxThreads);
        // Work may use fonts and translations, so it has to end before the application takes them down.
        qAddPostRoutine([] { pool().waitForDone(); });
        return made;
    }();
    return *threads;
}

/// Empty if the work ended well or was cancelled.
QString failureOf(const std::function<void(const Progress&)>& work, const Progress& progress) {
    try {
        work(progress);
        return {};
    } catch (const Cancelled&) {
        return progress.isCancelled() ? QString() : Job::tr("Cancelled.");
    } catch (const Error& error) {
        return error.message();
    } catch (const std::bad_alloc&) {
        return Job::tr("There is not enough memory.");
    } catch (const std::exception& error) {
        return fill(Job::tr("Internal error: %1"), error.what());
    } catch (...) {
        return Job::tr("Internal error.");
    }
}

} // namespace

/// The way back from the working thread, which the Job cuts when it loses interest.
struct Job::Link : std::enable_shared_from_this<Link> {
    std::mutex mutex;
    Job* job = nullptr;
    QString stage;
    double fraction = 0;
    bool isReportPending = false;

    void post(std::function<void(Job&)> message) {
        const std::lock_guard lock(mutex);
        if (!job)
            return;
        // Only the GUI thread changes `job`, so it reads it without the lock.
        auto deliver = [self = shared_from_this(), message = std::move(message)] {
            if (self->job)
                message(*self->job);
        };
        QMetaObject::invokeMethod(job, std::move(deliver), Qt::QueuedConnection);
    }

    void report(const QString& newStage, double newFraction) {
        std::unique_lock lock(mutex);
        stage = newStage;
        fraction = newFraction;
        if (std::exchange(isReportPending, true))
            return;
        lock.unlock();
        post([this](Job& receiver) {
            std::unique_lock reading(mutex);
            const std::pair latest(stage, fraction);
            isReportPending = false;
            reading.unlock();
            emit receiver.progressed(latest.first, latest.second);
        });
    }
};

Job::~Job() {
    detach();
}

void Job::run(std::function<void(const Progress&)> work, std::function<void()> done) {
    const bool wasRunning = isRunning();
    detach();
    m_link = std::make_shared<Link>();
    m_link->job = this;
    m_done = std::move(done);
    m_progress = Progress([link = m_link](const QString& stage, double fraction) { link->report(stage, fraction); });
    pool().start([link = m_link, progress = m_progress, work = std::move(work)] {
        const QString failure = failureOf(work, progress);
        link->post([failure](Job& job) {
            if (failure.isEmpty())
                job.finish(std::exchange(job.m_done, {}));
            else
                job.finish([&] { emit job.failed(failure); });
        });
    });
    if (!wasRunning)
        emit runningChanged();
}

void Job::cancel() {
    if (!isRunning())
        return;
    detach();
    emit runningChanged();
}

void Job::detach() {
    if (!m_link)
        return;
    m_progress.cancel();
    {
        const std::lock_guard lock(m_link->mutex);
        m_link->job = nullptr;
    }
    m_link.reset();
    m_done = {};
}

void Job::finish(const std::function<void()>& announce) {
    detach();
    const QPointer<Job> alive(this);
    if (announce)
        announce();
    if (alive)
        emit runningChanged();
}

void releaseInBackground(std::shared_ptr<const void> object) {
    const QCoreApplication* application = QCoreApplication::instance();
    if (!application || QCoreApplication::closingDown() || QThread::currentThread() != application->thread())
        return;
    // The pool may copy the task, so the task shares a holder and empties that.
    auto holder = std::make_shared<std::shared_ptr<const void>>(std::move(object));
    pool().start([holder] { holder->reset(); });
}

} // namespace opscope
