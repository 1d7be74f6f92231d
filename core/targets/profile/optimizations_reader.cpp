// Reads the keys of a profile that say what its runtime does besides looking up kernels.
#include "targets/profile/json_field.h"
#include "targets/profile/profile.h"

#include <QRegularExpression>

#include <algorithm>

namespace opscope {
namespace {

using Switches = std::initializer_list<std::pair<const char*, bool Optimizations::*>>;

/// Sets those that the field names, and clears the others.
void readSwitches(const JsonField& field, Switches switches, Optimizations& into) {
    if (!field.exists())
        return;
    QStringList words = field.words();
    QStringList known;
    for (const auto& [word, member] : switches) {
        into.*member = words.removeAll(word) > 0;
        known << word;
    }
    if (!words.isEmpty() && words != QStringList{"none"})
        field.fail(fill(Text::tr("`%1` is none of %2."), words[0], known.join(", ") + ", none"));
}

/// `words` are in the order of the enum's values.
template <typename Choice>
Choice readChoice(const JsonField& field, const QStringList& words, Choice otherwise) {
    return field.exists() ? static_cast<Choice>(field.oneOf(words)) : otherwise;
}

int readRelease(const JsonField& field) {
    static const QRegularExpression form(R"(^1\.(\d{1,3})(\.\d+)?$)");
    const QRegularExpressionMatch match = form.match(field.text());
    if (!match.hasMatch())
        field.fail(Text::tr("Write a release of ONNX Runtime, as in `1.24`."));
    return match.captured(1).toInt();
}

OperatorNames readOperatorNames(const JsonField& field) {
    OperatorNames names;
    for (const QString& word : field.words())
        names.insert(word.toStdString());
    return names;
}

rules::Operand readInputs(const JsonField& field) {
    const QString text = field.textOr("inputs");
    return field.placed([&] { return rules::parseOperand(text); });
}

bool namesValue(const std::vector<NodePattern::Port>& ports, int32_t name) {
    return name != noId && std::ranges::count(ports, name, &NodePattern::Port::name) > 0;
}

void requireValueName(const JsonField& field, const std::vector<std::string>& known, const std::string& name) {
    if (!name.empty() && std::ranges::count(known, name) == 0)
        field.fail(fill(Text::tr("No node of the group has a value `%1`."), name));
}

void requireValueNames(const JsonField& field, const std::vector<rules::Constraint>& constraints,
                       const std::vector<std::string>& known) {
    const auto require = [&](const std::string& name) { requireValueName(field, known, name); };
    for (const rules::Constraint& rule : constraints) {
        rules::forEachName(rule.demand, require);
        rules::forEachName(rule.conditions, require);
    }
}

class OptimizationsReader {
public:
    explicit OptimizationsReader(const RuleReader& readRule) : m_readRule(readRule) {}

    UnitRow unit(const JsonField& field) const {
        field.allowKeys({"ops", "dequantized", "quantizes", "absorbs", "when"});
        return {readOperatorNames(field["ops"]), readInputs(field["dequantized"]), field["quantizes"].flagOr(true),
                readChoice(field["absorbs"], {"none", "redundant", "any"}, UnitRow::Absorbs::Redundant),
                rulesOf(field["when"], field["ops"].words())};
    }

    FollowRow follow(const JsonField& field) const {
        field.allowKeys({"ops", "operand", "when"});
        return {readOperatorNames(field["ops"]), readInputs(field["operand"]),
                rulesOf(field["when"], field["ops"].words())};
    }

    static DropRow drop(const JsonField& field) {
        field.allowKeys({"ops", "nodes", "constant"});
        return {field["ops"].exists() ? readOperatorNames(field["ops"]) : OperatorNames(),
                field["nodes"].exists() ? field["nodes"].positiveNumber() : INT64_MAX, field["constant"].flagOr(false)};
    }

