#include "ui/window/status_line.h"

#include "base/printable.h"
#include "base/text.h"
#include "targets/cost_text.h"
#include "ui/common/icons.h"
#include "ui/common/markup.h"
#include "ui/window/model_page.h"
#include "ui/window/workspace.h"

#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace opscope {
namespace {

constexpr int noticeMilliseconds = 6000;

} // namespace

StatusLine::StatusLine(Workspace& workspace)
    : m_badge(new QLabel), m_summary(plainLabel()), m_evidence(plainLabel()), m_size(plainLabel()),
      m_progress(new QProgressBar), m_cancel(new QToolButton) {
    setSizeGripEnabled(false);
    setContentsMargins(6, 0, 8, 0);
    m_summary->setObjectName("summary");
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_evidence->setObjectName("evidence");
    m_evidence->setContentsMargins(0, 0, 12, 0);
    m_size->setForegroundRole(QPalette::PlaceholderText);
    m_progress->setTextVisible(false);
    m_progress->setFixedSize(140, 8);
    m_progress->setAccessibleName(tr("Progress"));
    m_cancel->setText(tr("Cancel"));
    m_cancel->setAutoRaise(true);
    m_summary->setMinimumHeight(m_cancel->sizeHint().height()); // The line keeps its height when the button comes.
    addWidget(m_badge);
    addWidget(m_summary, 1);
    addPermanentWidget(m_progress);
    addPermanentWidget(m_cancel);
    addPermanentWidget(m_evidence);
    addPermanentWidget(m_size);
    connect(m_cancel, &QToolButton::clicked, this, [this] { m_page->session().cancel(); });
    connect(&workspace, &Workspace::currentChanged, this, [this, &workspace] { follow(workspace.page()); });
    refresh();
}

void StatusLine::follow(ModelPage* page) {
    if (m_page) {
        m_page->session().disconnect(this);
        m_page->graph().disconnect(this);
    }
    m_page = page;
    clearMessage();
    refresh();
    if (!page)
        return;
    connect(&page->session(), &ModelSession::busyChanged, this, &StatusLine::refresh);
    connect(&page->session(), &ModelSession::assessmentChanged, this, &StatusLine::refresh);
    connect(&page->session(), &ModelSession::progressed, this, [this](const QString& stage, double fraction) {
        m_summary->setText(stage);
        m_progress->setMaximum(fraction > 0 ? 100 : 0); // A runtime that is asked does not tell how far it is.
        m_progress->setValue(qRound(fraction * 100));
    });
    connect(&page->graph(), &GraphView::notice, this,
            [this](const QString& text) { showMessage(text, noticeMilliseconds); });
}

void StatusLine::refresh() {
    const ModelSession* session = m_page ? &m_page->session() : nullptr;
    const Document* document = session ? session->document().get() : nullptr;
    const Assessment* assessment = session ? session->assessment().get() : nullptr;
    const bool isBusy = session && session->isBusy();
    m_progress->setVisible(isBusy);
    m_cancel->setVisible(isBusy);
    m_badge->setPixmap(assessment ? verdictIcon(assessment->overallStatus()).pixmap(QSize(16, 16), devicePixelRatio())
                                  : QPixmap());
    m_summary->setText(assessment ? summaryText(*document, *assessment) : QString());
    m_summary->setToolTip(assessment && document->totalCost.macs.isOpen() ? assumptionText(*document) : QString());
    m_evidence->setText(assessment ? fill(tr("Evidence: %1"), evidenceLabel(assessment->target)) : QString());
    m_evidence->setToolTip(assessment ? plainToolTip(evidenceText(assessment->target)) : QString());
    m_size->setText(document ? fill(tr("%1 parameters, %2"), countText(document->totalCost.parameters),
                                    printable(macsText(document->totalCost.macs)))
                             : QString());
}

} // namespace opscope
