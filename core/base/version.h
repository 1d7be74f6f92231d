// The version of Opscope, for --version, reports and the files that it writes.
#pragma once

namespace opscope {

const char* opscopeVersion();

} // namespace opscope
