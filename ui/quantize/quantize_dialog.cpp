#include "ui/quantize/quantize_dialog.h"

#include "base/printable.h"
#include "base/text.h"
#include "formats/known_targets.h"
#include "ui/common/files.h"
#include "ui/common/markup.h"
#include "ui/common/message_bar.h"
#include "ui/common/progress_row.h"
#include "ui/data/data_chooser.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QVBoxLayout>

#include <algorithm>

namespace opscope {
namespace {

/// By id in the group of buttons.
constexpr std::array precisions = {quantize::int8Precision, quantize::int16Precision, quantize::float16Precision};
constexpr double usualBudget = 30;

void addSectionTitle(QVBoxLayout& column, const QString& text) {
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setBold(true);
    label->setFont(font);
    column.addSpacing(column.isEmpty() ? 0 : 10);
    column.addWidget(label);
}

/// Hidden if there are no names.
QCheckBox* keepingBox(const QStringList& names, const QString& several) {
    auto* box = new QCheckBox;
    const QString name = box->fontMetrics().elidedText(names.value(0), Qt::ElideMiddle, 200);
    box->setText(names.size() == 1 ? fill(Text::tr("Keep %1 in float"), withoutMnemonics(name))
                                   : fill(several, names.size()));
    box->setToolTip(plainToolTip(names.join('\n')));
    if (names.isEmpty())
        box->hide();
    return box;
}

} // namespace

QuantizeDialog::QuantizeDialog(std::shared_ptr<const Document> document, const QString& modelName,
                               QuantizeRequest start, QStringList selected, QWidget* parent)
    : QDialog(parent), m_document(std::move(document)), m_start(std::move(start)), m_selected(std::move(selected)),
      m_messages(new MessageBar), m_data(new DataChooser(m_document, DataChooser::Generated::Refused)) {
    setWindowTitle(fill(tr("Quantize %1"), modelName));
    m_choices = makeChoices();
    auto* data = new QVBoxLayout;
    data->setSpacing(m_choices->layout()->spacing());
    addSectionTitle(*data, tr("Data to calibrate on"));
    data->addWidget(m_data, 1);
    auto* row = new QHBoxLayout;
    row->setSpacing(22);
    row->addLayout(data, 1);
    row->addWidget(m_choices);
    auto* column = new QVBoxLayout(this);
    column->addWidget(m_messages);
    column->addLayout(row, 1);
    auto* foot = new QHBoxLayout;
    foot->addWidget(new ProgressRow(m_job), 1);
    foot->addWidget(makeButtons());
    column->addLayout(foot);

    acceptFileDrops(this, [this](const QStringList& paths) {
        if (!m_job.isRunning())
            m_data->setPath(paths.front());
    });
    connect(m_data, &DataChooser::changed, this, &QuantizeDialog::updateEnabled);
    connect(&m_job, &Job::runningChanged, this, &QuantizeDialog::updateEnabled);
    connect(&m_job, &Job::failed, this,
            [this](const QString& message) { m_messages->say(MessageBar::Tone::Failure, message); });
    listTargets();
    if (!m_start.data.path.isEmpty())
        m_data->setPath(m_start.data.path);
    resize(sizeHint().expandedTo({940, 480}));
}

QWidget* QuantizeDialog::makeChoices() {
    m_target = new QComboBox;
    m_target->setAccessibleName(tr("Target to quantize for"));
    m_target->setMaxVisibleItems(30);
    m_target->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_keepsEarlier = keepingBox(m_start.keptNodes, tr("Keep the same %1 nodes in float"));
    m_keepsEarlier->setChecked(true);
    m_selected.removeIf([this](const QString& name) { return m_start.keptNodes.contains(name); });
    m_keepsSelected = keepingBox(m_selected, tr("Keep the %1 selected nodes in float"));

    auto* choices = new QWidget;
    choices->setFixedWidth(46 * fontMetrics().horizontalAdvance('0'));
    auto* column = new QVBoxLayout(choices);
    column->setContentsMargins({});
    addSectionTitle(*column, tr("Target"));
    column->addWidget(m_target);
    column->addWidget(makePrecisions());
    addSectionTitle(*column, tr("Accuracy"));
    column->addWidget(makeBudget());
    column->addWidget(m_keepsEarlier);
    column->addWidget(m_keepsSelected);
    addSectionTitle(*column, tr("Data to test on"));
    column->addWidget(makeTestData());
    column->addStretch();
    return choices;
}

QWidget* QuantizeDialog::makePrecisions() {
    auto* holder = new QWidget;
    auto* column = new QVBoxLayout(holder);
    column->setContentsMargins({});
    m_precisions = new QButtonGroup(holder);
    const QStringList texts = {tr("&8 bits"), tr("&16-bit activations"), tr("floa&t16")};
    for (int id = 0; id < std::ssize(precisions); ++id) {
        m_precisions->addButton(new QRadioButton(texts[id]), id);
        m_precisions->button(id)->setChecked(id == 0 || m_start.precision == precisions[id]);
        column->addWidget(m_precisions->button(id));
    }
    m_scheme = hintLabel();
    m_scheme->setObjectName("scheme");
    m_scheme->setAlignment(Qt::AlignTop);
    m_scheme->setMinimumHeight(2 * fontMetrics().height()); // So that little moves when the words change.
    column->addWidget(m_scheme);
    connect(m_precisions, &QButtonGroup::idClicked, this, &QuantizeDialog::followTarget);
    return holder;
}

QWidget* QuantizeDialog::makeBudget() {
    m_hasBudget = new QCheckBox(tr("&Reach an SQNR of"));
    m_hasBudget->setChecked(m_start.minSqnr.has_value());
    m_budget = new QDoubleSpinBox;
    m_budget->setAccessibleName(tr("Error budget"));
    m_budget->setRange(1, 120);
    m_budget->setDecimals(1);
    m_budget->setSuffix(" dB");
    m_budget->setValue(m_start.minSqnr.value_or(usualBudget));
    connect(m_hasBudget, &QCheckBox::toggled, this, &QuantizeDialog::updateEnabled);
    auto* holder = new QWidget;
    auto* grid = new QGridLayout(holder);
    grid->setContentsMargins({});
    grid->addWidget(m_hasBudget, 0, 0);
    grid->addWidget(m_budget, 0, 1);
    grid->setColumnStretch(2, 1);
    grid->addWidget(hintLabel(tr("The fewest layers stay in higher precision for every output to reach it.")), 1, 0, 1,
                    3);
    return holder;
}

QWidget* QuantizeDialog::makeTestData() {
    m_testPath = new QLineEdit(m_start.testPath);
    m_testPath->setAccessibleName(tr("Data to test on"));
    m_testPath->setPlaceholderText(tr("Some samples are held out"));
    m_testPath->setClearButtonEnabled(true);
    acceptFileDrops(m_testPath, [this](const QStringList& paths) { m_testPath->setText(paths.front()); });
    auto* browse = new QPushButton(tr("Folder…"));
    browse->setAccessibleName(tr("Choose a folder to test on"));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString folder = askForFolder(this, tr("Data to Test On")); !folder.isEmpty())
            m_testPath->setText(folder);
    });
    auto* holder = new QWidget;
    auto* row = new QHBoxLayout(holder);
    row->setContentsMargins({});
    row->addWidget(m_testPath, 1);
    row->addWidget(browse);
    return holder;
}

