#include "ui/run/value_panel.h"

#include "base/printable.h"
#include "base/text.h"
#include "formats/formats.h"
#include "jobs/observe.h"
#include "ops/tensor_statistics.h"
#include "ui/common/markup.h"
#include "ui/graph/graph_view.h"
#include "ui/inspector/tensor_panel.h"
#include "ui/run/maps_model.h"

#include <QLabel>
#include <QListView>
#include <QSpinBox>
#include <QVBoxLayout>

namespace opscope {
namespace {

constexpr int smallMapSide = 56;
constexpr int largeMapSide = 120;
constexpr int64_t maxLargeMaps = 4;

TensorStatistics statisticsIn(const ValueSummary& summary) {
    return {summary.finite,  summary.zeros, summary.nans,      summary.infinities, summary.minimum,
            summary.maximum, summary.mean,  summary.deviation, summary.bins};
}

bool hasChannelsLast(const Document& document, ValueId value, const Dims& dims) {
    const ValueId working = document.workingValues[mainGraph][value].value;
    // What needs no moving to become NHWC is so already.
    return dims.size() == 4 && portLayouts(document, {})[working] == PortLayout::Flat;
}

QListView* makeMapGrid() {
    auto* grid = new QListView;
    grid->setAccessibleName(Text::tr("Feature maps"));
    grid->setViewMode(QListView::IconMode);
    grid->setMovement(QListView::Static);
    grid->setResizeMode(QListView::Adjust);
    grid->setUniformItemSizes(true);
    grid->setFrameShape(QFrame::NoFrame);
    grid->setVerticalScrollMode(QListView::ScrollPerPixel);
    grid->setSpacing(1);
    return grid;
}

} // namespace

ValuePanel::ValuePanel(Workspace& workspace)
    : m_heading(hintLabel()), m_sample(new QSpinBox), m_sampleName(hintLabel()), m_maps(new MapsModel(this)),
      m_grid(makeMapGrid()), m_tensor(new TensorPanel(workspace)) {
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    m_grid->setModel(m_maps);
    m_tensor->addPictures(m_grid, makeSampleRow());
    m_heading->setContentsMargins(12, 6, 12, 0);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_heading);
    column->addWidget(m_tensor, 1);
    connect(&m_fetching, &Job::failed, m_sampleName, &QLabel::setText);
}

QLayout* ValuePanel::makeSampleRow() {
    m_sample->setAccessibleName(tr("Sample"));
    m_sample->setKeyboardTracking(false);
    connect(m_sample, &QSpinBox::valueChanged, this, &ValuePanel::fetch);
    m_sampleName->setObjectName("sampleName");
    m_sampleName->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout;
    row->addWidget(m_sample);
    row->addWidget(m_sampleName, 1);
    return row;
}

ValueId ValuePanel::valueToShow(const Observation& run, const GraphSelection& selection) {
    ValueRef value = selection.value;
    if (selection.nodes.size() == 1 && !value.isValid() && selection.nodes.front().graph == mainGraph)
        value = {mainGraph, run.document->source->node(selection.nodes.front()).output(0)};
    return run.find(value) ? value.value : noId;
}

void ValuePanel::setValue(const std::shared_ptr<const Observation>& run, ValueId value) {
    if (run == m_run && value == m_value)
        return;
    m_run = run;
    m_value = value;
    if (value == noId) {
        m_fetching.cancel();
        showElements({}, nullptr);
        return;
    }
    const auto& [summary, firstFaultySample] = run->values[value];
    m_heading->setText(run->sampleCount > 1 ? fill(tr("Computed values, over %1 samples"), run->sampleCount)
                                            : tr("Computed values"));
    m_tensor->showStatistics(statisticsIn(summary), summary.type,
                             {summary.edge(0), summary.edge(std::ssize(summary.bins))});
    const QSignalBlocker blocker(m_sample);
    m_sample->setRange(1, static_cast<int>(run->sampleCount));
    m_sample->setSuffix(" / " + toText(run->sampleCount));
    m_sample->setEnabled(run->sampleCount > 1);
    if (firstFaultySample)
        m_sample->setValue(static_cast<int>(*firstFaultySample) + 1);
    fetch();
}

void ValuePanel::fetch() {
    using Fetched = std::pair<Tensor, std::shared_ptr<const FeatureMaps>>;
    const size_t sample = m_sample->value() - 1;
    showElements({}, nullptr);
    m_sampleName->setText(tr("Running…"));
    m_fetching.start(
        [run = m_run, value = m_value, sample](const Progress& progress) {
            const Tensor tensor = observedElements(*run, value, sample, progress);
            return Fetched(tensor, std::make_shared<const FeatureMaps>(
                                       tensor, hasChannelsLast(*run->document, value, tensor.dims())));
        },
        [this, sample](const Fetched& fetched) {
            m_sampleName->setText(printable(m_run->data.nameOf(sample)));
            showElements(fetched.first, fetched.second);
            m_tensor->offerPictures(fetched.second->count() > 0);
        });
}

void ValuePanel::showElements(const Tensor& tensor, const std::shared_ptr<const FeatureMaps>& maps) {
    const int side = maps && maps->count() <= maxLargeMaps ? largeMapSide : smallMapSide;
    m_maps->setMaps(maps, qRound(side * devicePixelRatio()), devicePixelRatio());
    m_tensor->setElements(tensor, maps ? toText(m_run->document->source->main().values[m_value].name) : QString());
}

} // namespace opscope
