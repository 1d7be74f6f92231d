#include "ui/compare/compare_page.h"

#include "base/text.h"
#include "jobs/open.h"
#include "report/formats.h"
#include "ui/common/files.h"
#include "ui/common/markup.h"
#include "ui/common/message_bar.h"
#include "ui/common/progress_row.h"
#include "ui/compare/comparison_details.h"
#include "ui/compare/comparison_tables.h"
#include "ui/compare/error_overlays.h"
#include "ui/compare/model_pair.h"
#include "ui/data/data_dialog.h"
#include "ui/window/model_page.h"
#include "ui/window/workspace.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

namespace opscope {
namespace {

Status statusOf(const ModelComparison& comparison) {
    if (comparison.outcome == ModelComparison::Outcome::Same)
        return Status::Supported;
    if (comparison.outcome == ModelComparison::Outcome::Undecided)
        return Status::Unknown;
    return comparison.isLossy ? Status::Partial : Status::Unsupported;
}

QString samplesText(const QString& path, int64_t count) {
    if (count == 0)
        return {};
    return path.isEmpty() ? fill(Text::tr("Samples: %1, generated."), count)
                          : fill(Text::tr("Samples: %1, from `%2`."), count, QFileInfo(path).fileName());
}

} // namespace

ComparePage::ComparePage(Workspace& workspace, ComparisonSetup setup)
    : m_workspace(workspace), m_setup(std::move(setup)), m_messages(new MessageBar), m_answer(new AnswerBar),
      m_pair(new ModelPair(m_setup.sources, workspace.target())), m_details(new ComparisonDetails(*m_pair)),
      m_colouring(new QComboBox), m_buttons(new QHBoxLayout) {
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_pair);
    splitter->addWidget(m_details);
    splitter->setCollapsible(0, false);
    splitter->setSizes({7000, 3000});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_messages);
    column->addWidget(m_answer);
    column->addWidget(makeControls());
    column->addWidget(splitter, 1);

    connect(m_pair, &ModelPair::frontSideChanged, this, &CompoundPage::frontPageChanged);
    for (const int side : {0, 1}) {
        connect(&m_pair->session(side), &ModelSession::documentChanged, this, &ComparePage::followDocuments);
        connect(&m_pair->session(side), &ModelSession::busyChanged, this, &ComparePage::showState);
        connect(&m_pair->page(side).graph(), &GraphView::overlayChosen, this, &ComparePage::colourBy);
    }
    connect(&m_job, &Job::runningChanged, this, &ComparePage::showState);
    connect(&m_job, &Job::failed, this, [this](const QString& message) {
        m_messages->say(MessageBar::Tone::Failure, message,
                        {{tr("Choose Data…"), [this] { chooseData(); }}, {tr("Try Again"), [this] { compare(); }}});
        emit failed(message);
    });
    listColourings({});
    showState();
}

ComparePage::~ComparePage() {
    m_pair->disconnect(this); // It outlives this object's members.
}

QWidget* ComparePage::makeControls() {
    QLabel* label = plainLabel(tr("Colour by"));
    m_colouring->setAccessibleName(label->text());
    m_colouring->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(m_colouring, &QComboBox::activated, this, [this] { colourBy(m_colouring->currentData().toString()); });
    auto* linked = new QCheckBox(tr("Move together"));
    linked->setChecked(true);
    connect(linked, &QCheckBox::toggled, m_pair, &ModelPair::setLinked);
    m_buttons->setSpacing(8);
    m_buttons->addWidget(label);
    m_buttons->addWidget(m_colouring);
    m_buttons->addSpacing(6);
    m_buttons->addWidget(linked);
    m_buttons->addStretch();
    m_showFirst = addButton(tr("Show the Node"), [this] { showFirst(); });
    m_chooseData = addButton(tr("Choose Data…"), [this] { chooseData(); });
    m_reproducer = addButton(tr("Export Reproducer…"), [this] { exportReproducer(); });
    m_reproducer->setToolTip(plainToolTip(tr("Write the node as a model of its own, with the inputs that it had")));

    auto* progress = new ProgressRow(m_job);
    connect(progress, &ProgressRow::cancelled, this, [this] {
        m_messages->say(MessageBar::Tone::Note, tr("The comparison was stopped."),
                        {{tr("Try Again"), [this] { compare(); }}});
    });
    auto* controls = new QWidget;
    auto* column = new QVBoxLayout(controls);
    column->setContentsMargins(12, 6, 10, 6);
    column->addWidget(progress);
    column->addLayout(m_buttons);
    return controls;
}

