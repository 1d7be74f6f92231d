// What the command line calls the means that remedies speak of.
#pragma once

#include "ir/diagnostic.h"

#include <array>

namespace opscope::cli {

inline QString flagFor(Means means, const QString& argument) {
    if (means == Means::Target && !argument.isEmpty())
        return fill("`%1` (`--target`)", argument);
    constexpr std::array flags = {"--target", "--input-shape", "--value",        "--input-shape",
                                  "--output", "--float",       "opscope-cli fix"};
    return fill(argument.isEmpty() ? "`%1`" : "`%1 %2`", flags.at(static_cast<size_t>(means)), argument);
}

} // namespace opscope::cli
