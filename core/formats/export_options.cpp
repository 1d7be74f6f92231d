#include "formats/export_options.h"

#include "base/error.h"

#include <algorithm>

namespace opscope {

std::vector<FormatOption> sharedFormatOptions() {
    return {{.name = channelsLastOption,
             .kind = FormatOption::Kind::Images,
             .help = Text::tr("A rank-4 input or output that is NHWC already; repeatable"),
             .label = Text::tr("Channels last"),
             .toolTip = Text::tr("It is NHWC already, so the converted file takes it as it is.")},
            {.name = floatOption,
             .help = Text::tr("Convert a quantized model to float weights and arithmetic"),
             .label = Text::tr("Convert a &quantized model to float")}};
}

std::vector<std::string> channelsLastOf(const ExportOptions& options) {
    const auto given = options.find(channelsLastOption);
    return given == options.end() ? std::vector<std::string>() : given->second;
}

void checkChannelsLast(const Graph& graph, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        const auto isNamed = [&](ValueId id) { return graph.values[id].name == name; };
        if (std::ranges::none_of(graph.inputs, isNamed) && std::ranges::none_of(graph.outputs, isNamed))
            throw Error(Text::tr("`%1` is given as channels-last, but the model has no input or output of that name."),
                        name);
    }
}

} // namespace opscope
