// A tab that shows several models at once. The docks, the menus and the status line follow one of them.
#pragma once

#include <QWidget>

#include <vector>

namespace opscope {

class ModelPage;

class CompoundPage : public QWidget {
    Q_OBJECT

public:
    virtual std::vector<ModelPage*> modelPages() const = 0;
    virtual ModelPage* frontPage() const = 0;
    /// Whether work of its own is under way.
    virtual bool isBusy() const = 0;
    /// Takes the place of the report on the model in front.
    virtual bool hasReport() const = 0;
    virtual void exportReport() = 0;

signals:
    void frontPageChanged();
    /// What commands can do with it may be another now.
    void stateChanged();
    /// The message has been shown.
    void failed(const QString& message);
};

} // namespace opscope
