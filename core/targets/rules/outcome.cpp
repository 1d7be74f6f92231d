#include "targets/rules/outcome.h"

#include "base/text.h"
#include "targets/rules/samples.h"
#include "targets/rules/wording.h"

#include <algorithm>

namespace opscope::rules {
namespace {

QString sampleName(const Sample& sample) {
    return termText(*sample.term, sample.operand, sample.part);
}

QString sampleFact(const Sample& sample) {
    const QString name = sampleName(sample);
    switch (sample.reading.state) {
    case Reading::State::Known:
        return fill(Text::tr("%1 is %2"), name, valuesText(sample.reading.values));
    case Reading::State::NoShape:
        return fill(Text::tr("the shape of %1 is unknown"),
                    sample.operand ? partText(sample.part) : operandText(sample.term->operand));
    case Reading::State::NotConstant:
        return fill(Text::tr("%1 is computed while the model runs"), name);
    case Reading::State::TooLarge:
        return fill(Text::tr("%1 is too large to look through"), name);
    default:
        return fill(Text::tr("%1 is unknown"), name);
    }
}

Truth truthOfUnread(const Sample& sample) {
    return sample.reading.state == Reading::State::NoShape ? Truth::NoShape : Truth::Open;
}

bool hasSymbol(const Scalars& values) {
    return std::ranges::any_of(values, [](const Scalar& each) { return std::holds_alternative<const Dim*>(each); });
}

/// What tells the cases of a code apart, which a model's own names never do.
QStringList valuesOf(const Test& test, const Sample& sample) {
    QStringList values;
    if (sample.operand)
        values << partKey(sample.part);
    if (test.subject.measure == Measure::Element || test.subject.measure == Measure::Slice) {
        const Term& place = test.subject.arguments[1];
        values << (place.literals.empty() ? toText(place.operand.name) : valuesText(place.literals));
    }
    for (const Scalar& scalar : sample.reading.values) {
        const std::string* word = std::get_if<std::string>(&scalar);
        const Measure measure = test.subject.leading().measure;
        if (word && measure != Measure::Name && measure != Measure::NodeName)
            values << toText(*word);
    }
    return values;
}

class Tester {
public:
    Tester(const NodeFacts& node, Truth ofAbsent, bool explains)
        : m_node(node), m_ofAbsent(ofAbsent), m_explains(explains) {}

    Outcome of(const Formula& formula) const {
        if (formula.kind == Formula::Kind::Has)
            return ofNeighbours(formula);
        if (formula.kind == Formula::Kind::Test) {
            const Test& test = formula.test;
            Outcome outcome = test.relation >= Relation::Skipped    ? ofPresence(test)
                              : test.relation >= Relation::Constant ? ofParts(test)
                                                                    : ofValues(test);
            outcome.test = &test;
            return outcome;
        }
        const bool isAny = formula.kind == Formula::Kind::Or;
        std::optional<Outcome> sum;
        for (const Formula& part : formula.parts) {
            if (add(sum, of(part), isAny))
                break;
        }
        return sum ? std::move(*sum) : Outcome();
    }

private:
    /// Keeps the best or the worst; if all choices fail, with the facts of all. Returns whether that is final.
    static bool add(std::optional<Outcome>& sum, Outcome outcome, bool isAny) {
        constexpr qsizetype maxFacts = 8;
        if (!sum || (isAny ? outcome.truth < sum->truth : outcome.truth > sum->truth)) {
            sum = std::move(outcome);
        } else if (isAny && sum->truth == Truth::Fails && sum->facts.size() < maxFacts &&
                   !sum->facts.contains(outcome.facts.value(0))) {
            sum->facts << outcome.facts;
            sum->values << outcome.values;
        }
        return sum->truth == truthOf(isAny);
    }

    Outcome orAbsent(std::optional<Outcome> sum) const { return sum ? std::move(*sum) : Outcome{m_ofAbsent}; }
    bool explains(Truth truth) const { return m_explains && truth != Truth::Holds; }

