// The toolbar's search field, which drives the graph that is in front.
#pragma once

#include <QLineEdit>
#include <QPointer>

namespace opscope {

class ModelPage;

class FindBox : public QLineEdit {
    Q_OBJECT

public:
    explicit FindBox(QWidget* parent = nullptr);

    /// Ends the search in the page before. Null disables the field.
    void setPage(ModelPage* page);

signals:
    /// "3 of 12", or what is wrong with the query.
    void statusChanged(const QString& status);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QPointer<ModelPage> m_page;
};

} // namespace opscope
