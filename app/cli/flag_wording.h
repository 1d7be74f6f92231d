// What the command line calls the means that remedies speak of.
#pragma once

#include "ir/diagnostic.h"

#include <QRegularExpression>

#include <array>

namespace opscope::cli {

inline QString flagFor(Means means, const QString& argument) {
    if (means == Means::Target && !argument.isEmpty())
        return fill("`%1` (`--target`)", argument);
    if (means == Means::Size) {
        static const QRegularExpression plainWord(R"(^[\w.=-]*$)");
        QStringList words;
        for (const QString& setting : argument.split('\n'))
            words << "--size"
                  << (setting.contains(plainWord) ? setting : '\'' + QString(setting).replace("'", "'\\''") + '\'');
        return fill("`%1`", words.join(' ').trimmed());
    }
    if (means == Means::Quantize)
        return "`opscope-cli quantize`";
    constexpr std::array flags = {"--target", "--input-shape", "--value",        "--input-shape",
                                  "--output", "--float",       "opscope-cli fix"};
    return fill(argument.isEmpty() ? "`%1`" : "`%1 %2`", flags.at(static_cast<size_t>(means)), argument);
}

} // namespace opscope::cli
