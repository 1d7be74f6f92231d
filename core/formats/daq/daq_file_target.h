// What a daq target makes of a model that is a .daq file already: the runtime's rules that the file breaks.
#pragma once

#include "targets/target.h"

namespace opscope {

/// The document must be that of a .daq file. Throws Error if its file has changed since it was opened.
Judgement judgeDaqFile(const Document& document, int api);

} // namespace opscope
