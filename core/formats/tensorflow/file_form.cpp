#include "formats/tensorflow/file_form.h"

#include "onnx/wire_copier.h"

#include <algorithm>
#include <cctype>

namespace opscope::tf {
namespace {

/// The content of the first field of that number, as far as `message` has it. Empty if there is none.
std::string_view fieldOf(std::string_view message, uint32_t id) {
    google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(message.data()),
                                                 static_cast<int>(message.size()));
    while (true) {
        const uint32_t tag = input.ReadTag();
        uint64_t number = 0;
        if (tag < 8 || ((tag & 7) != Varint && (tag & 7) != Delimited) || !input.ReadVarint64(&number))
            return {};
        if ((tag & 7) == Varint)
            continue;
        const std::string_view content = message.substr(input.CurrentPosition(), number);
        if (tag == tagOf(id, Delimited))
            return content;
        std::ignore = input.Skip(static_cast<int>(content.size()));
    }
}

bool isWord(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](unsigned char byte) { return std::isgraph(byte) != 0; });
}

/// Its first node has an operator.
bool isGraph(std::string_view message) {
    return isWord(fieldOf(fieldOf(message, 1), 2));
}

/// It has a graph or, as that may come late, a list of operators whose first has a name.
bool isMetaGraph(std::string_view message) {
    return isGraph(fieldOf(message, 2)) || isWord(fieldOf(fieldOf(fieldOf(fieldOf(message, 1), 2), 1), 1));
}

/// Past white space and comments.
std::string_view nextToken(std::string_view text) {
    while (true) {
        text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
        if (!text.starts_with('#'))
            return text;
        text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    }
}

std::optional<Container> containerOfText(std::string_view head) {
    const std::string_view text = nextToken(withoutByteOrderMark(head));
    const std::string_view field = text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"));
    if (nextToken(text.substr(field.size())).find_first_of(":{<") != 0)
        return std::nullopt;
    if (field == "node" || field == "library" || field == "versions")
        return Container::GraphDef;
    if (field == "meta_info_def" || field == "graph_def")
        return Container::MetaGraphDef;
    if (field == "saved_model_schema_version" || field == "meta_graphs")
        return Container::SavedModel;
    return std::nullopt;
}

/// The table's first entry has the empty key, and its short value starts with the number of shards.
bool isIndexBlock(std::string_view block) {
    return block.size() > 3 && block[0] == 0 && block[1] == 0 && block[2] > 1 && block[3] == tagOf(1, Varint);
}

/// Snappy writes the size, and then the block's first bytes as they are, after a tag with their number.
bool isCompressedIndexBlock(std::string_view head) {
    const auto last = std::ranges::find_if(head, [](unsigned char byte) { return byte < 0x80; });
    const auto tagAt = static_cast<size_t>(last - head.begin()) + 1;
    if (tagAt > 5 || tagAt >= head.size() || (head[tagAt] & 3) != 0)
        return false;
    const int count = (static_cast<unsigned char>(head[tagAt]) >> 2) + 1;
    const size_t furtherBytes = std::max(count - 60, 0); // A count above 60 follows the tag.
    return count >= 4 && isIndexBlock(head.substr(std::min(tagAt + 1 + furtherBytes, head.size())));
}

} // namespace

std::optional<FileForm> formOf(std::string_view head) {
    if (const std::optional<Container> container = containerOfText(head))
        return FileForm{*container, true};
    if (isGraph(head))
        return FileForm{Container::GraphDef};
    if (isMetaGraph(head))
        return FileForm{Container::MetaGraphDef};
    if (isMetaGraph(fieldOf(head, 2)))
        return FileForm{Container::SavedModel};
    if (isIndexBlock(head) || isCompressedIndexBlock(head))
        return FileForm{Container::CheckpointIndex};
    return std::nullopt;
}

std::string_view withoutByteOrderMark(std::string_view text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

} // namespace opscope::tf
