#include "ui/ports/ports_dialog.h"

#include "base/error.h"
#include "formats/export_options.h"
#include "ops/input_values.h"
#include "render/theme.h"
#include "ui/common/icons.h"
#include "ui/common/markup.h"
#include "ui/session/model_session.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>

#include <algorithm>
#include <set>

namespace opscope {
namespace {

QLabel* headingLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setBold(true);
    label->setFont(font);
    return label;
}

void keepPlaceWhenHidden(QWidget& widget) {
    QSizePolicy policy = widget.sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    widget.setSizePolicy(policy);
}

/// It then reads as a label, whose text can be selected.
void makeFixed(QLineEdit& field) {
    field.setReadOnly(true);
    field.setFrame(false);
    field.setFocusPolicy(Qt::ClickFocus);
    field.setStyleSheet("background: transparent");
}

std::vector<Dim> declaredShape(const PortSummary& port) {
    return port.declared.shape.value_or(std::vector<Dim>());
}

} // namespace

std::string PortsDialog::Row::chosenName() const {
    if (widget->isHidden())
        return {};
    // A name may hold what a text field cannot.
    return name->isReadOnly() ? port.name : name->text().trimmed().toStdString();
}

PortsDialog::PortsDialog(const QString& modelName, ModelPorts ports, ModelChoices choices, bool needsEverySize,
                         QWidget* parent)
    : QDialog(parent), m_ports(std::move(ports)), m_choices(std::move(choices)), m_needsEverySize(needsEverySize),
      m_error(new QLabel) {
    setWindowTitle(fill(tr("Inputs and Outputs of %1"), modelName));
    setAttribute(Qt::WA_DeleteOnClose);
    auto* content = new QWidget;
    auto* sections = new QVBoxLayout(content);
    sections->setContentsMargins({});
    sections->setSpacing(14);
    sections->addWidget(makeSymbols());
    sections->addWidget(makeSection(tr("Inputs"), tr("Add an &Input"), true));
    sections->addWidget(makeSection(tr("Outputs"), tr("Add an &Output"), false));
    sections->addWidget(hintLabel(tr("An inner value as an input or an output cuts the model there. With no outputs, "
                                     "the file's own are taken.")));
    m_flags = addOptionBoxes(FormatOption::Kind::Flag, *sections);
    for (const auto& [option, box] : m_flags)
        box->setChecked(m_choices.convert.contains(option));
    addSideFiles(*sections);
    sections->addStretch();

    auto* scroll = new QScrollArea;
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setWidgetResizable(true);
    scroll->setWidget(content);
    m_error->setObjectName("error");
    m_error->setTextFormat(Qt::RichText);
    m_error->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &PortsDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &PortsDialog::reject);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(16, 16, 16, 12);
    column->addWidget(scroll, 1);
    column->addWidget(m_error);
    column->addWidget(buttons);
    resize(760, std::min(700, content->sizeHint().height() + 100));
}

/// A size that was only assumed is not shown, or typing it would look like no change. Converting needs it anyway.
const ValueType& PortsDialog::shownType(const PortSummary& input) const {
    const bool wasGiven = std::ranges::count(m_choices.model.inputShapes, input.name, &InputShape::name) > 0 ||
                          !m_choices.model.symbolSizes.empty();
    return wasGiven || input.isCut || m_needsEverySize ? input.present : input.declared;
}

QString PortsDialog::shownSize(const std::string& symbol) const {
    for (const PortSummary& input : m_ports.inputs) {
        const std::vector<Dim> declared = declaredShape(input);
        const std::vector<Dim> shown = shownType(input).shape.value_or(std::vector<Dim>());
        const size_t axis = std::ranges::find(declared, symbol, &Dim::symbol) - declared.begin();
        if (axis < std::min(declared.size(), shown.size()) && shown[axis].isKnown())
            return toText(shown[axis].size);
    }
    return {};
}

/// Several inputs often share a symbol, such as `batch`; its size is then typed once.
QWidget* PortsDialog::makeSymbols() {
    auto* widget = new QWidget;
    auto* form = new QFormLayout(widget);
    form->setContentsMargins({});
    form->addRow(headingLabel(tr("Symbolic sizes")));
    std::set<std::string> seen;
    for (const PortSummary& input : m_ports.inputs) {
        for (const Dim& dim : declaredShape(input)) {
            const std::string& symbol = dim.symbol;
            if (dim.isKnown() || symbol.empty() || !seen.insert(symbol).second)
                continue;
            auto* size = new QLineEdit(shownSize(symbol));
            size->setAccessibleName(fill(tr("Size of %1"), symbol));
            size->setMaximumWidth(100);
            connect(size, &QLineEdit::textChanged, this,
                    [this, symbol](const QString& text) { fillSymbol(symbol, text); });
            form->addRow(plainLabel(toText(symbol)), size);
        }
    }
    if (seen.empty())
        widget->hide();
    return widget;
}

