// A strip that tells something, and offers what to do about it, without stopping the user.
#pragma once

#include <QWidget>

#include <functional>
#include <vector>

class QHBoxLayout;
class QLabel;

namespace opscope {

/// Hidden until it has a message.
class MessageBar : public QWidget {
    Q_OBJECT

public:
    enum class Tone { Note, Warning, Failure };

    struct Offer {
        QString text;
        std::function<void()> take; ///< The bar hides first.
    };

    explicit MessageBar(QWidget* parent = nullptr);

    /// Replaces the message before. The text is plain, with `backticks` around values.
    void say(Tone tone, const QString& text, const std::vector<Offer>& offers = {});

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_label;
    QHBoxLayout* m_offers;
    Tone m_tone = Tone::Note;
};

} // namespace opscope
