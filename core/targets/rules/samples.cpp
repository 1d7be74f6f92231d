#include "targets/rules/samples.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace opscope::rules {
namespace {

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

using Samples = std::vector<Sample>;

Samples lone(const Term& term, Reading reading) {
    if (reading.state == Reading::State::Absent)
        return {};
    return {{.term = &term, .reading = std::move(reading)}};
}

/// The operands are float32, so 3 times a stored third is 1.
double snapped(double number) {
    const double whole = std::round(number);
    return std::abs(number - whole) <= std::min(1e-6 * std::abs(whole), 1e-3) ? whole : number;
}

double calculate(Measure measure, double left, double right) {
    if (std::isnan(left) || std::isnan(right))
        return notANumber;
    switch (measure) {
    case Measure::Min:
        return std::min(left, right);
    case Measure::Max:
        return std::max(left, right);
    case Measure::Sum:
    case Measure::Plus:
        return snapped(left + right);
    case Measure::Minus:
        return snapped(left - right);
    case Measure::Product:
    case Measure::Times:
        return snapped(left * right);
    case Measure::Over:
        return snapped(left / right);
    default:
        return left - right * std::floor(snapped(left / right));
    }
}

Reading calculateEach(Measure measure, const Scalars& left, const Scalars& right) {
    if (left.size() != right.size() && left.size() != 1 && right.size() != 1)
        return {Reading::State::Unreadable};
    Reading result;
    for (size_t place = 0; place < (left.size() == 1 ? right : left).size(); ++place)
        result.values.emplace_back(
            calculate(measure, numberOf(left[place % left.size()]), numberOf(right[place % right.size()])));
    return result;
}

Reading elementsAt(const Scalars& list, const Scalars& places) {
    const auto size = static_cast<double>(list.size());
    Reading result;
    for (const Scalar& scalar : places) {
        const double place = numberOf(scalar);
        if (place != std::floor(place))
            return {Reading::State::Unreadable};
        if (place < -size || place >= size)
            return {Reading::State::Absent};
        result.values.push_back(list[static_cast<size_t>(place < 0 ? place + size : place)]);
    }
    return result;
}

Reading sliceOf(const Scalars& list, const Scalars& from, const Scalars& to) {
    const auto size = static_cast<double>(list.size());
    const auto bound = [size](const Scalars& given, double otherwise) {
        const double place = given.empty() ? otherwise : numberOf(given.front());
        return std::clamp(place < 0 ? place + size : place, 0.0, size);
    };
    const double first = bound(from, 0);
    const double end = bound(to, size);
    if (std::isnan(first) || std::isnan(end))
        return {Reading::State::Unreadable};
    return {.values = {list.begin() + static_cast<ptrdiff_t>(first),
                       list.begin() + static_cast<ptrdiff_t>(std::max(first, end))}};
}

Reading rangeOf(const Scalars& from, const Scalars& to) {
    if (from.empty() || to.empty())
        return {Reading::State::Absent};
    const double first = numberOf(from.front());
    const double count = numberOf(to.front()) - first;
    if (std::isnan(count) || count > smallTensorElements)
        return {Reading::State::Unreadable};
    Reading result;
    for (int place = 0; place < count; ++place)
        result.values.emplace_back(first + place);
    return result;
}

Reading sortedOf(Scalars values) {
    if (std::ranges::any_of(values, [](const Scalar& each) { return std::isnan(numberOf(each)); }))
        return {Reading::State::Unreadable};
    std::ranges::sort(values, {}, numberOf);
    return {.values = std::move(values)};
}

template <typename Step>
Reading mappedBy(const Scalars& values, Step step) {
    Reading result;
    for (const Scalar& each : values)
        result.values.emplace_back(step(numberOf(each)));
    return result;
}

Reading applyTo(Measure measure, const std::vector<const Scalars*>& arguments) {
    const Scalars& first = *arguments.front();
    const Scalars& last = *arguments.back();
    switch (measure) {
    case Measure::Element:
        return elementsAt(first, last);
    case Measure::Slice:
        return sliceOf(first, *arguments[1], last);
    case Measure::Range:
        return rangeOf(first, last);
    case Measure::Length:
        return {.values = {static_cast<double>(first.size())}};
    case Measure::Sorted:
        return sortedOf(first);
    case Measure::Normalized:
        return mappedBy(first,
                        [&](double axis) { return axis < 0 && !last.empty() ? axis + numberOf(last[0]) : axis; });
    case Measure::Abs:
        return mappedBy(first, [](double each) { return std::abs(each); });
    case Measure::Floor:
        return mappedBy(first, [](double each) { return std::floor(each); });
    case Measure::Ceil:
        return mappedBy(first, [](double each) { return std::ceil(each); });
    default:
        return calculateEach(measure, first, last);
    }
}

/// Applies the term to each sample of the first argument that has several, and to the first sample of the others.
Samples forEachSample(const Term& term, const std::vector<Samples>& arguments) {
    auto varied = std::ranges::find_if(arguments, [](const Samples& each) { return each.size() > 1; });
    if (varied == arguments.end())
        varied = std::ranges::find_if(arguments, [](const Samples& each) { return each.front().operand; });
    if (varied == arguments.end())
        varied = arguments.begin();
    Samples results;
    for (const Sample& sample : *varied) {
        std::vector<const Scalars*> values;
        const Sample* unread = nullptr;
        for (const Samples& argument : arguments) {
            const Sample& taken = &argument == &*varied ? sample : argument.front();
            values.push_back(&taken.reading.values);
            if (!unread && !taken.isKnown())
                unread = &taken;
        }
        if (unread)
            results.push_back(*unread);
        else if (Reading reading = applyTo(term.measure, values); reading.state != Reading::State::Absent)
            results.push_back({&term, sample.operand, sample.part, std::move(reading)});
    }
    return results;
}

/// A list, or a number, made of all the elements of all samples.
Samples fromAllSamples(const Term& term, const std::vector<Samples>& arguments) {
    Scalars all;
    for (const Samples& argument : arguments) {
        for (const Sample& sample : argument) {
            if (!sample.isKnown())
                return {sample};
            all.insert(all.end(), sample.reading.values.begin(), sample.reading.values.end());
        }
    }
    if (term.measure == Measure::List)
        return lone(term, {.values = std::move(all)});
    if (all.empty() && term.measure < Measure::Sum)
        return {};
    double result = term.measure == Measure::Sum ? 0 : term.measure == Measure::Product ? 1 : numberOf(all.front());
    for (const Scalar& each : all)
        result = calculate(term.measure, result, numberOf(each));
    return lone(term, {.values = {result}});
}

Samples ofOperand(const Term& term, const NodeFacts& node) {
    const Operand& operand = term.operand;
    if (operand.isOfSubgraph())
        return lone(term, node.readSubgraph(term.measure, operand));
    if (term.measure == Measure::Slots)
        return lone(term, {.values = {static_cast<double>(node.slotCount(operand))}});
    const std::vector<Part> parts = node.parts(operand);
    if (term.measure == Measure::Count && countsPorts(operand))
        return lone(term, {.values = {static_cast<double>(parts.size())}});
    Samples samples;
    for (const Part& part : parts) {
        if (Reading reading = node.read(term.measure, part); reading.state != Reading::State::Absent)
            samples.push_back({&term, &operand, part, std::move(reading)});
    }
    return samples;
}

} // namespace

