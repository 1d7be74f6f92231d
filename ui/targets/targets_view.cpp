// The Targets tab: the model against every target, and below it what the chosen row's answer is made of.
#include "base/error.h"
#include "formats/known_targets.h"
#include "jobs/exports.h"
#include "jobs/open.h"
#include "render/theme.h"
#include "report/formats.h"
#include "targets/cost_text.h"
#include "ui/common/files.h"
#include "ui/common/markup.h"
#include "ui/common/row_table.h"
#include "ui/inspector/sheet.h"
#include "ui/session/model_session.h"
#include "ui/targets/targets_model.h"
#include "ui/window/workspace.h"

#include <QEvent>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QScrollBar>
#include <QSortFilterProxyModel>
#include <QSplitter>
#include <QTableView>
#include <QTextBrowser>
#include <QVBoxLayout>

namespace opscope {
namespace {

QString link(const char* kind, int64_t place, const QString& text) {
    return fill("<a href='%1/%2' style='text-decoration:none'>%3</a>", kind, place, Sheet::plain(text));
}

QString amountHtml(const Amount& amount, NumberWording wording) {
    return Sheet::plain(amountText(amount, wording, 2));
}

void describeTarget(Sheet& sheet, const TargetComparison& comparison, int row, const Theme& theme) {
    const Assessment& assessment = comparison.assessments[row];
    const Target& target = assessment.target;
    sheet.title(target.name, summaryText(*comparison.document, assessment));
    sheet.paragraph(Sheet::plain(evidenceText(target)));
    if (comparison.document->totalCost.macs.isOpen())
        sheet.paragraph(sheet.faint(assumptionText(*comparison.document)));
    if (const QString oldest = oldestReleaseText(comparison.oldestReleases[row]); !oldest.isEmpty())
        sheet.paragraph(Sheet::plain(oldest));
    const Tint& tint = theme.of(Status::Unsupported);
    for (const Problem& problem : assessment.problems)
        sheet.box(messageHtml(problem.text()), tint.fill.name(), tint.text.name());

    sheet.heading(Text::tr("What fixing each operator would gain"));
    const std::vector<Gain>& gains = comparison.gains[row];
    sheet.rows(std::ssize(gains), [&](int64_t place) {
        const Gain& gain = gains[place];
        sheet.row(toText(gain.op),
                  fill(Text::tr("%1, MACs: %2, partitions: %3 → %4"),
                       link("gain", place, fill(Text::tr("nodes: %1"), gain.nodes)), amountHtml(gain.macs, countText),
                       assessment.partitions.size(), gain.partitionsAfter));
    });
    sheet.heading(Text::tr("Source"));
    sheet.row(Text::tr("Id"), Sheet::plain(target.id));
    sheet.row(Text::tr("Source"), Sheet::plain(target.source));
    sheet.row(Text::tr("Version"), Sheet::plain(target.version));
    sheet.row(Text::tr("Date"), Sheet::plain(target.date));
    sheet.row(Text::tr("Credit"), Sheet::plain(target.credit));

    sheet.heading(Text::tr("Partitions"));
    const std::vector<PartitionCost>& costs = comparison.costs[row];
    sheet.rows(std::ssize(costs), [&](int64_t place) {
        const PartitionCost& cost = costs[place];
        sheet.row(fill(Text::tr("Partition %1"), place + 1),
                  fill(Text::tr("%1, MACs: %2, in: %3, out: %4"),
                       link("partition", place, fill(Text::tr("nodes: %1"), cost.nodes)),
                       amountHtml(cost.macs, countText), amountHtml(cost.in.bytes, bytesText),
                       amountHtml(cost.out.bytes, bytesText)));
    });
}

/// The nodes that a link of describeTarget() stands for.
GraphSelection nodesAt(const QString& address, const TargetComparison& comparison, int row) {
    const Assessment& assessment = comparison.assessments[row];
    const int place = address.section('/', 1).toInt();
    GraphSelection selection;
    if (address.startsWith("partition")) {
        for (const NodeId node : assessment.partitions.at(place))
            selection.nodes.push_back({mainGraph, node});
        return selection;
    }
    const std::vector<Node>& nodes = comparison.document->source->main().nodes;
    for (NodeRef ref{mainGraph, 0}; ref.node < std::ssize(nodes); ++ref.node) {
        if (assessment.verdicts[ref].blocks() && nodes[ref.node].op == comparison.gains[row].at(place).op)
            selection.nodes.push_back(ref);
    }
    return selection;
}

void useProfile(Workspace& workspace, const QString& path) {
    try {
        workspace.setTarget(findTarget(path));
    } catch (const Error& error) {
        workspace.fail(error.message());
    }
}

void askForProfile(Workspace& workspace) {
    const QString path = QFileDialog::getOpenFileName(&workspace, Text::tr("Open a Target Profile"), {},
                                                      Text::tr("Target profiles (*.json)"));
    if (!path.isEmpty())
        useProfile(workspace, path);
}

class TargetsView : public QWidget {
public:
    explicit TargetsView(ModelSession& session)
        : m_session(session), m_model(new TargetsModel(this)), m_sorted(new QSortFilterProxyModel(this)),
          m_table(new QTableView), m_hint(hintLabel()), m_page(new QTextBrowser) {
        setUpTable();
        m_page->setAccessibleName(Text::tr("About the target"));
        m_page->setFrameShape(QFrame::NoFrame);
        m_page->setOpenLinks(false);
        m_page->setAcceptDrops(false);
        m_page->document()->setDocumentMargin(12);
        auto* splitter = new QSplitter(Qt::Vertical);
        splitter->addWidget(m_table);
        splitter->addWidget(m_page);
        splitter->setSizes({3000, 2000});
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addLayout(makeButtonRow());
        column->addWidget(splitter, 1);
        setFocusProxy(m_table);

        connect(&session, &ModelSession::assessmentChanged, this, &TargetsView::refresh);
        connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &TargetsView::showRow);
        connect(m_table, &QTableView::activated, this, &TargetsView::useRow);
        connect(m_page, &QTextBrowser::anchorClicked, this, [this](const QUrl& url) {
            const GraphSelection selection = nodesAt(url.toString(), *m_model->comparison(), row());
            useRow(); // The graph's colours then explain the selection.
            m_session.showInGraph(selection);
        });
        connect(&m_job, &Job::failed, m_hint, &QLabel::setText);
    }

protected:
    void showEvent(QShowEvent* event) override {
        QWidget::showEvent(event);
        refresh();
    }

