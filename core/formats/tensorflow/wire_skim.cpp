// A pass over a binary TensorFlow file that copies the graph and leaves out the weights.
#include "formats/tensorflow/tensor_messages.h"
#include "onnx/wire_copier.h"

namespace opscope::tf {
namespace {

/// The messages on the way to a tensor. None holds one of its own kind, so the pass recurses to a fixed depth.
enum class Part : uint8_t {
    Copied,
    Dropped,
    SavedModel,
    MetaGraph,
    Graph,
    Library,
    Function,
    Node,
    AttributeEntry,
    Attribute,
    List,
    Tensor
};

/// The field numbers are those of tensorflow.proto.
Part partOfField(Part parent, uint32_t field) {
    switch (parent) {
    case Part::SavedModel:
        return field == 2 ? Part::MetaGraph : Part::Dropped;
    case Part::MetaGraph:
        return field == 2 ? Part::Graph : field == 1 || field == 5 ? Part::Copied : Part::Dropped;
    case Part::Graph:
        return field == 1 ? Part::Node : field == 2 ? Part::Library : field == 4 ? Part::Copied : Part::Dropped;
    case Part::Library:
        return field == 1 ? Part::Function : Part::Dropped;
    case Part::Function:
        return field == 3 ? Part::Node : field == 1 || field == 4 ? Part::Copied : Part::Dropped;
    case Part::Node:
        return field == 5 ? Part::AttributeEntry : field < 5 ? Part::Copied : Part::Dropped;
    case Part::AttributeEntry:
        return field == 2 ? Part::Attribute : Part::Copied;
    case Part::Attribute:
        return field == 8 ? Part::Tensor : field == 1 ? Part::List : Part::Copied;
    default:
        return field == 8 ? Part::Tensor : Part::Copied;
    }
}

constexpr uint32_t stringsField = 8;
constexpr uint32_t skippedField = 1000;

bool holdsNumbers(uint32_t field) {
    return field >= 4 && field <= 18 && field != stringsField;
}

class Skimmer : WireCopier {
public:
    Skimmer(const DataFile& file, Progress progress) : WireCopier(file), m_progress(std::move(progress)) {}

    SkimmedModel run(Part top) && {
        copyFields(top, size());
        return {takeCopy(), std::move(m_skipped)};
    }

private:
    void copyFields(Part part, int64_t end) {
        m_progress.throwIfCancelled();
        if (part == Part::Node)
            countNode();
        while (position() < end) {
            const Field field = nextField(end);
            const Part inner = field.isDelimited() ? partOfField(part, field.id()) : Part::Copied;
            // The key and the value of an attribute do not count beside the attribute itself.
            if (field.isDelimited() && part != Part::AttributeEntry && part != Part::Attribute)
                countPart();
            if (inner == Part::Copied)
                copy(field);
            else if (inner == Part::Dropped)
                skip(field);
            else if (inner == Part::Tensor)
                addMessage(field.id(), [&] { copyTensor(field.length); });
            else
                addMessage(field.id(), [&] { copyFields(inner, position() + field.length); });
        }
    }

    void copyTensor(int64_t length) {
        TakenTensor tensor{.message = {position(), length}};
        const int64_t end = position() + length;
        int pieces = 0;
        while (position() < end) {
            const Field field = nextField(end);
            if (length <= copiedTensorBytes || !holdsNumbers(field.id())) {
                copy(field);
                continue;
            }
            tensor.dataField = ++pieces == 1 && field.isDelimited() ? static_cast<int>(field.id()) : 0;
            tensor.data = {position(), field.length};
            skip(field);
        }
        if (pieces > 0) {
            m_skipped.push_back(tensor);
            addNumber(skippedField, m_skipped.size());
        }
    }

    Progress m_progress;
    std::vector<TakenTensor> m_skipped;
};

} // namespace

SkimmedModel skimFile(const DataFile& file, Container container, const Progress& progress) {
    const Part top = container == Container::SavedModel     ? Part::SavedModel
                     : container == Container::MetaGraphDef ? Part::MetaGraph
                                                            : Part::Graph;
    return Skimmer(file, progress).run(top);
}

} // namespace opscope::tf
