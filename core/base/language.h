// The language of the text for people. Numbers are written and read the same way in every language.
#pragma once

#include <QString>

#include <array>

namespace opscope {

struct Language {
    const char* tag;  ///< As in BCP 47. With `_` for `-`, it ends the names of the translation files.
    const char* name; ///< In the language itself.
};

inline constexpr auto languages = std::to_array<Language>({{"en", "English"}, {"zh-CN", "简体中文"}});

/// Makes `tr` speak the language of `tag`, or the system's if that is empty; English stands in for one that is not
/// among `languages`. The application object must exist, and the program must link `opscope_translations`.
void useLanguage(const QString& tag = {});

/// The tag of the language that `tr` speaks.
QString languageTag();

/// The application object adopts the system's C locale, whose decimal comma would change how libraries read "0.5".
/// So every program calls this once that object exists.
void keepDecimalPoint();

} // namespace opscope
