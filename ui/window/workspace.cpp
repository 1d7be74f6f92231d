#include "ui/window/workspace.h"

#include "base/error.h"
#include "formats/known_targets.h"
#include "jobs/sample.h"
#include "ui/common/files.h"
#include "ui/common/markup.h"
#include "ui/common/message_bar.h"
#include "ui/conversions/conversion_queue.h"
#include "ui/start/recent_files.h"
#include "ui/start/start_page.h"
#include "ui/window/model_page.h"

#include <QDir>
#include <QPointer>
#include <QStackedLayout>
#include <QStandardPaths>
#include <QTabBar>
#include <QTabWidget>
#include <QVBoxLayout>

#include <algorithm>

namespace opscope {

using Tone = MessageBar::Tone;

Workspace::Workspace(QWidget* parent)
    : QWidget(parent), m_conversions(new ConversionQueue(this)), m_messages(new MessageBar), m_tabs(new QTabWidget),
      m_stack(new QStackedLayout) {
    m_tabs->setDocumentMode(true);
    m_tabs->setTabsClosable(true);
    m_tabs->setMovable(true);
    m_tabs->setElideMode(Qt::ElideMiddle);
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
    for (ModelPage* each : modelPages()) {
        ModelSession& known = each->session();
        if (known.path() != fullPath)
            continue;
        m_tabs->setCurrentWidget(each);
        if (choices || !known.document())
            known.open(choices.value_or(known.choices()));
        return known;
    }
    auto opened = std::make_unique<ModelSession>(fullPath, m_target, choices.value_or(ModelChoices()));
    connect(opened.get(), &ModelSession::documentChanged, this, [fullPath] { addRecentFile(fullPath); });
    auto* added = new ModelPage(std::move(opened), m_features.views);
    connect(added, &ModelPage::failed, this, &Workspace::failed);
    emit modelAdded(added);
    addPage(added, added->session().name());
    m_tabs->setTabToolTip(m_tabs->indexOf(added), plainToolTip(fullPath));
    return added->session();
}

void Workspace::openByDialog() {
    QStringList filters;
    for (const FileFeature& kind : m_features.files)
        filters << kind.filter;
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
        m_conversions->add({QDir::cleanPath(path), m_target, {}, outputPathBeside(path, m_target)});
}

void Workspace::addPage(QWidget* page, const QString& title) {
    const int index = m_tabs->addTab(page, withoutMnemonics(title));
    if (QWidget* button = m_tabs->tabBar()->tabButton(index, QTabBar::RightSide))
        button->setAccessibleName(fill(tr("Close %1"), title));
    m_tabs->setCurrentIndex(index);
}

void Workspace::closeCurrent() {
    closeTab(m_tabs->currentIndex());
}

void Workspace::closeTab(int index) {
    // Out of the tabs first, so that nothing follows the page when it goes.
    const std::unique_ptr<QWidget> closed(m_tabs->widget(index));
    m_tabs->removeTab(index);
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
    return qobject_cast<ModelPage*>(m_tabs->currentWidget());
}

ModelSession* Workspace::session() const {
    return page() ? &page()->session() : nullptr;
}

std::vector<ModelPage*> Workspace::modelPages() const {
    std::vector<ModelPage*> pages;
    for (int index = 0; index < m_tabs->count(); ++index) {
        if (auto* each = qobject_cast<ModelPage*>(m_tabs->widget(index)))
            pages.push_back(each);
    }
    return pages;
}

bool Workspace::isSettled() const {
    return std::ranges::none_of(findChildren<Job*>(Qt::FindDirectChildrenOnly), &Job::isRunning) &&
           std::ranges::none_of(modelPages(), [](const ModelPage* each) { return each->session().isBusy(); }) &&
           (!page() || page()->isPainted());
}

void Workspace::saveInBackground(const QString& path, std::function<QStringList(const Progress&)> write) {
    auto* job = new Job(this); // One each, so that a second export does not cancel the first.
    connect(job, &Job::failed, this, &Workspace::fail);
    job->start(std::move(write), [this, path](QStringList notes) {
        notes.prepend(fill(tr("Saved %1."), path));
        m_messages->say(Tone::Note, notes.join(' '), {{tr("Show in Folder"), [path] { showInFolder(path); }}});
    });
    connect(job, &Job::runningChanged, job, &QObject::deleteLater);
    const auto cancel = [running = QPointer(job)] {
        if (running)
            running->cancel();
    };
    m_messages->say(Tone::Note, fill(tr("Writing %1…"), path), {{tr("Cancel"), cancel}});
}

void Workspace::fail(const QString& message) {
    m_messages->say(Tone::Failure, message);
    emit failed(message);
}

} // namespace opscope
