// The opset matrix: what a target makes of each operator at each opset, without a model.
#pragma once

#include "ops/schema/catalogue.h"
#include "targets/target.h"

namespace opscope {

struct MatrixCell {
    enum class State : uint8_t { NotDefined, Supported, Partial, Unsupported, Deprecated };

    State state = State::NotDefined;
    int version = 0;    ///< The since-version of the schema that is in force.
    bool isNew = false; ///< Whether this opset brought that version.
};

struct MatrixRow {
    std::string domain;
    std::string op;
    std::vector<MatrixCell> cells; ///< From opset 1 to the newest of the domain.
    QString footnote;              ///< What makes cells partial.
    std::vector<NodeRef> nodes;    ///< The source nodes that stand for this operator in the model, if there is one.

    /// Not defined outside the row. 0 gives the best of its cells.
    MatrixCell at(int64_t opset) const;
};

struct MatrixTotal {
    int64_t opset = 0;     ///< 0 for a dialect, of whose operators any version counts.
    int64_t supported = 0; ///< With the partial ones, and without the deprecated.
    int64_t partial = 0;
    int64_t defined = 0; ///< With the deprecated.
};

struct Matrix {
    Target target;
    std::vector<MatrixRow> rows; ///< Sorted by domain and name.
    int64_t lastOpset = 0;       ///< As given to makeMatrix.
    Opsets modelOpsets;          ///< Those that the model imports, if there is one.

    /// In the rows' order.
    std::vector<std::string> domains() const;
    /// Whether its columns are not opsets, but the versions that each operator has of its own.
    bool isDialect(std::string_view domain) const;
    /// "Opset 13", or "Version 2".
    QString columnText(std::string_view domain, int64_t column) const;
    /// How many opsets the domain's rows have.
    int64_t width(std::string_view domain) const;
    /// 0 if there is no model, or it does not import the domain.
    int64_t modelOpset(std::string_view domain) const;
    /// At the model's opset, or else at the newest that the rows have and the target reads.
    MatrixTotal total(std::string_view domain) const;
};

/// Every operator of the set. With `lastOpset`, the matrix as it stood at that opset.
Matrix makeMatrix(const Target& target, int64_t lastOpset = 0, SchemaSet set = SchemaSet::Onnx);

/// Fills `modelOpsets` and each row's `nodes`, in place of those of an earlier model. Adds the rows and cells of
/// the model's contrib operators. For the rows of a dialect, a model in another format is lowered.
void markModel(Matrix& matrix, const Document& document, const Progress& progress = {});

/// The name in JSON and CSV: "not defined", "supported", "partial", "unsupported", "deprecated".
std::string_view stateKey(MatrixCell::State state);
/// The name for people.
QString stateText(MatrixCell::State state);
/// The version and a mark for the state, so that colour is not needed: "13", "13~", "13×", "11*", "–".
QString cellText(const MatrixCell& cell);
/// What the marks of cellText() mean.
QString cellLegend(bool isDialect = false);
/// "78 of 202 operators are supported at opset 27, 9 of them in part."
QString totalText(const MatrixTotal& total);

} // namespace opscope
