// The schema catalogue: every operator that ONNX or ONNX Runtime defines, in every version.
#include "base/text.h"
#include "jobs/outputs.h"
#include "ops/schema/catalogue.h"
#include "ops/schema/dump.h"
#include "ui/common/files.h"
#include "ui/schemas/schema_page.h"
#include "ui/session/model_session.h"
#include "ui/window/workspace.h"

#include <QLineEdit>
#include <QListWidget>
#include <QSplitter>
#include <QVBoxLayout>

namespace opscope {
namespace {

class SchemasView : public QSplitter {
public:
    /// With a session, it turns to the operator of the selected node.
    explicit SchemasView(ModelSession* session)
        : m_session(session), m_filter(new QLineEdit), m_list(new QListWidget), m_page(new SchemaPage) {
        for (const OperatorSchema* schema : allSchemas(SchemaSet::WithContrib)) {
            if (schema == schemaVersions(schema->domain, schema->name).back()) {
                m_newest.push_back(schema);
                m_list->addItem(schema->domain.empty() ? toText(schema->name)
                                                       : fill("%1 (%2)", schema->name, schema->domain));
            }
        }
        addWidget(makeChooser());
        addWidget(m_page);
        setStretchFactor(1, 1);
        setSizes({220, 600});
        setChildrenCollapsible(false);
        setFocusProxy(m_filter);

        connect(m_filter, &QLineEdit::textChanged, this, &SchemasView::applyFilter);
        connect(m_list, &QListWidget::currentRowChanged, this,
                [this](int row) { m_page->showSchema(row < 0 ? nullptr : m_newest[row]); });
        m_list->setCurrentRow(0);
        if (session)
            connect(session, &ModelSession::selectionChanged, this, &SchemasView::showSelection);
    }

protected:
    void showEvent(QShowEvent* event) override {
        QSplitter::showEvent(event);
        showSelection();
    }

private:
    QWidget* makeChooser() {
        m_filter->setAccessibleName(Text::tr("Filter the operators"));
        m_filter->setPlaceholderText(Text::tr("Filter"));
        m_filter->setClearButtonEnabled(true);
        m_filter->setAcceptDrops(false);
        m_list->setAccessibleName(Text::tr("Operators"));
        m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        auto* chooser = new QWidget;
        auto* column = new QVBoxLayout(chooser);
        column->setContentsMargins(8, 6, 4, 6);
        column->addWidget(m_filter);
        column->addWidget(m_list);
        return chooser;
    }

    void applyFilter(const QString& text) {
        int best = -1;
        for (int row = 0; row < m_list->count(); ++row) {
            const QString name = m_list->item(row)->text();
            const bool matches = name.contains(text.trimmed(), Qt::CaseInsensitive);
            m_list->setRowHidden(row, !matches);
            if (matches && (best < 0 || name.compare(text.trimmed(), Qt::CaseInsensitive) == 0))
                best = row;
        }
        m_list->setCurrentRow(best);
    }

    void showSelection() {
        if (!m_session || !isVisible() || m_session->selection() == m_shownSelection)
            return;
        m_shownSelection = m_session->selection();
        const std::vector<NodeRef>& nodes = m_shownSelection.nodes;
        const OperatorSchema* schema =
            nodes.empty() ? nullptr : findSchema(m_session->document()->source->node(nodes[0]));
        if (!schema)
            return;
        m_filter->clear();
        const OperatorSchema* newest = schemaVersions(schema->domain, schema->name).back();
        m_list->setCurrentRow(static_cast<int>(std::ranges::find(m_newest, newest) - m_newest.begin()));
        m_page->showSchema(schema);
    }

    ModelSession* m_session;
    GraphSelection m_shownSelection;
    std::vector<const OperatorSchema*> m_newest; ///< By row of the list.
    QLineEdit* m_filter;
    QListWidget* m_list;
    SchemaPage* m_page;
};

void exportSchemas(Workspace& workspace) {
    const QString path =
        askWhereToSave(&workspace, Text::tr("Export Schemas"), "schemas.json", {Text::tr("JSON file (*.json)")});
    if (path.isEmpty())
        return;
    workspace.saveInBackground(path, [path, target = workspace.target()](const Progress&) {
        OutputTransaction output = beginOutput();
        addInputs(output, target);
        output.write({path, "json"}, schemasJson());
        output.commit();
        return QStringList();
    });
}

} // namespace

void addSchemasView(Features& features) {
    using Command = CommandFeature;
    features.views.push_back({Text::tr("Schemas"), [](ModelSession& session) { return new SchemasView(&session); }});
    features.commands.push_back(
        {.text = Text::tr("&Schema Catalogue"),
         .menu = Command::Menu::Tools,
         .needs = Command::Needs::Nothing,
         .run = [](Workspace& workspace) { workspace.addPage(new SchemasView(nullptr), Text::tr("Schemas")); }});
    features.commands.push_back({.text = Text::tr("Export All Sc&hemas…"),
                                 .menu = Command::Menu::Tools,
                                 .needs = Command::Needs::Nothing,
                                 .run = exportSchemas});
}

} // namespace opscope
