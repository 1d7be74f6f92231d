// The inputs and outputs of an opened model, and the choices that move them.
#pragma once

#include "jobs/typed_options.h"
#include "targets/target.h"

namespace opscope {

/// All that a person chooses about one model, apart from the target.
struct ModelChoices {
    ModelOptions model;
    ExportOptions convert;
};

struct PortSummary {
    std::string name;
    ValueType declared; ///< As the file has it.
    ValueType present;  ///< With the chosen and the assumed sizes.
    bool isCut = false; ///< It is an inner value of the file's graph.
    QString value;      ///< What an input was given, as `parseValue` reads it; empty if it is fed.
};

/// Small enough to keep after its document is gone.
struct ModelPorts {
    std::vector<PortSummary> inputs;
    std::vector<PortSummary> outputs;
};

ModelPorts portsOf(const Document& document);
/// Whether it is a tensor whose shape is not fully known. A declared size of 0 usually means that.
bool lacksSizes(const PortSummary& input);

/// "1, 3, height, width": what `parseSizes` reads once every size is a number.
QString sizesText(const ValueType& type);

/// The document's options, with these values of the main graph as further inputs. Throws Error for a value whose
/// shape is not known.
ModelOptions startingAt(const Document& document, const std::vector<ValueId>& values);
/// The document's options, with these values as outputs beside those that were chosen before.
ModelOptions endingAt(const Document& document, const std::vector<ValueId>& values);
/// The document's options without any cut. The shapes of the file's own inputs stay.
ModelOptions uncut(const Document& document);

/// What the nodes read from the rest of the main graph, constants aside.
std::vector<ValueId> valuesEntering(const Document& document, const std::vector<NodeRef>& nodes);
/// What the nodes give, but for what only they read.
std::vector<ValueId> valuesLeaving(const Document& document, const std::vector<NodeRef>& nodes);

} // namespace opscope
