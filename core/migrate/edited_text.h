// A script with edits to some of its tokens. Every byte that no edit names stays as it is.
#pragma once

#include "migrate/tokens.h"

#include <unordered_map>

namespace opscope::migrate {

struct Edit {
    enum class Kind {
        Replace,
        Prepend,
        Append,
        CloseUp, ///< Drops the gap before the token, if that is only spaces and tabs.
        Cut,     ///< Drops the token and whatever gap is before it.
    };

    Kind kind = Kind::Replace;
    int token = 0;
    std::string text;
};

using Edits = std::vector<Edit>;

class EditedText {
public:
    explicit EditedText(const Tokens& tokens) : m_tokens(tokens) {}

    const Tokens& tokens() const { return m_tokens; }
    /// Edits build on earlier ones, so those of an inner call come before those of the call around it.
    void apply(const Edits& edits);
    /// Stops once it has more than `enough` bytes.
    std::string text(Span span, size_t enough = std::string::npos) const;
    std::string wholeText() const;

private:
    struct Patch {
        std::string_view gap;
        std::string text;
    };

    const Tokens& m_tokens;
    std::unordered_map<int, Patch> m_patches;
};

} // namespace opscope::migrate
