<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-onnx">
    <comment>ONNX model</comment>
    <comment xml:lang="zh_CN">ONNX 模型</comment>
    <icon name="opscope"/>
    <glob pattern="*.onnx"/>
  </mime-type>
  <mime-type type="application/x-ort">
    <comment>ONNX Runtime model</comment>
    <comment xml:lang="zh_CN">ONNX Runtime 模型</comment>
    <icon name="opscope"/>
    <glob pattern="*.ort"/>
    <magic><match type="string" offset="4" value="ORTM"/></magic>
  </mime-type>
  <mime-type type="application/x-daq">
    <comment>DNNLibrary model</comment>
    <comment xml:lang="zh_CN">DNNLibrary 模型</comment>
    <icon name="opscope"/>
    <glob pattern="*.daq"/>
  </mime-type>
  <mime-type type="application/x-tflite">
    <comment>LiteRT model</comment>
    <comment xml:lang="zh_CN">LiteRT 模型</comment>
    <icon name="opscope"/>
    <glob pattern="*.tflite"/>
    <magic><match type="string" offset="4" value="TFL3"/></magic>
  </mime-type>
</mime-info>
