// Remedies as buttons: those of one finding, and those for the whole model.
#pragma once

#include "ui/edit/remedy_actions.h"

#include <QWidget>

class QPushButton;

namespace opscope {

/// A row of buttons that wraps. They are disabled while a step of the session is under way.
class RemedyButtons : public QWidget {
public:
    RemedyButtons(ModelSession& session, const std::vector<RemedyAction>& actions, QWidget* parent = nullptr);

    bool hasHeightForWidth() const override { return true; }
    int heightForWidth(int width) const override;
    QSize sizeHint() const override { return {0, heightForWidth(width())}; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    std::vector<QRect> placesAt(int width) const;

    std::vector<QPushButton*> m_buttons;
};

/// Make It Run, other targets and the proposed cut, as far as they apply to the session's assessment, which it must
/// have. Null if none does.
QWidget* makeModelRemedies(Workspace& workspace, ModelSession& session);

} // namespace opscope
