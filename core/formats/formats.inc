// Every format, as the function that describes it. The first that recognises a file reads it.
OPSCOPE_FORMAT(daqPlugin)
OPSCOPE_FORMAT(ortPlugin)
OPSCOPE_FORMAT(tflitePlugin)
OPSCOPE_FORMAT(onnxPlugin)
OPSCOPE_FORMAT(tensorFlowPlugin)
