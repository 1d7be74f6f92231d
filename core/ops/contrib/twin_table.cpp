#include "ops/contrib/twin_table.h"

#include "ops/contrib/contrib_rules.h"
#include "ops/contrib/operands.h"
#include "ops/schema/catalogue.h"

#include <algorithm>
#include <numeric>

namespace opscope::contrib {
namespace {

std::optional<Shape>& twinShape(StandardTwin& twin, size_t input) {
    return twin.graph.values[input].type.shape;
}

/// Gives an input of the twin another shape, under which its elements are not known.
void reshapeOperand(StandardTwin& twin, size_t input, Shape shape) {
    twinShape(twin, input) = std::move(shape);
    twin.graph.values[input].constant.reset();
    twin.sources[input] = noId;
}

void moveChannels(StandardTwin& twin, size_t input) {
    if (const std::optional<Shape>& shape = twinShape(twin, input))
        reshapeOperand(twin, input, withChannelsFirst(*shape));
}

void channelsLast(const NodeView& /*view*/, StandardTwin& twin) {
    twin.hasChannelsLast = true;
    moveChannels(twin, 0);
}

void channelsLastInBoth(const NodeView& view, StandardTwin& twin) {
    channelsLast(view, twin);
    moveChannels(twin, 1);
}

void channelsLastIfAsked(const NodeView& view, StandardTwin& twin) {
    if (view.intAttribute("channels_last") != 0)
        channelsLast(view, twin);
}

void swapMatrixAxes(StandardTwin& twin, size_t input) {
    if (std::optional<Shape> shape = twinShape(twin, input); shape && shape->size() > 1) {
        std::swap(shape->back(), (*shape)[shape->size() - 2]);
        reshapeOperand(twin, input, std::move(*shape));
    }
}

/// `transBatch` says that the first axis is a matrix's, and that the batch lies between it and the last.
void transposeFactors(const NodeView& view, StandardTwin& twin) {
    for (const size_t input : {0, 1}) {
        const char* batchName = input == 0 ? "transBatchA" : "transBatchB";
        std::optional<Shape> shape = view.shape(input);
        if (shape && twin.node().intOr(batchName, 0) != 0) {
            if (shape->size() < 3 || view.shape(1 - input).value_or(*shape).size() != shape->size())
                refuseAttribute(view, batchName);
            std::rotate(shape->begin(), shape->begin() + 1, shape->end() - 1);
            reshapeOperand(twin, input, std::move(*shape));
        }
        if (view.intAttribute(input == 0 ? "transA" : "transB") != 0)
            swapMatrixAxes(twin, input);
    }
}

/// Each of the N columns is cut into blocks, and the last is padded.
void unpackBlocks(const NodeView& view, StandardTwin& twin) {
    const int64_t rows = countAttribute(view, "K");
    const int64_t columns = countAttribute(view, "N");
    const int64_t block = countAttribute(view, "block_size");
    const int64_t bits = countAttribute(view, "bits");
    if (bits > 8)
        refuseAttribute(view, "bits");
    const std::optional<Dims> packed = view.type(1).dims();
    if (packed && elementCount(*packed) != elementCount({columns, (rows + block - 1) / block, (block * bits + 7) / 8}))
        refuseSize(view, 1);
    agreedSize(view, 0, lastSize(view, 0), {rows});
    reshapeOperand(twin, 1, {{rows}, {columns}});
}

void unpackNibbles(const NodeView& view, StandardTwin& twin) {
    reshapeOperand(twin, 1, {{countAttribute(view, "N")}, {countAttribute(view, "K")}});
    if (view.intAttribute("transB") != 0)
        swapMatrixAxes(twin, 1);
}

void unpackToGivenShape(const NodeView& view, StandardTwin& twin) {
    Shape shape(2);
    if (const Tensor* given = view.known(2)) {
        const Dims sizes = given->type() == ElementType::Int64 ? given->ints() : Dims();
        if (sizes.size() != 2 || std::ranges::min(sizes) < 0)
            refuseSize(view, 2);
        shape = {{sizes[0]}, {sizes[1]}};
    }
    reshapeOperand(twin, 1, std::move(shape));
}

/// A table of uint8 holds several numbers in each element, along its last axis.
void unpackTable(const NodeView& view, StandardTwin& twin) {
    twin.node().setAttribute("axis", view.intAttribute("gather_axis"));
    std::optional<Shape> shape = view.shape(0);
    if (!shape)
        return;
    checkedAxis(view.intAttribute("gather_axis"), std::ssize(*shape));
    checkedAxis(view.intAttribute("quantize_axis"), std::ssize(*shape));
    const int64_t bits = countAttribute(view, "bits");
    if (8 % bits != 0)
        refuseAttribute(view, "bits");
    if (view.type(0).element == ElementType::UInt8)
        shape->back() = Dim::of(shape->back() * (8 / bits));
    else if (view.type(0).element == ElementType::Undefined)
        shape->back() = {};
    reshapeOperand(twin, 0, std::move(*shape));
}

void transposeRecurrentWeights(const NodeView& /*view*/, StandardTwin& twin) {
    swapMatrixAxes(twin, 1);
    swapMatrixAxes(twin, 2);
}

/// Each row of one against each row of the other.
void pairRows(const NodeView& view, StandardTwin& twin) {
    agreedSize(view, 1, shapeOfRank(view, 1, 2)[1], shapeOfRank(view, 0, 2)[1]);
    twin.node().setAttribute("transB", int64_t(1));
}

/// A sparse factor has a type that is no tensor's.
void asDenseMatrix(const NodeView& view, StandardTwin& twin) {
    twin.graph.values[0].type = {view.type(1).element, shapeOfRank(view, 0, 2)};
}

void padsFromInput(const NodeView& view, StandardTwin& twin) {
    if (const Tensor* pads = view.known(2)) {
        twin.node().setAttribute("pads", pads->ints());
    } else if (std::optional<Shape> shape = view.shape(0) ? view.shape(0) : view.shape(1); shape && view.has(2)) {
        const size_t kept = view.shape(0) ? std::min<size_t>(shape->size(), 2) : 0;
        std::fill(shape->begin() + kept, shape->end(), Dim());
        reshapeOperand(twin, 0, std::move(*shape));
    }
}

/// The pads may be a matrix of one row.
void flattenPads(const NodeView& view, StandardTwin& twin) {
    if (const std::optional<Dims> dims = view.type(1).dims()) {
        Value& pads = twin.graph.values[1];
        pads.type = ValueType::tensor(pads.type.element, {elementCount(*dims)});
        if (pads.constant)
            pads.constant = pads.constant->reshaped({elementCount(*dims)});
    }
}

void stepOfOneByDefault(const NodeView& view, StandardTwin& twin) {
    if (view.has(2))
        return;
    twin.graph.values[2] = {.type = ValueType::tensor(ElementType::Int64, {}),
                            .constant = Tensor::fromInts({}, Dims{1})};
    twin.node().inputs[2] = 2;
}

template <ElementType Element>
ElementType always(const NodeView& /*view*/) {
    return Element;
}

template <size_t Input, ElementType Otherwise = ElementType::Undefined>
ElementType thatOfInput(const NodeView& view) {
    return view.has(Input) ? view.type(Input).element : Otherwise;
}

ElementType namedByDtype(const NodeView& view) {
    return elementAttribute(view, "dtype");
}

ElementType widenedToSum(const NodeView& view) {
    const ElementType element = view.type(0).element;
    if (element == ElementType::Undefined)
        return element;
    return element == ElementType::UInt8 ? ElementType::UInt32 : ElementType::Int32;
}

const std::unordered_map<std::string_view, TwinRecipe>& twinRecipes() {
    using enum ElementType;
    static const std::unordered_map<std::string_view, TwinRecipe> recipes = {
        // Quantized.
        {"GatherBlockQuantized", {"Gather", 13, {0, 1}, unpackTable}},
        {"MulInteger", {"Mul", 14, {0, 2}, nullptr, always<Int32>}},
        {"QLinearAdd", {"Add", 14, {0, 3}}},
        {"QLinearAveragePool", {"AveragePool", 19, {0}, channelsLastIfAsked}},
        {"QLinearConv", {"Conv", 11, {0, 3, 8}, channelsLastIfAsked}},
        {"QLinearGlobalAveragePool", {"GlobalAveragePool", 1, {0}, channelsLastIfAsked}},
        {"QLinearMul", {"Mul", 14, {0, 3}}},
        {"QLinearReduceMean", {"ReduceMean", 13, {0}}},
        {"QLinearSoftmax", {"Softmax", 13, {0}}},
        {"QLinearWhere", {"Where", 16, {0, 1, 4}}},
        {"ReduceSumInteger", {"ReduceSum", 11, {0}, nullptr, widenedToSum}},
        // Matrix products.
        {"CDist", {"Gemm", 13, {0, 1}, pairRows}},
        {"DynamicQuantizeMatMul", {"MatMul", 13, {0, 1}}},
        {"FusedGemm", {"Gemm", 13, {0, 1, 2}}},
        {"FusedMatMul", {"MatMul", 13, {0, 1}, transposeFactors}},
        {"FusedMatMulActivation", {"MatMul", 13, {0, 1}, transposeFactors}},
        {"GemmFastGelu", {"MatMul", 13, {0, 1}}},
        {"GemmFloat8", {"Gemm", 13, {0, 1, 2}, nullptr, namedByDtype}},
        {"MatMulBnb4", {"MatMul", 13, {0, 1}, unpackNibbles}},
        {"MatMulFpQ4", {"MatMul", 13, {0, 1}, unpackToGivenShape}},
        {"MatMulInteger16", {"MatMul", 13, {0, 1}, nullptr, always<Int32>}},
        {"MatMulIntegerToFloat", {"MatMul", 13, {0, 1}}},
        {"MatMulNBits", {"MatMul", 13, {0, 1}, unpackBlocks}},
        {"QGemm", {"Gemm", 13, {0, 3, 6}, nullptr, thatOfInput<8, Float32>}},
        {"QOrderedMatMul", {"MatMul", 13, {0, 2}}},
        {"SparseToDenseMatMul", {"Gemm", 13, {0, 1}, asDenseMatrix}},
        {"TransposeMatMul", {"MatMul", 13, {0, 1}, transposeFactors}},
        // Recurrent layers.
        {"AttnLSTM", {"LSTM", 14, {0, 1, 2}}},
        {"DynamicQuantizeLSTM", {"LSTM", 14, {0, 1, 2}, transposeRecurrentWeights}},
        // Windows. Only NhwcConv has the channels of its weights last too.
        {"ConvTransposeWithDynamicPads", {"ConvTranspose", 11, {0, 1, 3}, padsFromInput}},
        {"FusedConv", {"Conv", 11, {0, 1, 2}}},
        {"MaxpoolWithMask", {"MaxPool", 12, {0}}},
        {"NhwcConv", {"Conv", 11, {0, 1, 2}, channelsLastInBoth}},
        {"NhwcFusedConv", {"Conv", 11, {0, 1, 2}, channelsLast}},
        {"NhwcMaxPool", {"MaxPool", 12, {0}, channelsLast}},
        // Blocks of channels change the order in memory, and not the shape.
        {"nchwc.AveragePool", {"AveragePool", 19, {0}}},
        {"nchwc.Conv", {"Conv", 11, {0, 1, 2}}},
        {"nchwc.GlobalAveragePool", {"GlobalAveragePool", 1, {0}}},
        {"nchwc.GlobalMaxPool", {"GlobalMaxPool", 1, {0}}},
        {"nchwc.MaxPool", {"MaxPool", 12, {0}}},
        // The rest of this domain is ONNX's operators under their own names.
        {"nhwc.MaxUnpool", {"MaxUnpool", 11, {0, 1}, channelsLastInBoth}},
        {"nhwc.QLinearAveragePool", {"AveragePool", 19, {0}, channelsLast}},
        {"nhwc.QLinearConv", {"Conv", 11, {0, 3, 8}, channelsLast}},
        {"nhwc.QLinearConvTranspose", {"ConvTranspose", 11, {0, 3, 8}, channelsLast}},
        // Forerunners of standard operators, and their like.
        {"ComplexMul", {"Mul", 14, {0, 1}}},
        {"ComplexMulConj", {"Mul", 14, {0, 1}}},
        {"GatherND", {"GatherND", 11, {0, 1}}},
        {"GridSample", {"GridSample", 16, {0, 1}, nullptr, thatOfInput<0>}},
        {"Pad", {"Pad", 11, {0, 1}, flattenPads}},
        {"Range", {"Range", 11, {0, 1, 2}, stepOfOneByDefault}},
        {"TorchEmbedding", {"Gather", 13, {0, 1}}},
        {"Trilu", {"Trilu", 14, {0}}},
        {"onnx.DynamicSlice", {"Slice", 10, {0, 1, 2, 3}}},
    };
    return recipes;
}

/// The result's scale and zero point come first, and then each operand with its own.
TwinRecipe quantizedConcat(const NodeView& view) {
    const size_t count = view.node.inputs.size();
    if (count % 3 != 2)
        refuseSize(view, count);
    TwinRecipe recipe{"Concat", 13};
    for (size_t input = 2; input < count; input += 3)
        recipe.inputs.push_back(input);
    return recipe;
}

} // namespace

std::optional<TwinRecipe> twinRecipeOf(const NodeView& view) {
    const Node& node = view.node;
    const OperatorSchema* schema = findSchema(node);
    if (!schema || !schema->isContrib())
        return std::nullopt;
    const std::string key = keyOf(node);
    if (const auto recipe = twinRecipes().find(key); recipe != twinRecipes().end())
        return recipe->second;
    if (key == "QLinearConcat")
        return quantizedConcat(view);
    if (!key.starts_with("nhwc."))
        return std::nullopt;
    // The scales and sizes of a Resize are in its own layout.
    TwinRecipe recipe{schema->name.c_str(), schema->sinceVersion, std::vector<size_t>(node.inputs.size()),
                      node.op == "Resize" ? nullptr : channelsLast};
    std::iota(recipe.inputs.begin(), recipe.inputs.end(), 0);
    return recipe;
}

} // namespace opscope::contrib
