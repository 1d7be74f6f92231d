#include "ui/compare/comparison_details.h"

#include "base/text.h"
#include "render/theme.h"
#include "ui/common/markup.h"
#include "ui/compare/comparison_tables.h"
#include "ui/compare/error_chart.h"
#include "ui/compare/model_pair.h"

#include <QEvent>
#include <QLabel>
#include <QScopedValueRollback>
#include <QTabBar>
#include <QTabWidget>
#include <QTextBrowser>
#include <QVBoxLayout>

#include <algorithm>

namespace opscope {

Both<GraphSelection> selectionsOf(const Both<NodeRef>& nodes) {
    Both<GraphSelection> selections;
    for (const int side : {0, 1}) {
        if (nodes[side].isValid())
            selections[side].nodes = {nodes[side]};
    }
    return selections;
}

ComparisonDetails::ComparisonDetails(ModelPair& pair, QWidget* parent)
    : QSplitter(parent), m_pair(pair), m_chart(new NodeChart(Qt::Vertical)), m_key(new QLabel), m_tabs(new QTabWidget),
      m_values(new RecordTable(tr("Values"))), m_outputs(new RecordTable(tr("Outputs"))),
      m_changes(new RecordTable(tr("Differences"))), m_change(new QLabel), m_notes(new QTextBrowser) {
    m_tabs->setDocumentMode(true);
    m_tabs->tabBar()->setAccessibleName(tr("Tables"));
    m_notes->setAccessibleName(tr("Notes"));
    m_notes->setFrameShape(QFrame::NoFrame);
    m_notes->setAcceptDrops(false); // A dropped file is for the window.
    m_notes->document()->setDocumentMargin(10);
    m_values->setTextElideMode(Qt::ElideLeft); // The layers of a model share their beginnings.
    for (QWidget* tab : std::initializer_list<QWidget*>{m_values, m_outputs, makeChangesPane(), m_notes})
        m_tabs->addTab(tab, tab->accessibleName());
    setChildrenCollapsible(false);
    addWidget(makeChartPane());
    addWidget(m_tabs);
    setSizes({3700, 6300});

    connect(m_values, &RecordTable::chosen, this, &ComparisonDetails::showValue);
    connect(m_outputs, &RecordTable::chosen, this, &ComparisonDetails::showOutput);
    connect(m_changes, &RecordTable::chosen, this, [this](size_t change) {
        const QScopedValueRollback leading(m_leadingTable, m_changes);
        m_pair.reveal(selectionsOf(m_index->comparison->changes[change].nodes));
    });
    connect(m_chart, &NodeChart::chosen, this,
            [this](const std::vector<NodeRef>& nodes) { m_pair.reveal(1, {{nodes.front()}}); });
    connect(&pair, &ModelPair::selectionChanged, this, &ComparisonDetails::showSelection);
    setIndex(nullptr);
}

QWidget* ComparisonDetails::makeChartPane() {
    QLabel* title = plainLabel(tr("Error against depth"));
    m_chart->setAccessibleName(title->text());
    m_key->setTextFormat(Qt::RichText);
    m_key->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_key->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_key->setFixedHeight(m_tabs->tabBar()->sizeHint().height());
    auto* heading = new QHBoxLayout;
    heading->setContentsMargins(10, 0, 8, 0);
    heading->addWidget(title);
    heading->addWidget(m_key, 1);
    auto* pane = new QWidget;
    auto* column = new QVBoxLayout(pane);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(heading);
    column->addWidget(m_chart, 1);
    return pane;
}

QWidget* ComparisonDetails::makeChangesPane() {
    m_change->setObjectName("change");
    m_change->setTextFormat(Qt::RichText);
    m_change->setWordWrap(true);
    m_change->setMargin(6);
    m_change->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_change->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* pane = new QWidget;
    auto* column = new QVBoxLayout(pane);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_changes, 1);
    column->addWidget(m_change);
    return pane;
}

/// The table has room for little of it.
void ComparisonDetails::showCurrentChange() {
    constexpr qsizetype maxCharacters = 300;
    const std::optional<size_t> change = m_changes->currentRecord();
    m_change->setVisible(change.has_value());
    if (!change)
        return;
    Both<QString> texts = m_index->comparison->changes[*change].texts;
    for (QString& text : texts)
        text = text.isEmpty() ? tr("nothing") : text.left(maxCharacters) + (text.size() > maxCharacters ? "…" : "");
    m_change->setText(fill("<b>A</b>&nbsp; %1<br><b>B</b>&nbsp; %2", messageHtml(texts[0]), messageHtml(texts[1])));
}

