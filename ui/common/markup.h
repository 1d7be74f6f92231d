// Putting text into widgets so that what comes from a model stays text.
#pragma once

#include <QString>

class QLabel;

namespace opscope {

/// HTML for a plain message, with `quoted` values in the code font.
QString messageHtml(const QString& message);
/// A tooltip that wraps and is never read as markup; empty for an empty text.
QString plainToolTip(const QString& text);
/// For menus, tabs and buttons, where & marks a mnemonic.
QString withoutMnemonics(QString text);

/// A menu's text as it stands elsewhere: without its mnemonic and its dots.
QString withoutMenuMarks(QString text);

/// A label that never reads its text as markup.
QLabel* plainLabel(const QString& text = {});
/// The same in the faint colour, wrapping.
QLabel* hintLabel(const QString& text = {});

} // namespace opscope
