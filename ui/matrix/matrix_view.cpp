// The Opset matrix tab: the table with its filters, and below it the chosen cell's verdict, nodes and schema.
#include "base/text.h"
#include "jobs/outputs.h"
#include "onnx/contrib_facts.h"
#include "ops/schema/catalogue.h"
#include "render/theme.h"
#include "report/formats.h"
#include "report/matrix_writers.h"
#include "targets/dialect.h"
#include "targets/profile/profile.h"
#include "ui/common/files.h"
#include "ui/common/markup.h"
#include "ui/common/row_table.h"
#include "ui/inspector/sheet.h"
#include "ui/matrix/matrix_model.h"
#include "ui/schemas/schema_page.h"
#include "ui/session/model_session.h"
#include "ui/window/workspace.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QPushButton>
#include <QSplitter>
#include <QTableView>
#include <QVBoxLayout>

#include <set>
#include <utility>

namespace opscope {
namespace {

using State = MatrixCell::State;

const Tint& tintOf(State state, const Theme& theme) {
    if (state == State::Partial || state == State::Unsupported)
        return theme.of(state == State::Partial ? Status::Partial : Status::Unsupported);
    return state == State::Supported ? theme.of(Status::Supported) : theme.quiet;
}

/// Colours a cell by its state, and draws a rule on each side of the model's opset.
class CellDelegate : public PrintableDelegate {
public:
    explicit CellDelegate(MatrixModel* model) : PrintableDelegate(model), m_model(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        PrintableDelegate::paint(painter, option, index);
        if (m_model->isModelsColumn(index.column())) {
            for (const int left : {option.rect.left(), option.rect.right() - 1})
                painter->fillRect(left, option.rect.top(), 2, option.rect.height() + 1,
                                  themeFor(option.palette).selection);
        }
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        PrintableDelegate::initStyleOption(option, index);
        const State state = m_model->cellAt(index).state;
        const Theme& theme = themeFor(option->palette);
        if (state == State::NotDefined || state == State::Deprecated) {
            option->palette.setColor(QPalette::Text, theme.faintText);
        } else {
            // Only a wash of the colour: whole rows of the full one would glare.
            QColor wash = tintOf(state, theme).strong;
            wash.setAlpha(state == State::Supported ? 40 : 85);
            option->backgroundBrush = wash;
        }
        option->textElideMode = Qt::ElideNone;
    }

private:
    const MatrixModel* m_model;
};

class MatrixView : public QWidget {
public:
    /// Without a session, it shows the target that it is told of.
    explicit MatrixView(ModelSession* session)
        : m_session(session), m_model(new MatrixModel(this)), m_text(new QLineEdit), m_domain(new QComboBox),
          m_state(new QComboBox), m_onlyUsed(new QCheckBox(Text::tr("This model's"))),
          m_contrib(new QCheckBox(Text::tr("Contrib operators"))), m_table(new QTableView), m_total(plainLabel()),
          m_page(new SchemaPage) {
        setUpTable();
        auto* splitter = new QSplitter(Qt::Vertical);
        splitter->addWidget(m_table);
        splitter->addWidget(m_page);
        splitter->setSizes({2000, 1000});
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addLayout(makeFilterRow());
        m_total->setContentsMargins(8, 0, 8, 6);
        m_total->setWordWrap(true);
        column->addWidget(m_total);
        column->addWidget(splitter, 1);
        setFocusProxy(m_table);

        connect(m_model, &MatrixModel::modelReset, this, &MatrixView::showRows);
        connect(m_table->selectionModel(), &QItemSelectionModel::currentChanged, this, &MatrixView::showCell);
        connect(m_table, &QTableView::activated, this, &MatrixView::showNodes);
        connect(m_page, &SchemaPage::linkFollowed, this, &MatrixView::showNodes);
        connect(&m_job, &Job::failed, m_total, &QLabel::setText);
        if (session) {
            connect(session, &ModelSession::assessmentChanged, this, [this] { setTarget(m_session->target()); });
            setTarget(session->target());
        }
    }

