// The strip above one model of a comparison: its letter, its name, and its verdict for the target.
#pragma once

#include <QWidget>

namespace opscope {

class ModelSession;

class SideHeader : public QWidget {
    Q_OBJECT

public:
    SideHeader(QString letter, QString title, const ModelSession& session);

    void setTitle(const QString& title);
    /// The side in front is underlined, as a tab is.
    void setInFront(bool isInFront);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void follow();

    QString m_letter;
    QString m_title;
    const ModelSession& m_session;
    bool m_isInFront = false;
};

} // namespace opscope
