// The limits of a profile, such as `rank(X) <= 4 when mode == 'linear'`. docs/profiles.md defines the language.
#pragma once

#include "ir/value_type.h"

#include <QRegularExpression>
#include <QStringList>

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

namespace opscope::rules {

/// A size that is no number points into the graph. What is computed from one is NaN.
using Scalar = std::variant<double, std::string, const Dim*>;
using Scalars = std::vector<Scalar>;

/// `[2]`, `[1:]` or `[axis]` after `inputs` or `outputs`. Negative places count from the end.
struct Selection {
    std::optional<int64_t> first;
    std::optional<int64_t> end;
    bool isRange = true;
    std::string attribute; ///< If not empty, it holds the one place.

    bool isAll() const { return isRange && !first && !end; }
};

/// An input or output itself, or what it is quantized with.
enum class Aspect : uint8_t { Itself, Scale, ZeroPoint };

/// Parts of a node: by the name of an attribute, input, output or type constraint, or by place.
struct Operand {
    enum class Kind : uint8_t { Named, Inputs, Outputs, Captures, It };

    Kind kind = Kind::Named;
    std::string name; ///< With Inputs or Outputs, the attribute whose subgraph has them, or empty.
    Selection places;
    Aspect aspect = Aspect::Itself;

    bool isOfSubgraph() const { return kind != Kind::Named && !name.empty(); }
};

enum class Measure : uint8_t {
    Literal,
    Opset,
    SinceVersion,
    NodeName,
    // Those below have an operand.
    Value,
    Rank,
    Shape,
    Size,
    Count,
    Fixed,
    Slots,
    Readers,
    QuantizedAxis,
    Type,
    Quantized,
    Storage,
    Producer,
    Reader,
    Name,
    Canonical,
    // Those below have arguments.
    Element,
    Slice, ///< An end that is left out is a Literal without values.
    Else,
    List,
    Lists, ///< A set of them.
    Range,
    Length,
    Sorted,
    Normalized,
    Abs,
    Floor,
    Ceil,
    Min,
    Max,
    Sum,
    Product,
    Plus,
    Minus,
    Times,
    Over,
    Modulo,
};

struct Term {
    Measure measure = Measure::Literal;
    Operand operand;
    Scalars literals;
    std::vector<Term> arguments;

    bool isLiteral() const { return measure == Measure::Literal; }
    bool isArithmetic() const { return measure >= Measure::Plus; }
    /// The first term in it that reads the node, or else a literal.
    const Term& leading() const;
    bool readsNode() const { return !leading().isLiteral() && leading().measure != Measure::List; }
};

enum class Relation : uint8_t {
    In,
    NotIn,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    MultipleOf,
    BroadcastsTo,
    Matches,
    // Those below take no second term.
    Uniform,
    Mirrored,
    Ascending,
    Consecutive,
    Distinct,
    Known,
    Odd,
    Whole,
    PowerOfTwo,
    // Those below speak of a whole attribute, input or output.
    Constant,
    Stored,
    Static,
    Variable,
    Sparse,
    Empty,
    ModelInput,
    ModelOutput,
    Unquantized,
    Quantized,
    PerTensor,
    PerChannel,
    PerBlock,
    Skipped,
    Absent,
    Present,
};

/// How a measure or a relation is written: in a rule, in the code of a diagnostic, and for people.
template <typename Meaning>
struct Spelling {
    Meaning meaning;
    const char* word; ///< Null for a measure that is not written as a call.
    const char* code; ///< Null for a measure that has the code of its arguments.
    const char* text; ///< For Text::tr, with %1 and %2 for the operand, the arguments or the second term.
};

const std::vector<Spelling<Measure>>& measureSpellings();
const std::vector<Spelling<Relation>>& relationSpellings();
const Spelling<Measure>& spellingOf(Measure measure);
const Spelling<Relation>& spellingOf(Relation relation);

struct Test {
    Term subject;
    Relation relation = Relation::Equal;
    Term other;
    std::optional<QRegularExpression> pattern; ///< For Matches.
    bool isAny = false;                        ///< One element of one part is enough.
    bool isNegated = false;                    ///< For each element.
};

/// Tests and what joins them. A `not` has been moved down into the tests.
struct Formula {
    enum class Kind : uint8_t { And, Or, Test, Has };

    Kind kind = Kind::And;
    Test test;                  ///< For Has, its subject names the neighbours.
    std::vector<Formula> parts; ///< For Has, the one that is tested on them.

    bool isEmpty() const { return kind == Kind::And && parts.empty(); }
    const Test& firstTest() const { return kind >= Kind::Test ? test : parts.front().firstTest(); }
};

/// A profile's own sentence, in which `{rank(X)}` stands for a value and `{target}` for the profile's name.
struct Sentence {
    QString text;
    std::map<QString, Term> terms; ///< By what stands between the braces.
};

struct Constraint {
    enum class Effect : uint8_t { Refuses, FailsLoad, Approximates, Miscomputes };
    enum class Undecided : uint8_t { Partial, Holds, Breaks };

    Formula demand;              ///< Empty for a limit that is only text.
    Formula conditions;          ///< The rule applies when they hold.
    std::optional<Operand> each; ///< The rule is tested once for each of these parts, which it calls `it`.
    QString text;
    Sentence reason; ///< These replace the ones that follow from the demand.
    Sentence remedy;
    Effect effect = Effect::Refuses;
    Undecided undecided = Undecided::Partial;
    std::set<std::string, std::less<>> exempt; ///< Operators.
};

/// Calls `visit` with each name of an attribute, input, output or type constraint that is sought in the node itself.
using NameVisitor = std::function<void(const std::string&)>;
void forEachName(const Operand& operand, const NameVisitor& visit);
void forEachName(const Term& term, const NameVisitor& visit);
void forEachName(const Formula& formula, const NameVisitor& visit);

/// The names of the element types for which a word in a set of types stands.
using TypeNames = std::map<std::string, std::vector<std::string>, std::less<>>;

// These throw Error, naming the column of the mistake.
Constraint parseRule(const QString& text, const TypeNames& typeSets = {});
Formula parseConditions(const QString& text, const TypeNames& typeSets = {});
Operand parseOperand(const QString& text);
Term parseTerm(const QString& text);

/// The type that elementName() calls so. Throws Error if there is none.
ElementType parseElementType(const QString& name);

} // namespace opscope::rules
