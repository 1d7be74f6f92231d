#include "base/error.h"
#include "formats/formats.h"
#include "onnx/data_files.h"
#include "onnx/read_limits.h"

#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>

namespace opscope {
namespace {

using namespace std::string_view_literals;

bool hasAt(std::string_view head, size_t offset, std::string_view signature) {
    return head.size() >= offset && head.substr(offset).starts_with(signature);
}

bool mentions(std::string_view head, std::string_view text) {
    return head.find(text) != std::string_view::npos;
}

/// What JSON that is no model is. `text` is in lower case.
QString foreignJsonText(const QString& text) {
    const auto hasKey = [&](const char* key) { return text.contains(QRegularExpression(fill(R"("%1"\s*:)", key))); };
    if (hasKey("profile"))
        return fill(Text::tr("It is a target profile, not a model. Give it with %1."), meansText(Means::Target));
    if (hasKey("opscope_version"))
        return Text::tr("It is a report, not a model. To compare a model with it, give it to `opscope-cli check` with "
                        "`--baseline`.");
    if (hasKey("cell_type"))
        return Text::tr("It is a notebook, not a model. `migrate` upgrades one.");
    return Text::tr("It is JSON, but not an ONNX model.");
}

/// What a file that no reader recognises is, and what to do about it.
QString foreignFileText(std::string_view head) {
    if (head.empty())
        return Text::tr("It is empty.");
    const QString text = toText(head).remove(QChar::ByteOrderMark).trimmed().toLower();
    const bool isZip = head.starts_with("PK\3\4") || head.starts_with("PK\5\6");
    if (text.startsWith("version https://git-lfs"))
        return Text::tr(
            "It is a Git LFS pointer, not the model itself. Run `git lfs pull`, or download the real file.");
    if (text.contains(QRegularExpression(R"re(^\[?\s*\{\s*")re")))
        return foreignJsonText(text);
    if (text.startsWith('<') && (text.contains("<html") || text.contains("<!doctype html")))
        return Text::tr("It is a web page, not a model. Use the page's download link for the raw file.");
    if ((isZip && (mentions(head, "/data.pkl") || mentions(head, "/data/0"))) ||
        (head.starts_with('\x80') && hasAt(head, 2, "\x8a\x0a\x6c\xfc\x9c\x46")))
        return Text::tr("It is a PyTorch file. Export the model with `torch.onnx.export`.");
    if (isZip && mentions(head, "keras_version"))
        return Text::tr("It is a Keras file. Load it in Keras, call `model.export(FOLDER)`, and open that folder.");
    if (head.starts_with("\x89HDF"))
        return Text::tr("It is an HDF5 file, as Keras writes. Load it in Keras, call `model.export(FOLDER)`, and open "
                        "that folder.");
    if (isZip)
        return Text::tr("It is a zip archive. Unpack it and open the model inside.");
    if (head.starts_with("\x1f\x8b"))
        return Text::tr("It is compressed with gzip. Unpack it and open the model inside.");
    if (hasAt(head, 257, "ustar"))
        return Text::tr("It is a tar archive. Unpack it and open the model inside.");
    if (hasAt(head, 4, "ODTC"))
        return Text::tr("It is a training checkpoint of ONNX Runtime, which has weights but no graph.");
    if (head.starts_with("GGUF") || hasAt(head, 4, "\0\0\0\0{\""sv))
        return Text::tr("It is a GGUF or safetensors file, which has weights but no graph. Export the model to ONNX.");
    if (text.startsWith("model_checkpoint_path"))
        return Text::tr("It is TensorFlow's list of checkpoints. Open the `.meta` or `.index` file of one of them.");
    if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF"))
        return Text::tr("It is text in UTF-16. If it is a TensorFlow graph, save it as UTF-8.");
    if (text.contains(QRegularExpression(R"(\blayers?\s*\{)")) && text.contains("bottom:"))
        return Text::tr("It is a Caffe network. Convert it to ONNX first.");
    if (head.find_first_not_of('\0') == std::string_view::npos)
        return Text::tr("It begins with nothing but zeros, like an unfinished download.");
    return Text::tr("It is not an ONNX, .ort, LiteRT, daq or TensorFlow model.");
}

[[noreturn]] void refuseToOpen(const QString& path, const QString& cause) {
    throw Error(Text::tr("Cannot open %1. %2"), path, cause);
}

std::string headOf(const QString& path) {
    const QFileInfo info(path);
    if (!info.exists())
        refuseToOpen(path, info.isSymLink() ? Text::tr("It is a link to a file that does not exist.")
                                            : Text::tr("There is no such file."));
    if (info.isDir())
        refuseToOpen(path,
                     Text::tr("It is a folder, but not a SavedModel or one checkpoint. Open a model file in it."));
    // Opening a pipe would wait for its writer, and weights could not be read from it later.
    if (!info.isFile())
        refuseToOpen(path, Text::tr("It is not a regular file."));
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        refuseToOpen(path, file.errorString() + '.');
    return file.read(headBytes).toStdString();
}

} // namespace

SourceModel readModel(const QString& path, const Progress& progress) {
    progress.report(Text::tr("Reading"));
    QString file = path;
    for (const FormatPlugin& plugin : formatPlugins())
        file = plugin.frontend.fileOf ? plugin.frontend.fileOf(file) : file;
    const std::string head = headOf(file);
    for (const FormatPlugin& plugin : formatPlugins()) {
        if (!plugin.frontend.recognises(head))
            continue;
        try {
            SourceModel source = plugin.frontend.read(file, progress);
            requireDataNearModel(source.model);
            return source;
        } catch (const Error&) {
            // A FlatBuffer without an identifier passes for another format's, whose complaint would mislead.
            if (file.endsWith(".tflite", Qt::CaseInsensitive) && hasAt(head, 4, "\0\0\0\0"sv))
                refuseToOpen(file, Text::tr("It lacks the identifier `TFL3` that a LiteRT model has at byte 4."));
            throw;
        }
    }
    refuseToOpen(file, foreignFileText(head));
}

} // namespace opscope
