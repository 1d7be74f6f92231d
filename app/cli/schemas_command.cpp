// `schemas`: every version of every ONNX operator, as JSON.
#include "base/text.h"
#include "ops/schema/dump.h"
#include "options.h"

namespace opscope::cli {
namespace {

Exit runSchemas(const Arguments& arguments, const Progress&) {
    writeOutput(arguments, "json", schemasJson(arguments.has("--contrib") ? SchemaSet::WithContrib : SchemaSet::Onnx),
                beginOutput());
    return Exit::Good;
}

} // namespace

Command schemasCommand() {
    return {.name = "schemas",
            .summary = Text::tr("Write every version of every ONNX operator as JSON"),
            .optionGroups = {{{.name = "--contrib", .help = Text::tr("Add the operators that ONNX Runtime defines")},
                              {"-o", "FILE", Text::tr("Write to this file instead of standard output")}}},
            .run = runSchemas};
}

} // namespace opscope::cli
