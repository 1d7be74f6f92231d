#include "ui/data/data_chooser.h"

#include "base/error.h"
#include "render/theme.h"
#include "ui/common/files.h"
#include "ui/common/markup.h"
#include "ui/data/data_preview.h"

#include <QComboBox>
#include <QDir>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QPushButton>
#include <QSpinBox>

namespace opscope {
namespace {

constexpr int previewSide = 200;
constexpr int typingMilliseconds = 200;

struct PictureField {
    const char* key;
    QString label;
    QString whenBlank;
    QStringList offers;
    QString toolTip;
};

std::vector<PictureField> pictureFields() {
    const QString automatic = Text::tr("automatic");
    return {{"resize",
             Text::tr("Resi&ze:"),
             "cover",
             {"cover", "stretch", "pad", "none", "256"},
             Text::tr("cover keeps the proportions and crops, stretch does neither, and pad adds black bars. A number "
                      "is the shorter side.")},
            {"crop",
             Text::tr("&Crop:"),
             Text::tr("the input's size"),
             {"224", "640x480"},
             Text::tr("The middle part to keep, as one side or as WIDTHxHEIGHT.")},
            {"range",
             Text::tr("Ran&ge:"),
             automatic,
             {"0, 1", "-1, 1", "0, 255"},
             Text::tr("What black and white become.")},
            {"mean",
             Text::tr("&Mean:"),
             automatic,
             {"0.485, 0.456, 0.406", "0.5", "0"},
             Text::tr("Taken off next: one number, or one for each channel in the order in which they are fed.")},
            {"std",
             Text::tr("De&viation:"),
             automatic,
             {"0.229, 0.224, 0.225", "0.5", "1"},
             Text::tr("Divided by last: one number, or one for each channel.")},
            {"channels", Text::tr("C&hannels:"), "rgb", {"rgb", "bgr"}, Text::tr("The order of the channels.")},
            {"layout",
             Text::tr("La&yout:"),
             automatic,
             {"nchw", "nhwc"},
             Text::tr("Where the channels are, if the input's shape does not tell")}};
}

} // namespace

DataChooser::DataChooser(std::shared_ptr<const Document> document, Generated generated, QWidget* parent)
    : QWidget(parent), m_document(std::move(document)), m_generated(generated), m_path(new QLineEdit),
      m_picture(hintLabel()), m_facts(hintLabel()), m_sample(new QSpinBox), m_message(new QLabel) {
    const DataChoice remembered = rememberedChoice(m_document->path);
    m_path->setText(remembered.path);
    m_message->setObjectName("dataMessage");
    m_message->setTextFormat(Qt::RichText);
    m_message->setWordWrap(true);
    m_message->setAlignment(Qt::AlignTop);
    m_message->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_message->setMinimumHeight(5 * fontMetrics().lineSpacing());

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(makePathRow());
    auto* middle = new QHBoxLayout;
    column->addLayout(middle);
    middle->addWidget(makePictureForm(remembered.pictures), 1, Qt::AlignTop);
    middle->addSpacing(12);
    middle->addLayout(makePreview());
    column->addWidget(m_facts);
    column->addWidget(m_message, 1);
    setFocusProxy(m_path);

    acceptFileDrops(this, [this](const QStringList& paths) {
        if (paths.size() == 1)
            setPath(paths.front());
        else
            m_message->setText(messageHtml(tr("Drop one file, or the folder that holds them all.")));
    });
    m_typing.setSingleShot(true);
    connect(&m_typing, &QTimer::timeout, this, &DataChooser::check);
    connect(&m_checking, &Job::failed, this, [this](const QString& message) { showWithoutPreview(message, true); });
    check();
}

QLayout* DataChooser::makePathRow() {
    m_path->setAccessibleName(tr("Data"));
    m_path->setClearButtonEnabled(true);
    for (QAbstractButton* clear : m_path->findChildren<QAbstractButton*>())
        clear->setAccessibleName(tr("Clear"));
    m_path->setAcceptDrops(false);
    m_path->setPlaceholderText(tr("Pictures, .npy or .npz: a file or a folder"));
    connect(m_path, &QLineEdit::textChanged, this, &DataChooser::invalidate);
    const auto take = [this](const QString& path) {
        if (!path.isEmpty())
            setPath(path);
    };
    auto* folder = new QPushButton(tr("F&older…"));
    connect(folder, &QPushButton::clicked, this, [this, take] { take(askForFolder(this, tr("Choose the Data"))); });
    auto* file = new QPushButton(tr("&File…"));
    connect(file, &QPushButton::clicked, this, [this, take] {
        const QString start = choice().path.isEmpty() ? m_document->path : choice().path;
        take(QFileDialog::getOpenFileName(this, tr("Choose the Data"), QFileInfo(start).path()));
    });
    auto* label = new QLabel(tr("&Data:"));
    label->setBuddy(m_path);
    auto* row = new QHBoxLayout;
    row->addWidget(label);
    row->addWidget(m_path, 1);
    for (QPushButton* button : {folder, file}) {
        button->setAutoDefault(false);
        row->addWidget(button);
    }
    return row;
}

QWidget* DataChooser::makePictureForm(const PreprocessingTexts& texts) {
    m_pictureForm = new QWidget;
    auto* form = new QFormLayout(m_pictureForm);
    form->setContentsMargins({});
    for (const PictureField& field : pictureFields()) {
        auto* box = m_fields[field.key] = new QComboBox;
        box->setEditable(true);
        box->setInsertPolicy(QComboBox::NoInsert);
        box->setCompleter(nullptr);
        box->addItems(field.offers);
        box->setCurrentIndex(-1);
        box->setEditText(texts.contains(field.key) ? texts.at(field.key) : QString());
        box->lineEdit()->setPlaceholderText(field.whenBlank);
        box->lineEdit()->setAcceptDrops(false);
        box->setObjectName(field.key);
        box->setAccessibleName(QString(field.label).remove('&').chopped(1));
        box->setToolTip(plainToolTip(field.toolTip));
        box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(box, &QComboBox::editTextChanged, this, &DataChooser::invalidate);
        form->addRow(field.label, box);
    }
    return m_pictureForm;
}

QLayout* DataChooser::makePreview() {
    m_picture->setObjectName("dataPicture");
    m_picture->setFixedSize(previewSide + 12, previewSide + 12);
    m_picture->setAlignment(Qt::AlignCenter);
    m_facts->setObjectName("dataFacts");
    m_sample->setAccessibleName(tr("Sample to preview"));
    m_sample->setRange(1, 1);
    m_sample->setKeyboardTracking(false);
    connect(m_sample, &QSpinBox::valueChanged, this, &DataChooser::check);
    auto* column = new QVBoxLayout;
    column->addWidget(m_picture);
    column->addWidget(m_sample);
    column->addStretch();
    return column;
}

void DataChooser::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paintDropZone(painter, m_picture->geometry().adjusted(1, 1, -1, -1), isDropHovering(this));
}

