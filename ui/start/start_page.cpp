#include "ui/start/start_page.h"

#include "ui/common/files.h"
#include "ui/common/icons.h"
#include "ui/common/markup.h"
#include "ui/start/recent_files.h"

#include <QFileInfo>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QVBoxLayout>

namespace opscope {
namespace {

constexpr int zoneMargin = 24;
constexpr int contentWidth = 420;

} // namespace

StartPage::StartPage(QWidget* parent) : QWidget(parent) {
    setLayout(new QVBoxLayout);
    layout()->setAlignment(Qt::AlignCenter);
    acceptFileDrops(this, [this](const QStringList& paths) { emit filesChosen(paths); });
}

void StartPage::showEvent(QShowEvent*) {
    delete m_content;
    m_content = makeContent();
    layout()->addWidget(m_content);
    m_content->show();
}

QWidget* StartPage::makeContent() {
    auto* logo = new QLabel;
    logo->setPixmap(namedIcon("opscope").pixmap(QSize(64, 64), devicePixelRatio()));
    QLabel* title = plainLabel(tr("Drop a model here"));
    QFont font = title->font();
    font.setPointSizeF(font.pointSizeF() * 1.7);
    title->setFont(font);
    QLabel* hint =
        hintLabel(tr("ONNX, .ort, TensorFlow, LiteRT or daq. See what is in it, whether it runs on your target, "
                     "and what to change if it does not."));

    auto* open = new QPushButton(tr("Open…"));
    auto* sample = new QPushButton(tr("Open the Sample"));
    connect(open, &QPushButton::clicked, this, &StartPage::dialogRequested);
    connect(sample, &QPushButton::clicked, this, &StartPage::sampleRequested);
    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(8);
    buttons->addStretch();
    buttons->addWidget(open);
    buttons->addWidget(sample);
    buttons->addStretch();

    auto* content = new QWidget;
    content->setFixedWidth(contentWidth);
    auto* column = new QVBoxLayout(content);
    column->setSpacing(0);
    for (QLabel* label : {logo, title, hint}) {
        label->setAlignment(Qt::AlignCenter);
        column->addWidget(label);
        column->addSpacing(14);
    }
    column->addLayout(buttons);
    addRecentFiles(*column);
    return content;
}

void StartPage::addRecentFiles(QVBoxLayout& column) {
    const QStringList paths = recentFiles();
    if (paths.isEmpty())
        return;
    column.addSpacing(28);
    QLabel* heading = hintLabel(tr("Recent files"));
    heading->setAlignment(Qt::AlignCenter);
    column.addWidget(heading);
    column.addSpacing(4);
    for (const QString& path : paths) {
        const QString name = fontMetrics().elidedText(QFileInfo(path).fileName(), Qt::ElideMiddle, contentWidth - 60);
        auto* button = new QPushButton(withoutMnemonics(name));
        button->setFlat(true);
        button->setCursor(Qt::PointingHandCursor);
        button->setToolTip(plainToolTip(path));
        connect(button, &QPushButton::clicked, this, [this, path] { emit filesChosen({path}); });
        column.addWidget(button);
    }
}

void StartPage::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().alternateBase());
    paintDropZone(painter, rect().adjusted(zoneMargin, zoneMargin, -zoneMargin, -zoneMargin), isDropHovering(this));
}

} // namespace opscope
