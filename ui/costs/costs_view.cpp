// The Costs tab: MACs, parameters or activation bytes, by operator and along the graph, and the model's memory.
#include "base/printable.h"
#include "base/text.h"
#include "targets/cost_text.h"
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
        : m_session(session), m_chooser(new QComboBox), m_total(plainLabel()), m_assumption(plainLabel()),
          m_memory(new QLabel), m_byOperator(new CostChart(Qt::Horizontal)), m_alongGraph(new CostChart(Qt::Vertical)) {
        setBackgroundRole(QPalette::Base);
        setAutoFillBackground(true);
        setFocusProxy(m_chooser);
        auto* column = new QVBoxLayout(this);
        column->addLayout(makeTopRow());
        m_assumption->setWordWrap(true);
        column->addWidget(m_assumption);
        addChart(*column, m_byOperator, Text::tr("By operator"));
        addChart(*column, m_alongGraph, Text::tr("Along the graph, from the inputs to the outputs"));
        addHeading(*column, Text::tr("Memory"));
        m_memory->setTextFormat(Qt::RichText);
        m_memory->setWordWrap(true);
        column->addWidget(m_memory);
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
        m_assumption->setVisible(!total.isNumber());
        QStringList lines(fill(Text::tr("In all: %1"), sum));
        if (total.isOpen())
            lines << fill(Text::tr("The bars take each open size as %1."), m_session.document()->assumedSize);
        m_assumption->setText(lines.join('\n'));
        if (!m_session.assessment()) {
            m_measuring.cancel();
            showShares({}, quantity);
            return;
        }
        m_measuring.start(
            [document = m_session.document(), assessment = m_session.assessment(),
             measure = quantity.measure](const Progress&) {
                return Shares{costByOperator(*document, *assessment, measure, maxOperators),
                              costAlongGraph(*document, *assessment, measure, maxStretches),
                              memoryLines(*document, measureMemory(*document))};
            },
            [this, &quantity](Shares shares) { showShares(std::move(shares), quantity); });
    }

    struct Shares {
        std::vector<CostShare> byOperator;
        std::vector<CostShare> alongGraph;
        std::vector<std::pair<QString, QString>> memory;
    };

    void showShares(Shares shares, const Quantity& quantity) {
        m_byOperator->setShares(std::move(shares.byOperator), quantity.text);
        m_alongGraph->setShares(std::move(shares.alongGraph), quantity.text);
        QString rows;
        for (const auto& [title, text] : shares.memory)
            rows += fill("<tr><td style='white-space:nowrap; padding-right:12px'>%1</td><td>%2</td></tr>",
                         title.toHtmlEscaped(), messageHtml(text));
        m_memory->setText("<table>" + rows + "</table>");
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
    QLabel* m_assumption; ///< For a total that is no number.
    QLabel* m_memory;
    CostChart* m_byOperator;
    CostChart* m_alongGraph;
    Job m_measuring;
};

} // namespace

void addCostsView(Features& features) {
    features.views.push_back({Text::tr("Costs"), [](ModelSession& session) { return new CostsView(session); }});
}

} // namespace opscope
