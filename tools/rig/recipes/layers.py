"""Products, normalizations, recurrences and attention."""

from rig.recipes.registry import recipe
from rig.sketch import Shape, Sketch

EQUATIONS = [
    "ij,jk->ik", "bij,bjk->bik", "bhid,bhjd->bhij", "bhij,bhjd->bhid", "bhwc,hkc->bhwk", "bchw,bkc->bkhw", "ij,kj->ik",
    "ij->ji", "ij->i", "ii->i", "i,i->", "i,j->ij", "ij,ij->ij", "...ij,...jk->...ik", "ij,jk", "ij,jk,kl->il",
]  # fmt: skip


def factors(s: Sketch) -> tuple[Shape, Shape]:
    """The shapes of a matrix product's two sides."""
    left = s.shape(1)
    if s.chance(0.08):
        return left, left[-1:]
    batch = [] if s.chance(0.5) else s.broadcastable(left[:-2])
    return left, [*batch, left[-1], *s.sizes(1)]


@recipe("MatMul")
def matmul(s: Sketch) -> None:
    left, right = factors(s)
    s.tensor(0, left)
    s.tensor(1, right, 0.5)


@recipe("Gemm")
def gemm(s: Sketch) -> None:
    rows, inner, columns = s.sizes(3)
    s.tensor(0, [inner, rows] if s.maybe("transA", 0, 1, probability=0.3) else [rows, inner])
    s.weight(1, [columns, inner] if s.maybe("transB", 0, 1, 1, probability=0.7) else [inner, columns])
    if s.version < 11 or s.chance(0.75):
        s.weight(2, s.pick([columns], [columns], [columns], [1, columns], [rows, columns], [rows, 1], [1], []))
    s.maybe("alpha", 1.0, 0.5, probability=0.3)
    s.maybe("beta", 1.0, 0.5, probability=0.3)


@recipe("Einsum")
def einsum(s: Sketch) -> None:
    equation = s.pick(*EQUATIONS)
    sizes = {letter: s.between(2, 5) for letter in "bcdhijklw."}
    for place, term in enumerate(equation.partition("->")[0].replace("...", ".").split(",")):
        s.tensor(place, [sizes[letter] for letter in term], 0.3 if place else 0)
    s.set("equation", equation)


@recipe("BatchNormalization InstanceNormalization")
def by_channel(s: Sketch) -> None:
    shape = s.data(2 if s.op == "BatchNormalization" else 3, 5)
    constant = s.pick(1, 1, 1, 0.5, 0)
    for place in range(1, len(s.schema.inputs)):
        s.tensor(place, [shape[1]], constant, like=0)
    s.maybe("epsilon", 1e-5, 1e-3)
    if s.maybe("training_mode", 0, 1, probability=0.2):
        s.outputs = 3


@recipe("GroupNormalization")
def group_normalization(s: Sketch) -> None:
    shape, groups = s.shape(3, 5), s.pick(1, 2, 4)
    shape[1] = groups * s.pick(1, 2, 3)
    s.result = s.tensor(0, shape)
    for place in (1, 2):
        s.weight(place, [shape[1]])
    s.set("num_groups", groups)


@recipe("LayerNormalization RMSNormalization")
def layer_normalization(s: Sketch) -> None:
    shape = s.data(1)
    axis = s.maybe("axis", -1, s.axis(len(shape)), probability=0.7)
    normalized = shape[-1 if axis is None else axis :]
    s.weight(1, normalized, like=0)
    if s.op == "LayerNormalization":
        if s.chance(0.7):
            s.weight(2, normalized)
        s.outputs = s.pick(1, 1, 1, 1, 1, 3)
    s.maybe("epsilon", 1e-5, 1e-12)


@recipe("LRN")
def lrn(s: Sketch) -> None:
    s.tensor(0, s.shape(4, 4) if s.chance(0.8) else s.shape(3, 5))
    s.set("size", s.pick(1, 3, 3, 4, 5))
    s.maybe("alpha", 0.0002)
    s.maybe("beta", 0.5, 0.75)
    s.maybe("bias", 1.0, 2.0)


@recipe("MeanVarianceNormalization", in_units=False)
def mean_variance_normalization(s: Sketch) -> None:
    s.data(4, 4)
    s.maybe("axes", [2, 3], [1], [0, 2, 3])


@recipe("GRU LSTM")
@recipe("RNN", in_units=False)
def recurrent(s: Sketch) -> None:
    gates, functions = {
        "RNN": (1, ["Relu"]),
        "GRU": (3, ["Sigmoid", "Relu"]),
        "LSTM": (4, ["Sigmoid", "Relu", "Tanh"]),
    }[s.op]
    steps, batch, width, hidden = s.sizes(4)
    directions = 2 if s.maybe("direction", "forward", "reverse", "bidirectional") == "bidirectional" else 1
    batch_first = s.maybe("layout", 0, 1, probability=0.2)
    s.tensor(0, [batch, steps, width] if batch_first else [steps, batch, width])
    constant = s.pick(1, 1, 1, 0)
    s.tensor(1, [directions, gates * hidden, width], constant)
    s.tensor(2, [directions, gates * hidden, hidden], constant)
    if s.chance(0.7):
        s.tensor(3, [directions, 2 * gates * hidden], constant)
    s.maybe("sequence_lens", [steps] * batch, probability=0.2)
    if s.chance(0.5):
        for place in (5, 6) if s.op == "LSTM" else (5,):
            s.tensor(place, [batch, directions, hidden] if batch_first else [directions, batch, hidden], 0.3)
    if s.op == "LSTM" and s.chance(0.12):
        s.tensor(7, [directions, 3 * hidden], constant)
    s.set("hidden_size", hidden)
    s.maybe("activations", functions * directions, probability=0.12)
    s.maybe("clip", 3.0, probability=0.12)
    s.maybe("input_forget", 0, 1, probability=0.15)
    s.maybe("linear_before_reset", 0, 1)
    s.outputs = s.between(1, len(s.schema.outputs))


@recipe("Attention", in_units=False)
def attention(s: Sketch) -> None:
    batch, shared, length, width = s.pick(1, 2), s.pick(1, 2), s.between(2, 5), s.pick(4, 8)
    heads = [shared * s.pick(1, 1, 2), shared, shared]
    flat = s.chance(0.4)
    for place, count in enumerate(heads):
        shape = [batch, length, count * width] if flat else [batch, count, length, width]
        s.tensor(place, shape, like=0 if place else None)
    if flat:
        s.set("q_num_heads", heads[0])
        s.set("kv_num_heads", shared)
    if s.chance(0.4):
        if s.chance(0.4):
            s.choose_type("U", "bool")
        s.tensor(3, [length, length], 0.3, like=0)
    s.maybe("is_causal", 0, 1)
    s.maybe("scale", 0.25, probability=0.3)
    s.maybe("softcap", 2.0, probability=0.15)


@recipe("RotaryEmbedding", in_units=False)
def rotary_embedding(s: Sketch) -> None:
    batch, heads, length, width = s.pick(1, 2), s.pick(1, 2, 4), s.between(2, 5), 8
    flat, by_position = s.chance(0.4), s.chance(0.6)
    s.tensor(0, [batch, length, heads * width] if flat else [batch, heads, length, width])
    if flat:
        s.set("num_heads", heads)
    half = (s.maybe("rotary_embedding_dim", 4, probability=0.25) or width) // 2
    for place in (1, 2):
        s.tensor(place, [16, half] if by_position else [batch, length, half], 0.6)
    if by_position:
        s.tensor(3, [batch, length], 0.3, steers=True)
    s.maybe("interleaved", 0, 1)