void ComparisonDetails::addTable(RecordTable* table) {
    m_tabs->insertTab(m_tabs->indexOf(m_notes), table,
                      fill(tr("%1 (%2)"), table->accessibleName(), table->model()->rowCount()));
}

void ComparisonDetails::setIndex(std::shared_ptr<const ComparisonIndex> index, const QStringList& notes) {
    m_index = std::move(index);
    const bool hasValues = m_index && !m_index->comparison->values.empty();
    m_chart->setChart(hasValues ? errorChart(*m_index) : Chart());
    const auto isOff = [](const ComparedValue& value) { return !value.total.isZero() || !value.own.isZero(); };
    widget(0)->setVisible(hasValues && std::ranges::any_of(m_index->comparison->values, isOff));
    showKey();
    for (const auto& [table, recordsOf] : {std::pair(m_values, &valueRecords), std::pair(m_outputs, &outputRecords),
                                           std::pair(m_changes, &changeRecords)}) {
        table->setRecords(m_index ? recordsOf(m_index) : Records());
        m_tabs->setTabText(m_tabs->indexOf(table == m_changes ? table->parentWidget() : table),
                           fill(tr("%1 (%2)"), table->accessibleName(), table->model()->rowCount()));
    }
    showCurrentChange();
    QString html;
    for (const QString& note : notes)
        html += "<p>" + messageHtml(note) + "</p>";
    m_notes->setHtml(html);
    setVisible(m_index != nullptr);
    if (m_index && !hasValues)
        m_tabs->setCurrentWidget(m_index->comparison->changes.empty() ? m_notes : m_changes->parentWidget());
    if (hasValues && m_index->comparison->isLossy)
        m_values->sortByColumn(ownSqnrColumn, Qt::AscendingOrder);
}

void ComparisonDetails::showKey() {
    QStringList entries;
    const QStringList texts = m_index ? errorSeriesTexts(*m_index->comparison) : QStringList();
    const std::vector<Shade>& series = m_chart->chart().series;
    for (qsizetype place = 0; place < std::min<qsizetype>(texts.size(), std::ssize(series)); ++place) {
        if (!texts[place].isEmpty())
            entries << fill("<span style='color:%1'>■</span>&nbsp;%2",
                            series[place].in(themeFor(palette())).strong.name(), texts[place].toHtmlEscaped());
    }
    m_key->setText("<small>" + entries.join("&nbsp;&nbsp;") + "</small>");
}

void ComparisonDetails::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        showKey();
    QSplitter::changeEvent(event);
}

void ComparisonDetails::showValue(size_t value) {
    const QScopedValueRollback leading(m_leadingTable, m_values);
    const ComparedValue& compared = m_index->comparison->values[value];
    Both<GraphSelection> selections = selectionsOf(compared.nodes);
    for (const int side : {0, 1}) {
        if (selections[side].nodes.empty())
            selections[side].value = compared.values[side];
    }
    m_pair.reveal(selections);
}

void ComparisonDetails::showOutput(size_t output) {
    Both<GraphSelection> selections;
    for (const int side : {0, 1}) {
        const std::string& name = m_index->comparison->outputs[output].names[side];
        selections[side].value = {mainGraph, m_index->documents[side]->source->main().findValue(name)};
    }
    m_pair.reveal(selections);
}

void ComparisonDetails::showSelection(int side) {
    if (!m_index)
        return;
    const GraphSelection& selection = m_pair.session(side).selection();
    const NodeStanding standing =
        selection.nodes.size() == 1 ? m_index->standings[side][selection.nodes.front()] : NodeStanding();
    const auto recordOf = [](int32_t id) { return id == noId ? std::nullopt : std::optional<size_t>(id); };
    if (m_leadingTable != m_values)
        m_values->setCurrentRecord(selection.value.isValid() ? m_index->findValue(side, selection.value)
                                                             : recordOf(standing.value));
    if (m_leadingTable != m_changes)
        m_changes->setCurrentRecord(recordOf(standing.change));
    showCurrentChange();
    const std::optional<size_t> value = m_values->currentRecord();
    m_chart->markNodes(value ? std::vector{m_index->comparison->values[*value].nodes[1]} : std::vector<NodeRef>());
}

} // namespace opscope
