<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
  <context>
    <name>opscope::Breadcrumb</name>
    <message>
      <source>Path to this graph</source>
      <translation>当前计算图的路径</translation>
    </message>
  </context>
  <context>
    <name>opscope::CompareDialog</name>
    <message>
      <source>%1 (%2)</source>
      <translation>%1（%2）</translation>
    </message>
    <message>
      <source>&amp;Swap</source>
      <translation>交换(&amp;S)</translation>
    </message>
    <message>
      <source>A, the reference</source>
      <translation>A（参照）</translation>
    </message>
    <message>
      <source>B</source>
      <translation>B</translation>
    </message>
    <message>
      <source>Browse for %1</source>
      <translation>浏览并选择 %1</translation>
    </message>
    <message>
      <source>Browse…</source>
      <translation>浏览…</translation>
    </message>
    <message>
      <source>C&amp;ompare</source>
      <translation>比较(&amp;O)</translation>
    </message>
    <message>
      <source>Choose two models of any formats, or drop them here. B is measured against A.</source>
      <translation>请选择两个任意格式的模型，或将它们拖放到此处。B 以 A 为参照来衡量。</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>比较</translation>
    </message>
    <message>
      <source>No model</source>
      <translation>无模型</translation>
    </message>
    <message>
      <source>not saved</source>
      <translation>未保存</translation>
    </message>
  </context>
  <context>
    <name>opscope::ComparePage</name>
    <message>
      <source>Beside it are its inputs, and the same of A: %1.</source>
      <translation>旁边是它的输入，以及 A 的相应文件：%1。</translation>
    </message>
    <message>
      <source>Choose Data…</source>
      <translation>选择数据…</translation>
    </message>
    <message>
      <source>Colour by</source>
      <translation>着色依据</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>比较</translation>
    </message>
    <message>
      <source>Comparing `%1` with `%2`…</source>
      <translation>正在比较 `%1` 与 `%2`…</translation>
    </message>
    <message>
      <source>Data to Compare On</source>
      <translation>用于比较的数据</translation>
    </message>
    <message>
      <source>Export Report</source>
      <translation>导出报告</translation>
    </message>
    <message>
      <source>Export Reproducer</source>
      <translation>导出复现模型</translation>
    </message>
    <message>
      <source>Export Reproducer…</source>
      <translation>导出复现模型…</translation>
    </message>
    <message>
      <source>Move together</source>
      <translation>同步移动</translation>
    </message>
    <message>
      <source>ONNX model (*.onnx)</source>
      <translation>ONNX 模型 (*.onnx)</translation>
    </message>
    <message>
      <source>Show the Node</source>
      <translation>显示节点</translation>
    </message>
    <message>
      <source>The comparison was stopped.</source>
      <translation>比较已停止。</translation>
    </message>
    <message>
      <source>Try Again</source>
      <translation>重试</translation>
    </message>
    <message>
      <source>Write the node as a model of its own, with the inputs that it had</source>
      <translation>将该节点连同它当时的输入写成独立的模型</translation>
    </message>
    <message>
      <source>`%1` and `%2` were not compared.</source>
      <translation>未比较 `%1` 与 `%2`。</translation>
    </message>
  </context>
  <context>
    <name>opscope::ComparisonDetails</name>
    <message>
      <source>%1 (%2)</source>
      <translation>%1（%2）</translation>
    </message>
    <message>
      <source>Differences</source>
      <translation>差异</translation>
    </message>
    <message>
      <source>Error against depth</source>
      <translation>误差随深度的变化</translation>
    </message>
    <message>
      <source>Notes</source>
      <translation>提示</translation>
    </message>
    <message>
      <source>Outputs</source>
      <translation>输出</translation>
    </message>
    <message>
      <source>Tables</source>
      <translation>表格</translation>
    </message>
    <message>
      <source>Values</source>
      <translation>数值</translation>
    </message>
    <message>
      <source>nothing</source>
      <translation>无</translation>
    </message>
  </context>
  <context>
    <name>opscope::ConversionOptionsDialog</name>
    <message>
      <source>&amp;Check each file against its model</source>
      <translation>对照原模型验证每个文件(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Error to allow:</source>
      <translation>允许的误差(&amp;E)：</translation>
    </message>
    <message>
      <source>&amp;Report beside each file:</source>
      <translation>随每个文件生成报告(&amp;R)：</translation>
    </message>
    <message>
      <source>A fraction of an output's largest value, such as 1e-3.</source>
      <translation>相对于输出最大值的比例，如 1e-3。</translation>
    </message>
    <message>
      <source>Automatic</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>Conversion Options</source>
      <translation>转换选项</translation>
    </message>
    <message>
      <source>Error to allow</source>
      <translation>允许的误差</translation>
    </message>
    <message>
      <source>None</source>
      <translation>无</translation>
    </message>
    <message>
      <source>Report beside each file</source>
      <translation>随每个文件生成报告</translation>
    </message>
    <message>
      <source>The error must be a number above 0, such as 1e-3.</source>
      <translation>误差必须是大于 0 的数，如 1e-3。</translation>
    </message>
    <message>
      <source>These hold for all conversions until the window is closed. One model's sizes, cuts, channel order and table of scales are under Input Shapes.</source>
      <translation>在窗口关闭之前，这些选项适用于所有转换。单个模型的尺寸、截断、通道顺序和缩放系数表在“输入形状”中设置。</translation>
    </message>
  </context>
  <context>
    <name>opscope::ConversionQueue</name>
    <message>
      <source>Action</source>
      <translation>操作</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Choose Folder…</source>
      <translation>选择文件夹…</translation>
    </message>
    <message>
      <source>Find the Node</source>
      <translation>查找节点</translation>
    </message>
    <message>
      <source>Give Sizes…</source>
      <translation>指定尺寸…</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>Output</source>
      <translation>输出</translation>
    </message>
    <message>
      <source>Overwrite</source>
      <translation>覆盖</translation>
    </message>
    <message>
      <source>Result</source>
      <translation>结果</translation>
    </message>
    <message>
      <source>Show Problems</source>
      <translation>显示问题</translation>
    </message>
    <message>
      <source>Show in Folder</source>
      <translation>在文件夹中显示</translation>
    </message>
    <message>
      <source>Starting</source>
      <translation>正在开始</translation>
    </message>
    <message>
      <source>Target</source>
      <translation>目标</translation>
    </message>
    <message>
      <source>Try Again</source>
      <translation>重试</translation>
    </message>
    <message>
      <source>cancelled</source>
      <translation>已取消</translation>
    </message>
    <message>
      <source>waiting</source>
      <translation>等待中</translation>
    </message>
  </context>
  <context>
    <name>opscope::ConversionsPanel</name>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Cancel All</source>
      <translation>全部取消</translation>
    </message>
    <message>
      <source>Choose a Folder for the Output</source>
      <translation>选择输出文件夹</translation>
    </message>
    <message>
      <source>Clear Finished</source>
      <translation>清除已完成项</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>比较</translation>
    </message>
    <message>
      <source>Compare the Output with the Model</source>
      <translation>将输出与模型比较</translation>
    </message>
    <message>
      <source>Conversions</source>
      <translation>转换任务</translation>
    </message>
    <message>
      <source>Drop models or a folder here to convert them to .%1</source>
      <translation>将模型或文件夹拖放到此处，即可转换为 .%1</translation>
    </message>
    <message>
      <source>Format to convert to</source>
      <translation>转换的目标格式</translation>
    </message>
    <message>
      <source>Open the Model</source>
      <translation>打开模型</translation>
    </message>
    <message>
      <source>Open the Output</source>
      <translation>打开输出文件</translation>
    </message>
    <message>
      <source>Options (%1)…</source>
      <translation>选项（%1）…</translation>
    </message>
    <message>
      <source>Options…</source>
      <translation>选项…</translation>
    </message>
    <message>
      <source>Overwrite All</source>
      <translation>全部覆盖</translation>
    </message>
    <message>
      <source>Take the Offered Step</source>
      <translation>执行建议的操作</translation>
    </message>
    <message>
      <source>To .%1</source>
      <translation>转为 .%1</translation>
    </message>
  </context>
  <context>
    <name>opscope::CostChart</name>
    <message>
      <source>%1: %2</source>
      <translation>%1：%2</translation>
    </message>
  </context>
  <context>
    <name>opscope::DataChooser</name>
    <message>
      <source>&amp;Data:</source>
      <translation>数据(&amp;D)：</translation>
    </message>
    <message>
      <source>&amp;File…</source>
      <translation>文件(&amp;F)…</translation>
    </message>
    <message>
      <source>Choose data like that which the model will get.</source>
      <translation>请选择与模型实际输入相似的数据。</translation>
    </message>
    <message>
      <source>Choose the Data</source>
      <translation>选择数据</translation>
    </message>
    <message>
      <source>Clear</source>
      <translation>清除</translation>
    </message>
    <message>
      <source>Data</source>
      <translation>数据</translation>
    </message>
    <message>
      <source>Drop a folder or a file here.</source>
      <translation>请将文件夹或文件拖放到此处。</translation>
    </message>
    <message>
      <source>Drop one file, or the folder that holds them all.</source>
      <translation>请拖放单个文件，或包含所有这些文件的文件夹。</translation>
    </message>
    <message>
      <source>F&amp;older…</source>
      <translation>文件夹(&amp;O)…</translation>
    </message>
    <message>
      <source>No input is like a picture.</source>
      <translation>没有形似图片的输入。</translation>
    </message>
    <message>
      <source>Pictures, .npy or .npz: a file or a folder</source>
      <translation>图片、.npy 或 .npz：文件或文件夹</translation>
    </message>
    <message>
      <source>Sample to preview</source>
      <translation>要预览的样本</translation>
    </message>
    <message>
      <source>Without data, the model runs on generated inputs.</source>
      <translation>没有数据时，模型使用生成的输入运行。</translation>
    </message>
  </context>
  <context>
    <name>opscope::FindBox</name>
    <message>
      <source>Find</source>
      <translation>查找</translation>
    </message>
    <message>
      <source>Find…</source>
      <translation>查找…</translation>
    </message>
    <message>
      <source>Words or regular expressions. Put `name:`, `op:`, `tensor:`, `attr:` or `verdict:` before a word to say where to look.</source>
      <translation>可输入词语或正则表达式。在词语前加上 `name:`、`op:`、`tensor:`、`attr:` 或 `verdict:` 可限定查找范围。</translation>
    </message>
  </context>
  <context>
    <name>opscope::Finder</name>
    <message>
      <source>%1 matches</source>
      <translation>%1 个匹配项</translation>
    </message>
    <message>
      <source>%1 of %2</source>
      <translation>第 %1 个，共 %2 个</translation>
    </message>
    <message>
      <source>1 match</source>
      <translation>1 个匹配项</translation>
    </message>
    <message>
      <source>No matches</source>
      <translation>无匹配项</translation>
    </message>
  </context>
  <context>
    <name>opscope::FixDialog</name>
    <message>
      <source>&amp;Adapt it to %1</source>
      <translation>适配到 %1(&amp;A)</translation>
    </message>
    <message>
      <source>&amp;Export Report…</source>
      <translation>导出报告(&amp;E)…</translation>
    </message>
    <message>
      <source>&amp;Opset:</source>
      <translation>算子集(&amp;O)：</translation>
    </message>
    <message>
      <source>&amp;Save and Open…</source>
      <translation>保存并打开(&amp;S)…</translation>
    </message>
    <message>
      <source>Changes</source>
      <translation>更改</translation>
    </message>
    <message>
      <source>Export Report</source>
      <translation>导出报告</translation>
    </message>
    <message>
      <source>Fix %1</source>
      <translation>修复 %1</translation>
    </message>
    <message>
      <source>ONNX model (*.onnx)</source>
      <translation>ONNX 模型 (*.onnx)</translation>
    </message>
    <message>
      <source>Opset</source>
      <translation>算子集</translation>
    </message>
    <message>
      <source>Rules</source>
      <translation>规则</translation>
    </message>
    <message>
      <source>Save the Fixed Model</source>
      <translation>保存修复后的模型</translation>
    </message>
    <message>
      <source>Saved %1.</source>
      <translation>已保存 %1。</translation>
    </message>
    <message>
      <source>as needed</source>
      <translation>按需</translation>
    </message>
  </context>
  <context>
    <name>opscope::GraphCanvas</name>
    <message>
      <source>Graph</source>
      <translation>计算图</translation>
    </message>
  </context>
  <context>
    <name>opscope::GraphCommands</name>
    <message>
      <source>&amp;Back Out</source>
      <translation>返回上一级(&amp;B)</translation>
    </message>
    <message>
      <source>&amp;Collapse All Groups</source>
      <translation>收起所有分组(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Colour By</source>
      <translation>着色依据(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Copy Names</source>
      <translation>复制名称(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Expand All Groups</source>
      <translation>展开所有分组(&amp;E)</translation>
    </message>
    <message>
      <source>&amp;Fit to Window</source>
      <translation>适应窗口(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Group the Selection</source>
      <translation>将所选内容分组(&amp;G)</translation>
    </message>
    <message>
      <source>&amp;Horizontal</source>
      <translation>横向排布(&amp;H)</translation>
    </message>
    <message>
      <source>&amp;Next Problem</source>
      <translation>下一个问题(&amp;N)</translation>
    </message>
    <message>
      <source>&amp;Open Group or Subgraph</source>
      <translation>打开分组或子图(&amp;O)</translation>
    </message>
    <message>
      <source>&amp;Previous Problem</source>
      <translation>上一个问题(&amp;P)</translation>
    </message>
    <message>
      <source>&amp;Ungroup</source>
      <translation>取消分组(&amp;U)</translation>
    </message>
    <message>
      <source>Actual Si&amp;ze</source>
      <translation>实际大小(&amp;Z)</translation>
    </message>
    <message>
      <source>Export &amp;Picture…</source>
      <translation>导出图片(&amp;P)…</translation>
    </message>
    <message>
      <source>Light Up What &amp;Feeds the Selection</source>
      <translation>高亮所选项的上游(&amp;F)</translation>
    </message>
    <message>
      <source>Light Up What the &amp;Selection Feeds</source>
      <translation>高亮所选项的下游(&amp;S)</translation>
    </message>
    <message>
      <source>Select &amp;All Nodes</source>
      <translation>选择所有节点(&amp;A)</translation>
    </message>
    <message>
      <source>Select N&amp;one</source>
      <translation>取消选择(&amp;O)</translation>
    </message>
    <message>
      <source>Show &amp;Attributes</source>
      <translation>显示属性(&amp;A)</translation>
    </message>
    <message>
      <source>Show &amp;Names</source>
      <translation>显示名称(&amp;N)</translation>
    </message>
    <message>
      <source>Show &amp;Shapes</source>
      <translation>显示形状(&amp;S)</translation>
    </message>
    <message>
      <source>Show &amp;Weights</source>
      <translation>显示权重(&amp;W)</translation>
    </message>
    <message>
      <source>Without &amp;Groups</source>
      <translation>不分组(&amp;G)</translation>
    </message>
    <message>
      <source>Zoom &amp;In</source>
      <translation>放大(&amp;I)</translation>
    </message>
    <message>
      <source>Zoom &amp;Out</source>
      <translation>缩小(&amp;O)</translation>
    </message>
  </context>
  <context>
    <name>opscope::GraphView</name>
    <message>
      <source>Export Picture</source>
      <translation>导出图片</translation>
    </message>
    <message>
      <source>PDF document (*.pdf)</source>
      <translation>PDF 文档 (*.pdf)</translation>
    </message>
    <message>
      <source>PNG picture (*.png)</source>
      <translation>PNG 图片 (*.png)</translation>
    </message>
    <message>
      <source>SVG picture (*.svg)</source>
      <translation>SVG 图片 (*.svg)</translation>
    </message>
    <message>
      <source>The arrow keys walk from node to node.</source>
      <translation>用方向键在节点之间移动。</translation>
    </message>
    <message>
      <source>There is no picture to export yet.</source>
      <translation>还没有可导出的图片。</translation>
    </message>
    <message>
      <source>Writing %1…</source>
      <translation>正在写入 %1…</translation>
    </message>
    <message>
      <source>Wrote %1. %2</source>
      <translation>已写入 %1。%2</translation>
    </message>
  </context>
  <context>
    <name>opscope::Inspector</name>
    <message>
      <source>Inspector</source>
      <translation>详细信息</translation>
    </message>
    <message>
      <source>Select a node or a value to see its details.</source>
      <translation>选择节点或值即可查看详细信息。</translation>
    </message>
  </context>
  <context>
    <name>opscope::Job</name>
    <message>
      <source>Cancelled.</source>
      <translation>已取消。</translation>
    </message>
    <message>
      <source>Internal error.</source>
      <translation>内部错误。</translation>
    </message>
    <message>
      <source>Internal error: %1</source>
      <translation>内部错误：%1</translation>
    </message>
    <message>
      <source>There is not enough memory.</source>
      <translation>内存不足。</translation>
    </message>
  </context>
  <context>
    <name>opscope::MainWindow</name>
    <message>
      <source>Conversions</source>
      <translation>转换任务</translation>
    </message>
    <message>
      <source>Inspector</source>
      <translation>详细信息</translation>
    </message>
    <message>
      <source>Problems</source>
      <translation>问题</translation>
    </message>
  </context>
  <context>
    <name>opscope::MessageBar</name>
    <message>
      <source>Dismiss the message</source>
      <translation>关闭此消息</translation>
    </message>
  </context>
  <context>
    <name>opscope::Minimap</name>
    <message>
      <source>Minimap</source>
      <translation>缩略图</translation>
    </message>
    <message>
      <source>The whole graph. Click or drag to move the view.</source>
      <translation>计算图全貌。单击或拖动可移动视图。</translation>
    </message>
  </context>
  <context>
    <name>opscope::ModelPage</name>
    <message>
      <source>%1 did not open</source>
      <translation>未能打开 %1</translation>
    </message>
    <message>
      <source>%1 has changed on disk.</source>
      <translation>磁盘上的 %1 已更改。</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Change…</source>
      <translation>更改…</translation>
    </message>
    <message>
      <source>Graph</source>
      <translation>计算图</translation>
    </message>
    <message>
      <source>Input Shapes…</source>
      <translation>输入形状…</translation>
    </message>
    <message>
      <source>Judging was cancelled, so the nodes have no verdicts.</source>
      <translation>已取消判定，因此节点没有判定结果。</translation>
    </message>
    <message>
      <source>Only the part from %1 to %2 is judged and converted.</source>
      <translation>仅判定和转换从 %1 到 %2 的部分。</translation>
    </message>
    <message>
      <source>Opening</source>
      <translation>正在打开</translation>
    </message>
    <message>
      <source>Opening %1</source>
      <translation>正在打开 %1</translation>
    </message>
    <message>
      <source>Opening was cancelled.</source>
      <translation>已取消打开。</translation>
    </message>
    <message>
      <source>Reload</source>
      <translation>重新加载</translation>
    </message>
    <message>
      <source>The input `%1` is %2. Give its sizes to get shapes and costs as numbers.</source>
      <translation>输入 `%1` 是 %2。指定它的尺寸后，形状和开销会显示为数值。</translation>
    </message>
    <message>
      <source>Try Again</source>
      <translation>重试</translation>
    </message>
    <message>
      <source>Use the Whole Model</source>
      <translation>使用整个模型</translation>
    </message>
    <message>
      <source>Views</source>
      <translation>视图</translation>
    </message>
  </context>
  <context>
    <name>opscope::ModelSession</name>
    <message>
      <source>Change the Inputs and Outputs</source>
      <translation>更改输入和输出</translation>
    </message>
    <message>
      <source>What you edit now is the model's translation to ONNX.</source>
      <translation>现在编辑的是该模型转译成的 ONNX 模型。</translation>
    </message>
  </context>
  <context>
    <name>opscope::Navigator</name>
    <message>
      <source>Laying out the graph…</source>
      <translation>正在排布计算图…</translation>
    </message>
    <message>
      <source>Nodes that feed the selection: %1</source>
      <translation>所选项的上游节点：%1 个</translation>
    </message>
    <message>
      <source>Nodes that the selection feeds: %1</source>
      <translation>所选项的下游节点：%1 个</translation>
    </message>
    <message>
      <source>The graph could not be laid out. %1</source>
      <translation>无法排布计算图。%1</translation>
    </message>
  </context>
  <context>
    <name>opscope::NodesModel</name>
    <message>
      <source>Index</source>
      <translation>序号</translation>
    </message>
    <message>
      <source>MACs</source>
      <translation>乘加次数</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Operator</source>
      <translation>算子</translation>
    </message>
    <message>
      <source>Output</source>
      <translation>输出</translation>
    </message>
    <message>
      <source>Parameters</source>
      <translation>参数量</translation>
    </message>
    <message>
      <source>Reason</source>
      <translation>原因</translation>
    </message>
    <message>
      <source>Verdict</source>
      <translation>判定</translation>
    </message>
  </context>
  <context>
    <name>opscope::PortsDialog</name>
    <message>
      <source>Add an &amp;Input</source>
      <translation>添加输入(&amp;I)</translation>
    </message>
    <message>
      <source>Add an &amp;Output</source>
      <translation>添加输出(&amp;O)</translation>
    </message>
    <message>
      <source>An inner value as an input or an output cuts the model there. With no outputs, the file's own are taken.</source>
      <translation>将中间值用作输入或输出，会在该处截断模型。未指定输出时，使用文件原有的输出。</translation>
    </message>
    <message>
      <source>Choose…</source>
      <translation>选择…</translation>
    </message>
    <message>
      <source>Fixed value</source>
      <translation>固定值</translation>
    </message>
    <message>
      <source>Inputs</source>
      <translation>输入</translation>
    </message>
    <message>
      <source>Inputs and Outputs of %1</source>
      <translation>%1 的输入和输出</translation>
    </message>
    <message>
      <source>Makes the input a constant: a number, true, false, [1, 2, 3] or the path of an .npy file.</source>
      <translation>把该输入变为常量：数字、true、false、[1, 2, 3] 或 .npy 文件的路径。</translation>
    </message>
    <message>
      <source>Name of the input</source>
      <translation>输入的名称</translation>
    </message>
    <message>
      <source>Name of the output</source>
      <translation>输出的名称</translation>
    </message>
    <message>
      <source>Outputs</source>
      <translation>输出</translation>
    </message>
    <message>
      <source>Remove %1</source>
      <translation>移除 %1</translation>
    </message>
    <message>
      <source>Shape of %1</source>
      <translation>%1 的形状</translation>
    </message>
    <message>
      <source>Size of %1</source>
      <translation>%1 的大小</translation>
    </message>
    <message>
      <source>Sizes, with commas</source>
      <translation>各维尺寸，以英文逗号分隔</translation>
    </message>
    <message>
      <source>Symbolic sizes</source>
      <translation>符号尺寸</translation>
    </message>
    <message>
      <source>The file says %1.</source>
      <translation>文件中为 %1。</translation>
    </message>
    <message>
      <source>The name of a value</source>
      <translation>值的名称</translation>
    </message>
    <message>
      <source>Value of %1</source>
      <translation>%1 的值</translation>
    </message>
  </context>
  <context>
    <name>opscope::ProblemsModel</name>
    <message>
      <source>Note</source>
      <translation>提示</translation>
    </message>
    <message>
      <source>Operators: %1</source>
      <translation>算子：%1</translation>
    </message>
    <message>
      <source>Unlike the profile: %1 (%2)</source>
      <translation>与配置文件不同：%1（%2）</translation>
    </message>
    <message>
      <source>Warning</source>
      <translation>警告</translation>
    </message>
  </context>
  <context>
    <name>opscope::ProblemsPanel</name>
    <message>
      <source>It does not run on %1.</source>
      <translation>无法在 %1 上运行。</translation>
    </message>
    <message>
      <source>It runs on %1, with these reservations.</source>
      <translation>可以在 %1 上运行，但有以下限制。</translation>
    </message>
    <message>
      <source>No problems: every node runs on %1.</source>
      <translation>没有问题：所有节点都能在 %1 上运行。</translation>
    </message>
    <message>
      <source>No verdicts yet.</source>
      <translation>尚无判定结果。</translation>
    </message>
    <message>
      <source>Not all of it runs on %1.</source>
      <translation>并非所有部分都能在 %1 上运行。</translation>
    </message>
    <message>
      <source>Problems</source>
      <translation>问题</translation>
    </message>
    <message>
      <source>What keeps a model from running on the target is listed here.</source>
      <translation>此处列出妨碍模型在目标上运行的问题。</translation>
    </message>
  </context>
  <context>
    <name>opscope::ProgressRow</name>
    <message>
      <source>Progress</source>
      <translation>进度</translation>
    </message>
    <message>
      <source>Starting</source>
      <translation>正在开始</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
  </context>
  <context>
    <name>opscope::QuantizeDialog</name>
    <message>
      <source>&amp;16-bit activations</source>
      <translation>16 位激活值(&amp;1)</translation>
    </message>
    <message>
      <source>&amp;8 bits</source>
      <translation>8 位(&amp;8)</translation>
    </message>
    <message>
      <source>&amp;Quantize</source>
      <translation>量化(&amp;Q)</translation>
    </message>
    <message>
      <source>&amp;Reach an SQNR of</source>
      <translation>使 SQNR 达到(&amp;R)</translation>
    </message>
    <message>
      <source>Accuracy</source>
      <translation>精度</translation>
    </message>
    <message>
      <source>Choose a folder to test on</source>
      <translation>选择用于测试的文件夹</translation>
    </message>
    <message>
      <source>Data to Test On</source>
      <translation>用于测试的数据</translation>
    </message>
    <message>
      <source>Data to calibrate on</source>
      <translation>用于校准的数据</translation>
    </message>
    <message>
      <source>Data to test on</source>
      <translation>用于测试的数据</translation>
    </message>
    <message>
      <source>Error budget</source>
      <translation>误差预算</translation>
    </message>
    <message>
      <source>Folder…</source>
      <translation>文件夹…</translation>
    </message>
    <message>
      <source>It takes %1.</source>
      <translation>它接受 %1。</translation>
    </message>
    <message>
      <source>Keep the %1 selected nodes in float</source>
      <translation>将所选的 %1 个节点保留为浮点</translation>
    </message>
    <message>
      <source>Keep the same %1 nodes in float</source>
      <translation>仍将这 %1 个节点保留为浮点</translation>
    </message>
    <message>
      <source>No way to quantize for %1 is known. Choose one of the targets that have one.</source>
      <translation>没有适用于 %1 的已知量化方案。请选择有量化方案的目标。</translation>
    </message>
    <message>
      <source>Quantize %1</source>
      <translation>量化 %1</translation>
    </message>
    <message>
      <source>Some samples are held out</source>
      <translation>留出部分样本</translation>
    </message>
    <message>
      <source>Target</source>
      <translation>目标</translation>
    </message>
    <message>
      <source>Target to quantize for</source>
      <translation>量化所针对的目标</translation>
    </message>
    <message>
      <source>The fewest layers stay in higher precision for every output to reach it.</source>
      <translation>让尽量少的层保留较高精度，使每个输出都达到该值。</translation>
    </message>
    <message>
      <source>This target does not take it.</source>
      <translation>此目标不接受该精度。</translation>
    </message>
    <message>
      <source>floa&amp;t16</source>
      <translation>float16(&amp;T)</translation>
    </message>
  </context>
  <context>
    <name>opscope::QuantizedPage</name>
    <message>
      <source>%1 (not saved)</source>
      <translation>%1（未保存）</translation>
    </message>
    <message>
      <source>%1 `%2` loses most.</source>
      <translation>%1 `%2` 的损失最大。</translation>
    </message>
    <message>
      <source>%1, prepared in float</source>
      <translation>%1（预处理后的浮点模型）</translation>
    </message>
    <message>
      <source>%1: %2.</source>
      <translation>%1：%2。</translation>
    </message>
    <message>
      <source>A is the float model as it was prepared for quantizing: folded, fixed for the target and equalised. Its outputs are those of the file.</source>
      <translation>A 是为量化而预处理过的浮点模型：已折叠、已针对目标修复并已均衡。其输出与原文件相同。</translation>
    </message>
    <message>
      <source>Against the quantized model: %1.</source>
      <translation>对照量化模型：%1。</translation>
    </message>
    <message>
      <source>Export Report</source>
      <translation>导出报告</translation>
    </message>
    <message>
      <source>Kept</source>
      <translation>保留的节点</translation>
    </message>
    <message>
      <source>No mix of the precisions that the target takes reaches %1.</source>
      <translation>目标所接受的精度无论如何混合，都达不到 %1。</translation>
    </message>
    <message>
      <source>Node</source>
      <translation>节点</translation>
    </message>
    <message>
      <source>ONNX model (*.onnx)</source>
      <translation>ONNX 模型 (*.onnx)</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Operator</source>
      <translation>算子</translation>
    </message>
    <message>
      <source>Precision</source>
      <translation>精度</translation>
    </message>
    <message>
      <source>Quantize Again…</source>
      <translation>重新量化…</translation>
    </message>
    <message>
      <source>Quantized for %1, with %2.</source>
      <translation>已针对 %1 量化，采用 %2。</translation>
    </message>
    <message>
      <source>Save the Quantized Model</source>
      <translation>保存量化模型</translation>
    </message>
    <message>
      <source>Save…</source>
      <translation>保存…</translation>
    </message>
    <message>
      <source>Why</source>
      <translation>原因</translation>
    </message>
  </context>
  <context>
    <name>opscope::RuntimesDialog</name>
    <message>
      <source>A runtime that is installed on this computer can be asked which nodes it takes. It needs no device, and nothing is sent over the network.</source>
      <translation>可以询问本机上已安装的运行时接受哪些节点。这不需要设备，也不会通过网络发送任何内容。</translation>
    </message>
    <message>
      <source>Add a Folder…</source>
      <translation>添加文件夹…</translation>
    </message>
    <message>
      <source>Choose a Python Environment or a Folder of Libraries</source>
      <translation>选择 Python 环境或库文件夹</translation>
    </message>
    <message>
      <source>Forget This Folder</source>
      <translation>移除此文件夹</translation>
    </message>
    <message>
      <source>How to install the others</source>
      <translation>其他运行时的安装方法</translation>
    </message>
    <message>
      <source>Installed runtimes</source>
      <translation>已安装的运行时</translation>
    </message>
    <message>
      <source>Runtimes</source>
      <translation>运行时</translation>
    </message>
    <message>
      <source>To ask another, install it in a terminal, and then add its folder:</source>
      <translation>如需询问其他运行时，请在终端中安装，再添加其文件夹：</translation>
    </message>
    <message>
      <source>none any more</source>
      <translation>已不存在</translation>
    </message>
  </context>
  <context>
    <name>opscope::SchemaPage</name>
    <message>
      <source>%1, deprecated since opset %2</source>
      <translation>%1，自算子集 %2 起弃用</translation>
    </message>
    <message>
      <source>%1, since opset %2</source>
      <translation>%1，自算子集 %2 起</translation>
    </message>
    <message>
      <source>Changes from the version before</source>
      <translation>相对上一版本的变化</translation>
    </message>
    <message>
      <source>Documentation</source>
      <translation>文档</translation>
    </message>
    <message>
      <source>It has no function body.</source>
      <translation>它没有函数体。</translation>
    </message>
    <message>
      <source>It is not standard: %1 defines it.</source>
      <translation>它不是标准算子，由 %1 定义。</translation>
    </message>
    <message>
      <source>ONNX also defines it by a function body.</source>
      <translation>ONNX 还通过函数体定义了它。</translation>
    </message>
    <message>
      <source>Schema</source>
      <translation>算子定义</translation>
    </message>
    <message>
      <source>Versions:</source>
      <translation>版本：</translation>
    </message>
  </context>
  <context>
    <name>opscope::Selector</name>
    <message>
      <source>A group cannot hold the whole graph.</source>
      <translation>分组不能包含整个计算图。</translation>
    </message>
    <message>
      <source>Every node is supported.</source>
      <translation>所有节点均受支持。</translation>
    </message>
    <message>
      <source>Grouped %1 nodes as “%2”.</source>
      <translation>已将 %1 个节点归为分组“%2”。</translation>
    </message>
    <message>
      <source>Problem %1 of %2, %3: %4</source>
      <translation>问题 %1/%2，%3：%4</translation>
    </message>
    <message>
      <source>group %1</source>
      <translation>分组 %1</translation>
    </message>
  </context>
  <context>
    <name>opscope::SideHeader</name>
    <message>
      <source>%1: %2</source>
      <translation>%1：%2</translation>
    </message>
  </context>
  <context>
    <name>opscope::StartPage</name>
    <message>
      <source>Drop a model here</source>
      <translation>将模型拖放到此处</translation>
    </message>
    <message>
      <source>ONNX, .ort, TensorFlow, LiteRT or daq. See what is in it, whether it runs on your target, and what to change if it does not.</source>
      <translation>ONNX、.ort、TensorFlow、LiteRT 或 daq。查看模型的内容、它能否在目标上运行，以及不能运行时该如何修改。</translation>
    </message>
    <message>
      <source>Open the Sample</source>
      <translation>打开示例</translation>
    </message>
    <message>
      <source>Open…</source>
      <translation>打开…</translation>
    </message>
    <message>
      <source>Recent files</source>
      <translation>最近的文件</translation>
    </message>
  </context>
  <context>
    <name>opscope::StatusLine</name>
    <message>
      <source>%1 parameters, %2</source>
      <translation>%1 个参数，%2</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Evidence: %1</source>
      <translation>依据：%1</translation>
    </message>
    <message>
      <source>Progress</source>
      <translation>进度</translation>
    </message>
  </context>
  <context>
    <name>opscope::TensorPanel</name>
    <message>
      <source>%1 to %2</source>
      <translation>%1 至 %2</translation>
    </message>
    <message>
      <source>Deviation</source>
      <translation>标准差</translation>
    </message>
    <message>
      <source>Export .npy…</source>
      <translation>导出 .npy…</translation>
    </message>
    <message>
      <source>Export Tensor</source>
      <translation>导出张量</translation>
    </message>
    <message>
      <source>Infinite</source>
      <translation>无穷大</translation>
    </message>
    <message>
      <source>Maps</source>
      <translation>特征图</translation>
    </message>
    <message>
      <source>Mean</source>
      <translation>均值</translation>
    </message>
    <message>
      <source>NaN</source>
      <translation>NaN</translation>
    </message>
    <message>
      <source>NumPy array (*.npy)</source>
      <translation>NumPy 数组 (*.npy)</translation>
    </message>
    <message>
      <source>Numbers</source>
      <translation>数值</translation>
    </message>
    <message>
      <source>Of the magnitudes:</source>
      <translation>按模长统计：</translation>
    </message>
    <message>
      <source>Page</source>
      <translation>页码</translation>
    </message>
    <message>
      <source>Page of values</source>
      <translation>数值的页码</translation>
    </message>
    <message>
      <source>Range</source>
      <translation>范围</translation>
    </message>
    <message>
      <source>Values</source>
      <translation>数值</translation>
    </message>
    <message>
      <source>Views</source>
      <translation>视图</translation>
    </message>
    <message>
      <source>Zeros</source>
      <translation>零值</translation>
    </message>
  </context>
  <context>
    <name>opscope::TensorValuesModel</name>
    <message>
      <source>Value</source>
      <translation>值</translation>
    </message>
  </context>
  <context>
    <name>opscope::Text</name>
    <message>
      <source>%1
It gives `%2`.</source>
      <translation>%1
它输出 `%2`。</translation>
    </message>
    <message>
      <source>%1 (ImageNet's, since none were given)</source>
      <translation>%1（未指定，故采用 ImageNet 的值）</translation>
    </message>
    <message>
      <source>%1 (a batch of %2 against runs of %3)</source>
      <translation>%1（以批大小 %2 运行，对照以批大小 %3 分次运行）</translation>
    </message>
    <message>
      <source>%1 (default)</source>
      <translation>%1（默认）</translation>
    </message>
    <message>
      <source>%1 (in the second model, %2)</source>
      <translation>%1（在第二个模型中为 %2）</translation>
    </message>
    <message>
      <source>%1 (inputs: %2)</source>
      <translation>%1（输入：%2）</translation>
    </message>
    <message>
      <source>%1 (the active environment)</source>
      <translation>%1（当前激活的环境）</translation>
    </message>
    <message>
      <source>%1 --input-shape takes NAME:SIZES, such as `x:1,3,224,224` or `x:1x3x224x224`.</source>
      <translation>%1 --input-shape 的格式为 NAME:SIZES，例如 `x:1,3,224,224` 或 `x:1x3x224x224`。</translation>
    </message>
    <message>
      <source>%1 It has its channels at the other end.</source>
      <translation>%1 它的通道在另一端。</translation>
    </message>
    <message>
      <source>%1 MACs</source>
      <translation>%1 次乘加</translation>
    </message>
    <message>
      <source>%1 MACs at open sizes of %2</source>
      <translation>%1 次乘加（未定尺寸取 %2）</translation>
    </message>
    <message>
      <source>%1 See `opscope --help`.</source>
      <translation>%1 请参阅 `opscope --help`。</translation>
    </message>
    <message>
      <source>%1 The same holds for %2 more inputs.</source>
      <translation>%1 另有 %2 个输入也是如此。</translation>
    </message>
    <message>
      <source>%1 `%2`
Own SQNR: %3
Total SQNR: %4</source>
      <translation>%1 `%2`
自身 SQNR：%3
总 SQNR：%4</translation>
    </message>
    <message>
      <source>%1 `%2` also gives `%3`, for which nothing could stand in.</source>
      <translation>%1 `%2` 还输出 `%3`，而没有值可以替代它。</translation>
    </message>
    <message>
      <source>%1 `%2` and %4 more: %3</source>
      <translation>%1 `%2` 及另外 %4 个：%3</translation>
    </message>
    <message>
      <source>%1 `%2` has no input that could take the place of its result.</source>
      <translation>%1 `%2` 没有可以替代其结果的输入。</translation>
    </message>
    <message>
      <source>%1 `%2` has no translation to ONNX, so the model cannot be quantized. %3</source>
      <translation>%1 `%2` 无法转译为 ONNX，因此无法量化该模型。%3</translation>
    </message>
    <message>
      <source>%1 `%2` lies outside the part at which the model is cut.</source>
      <translation>%1 `%2` 位于模型截断后保留的部分之外。</translation>
    </message>
    <message>
      <source>%1 `%2` needs the size of the batch, which opset %3 cannot compute. Move the model to a later opset first.</source>
      <translation>%1 `%2` 需要批大小，而算子集 %3 无法计算它。请先将模型迁移到更高的算子集。</translation>
    </message>
    <message>
      <source>%1 `%2`: %3</source>
      <translation>%1 `%2`：%3</translation>
    </message>
    <message>
      <source>%1 activations, %2 weights per channel</source>
      <translation>%1 激活值，%2 权重（按通道）</translation>
    </message>
    <message>
      <source>%1 activations, %2 weights per tensor</source>
      <translation>%1 激活值，%2 权重（按张量）</translation>
    </message>
    <message>
      <source>%1 and %2</source>
      <translation>%1 且 %2</translation>
    </message>
    <message>
      <source>%1 at opset %2: %3.</source>
      <translation>算子集 %2 中的 %1：%3。</translation>
    </message>
    <message>
      <source>%1 at the old batch</source>
      <translation>%1 沿用原批大小</translation>
    </message>
    <message>
      <source>%1 bytes</source>
      <translation>%1 字节</translation>
    </message>
    <message>
      <source>%1 can no longer be %2.</source>
      <translation>%1 不能再是 %2。</translation>
    </message>
    <message>
      <source>%1 can now be %2.</source>
      <translation>%1 现在可以是 %2。</translation>
    </message>
    <message>
      <source>%1 cannot be reshaped to [%2].</source>
      <translation>%1 无法变形为 [%2]。</translation>
    </message>
    <message>
      <source>%1 computes `%2` as `%3` here.</source>
      <translation>%1 在此处将 `%2` 按 `%3` 计算。</translation>
    </message>
    <message>
      <source>%1 could not be run (inputs: %2): %3.</source>
      <translation>无法运行 %1（输入：%2）：%3。</translation>
    </message>
    <message>
      <source>%1 could not be run: %2.</source>
      <translation>无法运行 %1：%2。</translation>
    </message>
    <message>
      <source>%1 counted from the front</source>
      <translation>从前往后数的 %1</translation>
    </message>
    <message>
      <source>%1 dB</source>
      <translation>%1 dB</translation>
    </message>
    <message>
      <source>%1 dB, cannot be met</source>
      <translation>%1 dB，无法达到</translation>
    </message>
    <message>
      <source>%1 dB, met</source>
      <translation>%1 dB，已达到</translation>
    </message>
    <message>
      <source>%1 did not open with the shapes and cuts that it had last time.</source>
      <translation>未能按上次的形状和截断设置打开 %1。</translation>
    </message>
    <message>
      <source>%1 did not start: %2</source>
      <translation>%1 未能启动：%2</translation>
    </message>
    <message>
      <source>%1 divided by %2</source>
      <translation>%1 除以 %2</translation>
    </message>
    <message>
      <source>%1 does not fall back for a `%2` here: the whole model fails to load.</source>
      <translation>%1 不会为此处的 `%2` 回退：整个模型将无法加载。</translation>
    </message>
    <message>
      <source>%1 does not fit the model. %2</source>
      <translation>%1 与模型不匹配。%2</translation>
    </message>
    <message>
      <source>%1 does not have it at opset %2.</source>
      <translation>%1 在算子集 %2 中没有此算子。</translation>
    </message>
    <message>
      <source>%1 does not have version %2 of it at opset %3.</source>
      <translation>%1 没有它在算子集 %3 中的版本 %2。</translation>
    </message>
    <message>
      <source>%1 does not list this operator.</source>
      <translation>%1 未列出此算子。</translation>
    </message>
    <message>
      <source>%1 does not take all of the result.</source>
      <translation>%1 不能接受结果中的所有部分。</translation>
    </message>
    <message>
      <source>%1 exists already</source>
      <translation>%1 已存在</translation>
    </message>
    <message>
      <source>%1 expands its function body, which could not be judged.</source>
      <translation>%1 会展开其函数体，而该函数体无法判定。</translation>
    </message>
    <message>
      <source>%1 expands its function body.</source>
      <translation>%1 会展开其函数体。</translation>
    </message>
    <message>
      <source>%1 file (*.%2)</source>
      <translation>%1 文件 (*.%2)</translation>
    </message>
    <message>
      <source>%1 gives its partition back to the host, as too slight to pay.</source>
      <translation>它所在的分区太小，得不偿失，%1 会将其交还给主机。</translation>
    </message>
    <message>
      <source>%1 gives the model this target's scheme.</source>
      <translation>%1 可使模型采用此目标的量化方案。</translation>
    </message>
    <message>
      <source>%1 go into one batch, and differ in `%2`, of which a batch has one.</source>
      <translation>%1 属于同一批，但它们的 `%2` 不同，而一批只能有一个该值。</translation>
    </message>
    <message>
      <source>%1 go into one batch, and their shapes for `%2` differ: %3 and %4.</source>
      <translation>%1 属于同一批，但它们的 `%2` 形状不同：%3 和 %4。</translation>
    </message>
    <message>
      <source>%1 has %2 bytes, but the model expects %3 bytes at offset %4. Was it cut short?</source>
      <translation>%1 有 %2 字节，但模型需要从偏移量 %4 起的 %3 字节。文件可能已被截断。</translation>
    </message>
    <message>
      <source>%1 has %2, and a quantization table may have %3.</source>
      <translation>%1 的大小为 %2，而量化表最大为 %3。</translation>
    </message>
    <message>
      <source>%1 has %2, but a .daq file must be under 2 GiB.</source>
      <translation>%1 的大小为 %2，但 .daq 文件必须小于 2 GiB。</translation>
    </message>
    <message>
      <source>%1 has changed since it was opened.</source>
      <translation>%1 在打开之后已被更改。</translation>
    </message>
    <message>
      <source>%1 has changed since it was opened. Reload the model.</source>
      <translation>%1 在打开后发生了变化。请重新加载模型。</translation>
    </message>
    <message>
      <source>%1 has no array for the input `%2`. It has %3.</source>
      <translation>%1 中没有输入 `%2` 对应的数组。其中有 %3。</translation>
    </message>
    <message>
      <source>%1 has no attribute `%2` in %3.</source>
      <translation>在 %3 中，%1 没有属性 `%2`。</translation>
    </message>
    <message>
      <source>%1 has no kernel for it, and no function body at opset %2.</source>
      <translation>%1 没有它的内核，在算子集 %2 下也没有函数体。</translation>
    </message>
    <message>
      <source>%1 has no scheme for `%2`. The precisions that it takes are: %3.</source>
      <translation>%1 没有 `%2` 的量化方案。它接受的精度有：%3。</translation>
    </message>
    <message>
      <source>%1 has no scheme for quantized models. It takes float32.</source>
      <translation>%1 没有量化方案。它接受 float32。</translation>
    </message>
    <message>
      <source>%1 has the shape %2, and the input `%3` is %4. The data has %5 rows, which is no multiple of %6.</source>
      <translation>%1 的形状为 %2，而输入 `%3` 为 %4。数据有 %5 行，不是 %6 的倍数。</translation>
    </message>
    <message>
      <source>%1 has the shape %2, and the model's `%3` has %4.</source>
      <translation>%1 的形状为 %2，而模型的 `%3` 为 %4。</translation>
    </message>
    <message>
      <source>%1 has the shape %2, so it holds no sample.</source>
      <translation>%1 的形状为 %2，因此不含任何样本。</translation>
    </message>
    <message>
      <source>%1 has the shape %2, which does not fit the input `%3` of the shape [%4].</source>
      <translation>%1 的形状为 %2，与形状为 [%4] 的输入 `%3` 不匹配。</translation>
    </message>
    <message>
      <source>%1 has the type `%2`. Save it as numbers, such as float32.</source>
      <translation>%1 的类型为 `%2`。请将它保存为数值类型，如 float32。</translation>
    </message>
    <message>
      <source>%1 holds Python objects. Save samples of different shapes as one file each, in a folder.</source>
      <translation>%1 含有 Python 对象。请将形状不同的样本各存为一个文件，放在同一文件夹中。</translation>
    </message>
    <message>
      <source>%1 holds no arrays.</source>
      <translation>%1 不含数组。</translation>
    </message>
    <message>
      <source>%1 holds no runtime any more. `--remove` forgets it.</source>
      <translation>%1 中已没有运行时。可用 `--remove` 将其移除。</translation>
    </message>
    <message>
      <source>%1 holds no runtime that can be asked. Choose a Python environment or a folder of libraries that has ONNX Runtime, its QNN or WebGPU provider, or OpenVINO.</source>
      <translation>%1 中没有可询问的运行时。请选择含有 ONNX Runtime、其 QNN 或 WebGPU 执行提供程序，或 OpenVINO 的 Python 环境或库文件夹。</translation>
    </message>
    <message>
      <source>%1 in all</source>
      <translation>共 %1</translation>
    </message>
    <message>
      <source>%1 in at least one place</source>
      <translation>%1（至少一处）</translation>
    </message>
    <message>
      <source>%1 in rising order</source>
      <translation>按升序排列的 %1</translation>
    </message>
    <message>
      <source>%1 in version %2: %3.</source>
      <translation>%1（版本 %2）：%3。</translation>
    </message>
    <message>
      <source>%1 inputs and outputs</source>
      <translation>%1 个输入和输出</translation>
    </message>
    <message>
      <source>%1 is %2</source>
      <translation>%1 为 %2</translation>
    </message>
    <message>
      <source>%1 is `%2`; %3 takes %4.</source>
      <translation>%1 为 `%2`；%3 接受 %4。</translation>
    </message>
    <message>
      <source>%1 is a %2 file already.</source>
      <translation>%1 已经是 %2 文件。</translation>
    </message>
    <message>
      <source>%1 is absent</source>
      <translation>%1 未给出</translation>
    </message>
    <message>
      <source>%1 is computed while the model runs</source>
      <translation>%1 在模型运行时才算出</translation>
    </message>
    <message>
      <source>%1 is damaged near byte %2.</source>
      <translation>%1 在第 %2 字节附近已损坏。</translation>
    </message>
    <message>
      <source>%1 is damaged, or was cut short.</source>
      <translation>%1 已损坏或不完整。</translation>
    </message>
    <message>
      <source>%1 is given</source>
      <translation>%1 已给出</translation>
    </message>
    <message>
      <source>%1 is given nothing.</source>
      <translation>没有为 %1 提供值。</translation>
    </message>
    <message>
      <source>%1 is larger than %2, the most that a profile may be.</source>
      <translation>%1 超过了配置文件的大小上限 %2。</translation>
    </message>
    <message>
      <source>%1 is needed for the `%2` `%3`, and cannot run it: %4</source>
      <translation>`%2` `%3` 需要由 %1 运行，但它无法运行该节点：%4</translation>
    </message>
    <message>
      <source>%1 is not %2</source>
      <translation>%1 不为 %2</translation>
    </message>
    <message>
      <source>%1 is not a folder.</source>
      <translation>%1 不是文件夹。</translation>
    </message>
    <message>
      <source>%1 is not a picture, an .npy or .npz file, or a folder of them.</source>
      <translation>%1 不是图片、.npy 或 .npz 文件，也不是存放这些文件的文件夹。</translation>
    </message>
    <message>
      <source>%1 is not a well-formed .daq file. Was it cut short?</source>
      <translation>%1 不是格式正确的 .daq 文件，可能已被截断。</translation>
    </message>
    <message>
      <source>%1 is not a zip archive, or was cut short.</source>
      <translation>%1 不是 zip 压缩包，或者不完整。</translation>
    </message>
    <message>
      <source>%1 is not among the added folders.</source>
      <translation>%1 不在已添加的文件夹之列。</translation>
    </message>
    <message>
      <source>%1 is not an array as numpy.save writes it, or was cut short.</source>
      <translation>%1 不是 numpy.save 写出的数组，或已被截断。</translation>
    </message>
    <message>
      <source>%1 is not an order of %2 axes.</source>
      <translation>%1 不是 %2 个轴的排列。</translation>
    </message>
    <message>
      <source>%1 is one array, and the model has %2 inputs. Give an .npz file with an array for each, by name.</source>
      <translation>%1 是单个数组，而模型有 %2 个输入。请提供 .npz 文件，按名称为每个输入各存一个数组。</translation>
    </message>
    <message>
      <source>%1 is too large to look through</source>
      <translation>%1 过大，无法逐一检查</translation>
    </message>
    <message>
      <source>%1 is unknown</source>
      <translation>%1 未知</translation>
    </message>
    <message>
      <source>%1 layers</source>
      <translation>%1 层</translation>
    </message>
    <message>
      <source>%1 leaves the quantizing of a model's inputs and outputs to the CPU.</source>
      <translation>%1 把模型输入和输出的量化留给 CPU。</translation>
    </message>
    <message>
      <source>%1 may be given only once.</source>
      <translation>%1 只能指定一次。</translation>
    </message>
    <message>
      <source>%1 mends it for this target.</source>
      <translation>%1 可以针对此目标修复它。</translation>
    </message>
    <message>
      <source>%1 minus %2</source>
      <translation>%1 减 %2</translation>
    </message>
    <message>
      <source>%1 model (*.%1)</source>
      <translation>%1 模型 (*.%1)</translation>
    </message>
    <message>
      <source>%1 models</source>
      <translation>%1 个模型</translation>
    </message>
    <message>
      <source>%1 modulo %2</source>
      <translation>%1 模 %2</translation>
    </message>
    <message>
      <source>%1 more readers</source>
      <translation>另有 %1 个读取节点</translation>
    </message>
    <message>
      <source>%1 moves the model to an opset that suits this target, if all its nodes can move.</source>
      <translation>如果所有节点都能迁移，%1 会把模型迁移到适合此目标的算子集。</translation>
    </message>
    <message>
      <source>%1 needs %2.</source>
      <translation>%1 要求 %2。</translation>
    </message>
    <message>
      <source>%1 needs static shapes, but %2.</source>
      <translation>%1 需要静态形状，但 %2。</translation>
    </message>
    <message>
      <source>%1 needs static shapes, so the batch cannot be open.</source>
      <translation>%1 需要静态形状，因此批大小不能未定。</translation>
    </message>
    <message>
      <source>%1 needs the attribute `%2`.</source>
      <translation>%1 需要属性 `%2`。</translation>
    </message>
    <message>
      <source>%1 needs the input `%2`.</source>
      <translation>%1 需要输入 `%2`。</translation>
    </message>
    <message>
      <source>%1 nodes</source>
      <translation>%1 个节点</translation>
    </message>
    <message>
      <source>%1 not to be %2</source>
      <translation>%1 不为 %2</translation>
    </message>
    <message>
      <source>%1 of %2</source>
      <translation>第 %1 个，共 %2 个</translation>
    </message>
    <message>
      <source>%1 of %2 nodes supported</source>
      <translation>支持 %1/%2 个节点</translation>
    </message>
    <message>
      <source>%1 of %2 operators are supported at opset %3, %4 of them in part.</source>
      <translation>在算子集 %3 中，%2 个算子有 %1 个受支持，其中 %4 个为部分支持。</translation>
    </message>
    <message>
      <source>%1 of %2 operators are supported at opset %3.</source>
      <translation>在算子集 %3 中，%2 个算子有 %1 个受支持。</translation>
    </message>
    <message>
      <source>%1 of %2 operators are supported in some version, %3 of them in part.</source>
      <translation>%2 个算子中有 %1 个在某个版本下受支持，其中 %3 个为部分支持。</translation>
    </message>
    <message>
      <source>%1 of MACs</source>
      <translation>占乘加次数的 %1</translation>
    </message>
    <message>
      <source>%1 of `%2`</source>
      <translation>`%2` 的 %1</translation>
    </message>
    <message>
      <source>%1 of `%2` for each sample</source>
      <translation>对每个样本的 `%2` 执行 %1</translation>
    </message>
    <message>
      <source>%1 on %2</source>
      <translation>%1 在 %2 上的支持情况</translation>
    </message>
    <message>
      <source>%1 on %2: %3</source>
      <translation>%1 在 %2 上：%3</translation>
    </message>
    <message>
      <source>%1 or %2</source>
      <translation>%1 或 %2</translation>
    </message>
    <message>
      <source>%1 partitions</source>
      <translation>%1 个分区</translation>
    </message>
    <message>
      <source>%1 partly</source>
      <translation>%1 个部分支持</translation>
    </message>
    <message>
      <source>%1 plus %2</source>
      <translation>%1 加 %2</translation>
    </message>
    <message>
      <source>%1 problems</source>
      <translation>%1 个问题</translation>
    </message>
    <message>
      <source>%1 rounded down</source>
      <translation>向下取整的 %1</translation>
    </message>
    <message>
      <source>%1 rounded up</source>
      <translation>向上取整的 %1</translation>
    </message>
    <message>
      <source>%1 runs a `%2` here without an error, and its result is wrong.</source>
      <translation>%1 在此处运行 `%2` 时不会报错，但结果是错的。</translation>
    </message>
    <message>
      <source>%1 runs a quantized model without floats, so no node can be kept in them.</source>
      <translation>%1 运行量化模型时不使用浮点数，因此无法将节点保留为浮点。</translation>
    </message>
    <message>
      <source>%1 scales along axis %2</source>
      <translation>沿轴 %2 的 %1 个缩放系数</translation>
    </message>
    <message>
      <source>%1 takes it as part of the group `%2`.</source>
      <translation>%1 将它作为节点组 `%2` 的一部分接受。</translation>
    </message>
    <message>
      <source>%1 takes it only directly after a node that it takes too.</source>
      <translation>只有当它紧跟在另一个被接受的节点之后时，%1 才接受它。</translation>
    </message>
    <message>
      <source>%1 takes no node of a subgraph.</source>
      <translation>%1 不接受子图中的任何节点。</translation>
    </message>
    <message>
      <source>%1 takes nothing from a `%2` on.</source>
      <translation>从 `%2` 起，%1 不再接受任何节点。</translation>
    </message>
    <message>
      <source>%1 tensors</source>
      <translation>%1 个张量</translation>
    </message>
    <message>
      <source>%1 times %2</source>
      <translation>%1 乘以 %2</translation>
    </message>
    <message>
      <source>%1 to %2</source>
      <translation>%1 至 %2</translation>
    </message>
    <message>
      <source>%1 to be %2</source>
      <translation>%1 为 %2</translation>
    </message>
    <message>
      <source>%1 to calibrate, %2 held out to test</source>
      <translation>%1 个用于校准，留出 %2 个用于测试</translation>
    </message>
    <message>
      <source>%1 to calibrate, %2 others to test</source>
      <translation>%1 个用于校准，另有 %2 个用于测试</translation>
    </message>
    <message>
      <source>%1 to calibrate, and the same to test</source>
      <translation>%1 个用于校准，并同样用于测试</translation>
    </message>
    <message>
      <source>%1 to sizes with the new batch</source>
      <translation>%1 改用含新批大小的尺寸</translation>
    </message>
    <message>
      <source>%1 when %2</source>
      <translation>%1（当 %2 时）</translation>
    </message>
    <message>
      <source>%1 with its letters in order</source>
      <translation>字母按顺序重命名后的 %1</translation>
    </message>
    <message>
      <source>%1, %2 more %3: %4</source>
      <translation>%1，新增 %2 个%3：%4</translation>
    </message>
    <message>
      <source>%1, %2 nodes</source>
      <translation>%1，%2 个节点</translation>
    </message>
    <message>
      <source>%1, MACs: %2, in: %3, out: %4</source>
      <translation>%1，乘加：%2，传入：%3，传出：%4</translation>
    </message>
    <message>
      <source>%1, MACs: %2, partitions: %3 → %4</source>
      <translation>%1，乘加：%2，分区：%3 → %4</translation>
    </message>
    <message>
      <source>%1, against the source in its own runtime</source>
      <translation>%1，对照在原生运行时中运行的源模型</translation>
    </message>
    <message>
      <source>%1, against the translation to ONNX; that translation is not checked</source>
      <translation>%1，比对对象是转译所得的 ONNX；该转译本身未经验证</translation>
    </message>
    <message>
      <source>%1, as %2 defines it</source>
      <translation>%1，按 %2 的定义</translation>
    </message>
    <message>
      <source>%1, as defined since opset %2</source>
      <translation>%1，自算子集 %2 起的定义</translation>
    </message>
    <message>
      <source>%1, at %2: %3</source>
      <translation>%1，位于 %2：%3</translation>
    </message>
    <message>
      <source>%1, at position %2</source>
      <translation>%1，位于位置 %2</translation>
    </message>
    <message>
      <source>%1, at the %2 `%3`</source>
      <translation>%1，位于 %2 `%3`</translation>
    </message>
    <message>
      <source>%1, default %2</source>
      <translation>%1，默认为 %2</translation>
    </message>
    <message>
      <source>%1, default `%2`</source>
      <translation>%1，默认为 `%2`</translation>
    </message>
    <message>
      <source>%1, layer by layer</source>
      <translation>%1，逐层验证</translation>
    </message>
    <message>
      <source>%1, layer by layer; the roundings add up to an error of %2 in the outputs</source>
      <translation>%1，逐层验证；舍入在输出中累积的误差为 %2</translation>
    </message>
    <message>
      <source>%1, line %2, column %3: This is not JSON: %4.</source>
      <translation>%1，第 %2 行第 %3 列：这不是 JSON：%4。</translation>
    </message>
    <message>
      <source>%1, line %2: %3</source>
      <translation>%1，第 %2 行：%3</translation>
    </message>
    <message>
      <source>%1, on the changed nodes alone; the others are as they were</source>
      <translation>%1，仅比对了改动的节点；其余节点保持原样</translation>
    </message>
    <message>
      <source>%1, opset %2</source>
      <translation>%1，算子集 %2</translation>
    </message>
    <message>
      <source>%1, optional</source>
      <translation>%1，可选</translation>
    </message>
    <message>
      <source>%1, or %2</source>
      <translation>%1，或 %2</translation>
    </message>
    <message>
      <source>%1, required</source>
      <translation>%1，必需</translation>
    </message>
    <message>
      <source>%1, scale %2, zero point %3</source>
      <translation>%1，缩放系数 %2，零点 %3</translation>
    </message>
    <message>
      <source>%1, so it cannot be decided whether this applies: %2</source>
      <translation>%1，因此无法判定以下限制是否适用：%2</translation>
    </message>
    <message>
      <source>%1, so this cannot be decided: %2 needs %3.</source>
      <translation>%1，因此无法判定：%2 要求 %3。</translation>
    </message>
    <message>
      <source>%1, then quantized</source>
      <translation>%1，然后量化</translation>
    </message>
    <message>
      <source>%1, top-1 agreement %2</source>
      <translation>%1，top-1 一致率 %2</translation>
    </message>
    <message>
      <source>%1, variadic</source>
      <translation>%1，可变个数</translation>
    </message>
    <message>
      <source>%1, version %2</source>
      <translation>%1，版本 %2</translation>
    </message>
    <message>
      <source>%1, with %2 at position %3</source>
      <translation>%1，位置 %3 处为 %2</translation>
    </message>
    <message>
      <source>%1, with %2 there; elements that differ: %3</source>
      <translation>%1，该处为 %2；不同的元素数：%3</translation>
    </message>
    <message>
      <source>%1, with each open size at %2</source>
      <translation>%1，每个未定尺寸取 %2</translation>
    </message>
    <message>
      <source>%1, with the middle %2 kept</source>
      <translation>%1，保留中央的 %2</translation>
    </message>
    <message>
      <source>%1. See `%2 --help`.</source>
      <translation>%1。请参阅 `%2 --help`。</translation>
    </message>
    <message>
      <source>%1/0 %2, %1/1 and so on: the samples differ in shape</source>
      <translation>%1/0 %2、%1/1 等：各样本的形状不同</translation>
    </message>
    <message>
      <source>%1: %2</source>
      <translation>%1：%2</translation>
    </message>
    <message>
      <source>%1: %2 nodes, %3</source>
      <translation>%1：%2 个节点，%3</translation>
    </message>
    <message>
      <source>%1: %2% done after %3 s</source>
      <translation>%1：已用 %3 秒，完成 %2%</translation>
    </message>
    <message>
      <source>%1: %2, %3, %4, %5</source>
      <translation>%1：%2，%3，%4，%5</translation>
    </message>
    <message>
      <source>%1: %2, from %3 to %4</source>
      <translation>%1：%2，从 %3 到 %4</translation>
    </message>
    <message>
      <source>%1: 1 node, %3</source>
      <translation>%1：1 个节点，%3</translation>
    </message>
    <message>
      <source>%1: The id `%2` is taken; rename the file.</source>
      <translation>%1：标识 `%2` 已被占用，请重命名该文件。</translation>
    </message>
    <message>
      <source>%1: mismatch: %2</source>
      <translation>%1：不一致：%2</translation>
    </message>
    <message>
      <source>%1; %2</source>
      <translation>%1；%2</translation>
    </message>
    <message>
      <source>%1; %2 does not take these types together.</source>
      <translation>%1；%2 不接受这种类型组合。</translation>
    </message>
    <message>
      <source>%1; %2 needs %3.</source>
      <translation>%1；%2 要求 %3。</translation>
    </message>
    <message>
      <source>%1; layer by layer, %2</source>
      <translation>%1；逐层验证时，%2</translation>
    </message>
    <message>
      <source>%1; most is lost at %2</source>
      <translation>%1；%2 处损失最大</translation>
    </message>
    <message>
      <source>%1; not counted in full: %2</source>
      <translation>%1；未完全计入：%2</translation>
    </message>
    <message>
      <source>%1; the difference arises at %2</source>
      <translation>%1；差异产生于 %2</translation>
    </message>
    <message>
      <source>%1; the first node that differs is %2</source>
      <translation>%1；第一个有差异的节点是 %2</translation>
    </message>
    <message>
      <source>%1; with each open size at %2 that is the peak, of %3</source>
      <translation>%1；每个未定尺寸取 %2 时，峰值在此处，为 %3</translation>
    </message>
    <message>
      <source>&amp;About Opscope</source>
      <translation>关于 Opscope(&amp;A)</translation>
    </message>
    <message>
      <source>&amp;Add an Entry</source>
      <translation>添加条目(&amp;A)</translation>
    </message>
    <message>
      <source>&amp;Bypass the Node</source>
      <translation>绕过节点(&amp;B)</translation>
    </message>
    <message>
      <source>&amp;Category</source>
      <translation>类别(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Clear the List</source>
      <translation>清空列表(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Close</source>
      <translation>关闭(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Convert</source>
      <translation>转换(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Crop:</source>
      <translation>裁剪(&amp;C)：</translation>
    </message>
    <message>
      <source>&amp;Dark</source>
      <translation>深色(&amp;D)</translation>
    </message>
    <message>
      <source>&amp;Delete from Here On</source>
      <translation>从此处起删除(&amp;D)</translation>
    </message>
    <message>
      <source>&amp;Description:</source>
      <translation>描述(&amp;D)：</translation>
    </message>
    <message>
      <source>&amp;Differences</source>
      <translation>差异(&amp;D)</translation>
    </message>
    <message>
      <source>&amp;Discard</source>
      <translation>放弃(&amp;D)</translation>
    </message>
    <message>
      <source>&amp;Edit</source>
      <translation>编辑(&amp;E)</translation>
    </message>
    <message>
      <source>&amp;End the Model Here</source>
      <translation>在此处结束模型(&amp;E)</translation>
    </message>
    <message>
      <source>&amp;Export Report…</source>
      <translation>导出报告(&amp;E)…</translation>
    </message>
    <message>
      <source>&amp;File</source>
      <translation>文件(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Find…</source>
      <translation>查找(&amp;F)…</translation>
    </message>
    <message>
      <source>&amp;Go</source>
      <translation>转到(&amp;G)</translation>
    </message>
    <message>
      <source>&amp;Graph:</source>
      <translation>计算图(&amp;G)：</translation>
    </message>
    <message>
      <source>&amp;Help</source>
      <translation>帮助(&amp;H)</translation>
    </message>
    <message>
      <source>&amp;History…</source>
      <translation>历史记录(&amp;H)…</translation>
    </message>
    <message>
      <source>&amp;Input Shapes…</source>
      <translation>输入形状(&amp;I)…</translation>
    </message>
    <message>
      <source>&amp;Language</source>
      <translation>语言 / Language(&amp;L)</translation>
    </message>
    <message>
      <source>&amp;Light</source>
      <translation>浅色(&amp;L)</translation>
    </message>
    <message>
      <source>&amp;MACs</source>
      <translation>乘加次数(&amp;M)</translation>
    </message>
    <message>
      <source>&amp;Mean:</source>
      <translation>均值(&amp;M)：</translation>
    </message>
    <message>
      <source>&amp;Model</source>
      <translation>模型(&amp;M)</translation>
    </message>
    <message>
      <source>&amp;Name:</source>
      <translation>名称(&amp;N)：</translation>
    </message>
    <message>
      <source>&amp;Next Tab</source>
      <translation>下一个标签页(&amp;N)</translation>
    </message>
    <message>
      <source>&amp;Open…</source>
      <translation>打开(&amp;O)…</translation>
    </message>
    <message>
      <source>&amp;Own Error</source>
      <translation>自身误差(&amp;O)</translation>
    </message>
    <message>
      <source>&amp;Partition</source>
      <translation>分区(&amp;P)</translation>
    </message>
    <message>
      <source>&amp;Previous Tab</source>
      <translation>上一个标签页(&amp;P)</translation>
    </message>
    <message>
      <source>&amp;Producer:</source>
      <translation>生成工具(&amp;P)：</translation>
    </message>
    <message>
      <source>&amp;Quantize…</source>
      <translation>量化(&amp;Q)…</translation>
    </message>
    <message>
      <source>&amp;Quit</source>
      <translation>退出(&amp;Q)</translation>
    </message>
    <message>
      <source>&amp;Range</source>
      <translation>范围(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;Redo</source>
      <translation>重做(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;Remove the Entry</source>
      <translation>移除条目(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;Run</source>
      <translation>运行(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;Runtimes…</source>
      <translation>运行时(&amp;R)…</translation>
    </message>
    <message>
      <source>&amp;Samples to run, at most:</source>
      <translation>最多运行的样本数(&amp;S)：</translation>
    </message>
    <message>
      <source>&amp;Schema Catalogue</source>
      <translation>算子定义目录(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;Size:</source>
      <translation>尺寸(&amp;S)：</translation>
    </message>
    <message>
      <source>&amp;Sizes:</source>
      <translation>尺寸(&amp;S)：</translation>
    </message>
    <message>
      <source>&amp;Start the Model Here</source>
      <translation>从此处开始模型(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;Tools</source>
      <translation>工具(&amp;T)</translation>
    </message>
    <message>
      <source>&amp;Verdict</source>
      <translation>判定(&amp;V)</translation>
    </message>
    <message>
      <source>&amp;Version:</source>
      <translation>版本(&amp;V)：</translation>
    </message>
    <message>
      <source>&amp;View</source>
      <translation>视图(&amp;V)</translation>
    </message>
    <message>
      <source>&amp;Window</source>
      <translation>窗口(&amp;W)</translation>
    </message>
    <message>
      <source>(no name)</source>
      <translation>（无名称）</translation>
    </message>
    <message>
      <source>, </source>
      <comment>Between the parts of a summary</comment>
      <translation>，</translation>
    </message>
    <message>
      <source>--%1 does not apply to a .%2 file.</source>
      <translation>--%1 不适用于 .%2 文件。</translation>
    </message>
    <message>
      <source>--appearance takes system, light or dark, not `%1`.</source>
      <translation>--appearance 的取值为 system、light 或 dark，而不是 `%1`。</translation>
    </message>
    <message>
      <source>--ask-timeout needs --ask.</source>
      <translation>--ask-timeout 需要与 --ask 一起使用。</translation>
    </message>
    <message>
      <source>--ask-timeout takes a whole number of seconds from 1, and not `%1`.</source>
      <translation>--ask-timeout 需要不小于 1 的整数秒数，而不是 `%1`。</translation>
    </message>
    <message>
      <source>--compare takes two models.</source>
      <translation>--compare 需要两个模型。</translation>
    </message>
    <message>
      <source>--float would undo the quantization; it belongs to `convert`.</source>
      <translation>--float 会撤销量化；它是 `convert` 的选项。</translation>
    </message>
    <message>
      <source>--hold-out takes a number of samples, not `%1`.</source>
      <translation>--hold-out 需要样本数，而不是 `%1`。</translation>
    </message>
    <message>
      <source>--min-sqnr takes decibels above 0, such as 30, not `%1`.</source>
      <translation>--min-sqnr 需要大于 0 的分贝数（如 30），而不是 `%1`。</translation>
    </message>
    <message>
      <source>--opset takes a number such as 17, not `%1`.</source>
      <translation>--opset 需要一个数（如 17），而不是 `%1`。</translation>
    </message>
    <message>
      <source>--opset takes a whole number above 0, not `%1`.</source>
      <translation>--opset 需要正整数，而不是 `%1`。</translation>
    </message>
    <message>
      <source>--precision takes `int8`, `int16` or `float16`, not `%1`.</source>
      <translation>--precision 需要 `int8`、`int16` 或 `float16`，而不是 `%1`。</translation>
    </message>
    <message>
      <source>--rename takes OLD=NEW, such as `input.1=image`, not `%1`.</source>
      <translation>--rename 需要 OLD=NEW（如 `input.1=image`），而不是 `%1`。</translation>
    </message>
    <message>
      <source>--screenshot takes a name that ends in .png, not `%1`.</source>
      <translation>--screenshot 需要以 .png 结尾的文件名，而不是 `%1`。</translation>
    </message>
    <message>
      <source>--size takes one SYMBOL=N, such as `sequence_length=128`, not `%1`.</source>
      <translation>--size 接受一个 SYMBOL=N，例如 `sequence_length=128`，而不是 `%1`。</translation>
    </message>
    <message>
      <source>--tolerance takes a number above 0, such as 1e-3, not `%1`.</source>
      <translation>--tolerance 需要大于 0 的数（如 1e-3），而不是 `%1`。</translation>
    </message>
    <message>
      <source>--value takes NAME=VALUE, such as `sr=16000` or `state=zeros.npy`, not `%1`.</source>
      <translation>--value 的格式为 NAME=VALUE，例如 `sr=16000` 或 `state=zeros.npy`，而不是 `%1`。</translation>
    </message>
    <message>
      <source>-o and --report name the same file.</source>
      <translation>-o 和 --report 指向同一个文件。</translation>
    </message>
    <message>
      <source>0.x takes a flag for each axis here, and 1.0 the numbers of the axes to reverse. Give those numbers as `axis=`.</source>
      <translation>0.x 在此处接受每个轴的标志，而 1.0 接受要反转的轴的序号。请通过 `axis=` 给出这些序号。</translation>
    </message>
    <message>
      <source>1 layer</source>
      <translation>1 层</translation>
    </message>
    <message>
      <source>1 partition</source>
      <translation>1 个分区</translation>
    </message>
    <message>
      <source>1 problem</source>
      <translation>1 个问题</translation>
    </message>
    <message>
      <source>1.0 calls `softmax_loss_function` with the labels first, and 0.x with the logits first. Swap that function's parameters, and call `%1`.</source>
      <translation>1.0 调用 `softmax_loss_function` 时标签在前，而 0.x 是 logits 在前。请交换该函数的参数，并调用 `%1`。</translation>
    </message>
    <message>
      <source>1.0 does not offer `%1`. Do without it, or copy its code into the project.</source>
      <translation>1.0 不提供 `%1`。请不再使用它，或把它的代码复制到项目中。</translation>
    </message>
    <message>
      <source>8 bits and one scale for the whole tensor, or else %1.</source>
      <translation>须为 8 位且整个张量共用一个缩放系数，否则请用 %1。</translation>
    </message>
    <message>
      <source>A %1 layer lacks one of its tables, which crashes the runtime.</source>
      <translation>某个 %1 层缺少一张表，这会使运行时崩溃。</translation>
    </message>
    <message>
      <source>A %1 node has the attribute `%2` twice.</source>
      <translation>某个 %1 节点的属性 `%2` 出现了两次。</translation>
    </message>
    <message>
      <source>A %1 tensor cannot be rearranged.</source>
      <translation>%1 张量无法重排。</translation>
    </message>
    <message>
      <source>A %1 tensor cannot be saved as an array of numbers.</source>
      <translation>%1 张量无法保存为数值数组。</translation>
    </message>
    <message>
      <source>A %1 tensor of shape %2 needs %3 bytes but has %4.</source>
      <translation>形状为 %2 的 %1 张量需要 %3 字节，实际为 %4 字节。</translation>
    </message>
    <message>
      <source>A .%1 file is not for %2, which takes .%3.</source>
      <translation>.%1 文件不适用于 %2，它接受的是 .%3。</translation>
    </message>
    <message>
      <source>A .%1 file needs static shapes.</source>
      <translation>.%1 文件需要静态形状。</translation>
    </message>
    <message>
      <source>A 1-D convolution or pool as a 2-D one of height 1</source>
      <translation>将一维卷积或池化改写为高度为 1 的二维形式</translation>
    </message>
    <message>
      <source>A Cast on the other side of the nodes that only move elements</source>
      <translation>把 Cast 移到只搬动元素的节点的另一侧</translation>
    </message>
    <message>
      <source>A Cast to `int32` and another node read the result; {target} takes such a Cast only as the one reader.</source>
      <translation>一个转换为 `int32` 的 Cast 和另一个节点都读取该结果；{target} 只在这样的 Cast 是唯一读取者时才接受。</translation>
    </message>
    <message>
      <source>A Gather of one position as one of a list, or as a Slice</source>
      <translation>把取单个位置的 Gather 改写为按列表取值的 Gather，或改写为 Slice</translation>
    </message>
    <message>
      <source>A Pad's amounts as a Constant node</source>
      <translation>把 Pad 的填充量改写为 Constant 节点</translation>
    </message>
    <message>
      <source>A Python script or notebook, or a folder of them</source>
      <translation>Python 脚本或笔记本，或包含它们的文件夹</translation>
    </message>
    <message>
      <source>A Shape that ONNX Runtime does not fold, as in the body of a function, stays on the CPU.</source>
      <translation>ONNX Runtime 未折叠的 Shape（例如函数体中的）会留在 CPU 上。</translation>
    </message>
    <message>
      <source>A batch has at least one sample.</source>
      <translation>一批至少要有一个样本。</translation>
    </message>
    <message>
      <source>A batch of right-hand matrices needs API level 28, and holds at most 4096.</source>
      <translation>右侧为一批矩阵时需要 API 级别 28，且最多 4096 个。</translation>
    </message>
    <message>
      <source>A bias of %1 does not fit 32 bits at the scale %2. Convert with %3.</source>
      <translation>缩放系数为 %2 时，偏置 %1 超出 32 位的范围。请用 %3 转换。</translation>
    </message>
    <message>
      <source>A cell holds the operator's version, bold where it is new: ~ partial, × unsupported, * deprecated, – not defined.</source>
      <translation>单元格中是算子的版本，新版本以粗体显示：~ 部分支持，× 不支持，* 已弃用，– 未定义。</translation>
    </message>
    <message>
      <source>A cell holds the version of the operator that is in force at that opset.</source>
      <translation>单元格中是该算子在对应算子集中生效的版本。</translation>
    </message>
    <message>
      <source>A constant %1 was not folded, because it would take more than %2.</source>
      <translation>常量 %1 未被折叠，因为它将占用超过 %2。</translation>
    </message>
    <message>
      <source>A constant %1 was not folded, because it would take too much work.</source>
      <translation>常量 %1 未被折叠，因为计算量过大。</translation>
    </message>
    <message>
      <source>A constant has an unknown size.</source>
      <translation>某个常量的大小未知。</translation>
    </message>
    <message>
      <source>A constant integer is divided by zero.</source>
      <translation>整数常量被零除。</translation>
    </message>
    <message>
      <source>A constant result as a weight, even if the file grows</source>
      <translation>将常量结果存为权重，即使文件会变大</translation>
    </message>
    <message>
      <source>A convolution of an image of size `%1` does not give the size of its input.</source>
      <translation>对尺寸为 `%1` 的图像做卷积，得不到其输入的尺寸。</translation>
    </message>
    <message>
      <source>A cut at %1 leaves %2% of the MACs on the target, with %3 of outputs. Nodes that your application then does: %4.</source>
      <translation>在 %1 处截断，可将 %2% 的乘加次数留在目标上，输出大小为 %3。届时由应用程序完成的节点：%4。</translation>
    </message>
    <message>
      <source>A depthwise or three-dimensional convolution cannot have both strides and dilations.</source>
      <translation>逐通道卷积或三维卷积不能同时有步长和膨胀率。</translation>
    </message>
    <message>
      <source>A descriptor lacks its `serialize_datatype`.</source>
      <translation>某个描述符缺少 `serialize_datatype`。</translation>
    </message>
    <message>
      <source>A dilated kernel as a larger one with zeros in it</source>
      <translation>将膨胀卷积核改写为补零的更大卷积核</translation>
    </message>
    <message>
      <source>A dilation is %1; one that is left out reads as 0.</source>
      <translation>某个膨胀率为 %1；省略的膨胀率会被读作 0。</translation>
    </message>
    <message>
      <source>A function must be inlined before the model can move to opset %1.</source>
      <translation>必须先内联函数，模型才能迁移到算子集 %1。</translation>
    </message>
    <message>
      <source>A fused operator as the standard ones that it is made of</source>
      <translation>将融合算子改为构成它的标准算子</translation>
    </message>
    <message>
      <source>A global pool as a reduction, or as a pool with one window</source>
      <translation>将全局池化改写为归约，或只有一个窗口的池化</translation>
    </message>
    <message>
      <source>A grid has a scale above 0, and a whole zero point from %1 to %2.</source>
      <translation>量化网格的缩放系数须大于 0，零点须为 %1 到 %2 之间的整数。</translation>
    </message>
    <message>
      <source>A group has 1 to %1 nodes.</source>
      <translation>一个节点组包含 1 到 %1 个节点。</translation>
    </message>
    <message>
      <source>A group of %1 nodes</source>
      <translation>含 %1 个节点的分组</translation>
    </message>
    <message>
      <source>A grouped convolution as one for each group</source>
      <translation>将分组卷积改写为每组一个卷积</translation>
    </message>
    <message>
      <source>A layer has the unknown type %1, and the runtime skips it.</source>
      <translation>某层的类型 %1 未知，运行时会跳过它。</translation>
    </message>
    <message>
      <source>A list takes commas. An empty field leaves the attribute at its default.</source>
      <translation>列表用逗号分隔。留空则该属性取默认值。</translation>
    </message>
    <message>
      <source>A loop-carried value changes its shape, which {target} does not allow.</source>
      <translation>循环携带的值改变了形状，而 {target} 不允许这样做。</translation>
    </message>
    <message>
      <source>A model can be cut only at a computed value of its main graph.</source>
      <translation>只能在主图中由计算得到的值处截断模型。</translation>
    </message>
    <message>
      <source>A model can be moved to the opsets %1 to %2, and not to %3.</source>
      <translation>模型可以迁移到算子集 %1 至 %2，不能迁移到 %3。</translation>
    </message>
    <message>
      <source>A model needs at least one input and one layer.</source>
      <translation>模型至少需要一个输入和一层。</translation>
    </message>
    <message>
      <source>A name in place of a number leaves that size open.</source>
      <translation>用名称代替数字，可使该尺寸保持未定。</translation>
    </message>
    <message>
      <source>A nearest or linear Resize as Gather and arithmetic</source>
      <translation>将最近邻或线性 Resize 改写为 Gather 和算术运算</translation>
    </message>
    <message>
      <source>A new problem: %1</source>
      <translation>新问题：%1</translation>
    </message>
    <message>
      <source>A node in the body of a function cannot be taken out. Inline the functions first, with %1.</source>
      <translation>无法移除函数体中的节点。请先用 %1 内联函数。</translation>
    </message>
    <message>
      <source>A node that XNNPACK leaves reads these weights.</source>
      <translation>有一个 XNNPACK 不接手的节点读取这些权重。</translation>
    </message>
    <message>
      <source>A node to take; repeatable. Unless given, one for each reason that the target refuses</source>
      <translation>要提取的节点；可重复。默认为目标的每种拒绝原因各取一个</translation>
    </message>
    <message>
      <source>A notebook is JSON in UTF-8, and line %1 is not: %2.</source>
      <translation>笔记本应为 UTF-8 编码的 JSON，而第 %1 行不是：%2。</translation>
    </message>
    <message>
      <source>A number, or a name to leave it open. The nodes that hold the present size are rewritten, so that each sample gives what it gave.</source>
      <translation>填写数字，或填写名称使其保持未定。含有当前大小的节点会被改写，使每个样本的结果保持不变。</translation>
    </message>
    <message>
      <source>A picture can be written as svg, png, pdf or json, not as `%1`.</source>
      <translation>图片可以写为 svg、png、pdf 或 json，不能写为 `%1`。</translation>
    </message>
    <message>
      <source>A pool must keep the scale and the zero point of its input.</source>
      <translation>池化必须保持其输入的缩放系数和零点。</translation>
    </message>
    <message>
      <source>A pool's padding must be smaller than its kernel.</source>
      <translation>池化的填充必须小于池化核。</translation>
    </message>
    <message>
      <source>A position, stride or pad is %1; Android's CPU kernel keeps 16 bits of it, up to %2.</source>
      <translation>某个位置、步长或填充为 %1；Android 的 CPU 内核只保留其 16 位，最大为 %2。</translation>
    </message>
    <message>
      <source>A preview: nothing has been saved or checked</source>
      <translation>预览：尚未保存，也未验证</translation>
    </message>
    <message>
      <source>A product of integers with a real result as MatMulInteger or MatMul</source>
      <translation>将结果为实数的整数乘积改为 MatMulInteger 或 MatMul</translation>
    </message>
    <message>
      <source>A profile lists operators, or extends one that does.</source>
      <translation>配置文件须列出算子，或扩展另一个列出了算子的配置文件。</translation>
    </message>
    <message>
      <source>A quantization table belongs to an ONNX model.</source>
      <translation>量化表只适用于 ONNX 模型。</translation>
    </message>
    <message>
      <source>A quantized bias has to be one row, with a value for each column.</source>
      <translation>量化的偏置必须是一行，每列一个值。</translation>
    </message>
    <message>
      <source>A quantized operator as a real one between DequantizeLinear and QuantizeLinear</source>
      <translation>将量化算子改为位于 DequantizeLinear 与 QuantizeLinear 之间的实数算子</translation>
    </message>
    <message>
      <source>A range cannot have a step of 0.</source>
      <translation>范围的步长不能为 0。</translation>
    </message>
    <message>
      <source>A rank-4 input or output that is NHWC already; repeatable</source>
      <translation>已是 NHWC 布局的四维输入或输出；可重复</translation>
    </message>
    <message>
      <source>A recorded input, in the model's layout; once for each input</source>
      <translation>事先记录的输入，采用模型的布局；每个输入指定一次</translation>
    </message>
    <message>
      <source>A recorded output to compare with, instead of running the model</source>
      <translation>事先记录的输出，用于比对，从而不必运行模型</translation>
    </message>
    <message>
      <source>A reduction as a global pool, as another reduction, or slice by slice</source>
      <translation>把归约改写为全局池化、另一种归约或逐切片计算</translation>
    </message>
    <message>
      <source>A reflected padding has to be shorter than its axis.</source>
      <translation>反射填充必须短于所在的轴。</translation>
    </message>
    <message>
      <source>A row has either `ops` or `except`.</source>
      <translation>一行只能有 `ops` 或 `except` 之一。</translation>
    </message>
    <message>
      <source>A scale for each channel needs constant weights and a constant bias.</source>
      <translation>按通道缩放要求权重和偏置都是常量。</translation>
    </message>
    <message>
      <source>A sequence that passes through a `Loop` or into a subgraph converts only in some patterns.</source>
      <translation>经过 `Loop` 或进入子图的序列只在部分模式下才能转换。</translation>
    </message>
    <message>
      <source>A shape has %1 dimensions; the limit is %2.</source>
      <translation>某个形状有 %1 个维度，上限为 %2。</translation>
    </message>
    <message>
      <source>A shape that it needs is not known before the model runs.</source>
      <translation>它所需的某个形状在模型运行前无法得知。</translation>
    </message>
    <message>
      <source>A size is given for `%1`, but the model's inputs have no open size.</source>
      <translation>为 `%1` 指定了大小，但模型的输入没有未定的大小。</translation>
    </message>
    <message>
      <source>A size of 0 in an input usually means that it is open: give the shape (%1).</source>
      <translation>输入中的尺寸为 0 通常表示它未定：请指定形状（%1）。</translation>
    </message>
    <message>
      <source>A size of 0 in an input usually means that it is open: give the shape (%1). Otherwise remove the empty branch from the model.</source>
      <translation>输入中的尺寸 0 通常表示未确定：请指定形状（%1）。否则请从模型中删除空分支。</translation>
    </message>
    <message>
      <source>A size other than the first is open.</source>
      <translation>第一个尺寸之外还有未定的尺寸。</translation>
    </message>
    <message>
      <source>A slice cannot have a step of 0.</source>
      <translation>切片的步长不能为 0。</translation>
    </message>
    <message>
      <source>A small classifier with random weights. It ends in TopK, which daq lacks: end the model at Softmax, and the rest converts.</source>
      <translation>一个使用随机权重的小型分类器。它以 daq 不支持的 TopK 结尾：在 Softmax 处结束模型，其余部分即可转换。</translation>
    </message>
    <message>
      <source>A sparse tensor has %1 values, but indices of shape %2.</source>
      <translation>某个稀疏张量有 %1 个值，但索引的形状为 %2。</translation>
    </message>
    <message>
      <source>A sparse tensor is %1. Only one of whole-byte numbers and under 2 GiB can be read.</source>
      <translation>某个稀疏张量为 %1。只能读取元素占整数个字节且小于 2 GiB 的稀疏张量。</translation>
    </message>
    <message>
      <source>A sparse tensor of shape %1 has the index %2.</source>
      <translation>形状为 %1 的稀疏张量含有索引 %2。</translation>
    </message>
    <message>
      <source>A stride above 63, a kernel side above 255 or a kernel area above 256 takes the slow AI CPU path.</source>
      <translation>步长超过 63、卷积核边长超过 255 或卷积核面积超过 256 时，将改走较慢的 AI CPU 路径。</translation>
    </message>
    <message>
      <source>A stride is 0 or absent.</source>
      <translation>某个步长为 0 或缺失。</translation>
    </message>
    <message>
      <source>A string tensor of shape %1 has %2 strings.</source>
      <translation>形状为 %1 的字符串张量有 %2 个字符串。</translation>
    </message>
    <message>
      <source>A string tensor of shape %1 lists only %2 strings.</source>
      <translation>形状为 %1 的字符串张量只列出了 %2 个字符串。</translation>
    </message>
    <message>
      <source>A table by version has no opsets: each node states its version. Those of the model are bold.</source>
      <translation>按版本排列的表格没有算子集：每个节点各自声明版本。模型所用的版本以粗体显示。</translation>
    </message>
    <message>
      <source>A tensor can be filled only with one number, not with %1.</source>
      <translation>张量只能用单个数填充，不能用 %1。</translation>
    </message>
    <message>
      <source>A tensor cannot be split into parts of length %1.</source>
      <translation>张量无法拆分为长度为 %1 的部分。</translation>
    </message>
    <message>
      <source>A tensor has the element type %1, which ONNX does not define.</source>
      <translation>某个张量的元素类型为 %1，ONNX 未定义此类型。</translation>
    </message>
    <message>
      <source>A tensor has the shape %1, with a negative size.</source>
      <translation>某个张量的形状为 %1，含有负数尺寸。</translation>
    </message>
    <message>
      <source>A tensor is of the type `%1`, which is not a data type.</source>
      <translation>某个张量的类型为 `%1`，这不是数据类型。</translation>
    </message>
    <message>
      <source>A tensor of shape %1 cannot be broadcast to %2.</source>
      <translation>形状为 %1 的张量无法广播到 %2。</translation>
    </message>
    <message>
      <source>A tensor of shape %1 cannot take the shape %2.</source>
      <translation>形状为 %1 的张量无法变为形状 %2。</translation>
    </message>
    <message>
      <source>A tensor without elements does not compile.</source>
      <translation>没有元素的张量无法编译。</translation>
    </message>
    <message>
      <source>A terminal cannot show a PDF. Name a file with -o.</source>
      <translation>终端无法显示 PDF。请用 -o 指定文件。</translation>
    </message>
    <message>
      <source>A value times its Sigmoid as Swish</source>
      <translation>把值与其 Sigmoid 的乘积合并为 Swish</translation>
    </message>
    <message>
      <source>A value times its hard sigmoid as HardSwish</source>
      <translation>把值与其 hard sigmoid 的乘积合并为 HardSwish</translation>
    </message>
    <message>
      <source>A value to take as an output, in place of the model's own; repeatable</source>
      <translation>用作输出的值，取代模型原有的输出；可重复</translation>
    </message>
    <message>
      <source>A window of %1 does not fit into axis %2, which has the size %3 with its padding.</source>
      <translation>大小为 %1 的窗口放不进轴 %2，该轴填充后的长度为 %3。</translation>
    </message>
    <message>
      <source>A&amp;ppearance</source>
      <translation>外观(&amp;P)</translation>
    </message>
    <message>
      <source>A: %1. B: %2.</source>
      <translation>A：%1。B：%2。</translation>
    </message>
    <message>
      <source>About Opscope</source>
      <translation>关于 Opscope</translation>
    </message>
    <message>
      <source>About the target</source>
      <translation>关于此目标</translation>
    </message>
    <message>
      <source>Accuracy drops when `scales` gives a fractional size.</source>
      <translation>`scales` 得出非整数尺寸时，精度会下降。</translation>
    </message>
    <message>
      <source>Activations</source>
      <translation>激活值</translation>
    </message>
    <message>
      <source>Activations of {quantized(inputs[0])} are not taken with weights of {quantized(inputs[1])}.</source>
      <translation>不接受 {quantized(inputs[0])} 的激活值搭配 {quantized(inputs[1])} 的权重。</translation>
    </message>
    <message>
      <source>Add a state that the body passes through.</source>
      <translation>请添加一个由循环体原样传递的状态。</translation>
    </message>
    <message>
      <source>Add an Output</source>
      <translation>添加输出</translation>
    </message>
    <message>
      <source>Add it in a node of its own.</source>
      <translation>请用单独的节点来加。</translation>
    </message>
    <message>
      <source>Add the bias with an ADD.</source>
      <translation>请用 ADD 加上偏置。</translation>
    </message>
    <message>
      <source>Add the operators that ONNX Runtime defines</source>
      <translation>加入 ONNX Runtime 定义的算子</translation>
    </message>
    <message>
      <source>Add to the Outputs</source>
      <translation>添加到输出</translation>
    </message>
    <message>
      <source>After</source>
      <translation>更改后</translation>
    </message>
    <message>
      <source>Against the original: %1.</source>
      <translation>与原模型比对：%1。</translation>
    </message>
    <message>
      <source>All files (*)</source>
      <translation>所有文件 (*)</translation>
    </message>
    <message>
      <source>Along the graph, from the inputs to the outputs</source>
      <translation>沿计算图，从输入到输出</translation>
    </message>
    <message>
      <source>Also replace what this target does not run; a profile's path will do</source>
      <translation>同时替换此目标无法运行的部分；也可以是配置文件的路径</translation>
    </message>
    <message>
      <source>Also the operators that ONNX Runtime adds to this domain</source>
      <translation>同时显示 ONNX Runtime 在此域中添加的算子</translation>
    </message>
    <message>
      <source>Also write a report, as .txt, .md, .html, .pdf or .json; repeatable</source>
      <translation>同时写出报告，格式为 .txt、.md、.html、.pdf 或 .json；可重复指定</translation>
    </message>
    <message>
      <source>Also write the node at fault as a small model, with its real inputs</source>
      <translation>同时将出错的节点连同其真实输入写成一个小模型</translation>
    </message>
    <message>
      <source>An Add after the scaled product is taken for its bias, which has to be a constant row.</source>
      <translation>缩放后的乘积之后的 Add 会被当作偏置，而偏置必须是一行常量。</translation>
    </message>
    <message>
      <source>An argument is missing, so this is not valid Python.</source>
      <translation>缺少参数，这不是有效的 Python 代码。</translation>
    </message>
    <message>
      <source>An earlier JSON report: fail only on new problems or more partitions</source>
      <translation>此前的 JSON 报告：仅在出现新问题或分区增多时失败</translation>
    </message>
    <message>
      <source>An edit that should have kept the model's meaning has not: %1.</source>
      <translation>一项本应保持模型语义的编辑改变了语义：%1。</translation>
    </message>
    <message>
      <source>An entry of the checkpoint's index is damaged.</source>
      <translation>检查点索引中的某一项已损坏。</translation>
    </message>
    <message>
      <source>An error budget needs an output of real numbers that no node has chosen among. End the model before that choice, with %1.</source>
      <translation>误差预算需要一个未经任何节点筛选的实数输出。请用 %1 让模型在筛选之前结束。</translation>
    </message>
    <message>
      <source>An experimental operator as standard ones</source>
      <translation>将实验性算子改为标准算子</translation>
    </message>
    <message>
      <source>An input after the first is computed while the model runs; {target} needs an initializer.</source>
      <translation>第一个输入之后的某个输入是在模型运行时算出的；{target} 要求它是初始化器。</translation>
    </message>
    <message>
      <source>An input has scales for an axis that it lacks, or that has another size.</source>
      <translation>某个输入的缩放系数所对应的轴不存在，或尺寸不符。</translation>
    </message>
    <message>
      <source>An input of rank %1 needs API level 29.</source>
      <translation>%1 维的输入需要 API 级别 29。</translation>
    </message>
    <message>
      <source>An input of shape %1 cannot be stretched to %2.</source>
      <translation>形状为 %1 的输入无法扩展到 %2。</translation>
    </message>
    <message>
      <source>An input of shape %1 does not fit where %2 is needed.</source>
      <translation>此处需要 %2，形状为 %1 的输入与之不匹配。</translation>
    </message>
    <message>
      <source>An input of the model has a name that TensorFlow changes, after which {target} cannot find it.</source>
      <translation>模型某个输入的名称会被 TensorFlow 改写，之后 {target} 便找不到它。</translation>
    </message>
    <message>
      <source>An input of the model has no rank, which the CPU plug-in of {target} needs.</source>
      <translation>模型的某个输入没有维数，而 {target} 的 CPU 插件需要该维数。</translation>
    </message>
    <message>
      <source>An input of the model is float64, which QNN has only between two Casts, as float32.</source>
      <translation>模型的某个输入是 float64，而 QNN 只在两个 Cast 之间以 float32 处理它。</translation>
    </message>
    <message>
      <source>An input or output that it needs is omitted.</source>
      <translation>它所需的某个输入或输出被省略了。</translation>
    </message>
    <message>
      <source>An int64 input of the model is taken only along its last axis.</source>
      <translation>模型的 int64 输入只能沿最后一个轴处理。</translation>
    </message>
    <message>
      <source>An int64 input of the model with 5 axes does not compile.</source>
      <translation>模型的 5 维 int64 输入无法编译。</translation>
    </message>
    <message>
      <source>An int64 output of the model can be cast only from 32-bit integers.</source>
      <translation>模型的 int64 输出只能由 32 位整数转换而来。</translation>
    </message>
    <message>
      <source>An int64 output of the model is gathered only from one of its inputs, and not by a scalar index.</source>
      <translation>模型的 int64 输出只能从模型的输入中收集，且不能使用标量索引。</translation>
    </message>
    <message>
      <source>An int64 output of the model with 5 axes does not compile.</source>
      <translation>模型的 5 维 int64 输出无法编译。</translation>
    </message>
    <message>
      <source>An integer product is taken only in the form that ONNX Runtime's dynamic quantizer writes: after DynamicQuantizeLinear, with constant weights, and before a Cast to float32 and a Mul by the scales.</source>
      <translation>整数乘积只有采用 ONNX Runtime 动态量化器写出的形式才被接受：位于 DynamicQuantizeLinear 之后，权重为常量，其后是转为 float32 的 Cast 和乘以缩放系数的 Mul。</translation>
    </message>
    <message>
      <source>An operand is a computed scalar, or has no shape.</source>
      <translation>某个操作数是计算得到的标量，或没有形状。</translation>
    </message>
    <message>
      <source>An operator as the body by which ONNX defines it</source>
      <translation>将算子展开为 ONNX 定义它所用的函数体</translation>
    </message>
    <message>
      <source>An output of the model is float64, which QNN has only between two Casts, as float32.</source>
      <translation>模型的某个输出是 float64，而 QNN 只在两个 Cast 之间以 float32 处理它。</translation>
    </message>
    <message>
      <source>Android's CPU kernel would unfold its windows into %1 (im2col) and fails from 2 GiB on, so it runs only where a driver takes it.</source>
      <translation>Android 的 CPU 内核会把它的窗口展开成 %1（im2col），达到 2 GiB 即失败，因此它只能在有驱动接手的设备上运行。</translation>
    </message>
    <message>
      <source>Another node is named `%1` already.</source>
      <translation>已有另一个节点名为 `%1`。</translation>
    </message>
    <message>
      <source>Another value is named `%1` already.</source>
      <translation>已有另一个值名为 `%1`。</translation>
    </message>
    <message>
      <source>Apply RotaryEmbedding in nodes of its own.</source>
      <translation>请用单独的 RotaryEmbedding 节点。</translation>
    </message>
    <message>
      <source>Apply the Rule</source>
      <translation>应用规则</translation>
    </message>
    <message>
      <source>Apply the Rule for %1</source>
      <translation>应用针对 %1 的规则</translation>
    </message>
    <message>
      <source>Argument %1 is `%2` or `%3`, depending on the version that this was written for. Use the keywords of `%4`.</source>
      <translation>第 %1 个参数是 `%2` 还是 `%3`，取决于代码所针对的版本。请使用 `%4` 的关键字参数。</translation>
    </message>
    <message>
      <source>Arguments</source>
      <translation>参数</translation>
    </message>
    <message>
      <source>Arithmetic around Erf or Tanh as Gelu</source>
      <translation>把围绕 Erf 或 Tanh 的算术运算合并为 Gelu</translation>
    </message>
    <message>
      <source>Arithmetic on many axes as the same on at most four</source>
      <translation>把多轴上的运算改写为至多四个轴上的相同运算</translation>
    </message>
    <message>
      <source>Arm's Vela compiler</source>
      <translation>Arm 的 Vela 编译器</translation>
    </message>
    <message>
      <source>Arm's Vela, Apache-2.0</source>
      <translation>Arm 的 Vela，Apache-2.0</translation>
    </message>
    <message>
      <source>As LiteRT's `%1`: %2</source>
      <translation>作为 LiteRT 的 `%1`：%2</translation>
    </message>
    <message>
      <source>As it was opened</source>
      <translation>打开时的状态</translation>
    </message>
    <message>
      <source>As the &amp;System</source>
      <translation>跟随系统(&amp;S)</translation>
    </message>
    <message>
      <source>As the ONNX operator `%1`: %2</source>
      <translation>作为 ONNX 算子 `%1`：%2</translation>
    </message>
    <message>
      <source>As the file declares it; it could not be inferred.</source>
      <translation>按文件的声明；无法推断。</translation>
    </message>
    <message>
      <source>Ascend/pytorch at ffbec8a589b8, Supported ONNX Operators.md; not the current product</source>
      <translation>Ascend/pytorch（ffbec8a589b8）的 Supported ONNX Operators.md；并非当前产品</translation>
    </message>
    <message>
      <source>Asin is taken only in a quantized unit.</source>
      <translation>Asin 只有在量化单元中才被接受。</translation>
    </message>
    <message>
      <source>Ask the R&amp;untime</source>
      <translation>询问运行时(&amp;U)</translation>
    </message>
    <message>
      <source>Asking %1</source>
      <translation>正在询问 %1</translation>
    </message>
    <message>
      <source>Asking about each kind of node</source>
      <translation>正在逐类询问节点</translation>
    </message>
    <message>
      <source>At API level %1 an average of more than %2 channels is rounded at its input's scale before it takes its own.</source>
      <translation>在 API 级别 %1，超过 %2 个通道的平均值先按输入的缩放系数舍入，再换成自己的缩放系数。</translation>
    </message>
    <message>
      <source>At a batch of %1, %2 `%3` does not fit: %4</source>
      <translation>批大小为 %1 时，%2 `%3` 不匹配：%4</translation>
    </message>
    <message>
      <source>At a batch of %1, `%2` would be %3 and not %4.</source>
      <translation>批大小为 %1 时，`%2` 将是 %3 而不是 %4。</translation>
    </message>
    <message>
      <source>At:</source>
      <translation>位置：</translation>
    </message>
    <message>
      <source>Attributes</source>
      <translation>属性</translation>
    </message>
    <message>
      <source>Attributes of %1 “%2”</source>
      <translation>%1“%2”的属性</translation>
    </message>
    <message>
      <source>Attributes…</source>
      <translation>属性…</translation>
    </message>
    <message>
      <source>Axis</source>
      <translation>轴</translation>
    </message>
    <message>
      <source>Axis %1</source>
      <translation>轴 %1</translation>
    </message>
    <message>
      <source>Base and exponent are both `{type(X)}`; {target} raises integers only to a power of another type.</source>
      <translation>底数和指数都是 `{type(X)}`；{target} 只能对整数求另一种类型的幂。</translation>
    </message>
    <message>
      <source>Batch</source>
      <translation>批大小</translation>
    </message>
    <message>
      <source>BatchNormalization as Mul and Add</source>
      <translation>将 BatchNormalization 改写为 Mul 和 Add</translation>
    </message>
    <message>
      <source>Batch…</source>
      <translation>批大小…</translation>
    </message>
    <message>
      <source>Before</source>
      <translation>更改前</translation>
    </message>
    <message>
      <source>Before 1.19 its Python package has no library to ask, so unpack `%1` from ONNX Runtime's releases.</source>
      <translation>1.19 之前的 Python 包不含可供询问的库，请解压 ONNX Runtime 发行版中的 `%1`。</translation>
    </message>
    <message>
      <source>Before opset 19, the cells that `ceil_mode` adds count in the average, as in ONNX Runtime; PyTorch leaves them out.</source>
      <translation>在算子集 19 之前，`ceil_mode` 增加的单元会计入平均值，与 ONNX Runtime 一致；PyTorch 则不计入。</translation>
    </message>
    <message>
      <source>Before: %1
After: %2</source>
      <translation>更改前：%1
更改后：%2</translation>
    </message>
    <message>
      <source>Below API level 28 only `constant` padding, without cropping.</source>
      <translation>API 级别低于 28 时，仅支持 `constant` 填充，且不能裁剪。</translation>
    </message>
    <message>
      <source>Below API level 29 a root or a quotient is taken by normalization, which holds for magnitudes from 1e-16 to 1e19.</source>
      <translation>API 级别低于 29 时，开方和除法借助归一化求得，适用于 1e-16 到 1e19 的量级。</translation>
    </message>
    <message>
      <source>Below API level 29 only against zero.</source>
      <translation>API 级别低于 29 时，只能与零比较。</translation>
    </message>
    <message>
      <source>Below API level 29 only over the height and width.</source>
      <translation>API 级别低于 29 时，只能沿高和宽进行。</translation>
    </message>
    <message>
      <source>Below API level 29 the exponent is -1, -0.5, 0.5, 1, 2, 3 or 4.</source>
      <translation>API 级别低于 29 时，指数须为 -1、-0.5、0.5、1、2、3 或 4。</translation>
    </message>
    <message>
      <source>Below API level 29 the exponential is a power of a ratio of two sigmoids, within 5e-5.</source>
      <translation>在 API 级别 29 以下，指数函数用两个 sigmoid 之比的幂来计算，误差在 5e-5 以内。</translation>
    </message>
    <message>
      <source>Below API level 29 the range starts at zero or is centred on it.</source>
      <translation>API 级别低于 29 时，范围须从零开始或以零为中心。</translation>
    </message>
    <message>
      <source>Below API level 29, the output scale %1 must exceed the product of the input scales, %2.</source>
      <translation>API 级别低于 29 时，输出的缩放系数 %1 必须大于各输入缩放系数之积 %2。</translation>
    </message>
    <message>
      <source>Both branches always run.</source>
      <translation>两个分支总是都会执行。</translation>
    </message>
    <message>
      <source>Both branches must give the same sizes.</source>
      <translation>两个分支必须给出相同的尺寸。</translation>
    </message>
    <message>
      <source>Both inputs are the same tensor, which {target} takes only for ADD and MUL.</source>
      <translation>两个输入是同一个张量，{target} 只对 ADD 和 MUL 接受这种情况。</translation>
    </message>
    <message>
      <source>Brackets are nested more than %1 deep.</source>
      <translation>括号的嵌套超过 %1 层。</translation>
    </message>
    <message>
      <source>Brackets on line %1 are nested more than %2 deep.</source>
      <translation>第 %1 行的括号嵌套超过 %2 层。</translation>
    </message>
    <message>
      <source>Build `shape` with a fixed length.</source>
      <translation>请以固定长度构造 `shape`。</translation>
    </message>
    <message>
      <source>By operator</source>
      <translation>按算子</translation>
    </message>
    <message>
      <source>By the profile, the model would not pass.</source>
      <translation>按配置文件，该模型不能通过。</translation>
    </message>
    <message>
      <source>By the profile, the model would pass.</source>
      <translation>按配置文件，该模型可以通过。</translation>
    </message>
    <message>
      <source>Bypass “%1”</source>
      <translation>绕过“%1”</translation>
    </message>
    <message>
      <source>Bytes</source>
      <translation>字节数</translation>
    </message>
    <message>
      <source>C&amp;hannels:</source>
      <translation>通道(&amp;H)：</translation>
    </message>
    <message>
      <source>Cache per token</source>
      <translation>每个词元的缓存</translation>
    </message>
    <message>
      <source>Calibrating</source>
      <translation>正在校准</translation>
    </message>
    <message>
      <source>Calls and subgraphs are nested more than %1 deep.</source>
      <translation>调用和子图的嵌套超过 %1 层。</translation>
    </message>
    <message>
      <source>Cannot keep the values of a run in %1: %2</source>
      <translation>无法将运行得到的值存入 %1：%2</translation>
    </message>
    <message>
      <source>Cannot make a temporary folder: %1</source>
      <translation>无法创建临时文件夹：%1</translation>
    </message>
    <message>
      <source>Cannot open %1. %2</source>
      <translation>无法打开 %1。%2</translation>
    </message>
    <message>
      <source>Cannot open %1. Its weights are said to be in `%2`, but a link leads from there out of the model's folder, to %3. If that file holds the weights, copy it to the link's place.</source>
      <translation>无法打开 %1。模型声明其权重在 `%2` 中，但那里的链接指向模型所在文件夹之外的 %3。如果该文件确实存放着权重，请把它复制到链接所在的位置。</translation>
    </message>
    <message>
      <source>Cannot read %1: %2</source>
      <translation>无法读取 %1：%2</translation>
    </message>
    <message>
      <source>Cannot read %1: %2.</source>
      <translation>无法读取 %1：%2。</translation>
    </message>
    <message>
      <source>Cannot read the baseline %1: %2</source>
      <translation>无法读取基线 %1：%2</translation>
    </message>
    <message>
      <source>Cannot read the picture %1: %2</source>
      <translation>无法读取图片 %1：%2</translation>
    </message>
    <message>
      <source>Cannot run %1 on %2: %3.</source>
      <translation>无法用 %2 运行 %1：%3。</translation>
    </message>
    <message>
      <source>Cannot run %1: %2.</source>
      <translation>无法运行 %1：%2。</translation>
    </message>
    <message>
      <source>Cannot upgrade %1: %2</source>
      <translation>无法升级 %1：%2</translation>
    </message>
    <message>
      <source>Cannot use %1: %2.</source>
      <translation>无法使用 %1：%2。</translation>
    </message>
    <message>
      <source>Cannot write %1: %2</source>
      <translation>无法写入 %1：%2</translation>
    </message>
    <message>
      <source>Cannot write %1: a model with a data file does not go into a pipe or device.</source>
      <translation>无法写入 %1：带数据文件的模型不能写入管道或设备。</translation>
    </message>
    <message>
      <source>Cannot write %1: it exists with other content, and may have been edited. Choose another place, or give --overwrite.</source>
      <translation>无法写入 %1：它已存在且内容不同，可能被编辑过。请选择其他位置，或指定 --overwrite。</translation>
    </message>
    <message>
      <source>Cannot write %1: it has changed since it was opened. Open it again.</source>
      <translation>无法写入 %1：它在打开之后已被更改。请重新打开。</translation>
    </message>
    <message>
      <source>Cannot write %1: it holds the weights of %2.</source>
      <translation>无法写入 %1：它存放着 %2 的权重。</translation>
    </message>
    <message>
      <source>Cannot write %1: it is a file of the input.</source>
      <translation>无法写入 %1：它是输入中的文件。</translation>
    </message>
    <message>
      <source>Cannot write %1: it is a file of the model itself.</source>
      <translation>无法写入 %1：它是模型自身的文件。</translation>
    </message>
    <message>
      <source>Cannot write %1: it is a link to %2, whose ending names another format than %3.</source>
      <translation>无法写入 %1：它是指向 %2 的链接，而后者的扩展名表示的格式不是 %3。</translation>
    </message>
    <message>
      <source>Cannot write %1: it overlaps the input. Choose another place, or give --in-place.</source>
      <translation>无法写入 %1：它与输入重叠。请另选位置，或使用 --in-place。</translation>
    </message>
    <message>
      <source>Cannot write %1: its ending names another format than %2. Choose another name.</source>
      <translation>无法写入 %1：它的扩展名表示的格式不是 %2。请换一个名称。</translation>
    </message>
    <message>
      <source>Cannot write both the result and the report to %1.</source>
      <translation>不能将结果和报告都写入 %1。</translation>
    </message>
    <message>
      <source>Cannot write to standard output: %1</source>
      <translation>无法写入标准输出：%1</translation>
    </message>
    <message>
      <source>Cannot write two results to %1.</source>
      <translation>无法把两个结果都写入 %1。</translation>
    </message>
    <message>
      <source>Captures</source>
      <translation>捕获自</translation>
    </message>
    <message>
      <source>Carried values keep their sizes, and collected ones need a fixed count.</source>
      <translation>循环传递的值须保持尺寸不变，收集的值须有固定的个数。</translation>
    </message>
    <message>
      <source>Carry the joined tensor in place of the sequence.</source>
      <translation>请传递拼接后的张量，而不是序列。</translation>
    </message>
    <message>
      <source>Cast `indices` and `depth` to `int64`.</source>
      <translation>请将 `indices` 和 `depth` 转换为 `int64`。</translation>
    </message>
    <message>
      <source>Cast around the node so that %1.</source>
      <translation>请在节点前后添加 Cast，使 %1。</translation>
    </message>
    <message>
      <source>Cast around the node, or export the model with a type that the target takes.</source>
      <translation>请在节点前后添加 Cast，或以目标接受的类型导出模型。</translation>
    </message>
    <message>
      <source>Cast by way of int32 or float32.</source>
      <translation>请经由 int32 或 float32 转换。</translation>
    </message>
    <message>
      <source>Cast the exponent to `float32`.</source>
      <translation>请将指数转换为 `float32`。</translation>
    </message>
    <message>
      <source>Cast the exponent to the type of the base.</source>
      <translation>请把指数转换为底数的类型。</translation>
    </message>
    <message>
      <source>Cast to the declared type where the readers need that one</source>
      <translation>在后续节点需要时，转换为声明的类型</translation>
    </message>
    <message>
      <source>Chain Einsum nodes of at most two inputs each.</source>
      <translation>请改为串联多个各至多有两个输入的 Einsum 节点。</translation>
    </message>
    <message>
      <source>Chain nodes of two inputs each.</source>
      <translation>请改为串联多个各有两个输入的节点。</translation>
    </message>
    <message>
      <source>Change</source>
      <translation>更改</translation>
    </message>
    <message>
      <source>Change %1 of “%2”</source>
      <translation>更改“%2”的 %1</translation>
    </message>
    <message>
      <source>Change A&amp;ttributes…</source>
      <translation>更改属性(&amp;T)…</translation>
    </message>
    <message>
      <source>Change the Metadata</source>
      <translation>更改元数据</translation>
    </message>
    <message>
      <source>Change the Opset</source>
      <translation>更改算子集</translation>
    </message>
    <message>
      <source>Change the Shape of “%1”</source>
      <translation>更改“%1”的形状</translation>
    </message>
    <message>
      <source>Change the model so that %1.</source>
      <translation>请修改模型，使 %1。</translation>
    </message>
    <message>
      <source>Changes</source>
      <translation>更改</translation>
    </message>
    <message>
      <source>Changes made: %1.</source>
      <translation>已做的更改：%1。</translation>
    </message>
    <message>
      <source>Changes made: %1. Left for a person: %2.</source>
      <translation>已更改 %1 处，%2 处需人工处理。</translation>
    </message>
    <message>
      <source>Changes to %1</source>
      <translation>对 %1 的更改</translation>
    </message>
    <message>
      <source>Changes to the float model</source>
      <translation>对浮点模型的更改</translation>
    </message>
    <message>
      <source>Changes to the script</source>
      <translation>对脚本的更改</translation>
    </message>
    <message>
      <source>Channels last</source>
      <translation>通道在后</translation>
    </message>
    <message>
      <source>Check that a .tflite or .daq file computes what a model computes</source>
      <translation>验证 .tflite 或 .daq 文件的计算结果是否与模型一致</translation>
    </message>
    <message>
      <source>Check that the data is prepared as in training, or give an error budget.</source>
      <translation>请确认数据的预处理与训练时一致，或指定误差预算。</translation>
    </message>
    <message>
      <source>Check that the data is prepared as in training.</source>
      <translation>请确认数据的预处理与训练时一致。</translation>
    </message>
    <message>
      <source>Checking</source>
      <translation>正在验证</translation>
    </message>
    <message>
      <source>Checking the batch</source>
      <translation>正在验证批大小</translation>
    </message>
    <message>
      <source>Checking the file</source>
      <translation>正在验证文件</translation>
    </message>
    <message>
      <source>Choose a cell to read its limits and its schema.</source>
      <translation>选择单元格即可查看其限制和算子定义。</translation>
    </message>
    <message>
      <source>Choose the &amp;Target…</source>
      <translation>选择目标(&amp;T)…</translation>
    </message>
    <message>
      <source>Choose the Outputs…</source>
      <translation>选择输出…</translation>
    </message>
    <message>
      <source>Choose the target %1.</source>
      <translation>请选择目标 %1。</translation>
    </message>
    <message>
      <source>Clip as Max and Min</source>
      <translation>将 Clip 改写为 Max 和 Min</translation>
    </message>
    <message>
      <source>Co&amp;mpare…</source>
      <translation>比较(&amp;M)…</translation>
    </message>
    <message>
      <source>Collect the values in a loop-carried tensor.</source>
      <translation>请将这些值收集到循环携带的张量中。</translation>
    </message>
    <message>
      <source>Colour by Time</source>
      <translation>按耗时着色</translation>
    </message>
    <message>
      <source>Column %1 of `%2`: expected %3.</source>
      <translation>`%2` 的第 %1 列：应为 %3。</translation>
    </message>
    <message>
      <source>Combine a Slice for each position of the window, or leave the node to the CPU.</source>
      <translation>请对窗口的每个位置各取一个 Slice 再合并，或将该节点留给 CPU。</translation>
    </message>
    <message>
      <source>Command Pa&amp;lette…</source>
      <translation>命令面板(&amp;L)…</translation>
    </message>
    <message>
      <source>Commands</source>
      <translation>命令</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>比较</translation>
    </message>
    <message>
      <source>Compare the two files in one tab.</source>
      <translation>在一个标签页中比较这两个文件。</translation>
    </message>
    <message>
      <source>Compare two models, and name the node at which they part</source>
      <translation>比较两个模型，并指出它们开始出现分歧的节点</translation>
    </message>
    <message>
      <source>Comparing</source>
      <translation>正在比较</translation>
    </message>
    <message>
      <source>Comparison</source>
      <translation>比较</translation>
    </message>
    <message>
      <source>Compute constants and shape arithmetic beforehand</source>
      <translation>预先计算常量和形状运算</translation>
    </message>
    <message>
      <source>Compute once what several nodes compute alike</source>
      <translation>多个节点的相同计算只做一次</translation>
    </message>
    <message>
      <source>Computing SHA-256</source>
      <translation>正在计算 SHA-256</translation>
    </message>
    <message>
      <source>Concat a constant to pad any other axis.</source>
      <translation>请用 Concat 拼接常量来填充其他轴。</translation>
    </message>
    <message>
      <source>Concat each item's batch index to `indices`, and set `batch_dims` to 0.</source>
      <translation>请用 Concat 将每一项的批次索引并入 `indices`，并将 `batch_dims` 设为 0。</translation>
    </message>
    <message>
      <source>Constant `indices`.</source>
      <translation>`indices` 须为常量。</translation>
    </message>
    <message>
      <source>Contrib operators</source>
      <translation>扩展算子</translation>
    </message>
    <message>
      <source>ConvTranspose as a convolution over an input spread with zeros</source>
      <translation>将 ConvTranspose 改写为对插零后的输入做卷积</translation>
    </message>
    <message>
      <source>Conversion Options…</source>
      <translation>转换选项…</translation>
    </message>
    <message>
      <source>Conversion of %1</source>
      <translation>%1 的转换</translation>
    </message>
    <message>
      <source>Convert &amp;As…</source>
      <translation>转换为(&amp;A)…</translation>
    </message>
    <message>
      <source>Convert As</source>
      <translation>转换为</translation>
    </message>
    <message>
      <source>Convert Files</source>
      <translation>转换文件</translation>
    </message>
    <message>
      <source>Convert Other &amp;Files…</source>
      <translation>转换其他文件(&amp;F)…</translation>
    </message>
    <message>
      <source>Convert Them to .%1</source>
      <translation>将它们转换为 .%1</translation>
    </message>
    <message>
      <source>Convert a &amp;quantized model to float</source>
      <translation>将量化模型转换为浮点(&amp;Q)</translation>
    </message>
    <message>
      <source>Convert a model to a .tflite or .daq file, and check that it computes the same</source>
      <translation>将模型转换为 .tflite 或 .daq 文件，并验证计算结果是否一致</translation>
    </message>
    <message>
      <source>Convert a quantized model to float weights and arithmetic</source>
      <translation>将量化模型转换为浮点权重和浮点运算</translation>
    </message>
    <message>
      <source>Convert as Float</source>
      <translation>按浮点转换</translation>
    </message>
    <message>
      <source>Convert the file's model again with a newer converter.</source>
      <translation>请用较新的转换器重新转换该文件的源模型。</translation>
    </message>
    <message>
      <source>Convert the file's model again.</source>
      <translation>请重新转换此文件的模型。</translation>
    </message>
    <message>
      <source>Convert the model to a newer opset.</source>
      <translation>请把模型转换到更新的算子集。</translation>
    </message>
    <message>
      <source>Convert the model to opset 13 or later, and leave the empty `scales` out.</source>
      <translation>请把模型转换到算子集 13 或更高版本，并去掉空的 `scales`。</translation>
    </message>
    <message>
      <source>Convert the model with dense weights.</source>
      <translation>请以稠密权重转换模型。</translation>
    </message>
    <message>
      <source>Convert the model with fixed input shapes.</source>
      <translation>请以固定的输入形状转换模型。</translation>
    </message>
    <message>
      <source>Convert the model with its weights inside the FlatBuffer.</source>
      <translation>转换模型时请将权重放在 FlatBuffer 内。</translation>
    </message>
    <message>
      <source>Convert the model without `SELECT_TF_OPS`, or link the Flex delegate into the app.</source>
      <translation>请在转换模型时不使用 `SELECT_TF_OPS`，或将 Flex 委托链接到应用中。</translation>
    </message>
    <message>
      <source>Convert to .%1</source>
      <translation>转换为 .%1</translation>
    </message>
    <message>
      <source>Convert with %1, which writes the model with float32 weights and arithmetic.</source>
      <translation>请用 %1 转换，以 float32 的权重和运算写出模型。</translation>
    </message>
    <message>
      <source>Converted to %1</source>
      <translation>已转换为 %1</translation>
    </message>
    <message>
      <source>Converts a model to daq, with the arguments of DNNLibrary's onnx2daq.</source>
      <translation>将模型转换为 daq，参数与 DNNLibrary 的 onnx2daq 相同。</translation>
    </message>
    <message>
      <source>Convolve with a stride of 1, and take every n-th result with Slice.</source>
      <translation>请以步长 1 做卷积，再用 Slice 每隔 n 个取一个结果。</translation>
    </message>
    <message>
      <source>Convolve with strides of 1, and take every so many results with a Slice.</source>
      <translation>请以步长 1 进行卷积，再用 Slice 按间隔取结果。</translation>
    </message>
    <message>
      <source>Core ML adds 1e-4 to the input.</source>
      <translation>Core ML 会给输入加上 1e-4。</translation>
    </message>
    <message>
      <source>Correct declared types and sizes that are not the computed ones</source>
      <translation>更正与推算结果不符的声明类型和尺寸</translation>
    </message>
    <message>
      <source>Correct the declared types (%1).</source>
      <translation>请更正声明的类型（%1）。</translation>
    </message>
    <message>
      <source>Cosine</source>
      <translation>余弦相似度</translation>
    </message>
    <message>
      <source>Costs</source>
      <translation>开销</translation>
    </message>
    <message>
      <source>Costs are counted for a batch of 1.</source>
      <translation>开销按批大小为 1 计算。</translation>
    </message>
    <message>
      <source>Count</source>
      <translation>数量</translation>
    </message>
    <message>
      <source>Count the axis from the front.</source>
      <translation>请从前往后数轴。</translation>
    </message>
    <message>
      <source>Count the indices from the front.</source>
      <translation>请从开头起计算索引。</translation>
    </message>
    <message>
      <source>Credit</source>
      <translation>致谢</translation>
    </message>
    <message>
      <source>Crop with a Slice instead.</source>
      <translation>请改用 Slice 来裁剪。</translation>
    </message>
    <message>
      <source>Cubic resizing needs a constant scale for every axis that gives a whole size.</source>
      <translation>三次插值缩放要求每个轴都有常量缩放系数，且得到的尺寸为整数。</translation>
    </message>
    <message>
      <source>Cut Before It</source>
      <translation>在它之前截断</translation>
    </message>
    <message>
      <source>Cut Off the &amp;Post-Processing</source>
      <translation>截去后处理(&amp;P)</translation>
    </message>
    <message>
      <source>Cut Off the Post-Processing</source>
      <translation>截去后处理</translation>
    </message>
    <message>
      <source>Cut the model at an inner value (%1).</source>
      <translation>请在某个中间值处截断模型（%1）。</translation>
    </message>
    <message>
      <source>Cut the model before or after this node (%1, %2), and run that part elsewhere.</source>
      <translation>请在此节点之前或之后截断模型（%1、%2），并在别处运行该部分。</translation>
    </message>
    <message>
      <source>Cut the model before that node (%1), and compute the rest outside.</source>
      <translation>请在该节点之前截断模型（%1），并在模型之外计算其余部分。</translation>
    </message>
    <message>
      <source>Cut the model before this node (%1) and do the rest in the app.</source>
      <translation>请在此节点之前截断模型（%1），并在应用中完成其余部分。</translation>
    </message>
    <message>
      <source>Cut the model into parts (%1, %2) and convert each.</source>
      <translation>请将模型截成几段（%1、%2）分别转换。</translation>
    </message>
    <message>
      <source>Cut the model there (%1, %2), or export it with that size fixed.</source>
      <translation>请在该处截断模型（%1、%2），或在导出时固定该尺寸。</translation>
    </message>
    <message>
      <source>Cut the model where it turns to float32 (%1, %2) and do this part in the app.</source>
      <translation>请在模型转为 float32 的位置截断（%1、%2），并在应用中完成这一部分。</translation>
    </message>
    <message>
      <source>DNNLibrary's Java binding feeds one input and returns only the first output, so load this file from C++. Inputs: %1. Outputs: %2.</source>
      <translation>DNNLibrary 的 Java 绑定只能传入一个输入，且只返回第一个输出，因此请从 C++ 加载此文件。输入：%1。输出：%2。</translation>
    </message>
    <message>
      <source>Data</source>
      <translation>数据</translation>
    </message>
    <message>
      <source>Data in</source>
      <translation>输入数据量</translation>
    </message>
    <message>
      <source>Data out</source>
      <translation>输出数据量</translation>
    </message>
    <message>
      <source>Date</source>
      <translation>日期</translation>
    </message>
    <message>
      <source>De&amp;viation:</source>
      <translation>标准差(&amp;V)：</translation>
    </message>
    <message>
      <source>Declare the shape in the file, or convert the model to opset 16 or later.</source>
      <translation>请在文件中声明该形状，或把模型转换到算子集 16 或更高版本。</translation>
    </message>
    <message>
      <source>Declare the shape in the file.</source>
      <translation>请在文件中声明该形状。</translation>
    </message>
    <message>
      <source>Declare the shapes of its outputs in the file, or cut the model there (%1, %2).</source>
      <translation>请在文件中声明它的输出形状，或在该处截断模型（%1、%2）。</translation>
    </message>
    <message>
      <source>Declared</source>
      <translation>声明为</translation>
    </message>
    <message>
      <source>Delete %1 Nodes</source>
      <translation>删除 %1 个节点</translation>
    </message>
    <message>
      <source>Delete “%1”</source>
      <translation>删除“%1”</translation>
    </message>
    <message>
      <source>Depth</source>
      <translation>深度</translation>
    </message>
    <message>
      <source>DepthToSpace in its other mode, or it and SpaceToDepth as transposes</source>
      <translation>将 DepthToSpace 改为另一种模式，或将它和 SpaceToDepth 改写为转置</translation>
    </message>
    <message>
      <source>Description</source>
      <translation>说明</translation>
    </message>
    <message>
      <source>Differences from the profile</source>
      <translation>与配置文件的差异</translation>
    </message>
    <message>
      <source>Divided by last: one number, or one for each channel.</source>
      <translation>最后除以此值：一个数，或每个通道一个数。</translation>
    </message>
    <message>
      <source>Do not run the result against the model</source>
      <translation>不运行转换结果与模型作比对</translation>
    </message>
    <message>
      <source>Documentation</source>
      <translation>文档</translation>
    </message>
    <message>
      <source>Domain</source>
      <translation>域</translation>
    </message>
    <message>
      <source>Double-click to go inside.</source>
      <translation>双击可进入。</translation>
    </message>
    <message>
      <source>Double-click to open or close it.</source>
      <translation>双击可展开或收起。</translation>
    </message>
    <message>
      <source>Draw every node, with no groups or frames</source>
      <translation>绘制所有节点，不分组也不加框</translation>
    </message>
    <message>
      <source>Draw the graph, coloured by what a target makes of each node</source>
      <translation>绘制计算图，按各节点在目标上的判定着色</translation>
    </message>
    <message>
      <source>Drawn by Opscope</source>
      <translation>由 Opscope 绘制</translation>
    </message>
    <message>
      <source>Drop an Expand whose reader broadcasts anyway</source>
      <translation>删除其后节点本就会广播的 Expand</translation>
    </message>
    <message>
      <source>Drop the empty name from the end of the inputs.</source>
      <translation>请去掉输入列表末尾的空名称。</translation>
    </message>
    <message>
      <source>Drop the nodes and weights that no output needs</source>
      <translation>删除所有输出都不需要的节点和权重</translation>
    </message>
    <message>
      <source>Drop the nodes that give their input unchanged</source>
      <translation>删除原样输出其输入的节点</translation>
    </message>
    <message>
      <source>Each batch item of the input %1 must hold one row of the weight %2.</source>
      <translation>输入 %1 的每个样本必须与权重 %2 的一行等长。</translation>
    </message>
    <message>
      <source>Each of its %1 matrix products takes layers of its own, and the limit is %2.</source>
      <translation>其 %1 个矩阵乘积各需单独的层，上限为 %2。</translation>
    </message>
    <message>
      <source>Each of the %1 axes needs a start, an end and a stride other than 0.</source>
      <translation>%1 个轴中的每一个都需要起点、终点和非 0 的步长。</translation>
    </message>
    <message>
      <source>Each operator has versions of its own, bold where the model has them: ~ partial, × unsupported, – not defined.</source>
      <translation>每个算子有各自的版本，模型所用的以粗体显示：~ 部分支持，× 不支持，– 未定义。</translation>
    </message>
    <message>
      <source>Einsum as MatMul, transposes and sums</source>
      <translation>把 Einsum 改写为 MatMul、转置和求和</translation>
    </message>
    <message>
      <source>Elements</source>
      <translation>元素个数</translation>
    </message>
    <message>
      <source>End the Model Here</source>
      <translation>让模型在此结束</translation>
    </message>
    <message>
      <source>End the model before it, with %1, and leave the rest to the app.</source>
      <translation>请用 %1 让模型在它之前结束，其余部分交给应用。</translation>
    </message>
    <message>
      <source>Ends at</source>
      <translation>结束于</translation>
    </message>
    <message>
      <source>Equalizing</source>
      <translation>正在均衡</translation>
    </message>
    <message>
      <source>Erf is approximated, within 3e-6.</source>
      <translation>Erf 为近似计算，误差在 3e-6 以内。</translation>
    </message>
    <message>
      <source>Error</source>
      <translation>误差</translation>
    </message>
    <message>
      <source>Error budget</source>
      <translation>误差预算</translation>
    </message>
    <message>
      <source>Errors, as fractions of the largest value</source>
      <translation>误差（占最大值的比例）</translation>
    </message>
    <message>
      <source>Every axis is shrunk, but one must remain.</source>
      <translation>所有轴都被压缩，但必须保留一个。</translation>
    </message>
    <message>
      <source>Everything is computed from that, so nothing would be left of the model.</source>
      <translation>所有内容都由它计算得到，因此模型将不剩任何部分。</translation>
    </message>
    <message>
      <source>Evidence</source>
      <translation>依据</translation>
    </message>
    <message>
      <source>Example:</source>
      <translation>示例：</translation>
    </message>
    <message>
      <source>Exit status: 0 good, 1 a finding, 2 bad input or usage, 3 not checked.</source>
      <translation>退出状态：0 正常，1 发现问题，2 输入或用法有误，3 未验证。</translation>
    </message>
    <message>
      <source>Expanded from its function body, which depends on the node.</source>
      <translation>由函数体展开，具体取决于节点。</translation>
    </message>
    <message>
      <source>Expanded from its function body, within the limits of %1.</source>
      <translation>由函数体展开，受 %1 的限制。</translation>
    </message>
    <message>
      <source>Expected %1, and found `%2`.</source>
      <translation>应为%1，实际为 `%2`。</translation>
    </message>
    <message>
      <source>Expected %1, and found the end of the line.</source>
      <translation>应为%1，但已到行尾。</translation>
    </message>
    <message>
      <source>Expected %1.</source>
      <translation>应为%1。</translation>
    </message>
    <message>
      <source>Expected `int8`, `uint8`, `int16` or `uint16`, perhaps with `symmetric` and, for weights, `per-channel`.</source>
      <translation>应为 `int8`、`uint8`、`int16` 或 `uint16`，可附加 `symmetric`，权重还可附加 `per-channel`。</translation>
    </message>
    <message>
      <source>Export All Sc&amp;hemas…</source>
      <translation>导出所有算子定义(&amp;H)…</translation>
    </message>
    <message>
      <source>Export Changes…</source>
      <translation>导出更改…</translation>
    </message>
    <message>
      <source>Export Report</source>
      <translation>导出报告</translation>
    </message>
    <message>
      <source>Export Reproducer</source>
      <translation>导出复现模型</translation>
    </message>
    <message>
      <source>Export Schemas</source>
      <translation>导出算子定义</translation>
    </message>
    <message>
      <source>Export a Reproducer of the &amp;Difference…</source>
      <translation>导出差异的复现模型(&amp;D)…</translation>
    </message>
    <message>
      <source>Export as a Reproducer with &amp;Random Weights…</source>
      <translation>导出为使用随机权重的复现模型(&amp;R)…</translation>
    </message>
    <message>
      <source>Export as a Reproducer with Its &amp;Own Weights…</source>
      <translation>导出为使用原有权重的复现模型(&amp;O)…</translation>
    </message>
    <message>
      <source>Export or convert the model at opset %1.</source>
      <translation>请以算子集 %1 导出或转换模型。</translation>
    </message>
    <message>
      <source>Export or convert the model at opset 12.</source>
      <translation>请以算子集 12 导出或转换模型。</translation>
    </message>
    <message>
      <source>Export or convert the model at opset 19.</source>
      <translation>请以算子集 19 导出或转换模型。</translation>
    </message>
    <message>
      <source>Export or convert the model at opset 7 or later.</source>
      <translation>请以算子集 7 或更高版本导出或转换模型。</translation>
    </message>
    <message>
      <source>Export the Matrix</source>
      <translation>导出矩阵</translation>
    </message>
    <message>
      <source>Export the Report on All Targets</source>
      <translation>导出所有目标的报告</translation>
    </message>
    <message>
      <source>Export the axes as a constant.</source>
      <translation>请将这些轴导出为常量。</translation>
    </message>
    <message>
      <source>Export the model again with a newer exporter.</source>
      <translation>请用较新的导出工具重新导出模型。</translation>
    </message>
    <message>
      <source>Export the model at an older opset.</source>
      <translation>请以较低的算子集导出模型。</translation>
    </message>
    <message>
      <source>Export the model at opset 21 or later.</source>
      <translation>请以算子集 21 或更高版本导出模型。</translation>
    </message>
    <message>
      <source>Export the model for inference, so that the node lists only its first output.</source>
      <translation>请以推理模式导出模型，使该节点只列出第一个输出。</translation>
    </message>
    <message>
      <source>Export the model for inference, with any state as inputs and outputs.</source>
      <translation>请导出用于推理的模型，并将所有状态作为输入和输出。</translation>
    </message>
    <message>
      <source>Export the model for inference, without dropout, or turn that off, as in %1.</source>
      <translation>请导出用于推理、不含 dropout 的模型，或将其关闭，如 %1。</translation>
    </message>
    <message>
      <source>Export the model in evaluation mode.</source>
      <translation>请在评估模式下导出模型。</translation>
    </message>
    <message>
      <source>Export the model in float32.</source>
      <translation>请以 float32 导出模型。</translation>
    </message>
    <message>
      <source>Export the model with `sizes` in place of `scales`.</source>
      <translation>请导出以 `sizes` 代替 `scales` 的模型。</translation>
    </message>
    <message>
      <source>Export the model with a batch of 1, or a symbolic one.</source>
      <translation>请以批大小 1 或符号批大小导出模型。</translation>
    </message>
    <message>
      <source>Export the model with constant `%3`, or cut it here (%1, %2).</source>
      <translation>请导出 `%3` 为常量的模型，或在此处截断（%1、%2）。</translation>
    </message>
    <message>
      <source>Export the model with explicit `pads`.</source>
      <translation>请导出显式指定 `pads` 的模型。</translation>
    </message>
    <message>
      <source>Export the model with float32 inputs.</source>
      <translation>请以 float32 输入导出模型。</translation>
    </message>
    <message>
      <source>Export the model with linear interpolation.</source>
      <translation>请以线性插值导出模型。</translation>
    </message>
    <message>
      <source>Export the model with smaller `pads`.</source>
      <translation>请以更小的 `pads` 导出模型。</translation>
    </message>
    <message>
      <source>Export the model with standard operators, or cut it before this node (%1).</source>
      <translation>请用标准算子导出模型，或在此节点之前截断（%1）。</translation>
    </message>
    <message>
      <source>Export the model without antialiasing.</source>
      <translation>请导出不带抗锯齿的模型。</translation>
    </message>
    <message>
      <source>Export the model without control flow.</source>
      <translation>请导出不含控制流的模型。</translation>
    </message>
    <message>
      <source>Export the model without that output, or leave it out (%1).</source>
      <translation>请导出不含该输出的模型，或将其略去（%1）。</translation>
    </message>
    <message>
      <source>Export with `ceil_mode=False`, and pad the end of each axis to keep the size.</source>
      <translation>请以 `ceil_mode=False` 导出，并在每个轴的末尾填充以保持尺寸。</translation>
    </message>
    <message>
      <source>Export with `count_include_pad=False`, which changes nothing if the node does not pad.</source>
      <translation>请以 `count_include_pad=False` 导出；如果节点不做填充，结果不会改变。</translation>
    </message>
    <message>
      <source>Export with `mode='bilinear'` or `mode='nearest'`.</source>
      <translation>请以 `mode='bilinear'` 或 `mode='nearest'` 导出。</translation>
    </message>
    <message>
      <source>Export with `mode='bilinear'`.</source>
      <translation>请以 `mode='bilinear'` 导出。</translation>
    </message>
    <message>
      <source>Export with `return_indices=False`.</source>
      <translation>请以 `return_indices=False` 导出。</translation>
    </message>
    <message>
      <source>Export with separate `query`, `key` and `value`, and a cache of fixed length.</source>
      <translation>请以相互独立的 `query`、`key` 和 `value` 以及固定长度的缓存导出。</translation>
    </message>
    <message>
      <source>Export…</source>
      <translation>导出…</translation>
    </message>
    <message>
      <source>Feature maps</source>
      <translation>特征图</translation>
    </message>
    <message>
      <source>Fi&amp;x…</source>
      <translation>修复(&amp;X)…</translation>
    </message>
    <message>
      <source>File</source>
      <translation>文件</translation>
    </message>
    <message>
      <source>Files</source>
      <translation>文件</translation>
    </message>
    <message>
      <source>Filter</source>
      <translation>筛选</translation>
    </message>
    <message>
      <source>Filter the nodes</source>
      <translation>筛选节点</translation>
    </message>
    <message>
      <source>Filter the operators</source>
      <translation>筛选算子</translation>
    </message>
    <message>
      <source>Filter, such as op:Conv verdict:unsupported</source>
      <translation>筛选，如 op:Conv verdict:unsupported</translation>
    </message>
    <message>
      <source>Find &amp;Next</source>
      <translation>查找下一个(&amp;N)</translation>
    </message>
    <message>
      <source>Find &amp;Previous</source>
      <translation>查找上一个(&amp;P)</translation>
    </message>
    <message>
      <source>Find a command</source>
      <translation>查找命令</translation>
    </message>
    <message>
      <source>Finding groups</source>
      <translation>正在查找分组</translation>
    </message>
    <message>
      <source>Finding the layers that cost most</source>
      <translation>正在查找损失最大的层</translation>
    </message>
    <message>
      <source>First &amp;NaN</source>
      <translation>首个 NaN(&amp;N)</translation>
    </message>
    <message>
      <source>First in</source>
      <translation>首次出现于</translation>
    </message>
    <message>
      <source>Fix first</source>
      <translation>优先修复</translation>
    </message>
    <message>
      <source>Flatten the indices first.</source>
      <translation>请先将索引展平。</translation>
    </message>
    <message>
      <source>Flatten the last two axes before the Gather, and restore them after it.</source>
      <translation>请在 Gather 之前合并最后两个轴，之后再恢复。</translation>
    </message>
    <message>
      <source>Flatten, Squeeze and Unsqueeze as Reshape</source>
      <translation>将 Flatten、Squeeze 和 Unsqueeze 改写为 Reshape</translation>
    </message>
    <message>
      <source>Floats are gathered only with up to 4 axes.</source>
      <translation>浮点数只能在至多 4 维时收集。</translation>
    </message>
    <message>
      <source>Fold a Pad of zeros into the convolution after it</source>
      <translation>将补零的 Pad 并入其后面的卷积</translation>
    </message>
    <message>
      <source>Fold a batch norm into the convolution before it</source>
      <translation>将批归一化并入其前面的卷积</translation>
    </message>
    <message>
      <source>Fold the constants when converting.</source>
      <translation>请在转换时折叠常量。</translation>
    </message>
    <message>
      <source>Fold the constants with `fix`, or export it as an initializer.</source>
      <translation>请用 `fix` 折叠常量，或将其导出为初始化器。</translation>
    </message>
    <message>
      <source>Folded</source>
      <translation>已折叠</translation>
    </message>
    <message>
      <source>Folded away</source>
      <translation>已折叠</translation>
    </message>
    <message>
      <source>Folder</source>
      <translation>文件夹</translation>
    </message>
    <message>
      <source>Following the batch</source>
      <translation>正在追踪批维度</translation>
    </message>
    <message>
      <source>For pictures: cover, stretch, pad, none, the shorter side, or WIDTHxHEIGHT; cover unless given</source>
      <translation>用于图片：cover、stretch、pad、none、短边长度或 WIDTHxHEIGHT；默认为 cover</translation>
    </message>
    <message>
      <source>Forget a folder that was added; repeatable</source>
      <translation>移除已添加的文件夹；可重复</translation>
    </message>
    <message>
      <source>Format</source>
      <translation>格式</translation>
    </message>
    <message>
      <source>Found</source>
      <translation>发现的内容</translation>
    </message>
    <message>
      <source>Freeze the graph: restore its checkpoint in TensorFlow and save what `tf.compat.v1.graph_util.convert_variables_to_constants` returns. Or open a whole SavedModel, or a `.meta` file with its checkpoint beside it.</source>
      <translation>请冻结计算图：在 TensorFlow 中恢复其检查点，并保存 `tf.compat.v1.graph_util.convert_variables_to_constants` 的返回结果。也可以打开完整的 SavedModel，或旁边带有检查点的 `.meta` 文件。</translation>
    </message>
    <message>
      <source>From</source>
      <translation>来源</translation>
    </message>
    <message>
      <source>From %1 to %2: %3</source>
      <translation>从 %1 到 %2：%3</translation>
    </message>
    <message>
      <source>From opset 13, {target} sums over the first of the `axes` only.</source>
      <translation>从算子集 13 起，{target} 只对 `axes` 中的第一个轴求和。</translation>
    </message>
    <message>
      <source>From opset 18, prefer `num_outputs` to `split`: the provider reads it even where it is absent, and may crash.</source>
      <translation>从算子集 18 起，请使用 `num_outputs` 而非 `split`：即使它不存在，执行提供程序也会读取它，并可能崩溃。</translation>
    </message>
    <message>
      <source>From the %1 `%2` on, a size is decided while the model runs.</source>
      <translation>从 %1 `%2` 起，有尺寸要到模型运行时才能确定。</translation>
    </message>
    <message>
      <source>Function</source>
      <translation>函数</translation>
    </message>
    <message>
      <source>Functions</source>
      <translation>函数</translation>
    </message>
    <message>
      <source>Functions on line %1 are nested more than %2 deep.</source>
      <translation>第 %1 行的函数嵌套超过 %2 层。</translation>
    </message>
    <message>
      <source>Further causes not shown: %1. The CSV and JSON reports have every node.</source>
      <translation>另有 %1 个原因未显示。CSV 和 JSON 报告包含所有节点。</translation>
    </message>
    <message>
      <source>Further reasons not shown: %1.</source>
      <translation>另有 %1 个原因未显示。</translation>
    </message>
    <message>
      <source>Further reasons of this kind: %1.</source>
      <translation>其他同类原因：%1。</translation>
    </message>
    <message>
      <source>Further warnings about shapes and constants: %1.</source>
      <translation>另有 %1 条关于形状和常量的警告。</translation>
    </message>
    <message>
      <source>Fused</source>
      <translation>已融合</translation>
    </message>
    <message>
      <source>Fused into a neighbour</source>
      <translation>已融合到相邻节点</translation>
    </message>
    <message>
      <source>Gelu as arithmetic around Erf or Tanh</source>
      <translation>将 Gelu 改写为 Erf 或 Tanh 加算术运算</translation>
    </message>
    <message>
      <source>Gemm as a plain fully connected layer, or as MatMul and Add</source>
      <translation>将 Gemm 改写为普通全连接层，或 MatMul 和 Add</translation>
    </message>
    <message>
      <source>Generated inputs: %1.</source>
      <translation>生成的输入：%1。</translation>
    </message>
    <message>
      <source>Give --data: the ranges of the model's values are measured on samples like those that it will see.</source>
      <translation>请指定 --data：模型中各值的范围要用与实际输入相似的样本来测量。</translation>
    </message>
    <message>
      <source>Give --hold-out or --test-data, not both.</source>
      <translation>请指定 --hold-out 或 --test-data，不要同时指定。</translation>
    </message>
    <message>
      <source>Give -o, or --dry-run to see the changes without saving them.</source>
      <translation>请指定 -o，或用 --dry-run 只查看更改而不保存。</translation>
    </message>
    <message>
      <source>Give Sizes…</source>
      <translation>指定尺寸…</translation>
    </message>
    <message>
      <source>Give `%1` a name that is not empty.</source>
      <translation>请为 `%1` 指定非空的名称。</translation>
    </message>
    <message>
      <source>Give `axes`.</source>
      <translation>请给出 `axes`。</translation>
    </message>
    <message>
      <source>Give `constant_value` as an initializer, even if it is 0.</source>
      <translation>请以初始化器的形式给出 `constant_value`，即使它是 0。</translation>
    </message>
    <message>
      <source>Give `frame_length`.</source>
      <translation>请给出 `frame_length`。</translation>
    </message>
    <message>
      <source>Give `pads` by a Constant node, or convert the model to opset 10.</source>
      <translation>请通过 Constant 节点给出 `pads`，或将模型转换为算子集 10。</translation>
    </message>
    <message>
      <source>Give `pads` in place of `auto_pad`.</source>
      <translation>请用 `pads` 代替 `auto_pad`。</translation>
    </message>
    <message>
      <source>Give `pads` or `auto_pad`: with neither, the provider reads `pads` all the same, and may crash.</source>
      <translation>请给出 `pads` 或 `auto_pad`：两者都没有时，执行提供程序仍会读取 `pads`，并可能崩溃。</translation>
    </message>
    <message>
      <source>Give `sizes` in place of `scales`.</source>
      <translation>请用 `sizes` 代替 `scales`。</translation>
    </message>
    <message>
      <source>Give `slope` the shape [C, 1, 1], for an input of the shape [N, C, H, W].</source>
      <translation>请把 `slope` 的形状改为 [C, 1, 1]，对应形状为 [N, C, H, W] 的输入。</translation>
    </message>
    <message>
      <source>Give a 1-D node a height of 1 with Unsqueeze and Squeeze. Build a 3-D one from 2-D ones, or leave it to the CPU.</source>
      <translation>一维节点可用 Unsqueeze 和 Squeeze 添加大小为 1 的高度。三维节点可由二维节点组合而成，或留给 CPU。</translation>
    </message>
    <message>
      <source>Give a Value…</source>
      <translation>指定值…</translation>
    </message>
    <message>
      <source>Give a bias of zeros.</source>
      <translation>请给出全为零的偏置。</translation>
    </message>
    <message>
      <source>Give a scale for every axis, and leave out `axes`.</source>
      <translation>请为每个轴给出缩放系数，并去掉 `axes`。</translation>
    </message>
    <message>
      <source>Give a zero point of zeros.</source>
      <translation>请给出全为零的零点。</translation>
    </message>
    <message>
      <source>Give all inputs one type.</source>
      <translation>请让所有输入使用同一类型。</translation>
    </message>
    <message>
      <source>Give both operands rank 4.</source>
      <translation>请使两个操作数的维数都为 4。</translation>
    </message>
    <message>
      <source>Give both stacks the same shape.</source>
      <translation>请使两组堆叠矩阵的形状相同。</translation>
    </message>
    <message>
      <source>Give each a shape, with %1, and fix the model with it.</source>
      <translation>请通过 %1 为它们逐一指定形状，并据此修复模型。</translation>
    </message>
    <message>
      <source>Give each entry a key.</source>
      <translation>请为每个条目指定键。</translation>
    </message>
    <message>
      <source>Give either -o or --in-place, not both.</source>
      <translation>-o 和 --in-place 只能指定其一。</translation>
    </message>
    <message>
      <source>Give every output a tensor of its own, as with a RESHAPE.</source>
      <translation>请让每个输出都有自己的张量，例如使用 RESHAPE。</translation>
    </message>
    <message>
      <source>Give it a bias of zeros.</source>
      <translation>请为它添加全零的偏置。</translation>
    </message>
    <message>
      <source>Give its shape, as in %1, or a constant with %2.</source>
      <translation>请指定其形状，如 %1，或用 %2 指定常量。</translation>
    </message>
    <message>
      <source>Give one recorded file for each input and each output. Inputs: %1, with %2 recorded. Outputs: %3, with %4 recorded.</source>
      <translation>请为每个输入和输出各提供一个记录文件。输入有 %1 个，已记录 %2 个；输出有 %3 个，已记录 %4 个。</translation>
    </message>
    <message>
      <source>Give shapes that the model was exported for, or export it again.</source>
      <translation>请给出模型导出时所针对的形状，或重新导出模型。</translation>
    </message>
    <message>
      <source>Give that input its default value as an initializer, or take the empty name off the end of the list.</source>
      <translation>请以初始化器的形式给出该输入的默认值，或删去列表末尾的空名称。</translation>
    </message>
    <message>
      <source>Give that scalar the shape [1].</source>
      <translation>请将该标量的形状设为 [1]。</translation>
    </message>
    <message>
      <source>Give the index the shape [1], and Squeeze the result.</source>
      <translation>请把索引的形状改为 [1]，再对结果做 Squeeze。</translation>
    </message>
    <message>
      <source>Give the input a shape; its sizes may stay symbolic.</source>
      <translation>请为该输入指定形状；其尺寸可以保持为符号。</translation>
    </message>
    <message>
      <source>Give the inputs fixed shapes (%1), or cut the model where shapes begin to depend on data.</source>
      <translation>请为输入指定固定形状（%1），或在形状开始依赖数据的位置截断模型。</translation>
    </message>
    <message>
      <source>Give the inputs fixed shapes (%1).</source>
      <translation>请为输入指定固定形状（%1）。</translation>
    </message>
    <message>
      <source>Give the inputs their sizes (%1).</source>
      <translation>请为输入指定尺寸（%1）。</translation>
    </message>
    <message>
      <source>Give the int8 weights to the operator itself, or store them as float16.</source>
      <translation>请将 int8 权重直接交给该算子，或将权重存为 float16。</translation>
    </message>
    <message>
      <source>Give the loop a trip count `M`, or collect the values in a loop-carried tensor of fixed size.</source>
      <translation>请为循环指定循环次数 `M`，或将这些值收集到固定尺寸的循环携带张量中。</translation>
    </message>
    <message>
      <source>Give the mask as `attention_bias`.</source>
      <translation>请把掩码作为 `attention_bias` 给出。</translation>
    </message>
    <message>
      <source>Give the mask as floats to add.</source>
      <translation>请以待加的浮点数形式给出掩码。</translation>
    </message>
    <message>
      <source>Give the model a larger input (%1).</source>
      <translation>请为模型指定更大的输入（%1）。</translation>
    </message>
    <message>
      <source>Give the model a smaller input (%1).</source>
      <translation>请为模型指定更小的输入（%1）。</translation>
    </message>
    <message>
      <source>Give the model static input shapes.</source>
      <translation>请为模型指定静态输入形状。</translation>
    </message>
    <message>
      <source>Give the model's input the type that it is cast to, and remove the Cast.</source>
      <translation>请把模型的输入改为转换后的类型，并删去该 Cast。</translation>
    </message>
    <message>
      <source>Give the model's inputs fixed sizes, with `--input-shape` or when exporting.</source>
      <translation>请用 `--input-shape` 或在导出时为模型的输入指定固定尺寸。</translation>
    </message>
    <message>
      <source>Give the output the zero point of the input.</source>
      <translation>请让输出使用输入的零点。</translation>
    </message>
    <message>
      <source>Give the output's `sizes` instead of `scales`.</source>
      <translation>请给出输出的 `sizes`，而不是 `scales`。</translation>
    </message>
    <message>
      <source>Give the padding in `pads`.</source>
      <translation>请在 `pads` 中给出填充。</translation>
    </message>
    <message>
      <source>Give the query, the key and the value as three inputs.</source>
      <translation>请把 query、key 和 value 作为三个输入给出。</translation>
    </message>
    <message>
      <source>Give the result one to five axes: merge those that stay together in the nodes after it.</source>
      <translation>请让结果具有一到五个轴：合并在后续节点中始终相邻的轴。</translation>
    </message>
    <message>
      <source>Give the result the shape [1].</source>
      <translation>请将结果的形状设为 [1]。</translation>
    </message>
    <message>
      <source>Give the shape of `%1`, such as 1, 3, 224, 224.</source>
      <translation>请指定 `%1` 的形状，如 1, 3, 224, 224。</translation>
    </message>
    <message>
      <source>Give the size of each part in `split`.</source>
      <translation>请在 `split` 中给出每一部分的尺寸。</translation>
    </message>
    <message>
      <source>Give the sizes of the model's inputs, or start the model after what hides them.</source>
      <translation>请指定模型输入的尺寸，或让模型从导致尺寸未知的节点之后开始。</translation>
    </message>
    <message>
      <source>Give the value its final size before the loop, and write into it.</source>
      <translation>请在循环之前为该值分配最终尺寸，再向其中写入。</translation>
    </message>
    <message>
      <source>Give the window as a constant of floats.</source>
      <translation>请以浮点常量给出窗函数。</translation>
    </message>
    <message>
      <source>Give the zero point as an initializer, even if it is 0.</source>
      <translation>请以初始化器的形式给出零点，即使它是 0。</translation>
    </message>
    <message>
      <source>Give their sizes, with %1, and fix the model with them.</source>
      <translation>请通过 %1 指定它们的尺寸，并据此修复模型。</translation>
    </message>
    <message>
      <source>Gives %1</source>
      <translation>输出 %1</translation>
    </message>
    <message>
      <source>Go to %1</source>
      <translation>转到%1</translation>
    </message>
    <message>
      <source>Google's LiteRT, Apache-2.0</source>
      <translation>Google 的 LiteRT，Apache-2.0</translation>
    </message>
    <message>
      <source>Graph</source>
      <translation>计算图</translation>
    </message>
    <message>
      <source>HardSigmoid as arithmetic around ReLU6, or around Min and Max</source>
      <translation>将 HardSigmoid 改写为 ReLU6（或 Min 和 Max）加算术运算</translation>
    </message>
    <message>
      <source>HardSwish as its input times a hard sigmoid</source>
      <translation>将 HardSwish 改写为输入与 hard sigmoid 之积</translation>
    </message>
    <message>
      <source>Have the installed runtime answer in place of the profile; see `runtimes`</source>
      <translation>由已安装的运行时代替配置文件作答；参见 `runtimes`</translation>
    </message>
    <message>
      <source>Held back by other nodes</source>
      <translation>受其他节点牵连</translation>
    </message>
    <message>
      <source>Histogram of the values</source>
      <translation>数值直方图</translation>
    </message>
    <message>
      <source>History</source>
      <translation>历史记录</translation>
    </message>
    <message>
      <source>Holding out %1 samples leaves none of the %2 to calibrate on.</source>
      <translation>留出 %1 个样本后，%2 个样本中就没有可用于校准的了。</translation>
    </message>
    <message>
      <source>How long the runtime may take over a model; %1 unless given</source>
      <translation>运行时处理一个模型的最长时间；默认为 %1</translation>
    </message>
    <message>
      <source>How many dimensions this output has depends on sizes that are open, and an ONNX file must state it.</source>
      <translation>此输出的维数取决于未定的尺寸，而 ONNX 文件必须写明维数。</translation>
    </message>
    <message>
      <source>Huawei (BSD-3-Clause licence)</source>
      <translation>华为（BSD-3-Clause 许可证）</translation>
    </message>
    <message>
      <source>IR version %1</source>
      <translation>IR 版本 %1</translation>
    </message>
    <message>
      <source>Id</source>
      <translation>标识</translation>
    </message>
    <message>
      <source>If an input chooses this branch, give that input a value, with %1.</source>
      <translation>如果此分支由某个输入选择，请用 %1 为该输入指定一个值。</translation>
    </message>
    <message>
      <source>If an input decides it, give that a value, as in %1. Otherwise export the model with loops unrolled and constant conditions, such as `training=False`.</source>
      <translation>如果由某个输入决定，请为该输入指定值，如 %1。否则请导出循环已展开、条件为常量（如 `training=False`）的模型。</translation>
    </message>
    <message>
      <source>If it is dropout, turn it off with %1.</source>
      <translation>如果这是 dropout，请用 %1 将其关闭。</translation>
    </message>
    <message>
      <source>If that follows from an input of the model, give its shape, with %1.</source>
      <translation>如果该尺寸取决于模型的某个输入，请用 %1 给出它的形状。</translation>
    </message>
    <message>
      <source>If you give the runtime this operator yourself, list it in a profile of your own.</source>
      <translation>如果您自行向运行时提供此算子，请在自定义配置文件中列出它。</translation>
    </message>
    <message>
      <source>Import `%1` once the uses of this name are settled.</source>
      <translation>处理完此名称的各处用法后，请导入 `%1`。</translation>
    </message>
    <message>
      <source>In 1.0 the rows of this matrix are the labels, and in 0.x the predictions. Give the one for the rows first, without keywords.</source>
      <translation>该矩阵的行在 1.0 中对应标签，在 0.x 中对应预测。请把对应行的参数放在前面，且不用关键字。</translation>
    </message>
    <message>
      <source>In 1.0 this takes only `dtype=`, and returns an initializer. To get a tensor, call that with the shape.</source>
      <translation>在 1.0 中它只接受 `dtype=`，并返回初始化器。要得到张量，请以形状为参数调用该初始化器。</translation>
    </message>
    <message>
      <source>In A</source>
      <translation>A 中</translation>
    </message>
    <message>
      <source>In B</source>
      <translation>B 中</translation>
    </message>
    <message>
      <source>In LiteRT's operators it would give %1, and not %2.</source>
      <translation>改用 LiteRT 的算子后，它将给出 %1 而不是 %2。</translation>
    </message>
    <message>
      <source>In `%1`, `%2` stands where a number belongs.</source>
      <translation>在 `%1` 中，`%2` 所在的位置应为数字。</translation>
    </message>
    <message>
      <source>In `%1`, `slots` takes `inputs` or `outputs`.</source>
      <translation>在 `%1` 中，`slots` 只接受 `inputs` 或 `outputs`。</translation>
    </message>
    <message>
      <source>In `%1`, only a whole attribute, input or output can stand before `is`.</source>
      <translation>在 `%1` 中，`is` 之前只能是完整的属性、输入或输出。</translation>
    </message>
    <message>
      <source>In `%1`, only the types, shapes and number of a subgraph's values can be read.</source>
      <translation>在 `%1` 中，只能读取子图各值的类型、形状和个数。</translation>
    </message>
    <message>
      <source>In `%1`, the regular expression is faulty: %2.</source>
      <translation>`%1` 中的正则表达式有误：%2。</translation>
    </message>
    <message>
      <source>In `%1`, the set is too large.</source>
      <translation>`%1` 中的集合过大。</translation>
    </message>
    <message>
      <source>In all, %1 of the model's files are missing or damaged.</source>
      <translation>模型共有 %1 个文件缺失或损坏。</translation>
    </message>
    <message>
      <source>In all: %1</source>
      <translation>总计：%1</translation>
    </message>
    <message>
      <source>In float32, a value that lies halfway between two steps may be rounded to the other one.</source>
      <translation>在 float32 下，恰好位于两个量化级正中的值可能被舍入到另一级。</translation>
    </message>
    <message>
      <source>In half precision, its replacement could overflow where it does not.</source>
      <translation>在半精度下，替换后的节点可能在它不溢出之处溢出。</translation>
    </message>
    <message>
      <source>In the model</source>
      <translation>在模型中</translation>
    </message>
    <message>
      <source>In the shape of `%1`, put a whole number above 0 in place of `%2`.</source>
      <translation>请将 `%1` 的形状中的 `%2` 换成正整数。</translation>
    </message>
    <message>
      <source>In three dimensions, 16 bits are taken only for unsigned activations.</source>
      <translation>在三维卷积中，16 位只能用于无符号的激活值。</translation>
    </message>
    <message>
      <source>Inferring shapes</source>
      <translation>正在推断形状</translation>
    </message>
    <message>
      <source>Input</source>
      <translation>输入</translation>
    </message>
    <message>
      <source>Input `%1`: %2</source>
      <translation>输入 `%1`：%2</translation>
    </message>
    <message>
      <source>Inputs</source>
      <translation>输入</translation>
    </message>
    <message>
      <source>Inputs and outputs</source>
      <translation>输入和输出</translation>
    </message>
    <message>
      <source>Inputs and outputs of the file</source>
      <translation>文件的输入和输出</translation>
    </message>
    <message>
      <source>Inputs that are not constant</source>
      <translation>非常量的输入</translation>
    </message>
    <message>
      <source>Inputs that have a default count as constants in shapes and costs, and `convert` bakes them in: %1.</source>
      <translation>带默认值的输入在形状和开销中按常量计，`convert` 会将其固化：%1。</translation>
    </message>
    <message>
      <source>Inspects neural networks, judges them against a target, and converts them to LiteRT or daq.</source>
      <translation>查看神经网络，针对目标进行判定，并将其转换为 LiteRT 或 daq。</translation>
    </message>
    <message>
      <source>Install it with `%1`.</source>
      <translation>请用 `%1` 安装。</translation>
    </message>
    <message>
      <source>InstanceNormalization as means and arithmetic</source>
      <translation>将 InstanceNormalization 改写为均值和算术运算</translation>
    </message>
    <message>
      <source>Integers of 8 and 16 bits are transposed only where they are quantized values.</source>
      <translation>8 位和 16 位的整数只有作为量化值时才能转置。</translation>
    </message>
    <message>
      <source>Intel and the OpenVINO authors (Apache-2.0 licence)</source>
      <translation>Intel 及 OpenVINO 的作者（Apache-2.0 许可证）</translation>
    </message>
    <message>
      <source>It averages %1 quantized cells; Android's CPU kernel sums in 16 bits, which hold %2.</source>
      <translation>它对 %1 个量化单元求平均；Android 的 CPU 内核用 16 位求和，只能容纳 %2 个。</translation>
    </message>
    <message>
      <source>It begins like a LiteRT model, but it is damaged or cut short.</source>
      <translation>它的开头像是 LiteRT 模型，但已损坏或不完整。</translation>
    </message>
    <message>
      <source>It begins like a TensorFlow model, but it has no nodes. It may be cut short.</source>
      <translation>它的开头像 TensorFlow 模型，但没有节点，可能已被截断。</translation>
    </message>
    <message>
      <source>It begins like a TensorFlow model, but it is damaged.</source>
      <translation>它的开头像 TensorFlow 模型，但已损坏。</translation>
    </message>
    <message>
      <source>It begins like an .ort file, but it is damaged or cut short.</source>
      <translation>它的开头像 .ort 文件，但已损坏或被截断。</translation>
    </message>
    <message>
      <source>It begins like an ONNX model, but it has no graph. It may be cut short.</source>
      <translation>它的开头像 ONNX 模型，但没有计算图，可能已被截断。</translation>
    </message>
    <message>
      <source>It begins like an ONNX model, but it is damaged.</source>
      <translation>它的开头像 ONNX 模型，但已损坏。</translation>
    </message>
    <message>
      <source>It begins with nothing but zeros, like an unfinished download.</source>
      <translation>其开头全是零，像是未完成的下载。</translation>
    </message>
    <message>
      <source>It belongs to a loop, which has no translation to ONNX.</source>
      <translation>它属于循环，无法转译为 ONNX。</translation>
    </message>
    <message>
      <source>It belongs to the custom domain `%1`, which LiteRT does not know.</source>
      <translation>它属于自定义域 `%1`，LiteRT 不认识该域。</translation>
    </message>
    <message>
      <source>It belongs to the custom domain `%1`, which daq does not know.</source>
      <translation>它属于自定义域 `%1`，daq 无法识别。</translation>
    </message>
    <message>
      <source>It broadcasts a computed scalar.</source>
      <translation>它广播一个计算得到的标量。</translation>
    </message>
    <message>
      <source>It broadcasts an axis that it sums over, which MatMul cannot.</source>
      <translation>它对求和的轴做了广播，而 MatMul 做不到。</translation>
    </message>
    <message>
      <source>It calls a local function, and %1 reads none.</source>
      <translation>它调用了局部函数，而 %1 不读取局部函数。</translation>
    </message>
    <message>
      <source>It casts `%1` to `%2`; daq computes in float32.</source>
      <translation>它将 `%1` 转换为 `%2`，而 daq 以 float32 计算。</translation>
    </message>
    <message>
      <source>It changed while it was being read. Open it again.</source>
      <translation>它在读取过程中发生了变化。请重新打开。</translation>
    </message>
    <message>
      <source>It changes a variable, which has no translation to ONNX.</source>
      <translation>它会修改变量，无法转译为 ONNX。</translation>
    </message>
    <message>
      <source>It collects values over a number of rounds that is not fixed.</source>
      <translation>它在次数不固定的迭代中收集值。</translation>
    </message>
    <message>
      <source>It comes from the graph around this one.</source>
      <translation>它来自外层计算图。</translation>
    </message>
    <message>
      <source>It computes on a shape, which %1 prefers to do on the CPU.</source>
      <translation>它对形状做计算，%1 倾向于在 CPU 上完成这类计算。</translation>
    </message>
    <message>
      <source>It computes with floating-point numbers; {target} has only integers.</source>
      <translation>它使用浮点数计算，而 {target} 只支持整数。</translation>
    </message>
    <message>
      <source>It converts an input or output of the model, which the runtime does on the CPU by default.</source>
      <translation>它转换模型的输入或输出，运行时默认在 CPU 上完成这一步。</translation>
    </message>
    <message>
      <source>It could not be checked</source>
      <translation>无法检查</translation>
    </message>
    <message>
      <source>It could not be read or copied: %1.</source>
      <translation>无法读取或复制：%1。</translation>
    </message>
    <message>
      <source>It crops an axis of %1 without resizing it; runtimes disagree on the result.</source>
      <translation>它裁剪了长度为 %1 的轴却不改变其尺寸；各运行时的结果不一致。</translation>
    </message>
    <message>
      <source>It decides what to run while the model runs; daq has no control flow.</source>
      <translation>它在模型运行时才决定执行什么，而 daq 没有控制流。</translation>
    </message>
    <message>
      <source>It depends on a size that the model's inputs leave open; %1 needs static shapes.</source>
      <translation>它依赖于模型输入中未确定的尺寸；%1 需要静态形状。</translation>
    </message>
    <message>
      <source>It divides whole numbers by 0.</source>
      <translation>它将整数除以 0。</translation>
    </message>
    <message>
      <source>It draws random numbers, which has no translation to ONNX.</source>
      <translation>它会生成随机数，无法转译为 ONNX。</translation>
    </message>
    <message>
      <source>It has %1 inputs, but %2 takes at most %3 in %4.</source>
      <translation>它有 %1 个输入，但在 %4 中 %2 最多接受 %3 个。</translation>
    </message>
    <message>
      <source>It has %1 inputs, but needs at least %2.</source>
      <translation>它有 %1 个输入，但至少需要 %2 个。</translation>
    </message>
    <message>
      <source>It has %1 outputs, but %2 gives at most %3 in %4.</source>
      <translation>它有 %1 个输出，但在 %4 中 %2 最多给出 %3 个。</translation>
    </message>
    <message>
      <source>It has %1 outputs, but gives %2.</source>
      <translation>它有 %1 个输出，却给出 %2 个。</translation>
    </message>
    <message>
      <source>It has %1, but a TensorFlow graph holds less than 2 GiB.</source>
      <translation>其大小为 %1，但 TensorFlow 计算图必须小于 2 GiB。</translation>
    </message>
    <message>
      <source>It has %1, but an .ort file holds less than 2 GiB.</source>
      <translation>它的大小为 %1，但 .ort 文件必须小于 2 GiB。</translation>
    </message>
    <message>
      <source>It has %1, but an ONNX file holds less than 2 GiB. Export it with external data.</source>
      <translation>其大小为 %1，但 ONNX 文件必须小于 2 GiB。请以外部数据的方式导出。</translation>
    </message>
    <message>
      <source>It has %1, but the limit for a graph in text form is %2. Save it in binary form.</source>
      <translation>其大小为 %1，但文本形式的计算图上限为 %2。请以二进制形式保存。</translation>
    </message>
    <message>
      <source>It has `%1` steps and scales of shape %2; a quantized daq has 8-bit steps and one positive scale.</source>
      <translation>其量化值为 `%1`，缩放系数的形状为 %2；而量化的 daq 使用 8 位量化值和单个正的缩放系数。</translation>
    </message>
    <message>
      <source>It has `%1` steps; only integers of up to 16 bits can be computed in float32.</source>
      <translation>其量化值为 `%1`；只有不超过 16 位的整数才能用 float32 计算。</translation>
    </message>
    <message>
      <source>It has `Truncate`, and ONNX only rounds.</source>
      <translation>它设置了 `Truncate`，而 ONNX 只能舍入。</translation>
    </message>
    <message>
      <source>It has a scale for each channel, which needs opset 13.</source>
      <translation>它的每个通道各有一个缩放系数，这需要算子集 13。</translation>
    </message>
    <message>
      <source>It has a scan output but no trip count, from which {target} takes the length.</source>
      <translation>它有扫描输出却没有循环次数，而 {target} 要据此确定长度。</translation>
    </message>
    <message>
      <source>It has a scan output, on which {target} fails under TensorFlow 2.13.</source>
      <translation>它有扫描输出，在 TensorFlow 2.13 下 {target} 会因此失败。</translation>
    </message>
    <message>
      <source>It has a stride of 0, several ellipses, or more than 64 indices.</source>
      <translation>它含有为 0 的步长、多个省略号或超过 64 个索引。</translation>
    </message>
    <message>
      <source>It has an input or output that opset %1 does not define.</source>
      <translation>它有算子集 %1 未定义的输入或输出。</translation>
    </message>
    <message>
      <source>It has both `align_corners` and `half_pixel_centers`, which TensorFlow refuses.</source>
      <translation>它同时设置了 `align_corners` 和 `half_pixel_centers`，TensorFlow 不允许这样做。</translation>
    </message>
    <message>
      <source>It has both strides and dilations, which TensorFlow takes only in a depthwise 2-D convolution.</source>
      <translation>它同时具有步长和膨胀率，而 TensorFlow 只在二维深度卷积中接受这种组合。</translation>
    </message>
    <message>
      <source>It has more than %1 nodes, which is the limit.</source>
      <translation>其节点超过了 %1 个的上限。</translation>
    </message>
    <message>
      <source>It has more than %1 parts, which is the limit.</source>
      <translation>其组成部分超过了 %1 个的上限。</translation>
    </message>
    <message>
      <source>It has more than %1 values, which is the limit.</source>
      <translation>其中的值超过了 %1 个的上限。</translation>
    </message>
    <message>
      <source>It has no `kernel_shape`.</source>
      <translation>它没有 `kernel_shape`。</translation>
    </message>
    <message>
      <source>It has no elements, and LiteRT has no buffer for that.</source>
      <translation>它没有元素，LiteRT 没有与之对应的缓冲区。</translation>
    </message>
    <message>
      <source>It has no exact form for a cubic mode, antialiasing, cropping or a kept aspect ratio.</source>
      <translation>对于三次插值、抗锯齿、裁剪或保持宽高比，它没有精确的替换形式。</translation>
    </message>
    <message>
      <source>It has no exact form in standard operators for its `%1`.</source>
      <translation>就其 `%1` 而言，它没有用标准算子表示的精确形式。</translation>
    </message>
    <message>
      <source>It has no graph.</source>
      <translation>它没有计算图。</translation>
    </message>
    <message>
      <source>It has no inputs.</source>
      <translation>它没有输入。</translation>
    </message>
    <message>
      <source>It has no signature `%1`, but %2.</source>
      <translation>它没有签名 `%1`，只有 %2。</translation>
    </message>
    <message>
      <source>It has no signatures to choose from.</source>
      <translation>它没有可供选择的签名。</translation>
    </message>
    <message>
      <source>It has no state variable; {target} needs at least one.</source>
      <translation>它没有状态变量；{target} 至少需要一个。</translation>
    </message>
    <message>
      <source>It has no translation to ONNX, because the way taken is decided while the model runs.</source>
      <translation>走哪个分支在模型运行时才决定，因此无法转译为 ONNX。</translation>
    </message>
    <message>
      <source>It has version %1 of LiteRT's schema; only 3 is in use.</source>
      <translation>它的 LiteRT 格式版本为 %1；目前使用的只有版本 3。</translation>
    </message>
    <message>
      <source>It has version %1 of ONNX Runtime's format, and Opscope reads up to %2. Open the ONNX model that it was made from.</source>
      <translation>它使用 ONNX Runtime 格式的版本 %1，而 Opscope 最高只能读取版本 %2。请打开生成它的 ONNX 模型。</translation>
    </message>
    <message>
      <source>It has version %1; %2 takes versions %3 to %4.</source>
      <translation>它的版本为 %1；%2 接受版本 %3 到 %4。</translation>
    </message>
    <message>
      <source>It has zeros in place of data at byte %1 of %2, like an unfinished download.</source>
      <translation>第 %1 字节处（共 %2 字节）的数据全是零，像是未完成的下载。</translation>
    </message>
    <message>
      <source>It holds NUL bytes, which Python does not read. If it is UTF-16, save it as UTF-8.</source>
      <translation>它含有 Python 无法读取的 NUL 字节。如果是 UTF-16，请另存为 UTF-8。</translation>
    </message>
    <message>
      <source>It holds strings, but is stored as numbers.</source>
      <translation>它包含字符串，却以数值形式存储。</translation>
    </message>
    <message>
      <source>It is %1 identical groups.</source>
      <translation>它由 %1 个相同的分组构成。</translation>
    </message>
    <message>
      <source>It is JSON, but not a notebook.</source>
      <translation>它是 JSON，但不是笔记本。</translation>
    </message>
    <message>
      <source>It is JSON, but not an ONNX model.</source>
      <translation>它是 JSON，但不是 ONNX 模型。</translation>
    </message>
    <message>
      <source>It is NHWC already, so the converted file takes it as it is.</source>
      <translation>它已经是 NHWC，因此转换后的文件按原样接受它。</translation>
    </message>
    <message>
      <source>It is TensorFlow's list of checkpoints. Open the `.meta` or `.index` file of one of them.</source>
      <translation>这是 TensorFlow 的检查点列表。请打开其中某个检查点的 `.meta` 或 `.index` 文件。</translation>
    </message>
    <message>
      <source>It is `%1`; a .tflite is written with fixed shapes.</source>
      <translation>它是 `%1`；而 .tflite 以固定形状写出。</translation>
    </message>
    <message>
      <source>It is `%1`; daq needs fixed shapes.</source>
      <translation>它是 `%1`，而 daq 需要固定形状。</translation>
    </message>
    <message>
      <source>It is `%1`; daq's inputs and outputs are float32.</source>
      <translation>它是 `%1`，而 daq 的输入和输出为 float32。</translation>
    </message>
    <message>
      <source>It is a Caffe network. Convert it to ONNX first.</source>
      <translation>它是 Caffe 网络。请先把它转换为 ONNX。</translation>
    </message>
    <message>
      <source>It is a GGUF or safetensors file, which has weights but no graph. Export the model to ONNX.</source>
      <translation>这是 GGUF 或 safetensors 文件，只有权重而没有计算图。请将模型导出为 ONNX。</translation>
    </message>
    <message>
      <source>It is a Git LFS pointer, not the model itself. Run `git lfs pull`, or download the real file.</source>
      <translation>这是 Git LFS 指针，而不是模型本身。请运行 `git lfs pull`，或下载真正的文件。</translation>
    </message>
    <message>
      <source>It is a Keras file. Load it in Keras, call `model.export(FOLDER)`, and open that folder.</source>
      <translation>这是 Keras 文件。请在 Keras 中加载它，调用 `model.export(FOLDER)`，再打开该文件夹。</translation>
    </message>
    <message>
      <source>It is a PyTorch file. Export the model with `torch.onnx.export`.</source>
      <translation>这是 PyTorch 文件。请用 `torch.onnx.export` 导出模型。</translation>
    </message>
    <message>
      <source>It is a TensorFlow operator, which %1 lacks.</source>
      <translation>它是 TensorFlow 算子，%1 没有该算子。</translation>
    </message>
    <message>
      <source>It is a custom operator, which %1 lacks.</source>
      <translation>它是自定义算子，%1 没有该算子。</translation>
    </message>
    <message>
      <source>It is a custom operator, which has no translation to ONNX.</source>
      <translation>它是自定义算子，无法转译为 ONNX。</translation>
    </message>
    <message>
      <source>It is a depthwise convolution of %1 channels; at API level %2 Android's CPU kernel never returns above %3.</source>
      <translation>它是 %1 个通道的深度卷积；在 API 级别 %2，超过 %3 个通道时 Android 的 CPU 内核永不返回。</translation>
    </message>
    <message>
      <source>It is a folder, but not a SavedModel or one checkpoint. Open a model file in it.</source>
      <translation>这是文件夹，但既不是 SavedModel 也不是单个检查点。请打开其中的模型文件。</translation>
    </message>
    <message>
      <source>It is a link to a file that does not exist.</source>
      <translation>这是一个链接，它指向的文件不存在。</translation>
    </message>
    <message>
      <source>It is a notebook in `%1`, not in Python.</source>
      <translation>它是 `%1` 笔记本，而不是 Python 笔记本。</translation>
    </message>
    <message>
      <source>It is a notebook, not a model. `migrate` upgrades one.</source>
      <translation>它是笔记本，不是模型。`migrate` 可以升级笔记本。</translation>
    </message>
    <message>
      <source>It is a report, not a model. To compare a model with it, give it to `opscope-cli check` with `--baseline`.</source>
      <translation>它是报告，不是模型。若要将模型与它比较，请通过 `--baseline` 把它交给 `opscope-cli check`。</translation>
    </message>
    <message>
      <source>It is a tar archive. Unpack it and open the model inside.</source>
      <translation>这是 tar 归档。请解包后打开其中的模型。</translation>
    </message>
    <message>
      <source>It is a target profile, not a model. Give it with %1.</source>
      <translation>它是目标配置文件，不是模型。请通过 %1 指定它。</translation>
    </message>
    <message>
      <source>It is a training checkpoint of ONNX Runtime, which has weights but no graph.</source>
      <translation>这是 ONNX Runtime 的训练检查点，只有权重，没有计算图。</translation>
    </message>
    <message>
      <source>It is a variable whose value is not in the model's files.</source>
      <translation>它是变量，而其值不在模型的文件中。</translation>
    </message>
    <message>
      <source>It is a web page, not a model. Use the page's download link for the raw file.</source>
      <translation>这是网页，而不是模型。请通过页面上的下载链接获取原始文件。</translation>
    </message>
    <message>
      <source>It is a zip archive. Unpack it and open the model inside.</source>
      <translation>这是 zip 压缩包。请解压后打开其中的模型。</translation>
    </message>
    <message>
      <source>It is an HDF5 file, as Keras writes. Load it in Keras, call `model.export(FOLDER)`, and open that folder.</source>
      <translation>这是 Keras 所写的那种 HDF5 文件。请在 Keras 中加载它，调用 `model.export(FOLDER)`，再打开该文件夹。</translation>
    </message>
    <message>
      <source>It is compressed with gzip. Unpack it and open the model inside.</source>
      <translation>这是 gzip 压缩文件。请解压后打开其中的模型。</translation>
    </message>
    <message>
      <source>It is computed beforehand, or changes nothing.</source>
      <translation>它已预先算出，或不起任何作用。</translation>
    </message>
    <message>
      <source>It is computed in int32, not int64, so a result beyond 2^31 would be wrong.</source>
      <translation>它以 int32 而非 int64 计算，因此超过 2^31 的结果会出错。</translation>
    </message>
    <message>
      <source>It is cut short, like an unfinished download or copy.</source>
      <translation>文件被截断，像是未完成的下载或复制。</translation>
    </message>
    <message>
      <source>It is cut short, like an unfinished download or copy: it has %1 of at least %2 bytes.</source>
      <translation>文件被截断，像是未完成的下载或复制：至少应有 %2 字节，实际只有 %1 字节。</translation>
    </message>
    <message>
      <source>It is damaged near byte %1 of %2.</source>
      <translation>第 %1 字节附近（共 %2 字节）已损坏。</translation>
    </message>
    <message>
      <source>It is deprecated.</source>
      <translation>已弃用。</translation>
    </message>
    <message>
      <source>It is empty.</source>
      <translation>文件为空。</translation>
    </message>
    <message>
      <source>It is float64, and LiteRT computes in float32, which cannot hold all that it may be fed.</source>
      <translation>它是 float64，而 LiteRT 以 float32 计算，无法表示所有可能传入的值。</translation>
    </message>
    <message>
      <source>It is in training mode, whose outputs differ between opsets.</source>
      <translation>它处于训练模式，而该模式的输出因算子集而异。</translation>
    </message>
    <message>
      <source>It is larger than %1, the limit for a script.</source>
      <translation>它超过了脚本的大小上限 %1。</translation>
    </message>
    <message>
      <source>It is merged into a neighbour.</source>
      <translation>它已并入相邻节点。</translation>
    </message>
    <message>
      <source>It is no longer deprecated.</source>
      <translation>不再弃用。</translation>
    </message>
    <message>
      <source>It is not a regular file, and was not copied.</source>
      <translation>它不是普通文件，未复制。</translation>
    </message>
    <message>
      <source>It is not a regular file.</source>
      <translation>这不是普通文件。</translation>
    </message>
    <message>
      <source>It is not an ONNX, .ort, LiteRT, daq or TensorFlow model.</source>
      <translation>它不是 ONNX、.ort、LiteRT、daq 或 TensorFlow 模型。</translation>
    </message>
    <message>
      <source>It is not fully supported.</source>
      <translation>它未得到完整支持。</translation>
    </message>
    <message>
      <source>It is one of the plugins that come with TensorRT; the program has to register them.</source>
      <translation>它是 TensorRT 自带的插件之一；程序需要先注册这些插件。</translation>
    </message>
    <message>
      <source>It is one unit with a `%1`: %2</source>
      <translation>它与 `%1` 构成一个整体：%2</translation>
    </message>
    <message>
      <source>It is part of the group `%1`: %2</source>
      <translation>它属于节点组 `%1`：%2</translation>
    </message>
    <message>
      <source>It is taken only together with its ConvInteger, which needs 4 axes.</source>
      <translation>它只能与其 ConvInteger 一起被接受，而后者需要 4 维。</translation>
    </message>
    <message>
      <source>It is text in UTF-16. If it is a TensorFlow graph, save it as UTF-8.</source>
      <translation>这是 UTF-16 文本。如果它是 TensorFlow 计算图，请另存为 UTF-8。</translation>
    </message>
    <message>
      <source>It is the only one.</source>
      <translation>它是唯一的维度。</translation>
    </message>
    <message>
      <source>It is translated for images of %3 dimensions, but `%1` has %2.</source>
      <translation>只能针对 %3 维图像转译，但 `%1` 有 %2 维。</translation>
    </message>
    <message>
      <source>It is translated only if `%1` is a constant.</source>
      <translation>只有 `%1` 为常量时才能转译。</translation>
    </message>
    <message>
      <source>It is translated only with one class for each box, and without `use_regular_nms`.</source>
      <translation>只有每个框一个类别且不使用 `use_regular_nms` 时才能转译它。</translation>
    </message>
    <message>
      <source>It joins %1 inputs; Android's CPU kernel counts up to %2.</source>
      <translation>它拼接 %1 个输入；Android 的 CPU 内核最多只能计到 %2。</translation>
    </message>
    <message>
      <source>It joins two parts of one split, which the GPU mixes up.</source>
      <translation>它拼接同一次拆分得到的两个部分，GPU 会将二者混淆。</translation>
    </message>
    <message>
      <source>It keeps its value from run to run.</source>
      <translation>它的值在多次运行之间保留。</translation>
    </message>
    <message>
      <source>It keeps state from run to run, which an ONNX model cannot.</source>
      <translation>它在多次运行之间保留状态，而 ONNX 模型做不到。</translation>
    </message>
    <message>
      <source>It keeps the model from opset %1. %2</source>
      <translation>它使模型无法迁移到算子集 %1。%2</translation>
    </message>
    <message>
      <source>It lacks an input or output that opset %1 needs.</source>
      <translation>它缺少算子集 %1 所需的输入或输出。</translation>
    </message>
    <message>
      <source>It lacks the identifier `TFL3` that a LiteRT model has at byte 4.</source>
      <translation>它缺少 LiteRT 模型在字节偏移 4 处应有的标识符 `TFL3`。</translation>
    </message>
    <message>
      <source>It leaves its padding out of the average and also changes the scale; no quantized daq layer does both.</source>
      <translation>它求平均时不计入填充，同时又改变缩放系数；daq 没有兼具这两点的量化层。</translation>
    </message>
    <message>
      <source>It names axis %1 twice.</source>
      <translation>轴 %1 被指定了两次。</translation>
    </message>
    <message>
      <source>It names operator code %1, but has %2.</source>
      <translation>它引用了算子代码 %1，但只有 %2 个。</translation>
    </message>
    <message>
      <source>It names tensor %1 of a subgraph that has %2.</source>
      <translation>它引用了子图的张量 %1，但该子图只有 %2 个张量。</translation>
    </message>
    <message>
      <source>It names the same parts over and over, and would fill the memory.</source>
      <translation>它反复引用相同的部分，会耗尽内存。</translation>
    </message>
    <message>
      <source>It needs QAIRT 2.48 or later.</source>
      <translation>它需要 QAIRT 2.48 或更高版本。</translation>
    </message>
    <message>
      <source>It needs a %1 layer, which the runtime cannot run on quantized values.</source>
      <translation>它需要 %1 层，而运行时无法对量化值运行该层。</translation>
    </message>
    <message>
      <source>It needs a %1 layer; API level %2 would do.</source>
      <translation>它需要 %1 层；API 级别 %2 即可满足。</translation>
    </message>
    <message>
      <source>It needs a tensor arena of about %1 (%2 bytes) with Micro's reference kernels. Optimised kernels add scratch buffers.</source>
      <translation>使用 Micro 的参考内核时，它需要约 %1（%2 字节）的张量内存池。优化内核还需要额外的临时缓冲区。</translation>
    </message>
    <message>
      <source>It needs a tensor of more than 2^31 elements.</source>
      <translation>它需要元素数超过 2^31 的张量。</translation>
    </message>
    <message>
      <source>It needs a tensor of shape %1; daq's have fewer than 2^29 elements.</source>
      <translation>它需要形状为 %1 的张量，而 daq 张量的元素须少于 2^29 个。</translation>
    </message>
    <message>
      <source>It needs axis `%1` of an input that has %2 dimensions.</source>
      <translation>它需要某个输入的轴 `%1`，而该输入只有 %2 个维度。</translation>
    </message>
    <message>
      <source>It needs the precision mode `allow_fp32_to_fp16`.</source>
      <translation>它需要精度模式 `allow_fp32_to_fp16`。</translation>
    </message>
    <message>
      <source>It now has a function body.</source>
      <translation>现在有了函数体。</translation>
    </message>
    <message>
      <source>It pads as `SAME_UPPER` does.</source>
      <translation>它按 `SAME_UPPER` 的方式填充。</translation>
    </message>
    <message>
      <source>It picks %1 positions along one axis; the limit is %2.</source>
      <translation>它沿一个轴选取 %1 个位置，上限为 %2。</translation>
    </message>
    <message>
      <source>It pools %1 quantized channels; at API level %2 Android's CPU kernel has room for %3.</source>
      <translation>它对 %1 个量化通道做池化；在 API 级别 %2，Android 的 CPU 内核只能容纳 %3 个。</translation>
    </message>
    <message>
      <source>It reads a float32 value that is not quantized in one way for all its readers; a quantized daq is uint8 throughout.</source>
      <translation>它读取的 float32 值未对所有读取方采用同一种量化；而量化的 daq 全程使用 uint8。</translation>
    </message>
    <message>
      <source>It reads a tensor without elements, which LiteRT cannot store.</source>
      <translation>它读取一个没有元素的张量，LiteRT 无法存储这种张量。</translation>
    </message>
    <message>
      <source>It reads an `int8` input of the model whose zero point is not 0, for which the CPU plug-in has no convolution.</source>
      <translation>它读取的模型输入为 `int8` 且零点不为 0，而 CPU 插件没有适用于此的卷积。</translation>
    </message>
    <message>
      <source>It reads steps at the scale %1 and zero point %2 that were made at %3 and %4.</source>
      <translation>它按缩放系数 %1、零点 %2 读取量化值，而这些值是按 %3 和 %4 生成的。</translation>
    </message>
    <message>
      <source>It reads the number %1, and the file holds real numbers as float32.</source>
      <translation>它读取数值 %1，而文件以 float32 存储实数。</translation>
    </message>
    <message>
      <source>It reads the number %1, and the file holds whole numbers as int32.</source>
      <translation>它读取数值 %1，而文件以 int32 存储整数。</translation>
    </message>
    <message>
      <source>It reshapes to a scalar, and {target} does not read the empty shape.</source>
      <translation>它将形状变为标量，而 {target} 不读取空形状。</translation>
    </message>
    <message>
      <source>It resizes `%1` pixels to `%2`; the range is 1 to %3.</source>
      <translation>它将 `%1` 个像素缩放为 `%2` 个；允许的范围是 1 到 %3。</translation>
    </message>
    <message>
      <source>It resizes an axis before the last three, along which {target} does not interpolate linearly.</source>
      <translation>它缩放了最后三个轴之前的轴，而 {target} 不能沿这些轴进行线性插值。</translation>
    </message>
    <message>
      <source>It resizes an axis before the last two, along which {target} does not interpolate cubically.</source>
      <translation>它缩放了最后两个轴之前的轴，而 {target} 不能沿这些轴进行三次插值。</translation>
    </message>
    <message>
      <source>It rests on an initializer that the model also lists as an input, which ONNX Runtime takes for no constant. Drop that input (%1).</source>
      <translation>它依赖于一个同时被列为模型输入的初始化器，ONNX Runtime 不把它视为常量。请去掉该输入（%1）。</translation>
    </message>
    <message>
      <source>It runs on %1 of %2 targets.</source>
      <translation>可在 %2 个目标中的 %1 个上运行。</translation>
    </message>
    <message>
      <source>It runs only on processors like the one that the model was optimized on.</source>
      <translation>它只能在与优化该模型时所用处理器同类的处理器上运行。</translation>
    </message>
    <message>
      <source>It runs without an error, and its result is wrong.</source>
      <translation>它运行时不会报错，但结果是错的。</translation>
    </message>
    <message>
      <source>It samples a tensor that is not an image, which needs opset 20.</source>
      <translation>它采样的张量不是图像，这需要算子集 20。</translation>
    </message>
    <message>
      <source>It scales an axis of %1 by %2, which is not a whole size; with `%3`, runtimes disagree on the result.</source>
      <translation>它将长度为 %1 的轴缩放 %2 倍，所得尺寸不是整数；使用 `%3` 时，各运行时的结果不一致。</translation>
    </message>
    <message>
      <source>It scales an axis of %1 by %2.</source>
      <translation>它将长度为 %1 的轴缩放 %2 倍。</translation>
    </message>
    <message>
      <source>It stays on the CPU unless the GPU takes the whole graph. The GPU reads the float16 weights itself either way.</source>
      <translation>除非 GPU 接手整个计算图，否则它留在 CPU 上。无论哪种情况，GPU 都会自行读取 float16 权重。</translation>
    </message>
    <message>
      <source>It takes a diagonal, which no product gives.</source>
      <translation>它取对角线，而任何乘积都得不到对角线。</translation>
    </message>
    <message>
      <source>It takes position `%1` of an axis of size `%2`.</source>
      <translation>它要在长度为 `%2` 的轴上取位置 `%1`。</translation>
    </message>
    <message>
      <source>It waits for `%1`, which changes a variable.</source>
      <translation>它等待 `%1`，而后者会修改变量。</translation>
    </message>
    <message>
      <source>It was tested on the samples that it was calibrated on, so the figures are too good.</source>
      <translation>测试所用的样本就是校准样本，因此这些数据偏于乐观。</translation>
    </message>
    <message>
      <source>It works on `%1`, for which Opscope has no form of it in LiteRT.</source>
      <translation>它处理的是 `%1`，Opscope 没有它在 LiteRT 中针对该类型的形式。</translation>
    </message>
    <message>
      <source>It works on `%1`; daq computes in float32.</source>
      <translation>它处理的是 `%1`，而 daq 以 float32 计算。</translation>
    </message>
    <message>
      <source>It works on a `%1`; LiteRT has only tensors.</source>
      <translation>它处理的是 `%1`；LiteRT 只有张量。</translation>
    </message>
    <message>
      <source>It works on a `%1`; daq has only tensors.</source>
      <translation>它处理的是 `%1`，而 daq 只有张量。</translation>
    </message>
    <message>
      <source>It works on a tensor of shape %1; daq's windows have one or two spatial axes.</source>
      <translation>它处理的是形状为 %1 的张量，而 daq 的窗口只有一个或两个空间轴。</translation>
    </message>
    <message>
      <source>It works on an empty tensor, of shape %1; daq has none.</source>
      <translation>它处理的是形状为 %1 的空张量，而 daq 没有空张量。</translation>
    </message>
    <message>
      <source>It works on handles, which ONNX does not have.</source>
      <translation>它处理的是句柄，而 ONNX 没有句柄。</translation>
    </message>
    <message>
      <source>Its %1 node calls subgraph %2, but it has %3.</source>
      <translation>其 %1 节点调用子图 %2，但它只有 %3 个子图。</translation>
    </message>
    <message>
      <source>Its %1 positions along one axis would take more than %2 slices.</source>
      <translation>沿一个轴选取 %1 个位置将需要超过 %2 个切片。</translation>
    </message>
    <message>
      <source>Its `%1` has %2 numbers; the limit is %3.</source>
      <translation>其 `%1` 有 %2 个数，上限为 %3。</translation>
    </message>
    <message>
      <source>Its `%1` has the shape %2, not one number.</source>
      <translation>其 `%1` 的形状为 %2，而不是单个数。</translation>
    </message>
    <message>
      <source>Its `%1` input is computed when the model runs; LiteRT needs a constant.</source>
      <translation>其 `%1` 输入在模型运行时才算出；LiteRT 需要常量。</translation>
    </message>
    <message>
      <source>Its `%1` input is computed when the model runs; daq needs a constant.</source>
      <translation>其 `%1` 输入在模型运行时才算出，而 daq 需要常量。</translation>
    </message>
    <message>
      <source>Its `%1` is `%2`, but must be 1 for batch and channels, and from 1 to %3 otherwise.</source>
      <translation>其 `%1` 为 `%2`，但批和通道维度上必须为 1，其余须在 1 到 %3 之间。</translation>
    </message>
    <message>
      <source>Its `%1` is `%2`, but must have %3 numbers.</source>
      <translation>其 `%1` 为 `%2`，但必须有 %3 个数。</translation>
    </message>
    <message>
      <source>Its `%1` is `%2`, which is out of range.</source>
      <translation>其 `%1` 为 `%2`，超出了范围。</translation>
    </message>
    <message>
      <source>Its `%1` should be of kind `%2`, but is of kind `%3`.</source>
      <translation>其 `%1` 应为 `%2` 类型，实际为 `%3` 类型。</translation>
    </message>
    <message>
      <source>Its `batch_dims` is `%1`; only 0 is translated.</source>
      <translation>其 `batch_dims` 为 `%1`；只能转译 0。</translation>
    </message>
    <message>
      <source>Its `data_format` is `%1`; only NHWC, NCHW, NDHWC and NCDHW are translated.</source>
      <translation>其 `data_format` 为 `%1`；只能转译 NHWC、NCHW、NDHWC 和 NCDHW。</translation>
    </message>
    <message>
      <source>Its `depth_radius` is `%1`, which is out of range.</source>
      <translation>其 `depth_radius` 为 `%1`，超出范围。</translation>
    </message>
    <message>
      <source>Its `explicit_paddings` is `%1`, but must be 0 for batch and channels, and from 0 to %2 otherwise.</source>
      <translation>其 `explicit_paddings` 为 `%1`，但批和通道维度上必须为 0，其余须在 0 到 %2 之间。</translation>
    </message>
    <message>
      <source>Its `mode` is `%1`, which is neither REFLECT nor SYMMETRIC.</source>
      <translation>其 `mode` 为 `%1`，既不是 REFLECT 也不是 SYMMETRIC。</translation>
    </message>
    <message>
      <source>Its `padding` is `%1`, which is none of SAME, VALID and EXPLICIT.</source>
      <translation>其 `padding` 为 `%1`，不是 SAME、VALID 或 EXPLICIT。</translation>
    </message>
    <message>
      <source>Its `pads` do not fit %1 axes.</source>
      <translation>其 `pads` 与 %1 个轴不匹配。</translation>
    </message>
    <message>
      <source>Its `scales`, `sizes` or `roi` do not fit %1 axes.</source>
      <translation>其 `scales`、`sizes` 或 `roi` 与 %1 个轴不匹配。</translation>
    </message>
    <message>
      <source>Its `weights_format` is `%1`; only DEFAULT is translated.</source>
      <translation>其 `weights_format` 为 `%1`；只能转译 DEFAULT。</translation>
    </message>
    <message>
      <source>Its axes cannot be joined into four.</source>
      <translation>它的轴无法合并为四个。</translation>
    </message>
    <message>
      <source>Its bias is computed, on which {target} crashes.</source>
      <translation>其偏置是计算得到的，这会使 {target} 崩溃。</translation>
    </message>
    <message>
      <source>Its bias is stored as float16, and its weights are not.</source>
      <translation>其偏置以 float16 存储，而权重不是。</translation>
    </message>
    <message>
      <source>Its block of `%1` does not divide the padded size `%2`.</source>
      <translation>块 `%1` 不能整除填充后的尺寸 `%2`。</translation>
    </message>
    <message>
      <source>Its block of `%1` with margins of `%2` does not fit its input.</source>
      <translation>块 `%1` 及边距 `%2` 与其输入不匹配。</translation>
    </message>
    <message>
      <source>Its body has a `%1`: %2</source>
      <translation>其主体中含有 `%1`：%2</translation>
    </message>
    <message>
      <source>Its body reads a computed value of the outer graph, which {target} does not pass in.</source>
      <translation>其循环体读取了外层计算图中计算得出的值，而 {target} 不会将其传入。</translation>
    </message>
    <message>
      <source>Its branches give different shapes, which needs opset 11.</source>
      <translation>它的各分支给出不同的形状，这需要算子集 11。</translation>
    </message>
    <message>
      <source>Its code is larger than %1, the limit for a script.</source>
      <translation>它的代码超过了脚本的大小上限 %1。</translation>
    </message>
    <message>
      <source>Its constant of shape %1 does not have one 8-bit scale and zero point, as a quantized daq needs.</source>
      <translation>其形状为 %1 的常量没有单一的 8 位缩放系数和零点，不符合量化 daq 的要求。</translation>
    </message>
    <message>
      <source>Its crops of `%1` are larger than the image.</source>
      <translation>裁剪量 `%1` 大于图像。</translation>
    </message>
    <message>
      <source>Its equation `%1` repeats a label in the result, which ONNX does not allow.</source>
      <translation>其等式 `%1` 在结果中重复了某个标签，ONNX 不允许这样做。</translation>
    </message>
    <message>
      <source>Its error</source>
      <translation>该通道的误差</translation>
    </message>
    <message>
      <source>Its filter has %1 dimensions instead of %2.</source>
      <translation>其卷积核有 %1 个维度，而不是 %2 个。</translation>
    </message>
    <message>
      <source>Its form in LiteRT depends on the size of the batch, which is open.</source>
      <translation>它在 LiteRT 中的形式取决于批大小，而批大小未定。</translation>
    </message>
    <message>
      <source>Its function body has a `%1`: %2</source>
      <translation>其函数体中含有 `%1`：%2</translation>
    </message>
    <message>
      <source>Its fused activation is `%1`, on which LiteRT's kernels disagree.</source>
      <translation>其融合的激活函数为 `%1`，LiteRT 的各内核对它的处理不一致。</translation>
    </message>
    <message>
      <source>Its index %1 is outside an axis of %2.</source>
      <translation>索引 %1 超出了长度为 %2 的轴。</translation>
    </message>
    <message>
      <source>Its input %1 is missing.</source>
      <translation>缺少输入 %1。</translation>
    </message>
    <message>
      <source>Its input comes from `%1`, which daq may round differently in the last digit; next to a whole number, the result is then off by 1.</source>
      <translation>它的输入来自 `%1`，daq 对其末位的舍入可能不同；在紧邻整数处，结果会因此相差 1。</translation>
    </message>
    <message>
      <source>Its input has %1 rows of as many columns; at API level %2 Android's CPU kernel then computes only the first row.</source>
      <translation>它的输入有 %1 行，列数与行数相同；在 API 级别 %2，Android 的 CPU 内核此时只计算第一行。</translation>
    </message>
    <message>
      <source>Its input has a scale for each channel, and {target} uses the first for all.</source>
      <translation>其输入的每个通道各有一个缩放系数，而 {target} 对所有通道都使用第一个。</translation>
    </message>
    <message>
      <source>Its input is float32 and its weights are integers; {target} has no kernels for dynamic-range quantization.</source>
      <translation>其输入为 float32 而权重为整数；{target} 没有用于动态范围量化的内核。</translation>
    </message>
    <message>
      <source>Its input of shape %1 is not a matrix.</source>
      <translation>形状为 %1 的输入不是矩阵。</translation>
    </message>
    <message>
      <source>Its inputs differ in shape, and it broadcasts only from opset 8 on.</source>
      <translation>其各输入的形状不同，而它从算子集 8 起才支持广播。</translation>
    </message>
    <message>
      <source>Its inputs of shapes %1 and %2 cannot be joined.</source>
      <translation>形状为 %1 和 %2 的输入无法拼接。</translation>
    </message>
    <message>
      <source>Its inputs of shapes %1 and %2 cannot be multiplied.</source>
      <translation>形状为 %1 和 %2 的输入无法相乘。</translation>
    </message>
    <message>
      <source>Its inputs of shapes %1 and %2 do not broadcast.</source>
      <translation>形状为 %1 和 %2 的输入无法广播。</translation>
    </message>
    <message>
      <source>Its int8 weights have a zero point other than 0, which Vela does not check and LiteRT refuses.</source>
      <translation>其 int8 权重的零点不为 0，Vela 不检查这一点，而 LiteRT 会拒绝。</translation>
    </message>
    <message>
      <source>Its kernel would be too large without dilation.</source>
      <translation>去掉膨胀后，其卷积核会过大。</translation>
    </message>
    <message>
      <source>Its opset %1 is newer than %2, the last that Opscope knows.</source>
      <translation>其算子集 %1 高于 Opscope 所知的最新版本 %2。</translation>
    </message>
    <message>
      <source>Its output %1 is missing.</source>
      <translation>缺少输出 %1。</translation>
    </message>
    <message>
      <source>Its output `%1` is %2, but the operator gives %3.</source>
      <translation>其输出 `%1` 为 %2，但该算子给出的是 %3。</translation>
    </message>
    <message>
      <source>Its output `%1` is read, and that one has no translation to ONNX.</source>
      <translation>其输出 `%1` 被读取，而该输出无法转译为 ONNX。</translation>
    </message>
    <message>
      <source>Its packed numbers do not fill their rows.</source>
      <translation>它的打包数值填不满各行。</translation>
    </message>
    <message>
      <source>Its padding of `%1` is negative, or wider than what it mirrors.</source>
      <translation>填充量 `%1` 为负数，或宽于被镜像的部分。</translation>
    </message>
    <message>
      <source>Its pads leave nothing of its result.</source>
      <translation>按其填充设置，结果为空。</translation>
    </message>
    <message>
      <source>Its replacement would not give `%1` as %2.</source>
      <translation>替换之后，`%1` 将不再是 %2。</translation>
    </message>
    <message>
      <source>Its replacement would round otherwise, which the %1 `%2` after it would show.</source>
      <translation>替换后的舍入方式不同，其后的 %1 `%2` 会显出这一差别。</translation>
    </message>
    <message>
      <source>Its result has another grid than its input, and {target} does not requantize it.</source>
      <translation>其结果的量化网格与输入不同，而 {target} 不会对它重新量化。</translation>
    </message>
    <message>
      <source>Its result has another grid than its input. The CPU keeps the integers, and the GPU the real numbers.</source>
      <translation>其结果的量化网格与输入不同。CPU 保持整数不变，GPU 则保持实数不变。</translation>
    </message>
    <message>
      <source>Its result has the scale {scale(output)} and the zero point {zero_point(output)}; {target} computes it for 1/128 and 0.</source>
      <translation>其结果的缩放系数为 {scale(output)}，零点为 {zero_point(output)}；{target} 按 1/128 和 0 计算。</translation>
    </message>
    <message>
      <source>Its result has the scale {scale(output)} and the zero point {zero_point(output)}; {target} needs 1/256 and -128.</source>
      <translation>其结果的缩放系数为 {scale(output)}，零点为 {zero_point(output)}；{target} 需要 1/256 和 -128。</translation>
    </message>
    <message>
      <source>Its result has the scale {scale(output)}; {target} computes it for 1/256.</source>
      <translation>其结果的缩放系数为 {scale(output)}；{target} 按 1/256 计算。</translation>
    </message>
    <message>
      <source>Its result has to be reordered in memory. %1</source>
      <translation>其结果需要在内存中重排。%1</translation>
    </message>
    <message>
      <source>Its result is empty; daq has no empty tensors.</source>
      <translation>其结果为空，而 daq 没有空张量。</translation>
    </message>
    <message>
      <source>Its result is not quantized in one way for all its readers; a quantized daq is uint8 throughout.</source>
      <translation>其结果未对所有读取方采用同一种量化；而量化的 daq 全程使用 uint8。</translation>
    </message>
    <message>
      <source>Its result's scale %1 must exceed %2, the product of its inputs' scales, at API level %3.</source>
      <translation>在 API 级别 %3 下，其结果的缩放系数 %1 必须大于各输入缩放系数之积 %2。</translation>
    </message>
    <message>
      <source>Its scale does not give a whole size.</source>
      <translation>按其缩放系数得不到整数尺寸。</translation>
    </message>
    <message>
      <source>Its scales are computed, and one below 1 would mean something else in opset %1.</source>
      <translation>它的缩放系数是计算得出的，而小于 1 的系数在算子集 %1 中含义不同。</translation>
    </message>
    <message>
      <source>Its settings give a result of shape %1, but the model has %2 there.</source>
      <translation>按其设置，结果的形状为 %1，但模型在此处为 %2。</translation>
    </message>
    <message>
      <source>Its settings lead to the number %1; daq's form of it needs finite ones.</source>
      <translation>它的设置会得出数值 %1；而它在 daq 中的写法需要有限的数值。</translation>
    </message>
    <message>
      <source>Its signature `%1` names subgraph %2, but it has %3.</source>
      <translation>其签名 `%1` 引用了子图 %2，但它只有 %3 个子图。</translation>
    </message>
    <message>
      <source>Its signature and documentation are the same.</source>
      <translation>签名和文档均未改变。</translation>
    </message>
    <message>
      <source>Its standard form needs opset %1.</source>
      <translation>它的标准形式需要算子集 %1。</translation>
    </message>
    <message>
      <source>Its subgraph has %1 inputs, and is given %2.</source>
      <translation>其子图有 %1 个输入，却传入了 %2 个。</translation>
    </message>
    <message>
      <source>Its subgraph has a `%1` that does not convert: %2</source>
      <translation>其子图中有无法转换的 `%1`：%2</translation>
    </message>
    <message>
      <source>Its subgraph has a `%1`: %2</source>
      <translation>其子图中含有 `%1`：%2</translation>
    </message>
    <message>
      <source>Its subgraphs are nested more than %1 deep, which is the limit.</source>
      <translation>其子图的嵌套超过了 %1 层的上限。</translation>
    </message>
    <message>
      <source>Its subgraphs call each other in a circle.</source>
      <translation>其子图之间存在循环调用。</translation>
    </message>
    <message>
      <source>Its text is wrong or cut short at line %1, column %2: %3</source>
      <translation>其文本在第 %1 行第 %2 列有误或被截断：%3</translation>
    </message>
    <message>
      <source>Its translation needs `%1`, which depends on what is not known.</source>
      <translation>转译它需要 `%1`，而后者取决于未知的信息。</translation>
    </message>
    <message>
      <source>Its translation needs the shape of `%1`, which is not known.</source>
      <translation>转译它需要 `%1` 的形状，而该形状未知。</translation>
    </message>
    <message>
      <source>Its weight has other readers, and would be stored twice.</source>
      <translation>它的权重还被其他节点读取，会被存储两次。</translation>
    </message>
    <message>
      <source>Its weights are computed, and {target} then leaves out the bias.</source>
      <translation>其权重是计算得到的，此时 {target} 会漏掉偏置。</translation>
    </message>
    <message>
      <source>Its weights are in %1.</source>
      <translation>其权重位于 %1。</translation>
    </message>
    <message>
      <source>Its weights are in `%1`, which is missing.</source>
      <translation>其权重位于 `%1` 中，但该文件缺失。</translation>
    </message>
    <message>
      <source>Its weights do not fit %1 groups.</source>
      <translation>其权重与 %1 个分组不匹配。</translation>
    </message>
    <message>
      <source>Its weights of shape %1 do not fit %2 channels in %3 groups.</source>
      <translation>形状为 %1 的权重与分为 %3 组的 %2 个通道不匹配。</translation>
    </message>
    <message>
      <source>Its weights of shape %1 do not fit an input of shape %2.</source>
      <translation>形状为 %1 的权重与形状为 %2 的输入不匹配。</translation>
    </message>
    <message>
      <source>Its window of %1 is larger than its padded input of %2.</source>
      <translation>其窗口（%1）大于填充后的输入（%2）。</translation>
    </message>
    <message>
      <source>Its window of `%1` channels does not divide the image's `%2`.</source>
      <translation>其窗口的通道数 `%1` 不能整除图像的通道数 `%2`。</translation>
    </message>
    <message>
      <source>JSON file (*.json)</source>
      <translation>JSON 文件 (*.json)</translation>
    </message>
    <message>
      <source>Join at most ten inputs at a time.</source>
      <translation>每次请最多拼接十个输入。</translation>
    </message>
    <message>
      <source>Join slices of the two ends to the tensor with a Concat.</source>
      <translation>请用 Concat 将两端的切片拼接到该张量上。</translation>
    </message>
    <message>
      <source>Join two to five inputs at a time.</source>
      <translation>每次请拼接二到五个输入。</translation>
    </message>
    <message>
      <source>Judging</source>
      <translation>正在判定</translation>
    </message>
    <message>
      <source>Judging…</source>
      <translation>正在判定…</translation>
    </message>
    <message>
      <source>Jupyter notebooks (*.ipynb)</source>
      <translation>Jupyter 笔记本 (*.ipynb)</translation>
    </message>
    <message>
      <source>Keep %1 in float</source>
      <translation>将 %1 保留为浮点</translation>
    </message>
    <message>
      <source>Keep an open &amp;batch open in a .tflite</source>
      <translation>在 .tflite 中保持批大小未定(&amp;B)</translation>
    </message>
    <message>
      <source>Keep the model's open batch open in a .tflite, in place of taking it as 1</source>
      <translation>在 .tflite 中保持模型的批大小未定，而不是将其取为 1</translation>
    </message>
    <message>
      <source>Keep the node on the CPU, with the provider's option `forceCpuNodeNames`.</source>
      <translation>用执行提供程序的选项 `forceCpuNodeNames` 把该节点留在 CPU 上。</translation>
    </message>
    <message>
      <source>Keep the values in `int32` or a floating type, and cast to `uint8` last.</source>
      <translation>请以 `int32` 或浮点类型保存这些值，最后再转换为 `uint8`。</translation>
    </message>
    <message>
      <source>Keep this node in float32.</source>
      <translation>请将此节点保留为 float32。</translation>
    </message>
    <message>
      <source>Kept in a higher precision: %1</source>
      <translation>保留较高精度：%1</translation>
    </message>
    <message>
      <source>Key</source>
      <translation>键</translation>
    </message>
    <message>
      <source>Kind</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>La&amp;yout:</source>
      <translation>布局(&amp;Y)：</translation>
    </message>
    <message>
      <source>Language</source>
      <translation>语言</translation>
    </message>
    <message>
      <source>Lay the graph out from left to right</source>
      <translation>从左到右排布计算图</translation>
    </message>
    <message>
      <source>LayerNormalization as means and arithmetic</source>
      <translation>将 LayerNormalization 改写为均值和算术运算</translation>
    </message>
    <message>
      <source>Layers</source>
      <translation>层数</translation>
    </message>
    <message>
      <source>Layers that lose most</source>
      <translation>损失最大的层</translation>
    </message>
    <message>
      <source>Laying out the graph</source>
      <translation>正在排布计算图</translation>
    </message>
    <message>
      <source>Layout</source>
      <translation>布局</translation>
    </message>
    <message>
      <source>Leave `activations` out; it is refused even where it names the default ones.</source>
      <translation>请省略 `activations`；即使它写的是默认值也会被拒绝。</translation>
    </message>
    <message>
      <source>Leave `axes` out, and give values for every axis.</source>
      <translation>请去掉 `axes`，并为每个轴给出取值。</translation>
    </message>
    <message>
      <source>Leave `end` out, which means the same.</source>
      <translation>请去掉 `end`，含义不变。</translation>
    </message>
    <message>
      <source>Leave `sequence_lens` out, and pad every sequence to the full length.</source>
      <translation>请去掉 `sequence_lens`，并把每个序列填充到完整长度。</translation>
    </message>
    <message>
      <source>Leave out `output_shape`, and pad the result.</source>
      <translation>请去掉 `output_shape`，并对结果进行填充。</translation>
    </message>
    <message>
      <source>Leave out `storage_order`, which changes only the indices.</source>
      <translation>请去掉 `storage_order`，它只影响索引。</translation>
    </message>
    <message>
      <source>Leave out the empty `axes`.</source>
      <translation>请去掉空的 `axes`。</translation>
    </message>
    <message>
      <source>Leave out this rule; repeatable</source>
      <translation>不使用此规则；可重复</translation>
    </message>
    <message>
      <source>Leave this node in float32; repeatable</source>
      <translation>将此节点保留为 float32；可重复指定</translation>
    </message>
    <message>
      <source>Leave this node out of the quantization.</source>
      <translation>请不要量化此节点。</translation>
    </message>
    <message>
      <source>Leave this operator out when quantizing.</source>
      <translation>量化时请跳过此算子。</translation>
    </message>
    <message>
      <source>Leave this output unquantized.</source>
      <translation>请不要量化该输出。</translation>
    </message>
    <message>
      <source>Left to the CPU: %1</source>
      <translation>留给 CPU：%1</translation>
    </message>
    <message>
      <source>Let -o replace the model itself</source>
      <translation>允许 -o 覆盖模型本身</translation>
    </message>
    <message>
      <source>Let the nodes before it work with one to four axes, or cut the model before this node.</source>
      <translation>请让它之前的节点使用一到四个轴，或在此节点之前切分模型。</translation>
    </message>
    <message>
      <source>Let the other readers take the result of the Cast.</source>
      <translation>请让其他读取者改用 Cast 的结果。</translation>
    </message>
    <message>
      <source>Line</source>
      <translation>行</translation>
    </message>
    <message>
      <source>List and add the installed runtimes that can be asked about a model</source>
      <translation>列出并添加可就模型进行询问的已安装运行时</translation>
    </message>
    <message>
      <source>List the targets that a model can be checked against</source>
      <translation>列出可用于检查模型的目标</translation>
    </message>
    <message>
      <source>List the type and shape of each computed value, with the batch left open</source>
      <translation>列出每个计算所得值的类型和形状，批大小保持未定</translation>
    </message>
    <message>
      <source>LiteRT can be asked only about the whole file, not about a part of it.</source>
      <translation>只能向 LiteRT 询问整个文件，不能只询问其中一部分。</translation>
    </message>
    <message>
      <source>LiteRT computes it in float32, not float64.</source>
      <translation>LiteRT 以 float32 而非 float64 计算它。</translation>
    </message>
    <message>
      <source>LiteRT convolves along at most three axes, and in groups along at most two.</source>
      <translation>LiteRT 最多沿三个轴做卷积，分组卷积最多沿两个轴。</translation>
    </message>
    <message>
      <source>LiteRT does not compute `%1`</source>
      <translation>LiteRT 不计算 `%1`</translation>
    </message>
    <message>
      <source>LiteRT has no operator `%1`.</source>
      <translation>LiteRT 没有算子 `%1`。</translation>
    </message>
    <message>
      <source>LiteRT has no version %2 of `%1`.</source>
      <translation>LiteRT 没有 `%1` 的版本 %2。</translation>
    </message>
    <message>
      <source>LiteRT's %1 cannot have `%2` as its `%3`.</source>
      <translation>LiteRT 的 %1 不能以 `%2` 作为其 `%3`。</translation>
    </message>
    <message>
      <source>LiteRT's GPU accelerator (ML Drift), on its WebGPU back end</source>
      <translation>LiteRT 的 GPU 加速器（ML Drift），使用 WebGPU 后端</translation>
    </message>
    <message>
      <source>LiteRT's XNNPACK delegate with its default options, on x86-64</source>
      <translation>LiteRT 的 XNNPACK 委托，使用默认选项，在 x86-64 上</translation>
    </message>
    <message>
      <source>LiteRT's builtin kernels and XNNPACK, on x86-64</source>
      <translation>LiteRT 的内置内核和 XNNPACK，在 x86-64 上</translation>
    </message>
    <message>
      <source>LiteRT's int8 weights are symmetric, with a scale for each output channel, so its weights are rounded again.</source>
      <translation>LiteRT 的 int8 权重是对称的，每个输出通道一个缩放系数，因此其权重会再次舍入。</translation>
    </message>
    <message>
      <source>LiteRT's transposed convolution has two axes and no groups.</source>
      <translation>LiteRT 的转置卷积只有两个轴，且不支持分组。</translation>
    </message>
    <message>
      <source>LiteRT, schema version %1</source>
      <translation>LiteRT，格式版本 %1</translation>
    </message>
    <message>
      <source>Loading the model</source>
      <translation>正在加载模型</translation>
    </message>
    <message>
      <source>Logs the runs of nodes that daq takes, as DNNLibrary's tool does.</source>
      <translation>像 DNNLibrary 的工具一样，在日志中列出 daq 支持的各段连续节点。</translation>
    </message>
    <message>
      <source>Looking for models</source>
      <translation>正在查找模型</translation>
    </message>
    <message>
      <source>Looking for overflows</source>
      <translation>正在查找溢出</translation>
    </message>
    <message>
      <source>LpNormalization as arithmetic around ReduceSum</source>
      <translation>把 LpNormalization 改写为围绕 ReduceSum 的算术运算</translation>
    </message>
    <message>
      <source>M&amp;etadata…</source>
      <translation>元数据(&amp;E)…</translation>
    </message>
    <message>
      <source>MACs</source>
      <translation>乘加次数</translation>
    </message>
    <message>
      <source>MACs gained</source>
      <translation>可增加的乘加次数</translation>
    </message>
    <message>
      <source>MACs not known</source>
      <translation>乘加次数未知</translation>
    </message>
    <message>
      <source>MACs: %1</source>
      <translation>乘加次数：%1</translation>
    </message>
    <message>
      <source>Ma&amp;ke It Run</source>
      <translation>使其可运行(&amp;K)</translation>
    </message>
    <message>
      <source>Made by</source>
      <translation>生成节点</translation>
    </message>
    <message>
      <source>Main graph</source>
      <translation>主图</translation>
    </message>
    <message>
      <source>Make It Run</source>
      <translation>使其可运行</translation>
    </message>
    <message>
      <source>Make It Run on %1</source>
      <translation>使其可在 %1 上运行</translation>
    </message>
    <message>
      <source>Make a per-tensor scale a scalar.</source>
      <translation>请将按张量量化的缩放系数改为标量。</translation>
    </message>
    <message>
      <source>Make an input a constant: a number, true, false, [1,2,3] or an .npy file; repeatable</source>
      <translation>把输入变为常量：数字、true、false、[1,2,3] 或 .npy 文件；可重复</translation>
    </message>
    <message>
      <source>Make it an integer, and cast it inside the model.</source>
      <translation>请将它改为整数，并在模型内部转换类型。</translation>
    </message>
    <message>
      <source>Make the activation a node of its own.</source>
      <translation>请将激活函数改为单独的节点。</translation>
    </message>
    <message>
      <source>Make the indices `int32`, from the model's input on.</source>
      <translation>请从模型的输入起就把索引改为 `int32`。</translation>
    </message>
    <message>
      <source>Make the state an input and an output of the model.</source>
      <translation>请将状态改为模型的输入和输出。</translation>
    </message>
    <message>
      <source>Make what decides the shape constant.</source>
      <translation>请把决定形状的值设为常量。</translation>
    </message>
    <message>
      <source>Map %1: from %2 to %3. NaN: %4. Infinite: %5.</source>
      <translation>特征图 %1：从 %2 到 %3。NaN：%4。无穷大：%5。</translation>
    </message>
    <message>
      <source>MatMul by one matrix as a 2-D MatMul or Gemm</source>
      <translation>将乘以单个矩阵的 MatMul 改写为二维 MatMul 或 Gemm</translation>
    </message>
    <message>
      <source>Means and arithmetic as LayerNormalization or RMSNormalization</source>
      <translation>把均值和算术运算合并为 LayerNormalization 或 RMSNormalization</translation>
    </message>
    <message>
      <source>Measured &amp;Time</source>
      <translation>实测耗时(&amp;T)</translation>
    </message>
    <message>
      <source>Measured time along the graph</source>
      <translation>沿计算图的实测耗时</translation>
    </message>
    <message>
      <source>Measured time by operator</source>
      <translation>各算子的实测耗时</translation>
    </message>
    <message>
      <source>Measuring the model's own rounding</source>
      <translation>正在测量模型自身的舍入误差</translation>
    </message>
    <message>
      <source>Memory</source>
      <translation>内存</translation>
    </message>
    <message>
      <source>Mend that node first.</source>
      <translation>请先修正该节点。</translation>
    </message>
    <message>
      <source>Mend the %1 `%2` first: the shapes after it cannot be inferred.</source>
      <translation>请先修正 %1 `%2`：它之后的形状无法推断。</translation>
    </message>
    <message>
      <source>Mend the node before it, or move this one out of the model.</source>
      <translation>请修复它前面的节点，或将此节点移出模型。</translation>
    </message>
    <message>
      <source>Mend the nodes around it, so that it joins a larger partition.</source>
      <translation>请修复它周围的节点，使它并入更大的分区。</translation>
    </message>
    <message>
      <source>Mend the nodes that it refuses, which split the graph.</source>
      <translation>请修复被它拒绝的节点，这些节点分割了计算图。</translation>
    </message>
    <message>
      <source>Mend those nodes first.</source>
      <translation>请先修复那些节点。</translation>
    </message>
    <message>
      <source>Merge axes that stay together.</source>
      <translation>请合并始终相邻的轴。</translation>
    </message>
    <message>
      <source>Merge reshapes, transposes and casts that follow each other</source>
      <translation>合并前后相连的变形、转置和类型转换</translation>
    </message>
    <message>
      <source>Metadata</source>
      <translation>元数据</translation>
    </message>
    <message>
      <source>Metadata…</source>
      <translation>元数据…</translation>
    </message>
    <message>
      <source>Methods</source>
      <translation>方法</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>Models (%1)</source>
      <translation>模型 (%1)</translation>
    </message>
    <message>
      <source>Models or SavedModel folders to open.</source>
      <translation>要打开的模型或 SavedModel 文件夹。</translation>
    </message>
    <message>
      <source>Models that could not be checked: %1.</source>
      <translation>有 %1 个模型无法检查。</translation>
    </message>
    <message>
      <source>Move real numbers where a node moves quantization steps</source>
      <translation>在节点搬移量化值之处改为搬移实数</translation>
    </message>
    <message>
      <source>Move the model to this opset</source>
      <translation>将模型迁移到此算子集</translation>
    </message>
    <message>
      <source>Move this node after the others, so that it gives the model's output.</source>
      <translation>请将此节点移到其他节点之后，使其直接给出模型的输出。</translation>
    </message>
    <message>
      <source>Move this node before the others, so that it reads the model's input.</source>
      <translation>请将此节点移到其他节点之前，使其直接读取模型的输入。</translation>
    </message>
    <message>
      <source>Move to an opset and an IR version that the target reads</source>
      <translation>迁移到目标能读取的算子集和 IR 版本</translation>
    </message>
    <message>
      <source>Move up</source>
      <translation>上移</translation>
    </message>
    <message>
      <source>Move up: %1 %2</source>
      <translation>上移：%1 %2</translation>
    </message>
    <message>
      <source>Moving to opset %1</source>
      <translation>正在迁移到算子集 %1</translation>
    </message>
    <message>
      <source>Multiply by -1.</source>
      <translation>请乘以 -1。</translation>
    </message>
    <message>
      <source>Multiply by it in a node of its own.</source>
      <translation>请用单独的节点来乘。</translation>
    </message>
    <message>
      <source>Multiply the factor into the weights or the bias.</source>
      <translation>请把该系数乘入权重或偏置。</translation>
    </message>
    <message>
      <source>NVIDIA and the onnx-tensorrt authors (Apache-2.0 licence)</source>
      <translation>NVIDIA 及 onnx-tensorrt 的作者（Apache-2.0 许可证）</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Name a command: %1. See `%2 --help`.</source>
      <translation>请指定命令：%1。请参阅 `%2 --help`。</translation>
    </message>
    <message>
      <source>Name a value as its output (%1).</source>
      <translation>请指定一个值作为输出（%1）。</translation>
    </message>
    <message>
      <source>Name in the %1</source>
      <translation>%1 中的名称</translation>
    </message>
    <message>
      <source>Names and Order of the Ports</source>
      <translation>端口的名称和顺序</translation>
    </message>
    <message>
      <source>Needs %1.</source>
      <translation>要求 %1。</translation>
    </message>
    <message>
      <source>Needs a person</source>
      <translation>需人工处理</translation>
    </message>
    <message>
      <source>Needs a person: %1</source>
      <translation>需人工处理：%1</translation>
    </message>
    <message>
      <source>No `Indices`.</source>
      <translation>不支持 `Indices`。</translation>
    </message>
    <message>
      <source>No change that keeps the meaning makes %1 take more of the model. What is left is under “Problems”.</source>
      <translation>没有任何保持语义的更改能让 %1 接受模型的更多部分。剩余事项见“问题”。</translation>
    </message>
    <message>
      <source>No combination of daq's layers computes it.</source>
      <translation>daq 的层无论如何组合都无法计算它。</translation>
    </message>
    <message>
      <source>No input has a batch.</source>
      <translation>没有输入带有批维度。</translation>
    </message>
    <message>
      <source>No input has a size named `%1`. The open sizes are %2.</source>
      <translation>没有输入带有名为 `%1` 的大小。未定的大小有 %2。</translation>
    </message>
    <message>
      <source>No input of the model has an open batch to keep. Export it with one.</source>
      <translation>模型的输入都没有可保持的未定批大小。请以未定的批大小导出模型。</translation>
    </message>
    <message>
      <source>No later node of the group reads what this one gives.</source>
      <translation>该节点组中没有后续节点读取此节点的输出。</translation>
    </message>
    <message>
      <source>No mix of the precisions that %1 takes reaches %2 dB, so none was raised.</source>
      <translation>%1 所接受的精度无论如何混合都达不到 %2 dB，因此没有提高任何层的精度。</translation>
    </message>
    <message>
      <source>No node has the name or the index `%1`.</source>
      <translation>没有名称或序号为 `%1` 的节点。</translation>
    </message>
    <message>
      <source>No node is unsupported or unknown on `%1`. Choose nodes with --node.</source>
      <translation>在 `%1` 上没有不支持或未知的节点。请用 --node 选择节点。</translation>
    </message>
    <message>
      <source>No node of the group has a value `%1`.</source>
      <translation>该节点组中没有任何节点具有值 `%1`。</translation>
    </message>
    <message>
      <source>No node of the model can be given float16.</source>
      <translation>模型中没有可以改用 float16 的节点。</translation>
    </message>
    <message>
      <source>No node was changed to suit the new first axis. %1</source>
      <translation>没有为适应新的第一个轴而更改任何节点。%1</translation>
    </message>
    <message>
      <source>No node was found at fault by running the models, so there is no reproducer.</source>
      <translation>运行模型未发现出错的节点，因此没有复现模型。</translation>
    </message>
    <message>
      <source>No runtime can be asked about this model, since some of its nodes have no ONNX form.</source>
      <translation>无法就此模型询问任何运行时，因为其部分节点没有 ONNX 形式。</translation>
    </message>
    <message>
      <source>No signal is left in the output `%1`: its SQNR is %2 dB. %3</source>
      <translation>输出 `%1` 中已没有信号：其 SQNR 为 %2 dB。%3</translation>
    </message>
    <message>
      <source>No version of `%1` has an attribute, input or output `%2`. A text in a rule needs single quotes.</source>
      <translation>`%1` 的任何版本都没有名为 `%2` 的属性、输入或输出。规则中的文本需要加单引号。</translation>
    </message>
    <message>
      <source>No worse than the baseline</source>
      <translation>不比基线差</translation>
    </message>
    <message>
      <source>No worse than the baseline: %1 of %2 checks.</source>
      <translation>%2 项检查中有 %1 项不比基线差。</translation>
    </message>
    <message>
      <source>No: %1 does not support all of this model.</source>
      <translation>无法运行：%1 不能完整支持此模型。</translation>
    </message>
    <message>
      <source>Node</source>
      <translation>节点</translation>
    </message>
    <message>
      <source>Nodes</source>
      <translation>节点</translation>
    </message>
    <message>
      <source>Nodes gained</source>
      <translation>可增加的节点</translation>
    </message>
    <message>
      <source>Nodes in subgraphs and functions</source>
      <translation>子图和函数中的节点</translation>
    </message>
    <message>
      <source>Nodes left to the CPU: %1</source>
      <translation>留给 CPU 的节点：%1</translation>
    </message>
    <message>
      <source>Nodes on which the profile differs: %1.</source>
      <translation>配置文件判定不同的节点数：%1。</translation>
    </message>
    <message>
      <source>Nodes that quantize or dequantize for them, and share the verdict: %1.</source>
      <translation>为它们做量化或反量化、判定结果相同的节点：%1。</translation>
    </message>
    <message>
      <source>Nodes that were computed from it went too: %1.</source>
      <translation>由它计算得到的节点也已一并删除：%1。</translation>
    </message>
    <message>
      <source>Nodes without a layer of their own</source>
      <translation>没有独立层的节点</translation>
    </message>
    <message>
      <source>Nodes: %1</source>
      <translation>节点：%1</translation>
    </message>
    <message>
      <source>None of the models has a value named `%1`.</source>
      <translation>没有任何模型含有名为 `%1` 的值。</translation>
    </message>
    <message>
      <source>None of the models has an input with a size named `%1`.</source>
      <translation>没有任何模型的输入带有名为 `%1` 的大小。</translation>
    </message>
    <message>
      <source>Not converted</source>
      <translation>未转换</translation>
    </message>
    <message>
      <source>Not converted: the result did not match the model</source>
      <translation>未转换：结果与模型不一致</translation>
    </message>
    <message>
      <source>Not every read and write of this variable is on the NPU.</source>
      <translation>此变量的读写并非全部在 NPU 上进行。</translation>
    </message>
    <message>
      <source>Not in training mode.</source>
      <translation>不支持训练模式。</translation>
    </message>
    <message>
      <source>Not in training mode; no `mask`.</source>
      <translation>不支持训练模式；不支持 `mask`。</translation>
    </message>
    <message>
      <source>Not known: some nodes cannot be judged for %1.</source>
      <translation>无法确定：有些节点无法针对 %1 作出判定。</translation>
    </message>
    <message>
      <source>Not saved</source>
      <translation>未保存</translation>
    </message>
    <message>
      <source>Not upgraded. %1</source>
      <translation>未升级。%1</translation>
    </message>
    <message>
      <source>Nothing here needs upgrading to TensorFlow 1.0.</source>
      <translation>此脚本没有需要升级到 TensorFlow 1.0 的内容。</translation>
    </message>
    <message>
      <source>Nothing is left to mend.</source>
      <translation>没有需要修复的内容了。</translation>
    </message>
    <message>
      <source>Nothing is selected on the axis %1.</source>
      <translation>轴 %1 上没有选中任何元素。</translation>
    </message>
    <message>
      <source>Nothing was saved. %1</source>
      <translation>未保存任何内容。%1</translation>
    </message>
    <message>
      <source>Number %1 of %2 groups with the same operators, attributes, edges and shapes of weights.</source>
      <translation>算子、属性、边和权重形状都相同的 %2 个分组中的第 %1 个。</translation>
    </message>
    <message>
      <source>ONNX Operator</source>
      <translation>ONNX 算子</translation>
    </message>
    <message>
      <source>ONNX Runtime aborts while it moves the Transposes around a tensor that is flattened to one axis here.</source>
      <translation>这里的张量被展平为一维，ONNX Runtime 在移动它前后的 Transpose 时会异常终止。</translation>
    </message>
    <message>
      <source>ONNX Runtime adds a `%1` for it: %2</source>
      <translation>ONNX Runtime 会为它添加一个 `%1`：%2</translation>
    </message>
    <message>
      <source>ONNX Runtime does not infer a shape that it needs. Declare the shapes in the file, as ONNX's shape inference does.</source>
      <translation>ONNX Runtime 无法推断出它所需的某个形状。请像 ONNX 的形状推断那样在文件中声明各形状。</translation>
    </message>
    <message>
      <source>ONNX Runtime does not run the quantized model, so it was not saved: %1.</source>
      <translation>ONNX Runtime 无法运行量化模型，因此未保存：%1。</translation>
    </message>
    <message>
      <source>ONNX Runtime first rewrites this `%1` with its neighbours: %2</source>
      <translation>ONNX Runtime 会先把此 `%1` 连同相邻节点一起改写：%2</translation>
    </message>
    <message>
      <source>ONNX Runtime gives QNN no node of a model below opset 7.</source>
      <translation>对于算子集低于 7 的模型，ONNX Runtime 不会把任何节点交给 QNN。</translation>
    </message>
    <message>
      <source>ONNX Runtime infers no shape for the result of this operator, and the file declares none.</source>
      <translation>ONNX Runtime 不会推断此算子结果的形状，而文件也没有声明。</translation>
    </message>
    <message>
      <source>ONNX Runtime leaves this Cast of a constant unfolded, and the back end cannot set it up.</source>
      <translation>ONNX Runtime 没有折叠这个对常量的 Cast，而后端无法建立它。</translation>
    </message>
    <message>
      <source>ONNX Runtime makes a `%1` of it: %2</source>
      <translation>ONNX Runtime 会把它变成一个 `%1`：%2</translation>
    </message>
    <message>
      <source>ONNX Runtime's QuantizeLinear and DequantizeLinear as ONNX's</source>
      <translation>将 ONNX Runtime 的 QuantizeLinear 和 DequantizeLinear 改为 ONNX 的算子</translation>
    </message>
    <message>
      <source>ONNX Runtime's attentions and rotary embedding as products and arithmetic</source>
      <translation>将 ONNX Runtime 的注意力和旋转位置嵌入改为乘积与算术运算</translation>
    </message>
    <message>
      <source>ONNX Runtime's format, IR version %1</source>
      <translation>ONNX Runtime 格式，IR 版本 %1</translation>
    </message>
    <message>
      <source>ONNX Runtime's normalizations as LayerNormalization or arithmetic</source>
      <translation>将 ONNX Runtime 的归一化改为 LayerNormalization 或算术运算</translation>
    </message>
    <message>
      <source>ONNX cannot infer the result of this %1: %2</source>
      <translation>ONNX 无法推断此 %1 的结果：%2</translation>
    </message>
    <message>
      <source>ONNX defines it through `%1`: %2</source>
      <translation>ONNX 通过 `%1` 定义它：%2</translation>
    </message>
    <message>
      <source>ONNX defines no operator `%1`. Check its spelling, or list it in a row with `"custom": true`.</source>
      <translation>ONNX 未定义算子 `%1`。请检查拼写，或将它列在带有 `"custom": true` 的行中。</translation>
    </message>
    <message>
      <source>ONNX does not define it at opset %1.</source>
      <translation>ONNX 在算子集 %1 中未定义它。</translation>
    </message>
    <message>
      <source>ONNX does not define that.</source>
      <translation>ONNX 未定义此值。</translation>
    </message>
    <message>
      <source>ONNX model (*.onnx)</source>
      <translation>ONNX 模型 (*.onnx)</translation>
    </message>
    <message>
      <source>ONNX's checker rejects this model: %1</source>
      <translation>此模型未通过 ONNX 的检查器：%1</translation>
    </message>
    <message>
      <source>ONNX's checker was not run. %1</source>
      <translation>未运行 ONNX 的检查器。%1</translation>
    </message>
    <message>
      <source>ONNX's definition of it by other operators is wrong for some inputs.</source>
      <translation>ONNX 用其他算子给出的定义对某些输入是错误的。</translation>
    </message>
    <message>
      <source>ONNX's definition of it computes in float32, which cannot hold every %1.</source>
      <translation>ONNX 对它的定义以 float32 计算，而 float32 不能表示所有 %1 值。</translation>
    </message>
    <message>
      <source>ONNX, IR version %1</source>
      <translation>ONNX，IR 版本 %1</translation>
    </message>
    <message>
      <source>Odd `size`.</source>
      <translation>`size` 须为奇数。</translation>
    </message>
    <message>
      <source>Of 5 axes of floats, only one can be reduced at a time.</source>
      <translation>5 维的浮点数一次只能归约一个轴。</translation>
    </message>
    <message>
      <source>On the sample `%1` the float model gives NaN in `%2`, so it cannot be calibrated with that sample.</source>
      <translation>对于样本 `%1`，浮点模型在 `%2` 中产生 NaN，因此无法用该样本校准。</translation>
    </message>
    <message>
      <source>One has outputs that the other lacks.</source>
      <translation>其中一个模型有另一个所没有的输出。</translation>
    </message>
    <message>
      <source>One of its windows lies wholly in the padding.</source>
      <translation>它的某个窗口完全位于填充区域内。</translation>
    </message>
    <message>
      <source>One of its windows of %1 lies wholly in the padding, where ONNX defines no result.</source>
      <translation>它有一个大小为 %1 的窗口完全落在填充区内，ONNX 未定义此时的结果。</translation>
    </message>
    <message>
      <source>One of those that `targets` lists; %1 unless given</source>
      <translation>`targets` 列出的目标之一；默认为 %1</translation>
    </message>
    <message>
      <source>One or two spatial axes. Dilation needs API level 28.</source>
      <translation>限一个或两个空间轴。膨胀需要 API 级别 28。</translation>
    </message>
    <message>
      <source>One or two spatial axes. Large dilations and many groups need API level 28.</source>
      <translation>限一个或两个空间轴。膨胀率较大或分组较多时需要 API 级别 28。</translation>
    </message>
    <message>
      <source>One or two spatial axes. Strides need API level 28.</source>
      <translation>限一个或两个空间轴。带步长时需要 API 级别 28。</translation>
    </message>
    <message>
      <source>One or two spatial axes; no `Indices`. Dilation needs API level 28.</source>
      <translation>限一个或两个空间轴；不支持 `Indices`。膨胀需要 API 级别 28。</translation>
    </message>
    <message>
      <source>One that `targets` lists, all of them, or a profile; unless given, %1, or litert for a .tflite; repeatable</source>
      <translation>`targets` 列出的某个目标、全部目标（all）或配置文件；默认为 %1，对 .tflite 则为 litert；可重复指定</translation>
    </message>
    <message>
      <source>Only a profile whose `evidence` is `measured` has an agreement.</source>
      <translation>只有 `evidence` 为 `measured` 的配置文件才有一致率。</translation>
    </message>
    <message>
      <source>Only from float32 to float32.</source>
      <translation>仅限从 float32 到 float32。</translation>
    </message>
    <message>
      <source>Only nodes of the main graph can be deleted.</source>
      <translation>只能删除主计算图中的节点。</translation>
    </message>
    <message>
      <source>Only symmetric weights are taken.</source>
      <translation>只接受对称量化的权重。</translation>
    </message>
    <message>
      <source>Only the nodes of an ONNX model can be edited. Save this model as one first.</source>
      <translation>只能编辑 ONNX 模型的节点。请先将此模型保存为 ONNX 模型。</translation>
    </message>
    <message>
      <source>Only the operators that the model has</source>
      <translation>仅显示模型中用到的算子</translation>
    </message>
    <message>
      <source>Only the outputs were compared.</source>
      <translation>只比较了输出。</translation>
    </message>
    <message>
      <source>Only these, and their releases, can be extended: %1.</source>
      <translation>只能扩展以下配置文件及其各发行版：%1。</translation>
    </message>
    <message>
      <source>Only this model's operators, counted at its opset</source>
      <translation>仅列出此模型的算子，按其算子集统计</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Open &amp;Recent</source>
      <translation>最近打开(&amp;R)</translation>
    </message>
    <message>
      <source>Open It Without Them</source>
      <translation>不用这些设置打开</translation>
    </message>
    <message>
      <source>Open SavedModel &amp;Folder…</source>
      <translation>打开 SavedModel 文件夹(&amp;F)…</translation>
    </message>
    <message>
      <source>Open SavedModel Folder</source>
      <translation>打开 SavedModel 文件夹</translation>
    </message>
    <message>
      <source>Open a Profile…</source>
      <translation>打开配置文件…</translation>
    </message>
    <message>
      <source>Open a Target &amp;Profile…</source>
      <translation>打开目标配置文件(&amp;P)…</translation>
    </message>
    <message>
      <source>Open a Target Profile</source>
      <translation>打开目标配置文件</translation>
    </message>
    <message>
      <source>Open sizes</source>
      <translation>未定尺寸</translation>
    </message>
    <message>
      <source>Open the &amp;Sample</source>
      <translation>打开示例(&amp;S)</translation>
    </message>
    <message>
      <source>Open the Batch</source>
      <translation>将批大小设为未定</translation>
    </message>
    <message>
      <source>Open the batch, and rewrite the nodes that hold its size</source>
      <translation>将批大小设为未定，并改写含有批大小的节点</translation>
    </message>
    <message>
      <source>Open the sample model.</source>
      <translation>打开示例模型。</translation>
    </message>
    <message>
      <source>Operator</source>
      <translation>算子</translation>
    </message>
    <message>
      <source>Operator support: %1</source>
      <translation>算子支持情况：%1</translation>
    </message>
    <message>
      <source>Operators</source>
      <translation>算子</translation>
    </message>
    <message>
      <source>Operators:</source>
      <translation>算子：</translation>
    </message>
    <message>
      <source>Opscope %1

Shows what is in a neural network, whether it runs on your target, and what to change if it does not.

Free software under the GNU General Public License, version 3 or later.</source>
      <translation>Opscope %1

显示神经网络的内容、能否在目标上运行，以及不能运行时该如何修改。

本程序是自由软件，依据 GNU 通用公共许可证第 3 版或更高版本发布。</translation>
    </message>
    <message>
      <source>Opscope cannot ask the runtime of `%1`. These can be asked: %2.</source>
      <translation>Opscope 无法询问 `%1` 的运行时。可以询问的有：%2。</translation>
    </message>
    <message>
      <source>Opscope converts only to the %2 targets, and `%1` is not one of them.</source>
      <translation>Opscope 只能转换到 %2 目标，`%1` 不在其列。</translation>
    </message>
    <message>
      <source>Opscope has no form of it in LiteRT's operators.</source>
      <translation>Opscope 无法用 LiteRT 的算子表示它。</translation>
    </message>
    <message>
      <source>Opscope knows no release `%1` of `%2`. It knows %3.</source>
      <translation>Opscope 不知道 `%2` 的发行版 `%1`。已知的有 %3。</translation>
    </message>
    <message>
      <source>Opscope knows only one release of `%1`. Give that id alone.</source>
      <translation>Opscope 只知道 `%1` 的一个发行版。请只给出该 ID。</translation>
    </message>
    <message>
      <source>Opscope's own</source>
      <translation>Opscope 自带</translation>
    </message>
    <message>
      <source>Opscope's own answers for `%1` only.</source>
      <translation>Opscope 自带的运行时只能为 `%1` 作答。</translation>
    </message>
    <message>
      <source>Opset</source>
      <translation>算子集</translation>
    </message>
    <message>
      <source>Opset %1</source>
      <translation>算子集 %1</translation>
    </message>
    <message>
      <source>Opset %1 cannot state its `%2`.</source>
      <translation>算子集 %1 无法表达其 `%2`。</translation>
    </message>
    <message>
      <source>Opset %1 has no such operator, and ONNX does not define it by others.</source>
      <translation>算子集 %1 没有此算子，ONNX 也未用其他算子定义它。</translation>
    </message>
    <message>
      <source>Opset %1, the model's</source>
      <translation>算子集 %1（模型所用）</translation>
    </message>
    <message>
      <source>Opset &amp;Matrix</source>
      <translation>算子集矩阵(&amp;M)</translation>
    </message>
    <message>
      <source>Opset matrix</source>
      <translation>算子集矩阵</translation>
    </message>
    <message>
      <source>Opsets</source>
      <translation>算子集</translation>
    </message>
    <message>
      <source>Options</source>
      <translation>选项</translation>
    </message>
    <message>
      <source>Or measure it on so many of --data; by default an eighth, up to 16</source>
      <translation>或从 --data 中留出这么多样本来测量；默认为八分之一，最多 16 个</translation>
    </message>
    <message>
      <source>Other Targets</source>
      <translation>其他目标</translation>
    </message>
    <message>
      <source>Other files in the folder were passed over: %1, such as %2.</source>
      <translation>已跳过文件夹中的其他文件：%1 个，如 %2。</translation>
    </message>
    <message>
      <source>Other samples to measure the result on</source>
      <translation>用于测量结果的其他样本</translation>
    </message>
    <message>
      <source>Output</source>
      <translation>输出</translation>
    </message>
    <message>
      <source>Output `%1`: %2</source>
      <translation>输出 `%1`：%2</translation>
    </message>
    <message>
      <source>Output `%1`: %2.</source>
      <translation>输出 `%1`：%2。</translation>
    </message>
    <message>
      <source>Outputs</source>
      <translation>输出</translation>
    </message>
    <message>
      <source>Outputs against the model as it was</source>
      <translation>输出与原模型的对比</translation>
    </message>
    <message>
      <source>Overflows were looked for on generated inputs only. Give real data to be sure.</source>
      <translation>只用生成的输入查找了溢出。请提供真实数据以便确认。</translation>
    </message>
    <message>
      <source>Overwrite the scripts instead</source>
      <translation>直接覆盖原脚本</translation>
    </message>
    <message>
      <source>Own SQNR</source>
      <translation>自身 SQNR</translation>
    </message>
    <message>
      <source>Own SQNR (dB)</source>
      <translation>自身 SQNR（dB）</translation>
    </message>
    <message>
      <source>Own error</source>
      <translation>自身误差</translation>
    </message>
    <message>
      <source>Pad evenly with `pads`, and crop the result with a Slice.</source>
      <translation>请用 `pads` 均匀填充，再用 Slice 裁剪结果。</translation>
    </message>
    <message>
      <source>Pad in float32 or int8.</source>
      <translation>请以 float32 或 int8 填充。</translation>
    </message>
    <message>
      <source>Pad in several steps.</source>
      <translation>请分多步填充。</translation>
    </message>
    <message>
      <source>Pad nothing, and crop the result with a Slice.</source>
      <translation>请不要填充，改用 Slice 裁剪结果。</translation>
    </message>
    <message>
      <source>Pad with a PAD before the node.</source>
      <translation>请在该节点之前用 PAD 填充。</translation>
    </message>
    <message>
      <source>Pad with a Pad node before this one.</source>
      <translation>请在此节点之前用 Pad 节点填充。</translation>
    </message>
    <message>
      <source>Pad with a constant, or build the border from Slice and Concat.</source>
      <translation>请用常量填充，或用 Slice 和 Concat 构造边界。</translation>
    </message>
    <message>
      <source>Parameters</source>
      <translation>参数量</translation>
    </message>
    <message>
      <source>Partition %1</source>
      <translation>分区 %1</translation>
    </message>
    <message>
      <source>Partitions</source>
      <translation>分区</translation>
    </message>
    <message>
      <source>Partitions after</source>
      <translation>修复后的分区数</translation>
    </message>
    <message>
      <source>Partitions by the profile: %1.</source>
      <translation>按配置文件的分区数：%1。</translation>
    </message>
    <message>
      <source>Pass the tensors one by one, or joined into one.</source>
      <translation>请逐个传递这些张量，或将其拼接为一个。</translation>
    </message>
    <message>
      <source>Pass the value through the body as a state variable.</source>
      <translation>请将该值作为状态变量传入循环体。</translation>
    </message>
    <message>
      <source>Passed: %1 of %2 checks.</source>
      <translation>%2 项检查中有 %1 项通过。</translation>
    </message>
    <message>
      <source>Peak activations</source>
      <translation>激活值峰值</translation>
    </message>
    <message>
      <source>Per-channel quantization</source>
      <translation>按通道量化</translation>
    </message>
    <message>
      <source>Pictures feed one input, and the model has %1. Make the others constants with %2, or give an .npz file.</source>
      <translation>图片只能提供给一个输入，而模型有 %1 个。请用 %2 将其他输入设为常量，或提供 .npz 文件。</translation>
    </message>
    <message>
      <source>Pictures from %1: %2, %3.</source>
      <translation>来自 %1 的图片：%2 张，%3。</translation>
    </message>
    <message>
      <source>Pictures resized to %1 are too small for a crop of %2.</source>
      <translation>缩放到 %1 的图片太小，无法裁剪出 %2。</translation>
    </message>
    <message>
      <source>Pictures, .npy or .npz: a file or a folder</source>
      <translation>图片、.npy 或 .npz：文件或文件夹</translation>
    </message>
    <message>
      <source>Pictures, .npy or .npz: a file or a folder; generated unless given</source>
      <translation>图片、.npy 或 .npz：文件或文件夹；未指定则自动生成</translation>
    </message>
    <message>
      <source>Pin the Batch to 1</source>
      <translation>将批大小固定为 1</translation>
    </message>
    <message>
      <source>Pin the batch: fix the model for this target. That makes it 1, unless you give another size with %1.</source>
      <translation>请固定批大小：针对此目标修复模型。批大小将变为 1，除非用 %1 另行指定。</translation>
    </message>
    <message>
      <source>Plain integers of 8 bits are not transposed.</source>
      <translation>不能转置普通的 8 位整数。</translation>
    </message>
    <message>
      <source>Please report this model to the makers of Opscope.</source>
      <translation>请将此模型反馈给 Opscope 的开发者。</translation>
    </message>
    <message>
      <source>Port</source>
      <translation>端口</translation>
    </message>
    <message>
      <source>Ports…</source>
      <translation>端口…</translation>
    </message>
    <message>
      <source>Precision</source>
      <translation>精度</translation>
    </message>
    <message>
      <source>Predicted by rules that were measured against the runtime (%1).</source>
      <translation>由对照运行时（%1）实测过的规则预测。</translation>
    </message>
    <message>
      <source>Predicted by rules that were measured against the runtime (%1): they agree on %2 of fresh nodes.</source>
      <translation>由对照运行时（%1）实测过的规则预测：在新生成的节点上有 %2 一致。</translation>
    </message>
    <message>
      <source>Predicted from documents (%1), and not tested against the runtime.</source>
      <translation>根据文档（%1）预测，未经运行时测试。</translation>
    </message>
    <message>
      <source>Predicted from the runtime's source (%1), and not tested against the runtime.</source>
      <translation>根据运行时的源码（%1）预测，未经运行时测试。</translation>
    </message>
    <message>
      <source>Preview for TensorFlow 1.0. %1</source>
      <translation>TensorFlow 1.0 升级预览。%1</translation>
    </message>
    <message>
      <source>Print every change, and save no model</source>
      <translation>列出所有更改，不保存模型</translation>
    </message>
    <message>
      <source>Problems</source>
      <translation>问题</translation>
    </message>
    <message>
      <source>Producer</source>
      <translation>生成工具</translation>
    </message>
    <message>
      <source>Profiles of your own go in %1</source>
      <translation>自定义配置文件请放在 %1</translation>
    </message>
    <message>
      <source>Put a QUANTIZE between the two grids.</source>
      <translation>请在两个量化网格之间加一个 QUANTIZE。</translation>
    </message>
    <message>
      <source>Put a QuantizeLinear after the node.</source>
      <translation>请在该节点之后加一个 QuantizeLinear。</translation>
    </message>
    <message>
      <source>Put a Transpose before the node.</source>
      <translation>请在该节点之前加一个 Transpose。</translation>
    </message>
    <message>
      <source>Put the batch into the indices, and leave out `batch_dims`.</source>
      <translation>请将批维度并入索引，并去掉 `batch_dims`。</translation>
    </message>
    <message>
      <source>Put the body of each local function in place of its calls</source>
      <translation>将各局部函数的调用替换为其函数体</translation>
    </message>
    <message>
      <source>Put the function's body in its place (%1).</source>
      <translation>请用函数体替换它（%1）。</translation>
    </message>
    <message>
      <source>Python scripts (*.py *.pyw)</source>
      <translation>Python 脚本 (*.py *.pyw)</translation>
    </message>
    <message>
      <source>Python scripts and notebooks (*.py *.pyw *.ipynb)</source>
      <translation>Python 脚本和笔记本 (*.py *.pyw *.ipynb)</translation>
    </message>
    <message>
      <source>Quantization</source>
      <translation>量化</translation>
    </message>
    <message>
      <source>Quantize a model in a target's scheme, and measure what that costs</source>
      <translation>按目标的量化方案量化模型，并测量由此带来的损失</translation>
    </message>
    <message>
      <source>Quantize activations and weights to the same type, as with `weight_type=QUInt8`.</source>
      <translation>请把激活和权重量化为同一类型，例如使用 `weight_type=QUInt8`。</translation>
    </message>
    <message>
      <source>Quantize activations per tensor.</source>
      <translation>请按张量量化激活值。</translation>
    </message>
    <message>
      <source>Quantize for %1</source>
      <translation>为 %1 量化</translation>
    </message>
    <message>
      <source>Quantize on It…</source>
      <translation>用它量化…</translation>
    </message>
    <message>
      <source>Quantize statically, so that scales and zero points are initializers.</source>
      <translation>请使用静态量化，使缩放系数和零点成为初始化器。</translation>
    </message>
    <message>
      <source>Quantize symmetrically, to `int8`.</source>
      <translation>请使用对称量化，量化为 `int8`。</translation>
    </message>
    <message>
      <source>Quantize symmetrically.</source>
      <translation>请使用对称量化。</translation>
    </message>
    <message>
      <source>Quantize the activations of the operator too, or use one scale.</source>
      <translation>请把该算子的激活值也量化，或使用单个缩放系数。</translation>
    </message>
    <message>
      <source>Quantize the activations to uint16.</source>
      <translation>请把激活值量化为 uint16。</translation>
    </message>
    <message>
      <source>Quantize the activations to uint8 or uint16, and the scale to uint8.</source>
      <translation>请把激活值量化为 uint8 或 uint16，把缩放量化为 uint8。</translation>
    </message>
    <message>
      <source>Quantize the activations to uint8 or uint16, and the weights to 8 bits.</source>
      <translation>请把激活值量化为 uint8 或 uint16，把权重量化为 8 位。</translation>
    </message>
    <message>
      <source>Quantize the activations to uint8 or uint16.</source>
      <translation>请把激活值量化为 uint8 或 uint16。</translation>
    </message>
    <message>
      <source>Quantize the activations to uint8, or leave this node in float32.</source>
      <translation>请把激活值量化为 uint8，或让此节点保持 float32。</translation>
    </message>
    <message>
      <source>Quantize the activations too, or keep the weights in float32.</source>
      <translation>请把激活值也量化，或将权重保留为 float32。</translation>
    </message>
    <message>
      <source>Quantize the bias with that product as its scale.</source>
      <translation>请以该乘积作为缩放系数来量化偏置。</translation>
    </message>
    <message>
      <source>Quantize the float model with symmetric weights.</source>
      <translation>请以对称权重量化浮点模型。</translation>
    </message>
    <message>
      <source>Quantize the input and the result to the same type.</source>
      <translation>请把输入和结果量化为同一类型。</translation>
    </message>
    <message>
      <source>Quantize the input to `uint8`, or let the model take floats.</source>
      <translation>请将该输入量化为 `uint8`，或让模型接受浮点数。</translation>
    </message>
    <message>
      <source>Quantize the model again, and leave the biases out.</source>
      <translation>请重新量化模型，且不要量化偏置。</translation>
    </message>
    <message>
      <source>Quantize the model so that %1.</source>
      <translation>请量化模型，使 %1。</translation>
    </message>
    <message>
      <source>Quantize the model statically, in the QDQ format.</source>
      <translation>请以 QDQ 格式对模型做静态量化。</translation>
    </message>
    <message>
      <source>Quantize the model with its variables.</source>
      <translation>请将模型连同其变量一起量化。</translation>
    </message>
    <message>
      <source>Quantize the model without reordering its activations.</source>
      <translation>量化模型时请不要重排激活。</translation>
    </message>
    <message>
      <source>Quantize the model, activations included, to int8.</source>
      <translation>请将模型（包括激活值）量化为 int8。</translation>
    </message>
    <message>
      <source>Quantize the output with the scale 1/256 and the zero point 0.</source>
      <translation>请以缩放系数 1/256 和零点 0 量化该输出。</translation>
    </message>
    <message>
      <source>Quantize the output with the scale and the zero point of the input.</source>
      <translation>请以输入的缩放系数和零点量化该输出。</translation>
    </message>
    <message>
      <source>Quantize the result on that grid.</source>
      <translation>请按该量化网格量化结果。</translation>
    </message>
    <message>
      <source>Quantize the result too.</source>
      <translation>请把结果也量化。</translation>
    </message>
    <message>
      <source>Quantize the weights along axis 0.</source>
      <translation>请沿轴 0 量化权重。</translation>
    </message>
    <message>
      <source>Quantize the weights along their output channels.</source>
      <translation>请沿输出通道量化权重。</translation>
    </message>
    <message>
      <source>Quantize the weights per channel.</source>
      <translation>请按通道量化权重。</translation>
    </message>
    <message>
      <source>Quantize the weights per tensor, or in the QDQ format.</source>
      <translation>请按张量量化权重，或使用 QDQ 格式。</translation>
    </message>
    <message>
      <source>Quantize the weights symmetrically, or with `weight_type=QUInt8`.</source>
      <translation>请对权重做对称量化，或以 `weight_type=QUInt8` 量化。</translation>
    </message>
    <message>
      <source>Quantize the weights symmetrically, to int8.</source>
      <translation>请把权重对称地量化为 int8。</translation>
    </message>
    <message>
      <source>Quantize the weights symmetrically.</source>
      <translation>请对权重做对称量化。</translation>
    </message>
    <message>
      <source>Quantize the weights to 4 bits.</source>
      <translation>请将权重量化为 4 位。</translation>
    </message>
    <message>
      <source>Quantize the weights to uint8.</source>
      <translation>请把权重量化为 uint8。</translation>
    </message>
    <message>
      <source>Quantize this node, or write it as Atan(x / Sqrt(1 - x * x)).</source>
      <translation>请量化此节点，或把它写成 Atan(x / Sqrt(1 - x * x))。</translation>
    </message>
    <message>
      <source>Quantize this operand with one scale.</source>
      <translation>请用单个缩放系数量化此操作数。</translation>
    </message>
    <message>
      <source>Quantize to int8.</source>
      <translation>请量化为 int8。</translation>
    </message>
    <message>
      <source>Quantize with `activation_type=QUInt8`.</source>
      <translation>请以 `activation_type=QUInt8` 量化。</translation>
    </message>
    <message>
      <source>Quantize with `per_channel=False` and `weight_type=QUInt8`.</source>
      <translation>请用 `per_channel=False` 和 `weight_type=QUInt8` 量化。</translation>
    </message>
    <message>
      <source>Quantize with `per_channel=False`.</source>
      <translation>请以 `per_channel=False` 量化。</translation>
    </message>
    <message>
      <source>Quantize with `weight_type=QInt8`, or with `per_channel=False`.</source>
      <translation>请以 `weight_type=QInt8` 或 `per_channel=False` 量化。</translation>
    </message>
    <message>
      <source>Quantize with `weight_type=QUInt8`.</source>
      <translation>请以 `weight_type=QUInt8` 量化。</translation>
    </message>
    <message>
      <source>Quantize with a block size that divides `K`.</source>
      <translation>请以能整除 `K` 的块大小量化。</translation>
    </message>
    <message>
      <source>Quantized int8 values as uint8 ones</source>
      <translation>把 int8 量化值改写为 uint8 量化值</translation>
    </message>
    <message>
      <source>Quantized values are moved here as plain integers, which QNN keeps apart from quantized ones.</source>
      <translation>这里把量化值当作普通整数来搬运，而 QNN 把普通整数与量化值区别对待。</translation>
    </message>
    <message>
      <source>Quantize…</source>
      <translation>量化…</translation>
    </message>
    <message>
      <source>Quantizing to `%1` needs data like that which the model will see, since the ranges of its values are measured on it.</source>
      <translation>量化为 `%1` 需要与模型实际输入相似的数据，因为各值的范围要用这些数据来测量。</translation>
    </message>
    <message>
      <source>Queries and keys differ in their number of heads; {target} has no grouped queries in this operator.</source>
      <translation>查询和键的头数不同；{target} 的该算子不支持分组查询。</translation>
    </message>
    <message>
      <source>Ran&amp;ge:</source>
      <translation>范围(&amp;G)：</translation>
    </message>
    <message>
      <source>Range</source>
      <translation>范围</translation>
    </message>
    <message>
      <source>Range takes single numbers, not %1.</source>
      <translation>Range 只接受单个数，而不是 %1。</translation>
    </message>
    <message>
      <source>Re&amp;load</source>
      <translation>重新加载(&amp;L)</translation>
    </message>
    <message>
      <source>Read as a standard %1, it is malformed. %2</source>
      <translation>按标准 %1 解读时，该节点格式有误。%2</translation>
    </message>
    <message>
      <source>Read by</source>
      <translation>读取节点</translation>
    </message>
    <message>
      <source>Reading</source>
      <translation>正在读取</translation>
    </message>
    <message>
      <source>Reading the data</source>
      <translation>正在读取数据</translation>
    </message>
    <message>
      <source>Reading the values</source>
      <translation>正在读取数值</translation>
    </message>
    <message>
      <source>Reciprocal, Neg and a square as Div or Mul</source>
      <translation>将 Reciprocal、Neg 和平方改写为 Div 或 Mul</translation>
    </message>
    <message>
      <source>Reduce one axis after the other.</source>
      <translation>请逐个轴归约。</translation>
    </message>
    <message>
      <source>Reduce one axis at a time.</source>
      <translation>请每次只归约一个轴。</translation>
    </message>
    <message>
      <source>ReduceL2 and its kin as arithmetic around ReduceSum</source>
      <translation>把 ReduceL2 及同类算子改写为围绕 ReduceSum 的算术运算</translation>
    </message>
    <message>
      <source>Register its kernel in the app, or convert the model without it.</source>
      <translation>请在应用中注册它的内核，或在转换模型时不使用它。</translation>
    </message>
    <message>
      <source>Release</source>
      <translation>发行版</translation>
    </message>
    <message>
      <source>Release %1 runs it, which is the oldest that Opscope knows.</source>
      <translation>发行版 %1 可以运行它，这是 Opscope 已知最早的发行版。</translation>
    </message>
    <message>
      <source>Reloading %1 discards your edits to it.</source>
      <translation>重新加载 %1 将放弃对它所做的编辑。</translation>
    </message>
    <message>
      <source>Remedy:</source>
      <translation>对策：</translation>
    </message>
    <message>
      <source>Remember a Python environment or a folder of libraries; repeatable</source>
      <translation>记住一个 Python 环境或库文件夹；可重复</translation>
    </message>
    <message>
      <source>Remo&amp;ve from the Outputs</source>
      <translation>从输出中移除(&amp;V)</translation>
    </message>
    <message>
      <source>Remove an Output</source>
      <translation>移除输出</translation>
    </message>
    <message>
      <source>Remove the attribute if it holds only ones, or quantize the model at opset 18.</source>
      <translation>若该属性全为 1，请将其删除；或在算子集 18 下量化模型。</translation>
    </message>
    <message>
      <source>Remove the empty branch from the model, or give it other input shapes.</source>
      <translation>请从模型中移除空分支，或改用其他输入形状。</translation>
    </message>
    <message>
      <source>Remove the empty name from the inputs, or give the operand.</source>
      <translation>请从输入中删除空名称，或给出该操作数。</translation>
    </message>
    <message>
      <source>Remove the empty result and what reads it.</source>
      <translation>请删除空的结果及读取它的节点。</translation>
    </message>
    <message>
      <source>Remove the empty tensor and what reads it.</source>
      <translation>请删除空张量及读取它的节点。</translation>
    </message>
    <message>
      <source>Remove the empty tensor from the model; it adds nothing to the result.</source>
      <translation>请从模型中删去这个空张量，它对结果没有影响。</translation>
    </message>
    <message>
      <source>Remove the further outputs from the node.</source>
      <translation>请从该节点删除其余的输出。</translation>
    </message>
    <message>
      <source>Remove the node, or write what it does to each element.</source>
      <translation>请删除此节点，或直接写出它对每个元素的运算。</translation>
    </message>
    <message>
      <source>Remove the node, which changes nothing.</source>
      <translation>请删去该节点，它不起任何作用。</translation>
    </message>
    <message>
      <source>Remove the node: it changes nothing.</source>
      <translation>请移除该节点：它不起任何作用。</translation>
    </message>
    <message>
      <source>Rena&amp;me…</source>
      <translation>重命名(&amp;M)…</translation>
    </message>
    <message>
      <source>Rename Ports</source>
      <translation>重命名端口</translation>
    </message>
    <message>
      <source>Rename an input, an output, another value or a node; repeatable</source>
      <translation>重命名输入、输出、其他值或节点；可重复指定</translation>
    </message>
    <message>
      <source>Rename and Reorder Port&amp;s…</source>
      <translation>重命名和重排端口(&amp;S)…</translation>
    </message>
    <message>
      <source>Rename and Reorder Ports</source>
      <translation>重命名和重排端口</translation>
    </message>
    <message>
      <source>Rename the Node</source>
      <translation>重命名节点</translation>
    </message>
    <message>
      <source>Rename the Value</source>
      <translation>重命名值</translation>
    </message>
    <message>
      <source>Rename the input to a letter and then letters, digits and `_`, as `fix` does for this target.</source>
      <translation>请把输入重命名为以字母开头、只含字母、数字和 `_` 的名称；针对此目标运行 `fix` 即可完成。</translation>
    </message>
    <message>
      <source>Rename the inputs whose names are no identifiers</source>
      <translation>重命名名称不是标识符的输入</translation>
    </message>
    <message>
      <source>Rename the node, with letters, digits, `_`, `.`, `/` and `-`.</source>
      <translation>请重命名该节点，只使用字母、数字、`_`、`.`、`/` 和 `-`。</translation>
    </message>
    <message>
      <source>Rename “%1” to “%2”</source>
      <translation>将“%1”重命名为“%2”</translation>
    </message>
    <message>
      <source>Rename…</source>
      <translation>重命名…</translation>
    </message>
    <message>
      <source>Reorder Ports</source>
      <translation>重排端口</translation>
    </message>
    <message>
      <source>Reorder the channels of the layer before, and use the mode `DCR`.</source>
      <translation>请重排前一层的通道，并改用 `DCR` 模式。</translation>
    </message>
    <message>
      <source>Reordering its %1 tensor would take about %2 layers.</source>
      <translation>重排其 %1 张量约需 %2 层。</translation>
    </message>
    <message>
      <source>Repeat the keys and values for each head, or export `GroupQueryAttention`.</source>
      <translation>请为每个头重复键和值，或导出 `GroupQueryAttention`。</translation>
    </message>
    <message>
      <source>Replace an If on a constant by the branch that it takes</source>
      <translation>将条件为常量的 If 替换为实际执行的分支</translation>
    </message>
    <message>
      <source>Replace it with operators that the target has, or cut the model and compute it outside.</source>
      <translation>请换用目标具备的算子，或截断模型并在模型之外计算。</translation>
    </message>
    <message>
      <source>Replace sequences of a constant length by Split and Concat</source>
      <translation>用 Split 和 Concat 替换长度固定的序列</translation>
    </message>
    <message>
      <source>Replace the files in OUT that differ, edited ones too</source>
      <translation>替换 OUT 中内容不同的文件，包括被编辑过的</translation>
    </message>
    <message>
      <source>Replace the node by a constant.</source>
      <translation>请用常量替换该节点。</translation>
    </message>
    <message>
      <source>Replace the weights with random ones</source>
      <translation>用随机权重替换原有权重</translation>
    </message>
    <message>
      <source>Replaced by its form in plain standard operators, within their limits.</source>
      <translation>替换为由普通标准算子构成的形式，并受这些算子的限制。</translation>
    </message>
    <message>
      <source>Reshape `%1` holds the old sizes, so the model will not run at others.</source>
      <translation>Reshape `%1` 含有原来的尺寸，因此模型无法以其他尺寸运行。</translation>
    </message>
    <message>
      <source>Reshape around the node so that %1.</source>
      <translation>请在节点前后添加 Reshape，使 %1。</translation>
    </message>
    <message>
      <source>Reshape around the node so that both inputs are matrices, or have the same batch axes.</source>
      <translation>请在该节点前后改变形状，使两个输入都是矩阵，或具有相同的批次轴。</translation>
    </message>
    <message>
      <source>Reshape cannot state the shape %1.</source>
      <translation>Reshape 无法表达形状 %1。</translation>
    </message>
    <message>
      <source>Reshape one branch's result to the other's rank. If a `squeeze` made the `If`, export that axis with a fixed size.</source>
      <translation>请将一个分支的结果重塑为另一分支的维数。若 `If` 由 `squeeze` 产生，请以固定尺寸导出该轴。</translation>
    </message>
    <message>
      <source>Reshape or expand it to that.</source>
      <translation>请把它变形或扩展为该形状。</translation>
    </message>
    <message>
      <source>Reshape or expand them to that.</source>
      <translation>请把它们变形或扩展为该形状。</translation>
    </message>
    <message>
      <source>Reshape or transpose around the node so that only the last two axes of four change.</source>
      <translation>请在节点前后做形状变换或转置，使四个轴中只有最后两个发生变化。</translation>
    </message>
    <message>
      <source>Reshape or transpose so that the resized axes come last.</source>
      <translation>请通过重塑或转置，使被缩放的轴位于最后。</translation>
    </message>
    <message>
      <source>Reshape the input so that the normalized axes are one.</source>
      <translation>请变形输入，使被归一化的各轴合为一个。</translation>
    </message>
    <message>
      <source>Reshape the input to 4 axes, or use `floor` with `asymmetric`.</source>
      <translation>请把输入变形为 4 维，或使用 `floor` 与 `asymmetric`。</translation>
    </message>
    <message>
      <source>Reshape the input to at most 4 axes before this node, and back after it.</source>
      <translation>请在此节点之前把输入变形为至多 4 维，之后再变回。</translation>
    </message>
    <message>
      <source>Reshape the input to fewer axes.</source>
      <translation>请把输入变形为更少的维数。</translation>
    </message>
    <message>
      <source>Reshape the input to rank 4 around the node.</source>
      <translation>请在该节点前后把输入变形为秩 4。</translation>
    </message>
    <message>
      <source>Reshape to two axes, of which the second has the size 1.</source>
      <translation>请改为 Reshape 成二维，第二维的尺寸为 1。</translation>
    </message>
    <message>
      <source>Reshapes and transposes of many axes as ones of at most four</source>
      <translation>将多轴的变形和转置改写为至多四个轴的形式</translation>
    </message>
    <message>
      <source>Resi&amp;ze:</source>
      <translation>缩放(&amp;Z)：</translation>
    </message>
    <message>
      <source>Resize only the last three axes, or use `mode` `nearest`.</source>
      <translation>请只缩放最后三个轴，或令 `mode` 为 `nearest`。</translation>
    </message>
    <message>
      <source>Resize only the last two axes, or use `mode` `nearest`.</source>
      <translation>请只缩放最后两个轴，或令 `mode` 为 `nearest`。</translation>
    </message>
    <message>
      <source>Resize under other modes that sample the same places</source>
      <translation>将 Resize 改为采样位置相同的其他模式</translation>
    </message>
    <message>
      <source>Restate a pool whose last window ONNX counts and no runtime computes</source>
      <translation>改写最后一个窗口被 ONNX 计入而运行时并不计算的池化</translation>
    </message>
    <message>
      <source>Reverse with REVERSE_V2.</source>
      <translation>请用 REVERSE_V2 反转。</translation>
    </message>
    <message>
      <source>Rounding weights</source>
      <translation>正在舍入权重</translation>
    </message>
    <message>
      <source>Ru&amp;n…</source>
      <translation>运行(&amp;N)…</translation>
    </message>
    <message>
      <source>Rule</source>
      <translation>规则</translation>
    </message>
    <message>
      <source>Rule %1, layer %2 (%3 `%4`): %5</source>
      <translation>规则 %1，第 %2 层（%3 `%4`）：%5</translation>
    </message>
    <message>
      <source>Rule %1: %2</source>
      <translation>规则 %1：%2</translation>
    </message>
    <message>
      <source>Run %1</source>
      <translation>运行 %1</translation>
    </message>
    <message>
      <source>Run a model on data, and save its outputs or any other values</source>
      <translation>用数据运行模型，并保存其输出或任何其他值</translation>
    </message>
    <message>
      <source>Run on It…</source>
      <translation>用它运行…</translation>
    </message>
    <message>
      <source>Run the model as an ML Program (the target `ort-coreml`), which takes more forms of this operator.</source>
      <translation>请以 ML Program 形式运行模型（目标 `ort-coreml`），它接受该算子的更多形式。</translation>
    </message>
    <message>
      <source>Running</source>
      <translation>正在运行</translation>
    </message>
    <message>
      <source>Runs after</source>
      <translation>控制依赖</translation>
    </message>
    <message>
      <source>Runtime</source>
      <translation>运行时</translation>
    </message>
    <message>
      <source>Runtimes disagree on a row that its mask and `is_causal` hide whole.</source>
      <translation>对于被掩码和 `is_causal` 完全遮住的行，各运行时的结果不一致。</translation>
    </message>
    <message>
      <source>Runtimes disagree on where its windows lie.</source>
      <translation>各运行时对其窗口位置的处理不一致。</translation>
    </message>
    <message>
      <source>Runtimes disagree on whether `softcap` comes before its mask.</source>
      <translation>对于 `softcap` 是否先于掩码应用，各运行时并不一致。</translation>
    </message>
    <message>
      <source>S&amp;top Opening</source>
      <translation>停止打开(&amp;T)</translation>
    </message>
    <message>
      <source>SHA-256</source>
      <translation>SHA-256</translation>
    </message>
    <message>
      <source>SQNR</source>
      <translation>SQNR</translation>
    </message>
    <message>
      <source>SQNR %1, cosine %2</source>
      <translation>SQNR %1，余弦相似度 %2</translation>
    </message>
    <message>
      <source>SQNR (dB)</source>
      <translation>SQNR（dB）</translation>
    </message>
    <message>
      <source>Sa&amp;ve the Quantized Model…</source>
      <translation>保存量化模型(&amp;V)…</translation>
    </message>
    <message>
      <source>Same top class</source>
      <translation>最高分类别相同</translation>
    </message>
    <message>
      <source>Samples</source>
      <translation>样本</translation>
    </message>
    <message>
      <source>Samples from %1: %2.</source>
      <translation>来自 %1 的样本：%2 个。</translation>
    </message>
    <message>
      <source>Samples that were run: %1 of %2. Select an edge to see its values.</source>
      <translation>已运行的样本：%1/%2。选择一条边可查看其值。</translation>
    </message>
    <message>
      <source>Samples to run, at most</source>
      <translation>最多运行的样本数</translation>
    </message>
    <message>
      <source>Samples: %1 to calibrate, and %2 others to test.</source>
      <translation>样本：%1 个用于校准，另有 %2 个用于测试。</translation>
    </message>
    <message>
      <source>Samples: %1, from `%2`.</source>
      <translation>样本：%1 个，来自 `%2`。</translation>
    </message>
    <message>
      <source>Samples: %1, generated.</source>
      <translation>样本：%1 个，自动生成。</translation>
    </message>
    <message>
      <source>Samples: %1.</source>
      <translation>样本：%1。</translation>
    </message>
    <message>
      <source>Samples: %1. Values compared: %2. Changes: %3. The JSON lists them all.</source>
      <translation>样本：%1。已比较的值：%2。更改：%3。JSON 中列有全部内容。</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Save &amp;As…</source>
      <translation>另存为(&amp;A)…</translation>
    </message>
    <message>
      <source>Save As</source>
      <translation>另存为</translation>
    </message>
    <message>
      <source>Save Upgraded Script</source>
      <translation>保存升级后的脚本</translation>
    </message>
    <message>
      <source>Save Upgraded Script…</source>
      <translation>保存升级后的脚本…</translation>
    </message>
    <message>
      <source>Save it with IR version %1 or lower.</source>
      <translation>请以 IR 版本 %1 或更低版本保存。</translation>
    </message>
    <message>
      <source>Save the changes too, as .txt, .md, .html, .pdf or .json</source>
      <translation>同时保存更改列表，格式为 .txt、.md、.html、.pdf 或 .json</translation>
    </message>
    <message>
      <source>Save the window as a PNG picture once the graph is painted, then quit.</source>
      <translation>计算图绘制完成后将窗口保存为 PNG 图片，然后退出。</translation>
    </message>
    <message>
      <source>Save your edits to %1?</source>
      <translation>是否保存对 %1 的编辑？</translation>
    </message>
    <message>
      <source>Saved %1: %2</source>
      <translation>已保存 %1：%2</translation>
    </message>
    <message>
      <source>Saved as %1</source>
      <translation>已保存为 %1</translation>
    </message>
    <message>
      <source>Saving</source>
      <translation>正在保存</translation>
    </message>
    <message>
      <source>Say where the result goes with -o, or give --in-place or --dry-run.</source>
      <translation>请用 -o 指定结果的位置，或使用 --in-place 或 --dry-run。</translation>
    </message>
    <message>
      <source>Say whether models run on a target, and why not</source>
      <translation>判定模型能否在目标上运行，并说明不能的原因</translation>
    </message>
    <message>
      <source>Scale</source>
      <translation>缩放系数</translation>
    </message>
    <message>
      <source>Scales</source>
      <translation>缩放系数</translation>
    </message>
    <message>
      <source>Scan has a batch axis in opset 8 and none from opset 9 on.</source>
      <translation>Scan 在算子集 8 中有批维度，从算子集 9 起则没有。</translation>
    </message>
    <message>
      <source>Schemas</source>
      <translation>算子定义</translation>
    </message>
    <message>
      <source>Scheme</source>
      <translation>量化方案</translation>
    </message>
    <message>
      <source>Script before and after</source>
      <translation>更改前后的脚本</translation>
    </message>
    <message>
      <source>Scripts read: %1. With changes: %2.</source>
      <translation>已读取 %1 个脚本，其中 %2 个有更改。</translation>
    </message>
    <message>
      <source>Select the nodes that the reproducer is to have.</source>
      <translation>请选择复现模型要包含的节点。</translation>
    </message>
    <message>
      <source>Set `beta` to 1.</source>
      <translation>请将 `beta` 设为 1。</translation>
    </message>
    <message>
      <source>Set `ceil_mode` to 0, and pad the end by as much as the last window needs.</source>
      <translation>请把 `ceil_mode` 设为 0，并按最后一个窗口的需要填充末尾。</translation>
    </message>
    <message>
      <source>Set `coordinate_transformation_mode` to `half_pixel`.</source>
      <translation>请把 `coordinate_transformation_mode` 设为 `half_pixel`。</translation>
    </message>
    <message>
      <source>Set `noop_with_empty_axes` to 0, which changes nothing here.</source>
      <translation>请把 `noop_with_empty_axes` 设为 0，这在此处不影响结果。</translation>
    </message>
    <message>
      <source>Set `sampling_ratio` to 0.</source>
      <translation>请将 `sampling_ratio` 设为 0。</translation>
    </message>
    <message>
      <source>Set `upper` to 1.</source>
      <translation>请将 `upper` 设为 1。</translation>
    </message>
    <message>
      <source>Set it to 0 if the node has `axes`. If not, remove the node, which changes nothing.</source>
      <translation>若节点有 `axes`，请将其设为 0；否则请删除该节点，这不会改变任何结果。</translation>
    </message>
    <message>
      <source>Set it to 0, which changes only the output `Indices`.</source>
      <translation>请将其设为 0，这只会改变输出 `Indices`。</translation>
    </message>
    <message>
      <source>Set it to 0, which changes the result only where several elements are the largest.</source>
      <translation>请将其设为 0，这仅在存在多个最大元素时改变结果。</translation>
    </message>
    <message>
      <source>Set it to the output's channels divided by the input's.</source>
      <translation>请将它设为输出通道数除以输入通道数。</translation>
    </message>
    <message>
      <source>Set or Open an &amp;Input's Sizes…</source>
      <translation>设定输入尺寸或设为未定(&amp;I)…</translation>
    </message>
    <message>
      <source>Set or Open the Batch…</source>
      <translation>设定批大小或设为未定…</translation>
    </message>
    <message>
      <source>Set the Batch to %1</source>
      <translation>将批大小设为 %1</translation>
    </message>
    <message>
      <source>Several scales are taken only for the weights of a quantized unit, and this node is in none.</source>
      <translation>只有量化单元的权重才能有多个缩放系数，而此节点不属于任何量化单元。</translation>
    </message>
    <message>
      <source>Shape</source>
      <translation>形状</translation>
    </message>
    <message>
      <source>Shape in the %1</source>
      <translation>%1 中的形状</translation>
    </message>
    <message>
      <source>Shape of “%1”</source>
      <translation>“%1”的形状</translation>
    </message>
    <message>
      <source>Shares of a cost take each open size as %1.</source>
      <translation>计算开销占比时，每个未定尺寸取 %1。</translation>
    </message>
    <message>
      <source>Show Where They Di&amp;verge</source>
      <translation>显示分歧之处(&amp;V)</translation>
    </message>
    <message>
      <source>Show a model's inputs, outputs, operators and cost</source>
      <translation>显示模型的输入、输出、算子和开销</translation>
    </message>
    <message>
      <source>Show in Folder</source>
      <translation>在文件夹中显示</translation>
    </message>
    <message>
      <source>Show in the graph</source>
      <translation>在计算图中显示</translation>
    </message>
    <message>
      <source>Show its nodes in the graph (%1)</source>
      <translation>在计算图中显示其节点（%1）</translation>
    </message>
    <message>
      <source>Show the Node</source>
      <translation>显示节点</translation>
    </message>
    <message>
      <source>Show the changes, and write no script</source>
      <translation>只显示更改，不写入脚本</translation>
    </message>
    <message>
      <source>Show the version</source>
      <translation>显示版本</translation>
    </message>
    <message>
      <source>Show the version.</source>
      <translation>显示版本。</translation>
    </message>
    <message>
      <source>Show the whole graph at once</source>
      <translation>显示计算图全貌</translation>
    </message>
    <message>
      <source>Show this help</source>
      <translation>显示此帮助</translation>
    </message>
    <message>
      <source>Show this help.</source>
      <translation>显示此帮助。</translation>
    </message>
    <message>
      <source>Shows what is in a neural network and whether it runs on a target, and converts it to LiteRT or daq.</source>
      <translation>显示神经网络的内容及其能否在目标上运行，并将其转换为 LiteRT 或 daq。</translation>
    </message>
    <message>
      <source>Si&amp;gnature…</source>
      <translation>签名(&amp;G)…</translation>
    </message>
    <message>
      <source>Signal over noise, with what is inherited</source>
      <translation>信噪比，包含继承的误差</translation>
    </message>
    <message>
      <source>Signal over the noise that B's node adds when it reads A's values</source>
      <translation>信号与 B 的节点读取 A 的值时所引入噪声之比</translation>
    </message>
    <message>
      <source>Signature</source>
      <translation>签名</translation>
    </message>
    <message>
      <source>Signature %1</source>
      <translation>签名 %1</translation>
    </message>
    <message>
      <source>Signed weights are taken only as a constant matrix.</source>
      <translation>有符号的权重只能是常量矩阵。</translation>
    </message>
    <message>
      <source>Simplify a model, change its opset or adapt it to a target, and check that it computes the same</source>
      <translation>简化模型、更改其算子集或使其适配目标，并验证计算结果一致</translation>
    </message>
    <message>
      <source>Simplify the model.</source>
      <translation>请简化模型。</translation>
    </message>
    <message>
      <source>Simplifying</source>
      <translation>正在简化</translation>
    </message>
    <message>
      <source>Size</source>
      <translation>大小</translation>
    </message>
    <message>
      <source>Sizes…</source>
      <translation>尺寸…</translation>
    </message>
    <message>
      <source>Slice first, and then RESHAPE.</source>
      <translation>请先切片，再 RESHAPE。</translation>
    </message>
    <message>
      <source>Some edits change what it computes. The others, and the file: %1.</source>
      <translation>部分编辑改变了它的计算内容。其余编辑及文件：%1。</translation>
    </message>
    <message>
      <source>Some nodes have no translation to ONNX, so nothing was saved.</source>
      <translation>有些节点无法转译为 ONNX，因此未保存任何内容。</translation>
    </message>
    <message>
      <source>Some nodes have no translation to ONNX, so the model cannot be edited. Cut them off.</source>
      <translation>部分节点无法转译为 ONNX，因此无法编辑该模型。请截去这些节点。</translation>
    </message>
    <message>
      <source>Some nodes have no translation to ONNX, so the model cannot be saved.</source>
      <translation>有些节点无法转译为 ONNX，因此无法保存模型。</translation>
    </message>
    <message>
      <source>Some nodes of B could not be run alone, so their own error is taken to be all of their error: %1.</source>
      <translation>B 的部分节点无法单独运行，因此将其全部误差视为自身误差：%1。</translation>
    </message>
    <message>
      <source>Sort by %1</source>
      <translation>按%1排序</translation>
    </message>
    <message>
      <source>Sort the nodes</source>
      <translation>节点排序</translation>
    </message>
    <message>
      <source>Source</source>
      <translation>来源</translation>
    </message>
    <message>
      <source>Sparse</source>
      <translation>稀疏</translation>
    </message>
    <message>
      <source>Spell it with `%1`, which the target has.</source>
      <translation>请改用目标支持的 `%1` 来表示它。</translation>
    </message>
    <message>
      <source>Split as a Slice for each part</source>
      <translation>将 Split 改写为每部分一个 Slice</translation>
    </message>
    <message>
      <source>Split it into a convolution for each group.</source>
      <translation>请把它拆分为每组一个卷积。</translation>
    </message>
    <message>
      <source>Start After It</source>
      <translation>从它之后开始</translation>
    </message>
    <message>
      <source>Start the Model Here</source>
      <translation>让模型从此开始</translation>
    </message>
    <message>
      <source>Start the model after it with %1, or end it before with %2.</source>
      <translation>请用 %1 让模型从它之后开始，或用 %2 让模型在它之前结束。</translation>
    </message>
    <message>
      <source>State both strides.</source>
      <translation>请写明两个步长。</translation>
    </message>
    <message>
      <source>State computed sizes by constants, while they stay open</source>
      <translation>在尺寸保持未定的同时，用常量表示计算得到的尺寸</translation>
    </message>
    <message>
      <source>State the size as a number.</source>
      <translation>请用数字写明尺寸。</translation>
    </message>
    <message>
      <source>Steps</source>
      <translation>步骤</translation>
    </message>
    <message>
      <source>Steps of 8 or 16 bits. Only 8 bits with one scale for the whole tensor run as int8.</source>
      <translation>量化级为 8 位或 16 位。只有整个张量共用一个缩放系数的 8 位量化才以 int8 运行。</translation>
    </message>
    <message>
      <source>Store a .tflite's &amp;weights as float16</source>
      <translation>将 .tflite 的权重存为 float16(&amp;W)</translation>
    </message>
    <message>
      <source>Store both in one type.</source>
      <translation>请将两者存为同一类型。</translation>
    </message>
    <message>
      <source>Store it as an initializer.</source>
      <translation>请将它存为初始化器。</translation>
    </message>
    <message>
      <source>Store the constant in the type that is wanted.</source>
      <translation>请直接以所需的类型存储该常量。</translation>
    </message>
    <message>
      <source>Store the scale and the zero point as scalars.</source>
      <translation>请把缩放系数和零点存储为标量。</translation>
    </message>
    <message>
      <source>Store the weights of a .tflite as float16, at half the size</source>
      <translation>将 .tflite 的权重存为 float16，大小减半</translation>
    </message>
    <message>
      <source>Stored in</source>
      <translation>存储于</translation>
    </message>
    <message>
      <source>Subcommands</source>
      <translation>子命令</translation>
    </message>
    <message>
      <source>Subgraphs</source>
      <translation>子图</translation>
    </message>
    <message>
      <source>Sum a 2-D convolution for each step of the kernel's depth, or leave the node to the CPU.</source>
      <translation>请对卷积核的每个深度位置各做一次二维卷积并求和，或将该节点留给 CPU。</translation>
    </message>
    <message>
      <source>Sum, Mean, Max and Min two inputs at a time</source>
      <translation>将 Sum、Mean、Max 和 Min 改写为每次两个输入</translation>
    </message>
    <message>
      <source>Support report by Opscope %1</source>
      <translation>Opscope %1 生成的支持情况报告</translation>
    </message>
    <message>
      <source>Swap the operands, and transpose the result.</source>
      <translation>请交换操作数，并转置结果。</translation>
    </message>
    <message>
      <source>Symbol</source>
      <translation>符号</translation>
    </message>
    <message>
      <source>TFLite Micro has no fallback: it cannot run a `%1` here, and so not the model.</source>
      <translation>TFLite Micro 没有回退机制：它无法运行此处的 `%1`，因而无法运行该模型。</translation>
    </message>
    <message>
      <source>TFLite Micro is no part of the LiteRT that Opscope bundles.</source>
      <translation>Opscope 附带的 LiteRT 不包含 TFLite Micro。</translation>
    </message>
    <message>
      <source>TFLite Micro's reference kernels, on x86-64</source>
      <translation>TFLite Micro 的参考内核，在 x86-64 上</translation>
    </message>
    <message>
      <source>Tab</source>
      <translation>标签页</translation>
    </message>
    <message>
      <source>Table of scales</source>
      <translation>缩放系数表</translation>
    </message>
    <message>
      <source>Take initializers out of the inputs</source>
      <translation>将初始化器从输入中移除</translation>
    </message>
    <message>
      <source>Take one diagonal in each Einsum.</source>
      <translation>请在每个 Einsum 中只取一条对角线。</translation>
    </message>
    <message>
      <source>Take the parts with SLICE.</source>
      <translation>请用 SLICE 取出各部分。</translation>
    </message>
    <message>
      <source>Take the whole shape, and Slice it.</source>
      <translation>请取完整的形状，再对它做 Slice。</translation>
    </message>
    <message>
      <source>Taken off next. Without --range, --mean and --std, ImageNet's are used</source>
      <translation>随后减去此值。未指定 --range、--mean 和 --std 时，采用 ImageNet 的值</translation>
    </message>
    <message>
      <source>Taken off next: one number, or one for each channel in the order in which they are fed.</source>
      <translation>随后减去此值：一个数，或按通道的输入顺序每个通道一个数。</translation>
    </message>
    <message>
      <source>Target</source>
      <translation>目标</translation>
    </message>
    <message>
      <source>Target profiles (*.json)</source>
      <translation>目标配置文件 (*.json)</translation>
    </message>
    <message>
      <source>Targets</source>
      <translation>目标</translation>
    </message>
    <message>
      <source>Tensors of the shapes %1 and %2 cannot be joined.</source>
      <translation>形状为 %1 和 %2 的张量无法拼接。</translation>
    </message>
    <message>
      <source>Text is left out at that size; SVG and PDF keep all of it.</source>
      <translation>在此尺寸下文字已省略；SVG 和 PDF 会保留全部文字。</translation>
    </message>
    <message>
      <source>That choice is made as a model's file is read. Save the edited model and open it first.</source>
      <translation>该选择是在读取模型文件时做出的。请先保存编辑后的模型，再打开它。</translation>
    </message>
    <message>
      <source>The %1 `%2` runs along it.</source>
      <translation>%1 `%2` 沿该维度运算。</translation>
    </message>
    <message>
      <source>The %1 largest of %2.</source>
      <translation>共 %2 个，此处为最大的 %1 个。</translation>
    </message>
    <message>
      <source>The %1 tensor `%2` has no scale.</source>
      <translation>%1 张量 `%2` 没有缩放系数。</translation>
    </message>
    <message>
      <source>The GPU applies a fused TANH, which the CPU ignores.</source>
      <translation>GPU 会应用融合的 TANH，而 CPU 会忽略它。</translation>
    </message>
    <message>
      <source>The GPU back end is made for floats, and may refuse quantized activations.</source>
      <translation>GPU 后端是为浮点数设计的，可能拒绝量化的激活值。</translation>
    </message>
    <message>
      <source>The GPU could run it, but takes only the largest partition.</source>
      <translation>GPU 本可以运行它，但只接手最大的分区。</translation>
    </message>
    <message>
      <source>The LiteRT that Opscope bundles has no GPU accelerator.</source>
      <translation>Opscope 附带的 LiteRT 没有 GPU 加速器。</translation>
    </message>
    <message>
      <source>The ONNX Runtime QNN authors (MIT licence)</source>
      <translation>ONNX Runtime QNN 的作者（MIT 许可证）</translation>
    </message>
    <message>
      <source>The ONNX Runtime authors (MIT licence)</source>
      <translation>ONNX Runtime 的作者（MIT 许可证）</translation>
    </message>
    <message>
      <source>The ONNX Runtime authors (MIT licence) and the W3C Web Machine Learning Working Group</source>
      <translation>ONNX Runtime 的作者（MIT 许可证）和 W3C Web 机器学习工作组</translation>
    </message>
    <message>
      <source>The ONNX front end and the CPU plug-in of OpenVINO, on x86-64</source>
      <translation>OpenVINO 的 ONNX 前端和 CPU 插件，x86-64 平台</translation>
    </message>
    <message>
      <source>The QuantInfo of `%1` must say QUANT8_ASYMM.</source>
      <translation>`%1` 的 QuantInfo 必须为 QUANT8_ASYMM。</translation>
    </message>
    <message>
      <source>The TensorFlow Authors, Apache-2.0</source>
      <translation>The TensorFlow Authors，Apache-2.0</translation>
    </message>
    <message>
      <source>The `%1` on line %2 closes nothing.</source>
      <translation>第 %2 行的 `%1` 没有对应的左括号。</translation>
    </message>
    <message>
      <source>The `%1` on line %2 does not match the `%3` on line %4.</source>
      <translation>第 %2 行的 `%1` 与第 %4 行的 `%3` 不匹配。</translation>
    </message>
    <message>
      <source>The `%1` on line %2 is never closed.</source>
      <translation>第 %2 行的 `%1` 没有闭合。</translation>
    </message>
    <message>
      <source>The activations must be Relu, Sigmoid or Tanh.</source>
      <translation>激活函数必须是 Relu、Sigmoid 或 Tanh。</translation>
    </message>
    <message>
      <source>The argument `%1` has no counterpart in `%2`.</source>
      <translation>参数 `%1` 在 `%2` 中没有对应项。</translation>
    </message>
    <message>
      <source>The arguments of `%1` changed in 1.0, and it is called from elsewhere. Check those calls against `%2`.</source>
      <translation>`%1` 的参数在 1.0 中有变化，而它在别处被调用。请对照 `%2` 检查这些调用。</translation>
    </message>
    <message>
      <source>The arrays for `%1` are NCHW, and are transposed to its NHWC.</source>
      <translation>`%1` 的数组为 NCHW，已转置为该输入的 NHWC。</translation>
    </message>
    <message>
      <source>The arrays of %1 differ in their number of samples: `%2` has the shape %3, and `%4` has %5.</source>
      <translation>%1 中各数组的样本数不同：`%2` 的形状为 %3，而 `%4` 的形状为 %5。</translation>
    </message>
    <message>
      <source>The attribute `%1` became an input.</source>
      <translation>属性 `%1` 改为输入。</translation>
    </message>
    <message>
      <source>The attribute `%1` is %2, but this input calls for %3 numbers.</source>
      <translation>属性 `%1` 为 %2，但此输入需要 %3 个数。</translation>
    </message>
    <message>
      <source>The attribute `%1` is `%2`, but must lie between %3 and %4.</source>
      <translation>属性 `%1` 为 `%2`，但必须介于 %3 和 %4 之间。</translation>
    </message>
    <message>
      <source>The attribute `%1` is `%2`, which %3 does not take with these inputs.</source>
      <translation>属性 `%1` 为 `%2`，%3 在这些输入下不接受该值。</translation>
    </message>
    <message>
      <source>The attribute `%1` is `%2`, which ONNX does not define.</source>
      <translation>属性 `%1` 为 `%2`，ONNX 未定义此值。</translation>
    </message>
    <message>
      <source>The attribute `%1` is `%2`, which is not the kind of value that %3 takes.</source>
      <translation>属性 `%1` 为 `%2`，%3 不接受这类值。</translation>
    </message>
    <message>
      <source>The attribute `%1` is gone.</source>
      <translation>移除了属性 `%1`。</translation>
    </message>
    <message>
      <source>The attribute `%1` is missing.</source>
      <translation>缺少属性 `%1`。</translation>
    </message>
    <message>
      <source>The attribute `%1` is new.</source>
      <translation>新增了属性 `%1`。</translation>
    </message>
    <message>
      <source>The attribute `%2` of the node `%1` cannot be read. %3</source>
      <translation>无法读取节点 `%1` 的属性 `%2`。%3</translation>
    </message>
    <message>
      <source>The attribute `%2` of the node `%1` is `%3`, which is not a data type.</source>
      <translation>节点 `%1` 的属性 `%2` 为 `%3`，这不是数据类型。</translation>
    </message>
    <message>
      <source>The attribute `%2` of the node `%1` should be of kind `%3`, but is of kind `%4`.</source>
      <translation>节点 `%1` 的属性 `%2` 应为 `%3` 类型，实际为 `%4` 类型。</translation>
    </message>
    <message>
      <source>The axes must be constant.</source>
      <translation>轴必须是常量。</translation>
    </message>
    <message>
      <source>The axis %1 is not an axis of the shape %2.</source>
      <translation>轴 %1 不是形状 %2 的轴。</translation>
    </message>
    <message>
      <source>The axis is {axis} of {rank(inputs[0])}; {target} searches only along one of the last four.</source>
      <translation>该轴是 {rank(inputs[0])} 个轴中的 {axis}；{target} 只能沿最后四个轴之一查找。</translation>
    </message>
    <message>
      <source>The axis is {axis}, but only the last is taken.</source>
      <translation>轴为 {axis}，但只接受最后一个轴。</translation>
    </message>
    <message>
      <source>The bars take each open size as %1.</source>
      <translation>图中每个未定尺寸取 %1。</translation>
    </message>
    <message>
      <source>The baseline %1 is not JSON: %2 at byte %3.</source>
      <translation>基线 %1 不是 JSON：第 %3 字节处%2。</translation>
    </message>
    <message>
      <source>The baseline %1 is not a report of `check --format json`.</source>
      <translation>基线 %1 不是 `check --format json` 生成的报告。</translation>
    </message>
    <message>
      <source>The baseline has no entry for this model on `%1`.</source>
      <translation>基线中没有此模型在 `%1` 上的记录。</translation>
    </message>
    <message>
      <source>The batch cannot be followed through %1 `%2` while other sizes are open.</source>
      <translation>其他尺寸未定时，无法追踪批维度经过 %1 `%2` 后的去向。</translation>
    </message>
    <message>
      <source>The batch cannot be followed through %1 `%2`: it may mix the samples, or drop their axis.</source>
      <translation>无法追踪批维度经过 %1 `%2` 后的去向：它可能混合各样本，或去掉样本所在的轴。</translation>
    </message>
    <message>
      <source>The batch cannot be followed through %1 `%2`: the shape of its result is unknown.</source>
      <translation>无法追踪批维度经过 %1 `%2` 后的去向：其结果的形状未知。</translation>
    </message>
    <message>
      <source>The batch cannot be opened, so the model was not saved. %1</source>
      <translation>无法将批大小设为未定，因此未保存模型。%1</translation>
    </message>
    <message>
      <source>The batch is open. With it pinned, the nodes that %1 does not take fall from %2 to %3. Give its size, with %4.</source>
      <translation>批大小未确定。固定之后，%1 不接受的节点将从 %2 个减至 %3 个。请用 %4 指定其尺寸。</translation>
    </message>
    <message>
      <source>The batch must not be a prime number.</source>
      <translation>批大小不能是质数。</translation>
    </message>
    <message>
      <source>The bias has the shape %1 instead of [%2].</source>
      <translation>偏置的形状为 %1，而不是 [%2]。</translation>
    </message>
    <message>
      <source>The bias is %1, but there are %2 output channels.</source>
      <translation>偏置为 %1，但输出通道有 %2 个。</translation>
    </message>
    <message>
      <source>The bias needs a value for each column, and only one row if it is quantized.</source>
      <translation>偏置必须每列一个值；若已量化，则只能有一行。</translation>
    </message>
    <message>
      <source>The bias scale %1 is not the input scale times the weight scale, %2.</source>
      <translation>偏置的缩放系数 %1 不等于输入与权重的缩放系数之积 %2。</translation>
    </message>
    <message>
      <source>The block %1 must be two positive sizes whose product divides the batch %2.</source>
      <translation>块 %1 必须是两个正的尺寸，且其乘积能整除批大小 %2。</translation>
    </message>
    <message>
      <source>The body gives %1 values, which does not fit the loop's inputs and outputs.</source>
      <translation>循环体给出 %1 个值，与循环的输入和输出不匹配。</translation>
    </message>
    <message>
      <source>The body gives fewer values than the loop carries.</source>
      <translation>循环体给出的值少于循环传递的值。</translation>
    </message>
    <message>
      <source>The branches give ranks {rank(then_branch.outputs)} and {rank(else_branch.outputs)}; {target} needs them equal.</source>
      <translation>两个分支给出的维数为 {rank(then_branch.outputs)} 和 {rank(else_branch.outputs)}；{target} 要求二者相等。</translation>
    </message>
    <message>
      <source>The bytes that enter and leave the partitions in one run</source>
      <translation>每次运行时进出各分区的字节数</translation>
    </message>
    <message>
      <source>The call has more inputs or outputs than the function `%1`.</source>
      <translation>此调用的输入或输出多于函数 `%1` 的定义。</translation>
    </message>
    <message>
      <source>The changed nodes were run alone.</source>
      <translation>已单独运行有更改的节点。</translation>
    </message>
    <message>
      <source>The checkpoint was written on a big-endian machine.</source>
      <translation>该检查点是在大端序机器上写入的。</translation>
    </message>
    <message>
      <source>The checkpoint's index has %1; the limit is %2.</source>
      <translation>检查点的索引大小为 %1，上限为 %2。</translation>
    </message>
    <message>
      <source>The checkpoint's index is damaged or cut short. Copy or download %1 again.</source>
      <translation>检查点的索引已损坏或被截断。请重新复制或下载 %1。</translation>
    </message>
    <message>
      <source>The compiler accepts this node with 5 axes, and then finds no kernel for it.</source>
      <translation>编译器接受这个 5 维的节点，随后却找不到对应的内核。</translation>
    </message>
    <message>
      <source>The converted file</source>
      <translation>转换得到的文件</translation>
    </message>
    <message>
      <source>The converted file does not compute what the model computes, and was not saved: %1.</source>
      <translation>转换得到的文件与模型的计算结果不一致，因此未保存：%1。</translation>
    </message>
    <message>
      <source>The converted file would not run. %1</source>
      <translation>转换得到的文件将无法运行。%1</translation>
    </message>
    <message>
      <source>The crop is %1, and the input `%2` takes pictures of %3.</source>
      <translation>裁剪尺寸为 %1，而输入 `%2` 接受 %3 的图片。</translation>
    </message>
    <message>
      <source>The daq would take about %1; the format ends at 2 GiB.</source>
      <translation>daq 将占用约 %1，而该格式的上限为 2 GiB。</translation>
    </message>
    <message>
      <source>The data for `%1` holds NaNs or infinities, in %2.</source>
      <translation>`%1` 的数据含有 NaN 或无穷大，位于 %2 中。</translation>
    </message>
    <message>
      <source>The data is not pictures, so the options for pictures have no effect.</source>
      <translation>数据不是图片，因此图片选项不起作用。</translation>
    </message>
    <message>
      <source>The data of `%1` is said to be in `%2`, which is not a file in the model's folder or below it.</source>
      <translation>`%1` 的数据据称位于 `%2`，但它不是模型所在文件夹或其子文件夹中的文件。</translation>
    </message>
    <message>
      <source>The data of `%1` is said to be in another file, which an .ort model cannot name.</source>
      <translation>`%1` 的数据被标为位于另一个文件中，但 .ort 模型无法指明这样的文件。</translation>
    </message>
    <message>
      <source>The default of `%1` is now %2, not %3.</source>
      <translation>`%1` 的默认值由 %3 改为 %2。</translation>
    </message>
    <message>
      <source>The description of %1 changed.</source>
      <translation>%1 的说明有变化。</translation>
    </message>
    <message>
      <source>The deviation to divide by last</source>
      <translation>最后用作除数的标准差</translation>
    </message>
    <message>
      <source>The dilations %1 need API level %2.</source>
      <translation>膨胀率 %1 需要 API 级别 %2。</translation>
    </message>
    <message>
      <source>The dimension `%1` of `%2` was taken as %3, as in another input.</source>
      <translation>`%2` 的维度 `%1` 已参照另一个输入取为 %3。</translation>
    </message>
    <message>
      <source>The documentation changed, and with it perhaps the meaning.</source>
      <translation>文档有变化，含义也可能随之改变。</translation>
    </message>
    <message>
      <source>The edits break %1 `%2`, so the model was not saved. %3</source>
      <translation>这些编辑破坏了 %1 `%2`，因此未保存模型。%3</translation>
    </message>
    <message>
      <source>The equation `%1` does not fit the inputs of Einsum.</source>
      <translation>表达式 `%1` 与 Einsum 的输入不符。</translation>
    </message>
    <message>
      <source>The equation has an ellipsis, which {target} does not read.</source>
      <translation>方程中含有省略号，{target} 无法解析。</translation>
    </message>
    <message>
      <source>The equation has capital letters; {target} reads only small ones.</source>
      <translation>方程含有大写字母；{target} 只能读取小写字母。</translation>
    </message>
    <message>
      <source>The equation takes several diagonals; {target} takes one.</source>
      <translation>方程取了多条对角线；{target} 只能取一条。</translation>
    </message>
    <message>
      <source>The equation {equation} is not one of the few that are taken, which are matrix products with the result written out.</source>
      <translation>等式 {equation} 不在可接受的少数几种之列，它们都是写明了结果的矩阵乘积。</translation>
    </message>
    <message>
      <source>The error budget: keep the fewest layers in a higher precision that reach this SQNR</source>
      <translation>误差预算：让尽量少的层保留较高精度，以达到此 SQNR</translation>
    </message>
    <message>
      <source>The error to allow, as a fraction of an output's largest value; 1e-4 for float32</source>
      <translation>允许的误差，以占输出最大值的比例计；float32 为 1e-4</translation>
    </message>
    <message>
      <source>The exponent is {type(Y)} and the base is {type(X)}.</source>
      <translation>指数是 {type(Y)}，而底数是 {type(X)}。</translation>
    </message>
    <message>
      <source>The external %1 of `%2` is `%3`, which is not a count of bytes.</source>
      <translation>`%2` 的外部数据 %1 为 `%3`，不是有效的字节数。</translation>
    </message>
    <message>
      <source>The external location of `%1` is damaged.</source>
      <translation>`%1` 的外部数据位置已损坏。</translation>
    </message>
    <message>
      <source>The field `%1` is absent, which crashes the runtime.</source>
      <translation>缺少字段 `%1`，这会使运行时崩溃。</translation>
    </message>
    <message>
      <source>The file %1.</source>
      <translation>此文件%1。</translation>
    </message>
    <message>
      <source>The file does not name its outputs; they were guessed to be %1.</source>
      <translation>文件未指明输出；推测输出为 %1。</translation>
    </message>
    <message>
      <source>The file does not say how many dimensions this input has.</source>
      <translation>文件未说明此输入的维数。</translation>
    </message>
    <message>
      <source>The file gives its result the shape %1, which TFLite Micro trusts, but it is %2.</source>
      <translation>文件将其结果的形状记为 %1，TFLite Micro 会直接采信，但实际为 %2。</translation>
    </message>
    <message>
      <source>The file has version %1 of ONNX Runtime's format, which minimal builds of ONNX Runtime 1.13 and later do not load.</source>
      <translation>该文件使用 ONNX Runtime 格式的版本 %1，ONNX Runtime 1.13 及更高版本的最小构建无法加载它。</translation>
    </message>
    <message>
      <source>The file is a checkpoint, which has weights but no graph.</source>
      <translation>此文件是检查点，只有权重而没有计算图。</translation>
    </message>
    <message>
      <source>The file keeps state in variable tensors. CompiledModel, and so the GPU accelerator, refuses it; the Interpreter does not.</source>
      <translation>该文件在变量张量中保留状态。CompiledModel 会拒绝它，GPU 加速器因此也会拒绝；Interpreter 则不会。</translation>
    </message>
    <message>
      <source>The file leaves out its zeros.</source>
      <translation>文件省略了其中的零。</translation>
    </message>
    <message>
      <source>The file lists version %1 of `%2`, which LiteRT lacks. No node uses it, but the file does not load.</source>
      <translation>文件列出了 `%2` 的版本 %1，而 LiteRT 没有该版本。虽然没有节点使用它，文件仍无法加载。</translation>
    </message>
    <message>
      <source>The file or folder to write</source>
      <translation>要写入的文件或文件夹</translation>
    </message>
    <message>
      <source>The file runs from API level %1.</source>
      <translation>此文件可在 API 级别 %1 及以上运行。</translation>
    </message>
    <message>
      <source>The file runs from API level %1. For an older one, convert its model again.</source>
      <translation>此文件可在 API 级别 %1 及以上运行。如需更低的级别，请重新转换其模型。</translation>
    </message>
    <message>
      <source>The file to write</source>
      <translation>要写入的文件</translation>
    </message>
    <message>
      <source>The file to write: .onnx in QDQ form, .tflite or .daq</source>
      <translation>要写入的文件：QDQ 形式的 .onnx、.tflite 或 .daq</translation>
    </message>
    <message>
      <source>The file to write: OUT.tflite or OUT.daq</source>
      <translation>要写入的文件：OUT.tflite 或 OUT.daq</translation>
    </message>
    <message>
      <source>The file to write; external weights go to OUT.onnx.data</source>
      <translation>要写入的文件；外部权重写入 OUT.onnx.data</translation>
    </message>
    <message>
      <source>The file's output `%1` is not that of the model which was measured.</source>
      <translation>文件的输出 `%1` 与所测量模型的输出不一致。</translation>
    </message>
    <message>
      <source>The files of one or more models</source>
      <translation>一个或多个模型文件</translation>
    </message>
    <message>
      <source>The first NaN comes from the %1 `%2`, for %3.</source>
      <translation>首个 NaN 来自 %1 `%2`，出现于 %3。</translation>
    </message>
    <message>
      <source>The first dimension of `%1` and of %2 more inputs is symbolic and was taken as 1.</source>
      <translation>`%1` 及另外 %2 个输入的第一维是符号，已取为 1。</translation>
    </message>
    <message>
      <source>The first dimension of `%1` is symbolic and was taken as 1.</source>
      <translation>`%1` 的第一维是符号维度，已取为 1。</translation>
    </message>
    <message>
      <source>The first dimension of `%1` may be no batch, so it stays open until its size is given. %2</source>
      <translation>`%1` 的第一维可能不是批维度，因此在指定尺寸之前保持未定。%2</translation>
    </message>
    <message>
      <source>The first infinity comes from the %1 `%2`, for %3.</source>
      <translation>首个无穷大来自 %1 `%2`，出现于 %3。</translation>
    </message>
    <message>
      <source>The first of %1 tensors; open the group to see them all.</source>
      <translation>这是 %1 个张量中的第一个；展开分组可查看全部。</translation>
    </message>
    <message>
      <source>The fixed model does not compute what the original computes, and was not saved: %1.</source>
      <translation>修复后的模型与原模型的计算结果不一致，因此未保存：%1。</translation>
    </message>
    <message>
      <source>The fixed model is not valid, and was not saved. %1</source>
      <translation>修复后的模型无效，因此未保存。%1</translation>
    </message>
    <message>
      <source>The folder %1 holds as many pictures as arrays. Name a folder of one kind, or a file.</source>
      <translation>文件夹 %1 中的图片与数组一样多。请指定只含一种数据的文件夹，或指定一个文件。</translation>
    </message>
    <message>
      <source>The folder %1 holds no model to convert.</source>
      <translation>文件夹 %1 中没有可转换的模型。</translation>
    </message>
    <message>
      <source>The folder %1 holds no pictures, and no .npy or .npz files.</source>
      <translation>文件夹 %1 中没有图片，也没有 .npy 或 .npz 文件。</translation>
    </message>
    <message>
      <source>The function `%1` calls itself, which ONNX does not allow.</source>
      <translation>函数 `%1` 调用了自身，ONNX 不允许这样做。</translation>
    </message>
    <message>
      <source>The function `%1` does not give the %2 results that the node `%3` has.</source>
      <translation>函数 `%1` 没有给出节点 `%3` 所需的 %2 个结果。</translation>
    </message>
    <message>
      <source>The function `%1` returns `%2` as `%3`, but nothing in it has that name.</source>
      <translation>函数 `%1` 将 `%2` 作为 `%3` 返回，但其中没有此名称。</translation>
    </message>
    <message>
      <source>The function `%1` takes %2 arguments, but the node `%3` gives it %4.</source>
      <translation>函数 `%1` 接受 %2 个参数，但节点 `%3` 传入了 %4 个。</translation>
    </message>
    <message>
      <source>The fuse code %1 is unknown.</source>
      <translation>融合代码 %1 未知。</translation>
    </message>
    <message>
      <source>The given shapes break %1 `%2`, so the model was not saved. %3</source>
      <translation>给定的形状使 %1 `%2` 无法运行，因此未保存模型。%3</translation>
    </message>
    <message>
      <source>The graph has a cycle through the node `%1`.</source>
      <translation>计算图中存在经过节点 `%1` 的环。</translation>
    </message>
    <message>
      <source>The graph has variables, but their values are not there: %1 is missing.</source>
      <translation>计算图含有变量，但找不到它们的值：缺少 %1。</translation>
    </message>
    <message>
      <source>The graph is cut into %1 strips that lie side by side.</source>
      <translation>计算图被切成 %1 条并排放置。</translation>
    </message>
    <message>
      <source>The handlers of onnx-tf, with ONNX 1.14.1 and TensorFlow 2.13.1</source>
      <translation>onnx-tf 的处理程序，搭配 ONNX 1.14.1 和 TensorFlow 2.13.1</translation>
    </message>
    <message>
      <source>The image has `%1` channels, which is not a multiple of the filter's `%2`.</source>
      <translation>图像有 `%1` 个通道，不是卷积核通道数 `%2` 的倍数。</translation>
    </message>
    <message>
      <source>The index %1 lies outside an axis of %2.</source>
      <translation>索引 %1 超出了尺寸为 %2 的轴。</translation>
    </message>
    <message>
      <source>The index %1 lies outside an axis of size %2.</source>
      <translation>索引 %1 超出了长度为 %2 的轴。</translation>
    </message>
    <message>
      <source>The indices %1 do not fit the data %2.</source>
      <translation>索引 %1 与数据 %2 不匹配。</translation>
    </message>
    <message>
      <source>The indices name more axes than the data has.</source>
      <translation>索引涉及的轴多于数据所具有的轴。</translation>
    </message>
    <message>
      <source>The indices of a sparse tensor are damaged.</source>
      <translation>某个稀疏张量的索引已损坏。</translation>
    </message>
    <message>
      <source>The input `%1` is %2, and %3 does not take that rank.</source>
      <translation>输入 `%1` 为 %2，%3 不接受这一维数。</translation>
    </message>
    <message>
      <source>The input `%1` is %2, which does not fit the other inputs and the attributes.</source>
      <translation>输入 `%1` 为 %2，与其他输入和属性不匹配。</translation>
    </message>
    <message>
      <source>The input `%1` is %2, which takes no pictures. Give arrays in .npy or .npz files.</source>
      <translation>输入 `%1` 为 %2，不接受图片。请以 .npy 或 .npz 文件提供数组。</translation>
    </message>
    <message>
      <source>The input `%1` is `%2`, which %3 does not take in %4.</source>
      <translation>输入 `%1` 的类型是 `%2`，而在 %4 中 %3 不接受该类型。</translation>
    </message>
    <message>
      <source>The input `%1` is gone.</source>
      <translation>移除了输入 `%1`。</translation>
    </message>
    <message>
      <source>The input `%1` is new.</source>
      <translation>新增了输入 `%1`。</translation>
    </message>
    <message>
      <source>The input and the output have the same scale, but not the same zero point.</source>
      <translation>输入和输出的缩放系数相同，但零点不同。</translation>
    </message>
    <message>
      <source>The inputs are quantized and the output is not, which {target} does not expect.</source>
      <translation>输入已量化而输出未量化，{target} 无法处理这种情况。</translation>
    </message>
    <message>
      <source>The inputs are quantized and the result is not.</source>
      <translation>输入已量化，而结果未量化。</translation>
    </message>
    <message>
      <source>The inputs differ in shape; {target} does not broadcast them here.</source>
      <translation>各输入的形状不同；{target} 在此不进行广播。</translation>
    </message>
    <message>
      <source>The inputs keep their open sizes, and %1 needs static ones; it was judged at those of the samples.</source>
      <translation>输入仍有未定尺寸，而 %1 需要静态尺寸；判定时采用的是样本的尺寸。</translation>
    </message>
    <message>
      <source>The inputs of %1 must be of one type, but are %2 and %3.</source>
      <translation>%1 的各输入必须类型相同，实际为 %2 和 %3。</translation>
    </message>
    <message>
      <source>The installed runtime (%1) was asked about this model.</source>
      <translation>已就此模型询问了已安装的运行时（%1）。</translation>
    </message>
    <message>
      <source>The kernel registry of a running ONNX Runtime</source>
      <translation>运行中的 ONNX Runtime 的内核注册表</translation>
    </message>
    <message>
      <source>The kernel size %1 and the stride %2 must be at least 1.</source>
      <translation>卷积核大小 %1 和步长 %2 必须至少为 1。</translation>
    </message>
    <message>
      <source>The kernel's extent %1 exceeds the padded input size %2.</source>
      <translation>卷积核的跨度 %1 超过了填充后的输入尺寸 %2。</translation>
    </message>
    <message>
      <source>The kernels of the next release that a running ONNX Runtime loads</source>
      <translation>下一发行版的内核中，实际运行的 ONNX Runtime 能加载的部分</translation>
    </message>
    <message>
      <source>The kernels that the native provider onnxruntime-ep-webgpu registers, run in ONNX Runtime 1.32.0</source>
      <translation>原生执行提供程序 onnxruntime-ep-webgpu 注册的内核，在 ONNX Runtime 1.32.0 中运行</translation>
    </message>
    <message>
      <source>The key `%1` stands twice in the metadata.</source>
      <translation>键 `%1` 在元数据中出现了两次。</translation>
    </message>
    <message>
      <source>The language changes when you next start Opscope.</source>
      <translation>语言将在下次启动 Opscope 时更改。</translation>
    </message>
    <message>
      <source>The largest difference, as a fraction of A's largest magnitude</source>
      <translation>最大差值与 A 的最大绝对值之比</translation>
    </message>
    <message>
      <source>The layer needs API level %1.</source>
      <translation>该层需要 API 级别 %1。</translation>
    </message>
    <message>
      <source>The layout of a sparse tensor does not fit its shape or its data.</source>
      <translation>某个稀疏张量的布局与其形状或数据不匹配。</translation>
    </message>
    <message>
      <source>The length must be constant, and at most 4096.</source>
      <translation>长度必须是常量，且不超过 4096。</translation>
    </message>
    <message>
      <source>The length of `shape` is not fixed, so {target} cannot tell the rank of the result.</source>
      <translation>`shape` 的长度不固定，{target} 因而无法确定结果的维数。</translation>
    </message>
    <message>
      <source>The list of runtimes cannot be saved in %1.</source>
      <translation>无法将运行时列表保存到 %1。</translation>
    </message>
    <message>
      <source>The matrix as it stood at this opset</source>
      <translation>截至此算子集的矩阵</translation>
    </message>
    <message>
      <source>The mean or the deviation has %1 numbers, and the number of channels of `%2` is %3.</source>
      <translation>均值或标准差有 %1 个数，而 `%2` 的通道数为 %3。</translation>
    </message>
    <message>
      <source>The middle part to keep, as one side or as WIDTHxHEIGHT.</source>
      <translation>要保留的中央部分，以边长或 WIDTHxHEIGHT 表示。</translation>
    </message>
    <message>
      <source>The middle part to keep, such as 224 or 640x480; the input's size unless given</source>
      <translation>要保留的中央部分，如 224 或 640x480；默认为输入的尺寸</translation>
    </message>
    <message>
      <source>The model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>The model as a whole</source>
      <translation>模型整体</translation>
    </message>
    <message>
      <source>The model cannot be converted for %1.</source>
      <translation>无法为 %1 转换此模型。</translation>
    </message>
    <message>
      <source>The model could not be run on the data: %1.</source>
      <translation>无法用这些数据运行模型：%1。</translation>
    </message>
    <message>
      <source>The model does not convert, so there is no file to put to LiteRT. Without asking, the report says why.</source>
      <translation>模型无法转换，因此没有可交给 LiteRT 的文件。不询问 LiteRT 时，报告会说明原因。</translation>
    </message>
    <message>
      <source>The model has IR version %1; %2 needs at least %3.</source>
      <translation>模型的 IR 版本为 %1；%2 至少需要 %3。</translation>
    </message>
    <message>
      <source>The model has IR version %1; %2 reads up to %3.</source>
      <translation>模型的 IR 版本为 %1，而 %2 最高只能读取 %3。</translation>
    </message>
    <message>
      <source>The model has no input that pictures could feed.</source>
      <translation>模型没有可接受图片的输入。</translation>
    </message>
    <message>
      <source>The model has no input; a daq needs one.</source>
      <translation>模型没有输入，而 daq 需要输入。</translation>
    </message>
    <message>
      <source>The model has no node that %1 runs quantized.</source>
      <translation>模型中没有 %1 能以量化形式运行的节点。</translation>
    </message>
    <message>
      <source>The model has no operator of this domain.</source>
      <translation>模型中没有属于此域的算子。</translation>
    </message>
    <message>
      <source>The model has no output that is a tensor of numbers.</source>
      <translation>模型没有数值张量类型的输出。</translation>
    </message>
    <message>
      <source>The model has no output.</source>
      <translation>模型没有输出。</translation>
    </message>
    <message>
      <source>The model has no output; a .tflite needs one.</source>
      <translation>模型没有输出；.tflite 至少需要一个。</translation>
    </message>
    <message>
      <source>The model has no output; a daq needs one.</source>
      <translation>模型没有输出，而 daq 需要输出。</translation>
    </message>
    <message>
      <source>The model has no value and no node named `%1`. Its ports are: %2.</source>
      <translation>模型中没有名为 `%1` 的值或节点。其端口有：%2。</translation>
    </message>
    <message>
      <source>The model has no value named `%1`. Its inputs are %2, and its outputs are %3.</source>
      <translation>模型中没有名为 `%1` 的值。其输入为 %2，输出为 %3。</translation>
    </message>
    <message>
      <source>The model has the inputs %1. Say which one the shape is for, as in `%2`.</source>
      <translation>模型的输入有 %1。请指明该形状属于哪一个，例如 `%2`。</translation>
    </message>
    <message>
      <source>The model imports opset %1 of `%2`; %3 reads up to %4.</source>
      <translation>模型导入了 `%2` 的算子集 %1，而 %3 最高只能读取 %4。</translation>
    </message>
    <message>
      <source>The model is quantized dynamically, as its %1 `%2` shows. Quantize the float model that it was made from.</source>
      <translation>从 %1 `%2` 可知，该模型已经过动态量化。请量化它所源自的浮点模型。</translation>
    </message>
    <message>
      <source>The model reads its output %1, which LiteRT cannot give.</source>
      <translation>模型读取其输出 %1，而 LiteRT 无法给出该输出。</translation>
    </message>
    <message>
      <source>The model reads its output %1, which daq cannot give.</source>
      <translation>模型读取了它的输出 %1，而 daq 无法给出该输出。</translation>
    </message>
    <message>
      <source>The model takes %1 samples at a time, so the last batch is filled up with copies.</source>
      <translation>模型每次接受 %1 个样本，因此最后一批用副本补足。</translation>
    </message>
    <message>
      <source>The model takes %1, but one ONNX message holds less than 2 GiB.</source>
      <translation>模型占用 %1，但单条 ONNX 消息必须小于 2 GiB。</translation>
    </message>
    <message>
      <source>The model to compare with it, of any format</source>
      <translation>与之比较的模型，格式不限</translation>
    </message>
    <message>
      <source>The model uses opset %1 of `%2`, but the newest that Opscope knows is %3. Its operators are read as they were then.</source>
      <translation>模型使用 `%2` 的算子集 %1，而 Opscope 所知的最新版本为 %3。其算子将按该版本的定义读取。</translation>
    </message>
    <message>
      <source>The model version is %1, and the runtime reads only %2.</source>
      <translation>模型版本为 %1，而运行时只能读取 %2。</translation>
    </message>
    <message>
      <source>The model's file</source>
      <translation>模型文件</translation>
    </message>
    <message>
      <source>The model's functions and loops expand to more than %1 nodes.</source>
      <translation>模型的函数和循环展开后超过 %1 个节点。</translation>
    </message>
    <message>
      <source>The model's opset</source>
      <translation>模型的算子集</translation>
    </message>
    <message>
      <source>The model's translation to ONNX has no value for `%1`.</source>
      <translation>模型转译为 ONNX 后，没有与 `%1` 对应的值。</translation>
    </message>
    <message>
      <source>The model's weights are in %1, which is missing. Put that file beside the model.</source>
      <translation>模型的权重位于 %1，但该文件缺失。请将它放在模型旁边。</translation>
    </message>
    <message>
      <source>The models are the same: no node is off by more than rounding explains.</source>
      <translation>两个模型相同：所有节点的偏差都在舍入误差范围内。</translation>
    </message>
    <message>
      <source>The models are the same: the changed nodes agree when they are run alone.</source>
      <translation>两个模型相同：有更改的节点单独运行时结果一致。</translation>
    </message>
    <message>
      <source>The models are the same: they have the same operations and weights.</source>
      <translation>两个模型相同：它们的运算和权重都相同。</translation>
    </message>
    <message>
      <source>The models differ, first at %1, though the inputs that were tried do not show it.</source>
      <translation>两个模型不同，差异始于 %1，但所尝试的输入未体现出差异。</translation>
    </message>
    <message>
      <source>The models differ, first at %1.</source>
      <translation>两个模型不同，差异始于 %1。</translation>
    </message>
    <message>
      <source>The models differ, first at %1. From the same values it gives another shape, or numbers that are finite on one side only (inputs: %2).</source>
      <translation>两个模型不同，差异始于 %1。对于相同的值，它给出不同的形状，或只在一方为有限值的数（输入：%2）。</translation>
    </message>
    <message>
      <source>The models differ, first at %1. From the same values it is off by %2 of its largest result (inputs: %3).</source>
      <translation>两个模型不同，差异始于 %1。对于相同的值，其偏差为最大结果的 %2（输入：%3）。</translation>
    </message>
    <message>
      <source>The models differ.</source>
      <translation>两个模型不同。</translation>
    </message>
    <message>
      <source>The models differ. Most is lost at %1, whose own SQNR is %2 dB.</source>
      <translation>两个模型不同。%1 处损失最大，其自身 SQNR 为 %2 dB。</translation>
    </message>
    <message>
      <source>The name %1 does not tell the format. End it in one of: %2.</source>
      <translation>无法从文件名 %1 判断格式。请使用以下扩展名之一：%2。</translation>
    </message>
    <message>
      <source>The name is empty.</source>
      <translation>名称为空。</translation>
    </message>
    <message>
      <source>The name of the file to write is empty.</source>
      <translation>要写入的文件名为空。</translation>
    </message>
    <message>
      <source>The name of the node has a character that TensorFlow does not allow.</source>
      <translation>该节点的名称含有 TensorFlow 不允许的字符。</translation>
    </message>
    <message>
      <source>The new order must name each port once.</source>
      <translation>新的顺序必须将每个端口恰好列出一次。</translation>
    </message>
    <message>
      <source>The node `%1` calls the function `%2`, which is not in the file.</source>
      <translation>节点 `%1` 调用了函数 `%2`，但文件中没有该函数。</translation>
    </message>
    <message>
      <source>The node `%1` lacks the attribute `%2`, of kind `%3`.</source>
      <translation>节点 `%1` 缺少 `%3` 类型的属性 `%2`。</translation>
    </message>
    <message>
      <source>The node `%1` reads `%2`, which nothing in the graph gives.</source>
      <translation>节点 `%1` 读取 `%2`，但计算图中没有节点给出它。</translation>
    </message>
    <message>
      <source>The node `%1` waits for `%2`, which is not in the graph.</source>
      <translation>节点 `%1` 等待 `%2`，但后者不在计算图中。</translation>
    </message>
    <message>
      <source>The node `%1` would have %2 outputs; the limit is %3.</source>
      <translation>节点 `%1` 将有 %2 个输出，上限为 %3。</translation>
    </message>
    <message>
      <source>The node casts an input of the model; {target} takes a Cast only after another node.</source>
      <translation>该节点转换的是模型的输入；{target} 只接受位于其他节点之后的 Cast。</translation>
    </message>
    <message>
      <source>The node changes the batch or the channels; only the later axes can be resized.</source>
      <translation>此节点改变了批大小或通道数；只能缩放其后的轴。</translation>
    </message>
    <message>
      <source>The node gives an empty tensor, which {target} does not take.</source>
      <translation>该节点输出了一个空张量，{target} 不接受空张量。</translation>
    </message>
    <message>
      <source>The node is refused if the file stores `axes` as raw bytes, as most exporters do.</source>
      <translation>如果文件以原始字节存储 `axes`（多数导出工具如此），该节点会被拒绝。</translation>
    </message>
    <message>
      <source>The node lists an optional input with an empty name, which {target} takes for a real input.</source>
      <translation>该节点列出了一个名称为空的可选输入，而 {target} 会把它当作真正的输入。</translation>
    </message>
    <message>
      <source>The node lists {slots(outputs)} outputs; {target} takes it only with one.</source>
      <translation>该节点列出了 {slots(outputs)} 个输出；{target} 只接受一个输出。</translation>
    </message>
    <message>
      <source>The node normalizes from axis {axis} on, but only the last axis is taken.</source>
      <translation>此节点从轴 {axis} 起做归一化，但只接受最后一个轴。</translation>
    </message>
    <message>
      <source>The node pads an axis before the last two; {target} pads only those two.</source>
      <translation>该节点填充了最后两个轴之前的轴；{target} 只能填充最后两个轴。</translation>
    </message>
    <message>
      <source>The node reads an empty tensor, which {target} does not take.</source>
      <translation>该节点读取了一个空张量，{target} 不接受空张量。</translation>
    </message>
    <message>
      <source>The node reads an input of the model that has no shape; {target} needs at least its rank.</source>
      <translation>该节点读取了模型的一个没有形状的输入；{target} 至少需要知道它的维数。</translation>
    </message>
    <message>
      <source>The node resizes an axis before the last two; {target} resizes only those two.</source>
      <translation>该节点缩放了最后两个轴之前的轴；{target} 只能缩放最后两个轴。</translation>
    </message>
    <message>
      <source>The node resizes axes 1 and 2. {target} accepts it, moves axis 1 to the end as if it held the channels, and then refuses it.</source>
      <translation>该节点缩放的是轴 1 和轴 2。{target} 先接受它，把轴 1 当作通道移到末尾，随后又拒绝它。</translation>
    </message>
    <message>
      <source>The nodes could not be timed: %1.</source>
      <translation>无法为节点计时：%1。</translation>
    </message>
    <message>
      <source>The nodes took %1 in all, in ONNX Runtime on one thread of this computer, with none fused.</source>
      <translation>节点共耗时 %1（在本机上用 ONNX Runtime 单线程运行，未做融合）。</translation>
    </message>
    <message>
      <source>The number %1 does not fit the 32 bits of a .daq field.</source>
      <translation>数值 %1 超出了 .daq 字段的 32 位范围。</translation>
    </message>
    <message>
      <source>The number is malformed or out of range.</source>
      <translation>该数字格式有误或超出范围。</translation>
    </message>
    <message>
      <source>The number of inputs is %1, which %2 does not take at opset %3.</source>
      <translation>输入个数为 %1，算子集 %3 中的 %2 不接受这一个数。</translation>
    </message>
    <message>
      <source>The number of outputs is %1, which %2 does not give at opset %3.</source>
      <translation>输出个数为 %1，算子集 %3 中的 %2 不会给出这一个数。</translation>
    </message>
    <message>
      <source>The numbers for `%1` are converted from %2 to %3, and not scaled.</source>
      <translation>`%1` 的数值已从 %2 转换为 %3，未做缩放。</translation>
    </message>
    <message>
      <source>The numbers for `%1` are quantized with its scale %2 and its zero point %3.</source>
      <translation>`%1` 的数值已按其缩放系数 %2 和零点 %3 量化。</translation>
    </message>
    <message>
      <source>The oldest release that runs it is %1.</source>
      <translation>能运行它的最早发行版是 %1。</translation>
    </message>
    <message>
      <source>The onnx-tensorflow authors (Apache-2.0 licence)</source>
      <translation>onnx-tensorflow 的作者（Apache-2.0 许可证）</translation>
    </message>
    <message>
      <source>The op builders of `ort-webnn@1.24`, and the operators that docs/webnn-operators.md of the npm package onnxruntime-web adds</source>
      <translation>`ort-webnn@1.24` 的算子构建器，以及 npm 包 onnxruntime-web 的 docs/webnn-operators.md 新增的算子</translation>
    </message>
    <message>
      <source>The operator needs a value for `%1`.</source>
      <translation>该算子需要 `%1` 的值。</translation>
    </message>
    <message>
      <source>The opset</source>
      <translation>算子集</translation>
    </message>
    <message>
      <source>The order of the channels.</source>
      <translation>通道的顺序。</translation>
    </message>
    <message>
      <source>The order of the channels; rgb unless given</source>
      <translation>通道的顺序；默认为 rgb</translation>
    </message>
    <message>
      <source>The outlined column is the model's opset.</source>
      <translation>带框的一列是模型的算子集。</translation>
    </message>
    <message>
      <source>The output `%1` changes the size of the input of that name.</source>
      <translation>输出 `%1` 改变了同名输入的大小。</translation>
    </message>
    <message>
      <source>The output `%1` has NaN or infinities where the model's has none, or another size.</source>
      <translation>输出 `%1` 含有原模型输出所没有的 NaN 或无穷大，或者尺寸不同。</translation>
    </message>
    <message>
      <source>The output `%1` is also an input or another output. CompiledModel returns garbage for it without an error; the Interpreter does not.</source>
      <translation>输出 `%1` 同时也是输入或另一个输出。CompiledModel 会为它返回无效数据且不报错；Interpreter 则不会。</translation>
    </message>
    <message>
      <source>The output `%1` is gone.</source>
      <translation>移除了输出 `%1`。</translation>
    </message>
    <message>
      <source>The output `%1` is listed twice.</source>
      <translation>输出 `%1` 被列出了两次。</translation>
    </message>
    <message>
      <source>The output `%1` is new.</source>
      <translation>新增了输出 `%1`。</translation>
    </message>
    <message>
      <source>The output `%1` is not the result of a layer.</source>
      <translation>输出 `%1` 不是任何层的结果。</translation>
    </message>
    <message>
      <source>The output `%1` is poor, at %2 dB. %3</source>
      <translation>输出 `%1` 的质量较差，仅为 %2 dB。%3</translation>
    </message>
    <message>
      <source>The output scale %1 must exceed the product of the input scales, %2.</source>
      <translation>输出的缩放系数 %1 必须大于各输入缩放系数之积 %2。</translation>
    </message>
    <message>
      <source>The outputs do not depend on `%1`, so it is not an input.</source>
      <translation>输出不依赖于 `%1`，因此它不作为输入。</translation>
    </message>
    <message>
      <source>The outputs do not need it.</source>
      <translation>输出不需要它。</translation>
    </message>
    <message>
      <source>The padding has to be one that TensorFlow has.</source>
      <translation>填充方式必须是 TensorFlow 所具备的。</translation>
    </message>
    <message>
      <source>The pads %1 leave nothing of axis %2.</source>
      <translation>按 %1 填充后，轴 %2 为空。</translation>
    </message>
    <message>
      <source>The pads %1 must be at least 0 and smaller than the kernel's extent %2.</source>
      <translation>填充 %1 必须不小于 0 且小于卷积核的跨度 %2。</translation>
    </message>
    <message>
      <source>The pads are {pads}; {target} needs each to be smaller than the kernel, {kernel_shape}.</source>
      <translation>填充为 {pads}；{target} 要求每个填充都小于核的尺寸 {kernel_shape}。</translation>
    </message>
    <message>
      <source>The parts are longer than axis %1 of %2.</source>
      <translation>各部分的总长超过了 %2 的轴 %1。</translation>
    </message>
    <message>
      <source>The parts are uneven, and {target} computes sizes for them that do not add up to the whole.</source>
      <translation>各部分不均等，而 {target} 为它们算出的尺寸之和不等于总尺寸。</translation>
    </message>
    <message>
      <source>The picture %1 would be %2×%3 pixels, which does not fit the %4×%5 of the input `%6`.</source>
      <translation>图片 %1 将为 %2×%3 像素，与输入 `%6` 的 %4×%5 不匹配。</translation>
    </message>
    <message>
      <source>The picture could not be written: %1</source>
      <translation>无法写入图片：%1</translation>
    </message>
    <message>
      <source>The picture is larger than a PDF page can be, so it takes %1 pages.</source>
      <translation>图片超出了 PDF 页面的最大尺寸，因此分为 %1 页。</translation>
    </message>
    <message>
      <source>The picture was scaled to %1% to fit a PNG file.</source>
      <translation>为了存入 PNG 文件，图片已缩放至 %1%。</translation>
    </message>
    <message>
      <source>The port `%1` is `bool`, so Vela refuses the whole file for this NPU.</source>
      <translation>端口 `%1` 为 `bool`，因此对于此 NPU，Vela 会拒绝整个文件。</translation>
    </message>
    <message>
      <source>The position %1 lies outside a sequence of length %2.</source>
      <translation>位置 %1 超出了长度为 %2 的序列。</translation>
    </message>
    <message>
      <source>The profile agrees with the runtime's answer.</source>
      <translation>配置文件与运行时的答复一致。</translation>
    </message>
    <message>
      <source>The profile of %1 does not speak of the domain `%2`.</source>
      <translation>%1 的配置文件未提及域 `%2`。</translation>
    </message>
    <message>
      <source>The profile of %1 has no `schemes`, so Opscope knows only that it takes float32.</source>
      <translation>%1 的配置文件没有 `schemes`，因此 Opscope 只知道它接受 float32。</translation>
    </message>
    <message>
      <source>The profile says: %1</source>
      <translation>配置文件的说法：%1</translation>
    </message>
    <message>
      <source>The provider's op builders in onnxruntime/onnxruntime-qnn at cee6c0d9</source>
      <translation>onnxruntime/onnxruntime-qnn（cee6c0d9）中该执行提供程序的算子构建器</translation>
    </message>
    <message>
      <source>The provider's op builders in onnxruntime/onnxruntime-qnn at cee6c0d9, and the types and ranks of the WebNN specification at a4a7eb6</source>
      <translation>onnxruntime/onnxruntime-qnn（cee6c0d9）中该执行提供程序的算子构建器，以及 WebNN 规范（a4a7eb6）中的类型和维数</translation>
    </message>
    <message>
      <source>The quantization table %1 is empty.</source>
      <translation>量化表 %1 为空。</translation>
    </message>
    <message>
      <source>The quantization table has no line for the uint8 weight `%1`.</source>
      <translation>量化表中没有 uint8 权重 `%1` 对应的行。</translation>
    </message>
    <message>
      <source>The quantization table makes `%1` int32, which only a bias can be.</source>
      <translation>量化表将 `%1` 定为 int32，但只有偏置可以是此类型。</translation>
    </message>
    <message>
      <source>The quantization table names `%1`, which the model lacks.</source>
      <translation>量化表提到了 `%1`，但模型中没有它。</translation>
    </message>
    <message>
      <source>The quantization table names no tensor of this model.</source>
      <translation>量化表没有提到此模型的任何张量。</translation>
    </message>
    <message>
      <source>The quantized model is not valid, and was not saved. %1</source>
      <translation>量化模型无效，未保存。%1</translation>
    </message>
    <message>
      <source>The rank of `%1` is not known, and ONNX's checker asks for it.</source>
      <translation>`%1` 的维数未知，而 ONNX 的检查器需要它。</translation>
    </message>
    <message>
      <source>The rank of `%1` is unknown.</source>
      <translation>`%1` 的维数未知。</translation>
    </message>
    <message>
      <source>The reference; the data and the model options are for it</source>
      <translation>参照模型；数据和模型选项都针对它</translation>
    </message>
    <message>
      <source>The reproducer is in %1.</source>
      <translation>复现模型位于 %1。</translation>
    </message>
    <message>
      <source>The result could not be run beside the model. %1</source>
      <translation>无法将结果与模型对照运行。%1</translation>
    </message>
    <message>
      <source>The result has %1 dimensions; the limit is %2.</source>
      <translation>结果有 %1 个维度，上限为 %2。</translation>
    </message>
    <message>
      <source>The result has rank {rank(outputs[0])}; {target} has at most 8 axes.</source>
      <translation>结果的维数为 {rank(outputs[0])}；{target} 最多支持 8 个轴。</translation>
    </message>
    <message>
      <source>The result is `uint8` inside the model; {target} has that type only for inputs and outputs of the model.</source>
      <translation>结果在模型内部是 `uint8`；{target} 只允许模型的输入和输出使用该类型。</translation>
    </message>
    <message>
      <source>The result would have a negative size.</source>
      <translation>结果的尺寸将为负数。</translation>
    </message>
    <message>
      <source>The rule `%1` leaves it as it is. %2</source>
      <translation>规则 `%1` 未改动它。%2</translation>
    </message>
    <message>
      <source>The runtime adds `%1` nodes of its own, and leaves %2 of them on the CPU.</source>
      <translation>运行时自行添加了 `%1` 节点，并将其中 %2 个留在 CPU 上。</translation>
    </message>
    <message>
      <source>The runtime cannot load a DEQUANTIZE layer. Remove this line, and dequantize the output in the app.</source>
      <translation>运行时无法加载 DEQUANTIZE 层。请删除此行，并在应用中对输出反量化。</translation>
    </message>
    <message>
      <source>The runtime declares the shape %1 for a result of shape %2.</source>
      <translation>结果的形状为 %2，运行时却将其声明为 %1。</translation>
    </message>
    <message>
      <source>The runtime does not load the model, and has not said whether it takes this node.</source>
      <translation>运行时无法加载该模型，也未说明是否接受此节点。</translation>
    </message>
    <message>
      <source>The runtime does not load the model: %1</source>
      <translation>运行时无法加载该模型：%1</translation>
    </message>
    <message>
      <source>The runtime does not take it, though the profile says that it does.</source>
      <translation>运行时不接受它，而配置文件认为可以接受。</translation>
    </message>
    <message>
      <source>The runtime fails to load every layer of this type.</source>
      <translation>运行时无法加载任何此类型的层。</translation>
    </message>
    <message>
      <source>The runtime gives the quantized result of this layer the scale 0.</source>
      <translation>运行时会把此层量化结果的缩放系数设为 0。</translation>
    </message>
    <message>
      <source>The runtime leaves it on the CPU, and gives no reason.</source>
      <translation>运行时将它留在 CPU 上，且未给出原因。</translation>
    </message>
    <message>
      <source>The runtime leaves it on the CPU: %1</source>
      <translation>运行时将它留在 CPU 上：%1</translation>
    </message>
    <message>
      <source>The runtime leaves some `%1` nodes on the CPU, and its answer does not tell whether this node became one of them.</source>
      <translation>运行时将部分 `%1` 节点留在 CPU 上，但从其答复中无法得知此节点是否变成了其中之一。</translation>
    </message>
    <message>
      <source>The runtime makes up a tensor `%1`, which clashes with the file's.</source>
      <translation>运行时会自行生成张量 `%1`，与文件中的张量重名。</translation>
    </message>
    <message>
      <source>The runtime merges it into a `%1`, and leaves that on the CPU.</source>
      <translation>运行时将它融合进一个 `%1`，并将后者留在 CPU 上。</translation>
    </message>
    <message>
      <source>The runtime passes the pads of this layer in a shape that NNAPI refuses.</source>
      <translation>运行时传递此层的填充参数时，所用形状会被 NNAPI 拒绝。</translation>
    </message>
    <message>
      <source>The runtime refuses it: %1</source>
      <translation>运行时拒绝了它：%1</translation>
    </message>
    <message>
      <source>The runtime takes it, though the profile says: %1</source>
      <translation>运行时接受它，而配置文件认为：%1</translation>
    </message>
    <message>
      <source>The runtime would not run this file. %1</source>
      <translation>运行时将无法运行此文件。%1</translation>
    </message>
    <message>
      <source>The sample `%1` has NaN in the input `%2`, so it cannot be used to calibrate.</source>
      <translation>样本 `%1` 的输入 `%2` 中含有 NaN，因此不能用于校准。</translation>
    </message>
    <message>
      <source>The samples would be interleaved in the output `%1`.</source>
      <translation>各样本将在输出 `%1` 中相互交错。</translation>
    </message>
    <message>
      <source>The scale %1 is out of range.</source>
      <translation>缩放系数 %1 超出范围。</translation>
    </message>
    <message>
      <source>The scale and bias are given for each group, and not for each channel.</source>
      <translation>缩放和偏置是按组而不是按通道给出的。</translation>
    </message>
    <message>
      <source>The scale and the bias need one axis, as long as the last of the input.</source>
      <translation>缩放和偏置必须是一维的，长度与输入的最后一个轴相同。</translation>
    </message>
    <message>
      <source>The scale does not have the shape of the normalized axes.</source>
      <translation>缩放的形状与被归一化的各轴不同。</translation>
    </message>
    <message>
      <source>The scale is a list of one element, which {target} takes for a value for each channel.</source>
      <translation>缩放系数是只有一个元素的列表，而 {target} 会把它当作逐通道的取值。</translation>
    </message>
    <message>
      <source>The scale of its bias is not that of the input times that of the weights. The CPU assumes so, and the GPU reads the file.</source>
      <translation>其偏置的缩放系数不等于输入与权重的缩放系数之积。CPU 假定二者相等，GPU 则采用文件中的值。</translation>
    </message>
    <message>
      <source>The scale of shape %1, or its zero point, does not fit the data %2.</source>
      <translation>形状为 %1 的缩放系数或其零点与数据 %2 不匹配。</translation>
    </message>
    <message>
      <source>The scale varies along more than the last axis.</source>
      <translation>缩放不止沿最后一个轴变化。</translation>
    </message>
    <message>
      <source>The scales of `%1` do not fit its shape, or have no form in ONNX.</source>
      <translation>`%1` 的缩放系数与其形状不匹配，或无法用 ONNX 表示。</translation>
    </message>
    <message>
      <source>The scales of a model with uint8 weights, in the table format of DNNLibrary</source>
      <translation>uint8 权重模型的缩放系数，采用 DNNLibrary 的量化表格式</translation>
    </message>
    <message>
      <source>The scheme needs opset %1, and `%2` cannot be moved there. %3</source>
      <translation>该量化方案需要算子集 %1，而 `%2` 无法迁移到该算子集。%3</translation>
    </message>
    <message>
      <source>The script replaces this part of TensorFlow. Check whether it still has to.</source>
      <translation>脚本替换了 TensorFlow 的这一部分。请确认是否仍有必要。</translation>
    </message>
    <message>
      <source>The second input of %1 must be one number, but is %2.</source>
      <translation>%1 的第二个输入必须是单个数值，但实际为 %2。</translation>
    </message>
    <message>
      <source>The seed is converted to an integer.</source>
      <translation>随机种子会被转换为整数。</translation>
    </message>
    <message>
      <source>The seed is ignored.</source>
      <translation>随机种子会被忽略。</translation>
    </message>
    <message>
      <source>The sequence is joined while it still grows, which {target} cannot convert inside a `Loop`.</source>
      <translation>该序列在仍在增长时就被拼接，而 {target} 无法在 `Loop` 内转换这种情况。</translation>
    </message>
    <message>
      <source>The shape %1 given for `%2` has a negative size or too many dimensions.</source>
      <translation>为 `%2` 指定的形状 %1 含有负数尺寸或维度过多。</translation>
    </message>
    <message>
      <source>The shape %1 has a negative size.</source>
      <translation>形状 %1 含有负数尺寸。</translation>
    </message>
    <message>
      <source>The shape %1 has more than %2 elements, which is the limit.</source>
      <translation>形状 %1 的元素超过了 %2 个的上限。</translation>
    </message>
    <message>
      <source>The shape %1 has no name, and the model has no input.</source>
      <translation>形状 %1 没有名称，而模型没有输入。</translation>
    </message>
    <message>
      <source>The shape of `%1` is not known. Add it as an input under Input Shapes.</source>
      <translation>`%1` 的形状未知。请在“输入形状”中将它添加为输入。</translation>
    </message>
    <message>
      <source>The shape of `%1` is not static.</source>
      <translation>`%1` 的形状不是静态的。</translation>
    </message>
    <message>
      <source>The shape of an input, such as x:1,3,224,224, or of an inner value to start from; repeatable</source>
      <translation>某个输入的形状（如 x:1,3,224,224），或作为起点的中间值的形状；可重复</translation>
    </message>
    <message>
      <source>The shape of its result is decided while the model runs.</source>
      <translation>其结果的形状在模型运行时才确定。</translation>
    </message>
    <message>
      <source>The shape of the result depends on the data, and QNN needs it before the model runs.</source>
      <translation>结果的形状取决于数据，而 QNN 需要在模型运行之前知道它。</translation>
    </message>
    <message>
      <source>The shapes %1 and %2 cannot be multiplied.</source>
      <translation>形状 %1 和 %2 无法相乘。</translation>
    </message>
    <message>
      <source>The shapes %1 and %2 differ off the axis %3.</source>
      <translation>形状 %1 和 %2 在轴 %3 之外也不相同。</translation>
    </message>
    <message>
      <source>The shapes %1 and %2 do not broadcast.</source>
      <translation>形状 %1 和 %2 无法广播。</translation>
    </message>
    <message>
      <source>The shapes after `%1` cannot be inferred, since Opscope has no definition of what it computes.</source>
      <translation>Opscope 没有 `%1` 的定义，因此无法推断它之后的形状。</translation>
    </message>
    <message>
      <source>The shapes of its operands do not fit the operator.</source>
      <translation>其操作数的形状与该算子不匹配。</translation>
    </message>
    <message>
      <source>The share of samples in which both models choose the same class</source>
      <translation>两个模型选出相同类别的样本所占的比例</translation>
    </message>
    <message>
      <source>The shrunk axis %1 must select one element, going forward.</source>
      <translation>被压缩的轴 %1 必须正向选取一个元素。</translation>
    </message>
    <message>
      <source>The signature `%1` names `%2`, which nothing in the graph gives.</source>
      <translation>签名 `%1` 引用了 `%2`，但计算图中没有节点给出它。</translation>
    </message>
    <message>
      <source>The signature of a .tflite to take as the model, in place of its first subgraph</source>
      <translation>用作模型的 .tflite 签名，以代替其第一个子图</translation>
    </message>
    <message>
      <source>The signature to show, judge and run:</source>
      <translation>要显示、判定和运行的签名：</translation>
    </message>
    <message>
      <source>The size of `%1` must be a whole number from 0 to %2, not `%3`.</source>
      <translation>`%1` 的大小必须是 0 到 %2 之间的整数，而不是 `%3`。</translation>
    </message>
    <message>
      <source>The size of a symbol in all inputs, such as sequence_length=128; repeatable</source>
      <translation>某个符号在所有输入中的大小，例如 sequence_length=128；可重复</translation>
    </message>
    <message>
      <source>The size of axis {axis}, which the node splits, is open; {target} needs it fixed.</source>
      <translation>节点所拆分的轴 {axis} 大小未定；{target} 要求其固定。</translation>
    </message>
    <message>
      <source>The size of its input is not static.</source>
      <translation>其输入的尺寸不是静态的。</translation>
    </message>
    <message>
      <source>The size of the axis that it splits is not static.</source>
      <translation>它所拆分的轴的长度不是静态的。</translation>
    </message>
    <message>
      <source>The sizes of its results depend on the branch or the round.</source>
      <translation>其结果的尺寸取决于分支或迭代轮次。</translation>
    </message>
    <message>
      <source>The slice of size `%1` at `%2` does not lie inside its input.</source>
      <translation>位于 `%2`、大小为 `%1` 的切片超出了其输入。</translation>
    </message>
    <message>
      <source>The starts, ends, axes and steps of a slice differ in number.</source>
      <translation>切片的起点、终点、轴和步长的个数不一致。</translation>
    </message>
    <message>
      <source>The step along the last axis has to be 1.</source>
      <translation>最后一个轴上的步长必须为 1。</translation>
    </message>
    <message>
      <source>The strides skip the end of the input, so `auto_pad` comes to a negative padding, on which the provider aborts.</source>
      <translation>步长跳过了输入的末尾，`auto_pad` 因而得出负的填充，执行提供程序会因此中止。</translation>
    </message>
    <message>
      <source>The string on line %1 is never closed.</source>
      <translation>第 %1 行的字符串没有闭合。</translation>
    </message>
    <message>
      <source>The table of upgrade rules has the unknown word `%1`.</source>
      <translation>升级规则表中有未知的词 `%1`。</translation>
    </message>
    <message>
      <source>The target</source>
      <translation>目标</translation>
    </message>
    <message>
      <source>The target to judge against; `opscope-cli targets` lists them.</source>
      <translation>用于判定的目标；可用 `opscope-cli targets` 列出。</translation>
    </message>
    <message>
      <source>The target whose scheme to use; by default ort-cpu, or that of the file's format</source>
      <translation>采用哪个目标的量化方案；默认为 ort-cpu，或文件格式对应的目标</translation>
    </message>
    <message>
      <source>The tensor `%1` has %2 dimensions; the limit is %3.</source>
      <translation>张量 `%1` 有 %2 维；上限为 %3。</translation>
    </message>
    <message>
      <source>The tensor `%1` has no known element type, so it cannot be written.</source>
      <translation>张量 `%1` 的元素类型未知，无法写入。</translation>
    </message>
    <message>
      <source>The tensor `%1` is damaged. %2</source>
      <translation>张量 `%1` 已损坏。%2</translation>
    </message>
    <message>
      <source>The tensor `%1` names buffer %2, but the file has %3.</source>
      <translation>张量 `%1` 引用了缓冲区 %2，但文件只有 %3 个缓冲区。</translation>
    </message>
    <message>
      <source>The tensor `%1` needs %2 bytes, but its buffer has %3.</source>
      <translation>张量 `%1` 需要 %2 字节，但其缓冲区有 %3 字节。</translation>
    </message>
    <message>
      <source>The tensor has no scale.</source>
      <translation>该张量没有缩放系数。</translation>
    </message>
    <message>
      <source>The type %1</source>
      <translation>类型 %1</translation>
    </message>
    <message>
      <source>The type of %1 is unknown; %2 takes %3.</source>
      <translation>%1 的类型未知；%2 接受 %3。</translation>
    </message>
    <message>
      <source>The type of `%1` is not known, so it cannot be an input. Select the node that makes it too.</source>
      <translation>`%1` 的类型未知，不能作为输入。请同时选中生成它的节点。</translation>
    </message>
    <message>
      <source>The type of `%1` is unknown and was taken as float32.</source>
      <translation>`%1` 的类型未知，已按 float32 处理。</translation>
    </message>
    <message>
      <source>The unpacked arguments cannot be seen. Make them fit `%1`.</source>
      <translation>无法得知解包的参数。请使它们符合 `%1`。</translation>
    </message>
    <message>
      <source>The value of the variable `%1` is not in the model's files.</source>
      <translation>变量 `%1` 的值不在模型的文件中。</translation>
    </message>
    <message>
      <source>The variable `%1` is %2, but the checkpoint holds %3 for it.</source>
      <translation>变量 `%1` 为 %2，但检查点中保存的是 %3。</translation>
    </message>
    <message>
      <source>The variables cannot be read from %1. %2</source>
      <translation>无法从 %1 读取变量。%2</translation>
    </message>
    <message>
      <source>The verdict is for the file that `fix` would write with the given shapes, values and outputs, not for the file as it is.</source>
      <translation>此判定针对的是 `fix` 按所给形状、值和输出写出的文件，而不是现有文件。</translation>
    </message>
    <message>
      <source>The verdict is for the file's own operators between the chosen ports, with the sizes that the file states.</source>
      <translation>判定针对的是所选端口之间文件自身的算子，采用文件声明的尺寸。</translation>
    </message>
    <message>
      <source>The verdict is the outcome of Opscope's own conversion.</source>
      <translation>此判定是 Opscope 自身转换的结果。</translation>
    </message>
    <message>
      <source>The version follows from the node's types and options. Convert the model without the newer ones.</source>
      <translation>版本由节点的类型和选项决定。转换模型时请不要使用较新的类型和选项。</translation>
    </message>
    <message>
      <source>The weight %1 does not fit the input %2.</source>
      <translation>权重 %1 与输入 %2 不匹配。</translation>
    </message>
    <message>
      <source>The weight %1 is too large for float16. Convert the model with float32 weights.</source>
      <translation>权重 %1 超出了 float16 的范围。请以 float32 权重转换模型。</translation>
    </message>
    <message>
      <source>The weights %1 do not fit the input %2, `kernel_shape` or `group`, which is %3.</source>
      <translation>权重 %1 与输入 %2、`kernel_shape` 或 `group`（值为 %3）不匹配。</translation>
    </message>
    <message>
      <source>The weights `%1` are damaged: they do not match their checksum. Copy or download %2 again, with its index.</source>
      <translation>权重 `%1` 已损坏：与其校验和不符。请重新复制或下载 %2 及其索引。</translation>
    </message>
    <message>
      <source>The weights `%1` have an element that is not finite, which no grid can hold.</source>
      <translation>权重 `%1` 含有非有限值的元素，任何量化网格都无法表示。</translation>
    </message>
    <message>
      <source>The weights do not fit a .daq file, which must be under 2 GiB.</source>
      <translation>.daq 文件必须小于 2 GiB，放不下这些权重。</translation>
    </message>
    <message>
      <source>The weights have a scale for each output channel; {target} applies scales along the input channels.</source>
      <translation>权重的每个输出通道各有一个缩放系数；{target} 却沿输入通道应用缩放系数。</translation>
    </message>
    <message>
      <source>The weights have a scale for each output channel; {target} applies them along the input channels, and its results are wrong.</source>
      <translation>权重的每个输出通道各有一个缩放系数；{target} 却沿输入通道应用它们，所得结果是错误的。</translation>
    </message>
    <message>
      <source>The weights lie behind the FlatBuffer or in another file. TFLite Micro does not look there, and computes with whatever its arena holds.</source>
      <translation>权重位于 FlatBuffer 之后或另一个文件中。TFLite Micro 不会去那里读取，而是用内存池中的任意内容计算。</translation>
    </message>
    <message>
      <source>The weights of `%1` do not divide into %2 groups.</source>
      <translation>`%1` 的权重无法均分为 %2 组。</translation>
    </message>
    <message>
      <source>The whole model then fails to load.</source>
      <translation>整个模型因此无法加载。</translation>
    </message>
    <message>
      <source>The zero point is not 0; {target} quantizes only symmetrically.</source>
      <translation>零点不为 0；{target} 只支持对称量化。</translation>
    </message>
    <message>
      <source>The zero point of the result is left out, and {target} has no default for it.</source>
      <translation>结果的零点被省略了，而 {target} 没有为其提供默认值。</translation>
    </message>
    <message>
      <source>Their inputs do not fit each other, so they were not run.</source>
      <translation>它们的输入互不匹配，因此没有运行。</translation>
    </message>
    <message>
      <source>Then add its folder here.</source>
      <translation>然后请在此添加其文件夹。</translation>
    </message>
    <message>
      <source>Then give its folder to `opscope-cli runtimes --add`.</source>
      <translation>然后请将其文件夹交给 `opscope-cli runtimes --add`。</translation>
    </message>
    <message>
      <source>There are %1 partitions; the baseline has %2.</source>
      <translation>现有 %1 个分区，而基线为 %2 个。</translation>
    </message>
    <message>
      <source>There is a scheme for `%1` already.</source>
      <translation>已有 `%1` 的量化方案。</translation>
    </message>
    <message>
      <source>There is a zero byte.</source>
      <translation>此处有一个零字节。</translation>
    </message>
    <message>
      <source>There is no Cast from {type(inputs[0])} to {type(outputs[0])}.</source>
      <translation>没有从 {type(inputs[0])} 到 {type(outputs[0])} 的 Cast。</translation>
    </message>
    <message>
      <source>There is no axis %1 in a tensor of rank %2.</source>
      <translation>%2 维张量没有轴 %1。</translation>
    </message>
    <message>
      <source>There is no bias, and the one that the runtime makes has the shape %1 instead of [%2].</source>
      <translation>没有偏置，而运行时补上的偏置形状为 %1，不是 [%2]。</translation>
    </message>
    <message>
      <source>There is no display to open a window on. Use `opscope-cli`, or --screenshot.</source>
      <translation>没有可用于打开窗口的显示器。请使用 `opscope-cli` 或 --screenshot。</translation>
    </message>
    <message>
      <source>There is no file %1.</source>
      <translation>文件 %1 不存在。</translation>
    </message>
    <message>
      <source>There is no file or folder %1.</source>
      <translation>文件或文件夹 %1 不存在。</translation>
    </message>
    <message>
      <source>There is no format `%1` here. Choose from: %2.</source>
      <translation>此处没有 `%1` 格式。可选：%2。</translation>
    </message>
    <message>
      <source>There is no node `%1` to keep, once the model is folded. The report lists the nodes by the names that they then have.</source>
      <translation>模型折叠后没有可保留的节点 `%1`。报告按折叠后的名称列出节点。</translation>
    </message>
    <message>
      <source>There is no report format `%1`. Choose from: %2.</source>
      <translation>没有 `%1` 这种报告格式。可选：%2。</translation>
    </message>
    <message>
      <source>There is no rule `%1`.</source>
      <translation>没有规则 `%1`。</translation>
    </message>
    <message>
      <source>There is no rule `%1`. Choose from: %2.</source>
      <translation>没有规则 `%1`。可选：%2。</translation>
    </message>
    <message>
      <source>There is no such file.</source>
      <translation>文件不存在。</translation>
    </message>
    <message>
      <source>There is no such key. The keys here are %1.</source>
      <translation>没有此键。此处可用的键为 %1。</translation>
    </message>
    <message>
      <source>There is no target `%1`. Give the path of a .json profile, or one of: %2.</source>
      <translation>没有目标 `%1`。请给出 .json 配置文件的路径，或以下之一：%2。</translation>
    </message>
    <message>
      <source>There is not enough memory.</source>
      <translation>内存不足。</translation>
    </message>
    <message>
      <source>There is nothing to concatenate.</source>
      <translation>没有可拼接的内容。</translation>
    </message>
    <message>
      <source>There is nothing to export: select nodes that the model's outputs need.</source>
      <translation>没有可导出的内容：请选择模型输出所需的节点。</translation>
    </message>
    <message>
      <source>These arguments cannot be carried over to `%1`.</source>
      <translation>这些参数无法迁移到 `%1`。</translation>
    </message>
    <message>
      <source>These arrays feed no input: %1.</source>
      <translation>这些数组不对应任何输入：%1。</translation>
    </message>
    <message>
      <source>These constants were kept as they are:</source>
      <translation>以下常量保持原样：</translation>
    </message>
    <message>
      <source>These nodes are quantized per-channel, with a scale for each channel, and %1 does not take them so.</source>
      <translation>这些节点按通道量化，每个通道各有一个缩放系数，而 %1 不接受这种形式。</translation>
    </message>
    <message>
      <source>These ports are int64 in the model and int32 in the file: %1.</source>
      <translation>这些端口在模型中为 int64，在文件中为 int32：%1。</translation>
    </message>
    <message>
      <source>They compute `%1` in different ways, and it held no finite numbers for any inputs that were tried.</source>
      <translation>它们计算 `%1` 的方式不同，而对于所有尝试过的输入，它都不含有限值。</translation>
    </message>
    <message>
      <source>This LiteRT operator has no translation to ONNX.</source>
      <translation>此 LiteRT 算子无法转译为 ONNX。</translation>
    </message>
    <message>
      <source>This Opscope reads profiles of version %1.</source>
      <translation>此 Opscope 读取的是版本 %1 的配置文件。</translation>
    </message>
    <message>
      <source>This TensorFlow operator has no translation to ONNX.</source>
      <translation>此 TensorFlow 算子无法转译为 ONNX。</translation>
    </message>
    <message>
      <source>This changed in 1.0, but a magic is left as it is. Upgrade the line by hand.</source>
      <translation>此处在 1.0 中有变化，但魔法命令不会被改动。请手动升级这一行。</translation>
    </message>
    <message>
      <source>This is a fault of Opscope; please report it with the model.</source>
      <translation>这是 Opscope 的缺陷，请连同模型一起反馈。</translation>
    </message>
    <message>
      <source>This is known from the provider's table alone.</source>
      <translation>这一点仅来自该执行提供程序的算子表。</translation>
    </message>
    <message>
      <source>This is missing; expected %1.</source>
      <translation>缺少此项；应为%1。</translation>
    </message>
    <message>
      <source>This model has no other signature.</source>
      <translation>此模型没有其他签名。</translation>
    </message>
    <message>
      <source>This model's</source>
      <translation>仅限此模型</translation>
    </message>
    <message>
      <source>This operator cannot give an int64 output of the model.</source>
      <translation>此算子不能给出模型的 int64 输出。</translation>
    </message>
    <message>
      <source>This operator takes int64 only from another node, and not as an input of the model.</source>
      <translation>此算子只接受来自其他节点的 int64，而不接受作为模型输入的 int64。</translation>
    </message>
    <message>
      <source>This release needs `attention_bias` to be given, and then does not apply it.</source>
      <translation>此版本要求给出 `attention_bias`，却不会应用它。</translation>
    </message>
    <message>
      <source>Timing the nodes</source>
      <translation>正在为节点计时</translation>
    </message>
    <message>
      <source>To ask another, install it, and then give its folder to `opscope-cli runtimes --add`:</source>
      <translation>如需询问其他运行时，请先安装，再将其文件夹交给 `opscope-cli runtimes --add`：</translation>
    </message>
    <message>
      <source>To change the layout, ONNX Runtime adds a `%1` that stays on the host: %2</source>
      <translation>为了改变布局，ONNX Runtime 会添加一个留在主机上的 `%1`：%2</translation>
    </message>
    <message>
      <source>To pin them, quantize with %1.</source>
      <translation>要固定它们，请在量化时使用 %1。</translation>
    </message>
    <message>
      <source>Together</source>
      <translation>合计</translation>
    </message>
    <message>
      <source>Toolbar</source>
      <translation>工具栏</translation>
    </message>
    <message>
      <source>Top-1</source>
      <translation>Top-1</translation>
    </message>
    <message>
      <source>Top-1 agreement</source>
      <translation>Top-1 一致率</translation>
    </message>
    <message>
      <source>Total &amp;Error</source>
      <translation>总误差(&amp;E)</translation>
    </message>
    <message>
      <source>Transfer</source>
      <translation>传输量</translation>
    </message>
    <message>
      <source>Translating</source>
      <translation>正在转译</translation>
    </message>
    <message>
      <source>Transpose around the node so that the sequence axis comes first.</source>
      <translation>请在该节点前后转置，使序列轴位于最前。</translation>
    </message>
    <message>
      <source>Transpose so that the resized axes come last, after batch and channels.</source>
      <translation>请进行转置，使被缩放的轴位于批和通道之后。</translation>
    </message>
    <message>
      <source>Transpose that axis to the end, and back afterwards.</source>
      <translation>请把该轴转置到末尾，之后再转置回来。</translation>
    </message>
    <message>
      <source>Transpose that axis to the end.</source>
      <translation>请将该轴转置到最后。</translation>
    </message>
    <message>
      <source>Transpose the input so that the axes to be resized come last.</source>
      <translation>请转置输入，使要缩放的轴排在最后。</translation>
    </message>
    <message>
      <source>Transpose the input to channels first.</source>
      <translation>请把输入转置为通道在前。</translation>
    </message>
    <message>
      <source>Transpose the sequence axis to the front, and use `layout` 0.</source>
      <translation>请将序列轴转置到最前，并令 `layout` 为 0。</translation>
    </message>
    <message>
      <source>Transpose to channels first, and resize only the height and the width.</source>
      <translation>请转置为通道在前，并且只缩放高和宽。</translation>
    </message>
    <message>
      <source>Try %1</source>
      <translation>尝试 %1</translation>
    </message>
    <message>
      <source>Trying replacements</source>
      <translation>正在尝试替换方案</translation>
    </message>
    <message>
      <source>Trying the grids</source>
      <translation>正在尝试量化网格</translation>
    </message>
    <message>
      <source>Two nodes are named `%1`.</source>
      <translation>有两个节点都名为 `%1`。</translation>
    </message>
    <message>
      <source>Two nodes would be named `%1`.</source>
      <translation>将有两个节点名为 `%1`。</translation>
    </message>
    <message>
      <source>Two values would be named `%1`.</source>
      <translation>将有两个值名为 `%1`。</translation>
    </message>
    <message>
      <source>Type</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>Type a command, a target or a tab</source>
      <translation>输入命令、目标或标签页</translation>
    </message>
    <message>
      <source>Type constraints</source>
      <translation>类型约束</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Unknown shapes</source>
      <translation>未知形状</translation>
    </message>
    <message>
      <source>Unless given, the ending of -o decides, or else it is %1</source>
      <translation>未指定时由 -o 的扩展名决定，否则为 %1</translation>
    </message>
    <message>
      <source>Unroll the loop before exporting the model, as Keras does with `unroll=True`.</source>
      <translation>请在导出模型前展开循环，例如在 Keras 中使用 `unroll=True`。</translation>
    </message>
    <message>
      <source>Unsaved Edits</source>
      <translation>未保存的编辑</translation>
    </message>
    <message>
      <source>Unsqueeze the vector to a matrix, and Squeeze the result.</source>
      <translation>请用 Unsqueeze 把向量变为矩阵，再对结果做 Squeeze。</translation>
    </message>
    <message>
      <source>Unused</source>
      <translation>未使用</translation>
    </message>
    <message>
      <source>Unused: the outputs do not need it</source>
      <translation>未使用：输出不需要它</translation>
    </message>
    <message>
      <source>Up to here the model takes too much work to convert: more than a million layers would.</source>
      <translation>到此为止，转换模型所需的计算量已经过大，超过了一百万层所需。</translation>
    </message>
    <message>
      <source>Upgrade Python scripts from TensorFlow 0.x to 1.0</source>
      <translation>将 Python 脚本从 TensorFlow 0.x 升级到 1.0</translation>
    </message>
    <message>
      <source>Upgrade to TensorFlow 1.0</source>
      <translation>升级到 TensorFlow 1.0</translation>
    </message>
    <message>
      <source>Usage</source>
      <translation>用法</translation>
    </message>
    <message>
      <source>Use Add, which broadcasts.</source>
      <translation>请改用支持广播的 Add。</translation>
    </message>
    <message>
      <source>Use MatMul, Mul and ReduceSum instead.</source>
      <translation>请改用 MatMul、Mul 和 ReduceSum。</translation>
    </message>
    <message>
      <source>Use Max and Min; only a Clip to [0, 6] or [-1, 1] is taken.</source>
      <translation>请改用 Max 和 Min；只接受范围为 [0, 6] 或 [-1, 1] 的 Clip。</translation>
    </message>
    <message>
      <source>Use This Target</source>
      <translation>使用此目标</translation>
    </message>
    <message>
      <source>Use `asymmetric` with `floor`, as PyTorch exports `mode='nearest'`.</source>
      <translation>请使用 `asymmetric` 和 `floor`，即 PyTorch 导出 `mode='nearest'` 的方式。</translation>
    </message>
    <message>
      <source>Use `half_pixel`, which equals `pytorch_half_pixel` unless a size of the output is 1.</source>
      <translation>请使用 `half_pixel`；只要输出没有为 1 的尺寸，它就与 `pytorch_half_pixel` 相同。</translation>
    </message>
    <message>
      <source>Use a Gemm with `transB` 1, or give both inputs a batch axis.</source>
      <translation>请改用 `transB` 为 1 的 Gemm，或给两个输入都加上批次轴。</translation>
    </message>
    <message>
      <source>Use a LeakyRelu with that slope.</source>
      <translation>请改用具有该斜率的 LeakyRelu。</translation>
    </message>
    <message>
      <source>Use a Slice for each part.</source>
      <translation>请为每一部分各用一个 Slice。</translation>
    </message>
    <message>
      <source>Use an Unsqueeze, or keep an axis of size 1 in the node before.</source>
      <translation>请使用 Unsqueeze，或在前一个节点中保留一个大小为 1 的轴。</translation>
    </message>
    <message>
      <source>Use and keep these colours.</source>
      <translation>使用并保存此配色。</translation>
    </message>
    <message>
      <source>Use float32 for this value.</source>
      <translation>请对此值使用 float32。</translation>
    </message>
    <message>
      <source>Use int32 for this value, or quantize the model in the QDQ format.</source>
      <translation>请对此值使用 int32，或以 QDQ 格式量化模型。</translation>
    </message>
    <message>
      <source>Use int32 for this value.</source>
      <translation>请对此值使用 int32。</translation>
    </message>
    <message>
      <source>Use one of these combinations: %1.</source>
      <translation>请使用以下组合之一：%1。</translation>
    </message>
    <message>
      <source>Use the dark colours</source>
      <translation>使用深色配色</translation>
    </message>
    <message>
      <source>Use the default activations.</source>
      <translation>请使用默认的激活函数。</translation>
    </message>
    <message>
      <source>Use the mode `linear`, or reshape the input to rank 4.</source>
      <translation>请使用 `linear` 模式，或把输入变形为秩 4。</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>值</translation>
    </message>
    <message>
      <source>Value in B</source>
      <translation>B 中的值</translation>
    </message>
    <message>
      <source>Values with the largest error of their own</source>
      <translation>自身误差最大的值</translation>
    </message>
    <message>
      <source>Variable</source>
      <translation>变量</translation>
    </message>
    <message>
      <source>Vela has compiled it already, and it runs only on the NPU that it was compiled for.</source>
      <translation>它已由 Vela 编译，只能在编译时所针对的 NPU 上运行。</translation>
    </message>
    <message>
      <source>Vela is no part of the LiteRT that Opscope bundles. Run `vela --show-cpu-operations` on the file.</source>
      <translation>Opscope 附带的 LiteRT 不包含 Vela。请对该文件运行 `vela --show-cpu-operations`。</translation>
    </message>
    <message>
      <source>Verdict</source>
      <translation>判定</translation>
    </message>
    <message>
      <source>Version</source>
      <translation>版本</translation>
    </message>
    <message>
      <source>Version %1</source>
      <translation>版本 %1</translation>
    </message>
    <message>
      <source>Warnings</source>
      <translation>警告</translation>
    </message>
    <message>
      <source>WebNN drops nothing, even in training mode.</source>
      <translation>即使在训练模式下，WebNN 也不会丢弃任何元素。</translation>
    </message>
    <message>
      <source>WebNN ignores `coordinate_transformation_mode` and `nearest_mode`, so results may differ.</source>
      <translation>WebNN 会忽略 `coordinate_transformation_mode` 和 `nearest_mode`，因此结果可能不同。</translation>
    </message>
    <message>
      <source>WebNN ignores `select_last_index`.</source>
      <translation>WebNN 会忽略 `select_last_index`。</translation>
    </message>
    <message>
      <source>Weights</source>
      <translation>权重</translation>
    </message>
    <message>
      <source>Weights of 16 bits, or with a scale for each channel, need a zero point in the middle of their range.</source>
      <translation>16 位的权重或按通道缩放的权重，其零点必须位于取值范围的正中。</translation>
    </message>
    <message>
      <source>Weights of a few bits as DequantizeLinear by blocks, or as floats</source>
      <translation>将低位宽权重改为分块的 DequantizeLinear 或浮点数</translation>
    </message>
    <message>
      <source>What black and white become, such as 0,1 or -1,1 or 0,255</source>
      <translation>黑色和白色映射到的值，如 0,1 或 -1,1 或 0,255</translation>
    </message>
    <message>
      <source>What black and white become.</source>
      <translation>黑色和白色映射到的值。</translation>
    </message>
    <message>
      <source>What differs</source>
      <translation>不同之处</translation>
    </message>
    <message>
      <source>What differs as written</source>
      <translation>写法上的不同之处</translation>
    </message>
    <message>
      <source>What fixing each operator would gain</source>
      <translation>修复各算子的收益</translation>
    </message>
    <message>
      <source>What is the model to do with the data in `%1`?</source>
      <translation>要让模型如何使用 `%1` 中的数据？</translation>
    </message>
    <message>
      <source>What no such change mends is left under “Problems”.</source>
      <translation>此类更改无法修复的内容仍列在“问题”中。</translation>
    </message>
    <message>
      <source>What the target does not take</source>
      <translation>目标不接受的内容</translation>
    </message>
    <message>
      <source>What to do</source>
      <translation>处理方法</translation>
    </message>
    <message>
      <source>What to fix first</source>
      <translation>优先修复项</translation>
    </message>
    <message>
      <source>What to measure</source>
      <translation>统计指标</translation>
    </message>
    <message>
      <source>What was checked</source>
      <translation>检查的内容</translation>
    </message>
    <message>
      <source>When %1: %2</source>
      <translation>当 %1 时：%2</translation>
    </message>
    <message>
      <source>Where</source>
      <translation>位置</translation>
    </message>
    <message>
      <source>Where nodes differ</source>
      <translation>节点的差异</translation>
    </message>
    <message>
      <source>Where the channels are, if the input's shape does not tell</source>
      <translation>通道所在的位置，用于无法从输入形状判断的情况</translation>
    </message>
    <message>
      <source>Whether the models are the same is not known.</source>
      <translation>无法确定两个模型是否相同。</translation>
    </message>
    <message>
      <source>Whole numbers as int32 or float32, where they are proved to fit</source>
      <translation>在能证明不越界时，把整数改用 int32 或 float32</translation>
    </message>
    <message>
      <source>Why</source>
      <translation>原因</translation>
    </message>
    <message>
      <source>With 16 bits, the slope may vary only along the last axis, or along the channels after a convolution.</source>
      <translation>使用 16 位时，斜率只能沿最后一个轴变化，或在卷积之后沿通道变化。</translation>
    </message>
    <message>
      <source>With 6 axes, the inputs are not broadcast.</source>
      <translation>6 维时不会对输入做广播。</translation>
    </message>
    <message>
      <source>With ONNX Runtime's optimiser on this processor, the output `%1` differs by an SQNR of %2 dB.</source>
      <translation>在此处理器上启用 ONNX Runtime 的优化器时，输出 `%1` 有差异，SQNR 为 %2 dB。</translation>
    </message>
    <message>
      <source>With `batch_dims`, {target} takes one index for each item of the batch.</source>
      <translation>使用 `batch_dims` 时，{target} 对批中的每一项只接受一个索引。</translation>
    </message>
    <message>
      <source>With `ceil_mode`, ONNX drops a last window that starts in the padding, and QNN does not.</source>
      <translation>使用 `ceil_mode` 时，ONNX 会丢弃起点落在填充内的最后一个窗口，而 QNN 不会。</translation>
    </message>
    <message>
      <source>With `int8` activations whose zero point is not 0, the CPU plug-in fails to compile some graphs.</source>
      <translation>当 `int8` 激活值的零点不为 0 时，CPU 插件无法编译某些计算图。</translation>
    </message>
    <message>
      <source>With `noop_with_empty_axes` and no axes, the node reduces nothing.</source>
      <translation>设置了 `noop_with_empty_axes` 且没有给出轴时，此节点不做任何归约。</translation>
    </message>
    <message>
      <source>With a bias, weights of 4 bits need a scale for each channel.</source>
      <translation>带偏置时，4 位的权重需要按通道缩放。</translation>
    </message>
    <message>
      <source>With a size of 1, the %1 `%2` fails: %3</source>
      <translation>尺寸为 1 时，%1 `%2` 出错：%3</translation>
    </message>
    <message>
      <source>With the sizes that the file states, the `%1` `%2` cannot run.</source>
      <translation>按文件声明的尺寸，`%1` `%2` 无法运行。</translation>
    </message>
    <message>
      <source>With these axes computed, {target} cannot tell the rank of the result, which its CPU plug-in needs.</source>
      <translation>这些轴是计算得出的，{target} 因而无法确定结果的维数，而其 CPU 插件需要该维数。</translation>
    </message>
    <message>
      <source>With these sizes, the dimension `%1` of `%2` would be %3.</source>
      <translation>按这些大小，`%2` 的维度 `%1` 将为 %3。</translation>
    </message>
    <message>
      <source>With {rank(X)} axes, {nearest_mode} is not taken together with {coordinate_transformation_mode}.</source>
      <translation>在 {rank(X)} 维时，不接受 {nearest_mode} 与 {coordinate_transformation_mode} 的组合。</translation>
    </message>
    <message>
      <source>Without `axes`, {target} needs a start and an end for every axis.</source>
      <translation>没有 `axes` 时，{target} 要求每个轴都有起点和终点。</translation>
    </message>
    <message>
      <source>Without `frame_length`, {target} derives it from the signal, and not from the window.</source>
      <translation>没有 `frame_length` 时，{target} 会根据信号而不是窗口来推算它。</translation>
    </message>
    <message>
      <source>Without `sampling_ratio`, {target} takes one sample for each bin, and not an adaptive number.</source>
      <translation>没有 `sampling_ratio` 时，{target} 对每个区间只采样一次，而不是自适应采样。</translation>
    </message>
    <message>
      <source>Without `upper`, {target} keeps the lower triangle, and not the upper one.</source>
      <translation>没有 `upper` 时，{target} 保留的是下三角而不是上三角。</translation>
    </message>
    <message>
      <source>Without a GPU, install conda-forge's `mesa-lavapipe`, and set `VK_ICD_FILENAMES` to its `lvp_icd.x86_64.json`.</source>
      <translation>若没有 GPU，请安装 conda-forge 的 `mesa-lavapipe`，并将 `VK_ICD_FILENAMES` 设为其中的 `lvp_icd.x86_64.json`。</translation>
    </message>
    <message>
      <source>Without a target, join the MatMuls of one input into one</source>
      <translation>未指定目标时，把同一输入的多个 MatMul 合并为一个</translation>
    </message>
    <message>
      <source>Without a target, make one Gemm of a MatMul and its bias</source>
      <translation>未指定目标时，把 MatMul 及其偏置合并为一个 Gemm</translation>
    </message>
    <message>
      <source>Without a target, store the values of Constant nodes as weights</source>
      <translation>未指定目标时，把 Constant 节点的值存为权重</translation>
    </message>
    <message>
      <source>Work in tiles, or split the layer, so that no size exceeds 16,384.</source>
      <translation>请分块处理或拆分该层，使每个尺寸都不超过 16,384。</translation>
    </message>
    <message>
      <source>Working…</source>
      <translation>正在处理…</translation>
    </message>
    <message>
      <source>Worse than the baseline</source>
      <translation>比基线差</translation>
    </message>
    <message>
      <source>Worst channel</source>
      <translation>最差的通道</translation>
    </message>
    <message>
      <source>Worst output, `%1`: %2.</source>
      <translation>最差的输出 `%1`：%2。</translation>
    </message>
    <message>
      <source>Write `activations` into the node.</source>
      <translation>请将 `activations` 写入该节点。</translation>
    </message>
    <message>
      <source>Write `alpha` into the node.</source>
      <translation>请将 `alpha` 写入该节点。</translation>
    </message>
    <message>
      <source>Write `epsilon` into the node.</source>
      <translation>请将 `epsilon` 写入该节点。</translation>
    </message>
    <message>
      <source>Write `hidden_size` into the node.</source>
      <translation>请将 `hidden_size` 写入该节点。</translation>
    </message>
    <message>
      <source>Write `interleaved` into the node.</source>
      <translation>请将 `interleaved` 写入该节点。</translation>
    </message>
    <message>
      <source>Write `output_height` into the node.</source>
      <translation>请将 `output_height` 写入该节点。</translation>
    </message>
    <message>
      <source>Write `output_width` into the node.</source>
      <translation>请将 `output_width` 写入该节点。</translation>
    </message>
    <message>
      <source>Write `sampling_ratio` into the node.</source>
      <translation>请将 `sampling_ratio` 写入该节点。</translation>
    </message>
    <message>
      <source>Write `spatial_scale` into the node.</source>
      <translation>请将 `spatial_scale` 写入该节点。</translation>
    </message>
    <message>
      <source>Write a letter for each axis.</source>
      <translation>请为每个轴各写一个字母。</translation>
    </message>
    <message>
      <source>Write a release of ONNX Runtime, as in `1.24`.</source>
      <translation>请填写 ONNX Runtime 的版本，例如 `1.24`。</translation>
    </message>
    <message>
      <source>Write every version of every ONNX operator as JSON</source>
      <translation>以 JSON 写出所有 ONNX 算子的所有版本</translation>
    </message>
    <message>
      <source>Write it as Sum and Div.</source>
      <translation>请把它写成 Sum 和 Div。</translation>
    </message>
    <message>
      <source>Write it as a Gemm without `C`, and an Add after that.</source>
      <translation>请改写为不带 `C` 的 Gemm，其后再接一个 Add。</translation>
    </message>
    <message>
      <source>Write it with Transpose, Reshape and MatMul.</source>
      <translation>请用 Transpose、Reshape 和 MatMul 改写。</translation>
    </message>
    <message>
      <source>Write some nodes as a small ONNX model that reproduces a problem</source>
      <translation>将部分节点写成可复现问题的小型 ONNX 模型</translation>
    </message>
    <message>
      <source>Write the equation with small letters.</source>
      <translation>请用小写字母书写方程。</translation>
    </message>
    <message>
      <source>Write the operators in the order in which they must run.</source>
      <translation>请按必须的运行顺序写入算子。</translation>
    </message>
    <message>
      <source>Write the shape as a constant.</source>
      <translation>请把形状写成常量。</translation>
    </message>
    <message>
      <source>Write the table of operators by opsets for a target</source>
      <translation>写出某个目标的算子与算子集对照表</translation>
    </message>
    <message>
      <source>Write to this file instead of standard output</source>
      <translation>写入此文件，而不是标准输出</translation>
    </message>
    <message>
      <source>Writing</source>
      <translation>正在写入</translation>
    </message>
    <message>
      <source>Writing the report</source>
      <translation>正在写入报告</translation>
    </message>
    <message>
      <source>Wrote %1 (%2), with random weights.</source>
      <translation>已写入 %1（%2），使用随机权重。</translation>
    </message>
    <message>
      <source>Wrote %1 (%2), with the model's own weights.</source>
      <translation>已写入 %1（%2），使用模型原有的权重。</translation>
    </message>
    <message>
      <source>Wrote %1.</source>
      <translation>已写入 %1。</translation>
    </message>
    <message>
      <source>Wrote %1. Samples: %2.</source>
      <translation>已写入 %1。样本：%2。</translation>
    </message>
    <message>
      <source>XNNPACK leaves it to the builtin kernels, and gives no reason.</source>
      <translation>XNNPACK 将它留给内置内核，且未说明原因。</translation>
    </message>
    <message>
      <source>XNNPACK takes a variable only if its handle is made in the same subgraph, and it always holds the same type and shape.</source>
      <translation>只有当变量的句柄在同一子图中创建，且其类型和形状始终不变时，XNNPACK 才接受该变量。</translation>
    </message>
    <message>
      <source>XNNPACK takes it, so it may run while that is on.</source>
      <translation>XNNPACK 接受它，因此启用 XNNPACK 时它或许能运行。</translation>
    </message>
    <message>
      <source>XNNPACK takes no node that uses this variable.</source>
      <translation>XNNPACK 不接受任何使用此变量的节点。</translation>
    </message>
    <message>
      <source>Yes, with caveats: %1 supports some nodes only in part.</source>
      <translation>可以运行，但有限制：%1 对某些节点仅部分支持。</translation>
    </message>
    <message>
      <source>Yes: %1 supports this model.</source>
      <translation>可以运行：%1 支持此模型。</translation>
    </message>
    <message>
      <source>Zero point</source>
      <translation>零点</translation>
    </message>
    <message>
      <source>Zero points</source>
      <translation>零点</translation>
    </message>
    <message>
      <source>Zeros in the weights stand in for moving its elements, so an infinite element, such as the logarithm of 0, turns others into NaN.</source>
      <translation>它的元素靠权重中的零来搬移，因此一个无穷大的元素（例如 0 的对数）会使其他元素变成 NaN。</translation>
    </message>
    <message>
      <source>`%1@RELEASE` takes %2.</source>
      <translation>`%1@RELEASE` 可取 %2。</translation>
    </message>
    <message>
      <source>`%1` (%2) gave no answer: %3.</source>
      <translation>`%1`（%2）未能作答：%3。</translation>
    </message>
    <message>
      <source>`%1` and `%2` are one argument in 1.0. Keep one.</source>
      <translation>`%1` 和 `%2` 在 1.0 中是同一个参数。请只保留一个。</translation>
    </message>
    <message>
      <source>`%1` cannot be asked. %2 These can be asked: %3.</source>
      <translation>无法询问 `%1`。%2 可以询问的有：%3。</translation>
    </message>
    <message>
      <source>`%1` cannot be asked: no installation of `%2` is known.</source>
      <translation>无法询问 `%1`：未找到已安装的 `%2`。</translation>
    </message>
    <message>
      <source>`%1` changed in 1.0, but code in a string is left as it is. Upgrade it by hand.</source>
      <translation>`%1` 在 1.0 中已改变，但字符串中的代码保持原样。请手动升级。</translation>
    </message>
    <message>
      <source>`%1` does not fit. Write rising numbers and ranges, as in `1 6-12 14+`.</source>
      <translation>`%1` 不符合格式。请按升序书写数字和范围，如 `1 6-12 14+`。</translation>
    </message>
    <message>
      <source>`%1` has %2 dimensions; the limit is %3.</source>
      <translation>`%1` 有 %2 个维度，上限为 %3。</translation>
    </message>
    <message>
      <source>`%1` has %2 elements, which is not as many as it takes.</source>
      <translation>`%1` 有 %2 个元素，与所需的个数不符。</translation>
    </message>
    <message>
      <source>`%1` has %2 scales along axis %3, but the shape %4. LiteRT refuses such a file; TFLite Micro does not look.</source>
      <translation>`%1` 沿轴 %3 有 %2 个缩放系数，但形状为 %4。LiteRT 会拒绝这样的文件；TFLite Micro 则不做检查。</translation>
    </message>
    <message>
      <source>`%1` has %2 scales but %3 zero points.</source>
      <translation>`%1` 有 %2 个缩放系数，却有 %3 个零点。</translation>
    </message>
    <message>
      <source>`%1` has %2 scales, and the runtime takes one.</source>
      <translation>`%1` 有 %2 个缩放系数，而运行时只接受一个。</translation>
    </message>
    <message>
      <source>`%1` has %2 values for the shape %3.</source>
      <translation>`%1` 有 %2 个值，而形状为 %3。</translation>
    </message>
    <message>
      <source>`%1` has a line already.</source>
      <translation>`%1` 已有对应的行。</translation>
    </message>
    <message>
      <source>`%1` has no runtime to ask: its verdict is the outcome of the conversion itself. These can be asked: %2.</source>
      <translation>`%1` 没有可询问的运行时：其判定就是转换本身的结果。可以询问的有：%2。</translation>
    </message>
    <message>
      <source>`%1` has rank %2, and the layer needs a rank from %3 to %4.</source>
      <translation>`%1` 为 %2 维，而该层需要 %3 到 %4 维。</translation>
    </message>
    <message>
      <source>`%1` has rank %2, and the layer needs rank %3.</source>
      <translation>`%1` 为 %2 维，而该层需要 %3 维。</translation>
    </message>
    <message>
      <source>`%1` has symbols that are made of digits, and was taken as %2.</source>
      <translation>`%1` 的符号由数字组成，已按 %2 处理。</translation>
    </message>
    <message>
      <source>`%1` has the data type %2, which the runtime does not load.</source>
      <translation>`%1` 的数据类型为 %2，运行时无法加载。</translation>
    </message>
    <message>
      <source>`%1` has the shape %2 in the daq, which does not fit the model's %3</source>
      <translation>`%1` 在 daq 中的形状为 %2，与模型的 %3 不匹配</translation>
    </message>
    <message>
      <source>`%1` has the shape %2, but LiteRT's sizes have 32 bits.</source>
      <translation>`%1` 的形状为 %2，但 LiteRT 的尺寸只有 32 位。</translation>
    </message>
    <message>
      <source>`%1` has the shape %2, but a tensor must have from 1 to %3 elements.</source>
      <translation>`%1` 的形状为 %2，但张量的元素个数必须在 1 到 %3 之间。</translation>
    </message>
    <message>
      <source>`%1` holds NaNs, first for %2.</source>
      <translation>`%1` 含有 NaN，最早出现于 %2。</translation>
    </message>
    <message>
      <source>`%1` holds a graph, which cannot be replaced.</source>
      <translation>`%1` 含有计算图，无法替换。</translation>
    </message>
    <message>
      <source>`%1` in %2</source>
      <translation>%2 中的 `%1`</translation>
    </message>
    <message>
      <source>`%1` in the tool bar</source>
      <translation>`%1`（在工具栏中）</translation>
    </message>
    <message>
      <source>`%1` is %2 and is only cast to float32, so it has become a float32 input. Feed it the same numbers, unscaled.</source>
      <translation>`%1` 为 %2，且仅被转换为 float32，因此已改为 float32 输入。请传入相同的数值，不要缩放。</translation>
    </message>
    <message>
      <source>`%1` is %2 in the file, and %3 in the model</source>
      <translation>`%1` 在文件中为 %2，在模型中为 %3</translation>
    </message>
    <message>
      <source>`%1` is %2 in the model and %3 in the quantization table. The table does not quantize: the model must hold uint8 weights and int32 biases.</source>
      <translation>`%1` 在模型中为 %2，在量化表中为 %3。量化表本身不做量化：模型必须含有 uint8 权重和 int32 偏置。</translation>
    </message>
    <message>
      <source>`%1` is %2, and its first axis seems to be no batch.</source>
      <translation>`%1` 为 %2，其第一个轴似乎不是批维度。</translation>
    </message>
    <message>
      <source>`%1` is %2, and this layer needs %3.</source>
      <translation>`%1` 为 %2，而此层需要 %3。</translation>
    </message>
    <message>
      <source>`%1` is %2, but its value has the shape %3.</source>
      <translation>`%1` 是 %2，但其值的形状为 %3。</translation>
    </message>
    <message>
      <source>`%1` is %2, so it cannot take a value of the type %3.</source>
      <translation>`%1` 是 %2，不能接受 %3 类型的值。</translation>
    </message>
    <message>
      <source>`%1` is %2, so its shape takes %3 numbers, not %4.</source>
      <translation>`%1` 为 %2，因此其形状需要 %3 个数，而不是 %4 个。</translation>
    </message>
    <message>
      <source>`%1` is %2, which LiteRT does not have.</source>
      <translation>`%1` 为 %2，LiteRT 没有该类型。</translation>
    </message>
    <message>
      <source>`%1` is %2, which a .daq file cannot hold.</source>
      <translation>`%1` 为 %2，.daq 文件无法存放。</translation>
    </message>
    <message>
      <source>`%1` is %2, which cannot hold the value `%3`.</source>
      <translation>`%1` 是 %2，无法容纳值 `%3`。</translation>
    </message>
    <message>
      <source>`%1` is %2. To fill it with one number, give its shape too.</source>
      <translation>`%1` 是 %2。若要用一个数填充，请同时指定其形状。</translation>
    </message>
    <message>
      <source>`%1` is `%2`</source>
      <translation>`%1` 为 `%2`</translation>
    </message>
    <message>
      <source>`%1` is `%2` in 1.0. Add `import tensorflow as tf`, and call it by its full name.</source>
      <translation>`%1` 在 1.0 中为 `%2`。请添加 `import tensorflow as tf`，并以全名调用。</translation>
    </message>
    <message>
      <source>`%1` is `%2` in 1.0. Import it from there, in a statement of its own.</source>
      <translation>`%1` 在 1.0 中是 `%2`。请用单独的语句从那里导入。</translation>
    </message>
    <message>
      <source>`%1` is `%2` in 1.0. Write that name out.</source>
      <translation>`%1` 在 1.0 中是 `%2`。请直接写出该名称。</translation>
    </message>
    <message>
      <source>`%1` is `%2`, which opset %3 cannot state.</source>
      <translation>`%1` 为 `%2`，算子集 %3 无法表达。</translation>
    </message>
    <message>
      <source>`%1` is `%2`, which opset %3 does not allow there.</source>
      <translation>`%1` 为 `%2`，算子集 %3 不允许在此处使用。</translation>
    </message>
    <message>
      <source>`%1` is `%2`; %3</source>
      <translation>`%1` 为 `%2`；%3</translation>
    </message>
    <message>
      <source>`%1` is a %2, which takes no shape.</source>
      <translation>`%1` 是 %2，不能指定形状。</translation>
    </message>
    <message>
      <source>`%1` is a constant, with the value `%2`.</source>
      <translation>`%1` 是常量，值为 `%2`。</translation>
    </message>
    <message>
      <source>`%1` is a folder of models.</source>
      <translation>`%1` 是存放模型的文件夹。</translation>
    </message>
    <message>
      <source>`%1` is a later dimension of `%2`.</source>
      <translation>`%1` 是 `%2` 中靠后的维度。</translation>
    </message>
    <message>
      <source>`%1` is an experimental operator that ONNX has withdrawn.</source>
      <translation>`%1` 是 ONNX 已撤销的实验性算子。</translation>
    </message>
    <message>
      <source>`%1` is computed, and opset %2 takes only a constant.</source>
      <translation>`%1` 由计算得到，而算子集 %2 只接受常量。</translation>
    </message>
    <message>
      <source>`%1` is data. Open a model first, and then drop it again.</source>
      <translation>`%1` 是数据。请先打开模型，再重新拖放它。</translation>
    </message>
    <message>
      <source>`%1` is declared as %2 but computed as %3; the latter is used.</source>
      <translation>`%1` 声明为 %2，但推算为 %3；以后者为准。</translation>
    </message>
    <message>
      <source>`%1` is declared as %2. A size of 0 usually means that it is open: give it, with %3.</source>
      <translation>`%1` 被声明为 %2。尺寸为 0 通常表示未确定：请用 %3 指定。</translation>
    </message>
    <message>
      <source>`%1` is declared as `%2` but computed as `%3`; %4 does not load such a model.</source>
      <translation>`%1` 声明为 `%2`，但计算结果为 `%3`；%4 不会加载这样的模型。</translation>
    </message>
    <message>
      <source>`%1` is defined again with another type or scale.</source>
      <translation>`%1` 以不同的类型或缩放系数被再次定义。</translation>
    </message>
    <message>
      <source>`%1` is defined more than once.</source>
      <translation>`%1` 被重复定义。</translation>
    </message>
    <message>
      <source>`%1` is defined more than once. Each node reads the last definition before it.</source>
      <translation>`%1` 被重复定义。每个节点读取的是它之前的最后一个定义。</translation>
    </message>
    <message>
      <source>`%1` is empty for every input that was tried</source>
      <translation>对于所有尝试过的输入，`%1` 都为空</translation>
    </message>
    <message>
      <source>`%1` is given as channels-last, but the model has no input or output of that name.</source>
      <translation>`%1` 被指定为通道在后，但模型没有此名称的输入或输出。</translation>
    </message>
    <message>
      <source>`%1` is given the size %2, but `%3` is given as %4.</source>
      <translation>`%1` 的大小指定为 %2，但 `%3` 指定为 %4。</translation>
    </message>
    <message>
      <source>`%1` is given two names.</source>
      <translation>为 `%1` 指定了两个名称。</translation>
    </message>
    <message>
      <source>`%1` is given two sizes.</source>
      <translation>为 `%1` 指定了两个大小。</translation>
    </message>
    <message>
      <source>`%1` is given two values.</source>
      <translation>`%1` 被指定了两个值。</translation>
    </message>
    <message>
      <source>`%1` is neither a name, a number nor `_`.</source>
      <translation>`%1` 既不是名称或数字，也不是 `_`。</translation>
    </message>
    <message>
      <source>`%1` is no deviation. Give one number above 0, or one for each channel, such as 0.229,0.224,0.225.</source>
      <translation>`%1` 不是有效的标准差。请指定一个大于 0 的数，或每个通道一个，如 0.229,0.224,0.225。</translation>
    </message>
    <message>
      <source>`%1` is no element type; these are written like `float32`, `int64` and `bool`.</source>
      <translation>`%1` 不是元素类型；元素类型的写法如 `float32`、`int64` 和 `bool`。</translation>
    </message>
    <message>
      <source>`%1` is no layout. Give nchw or nhwc.</source>
      <translation>`%1` 不是有效的布局。请指定 nchw 或 nhwc。</translation>
    </message>
    <message>
      <source>`%1` is no mean. Give one number, or one for each channel, such as 0.485,0.456,0.406.</source>
      <translation>`%1` 不是有效的均值。请指定一个数，或每个通道一个，如 0.485,0.456,0.406。</translation>
    </message>
    <message>
      <source>`%1` is no node. Write one as in `y = Mul(x, 0.5)`.</source>
      <translation>`%1` 不是节点。请写成 `y = Mul(x, 0.5)` 的形式。</translation>
    </message>
    <message>
      <source>`%1` is no order of channels. Give rgb or bgr.</source>
      <translation>`%1` 不是有效的通道顺序。请指定 rgb 或 bgr。</translation>
    </message>
    <message>
      <source>`%1` is no range. Give what black and white become, such as 0,1 or -1,1 or 0,255.</source>
      <translation>`%1` 不是有效的范围。请指定黑色和白色映射到的值，如 0,1 或 -1,1 或 0,255。</translation>
    </message>
    <message>
      <source>`%1` is no size to crop to. Give pixels, such as 224, or WIDTHxHEIGHT such as 640x480.</source>
      <translation>`%1` 不是有效的裁剪尺寸。请指定像素数（如 224）或 WIDTHxHEIGHT（如 640x480）。</translation>
    </message>
    <message>
      <source>`%1` is no size. Give a whole number above 0, or a name such as `batch` to leave it open.</source>
      <translation>`%1` 不是有效的尺寸。请指定大于 0 的整数，或指定名称（如 `batch`）使其保持未定。</translation>
    </message>
    <message>
      <source>`%1` is no tensor of numbers, so it cannot be saved.</source>
      <translation>`%1` 不是数值张量，因此无法保存。</translation>
    </message>
    <message>
      <source>`%1` is no value for `%2`. Give a number such as 16000 or 0.5, true or false, a list such as [1, 2, 3], or an .npy file.</source>
      <translation>`%1` 不能作为 `%2` 的值。请给出数字（如 16000 或 0.5）、true 或 false、列表（如 [1, 2, 3]）或 .npy 文件。</translation>
    </message>
    <message>
      <source>`%1` is no way to resize. Give cover, stretch, pad, none, the shorter side such as 256, or WIDTHxHEIGHT such as 640x480.</source>
      <translation>`%1` 不是有效的缩放方式。请指定 cover、stretch、pad、none、短边长度（如 256）或 WIDTHxHEIGHT（如 640x480）。</translation>
    </message>
    <message>
      <source>`%1` is none of %2.</source>
      <translation>`%1` 不是 %2 中的任何一个。</translation>
    </message>
    <message>
      <source>`%1` is not a regular expression: %2</source>
      <translation>`%1` 不是正则表达式：%2</translation>
    </message>
    <message>
      <source>`%1` is not a shape.</source>
      <translation>`%1` 不是形状。</translation>
    </message>
    <message>
      <source>`%1` is not a tensor of a known type, so it cannot be given a value.</source>
      <translation>`%1` 不是已知类型的张量，无法为其指定值。</translation>
    </message>
    <message>
      <source>`%1` is not a type that Cast knows.</source>
      <translation>`%1` 不是 Cast 能识别的类型。</translation>
    </message>
    <message>
      <source>`%1` is not a value of the model's file.</source>
      <translation>`%1` 不是模型文件中的值。</translation>
    </message>
    <message>
      <source>`%1` is not a value of the model's main graph</source>
      <translation>`%1` 不是模型主图中的值</translation>
    </message>
    <message>
      <source>`%1` is not among the profile's operators.</source>
      <translation>`%1` 不在配置文件的算子之中。</translation>
    </message>
    <message>
      <source>`%1` is not an input, so it cannot be given a value. The inputs are %2.</source>
      <translation>`%1` 不是输入，无法为其指定值。输入有 %2。</translation>
    </message>
    <message>
      <source>`%1` is not constant.</source>
      <translation>`%1` 不是常量。</translation>
    </message>
    <message>
      <source>`%1` is not defined before this layer.</source>
      <translation>`%1` 在此层之前没有定义。</translation>
    </message>
    <message>
      <source>`%1` is not fed, so its default is baked in. Give it a shape to make it an input, or another value with %2.</source>
      <translation>`%1` 没有输入数据，因此其默认值已固化到模型中。请指定其形状使之成为输入，或用 %2 指定其他值。</translation>
    </message>
    <message>
      <source>`%1` is now called `%2`.</source>
      <translation>`%1` 更名为 `%2`。</translation>
    </message>
    <message>
      <source>`%1` is now of type %2, not %3.</source>
      <translation>`%1` 的类型由 %3 改为 %2。</translation>
    </message>
    <message>
      <source>`%1` is now optional.</source>
      <translation>`%1` 现为可选。</translation>
    </message>
    <message>
      <source>`%1` is now required.</source>
      <translation>`%1` 现为必需。</translation>
    </message>
    <message>
      <source>`%1` is now variadic.</source>
      <translation>`%1` 现为可变个数。</translation>
    </message>
    <message>
      <source>`%1` is quantized and holds %2 to %3, and most of the values lie far outside that.</source>
      <translation>`%1` 已量化，可表示 %2 到 %3，而大多数值远在此范围之外。</translation>
    </message>
    <message>
      <source>`%1` is quantized in a way that Opscope does not read.</source>
      <translation>Opscope 无法读取 `%1` 的量化方式。</translation>
    </message>
    <message>
      <source>`%1` is read before the operator that computes it. Kernels run in the file's order, and give wrong results without an error.</source>
      <translation>`%1` 在计算它的算子运行之前就被读取。内核按文件中的顺序运行，会给出错误的结果且不报错。</translation>
    </message>
    <message>
      <source>`%1` is read, but no node, input or initializer defines it.</source>
      <translation>`%1` 被读取，但没有任何节点、输入或初始化器定义它。</translation>
    </message>
    <message>
      <source>`%1` is the name of a length.</source>
      <translation>`%1` 是表示长度的名称。</translation>
    </message>
    <message>
      <source>`%1` is the same for all samples of a file.</source>
      <translation>`%1` 对一个文件中的所有样本都相同。</translation>
    </message>
    <message>
      <source>`%1` lies on a branch that is never taken.</source>
      <translation>`%1` 位于永远不会执行的分支上。</translation>
    </message>
    <message>
      <source>`%1` may count from the end, which came with opset 11.</source>
      <translation>`%1` 可能从末尾计数，而这从算子集 11 起才支持。</translation>
    </message>
    <message>
      <source>`%1` may not be TensorFlow's here. If it is, import it from `tensorflow` under a name that nothing else has.</source>
      <translation>此处的 `%1` 未必属于 TensorFlow。如果属于，请以不与其他名称冲突的名字从 `tensorflow` 导入。</translation>
    </message>
    <message>
      <source>`%1` moved from place %2 to %3.</source>
      <translation>`%1` 从位置 %2 移到了 %3。</translation>
    </message>
    <message>
      <source>`%1` needs a scale above 0 and a zero point from 0 to 255, and has %2 and %3.</source>
      <translation>`%1` 需要大于 0 的缩放系数和 0 到 255 之间的零点，实际为 %2 和 %3。</translation>
    </message>
    <message>
      <source>`%1` of the shape %2</source>
      <translation>`%1` 的形状为 %2</translation>
    </message>
    <message>
      <source>`%1` takes numbers such as 0.5 or 1e-5, and `%2` is none.</source>
      <translation>`%1` 需要 0.5 或 1e-5 这样的数，而 `%2` 不是。</translation>
    </message>
    <message>
      <source>`%1` takes whole numbers, and `%2` is none.</source>
      <translation>`%1` 需要整数，而 `%2` 不是。</translation>
    </message>
    <message>
      <source>`%1` under “Input Shapes”</source>
      <translation>“输入形状”中的 `%1`</translation>
    </message>
    <message>
      <source>`A` has the shape {shape(A)} and `B` {shape(B)}; {target} does not broadcast batch axes.</source>
      <translation>`A` 的形状是 {shape(A)}，`B` 的是 {shape(B)}；{target} 不会广播批次轴。</translation>
    </message>
    <message>
      <source>`B` has a scale for each channel; {target} needs one for all.</source>
      <translation>`B` 的每个通道各有一个缩放系数；{target} 要求所有通道共用一个。</translation>
    </message>
    <message>
      <source>`C` is not one row with a value for each column of the result, as {target} needs.</source>
      <translation>{target} 要求 `C` 只有一行，且结果的每一列各有一个值，而它不是。</translation>
    </message>
    <message>
      <source>`K` must be constant.</source>
      <translation>`K` 必须是常量。</translation>
    </message>
    <message>
      <source>`align_corners` only to a whole size.</source>
      <translation>`align_corners` 仅适用于缩放到整数尺寸。</translation>
    </message>
    <message>
      <source>`beta` is %1, and must be above 0.</source>
      <translation>`beta` 为 %1，但必须大于 0。</translation>
    </message>
    <message>
      <source>`beta` is 0 or absent, which makes every score the same.</source>
      <translation>`beta` 为 0 或缺失，这会使所有得分都相同。</translation>
    </message>
    <message>
      <source>`depth_multiplier` is {depth_multiplier}, which does not fit the shapes; {target} trusts it.</source>
      <translation>`depth_multiplier` 为 {depth_multiplier}，与形状不匹配；{target} 会直接采信它。</translation>
    </message>
    <message>
      <source>`dilations` is {dilations} and `group` is {group}; {target} dilates only a plain or a depthwise convolution.</source>
      <translation>`dilations` 是 {dilations}，`group` 是 {group}；{target} 只支持普通卷积或逐通道卷积的膨胀。</translation>
    </message>
    <message>
      <source>`end` is {end}; {target} takes it for an axis, and the input has only {rank(data)}.</source>
      <translation>`end` 是 {end}；{target} 把它当作一个轴，而输入只有 {rank(data)} 个轴。</translation>
    </message>
    <message>
      <source>`nchw` is set, but the runtime's images are NHWC.</source>
      <translation>设置了 `nchw`，但运行时的图像为 NHWC。</translation>
    </message>
    <message>
      <source>`nearest` and `linear`, without antialiasing; `align_corners` only to a whole size. Most need API level 28.</source>
      <translation>支持 `nearest` 和 `linear`，不带抗锯齿；`align_corners` 仅限整数尺寸。多数情况需要 API 级别 28。</translation>
    </message>
    <message>
      <source>`opscope-cli check` lists all %1 causes.</source>
      <translation>`opscope-cli check` 可列出全部 %1 个原因。</translation>
    </message>
    <message>
      <source>`output_shape` is so large that it needs negative padding at the start, which {target} does not have.</source>
      <translation>`output_shape` 过大，需要在起始处使用负填充，而 {target} 不支持。</translation>
    </message>
    <message>
      <source>`pads` is an initializer, and then {target} fails on one that is negative or, at the start of an axis, above 1.</source>
      <translation>`pads` 是初始化器，此时若其为负，或在轴的起始处大于 1，{target} 就会失败。</translation>
    </message>
    <message>
      <source>`perm` is %1, which does not fit %2 axes.</source>
      <translation>`perm` 为 %1，与 %2 个轴不匹配。</translation>
    </message>
    <message>
      <source>`radius` is %1, and must not be negative.</source>
      <translation>`radius` 为 %1，但不能为负数。</translation>
    </message>
    <message>
      <source>`scales` is computed and `axes` is given; {target} takes only one of the two.</source>
      <translation>`scales` 是计算得出的，且给出了 `axes`；{target} 只接受其中之一。</translation>
    </message>
    <message>
      <source>`scales` is empty, and {target} reads it although `sizes` is given.</source>
      <translation>`scales` 为空，而 {target} 即使在给出 `sizes` 时也会读取它。</translation>
    </message>
    <message>
      <source>`scales` is {scales}; {target} needs whole numbers, or to shrink both the height and the width, each by a whole factor of its size.</source>
      <translation>`scales` 是 {scales}；{target} 要求它是整数，或同时缩小高和宽，且倍数是各自尺寸的整数因子。</translation>
    </message>
    <message>
      <source>`scales` is {scales}; {target} shrinks only both the height and the width, each by a whole factor of its size.</source>
      <translation>`scales` 是 {scales}；{target} 只能同时缩小高和宽，且倍数必须是各自尺寸的整数因子。</translation>
    </message>
    <message>
      <source>`slope` has the shape {shape(slope)}; {target} needs one value, or the shape [C, 1, 1].</source>
      <translation>`slope` 的形状是 {shape(slope)}；{target} 要求它只有一个值，或形状为 [C, 1, 1]。</translation>
    </message>
    <message>
      <source>`tf_half_pixel_for_nn` is taken only for the nearest pixel of an image, rounded down.</source>
      <translation>`tf_half_pixel_for_nn` 只适用于图像的最近邻插值，且须向下取整。</translation>
    </message>
    <message>
      <source>`true` or `false`</source>
      <translation>布尔值 `true` 或 `false`</translation>
    </message>
    <message>
      <source>`x` is `int32`, as a quantized bias is; {target} takes a bias only in floating point.</source>
      <translation>`x` 是 `int32`，与量化后的偏置相同；{target} 只接受浮点偏置。</translation>
    </message>
    <message>
      <source>a .tflite only runs inference.</source>
      <translation>.tflite 只能运行推理。</translation>
    </message>
    <message>
      <source>a container</source>
      <translation>容器</translation>
    </message>
    <message>
      <source>a fixed value under “Input Shapes”</source>
      <translation>“输入形状”中的固定值</translation>
    </message>
    <message>
      <source>a graph of %1 nodes</source>
      <translation>含 %1 个节点的子图</translation>
    </message>
    <message>
      <source>a graph of one node</source>
      <translation>含 1 个节点的子图</translation>
    </message>
    <message>
      <source>a graph; nodes: %1</source>
      <translation>计算图；节点数：%1</translation>
    </message>
    <message>
      <source>a multiple of %1</source>
      <translation>%1 的倍数</translation>
    </message>
    <message>
      <source>a name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>a number</source>
      <translation>一个数</translation>
    </message>
    <message>
      <source>a number from 0 to 1</source>
      <translation>0 到 1 之间的数</translation>
    </message>
    <message>
      <source>a power of two</source>
      <translation>2 的幂</translation>
    </message>
    <message>
      <source>a regular expression in single quotes</source>
      <translation>用单引号括起的正则表达式</translation>
    </message>
    <message>
      <source>a rule that is less deeply nested</source>
      <translation>嵌套较浅的规则</translation>
    </message>
    <message>
      <source>a scale</source>
      <translation>缩放系数</translation>
    </message>
    <message>
      <source>a scale above 0, with a decimal point</source>
      <translation>大于 0 且以句点作小数点的缩放系数</translation>
    </message>
    <message>
      <source>a scale for each block of %1</source>
      <translation>每个大小为 %1 的块一个缩放系数</translation>
    </message>
    <message>
      <source>a text in double quotes</source>
      <translation>用双引号括起的文本</translation>
    </message>
    <message>
      <source>a value that its subgraph reads from outside</source>
      <translation>其子图从外部读取的某个值</translation>
    </message>
    <message>
      <source>a variable</source>
      <translation>变量</translation>
    </message>
    <message>
      <source>a whole number</source>
      <translation>整数</translation>
    </message>
    <message>
      <source>a whole number above 0</source>
      <translation>正整数</translation>
    </message>
    <message>
      <source>a zero point from 0 to 255</source>
      <translation>0 到 255 之间的零点</translation>
    </message>
    <message>
      <source>about %1</source>
      <translation>约 %1</translation>
    </message>
    <message>
      <source>above %1</source>
      <translation>大于 %1 的值</translation>
    </message>
    <message>
      <source>absent</source>
      <translation>空（不提供）</translation>
    </message>
    <message>
      <source>activation</source>
      <translation>激活</translation>
    </message>
    <message>
      <source>agrees</source>
      <translation>一致</translation>
    </message>
    <message>
      <source>all zero</source>
      <translation>全为零</translation>
    </message>
    <message>
      <source>among %1</source>
      <translation>%1 之一</translation>
    </message>
    <message>
      <source>an array</source>
      <translation>数组</translation>
    </message>
    <message>
      <source>an input of shape %1 is too large</source>
      <translation>形状为 %1 的输入过大</translation>
    </message>
    <message>
      <source>an input of the model</source>
      <translation>模型的输入</translation>
    </message>
    <message>
      <source>an input or output of the node</source>
      <translation>该节点的输入或输出</translation>
    </message>
    <message>
      <source>an object</source>
      <translation>对象</translation>
    </message>
    <message>
      <source>an output of the model</source>
      <translation>模型的输出</translation>
    </message>
    <message>
      <source>an unknown share of MACs</source>
      <translation>占乘加次数的比例未知</translation>
    </message>
    <message>
      <source>and %1 more</source>
      <translation>另有 %1 项</translation>
    </message>
    <message>
      <source>any verdict</source>
      <translation>所有判定</translation>
    </message>
    <message>
      <source>arithmetic</source>
      <translation>算术</translation>
    </message>
    <message>
      <source>asked</source>
      <translation>已询问</translation>
    </message>
    <message>
      <source>asked for</source>
      <translation>按要求</translation>
    </message>
    <message>
      <source>at fault</source>
      <translation>出错</translation>
    </message>
    <message>
      <source>at least %1</source>
      <translation>不小于 %1 的值</translation>
    </message>
    <message>
      <source>at least %1</source>
      <comment>Of a cost</comment>
      <translation>至少 %1</translation>
    </message>
    <message>
      <source>at least one word</source>
      <translation>至少一个词</translation>
    </message>
    <message>
      <source>at most %1</source>
      <translation>不大于 %1 的值</translation>
    </message>
    <message>
      <source>at most %1</source>
      <comment>Of a cost</comment>
      <translation>至多 %1</translation>
    </message>
    <message>
      <source>at most %1 is converted.</source>
      <translation>最多只能转换 %1。</translation>
    </message>
    <message>
      <source>at their own size</source>
      <translation>保持原尺寸</translation>
    </message>
    <message>
      <source>attribute</source>
      <translation>属性</translation>
    </message>
    <message>
      <source>auto_pad as explicit pads</source>
      <translation>将 auto_pad 改写为显式的 pads</translation>
    </message>
    <message>
      <source>automatic</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>axis %1</source>
      <translation>轴 %1</translation>
    </message>
    <message>
      <source>axis %1 of %2</source>
      <translation>%2 的轴 %1</translation>
    </message>
    <message>
      <source>axis %1 of %2, which depends on the data</source>
      <translation>%2 的轴 %1，取决于数据</translation>
    </message>
    <message>
      <source>below %1</source>
      <translation>小于 %1 的值</translation>
    </message>
    <message>
      <source>beyond the range of float16</source>
      <translation>超出 float16 的范围</translation>
    </message>
    <message>
      <source>bias correction</source>
      <translation>偏置校正</translation>
    </message>
    <message>
      <source>block %1</source>
      <translation>块 %1</translation>
    </message>
    <message>
      <source>bold: new at that opset</source>
      <translation>粗体：该算子集中的新版本</translation>
    </message>
    <message>
      <source>broadcastable to %1</source>
      <translation>可广播到 %1 的形状</translation>
    </message>
    <message>
      <source>broadcasting by axis is obsolete.</source>
      <translation>按轴广播已过时。</translation>
    </message>
    <message>
      <source>broken</source>
      <translation>完全失真</translation>
    </message>
    <message>
      <source>cannot write to the folder %1</source>
      <translation>无法写入文件夹 %1</translation>
    </message>
    <message>
      <source>ceil_mode as more padding at the end</source>
      <translation>将 ceil_mode 改写为在末端增加填充</translation>
    </message>
    <message>
      <source>checked</source>
      <translation>已验证</translation>
    </message>
    <message>
      <source>checked, SQNR %1 dB</source>
      <translation>已验证，SQNR %1 dB</translation>
    </message>
    <message>
      <source>checked, error %1</source>
      <translation>已验证，误差 %1</translation>
    </message>
    <message>
      <source>checked, error %1 (quantization steps: %2)</source>
      <translation>已验证，误差 %1（%2 个量化级）</translation>
    </message>
    <message>
      <source>checked, error %1 (the model's own rounding: %2)</source>
      <translation>已验证，误差 %1（模型自身的舍入误差：%2）</translation>
    </message>
    <message>
      <source>checked, error 0, since every operation and weight is as it was</source>
      <translation>已验证，误差 0，因为所有运算和权重均保持原样</translation>
    </message>
    <message>
      <source>compensated rounding</source>
      <translation>补偿舍入</translation>
    </message>
    <message>
      <source>computed by a node</source>
      <translation>某个节点的计算结果</translation>
    </message>
    <message>
      <source>consecutive</source>
      <translation>连续的数</translation>
    </message>
    <message>
      <source>constant</source>
      <translation>常量</translation>
    </message>
    <message>
      <source>constant %1</source>
      <translation>常量 %1</translation>
    </message>
    <message>
      <source>constant, or no real numbers</source>
      <translation>常量，或不是实数</translation>
    </message>
    <message>
      <source>constant, or not run</source>
      <translation>常量，或未运行</translation>
    </message>
    <message>
      <source>control flow</source>
      <translation>控制流</translation>
    </message>
    <message>
      <source>converter</source>
      <translation>转换器</translation>
    </message>
    <message>
      <source>count_include_pad as a Pad before the pool, or a Mul after it</source>
      <translation>把 count_include_pad 改写为池化前的 Pad 或池化后的 Mul</translation>
    </message>
    <message>
      <source>cover keeps the proportions and crops, stretch does neither, and pad adds black bars. A number is the shorter side.</source>
      <translation>cover 保持比例并裁剪，stretch 既不保持比例也不裁剪，pad 添加黑边。数字表示短边长度。</translation>
    </message>
    <message>
      <source>cuDNN has only the form that PyTorch exports. Train the model in that form.</source>
      <translation>cuDNN 只有 PyTorch 导出的那种形式。请以该形式训练模型。</translation>
    </message>
    <message>
      <source>daq has no Erf; the tanh of a polynomial stands in for it, within 3e-6.</source>
      <translation>daq 没有 Erf，改用多项式的 tanh 近似，误差在 3e-6 以内。</translation>
    </message>
    <message>
      <source>daq only runs inference.</source>
      <translation>daq 只能用于推理。</translation>
    </message>
    <message>
      <source>daq's window reaches equally far both ways, so it must be odd.</source>
      <translation>daq 的窗口向两侧等距延伸，因此它必须为奇数。</translation>
    </message>
    <message>
      <source>daq, version %1</source>
      <translation>daq，版本 %1</translation>
    </message>
    <message>
      <source>declared</source>
      <translation>声明的</translation>
    </message>
    <message>
      <source>deprecated</source>
      <translation>已弃用</translation>
    </message>
    <message>
      <source>differs</source>
      <translation>不同</translation>
    </message>
    <message>
      <source>does not take every node</source>
      <translation>不能接受所有节点</translation>
    </message>
    <message>
      <source>each fixed size of %1</source>
      <translation>%1 的每个固定尺寸</translation>
    </message>
    <message>
      <source>each input</source>
      <translation>每个输入</translation>
    </message>
    <message>
      <source>each of inputs %1</source>
      <translation>输入 %1 中的每一个</translation>
    </message>
    <message>
      <source>each of outputs %1</source>
      <translation>输出 %1 中的每一个</translation>
    </message>
    <message>
      <source>each of their %1 phases takes layers of its own, and the limit is %2.</source>
      <translation>其 %1 个相位各需单独的层，上限为 %2。</translation>
    </message>
    <message>
      <source>each output</source>
      <translation>每个输出</translation>
    </message>
    <message>
      <source>each takes layers of its own, and the limit is %1.</source>
      <translation>每组都需要单独的层，上限为 %1。</translation>
    </message>
    <message>
      <source>each value that its subgraph reads from outside</source>
      <translation>其子图从外部读取的每个值</translation>
    </message>
    <message>
      <source>element %2 of %1</source>
      <translation>%1 的元素 %2</translation>
    </message>
    <message>
      <source>empty</source>
      <translation>空</translation>
    </message>
    <message>
      <source>en</source>
      <comment>The BCP 47 tag of this translation's language</comment>
      <translation>zh-CN</translation>
    </message>
    <message>
      <source>equal</source>
      <translation>相等</translation>
    </message>
    <message>
      <source>equalisation</source>
      <translation>均衡</translation>
    </message>
    <message>
      <source>error</source>
      <translation>错误</translation>
    </message>
    <message>
      <source>finite</source>
      <translation>有限</translation>
    </message>
    <message>
      <source>first at fault</source>
      <translation>最先出错</translation>
    </message>
    <message>
      <source>float16 weights</source>
      <translation>float16 权重</translation>
    </message>
    <message>
      <source>float16 weights and activations</source>
      <translation>float16 权重和激活值</translation>
    </message>
    <message>
      <source>float32 input is refused under the precision mode `must_keep_origin_dtype`.</source>
      <translation>在精度模式 `must_keep_origin_dtype` 下，float32 输入会被拒绝。</translation>
    </message>
    <message>
      <source>folded or fused</source>
      <translation>已折叠或融合</translation>
    </message>
    <message>
      <source>for the error budget</source>
      <translation>为满足误差预算</translation>
    </message>
    <message>
      <source>free of repeats</source>
      <translation>互不相同的值</translation>
    </message>
    <message>
      <source>from documents</source>
      <translation>来自文档</translation>
    </message>
    <message>
      <source>from source</source>
      <translation>来自源码</translation>
    </message>
    <message>
      <source>function</source>
      <translation>函数</translation>
    </message>
    <message>
      <source>function body</source>
      <translation>函数体</translation>
    </message>
    <message>
      <source>generated sample %1</source>
      <translation>生成的样本 %1</translation>
    </message>
    <message>
      <source>given</source>
      <translation>已给出的值</translation>
    </message>
    <message>
      <source>graph</source>
      <translation>子图</translation>
    </message>
    <message>
      <source>grey</source>
      <translation>灰度</translation>
    </message>
    <message>
      <source>import of `%1`</source>
      <translation>对 `%1` 的导入</translation>
    </message>
    <message>
      <source>in no partition</source>
      <translation>不属于任何分区</translation>
    </message>
    <message>
      <source>in rising order</source>
      <translation>升序</translation>
    </message>
    <message>
      <source>in the `%1` that gives %2, %3</source>
      <translation>在给出 %2 的 `%1` 中，%3</translation>
    </message>
    <message>
      <source>in the `%1` that reads %2, %3</source>
      <translation>在读取 %2 的 `%1` 中，%3</translation>
    </message>
    <message>
      <source>inherited</source>
      <translation>继承</translation>
    </message>
    <message>
      <source>inherits the error</source>
      <translation>继承了误差</translation>
    </message>
    <message>
      <source>inner value</source>
      <translation>中间值</translation>
    </message>
    <message>
      <source>input</source>
      <translation>输入</translation>
    </message>
    <message>
      <source>input %1</source>
      <translation>输入 %1</translation>
    </message>
    <message>
      <source>input with a default</source>
      <translation>带默认值的输入</translation>
    </message>
    <message>
      <source>input, %1</source>
      <translation>输入，%1</translation>
    </message>
    <message>
      <source>int8, which is the default; int16 for 16-bit activations; or float16</source>
      <translation>int8（默认）；int16，即 16 位激活值；或 float16</translation>
    </message>
    <message>
      <source>it</source>
      <translation>它</translation>
    </message>
    <message>
      <source>it does not take even a lone Relu</source>
      <translation>它连单个 Relu 也不接受</translation>
    </message>
    <message>
      <source>it does not take even a lone Relu, and says: %1</source>
      <translation>它连单个 Relu 也不接受，并提示：%1</translation>
    </message>
    <message>
      <source>it draws random numbers</source>
      <translation>它会生成随机数</translation>
    </message>
    <message>
      <source>it must be %1 numbers from %2 to %3.</source>
      <translation>它必须是 %1 个介于 %2 和 %3 之间的数。</translation>
    </message>
    <message>
      <source>it must be %1 numbers.</source>
      <translation>它必须是 %1 个数。</translation>
    </message>
    <message>
      <source>it must be one number.</source>
      <translation>它必须是单个数。</translation>
    </message>
    <message>
      <source>it must be positive.</source>
      <translation>它必须为正数。</translation>
    </message>
    <message>
      <source>it must name all %1 axes.</source>
      <translation>它必须列出全部 %1 个轴。</translation>
    </message>
    <message>
      <source>it reads a mask of huge numbers</source>
      <translation>它读取由极大数值构成的掩码</translation>
    </message>
    <message>
      <source>it shrinks too much for that.</source>
      <translation>它缩小得太多，无法这样处理。</translation>
    </message>
    <message>
      <source>it was compiled for an NPU, and runs only there</source>
      <translation>它是为 NPU 编译的，只能在该 NPU 上运行</translation>
    </message>
    <message>
      <source>its body; nodes: %1</source>
      <translation>其主体，共 %1 个节点</translation>
    </message>
    <message>
      <source>its form with a batch is obsolete.</source>
      <translation>它带批维度的形式已过时。</translation>
    </message>
    <message>
      <source>its other settings have other lengths.</source>
      <translation>它的其他设置长度不同。</translation>
    </message>
    <message>
      <source>known</source>
      <translation>已知值</translation>
    </message>
    <message>
      <source>large values</source>
      <translation>大数值</translation>
    </message>
    <message>
      <source>layer</source>
      <translation>网络层</translation>
    </message>
    <message>
      <source>listed with an empty name</source>
      <translation>以空名称列出的项</translation>
    </message>
    <message>
      <source>loses most</source>
      <translation>损失最大</translation>
    </message>
    <message>
      <source>makes NaNs</source>
      <translation>产生 NaN</translation>
    </message>
    <message>
      <source>makes infinities</source>
      <translation>产生无穷大</translation>
    </message>
    <message>
      <source>mean %1; deviation %2</source>
      <translation>均值 %1；标准差 %2</translation>
    </message>
    <message>
      <source>measured</source>
      <translation>实测</translation>
    </message>
    <message>
      <source>measured, %1 agree</source>
      <translation>实测，%1 一致</translation>
    </message>
    <message>
      <source>missing</source>
      <translation>缺失</translation>
    </message>
    <message>
      <source>model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>no MACs</source>
      <translation>无乘加</translation>
    </message>
    <message>
      <source>no difference found</source>
      <translation>未发现差异</translation>
    </message>
    <message>
      <source>no node computes %1</source>
      <translation>没有节点计算 %1</translation>
    </message>
    <message>
      <source>no node reads %1</source>
      <translation>没有节点读取 %1</translation>
    </message>
    <message>
      <source>no test values can be made for a %1 input</source>
      <translation>无法为 %1 输入生成测试值</translation>
    </message>
    <message>
      <source>no time</source>
      <translation>无耗时</translation>
    </message>
    <message>
      <source>node</source>
      <translation>节点</translation>
    </message>
    <message>
      <source>nodes %1 to %2</source>
      <translation>节点 %1 至 %2</translation>
    </message>
    <message>
      <source>nodes out of order</source>
      <translation>节点顺序错乱</translation>
    </message>
    <message>
      <source>nodes: %1</source>
      <translation>%1 个节点</translation>
    </message>
    <message>
      <source>none</source>
      <translation>无</translation>
    </message>
    <message>
      <source>normalization</source>
      <translation>归一化</translation>
    </message>
    <message>
      <source>not checked: %1</source>
      <translation>未验证：%1</translation>
    </message>
    <message>
      <source>not checked: no output has real numbers to measure</source>
      <translation>未验证：没有输出含有可测量的实数</translation>
    </message>
    <message>
      <source>not checked: verification was turned off</source>
      <translation>未验证：验证已关闭</translation>
    </message>
    <message>
      <source>not compared</source>
      <translation>未比较</translation>
    </message>
    <message>
      <source>not defined</source>
      <translation>未定义</translation>
    </message>
    <message>
      <source>not given</source>
      <translation>未给出</translation>
    </message>
    <message>
      <source>not known</source>
      <translation>未知</translation>
    </message>
    <message>
      <source>not saved</source>
      <translation>未保存</translation>
    </message>
    <message>
      <source>not written: %1</source>
      <translation>未写入：%1</translation>
    </message>
    <message>
      <source>note</source>
      <translation>提示</translation>
    </message>
    <message>
      <source>odd</source>
      <translation>奇数</translation>
    </message>
    <message>
      <source>of the form %1</source>
      <translation>形如 %1 的文本</translation>
    </message>
    <message>
      <source>one in which %1</source>
      <translation>满足以下条件的节点：%1</translation>
    </message>
    <message>
      <source>only Relu, Sigmoid and Tanh are converted.</source>
      <translation>只能转换 Relu、Sigmoid 和 Tanh。</translation>
    </message>
    <message>
      <source>only `nearest` and `linear` convert.</source>
      <translation>只有 `nearest` 和 `linear` 可以转换。</translation>
    </message>
    <message>
      <source>only in this model</source>
      <translation>仅在此模型中</translation>
    </message>
    <message>
      <source>only plain linear interpolation converts.</source>
      <translation>只有普通的线性插值可以转换。</translation>
    </message>
    <message>
      <source>onnx/onnx-tensorflow at ee0c5e537b3c, onnx_tf/opset_version.py</source>
      <translation>onnx/onnx-tensorflow（ee0c5e537b3c）的 onnx_tf/opset_version.py</translation>
    </message>
    <message>
      <source>onnx/onnx-tensorrt: the importers and checkers of 10.15 and the helpers of 10.10; NVIDIA/TensorRT 11: NvInfer.h, the plugins and the change log</source>
      <translation>onnx/onnx-tensorrt：10.15 的导入器和检查器以及 10.10 的辅助函数；NVIDIA/TensorRT 11：NvInfer.h、插件和变更日志</translation>
    </message>
    <message>
      <source>onnxruntime-qnn with ONNX Runtime 1.26.0, on the CPU back end, which later releases lack</source>
      <translation>onnxruntime-qnn 与 ONNX Runtime 1.26.0，CPU 后端（更新的版本已不再提供）</translation>
    </message>
    <message>
      <source>onnxruntime-qnn with ONNX Runtime 1.32.0, on the HTP back end as a Snapdragon 8 Elite</source>
      <translation>onnxruntime-qnn 与 ONNX Runtime 1.32.0，HTP 后端，按骁龙 8 Elite 设置</translation>
    </message>
    <message>
      <source>onnxruntime-qnn, its op builders. The Adreno back end, whose types and ranks they do not state, was not run</source>
      <translation>onnxruntime-qnn 的算子构建器。未运行 Adreno 后端，构建器也未说明它支持的类型和维数</translation>
    </message>
    <message>
      <source>onnxruntime/onnxruntime-qnn at cee6c0d9, the kernels and GetCapability of the CUDA provider</source>
      <translation>onnxruntime/onnxruntime-qnn（cee6c0d9）中 CUDA 执行提供程序的内核和 GetCapability</translation>
    </message>
    <message>
      <source>operands</source>
      <translation>操作数</translation>
    </message>
    <message>
      <source>opscope-worker is not installed beside this program</source>
      <translation>此程序所在的目录中没有安装 opscope-worker</translation>
    </message>
    <message>
      <source>opset</source>
      <translation>算子集</translation>
    </message>
    <message>
      <source>opset %1</source>
      <translation>算子集 %1</translation>
    </message>
    <message>
      <source>optional input, %1</source>
      <translation>可选输入，%1</translation>
    </message>
    <message>
      <source>ordinary values</source>
      <translation>普通数值</translation>
    </message>
    <message>
      <source>other</source>
      <translation>其他</translation>
    </message>
    <message>
      <source>other than %1</source>
      <translation>%1 以外的值</translation>
    </message>
    <message>
      <source>others</source>
      <translation>其他</translation>
    </message>
    <message>
      <source>output</source>
      <translation>输出</translation>
    </message>
    <message>
      <source>output %1</source>
      <translation>输出 %1</translation>
    </message>
    <message>
      <source>output `%1` barely responds to the inputs, so agreement would prove little</source>
      <translation>输出 `%1` 几乎不随输入变化，即使一致也难以说明问题</translation>
    </message>
    <message>
      <source>output `%1` has %2 where the model gives %3</source>
      <translation>输出 `%1` 得到 %2，而模型给出 %3</translation>
    </message>
    <message>
      <source>output `%1` has an SQNR of %2 dB in the file, and of %3 dB in QDQ form</source>
      <translation>输出 `%1` 的 SQNR 在文件中为 %2 dB，在 QDQ 形式下为 %3 dB</translation>
    </message>
    <message>
      <source>output `%1` has the shape %2 instead of %3</source>
      <translation>输出 `%1` 的形状为 %2，而不是 %3</translation>
    </message>
    <message>
      <source>output `%1` holds whole numbers, and is off by %2</source>
      <translation>输出 `%1` 为整数，偏差为 %2</translation>
    </message>
    <message>
      <source>output `%1` is not a tensor of numbers</source>
      <translation>输出 `%1` 不是数值张量</translation>
    </message>
    <message>
      <source>output `%1` is off by %2 of its largest value, and the tolerance is %3</source>
      <translation>输出 `%1` 的偏差为其最大值的 %2，容差为 %3</translation>
    </message>
    <message>
      <source>output `%1` is off by %2 of the largest value at position %3 of axis %4, and the tolerance is %5</source>
      <translation>输出 `%1` 在轴 %4 的位置 %3 处，偏差为该处最大值的 %2，容差为 %5</translation>
    </message>
    <message>
      <source>output `%1` is off by %2 quantization steps, and the tolerance is %3</source>
      <translation>输出 `%1` 偏差 %2 个量化级，容差为 %3</translation>
    </message>
    <message>
      <source>output `%1` of the model is not finite for any inputs that were tried</source>
      <translation>对所有尝试过的输入，模型的输出 `%1` 都不是有限值</translation>
    </message>
    <message>
      <source>output, %1</source>
      <translation>输出，%1</translation>
    </message>
    <message>
      <source>over %1</source>
      <translation>超过 %1</translation>
    </message>
    <message>
      <source>own</source>
      <translation>自身</translation>
    </message>
    <message>
      <source>part %2 of %1</source>
      <translation>%1 的 %2 部分</translation>
    </message>
    <message>
      <source>partial</source>
      <translation>部分支持</translation>
    </message>
    <message>
      <source>partition %1</source>
      <translation>分区 %1</translation>
    </message>
    <message>
      <source>partitions %1, %2, …</source>
      <translation>分区 %1、%2……</translation>
    </message>
    <message>
      <source>passes NaNs on</source>
      <translation>传递 NaN</translation>
    </message>
    <message>
      <source>passes infinities on</source>
      <translation>传递无穷大</translation>
    </message>
    <message>
      <source>pooling</source>
      <translation>池化</translation>
    </message>
    <message>
      <source>port</source>
      <translation>端口</translation>
    </message>
    <message>
      <source>positive values</source>
      <translation>正数</translation>
    </message>
    <message>
      <source>producers first</source>
      <translation>生成节点在前</translation>
    </message>
    <message>
      <source>quantization</source>
      <translation>量化</translation>
    </message>
    <message>
      <source>quantized</source>
      <translation>已量化的值</translation>
    </message>
    <message>
      <source>quantized in blocks</source>
      <translation>按块量化</translation>
    </message>
    <message>
      <source>quantized per channel</source>
      <translation>按通道量化</translation>
    </message>
    <message>
      <source>quantized per tensor</source>
      <translation>按张量量化</translation>
    </message>
    <message>
      <source>range %1 to %2, mean %3, deviation %4</source>
      <translation>范围 %1 到 %2，均值 %3，标准差 %4</translation>
    </message>
    <message>
      <source>ranges of least error</source>
      <translation>误差最小的范围</translation>
    </message>
    <message>
      <source>read by a node</source>
      <translation>某个节点所读取的值</translation>
    </message>
    <message>
      <source>refused at %1: %2</source>
      <translation>在 %1 处被拒绝：%2</translation>
    </message>
    <message>
      <source>refused: %1</source>
      <translation>已拒绝：%1</translation>
    </message>
    <message>
      <source>release not stated</source>
      <translation>未注明版本</translation>
    </message>
    <message>
      <source>removed</source>
      <translation>已移除</translation>
    </message>
    <message>
      <source>resized to a shorter side of %1</source>
      <translation>缩放至短边为 %1</translation>
    </message>
    <message>
      <source>resized to cover the crop</source>
      <translation>缩放至覆盖裁剪区域</translation>
    </message>
    <message>
      <source>resized to fit into %1, between black bars</source>
      <translation>缩放至 %1 以内，并添加黑边</translation>
    </message>
    <message>
      <source>rounding may ruin its result</source>
      <translation>舍入可能破坏其结果</translation>
    </message>
    <message>
      <source>runs from API level %1</source>
      <translation>可在 API 级别 %1 及以上运行</translation>
    </message>
    <message>
      <source>runs from TensorFlow Lite %1</source>
      <translation>需要 TensorFlow Lite %1 或更高版本</translation>
    </message>
    <message>
      <source>runtimes disagree on the padding of a dilated pool.</source>
      <translation>各运行时对膨胀池化的填充处理不一致。</translation>
    </message>
    <message>
      <source>runtimes disagree on where the windows lie when the stride is this far beyond the kernel.</source>
      <translation>步长超出卷积核这么多时，各运行时对窗口位置的处理不一致。</translation>
    </message>
    <message>
      <source>sample %1</source>
      <translation>样本 %1</translation>
    </message>
    <message>
      <source>scale %1, zero point %2</source>
      <translation>缩放系数 %1，零点 %2</translation>
    </message>
    <message>
      <source>selected</source>
      <translation>已选择</translation>
    </message>
    <message>
      <source>shape</source>
      <translation>形状</translation>
    </message>
    <message>
      <source>shape and data</source>
      <translation>形状与数据</translation>
    </message>
    <message>
      <source>small values</source>
      <translation>小数值</translation>
    </message>
    <message>
      <source>sparse</source>
      <translation>稀疏</translation>
    </message>
    <message>
      <source>static</source>
      <translation>静态形状</translation>
    </message>
    <message>
      <source>stored in the model</source>
      <translation>存储在模型中的值</translation>
    </message>
    <message>
      <source>stretched to %1</source>
      <translation>拉伸至 %1</translation>
    </message>
    <message>
      <source>supported</source>
      <translation>支持</translation>
    </message>
    <message>
      <source>takes every node</source>
      <translation>接受所有节点</translation>
    </message>
    <message>
      <source>that does not fit an input of shape %1.</source>
      <translation>这与形状为 %1 的输入不匹配。</translation>
    </message>
    <message>
      <source>that is too large for a dilated or 3-D pool.</source>
      <translation>这对于膨胀池化或三维池化来说太大。</translation>
    </message>
    <message>
      <source>the %1 `%2` has no translation to ONNX. To run what comes before it, use %3</source>
      <translation>%1 `%2` 无法转译为 ONNX。要运行它之前的部分，请使用 %3</translation>
    </message>
    <message>
      <source>the GPU needs a multiple of 4 channels in each.</source>
      <translation>GPU 要求每组的通道数是 4 的倍数。</translation>
    </message>
    <message>
      <source>the axis along which %1 is quantized</source>
      <translation>%1 的量化轴</translation>
    </message>
    <message>
      <source>the data</source>
      <translation>数据</translation>
    </message>
    <message>
      <source>the end</source>
      <translation>结尾</translation>
    </message>
    <message>
      <source>the end of the line</source>
      <translation>行尾</translation>
    </message>
    <message>
      <source>the file is cut off</source>
      <translation>文件不完整</translation>
    </message>
    <message>
      <source>the fixed value `%1` under “Input Shapes”</source>
      <translation>“输入形状”中的固定值 `%1`</translation>
    </message>
    <message>
      <source>the greatest of %1</source>
      <translation>%1 的最大值</translation>
    </message>
    <message>
      <source>the input `%1` is %2; %3 needs every size</source>
      <translation>输入 `%1` 为 %2，而 %3 需要所有尺寸</translation>
    </message>
    <message>
      <source>the input's size</source>
      <translation>输入的尺寸</translation>
    </message>
    <message>
      <source>the least of %1</source>
      <translation>%1 的最小值</translation>
    </message>
    <message>
      <source>the length of %1</source>
      <translation>%1 的长度</translation>
    </message>
    <message>
      <source>the magnitude of %1</source>
      <translation>%1 的绝对值</translation>
    </message>
    <message>
      <source>the model computes nothing from its inputs</source>
      <translation>模型没有根据其输入计算任何内容</translation>
    </message>
    <message>
      <source>the model could not be run: %1</source>
      <translation>模型无法运行：%1</translation>
    </message>
    <message>
      <source>the model loads, and the new one does not: %1</source>
      <translation>原模型可以加载，而新模型不能：%1</translation>
    </message>
    <message>
      <source>the model runs, and the new one does not (inputs: %1): %2</source>
      <translation>原模型可以运行，而新模型不能（输入：%1）：%2</translation>
    </message>
    <message>
      <source>the model runs, and the new one does not: %1</source>
      <translation>原模型可以运行，而新模型不能：%1</translation>
    </message>
    <message>
      <source>the model runs, but not with the shapes and values that were given: %1</source>
      <translation>模型可以运行，但在所给的形状和值下不能：%1</translation>
    </message>
    <message>
      <source>the model's order</source>
      <translation>与模型顺序相同</translation>
    </message>
    <message>
      <source>the name of %1</source>
      <translation>%1 的名称</translation>
    </message>
    <message>
      <source>the name of an earlier line</source>
      <translation>前面某一行的名称</translation>
    </message>
    <message>
      <source>the node's name</source>
      <translation>节点的名称</translation>
    </message>
    <message>
      <source>the number of elements of %1</source>
      <translation>%1 的元素个数</translation>
    </message>
    <message>
      <source>the number of inputs</source>
      <translation>输入个数</translation>
    </message>
    <message>
      <source>the number of inputs is %1, and the model has %2</source>
      <translation>输入有 %1 个，而模型有 %2 个</translation>
    </message>
    <message>
      <source>the number of inputs with the empty ones</source>
      <translation>输入的个数（含空输入）</translation>
    </message>
    <message>
      <source>the number of outputs</source>
      <translation>输出个数</translation>
    </message>
    <message>
      <source>the number of outputs is %1, and the model has %2</source>
      <translation>输出有 %1 个，而模型有 %2 个</translation>
    </message>
    <message>
      <source>the number of outputs with the empty ones</source>
      <translation>输出的个数（含空输出）</translation>
    </message>
    <message>
      <source>the number of readers of %1</source>
      <translation>读取 %1 的节点数</translation>
    </message>
    <message>
      <source>the number of scales, 1, or minus the number of names to multiply</source>
      <translation>缩放系数的个数（1），或待相乘名称个数的相反数</translation>
    </message>
    <message>
      <source>the number of zero points, 0 or 1</source>
      <translation>零点的个数（0 或 1）</translation>
    </message>
    <message>
      <source>the numbers from %1 to before %2</source>
      <translation>从 %1 到 %2（不含）的各数</translation>
    </message>
    <message>
      <source>the operand</source>
      <translation>该操作数</translation>
    </message>
    <message>
      <source>the operator that gives %1</source>
      <translation>生成 %1 的算子</translation>
    </message>
    <message>
      <source>the operator that reads %1</source>
      <translation>读取 %1 的算子</translation>
    </message>
    <message>
      <source>the operator's version</source>
      <translation>算子的版本</translation>
    </message>
    <message>
      <source>the opset</source>
      <translation>算子集</translation>
    </message>
    <message>
      <source>the product of %1</source>
      <translation>%1 之积</translation>
    </message>
    <message>
      <source>the profiler noted no whole run</source>
      <translation>性能分析器没有记录到完整的运行</translation>
    </message>
    <message>
      <source>the quantized type of %1</source>
      <translation>%1 的量化类型</translation>
    </message>
    <message>
      <source>the rank of %1</source>
      <translation>%1 的维数</translation>
    </message>
    <message>
      <source>the result of `%1`</source>
      <translation>`%1` 的结果</translation>
    </message>
    <message>
      <source>the runtime would not run the file. %1</source>
      <translation>运行时将无法运行此文件。%1</translation>
    </message>
    <message>
      <source>the same as %1</source>
      <translation>与 %1 相同的值</translation>
    </message>
    <message>
      <source>the same in both halves</source>
      <translation>前后两半相同的值</translation>
    </message>
    <message>
      <source>the same throughout</source>
      <translation>全部相同的值</translation>
    </message>
    <message>
      <source>the scale of %1</source>
      <translation>%1 的缩放系数</translation>
    </message>
    <message>
      <source>the shape of %1</source>
      <translation>%1 的形状</translation>
    </message>
    <message>
      <source>the shape of %1 is unknown</source>
      <translation>%1 的形状未知</translation>
    </message>
    <message>
      <source>the shape of an output depends on the data</source>
      <translation>某个输出的形状取决于数据</translation>
    </message>
    <message>
      <source>the size of axes %1 of %2</source>
      <translation>%2 的轴 %1 的长度</translation>
    </message>
    <message>
      <source>the size of axis %1 of %2</source>
      <translation>%2 的轴 %1 的长度</translation>
    </message>
    <message>
      <source>the source in its own runtime differs from its translation to ONNX: %1</source>
      <translation>源模型在原生运行时中的结果与其转译成的 ONNX 模型不同：%1</translation>
    </message>
    <message>
      <source>the stored type of %1</source>
      <translation>%1 的存储类型</translation>
    </message>
    <message>
      <source>the sum of %1</source>
      <translation>%1 之和</translation>
    </message>
    <message>
      <source>the target</source>
      <translation>目标</translation>
    </message>
    <message>
      <source>the target takes it only so</source>
      <translation>目标只接受这种形式</translation>
    </message>
    <message>
      <source>the type `quant8_asymm` or `int32`</source>
      <translation>类型 `quant8_asymm` 或 `int32`</translation>
    </message>
    <message>
      <source>the type of %1</source>
      <translation>%1 的类型</translation>
    </message>
    <message>
      <source>the type of `%1` is not known</source>
      <translation>`%1` 的类型未知</translation>
    </message>
    <message>
      <source>the worker process crashed, or needed more than %1 of memory</source>
      <translation>工作进程崩溃，或所需内存超过 %1</translation>
    </message>
    <message>
      <source>the worker process took more than %1 seconds</source>
      <translation>工作进程耗时超过 %1 秒</translation>
    </message>
    <message>
      <source>the zero point of %1</source>
      <translation>%1 的零点</translation>
    </message>
    <message>
      <source>type</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>under %1 dB</source>
      <translation>低于 %1 dB</translation>
    </message>
    <message>
      <source>unknown</source>
      <translation>未知</translation>
    </message>
    <message>
      <source>unlike the profile</source>
      <translation>与配置文件不同</translation>
    </message>
    <message>
      <source>unquantized</source>
      <translation>未量化的值</translation>
    </message>
    <message>
      <source>unreadable</source>
      <translation>无法读取</translation>
    </message>
    <message>
      <source>unsupported</source>
      <translation>不支持</translation>
    </message>
    <message>
      <source>unused</source>
      <translation>未使用</translation>
    </message>
    <message>
      <source>up to %1</source>
      <translation>至多 %1</translation>
    </message>
    <message>
      <source>warning</source>
      <translation>警告</translation>
    </message>
    <message>
      <source>weight</source>
      <translation>权重</translation>
    </message>
    <message>
      <source>weight %1</source>
      <translation>权重 %1</translation>
    </message>
    <message>
      <source>whole numbers</source>
      <translation>整数</translation>
    </message>
    <message>
      <source>with these strides, runtimes disagree on where the windows lie.</source>
      <translation>使用这些步长时，各运行时对窗口位置的处理不一致。</translation>
    </message>
    <message>
      <source>{shape(input)[axis]} elements do not divide into {count(outputs)} equal parts, as {target} needs.</source>
      <translation>{shape(input)[axis]} 个元素无法均分为 {count(outputs)} 份，而 {target} 要求均分。</translation>
    </message>
    <message>
      <source>{target} computes with int16 as plain integers, and ignores their scales.</source>
      <translation>{target} 将 int16 当作普通整数计算，并忽略其缩放系数。</translation>
    </message>
    <message>
      <source>{target} computes with the stored integers, and ignores their scales.</source>
      <translation>{target} 直接用存储的整数计算，并忽略其缩放系数。</translation>
    </message>
    <message>
      <source>{target} converts `int8` weights only where `transB` is 0.</source>
      <translation>{target} 只在 `transB` 为 0 时才会转换 `int8` 权重。</translation>
    </message>
    <message>
      <source>{target} crashes on this composite.</source>
      <translation>{target} 遇到此复合算子会崩溃。</translation>
    </message>
    <message>
      <source>{target} does not broadcast a stack of matrices.</source>
      <translation>{target} 不广播堆叠的矩阵。</translation>
    </message>
    <message>
      <source>{target} does not broadcast before opset 7.</source>
      <translation>{target} 在算子集 7 之前不支持广播。</translation>
    </message>
    <message>
      <source>{target} does not resize the batch, nor the channels of a 5-D tensor.</source>
      <translation>{target} 不能缩放批维度，也不能缩放 5 维张量的通道。</translation>
    </message>
    <message>
      <source>{target} enlarges only by 2, 4 or 8, and both sides alike.</source>
      <translation>{target} 只能放大 2、4 或 8 倍，且两边的倍数须相同。</translation>
    </message>
    <message>
      <source>{target} enlarges only by a power of two.</source>
      <translation>{target} 只能按 2 的幂放大。</translation>
    </message>
    <message>
      <source>{target} fails on a 16-bit QuantizeLinear and DequantizeLinear between a MaxPool, Split or TopK and an output of the model.</source>
      <translation>在 MaxPool、Split 或 TopK 与模型输出之间出现 16 位的 QuantizeLinear 和 DequantizeLinear 时，{target} 会失败。</translation>
    </message>
    <message>
      <source>{target} gives no `mask` before opset 12.</source>
      <translation>{target} 在算子集 12 之前不提供 `mask`。</translation>
    </message>
    <message>
      <source>{target} gives only zeros when it pads {type(input)}.</source>
      <translation>{target} 填充 {type(input)} 时只会输出零。</translation>
    </message>
    <message>
      <source>{target} has no default for `activations`.</source>
      <translation>{target} 没有为 `activations` 提供默认值。</translation>
    </message>
    <message>
      <source>{target} has no default for `alpha`.</source>
      <translation>{target} 没有为 `alpha` 提供默认值。</translation>
    </message>
    <message>
      <source>{target} has no default for `epsilon`.</source>
      <translation>{target} 没有为 `epsilon` 提供默认值。</translation>
    </message>
    <message>
      <source>{target} has no default for `hidden_size`.</source>
      <translation>{target} 没有为 `hidden_size` 提供默认值。</translation>
    </message>
    <message>
      <source>{target} has no default for `interleaved`.</source>
      <translation>{target} 没有为 `interleaved` 提供默认值。</translation>
    </message>
    <message>
      <source>{target} has no default for `output_height`.</source>
      <translation>{target} 没有为 `output_height` 提供默认值。</translation>
    </message>
    <message>
      <source>{target} has no default for `output_width`.</source>
      <translation>{target} 没有为 `output_width` 提供默认值。</translation>
    </message>
    <message>
      <source>{target} has no default for `sampling_ratio`.</source>
      <translation>{target} 没有为 `sampling_ratio` 提供默认值。</translation>
    </message>
    <message>
      <source>{target} has no default for `spatial_scale`.</source>
      <translation>{target} 没有为 `spatial_scale` 提供默认值。</translation>
    </message>
    <message>
      <source>{target} has no kernel for this combination of types.</source>
      <translation>{target} 没有适用于这一类型组合的内核。</translation>
    </message>
    <message>
      <source>{target} ignores `axes`, and reads `pads` as if it covered every axis.</source>
      <translation>{target} 会忽略 `axes`，并按覆盖所有轴的方式读取 `pads`。</translation>
    </message>
    <message>
      <source>{target} ignores this fused activation.</source>
      <translation>{target} 会忽略这个融合的激活函数。</translation>
    </message>
    <message>
      <source>{target} interpolates cubically only at ranks 2 and 4, and at rank 4 leaves the batch and the channels alone.</source>
      <translation>{target} 只对 2 维和 4 维的张量做三次插值，且在 4 维时不改变批次和通道。</translation>
    </message>
    <message>
      <source>{target} interpolates linearly only at ranks 2 to 5, and at ranks 4 and 5 leaves the batch and the channels alone.</source>
      <translation>{target} 只对 2 到 5 维的张量做线性插值，且在 4 维和 5 维时不改变批次和通道。</translation>
    </message>
    <message>
      <source>{target} interpolates only along the axes after the first two.</source>
      <translation>{target} 只沿前两个轴之后的轴插值。</translation>
    </message>
    <message>
      <source>{target} interpolates only the axes after the first two; otherwise it fails, or its result is wrong.</source>
      <translation>{target} 只对前两个轴之后的轴插值；否则会失败或结果错误。</translation>
    </message>
    <message>
      <source>{target} joins only a sequence that is built in the same graph, or by a `Loop` before it.</source>
      <translation>{target} 只能拼接在同一计算图中构造的序列，或由其之前的 `Loop` 构造的序列。</translation>
    </message>
    <message>
      <source>{target} knows the modes only by their names of opset 16, and samples `{mode}` as `nearest`.</source>
      <translation>{target} 只认识算子集 16 中的模式名称，会将 `{mode}` 按 `nearest` 采样。</translation>
    </message>
    <message>
      <source>{target} makes it a matrix product, which needs floating-point inputs of at least two axes.</source>
      <translation>{target} 会把它变为矩阵乘法，这要求输入是至少有两个轴的浮点张量。</translation>
    </message>
    <message>
      <source>{target} makes this unit a `QLinearAveragePool`, which has no `dilations`.</source>
      <translation>{target} 会把此单元变为 `QLinearAveragePool`，而它没有 `dilations`。</translation>
    </message>
    <message>
      <source>{target} misaligns a constant below rank 4 whose first size is not 1.</source>
      <translation>对于维数小于 4 且第一个尺寸不为 1 的常量，{target} 会错误对齐。</translation>
    </message>
    <message>
      <source>{target} misreads computed, quantized operands of unequal rank.</source>
      <translation>{target} 会误读计算得到的、维数不等的量化操作数。</translation>
    </message>
    <message>
      <source>{target} mistakes the shape of these weights behind their DEQUANTIZE.</source>
      <translation>{target} 会弄错这些权重经过 DEQUANTIZE 后的形状。</translation>
    </message>
    <message>
      <source>{target} needs the channels of each group to be a multiple of 4, in and out.</source>
      <translation>{target} 要求每组的输入和输出通道数都是 4 的倍数。</translation>
    </message>
    <message>
      <source>{target} resizes only the height and the width.</source>
      <translation>{target} 只缩放高度和宽度。</translation>
    </message>
    <message>
      <source>{target} resolves sequences while it converts, so none can be an input or output of the model.</source>
      <translation>{target} 在转换时就会消解序列，因此序列不能作为模型的输入或输出。</translation>
    </message>
    <message>
      <source>{target} takes 8-bit data only if it is quantized, with one scale.</source>
      <translation>{target} 只接受已量化且只有一个缩放系数的 8 位数据。</translation>
    </message>
    <message>
      <source>{target} takes a stride above 3 only without padding and dilation.</source>
      <translation>{target} 只在没有填充和膨胀时才接受大于 3 的步长。</translation>
    </message>
    <message>
      <source>{target} takes no LSTM with a coupled input gate, peepholes, a projection or layer normalization.</source>
      <translation>{target} 不接受带有耦合输入门、窥孔连接、投影或层归一化的 LSTM。</translation>
    </message>
    <message>
      <source>{target} takes only tensors as inputs of the model.</source>
      <translation>{target} 只接受张量作为模型的输入。</translation>
    </message>
    <message>
      <source>{target} takes the node, and then fails when it runs: it gives no indices.</source>
      <translation>{target} 会接受该节点，但运行时失败：它不输出索引。</translation>
    </message>
    <message>
      <source>{target} takes the node, and then fails when it runs: it has no `g_idx`.</source>
      <translation>{target} 会接受该节点，但运行时失败：它不支持 `g_idx`。</translation>
    </message>
    <message>
      <source>{target} takes the node, and then fails when it runs: it has no `key_padding_mask`.</source>
      <translation>{target} 会接受该节点，但运行时失败：它不支持 `key_padding_mask`。</translation>
    </message>
    <message>
      <source>{target} takes the node, and then fails when it runs: it has no antialiasing.</source>
      <translation>{target} 会接受该节点，但运行时失败：它不支持抗锯齿。</translation>
    </message>
    <message>
      <source>{target} takes the node, and then fails when it runs: it has no column-major order.</source>
      <translation>{target} 会接受该节点，但运行时失败：它不支持列优先顺序。</translation>
    </message>
    <message>
      <source>{target} takes the node, and then fails when it runs: it has no groups in three dimensions.</source>
      <translation>{target} 会接受该节点，但运行时失败：它不支持三维的分组卷积。</translation>
    </message>
    <message>
      <source>{target} takes the node, and then fails when it runs: it has no training mode.</source>
      <translation>{target} 会接受该节点，但运行时失败：它没有训练模式。</translation>
    </message>
    <message>
      <source>{target} takes the node, and then fails when it runs: it has only one or two spatial axes.</source>
      <translation>{target} 会接受该节点，但运行时失败：它只支持一个或两个空间轴。</translation>
    </message>
    <message>
      <source>{target} takes the node, and then fails when it runs: it has the cubic mode only in two dimensions.</source>
      <translation>{target} 会接受该节点，但运行时失败：它只支持二维的 cubic 模式。</translation>
    </message>
    <message>
      <source>{target} takes the node, and then fails when it runs: it reads no packed query, key and value.</source>
      <translation>{target} 会接受该节点，但运行时失败：它不读取打包的 query、key 和 value。</translation>
    </message>
    <message>
      <source>{target} takes the node, and then fails when it runs: it resizes only ranks 2 to 5.</source>
      <translation>{target} 会接受该节点，但运行时失败：它只能缩放秩为 2 到 5 的张量。</translation>
    </message>
    <message>
      <source>“Convert a quantized model to float” under “Input Shapes”</source>
      <translation>“输入形状”中的“将量化模型转换为浮点”</translation>
    </message>
    <message>
      <source>“End the Model Here”</source>
      <translation>“在此处结束模型”</translation>
    </message>
    <message>
      <source>“Fix”</source>
      <translation>“修复”</translation>
    </message>
    <message>
      <source>“Input Shapes”</source>
      <translation>“输入形状”</translation>
    </message>
    <message>
      <source>“Open a Target Profile”</source>
      <translation>“打开目标配置文件”</translation>
    </message>
    <message>
      <source>“Quantize”</source>
      <translation>“量化”</translation>
    </message>
    <message>
      <source>“Start the Model Here”</source>
      <translation>“从此处开始模型”</translation>
    </message>
  </context>
  <context>
    <name>opscope::ValuePanel</name>
    <message>
      <source>Computed values</source>
      <translation>计算得到的值</translation>
    </message>
    <message>
      <source>Computed values, over %1 samples</source>
      <translation>计算得到的值（%1 个样本）</translation>
    </message>
    <message>
      <source>Running…</source>
      <translation>正在运行…</translation>
    </message>
    <message>
      <source>Sample</source>
      <translation>样本</translation>
    </message>
  </context>
  <context>
    <name>opscope::Workspace</name>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Close %1</source>
      <translation>关闭 %1</translation>
    </message>
    <message>
      <source>List the tabs</source>
      <translation>列出标签页</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Open files</source>
      <translation>已打开的文件</translation>
    </message>
    <message>
      <source>Saved %1.</source>
      <translation>已保存 %1。</translation>
    </message>
    <message>
      <source>Show in Folder</source>
      <translation>在文件夹中显示</translation>
    </message>
    <message>
      <source>Writing %1…</source>
      <translation>正在写入 %1…</translation>
    </message>
  </context>
</TS>
