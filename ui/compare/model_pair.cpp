#include "ui/compare/model_pair.h"

#include "jobs/open.h"
#include "ui/compare/side_header.h"
#include "ui/graph/graph_link.h"
#include "ui/window/model_page.h"

#include <QApplication>
#include <QScopedValueRollback>
#include <QVBoxLayout>

#include <algorithm>

namespace opscope {

ModelPair::ModelPair(const Both<ModelSource>& sources, const Target& target, QWidget* parent) : QSplitter(parent) {
    setChildrenCollapsible(false);
    for (const int side : {0, 1}) {
        m_pages[side] = new ModelPage(std::make_unique<ModelSession>(sources[side], target), {});
        // Two exports are often both called model.onnx.
        const bool needsFolder = sources[0].title() == sources[1].title() && !sources[side].path.isEmpty();
        m_headers[side] = new SideHeader(side == 0 ? "A" : "B",
                                         needsFolder ? sources[side].path : sources[side].title(), session(side));
        auto* holder = new QWidget;
        auto* column = new QVBoxLayout(holder);
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addWidget(m_headers[side]);
        column->addWidget(m_pages[side], 1);
        addWidget(holder);
        connect(&session(side), &ModelSession::selectionChanged, this, [this, side] { followSelection(side); });
    }
    setSizes({1000, 1000});
    m_link = std::make_unique<GraphLink>(m_pages[0]->graph(), m_pages[1]->graph());
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* focused) {
        if (focused && isAncestorOf(focused) && !m_pages[m_front]->isAncestorOf(focused))
            setFrontSide(1 - m_front);
    });
    setFrontSide(m_front);
}

ModelPair::~ModelPair() {
    qApp->disconnect(this); // The focus moves as the pages go.
}

ModelSession& ModelPair::session(int side) const {
    return m_pages[side]->session();
}

void ModelPair::setTitle(int side, const QString& title) {
    m_headers[side]->setTitle(title);
}

void ModelPair::setFrontSide(int side) {
    m_front = side;
    for (const int each : {0, 1}) {
        m_pages[each]->graph().setInFront(each == side);
        m_headers[each]->setInFront(each == side);
    }
    m_link->setLeader(side);
    emit frontSideChanged();
}

void ModelPair::setIndex(std::shared_ptr<const ComparisonIndex> index) {
    m_index = std::move(index);
    m_link->setPartners(m_index ? m_index->partners : GraphLink::Partners());
}

void ModelPair::setLinked(bool isLinked) {
    m_isLinked = isLinked;
    m_link->setEnabled(isLinked);
}

GraphSelection ModelPair::counterpartOf(int side, const GraphSelection& selection) const {
    GraphSelection other;
    if (const std::optional<size_t> value = m_index->findValue(side, selection.value))
        other.value = m_index->comparison->values[*value].values[1 - side];
    for (const NodeRef node : selection.nodes) {
        if (node.graph == mainGraph && m_index->partners[side][node.node] != noId)
            other.nodes.push_back({mainGraph, m_index->partners[side][node.node]});
    }
    std::ranges::sort(other.nodes);
    other.nodes.erase(std::ranges::unique(other.nodes).begin(), other.nodes.end());
    return other;
}

void ModelPair::followSelection(int side) {
    if (m_isSelecting || !m_index || m_index->documents[side] != withBatchOne(session(side).document()))
        return;
    const QScopedValueRollback selecting(m_isSelecting, true);
    m_link->setLeader(side);
    const GraphSelection other = counterpartOf(side, session(side).selection());
    // Revealing opens groups, which the selection of a whole group must not do to its counterpart.
    if (m_isLinked && session(side).selection().nodes.size() <= 1)
        session(1 - side).reveal(other);
    else
        session(1 - side).select(other);
    emit selectionChanged(side);
}

void ModelPair::reveal(const Both<GraphSelection>& selections) {
    const QScopedValueRollback selecting(m_isSelecting, true);
    const int leader = selections[m_front] == GraphSelection() ? 1 - m_front : m_front;
    m_link->setLeader(leader);
    session(1 - leader).reveal(selections[1 - leader]);
    session(leader).reveal(selections[leader]);
    emit selectionChanged(selections[1] == GraphSelection() ? 0 : 1);
}

void ModelPair::reveal(int side, const GraphSelection& selection) {
    Both<GraphSelection> selections;
    selections[side] = selection;
    selections[1 - side] = counterpartOf(side, selection);
    reveal(selections);
}

} // namespace opscope
