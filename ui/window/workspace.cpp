#include "ui/window/workspace.h"

#include "base/error.h"
#include "formats/known_targets.h"
#include "jobs/sample.h"
#include "ui/common/files.h"
#include "ui/common/icons.h"
#include "ui/common/markup.h"
#include "ui/conversions/conversion_queue.h"
#include "ui/edit/saving.h"
#include "ui/start/recent_files.h"
#include "ui/start/start_page.h"
#include "ui/window/compound_page.h"
#include "ui/window/model_page.h"

#include <QDir>
#include <QMenu>
#include <QPointer>
#include <QStackedLayout>
#include <QStandardPaths>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>
#include <QVBoxLayout>

#include <algorithm>
#include <set>

namespace opscope {

using Tone = MessageBar::Tone;

namespace {

/// Innermost first; none for a tab without a file.
QStringList foldersOf(const QWidget* tab) {
    const auto* page = qobject_cast<const ModelPage*>(tab);
    QStringList parts = (page ? page->session().path() : tab->windowFilePath()).split('/', Qt::SkipEmptyParts);
    std::ranges::reverse(parts);
    return parts.mid(1);
}

} // namespace

Workspace::Workspace(QWidget* parent)
    : QWidget(parent), m_conversions(new ConversionQueue(this)), m_messages(new MessageBar), m_tabs(new QTabWidget),
      m_stack(new QStackedLayout) {
    m_tabs->setDocumentMode(true);
    m_tabs->setTabsClosable(true);
    m_tabs->setMovable(true);
    m_tabs->setElideMode(Qt::ElideNone); // Tabs that do not fit scroll, and are all in the list.
    m_tabs->setCornerWidget(makeTabList());
    m_tabs->tabBar()->setAccessibleName(tr("Open files"));
    connect(m_tabs, &QTabWidget::tabCloseRequested, this, &Workspace::closeTab);
    connect(m_tabs, &QTabWidget::currentChanged, this, &Workspace::showCurrent);

    auto* start = new StartPage;
    connect(start, &StartPage::dialogRequested, this, &Workspace::openByDialog);
    connect(start, &StartPage::sampleRequested, this, &Workspace::openSample);
    connect(start, &StartPage::filesChosen, this, &Workspace::open);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_messages);
    column->addLayout(m_stack, 1);
    m_stack->addWidget(start);
    m_stack->addWidget(m_tabs);
    if (!targetWarnings().isEmpty())
        m_messages->say(Tone::Warning, targetWarnings().join('\n'));
}

Workspace::~Workspace() {
    m_tabs->disconnect(this); // The tabs go one by one, after this object's members.
}

QWidget* Workspace::makeTabList() {
    auto* button = new QToolButton;
    button->setIcon(namedIcon("tabs"));
    button->setAccessibleName(tr("List the tabs"));
    button->setToolTip(button->accessibleName());
    button->setAutoRaise(true);
    auto* menu = new QMenu(button);
    connect(button, &QToolButton::clicked, this, [this, button, menu] {
        menu->clear();
        for (int index = 0; index < m_tabs->count(); ++index) {
            QWidget* tab = m_tabs->widget(index);
            QAction* action =
                menu->addAction(withoutMnemonics(labelOf(tab)), tab, [this, tab] { m_tabs->setCurrentWidget(tab); });
            action->setCheckable(true);
            action->setChecked(index == m_tabs->currentIndex());
        }
        menu->popup(button->mapToGlobal(button->rect().bottomLeft()));
    });
    return button;
}

void Workspace::setTarget(const Target& target) {
    if (target.id == m_target.id && target.profile == m_target.profile)
        return;
    m_target = target;
    for (const ModelPage* each : modelPages())
        each->session().setTarget(target);
    emit targetChanged();
}

void Workspace::open(const QStringList& paths) {
    for (const QString& path : paths) {
        const auto other = std::ranges::find_if(m_features.files, [&](const auto& kind) { return kind.accepts(path); });
        if (other == m_features.files.end())
            openModel(path);
        else
            other->open(*this, path);
    }
}

