// onnx2daq MODEL OUT.daq [TABLE]: Opscope's converter behind the command line of DNNLibrary's.
#include "../cli/flag_wording.h"
#include "base/language.h"
#include "base/printable.h"
#include "base/staging.h"
#include "base/text.h"
#include "base/version.h"
#include "formats/known_targets.h"
#include "jobs/convert.h"
#include "jobs/open.h"

#include <QCoreApplication>

#include <cstdio>

using namespace opscope;

namespace {

void printMessage(const QString& message) {
    std::fprintf(stderr, "onnx2daq: %s\n", qUtf8Printable(printable(message)));
}

int convert(const QStringList& arguments) {
    ModelOptions options;
    if (!arguments.value(3).isEmpty())
        options.sideFiles["table"] = arguments[3];
    const auto document = openDocument(arguments[1], options);
    const Conversion conversion = convertDocument(*document, {arguments[2], findTarget("daq")});
    if (conversion.outcome != Conversion::Outcome::Written) {
        for (const QString& line : failureLines(*document, conversion))
            printMessage(line);
        return 1;
    }
    if (conversion.verification.outcome != Verification::Outcome::Checked)
        printMessage(conversion.verification.message);
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    opscope::useMeansWording(opscope::cli::flagFor);
    const QCoreApplication application(argc, argv);
    keepDecimalPoint();
    const std::string_view option = argc == 2 ? argv[1] : "";
    if (option == "--version") {
        std::printf("onnx2daq %s\n", opscopeVersion());
        return 0;
    }
    if (argc != 3 && argc != 4) {
        std::printf("Usage: %s onnx_model output_filename [table_file]\n", argv[0]);
        if (option != "--help")
            return 255;
        std::puts(qUtf8Printable(Text::tr("Converts a model to daq, with the arguments of DNNLibrary's onnx2daq.")));
        return 0;
    }
    removeStagedFilesOnSignals();
    try {
        return convert(QCoreApplication::arguments());
    } catch (const std::exception& error) {
        printMessage(toText(error.what()));
        return 2;
    }
}
