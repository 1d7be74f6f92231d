#include "layout/scopes.h"

#include "base/text.h"
#include "ir/traversal.h"
#include "layout/blocks.h"

#include <algorithm>
#include <unordered_map>

namespace opscope {
namespace {

/// Deeper levels of a name are ignored, which bounds the work per node and the depth of the groups.
constexpr int32_t deepestScope = 16;

/// Those on or after a cycle come last, in the file's order.
std::vector<NodeId> sortedBoxes(const Graph& graph, std::vector<bool> isLeft) {
    std::vector<NodeId> nodes;
    const auto take = [&](NodeId node) {
        if (isLeft[node])
            nodes.push_back(node);
        isLeft[node] = false;
    };
    std::ranges::for_each(sortNodes(graph).nodes, take);
    for (NodeId node = 0; node < std::ssize(graph.nodes); ++node)
        take(node);
    return nodes;
}

std::vector<std::vector<int32_t>> findReaders(const Graph& graph, const std::vector<NodeId>& nodes) {
    std::vector<int32_t> indexOf(graph.nodes.size(), noId);
    for (int32_t index = 0; index < std::ssize(nodes); ++index)
        indexOf[nodes[index]] = index;
    std::vector<std::vector<int32_t>> readers(nodes.size());
    for (int32_t index = 0; index < std::ssize(nodes); ++index) {
        const auto follow = [&](NodeId producer) {
            if (producer != noId && indexOf[producer] != noId && indexOf[producer] < index)
                readers[indexOf[producer]].push_back(index);
        };
        const Node& node = graph.nodes[nodes[index]];
        forEachRead(node, [&](ValueId value) { follow(graph.values[value].producer); });
        std::ranges::for_each(node.controlInputs, follow);
    }
    return readers;
}

/// "layer.1" for "encoder.layer.1" in "encoder"; but "blocks.3" rather than a bare "3" in "blocks".
std::string_view shortModuleName(std::string_view path, std::string_view parentPath) {
    const size_t rest = parentPath.size() + 1;
    if (path.size() <= rest || !path.starts_with(parentPath) || path[rest - 1] != '.')
        return path;
    const bool isIndex = path[rest] >= '0' && path[rest] <= '9';
    return path.substr(isIndex ? parentPath.rfind('.') + 1 : rest);
}

class ScopeFinder {
public:
    ScopeFinder(const Graph& graph, ScopedNodes& result) : m_graph(graph), m_result(result) {}

    void run(const Progress& progress) {
        m_result.scopes.emplace_back();
        for (const NodeId node : m_result.nodes) {
            progress.throwIfCancelled();
            m_result.scopeOf.push_back(ownScope(m_graph.nodes[node]));
        }
        for (size_t index = 0; index < m_result.nodes.size() && !m_modules.empty(); ++index) {
            if (m_result.scopeOf[index] == noId)
                m_result.scopeOf[index] = scopeOfWeight(m_graph.nodes[m_result.nodes[index]]);
        }
        adoptByNeighbours();
        if (std::ranges::adjacent_find(m_result.scopeOf, std::not_equal_to()) == m_result.scopeOf.end())
            scopeBlocks(progress);
    }

    /// The scopes of its nodes move into it, and one that it holds only in part is split.
    void add(const ChosenGroup& group) {
        std::vector<bool> isChosen(m_graph.nodes.size());
        for (const NodeId node : group.nodes)
            isChosen[node] = true;
        std::vector<ScopeId*> places;
        ScopeId around = noId;
        for (size_t index = 0; index < m_result.nodes.size(); ++index) {
            if (isChosen[m_result.nodes[index]])
                around = common(around, *places.emplace_back(&m_result.scopeOf[index]));
        }
        if (around == noId)
            return;
        const ScopeId own = newScope(around, group.name, Group::Kind::Chosen);
        std::vector<Scope> path;
        for (ScopeId* place : places) {
            for (ScopeId scope = *place; scope != around; scope = m_result.scopes[scope].parent)
                path.push_back(m_result.scopes[scope]);
            for (*place = own; !path.empty(); path.pop_back()) {
                *place = child(*place, path.back().name);
                m_result.scopes[*place].kind = std::max(m_result.scopes[*place].kind, path.back().kind);
            }
        }
    }

private:
    ScopeId newScope(ScopeId parent, std::string name, Group::Kind kind) {
        m_result.scopes.push_back(
            {m_result.madeNames.emplace_back(std::move(name)), parent, m_result.scopes[parent].depth + 1, kind});
        return static_cast<ScopeId>(m_result.scopes.size() - 1);
    }

    /// For a graph whose nodes are all in one scope.
    void scopeBlocks(const Progress& progress) {
        Blocks blocks = findBlocks(m_graph, m_result, progress);
        if (blocks.stretches.empty())
            return;
        // In the file's order, what prepares a later node's weight might fall into a range of earlier blocks.
        m_result.nodes = std::move(blocks.order);
        m_result.readers = findReaders(m_graph, m_result.nodes);
        const QString pattern = Text::tr("block %1");
        int32_t number = 0;
        for (const auto& [begin, end] : blocks.stretches) {
            const ScopeId scope =
                newScope(m_result.scopeOf[begin], fill(pattern, ++number).toStdString(), Group::Kind::Block);
            std::fill(m_result.scopeOf.begin() + begin, m_result.scopeOf.begin() + end, scope);
        }
    }

