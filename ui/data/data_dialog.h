// Asking for the data that a model is to be run on.
#pragma once

#include "run/data_set.h"

#include <QDialog>

class QHBoxLayout;

namespace opscope {

class DataChooser;

/// It deletes itself when it closes, and remembers the data if it is accepted.
class DataDialog : public QDialog {
    Q_OBJECT

public:
    DataDialog(const std::shared_ptr<const Document>& document, const QString& title, const QString& acceptText,
               QWidget* parent);

    void setPath(const QString& path);
    DataOptions options() const;
    /// Beside the buttons.
    void addSetting(const QString& label, QWidget* field);

private:
    DataChooser* m_chooser;
    QHBoxLayout* m_lastRow;
};

/// Generated inputs if nothing is remembered for the model, or if that is no longer there.
DataOptions rememberedData(const Document& document);

} // namespace opscope
