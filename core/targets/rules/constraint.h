// The limits of a profile, such as `rank(X) <= 4 when mode == 'linear'`. docs/profiles.md defines the language.
#pragma once

#include "ir/element_type.h"

#include <QString>

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace opscope::rules {

/// A size that is not known is NaN.
using Scalar = std::variant<double, std::string>;
using Scalars = std::vector<Scalar>;

/// `[2]`, `[1:]` or `[axis]`. Negative places count from the end.
struct Selection {
    std::optional<int64_t> first;
    std::optional<int64_t> end;
    bool isRange = true;
    std::string attribute; ///< If not empty, it holds the one place.

    bool isAll() const { return isRange && !first && !end; }
};

/// Parts of a node: by the name of an attribute, input, output or type constraint, or by place.
struct Operand {
    enum class Kind : uint8_t { Named, Inputs, Outputs };

    Kind kind = Kind::Named;
    std::string name;
    Selection places;
};

enum class Measure : uint8_t { Literal, Opset, Value, Rank, Shape, Size, Count, Type, Quantized, Producer, Reader };

struct Term {
    Measure measure = Measure::Literal;
    Operand operand;
    Selection elements;
    Scalars literals;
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
    // Those below take no second term.
    Uniform,
    Mirrored,
    Known,
    Odd,
    // Those below speak of a whole attribute, input or output.
    Constant,
    Static,
    Unquantized,
    Absent,
    Present,
};

/// How a measure or a relation is written: in a rule, in the code of a diagnostic, and for people.
template <typename Meaning>
struct Spelling {
    Meaning meaning;
    const char* word; ///< Null for a measure that is not written as a call.
    const char* code;
    const char* text; ///< For Text::tr, with %1 for the operand or for the second term.
};

/// A literal has none.
const Spelling<Measure>& spellingOf(Measure measure);
const Spelling<Relation>& spellingOf(Relation relation);

struct Test {
    Term subject;
    Relation relation = Relation::Equal;
    Term other;
};

struct Constraint {
    std::vector<Test> choices;    ///< One of them must hold. Empty for a limit that is only text.
    std::vector<Test> conditions; ///< The rule applies when all of them hold.
    QString text;
    QString remedy; ///< Replaces the one that follows from the first choice.
};

// These throw Error, naming the column of the mistake.
Constraint parseRule(const QString& text);
std::vector<Test> parseConditions(const QString& text);
Operand parseOperand(const QString& text);

/// The type that elementName() calls so. Throws Error if there is none.
ElementType parseElementType(const QString& name);

} // namespace opscope::rules
