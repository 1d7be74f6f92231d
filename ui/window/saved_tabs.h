// The open files, with their shapes and cuts, kept from one start to the next.
#pragma once

namespace opscope {

class Workspace;

void saveTabs(const Workspace& workspace);
/// A file that is gone keeps its tab, which says so, since its drive may come back.
void restoreTabs(Workspace& workspace);

} // namespace opscope
