// The symbols that inference works with. A file's own prove nothing: no runtime checks that two axes which share one
// are equal. So each open size gets a symbol of its own, and two sizes have the same only if one is the other.
#pragma once

#include "ir/model.h"

#include <QString>

namespace opscope {

/// Gives out symbols. Each is the file's name for the size, if any, and a mark.
class SizeMarker {
public:
    /// For an input of the model: all its open sizes vary.
    void markInput(ValueType& type);
    /// For a value that no node gives, and whose sizes may come from elsewhere.
    void markUnmarked(ValueType& type);
    void markResults(Graph& graph, const Node& node);

private:
    void mark(Dim& dim, bool isVarying);

    int64_t m_count = 0;
};

/// Whether the size is known to differ from run to run, and is not merely unknown.
bool varies(const Dim& dim);

/// With the file's own symbols.
ValueType withoutMarks(ValueType type);
/// For a message that has types in it.
QString withoutMarks(QString text);

} // namespace opscope
