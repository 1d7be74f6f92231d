// The dialog that asks which two models to compare: those of open tabs, or files.
#pragma once

#include "run/compare/model_comparison.h"
#include "ui/session/model_source.h"

#include <QDialog>

class QComboBox;
class QPushButton;

namespace opscope {

class CompareDialog : public QDialog {
    Q_OBJECT

public:
    /// The first two of `known` are chosen at the start.
    CompareDialog(std::vector<ModelSource> known, QWidget* parent);

    /// Only once it has been accepted.
    Both<ModelSource> sources() const;

private:
    QWidget* makeRow(int side, const QString& name);
    void list(const ModelSource& source);
    void choose(int side, const QStringList& paths);
    void follow();

    std::vector<ModelSource> m_known;
    Both<QComboBox*> m_choosers{};
    QPushButton* m_compare = nullptr;
};

} // namespace opscope