    Outcome ofSample(const Test& test, const Sample& sample, const Sample& other) const {
        const Sample* unread = !sample.isKnown() ? &sample : !other.isKnown() ? &other : nullptr;
        if (hasSymbol(sample.reading.values) && (test.relation >= Relation::Uniform || hasSymbol(other.reading.values)))
            m_node.noteLookAround();
        Outcome outcome{unread ? truthOfUnread(*unread) : relate(test, sample.reading.values, other.reading.values)};
        if (!explains(outcome.truth))
            return outcome;
        outcome.values = valuesOf(test, sample);
        if (isNone(test) && sample.reading.values == test.other.literals) {
            outcome.facts << fill(test.subject.measure == Measure::Producer ? Text::tr("no node computes %1")
                                                                            : Text::tr("no node reads %1"),
                                  partText(sample.part));
            return outcome;
        }
        QStringList facts;
        for (const Sample* each : {&sample, &other}) {
            if (unread ? each == unread : each->term->readsNode())
                facts << sampleFact(*each);
        }
        if (!facts.isEmpty())
            outcome.facts << (facts.size() == 1 ? facts[0] : fill(Text::tr("%1 and %2"), facts[0], facts[1]));
        return outcome;
    }

    Outcome ofValues(const Test& test) const {
        const std::vector<Sample> samples = samplesOf(test.subject, m_node);
        const std::vector<Sample> others = samples.empty() ? samples : samplesOf(test.other, m_node);
        std::optional<Outcome> sum;
        for (const Sample& sample : samples) {
            if (others.empty() || add(sum, ofSample(test, sample, others.front()), test.isAny))
                break;
        }
        return orAbsent(std::move(sum));
    }

    /// Nothing if the part cannot have the quality at all.
    std::optional<Truth> quality(Relation relation, const Part& part) const {
        const ValueType* type = part.attribute ? nullptr : &m_node.graph.values[part.value].type;
        switch (relation) {
        case Relation::Constant:
            return truthOf(m_node.isConstant(part));
        case Relation::Stored:
            return truthOf(m_node.isStored(part));
        case Relation::Static:
            if (!type || m_node.awaitsShapes())
                return Truth::Holds;
            return !type->shape && !type->other ? Truth::NoShape : truthOf(type->dims().has_value());
        case Relation::Variable:
            return truthOf(type && m_node.graph.values[part.value].isVariable);
        case Relation::Sparse:
            return truthOf(type && m_node.graph.values[part.value].isSparse);
        case Relation::Empty:
            return emptiness(part);
        case Relation::ModelInput:
            return truthOf(m_node.isModelInput(part));
        case Relation::ModelOutput:
            return truthOf(m_node.isModelOutput(part));
        case Relation::Unquantized:
        case Relation::Quantized:
            return truthOf(m_node.isQuantized(part) == (relation == Relation::Quantized));
        default:
            return granularity(relation, part);
        }
    }

    /// A size that is no number is taken not to be 0, as runtimes take it.
    std::optional<Truth> emptiness(const Part& part) const {
        const Reading sizes = m_node.read(part.attribute ? Measure::Count : Measure::Shape, part);
        if (sizes.state == Reading::State::Absent)
            return std::nullopt;
        if (sizes.state == Reading::State::NoShape)
            return Truth::NoShape;
        return truthOf(std::ranges::count(sizes.values, 0.0, numberOf) > 0);
    }

    std::optional<Truth> granularity(Relation relation, const Part& part) const {
        if (!m_node.isQuantized(part))
            return std::nullopt;
        const std::optional<Relation> found = m_node.granularity(part);
        return found ? truthOf(*found == relation) : Truth::Open;
    }

