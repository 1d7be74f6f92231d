// The views, commands and kinds of file that the window offers. Each is added by one line of features.inc.
#pragma once

#include <QKeySequence>
#include <QString>

#include <functional>
#include <vector>

class QWidget;

namespace opscope {

class ModelSession;
class Workspace;

/// A tab beside Graph. It is made when it is first shown; the session has a document by then, and outlives it.
struct ViewFeature {
    QString title;
    std::function<QWidget*(ModelSession&)> make;
};

struct CommandFeature {
    enum class Menu { Save, Export, Edit, Model, Selection, Tools };
    enum class Needs { Nothing, Document, File, Assessment, Selection };

    QString text;
    Menu menu = Menu::Model; ///< Those that need a selection are in the graph's context menu too.
    Needs needs = Needs::Document;
    QKeySequence shortcut;
    QString icon; ///< Puts the command on the toolbar, or in the menu of an earlier button with that icon.
    /// What it needs is there in `Workspace::session()`.
    std::function<void(Workspace&)> run;
    /// A further condition, asked once its needs are met. May be empty.
    std::function<bool(const Workspace&)> isPossible;
};

/// A kind of file that is no model. It is opened, dropped and given as an argument like one.
struct FileFeature {
    QString filter; ///< For the Open dialog: "Python scripts (*.py)". May be empty.
    std::function<bool(const QString& path)> accepts;
    std::function<void(Workspace&, const QString& path)> open;
};

struct Features {
    std::vector<ViewFeature> views;
    std::vector<CommandFeature> commands;
    std::vector<FileFeature> files;
};

/// Calls each function of features.inc.
Features allFeatures();

#define OPSCOPE_FEATURE(function) void function(Features& features);
#include "ui/window/features.inc"
#undef OPSCOPE_FEATURE

} // namespace opscope
