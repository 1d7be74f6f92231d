// The choices that more than one exporter takes, or that the model must be opened for.
#pragma once

#include "formats/formats.h"

namespace opscope {

inline constexpr const char* channelsLastOption = "channels-last";
inline constexpr const char* floatOption = "float";
inline constexpr const char* dynamicBatchOption = "dynamic-batch";

std::vector<FormatOption> sharedFormatOptions();
/// The ports that are NHWC already.
std::vector<std::string> channelsLastOf(const ExportOptions& options);
/// Throws Error if one of them is no port of the graph.
void checkChannelsLast(const Graph& graph, const std::vector<std::string>& names);

} // namespace opscope
