#include "ui/problems/problems_panel.h"

#include "base/printable.h"
#include "base/text.h"
#include "targets/ask/contrast.h"
#include "ui/common/markup.h"
#include "ui/common/row_table.h"
#include "ui/edit/remedy_buttons.h"
#include "ui/window/workspace.h"

#include <QAbstractTextDocumentLayout>
#include <QLabel>
#include <QPainter>
#include <QResizeEvent>
#include <QScopedValueRollback>
#include <QTextDocument>
#include <QTreeView>
#include <QVBoxLayout>

namespace opscope {
namespace {

constexpr int padding = 6;
constexpr int iconSide = 16;
constexpr int textLeft = iconSide + padding;
/// Scrolling by pixels measures every row, which takes too long for more than this many.
constexpr int maxSmoothRows = 200;

/// Wraps a cause's heading, reason and remedy to the width of the tree. Its buttons are an editor that stays open.
class CauseDelegate : public PrintableDelegate {
public:
    using ButtonMaker = std::function<QWidget*(const QModelIndex& cause, QWidget* parent)>;

    CauseDelegate(QTreeView* tree, ButtonMaker makeButtons)
        : PrintableDelegate(tree), m_tree(tree), m_makeButtons(std::move(makeButtons)) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (index.parent().isValid())
            return {0, option.fontMetrics.height() + padding};
        const QWidget* buttons = m_tree->indexWidget(index);
        return {0, qRound(textOf(option, index)->size().height()) + 2 * padding +
                       (buttons ? buttons->heightForWidth(textWidth()) + padding : 0)};
    }

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem&, const QModelIndex& index) const override {
        return m_makeButtons(index, parent);
    }
    void setEditorData(QWidget*, const QModelIndex&) const override {}
    void setModelData(QWidget*, QAbstractItemModel*, const QModelIndex&) const override {}
    /// Tab and Enter are the buttons' own.
    bool eventFilter(QObject*, QEvent*) override { return false; }

    void updateEditorGeometry(QWidget* buttons, const QStyleOptionViewItem& option, const QModelIndex&) const override {
        const int height = buttons->heightForWidth(textWidth());
        buttons->setGeometry(option.rect.left() + textLeft, option.rect.bottom() - padding - height, textWidth(),
                             height);
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (index.parent().isValid()) {
            PrintableDelegate::paint(painter, option, index);
            return;
        }
        m_tree->style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, m_tree);
        painter->save();
        painter->translate(option.rect.topLeft() + QPoint(0, padding));
        index.data(Qt::DecorationRole).value<QIcon>().paint(painter, 0, 0, iconSide, iconSide);
        painter->translate(textLeft, 0);
        QAbstractTextDocumentLayout::PaintContext context;
        context.palette = option.palette;
        textOf(option, index)->documentLayout()->draw(painter, context);
        painter->restore();
    }

private:
    int textWidth() const { return m_tree->viewport()->width() - m_tree->indentation() - textLeft - padding; }

    std::unique_ptr<QTextDocument> textOf(const QStyleOptionViewItem& option, const QModelIndex& index) const {
        const QString reason = index.data(ProblemsModel::ReasonRole).toString();
        QString html = fill("<div><b>%1</b></div><div style='margin-top:2px'>%2</div>",
                            printable(index.data().toString()).toHtmlEscaped(), messageHtml(reason));
        if (const QString remedy = index.data(ProblemsModel::RemedyRole).toString(); !remedy.isEmpty())
            html += fill("<div style='margin-top:2px; color:%1'>→ %2</div>",
                         option.palette.placeholderText().color().name(), messageHtml(remedy));
        auto text = std::make_unique<QTextDocument>();
        text->setDefaultFont(option.font);
        text->setDocumentMargin(0);
        text->setHtml(html);
        text->setTextWidth(textWidth());
        return text;
    }

    QTreeView* m_tree;
    ButtonMaker m_makeButtons;
};

} // namespace

