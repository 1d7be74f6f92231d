#include "ui/window/model_page.h"

#include "base/text.h"
#include "ui/common/markup.h"
#include "ui/common/message_bar.h"
#include "ui/common/tabs.h"
#include "ui/edit/saving.h"
#include "ui/ports/ports_dialog.h"
#include "ui/run/run_commands.h"

#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QStackedLayout>
#include <QTabBar>
#include <QTabWidget>
#include <QVBoxLayout>

#include <algorithm>
#include <utility>

namespace opscope {
namespace {

using Tone = MessageBar::Tone;

QString namesText(const std::vector<PortSummary>& ports) {
    constexpr qsizetype maxNames = 4;
    QStringList names;
    for (const PortSummary& port : ports)
        names << fill("`%1`", port.name);
    return names.first(std::min(maxNames, names.size())).join(", ") + (names.size() > maxNames ? ", …" : "");
}

} // namespace

ModelPage::ModelPage(std::unique_ptr<ModelSession> session, std::vector<ViewFeature> views)
    : m_session(std::move(session)), m_unbuiltViews(std::move(views)), m_messages(new MessageBar),
      m_cut(new MessageBar), m_stack(new QStackedLayout), m_views(new QTabWidget), m_graph(new GraphView),
      m_headline(plainLabel()), m_detail(hintLabel()), m_progress(new QProgressBar), m_button(new QPushButton) {
    m_views->setDocumentMode(true);
    hideLoneTab(*m_views);
    m_views->tabBar()->setAccessibleName(tr("Views"));
    m_views->addTab(m_graph, tr("Graph"));
    for (const ViewFeature& view : m_unbuiltViews)
        m_views->addTab(new QWidget, view.title);
    connect(m_views, &QTabWidget::currentChanged, this, &ModelPage::buildView);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_messages);
    column->addWidget(m_cut);
    column->addLayout(m_stack, 1);
    m_stack->addWidget(makeWaitingPage());
    m_stack->addWidget(m_views);
    connectGraph();
    connectSession();
    showActivity();
}

ModelPage::~ModelPage() {
    m_views->disconnect(this);
    delete m_views; // The views use the session, which as a member would go before them.
}

QWidget* ModelPage::makeWaitingPage() {
    QFont font = m_headline->font();
    font.setPointSizeF(font.pointSizeF() * 1.3);
    m_headline->setFont(font);
    m_headline->setWordWrap(true);
    m_detail->setTextFormat(Qt::RichText);
    m_detail->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_progress->setTextVisible(false);
    m_progress->setFixedSize(280, 8);
    m_progress->setAccessibleName(tr("Opening"));
    connect(m_button, &QPushButton::clicked, this,
            [this] { m_session->isBusy() ? m_session->cancel() : m_session->reload(); });

    auto* page = new QWidget;
    page->setBackgroundRole(QPalette::AlternateBase);
    page->setAutoFillBackground(true);
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(60, 0, 60, 0);
    column->setSpacing(12);
    column->addStretch();
    for (QLabel* label : {m_headline, m_detail}) {
        label->setAlignment(Qt::AlignCenter);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        column->addWidget(label);
    }
    column->addWidget(m_progress, 0, Qt::AlignCenter);
    column->addWidget(m_button, 0, Qt::AlignCenter);
    column->addStretch();
    return page;
}

void ModelPage::connectGraph() {
    const ModelSession* model = m_session.get();
    connect(m_graph, &GraphView::selectionChanged, model, &ModelSession::select);
    connect(m_graph, &GraphView::failed, this, &ModelPage::showFailure);
    connect(model, &ModelSession::assessmentChanged, this, [this] { m_graph->setAssessment(m_session->assessment()); });
    connect(model, &ModelSession::overlaysChanged, this, [this] { m_graph->setOverlays(m_session->overlays()); });
    connect(model, &ModelSession::colouringRequested, m_graph, &GraphView::colourBy);
    connect(model, &ModelSession::revealRequested, this, [this] { m_graph->reveal(m_session->selection()); });
    connect(model, &ModelSession::graphRequested, this, [this] { showView(0); });
    connect(model, &ModelSession::selectionChanged, this, [this] {
        if (m_graph->selection() != m_session->selection())
            m_graph->select(m_session->selection());
    });
}

