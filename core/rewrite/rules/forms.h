// What one family of rules lends to another, and to the move between opsets.
#pragma once

#include "rewrite/rule.h"

namespace opscope::rewrite {

// Forms for the operators that older opsets lack.
bool hardSwishByHardSigmoid(Site& site, const Node& node);
bool expandGelu(Site& site, const Node& node);
bool expandLayerNorm(Site& site, const Node& node);
bool expandFunction(Site& site, const Node& node);

/// Whether it has one output and uses the stored statistics, one for each channel.
bool isPlainBatchNorm(const Node& node);
/// The factor and the shift that a plain batch norm applies, each with an element for every channel.
std::pair<ValueId, ValueId> batchNormTerms(Site& site, const Node& node);

/// Pad's amounts before every axis, then after every axis.
Dims padsOfAllAxes(const Site& site, const Node& pad);
/// The length of each output of a Split along its axis.
Dims splitLengths(const Site& site, const Node& split);
/// Gives a Resize with `axes` its scales or sizes for all axes instead.
void resizeAllAxes(Site& site, Node& resize);

/// Replaces the `auto_pad` of a Conv or a pool by `pads`.
void spellOutAutoPad(const Site& site, Node& node);
/// A setting with `perAxis` numbers for each spatial axis of the node's input.
Dims windowSetting(const Site& site, const Node& node, const char* name, int64_t otherwise, int64_t perAxis = 1);

} // namespace opscope::rewrite