QWidget* QuantizeDialog::makeButtons() {
    auto* buttons = new QDialogButtonBox;
    m_quantize = buttons->addButton(tr("&Quantize"), QDialogButtonBox::AcceptRole);
    buttons->addButton(QDialogButtonBox::Cancel)->setAutoDefault(false);
    m_quantize->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &QuantizeDialog::start);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    return buttons;
}

void QuantizeDialog::listTargets() {
    m_targets = knownTargets();
    // The one at hand may be an older release, or a profile from a file.
    const auto known = std::ranges::find(m_targets, m_start.target.id, &Target::id);
    *(known == m_targets.end() ? m_targets.emplace(known) : known) = m_start.target;
    std::erase_if(m_targets, [](const Target& each) { return each.schemes.empty(); });
    for (const Target& each : m_targets)
        m_target->addItem(printable(each.name), each.id);
    m_target->setCurrentIndex(std::max(m_target->findData(m_start.target.id), 0));
    if (m_start.target.schemes.empty()) {
        m_messages->say(MessageBar::Tone::Warning,
                        fill(tr("No way to quantize for %1 is known. Choose one of the targets that have one."),
                             m_start.target.name));
    }
    connect(m_target, &QComboBox::currentIndexChanged, this, &QuantizeDialog::followTarget);
    followTarget();
}

const Target& QuantizeDialog::target() const {
    return m_targets[m_target->currentIndex()];
}

QString QuantizeDialog::precision() const {
    return precisions[m_precisions->checkedId()];
}

void QuantizeDialog::followTarget() {
    for (int id = 0; id < std::ssize(precisions); ++id) {
        QAbstractButton* button = m_precisions->button(id);
        button->setEnabled(schemeOf(target(), precisions[id]) != nullptr);
        button->setToolTip(button->isEnabled() ? QString() : plainToolTip(tr("This target does not take it.")));
        if (button->isEnabled() && !schemeOf(target(), precision()))
            button->setChecked(true);
    }
    m_scheme->setText(fill(tr("It takes %1."), schemeText(*schemeOf(target(), precision()))));
    updateEnabled();
}

void QuantizeDialog::updateEnabled() {
    const bool needsNoData = precision() == quantize::float16Precision && !m_data->hasPath();
    m_data->setEnabled(!m_job.isRunning());
    m_choices->setEnabled(!m_job.isRunning());
    m_quantize->setVisible(!m_job.isRunning());
    m_budget->setEnabled(m_hasBudget->isChecked());
    m_quantize->setEnabled(!m_job.isRunning() && (m_data->isReady() || needsNoData));
}

QuantizeRequest QuantizeDialog::request() const {
    QuantizeRequest chosen = m_start;
    chosen.target = target();
    chosen.precision = precision();
    chosen.data = m_data->options();
    chosen.testPath = m_testPath->text().trimmed();
    chosen.minSqnr = m_hasBudget->isChecked() ? std::optional(m_budget->value()) : std::nullopt;
    chosen.keptNodes = m_keepsEarlier->isChecked() ? m_start.keptNodes : QStringList();
    if (m_keepsSelected->isChecked())
        chosen.keptNodes += m_selected;
    return chosen;
}

void QuantizeDialog::start() {
    m_messages->hide();
    m_data->remember();
    m_job.start(
        [document = m_document, chosen = request()](const Progress& progress) {
            return freedInBackground(
                std::make_shared<const QuantizedModel>(quantizeDocument(document, chosen, progress)));
        },
        [this](const std::shared_ptr<const QuantizedModel>& quantization) {
            if (!quantization->quantized) {
                m_messages->say(MessageBar::Tone::Failure, quantization->failure);
                return;
            }
            emit quantized(quantization);
            accept();
        });
}

void QuantizeDialog::done(int result) {
    m_job.cancel();
    QDialog::done(result);
}

} // namespace opscope
