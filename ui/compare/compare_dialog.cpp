#include "ui/compare/compare_dialog.h"

#include "base/printable.h"
#include "base/text.h"
#include "ui/common/files.h"
#include "ui/common/markup.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

#include <algorithm>

namespace opscope {

CompareDialog::CompareDialog(std::vector<ModelSource> known, QWidget* parent)
    : QDialog(parent), m_known(std::move(known)) {
    setWindowTitle(tr("Compare"));
    auto* form = new QFormLayout(this);
    form->addRow(hintLabel(tr("Choose two models of any formats, or drop them here. B is measured against A.")));
    const QStringList names = {tr("A, the reference"), tr("B")};
    for (const int side : {0, 1})
        form->addRow(names[side], makeRow(side, names[side]));
    auto* buttons = new QDialogButtonBox;
    QPushButton* swap = buttons->addButton(tr("&Swap"), QDialogButtonBox::ResetRole);
    m_compare = buttons->addButton(tr("C&ompare"), QDialogButtonBox::AcceptRole);
    buttons->addButton(QDialogButtonBox::Cancel);
    form->addRow(buttons);
    m_compare->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(swap, &QPushButton::clicked, this, [this] {
        const int first = m_choosers[0]->currentIndex();
        m_choosers[0]->setCurrentIndex(m_choosers[1]->currentIndex());
        m_choosers[1]->setCurrentIndex(first);
    });
    acceptFileDrops(this,
                    [this](const QStringList& paths) { choose(m_choosers[0]->currentIndex() < 0 ? 0 : 1, paths); });

    for (const ModelSource& source : m_known)
        list(source);
    for (const int side : {0, 1}) {
        m_choosers[side]->setCurrentIndex(side);
        connect(m_choosers[side], &QComboBox::currentIndexChanged, this, &CompareDialog::follow);
    }
    follow();
    resize(640, sizeHint().height());
}

QWidget* CompareDialog::makeRow(int side, const QString& name) {
    m_choosers[side] = new QComboBox;
    m_choosers[side]->setAccessibleName(name);
    m_choosers[side]->setPlaceholderText(tr("No model"));
    m_choosers[side]->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* browse = new QPushButton(tr("Browse…"));
    browse->setAccessibleName(fill(tr("Browse for %1"), name));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this, side] { choose(side, askForModels(this, tr("Compare"))); });
    auto* holder = new QWidget;
    auto* row = new QHBoxLayout(holder);
    row->setContentsMargins({});
    row->addWidget(m_choosers[side], 1);
    row->addWidget(browse);
    acceptFileDrops(holder, [this, side](const QStringList& paths) { choose(side, paths); });
    return holder;
}

void CompareDialog::list(const ModelSource& source) {
    const QString folder = source.path.isEmpty() ? tr("not saved") : QFileInfo(source.path).absolutePath();
    for (QComboBox* chooser : m_choosers)
        chooser->addItem(printable(fill(tr("%1 (%2)"), source.title(), folder)));
}

/// Two paths fill both sides.
void CompareDialog::choose(int side, const QStringList& paths) {
    for (qsizetype place = 0; place < std::min<qsizetype>(paths.size(), 2); ++place) {
        const QString path = QDir::cleanPath(paths[place]);
        const auto row = std::ranges::find(m_known, path, &ModelSource::path) - m_known.begin();
        if (row == std::ssize(m_known))
            list(m_known.emplace_back(ModelSource{.path = path}));
        m_choosers[paths.size() > 1 ? place : side]->setCurrentIndex(static_cast<int>(row));
    }
}

void CompareDialog::follow() {
    m_compare->setEnabled(m_choosers[0]->currentIndex() >= 0 && m_choosers[1]->currentIndex() >= 0);
}

Both<ModelSource> CompareDialog::sources() const {
    return {m_known[m_choosers[0]->currentIndex()], m_known[m_choosers[1]->currentIndex()]};
}

} // namespace opscope
