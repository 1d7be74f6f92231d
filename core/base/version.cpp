#include "base/version.h"

namespace opscope {

const char* opscopeVersion() {
    return OPSCOPE_VERSION;
}

} // namespace opscope
