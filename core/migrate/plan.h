// What is to be done about one use of a function: edits, or a doubt that leaves it to a person.
#pragma once

#include "migrate/edited_text.h"
#include "migrate/rules.h"

#include <QStringList>

namespace opscope::migrate {

struct Plan {
    Edits edits;
    QStringList rules; ///< The kinds of rule that made the edits, or the one that has the doubt.
    QString doubt;     ///< If there is one, no edit is made.

    static Plan doubtful(const QString& rule, const QString& doubt) { return {.rules = {rule}, .doubt = doubt}; }
    bool isDoubtful() const { return !doubt.isEmpty(); }

    /// The first doubt stands for the whole.
    void add(const Plan& other) {
        if (isDoubtful())
            return;
        if (other.isDoubtful()) {
            *this = other;
        } else if (!other.edits.empty()) {
            edits.insert(edits.end(), other.edits.begin(), other.edits.end());
            rules += other.rules;
        }
    }
};

/// For the call whose bracket opens at `open`. The plan is empty if the call is in the new form already.
Plan planArguments(const EditedText& text, int open, const UpgradeRule& rule);
/// For tf.reverse: `[False, True]` becomes `[1]`.
Plan planMaskToAxes(const Tokens& tokens, const Argument& mask);
/// For tf.image.resize_images: `h, w` becomes `size=[h, w]`.
Plan planSize(const EditedText& text, const Argument& height, const Argument& width);

} // namespace opscope::migrate
