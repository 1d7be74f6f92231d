#include "targets/rules/constraint.h"

#include "base/error.h"

#include <algorithm>

namespace opscope::rules {

const std::vector<Spelling<Measure>>& measureSpellings() {
    static const std::vector<Spelling<Measure>> all{
        {Measure::Literal, nullptr, "value", ""},
        {Measure::Opset, nullptr, "opset", QT_TRANSLATE_NOOP("opscope::Text", "the opset")},
        {Measure::SinceVersion, nullptr, "version", QT_TRANSLATE_NOOP("opscope::Text", "the operator's version")},
        {Measure::NodeName, nullptr, "name", QT_TRANSLATE_NOOP("opscope::Text", "the node's name")},
        {Measure::Value, nullptr, "value", "%1"},
        {Measure::Rank, "rank", "rank", QT_TRANSLATE_NOOP("opscope::Text", "the rank of %1")},
        {Measure::Shape, "shape", "size", QT_TRANSLATE_NOOP("opscope::Text", "the shape of %1")},
        {Measure::Size, "size", "element-count", QT_TRANSLATE_NOOP("opscope::Text", "the number of elements of %1")},
        {Measure::Count, "count", "count", QT_TRANSLATE_NOOP("opscope::Text", "the length of %1")},
        {Measure::Fixed, "fixed", "size", QT_TRANSLATE_NOOP("opscope::Text", "each fixed size of %1")},
        {Measure::Slots, "slots", "count", ""},
        {Measure::Readers, "readers", "reader-count",
         QT_TRANSLATE_NOOP("opscope::Text", "the number of readers of %1")},
        {Measure::QuantizedAxis, "quantized_axis", "quantized-axis",
         QT_TRANSLATE_NOOP("opscope::Text", "the axis along which %1 is quantized")},
        {Measure::Type, "type", "type", QT_TRANSLATE_NOOP("opscope::Text", "the type of %1")},
        {Measure::Quantized, "quantized", "quantized-type",
         QT_TRANSLATE_NOOP("opscope::Text", "the quantized type of %1")},
        {Measure::Storage, "storage", "type", QT_TRANSLATE_NOOP("opscope::Text", "the stored type of %1")},
        {Measure::Producer, "producer", "producer", QT_TRANSLATE_NOOP("opscope::Text", "the operator that gives %1")},
        {Measure::Reader, "reader", "reader", QT_TRANSLATE_NOOP("opscope::Text", "the operator that reads %1")},
        {Measure::Name, "name", "name", QT_TRANSLATE_NOOP("opscope::Text", "the name of %1")},
        {Measure::Canonical, "canonical", "value", QT_TRANSLATE_NOOP("opscope::Text", "%1 with its letters in order")},
        {Measure::Element, nullptr, nullptr, QT_TRANSLATE_NOOP("opscope::Text", "element %2 of %1")},
        {Measure::Slice, nullptr, nullptr, QT_TRANSLATE_NOOP("opscope::Text", "part %2 of %1")},
        {Measure::Else, nullptr, nullptr, "%1"},
        {Measure::List, nullptr, nullptr, ""},
        {Measure::Lists, nullptr, nullptr, ""},
        {Measure::Range, "range", nullptr, QT_TRANSLATE_NOOP("opscope::Text", "the numbers from %1 to before %2")},
        {Measure::Length, nullptr, "count", QT_TRANSLATE_NOOP("opscope::Text", "the length of %1")},
        {Measure::Sorted, "sorted", nullptr, QT_TRANSLATE_NOOP("opscope::Text", "%1 in rising order")},
        {Measure::Normalized, "normalized", nullptr, QT_TRANSLATE_NOOP("opscope::Text", "%1 counted from the front")},
        {Measure::Abs, "abs", nullptr, QT_TRANSLATE_NOOP("opscope::Text", "the magnitude of %1")},
        {Measure::Floor, "floor", nullptr, QT_TRANSLATE_NOOP("opscope::Text", "%1 rounded down")},
        {Measure::Ceil, "ceil", nullptr, QT_TRANSLATE_NOOP("opscope::Text", "%1 rounded up")},
        {Measure::Min, "min", nullptr, QT_TRANSLATE_NOOP("opscope::Text", "the least of %1")},
        {Measure::Max, "max", nullptr, QT_TRANSLATE_NOOP("opscope::Text", "the greatest of %1")},
        {Measure::Sum, "sum", nullptr, QT_TRANSLATE_NOOP("opscope::Text", "the sum of %1")},
        {Measure::Product, "product", nullptr, QT_TRANSLATE_NOOP("opscope::Text", "the product of %1")},
        {Measure::Plus, nullptr, nullptr, QT_TRANSLATE_NOOP("opscope::Text", "%1 plus %2")},
        {Measure::Minus, nullptr, nullptr, QT_TRANSLATE_NOOP("opscope::Text", "%1 minus %2")},
        {Measure::Times, nullptr, nullptr, QT_TRANSLATE_NOOP("opscope::Text", "%1 times %2")},
        {Measure::Over, nullptr, nullptr, QT_TRANSLATE_NOOP("opscope::Text", "%1 divided by %2")},
        {Measure::Modulo, nullptr, nullptr, QT_TRANSLATE_NOOP("opscope::Text", "%1 modulo %2")},
    };
    return all;
}

const std::vector<Spelling<Relation>>& relationSpellings() {
    static const std::vector<Spelling<Relation>> all{
        {Relation::In, "in", "not-supported", QT_TRANSLATE_NOOP("opscope::Text", "among %1")},
        {Relation::NotIn, "not in", "not-supported", QT_TRANSLATE_NOOP("opscope::Text", "other than %1")},
        {Relation::Equal, "==", "not-supported", QT_TRANSLATE_NOOP("opscope::Text", "the same as %1")},
        {Relation::NotEqual, "!=", "not-supported", QT_TRANSLATE_NOOP("opscope::Text", "other than %1")},
        {Relation::Less, "<", "too-high", QT_TRANSLATE_NOOP("opscope::Text", "below %1")},
        {Relation::AtMost, "<=", "too-high", QT_TRANSLATE_NOOP("opscope::Text", "at most %1")},
        {Relation::Greater, ">", "too-low", QT_TRANSLATE_NOOP("opscope::Text", "above %1")},
        {Relation::AtLeast, ">=", "too-low", QT_TRANSLATE_NOOP("opscope::Text", "at least %1")},
        {Relation::MultipleOf, "multiple of", "not-a-multiple", QT_TRANSLATE_NOOP("opscope::Text", "a multiple of %1")},
        {Relation::BroadcastsTo, "broadcasts to", "not-broadcastable",
         QT_TRANSLATE_NOOP("opscope::Text", "broadcastable to %1")},
        {Relation::Matches, "matches", "not-supported", QT_TRANSLATE_NOOP("opscope::Text", "of the form %1")},
        {Relation::Uniform, "uniform", "not-uniform", QT_TRANSLATE_NOOP("opscope::Text", "the same throughout")},
        {Relation::Mirrored, "mirrored", "not-symmetric",
         QT_TRANSLATE_NOOP("opscope::Text", "the same in both halves")},
        {Relation::Ascending, "ascending", "not-ascending", QT_TRANSLATE_NOOP("opscope::Text", "in rising order")},
        {Relation::Consecutive, "consecutive", "not-consecutive", QT_TRANSLATE_NOOP("opscope::Text", "consecutive")},
        {Relation::Distinct, "distinct", "not-distinct", QT_TRANSLATE_NOOP("opscope::Text", "free of repeats")},
        {Relation::Known, "known", "not-known", QT_TRANSLATE_NOOP("opscope::Text", "known")},
        {Relation::Odd, "odd", "not-odd", QT_TRANSLATE_NOOP("opscope::Text", "odd")},
        {Relation::Whole, "whole", "not-whole", QT_TRANSLATE_NOOP("opscope::Text", "a whole number")},
        {Relation::PowerOfTwo, "power-of-two", "not-a-power-of-two",
         QT_TRANSLATE_NOOP("opscope::Text", "a power of two")},
        {Relation::Constant, "constant", "not-constant", QT_TRANSLATE_NOOP("opscope::Text", "constant")},
        {Relation::Stored, "stored", "not-stored", QT_TRANSLATE_NOOP("opscope::Text", "stored in the model")},
        {Relation::Static, "static", "not-static", QT_TRANSLATE_NOOP("opscope::Text", "static")},
        {Relation::Variable, "variable", "not-variable", QT_TRANSLATE_NOOP("opscope::Text", "a variable")},
        {Relation::Sparse, "sparse", "not-sparse", QT_TRANSLATE_NOOP("opscope::Text", "sparse")},
        {Relation::Empty, "empty", "not-empty", QT_TRANSLATE_NOOP("opscope::Text", "empty")},
        {Relation::ModelInput, "model-input", "not-a-model-input",
         QT_TRANSLATE_NOOP("opscope::Text", "an input of the model")},
        {Relation::ModelOutput, "model-output", "not-a-model-output",
         QT_TRANSLATE_NOOP("opscope::Text", "an output of the model")},
        {Relation::Unquantized, "unquantized", "operand-quantized", QT_TRANSLATE_NOOP("opscope::Text", "unquantized")},
        {Relation::Quantized, "quantized", "operand-unquantized", QT_TRANSLATE_NOOP("opscope::Text", "quantized")},
        {Relation::PerTensor, "per-tensor", "not-per-tensor",
         QT_TRANSLATE_NOOP("opscope::Text", "quantized per tensor")},
        {Relation::PerChannel, "per-channel", "not-per-channel",
         QT_TRANSLATE_NOOP("opscope::Text", "quantized per channel")},
        {Relation::PerBlock, "per-block", "not-per-block", QT_TRANSLATE_NOOP("opscope::Text", "quantized in blocks")},
        {Relation::Skipped, "skipped", "not-skipped", QT_TRANSLATE_NOOP("opscope::Text", "listed with an empty name")},
        {Relation::Absent, "absent", "operand-given", QT_TRANSLATE_NOOP("opscope::Text", "absent")},
        {Relation::Present, "present", "operand-absent", QT_TRANSLATE_NOOP("opscope::Text", "given")},
    };
    return all;
}

const Spelling<Measure>& spellingOf(Measure measure) {
    return *std::ranges::find(measureSpellings(), measure, &Spelling<Measure>::meaning);
}

const Spelling<Relation>& spellingOf(Relation relation) {
    return *std::ranges::find(relationSpellings(), relation, &Spelling<Relation>::meaning);
}

const Term& Term::leading() const {
    for (const Term& argument : arguments) {
        if (const Term& found = argument.leading(); !found.isLiteral())
            return found;
    }
    return arguments.empty() ? *this : arguments.front().leading();
}

void forEachName(const Operand& operand, const NameVisitor& visit) {
    for (const std::string* name : {&operand.name, &operand.places.attribute}) {
        if (!name->empty())
            visit(*name);
    }
}

void forEachName(const Term& term, const NameVisitor& visit) {
    forEachName(term.operand, visit);
    for (const Term& argument : term.arguments)
        forEachName(argument, visit);
}

void forEachName(const Formula& formula, const NameVisitor& visit) {
    forEachName(formula.test.subject, visit);
    forEachName(formula.test.other, visit);
    if (formula.kind == Formula::Kind::Has)
        return;
    for (const Formula& part : formula.parts)
        forEachName(part, visit);
}

ElementType parseElementType(const QString& name) {
    const std::string wanted = name.toStdString();
    for (int64_t number = 1; elementTypeFromOnnx(number) != ElementType::Undefined; ++number) {
        if (elementName(elementTypeFromOnnx(number)) == wanted)
            return elementTypeFromOnnx(number);
    }
    throw Error(Text::tr("`%1` is no element type; these are written like `float32`, `int64` and `bool`."), name);
}

} // namespace opscope::rules