QPushButton* ComparePage::addButton(const QString& text, const std::function<void()>& act) {
    auto* button = new QPushButton(text);
    connect(button, &QPushButton::clicked, this, act);
    m_buttons->addWidget(button);
    return button;
}

std::vector<ModelPage*> ComparePage::modelPages() const {
    return {&m_pair->page(0), &m_pair->page(1)};
}

ModelPage* ComparePage::frontPage() const {
    return &m_pair->page(m_pair->frontSide());
}

void ComparePage::followDocuments() {
    if (!m_pair->session(0).document() || !m_pair->session(1).document())
        return;
    // Another target may open the batch of a document, which changes nothing here.
    const Both<std::shared_ptr<const Document>> documents = {withBatchOne(m_pair->session(0).document()),
                                                             withBatchOne(m_pair->session(1).document())};
    if (documents == m_documents)
        return;
    if (m_documents[0]) {
        m_setup.comparison.reset();
        if (documents[0]->source != m_documents[0]->source || documents[1]->source != m_documents[1]->source)
            m_setup.map.reset();
    } else if (isVisible()) {
        m_pair->page(1).showView(0); // Or else the side that opened last would keep the focus.
    }
    m_documents = documents;
    take(nullptr);
    compare();
}

void ComparePage::compare() {
    m_messages->hide();
    if (!m_data)
        m_data = rememberedData(*dataOwner());
    CompareRequest request{.data = *m_data, .map = m_setup.map};
    request.channelsLast = mismatchContext(m_pair->session(0).choices().convert).channelsLast;
    m_job.start(
        [documents = m_documents, given = m_setup.comparison, request](const Progress& progress) {
            const std::shared_ptr<const ModelComparison> comparison =
                given ? given
                      : std::make_shared<const ModelComparison>(
                            compareDocuments(documents[0], documents[1], request, progress));
            auto index = std::make_shared<ComparisonIndex>(indexComparison(documents, comparison));
            index->dataPath = request.data.path;
            return freedInBackground(std::shared_ptr<const ComparisonIndex>(std::move(index)));
        },
        [this](std::shared_ptr<const ComparisonIndex> index) { take(std::move(index)); });
}

void ComparePage::take(std::shared_ptr<const ComparisonIndex> index) {
    const QString earlier = m_index ? m_pair->page(0).graph().overlayId() : QString();
    m_index = std::move(index);
    m_pair->setIndex(m_index);
    m_details->setIndex(m_index, m_index ? notes() : QStringList());
    std::vector<OverlaySource> overlays;
    for (const int side : {0, 1}) {
        overlays = m_index ? errorOverlays(m_index, side) : std::vector<OverlaySource>();
        m_pair->session(side).setOverlays("comparison", overlays);
    }
    listColourings(overlays);
    if (!m_index)
        return;
    colourBy(m_colouring->findData(earlier) < 0 ? overlays.front().id : earlier);
    // The answer and the tables take their room first, or they would cover the node.
    showState();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    showFirst();
}

void ComparePage::listColourings(const std::vector<OverlaySource>& overlays) {
    m_colouring->clear();
    for (const std::vector<OverlaySource>& some : {overlays, standardOverlays()}) {
        for (const OverlaySource& overlay : some)
            m_colouring->addItem(withoutMenuMarks(overlay.title), overlay.id);
    }
}

