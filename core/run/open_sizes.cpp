#include "run/open_sizes.h"

#include <algorithm>
#include <array>
#include <map>

namespace opscope {
namespace {

/// A guess is not worth more than a photograph.
constexpr int64_t maxGuessedElements = int64_t{1} << 22;

/// The open size at each place in turn is `start` and a multiple of `step`.
struct Rung {
    int64_t start;
    int64_t step;
};

constexpr std::array<Rung, 18> ladder = {{{37, 16},
                                          {64, 32}, // Most networks' strides divide these.
                                          {64, 0},
                                          {224, 0},
                                          {256, 0},
                                          {512, 0},
                                          {640, 0},
                                          {32, 0},
                                          {28, 0},
                                          {16, 0},
                                          {299, 0},
                                          {384, 0},
                                          {416, 0},
                                          {1024, 0},
                                          {4001, 160}, // Sound.
                                          {16000, 0},
                                          {48000, 0},
                                          {160000, 0}}};
constexpr Rung tokenRung{7, 2};
/// So that a model of many open sizes does not get ever larger ones.
constexpr int64_t maxSteps = 6;

bool namesBatch(const std::string& symbol) {
    return QString::fromStdString(symbol).contains("batch", Qt::CaseInsensitive);
}

void addOnce(std::vector<OpenSizes::Choice>& choices, OpenSizes::Choice choice) {
    if (std::ranges::count(choices, choice) == 0)
        choices.push_back(std::move(choice));
}

} // namespace

OpenSizes::OpenSizes(const std::vector<InputSpec>& inputs, size_t rankIfUnknown) : m_inputs(inputs) {
    std::map<std::string, size_t> bySymbol;
    for (const InputSpec& input : inputs) {
        const std::vector<Dim> shape = input.type.shape.value_or(std::vector<Dim>(rankIfUnknown));
        const size_t firstOpen = std::ranges::find(shape, false, &Dim::isKnown) - shape.begin();
        Dims& sizes = m_shapes.emplace_back();
        for (const Dim& dim : shape) {
            const size_t axis = sizes.size();
            if (dim.isKnown()) {
                sizes.push_back(dim.size);
                continue;
            }
            // Exporters put one name on all free axes of an input, so only a symbol that stands once ties sizes.
            const bool isTied = !dim.symbol.empty() && std::ranges::count(shape, dim.symbol, &Dim::symbol) == 1;
            const size_t index = isTied ? bySymbol.emplace(dim.symbol, count()).first->second : count();
            if (index == count())
                m_sizes.push_back({.axis = axis, .mayBeBatch = axis > 0 && axis == firstOpen});
            Size& size = m_sizes[index];
            size.isBatch |= (axis == 0 && shape.size() > 1) || (isTied && namesBatch(dim.symbol));
            size.mayBeBatch |= shape.size() == 1;
            size.countsTokens |= input.isGuessed();
            sizes.push_back(-1 - static_cast<int64_t>(index));
        }
    }
    const bool hasBatch = std::ranges::any_of(m_sizes, &Size::isBatch);
    for (Size& size : m_sizes)
        size.mayBeBatch &= hasBatch;
}

std::vector<Dims> OpenSizes::shapes(const Choice& choice) const {
    std::vector<Dims> shapes = m_shapes;
    for (Dims& dims : shapes) {
        for (int64_t& size : dims)
            size = size < 0 ? choice[-1 - size] : size;
    }
    for (size_t i = 0; i < shapes.size(); ++i) {
        if (!m_inputs[i].lastSize.isUnknown() && m_shapes[i].back() < 0)
            shapes[i].back() = m_inputs[i].lastSize.at(symbolSizesAt(m_inputs, shapes)).value_or(shapes[i].back());
    }
    return shapes;
}

bool OpenSizes::isAffordable(const Choice& choice) const {
    const std::vector<Dims> chosen = shapes(choice);
    const std::vector<Dims> least = shapes(Choice(count(), 1));
    return std::ranges::equal(chosen, least, [](const Dims& dims, const Dims& leastDims) {
        return elementCount(dims) <= std::max(maxGuessedElements, 2 * elementCount(leastDims));
    });
}

std::vector<OpenSizes::Choice> OpenSizes::firstChoices() const {
    std::vector<Choice> choices;
    for (const Rung& rung : ladder) {
        // Each size its own; the same along each axis of all inputs; and that with a batch wherever there may be one.
        for (const int ties : {0, 1, 2}) {
            Choice choice;
            int64_t place = 0;
            for (const Size& size : m_sizes) {
                const Rung own = &rung == ladder.data() && size.countsTokens ? tokenRung : rung;
                const int64_t steps = ties == 0 ? place : static_cast<int64_t>(size.axis);
                const bool isBatch = size.isBatch || (ties == 2 && size.mayBeBatch);
                choice.push_back(isBatch ? 1 : own.start + steps % maxSteps * own.step);
                place += isBatch ? 0 : 1;
            }
            if (isAffordable(choice))
                addOnce(choices, std::move(choice));
        }
    }
    // The first axis may be no batch, and a model may take no more than one step of anything.
    for (const int64_t all : {7, 64, 3, 1}) {
        if (const Choice choice(count(), all); all == 1 || isAffordable(choice))
            addOnce(choices, choice);
    }
    return choices;
}

std::vector<OpenSizes::Choice> OpenSizes::secondChoices(const Choice& first) const {
    // Sizes that were equal may have had to be, so the first two ways of growing part them and the next two do not.
    enum class Growth { Apart, ApartBy32, Together, TogetherBy32, None };
    std::vector<Choice> choices;
    for (const int64_t batch : {2, 1}) {
        for (const Growth growth :
             {Growth::Apart, Growth::ApartBy32, Growth::Together, Growth::TogetherBy32, Growth::None}) {
            Choice choice = first;
            int64_t place = 0;
            for (size_t i = 0; i < count(); ++i) {
                if (m_sizes[i].isBatch || (m_sizes[i].mayBeBatch && first[i] == 1)) {
                    choice[i] *= batch;
                    continue;
                }
                // The earlier size grows most, so that an upright image is tried after a wide one.
                const int64_t turn = growth <= Growth::ApartBy32 ? place++ % 2 : 1;
                if (growth == Growth::Apart || growth == Growth::Together)
                    choice[i] += (turn == 0 ? first[i] / 2 + 2 : first[i] / 8 + 1) | 1;
                else if (growth != Growth::None)
                    choice[i] += turn == 0 ? 96 : 32;
            }
            if (choice != first && isAffordable(choice))
                addOnce(choices, std::move(choice));
        }
    }
    return choices;
}

} // namespace opscope
