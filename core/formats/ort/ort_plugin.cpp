// ONNX Runtime's own format. Its nodes are ONNX's, so all that follows reading is as for an ONNX file.
#include "formats/formats.h"
#include "formats/ort/ort_reader.h"
#include "onnx/onnx_reader.h"

namespace opscope {

FormatPlugin ortPlugin() {
    Frontend frontend = onnxPlugin().frontend;
    frontend.format = ort::formatFacts.name;
    frontend.patterns = "*.ort *.ORT";
    frontend.recognises = looksLikeOrtFormat;
    frontend.read = ort::readOrt;
    return {frontend};
}

} // namespace opscope
