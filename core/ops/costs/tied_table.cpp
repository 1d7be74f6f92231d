#include "ops/costs/tied_table.h"

#include "ops/node_view.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace opscope {
namespace {

/// The smallest block that has a scale of its own.
constexpr int64_t sampledColumns = 16;
constexpr int64_t sampledRows = 4;
/// Rounding to 4 bits leaves about 0.99. Unrelated rows reach this about once in 500,000 times, and all must.
constexpr double leastCorrelation = 0.9;

/// Half a last place of a bfloat16.
constexpr double floatRounding = 0x1p-8;

struct RowStart {
    std::array<double, sampledColumns> numbers{};
    double rounding = 0; ///< How far the row may lie from the one that was rounded to it.
};

/// A tensor, read as a row for each word.
struct WordMatrix {
    const Tensor* tensor = nullptr;
    int64_t words = 0;
    int64_t width = 0;
    int64_t wordStride = 0;
    int64_t columnStride = 1;
    int64_t packedBits = 0; ///< Of each number in a tensor of bytes, or 0 if each element is one.

    double at(int64_t word, int64_t column) const {
        const int64_t bits = packedBits > 0 ? packedBits : elementBits(tensor->type());
        const int64_t place = (word * wordStride + column * columnStride) * bits;
        std::array<char, 16> bytes{};
        tensor->read(place / 8, std::span(bytes).first((bits + 7) / 8));
        if (packedBits > 0)
            return (static_cast<uint8_t>(bytes[0]) >> (place % 8)) & ((1 << bits) - 1);
        return numberAt(tensor->type(), bytes.data(), place % 8 / bits);
    }

    double roundingOf(double number) const {
        if (!isFloating(tensor->type()))
            return 0.5;
        return number * (elementBits(tensor->type()) < 16 ? 0.25 : floatRounding);
    }

    /// Centred and of length 1, which undoes a scale and a zero point. Not a number if the row is flat.
    RowStart normalized(int64_t word) const {
        RowStart row;
        double mean = 0;
        for (int64_t column = 0; column < sampledColumns; ++column) {
            row.numbers[column] = at(word, column);
            mean += row.numbers[column] / sampledColumns;
            row.rounding = std::hypot(row.rounding, roundingOf(row.numbers[column]));
        }
        double length = 0;
        for (double& number : row.numbers) {
            number -= mean;
            length = std::hypot(length, number);
        }
        for (double& number : row.numbers)
            number = length > 0 ? number / length : NAN;
        row.rounding = length > 0 ? row.rounding / length : 0;
        return row;
    }
};

/// Through a DequantizeLinear. Null unless a part of it can be read at little cost.
const Tensor* readableWeights(const Graph& graph, ValueId id) {
    if (id == noId)
        return nullptr;
    const NodeId producer = graph.values[id].producer;
    if (producer != noId && graph.nodes[producer].op == "DequantizeLinear" && graph.nodes[producer].input(0) != noId)
        id = graph.nodes[producer].input(0);
    const std::optional<Tensor>& tensor = graph.values[id].constant;
    const bool isReadable = tensor && (tensor->isInMemory() || tensor->fileRange());
    return isReadable && !tensor->isSmall() && elementBits(tensor->type()) > 0 ? &*tensor : nullptr;
}

bool isPackingWidth(int64_t bits) {
    return bits == 2 || bits == 4 || bits == 8;
}

WordMatrix tableOf(const Graph& graph, const Node& node) {
    const bool isPacked = node.op == "GatherBlockQuantized";
    const Tensor* tensor = isPacked || node.is("Gather") ? readableWeights(graph, node.input(0)) : nullptr;
    if (!tensor || tensor->dims().size() != 2 || node.intOr(isPacked ? "gather_axis" : "axis", 0) != 0)
        return {};
    const int64_t bits = isPacked && tensor->type() == ElementType::UInt8 ? node.intOr("bits", 4) : 0;
    const int64_t width = tensor->dims()[1] * (isPackingWidth(bits) ? 8 / bits : 1);
    return {tensor, tensor->dims()[0], width, width, 1, isPackingWidth(bits) ? bits : 0};
}

WordMatrix scorerOf(const Graph& graph, const Node& node) {
    const bool isProduct = node.op.find("MatMul") != std::string::npos || node.op.ends_with("Gemm");
    const size_t input = node.op == "QLinearMatMul" || node.op == "QGemm" ? 3 : 1;
    const Tensor* tensor = isProduct ? readableWeights(graph, node.input(input)) : nullptr;
    if (!tensor)
        return {};
    const Dims& dims = tensor->dims();
    if (node.op == "MatMulNBits") {
        const int64_t bits = node.intOr("bits", 4);
        const int64_t words = node.intOr("N", 0);
        if (!isPackingWidth(bits) || words <= 0 || tensor->count() / words * (8 / bits) < sampledColumns ||
            tensor->type() != ElementType::UInt8)
            return {};
        return {tensor, words, node.intOr("K", 0), tensor->count() / words * (8 / bits), 1, bits};
    }
    if (dims.size() != 2)
        return {};
    return node.intOr("transB", 0) != 0 ? WordMatrix{tensor, dims[0], dims[1], dims[1], 1}
                                        : WordMatrix{tensor, dims[1], dims[0], 1, dims[1]};
}

bool repeatsRows(const WordMatrix& table, const WordMatrix& other) {
    for (int64_t sample = 0; sample < sampledRows; ++sample) {
        const int64_t word = table.words / (2 * sampledRows) * (2 * sample + 1);
        const RowStart first = table.normalized(word);
        const RowStart second = other.normalized(word);
        double correlation = 0;
        for (int64_t column = 0; column < sampledColumns; ++column)
            correlation += first.numbers[column] * second.numbers[column];
        // A block's scale may be negative.
        if (std::isnan(correlation) || std::abs(correlation) < leastCorrelation)
            return false;
        // A matrix that began as a copy and was trained on lies farther off than rounding explains.
        if (std::sqrt(std::max(1 - correlation * correlation, 0.0)) > first.rounding + second.rounding)
            return false;
    }
    return true;
}

} // namespace

std::vector<const void*> copiesOfTiedTable(const Model& working) {
    std::vector<const void*> copies;
    try {
        WordMatrix table;
        for (const Graph& graph : working.graphs) {
            for (const Node& node : graph.nodes) {
                if (const WordMatrix found = tableOf(graph, node); found.words > table.words)
                    table = found;
            }
        }
        if (table.width < sampledColumns || table.words <= table.width)
            return {};
        for (const Graph& graph : working.graphs) {
            for (const Node& node : graph.nodes) {
                const WordMatrix scorer = scorerOf(graph, node);
                if (scorer.words == table.words && scorer.width == table.width &&
                    scorer.tensor->identity() != table.tensor->identity() && repeatsRows(table, scorer))
                    copies.push_back(scorer.tensor->identity());
            }
        }
    } catch (const Error&) {
        return {}; // A malformed node has its verdict, and a missing file its warning.
    }
    return copies;
}

} // namespace opscope
