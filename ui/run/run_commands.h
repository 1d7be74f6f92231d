// Running the model in front on data, and telling what came of it.
#pragma once

#include <QString>

namespace opscope {

class MessageBar;
class ModelSession;
class Workspace;

/// By its ending, or as a folder that holds no model.
bool looksLikeData(const QString& path);
/// Asks first how the data is to be prepared. An empty path starts from the data that the model last had.
void runOnData(Workspace& workspace, const QString& path = {});
/// Colours the graph by the session's observation, and says what it found.
void presentObservation(ModelSession& session, MessageBar& messages);

} // namespace opscope
