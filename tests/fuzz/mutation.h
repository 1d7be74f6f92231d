// Changes to a file that keep it well formed, so that they reach the arithmetic behind its reader.
#pragma once

#include <QByteArray>

#include <random>
#include <string_view>

namespace opscope::fuzz {

enum class Encoding {
    Protobuf, ///< Taken as text where it does not parse.
    Text,
    Binary,
};

/// One change: mostly a number set to the edge of some range, else a part dropped, repeated or put for another.
QByteArray mutated(const QByteArray& file, Encoding encoding, std::mt19937& random);

} // namespace opscope::fuzz
