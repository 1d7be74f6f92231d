#include "ui/edit/edit_dialog.h"

#include "jobs/editing/revision.h"
#include "render/theme.h"
#include "ui/common/markup.h"
#include "ui/session/model_session.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

namespace opscope {

QString attentionOf(const Revision& revision) {
    const auto left = std::ranges::find_if(revision.changes, &Change::needsPerson);
    return left == revision.changes.end() ? QString() : left->attention;
}

void applyEdits(ModelSession& session, const QString& title, std::vector<rewrite::Edit> edits) {
    const auto step = [edits = std::move(edits)](const Revision& base, const Progress& progress) {
        Revision next = base;
        for (const rewrite::Edit& edit : edits)
            next = revised(next, edit, progress);
        return next;
    };
    session.revise(title, step, attentionOf);
}

EditDialog::EditDialog(ModelSession& session, const QString& title, QWidget* parent)
    : QDialog(parent), m_form(new QFormLayout), m_error(new QLabel) {
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(460);
    m_error->setObjectName("error");
    m_error->setTextFormat(Qt::RichText);
    m_error->setWordWrap(true);
    m_error->hide();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(16, 16, 16, 12);
    column->addLayout(m_form, 1);
    column->addWidget(m_error);
    connect(&session, &ModelSession::documentChanged, this, &QDialog::reject);
    connect(&session, &QObject::destroyed, this, &QDialog::reject);
}

QLineEdit* EditDialog::addField(const QString& label, const QString& text) {
    auto* field = new QLineEdit(text);
    field->setAccessibleName(withoutMenuMarks(label).remove(':'));
    m_form->addRow(label, field);
    return field;
}

void EditDialog::addHint(const QString& text) {
    m_form->addRow(hintLabel(text));
}

void EditDialog::ask(std::function<void()> apply) {
    m_apply = std::move(apply);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel); // Last, for Tab's order.
    connect(buttons, &QDialogButtonBox::accepted, this, &EditDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &EditDialog::reject);
    layout()->addWidget(buttons);
    if (auto* first = findChild<QLineEdit*>()) {
        first->setFocus();
        first->selectAll();
    }
    open();
}

void EditDialog::accept() {
    try {
        m_apply();
        QDialog::accept();
    } catch (const Error& error) {
        m_error->setText(fill("<span style='color:%1'>%2</span>",
                              themeFor(palette()).of(Status::Unsupported).strong.name(), messageHtml(error.message())));
        m_error->show();
        resize(width(), std::max(height(), layout()->totalHeightForWidth(width())));
    }
}

} // namespace opscope
