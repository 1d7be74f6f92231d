// The operators whose meaning changed between opsets, each with what it takes to keep the old one.
#include "rewrite/opset/move_node.h"
#include "rewrite/rules/forms.h"
#include "rewrite/shaping.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

Moved replaceBy(const Move& move, ValueId value) {
    move.site.finish(move.node, value);
    return Moved::Replaced;
}

bool isAll(const Site& site, ValueId value, double number) {
    return site.isConstant(value) &&
           std::ranges::all_of(site.constant(value).doubles(), [number](double each) { return each == number; });
}

/// Before opset 13 it took all the axes from `axis` on as one.
Moved softmax(const Move& move) {
    auto& [site, node] = move;
    if (!move.crosses(13))
        return Moved::InPlace;
    const ValueId x = node.input(0);
    const int64_t given = node.intOr("axis", node.opset < 13 ? 1 : -1);
    if (given == -1 || given == site.rank(x) - 1) {
        node.setAttribute("axis", given);
        return Moved::InPlace;
    }
    const int64_t axis = checkedAxis(given, site.rank(x));
    const auto alongLast = [&](ValueId value) { return move.site.add(move.node.op.c_str(), {value}); };
    if (move.risesTo(13))
        return replaceBy(
            move, site.add("Reshape", {alongLast(site.add("Flatten", {x}, {{"axis", axis}})), site.add("Shape", {x})}));
    Dims order = axesFrom(0, site.rank(x));
    std::swap(order[axis], order.back());
    return replaceBy(move, transpose(site, alongLast(transpose(site, x, order)), order));
}

Moved reduction(const Move& move) {
    auto& [site, node] = move;
    if (node.intOr("noop_with_empty_axes", 0) == 0 || !move.fallsBelow(node.is("ReduceSum") ? 13 : 18))
        return Moved::InPlace;
    if (!listOf(site, node, "axes", 1).empty())
        removeAttribute(node, "noop_with_empty_axes");
    else if (node.is("ReduceSum") || node.is("ReduceMean") || node.is("ReduceMax") || node.is("ReduceMin") ||
             node.is("ReduceProd"))
        return replaceBy(move, node.input(0));
    return Moved::InPlace;
}

Moved split(const Move& move) {
    auto& [site, node] = move;
    if (move.risesTo(18) && node.input(1) == noId && !node.attribute("split"))
        node.setAttribute("num_outputs", std::ssize(node.outputs));
    if (move.fallsBelow(18) && node.attribute("num_outputs")) {
        setInput(node, 1, site.integers(splitLengths(site, node)));
        removeAttribute(node, "num_outputs");
    }
    return Moved::InPlace;
}

/// `allowzero` matters only for a shape with a 0 in it, which only an empty tensor can take.
Moved reshaping(const Move& move) {
    auto& [site, node] = move;
    if (!move.fallsBelow(14) || node.intOr("allowzero", 0) == 0)
        return Moved::InPlace;
    const Dims sizes = site.isConstant(node.input(1)) ? site.constant(node.input(1)).ints() : site.sizes(node.input(0));
    if (std::ranges::count(sizes, 0) == 0)
        removeAttribute(node, "allowzero");
    return Moved::InPlace;
}

Moved shape(const Move& move) {
    auto& [site, node] = move;
    if (!move.fallsBelow(15) || (node.intOr("start", 0) == 0 && !node.attribute("end")))
        return Moved::InPlace;
    return replaceBy(
        move, slice(site, site.add("Shape", {node.input(0)}), 0, node.intOr("start", 0), node.intOr("end", INT64_MAX)));
}

Moved pad(const Move& move) {
    auto& [site, node] = move;
    if (move.fallsBelow(19) && node.stringOr("mode", "constant") == "wrap")
        move.refuse("mode");
    if (move.fallsBelow(18) && node.input(3) != noId) {
        setInput(node, 1, site.integers(padsOfAllAxes(site, node)));
        setInput(node, 3, noId);
    }
    if (move.risesTo(2)) {
        node.setAttribute("pads", node.intsOr("paddings"));
        removeAttribute(node, "paddings");
    }
    return Moved::InPlace;
}

