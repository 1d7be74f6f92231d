#include "run/data/preprocessing.h"

#include "base/error.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

constexpr int maxPictureSide = 16384;

/// "224", "640x480", "[224, 224]". Not given unless it is one of those.
PictureSize pictureSizeIn(const QString& text) {
    static const QRegularExpression form(R"(^[\[(]?\s*(\d{1,5})(?:\s*([x×*,， ])\s*(\d{1,5}))?\s*(?:px)?[\])]?$)");
    const QRegularExpressionMatch parts = form.match(text);
    const int width = parts.captured(1).toInt();
    const int height = parts.hasCaptured(3) ? parts.captured(3).toInt() : width;
    // Of a pair, PyTorch takes the height first and Pillow the width.
    const bool isAmbiguous = width != height && !QStringLiteral("x×*").contains(parts.captured(2));
    if (isAmbiguous || std::min(width, height) < 1 || std::max(width, height) > maxPictureSide)
        return {};
    return {width, height};
}

void readResizing(const QString& text, Preprocessing& options) {
    using enum Preprocessing::Resize;
    static const std::map<QString, Preprocessing::Resize> words = {
        {"cover", Cover}, {"stretch", Stretch}, {"pad", Pad}, {"letterbox", Pad}, {"none", None}};
    if (const auto word = words.find(text); word != words.end()) {
        options.resize = word->second;
        return;
    }
    options.resizeTo = pictureSizeIn(text);
    if (!options.resizeTo.isGiven())
        throw Error(Text::tr("`%1` is no way to resize. Give cover, stretch, pad, none, the shorter side such as 256, "
                             "or WIDTHxHEIGHT such as 640x480."),
                    text);
    static const QRegularExpression twoNumbers(R"(\d\D+\d)");
    options.resize = text.contains(twoNumbers) ? Stretch : ShorterSide;
}

/// Empty unless all of it is numbers.
std::vector<double> numberListIn(QString text) {
    static const QRegularExpression separator(R"([\s,;，、()\[\]]+|\.\.|:|\bto\b)");
    // "0,5" may be a half, and "0,485 0,456 0,406" is three numbers and not six.
    static const QRegularExpression decimalComma(R"((^|[^\d.])0,0*[1-9]\d*\s*[\s;]\s*\d)");
    if (text.contains(decimalComma))
        return {};
    std::vector<double> numbers;
    for (const QString& item : text.replace(u'−', '-').split(separator, Qt::SkipEmptyParts)) {
        bool isNumber = false;
        numbers.push_back(item.toDouble(&isNumber));
        if (!isNumber || !std::isfinite(numbers.back()))
            return {};
    }
    return numbers;
}

std::vector<double> rangeIn(QString text) {
    static const QRegularExpression dash(R"((?<=\d)[-–~](?=\d))");
    const QString typed = text;
    std::vector<double> range = numberListIn(text.replace(dash, ","));
    if (range.size() != 2 || range[0] == range[1])
        throw Error(Text::tr("`%1` is no range. Give what black and white become, such as 0,1 or -1,1 or 0,255."),
                    typed);
    return range;
}

std::vector<double> channelNumbersIn(const QString& text, const QString& complaint) {
    std::vector<double> numbers = numberListIn(text);
    if (numbers.empty() || numbers.size() == 2 || numbers.size() > 4)
        throw Error(complaint, text);
    return numbers;
}

/// Whether it is the second of two words.
bool isSecondWord(const QString& text, const QStringList& firsts, const QStringList& seconds,
                  const QString& complaint) {
    if (!firsts.contains(text) && !seconds.contains(text))
        throw Error(complaint, text);
    return seconds.contains(text);
}

} // namespace

Preprocessing parsePreprocessing(const PreprocessingTexts& texts) {
    Preprocessing options;
    QString text;
    const auto isGiven = [&](const char* key) {
        text =
            texts.contains(key) ? texts.at(key).normalized(QString::NormalizationForm_KC).simplified().toLower() : "";
        return !text.isEmpty();
    };
    if (isGiven("resize"))
        readResizing(text, options);
    if (isGiven("crop")) {
        options.crop = pictureSizeIn(text);
        if (!options.crop.isGiven())
            throw Error(
                Text::tr("`%1` is no size to crop to. Give pixels, such as 224, or WIDTHxHEIGHT such as 640x480."),
                text);
    }
    if (isGiven("channels"))
        options.isBgr =
            isSecondWord(text, {"rgb"}, {"bgr"}, Text::tr("`%1` is no order of channels. Give rgb or bgr."));
    if (isGiven("layout"))
        options.layout =
            isSecondWord(text, {"nchw", "chw"}, {"nhwc", "hwc"}, Text::tr("`%1` is no layout. Give nchw or nhwc."))
                ? Preprocessing::Layout::ChannelsLast
                : Preprocessing::Layout::ChannelsFirst;
    if (isGiven("range"))
        options.range = rangeIn(text);
    if (isGiven("mean"))
        options.mean = channelNumbersIn(
            text, Text::tr("`%1` is no mean. Give one number, or one for each channel, such as 0.485,0.456,0.406."));
    if (isGiven("std")) {
        const QString complaint = Text::tr(
            "`%1` is no deviation. Give one number above 0, or one for each channel, such as 0.229,0.224,0.225.");
        options.deviation = channelNumbersIn(text, complaint);
        if (std::ranges::min(options.deviation) <= 0)
            throw Error(complaint, text);
    }
    return options;
}

} // namespace opscope
