#include "ui/edit/remedy_buttons.h"

#include "base/printable.h"
#include "targets/cuts/cut_choice.h"
#include "ui/common/markup.h"
#include "ui/session/model_session.h"
#include "ui/window/model_page.h"
#include "ui/window/workspace.h"

#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

#include <algorithm>

namespace opscope {

RemedyButtons::RemedyButtons(ModelSession& session, const std::vector<RemedyAction>& actions, QWidget* parent)
    : QWidget(parent) {
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
    for (const RemedyAction& action : actions) {
        QPushButton* button = m_buttons.emplace_back(new QPushButton(withoutMnemonics(action.text), this));
        // Queued, since the remedy takes down the list that its button is in.
        const auto run = [model = &session, seen = std::weak_ptr(session.document()), run = action.run] {
            if (model->canRevise() && model->document() == seen.lock())
                run();
        };
        connect(button, &QPushButton::clicked, &session, run, Qt::QueuedConnection);
    }
    const auto enable = [this, model = &session] { setEnabled(model->canRevise()); };
    connect(&session, &ModelSession::busyChanged, this, enable);
    enable();
}

std::vector<QRect> RemedyButtons::placesAt(int width) const {
    constexpr int gap = 6;
    std::vector<QRect> places;
    QPoint next;
    for (const QPushButton* button : m_buttons) {
        const QSize size = button->sizeHint().boundedTo({std::max(width, 1), QWIDGETSIZE_MAX});
        if (next.x() > 0 && next.x() + size.width() > width)
            next = {0, places.back().bottom() + 1 + gap};
        places.emplace_back(next, size);
        next.rx() += size.width() + gap;
    }
    return places;
}

int RemedyButtons::heightForWidth(int width) const {
    return m_buttons.empty() ? 0 : placesAt(width).back().bottom() + 1;
}

void RemedyButtons::resizeEvent(QResizeEvent*) {
    const std::vector<QRect> places = placesAt(width());
    for (size_t i = 0; i < places.size(); ++i)
        m_buttons[i]->setGeometry(places[i]);
}

QWidget* makeModelRemedies(Workspace& workspace, ModelSession& session) {
    // A classifier's Softmax is no post-processing to speak of.
    constexpr int64_t leastNodesOfDecoding = 10;
    const bool passes = session.assessment()->passes();
    const ProposedCut* cut = session.proposedCut();
    if (passes && (!cut || cut->nodesLeft < leastNodesOfDecoding))
        return nullptr;
    std::vector<RemedyAction> actions;
    if (mayBeMadeToRun(session))
        actions.push_back({Text::tr("Make It Run"), [&session] { makeItRun(session); }});
    const std::vector<ViewFeature>& views = workspace.features().views;
    const auto targets = std::ranges::find(views, Text::tr("Targets"), &ViewFeature::title);
    if (!passes && targets != views.end())
        actions.push_back(
            {Text::tr("Other Targets"), [&workspace, view = 1 + static_cast<int>(targets - views.begin())] {
                 if (workspace.page())
                     workspace.page()->showView(view);
             }});
    auto* widget = new QWidget;
    auto* column = new QVBoxLayout(widget);
    column->setContentsMargins(12, 2, 12, 8);
    if (!actions.empty())
        column->addWidget(new RemedyButtons(session, actions));
    if (cut) {
        auto* words = new QLabel(messageHtml(printable(proposedCutText(session))));
        words->setObjectName("proposedCut");
        words->setTextFormat(Qt::RichText);
        words->setWordWrap(true);
        words->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        column->addWidget(words);
        column->addWidget(new RemedyButtons(
            session, {{Text::tr("Cut Off the Post-Processing"), [&session] { takeProposedCut(session); }}}));
    }
    return widget;
}

} // namespace opscope
