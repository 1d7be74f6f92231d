// What a reader makes of a file.
#pragma once

#include "ir/model.h"

#include <QStringList>

namespace opscope {

struct SourceModel {
    Model model;
    /// What is odd about a file that still opens, such as the words of ONNX's checker.
    QStringList warnings;
};

} // namespace opscope