ModelSession& Workspace::openModel(const QString& path, const std::optional<ModelChoices>& choices) {
    const QString fullPath = QDir::cleanPath(QDir::current().absoluteFilePath(path));
    for (ModelPage* each : modelTabs()) {
        ModelSession& known = each->session();
        if (known.path() != fullPath)
            continue;
        m_tabs->setCurrentWidget(each);
        if (choices || !known.document())
            known.open(choices.value_or(known.choices()));
        return known;
    }
    auto opened = std::make_unique<ModelSession>(fullPath, m_target, choices.value_or(ModelChoices()));
    connect(
        opened.get(), &ModelSession::documentChanged, this, [fullPath] { addRecentFile(fullPath); },
        Qt::SingleShotConnection);
    // A target that was chosen stays; the default one gives way to that of the model's own format.
    const auto takeOwnDefault = [this, session = opened.get()] {
        if (m_target.id == defaultTargetId)
            setTarget(defaultTargetOf(*session->document()->source));
    };
    connect(opened.get(), &ModelSession::documentChanged, this, takeOwnDefault, Qt::SingleShotConnection);
    auto* added = new ModelPage(std::move(opened), m_features.views);
    connect(added, &ModelPage::failed, this, &Workspace::failed);
    connect(&added->session(), &ModelSession::standingChanged, added, [this, added] {
        const ModelSession& own = added->session();
        setTitle(added, own.name() + (own.isModified() ? "*" : ""));
        m_tabs->setTabToolTip(m_tabs->indexOf(added), plainToolTip(own.path()));
        if (added == page())
            window()->setWindowTitle(added->windowTitle());
    });
    emit modelAdded(added);
    addPage(added, added->session().name());
    m_tabs->setTabToolTip(m_tabs->indexOf(added), plainToolTip(fullPath));
    return added->session();
}

void Workspace::openByDialog() {
    QStringList filters;
    for (const FileFeature& kind : m_features.files)
        filters << kind.filter;
    filters.removeAll(QString());
    open(askForModels(this, tr("Open"), filters));
}

void Workspace::openSample() {
    try {
        openModel(writeSample(QStandardPaths::writableLocation(QStandardPaths::CacheLocation) + "/sample"));
    } catch (const Error& error) {
        fail(error.message());
    }
}

void Workspace::convert(const QStringList& paths) {
    for (const QString& path : paths)
        m_conversions->add(m_conversions->settings().requestFor(path, m_target));
}

void Workspace::addPage(QWidget* page, const QString& title) {
    m_tabs->addTab(page, QString());
    setTitle(page, title);
    m_tabs->setCurrentWidget(page);
}

void Workspace::addCompoundPage(CompoundPage* page, const QString& title) {
    for (ModelPage* each : page->modelPages()) {
        connect(each, &ModelPage::failed, this, &Workspace::failed);
        emit modelAdded(each);
    }
    connect(page, &CompoundPage::frontPageChanged, this, &Workspace::currentChanged);
    connect(page, &CompoundPage::stateChanged, this, &Workspace::compoundPageChanged);
    connect(page, &CompoundPage::failed, this, &Workspace::failed);
    addPage(page, title);
}

void Workspace::setTitle(QWidget* page, const QString& title) {
    const int index = m_tabs->indexOf(page);
    page->setWindowTitle(title);
    labelTabs();
    m_tabs->setTabToolTip(index, plainToolTip(title));
    if (QWidget* button = m_tabs->tabBar()->tabButton(index, QTabBar::RightSide))
        button->setAccessibleName(fill(tr("Close %1"), title));
}

QString Workspace::labelOf(const QWidget* tab) const {
    const QStringList own = foldersOf(tab);
    std::set<qsizetype> differing;
    for (const QWidget* other : tabs()) {
        if (other == tab || other->windowTitle() != tab->windowTitle())
            continue;
        const QStringList folders = foldersOf(other);
        if (const auto first = std::ranges::mismatch(own, folders).in1; first != own.end())
            differing.insert(first - own.begin());
    }
    QStringList folders;
    for (const qsizetype depth : differing)
        folders.prepend(own[depth]);
    return folders.isEmpty() ? tab->windowTitle() : fill("%1 (%2)", tab->windowTitle(), folders.join('/'));
}

void Workspace::labelTabs() {
    constexpr int maxCharacters = 44;
    const int width = maxCharacters * fontMetrics().averageCharWidth();
    for (int index = 0; index < m_tabs->count(); ++index) {
        const QString label = fontMetrics().elidedText(labelOf(m_tabs->widget(index)), Qt::ElideMiddle, width);
        m_tabs->setTabText(index, withoutMnemonics(label));
    }
}

