#include "model_options.h"

#include "graph/error.h"

namespace opscope::cli {
namespace {

std::vector<std::string> namesOf(const QStringList& values) {
    std::vector<std::string> names;
    for (const QString& value : values)
        names.push_back(value.toStdString());
    return names;
}

InputShape readInputShape(const QString& text) {
    const qsizetype colon = text.lastIndexOf(':');
    if (colon < 1)
        throw Error(Text::tr("--input-shape takes NAME:SIZES, such as `input:1,3,224,224`, not `%1`."), text);
    InputShape shape{.name = text.left(colon).toStdString()};
    const QString sizes = text.mid(colon + 1);
    if (sizes.isEmpty())
        return shape; // A scalar.
    for (const QString& size : sizes.split(',')) {
        shape.dims.push_back(size.toLongLong());
        if (shape.dims.back() < 1) // Text that is no number reads as 0.
            throw Error(Text::tr("In --input-shape `%1`, the size `%2` is not a whole number above 0."), text, size);
    }
    return shape;
}

} // namespace

Options modelOptions() {
    return {{.name = "--input-shape",
             .valueName = "NAME:SIZES",
             .help = Text::tr("The shape of an input, such as x:1,3,224,224, or of an inner value to start from; "
                              "repeatable"),
             .isRepeatable = true},
            {.name = "--output",
             .valueName = "NAME",
             .help = Text::tr("A value to take as an output, in place of the model's own; repeatable"),
             .isRepeatable = true}};
}

ModelOptions readModelOptions(const Arguments& arguments) {
    ModelOptions options{.outputs = namesOf(arguments.values("--output")),
                         .quantizationTable = arguments.value("--table")};
    for (const QString& text : arguments.values("--input-shape"))
        options.inputShapes.push_back(readInputShape(text));
    return options;
}

Options conversionOptions() {
    return {{.name = "--channels-last",
             .valueName = "NAME",
             .help = Text::tr("A rank-4 input or output that is NHWC already; repeatable"),
             .isRepeatable = true},
            {.name = "--table",
             .valueName = "FILE",
             .help = Text::tr("The scales of a model with uint8 weights, in the table format of DNNLibrary")},
            {.name = "--float", .help = Text::tr("Convert a quantized model to float weights and arithmetic")}};
}

ConvertOptions readConvertOptions(const Arguments& arguments) {
    return {.channelsLast = namesOf(arguments.values("--channels-last")), .dequantize = arguments.has("--float")};
}

} // namespace opscope::cli
