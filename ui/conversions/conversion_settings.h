// What is chosen once for all conversions, and the dialog for it.
#pragma once

#include "jobs/convert_file.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;

namespace opscope {

struct ConversionSettings {
    QString format;
    ExportOptions flags; ///< Beside those that a model has of its own.
    FileChecks checks;

    /// How many of those that apply to the format are not as usual.
    int changedCount() const;
    /// For the model's file to be written beside it. `shown` is the window's target.
    FileRequest requestFor(const QString& modelPath, const Target& shown, ModelChoices choices = {}) const;
};

class ConversionOptionsDialog : public QDialog {
    Q_OBJECT

public:
    ConversionOptionsDialog(ConversionSettings settings, QWidget* parent);

    /// Up to date once the dialog is accepted.
    const ConversionSettings& settings() const { return m_settings; }

    void accept() override;

private:
    ConversionSettings m_settings;
    std::map<std::string, QCheckBox*> m_flags;
    QCheckBox* m_verify;
    QLineEdit* m_tolerance;
    QComboBox* m_report;
    QLabel* m_error;
};

} // namespace opscope
