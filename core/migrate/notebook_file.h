// The code cells of a Jupyter notebook, as places in its JSON, so that all else can stay byte for byte.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opscope::migrate {

struct CodeCell {
    int number = 0; ///< From 1, among the cells of every kind.
    std::string code;
    /// The JSON strings that hold the code, usually one for each line. They point into the file.
    std::vector<std::string_view> literals;
};

/// Reads the formats 3 and 4. Throws Error for a file that is no notebook, or is one in another language.
std::vector<CodeCell> readCodeCells(std::string_view file);

/// The file with the `code` that its cells have now, which must have as many lines as before.
std::string withCodeCells(std::string_view file, const std::vector<CodeCell>& cells);

/// Takes `count` lines, with their line feeds, off the front of `text`.
std::string_view takeLines(std::string_view& text, int64_t count);

} // namespace opscope::migrate
