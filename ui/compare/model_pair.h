// Two models side by side, whose views and selections follow each other.
#pragma once

#include "ui/compare/comparison_index.h"
#include "ui/session/model_session.h"

#include <QSplitter>

namespace opscope {

class GraphLink;
class ModelPage;
class SideHeader;

class ModelPair : public QSplitter {
    Q_OBJECT

public:
    ModelPair(const Both<ModelSource>& sources, const Target& target, QWidget* parent = nullptr);
    ~ModelPair() override;

    ModelPage& page(int side) const { return *m_pages[side]; }
    ModelSession& session(int side) const;
    /// The side that had the focus last.
    int frontSide() const { return m_front; }

    /// It must be of the sessions' source models. Null for none.
    void setIndex(std::shared_ptr<const ComparisonIndex> index);
    void setLinked(bool isLinked);
    void setTitle(int side, const QString& title);
    /// Selects on both sides, and moves the views there.
    void reveal(const Both<GraphSelection>& selections);
    /// The same for what this side is to have, and what stands for that on the other.
    void reveal(int side, const GraphSelection& selection);

signals:
    void frontSideChanged();
    /// Both sides have their new selections by now. `side` is the one that the other followed.
    void selectionChanged(int side);

private:
    void setFrontSide(int side);
    GraphSelection counterpartOf(int side, const GraphSelection& selection) const;
    void followSelection(int side);

    Both<ModelPage*> m_pages{};
    Both<SideHeader*> m_headers{};
    std::unique_ptr<GraphLink> m_link;
    std::shared_ptr<const ComparisonIndex> m_index;
    int m_front = 1;
    bool m_isLinked = true;
    bool m_isSelecting = false;
};

} // namespace opscope
