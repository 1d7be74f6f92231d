// One thing that a tool changed in a model or a script, or left for a person to change.
#pragma once

#include <QString>

namespace opscope {

struct Change {
    QString where; ///< A node's or value's name, or "train.py:12".
    QString rule;  ///< The rule's id.
    QString before;
    QString after; ///< Empty if the thing was removed, or was left as it is for a person.
    /// What a person must still do or check, as sentences with `backticks` around values. Empty if nothing.
    QString attention;

    bool needsPerson() const { return !attention.isEmpty(); }
};

} // namespace opscope
