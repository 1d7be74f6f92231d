# The layers from the bottom up. Each may use only those before it.
foreach(layer base ir onnx ops edit run quantize targets formats layout render migrate report jobs)
    add_subdirectory(${layer})
endforeach()
