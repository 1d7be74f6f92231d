// An int4 decoder with the operators, names and ports that onnxruntime-genai's builder gives one.
#pragma once

#include "onnx/onnx_text.h"

#include <QString>

namespace opscope::testing {

inline Model decoderModel(int layers) {
    QString inputs = "int64[batch_size, sequence_length] input_ids, int32[batch_size] lengths, int32 total";
    QString outputs = "float[batch_size, sequence_length, 32] logits";
    QString nodes = R"(["/model/embed_tokens/Gather"] x0 = Gather(table, input_ids)
                       ["/model/embed_tokens/Mul"] h0 = Mul(x0, gain))";
    for (int layer = 0; layer < layers; ++layer) {
        for (const char* part : {"key", "value"}) {
            inputs += QString(R"(, float[batch_size, 2, past_sequence_length, 16] "past_key_values.%1.%2")")
                          .arg(layer)
                          .arg(part);
            outputs +=
                QString(R"(, float[batch_size, 2, total_sequence_length, 16] "present.%1.%2")").arg(layer).arg(part);
        }
        nodes += QString(R"(
            ["#/input_layernorm/Norm"] n%1 = LayerNormalization(h%1, gain)
            ["#/attn/q_proj/MatMul_Q4"] q%1 = @(n%1, steps, scales)
            ["#/attn/k_proj/MatMul_Q4"] k%1 = @(n%1, steps, scales)
            ["#/attn/v_proj/MatMul_Q4"] v%1 = @(n%1, steps, scales)
            ["#/attn/GroupQueryAttention"] a%1, "present.%1.key", "present.%1.value" =
                com.microsoft.GroupQueryAttention<num_heads = 2, kv_num_heads = 2>(
                    q%1, k%1, v%1, "past_key_values.%1.key", "past_key_values.%1.value", lengths, total)
            ["#/attn/o_proj/MatMul_Q4"] o%1 = @(a%1, steps, scales)
            ["#/Add"] r%1 = Add(h%1, o%1)
            ["#/mlp/up_proj/MatMul_Q4"] u%1 = @(r%1, steps, scales)
            ["#/mlp/Sigmoid"] s%1 = Sigmoid(u%1)
            ["#/mlp/down_proj/MatMul_Q4"] d%1 = @(s%1, steps, scales)
            ["#/Add_1"] h%2 = Add(r%1, d%1))")
                     .replace('#', "/model/layers.%1")
                     .replace('@', "com.microsoft.MatMulNBits<K = 32, N = 32, bits = 4, block_size = 32>")
                     .arg(layer)
                     .arg(layer + 1);
    }
    nodes += QString(R"( ["/lm_head/MatMul"] logits = MatMul(h%1, table))").arg(layers);
    const auto ones = [](int count) { return "{1" + QString(", 1").repeated(count - 1) + '}'; };
    const QString weights = "float[32, 32] table = " + ones(1024) + ", float[32] gain = " + ones(32) +
                            ", uint8[32, 1, 16] steps = " + ones(512) + ", float[32] scales = " + ones(32);
    return parseOnnxText(QString(R"(<ir_version: 10, opset_import: ["" : 18, "com.microsoft" : 1]>
                                    decoder (%1) => (%2) <%3> { %4 })")
                             .arg(inputs, outputs, weights, nodes)
                             .toStdString());
}

} // namespace opscope::testing