void PortsDialog::addSideFiles(QVBoxLayout& column) {
    for (const FormatOption& option : formatOptions()) {
        if (option.kind != FormatOption::Kind::SideFile)
            continue;
        const auto given = m_choices.model.sideFiles.find(option.name);
        auto* path = new QLineEdit(given == m_choices.model.sideFiles.end() ? QString() : given->second);
        path->setAccessibleName(option.label);
        path->setPlaceholderText(option.help);
        m_sideFiles[option.name] = path;
        auto* choose = new QPushButton(tr("Choose…"));
        choose->setAutoDefault(false);
        connect(choose, &QPushButton::clicked, this, [this, path] {
            if (const QString file = QFileDialog::getOpenFileName(this, path->accessibleName(), path->text());
                !file.isEmpty())
                path->setText(file);
        });
        auto* row = new QHBoxLayout;
        row->addWidget(plainLabel(option.label));
        row->addWidget(path, 1);
        row->addWidget(choose);
        column.addLayout(row);
    }
}

void PortsDialog::fillSymbol(const std::string& symbol, const QString& size) {
    for (const Row& row : m_inputs) {
        const std::vector<Dim> shape = declaredShape(row.port);
        QStringList sizes = row.sizes->text().split(',');
        if (sizes.size() != std::ssize(shape))
            continue;
        for (qsizetype axis = 0; axis < sizes.size(); ++axis) {
            const QString given = size.trimmed().isEmpty() ? toText(symbol) : size;
            sizes[axis] = (shape[axis].symbol == symbol ? given : sizes[axis]).trimmed().remove(',');
        }
        row.sizes->setText(sizes.join(", "));
    }
}