    void changeEvent(QEvent* event) override {
        if (event->type() == QEvent::PaletteChange)
            showRow();
        QWidget::changeEvent(event);
    }

private:
    void setUpTable() {
        m_sorted->setSourceModel(m_model);
        m_sorted->setSortRole(TargetsModel::sortRole);
        m_table->setAccessibleName(Text::tr("Targets"));
        m_table->setModel(m_sorted);
        setUpRowTable(*m_table);
        m_table->setSelectionMode(QTableView::SingleSelection);
        m_table->sortByColumn(TargetsModel::Name, Qt::AscendingOrder);
        m_table->setSortingEnabled(true);
        m_table->horizontalHeader()->setStretchLastSection(true);
    }

    QLayout* makeButtonRow() {
        auto* buttons = new QHBoxLayout;
        buttons->setContentsMargins(8, 6, 8, 6);
        buttons->setSpacing(8);
        buttons->addWidget(m_hint, 1);
        const auto add = [&](const QString& text, auto act) {
            auto* button = new QPushButton(text);
            connect(button, &QPushButton::clicked, this, act);
            buttons->addWidget(button);
        };
        add(Text::tr("Use This Target"), [this] { useRow(); });
        add(Text::tr("Open a Profile…"), [this] { askForProfile(*window()->findChild<Workspace*>()); });
        add(Text::tr("Export…"), [this] { saveReport(); });
        return buttons;
    }

    int row() const { return m_sorted->mapToSource(m_table->currentIndex()).row(); }

