// The tab of a Python script: the preview of its upgrade, and the buttons that save it and its report.
#include "base/text.h"
#include "jobs/outputs.h"
#include "report/formats.h"
#include "ui/common/files.h"
#include "ui/common/job.h"
#include "ui/common/markup.h"
#include "ui/common/row_table.h"
#include "ui/migrate/script_diff.h"
#include "ui/window/workspace.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QSplitter>
#include <QTableView>

namespace opscope {
namespace {

using SharedUpgrade = std::shared_ptr<const ScriptUpgrade>;

QString scriptFilter() {
    return Text::tr("Python scripts (*.py *.pyw)");
}

QString notebookFilter() {
    return Text::tr("Jupyter notebooks (*.ipynb)");
}

/// What needs a person comes first.
class ChangesModel : public QAbstractTableModel {
public:
    ChangesModel(const std::vector<Change>& changes, const ScriptDiffModel& lines, QObject* parent)
        : QAbstractTableModel(parent), m_lines(lines) {
        std::ranges::copy_if(changes, std::back_inserter(m_changes), &Change::needsPerson);
        std::ranges::remove_copy_if(changes, std::back_inserter(m_changes), &Change::needsPerson);
    }

    int lineOf(int row) const { return m_lines.rowOf(m_changes[row]); }
    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : std::ssize(m_changes); }
    int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : m_titles.size(); }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
            return {};
        const Change& change = m_changes[index.row()];
        const QString outcome = change.needsPerson()
                                    ? fill(Text::tr("Needs a person: %1"), QString(change.attention).remove('`'))
                                    : change.after;
        const QStringList cells = {m_lines.placeOf(lineOf(index.row())), change.rule, change.before, outcome};
        const QString text = cells[index.column()].simplified();
        return role == Qt::DisplayRole ? text : plainToolTip(text);
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_titles.value(section) : QVariant();
    }

private:
    const ScriptDiffModel& m_lines;
    QStringList m_titles = {Text::tr("Line"), Text::tr("Rule"), Text::tr("Before"), Text::tr("After")};
    std::vector<Change> m_changes;
};

/// Choosing a change shows its line in `diff`.
QTableView* makeChangesView(const ScriptUpgrade& upgrade, QTableView* diff) {
    auto* view = new QTableView;
    auto* model = new ChangesModel(upgrade.changes, static_cast<const ScriptDiffModel&>(*diff->model()), view);
    view->setAccessibleName(Text::tr("Changes to the script"));
    setUpRowTable(*view);
    view->setSelectionMode(QTableView::SingleSelection);
    view->setModel(model);
    view->resizeColumnsToContents();
    view->setColumnWidth(2, std::min(view->columnWidth(2), 50 * view->fontMetrics().averageCharWidth()));
    view->horizontalHeader()->setStretchLastSection(true);
    QObject::connect(view->selectionModel(), &QItemSelectionModel::currentRowChanged, diff,
                     [model, diff](const QModelIndex& current) {
                         if (!current.isValid())
                             return;
                         diff->selectRow(model->lineOf(current.row()));
                         diff->scrollTo(diff->currentIndex(), QTableView::PositionAtCenter);
                     });
    return view;
}

void saveUpgraded(Workspace& workspace, const SharedUpgrade& upgrade) {
    const QString path = askWhereToSave(&workspace, Text::tr("Save Upgraded Script"),
                                        pathBeside(upgrade->path, upgrade->isNotebook ? "_tf1.ipynb" : "_tf1.py"),
                                        {upgrade->isNotebook ? notebookFilter() : scriptFilter()});
    if (path.isEmpty())
        return;
    workspace.saveInBackground(path, [upgrade, path](const Progress&) {
        saveScript(*upgrade, path);
        return QStringList(report::changeCountText(upgrade->changes));
    });
}

void exportChanges(Workspace& workspace, const SharedUpgrade& upgrade) {
    const QStringList filters = reportFilters(report::resultFormats());
    const QString path =
        askWhereToSave(&workspace, Text::tr("Export Report"), pathBeside(upgrade->path, "-changes.html"), filters);
    if (path.isEmpty())
        return;
    workspace.saveInBackground(path, [upgrade, path](const Progress&) {
        OutputTransaction output = beginOutput();
        output.addInput(upgrade->path);
        report::saveChangeReport(scriptReport(*upgrade), path, std::move(output));
        return QStringList();
    });
}

QLayout* makeBar(Workspace& workspace, const SharedUpgrade& upgrade) {
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(10, 6, 10, 6);
    bar->setSpacing(8);
    bar->addWidget(plainLabel(upgrade->changes.empty() ? Text::tr("Nothing here needs upgrading to TensorFlow 1.0.")
                                                       : fill(Text::tr("Preview for TensorFlow 1.0. %1"),
                                                              report::changeCountText(upgrade->changes))),
                   1);
    const auto addButton = [&](const QString& text, void (*act)(Workspace&, const SharedUpgrade&)) {
        auto* button = new QPushButton(text);
        QObject::connect(button, &QPushButton::clicked, &workspace,
                         [&workspace, upgrade, act] { act(workspace, upgrade); });
        bar->addWidget(button);
        return button;
    };
    addButton(Text::tr("Export Changes…"), exportChanges);
    addButton(Text::tr("Save Upgraded Script…"), saveUpgraded)->setEnabled(upgrade->upgraded != upgrade->original);
    return bar;
}

QWidget* makePage(Workspace& workspace, const SharedUpgrade& upgrade) {
    QTableView* diff = makeScriptDiffView(*upgrade);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(diff);
    if (!upgrade->changes.empty())
        splitter->addWidget(makeChangesView(*upgrade, diff));
    splitter->setSizes({700, 300});

    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(makeBar(workspace, upgrade));
    layout->addWidget(splitter, 1);
    return page;
}

void openScript(Workspace& workspace, const QString& path) {
    auto* job = new Job(&workspace);
    QObject::connect(job, &Job::failed, &workspace, &Workspace::fail);
    job->start(
        [path](const Progress& progress) { return std::make_shared<ScriptUpgrade>(upgradeScript(path, progress)); },
        [&workspace](const SharedUpgrade& upgrade) {
            QWidget* page = makePage(workspace, upgrade);
            page->setWindowFilePath(QFileInfo(upgrade->path).absoluteFilePath());
            workspace.addPage(page, QFileInfo(upgrade->path).fileName());
        });
    QObject::connect(job, &Job::runningChanged, job, &QObject::deleteLater);
}

} // namespace

void addScriptUpgrade(Features& features) {
    features.files.push_back({.filter = Text::tr("Python scripts and notebooks (*.py *.pyw *.ipynb)"),
                              .accepts = isScriptPath,
                              .open = openScript});
}

} // namespace opscope
