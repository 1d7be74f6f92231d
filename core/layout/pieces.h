// Cuts the contents of a scope into pieces that can each be collapsed without showing a cycle.
#pragma once

#include "layout/scopes.h"

namespace opscope {

/// A lone node, or all or part of a scope.
struct Piece {
    ScopeId scope = noId;       ///< noId for a lone node.
    std::vector<int32_t> nodes; ///< In ScopedNodes::nodes, rising.
};

class PieceCutter {
public:
    explicit PieceCutter(const ScopedNodes& scoped);

    /// The pieces one level below `whole`, in an order in which no edge leads back. A scope stays in one piece
    /// unless the flow leaves it and returns.
    std::vector<Piece> cut(const Piece& whole);

private:
    /// A lone node or a child scope.
    struct Member {
        ScopeId scope = noId;
        int32_t awaited = 0;        ///< Edges into it from other members' nodes that are not in a piece yet.
        std::vector<int32_t> ready; ///< Its nodes that wait for nothing.
    };

    void findMembers(const Piece& whole);
    void countEdges(const Piece& whole);
    Piece takeReadyNodes(int32_t member);

    const ScopedNodes& m_scoped;
    std::vector<Member> m_members;
    std::vector<int32_t> m_complete;      ///< A heap of the members that await nothing.
    std::vector<int32_t> m_memberOfScope; ///< noId between cuts.
    std::vector<int32_t> m_memberOfNode;  ///< noId outside the whole, and once the node is in a piece.
    std::vector<int32_t> m_waiting;       ///< For each node, the edges into it from nodes not in a piece yet.
};

} // namespace opscope
