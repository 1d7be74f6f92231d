#include "jobs/outputs.h"

#include "base/data_file.h"
#include "onnx/data_files.h"
#include "targets/profile/profile.h"
#include "targets/target.h"

namespace opscope {

OutputTransaction beginOutput() {
    OutputTransaction output;
    output.spareDataFiles(dataFilesOf);
    return output;
}

OutputTransaction beginOutput(const Document& document) {
    OutputTransaction output = beginOutput();
    addInputs(output, document);
    return output;
}

void addInputs(OutputTransaction& output, const Document& document) {
    for (const auto& file : document.source->files)
        output.addModelFile(file->path());
    for (const InputValue& given : document.options.inputValues)
        output.addInput(given.path);
}

void addInputs(OutputTransaction& output, const Target& target) {
    if (target.profile)
        output.addInput(target.profile->path);
}

} // namespace opscope
