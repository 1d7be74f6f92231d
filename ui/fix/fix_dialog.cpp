#include "ui/fix/fix_dialog.h"

#include "base/error.h"
#include "jobs/outputs.h"
#include "report/formats.h"
#include "ui/common/files.h"
#include "ui/common/markup.h"
#include "ui/common/message_bar.h"
#include "ui/common/row_table.h"
#include "ui/compare/compare_commands.h"
#include "ui/fix/changes_model.h"
#include "ui/session/model_session.h"
#include "ui/window/workspace.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QSpinBox>
#include <QSplitter>
#include <QTableView>

#include <algorithm>

namespace opscope {
namespace {

constexpr int idRole = Qt::UserRole;
constexpr int needsTargetRole = Qt::UserRole + 1;
constexpr int summaryRole = Qt::UserRole + 2;

QString countsText(const Document& opened, const FixPlan& plan) {
    if (!plan.fixed)
        return Text::tr("Some nodes have no translation to ONNX, so the model cannot be saved.");
    const auto counts = [](const Document& document, const std::optional<Assessment>& assessment) {
        return assessment ? summaryText(document, *assessment)
                          : fill(Text::tr("%1 nodes"), document.source->main().nodes.size());
    };
    return fill(Text::tr("Before: %1\nAfter: %2"), counts(opened, plan.before), counts(*plan.fixed, plan.after));
}

void saveAndOpen(Workspace& workspace, const std::shared_ptr<const FixPlan>& plan, const QString& path) {
    const SaveFixOptions options{.mayReplaceOriginal = true}; // The file dialog has asked.
    const MessageBar::Offer compare{Text::tr("Compare"), [&workspace, plan] { compareWithFix(workspace, plan); }};
    const Aftermath aftermath{[&workspace, path] { workspace.openModel(path, ModelChoices()); }, {compare}, {compare}};
    workspace.saveInBackground(
        path,
        [=](const Progress& progress) {
            const SavedFix saved = saveFix(*plan, path, options, progress);
            if (!saved.failure.isEmpty())
                throw Error("%1", saved.failure);
            QStringList notes(fill(Text::tr("Against the original: %1."), saved.verification.message));
            if (!saved.dataPath.isEmpty())
                notes << fill(Text::tr("Its weights are in %1."), saved.dataPath);
            return notes + saved.warnings;
        },
        aftermath);
}

void fixModelInFront(Workspace& workspace) {
    auto* dialog = new FixDialog(workspace.session()->document(), workspace.target(), &workspace);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &FixDialog::saveRequested, &workspace,
                     [&workspace](const std::shared_ptr<const FixPlan>& plan, const QString& path) {
                         saveAndOpen(workspace, plan, path);
                     });
    dialog->open();
}

} // namespace

FixDialog::FixDialog(std::shared_ptr<const Document> document, Target target, QWidget* parent)
    : QDialog(parent), m_document(std::move(document)), m_target(std::move(target)), m_messages(new MessageBar) {
    setWindowTitle(fill(tr("Fix %1"), QFileInfo(m_document->path).fileName()));
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(makeChoices());
    splitter->addWidget(makePreview());
    splitter->setSizes({340, 880});
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_messages);
    layout->addWidget(splitter, 1);
    layout->addWidget(makeButtons());
    resize(1220, 660);

    for (const Job* job : {&m_planning, &m_exporting}) {
        connect(job, &Job::runningChanged, this, &FixDialog::updateEnabled);
        connect(job, &Job::progressed, this, [this](const QString& stage) { m_status->setText(stage + "…"); });
        connect(job, &Job::failed, this,
                [this](const QString& message) { m_messages->say(MessageBar::Tone::Failure, message); });
    }
    plan();
}

