// What the inspector says about the selection: a node, several, a value, or with none of them the model.
#pragma once

#include "ir/tensor.h"

#include <QString>

class QPalette;

namespace opscope {

struct Assessment;
struct Document;
struct GraphSelection;

struct Description {
    QString html;          ///< Sheet::targetOf reads its links.
    QString documentation; ///< Markdown from ONNX's catalogue, never from the model.
    std::optional<Tensor> tensor;
    QString tensorName;
};

/// `assessment` may be null.
Description describe(const Document& document, const Assessment* assessment, const GraphSelection& selection,
                     const QPalette& palette);

} // namespace opscope