Moved slicing(const Move& move) {
    if (move.fallsBelow(10) && isAll(move.site, move.node.input(4), 1))
        setInput(move.node, 4, noId);
    return Moved::InPlace;
}

Moved gather(const Move& move) {
    auto& [site, node] = move;
    if (!move.fallsBelow(11) || !site.isConstant(node.input(1)))
        return Moved::InPlace;
    const Tensor given = site.constant(node.input(1));
    Dims indices = given.ints();
    if (std::ranges::all_of(indices, [](int64_t index) { return index >= 0; }))
        return Moved::InPlace;
    const int64_t size = site.sizes(node.input(0))[checkedAxis(node.intOr("axis", 0), site.rank(node.input(0)))];
    if (size < 0)
        move.refuse("indices");
    for (int64_t& index : indices)
        index += index < 0 ? size : 0;
    node.inputs[1] = site.store(Tensor::fromInts(given.dims(), indices));
    return Moved::InPlace;
}

Moved dropout(const Move& move) {
    auto& [site, node] = move;
    if (move.risesTo(7) && node.intOr("is_test", 0) == 0)
        move.refuse("is_test");
    // The mask became boolean in opset 10, and got its meaning outside training in 12.
    if ((move.crosses(10) || move.crosses(12)) && site.readCount(node.output(1)) > 0)
        move.refuse("mask");
    if (move.crosses(10))
        node.outputs.resize(1);
    if (move.fallsBelow(12) && (node.input(2) == noId || isAll(site, node.input(2), 0))) {
        setInput(node, 2, noId);
        removeAttribute(node, "seed");
    }
    return Moved::InPlace;
}

Moved batchNorm(const Move& move) {
    if ((move.crosses(14) || move.risesTo(7)) && move.node.output(1) != noId)
        throw Error(Text::tr("It is in training mode, whose outputs differ between opsets."));
    return Moved::InPlace;
}

Moved gemm(const Move& move) {
    if (move.fallsBelow(11) && move.node.input(2) == noId)
        setInput(move.node, 2, move.site.number(0, move.node.input(0)));
    return Moved::InPlace;
}

/// Before opset 7 the second input lined up with the first at `axis`, and PRelu's slope with the channels.
Moved broadcasting(const Move& move) {
    auto& [site, node] = move;
    if (!move.risesTo(7) || (node.is("PRelu") ? site.rank(node.input(1)) != 1 : !node.attribute("axis")))
        return Moved::InPlace;
    const int64_t rank = site.rank(node.input(0));
    const int64_t axis = node.intOr("axis", 1);
    const Dims added = axesFrom(site.rank(node.input(1)), rank - (axis < 0 ? axis + rank : axis));
    if (!added.empty())
        node.inputs[1] = site.add("Unsqueeze", {node.input(1), site.integers(added)});
    removeAttribute(node, "axis");
    return Moved::InPlace;
}

Moved variadic(const Move& move) {
    for (const ValueId input : move.node.inputs) {
        if (move.fallsBelow(8) && move.site.dims(input) != move.site.dims(move.node.input(0)))
            throw Error(Text::tr("Its inputs differ in shape, and it broadcasts only from opset 8 on."));
    }
    return Moved::InPlace;
}

Moved constant(const Move& move) {
    auto& [site, node] = move;
    const bool isSpeltLater = move.fallsBelow(12) && !node.attribute("value");
    if (isSpeltLater || (move.fallsBelow(9) && !isFloating(site.element(node.output(0)))))
        return replaceBy(move, site.store(site.constant(node.output(0))));
    return Moved::InPlace;
}

Moved castLike(const Move& move) {
    auto& [site, node] = move;
    const ElementType type = site.element(node.input(1));
    if (!move.fallsBelow(15) || type == ElementType::Undefined)
        return Moved::InPlace;
    return replaceBy(move, site.add("Cast", {node.input(0)}, {{"to", static_cast<int64_t>(type)}}));
}

Moved quantization(const Move& move) {
    if (move.fallsBelow(13) && elementCount(move.site.dims(move.node.input(1))) != 1)
        throw Error(Text::tr("It has a scale for each channel, which needs opset 13."));
    if (move.fallsBelow(13))
        removeAttribute(move.node, "axis");
    return Moved::InPlace;
}

