#include "targets/notes.h"

#include "base/text.h"
#include "targets/cost_text.h"

#include <algorithm>

namespace opscope {
namespace {

/// Whether the working ports are the file's own, with no size that the file does not declare.
bool areAsDeclared(const Document& document, const std::vector<ValueId>& working, std::vector<ValueId> own,
                   bool sizesCount) {
    const Graph& source = document.source->main();
    if (sizesCount)
        std::erase_if(own, [&](ValueId input) { return source.values[input].constant.has_value(); });
    return std::ranges::equal(working, own, [&](ValueId port, ValueId declared) {
        const Value& value = document.working.main().values[port];
        return value.name == source.values[declared].name &&
               (!sizesCount || value.type.dims() == source.values[declared].type.dims());
    });
}

bool isChangedByOptions(const Document& document) {
    const ModelOptions& options = document.options;
    const Graph& source = document.source->main();
    const Graph& working = document.working.main();
    return !options.inputValues.empty() || !options.symbolSizes.empty() ||
           (!options.inputShapes.empty() && !areAsDeclared(document, working.inputs, source.inputs, true)) ||
           (!options.outputs.empty() && !areAsDeclared(document, working.outputs, source.outputs, false));
}

} // namespace

const Document& judgedBy(const Document& document, const Target& target) {
    return target.exporter ? document.costed() : document; // NOLINT(bugprone-return-const-ref-from-parameter)
}

QStringList verdictNotes(const Document& document, const Assessment& assessment) {
    const Target& target = assessment.target;
    const Document& judged = judgedBy(document, target);
    QStringList notes = judged.notes;
    if (!target.exporter && isChangedByOptions(judged))
        notes.prepend(Text::tr("The verdict is for the file that `fix` would write with the given shapes, values and "
                               "outputs, not for the file as it is."));
    if (assessment.isOfFile && isChangedByOptions(judged))
        notes.prepend(Text::tr("The verdict is for the file's own operators between the chosen ports, with the sizes "
                               "that the file states."));
    if (judged.atBatchOne && judged.totalCost.macs.assumed > 0)
        notes << Text::tr("Costs are counted for a batch of 1.");
    if (judged.totalCost.macs.isOpen())
        notes << assumptionText(judged);
    return notes + assessment.notes;
}

} // namespace opscope
