#include "layout/pieces.h"

#include <algorithm>

namespace opscope {

PieceCutter::PieceCutter(const ScopedNodes& scoped)
    : m_scoped(scoped), m_memberOfScope(scoped.scopes.size(), noId), m_memberOfNode(scoped.nodes.size(), noId),
      m_waiting(scoped.nodes.size()) {}

std::vector<Piece> PieceCutter::cut(const Piece& whole) {
    findMembers(whole);
    countEdges(whole);
    std::vector<Piece> pieces;
    for (auto first = whole.nodes.begin(); first != whole.nodes.end();) {
        if (m_memberOfNode[*first] == noId) {
            ++first;
            continue;
        }
        // If every member awaits another, the one with the first node left is cut; that node at least is ready.
        int32_t member = m_memberOfNode[*first];
        if (!m_complete.empty()) {
            std::ranges::pop_heap(m_complete, std::greater());
            member = m_complete.back();
            m_complete.pop_back();
        }
        pieces.push_back(takeReadyNodes(member));
    }
    m_complete.clear();
    return pieces;
}

void PieceCutter::findMembers(const Piece& whole) {
    m_members.clear();
    for (const int32_t node : whole.nodes) {
        ScopeId child = noId;
        for (ScopeId scope = m_scoped.scopeOf[node]; scope != whole.scope; scope = m_scoped.scopes[scope].parent)
            child = scope;
        int32_t lone = noId;
        int32_t& member = child == noId ? lone : m_memberOfScope[child];
        if (member == noId) {
            member = static_cast<int32_t>(m_members.size());
            m_members.push_back({.scope = child});
        }
        m_memberOfNode[node] = member;
    }
    for (const Member& member : m_members) {
        if (member.scope != noId)
            m_memberOfScope[member.scope] = noId;
    }
}

void PieceCutter::countEdges(const Piece& whole) {
    for (const int32_t node : whole.nodes) {
        if (m_waiting[node] == 0)
            m_members[m_memberOfNode[node]].ready.push_back(node);
        for (const int32_t reader : m_scoped.readers[node]) {
            const int32_t member = m_memberOfNode[reader];
            if (member == noId)
                continue;
            ++m_waiting[reader];
            m_members[member].awaited += member != m_memberOfNode[node] ? 1 : 0;
        }
    }
    // A rising list is a heap already.
    for (int32_t member = 0; member < std::ssize(m_members); ++member) {
        if (m_members[member].awaited == 0)
            m_complete.push_back(member);
    }
}

Piece PieceCutter::takeReadyNodes(int32_t member) {
    Piece piece{.scope = m_members[member].scope};
    std::vector<int32_t>& ready = m_members[member].ready;
    while (!ready.empty()) {
        const int32_t node = ready.back();
        ready.pop_back();
        piece.nodes.push_back(node);
        m_memberOfNode[node] = noId;
        for (const int32_t reader : m_scoped.readers[node]) {
            const int32_t other = m_memberOfNode[reader];
            if (other == noId)
                continue;
            if (--m_waiting[reader] == 0)
                m_members[other].ready.push_back(reader);
            if (other != member && --m_members[other].awaited == 0) {
                m_complete.push_back(other);
                std::ranges::push_heap(m_complete, std::greater());
            }
        }
    }
    std::ranges::sort(piece.nodes);
    return piece;
}

} // namespace opscope
