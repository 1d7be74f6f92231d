// A search that runs off the GUI thread, and the user's place among its matches.
#pragma once

#include "render/search.h"
#include "ui/common/job.h"

namespace opscope {

class Navigator;
class Selector;

class Finder : public QObject {
    Q_OBJECT

public:
    Finder(Navigator& navigator, Selector& selector);

    void find(const QString& query);
    /// Searches again, in the navigator's present document and assessment.
    void refresh();
    /// `step` is 1 or -1. During a search, it waits for the matches.
    void advance(int step);
    bool isBusy() const { return m_job.isRunning(); }

signals:
    void statusChanged(const QString& status);
    void busyChanged();

private:
    void take(std::vector<Match> matches);
    void announce();

    Navigator& m_navigator;
    Selector& m_selector;
    Job m_job;
    QString m_query;
    std::shared_ptr<const std::vector<Match>> m_matches; ///< Null unless a search has ended well.
    int64_t m_index = -1;                                ///< Negative until the user has gone to a match.
    int m_waitingSteps = 0;
};

} // namespace opscope
