#include "targets/matrix.h"

#include "base/text.h"
#include "edit/rule.h"
#include "ir/traversal.h"
#include "ops/function_body.h"
#include "ops/schema/contrib_schemas.h"
#include "targets/dialect.h"
#include "targets/exporter.h"
#include "targets/notes.h"
#include "targets/profile/profile.h"
#include "targets/rules/wording.h"

#include <algorithm>
#include <set>

namespace opscope {
namespace {

using State = MatrixCell::State;

constexpr std::array stateNames = {
    QT_TRANSLATE_NOOP("opscope::Text", "not defined"), QT_TRANSLATE_NOOP("opscope::Text", "supported"),
    QT_TRANSLATE_NOOP("opscope::Text", "partial"),     QT_TRANSLATE_NOOP("opscope::Text", "unsupported"),
    QT_TRANSLATE_NOOP("opscope::Text", "deprecated"),
};

struct Support {
    State state = State::Unsupported;
    QString footnote;
};

Support exporterSupport(const Exporter& exporter, const OperatorSchema& schema) {
    const std::optional<LoweringSupport> own = schema.domain.empty() ? exporter.supportOf(schema.name) : std::nullopt;
    if (!own &&
        rewrite::standardizingRuleFor({.op = schema.name, .domain = schema.domain, .opset = schema.sinceVersion}))
        return {State::Partial, Text::tr("Replaced by its form in plain standard operators, within their limits.")};
    if (!own || own->status == Status::Unsupported)
        return {};
    return {own->status == Status::Partial ? State::Partial : State::Supported, own->limits};
}

Support profileSupport(const Profile& profile, const OperatorSchema& schema, int64_t opset) {
    const Kernel* kernel = profile.kernelAt(schema.domain, schema.name, opset);
    // Past the newest opset that is read, only a row that names the opset outright counts.
    if (!kernel || (opset > profile.readsUpTo(schema.domain) && kernel->opsets.newest() == Versions::endless))
        return {};
    QStringList limits;
    for (const rules::Constraint& rule : profile.find(schema.domain, schema.name)->limits)
        limits << rules::ruleText(rule);
    return {limits.isEmpty() ? State::Supported : State::Partial, limits.join(' ')};
}

/// float32 where the parameter takes it, and else the first plain type that it takes.
ElementType plainTypeOf(const SchemaParameter& parameter) {
    constexpr std::array<std::pair<std::string_view, ElementType>, 3> choices{{{"tensor(float)", ElementType::Float32},
                                                                               {"tensor(int64)", ElementType::Int64},
                                                                               {"tensor(bool)", ElementType::Bool}}};
    for (const auto& [name, type] : choices) {
        if (std::ranges::find(parameter.types, name) != parameter.types.end())
            return type;
    }
    return ElementType::Undefined;
}

/// The function body of an ordinary node: one with static shapes, and only the inputs and attributes that it must have.
std::optional<Graph> ordinaryBody(const OperatorSchema& schema, int64_t opset, const Dims& first, const Dims& others) {
    Graph graph;
    Node node{.op = schema.name, .domain = schema.domain, .opset = static_cast<int32_t>(opset)};
    for (int place = 0; place < schema.minInputs && place < std::ssize(schema.inputs); ++place) {
        const SchemaParameter& input = schema.inputs[place];
        node.inputs.push_back(graph.addValue(
            {.name = input.name, .type = ValueType::tensor(plainTypeOf(input), place == 0 ? first : others)}));
    }
    node.outputs.push_back(graph.addValue({.name = "result"}));
    for (const SchemaAttribute& attribute : schema.attributes) {
        if (attribute.required && attribute.type == "INT")
            node.setAttribute(attribute.name, int64_t{1});
    }
    const NodeId id = graph.addNode(std::move(node));
    return expandFunctionBody(graph, graph.nodes[id]);
}

/// With the first shapes that give one.
std::optional<Graph> ordinaryBody(const OperatorSchema& schema, int64_t opset) {
    const Dims image{2, 2, 2, 2};
    for (const Dims& others : {image, Dims{2}, Dims{2, 2, 2}, Dims{2, 2, 1}}) {
        if (std::optional<Graph> body = ordinaryBody(schema, opset, image, others))
            return body;
    }
    return ordinaryBody(schema, opset, {}, {});
}

Support supportOf(const Target& target, const OperatorSchema& schema, int64_t opset);

Support bodySupport(const Target& target, const OperatorSchema& schema, int64_t opset) {
    const std::optional<Graph> body = ordinaryBody(schema, opset);
    if (!body && target.profile && !target.profile->find(schema.domain, schema.name))
        return {State::Partial, Text::tr("Expanded from its function body, which depends on the node.")};
    if (!body)
        return {};
    std::set<std::string> ops;
    for (const Node& inner : body->nodes) {
        if (!isFolded(*body, inner))
            ops.insert(inner.op);
    }
    QStringList limited;
    for (const std::string& op : ops) {
        const OperatorSchema* inner = findOnnxSchema({}, op, opset);
        const State state = inner ? supportOf(target, *inner, opset).state : State::Unsupported;
        if (state == State::Unsupported)
            return {};
        if (state == State::Partial)
            limited << fill("`%1`", op);
    }
    if (limited.isEmpty())
        return {State::Supported};
    return {State::Partial,
            fill(Text::tr("Expanded from its function body, within the limits of %1."), limited.join(", "))};
}

/// ONNX Runtime turns to a function body only if the CPU provider has no kernel either.
bool triesBody(const Profile& profile, const OperatorSchema& schema, int64_t opset) {
    if (profile.expandsAll && profile.optimizations.runsBasicPasses &&
        builtInProfile("ort-cpu")->kernelAt(schema.domain, schema.name, opset))
        return false;
    return profile.expands(schema.domain, schema.name);
}

Support supportOf(const Target& target, const OperatorSchema& schema, int64_t opset) {
    const Profile* profile = target.profile.get();
    Support own = profile ? profileSupport(*profile, schema, opset) : exporterSupport(*target.exporter, schema);
    if (own.state != State::Unsupported || (profile && opset > profile->readsUpTo(schema.domain)))
        return own;
    // It needs no kernel, so most tables leave it out.
    if (schema.domain.empty() && schema.name == "Constant" && !(profile && profile->find({}, "Constant")))
        return {State::Supported};
    const bool expands = profile ? triesBody(*profile, schema, opset) : !target.exporter->supportOf(schema.name);
    return expands && (schema.hasFunction || schema.hasContextDependentFunction) ? bodySupport(target, schema, opset)
                                                                                 : own;
}

/// A domain that ONNX does not have ends with its newest schema.
int64_t newestOpsetOf(const std::string& domain) {
    if (const auto known = newestOpsets().find(domain); known != newestOpsets().end())
        return known->second;
    int64_t newest = 0;
    for (const OperatorSchema& schema : contribSchemas(domain))
        newest = std::max<int64_t>(newest, schema.sinceVersion);
    return newest;
}

/// Adds the operator's row in its place, or replaces it. One that is newer than the matrix gets none.
void putRow(Matrix& matrix, const std::string& domain, const std::string& op, SchemaSet set) {
    const int64_t newest = newestOpsetOf(domain);
    const int64_t width = matrix.lastOpset > 0 ? std::min(newest, matrix.lastOpset) : newest;
    MatrixRow row{domain, op, std::vector<MatrixCell>(width)};
    for (int64_t opset = 1; opset <= width; ++opset) {
        const OperatorSchema* schema =
            set == SchemaSet::Onnx ? findOnnxSchema(domain, op, opset) : findSchema(domain, op, opset);
        if (!schema)
            continue;
        const Support support =
            schema->deprecated ? Support{State::Deprecated} : supportOf(matrix.target, *schema, opset);
        row.cells[opset - 1] = {support.state, schema->sinceVersion, schema->sinceVersion == opset};
        if (support.state == State::Partial)
            row.footnote = support.footnote;
    }
    if (row.at(width).state == State::NotDefined)
        return;
    const auto keyOf = [](const MatrixRow& each) { return std::tie(each.domain, each.op); };
    const auto place = std::ranges::lower_bound(matrix.rows, keyOf(row), {}, keyOf);
    if (place != matrix.rows.end() && keyOf(*place) == keyOf(row))
        *place = std::move(row);
    else
        matrix.rows.insert(place, std::move(row));
}

/// What a runtime accepts and then fails on or miscomputes is the fault of a file, not a limit of the operator.
MatrixRow dialectRow(const Profile& profile, const DialectOperator& defined, int64_t width) {
    MatrixRow row{profile.dialect, defined.op, std::vector<MatrixCell>(width)};
    QStringList limits;
    if (const OperatorSupport* support = profile.find(row.domain, row.op)) {
        for (const rules::Constraint& rule : support->limits) {
            if (rule.effect == rules::Constraint::Effect::Refuses)
                limits << rules::ruleText(rule);
        }
    }
    row.footnote = limits.join(' ');
    const State taken = limits.isEmpty() ? State::Supported : State::Partial;
    for (auto version = static_cast<int>(defined.oldestVersion); version <= defined.newestVersion; ++version)
        row.cells[version - 1] = {profile.kernelAt(row.domain, row.op, version) ? taken : State::Unsupported, version};
    return row;
}

void addDialectRows(Matrix& matrix, const Dialect& dialect) {
    std::vector<DialectOperator> operators = dialect.operators();
    std::ranges::sort(operators, {}, &DialectOperator::op);
    const int64_t width = std::ranges::max(operators, {}, &DialectOperator::newestVersion).newestVersion;
    for (const DialectOperator& defined : operators)
        matrix.rows.push_back(dialectRow(*dialect.profile, defined, width));
}

using Uses = std::map<std::pair<std::string_view, std::string_view>, std::set<NodeRef>>;

/// The versions that the nodes have are shown as new ones are.
void markDialect(Matrix& matrix, const Model& model, bool isSource, Uses& uses) {
    std::set<std::pair<std::string_view, int>> versions;
    for (GraphId graph = 0; graph < std::ssize(model.graphs); ++graph) {
        for (NodeRef ref{graph, 0}; ref.node < std::ssize(model.graphs[graph].nodes); ++ref.node) {
            const Node& node = model.node(ref);
            for (const NodeRef origin : isSource ? Origin{ref} : node.origin)
                uses[{node.domain, node.op}].insert(origin);
            versions.emplace(node.op, node.opset);
        }
    }
    for (MatrixRow& row : matrix.rows) {
        for (MatrixCell& cell : row.cells)
            cell.isNew = matrix.isDialect(row.domain) ? versions.contains({row.op, cell.version}) : cell.isNew;
    }
}

} // namespace

MatrixCell MatrixRow::at(int64_t opset) const {
    if (opset == 0 && !cells.empty())
        return std::ranges::min(cells, {},
                                [](MatrixCell each) { return std::pair(each.state == State::NotDefined, each.state); });
    return opset >= 1 && opset <= std::ssize(cells) ? cells[opset - 1] : MatrixCell();
}

std::vector<std::string> Matrix::domains() const {
    std::vector<std::string> names;
    for (const MatrixRow& row : rows) {
        if (names.empty() || names.back() != row.domain)
            names.push_back(row.domain);
    }
    return names;
}

bool Matrix::isDialect(std::string_view domain) const {
    return target.dialect && target.dialect->profile->dialect == domain;
}

QString Matrix::columnText(std::string_view domain, int64_t column) const {
    return fill(isDialect(domain) ? Text::tr("Version %1") : Text::tr("Opset %1"), column);
}

int64_t Matrix::width(std::string_view domain) const {
    const auto found = std::ranges::find(rows, domain, &MatrixRow::domain);
    return found == rows.end() ? 0 : std::ssize(found->cells);
}

int64_t Matrix::modelOpset(std::string_view domain) const {
    const auto found = modelOpsets.find(domain);
    return found == modelOpsets.end() ? 0 : found->second;
}

MatrixTotal Matrix::total(std::string_view domain) const {
    const int64_t newestRead = target.profile ? target.profile->readsUpTo(domain) : Versions::endless;
    MatrixTotal total{.opset = std::min(width(domain), modelOpset(domain) > 0 ? modelOpset(domain) : newestRead)};
    if (isDialect(domain))
        total.opset = 0;
    for (const MatrixRow& row : rows) {
        const State state = row.domain == domain ? row.at(total.opset).state : State::NotDefined;
        total.defined += state != State::NotDefined;
        total.supported += state == State::Supported || state == State::Partial;
        total.partial += state == State::Partial;
    }
    return total;
}

Matrix makeMatrix(const Target& target, int64_t lastOpset, SchemaSet set) {
    Matrix matrix{.target = target, .lastOpset = lastOpset};
    const OperatorSchema* previous = nullptr;
    if (target.dialect)
        addDialectRows(matrix, *target.dialect);
    if (target.dialect && !target.dialect->takesAllThatIsWritten)
        return matrix;
    for (const OperatorSchema* schema : allSchemas(set)) {
        if (!previous || previous->name != schema->name || previous->domain != schema->domain)
            putRow(matrix, schema->domain, schema->name, set);
        previous = schema;
    }
    return matrix;
}

void markModel(Matrix& matrix, const Document& document, const Progress& progress) {
    const Target& target = matrix.target;
    const Judgement judgement = target.dialect ? target.judge(judgedBy(document, target), {}, progress) : Judgement();
    const bool showsOnnx = !target.dialect || (target.dialect->takesAllThatIsWritten && !judgement.isOfFile);
    Uses uses;
    if (const Model* model = judgement.isOfFile ? document.source.get() : judgement.lowered.get())
        markDialect(matrix, *model, judgement.isOfFile, uses);
    for (const Graph& graph : document.working.graphs) {
        for (const Node& node : graph.nodes) {
            if (node.origin.empty() || !showsOnnx)
                continue;
            std::set<NodeRef>& nodes = uses[{node.domain, node.op}];
            if (const OperatorSchema* schema = nodes.empty() ? findSchema(node) : nullptr;
                schema && schema->isContrib())
                putRow(matrix, node.domain, node.op, SchemaSet::WithContrib);
            nodes.insert(node.origin.front());
        }
    }
    for (MatrixRow& row : matrix.rows) {
        const std::set<NodeRef>& nodes = uses[{row.domain, row.op}];
        row.nodes.assign(nodes.begin(), nodes.end());
    }
    matrix.modelOpsets = showsOnnx ? document.working.opsets : Opsets();
}

std::string_view stateKey(MatrixCell::State state) {
    return stateNames[static_cast<size_t>(state)];
}

QString stateText(MatrixCell::State state) {
    return Text::tr(stateNames[static_cast<size_t>(state)]);
}

QString cellText(const MatrixCell& cell) {
    constexpr std::array marks = {"–", "", "~", "×", "*"};
    return (cell.version > 0 ? toText(cell.version) : QString()) + toText(marks[static_cast<size_t>(cell.state)]);
}

QString cellLegend(bool isDialect) {
    if (isDialect)
        return Text::tr("Each operator has versions of its own, bold where the model has them: ~ partial, "
                        "× unsupported, – not defined.");
    return Text::tr("A cell holds the operator's version, bold where it is new: ~ partial, × unsupported, "
                    "* deprecated, – not defined.");
}

QString totalText(const MatrixTotal& total) {
    if (total.opset == 0)
        return fill(Text::tr("%1 of %2 operators are supported in some version, %3 of them in part."), total.supported,
                    total.defined, total.partial);
    return fill(total.partial == 0 ? Text::tr("%1 of %2 operators are supported at opset %3.")
                                   : Text::tr("%1 of %2 operators are supported at opset %3, %4 of them in part."),
                total.supported, total.defined, total.opset, total.partial);
}

} // namespace opscope
