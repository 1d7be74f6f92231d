#include "data_options.h"

#include "base/error.h"
#include "console.h"

namespace opscope::cli {
namespace {

/// Without their dashes, the names are the keys of PreprocessingTexts.
Options pictureFlags() {
    return {
        {.name = "--resize",
         .valueName = "HOW",
         .help = Text::tr("For pictures: cover, stretch, pad, none, the shorter side, or WIDTHxHEIGHT; cover unless "
                          "given")},
        {.name = "--crop",
         .valueName = "SIZE",
         .help = Text::tr("The middle part to keep, such as 224 or 640x480; the input's size unless given")},
        {.name = "--range",
         .valueName = "LOW,HIGH",
         .help = Text::tr("What black and white become, such as 0,1 or -1,1 or 0,255")},
        {.name = "--mean",
         .valueName = "R,G,B",
         .help = Text::tr("Taken off next. Without --range, --mean and --std, ImageNet's are used")},
        {.name = "--std", .valueName = "R,G,B", .help = Text::tr("The deviation to divide by last")},
        {.name = "--channels", .valueName = "rgb|bgr", .help = Text::tr("The order of the channels; rgb unless given")},
        {.name = "--layout",
         .valueName = "nchw|nhwc",
         .help = Text::tr("Where the channels are, if the input's shape does not tell")}};
}

} // namespace

Options dataOptions(bool isRequired) {
    Options options = pictureFlags();
    options.insert(options.begin(),
                   {.name = "--data",
                    .valueName = "PATH",
                    .help = isRequired ? Text::tr("Pictures, .npy or .npz: a file or a folder")
                                       : Text::tr("Pictures, .npy or .npz: a file or a folder; generated unless given"),
                    .isRequired = isRequired});
    return options;
}

DataOptions readDataOptions(const Arguments& arguments) {
    PreprocessingTexts texts;
    for (const Option& flag : pictureFlags()) {
        if (arguments.has(flag.name) && arguments.value(flag.name).trimmed().isEmpty())
            throw Error(Text::tr("%1 is given nothing."), flag.name);
        texts[flag.name.substr(2)] = arguments.value(flag.name);
    }
    // Most likely a variable of the shell is not set, and generated inputs would pass for the user's.
    if (arguments.has("--data") && arguments.value("--data").isEmpty())
        throw Error(Text::tr("%1 is given nothing."), "--data");
    return {arguments.value("--data"), parsePreprocessing(texts)};
}

void printDataNotes(const DataSet& data) {
    printNote(data.description());
    for (const QString& note : data.notes())
        printNote(note);
}

} // namespace opscope::cli
