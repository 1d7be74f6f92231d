// The coloured picture of a model, for reports and files. It needs a QGuiApplication, and may be used on any thread.
#pragma once

#include "base/output_transaction.h"
#include "ir/ids.h"

#include <QRectF>

#include <memory>

class QIODevice;
class QPainter;

namespace opscope {

struct Assessment;
struct Colouring;
struct Document;
struct Scene;
struct Theme;

struct PictureOptions {
    /// No groups or frames. Otherwise a large model is collapsed to a readable size, as the window opens it.
    bool isFlat = false;
    bool isHorizontal = false;
    bool isDark = false;
};

/// A box, and where it lies in a picture.
struct PicturePlace {
    int32_t box = noId;
    QRectF rect;
};

class Picture {
public:
    /// Lays out the main graph and colours it by verdict.
    Picture(const Document& document, const Assessment& assessment, const PictureOptions& options = {},
            const Progress& progress = {});
    /// What a view shows.
    Picture(std::shared_ptr<const Scene> scene, std::shared_ptr<const Colouring> colouring, const Theme& theme);

    /// In pixels at 100%, margins and legend included.
    QSizeF size() const;
    /// The box that shows the node, or the group or the node that it lies in. It has no box if there is none.
    PicturePlace placeOf(NodeRef node) const;
    /// Where reading starts: the first computing node, or else the first box.
    QRectF start() const;
    /// Paints the part `source` of the picture, or all of it if that is null, scaled to fill `target`.
    void paint(QPainter& painter, const QRectF& target, const QRectF& source = {}) const;

    /// A whole SVG document in UTF-8, with a viewBox.
    QByteArray svg() const;
    /// Writes "svg", "png", "pdf", or "json" for the coordinates. A picture that is too large for the format is
    /// scaled down or cut into parts, and the result is then a note for people. Throws Error if the format is another
    /// or if the file cannot be written. Commits `output`.
    QString save(const QString& path, const QString& format, const Progress& progress = {},
                 OutputTransaction output = {}) const;

private:
    QSizeF legendRoom() const;
    QPointF graphCorner() const;
    void writeSvg(QIODevice& device, const Progress& progress) const;
    void writeJson(QIODevice& device) const;
    QString writePng(QIODevice& device, const Progress& progress) const;
    QString writePdf(QIODevice& device, const Progress& progress) const;

    std::shared_ptr<const Scene> m_scene;
    std::shared_ptr<const Colouring> m_colouring;
    const Theme* m_theme;
};

} // namespace opscope