void ModelPage::connectSession() {
    const ModelSession* model = m_session.get();
    connect(model, &ModelSession::documentChanged, this, &ModelPage::showDocument);
    connect(model, &ModelSession::observationChanged, this, [this] { presentObservation(*m_session, *m_messages); });
    connect(model, &ModelSession::busyChanged, this, &ModelPage::showActivity);
    connect(model, &ModelSession::failed, this, &ModelPage::showFailure);
    connect(model, &ModelSession::noticed, this, [this](const QString& text) { m_messages->say(Tone::Note, text); });
    connect(model, &ModelSession::progressed, this, [this](const QString& stage, double fraction) {
        m_detail->setText(messageHtml(stage));
        m_progress->setValue(qRound(fraction * 100));
    });
    connect(model, &ModelSession::fileChanged, this,
            [this] { offerReload(fill(tr("%1 has changed on disk."), m_session->name())); });
    connect(model, &ModelSession::cancelled, this, [this] {
        m_detail->setText(messageHtml(tr("Opening was cancelled.")));
        if (m_session->document() && !m_session->assessment())
            offerReload(tr("Judging was cancelled, so the nodes have no verdicts."));
    });
}

void ModelPage::showView(int index) {
    m_views->setCurrentIndex(index);
    focusView();
}

void ModelPage::focusView() {
    QWidget* page = m_views->currentWidget();
    m_firstControls.value(page, page)->setFocus();
}

void ModelPage::buildView(int index) {
    if (index < 1 || !m_session->document() || !m_unbuiltViews[index - 1].make)
        return;
    QWidget* view = std::exchange(m_unbuiltViews[index - 1].make, {})(*m_session);
    QWidget* holder = m_views->widget(index);
    (new QStackedLayout(holder))->addWidget(view);
    // Tab takes a widget with a proxy for that proxy, and would skip the controls that lie between the two.
    m_firstControls[holder] = view->focusProxy() ? view->focusProxy() : view;
    view->setFocusProxy(nullptr);
}

bool ModelPage::isPainted() const {
    return !m_session->assessment() || m_views->currentIndex() != 0 || m_graph->isSettled();
}

void ModelPage::showDocument() {
    m_messages->hide();
    m_graph->setDocument(m_session->document());
    m_session->select(m_graph->selection()); // The graph carries it over by names.
    showCut();
    if (m_stack->currentWidget() == m_views)
        return;
    m_stack->setCurrentWidget(m_views);
    buildView(m_views->currentIndex());
    if (isVisible())
        focusView();
}

void ModelPage::showActivity() {
    const bool isBusy = m_session->isBusy();
    m_headline->setText(fill(isBusy ? tr("Opening %1") : tr("%1 did not open"), m_session->name()));
    m_progress->setVisible(isBusy);
    m_button->setText(isBusy ? tr("Cancel") : tr("Try Again"));
}

void ModelPage::showCut() {
    const ModelPorts ports = portsOf(m_session->document()->costed());
    const MessageBar::Offer change{tr("Input Shapes…"), [this] {
                                       m_cut->show();
                                       editPorts(*m_session, this);
                                   }};
    const auto useWhole = [this] { m_session->open({uncut(*m_session->document())}, tr("Use the Whole Model")); };
    if (!m_session->choices().model.outputs.empty() || std::ranges::any_of(ports.inputs, &PortSummary::isCut)) {
        m_cut->say(Tone::Note,
                   fill(tr("Only the part from %1 to %2 is judged and converted."), namesText(ports.inputs),
                        namesText(ports.outputs)),
                   {{tr("Change…"), change.take}, {tr("Use the Whole Model"), useWhole}});
    } else if (const auto open = std::ranges::find_if(ports.inputs, lacksSizes); open != ports.inputs.end()) {
        m_cut->say(Tone::Note,
                   fill(tr("The input `%1` is %2. Give its sizes to get shapes and costs as numbers."), open->name,
                        open->present.text()),
                   {change});
    } else {
        m_cut->hide();
    }
}

void ModelPage::showFailure(const QString& message) {
    m_detail->setText(messageHtml(message));
    if (m_session->document())
        m_messages->say(Tone::Failure, message);
    emit failed(message);
}

void ModelPage::offerReload(const QString& why) {
    m_messages->say(Tone::Warning, why, {{tr("Reload"), [this] { reloadModel(*m_session, this); }}});
}

} // namespace opscope