ProblemsPanel::ProblemsPanel(Workspace& workspace)
    : m_workspace(workspace), m_model(new ProblemsModel(this)), m_headline(hintLabel()), m_tree(new QTreeView) {
    m_headline->setContentsMargins(12, 10, 12, 4);
    m_tree->setAccessibleName(tr("Problems"));
    m_tree->setModel(m_model);
    m_tree->setItemDelegate(new CauseDelegate(m_tree, [this](const QModelIndex& cause, QWidget* parent) -> QWidget* {
        const Diagnostic* finding = findingAt(cause);
        const std::vector<RemedyAction> actions =
            finding ? remedyActions(m_workspace, *session(), *finding, m_model->nodesAt(cause))
                    : std::vector<RemedyAction>();
        return actions.empty() ? nullptr : new RemedyButtons(*session(), actions, parent);
    }));
    m_tree->setHeaderHidden(true);
    m_tree->setFrameShape(QFrame::NoFrame);
    m_tree->setIndentation(18);
    m_tree->setTextElideMode(Qt::ElideLeft);
    m_tree->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_tree->viewport()->installEventFilter(this);
    connect(m_tree, &QTreeView::clicked, this, &ProblemsPanel::reveal);
    connect(m_tree, &QTreeView::activated, this, &ProblemsPanel::reveal);
    connect(m_tree->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& rows) { reveal(rows.indexes().value(0)); });

    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setFocusProxy(m_tree);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_headline);
    column->addWidget(m_tree, 1);
    m_headline->setText(headline());
}

QString ProblemsPanel::headline() const {
    if (!session() || !session()->document())
        return tr("What keeps a model from running on the target is listed here.");
    const std::shared_ptr<const Assessment>& assessment = session()->assessment();
    if (!assessment)
        return tr("No verdicts yet.");
    QString answer = fill(!assessment->problems.empty()  ? tr("It does not run on %1.")
                          : !assessment->passes()        ? tr("Not all of it runs on %1.")
                          : assessment->findings.empty() ? tr("No problems: every node runs on %1.")
                                                         : tr("It runs on %1, with these reservations."),
                          assessment->target.name);
    if (assessment->contrast)
        answer += '\n' + evidenceText(assessment->target) + ' ' + assessment->contrast->summary.join(' ');
    return answer;
}

void ProblemsPanel::showModel() {
    m_model->setModel(session() ? session()->document() : nullptr, session() ? session()->assessment() : nullptr);
    m_tree->setVerticalScrollMode(m_model->rowCount() > maxSmoothRows ? QTreeView::ScrollPerItem
                                                                      : QTreeView::ScrollPerPixel);
    m_headline->setText(headline());
    showRemedies();
    if (session())
        showSelection();
}

const Diagnostic* ProblemsPanel::findingAt(const QModelIndex& cause) const {
    const Assessment& assessment = *session()->assessment();
    if (cause.data(ProblemsModel::RemedyRole).toString().isEmpty())
        return nullptr;
    for (const Problem& problem : assessment.problems) {
        if (cause.data(ProblemsModel::ReasonRole).toString().contains(problem.reason))
            return &problem;
    }
    const std::vector<NodeRef> nodes = m_model->nodesAt(cause);
    return nodes.empty() ? nullptr : &assessment.verdicts[nodes.front()];
}

void ProblemsPanel::showRemedies() {
    delete std::exchange(m_modelRemedies, nullptr);
    if (!session() || !session()->assessment() || m_workspace.compoundPage())
        return;
    m_modelRemedies = makeModelRemedies(m_workspace, *session());
    if (m_modelRemedies)
        static_cast<QVBoxLayout*>(layout())->insertWidget(1, m_modelRemedies);
    for (int row = 0; row < std::min(m_model->rowCount(), maxSmoothRows); ++row)
        m_tree->openPersistentEditor(m_model->index(row, 0));
    m_tree->doItemsLayout();
}

void ProblemsPanel::showSelection() {
    const std::vector<NodeRef>& nodes = session()->selection().nodes;
    if (m_tree->selectionModel()->hasSelection() && nodes == m_model->nodesAt(m_tree->currentIndex()))
        return;
    const QScopedValueRollback following(m_isFollowing, true);
    const QModelIndex row = nodes.size() == 1 ? m_model->indexOf(nodes.front()) : QModelIndex();
    m_tree->setCurrentIndex(m_tree->isExpanded(row.parent()) ? row : row.parent());
}

void ProblemsPanel::reveal(const QModelIndex& index) {
    std::vector<NodeRef> nodes = m_model->nodesAt(index);
    if (!m_isFollowing && !nodes.empty())
        session()->reveal({std::move(nodes)});
}

bool ProblemsPanel::eventFilter(QObject*, QEvent* event) {
    if (const auto* resize = dynamic_cast<QResizeEvent*>(event);
        resize && resize->size().width() != resize->oldSize().width())
        emit m_tree->itemDelegate()->sizeHintChanged({});
    return false;
}

} // namespace opscope