QWidget* FixDialog::makeChoices() {
    m_forTarget = new QCheckBox(fill(tr("&Adapt it to %1"), withoutMnemonics(m_target.name)));
    m_forTarget->setChecked(true);
    m_opset = new QSpinBox;
    const auto [oldest, newest] = reachableOpsets();
    m_opset->setRange(oldest - 1, newest);
    m_opset->setSpecialValueText(tr("as needed"));
    m_opset->setKeyboardTracking(false);
    m_opset->setAccessibleName(tr("Opset"));
    m_rules = new QListWidget;
    m_rules->setAccessibleName(tr("Rules"));
    m_rules->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_rules->setWordWrap(true);
    for (const FixRule& rule : fixRules()) {
        auto* item = new QListWidgetItem(rule.summary, m_rules);
        item->setData(idRole, rule.id);
        item->setData(needsTargetRole, rule.needsTarget);
        item->setData(summaryRole, rule.summary);
        item->setToolTip(rule.id);
        item->setCheckState(Qt::Checked);
    }
    connect(m_forTarget, &QCheckBox::toggled, this, &FixDialog::plan);
    connect(m_opset, &QSpinBox::valueChanged, this, &FixDialog::plan);
    connect(m_rules, &QListWidget::itemChanged, this, &FixDialog::plan);

    auto* choices = new QWidget;
    auto* layout = new QFormLayout(choices);
    layout->setContentsMargins(0, 0, 6, 0);
    layout->addRow(m_forTarget);
    layout->addRow(tr("&Opset:"), m_opset);
    layout->addRow(m_rules);
    return choices;
}

QWidget* FixDialog::makePreview() {
    m_counts = plainLabel();
    m_counts->setObjectName("counts");
    m_counts->setWordWrap(true);
    m_status = hintLabel();
    m_changes = new ChangesModel(this);
    auto* table = new QTableView;
    table->setAccessibleName(tr("Changes"));
    table->setModel(m_changes);
    setUpRowTable(*table);
    table->setTextElideMode(Qt::ElideMiddle); // Names differ at their ends.
    table->setWordWrap(true);
    table->setVerticalScrollMode(QTableView::ScrollPerPixel);
    QHeaderView* header = table->horizontalHeader();
    header->setDefaultSectionSize(20 * fontMetrics().horizontalAdvance('0'));
    header->setSectionResizeMode(ChangesModel::Count, QHeaderView::ResizeToContents);
    header->setSectionResizeMode(ChangesModel::Rule, QHeaderView::ResizeToContents);
    header->setStretchLastSection(true);
    // Queued, so that the rows are measured once the columns have their widths.
    connect(header, &QHeaderView::sectionResized, table, &QTableView::resizeRowsToContents, Qt::QueuedConnection);
    connect(m_changes, &ChangesModel::modelReset, table, &QTableView::resizeRowsToContents, Qt::QueuedConnection);

    auto* preview = new QWidget;
    auto* layout = new QVBoxLayout(preview);
    layout->setContentsMargins(6, 0, 0, 0);
    layout->addWidget(m_counts);
    layout->addWidget(table, 1);
    layout->addWidget(m_status);
    return preview;
}

QWidget* FixDialog::makeButtons() {
    auto* buttons = new QDialogButtonBox;
    m_export = buttons->addButton(tr("&Export Report…"), QDialogButtonBox::ActionRole);
    m_save = buttons->addButton(tr("&Save and Open…"), QDialogButtonBox::AcceptRole);
    // Last, because Tab passes over a button that is older than the first one shown.
    buttons->addButton(QDialogButtonBox::Cancel);
    connect(m_export, &QPushButton::clicked, this, &FixDialog::exportReport);
    connect(m_save, &QPushButton::clicked, this, &FixDialog::save);
    connect(buttons, &QDialogButtonBox::rejected, this, &FixDialog::reject);
    return buttons;
}

FixRequest FixDialog::request() const {
    FixRequest chosen{.opset = m_opset->value() == m_opset->minimum() ? 0 : m_opset->value()};
    if (m_forTarget->isChecked())
        chosen.target = m_target;
    for (int row = 0; row < m_rules->count(); ++row) {
        if (m_rules->item(row)->checkState() != Qt::Checked)
            chosen.skippedRules << m_rules->item(row)->data(idRole).toString();
    }
    return chosen;
}

