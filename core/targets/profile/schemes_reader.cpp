#include "targets/profile/schemes_reader.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

using quantize::GridForm;
using quantize::Scheme;

/// "int8 symmetric per-channel".
GridForm readGridForm(const JsonField& field, bool isOfWeights) {
    using enum ElementType;
    QStringList words = field.words();
    GridForm form;
    form.isSymmetric = words.removeAll("symmetric") > 0;
    form.isPerChannel = isOfWeights && words.removeAll("per-channel") > 0;
    for (const ElementType type : {Int8, UInt8, Int16, UInt16}) {
        form.type = type;
        if (words == QStringList{toText(elementName(type))})
            return form;
    }
    field.fail(Text::tr("Expected `int8`, `uint8`, `int16` or `uint16`, perhaps with `symmetric` and, for weights, "
                        "`per-channel`."));
}

QuantParams readFixedGrid(const JsonField& field, GridForm form) {
    field.allowKeys({"scale", "zeroPoint"});
    const auto scale = static_cast<float>(field["scale"].number());
    const double zeroPoint = field["zeroPoint"].number();
    if (!(scale > 0 && std::isnormal(scale)) || zeroPoint != std::floor(zeroPoint) || zeroPoint < form.lowestStep() ||
        zeroPoint > form.highestStep())
        field.fail(fill(Text::tr("A grid has a scale above 0, and a whole zero point from %1 to %2."),
                        form.lowestStep(), form.highestStep()));
    return {scale, static_cast<int32_t>(zeroPoint)};
}

Scheme readScheme(const JsonField& field, const std::function<void(const JsonField&, const QString&)>& requireDefined) {
    if (field.isText()) {
        field.oneOf({quantize::float16Precision});
        return {quantize::float16Precision, {ElementType::Float16}, {ElementType::Float16}};
    }
    field.allowKeys({"activations", "weights", "perTensor", "perTensorWeights", "floatBias", "fusesBias", "operators",
                     "sharesGrid", "absorbs", "fixedGrids", "coarserResult", "inputsOnly", "whole"});
    const auto operatorsAt = [&](const char* key) {
        quantize::OperatorSet operators;
        for (const QString& op : field[key].exists() ? field[key].words() : QStringList()) {
            requireDefined(field[key], op);
            operators.insert(op.toStdString());
        }
        return operators;
    };
    Scheme scheme{.activations = readGridForm(field["activations"], false),
                  .weights = readGridForm(field["weights"], true),
                  .roundsBias = !field["floatBias"].flagOr(false),
                  .fusesBias = field["fusesBias"].flagOr(false),
                  .operators = operatorsAt("operators"),
                  .perTensor = operatorsAt("perTensor"),
                  .sharesGrid = operatorsAt("sharesGrid"),
                  .absorbs = operatorsAt("absorbs"),
                  .coarserResult = operatorsAt("coarserResult"),
                  .roundsInputsOnly = field["inputsOnly"].flagOr(false),
                  .isWhole = field["whole"].flagOr(false)};
    if (elementBits(scheme.activations.type) == 16)
        scheme.precision = quantize::int16Precision;
    if (field["perTensorWeights"].exists())
        scheme.perTensorWeights = readGridForm(field["perTensorWeights"], false);
    for (const QString& op : field["fixedGrids"].keys()) {
        requireDefined(field["fixedGrids"], op);
        scheme.fixedGrids[op.toStdString()] = readFixedGrid(field["fixedGrids"][op], scheme.activations);
    }
    return scheme;
}

} // namespace

std::vector<std::shared_ptr<const Scheme>>
readSchemes(const JsonField& field, const std::function<void(const JsonField&, const QString&)>& requireDefined) {
    std::vector<std::shared_ptr<const Scheme>> schemes;
    for (const JsonField& item : field.items()) {
        auto scheme = std::make_shared<const Scheme>(readScheme(item, requireDefined));
        if (std::ranges::count(schemes, scheme->precision, &Scheme::precision) > 0)
            item.fail(fill(Text::tr("There is a scheme for `%1` already."), scheme->precision));
        schemes.push_back(std::move(scheme));
    }
    return schemes;
}

} // namespace opscope
