#include "jobs/quantize/float_model.h"

#include "edit/rule.h"
#include "edit/versions.h"
#include "ir/traversal.h"
#include "jobs/open.h"
#include "jobs/quantize/sample_sets.h"
#include "quantize/dequantize.h"
#include "quantize/float16.h"
#include "quantize/folding.h"
#include "quantize/prepared.h"
#include "quantize/swishes.h"
#include "targets/fix/fixer.h"

namespace opscope {
namespace {

using namespace rewrite;

/// The newest opset that a pattern is worth moving to.
constexpr int32_t opsetOfGelu = 20;

const SettledNode* untranslatedNode(const Document& document) {
    const auto found = std::ranges::find_if(document.settled, &Verdict::blocks, &SettledNode::verdict);
    return found == document.settled.end() ? nullptr : &*found;
}

/// With its batch open, unless a translation needs that pinned.
std::shared_ptr<const Document> startingDocument(const std::shared_ptr<const Document>& document,
                                                 const Progress& progress) {
    if (const SettledNode* node = untranslatedNode(*document)) {
        const NodeRef at = node->origin.front();
        throw Error(Text::tr("%1 `%2` has no translation to ONNX, so the model cannot be quantized. %3"),
                    document->source->node(at).op,
                    displayName(document->source->graphs[at.graph], document->source->node(at)), node->verdict.text());
    }
    const std::shared_ptr<const Document> open = withOpenBatch(document, progress);
    return untranslatedNode(*open) ? document : open;
}

void simplify(Editor& editor) {
    for (size_t count = SIZE_MAX; std::exchange(count, editor.changes().size()) != editor.changes().size();) {
        for (const RewriteRule& rule : allRules()) {
            if (!rule.needsTarget && !rule.excludesTarget)
                editor.apply(ApplyRule{rule.id});
        }
    }
    editor.apply(ApplyRule{"lift-constants"});
}

/// `edited` was made from the prepared model of the editor's draft.
void adoptPrepared(Editor& editor, Model edited, const QString& rule, const QString& before) {
    for (Node& node : edited.main().nodes)
        node.origin.clear();
    editor.adopt({quantize::declaredAs(std::move(edited), editor.draft().model()),
                  {{Text::tr("model"), rule, before, "float32"}},
                  Rewrite::Keeps::Nothing});
    simplify(editor);
}

void requireOpset(Editor& editor, int32_t opset) {
    if (editor.draft().opset() >= opset)
        return;
    if (const std::vector<Change> obstacles = editor.apply(MoveToOpset{opset}); !obstacles.empty())
        throw Error(Text::tr("The scheme needs opset %1, and `%2` cannot be moved there. %3"), opset,
                    obstacles.front().where, obstacles.front().attention);
}

void refuseDynamicQuantization(const Model& model) {
    for (const Node& node : model.main().nodes) {
        if (node.op.starts_with("DynamicQuantize") || node.op == "QAttention")
            throw Error(Text::tr("The model is quantized dynamically, as its %1 `%2` shows. Quantize the float model "
                                 "that it was made from."),
                        node.op, displayName(model.main(), node));
    }
}

/// Clamps that only cut off outliers are better left to the new grids. Whether any did more is measured.
void removeGrids(Editor& editor, const Document& original, const quantize::Samples& samples, const Progress& progress) {
    constexpr double clearGain = 6;
    const Model prepared = quantize::preparedModel(editor.draft().document());
    const auto editorWith = [&](quantize::Clamps clamps) {
        Editor changed = editor;
        adoptPrepared(changed, quantize::withoutGrids(prepared, clamps), "dequantize", "QDQ");
        return changed;
    };
    const auto sqnrOf = [&](Editor& each) {
        return worstSqnrOf(measureOutputs(original, each.draft().document(), firstOf(samples, 2), progress))
            .value_or(0);
    };
    Editor plain = editorWith(quantize::Clamps::Activations);
    Editor clamped = editorWith(quantize::Clamps::All);
    editor = sqnrOf(clamped) > sqnrOf(plain) + clearGain ? std::move(clamped) : std::move(plain);
}

void makeFloat32(Editor& editor, const Document& original, const quantize::Samples& samples, const Progress& progress) {
    refuseDynamicQuantization(editor.draft().model());
    for (const RewriteRule& rule : allRules()) {
        if (rule.standardizes || rule.id == std::string_view(movedStepsRuleId)) {
            for (size_t count = SIZE_MAX; std::exchange(count, editor.changes().size()) != editor.changes().size();)
                editor.apply(ApplyRule{rule.id});
        }
    }
    if (quantize::hasGrids(editor.draft().model().main()))
        removeGrids(editor, original, samples, progress);
    if (std::optional<Model> widened = quantize::inFloat32(quantize::preparedModel(editor.draft().document())))
        adoptPrepared(editor, std::move(*widened), "widen", "float16");
    simplify(editor);
}

/// They cost arithmetic, so they stay only if the target refuses fewer nodes for it.
void tryLayersForMoves(Editor& editor, const Target& quantizing, const Progress& progress) {
    Editor changed = editor;
    quantize::moveChannelsByLayers(changed);
    const auto refusals = [&](Editor& each) {
        return assess(each.draft().document(), quantizing, {}, progress).count(Status::Unsupported);
    };
    if (changed.changes().size() > editor.changes().size() && refusals(changed) < refusals(editor))
        editor = std::move(changed);
}

/// The target must take the parts as it takes the swish.
void tryOpeningSwishes(Editor& editor, const Target& quantizing, const quantize::Scheme& scheme,
                       const quantize::Samples& samples, const Progress& progress) {
    Editor changed = editor;
    try {
        quantize::openSwishes(changed, scheme, samples, progress);
    } catch (const RunFailure&) {
        return; // Calibration says so, unless the target's fixes mend it.
    }
    const auto passes = [&](Editor& each) {
        const Edited fixed = fixModel(each.draft().document(), &quantizing, 0, {"input-names"}, progress).edited;
        return assess(*fixed.document, quantizing, {}, progress).count(Status::Unsupported) == 0;
    };
    if (changed.changes().size() > editor.changes().size() && (passes(changed) || !passes(editor)))
        editor = std::move(changed);
}

Edited followedBy(Edited first, Edited second) {
    std::ranges::move(second.changes, std::back_inserter(first.changes));
    return {std::move(second.document), first.map.then(second.map), std::move(first.changes)};
}

} // namespace

Edited floatModelFor(const std::shared_ptr<const Document>& document, const QuantizeRequest& request,
                     const quantize::Scheme& scheme, const quantize::Samples& samples, const Progress& progress) {
    const Target& target = request.target;
    Editor editor(*startingDocument(document, progress), progress);
    simplify(editor);
    requireOpset(editor, scheme.neededOpset());
    makeFloat32(editor, *document, samples, progress);
    // If the model cannot move there, a budget is met with floats.
    if (const quantize::Scheme* wider =
            request.minSqnr && !scheme.isFloat16() ? schemeOf(target, quantize::int16Precision) : nullptr;
        wider && editor.draft().opset() < wider->neededOpset())
        editor.apply(MoveToOpset{wider->neededOpset()});
    if (!scheme.isFloat16()) {
        const bool roundsAll = scheme.operators.empty() || scheme.isWhole;
        if (roundsAll)
            quantize::joinPatterns(editor, target.newestOpset == 0 ? opsetOfGelu : target.newestOpset);
        quantize::foldIntoLayers(editor, !scheme.roundsInputsOnly);
    }
    const Target quantizing = quantizingTarget(target, scheme, request.options);
    if (scheme.isWhole)
        tryLayersForMoves(editor, quantizing, progress);
    if (!scheme.isFloat16() && elementBits(scheme.activations.type) <= 8)
        tryOpeningSwishes(editor, quantizing, scheme, samples, progress);
    const int32_t opset = editor.draft().opset();
    Edited folded = std::move(editor).finish();

    Edited fixed = fixModel(*folded.document, &quantizing, 0, {"input-names"}, progress).edited;
    if (opsetOf(*fixed.document->source) < std::min(opset, scheme.neededOpset()))
        fixed = fixModel(*folded.document, &quantizing, opset, {"input-names"}, progress).edited;
    std::erase_if(fixed.changes, [](const Change& change) { return change.needsPerson(); });
    if (fixed.changes.empty() || scheme.isFloat16())
        return followedBy(std::move(folded), std::move(fixed));
    // A replacement may begin with a scale or a shift, as that of a hard sigmoid does.
    Editor last(*fixed.document, progress);
    quantize::foldScalesAndShifts(last);
    return followedBy(followedBy(std::move(folded), std::move(fixed)), std::move(last).finish());
}

} // namespace opscope
