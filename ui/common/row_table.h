// The look and the keys that the window's tables share.
#pragma once

class QTableView;

namespace opscope {

/// Whole rows are selected, all of one height, and Tab leaves the table.
void setUpRowTable(QTableView& table);

} // namespace opscope
