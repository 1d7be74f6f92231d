// The buttons that edit what the inspector shows.
#pragma once

#include "ui/session/session_panel.h"

class QPushButton;

namespace opscope {

class Workspace;

/// Hidden while there is nothing to edit.
class SelectionEdits : public SessionPanel {
public:
    explicit SelectionEdits(Workspace& workspace);

protected:
    void showModel() override { showSelection(); }
    void showSelection() override;

private:
    using Condition = bool (*)(const ModelSession&);

    void addButton(const QString& text, Condition applies, void (*ask)(ModelSession&, QWidget*));

    Workspace& m_workspace;
    std::vector<std::pair<QPushButton*, Condition>> m_buttons;
};

// What the menus ask too.

bool canRenameSelection(const ModelSession& session);
void renameSelection(ModelSession& session, QWidget* parent);
bool hasAttributesToEdit(const ModelSession& session);
/// The selected input's place among those of the working graph.
std::optional<size_t> selectedInput(const ModelSession& session);

} // namespace opscope
