// The model that a runtime is asked about. Each node is named by a tag, which survives in the names that a runtime's
// optimisers give to what they make of the node, so that its answer can be traced back.
#pragma once

#include "targets/target.h"

namespace opscope {

using Tag = int32_t;
constexpr Tag noTag = -1;

/// The name of a node with this tag.
QString tagName(Tag tag);
/// Those in a name or a message, in order.
std::vector<Tag> tagsIn(const QString& text);
/// The text with each tag replaced.
QString replaceTags(const QString& text, const std::function<QString(Tag)>& replacement);

struct TaggedModel {
    /// The file as it is, or as `fix` would write it with the document's options and no rule.
    Model model;
    NodeTable<Tag> ofWorking;
    std::vector<NodeRef> sources; ///< By tag.

    /// The first tag in a name that is one of this model's, or noTag.
    Tag tagOf(const QString& name) const;
};

/// Throws Error if some node has no ONNX form.
TaggedModel tagModel(const Document& document);
/// Whether the file as it is has two nodes of one name in a graph. A runtime may refuse that, and tags would hide it.
bool hasNameClash(const Document& document);

/// Completes the working nodes' verdicts: a node takes the worst in its subgraphs, and `refused` counts for the source
/// nodes that have no working node, such as calls.
Judgement judgementOf(const Document& document, const TaggedModel& tagged, const std::map<Tag, Verdict>& refused,
                      NodeTable<Verdict> verdicts);

} // namespace opscope