QWidget* PortsDialog::makeSection(const QString& title, const QString& addText, bool isInput) {
    auto* widget = new QWidget;
    auto* column = new QVBoxLayout(widget);
    column->setContentsMargins({});
    column->addWidget(headingLabel(title));
    auto* list = new QVBoxLayout;
    column->addLayout(list);
    for (const PortSummary& port : isInput ? m_ports.inputs : m_ports.outputs)
        addRow(*list, port, isInput);
    auto* add = new QPushButton(addText);
    add->setAutoDefault(false);
    column->addWidget(add, 0, Qt::AlignLeft);
    connect(add, &QPushButton::clicked, this, [this, list, add, isInput] {
        addRow(*list, {.isCut = true}, isInput);
        const Row& row = (isInput ? m_inputs : m_outputs).back();
        for (QWidget* field : row.widget->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
            setTabOrder(add->previousInFocusChain(), field);
        row.name->setFocus();
    });
    return widget;
}

PortsDialog::OptionBoxes PortsDialog::addOptionBoxes(FormatOption::Kind kind, QLayout& layout) {
    OptionBoxes boxes;
    for (const FormatOption& option : formatOptions()) {
        if (option.kind != kind)
            continue;
        QCheckBox* box = boxes[option.name] = new QCheckBox(option.label);
        box->setToolTip(option.toolTip);
        layout.addWidget(box);
    }
    return boxes;
}

void PortsDialog::addRow(QVBoxLayout& list, const PortSummary& port, bool isInput) {
    Row row{port, new QWidget, new QLineEdit(toText(port.name)),
            new QLineEdit(sizesText(isInput ? shownType(port) : port.present)), new QLineEdit(port.value)};
    const bool isNew = port.name.empty();
    row.name->setAccessibleName(isInput ? tr("Name of the input") : tr("Name of the output"));
    row.name->setPlaceholderText(tr("The name of a value"));
    if (!isNew)
        makeFixed(*row.name);
    row.name->setCursorPosition(0);
    row.sizes->setAccessibleName(fill(tr("Shape of %1"), port.name));
    row.sizes->setPlaceholderText(isInput ? tr("Sizes, with commas") : QString());
    row.sizes->setToolTip(isNew ? QString() : plainToolTip(fill(tr("The file says %1."), port.declared.text())));
    if (!isInput || port.present.other)
        makeFixed(*row.sizes);
    row.value->setAccessibleName(fill(tr("Value of %1"), port.name));
    row.value->setPlaceholderText(tr("Fixed value"));
    row.value->setToolTip(
        tr("Makes the input a constant: a number, true, false, [1, 2, 3] or the path of an .npy file."));
    keepPlaceWhenHidden(*row.value);
    auto* remove = new QToolButton;
    remove->setIcon(namedIcon("close"));
    remove->setAutoRaise(true);
    remove->setAccessibleName(fill(tr("Remove %1"), port.name));
    keepPlaceWhenHidden(*remove);
    connect(remove, &QToolButton::clicked, row.widget, &QWidget::hide);

    auto* fields = new QHBoxLayout(row.widget);
    fields->setContentsMargins({});
    fields->addWidget(row.name, 3);
    fields->addWidget(row.sizes, 3);
    fields->addWidget(row.value, 2);
    row.options = addOptionBoxes(FormatOption::Kind::Images, *fields);
    for (const auto& [option, box] : row.options) {
        box->setEnabled(!port.present.shape || port.present.shape->size() == 4);
        box->setChecked(m_choices.convert.contains(option) &&
                        std::ranges::count(m_choices.convert.at(option), port.name) > 0);
    }
    fields->addWidget(remove);
    row.value->setVisible(isInput && !port.present.other);
    remove->setVisible(!isInput || port.isCut);
    list.addWidget(row.widget);
    row.widget->show();
    (isInput ? m_inputs : m_outputs).push_back(row);
}

bool PortsDialog::leavesBatchOpen(const Row& row) const {
    const std::vector<Dim> declared = declaredShape(row.port);
    const QStringList sizes = row.sizes->text().split(',');
    return m_flags.at(dynamicBatchOption)->isChecked() && sizes.size() == std::ssize(declared) &&
           !declared[0].isKnown() && sizes[0].trimmed() == sizesText(row.port.declared).section(',', 0, 0);
}

/// A shape has only numbers, so beside an open batch the other sizes go by their symbols.
SymbolSizes PortsDialog::chosenSymbolSizes() const {
    SymbolSizes chosen = m_choices.model.symbolSizes;
    for (const Row& row : m_inputs) {
        const std::vector<Dim> declared = leavesBatchOpen(row) ? declaredShape(row.port) : std::vector<Dim>();
        for (qsizetype axis = 1; axis < std::ssize(declared); ++axis) {
            const std::string& symbol = declared[axis].symbol;
            const QString typed = row.sizes->text().section(',', axis, axis).trimmed();
            chosen.erase(symbol);
            if (symbol.empty() || (typed == toText(symbol) && !m_needsEverySize))
                continue;
            if (const Dims size = parseSizes(typed, row.port.name); size.size() == 1)
                chosen[symbol] = size[0];
        }
    }
    return chosen;
}

std::vector<InputShape> PortsDialog::chosenShapes() const {
    const std::vector<InputShape>& before = m_choices.model.inputShapes;
    // A shape stays for an input that a cut has made needless for now, and that therefore has no row.
    std::vector<InputShape> shapes = before;
    for (const Row& row : m_inputs) {
        const std::string name = row.chosenName();
        const bool wasGiven =
            std::erase_if(shapes, [&](const InputShape& shape) { return shape.name == row.port.name; }) > 0;
        const QString text = row.sizes->text();
        const bool hasValue = !row.value->text().trimmed().isEmpty();
        const bool isAsInFile =
            (!row.port.isCut || hasValue) && text == sizesText(wasGiven ? row.port.declared : shownType(row.port));
        if (!name.empty() && !leavesBatchOpen(row) &&
            (!isAsInFile || (m_needsEverySize && !hasValue && lacksSizes(row.port))))
            shapes.push_back({name, parseSizes(text, name)});
    }
    return shapes;
}

std::vector<InputValue> PortsDialog::chosenValues() const {
    std::vector<InputValue> values;
    for (const Row& row : m_inputs) {
        if (row.chosenName().empty() || row.value->text().trimmed().isEmpty())
            continue;
        const InputValue& given = values.emplace_back(parseValue(row.value->text(), row.chosenName()));
        // Said here, where it can be corrected. Opening the model checks a file, and the shape.
        if (given.path.isEmpty() && row.port.declared.element != ElementType::Undefined)
            fittedValue(given, {row.port.declared.element});
    }
    return values;
}

ModelChoices PortsDialog::readChoices() const {
    ModelChoices choices = m_choices;
    choices.model.inputShapes = chosenShapes();
    choices.model.symbolSizes = chosenSymbolSizes();
    choices.model.inputValues = chosenValues();
    const auto isKept = [](const Row& row) { return row.chosenName() == row.port.name; };
    if (!std::ranges::all_of(m_outputs, isKept)) {
        choices.model.outputs.clear();
        for (const Row& row : m_outputs) {
            if (!row.chosenName().empty())
                choices.model.outputs.push_back(row.chosenName());
        }
    }
    choices.convert.clear();
    for (const auto& [option, box] : m_flags) {
        if (box->isChecked())
            choices.convert.try_emplace(option);
    }
    choices.model.keepSymbolicBatch = choices.convert.contains(dynamicBatchOption);
    for (const auto& [option, path] : m_sideFiles) {
        choices.model.sideFiles.erase(option);
        if (!path->text().trimmed().isEmpty())
            choices.model.sideFiles[option] = path->text().trimmed();
    }
    for (const std::vector<Row>* rows : {&m_inputs, &m_outputs}) {
        for (const Row& row : *rows) {
            for (const auto& [option, box] : row.options) {
                if (box->isChecked() && !row.chosenName().empty())
                    choices.convert[option].push_back(row.chosenName());
            }
        }
    }
    return choices;
}

void PortsDialog::accept() {
    try {
        m_choices = readChoices();
        QDialog::accept();
    } catch (const Error& error) {
        m_error->setText(fill("<span style='color:%1'>%2</span>",
                              themeFor(palette()).of(Status::Unsupported).strong.name(), messageHtml(error.message())));
    }
}

void editPorts(ModelSession& session, QWidget* parent) {
    auto* dialog = new PortsDialog(session.name(), portsOf(*session.document()), session.choices(), false, parent);
    QObject::connect(dialog, &QDialog::accepted, &session, [dialog, &session] { session.open(dialog->choices()); });
    dialog->open();
}

} // namespace opscope