    ScopeId child(ScopeId parent, std::string_view name) {
        const int32_t depth = m_result.scopes[parent].depth + 1;
        if (name.empty() || depth > deepestScope)
            return parent;
        const auto [found, isNew] =
            m_children.try_emplace({parent, name}, static_cast<ScopeId>(m_result.scopes.size()));
        if (isNew)
            m_result.scopes.push_back({name, parent, depth});
        return found->second;
    }

    ScopeId ownScope(const Node& node) {
        const auto entry = std::ranges::find(node.metadata, "namespace", &Metadata::value_type::first);
        // The exporter writes a placeholder for the nodes that its own passes add.
        if (entry != node.metadata.end() && !entry->second.starts_with("_empty_nn_module_stack"))
            return scopeOfNamespace(entry->second);
        // TensorFlow's converters join the names of fused nodes with semicolons.
        std::string_view name = std::string_view(node.name).substr(0, node.name.find(';'));
        ScopeId scope = noId;
        for (size_t slash = name.find('/'); slash != std::string_view::npos; slash = name.find('/')) {
            scope = child(std::max(scope, rootScope), name.substr(0, slash));
            name.remove_prefix(slash + 1);
        }
        return scope;
    }

    /// As in ": Net/layer1: Sequential/layer1.0: Bottleneck/relu_1: aten.relu.default". The last part is the node.
    ScopeId scopeOfNamespace(std::string_view text) {
        ScopeId scope = rootScope;
        std::string_view parentPath;
        for (size_t slash = text.find('/'); slash != std::string_view::npos; slash = text.find('/')) {
            const std::string_view part = text.substr(0, slash);
            const std::string_view path = part.substr(0, part.find(": "));
            scope = child(scope, shortModuleName(path, parentPath));
            m_modules.try_emplace(path, scope);
            parentPath = path;
            text.remove_prefix(slash + 1);
        }
        return scope;
    }

    /// PyTorch names a weight after its module: "layer1.0.conv2.weight" puts its reader in "layer1.0".
    ScopeId scopeOfWeight(const Node& node) const {
        for (const ValueId input : node.inputs) {
            if (input == noId || !m_graph.values[input].name.ends_with(".weight"))
                continue;
            const std::string_view name = m_graph.values[input].name;
            ScopeId scope = rootScope;
            size_t dot = name.find('.');
            for (int32_t part = 0; part < 2 * deepestScope && dot != std::string_view::npos; ++part) {
                if (const auto found = m_modules.find(name.substr(0, dot)); found != m_modules.end())
                    scope = found->second;
                dot = name.find('.', dot + 1);
            }
            return scope;
        }
        return noId;
    }

    /// The innermost scope around both; noId stands for neither.
    ScopeId common(ScopeId one, ScopeId other) const {
        if (one == noId || other == noId)
            return std::max(one, other);
        while (one != other) {
            ScopeId& deeper = m_result.scopes[one].depth > m_result.scopes[other].depth ? one : other;
            deeper = m_result.scopes[deeper].parent;
        }
        return one;
    }

    /// It is an input of the graph, or reads nothing else.
    bool isAtInput(const Node& node) const {
        return std::ranges::none_of(node.inputs, [&](ValueId id) {
            return id != noId && (m_graph.values[id].producer != noId || m_graph.values[id].constant);
        });
    }

    /// Left at the top level, a nameless node in the middle of a scope would cut that scope in two.
    void adoptByNeighbours() {
        std::vector<ScopeId>& scopeOf = m_result.scopeOf;
        std::vector<ScopeId> above(scopeOf.size(), noId);
        for (size_t index = 0; index < scopeOf.size(); ++index) {
            if (isAtInput(m_graph.nodes[m_result.nodes[index]]))
                above[index] = rootScope;
            for (const int32_t reader : m_result.readers[index])
                above[reader] = common(above[reader], scopeOf[index] != noId ? scopeOf[index] : above[index]);
        }
        for (size_t index = scopeOf.size(); index-- > 0;) {
            if (scopeOf[index] != noId)
                continue;
            ScopeId scope = m_result.readers[index].empty() ? rootScope : above[index];
            for (const int32_t reader : m_result.readers[index])
                scope = common(scope, scopeOf[reader]);
            scopeOf[index] = scope;
        }
    }

    const Graph& m_graph;
    ScopedNodes& m_result;
    std::map<std::pair<ScopeId, std::string_view>, ScopeId> m_children;
    std::unordered_map<std::string_view, ScopeId> m_modules; ///< By PyTorch's dotted path.
};

} // namespace

ScopedNodes findScopes(const Graph& graph, const std::vector<bool>& hasBox, const std::vector<ChosenGroup>& chosen,
                       const Progress& progress) {
    ScopedNodes result{.nodes = sortedBoxes(graph, hasBox)};
    result.readers = findReaders(graph, result.nodes);
    ScopeFinder finder(graph, result);
    finder.run(progress);
    for (const ChosenGroup& group : chosen)
        finder.add(group);
    return result;
}

} // namespace opscope
