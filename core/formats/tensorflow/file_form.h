// Telling TensorFlow's files apart by how they begin: none has a signature, and `.pb` may be any of them.
#pragma once

#include <optional>
#include <string_view>

namespace opscope::tf {

enum class Container { GraphDef, MetaGraphDef, SavedModel, CheckpointIndex };

struct FileForm {
    Container container = Container::GraphDef;
    bool isText = false;
};

/// Nothing if a file that begins with `head` is not TensorFlow's.
std::optional<FileForm> formOf(std::string_view head);

std::string_view withoutByteOrderMark(std::string_view text);

} // namespace opscope::tf
