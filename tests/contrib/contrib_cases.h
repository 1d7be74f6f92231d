// Models of one contrib operator each, made from the lines of cases/*.txt:
//
//     FusedGemm <activation="Relu", transB={0|1}> (float[B,4], const float[4,4], -) -> y
//
// - The operator is in `com.microsoft`, or else in ONNX's domain, where `@9` gives the opset. `nchwc.` and `nhwc.` name
//   the layout domains. Attributes are in ONNX's text syntax.
// - An input is `-` if it is omitted, or a type with sizes such as `4`, `S` or `2*P+1`. `const` makes it an
// initializer.
//   Its elements are random unless `<10` bounds them, `=S-1` fills it, `=(1 2)` lists them, or `=#P+S` has the model
//   compute them from another input's shape.
// - For a case that ONNX Runtime's CPU provider runs, each output is `y`, `y:float` if the model must declare its type,
//   `?` if some size depends on the data or the machine, or `-`. For another case they are the expected types.
// - `refused` in place of the outputs is a node that ONNX Runtime rejects too, and `malformed` one that it runs
//   unchecked, on memory that it has not written.
// - `where B=1` at the end fixes a symbol. `{a|b}` makes a case of each choice.
// - `let name = text` defines `$name`. A line that starts with a space goes on with the one before it.
#pragma once

#include "ir/model.h"
#include "ir/size_expr.h"

#include <QStringList>

namespace opscope::testing {

/// There are two settings of the symbols, 0 and 1. The batch is 1 in the first.
constexpr int contribSettings = 2;

struct ContribCase {
    enum class Kind { Runs, Stated, Refused, Malformed };

    QString name; ///< Its line, with the choices made.
    Kind kind = Kind::Runs;
    std::string op;
    std::string domain;
    int opset = 0; ///< Of ONNX's domain.
    QString attributes;
    QStringList inputs;
    QStringList outputs;
    SymbolSizes fixed;

    /// With the sizes of that setting, or else with symbols. The operator is its last node, and the constants are the
    /// same in all.
    Model model(std::optional<int> setting = {}) const;
    /// For the inputs of either model.
    std::vector<Tensor> feeds(int setting) const;
    /// Of the symbols in the model that has them.
    SymbolSizes sizes(int setting) const;
    /// Of the model's outputs, in a case that states them. A size given as `?` is unknown.
    std::vector<ValueType> statedTypes(int setting) const;
};

const std::vector<ContribCase>& contribCases();

} // namespace opscope::testing
