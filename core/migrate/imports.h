// The names that an import statement binds.
#pragma once

#include "migrate/tokens.h"

namespace opscope::migrate {

struct Import {
    int bound = 0; ///< The token of the name that it binds, or of `*`.
    Span spelled;  ///< `b as c`, in `from a import b as c`.
    /// What it binds, with "tf" for the package: "tf.nn". Empty if that is no part of TensorFlow.
    std::string path;
    /// What it imports. That is more than it binds in `import tensorflow.models`.
    std::string named;
    Span module; ///< `a`, in `from a import b`. Empty in a plain `import`.

    bool isFrom() const { return module.size() > 0; }
};

struct ImportStatement {
    std::vector<Import> imports; ///< Empty if no import statement starts there.
    int end = 0;
};

ImportStatement importStatementAt(const Tokens& tokens, int at);

} // namespace opscope::migrate
