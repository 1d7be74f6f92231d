// What the dialogs of all edits share: a form, a line for what is wrong with it, and taking the step.
#pragma once

#include "base/error.h"
#include "edit/edit.h"

#include <QDialog>

class QFormLayout;
class QLabel;
class QLineEdit;

namespace opscope {

class ModelSession;
struct Revision;

/// The first thing that its last step has left for a person; empty if there is none.
QString attentionOf(const Revision& revision);
/// As one step of the history. What the edits leave for a person is told.
void applyEdits(ModelSession& session, const QString& title, std::vector<rewrite::Edit> edits);

/// It deletes itself when it closes, and closes if the model becomes another.
class EditDialog : public QDialog {
public:
    EditDialog(ModelSession& session, const QString& title, QWidget* parent);

    QFormLayout& form() const { return *m_form; }
    QLineEdit* addField(const QString& label, const QString& text);
    void addHint(const QString& text);
    /// Shows it. `apply` is called for OK, and keeps the dialog open if it throws Error.
    void ask(std::function<void()> apply);

    void accept() override;

private:
    QFormLayout* m_form;
    QLabel* m_error;
    std::function<void()> m_apply;
};

} // namespace opscope