DataChoice DataChooser::choice() const {
    QString path = m_path->text().trimmed();
    if (path == "~" || path.startsWith("~/"))
        path.replace(0, 1, QDir::homePath());
    DataChoice choice{path.isEmpty() ? path : QDir::cleanPath(QDir::current().absoluteFilePath(path))};
    for (const auto& [key, box] : m_fields)
        choice.pictures[key] = box->currentText();
    return choice;
}

void DataChooser::setPath(const QString& path) {
    m_path->setText(path);
    m_data.reset();
    check();
}

void DataChooser::remember() const {
    rememberChoice(m_document->path, choice());
}

void DataChooser::invalidate() {
    m_checking.cancel();
    m_data.reset();
    m_isReady = false;
    m_typing.start(typingMilliseconds);
    emit changed();
}

void DataChooser::check() {
    m_typing.stop();
    const DataChoice chosen = choice();
    const bool isArray = QStringList{"npy", "npz"}.contains(QFileInfo(chosen.path).suffix(), Qt::CaseInsensitive);
    const bool mayBePictures = !chosen.path.isEmpty() && !isArray;
    m_pictureForm->setEnabled(mayBePictures);
    if (chosen.path.isEmpty()) {
        m_options = {};
        const bool isAllowed = m_generated == Generated::Allowed;
        m_isReady = isAllowed;
        showWithoutPreview(isAllowed ? tr("Without data, the model runs on generated inputs.")
                                     : tr("Choose data like that which the model will get."),
                           false);
        return;
    }
    m_checking.start(
        [opened = m_document, chosen, mayBePictures, known = m_data, sample = m_sample->value() - 1,
         side = qRound(previewSide * devicePixelRatio())](const Progress& progress) {
            const DataOptions options{chosen.path,
                                      parsePreprocessing(mayBePictures ? chosen.pictures : PreprocessingTexts())};
            const std::shared_ptr<const Document> document = withInputsOfData(opened, options, progress);
            return std::pair(
                options, previewOf(*document, known ? *known : DataSet(*document, options, progress), sample, side));
        },
        [this](const std::pair<DataOptions, DataPreview>& checked) {
            m_options = checked.first;
            showPreview(checked.second);
        });
}

void DataChooser::showPreview(const DataPreview& preview) {
    m_data = preview.data;
    m_isReady = true;
    QPixmap pixmap = QPixmap::fromImage(preview.picture);
    pixmap.setDevicePixelRatio(devicePixelRatio());
    if (pixmap.isNull())
        m_picture->setText(tr("No input is like a picture."));
    else
        m_picture->setPixmap(pixmap);
    m_facts->setText(preview.lines.join('\n'));
    const QSignalBlocker blocker(m_sample);
    m_sample->setMaximum(static_cast<int>(std::min<size_t>(m_data->size(), INT_MAX)));
    m_sample->setSuffix(" / " + toText(m_data->size()));
    m_sample->setEnabled(m_data->size() > 1);
    m_message->setText(messageHtml((QStringList(m_data->description()) + m_data->notes()).join(' ')));
    emit changed();
}

void DataChooser::showWithoutPreview(const QString& message, bool isProblem) {
    m_isReady = m_isReady && !isProblem;
    m_picture->setText(tr("Drop a folder or a file here."));
    m_facts->clear();
    // One sample may be at fault, and then the others can still be looked at.
    m_sample->setEnabled(isProblem && m_sample->maximum() > 1);
    const QString colour = themeFor(palette()).of(Status::Unsupported).strong.name();
    m_message->setText(isProblem ? fill("<span style='color:%1'>%2</span>", colour, messageHtml(message))
                                 : messageHtml(message));
    emit changed();
}

} // namespace opscope
