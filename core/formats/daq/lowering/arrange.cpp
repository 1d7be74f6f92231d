#include "formats/daq/lowering/arrange.h"

#include "formats/mapped.h"
#include "ops/node_view.h"

#include <algorithm>

namespace opscope::convert {
namespace {

constexpr int64_t maxLayersPerRearrangement = 10'000;
/// The most elements that are reordered by a permutation matrix, where there are no slices.
constexpr int64_t maxPermutedElements = 1024;
/// With more factors than this, only one of the ways to spread a flat order over the stored axes is tried.
constexpr size_t maxSpreadFactors = 8;

/// The parts of `x` for each value of a factor at one end of an axis.
std::vector<OperandId> slicesByFactor(DaqProgramBuilder& builder, OperandId x, int axis, int64_t size, bool fastest) {
    const int64_t count = builder.shape(x)[axis] / size;
    return mapped(axesFrom(0, size), [&](int64_t i) {
        return builder.slice(x, axis, fastest ? Range{i, count, size} : Range{i * count, count});
    });
}

OperandId interleave(DaqProgramBuilder& builder, OperandId x, const Move& move) {
    const std::vector<OperandId> parts =
        slicesByFactor(builder, builder.withRank(x, 4), move.from, move.size, move.fastest);
    const int64_t channels = builder.shape(parts[0])[3] * move.size;
    builder.noteZeroWeights();
    OperandId sum = noId;
    for (int64_t i = 0; i < move.size; ++i) {
        const Tensor oneHot = Tensor::deferredFloats({1, 1, 1, channels}, [i, size = move.size](std::span<float> into) {
            for (int64_t channel = 0; channel < std::ssize(into); ++channel)
                into[channel] = channel % size == i ? 1 : 0;
        });
        const OperandId spread = builder.convolveDepthwise(parts[i], builder.constant(oneHot), {}, {});
        sum = i == 0 ? spread : builder.binary(LayerType::Add, sum, spread);
    }
    return sum;
}

OperandId perform(DaqProgramBuilder& builder, OperandId x, const std::vector<Move>& moves) {
    for (size_t index = 0; index < moves.size(); ++index) {
        const Move& move = moves[index];
        switch (move.kind) {
        case Move::Kind::Stack:
            x = builder.withRank(x, std::max(builder.rank(x), 4 - move.to));
            for (const int64_t step : move.fastest ? stackingSteps(move.size) : Dims{move.size})
                x = builder.concat(slicesByFactor(builder, x, move.from, step, move.fastest), move.to);
            break;
        case Move::Kind::BatchToSpace:
            // One layer can fill the height and then the width.
            if (move.to == 1 && index + 1 < moves.size() && moves[index + 1].kind == move.kind &&
                moves[index + 1].to == 2)
                x = builder.batchToSpace(x, move.size, moves[++index].size);
            else
                x = builder.batchToSpace(x, move.to == 1 ? move.size : 1, move.to == 2 ? move.size : 1);
            break;
        case Move::Kind::Interleave:
            x = interleave(builder, x, move);
            break;
        case Move::Kind::DropAxis:
            x = builder.dropAxis(x, move.from);
            break;
        }
    }
    return x;
}

/// Every way to spread the factors, in the order of their numbers, over the stored axes.
std::vector<Piles> spreads(size_t count) {
    std::string all;
    for (size_t factor = 0; factor < count; ++factor)
        all += static_cast<char>(factor);
    if (count > maxSpreadFactors)
        return {{"", "", "", all}};
    std::vector<Piles> ways;
    for (size_t a = 0; a <= count; ++a) {
        for (size_t b = a; b <= count; ++b) {
            for (size_t c = b; c <= count; ++c)
                ways.push_back({all.substr(0, a), all.substr(a, b - a), all.substr(b, c - b), all.substr(c)});
        }
    }
    return ways;
}

/// The factors that the present arrangement and all the wanted ones have in common, in flat order. Splits the
/// arrangements into those. Nothing if they have none.
std::optional<std::vector<Factor>> commonFactors(Factors& present, std::vector<Factors>& wanted) {
    Dims strides;
    const auto collect = [&](const Factors& factors) {
        for (const auto& pile : factors)
            std::ranges::transform(pile, std::back_inserter(strides), &Factor::stride);
    };
    collect(present);
    std::ranges::for_each(wanted, collect);
    if (!splitAt(present, strides) ||
        !std::ranges::all_of(wanted, [&](Factors& each) { return splitAt(each, strides); }))
        return std::nullopt;
    std::vector<Factor> common;
    for (const auto& pile : present)
        common.insert(common.end(), pile.begin(), pile.end());
    std::ranges::sort(common, std::greater(), &Factor::stride);
    return common;
}

Piles numbered(const Factors& factors, const std::vector<Factor>& common) {
    Piles piles;
    for (size_t axis = 0; axis < 4; ++axis) {
        for (const Factor& factor : factors[axis])
            piles[axis] += static_cast<char>(std::ranges::find(common, factor) - common.begin());
    }
    return piles;
}

Dims shapeOfPiles(const Piles& piles, const Dims& sizes) {
    return mapped(piles, [&](const std::string& pile) {
        return elementCount(mapped(pile, [&](char factor) { return sizes[factor]; }));
    });
}

/// The value in flat order as one row, by FULLY_CONNECTED with a permutation matrix.
OperandId permuteByMatrix(const View& view) {
    const int64_t count = elementCount(view.dims);
    const Tensor matrix = Tensor::deferredFloats({count, count}, [count, order = view.order](std::span<float> into) {
        std::ranges::fill(into, 0.0F);
        for (int64_t stored = 0; stored < count; ++stored) {
            int64_t flat = 0;
            int64_t rest = stored;
            for (size_t digit = order.size(); digit-- > 0; rest /= order[digit].size)
                flat += rest % order[digit].size * order[digit].stride;
            into[flat * count + stored] = 1;
        }
    });
    view.builder->noteZeroWeights();
    return view.builder->fullyConnected(view.operand, view.builder->constant(matrix));
}

Factors flatOnAxis(const View& view, size_t axis) {
    Factors factors;
    if (const int64_t count = elementCount(view.dims); count > 1)
        factors[axis] = {{count, 1}};
    return factors;
}

/// Rearranges the operand to one of `wanted` and returns which; with none wanted, to any flat arrangement.
size_t rearrange(View& view, const std::vector<Factors>& wanted) {
    DaqProgramBuilder& builder = *view.builder;
    Factors present = factorsOf(view);
    if (const auto same = std::ranges::find(wanted, present); same != wanted.end())
        return same - wanted.begin();

    std::vector<Factors> goals = wanted;
    const std::optional<std::vector<Factor>> common = commonFactors(present, goals);
    if (!common) {
        // One long axis can be split anywhere.
        if (builder.hasOpenShape(view.operand) && view.order.size() == 1)
            builder.chooseShape(view.operand, {elementCount(view.dims)});
        rearrange(view, {flatOnAxis(view, 3), flatOnAxis(view, 2), flatOnAxis(view, 1), flatOnAxis(view, 0)});
        return rearrange(view, {wanted.front()});
    }

    const auto number = [&](const Factors& factors) { return numbered(factors, *common); };
    MoveTask task{
        mapped(*common, &Factor::size), {number(present)}, mapped(goals, number), 4 - builder.rank(view.operand)};
    const bool choosesShape = builder.hasOpenShape(view.operand) && view.order.size() == 1;
    if (choosesShape) {
        std::ranges::copy(spreads(task.sizes.size()), std::back_inserter(task.starts));
        task.firstAxis = 0;
    }
    if (goals.empty())
        task.goals = spreads(task.sizes.size());

    // Interleaving multiplies by zeros, so where elements may be infinite it is the last resort.
    task.mayInterleave = !builder.avoidsZeroWeights();
    if (!task.mayInterleave && builder.planner().plan(task).cost > maxLayersPerRearrangement)
        task.mayInterleave = true;
    const MovePlan& plan = builder.planner().plan(task);
    if (plan.cost > maxLayersPerRearrangement)
        throw Refusal("reordering-too-costly",
                      fill(Text::tr("Reordering its %1 tensor would take about %2 layers."), view.dims, plan.cost),
                      cutRemedy());
    if (choosesShape)
        builder.chooseShape(view.operand, shapeOfPiles(task.starts[plan.start], task.sizes));
    view = storedView(builder, perform(builder, view.operand, plan.moves), view.dims,
                      wanted.empty() ? flatOnAxis(view, 3) : wanted[plan.goal]);
    return plan.goal;
}

/// As rearrange. From then on a reader relies on the operand's shape, so it is no longer open.
size_t materialise(View& view, const std::vector<Factors>& wanted) {
    const size_t chosen = rearrange(view, wanted);
    view.builder->fixShape(view.operand);
    return chosen;
}

OperandId storeConstant(const View& view, const Layout& layout) {
    Dims sizes;
    Dims strides;
    Dims shape;
    for (const auto& pile : factorsOf(layout, view.dims)) {
        shape.push_back(1);
        for (const Factor& factor : pile) {
            sizes.push_back(factor.size);
            strides.push_back(factor.stride);
            shape.back() *= factor.size;
        }
    }
    return view.builder->constant(*view.constant, sizes, strides, std::move(shape), view.quantization);
}

/// The layouts in which `pieces` have stored axis `place` to themselves, and what else lay there lies on another.
void addEvictions(std::vector<Layout>& choices, const Layout& rest, size_t place, const Pieces& pieces) {
    for (size_t other = 4; other-- > 0;) {
        if (other == place)
            continue;
        Layout layout = rest;
        layout[other].insert(layout[other].begin(), rest[place].begin(), rest[place].end());
        layout[place] = pieces;
        choices.push_back(std::move(layout));
        if (rest[place].empty())
            break;
    }
}

} // namespace

Layout layoutOf(View& view) {
    if (view.constant)
        return arrange(view, {view.rank() == 4 ? imageLayout(view.dims) : plainLayout(view.dims)});
    if (std::optional<Layout> layout = alignedLayout(view))
        return std::move(*layout);
    return arrange(view, {plainLayout(view.dims)});
}

Layout arrange(View& view, const std::vector<Layout>& choices) {
    if (view.constant) {
        view = storedView(*view.builder, storeConstant(view, choices.front()), view.dims, choices.front());
        return choices.front();
    }
    const auto wanted = mapped(choices, [&](const Layout& choice) { return factorsOf(choice, view.dims); });
    return choices[materialise(view, wanted)];
}

OperandId store(View view, const Layout& layout) {
    arrange(view, {layout});
    return view.operand;
}

OperandId storeFlat(View view) {
    if (view.constant)
        return store(view, plainLayout(view.dims));
    DaqProgramBuilder& builder = *view.builder;
    if (view.order.size() <= 1)
        return view.operand;
    const bool isOneRow = builder.shape(view.operand)[4 - std::max(builder.rank(view.operand), 2)] == 1;
    if (!builder.canSlice() && isOneRow && elementCount(view.dims) <= maxPermutedElements)
        return permuteByMatrix(view);
    materialise(view, {});
    return view.operand;
}

Layout isolate(View& view, int64_t axis) {
    const Layout rest = withoutAxis(layoutOf(view), axis);
    std::vector<Layout> choices;
    for (size_t place = 4; place-- > 0;)
        addEvictions(choices, rest, place, wholeAxis(view.dims, axis));
    return arrange(view, choices);
}

Layout moveToChannels(View& view, int64_t axis) {
    const Layout layout = layoutOf(view);
    std::vector<Layout> choices;
    addEvictions(choices, withoutAxis(layout, axis), 3, piecesOf(layout, axis));
    return arrange(view, choices);
}

Layout moveToImage(View& view) {
    Layout wanted = imageLayout(view.dims);
    const std::optional<Layout> present = view.constant ? std::nullopt : alignedLayout(view);
    if (present && sizeOf((*present)[3]) == view.dims[1] && withoutAxis(*present, 1)[3].empty())
        wanted[3] = (*present)[3];
    return arrange(view, {wanted});
}

} // namespace opscope::convert
