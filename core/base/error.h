// The one error type: bad input or a failed read or write, with a message for people.
#pragma once

#include "base/text.h"

#include <stdexcept>

namespace opscope {

class Error : public std::runtime_error {
public:
    /// Takes its arguments as `fill` does.
    template <typename... Values>
    explicit Error(const QString& pattern, const Values&... values)
        : std::runtime_error(opscope::fill(pattern, values...).toStdString()) {}

    QString message() const { return QString::fromUtf8(what()); }
};

} // namespace opscope
