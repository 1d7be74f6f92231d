// The dialog that takes the data and the target, and shows the progress of quantizing.
#pragma once

#include "jobs/quantize.h"
#include "ui/common/job.h"

#include <QDialog>

class QButtonGroup;
class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace opscope {

class DataChooser;
class MessageBar;

/// It is not modal, since the work may take minutes. Closing it cancels the work.
class QuantizeDialog : public QDialog {
    Q_OBJECT

public:
    /// `start` fills the controls; without a path for its data, the model's remembered data does. `selected` are the
    /// names of nodes that it offers to keep in float.
    QuantizeDialog(std::shared_ptr<const Document> document, const QString& modelName, QuantizeRequest start,
                   QStringList selected, QWidget* parent);

    void done(int result) override;

signals:
    /// It has a quantized model. The dialog closes next.
    void quantized(const std::shared_ptr<const opscope::QuantizedModel>& quantization);

private:
    QWidget* makeChoices();
    QWidget* makePrecisions();
    QWidget* makeBudget();
    QWidget* makeTestData();
    QWidget* makeButtons();
    void listTargets();
    const Target& target() const;
    QString precision() const;
    QuantizeRequest request() const;
    void followTarget();
    void updateEnabled();
    void start();

    std::shared_ptr<const Document> m_document;
    QuantizeRequest m_start;
    QStringList m_selected;
    std::vector<Target> m_targets; ///< Those that have a scheme.
    Job m_job;

    MessageBar* m_messages;
    DataChooser* m_data;
    QWidget* m_choices = nullptr;
    QComboBox* m_target = nullptr;
    QButtonGroup* m_precisions = nullptr;
    QLabel* m_scheme = nullptr;
    QCheckBox* m_hasBudget = nullptr;
    QDoubleSpinBox* m_budget = nullptr;
    QCheckBox* m_keepsEarlier = nullptr;
    QCheckBox* m_keepsSelected = nullptr;
    QLineEdit* m_testPath = nullptr;
    QPushButton* m_quantize = nullptr;
};

} // namespace opscope
