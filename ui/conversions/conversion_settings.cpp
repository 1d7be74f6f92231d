#include "ui/conversions/conversion_settings.h"

#include "base/text.h"
#include "render/theme.h"
#include "report/formats.h"
#include "ui/common/markup.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

#include <algorithm>
#include <cmath>

namespace opscope {

int ConversionSettings::changedCount() const {
    const auto isSet = [this](const FormatOption& flag) { return flags.contains(flag.name); };
    return static_cast<int>(std::ranges::count_if(flagsOfFormat(format), isSet)) +
           (!checks.verify || checks.tolerance) + !checks.reportFormat.isEmpty();
}

FileRequest ConversionSettings::requestFor(const QString& modelPath, const Target& shown, ModelChoices choices) const {
    const Target target = targetToWrite(shown, format);
    choices.convert.insert(flags.begin(), flags.end());
    return {.modelPath = QDir::cleanPath(modelPath),
            .target = target,
            .choices = std::move(choices),
            .outputPath = outputPathBeside(modelPath, target),
            .checks = checks};
}

ConversionOptionsDialog::ConversionOptionsDialog(ConversionSettings settings, QWidget* parent)
    : QDialog(parent), m_settings(std::move(settings)),
      m_verify(new QCheckBox(tr("&Check each file against its model"))), m_tolerance(new QLineEdit),
      m_report(new QComboBox), m_error(plainLabel()) {
    setWindowTitle(tr("Conversion Options"));
    setAttribute(Qt::WA_DeleteOnClose);
    auto* form = new QFormLayout(this);
    form->setContentsMargins(16, 16, 16, 12);
    for (const FormatOption& option : formatOptions()) {
        if (option.kind != FormatOption::Kind::Flag)
            continue;
        QCheckBox* box = m_flags[option.name] = new QCheckBox(option.label);
        box->setToolTip(option.toolTip);
        box->setChecked(m_settings.flags.contains(option.name));
        form->addRow(box);
    }

    const FileChecks& checks = m_settings.checks;
    m_verify->setChecked(checks.verify);
    form->addRow(m_verify);
    m_tolerance->setAccessibleName(tr("Error to allow"));
    m_tolerance->setPlaceholderText(tr("Automatic"));
    m_tolerance->setToolTip(tr("A fraction of an output's largest value, such as 1e-3."));
    m_tolerance->setText(checks.tolerance ? QString::number(*checks.tolerance) : QString());
    m_tolerance->setEnabled(checks.verify);
    connect(m_verify, &QCheckBox::toggled, m_tolerance, &QWidget::setEnabled);
    form->addRow(tr("&Error to allow:"), m_tolerance);

    m_report->setAccessibleName(tr("Report beside each file"));
    m_report->addItem(tr("None"), QString());
    for (const QString& format : report::resultFormats())
        m_report->addItem(report::fileFilter(format), format);
    m_report->setCurrentIndex(std::max(m_report->findData(checks.reportFormat), 0));
    form->addRow(tr("&Report beside each file:"), m_report);
    form->addRow(hintLabel(tr("These hold for all conversions until the window is closed. One model's sizes, cuts, "
                              "channel order and table of scales are under Input Shapes.")));

    QPalette colours = m_error->palette();
    colours.setColor(QPalette::WindowText, themeFor(palette()).of(Status::Unsupported).strong);
    m_error->setPalette(colours);
    m_error->setObjectName("error");
    form->addRow(m_error);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &ConversionOptionsDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &ConversionOptionsDialog::reject);
    form->addRow(buttons);
    setMinimumWidth(60 * fontMetrics().horizontalAdvance('0'));
}

void ConversionOptionsDialog::accept() {
    FileChecks checks{.verify = m_verify->isChecked(), .reportFormat = m_report->currentData().toString()};
    if (const QString typed = m_tolerance->text().trimmed().replace(',', '.'); checks.verify && !typed.isEmpty()) {
        const double tolerance = typed.toDouble(); // Text that is no number reads as 0.
        if (tolerance <= 0 || !std::isfinite(tolerance)) {
            m_error->setText(tr("The error must be a number above 0, such as 1e-3."));
            m_tolerance->setFocus();
            return;
        }
        checks.tolerance = tolerance;
    }
    m_settings.checks = std::move(checks);
    m_settings.flags.clear();
    for (const auto& [name, box] : m_flags) {
        if (box->isChecked())
            m_settings.flags.try_emplace(name);
    }
    QDialog::accept();
}

} // namespace opscope
