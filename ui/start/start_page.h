// What the window shows while nothing is open: a drop zone, the recent files and the sample.
#pragma once

#include <QWidget>

class QVBoxLayout;

namespace opscope {

class StartPage : public QWidget {
    Q_OBJECT

public:
    explicit StartPage(QWidget* parent = nullptr);

signals:
    void dialogRequested();
    void sampleRequested();
    void filesChosen(const QStringList& paths);

protected:
    void showEvent(QShowEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QWidget* makeContent();
    void addRecentFiles(QVBoxLayout& column);

    QWidget* m_content = nullptr; ///< Made anew whenever the page is shown, which it often never is.
};

} // namespace opscope
