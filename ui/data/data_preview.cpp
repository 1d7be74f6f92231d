#include "ui/data/data_preview.h"

#include "base/printable.h"
#include "base/text.h"
#include "ui/data/feature_maps.h"

namespace opscope {
namespace {

constexpr qsizetype maxPreviewLines = 6;

QImage inputPicture(const Tensor& tensor, int side) {
    const Dims& dims = tensor.dims();
    if (dims.size() < 3)
        return {};
    const auto isChannels = [](int64_t size) { return size == 1 || size == 3 || size == 4; };
    const FeatureMaps maps(tensor, isChannels(dims.back()) && dims[dims.size() - 3] != 3);
    if (maps.count() == 0)
        return {};
    return isChannels(maps.channels()) ? maps.colourPicture(side) : maps.picture(0, side);
}

} // namespace

DataPreview previewOf(const Document& document, const DataSet& data, size_t sample, int side) {
    DataPreview preview{data, std::min(sample, data.size() - 1)};
    preview.lines << printable(data.nameOf(preview.sample));
    const Graph& graph = document.working.main();
    for (size_t input = 0; const Tensor& tensor : data.sample(preview.sample)) {
        const std::string& name = graph.values[graph.inputs[input++]].name;
        if (preview.picture.isNull())
            preview.picture = inputPicture(tensor, side);
        if (tensor.type() == ElementType::Undefined || preview.lines.size() == maxPreviewLines)
            continue;
        const ValueSummary summary = summaryOf(tensor);
        preview.lines << printable(
            fill(Text::tr("%1: %2, from %3 to %4"), name, ValueType::tensor(tensor.type(), tensor.dims()).text(),
                 QString::number(summary.minimum, 'g', 3), QString::number(summary.maximum, 'g', 3)));
    }
    return preview;
}

} // namespace opscope
