#include "ui/inspector/tensor_panel.h"

#include "base/text.h"
#include "jobs/outputs.h"
#include "run/npy_file.h"
#include "ui/common/files.h"
#include "ui/common/markup.h"
#include "ui/common/tabs.h"
#include "ui/inspector/histogram.h"
#include "ui/inspector/sheet.h"
#include "ui/inspector/tensor_values_model.h"
#include "ui/session/model_session.h"
#include "ui/window/workspace.h"

#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QRegularExpression>
#include <QSpinBox>
#include <QTabBar>
#include <QTabWidget>
#include <QTableView>
#include <QVBoxLayout>

namespace opscope {

TensorPanel::TensorPanel(Workspace& workspace)
    : m_workspace(workspace), m_values(new TensorValuesModel(this)), m_histogram(new Histogram),
      m_statistics(new QLabel), m_page(new QDoubleSpinBox), m_export(new QPushButton(tr("Export .npy…"))),
      m_tabs(new QTabWidget) {
    m_statistics->setObjectName("statistics");
    m_statistics->setTextFormat(Qt::RichText);
    m_statistics->setWordWrap(true);
    m_statistics->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_statistics->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(&m_measuring, &Job::failed, this, &TensorPanel::showMessage);
    connect(m_values, &TensorValuesModel::failed, this, &TensorPanel::showMessage);
    connect(&m_measuring, &Job::progressed, this, [this](const QString& stage, double fraction) {
        showMessage(fill("%1… %2%", stage, qRound(fraction * 100)));
    });

    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(12, 12, 12, 8);
    column->addWidget(m_histogram);
    column->addWidget(m_statistics);
    column->addWidget(m_tabs, 1);
    m_tabs->setDocumentMode(true);
    hideLoneTab(*m_tabs);
    m_tabs->tabBar()->setAccessibleName(tr("Views"));
    auto* numbers = new QVBoxLayout(new QWidget(m_tabs));
    numbers->setContentsMargins({});
    numbers->addWidget(makeTable(), 1);
    numbers->addLayout(makeFooter());
    m_tabs->addTab(numbers->parentWidget(), tr("Numbers"));
}

void TensorPanel::addPictures(QWidget* pictures, QLayout* header) {
    static_cast<QVBoxLayout*>(layout())->insertLayout(layout()->indexOf(m_tabs), header);
    m_tabs->insertTab(0, pictures, tr("Maps"));
    m_tabs->setCurrentIndex(0);
}

void TensorPanel::offerPictures(bool areThere) {
    if (areThere == m_tabs->isTabEnabled(0))
        return;
    m_tabs->setTabEnabled(0, areThere);
    m_tabs->setCurrentIndex(areThere ? 0 : 1);
}

QWidget* TensorPanel::makeTable() {
    auto* table = new QTableView;
    table->setAccessibleName(tr("Values"));
    table->setModel(m_values);
    table->setTabKeyNavigation(false);
    table->setCornerButtonEnabled(false);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setHorizontalScrollMode(QTableView::ScrollPerPixel);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table->horizontalHeader()->setStretchLastSection(true);
    table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table->horizontalHeader()->setResizeContentsPrecision(40);
    table->verticalHeader()->setMinimumSectionSize(0);
    table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    return table;
}

QLayout* TensorPanel::makeFooter() {
    m_page->setAccessibleName(tr("Page of values"));
    m_page->setDecimals(0);
    m_page->setKeyboardTracking(false);
    m_page->setAcceptDrops(false);
    connect(m_page, &QDoubleSpinBox::valueChanged, this,
            [this](double page) { m_values->showPage(static_cast<int64_t>(page) - 1); });
    connect(m_export, &QPushButton::clicked, this, &TensorPanel::exportTensor);
    auto* row = new QHBoxLayout;
    row->addWidget(plainLabel(tr("Page")));
    row->addWidget(m_page);
    row->addStretch();
    row->addWidget(m_export);
    return row;
}

void TensorPanel::setElements(const Tensor& tensor, const QString& name) {
    m_name = name;
    m_tensor = tensor;
    m_values->setTensor(tensor);
    const QSignalBlocker blocker(m_page);
    m_page->setRange(1, static_cast<double>(m_values->pageCount()));
    m_page->setValue(1);
    m_page->setSuffix(" / " + toText(m_values->pageCount()));
    m_page->setEnabled(m_values->pageCount() > 1);
    m_export->setEnabled(elementBits(tensor.type()) > 0);
}

void TensorPanel::setTensor(const Tensor& tensor, const QString& name) {
    m_name = name;
    if (tensor.identity() == m_tensor.identity() && tensor.dims() == m_tensor.dims())
        return;
    setElements(tensor, name);
    const bool hasNumbers = elementBits(tensor.type()) > 0;
    m_histogram->setVisible(hasNumbers);
    m_statistics->setVisible(hasNumbers);
    m_histogram->setStatistics({});
    m_statistics->clear();
    m_measuring.start([tensor](const Progress& progress) { return statisticsOf(tensor, progress); },
                      [this](const TensorStatistics& statistics) {
                          showStatistics(statistics, m_tensor.type(), {statistics.minimum, statistics.maximum});
                      });
}

void TensorPanel::showStatistics(const TensorStatistics& statistics, ElementType type, std::pair<double, double> span) {
    Sheet sheet(palette());
    if (type == ElementType::Complex64 || type == ElementType::Complex128)
        sheet.paragraph(sheet.faint(tr("Of the magnitudes:")));
    if (statistics.finite > 0) {
        sheet.row(tr("Range"), fill(tr("%1 to %2"), statistics.minimum, statistics.maximum));
        sheet.row(tr("Mean"), toText(statistics.mean));
        sheet.row(tr("Deviation"), toText(statistics.deviation));
        const double sparsity =
            100.0 * statistics.zeros / (statistics.finite + statistics.nans + statistics.infinities);
        sheet.row(tr("Zeros"), fill("%1 (%2%)", statistics.zeros, QString::number(sparsity, 'f', 1)));
    }
    const auto loudIfAny = [](int64_t count) { return fill(count > 0 ? "<b>%1</b>" : "%1", count); };
    sheet.row(tr("NaN"), loudIfAny(statistics.nans));
    sheet.row(tr("Infinite"), loudIfAny(statistics.infinities));
    m_statistics->setText(sheet.html());
    m_histogram->setStatistics({.minimum = span.first, .maximum = span.second, .histogram = statistics.histogram});
}

void TensorPanel::showMessage(const QString& message) {
    m_statistics->setText(messageHtml(message));
}

void TensorPanel::exportTensor() {
    static const QRegularExpression unsafe(R"([^\w.-]+)", QRegularExpression::UseUnicodePropertiesOption);
    const Tensor tensor = m_tensor; // The selection may change while the dialog is open.
    const std::shared_ptr<const Document> document = m_workspace.session()->document();
    const QString ending = '-' + QString(m_name).replace(unsafe, "_").right(60) + ".npy";
    const QString path = askWhereToSave(this, tr("Export Tensor"), pathBeside(m_workspace.session()->path(), ending),
                                        {tr("NumPy array (*.npy)")});
    if (path.isEmpty())
        return;
    m_workspace.saveInBackground(path, [tensor, document, path](const Progress& progress) {
        writeNpy(tensor, path, progress, document ? beginOutput(*document) : beginOutput());
        return QStringList();
    });
}

} // namespace opscope
