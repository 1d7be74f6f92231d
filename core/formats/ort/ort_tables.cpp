#include "formats/ort/ort_tables.h"

#include "onnx/read_limits.h"

namespace opscope::ort {
namespace {

using flatbuffers::voffset_t;

/// Finds the weights, and holds the file to the limits, before anything is verified. Recurses into subgraphs.
class TableSurvey {
public:
    TableSurvey(FlatImage& image, int64_t fileBytes, const Progress& progress)
        : m_image(image), m_fileBytes(fileBytes), m_progress(progress) {}

    void visitGraph(int64_t graph) {
        if (graph == 0)
            return;
        if (m_nesting++ > deepestFileNesting)
            throw Error(Text::tr("Its subgraphs are nested more than %1 deep, which is the limit."),
                        deepestFileNesting);
        for (const voffset_t slot : {wire::Graph::VT_DECLARATIONS, wire::Graph::VT_INPUTS, wire::Graph::VT_OUTPUTS})
            count(graph, slot);
        visitEach(graph, wire::Graph::VT_INITIALIZERS, &TableSurvey::visitTensor);
        visitEach(graph, wire::Graph::VT_SPARSE_INITIALIZERS, &TableSurvey::visitSparse);
        visitEach(graph, wire::Graph::VT_NODES, &TableSurvey::visitNode);
        --m_nesting;
    }

private:
    /// Returns the length of the list in that slot. An item takes four bytes, so more items than the file has room for
    /// mean that tables share lists, which would let a small file take any time.
    int64_t count(int64_t table, voffset_t slot) {
        const int64_t length = m_image.lengthOf(m_image.referredBy(table, slot));
        m_parts += length;
        if (m_parts > m_fileBytes / 4)
            m_image.throwMalformed();
        if (m_parts > maxParts)
            throw Error(Text::tr("It has more than %1 parts, which is the limit."), maxParts);
        return length;
    }

    void visitEach(int64_t table, voffset_t slot, void (TableSurvey::*visit)(int64_t)) {
        const int64_t list = m_image.referredBy(table, slot);
        const int64_t length = count(table, slot);
        for (int64_t index = 0; index < length; ++index)
            (this->*visit)(m_image.tableIn(list, index));
    }

    void visitTensor(int64_t tensor) {
        count(tensor, wire::Tensor::VT_STRINGS);
        const int64_t bytes = m_image.referredBy(tensor, wire::Tensor::VT_BYTES);
        const int64_t length = m_image.lengthOf(bytes);
        if (length <= maxBytesInImage)
            return;
        m_weightBytes += length;
        if (m_weightBytes > maxSharing * m_fileBytes)
            m_image.throwMalformed();
        m_image.leaveOnDisk(bytes, length);
    }

    void visitSparse(int64_t sparse) {
        visitTensor(m_image.referredBy(sparse, wire::SparseTensor::VT_VALUES));
        visitTensor(m_image.referredBy(sparse, wire::SparseTensor::VT_INDICES));
    }

    void visitNode(int64_t node) {
        m_progress.throwIfCancelled();
        if (++m_nodes > maxNodes)
            throw Error(Text::tr("It has more than %1 nodes, which is the limit."), maxNodes);
        count(node, wire::Node::VT_INPUTS);
        count(node, wire::Node::VT_OUTPUTS);
        visitEach(node, wire::Node::VT_ATTRIBUTES, &TableSurvey::visitAttribute);
    }

    void visitAttribute(int64_t attribute) {
        count(attribute, wire::Attribute::VT_TEXTS);
        visitTensor(m_image.referredBy(attribute, wire::Attribute::VT_TENSOR));
        visitGraph(m_image.referredBy(attribute, wire::Attribute::VT_GRAPH));
        visitEach(attribute, wire::Attribute::VT_TENSORS, &TableSurvey::visitTensor);
        visitEach(attribute, wire::Attribute::VT_GRAPHS, &TableSurvey::visitGraph);
    }

    FlatImage& m_image;
    int64_t m_fileBytes;
    const Progress& m_progress;
    int m_nesting = 0;
    int64_t m_nodes = 0;
    int64_t m_parts = 0;
    int64_t m_weightBytes = 0;
};

} // namespace

const wire::Session& readSession(FlatImage& image, int64_t fileBytes, const Progress& progress) {
    const int64_t model = image.referredBy(image.rootTable(), wire::Session::VT_MODEL);
    TableSurvey(image, fileBytes, progress).visitGraph(image.referredBy(model, wire::Model::VT_GRAPH));
    // A subgraph lies three tables below its holder, and the innermost has types and tensors in it.
    return image.verified<wire::Session>(wire::VerifySessionBuffer, 3 * deepestFileNesting + 32);
}

} // namespace opscope::ort