std::vector<QWidget*> Workspace::tabs() const {
    std::vector<QWidget*> all;
    all.reserve(m_tabs->count());
    for (int index = 0; index < m_tabs->count(); ++index)
        all.push_back(m_tabs->widget(index));
    return all;
}

QWidget* Workspace::currentTab() const {
    return m_tabs->currentWidget();
}

void Workspace::showTab(QWidget* tab) {
    if (tab)
        m_tabs->setCurrentWidget(tab);
}

void Workspace::closeCurrent() {
    closeTab(m_tabs->currentIndex());
}

void Workspace::closeTab(int index) {
    if (const QPointer model = qobject_cast<ModelPage*>(m_tabs->widget(index))) {
        const auto again = [this, model] { closeTab(m_tabs->indexOf(model)); };
        if (!mayDiscard(*this, model->session(), again))
            return;
    }
    // Out of the tabs first, so that nothing follows the page when it goes.
    const std::unique_ptr<QWidget> closed(m_tabs->widget(index));
    m_tabs->removeTab(index);
    labelTabs();
}

void Workspace::stepTab(int steps) {
    if (const int count = m_tabs->count(); count > 0)
        m_tabs->setCurrentIndex((m_tabs->currentIndex() + count + steps) % count);
}

void Workspace::showCurrent() {
    m_stack->setCurrentIndex(m_tabs->count() > 0 ? 1 : 0);
    emit currentChanged();
}

ModelPage* Workspace::page() const {
    return compoundPage() ? compoundPage()->frontPage() : qobject_cast<ModelPage*>(m_tabs->currentWidget());
}

CompoundPage* Workspace::compoundPage() const {
    return qobject_cast<CompoundPage*>(m_tabs->currentWidget());
}

ModelSession* Workspace::session() const {
    return page() ? &page()->session() : nullptr;
}

std::vector<ModelPage*> Workspace::modelTabs() const {
    std::vector<ModelPage*> pages;
    for (int index = 0; index < m_tabs->count(); ++index) {
        if (auto* each = qobject_cast<ModelPage*>(m_tabs->widget(index)))
            pages.push_back(each);
    }
    return pages;
}

std::vector<ModelPage*> Workspace::modelPages() const {
    std::vector<ModelPage*> pages = modelTabs();
    for (int index = 0; index < m_tabs->count(); ++index) {
        if (const auto* compound = qobject_cast<CompoundPage*>(m_tabs->widget(index)))
            std::ranges::copy(compound->modelPages(), std::back_inserter(pages));
    }
    return pages;
}

bool Workspace::isSettled() const {
    if (const CompoundPage* compound = compoundPage();
        compound && (compound->isBusy() || !std::ranges::all_of(compound->modelPages(), &ModelPage::isPainted)))
        return false;
    return std::ranges::none_of(findChildren<Job*>(Qt::FindDirectChildrenOnly), &Job::isRunning) &&
           std::ranges::none_of(modelPages(), [](const ModelPage* each) { return each->session().isBusy(); }) &&
           (!page() || page()->isPainted());
}

void Workspace::saveInBackground(const QString& path, std::function<QStringList(const Progress&)> write,
                                 const Aftermath& aftermath) {
    auto* job = new Job(this); // One each, so that a second export does not cancel the first.
    connect(job, &Job::failed, this, [this, offers = aftermath.offersOnFailure](const QString& message) {
        m_messages->say(Tone::Failure, message, offers);
        emit failed(message);
    });
    job->start(std::move(write), [this, path, next = aftermath](QStringList notes) mutable {
        notes.prepend(fill(tr("Saved %1."), path));
        next.offers.push_back({tr("Show in Folder"), [path] { showInFolder(path); }});
        m_messages->say(Tone::Note, notes.join(' '), next.offers);
        if (next.saved)
            next.saved();
    });
    connect(job, &Job::runningChanged, job, &QObject::deleteLater);
    const auto cancel = [running = QPointer(job)] {
        if (running)
            running->cancel();
    };
    m_messages->say(Tone::Note, fill(tr("Writing %1…"), path), {{tr("Cancel"), cancel}});
}

void Workspace::offer(const QString& text, const std::vector<MessageBar::Offer>& offers) {
    m_messages->say(Tone::Note, text, offers);
}

void Workspace::fail(const QString& message) {
    m_messages->say(Tone::Failure, message);
    emit failed(message);
}

} // namespace opscope
