// The middle of the window: a tab for each open file, or the start page. Commands and views act through it.
#pragma once

#include "formats/known_targets.h"
#include "jobs/ports.h"
#include "ui/common/message_bar.h"
#include "ui/window/features.h"

#include <QWidget>

class QStackedLayout;
class QTabWidget;

namespace opscope {

class CompoundPage;
class ConversionQueue;
class ModelPage;

/// What follows the writing of a file.
struct Aftermath {
    std::function<void()> saved; ///< May be empty.
    std::vector<MessageBar::Offer> offers;
    std::vector<MessageBar::Offer> offersOnFailure;
};

class Workspace : public QWidget {
    Q_OBJECT

public:
    explicit Workspace(QWidget* parent = nullptr);
    ~Workspace() override;

    const Features& features() const { return m_features; }
    ConversionQueue& conversions() const { return *m_conversions; }

    /// The one target that every open model is judged against.
    const Target& target() const { return m_target; }
    void setTarget(const Target& target);

    /// Opens models, SavedModel folders, and whatever a FileFeature accepts.
    void open(const QStringList& paths);
    /// Brings the model's tab to the front, making it if need be. `choices` replace those that it has.
    ModelSession& openModel(const QString& path, const std::optional<ModelChoices>& choices = {});
    void openByDialog();
    void openSample();
    /// Queues each model for conversion to a file beside it.
    void convert(const QStringList& paths);
    /// Adds a tab that is no model, and owns it. One that has a `windowFilePath` comes back after a restart.
    void addPage(QWidget* page, const QString& title);
    void addCompoundPage(CompoundPage* page, const QString& title);
    void setTitle(QWidget* page, const QString& title);
    void closeCurrent();
    /// Moves so many tabs to the right, round the end.
    void stepTab(int steps);

    /// From left to right.
    std::vector<QWidget*> tabs() const;
    /// Null if there is none.
    QWidget* currentTab() const;
    /// Does nothing for null.
    void showTab(QWidget* tab);
    /// Its title and, if another file has that name too, the folder that tells them apart.
    QString labelOf(const QWidget* tab) const;

    /// Null unless the tab in front shows a model.
    ModelPage* page() const;
    /// Null unless such a tab is in front.
    CompoundPage* compoundPage() const;
    /// Those that have a tab of their own, from left to right.
    std::vector<ModelPage*> modelTabs() const;
    ModelSession* session() const;
    /// Whether every model has opened or failed, and the one in front is painted.
    bool isSettled() const;

    /// Calls `write` on another thread, so it must own what it uses, and tells how it went. It returns notes for
    /// people.
    void saveInBackground(const QString& path, std::function<QStringList(const Progress&)> write,
                          const Aftermath& aftermath = {});
    /// Asks above the tabs what is to be done.
    void offer(const QString& text, const std::vector<MessageBar::Offer>& offers);
    /// Shows a plain message above the tabs.
    void fail(const QString& message);

signals:
    /// Another tab is in front, or none.
    void currentChanged();
    /// What such a page can do has changed.
    void compoundPageChanged();
    void modelAdded(opscope::ModelPage* page);
    void targetChanged();
    /// A model's failures come here too. The message has been shown.
    void failed(const QString& message);

private:
    QWidget* makeTabList();
    void closeTab(int index);
    void showCurrent();
    void labelTabs();
    std::vector<ModelPage*> modelPages() const;

    Features m_features = allFeatures();
    Target m_target = findTarget(defaultTargetId);
    ConversionQueue* m_conversions;
    MessageBar* m_messages;
    QTabWidget* m_tabs;
    QStackedLayout* m_stack;
};

} // namespace opscope
