// The Costs tab: MACs, parameters or activation bytes, by operator and along the graph.
#include "base/text.h"
#include "ui/common/icons.h"
#include "ui/common/markup.h"
#include "ui/costs/cost_chart.h"
#include "ui/session/model_session.h"
#include "ui/window/features.h"

#include <QComboBox>
#include <QLabel>
#include <QToolButton>
#include <QVBoxLayout>

namespace opscope {
namespace {

constexpr int maxOperators = 14;
constexpr int maxStretches = 200;

struct Quantity {
    QString name;
    Measure measure;
    QString (*text)(int64_t);
};

class CostsView : public QWidget {
public:
    explicit CostsView(ModelSession& session)
        : m_session(session), m_chooser(new QComboBox), m_total(plainLabel()),
          m_byOperator(new CostChart(Qt::Horizontal)), m_alongGraph(new CostChart(Qt::Vertical)) {
        setBackgroundRole(QPalette::Base);
        setAutoFillBackground(true);
        setFocusProxy(m_chooser);
        auto* column = new QVBoxLayout(this);
        column->addLayout(makeTopRow());
        addChart(*column, m_byOperator, Text::tr("By operator"));
        addChart(*column, m_alongGraph, Text::tr("Along the graph, from the inputs to the outputs"));
        connect(&session, &ModelSession::assessmentChanged, this, &CostsView::measure);
        connect(&session, &ModelSession::selectionChanged, this, &CostsView::showSelection);
        connect(&m_measuring, &Job::failed, m_total, &QLabel::setText);
        measure();
    }

private:
    QLayout* makeTopRow() {
        m_chooser->setAccessibleName(Text::tr("What to measure"));
        for (const Quantity& quantity : m_quantities)
            m_chooser->addItem(quantity.name);
        connect(m_chooser, &QComboBox::currentIndexChanged, this, &CostsView::measure);
        m_total->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        auto* row = new QHBoxLayout;
        row->addWidget(m_chooser);
        row->addWidget(m_total, 1);
        for (const Status status : allStatuses) {
            auto* key = new QToolButton; // Only for its icon, which follows the theme.
            key->setIcon(verdictIcon(status));
            key->setText(statusText(status));
            key->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
            key->setAutoRaise(true);
            key->setFocusPolicy(Qt::NoFocus);
            key->setAttribute(Qt::WA_TransparentForMouseEvents);
            row->addWidget(key);
        }
        return row;
    }

    void addChart(QVBoxLayout& column, CostChart* chart, const QString& title) {
        QLabel* heading = plainLabel(title);
        QFont font = heading->font();
        font.setBold(true);
        heading->setFont(font);
        column.addSpacing(8);
        column.addWidget(heading);
        column.addWidget(chart, 1);
        chart->setAccessibleName(title);
        connect(chart, &CostChart::chosen, this,
                [this](const std::vector<NodeRef>& nodes) { m_session.select({nodes}); });
        connect(chart, &CostChart::activated, this,
                [this](const std::vector<NodeRef>& nodes) { m_session.showInGraph({nodes}); });
    }

    void measure() {
        const Quantity& quantity = m_quantities[m_chooser->currentIndex()];
        m_total->setText(fill(Text::tr("%1 in all"), quantity.text(m_session.document()->totalCost.*quantity.measure)));
        if (!m_session.assessment()) {
            m_measuring.cancel();
            showShares({}, quantity);
            return;
        }
        m_measuring.start(
            [document = m_session.document(), assessment = m_session.assessment(),
             measure = quantity.measure](const Progress&) {
                return Shares(costByOperator(*document, *assessment, measure, maxOperators),
                              costAlongGraph(*document, *assessment, measure, maxStretches));
            },
            [this, &quantity](Shares shares) { showShares(std::move(shares), quantity); });
    }

    using Shares = std::pair<std::vector<CostShare>, std::vector<CostShare>>;

    void showShares(Shares shares, const Quantity& quantity) {
        m_byOperator->setShares(std::move(shares.first), quantity.text);
        m_alongGraph->setShares(std::move(shares.second), quantity.text);
        showSelection();
    }

    void showSelection() {
        for (CostChart* chart : {m_byOperator, m_alongGraph})
            chart->markNodes(m_session.selection().nodes);
    }

    const std::array<Quantity, 3> m_quantities = {{{Text::tr("MACs"), &Cost::macs, countText},
                                                   {Text::tr("Parameters"), &Cost::parameters, countText},
                                                   {Text::tr("Activations"), &Cost::activationBytes, bytesText}}};
    ModelSession& m_session;
    QComboBox* m_chooser;
    QLabel* m_total;
    CostChart* m_byOperator;
    CostChart* m_alongGraph;
    Job m_measuring;
};

} // namespace

void addCostsView(Features& features) {
    features.views.push_back({Text::tr("Costs"), [](ModelSession& session) { return new CostsView(session); }});
}

} // namespace opscope
