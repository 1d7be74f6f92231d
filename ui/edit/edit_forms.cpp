#include "ui/edit/edit_forms.h"

#include "base/printable.h"
#include "edit/manual/manual_edits.h"
#include "ir/traversal.h"
#include "jobs/editing/revision.h"
#include "jobs/editing/typed_edits.h"
#include "ops/ports.h"
#include "ui/common/markup.h"
#include "ui/edit/edit_dialog.h"
#include "ui/session/model_session.h"

#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QTableWidget>
#include <QToolButton>

#include <algorithm>

namespace opscope {
namespace {

void addPlainButton(const QString& text, QBoxLayout& row, std::function<void()> act) {
    auto* button = new QPushButton(text);
    button->setAutoDefault(false);
    QObject::connect(button, &QPushButton::clicked, button, std::move(act));
    row.addWidget(button);
}

/// A field for the name of each input, or of each output, with buttons that change their order.
class PortRows : public QWidget {
public:
    PortRows(const QString& title, std::vector<PortSummary> ports) : m_ports(std::move(ports)) {
        auto* grid = new QGridLayout(this);
        grid->setContentsMargins({});
        grid->addWidget(plainLabel(title), 0, 0);
        grid->setColumnStretch(0, 1);
        for (size_t row = 0; row < m_ports.size(); ++row) {
            const Row& added = m_rows.emplace_back(Row{row, new QLineEdit(toText(m_ports[row].name)), hintLabel()});
            added.name->setAccessibleName(fill("%1 %2", title, row + 1));
            added.type->setText(printable(toText(m_ports[row].present.text())));
            added.type->setWordWrap(false);
            const int line = static_cast<int>(row) + 1;
            grid->addWidget(added.name, line, 0);
            grid->addWidget(added.type, line, 1);
            if (row == 0)
                continue;
            auto* up = new QToolButton;
            up->setArrowType(Qt::UpArrow);
            up->setAccessibleName(fill(Text::tr("Move up: %1 %2"), title, row + 1));
            up->setToolTip(Text::tr("Move up"));
            connect(up, &QToolButton::clicked, this, [this, row] { swapRows(m_rows[row - 1], m_rows[row]); });
            grid->addWidget(up, line, 2);
        }
    }

    /// Returns their order, and adds the names that were changed to `rename`.
    std::vector<size_t> read(const Graph& working, const std::vector<ValueId>& ports, rewrite::Rename& rename) const {
        std::vector<size_t> order;
        for (const auto& [place, name, type] : m_rows) {
            order.push_back(place);
            if (name->text() == toText(m_ports[place].name))
                continue;
            const ValueRef source = working.values[ports[place]].source;
            if (!source.isValid())
                throw Error(Text::tr("`%1` is not a value of the model's file."), m_ports[place].name);
            rename.items.push_back({source, name->text().trimmed().toStdString()});
        }
        return order;
    }

private:
    struct Row {
        size_t place = 0; ///< The port's present one.
        QLineEdit* name = nullptr;
        QLabel* type = nullptr;
    };

    static void swapRows(Row& first, Row& second) {
        const auto swapTexts = [](auto* one, auto* other) {
            const QString text = one->text();
            one->setText(other->text());
            other->setText(text);
        };
        std::swap(first.place, second.place);
        swapTexts(first.name, second.name);
        swapTexts(first.type, second.type);
    }

