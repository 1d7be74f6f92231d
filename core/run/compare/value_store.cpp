#include "run/compare/value_store.h"

#include "base/data_file.h"
#include "base/platform.h"
#include "run/compare/alignment.h"

#include <QDir>
#include <QTemporaryFile>

namespace opscope::compare {
namespace {

constexpr int64_t maxBytesInMemory = int64_t{256} << 20;

/// A size that cannot be told counts as 64.
int64_t likelyBytes(const ValueType& type, const SymbolSizes& symbols) {
    Dims dims;
    for (const Dim& dim : type.shape.value_or(std::vector<Dim>(2)))
        dims.push_back(std::max<int64_t>(dim.isKnown() ? dim.size : SizeExpr(dim).at(symbols).value_or(64), 0));
    return std::min(byteCount(type.element, elementCount(dims)), maxRunBytes);
}

} // namespace

ValueStore::ValueStore(const ComparedSide& side, const CompareOptions& options, const Progress& progress)
    : m_side(side), m_runner(std::make_unique<Runner>(progress, options.limits)) {}

ValueStore::~ValueStore() = default;

Runner& ValueStore::runner(const Taps& taps) {
    if (!m_loads)
        m_runner->load(*m_side.runnable, {}, {}, taps);
    m_loads = true;
    return *m_runner;
}

std::vector<std::vector<ValueId>> ValueStore::batches(const Tensors& inputs) const {
    const Graph& graph = m_side.graph;
    SymbolSizes symbols;
    for (size_t i = 0; i < inputs.size(); ++i) {
        const auto& shape = graph.values[graph.inputs[i]].type.shape;
        for (size_t axis = 0; shape && axis < std::min(shape->size(), inputs[i].dims().size()); ++axis) {
            if (!(*shape)[axis].symbol.empty())
                symbols.emplace((*shape)[axis].symbol, inputs[i].dims()[axis]);
        }
    }
    std::vector<std::vector<ValueId>> all(1);
    int64_t bytes = 0;
    for (const Node& node : graph.nodes) {
        for (const ValueId id : node.outputs) {
            if (id == noId || !m_side.isTapped(id) || m_side.isOutput(id))
                continue;
            if (bytes >= maxRunBytes) {
                all.emplace_back();
                bytes = 0;
            }
            bytes += likelyBytes(graph.values[id].type, symbols);
            all.back().push_back(id);
        }
    }
    return all;
}

void ValueStore::fill(const Tensors& inputs, bool takesInnerValues) {
    const Graph& graph = m_side.graph;
    m_values.assign(graph.values.size(), Tensor());
    m_mapped.assign(graph.values.size(), nullptr);
    m_files.clear();
    m_bytesInMemory = 0;
    for (size_t i = 0; i < inputs.size(); ++i)
        m_values[graph.inputs[i]] = inputs[i].loaded();
    for (const std::vector<ValueId>& batch :
         takesInnerValues ? batches(inputs) : std::vector<std::vector<ValueId>>(1)) {
        Taps taps;
        for (const ValueId id : batch)
            taps.push_back(graph.values[id].name);
        std::vector<ValueId> ids = graph.outputs;
        ids.insert(ids.end(), batch.begin(), batch.end());
        runner(taps).rewind();
        keep(ids, m_runner->run(inputs, taps));
    }
}

void ValueStore::keep(const std::vector<ValueId>& ids, Tensors tensors) {
    constexpr int64_t alignedTo = 16;
    auto file = std::make_unique<QTemporaryFile>();
    std::vector<std::pair<size_t, int64_t>> offsets;
    const auto fail = [&] {
        throw Error(Text::tr("Cannot keep the values of a run in %1: %2"), QDir::tempPath(), file->errorString());
    };
    for (size_t i = 0; i < ids.size(); ++i) {
        if (tensors[i].isSmall() || m_bytesInMemory + tensors[i].byteSize() <= maxBytesInMemory) {
            m_bytesInMemory += tensors[i].byteSize();
            m_values[ids[i]] = tensors[i];
            continue;
        }
        Bytes bytes = tensors[i].bytes();
        bytes.resize((bytes.size() + alignedTo - 1) / alignedTo * alignedTo);
        if (!file->isOpen() && !file->open())
            fail();
        offsets.emplace_back(i, file->pos());
        if (file->write(bytes.data(), std::ssize(bytes)) != std::ssize(bytes) || !file->flush())
            fail();
    }
    if (offsets.empty())
        return;
    // No other program can reach the file, so it cannot shrink under the mapping.
    const auto* mapped = reinterpret_cast<const char*>(file->map(0, file->size()));
    if (!mapped)
        fail();
    const auto data = std::make_shared<const DataFile>(descriptorPath(file->handle()));
    for (const auto& [i, offset] : offsets) {
        m_values[ids[i]] = Tensor::inFile(tensors[i].type(), tensors[i].dims(), {data, offset});
        m_mapped[ids[i]] = mapped + offset;
    }
    m_files.push_back(std::move(file));
}

Tensor ValueStore::real(ValueId id) const {
    return inRealUnits(m_values[id], m_side.gridOf(id));
}

double ValueStore::numberAt(ValueId id, int64_t place) const {
    const ElementType type = m_values[id].type();
    const int bits = elementBits(type);
    const int64_t first = place * bits / 8;
    alignas(double) char element[16];
    if (!m_mapped[id])
        m_values[id].read(first, {element, static_cast<size_t>(std::max(bits / 8, 1))});
    const double number =
        opscope::numberAt(type, m_mapped[id] ? m_mapped[id] + first : element, bits < 8 ? place % (8 / bits) : 0);
    const std::optional<QuantParams>& grid = m_side.gridOf(id);
    return grid ? static_cast<float>(number - grid->zeroPoint) * grid->scale : number;
}

} // namespace opscope::compare
