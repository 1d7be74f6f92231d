#include "ui/window/target_chooser.h"

#include "base/text.h"
#include "formats/known_targets.h"
#include "targets/profile/profile.h"
#include "targets/profile/releases.h"
#include "ui/window/workspace.h"

#include <QAbstractItemView>
#include <QAction>
#include <QComboBox>
#include <QToolBar>

#include <algorithm>

namespace opscope {
namespace {

/// Only a built-in profile's id names a release.
QString listedId(const Target& target) {
    return target.profile && target.profile->path.isEmpty() ? bareId(target.id) : target.id;
}

void listReleases(QComboBox& chooser, const Target& target) {
    chooser.clear();
    if (!target.profile || !target.profile->path.isEmpty())
        return;
    const QString bare = bareId(target.id);
    const QString newest = newestRelease(bare);
    chooser.addItem(newest.isEmpty() ? builtInProfile(bare)->version : newest, bare);
    QStringList releases = releasesOf(bare);
    releases.removeAll(newest);
    std::ranges::reverse(releases);
    for (const QString& release : releases)
        chooser.addItem(release, QString(bare + '@' + release));
    chooser.setCurrentIndex(std::max(chooser.findData(target.id), 0));
}

} // namespace

QComboBox* makeTargetChooser(Workspace& workspace) {
    auto* chooser = new QComboBox;
    chooser->setAccessibleName(Text::tr("Target"));
    chooser->setMaxVisibleItems(30);
    for (const Target& target : knownTargets())
        chooser->addItem(target.name, target.id);
    // The longest name would take the room of a command. The list has it whole.
    chooser->view()->setMinimumWidth(chooser->sizeHint().width());
    chooser->setMaximumWidth(32 * chooser->fontMetrics().horizontalAdvance('0'));
    QObject::connect(chooser, &QComboBox::activated, &workspace, [&workspace](int index) {
        if (index < std::ssize(knownTargets()))
            workspace.setTarget(knownTargets()[index]);
    });
    QObject::connect(&workspace, &Workspace::targetChanged, chooser, [chooser, &workspace] {
        const QString id = listedId(workspace.target());
        // A profile from a file is in no list; it has the last place for as long as it is chosen.
        chooser->removeItem(static_cast<int>(knownTargets().size()));
        if (chooser->findData(id) < 0)
            chooser->addItem(workspace.target().name, id);
        chooser->setCurrentIndex(chooser->findData(id));
    });
    return chooser;
}

void addReleaseChooser(QToolBar& bar, Workspace& workspace) {
    auto* chooser = new QComboBox;
    chooser->setAccessibleName(Text::tr("Release"));
    chooser->setToolTip(Text::tr("Release"));
    chooser->setMaxVisibleItems(30);
    chooser->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    QAction* place = bar.addWidget(chooser);
    const auto follow = [chooser, place, &workspace] {
        listReleases(*chooser, workspace.target());
        place->setVisible(chooser->count() > 1);
    };
    QObject::connect(chooser, &QComboBox::activated, &workspace, [chooser, &workspace](int index) {
        workspace.setTarget(findTarget(chooser->itemData(index).toString()));
    });
    QObject::connect(&workspace, &Workspace::targetChanged, chooser, follow);
    follow();
}

} // namespace opscope