void ComparePage::colourBy(const QString& overlayId) {
    // A side may have colourings of its own, such as those of a run.
    if (m_colouring->findData(overlayId) < 0)
        return;
    m_colouring->setCurrentIndex(m_colouring->findData(overlayId));
    for (const int side : {0, 1})
        m_pair->session(side).colourBy(overlayId);
}

void ComparePage::showFirst() {
    if (m_index && m_index->comparison->first)
        m_pair->reveal(selectionsOf(*m_index->comparison->first));
}

Answer ComparePage::answer() const {
    const ModelComparison& comparison = *m_index->comparison;
    const QString figures = worstOutputText(comparison, !m_index->dataPath.isEmpty());
    return {statusOf(comparison), comparison.message,
            QString(figures + ' ' + samplesText(m_index->dataPath, comparison.sampleCount)).trimmed()};
}

QStringList ComparePage::notes() const {
    return QStringList(m_index->comparison->message) + m_index->comparison->notes;
}

void ComparePage::showState() {
    const bool isWorking = m_job.isRunning() || m_pair->session(0).isBusy() || m_pair->session(1).isBusy();
    const QString pending = isWorking ? tr("Comparing `%1` with `%2`…") : tr("`%1` and `%2` were not compared.");
    m_answer->setAnswer(
        m_index ? answer() : Answer{.headline = fill(pending, m_pair->session(0).name(), m_pair->session(1).name())});
    m_showFirst->setVisible(m_index && m_index->comparison->first);
    m_reproducer->setVisible(m_hasReproducerButton && hasReproducer());
    m_chooseData->setEnabled(m_documents[0] != nullptr);
    emit stateChanged();
}

void ComparePage::chooseData(const QString& path) {
    if (!m_documents[0])
        return;
    auto* dialog = new DataDialog(dataOwner(), tr("Data to Compare On"), tr("Compare"), this);
    if (!path.isEmpty())
        dialog->setPath(path);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        m_data = dialog->options();
        m_setup.comparison.reset();
        compare();
    });
    dialog->open();
}

QString ComparePage::suggestedPath(const QString& ending) const {
    return pathBeside(m_setup.sources[1].place(), ending);
}

void ComparePage::exportReport() {
    // A copy, since the comparison may be another by the time that the dialog is answered.
    const std::shared_ptr<const ComparisonIndex> shown = m_index;
    const QString path = askWhereToSave(this, tr("Export Report"), suggestedPath("-comparison.html"),
                                        reportFilters(report::resultFormats()));
    if (path.isEmpty())
        return;
    m_workspace.saveInBackground(path, [shown, path](const Progress&) {
        exportComparison(path, *shown->documents[0], *shown->documents[1], *shown->comparison);
        return QStringList();
    });
}

void ComparePage::exportReproducer() {
    const std::shared_ptr<const ComparisonIndex> shown = m_index;
    const QString path =
        askWhereToSave(this, tr("Export Reproducer"), suggestedPath("-reproducer.onnx"), {tr("ONNX model (*.onnx)")});
    if (path.isEmpty())
        return;
    m_workspace.saveInBackground(path, [shown, path](const Progress& progress) {
        QStringList others;
        for (const QString& written :
             exportFaultyPart(path, *shown->documents[0], *shown->documents[1], *shown->comparison, progress)) {
            if (written != path)
                others << fill("`%1`", QFileInfo(written).fileName());
        }
        return QStringList(fill(tr("Beside it are its inputs, and the same of A: %1."), others.join(", ")));
    });
}

ComparePage& openComparison(Workspace& workspace, ComparisonSetup setup) {
    const QString title = fill("%1 ↔ %2", setup.sources[0].title(), setup.sources[1].title());
    auto* page = new ComparePage(workspace, std::move(setup));
    workspace.addCompoundPage(page, title);
    return *page;
}

} // namespace opscope