    /// Judging against every target is left until someone looks.
    void refresh() {
        const Target& chosen = m_session.target();
        m_model->setChosenTarget(chosen.id);
        const auto isChosen = [&](const Target& each) {
            return each.id == chosen.id && each.profile == chosen.profile;
        };
        const std::shared_ptr<const Document> opened = withBatchOne(m_session.document());
        const std::shared_ptr<const Assessment>& shown = m_session.assessment();
        const std::shared_ptr<const Assessment> asked = shown && shown->contrast ? shown : nullptr;
        if (!isVisible() ||
            (m_document.lock() == opened && m_asked == asked && std::ranges::any_of(m_targets, isChosen)))
            return;
        m_document = opened;
        m_asked = asked;
        m_targets = knownTargets();
        if (std::ranges::none_of(m_targets, isChosen))
            m_targets.push_back(chosen);
        take(nullptr);
        m_job.start(
            [document = m_session.document(), targets = m_targets, asked,
             options = m_session.choices().convert](const Progress& progress) {
                return freedInBackground(std::make_shared<const TargetComparison>(
                    compareTargets(document, targets, options, progress, asked.get())));
            },
            [this](std::shared_ptr<const TargetComparison> comparison) { take(std::move(comparison)); });
    }

    void take(std::shared_ptr<const TargetComparison> comparison) {
        m_hint->setText(comparison ? fill(Text::tr("It runs on %1 of %2 targets."),
                                          std::ranges::count_if(comparison->assessments, &Assessment::passes),
                                          m_targets.size())
                                   : Text::tr("Judging…"));
        m_model->setComparison(std::move(comparison));
        for (int column = 0; column < TargetsModel::ColumnCount; ++column)
            m_table->resizeColumnToContents(column);
        // It may hold a whole sentence, which the page below repeats. The longest names give way to it.
        const auto room = [this] {
            // The scroll bar appears later.
            return m_table->contentsRect().width() - m_table->verticalScrollBar()->sizeHint().width() -
                   m_table->columnViewportPosition(TargetsModel::FixFirst);
        };
        const int least = 20 * fontMetrics().averageCharWidth();
        m_table->setColumnWidth(
            TargetsModel::Name,
            std::max(m_table->columnWidth(TargetsModel::Name) - std::max(least - room(), 0), least));
        const int widest =
            std::max(room() - m_table->horizontalHeader()->sectionSizeHint(TargetsModel::KnownBy), least);
        m_table->setColumnWidth(TargetsModel::FixFirst, std::min(m_table->columnWidth(TargetsModel::FixFirst), widest));
        const auto chosen = std::ranges::find(m_targets, m_session.target().id, &Target::id) - m_targets.begin();
        m_table->setCurrentIndex(m_sorted->mapFromSource(m_model->index(static_cast<int>(chosen), 0)));
        showRow();
    }

    void showRow() {
        Sheet sheet(palette());
        if (row() >= 0)
            describeTarget(sheet, *m_model->comparison(), row(), themeFor(palette()));
        m_page->setHtml(sheet.html());
    }

    void useRow() {
        if (row() >= 0)
            window()->findChild<Workspace*>()->setTarget(Target(m_targets[row()]));
    }

    void saveReport() {
        const std::shared_ptr<const TargetComparison> comparison = m_model->comparison();
        if (!comparison)
            return;
        const QStringList filters = reportFilters(report::supportFormats());
        const QString path = askWhereToSave(this, Text::tr("Export the Report on All Targets"),
                                            pathBeside(comparison->document->path, "-targets.html"), filters);
        if (path.isEmpty())
            return;
        window()->findChild<Workspace*>()->saveInBackground(path, [comparison, path](const Progress& progress) {
            exportReport(path, comparison->document, comparison->assessments, progress);
            return QStringList();
        });
    }

    ModelSession& m_session;
    std::weak_ptr<const Document> m_document; ///< The one that is judged or being judged.
    std::shared_ptr<const Assessment> m_asked;
    std::vector<Target> m_targets;
    TargetsModel* m_model;
    QSortFilterProxyModel* m_sorted;
    QTableView* m_table;
    QLabel* m_hint;
    QTextBrowser* m_page;
    Job m_job;
};

} // namespace

void addTargetsView(Features& features) {
    features.views.push_back({Text::tr("Targets"), [](ModelSession& session) { return new TargetsView(session); }});
    features.commands.push_back({.text = Text::tr("Open a Target &Profile…"),
                                 .menu = CommandFeature::Menu::Tools,
                                 .needs = CommandFeature::Needs::Nothing,
                                 .run = askForProfile});
}

} // namespace opscope
