// The Costs tab: MACs, parameters or activation bytes, by operator and along the graph, beside a run's times; and the
// model's memory.
#include "base/printable.h"
#include "base/text.h"
#include "jobs/observe.h"
#include "targets/cost_text.h"
#include "ui/common/icons.h"
#include "ui/common/markup.h"
#include "ui/costs/cost_chart.h"
#include "ui/run/run_overlays.h"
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
        : m_session(session), m_chooser(new QComboBox), m_total(plainLabel()), m_assumption(plainLabel()),
          m_memory(new QLabel), m_byOperator(new CostChart(Qt::Horizontal)), m_alongGraph(new CostChart(Qt::Vertical)) {
        setBackgroundRole(QPalette::Base);
        setAutoFillBackground(true);
        setFocusProxy(m_chooser);
        auto* column = new QVBoxLayout(this);
        column->addLayout(makeTopRow());
        m_assumption->setWordWrap(true);
        column->addWidget(m_assumption);
        column->addLayout(makeCharts(), 1);
        addHeading(*column, Text::tr("Memory"));
        m_memory->setTextFormat(Qt::RichText);
        m_memory->setWordWrap(true);
        column->addWidget(m_memory);
        connect(&session, &ModelSession::assessmentChanged, this, &CostsView::measure);
        connect(&session, &ModelSession::observationChanged, this, &CostsView::measure);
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

    QLayout* makeCharts() {
        auto* counted = new QVBoxLayout;
        addChart(*counted, m_byOperator, Text::tr("By operator"));
        addChart(*counted, m_alongGraph, Text::tr("Along the graph, from the inputs to the outputs"));
        auto* timed = new QVBoxLayout(m_times);
        timed->setContentsMargins({});
        addChart(*timed, m_timeByOperator, Text::tr("Measured time by operator"));
        addChart(*timed, m_timeAlongGraph, Text::tr("Measured time along the graph"));
        auto* row = new QHBoxLayout;
        row->addLayout(counted, 1);
        row->addWidget(m_times, 1);
        return row;
    }

    static void addHeading(QVBoxLayout& column, const QString& title) {
        QLabel* heading = plainLabel(title);
        QFont font = heading->font();
        font.setBold(true);
        heading->setFont(font);
        column.addSpacing(8);
        column.addWidget(heading);
    }

    void addChart(QVBoxLayout& column, CostChart* chart, const QString& title) {
        addHeading(column, title);
        column.addWidget(chart, 1);
        chart->setAccessibleName(title);
        connect(chart, &CostChart::chosen, this,
                [this](const std::vector<NodeRef>& nodes) { m_session.select({nodes}); });
        connect(chart, &CostChart::activated, this,
                [this](const std::vector<NodeRef>& nodes) { m_session.showInGraph({nodes}); });
    }

    void measure() {
        const Quantity& quantity = m_quantities[m_chooser->currentIndex()];
        const Amount total = quantity.measure(m_session.document()->totalCost);
        const QString sum = printable(amountText(total, quantity.text));
        m_total->setText(total.isNumber() ? fill(Text::tr("%1 in all"), sum) : QString());
        QStringList lines;
        if (!total.isNumber())
            lines << fill(Text::tr("In all: %1"), sum);
        if (total.isOpen())
            lines << fill(Text::tr("The bars take each open size as %1."), m_session.document()->assumedSize);
        const std::shared_ptr<const Observation>& run = m_session.observation();
        m_times->setVisible(run && run->times);
        if (run && run->times)
            lines << fill(
                Text::tr("The nodes took %1 in all, in ONNX Runtime on one thread of this computer, with none fused."),
                durationText(std::llround(run->times->total * 1000)));
        m_assumption->setVisible(!lines.isEmpty());
        m_assumption->setText(lines.join('\n'));
        if (!m_session.assessment()) {
            m_measuring.cancel();
            showShares({}, quantity);
            return;
        }
        m_measuring.start(
            [document = m_session.document(), assessment = m_session.assessment(), run,
             measure = quantity.measure](const Progress&) {
                Shares shares{costByOperator(*document, *assessment, measure, maxOperators),
                              costAlongGraph(*document, *assessment, measure, maxStretches),
                              memoryLines(*document, measureMemory(*document))};
                if (run && run->times) {
                    const auto timeOf = [&](NodeRef node) {
                        return Amount::of(std::llround(run->times->ofNode[node] * 1000), 0);
                    };
                    shares.timeByOperator = costByOperator(*document, *assessment, timeOf, maxOperators);
                    shares.timeAlongGraph = costAlongGraph(*document, *assessment, timeOf, maxStretches);
                }
                return shares;
            },
            [this, &quantity](Shares shares) { showShares(std::move(shares), quantity); });
    }

    struct Shares {
        std::vector<CostShare> byOperator;
        std::vector<CostShare> alongGraph;
        std::vector<std::pair<QString, QString>> memory;
        std::vector<CostShare> timeByOperator;
        std::vector<CostShare> timeAlongGraph;
    };

    void showShares(Shares shares, const Quantity& quantity) {
        m_byOperator->setShares(std::move(shares.byOperator), quantity.text);
        m_alongGraph->setShares(std::move(shares.alongGraph), quantity.text);
        m_timeByOperator->setShares(std::move(shares.timeByOperator), durationText);
        m_timeAlongGraph->setShares(std::move(shares.timeAlongGraph), durationText);
        QString rows;
        for (const auto& [title, text] : shares.memory)
            rows += fill("<tr><td style='white-space:nowrap; padding-right:12px'>%1</td><td>%2</td></tr>",
                         title.toHtmlEscaped(), messageHtml(text));
        m_memory->setText("<table>" + rows + "</table>");
        showSelection();
    }

    void showSelection() {
        for (CostChart* chart : {m_byOperator, m_alongGraph, m_timeByOperator, m_timeAlongGraph})
            chart->markNodes(m_session.selection().nodes);
    }

    const std::array<Quantity, 3> m_quantities = {{{Text::tr("MACs"), &Cost::macs, countText},
                                                   {Text::tr("Parameters"), &Cost::parameters, countText},
                                                   {Text::tr("Activations"), &Cost::activationBytes, bytesText}}};
    ModelSession& m_session;
    QComboBox* m_chooser;
    QLabel* m_total;
    QLabel* m_assumption; ///< For a total that is no number, and for a run's time.
    QLabel* m_memory;
    CostChart* m_byOperator;
    CostChart* m_alongGraph;
    QWidget* m_times = new QWidget;
    CostChart* m_timeByOperator = new CostChart(Qt::Horizontal);
    CostChart* m_timeAlongGraph = new CostChart(Qt::Vertical);
    Job m_measuring;
};

} // namespace

void addCostsView(Features& features) {
    features.views.push_back({Text::tr("Costs"), [](ModelSession& session) { return new CostsView(session); }});
}

} // namespace opscope
