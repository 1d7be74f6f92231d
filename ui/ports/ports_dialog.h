// The dialog in which a model's inputs are given shapes or values, and its inputs and outputs are changed.
#pragma once

#include "formats/formats.h"
#include "jobs/ports.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QLayout;
class QLineEdit;
class QVBoxLayout;

namespace opscope {

class ModelSession;

class PortsDialog : public QDialog {
    Q_OBJECT

public:
    /// `ports` are those that `choices` led to. With `needsEverySize`, it is not accepted while one is missing.
    PortsDialog(const QString& modelName, ModelPorts ports, ModelChoices choices, bool needsEverySize, QWidget* parent);

    /// Up to date once the dialog is accepted.
    const ModelChoices& choices() const { return m_choices; }

    void accept() override;

private:
    /// By the name of a format's option.
    using OptionBoxes = std::map<std::string, QCheckBox*>;

    struct Row {
        PortSummary port; ///< Without a name in a row that the user added.
        QWidget* widget = nullptr;
        QLineEdit* name = nullptr;
        QLineEdit* sizes = nullptr;
        QLineEdit* value = nullptr;
        OptionBoxes options;

        /// Empty if the row was removed.
        std::string chosenName() const;
    };

    const ValueType& shownType(const PortSummary& input) const;
    static OptionBoxes addOptionBoxes(FormatOption::Kind kind, QLayout& layout);
    QString shownSize(const std::string& symbol) const;
    QWidget* makeSymbols();
    void addSideFiles(QVBoxLayout& column);
    QWidget* makeSection(const QString& title, const QString& addText, bool isInput);
    void addRow(QVBoxLayout& list, const PortSummary& port, bool isInput);
    void fillSymbol(const std::string& symbol, const QString& size);
    bool leavesBatchOpen(const Row& row) const;
    SymbolSizes chosenSymbolSizes() const;
    std::vector<InputShape> chosenShapes() const;
    std::vector<InputValue> chosenValues() const;
    ModelChoices readChoices() const;

    ModelPorts m_ports;
    ModelChoices m_choices;
    bool m_needsEverySize;
    std::vector<Row> m_inputs;
    std::vector<Row> m_outputs;
    OptionBoxes m_flags;
    std::map<std::string, QLineEdit*> m_sideFiles; ///< By the name of a format's option.
    QLabel* m_error;
};

/// Shows the dialog for a session that has a document, and opens the model again with what was chosen.
void editPorts(ModelSession& session, QWidget* parent);

} // namespace opscope
