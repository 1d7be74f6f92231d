#include "ui/data/data_dialog.h"

#include "base/error.h"
#include "ui/data/data_chooser.h"

#include <QDialogButtonBox>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

namespace opscope {

DataDialog::DataDialog(const std::shared_ptr<const Document>& document, const QString& title, const QString& acceptText,
                       QWidget* parent)
    : QDialog(parent), m_chooser(new DataChooser(document)), m_lastRow(new QHBoxLayout) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* take = buttons->addButton(acceptText, QDialogButtonBox::AcceptRole);
    take->setEnabled(m_chooser->isReady());
    connect(m_chooser, &DataChooser::changed, this, [this, take] { take->setEnabled(m_chooser->isReady()); });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(this, &QDialog::accepted, m_chooser, &DataChooser::remember);

    auto* column = new QVBoxLayout(this);
    column->addWidget(m_chooser, 1);
    column->addLayout(m_lastRow);
    m_lastRow->addWidget(buttons, 1);
    // Only now that it is in the dialog. Enter must not cancel while the data is being checked.
    take->setDefault(true);
    buttons->button(QDialogButtonBox::Cancel)->setAutoDefault(false);
    resize(640, 460);
}

void DataDialog::setPath(const QString& path) {
    m_chooser->setPath(path);
}

DataOptions DataDialog::options() const {
    return m_chooser->options();
}

void DataDialog::addSetting(const QString& label, QWidget* field) {
    auto* caption = new QLabel(label);
    caption->setBuddy(field);
    m_lastRow->insertWidget(m_lastRow->count() - 1, caption);
    m_lastRow->insertWidget(m_lastRow->count() - 1, field);
}

DataOptions rememberedData(const Document& document) {
    const DataChoice choice = rememberedChoice(document.path);
    try {
        return QFileInfo::exists(choice.path) ? DataOptions{choice.path, parsePreprocessing(choice.pictures)}
                                              : DataOptions();
    } catch (const Error&) {
        return {};
    }
}

} // namespace opscope