    NodeGroup group(const JsonField& field) const {
        constexpr size_t maxNodes = 24; // Each may be tried in two orders.
        field.allowKeys({"name", "nodes", "as", "when", "rules", "quantized", "shared"});
        NodeGroup group{.name = field["name"].text(),
                        .conditions = rulesOf(field["when"], {}),
                        .limits = rulesOf(field["rules"], {}),
                        .quantized = readChoice(field["quantized"], {"no", "yes", "either"}, NodeGroup::Quantized::No),
                        .sharesValues = field["shared"].flagOr(false)};
        const std::vector<JsonField> nodes = field["nodes"].items();
        if (nodes.empty() || nodes.size() > maxNodes)
            field["nodes"].fail(fill(Text::tr("A group has 1 to %1 nodes."), maxNodes));
        for (const JsonField& node : nodes)
            group.nodes.push_back(member(node, group.valueNames));
        for (size_t place = 0; place + 1 < nodes.size(); ++place) {
            if (!isReadLater(group.nodes, place))
                nodes[place].fail(Text::tr("No later node of the group reads what this one gives."));
        }
        requireValueNames(field["when"], group.conditions, group.valueNames);
        requireValueNames(field["rules"], group.limits, group.valueNames);
        if (field["as"].exists())
            group.judgedAs = replacement(field["as"], group.valueNames);
        return group;
    }

private:
    std::vector<rules::Constraint> rulesOf(const JsonField& field, const QStringList& ops) const {
        std::vector<rules::Constraint> found;
        for (const JsonField& rule : field.items())
            found.push_back(m_readRule(rule, ops));
        return found;
    }

    NodePattern member(const JsonField& field, std::vector<std::string>& names) const {
        if (field.isObject())
            field.allowKeys({"node", "when"});
        const QString text = (field.isObject() ? field["node"] : field).text();
        NodePattern pattern = field.placed([&] { return parseNodePattern(text, names); });
        QStringList ops;
        for (const NodePattern::Operator& op : pattern.ops) {
            if (op.domain.empty())
                ops << toText(op.name);
        }
        if (field.isObject())
            pattern.conditions = rulesOf(field["when"], ops);
        return pattern;
    }

    static NodePattern replacement(const JsonField& field, const std::vector<std::string>& known) {
        std::vector<std::string> names = known;
        const QString text = field.text();
        NodePattern pattern = field.placed([&] { return parseNodePattern(text, names); });
        for (const std::string& name : names)
            requireValueName(field, known, name);
        return pattern;
    }

    static bool isReadLater(const std::vector<NodePattern>& nodes, size_t place) {
        return std::ranges::any_of(nodes[place].outputs, [&](const NodePattern::Port& output) {
            return std::ranges::any_of(std::span(nodes).subspan(place + 1),
                                       [&](const NodePattern& later) { return namesValue(later.inputs, output.name); });
        });
    }

    const RuleReader& m_readRule;
};

template <typename Item, typename Read>
void readRows(const JsonField& field, std::vector<Item>& into, Read read) {
    if (field.exists())
        into.clear();
    for (const JsonField& row : field.items())
        into.push_back(read(row));
}

} // namespace

QStringList optimizationKeys() {
    return {"optimizes", "passesOf", "refuses", "units", "groups", "follows", "drops", "stopsAt"};
}

void readOptimizations(const JsonField& root, const RuleReader& readRule, Optimizations& into) {
    readSwitches(root["optimizes"],
                 {{"constants", &Optimizations::foldsConstants},
                  {"no-ops", &Optimizations::dropsNoOps},
                  {"fusions", &Optimizations::fuses},
                  {"qdq", &Optimizations::groupsQuantized},
                  {"qdq-apart", &Optimizations::keepsDequantize},
                  {"qdq-members", &Optimizations::judgesQuantizers},
                  {"onnxruntime", &Optimizations::runsBasicPasses},
                  {"nhwc", &Optimizations::putsChannelsLast},
                  {"host-shapes", &Optimizations::leavesShapesToHost},
                  {"host-edges", &Optimizations::leavesEdgesToHost}},
                 into);
    readSwitches(root["refuses"],
                 {{"functions", &Optimizations::refusesFunctions},
                  {"subgraphs", &Optimizations::refusesSubgraphs},
                  {"stale-bodies", &Optimizations::refusesStaleBodies},
                  {"wrong-declared-types", &Optimizations::refusesWrongDeclarations}},
                 into);
    if (root["passesOf"].exists())
        into.release = readRelease(root["passesOf"]);
    const OptimizationsReader reader(readRule);
    if (const JsonField units = root["units"]; units.isText()) {
        const std::shared_ptr<const Profile> lender = builtInProfile(units.text());
        if (!lender)
            units.fail(fill(Text::tr("`%1` is none of %2."), units.text(), builtInProfileIds().join(", ")));
        into.units = lender->optimizations.units;
    } else {
        readRows(units, into.units, [&](const JsonField& row) { return reader.unit(row); });
    }
    readRows(root["groups"], into.groups, [&](const JsonField& row) { return reader.group(row); });
    readRows(root["follows"], into.follows, [&](const JsonField& row) { return reader.follow(row); });
    readRows(root["drops"], into.drops, OptimizationsReader::drop);
    if (root["stopsAt"].exists()) {
        into.stops = readOperatorNames(root["stopsAt"]);
        into.stops.erase("none");
    }
}

} // namespace opscope