    void setTarget(const Target& target) {
        const std::shared_ptr<const Document> document = m_session ? m_session->document() : nullptr;
        if (document == m_document && target.id == m_target.id && target.profile == m_target.profile)
            return;
        m_document = document;
        const bool hadDialect = std::exchange(m_target, target).dialect != nullptr;
        if (hadDialect || target.dialect)
            listDomains();
        compute();
    }

private:
    /// Chooses the first.
    void listDomains() {
        const Dialect* dialect = m_target.dialect.get();
        std::set<std::string> domains(contribDomains().begin(), contribDomains().end());
        for (const OperatorSchema* schema : allSchemas())
            domains.insert(schema->domain);
        if (dialect && !dialect->takesAllThatIsWritten)
            domains.clear();
        m_domain->clear();
        if (dialect)
            m_domain->addItem(toText(dialect->profile->dialect), toText(dialect->profile->dialect));
        for (const std::string& domain : domains)
            m_domain->addItem(domainText(domain), toText(domain));
    }

    void compute() {
        m_model->setMatrix({}); // Its nodes may be those of another document.
        m_job.start(
            [target = m_target, document = m_document, set = m_set](const Progress& progress) {
                Matrix matrix = makeMatrix(target, 0, set);
                if (document)
                    markModel(matrix, *document, progress);
                return matrix;
            },
            [this](Matrix matrix) { m_model->setMatrix(std::move(matrix)); });
    }

    void setUpTable() {
        m_table->setAccessibleName(Text::tr("Opset matrix"));
        m_table->setModel(m_model);
        m_table->setItemDelegate(new CellDelegate(m_model));
        m_table->setFrameShape(QFrame::NoFrame);
        m_table->setSelectionMode(QTableView::SingleSelection);
        m_table->setTabKeyNavigation(false);
        m_table->setCornerButtonEnabled(false);
        m_table->setHorizontalScrollMode(QTableView::ScrollPerPixel);
        for (QHeaderView* header : {m_table->horizontalHeader(), m_table->verticalHeader()}) {
            header->setSectionResizeMode(QHeaderView::Fixed);
            header->setMinimumSectionSize(1);
            header->setHighlightSections(false);
        }
        m_table->horizontalHeader()->setDefaultSectionSize(fontMetrics().horizontalAdvance("00000"));
        m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 9);
    }

    QLayout* makeFilterRow() {
        m_text->setAccessibleName(Text::tr("Filter the operators"));
        m_text->setPlaceholderText(Text::tr("Filter"));
        m_text->setClearButtonEnabled(true);
        m_text->setAcceptDrops(false);
        m_domain->setAccessibleName(Text::tr("Domain"));
        listDomains();
        m_state->setAccessibleName(Text::tr("Verdict"));
        m_state->addItem(Text::tr("any verdict"));
        for (const State state :
             {State::Supported, State::Partial, State::Unsupported, State::Deprecated, State::NotDefined})
            m_state->addItem(stateText(state), static_cast<int>(state));
        m_onlyUsed->setToolTip(Text::tr("Only the operators that the model has"));
        m_onlyUsed->setEnabled(m_session);
        m_contrib->setToolTip(Text::tr("Also the operators that ONNX Runtime adds to this domain"));
        auto* save = new QPushButton(Text::tr("Export…"));

        connect(m_text, &QLineEdit::textChanged, this, &MatrixView::applyFilter);
        connect(m_domain, &QComboBox::currentIndexChanged, this, &MatrixView::applyFilter);
        connect(m_state, &QComboBox::currentIndexChanged, this, &MatrixView::applyFilter);
        connect(m_onlyUsed, &QCheckBox::toggled, this, &MatrixView::applyFilter);
        connect(m_contrib, &QCheckBox::toggled, this, &MatrixView::applyFilter);
        connect(save, &QPushButton::clicked, this, &MatrixView::saveShown);
        auto* row = new QHBoxLayout;
        row->setContentsMargins(8, 6, 8, 6);
        row->setSpacing(8);
        row->addWidget(m_text, 1);
        for (QWidget* each : std::initializer_list<QWidget*>{m_domain, m_state, m_onlyUsed, m_contrib, save})
            row->addWidget(each);
        return row;
    }

    void applyFilter() {
        const QVariant state = m_state->currentData();
        const std::string domain = m_domain->currentData().toString().toStdString();
        m_contrib->setEnabled(domain.empty());
        const bool hasContrib = domain.empty() ? m_contrib->isChecked() : !newestOpsets().contains(domain);
        if (const SchemaSet set = hasContrib ? SchemaSet::WithContrib : SchemaSet::Onnx;
            std::exchange(m_set, set) != set)
            compute();
        m_model->setFilter({m_text->text(), domain,
                            state.isValid() ? std::optional(static_cast<State>(state.toInt())) : std::nullopt,
                            m_onlyUsed->isChecked()});
    }

