// A finding as data: what it is, and what to do about it. Programs go by its cause; people read its sentences.
#pragma once

#include "base/text.h"

#include <QStringList>

#include <memory>
#include <span>

namespace opscope {

/// What kind of finding it is: the same in every language and for every wording, and so never to be changed.
struct Cause {
    Cause() = default;
    template <typename... Values>
    Cause(const char* code, const Values&... values) : code(code), values{toText(values)...} {}

    QString code;       ///< "rank-too-high"
    QStringList values; ///< What tells cases apart, such as an attribute or a type; never a model's names or sizes.

    bool operator==(const Cause&) const = default;
    bool operator<(const Cause& other) const { return code != other.code ? code < other.code : values < other.values; }
};

/// What Opscope offers a person, under a name that each program gives it: a flag, or a control.
enum class Means : uint8_t {
    Target,   ///< Another target. All the others edit the model.
    Shape,    ///< Giving an input its shape.
    Value,    ///< Making an input a constant.
    Start,    ///< Cutting the model before a value.
    End,      ///< Cutting it after one.
    Float,    ///< Leaving its quantization out.
    Fix,      ///< The rewrite rules.
    Size,     ///< Giving the symbols in the inputs' shapes their sizes.
    Quantize, ///< Quantizing it for the target.
};

/// `argument` is a target's id, "x:1,8" for a shape, "x=1" for a value, a line "seq=N" for each size, or empty.
using MeansWording = QString (*)(Means means, const QString& argument);
/// Each program calls this once, before it starts a thread.
void useMeansWording(MeansWording wording);
QString meansText(Means means, const QString& argument = {});

struct Remedy {
    Remedy(QString sentence = {}, std::vector<Means> means = {}, QString argument = {})
        : sentence(std::move(sentence)), means(std::move(means)), argument(std::move(argument)) {}

    QString sentence;         ///< With %1 and %2 for the means.
    std::vector<Means> means; ///< None for advice, which is followed outside Opscope.
    QString argument;         ///< Of the first means.

    bool operator==(const Remedy&) const = default;
};

/// Reasons and remedies are plain sentences with `backticks` around values. A reason does not repeat the operator.
class Diagnostic {
public:
    Diagnostic() = default;
    Diagnostic(Cause cause, QString reason, Remedy remedy = {});

    QString reason; ///< Empty, like the code, if there is nothing to say.

    const Cause& cause() const;
    std::span<const Remedy> remedies() const;
    /// The remedies in this program's words.
    QString remedy() const;
    /// The reason, then the remedies.
    QString text() const;

    /// The same finding, said of what holds its node. `pattern` takes `subject` and the reason.
    Diagnostic within(const QString& pattern, const QString& subject) const;
    void setRemedies(std::vector<Remedy> remedies);
    /// Takes in a further finding of the same node, whose code and values go to the end of the values.
    void add(const Diagnostic& other);

private:
    struct Details;
    /// Shared, since each node has a diagnostic for each target, and most have none or their neighbour's.
    std::shared_ptr<const Details> m_details;
};

} // namespace opscope