    std::vector<PortSummary> m_ports;
    std::vector<Row> m_rows;
};

QTableWidget* addMetadataTable(EditDialog& dialog, const Metadata& entries) {
    auto* table = new QTableWidget(static_cast<int>(entries.size()), 2);
    table->setAccessibleName(Text::tr("Metadata"));
    table->setHorizontalHeaderLabels({Text::tr("Key"), Text::tr("Value")});
    table->horizontalHeader()->setDefaultSectionSize(160);
    table->horizontalHeader()->setStretchLastSection(true);
    table->verticalHeader()->hide();
    table->setTabKeyNavigation(false);
    for (int row = 0; row < table->rowCount(); ++row) {
        for (const auto& [column, text] : {std::pair(0, entries[row].first), std::pair(1, entries[row].second)}) {
            table->setItem(row, column, new QTableWidgetItem(toText(text)));
            table->item(row, column)->setData(Qt::UserRole, QByteArray::fromStdString(text));
        }
    }
    auto* buttons = new QHBoxLayout;
    addPlainButton(Text::tr("&Add an Entry"), *buttons, [table] {
        const int row = table->rowCount();
        table->insertRow(row);
        table->setItem(row, 0, new QTableWidgetItem);
        table->setItem(row, 1, new QTableWidgetItem);
        table->setCurrentCell(row, 0);
        table->editItem(table->currentItem());
    });
    addPlainButton(Text::tr("&Remove the Entry"), *buttons, [table] { table->removeRow(table->currentRow()); });
    buttons->addStretch();
    dialog.form().addRow(table);
    dialog.form().addRow(buttons);
    return table;
}

/// The file's own bytes while the text is as it was shown, since they need not be UTF-8.
std::string keptOr(const std::string& old, const QString& text) {
    return text == toText(old) ? old : text.toStdString();
}

} // namespace

void askForName(ModelSession& session, std::variant<ValueRef, NodeRef> subject, QWidget* parent) {
    const Model* model = session.document()->source.get();
    const auto* node = std::get_if<NodeRef>(&subject);
    const QString old = toText(node ? model->node(*node).name : model->value(std::get<ValueRef>(subject)).name);
    auto* dialog = new EditDialog(session, node ? Text::tr("Rename the Node") : Text::tr("Rename the Value"), parent);
    const QLineEdit* field = dialog->addField(Text::tr("&Name:"), old);
    dialog->ask([=, &session] {
        const QString name = field->text().trimmed();
        const rewrite::Rename edit{{{subject, name.toStdString()}}};
        rewrite::checkNames(*session.document(), edit);
        if (field->text() != old && name != old)
            applyEdits(session, fill(Text::tr("Rename “%1” to “%2”"), old, name), {edit});
    });
}

void askForAttributes(ModelSession& session, NodeRef at, QWidget* parent) {
    const Model& model = *session.document()->source;
    const Node& node = model.node(at);
    const QString name = printable(toText(displayName(model.graphs[at.graph], node)));
    auto* dialog = new EditDialog(session, fill(Text::tr("Attributes of %1 “%2”"), node.op, name), parent);
    const std::vector<TypedAttribute> attributes = typedAttributesOf(node);
    std::vector<QLineEdit*> fields;
    for (const TypedAttribute& attribute : attributes) {
        QLineEdit* field = fields.emplace_back(new QLineEdit(attribute.text));
        field->setAccessibleName(toText(attribute.name));
        field->setPlaceholderText(attribute.otherwise);
        field->setToolTip(plainToolTip(attribute.description));
        dialog->form().addRow(plainLabel(printable(toText(attribute.name))), field);
    }
    dialog->addHint(Text::tr("A list takes commas. An empty field leaves the attribute at its default."));
    dialog->ask([=, &session] {
        std::vector<rewrite::Edit> edits;
        QStringList changed;
        for (size_t i = 0; i < fields.size(); ++i) {
            if (!fields[i]->isModified() || fields[i]->text() == attributes[i].text)
                continue;
            edits.emplace_back(
                rewrite::SetAttribute{at, attributes[i].name, parseAttribute(fields[i]->text(), attributes[i])});
            changed << toText(attributes[i].name);
        }
        if (!edits.empty())
            applyEdits(session, fill(Text::tr("Change %1 of “%2”"), changed.join(", "), name), std::move(edits));
    });
}

void askForBatch(ModelSession& session, QWidget* parent) {
    auto* dialog = new EditDialog(session, Text::tr("Batch"), parent);
    const QLineEdit* field = dialog->addField(Text::tr("&Size:"), "batch");
    dialog->addHint(
        Text::tr("A number, or a name to leave it open. The nodes that hold the present size are rewritten, "
                 "so that each sample gives what it gave."));
    dialog->ask([=, &session] {
        const Dim size = parseOpenSize(field->text());
        applyEdits(session,
                   size.isKnown() ? fill(Text::tr("Set the Batch to %1"), size.size) : Text::tr("Open the Batch"),
                   {rewrite::SetBatch{size}});
    });
}

void askForShape(ModelSession& session, size_t input, QWidget* parent) {
    const PortSummary port = portsOf(*session.document()).inputs.at(input);
    const bool wasGiven = std::ranges::count(session.choices().model.inputShapes, port.name, &InputShape::name) > 0;
    const ValueType type = wasGiven || !port.declared.shape ? port.present : port.declared;
    const QString name = printable(toText(port.name));
    auto* dialog = new EditDialog(session, fill(Text::tr("Shape of “%1”"), name), parent);
    const QLineEdit* field = dialog->addField(Text::tr("&Sizes:"), sizesText(type));
    dialog->addHint(Text::tr("A name in place of a number leaves that size open."));
    dialog->ask([=, &session] {
        if (field->text() == sizesText(type))
            return;
        const std::vector<Dim> shape = parseOpenShape(field->text());
        checkGivenRank(port.name, shape.size(), type);
        const bool hasOtherBatch = type.shape && !shape.empty() && shape.front() != type.shape->front();
        const bool hasOtherSizes =
            !hasOtherBatch || !std::equal(shape.begin() + 1, shape.end(), type.shape->begin() + 1);
        const auto step = [=](const Revision& base, const Progress& progress) {
            std::optional<Revision> rebatched;
            QString doubt;
            try {
                if (hasOtherBatch)
                    rebatched = revised(base, rewrite::Edit(rewrite::SetBatch{shape.front()}), progress);
            } catch (const Error& error) {
                doubt = fill(Text::tr("No node was changed to suit the new first axis. %1"), error.message());
            }
            if (rebatched && !hasOtherSizes)
                return *rebatched;
            Revision next =
                revised(rebatched ? *rebatched : base, rewrite::Edit(rewrite::DeclareShape{input, shape}), progress);
            next.changes.push_back({.attention = doubt});
            return next;
        };
        session.revise(fill(Text::tr("Change the Shape of “%1”"), name), step, attentionOf);
    });
}

void askForMetadata(ModelSession& session, QWidget* parent) {
    const std::shared_ptr<const Model> model = session.document()->source;
    auto* dialog = new EditDialog(session, Text::tr("Metadata"), parent);
    const QLineEdit* graph = dialog->addField(Text::tr("&Graph:"), toText(model->main().name));
    const QLineEdit* producer = dialog->addField(Text::tr("&Producer:"), toText(model->producer));
    const QLineEdit* version = dialog->addField(Text::tr("&Version:"), toText(model->producerVersion));
    auto* doc = new QPlainTextEdit(toText(model->doc));
    doc->setAccessibleName(Text::tr("Description"));
    doc->setTabChangesFocus(true);
    doc->setMaximumHeight(90);
    dialog->form().addRow(Text::tr("&Description:"), doc);
    const QTableWidget* table = addMetadataTable(*dialog, model->metadata);
    dialog->resize(620, 480);
    dialog->ask([=, &session] {
        rewrite::SetMetadata edit{keptOr(model->main().name, graph->text()), keptOr(model->producer, producer->text()),
                                  keptOr(model->producerVersion, version->text()),
                                  doc->document()->isModified() ? doc->toPlainText().toStdString() : model->doc};
        for (int row = 0; row < table->rowCount(); ++row) {
            const auto cell = [&](int column) {
                const QTableWidgetItem& item = *table->item(row, column);
                return keptOr(item.data(Qt::UserRole).toByteArray().toStdString(), item.text());
            };
            if (cell(0).empty() && !cell(1).empty())
                throw Error(Text::tr("Give each entry a key."));
            if (std::ranges::count(edit.entries, cell(0), &Metadata::value_type::first) > 0)
                throw Error(Text::tr("The key `%1` stands twice in the metadata."), cell(0));
            if (!cell(0).empty())
                edit.entries.emplace_back(cell(0), cell(1));
        }
        if (std::tie(edit.graphName, edit.producer, edit.producerVersion, edit.doc, edit.entries) !=
            std::tie(model->main().name, model->producer, model->producerVersion, model->doc, model->metadata))
            applyEdits(session, Text::tr("Change the Metadata"), {edit});
    });
}

void askForPorts(ModelSession& session, QWidget* parent) {
    const std::shared_ptr<const Document> document = session.revision()->document;
    ModelPorts ports = portsOf(*document);
    ports.inputs.resize(document->working.main().inputs.size()); // The rest were given values.
    auto* dialog = new EditDialog(session, Text::tr("Names and Order of the Ports"), parent);
    auto* inputs = new PortRows(Text::tr("Inputs"), ports.inputs);
    auto* outputs = new PortRows(Text::tr("Outputs"), ports.outputs);
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->addWidget(inputs);
    column->addWidget(outputs);
    column->addStretch();
    auto* scroll = new QScrollArea;
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setWidgetResizable(true);
    scroll->setWidget(content);
    dialog->form().addRow(scroll);
    dialog->resize(600, std::min(700, content->sizeHint().height() + 120));
    dialog->ask([=, &session] {
        const Graph& working = document->working.main();
        rewrite::Rename rename;
        const rewrite::ReorderPorts order{inputs->read(working, working.inputs, rename),
                                          outputs->read(working, working.outputs, rename)};
        rewrite::checkNames(*document, rename);
        const bool reorders = !std::ranges::is_sorted(order.inputs) || !std::ranges::is_sorted(order.outputs);
        if (!rename.items.empty() && reorders)
            applyEdits(session, Text::tr("Rename and Reorder Ports"), {rename, order});
        else if (!rename.items.empty())
            applyEdits(session, Text::tr("Rename Ports"), {rename});
        else if (reorders)
            applyEdits(session, Text::tr("Reorder Ports"), {order});
    });
}

} // namespace opscope
