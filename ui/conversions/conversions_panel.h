// The Conversions dock: models are dropped on it, and each row says how it went and offers the next step.
#pragma once

#include <QWidget>

class QComboBox;
class QPushButton;
class QTableView;

namespace opscope {

class ConversionQueue;
class Workspace;

class ConversionsPanel : public QWidget {
    Q_OBJECT

public:
    explicit ConversionsPanel(Workspace& workspace);

signals:
    /// A refused model is being opened at its first problem.
    void problemsRequested();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void setUpTable();
    void addRowActions();
    QWidget* makeControls();
    void showSettings();
    void refresh();
    void takeNextStep(int row);
    void askForSizes(int row);
    void askForOtherFolder(int row);
    void overwrite(int row);
    int rowToCompare() const;
    void compare(int row);
    void openModel(int row);

    Workspace& m_workspace;
    ConversionQueue& m_queue;
    QTableView* m_table;
    QWidget* m_controls = nullptr;
    QComboBox* m_format;
    QPushButton* m_options;
    QPushButton* m_clear;
    QPushButton* m_overwriteAll;
    QPushButton* m_cancelAll;
    QPushButton* m_compare;
};

} // namespace opscope