    void showRows() {
        const MatrixTotal total = m_model->total();
        m_total->setText(m_model->columnCount() == 0 ? Text::tr("Working…")
                         : total.defined == 0        ? Text::tr("The model has no operator of this domain.")
                                                     : fill("%1: %2", m_target.name, totalText(total)));
        m_total->setToolTip(plainToolTip(evidenceText(m_target)));
        m_table->scrollTo(m_model->index(0, static_cast<int>(total.opset) - 1), QTableView::PositionAtCenter);
        showCell({});
    }

    void showCell(const QModelIndex& index) {
        if (!index.isValid()) {
            m_page->showSchema(nullptr, [this](Sheet& sheet) {
                const bool isDialect = m_model->shown().isDialect(m_domain->currentData().toString().toStdString());
                sheet.paragraph(sheet.faint(cellLegend(isDialect)));
                if (m_session && !isDialect)
                    sheet.paragraph(sheet.faint(Text::tr("The outlined column is the model's opset.")));
                sheet.paragraph(sheet.faint(Text::tr("Choose a cell to read its limits and its schema.")));
            });
            return;
        }
        const MatrixRow& row = m_model->shown().rows[index.row()];
        const auto preface = [this, state = m_model->cellAt(index).state, nodes = row.nodes.size(),
                              words = index.data(Qt::AccessibleTextRole).toString()](Sheet& sheet) {
            const Tint& tint = tintOf(state, themeFor(palette()));
            sheet.box(messageHtml(words), tint.fill.name(), tint.text.name());
            if (nodes > 0)
                sheet.paragraph(
                    fill("<a href='nodes'>%1</a>", fill(Text::tr("Show its nodes in the graph (%1)"), nodes)));
        };
        const bool isDefined = m_model->cellAt(index).state != State::NotDefined;
        m_page->showSchema(isDefined ? findSchema(row.domain, row.op, index.column() + 1) : nullptr, preface);
    }

    void showNodes() {
        const QModelIndex index = m_table->currentIndex();
        if (m_session && index.isValid() && !m_model->shown().rows[index.row()].nodes.empty())
            m_session->showInGraph({m_model->shown().rows[index.row()].nodes});
    }

    void saveShown() {
        const Matrix shown = m_model->shown();
        QStringList filters;
        for (const QString& format : report::matrixFormats())
            filters << report::fileFilter(format);
        const QString path = askWhereToSave(this, Text::tr("Export the Matrix"), m_target.id + "-matrix.md", filters);
        if (path.isEmpty())
            return;
        window()->findChild<Workspace*>()->saveInBackground(
            path, [shown, path, target = m_target, document = m_document](const Progress&) {
                OutputTransaction output = document ? beginOutput(*document) : beginOutput();
                addInputs(output, target);
                const QString format = report::formatOfPath(path, report::matrixFormats());
                output.write({path, format}, report::writeMatrix(shown, format));
                output.commit();
                return QStringList();
            });
    }

    ModelSession* m_session;
    std::shared_ptr<const Document> m_document;
    Target m_target;
    SchemaSet m_set = SchemaSet::Onnx;
    MatrixModel* m_model;
    QLineEdit* m_text;
    QComboBox* m_domain;
    QComboBox* m_state;
    QCheckBox* m_onlyUsed;
    QCheckBox* m_contrib;
    QTableView* m_table;
    QLabel* m_total;
    SchemaPage* m_page;
    Job m_job;
};

void openMatrixPage(Workspace& workspace) {
    auto* view = new MatrixView(nullptr);
    view->setTarget(workspace.target());
    QObject::connect(&workspace, &Workspace::targetChanged, view,
                     [view, &workspace] { view->setTarget(workspace.target()); });
    workspace.addPage(view, Text::tr("Opset matrix"));
}

} // namespace

void addMatrixView(Features& features) {
    features.views.push_back(
        {Text::tr("Opset matrix"), [](ModelSession& session) { return new MatrixView(&session); }});
    features.commands.push_back({.text = Text::tr("Opset &Matrix"),
                                 .menu = CommandFeature::Menu::Tools,
                                 .needs = CommandFeature::Needs::Nothing,
                                 .run = openMatrixPage});
}

} // namespace opscope