void FixDialog::plan() {
    m_plan.reset();
    m_messages->hide();
    for (int row = 0; row < m_rules->count(); ++row)
        m_rules->item(row)->setHidden(!m_forTarget->isChecked() && m_rules->item(row)->data(needsTargetRole).toBool());
    m_planning.start(
        [document = m_document, chosen = request()](const Progress& progress) {
            return freedInBackground(std::make_shared<const FixPlan>(planFix(document, chosen, progress)));
        },
        [this](std::shared_ptr<const FixPlan> made) {
            m_plan = std::move(made);
            showPlan();
        });
}

void FixDialog::showPlan() {
    m_counts->setText(countsText(*m_document, *m_plan));
    m_changes->setPlan(*m_plan);
    showRuleCounts();
}

/// A rule that has risen stays where it is, so that nothing moves from under the pointer that unticks it.
void FixDialog::showRuleCounts() {
    QHash<QString, int> uses;
    for (const Change& change : m_plan->changes)
        uses[change.rule] += change.needsPerson() ? 0 : 1;
    const auto countOf = [&](const QListWidgetItem* item) { return uses.value(item->data(idRole).toString()); };
    const QSignalBlocker noReplanning(m_rules);
    std::vector<QListWidgetItem*> rising;
    for (int row = 0; row < m_rules->count(); ++row) {
        QListWidgetItem* item = m_rules->item(row);
        const int count = countOf(item);
        const QString summary = item->data(summaryRole).toString();
        QFont font = m_rules->font();
        font.setBold(count > 0);
        item->setFont(font);
        item->setText(count > 0 ? fill("%1 (%2)", summary, count) : summary);
        if (count > 0 && row >= m_raisedRules)
            rising.push_back(item);
    }
    // What the target needs matters more than what only tidies.
    std::ranges::stable_sort(rising, std::greater(), [&](const QListWidgetItem* item) {
        return std::pair(item->data(needsTargetRole).toBool(), countOf(item));
    });
    for (const QListWidgetItem* item : rising)
        m_rules->insertItem(m_raisedRules++, m_rules->takeItem(m_rules->row(item)));
}

void FixDialog::updateEnabled() {
    const bool isReady = m_plan && !m_exporting.isRunning();
    m_export->setEnabled(isReady);
    m_save->setEnabled(isReady && m_plan->fixed && m_plan->breakage.isEmpty());
    if (!m_planning.isRunning() && !m_exporting.isRunning())
        m_status->setText(m_plan ? report::changeCountText(m_plan->changes) : QString());
}

void FixDialog::exportReport() {
    const QStringList filters = reportFilters(report::resultFormats());
    const QString path =
        askWhereToSave(this, tr("Export Report"), pathBeside(m_document->path, "-changes.html"), filters);
    if (path.isEmpty())
        return;
    m_exporting.run(
        [made = m_plan, target = m_target, path](const Progress&) {
            OutputTransaction output = beginOutput(*made->original);
            addInputs(output, target);
            report::saveChangeReport(fixReport(*made), path, std::move(output));
        },
        [this, path] { m_messages->say(MessageBar::Tone::Note, fill(tr("Saved %1."), path)); });
}

void FixDialog::save() {
    const QString path = askWhereToSave(this, tr("Save the Fixed Model"), pathBeside(m_document->path, "-fixed.onnx"),
                                        {tr("ONNX model (*.onnx)")});
    if (path.isEmpty())
        return;
    emit saveRequested(m_plan, path);
    accept();
}

void addFixCommand(Features& features) {
    features.commands.push_back(
        {.text = Text::tr("Fi&x…"), .shortcut = Qt::CTRL | Qt::Key_M, .icon = "fix", .run = fixModelInFront});
}

} // namespace opscope
