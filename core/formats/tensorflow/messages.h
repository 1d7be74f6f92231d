// What a TensorFlow file says, as plain structs whose names are not resolved yet.
#pragma once

#include "base/progress.h"
#include "formats/tensorflow/file_form.h"
#include "ir/model.h"

namespace opscope::tf {

/// The main graph, or the body of a function.
struct UnlinkedGraph {
    /// Its nodes have no edges. Its only values are a function's arguments, which are its inputs.
    Graph graph;
    /// For each node, its inputs as the file spells them.
    std::vector<std::vector<std::string>> inputNames;
    /// A function's results in order: the name of each, and what gives it.
    Metadata results;
};

struct Signature {
    std::string name;
    /// Keys with the names of their tensors, sorted by key.
    Metadata inputs;
    Metadata outputs;
};

struct GraphFile {
    /// The main graph, then the functions of the library. A Subgraph is an index in this list.
    std::vector<UnlinkedGraph> graphs;
    int64_t producer = 0;
    std::string tensorflowVersion;
    std::vector<std::string> tags;
    std::vector<Signature> signatures;
};

/// Of a SavedModel, reads the graph that is tagged `serve`, or else the first. Throws Error without naming the file.
GraphFile readGraphFile(const std::shared_ptr<const DataFile>& file, FileForm form, const Progress& progress);

} // namespace opscope::tf
