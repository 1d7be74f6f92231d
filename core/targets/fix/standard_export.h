// Lets every exporter take the operators that have an exact form in standard ones.
#pragma once

#include "targets/target.h"

namespace opscope {

/// The same target, which judges and writes a model's standard form. Its verdicts are of the model's own nodes.
Target takingStandardForms(Target target);

} // namespace opscope
