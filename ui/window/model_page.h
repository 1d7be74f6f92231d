// The tab of one model: its graph, its other views, and what there is to say about its file.
#pragma once

#include "ui/session/model_session.h"
#include "ui/window/features.h"

class QLabel;
class QProgressBar;
class QPushButton;
class QStackedLayout;
class QTabWidget;

namespace opscope {

class MessageBar;

class ModelPage : public QWidget {
    Q_OBJECT

public:
    ModelPage(std::unique_ptr<ModelSession> session, std::vector<ViewFeature> views);
    ~ModelPage() override;

    ModelSession& session() const { return *m_session; }
    GraphView& graph() const { return *m_graph; }

    /// 0 is the graph, and the ViewFeatures follow.
    void showView(int index);
    /// Whether the graph has nothing more to show.
    bool isPainted() const;

signals:
    void failed(const QString& message);

private:
    QWidget* makeWaitingPage();
    void connectGraph();
    void connectSession();
    void focusView();
    void buildView(int index);
    void showDocument();
    void showActivity();
    void showCut();
    void showFailure(const QString& message);
    void offerReload(const QString& why);

    std::unique_ptr<ModelSession> m_session;
    std::vector<ViewFeature> m_unbuiltViews;   ///< `make` is cleared once it has been called.
    QHash<QWidget*, QWidget*> m_firstControls; ///< For the page of each built view, what takes the focus.
    MessageBar* m_messages;
    MessageBar* m_cut;
    QStackedLayout* m_stack;
    QTabWidget* m_views;
    GraphView* m_graph;
    QLabel* m_headline;
    QLabel* m_detail;
    QProgressBar* m_progress;
    QPushButton* m_button;
};

} // namespace opscope
