#include "formats/formats.h"

#include "formats/export_options.h"
#include "run/runnable_document.h"

#include <algorithm>

namespace opscope {

const std::vector<FormatPlugin>& formatPlugins() {
    static const std::vector<FormatPlugin> all = {
#define OPSCOPE_FORMAT(describe) describe(),
#include "formats/formats.inc"
#undef OPSCOPE_FORMAT
    };
    return all;
}

std::vector<FormatOption> formatOptions() {
    std::vector<FormatOption> all = sharedFormatOptions();
    for (const FormatPlugin& plugin : formatPlugins()) {
        if (plugin.options)
            std::ranges::move(plugin.options(), std::back_inserter(all));
    }
    return all;
}

const Frontend& frontendOf(const Model& source) {
    const auto nameOf = [](const FormatPlugin& plugin) { return plugin.frontend.format; };
    return std::ranges::find(formatPlugins(), source.format.name, nameOf)->frontend;
}

std::unique_ptr<Runnable> runnableOf(const Document& document) {
    const auto make = frontendOf(*document.source).runnable;
    return make ? make(document) : std::make_unique<RunnableDocument>(document);
}

std::vector<PortLayout> portLayouts(const Document& document, const std::vector<std::string>& channelsLast) {
    const Graph& graph = document.working.main();
    const auto find = frontendOf(*document.source).portLayouts;
    return find ? find(graph, channelsLast) : std::vector(graph.values.size(), PortLayout::Flat);
}

} // namespace opscope
