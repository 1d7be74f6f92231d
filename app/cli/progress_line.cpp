#include "progress_line.h"

#include "base/text.h"
#include "console.h"

#include <QElapsedTimer>

#include <mutex>

namespace opscope::cli {
namespace {

constexpr qint64 quietMilliseconds = 1000;
constexpr qint64 redrawMilliseconds = 200;

class ProgressLine {
public:
    void report(const QString& stage, double fraction) {
        const std::scoped_lock lock(m_mutex);
        if (stage != m_stage || !m_clock.isValid()) {
            m_stage = stage;
            m_clock.start();
            m_next = quietMilliseconds;
            showStatus({});
        }
        const qint64 now = m_clock.elapsed();
        if (now < m_next)
            return;
        const QString text = fill(Text::tr("%1: %2% done after %3 s"), stage, qRound(fraction * 100), now / 1000);
        const bool isShown = showStatus(text);
        if (!isShown)
            printNote(text);
        m_next = now + (isShown ? redrawMilliseconds : now);
    }

private:
    std::mutex m_mutex;
    QString m_stage;
    QElapsedTimer m_clock;
    qint64 m_next = 0;
};

} // namespace

Progress shownProgress() {
    return Progress([line = std::make_shared<ProgressLine>()](const QString& stage, double fraction) {
        line->report(stage, fraction);
    });
}

} // namespace opscope::cli
