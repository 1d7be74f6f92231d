// The choice of the window's language, which is kept from one start to the next.
#pragma once

#include <QString>

class QMenu;

namespace opscope {

/// The tag that was chosen last; empty for the system's language.
QString savedLanguage();

void addLanguageMenu(QMenu& parent);

} // namespace opscope
