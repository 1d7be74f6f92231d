#include "migrate/edited_text.h"

namespace opscope::migrate {

void EditedText::apply(const Edits& edits) {
    for (const Edit& edit : edits) {
        const Patch untouched{m_tokens.gapBefore(edit.token), std::string(m_tokens[edit.token].text)};
        Patch& patch = m_patches.try_emplace(edit.token, untouched).first->second;
        switch (edit.kind) {
        case Edit::Kind::Replace:
            patch.text = edit.text;
            break;
        case Edit::Kind::Prepend:
            patch.text.insert(0, edit.text);
            break;
        case Edit::Kind::Append:
            patch.text += edit.text;
            break;
        case Edit::Kind::CloseUp:
            if (patch.gap.find_first_not_of(" \t") == std::string_view::npos)
                patch.gap = {};
            break;
        case Edit::Kind::Cut:
            patch = {};
            break;
        }
    }
}

std::string EditedText::text(Span span, size_t enough) const {
    std::string result;
    for (int at = span.begin; at < span.end && result.size() <= enough; ++at) {
        const auto patch = m_patches.find(at);
        const bool isPatched = patch != m_patches.end();
        if (at > span.begin)
            result += isPatched ? patch->second.gap : m_tokens.gapBefore(at);
        result += isPatched ? std::string_view(patch->second.text) : m_tokens[at].text;
    }
    return result;
}

std::string EditedText::wholeText() const {
    // The last token is a LineEnd at the very end, so no gap follows it.
    return std::string(m_tokens.gapBefore(0)) + text({0, m_tokens.size()});
}

} // namespace opscope::migrate
