// The arguments of a call or the items of a list, and what their spelling tells of their values.
#pragma once

#include "migrate/tokens.h"

namespace opscope::migrate {

struct Argument {
    enum class Kind { Positional, Keyword, Star, DoubleStar };

    Kind kind = Kind::Positional;
    int begin = 0; ///< Its first token: the keyword, if it has one.
    Span value;    ///< A comma or the closing bracket is at its end.
};

/// What lies between the commas of the bracket that opens at `open`.
std::vector<Argument> argumentsAt(const Tokens& tokens, int open);

enum class Form {
    Unknown,
    SmallInteger, ///< 0 to 3, which are also the numbers of the resize methods.
    Integer,
    Boolean,
    Text,
    List, ///< Or a tuple.
    DataType,
    ResizeMethod,
};

Form formOf(const Tokens& tokens, Span value);

} // namespace opscope::migrate
