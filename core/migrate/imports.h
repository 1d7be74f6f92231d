// The names that an import statement binds.
#pragma once

#include "migrate/tokens.h"

namespace opscope::migrate {

struct Import {
    int bound = 0; ///< The token of the name that it binds, or of `*`.
    Span spelled;  ///< `b as c`, in `from a import b as c`.
    /// What it binds, with "tf" for the package: "tf.nn". Empty if that is no part of TensorFlow.
    std::string path;
    bool isFrom = false;
};

struct ImportStatement {
    std::vector<Import> imports; ///< Empty if no import statement starts there.
    int end = 0;
};

ImportStatement importStatementAt(const Tokens& tokens, int at);

} // namespace opscope::migrate
