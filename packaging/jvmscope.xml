<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-jvmscope-recording">
    <comment>jvmscope recording</comment>
    <comment xml:lang="zh_CN">jvmscope 运行记录</comment>
    <icon name="jvmscope"/>
    <glob pattern="*.jvms"/>
    <magic>
      <match type="string" offset="0" value="\x89JVMS\r\n\x1a"/>
    </magic>
  </mime-type>
</mime-info>