double numberOf(const Scalar& scalar) {
    const double* number = std::get_if<double>(&scalar);
    return number ? *number : notANumber;
}

std::vector<Sample> samplesOf(const Term& term, const NodeFacts& node) {
    switch (term.measure) {
    case Measure::Literal:
    case Measure::Lists:
        return lone(term, {.values = term.literals});
    case Measure::Opset:
        return lone(term, {.values = {static_cast<double>(node.node.opset)}});
    case Measure::SinceVersion:
        return node.schema() ? lone(term, {.values = {static_cast<double>(node.schema()->sinceVersion)}}) : Samples();
    case Measure::NodeName:
        node.noteLookAround();
        return lone(term, {.values = {node.node.name}});
    case Measure::Else: {
        Samples given = samplesOf(term.arguments.front(), node);
        return given.empty() ? samplesOf(term.arguments.back(), node) : given;
    }
    default:
        break;
    }
    if (term.measure < Measure::Element)
        return ofOperand(term, node);
    std::vector<Samples> arguments;
    for (const Term& argument : term.arguments) {
        if (arguments.emplace_back(samplesOf(argument, node)).empty())
            return {};
    }
    const bool takesAll = term.measure == Measure::List || (term.measure >= Measure::Min && !term.isArithmetic());
    return takesAll ? fromAllSamples(term, arguments) : forEachSample(term, arguments);
}

} // namespace opscope::rules