    QString qualityFact(const Test& test, const Part& part, Truth truth) const {
        const QString name = partText(part);
        if (truth != Truth::Fails)
            return fill(truth == Truth::NoShape ? Text::tr("the shape of %1 is unknown") : Text::tr("%1 is unknown"),
                        truth == Truth::NoShape ? name : aspectText(Aspect::Scale, name));
        if (test.relation == Relation::Constant && !test.isNegated)
            return fill(Text::tr("%1 is computed while the model runs"), name);
        if (test.relation == Relation::Static && !test.isNegated) {
            const Term shape{.measure = m_node.graph.values[part.value].type.other ? Measure::Type : Measure::Shape};
            return sampleFact({&shape, &shape.operand, part, m_node.read(shape.measure, part)});
        }
        const auto has = [&name](Relation relation) {
            return fill(Text::tr("%1 is %2"), name, Text::tr(spellingOf(relation).text));
        };
        if (test.relation == Relation::Unquantized)
            return has(Relation::Quantized);
        if (test.relation >= Relation::PerTensor)
            return has(m_node.granularity(part).value_or(test.relation));
        return test.isNegated ? has(test.relation)
                              : fill(Text::tr("%1 is not %2"), name, Text::tr(spellingOf(test.relation).text));
    }

    Outcome ofParts(const Test& test) const {
        std::optional<Outcome> sum;
        for (const Part& part : m_node.parts(test.subject.operand)) {
            const std::optional<Truth> truth = quality(test.relation, part);
            if (!truth)
                continue;
            Outcome outcome{test.isNegated ? negation(*truth) : *truth};
            if (explains(outcome.truth)) {
                outcome.facts << qualityFact(test, part, outcome.truth);
                outcome.values << partKey(part);
            }
            if (add(sum, std::move(outcome), test.isAny))
                break;
        }
        return orAbsent(std::move(sum));
    }

    /// These are about what is absent, and so always have an answer.
    Outcome ofPresence(const Test& test) const {
        const Operand& operand = test.subject.operand;
        const bool isSkipped = test.relation == Relation::Skipped;
        std::vector<Part> parts = isSkipped ? m_node.skippedParts(operand) : m_node.parts(operand);
        std::erase_if(parts, [](const Part& part) { return part.isDefault; });
        const bool wantsNone = isSkipped ? test.isNegated : test.relation == Relation::Absent;
        Outcome outcome{truthOf(parts.empty() == wantsNone)};
        if (!explains(outcome.truth))
            return outcome;
        const QString skipped = Text::tr(spellingOf(Relation::Skipped).text);
        if (wantsNone) {
            outcome.facts << (isSkipped ? fill(Text::tr("%1 is %2"), partText(parts.front()), skipped)
                                        : fill(Text::tr("%1 is given"), partText(parts.front())));
            outcome.values << partKey(parts.front());
        } else {
            outcome.facts << (isSkipped ? fill(Text::tr("%1 is not %2"), operandText(operand), skipped)
                                        : fill(Text::tr("%1 is absent"), operandText(operand)));
            outcome.values << toText(operand.name);
        }
        return outcome;
    }

    Outcome ofNeighbours(const Formula& formula) const {
        const Test& test = formula.test;
        std::optional<Outcome> sum;
        for (const Part& part : m_node.parts(test.subject.operand)) {
            for (const NodeId id : m_node.neighbours(test.subject.measure, part)) {
                const NodeFacts neighbour = m_node.neighbour(id);
                Outcome outcome = Tester(neighbour, m_ofAbsent, m_explains).of(formula.parts.front());
                outcome.test = &test;
                if (explains(outcome.truth)) {
                    outcome.facts = {fill(test.subject.measure == Measure::Producer
                                              ? Text::tr("in the `%1` that gives %2, %3")
                                              : Text::tr("in the `%1` that reads %2, %3"),
                                          neighbour.node.op, partText(part), outcome.facts.join(", "))};
                    outcome.values.prepend(partKey(part));
                }
                if (add(sum, std::move(outcome), test.isAny))
                    return std::move(*sum);
            }
        }
        return orAbsent(std::move(sum));
    }

    const NodeFacts& m_node;
    Truth m_ofAbsent;
    bool m_explains;
};

} // namespace

Outcome outcomeOf(const Formula& formula, const NodeFacts& node, Truth ofAbsent) {
    return Tester(node, ofAbsent, true).of(formula);
}

Truth truthOf(const Formula& formula, const NodeFacts& node, Truth ofAbsent) {
    return Tester(node, ofAbsent, false).of(formula).truth;
}

} // namespace opscope::rules
