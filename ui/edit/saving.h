// Saving an edited model, and asking before edits are lost.
#pragma once

#include <functional>

class QWidget;

namespace opscope {

class ModelSession;
class Workspace;

/// Asks where, unless the session has written its file itself: the file that was opened is replaced only if it is
/// chosen. `then` is called once the model is saved.
void saveModel(Workspace& workspace, ModelSession& session, const std::function<void()>& then = {});
void saveModelAs(Workspace& workspace, ModelSession& session, const std::function<void()>& then = {});

/// Asks whether to save a modified model. True if it may go now. If it is to be saved first, `again` follows that.
bool mayDiscard(Workspace& workspace, ModelSession& session, const std::function<void()>& again);
/// The same for all tabs, as the window closes. Shapes and cuts alone come back with their tab, so none is asked about.
bool mayQuit(Workspace& workspace);
/// Asks first if edits would be lost.
void reloadModel(ModelSession& session, QWidget* parent);

} // namespace opscope
