// The one widget that chooses the data for a model, previews it and remembers it.
#pragma once

#include "run/data_set.h"
#include "ui/common/job.h"
#include "ui/data/data_memory.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace opscope {

struct DataPreview;

/// It starts from what was remembered for the model, and takes drops.
class DataChooser : public QWidget {
    Q_OBJECT

public:
    /// Whether no path at all will do.
    enum class Generated { Allowed, Refused };

    explicit DataChooser(std::shared_ptr<const Document> document, Generated generated = Generated::Allowed,
                         QWidget* parent = nullptr);

    /// Whether the data was found to fit the model, as far as its shapes and one sample tell.
    bool isReady() const { return m_isReady; }
    /// Those that were last found to fit.
    DataOptions options() const { return m_options; }
    /// Whether a path is given, be it good or bad.
    bool hasPath() const { return !choice().path.isEmpty(); }
    void setPath(const QString& path);
    void remember() const;

signals:
    /// `isReady` or `options` is another.
    void changed();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLayout* makePathRow();
    QWidget* makePictureForm(const PreprocessingTexts& texts);
    QLayout* makePreview();
    DataChoice choice() const;
    void invalidate();
    void check();
    void showPreview(const DataPreview& preview);
    void showWithoutPreview(const QString& message, bool isProblem);

    std::shared_ptr<const Document> m_document;
    Generated m_generated;
    QLineEdit* m_path;
    QWidget* m_pictureForm = nullptr;
    std::map<std::string, QComboBox*> m_fields;
    QLabel* m_picture;
    QLabel* m_facts;
    QSpinBox* m_sample;
    QLabel* m_message;
    DataOptions m_options;
    std::optional<DataSet> m_data; ///< Of those options, while they stand.
    bool m_isReady = false;
    QTimer m_typing;
    Job m_checking;
};

} // namespace opscope
