// The error that is no fault of the model: its data file is not there, or is too short.
#pragma once

#include "base/error.h"

namespace opscope {

class MissingData : public Error {
public:
    using Error::Error;
};

} // namespace opscope
