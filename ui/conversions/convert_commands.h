// What the Conversions dock shares with the commands.
#pragma once

namespace opscope {

class Workspace;
struct FileRequest;

void editConversionOptions(Workspace& workspace);
/// Opens a tab with the model and the file that the request has written, side by side.
void openBesideSource(Workspace& workspace, const FileRequest& request);

} // namespace opscope
