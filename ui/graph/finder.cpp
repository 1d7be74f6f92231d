#include "ui/graph/finder.h"

#include "base/text.h"
#include "ui/graph/navigator.h"
#include "ui/graph/selector.h"

#include <algorithm>

namespace opscope {

Finder::Finder(Navigator& navigator, Selector& selector) : m_navigator(navigator), m_selector(selector) {
    connect(&m_job, &Job::runningChanged, this, &Finder::busyChanged);
    connect(&m_job, &Job::failed, this, [this](const QString& message) {
        m_navigator.setMatches(nullptr);
        emit statusChanged(message);
    });
}

void Finder::find(const QString& query) {
    if (std::exchange(m_query, query.trimmed()) != m_query)
        refresh();
}

void Finder::refresh() {
    m_matches = nullptr;
    m_waitingSteps = 0;
    if (m_query.isEmpty() || !m_navigator.document()) {
        m_job.cancel();
        m_navigator.setMatches(nullptr);
        emit statusChanged({});
        return;
    }
    m_job.start([model = m_navigator.state().model, assessment = m_navigator.assessment(), query = m_query](
                    const Progress& progress) { return search(*model, assessment.get(), query, progress); },
                [this](std::vector<Match> matches) { take(std::move(matches)); });
}

void Finder::take(std::vector<Match> matches) {
    const std::vector<NodeRef>& selected = m_navigator.state().selection.nodes;
    const auto own = selected.size() == 1 ? std::ranges::find(matches, selected.front(), &Match::node) : matches.end();
    m_index = own == matches.end() ? -1 : own - matches.begin();
    m_matches = std::make_shared<const std::vector<Match>>(std::move(matches));
    m_navigator.setMatches(m_matches);
    announce();
    if (const int steps = std::exchange(m_waitingSteps, 0); steps != 0)
        advance(steps);
}

void Finder::advance(int step) {
    if (isBusy())
        m_waitingSteps += step;
    if (!m_matches || m_matches->empty())
        return;
    const int64_t count = std::ssize(*m_matches);
    const int64_t from = m_index < 0 && step < 0 ? 0 : m_index;
    m_index = ((from + step) % count + count) % count;
    const Match match = (*m_matches)[m_index];
    announce();
    m_selector.goTo(match);
}

void Finder::announce() {
    const int64_t count = std::ssize(*m_matches);
    if (m_index >= 0)
        emit statusChanged(fill(tr("%1 of %2"), m_index + 1, count));
    else if (count > 1)
        emit statusChanged(fill(tr("%1 matches"), count));
    else
        emit statusChanged(count == 1 ? tr("1 match") : tr("No matches"));
}

} // namespace opscope
