// A model in the stock converter's quantized form, as the QDQ model that means the same.
#include "base/error.h"
#include "formats/daq/quantization_table.h"
#include "ir/traversal.h"
#include "quantize/qdq_builder.h"

#include <algorithm>
#include <set>

namespace opscope::daq {
namespace {

/// The first with QuantizeLinear. The operators that daq can quantize mean the same in it as in those before.
constexpr int64_t firstQdqOpset = 10;

/// Nodes whose result has the scale of their input, so that a table need not name it.
bool keepsScale(const Node& node) {
    return node.is("Relu") || node.is("Reshape") || node.is("Flatten") || node.is("Identity") || node.is("Dropout") ||
           node.is("MaxPool") || node.is("AveragePool") || node.is("GlobalMaxPool") || node.is("GlobalAveragePool");
}

class TableApplier {
public:
    TableApplier(SourceModel& source, const QuantizationTable& table)
        : m_source(source), m_graph(source.model.main()), m_table(table), m_readers(readersOf(m_graph)),
          m_entries(m_graph.values.size()) {}

    void run() {
        int64_t& opset = m_source.model.opsets[""];
        opset = std::max(opset, firstQdqOpset);
        quantize::QdqBuilder builder(m_source.model);
        findEntries();
        spreadEntries();
        for (ValueId id = 0; id < std::ssize(m_entries); ++id) {
            ValueType& type = m_graph.values[id].type;
            if (!m_graph.values[id].constant && type.element == ElementType::UInt8)
                type.element = ElementType::Float32;
            if (m_entries[id])
                wrap(builder, id, *m_entries[id]);
        }
    }

private:
    void findEntries() {
        std::set<std::string> found;
        for (size_t id = 0; id < m_entries.size(); ++id) {
            const Value& value = m_graph.values[id];
            // DNNLibrary's quant.py writes these endings after the names of weights and biases.
            for (const char* ending : {"", "_conv_w", "_conv_b"}) {
                const auto entry = m_table.find(value.name + ending);
                if (entry != m_table.end() && !m_entries[id] && (value.constant || *ending == '\0')) {
                    requireType(value, entry->second.type);
                    m_entries[id] = entry->second;
                    found.insert(entry->first);
                }
            }
            if (value.constant && value.constant->type() == ElementType::UInt8 && !m_entries[id])
                throw Error(Text::tr("The quantization table has no line for the uint8 weight `%1`."), value.name);
        }
        for (const auto& [name, entry] : m_table) {
            if (!found.contains(name))
                m_source.warnings << fill(Text::tr("The quantization table names `%1`, which the model lacks."), name);
        }
        if (found.empty())
            throw Error(Text::tr("The quantization table names no tensor of this model."));
    }

    static void requireType(const Value& value, ElementType type) {
        if (value.constant && value.constant->type() != type)
            throw Error(Text::tr("`%1` is %2 in the model and %3 in the quantization table. The table does not "
                                 "quantize: the model must hold uint8 weights and int32 biases."),
                        value.name, elementName(value.constant->type()), elementName(type));
        if (!value.constant && type != ElementType::UInt8)
            throw Error(Text::tr("The quantization table makes `%1` int32, which only a bias can be."), value.name);
    }

    void spreadEntries() {
        for (const NodeId id : sortNodes(m_graph).nodes) {
            const Node& node = m_graph.nodes[id];
            const ValueId input = node.input(0);
            const ValueId output = node.output(0);
            if (!keepsScale(node) || input == noId || output == noId || m_graph.values[input].constant)
                continue;
            if (!m_entries[output])
                m_entries[output] = m_entries[input];
            // A table names the value before a Relu, and a fused Relu comes before the rounding.
            const NodeId producer = m_graph.values[input].producer;
            if (node.is("Relu") && producer != noId && m_readers[input].size() == 1 &&
                std::ranges::count(m_graph.outputs, input) == 0)
                m_entries[input].reset();
        }
    }

    /// A result keeps its name after the new nodes, and an input or a weight before them.
    void wrap(quantize::QdqBuilder& builder, ValueId id, const TableEntry& entry) {
        if (m_graph.values[id].producer != noId)
            return builder.roundResult(id, entry.type, entry.quantization);
        const ValueId real = m_graph.values[id].constant ? builder.dequantized(id, std::vector{entry.quantization})
                                                         : builder.rounded(id, entry.type, entry.quantization);
        for (const NodeId reader : m_readers[id])
            std::ranges::replace(m_graph.nodes[reader].inputs, id, real);
    }

    SourceModel& m_source;
    Graph& m_graph;
    const QuantizationTable& m_table;
    std::vector<std::vector<NodeId>> m_readers;
    std::vector<std::optional<TableEntry>> m_entries; ///< By value of the file.
};

} // namespace

void applyQuantizationTable(SourceModel& source, const QuantizationTable& table) {
    if (source.model.format.needsTranslation)
        throw Error(Text::tr("A quantization table belongs to an ONNX model."));
    TableApplier(source, table).run();
}

} // namespace opscope::daq