Moved scatter(const Move& move) {
    Node& node = move.node;
    if (const std::string how = node.stringOr("reduction", "none");
        move.fallsBelow(18) && (how == "max" || how == "min"))
        move.refuse("reduction");
    if (move.crosses(11) && !node.is("ScatterND"))
        node.op = move.to() < 11 ? "Scatter" : "ScatterElements";
    return Moved::InPlace;
}

Moved roiAlign(const Move& move) {
    constexpr const char* name = "coordinate_transformation_mode";
    if (move.risesTo(16))
        move.node.setAttribute(name, std::string("output_half_pixel"));
    if (move.fallsBelow(16) && move.node.stringOr(name, "half_pixel") != "output_half_pixel")
        move.refuse(name);
    if (move.fallsBelow(16))
        removeAttribute(move.node, name);
    return Moved::InPlace;
}

Moved gridSample(const Move& move) {
    const std::string mode = move.node.stringOr("mode", "nearest");
    if (move.fallsBelow(20) && move.site.rank(move.node.input(0)) != 4)
        throw Error(Text::tr("It samples a tensor that is not an image, which needs opset 20."));
    if (move.crosses(20) && mode != "nearest")
        move.node.setAttribute("mode", mode.starts_with("bi") ? mode.substr(2) : "bi" + mode);
    return Moved::InPlace;
}

/// The default of `axis` changed when it became an input.
Moved fourier(const Move& move) {
    if (move.crosses(20) && !move.node.attribute("axis") && move.node.input(2) == noId)
        move.node.setAttribute("axis", int64_t{move.risesTo(20) ? 1 : -2});
    return Moved::InPlace;
}

Moved concat(const Move& move) {
    if (move.risesTo(4))
        move.node.setAttribute("axis", move.node.intOr("axis", 1));
    return Moved::InPlace;
}

Moved scan(const Move& move) {
    if (move.crosses(9))
        throw Error(Text::tr("Scan has a batch axis in opset 8 and none from opset 9 on."));
    return Moved::InPlace;
}

} // namespace

Moved adaptMeaning(const Move& move) {
    using Adapter = Moved (*)(const Move&);
    static const std::map<std::string_view, Adapter> adapters = {{"Add", broadcasting},
                                                                 {"And", broadcasting},
                                                                 {"BatchNormalization", batchNorm},
                                                                 {"CastLike", castLike},
                                                                 {"Concat", concat},
                                                                 {"Constant", constant},
                                                                 {"DFT", fourier},
                                                                 {"DequantizeLinear", quantization},
                                                                 {"Div", broadcasting},
                                                                 {"Dropout", dropout},
                                                                 {"Equal", broadcasting},
                                                                 {"Gather", gather},
                                                                 {"Gemm", gemm},
                                                                 {"Greater", broadcasting},
                                                                 {"GridSample", gridSample},
                                                                 {"Hardmax", softmax},
                                                                 {"Less", broadcasting},
                                                                 {"LogSoftmax", softmax},
                                                                 {"Max", variadic},
                                                                 {"Mean", variadic},
                                                                 {"Min", variadic},
                                                                 {"Mul", broadcasting},
                                                                 {"Or", broadcasting},
                                                                 {"PRelu", broadcasting},
                                                                 {"Pad", pad},
                                                                 {"Pow", broadcasting},
                                                                 {"QuantizeLinear", quantization},
                                                                 {"Reshape", reshaping},
                                                                 {"Resize", adaptResize},
                                                                 {"RoiAlign", roiAlign},
                                                                 {"Scan", scan},
                                                                 {"Scatter", scatter},
                                                                 {"ScatterElements", scatter},
                                                                 {"ScatterND", scatter},
                                                                 {"Shape", shape},
                                                                 {"Slice", slicing},
                                                                 {"Softmax", softmax},
                                                                 {"Split", split},
                                                                 {"Sub", broadcasting},
                                                                 {"Sum", variadic},
                                                                 {"Upsample", adaptResize},
                                                                 {"Xor", broadcasting}};
    if (move.node.op.starts_with("Reduce"))
        return reduction(move);
    const auto found = adapters.find(move.node.op);
    return found == adapters.end() ? Moved::InPlace : found->second(move);
}

} // namespace opscope::rewrite
