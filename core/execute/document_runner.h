// Running an opened model in the worker, in a form as close to the user's file as ONNX Runtime takes.
#pragma once

#include "analyze/document.h"
#include "execute/worker.h"

namespace opscope {

/// The closer the form, the less a mistake of our own reading or analysis can hide on both sides of a comparison.
/// So this tries the file itself; then a copy of the source graph, cut and with the inputs' real shapes. Only a format
/// that ONNX Runtime cannot read runs as its working graph.
class DocumentRunner {
public:
    /// The worker must load nothing else between the runs.
    DocumentRunner(Worker& worker, const Document& document) : m_worker(worker), m_document(document) {}

    /// Takes and gives tensors in the order of the working graph's inputs and outputs. Throws as Worker does.
    std::vector<Tensor> run(const std::vector<Tensor>& inputs);

private:
    Worker& m_worker;
    const Document& m_document;
    bool m_isLoaded = false;
};

} // namespace opscope
