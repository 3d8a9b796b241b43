<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>Commands</name>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>&amp;Mouse and keys</source>
        <translation>鼠标和键盘操作(&amp;M)</translation>
    </message>
    <message>
        <source>&amp;About Shears</source>
        <translation>关于 Shears(&amp;A)</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Open…</source>
        <translation>打开(&amp;O)…</translation>
    </message>
    <message>
        <source>Open &amp;folder…</source>
        <translation>打开文件夹(&amp;F)…</translation>
    </message>
    <message>
        <source>Open &amp;recent</source>
        <translation>最近打开(&amp;R)</translation>
    </message>
    <message>
        <source>Open the e&amp;xample</source>
        <translation>打开示例(&amp;X)</translation>
    </message>
    <message>
        <source>Re&amp;load</source>
        <translation>重新加载(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Save cut…</source>
        <translation>保存子图(&amp;S)…</translation>
    </message>
    <message>
        <source>&amp;Export picture…</source>
        <translation>导出图片(&amp;E)…</translation>
    </message>
    <message>
        <source>&amp;Close window</source>
        <translation>关闭窗口(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>编辑(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;Undo</source>
        <translation>撤销(&amp;U)</translation>
    </message>
    <message>
        <source>&amp;Redo</source>
        <translation>重做(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Drop the preview</source>
        <translation>取消预览(&amp;D)</translation>
    </message>
    <message>
        <source>C&amp;lear the cut</source>
        <translation>清除截取(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Copy as command</source>
        <translation>复制为命令(&amp;C)</translation>
    </message>
    <message>
        <source>Context &amp;menu</source>
        <translation>右键菜单(&amp;M)</translation>
    </message>
    <message>
        <source>&amp;Search</source>
        <translation>搜索(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Next match</source>
        <translation>下一个匹配项(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Previous match</source>
        <translation>上一个匹配项(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Highlight</source>
        <translation>高亮(&amp;H)</translation>
    </message>
    <message>
        <source>Fade what the cut removes, and leave everything in its place (Ctrl+1)</source>
        <translation>淡化被裁掉的部分，布局保持不变 (Ctrl+1)</translation>
    </message>
    <message>
        <source>&amp;Remove</source>
        <translation>移除(&amp;R)</translation>
    </message>
    <message>
        <source>Show only what the cut keeps (Ctrl+2)</source>
        <translation>只显示子图保留的部分 (Ctrl+2)</translation>
    </message>
    <message>
        <source>&amp;Preview on click</source>
        <translation>单击时预览(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Left to right</source>
        <translation>从左到右布局(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Minimap</source>
        <translation>缩略图(&amp;M)</translation>
    </message>
    <message>
        <source>Zoom &amp;in</source>
        <translation>放大(&amp;I)</translation>
    </message>
    <message>
        <source>Zoom &amp;out</source>
        <translation>缩小(&amp;O)</translation>
    </message>
    <message>
        <source>Zoom to fi&amp;t</source>
        <translation>适应窗口(&amp;T)</translation>
    </message>
    <message>
        <source>&amp;Zoom to 100%</source>
        <translation>缩放到 100%(&amp;Z)</translation>
    </message>
    <message>
        <source>&amp;Back</source>
        <translation>后退(&amp;B)</translation>
    </message>
    <message>
        <source>For&amp;ward</source>
        <translation>前进(&amp;W)</translation>
    </message>
    <message>
        <source>Pa&amp;nels</source>
        <translation>面板(&amp;N)</translation>
    </message>
    <message>
        <source>Ne&amp;xt panel</source>
        <translation>下一个面板(&amp;X)</translation>
    </message>
    <message>
        <source>Pre&amp;vious panel</source>
        <translation>上一个面板(&amp;V)</translation>
    </message>
    <message>
        <source>Th&amp;eme</source>
        <translation>主题(&amp;E)</translation>
    </message>
    <message>
        <source>As the &amp;desktop</source>
        <translation>跟随系统(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Light</source>
        <translation>浅色(&amp;L)</translation>
    </message>
    <message>
        <source>Dar&amp;k</source>
        <translation>深色(&amp;K)</translation>
    </message>
    <message>
        <source>L&amp;anguage</source>
        <translation>语言 / Language(&amp;A)</translation>
    </message>
    <message>
        <source>&amp;Run</source>
        <translation>运行(&amp;R)</translation>
    </message>
    <message>
        <source>Run the model, to see the values of its variables (Ctrl+R)</source>
        <translation>运行模型，查看各变量的数值 (Ctrl+R)</translation>
    </message>
    <message>
        <source>Run on a &amp;picture or arrays…</source>
        <translation>用图片或数组运行(&amp;P)…</translation>
    </message>
    <message>
        <source>Go to the first &amp;NaN</source>
        <translation>跳转到第一个 NaN(&amp;N)</translation>
    </message>
    <message>
        <source>Colour ops by &amp;kind</source>
        <translation>按算子类别着色(&amp;K)</translation>
    </message>
    <message>
        <source>Colour ops by &amp;time</source>
        <translation>按算子耗时着色(&amp;T)</translation>
    </message>
    <message>
        <source>Colour ops by output &amp;size</source>
        <translation>按输出大小着色(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Check cut</source>
        <translation>验证子图(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Deploy</source>
        <translation>部署(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Back end</source>
        <translation>后端(&amp;B)</translation>
    </message>
    <message>
        <source>Show which ops a converter or a runtime supports</source>
        <translation>查看转换工具或推理引擎支持哪些算子</translation>
    </message>
    <message>
        <source>Cut to &amp;fit</source>
        <translation>裁剪到后端支持的范围(&amp;F)</translation>
    </message>
    <message>
        <source>Copy re&amp;port</source>
        <translation>复制报告(&amp;P)</translation>
    </message>
    <message>
        <source>Save this b&amp;lock as a model…</source>
        <translation>将此 Block 保存为模型(&amp;L)…</translation>
    </message>
    <message>
        <source>&amp;Input shapes…</source>
        <translation>输入形状(&amp;I)…</translation>
    </message>
    <message>
        <source>Re&amp;name…</source>
        <translation>重命名(&amp;N)…</translation>
    </message>
    <message>
        <source>&amp;Convert to legacy</source>
        <translation>转换为旧格式(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Save recipe…</source>
        <translation>保存方案(&amp;S)…</translation>
    </message>
    <message>
        <source>&amp;Apply recipe…</source>
        <translation>应用方案(&amp;A)…</translation>
    </message>
    <message>
        <source>&amp;Compare</source>
        <translation>对比(&amp;C)</translation>
    </message>
    <message>
        <source>Compare with a &amp;model…</source>
        <translation>与另一个模型对比(&amp;M)…</translation>
    </message>
    <message>
        <source>Compare with a &amp;dump…</source>
        <translation>与导出的张量对比(&amp;D)…</translation>
    </message>
    <message>
        <source>&amp;Next difference</source>
        <translation>下一处差异(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Previous difference</source>
        <translation>上一处差异(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Stop comparing</source>
        <translation>停止对比(&amp;S)</translation>
    </message>
    <message>
        <source>Toolbar</source>
        <translation>工具栏</translation>
    </message>
    <message>
        <source>Show the parts of the model (Alt+1)</source>
        <translation>显示模型的各个部分 (Alt+1)</translation>
    </message>
    <message>
        <source>Show each layer as one card, with its bias, normalisation and activation (Alt+2)</source>
        <translation>每层连同其偏置、归一化和激活显示为一张卡片 (Alt+2)</translation>
    </message>
    <message>
        <source>Show every op (Alt+3)</source>
        <translation>显示每个算子 (Alt+3)</translation>
    </message>
    <message>
        <source>Cut:</source>
        <translation>子图：</translation>
    </message>
    <message>
        <source>Ar&amp;chitecture</source>
        <translation>架构(&amp;C)</translation>
    </message>
    <message>
        <source>La&amp;yers</source>
        <translation>层(&amp;Y)</translation>
    </message>
    <message>
        <source>Op&amp;s</source>
        <translation>算子(&amp;S)</translation>
    </message>
    <message>
        <source>Open models at a level that &amp;fits</source>
        <translation>以能完整显示的层级打开模型(&amp;F)</translation>
    </message>
    <message>
        <source>Zoom to the selecte&amp;d item</source>
        <translation>缩放至所选项(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Legend</source>
        <translation>图例(&amp;L)</translation>
    </message>
    <message>
        <source>Save as O&amp;NNX…</source>
        <translation>保存为 ONNX(&amp;N)…</translation>
    </message>
    <message>
        <source>Simplif&amp;y</source>
        <translation>简化(&amp;Y)</translation>
    </message>
    <message>
        <source>Drop &amp;quantisation</source>
        <translation>去除量化(&amp;Q)</translation>
    </message>
    <message>
        <source>&amp;Metadata…</source>
        <translation>元数据(&amp;M)…</translation>
    </message>
    <message>
        <source>Compare with a &amp;folder of arrays…</source>
        <translation>与数组文件夹对比(&amp;F)…</translation>
    </message>
</context>
<context>
    <name>Docks</name>
    <message>
        <source>Blocks</source>
        <translation>Block 结构</translation>
    </message>
    <message>
        <source>Contents</source>
        <translation>模型内容</translation>
    </message>
    <message>
        <source>Cut</source>
        <translation>子图</translation>
    </message>
    <message>
        <source>Inspector</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>数值</translation>
    </message>
    <message>
        <source>Back end</source>
        <translation>后端</translation>
    </message>
    <message>
        <source>Compare</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>Close the %1 panel</source>
        <translation>关闭“%1”面板</translation>
    </message>
    <message>
        <source>&amp;Reset</source>
        <translation>恢复默认布局(&amp;R)</translation>
    </message>
</context>
<context>
    <name>EditLines</name>
    <message>
        <source>Adapted to %1</source>
        <translation>已适配 %1</translation>
    </message>
    <message>
        <source>Take an edit back</source>
        <translation>撤回一项修改</translation>
    </message>
    <message>
        <source>Take back</source>
        <translation>撤回</translation>
    </message>
    <message>
        <source>shape</source>
        <translation>形状</translation>
    </message>
    <message>
        <source>name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Inputs reordered</source>
        <translation>已调整输入顺序</translation>
    </message>
    <message>
        <source>Outputs reordered</source>
        <translation>已调整输出顺序</translation>
    </message>
    <message>
        <source>Shapes folded in %1</source>
        <translation>已折叠 %1的形状计算</translation>
    </message>
    <message>
        <source>To be saved as legacy</source>
        <translation>将保存为旧格式</translation>
    </message>
    <message>
        <source>Cannot be saved: %1.</source>
        <translation>无法保存：%1。</translation>
    </message>
    <message>
        <source>Cut before the conflict</source>
        <translation>在冲突处之前截断</translation>
    </message>
    <message>
        <source>Cannot be saved, since these have no legacy form:</source>
        <translation>无法保存，以下算子无法转换为旧格式：</translation>
    </message>
    <message>
        <source>Cut before them</source>
        <translation>在这些算子之前截断</translation>
    </message>
    <message>
        <source>To be saved as ONNX</source>
        <translation>将保存为 ONNX</translation>
    </message>
    <message>
        <source>To be saved as ONNX, opset %1</source>
        <translation>将保存为 ONNX，算子集 %1</translation>
    </message>
    <message>
        <source>Cannot be saved, since these have no ONNX form:</source>
        <translation>无法保存，因为以下算子没有 ONNX 形式：</translation>
    </message>
    <message>
        <source>Set %1 to %2</source>
        <translation>将 %1 设为 %2</translation>
    </message>
    <message>
        <source>weight</source>
        <translation>权重</translation>
    </message>
    <message>
        <source>frozen</source>
        <translation>已冻结</translation>
    </message>
    <message>
        <source>bypassed</source>
        <translation>已绕过</translation>
    </message>
    <message>
        <source>metadata</source>
        <translation>元数据</translation>
    </message>
    <message>
        <source>Without quantisation</source>
        <translation>已去除量化</translation>
    </message>
    <message>
        <source>Simplified</source>
        <translation>已简化</translation>
    </message>
</context>
<context>
    <name>Help</name>
    <message>
        <source>Cutting</source>
        <translation>截取子图</translation>
    </message>
    <message>
        <source>Click a variable, or Space</source>
        <translation>单击变量，或按空格键</translation>
    </message>
    <message>
        <source>Preview a cut there</source>
        <translation>预览在该处截取的子图</translation>
    </message>
    <message>
        <source>Esc, or click the background</source>
        <translation>Esc，或单击空白处</translation>
    </message>
    <message>
        <source>Drop the preview</source>
        <translation>取消预览</translation>
    </message>
    <message>
        <source>T, F</source>
        <translation>T、F</translation>
    </message>
    <message>
        <source>Pin the selection as a target or a feed, or unpin it</source>
        <translation>将所选内容设为子图的输出或输入，再按一次取消</translation>
    </message>
    <message>
        <source>Right-click, Shift+F10</source>
        <translation>右键单击、Shift+F10</translation>
    </message>
    <message>
        <source>Cut before, cut after, start here, split here, and more</source>
        <translation>在此之前或之后截断、从此处开始、在此处拆分等</translation>
    </message>
    <message>
        <source>Ctrl+A in a list</source>
        <translation>在列表中按 Ctrl+A</translation>
    </message>
    <message>
        <source>Select all, for T or F</source>
        <translation>全选，然后可按 T 或 F</translation>
    </message>
    <message>
        <source>Drag in the Cut panel</source>
        <translation>在“子图”面板中拖动</translation>
    </message>
    <message>
        <source>Reorder feeds or targets (also Ctrl+Up, Ctrl+Down)</source>
        <translation>调整输入或输出的顺序（也可按 Ctrl+↑、Ctrl+↓）</translation>
    </message>
    <message>
        <source>Editing</source>
        <translation>修改</translation>
    </message>
    <message>
        <source>F2</source>
        <translation>F2</translation>
    </message>
    <message>
        <source>Rename the selected variable</source>
        <translation>重命名所选变量</translation>
    </message>
    <message>
        <source>Ctrl+I</source>
        <translation>Ctrl+I</translation>
    </message>
    <message>
        <source>Fix or free the shapes of the inputs</source>
        <translation>将输入形状设为固定或动态</translation>
    </message>
    <message>
        <source>Click an attribute</source>
        <translation>单击属性</translation>
    </message>
    <message>
        <source>Change it</source>
        <translation>修改该属性</translation>
    </message>
    <message>
        <source>Running</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Ctrl+R, or drop a picture or arrays</source>
        <translation>Ctrl+R，或拖入图片、数组</translation>
    </message>
    <message>
        <source>Run, then click a variable for its values</source>
        <translation>运行模型，然后单击变量查看数值</translation>
    </message>
    <message>
        <source>Ctrl+D, then F7</source>
        <translation>Ctrl+D，然后按 F7</translation>
    </message>
    <message>
        <source>Compare with another model, and go through the differences</source>
        <translation>与另一个模型对比，并逐个查看差异</translation>
    </message>
    <message>
        <source>Ctrl+K</source>
        <translation>Ctrl+K</translation>
    </message>
    <message>
        <source>Check that the cut computes the original&apos;s values</source>
        <translation>验证子图的计算结果与原模型一致</translation>
    </message>
    <message>
        <source>Moving</source>
        <translation>浏览</translation>
    </message>
    <message>
        <source>Drag, wheel</source>
        <translation>拖动、滚轮</translation>
    </message>
    <message>
        <source>Pan</source>
        <translation>平移</translation>
    </message>
    <message>
        <source>Ctrl+wheel, pinch</source>
        <translation>Ctrl+滚轮、双指捏合</translation>
    </message>
    <message>
        <source>Zoom at the pointer</source>
        <translation>以指针为中心缩放</translation>
    </message>
    <message>
        <source>Arrow keys</source>
        <translation>方向键</translation>
    </message>
    <message>
        <source>Walk the graph</source>
        <translation>在算子和变量之间移动</translation>
    </message>
    <message>
        <source>Ctrl+arrow keys, Page Up, Page Down</source>
        <translation>Ctrl+方向键、Page Up、Page Down</translation>
    </message>
    <message>
        <source>Home, End</source>
        <translation>Home、End</translation>
    </message>
    <message>
        <source>Go to the inputs or the outputs</source>
        <translation>跳转到输入或输出</translation>
    </message>
    <message>
        <source>Double-click, Return</source>
        <translation>双击、Enter</translation>
    </message>
    <message>
        <source>Backspace</source>
        <translation>Backspace</translation>
    </message>
    <message>
        <source>N</source>
        <translation>N</translation>
    </message>
    <message>
        <source>Show only an op&apos;s neighbours</source>
        <translation>只显示所选算子及其相邻算子</translation>
    </message>
    <message>
        <source>Alt+Left, Alt+Right</source>
        <translation>Alt+←、Alt+→</translation>
    </message>
    <message>
        <source>Back and forward</source>
        <translation>后退、前进</translation>
    </message>
    <message>
        <source>Panels</source>
        <translation>面板</translation>
    </message>
    <message>
        <source>F6, Shift+F6</source>
        <translation>F6、Shift+F6</translation>
    </message>
    <message>
        <source>Go to the next or the previous panel</source>
        <translation>切换到下一个或上一个面板</translation>
    </message>
    <message>
        <source>Choose a line, or one of its buttons</source>
        <translation>选择一行，或该行中的按钮</translation>
    </message>
    <message>
        <source>Return</source>
        <translation>Enter</translation>
    </message>
    <message>
        <source>Click it</source>
        <translation>相当于单击</translation>
    </message>
    <message>
        <source>Mouse and keys</source>
        <translation>鼠标和键盘操作</translation>
    </message>
    <message>
        <source>About Shears</source>
        <translation>关于 Shears</translation>
    </message>
    <message>
        <source>Shears %1

See, cut and run PaddlePaddle models. It needs no Python and never uses the network.</source>
        <translation>Shears %1

查看、截取和运行飞桨（PaddlePaddle）模型。无需 Python，也从不联网。</translation>
    </message>
    <message>
        <source>Alt+1, Alt+2, Alt+3</source>
        <translation>Alt+1、Alt+2、Alt+3</translation>
    </message>
    <message>
        <source>Show the architecture, the layers or the ops</source>
        <translation>显示架构、层或算子</translation>
    </message>
    <message>
        <source>Open a part, a layer, a loop or a branch</source>
        <translation>展开一个部分或一层，或进入循环、分支</translation>
    </message>
    <message>
        <source>Close the part around the selection, or leave the block</source>
        <translation>收起所选项所在的部分，或离开当前块</translation>
    </message>
    <message>
        <source>The picture</source>
        <translation>图</translation>
    </message>
    <message>
        <source>Card</source>
        <translation>卡片</translation>
    </message>
    <message>
        <source>A part, a layer or an op. A stack opens on a double click</source>
        <translation>一个部分、一层或一个算子。双击层叠的卡片可将其展开</translation>
    </message>
    <message>
        <source>Pill</source>
        <translation>圆角标签</translation>
    </message>
    <message>
        <source>A variable with its shape. ? is a size that the file leaves open</source>
        <translation>变量及其形状。? 表示文件未确定的尺寸</translation>
    </message>
    <message>
        <source>Faded and dashed</source>
        <translation>淡色虚线</translation>
    </message>
    <message>
        <source>Removed by the cut</source>
        <translation>被截取移除</translation>
    </message>
    <message>
        <source>Bar under a part</source>
        <translation>卡片底部的横条</translation>
    </message>
    <message>
        <source>Its share of the work</source>
        <translation>该部分所占的计算量</translation>
    </message>
    <message>
        <source>params, MACs</source>
        <translation>参数、乘加</translation>
    </message>
    <message>
        <source>The numbers in its weights, and its multiply-adds</source>
        <translation>权重中数值的个数，以及乘加次数</translation>
    </message>
    <message>
        <source>Its maps are an eighth as wide as the input</source>
        <translation>其特征图的宽度是输入的八分之一</translation>
    </message>
    <message>
        <source>The ends of edges that are too long to draw</source>
        <translation>过长而未画出的连线的两端</translation>
    </message>
    <message>
        <source>Marks</source>
        <translation>标记</translation>
    </message>
    <message>
        <source>An output of the cut, also called a target</source>
        <translation>固定为子图输出的变量</translation>
    </message>
    <message>
        <source>A target that is only previewed</source>
        <translation>仅在预览的子图输出</translation>
    </message>
    <message>
        <source>A variable that becomes an input, also called a feed</source>
        <translation>固定为子图输入的变量</translation>
    </message>
    <message>
        <source>An input that is still needed, and could go</source>
        <translation>仍然需要、但可以去掉的输入</translation>
    </message>
    <message>
        <source>The back end fails on it</source>
        <translation>后端无法处理</translation>
    </message>
    <message>
        <source>The back end takes it with a caveat</source>
        <translation>后端可以处理，但有注意事项</translation>
    </message>
    <message>
        <source>It differs in the other model</source>
        <translation>在另一个模型中有所不同</translation>
    </message>
    <message>
        <source>Kinds of op</source>
        <translation>算子类别</translation>
    </message>
    <message>
        <source>Convolutions, products and embeddings</source>
        <translation>卷积、矩阵乘法与嵌入</translation>
    </message>
    <message>
        <source>Activations</source>
        <translation>激活</translation>
    </message>
    <message>
        <source>Pooling and resizing</source>
        <translation>池化与缩放</translation>
    </message>
    <message>
        <source>Normalisation</source>
        <translation>归一化</translation>
    </message>
    <message>
        <source>Arithmetic</source>
        <translation>算术运算</translation>
    </message>
    <message>
        <source>Comparing and selecting</source>
        <translation>比较与选择</translation>
    </message>
    <message>
        <source>Reshaping</source>
        <translation>形状变换</translation>
    </message>
    <message>
        <source>Joining and indexing</source>
        <translation>拼接与索引</translation>
    </message>
    <message>
        <source>Detection</source>
        <translation>检测</translation>
    </message>
    <message>
        <source>Recurrent layers and sequences</source>
        <translation>循环层与序列</translation>
    </message>
    <message>
        <source>Quantisation</source>
        <translation>量化</translation>
    </message>
    <message>
        <source>Loops, branches and lists</source>
        <translation>循环、分支与列表</translation>
    </message>
    <message>
        <source>Constants</source>
        <translation>常量</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>Gradients</source>
        <translation>梯度</translation>
    </message>
    <message>
        <source>Optimizer</source>
        <translation>优化器</translation>
    </message>
    <message>
        <source>Others</source>
        <translation>其他</translation>
    </message>
    <message>
        <source>Legend</source>
        <translation>图例</translation>
    </message>
    <message>
        <source>A variable that is frozen to a constant</source>
        <translation>已冻结为常量的变量</translation>
    </message>
</context>
<context>
    <name>InputChoice</name>
    <message>
        <source>Pictures and arrays (*.png *.jpg *.jpeg *.webp *.bmp *.tif *.tiff *.npy *.npz *.bin);;All files (*)</source>
        <translation>图片和数组 (*.png *.jpg *.jpeg *.webp *.bmp *.tif *.tiff *.npy *.npz *.bin);;所有文件 (*)</translation>
    </message>
</context>
<context>
    <name>ItemActions</name>
    <message>
        <source>Make this an input of the cut, and drop what only served to compute it (F)</source>
        <translation>将它设为子图的输入，并去掉仅用于计算它的部分 (F)</translation>
    </message>
    <message>
        <source>Make this an output of the cut, and drop what the outputs do not need (T)</source>
        <translation>将它设为子图的输出，并去掉输出不依赖的部分 (T)</translation>
    </message>
    <message>
        <source>Copy names</source>
        <translation>复制名称</translation>
    </message>
    <message>
        <source>Copy name</source>
        <translation>复制名称</translation>
    </message>
    <message>
        <source>Unpin feed</source>
        <translation>取消输入</translation>
    </message>
    <message>
        <source>Unpin target</source>
        <translation>取消输出</translation>
    </message>
    <message>
        <source>Pin as feed</source>
        <translation>设为子图输入</translation>
    </message>
    <message>
        <source>Pin as target</source>
        <translation>设为子图输出</translation>
    </message>
    <message>
        <source>Feed</source>
        <translation>设为输入</translation>
    </message>
    <message>
        <source>Target</source>
        <translation>设为输出</translation>
    </message>
    <message>
        <source>Go to where it comes from</source>
        <translation>跳转到它的来源</translation>
    </message>
    <message>
        <source>Go to source</source>
        <translation>跳转到来源</translation>
    </message>
    <message>
        <source>Move %1 here</source>
        <translation>将 %1 移到此处</translation>
    </message>
    <message>
        <source>Cut here instead of further down</source>
        <translation>改在此处截断，而不是在下游</translation>
    </message>
    <message>
        <source>Add as extra output</source>
        <translation>添加为额外输出</translation>
    </message>
    <message>
        <source>Keep the outputs as they are, and add this one</source>
        <translation>保留现有输出，再加上这一个</translation>
    </message>
    <message>
        <source>Rename…</source>
        <translation>重命名…</translation>
    </message>
    <message>
        <source>Give this variable another name (F2)</source>
        <translation>为此变量改名 (F2)</translation>
    </message>
    <message>
        <source>Set its shape…</source>
        <translation>设置形状…</translation>
    </message>
    <message>
        <source>Fix or free the sizes of this input</source>
        <translation>将此输入的各维设为固定或动态</translation>
    </message>
    <message>
        <source>Shape…</source>
        <translation>形状…</translation>
    </message>
    <message>
        <source>Cut before</source>
        <translation>在此之前截断</translation>
    </message>
    <message>
        <source>Make what this op reads the outputs</source>
        <translation>将此算子读取的变量设为输出</translation>
    </message>
    <message>
        <source>Cut after</source>
        <translation>在此之后截断</translation>
    </message>
    <message>
        <source>Make this op&apos;s results the outputs</source>
        <translation>将此算子的结果设为输出</translation>
    </message>
    <message>
        <source>Start here</source>
        <translation>从此处开始</translation>
    </message>
    <message>
        <source>Make what this op reads the inputs</source>
        <translation>将此算子读取的变量设为输入</translation>
    </message>
    <message>
        <source>Split here</source>
        <translation>在此处拆分</translation>
    </message>
    <message>
        <source>Make everything that crosses the place after this op an output</source>
        <translation>将跨过此算子之后位置的变量全部设为输出</translation>
    </message>
    <message>
        <source>Feed all %1 results of %2</source>
        <translation>将 %2 的全部 %1 个结果设为输入</translation>
    </message>
    <message>
        <source>Target all %1 results of %2</source>
        <translation>将 %2 的全部 %1 个结果设为输出</translation>
    </message>
    <message>
        <source>Show the whole block</source>
        <translation>显示整个 Block</translation>
    </message>
    <message>
        <source>Show neighbours only</source>
        <translation>只显示相邻算子</translation>
    </message>
    <message>
        <source>Open block %1</source>
        <translation>打开 Block %1</translation>
    </message>
    <message>
        <source>Save block %1 as a model…</source>
        <translation>将 Block %1 保存为模型…</translation>
    </message>
    <message>
        <source>Target its result</source>
        <translation>将其结果设为输出</translation>
    </message>
    <message>
        <source>Target its %1 results</source>
        <translation>将其 %1 个结果设为输出</translation>
    </message>
    <message>
        <source>Feed its result</source>
        <translation>将其结果设为输入</translation>
    </message>
    <message>
        <source>Feed its %1 results</source>
        <translation>将其 %1 个结果设为输入</translation>
    </message>
    <message>
        <source>Pin all %1 as targets</source>
        <translation>将这 %1 个全部设为输出</translation>
    </message>
    <message>
        <source>Pin all %1 as feeds</source>
        <translation>将这 %1 个全部设为输入</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>展开</translation>
    </message>
    <message>
        <source>Show its ops one by one</source>
        <translation>逐个显示其中的算子</translation>
    </message>
    <message>
        <source>Close %1</source>
        <translation>收起 %1</translation>
    </message>
    <message>
        <source>Set its values…</source>
        <translation>设置数值…</translation>
    </message>
    <message>
        <source>Freeze…</source>
        <translation>冻结…</translation>
    </message>
    <message>
        <source>Give this constant other contents</source>
        <translation>修改此常量的内容</translation>
    </message>
    <message>
        <source>Make this a constant, and drop what only served to compute it</source>
        <translation>将其变为常量，并去掉只用于计算它的部分</translation>
    </message>
    <message>
        <source>Stop bypassing it</source>
        <translation>取消绕过</translation>
    </message>
    <message>
        <source>Bypass</source>
        <translation>绕过</translation>
    </message>
    <message>
        <source>Give the readers of its result its operand instead</source>
        <translation>让读取其结果的算子改为读取其操作数</translation>
    </message>
</context>
<context>
    <name>Loading</name>
    <message>
        <source>%1 Nothing was reloaded, so that the cut and the edits are not lost.</source>
        <translation>%1为避免丢失截取范围和修改，未重新加载。</translation>
    </message>
</context>
<context>
    <name>RecipeFiles</name>
    <message>
        <source>Recipes (*.shears);;All files (*)</source>
        <translation>方案 (*.shears);;所有文件 (*)</translation>
    </message>
    <message>
        <source>Save the cut and the edits as a recipe</source>
        <translation>将截取范围和修改保存为方案</translation>
    </message>
    <message>
        <source>Apply a recipe</source>
        <translation>应用方案</translation>
    </message>
    <message>
        <source>Saved the recipe %1</source>
        <translation>已保存方案 %1</translation>
    </message>
    <message>
        <source>Apply %1</source>
        <translation>应用 %1</translation>
    </message>
    <message>
        <source>Applied %1.</source>
        <translation>已应用 %1。</translation>
    </message>
</context>
<context>
    <name>Speech</name>
    <message>
        <source>still needed</source>
        <translation>仍然需要</translation>
    </message>
    <message>
        <source>feed</source>
        <translation>子图输入</translation>
    </message>
    <message>
        <source>target</source>
        <translation>子图输出</translation>
    </message>
    <message>
        <source>feed and target</source>
        <translation>子图输入兼输出</translation>
    </message>
    <message>
        <source>previewed</source>
        <translation>预览中</translation>
    </message>
    <message>
        <source>changed</source>
        <translation>有改动</translation>
    </message>
    <message>
        <source>added</source>
        <translation>新增</translation>
    </message>
    <message>
        <source>removed</source>
        <translation>已删除</translation>
    </message>
    <message>
        <source>warning</source>
        <translation>警告</translation>
    </message>
    <message>
        <source>unsupported</source>
        <translation>不支持</translation>
    </message>
    <message>
        <source>error</source>
        <translation>错误</translation>
    </message>
    <message>
        <source>button %1</source>
        <translation>按钮：%1</translation>
    </message>
    <message>
        <source>frozen</source>
        <translation>已冻结</translation>
    </message>
</context>
<context>
    <name>core</name>
    <message>
        <source> Targeting {} too would spare the tail that.</source>
        <translation>将 {} 也设为输出，后半部分就不必重复计算。</translation>
    </message>
    <message>
        <source> and </source>
        <translation> 和 </translation>
    </message>
    <message>
        <source> and {} more</source>
        <translation> 及另外 {} 个</translation>
    </message>
    <message>
        <source> of {}</source>
        <translation>（属于 {}）</translation>
    </message>
    <message>
        <source> text</source>
        <translation>（文本）</translation>
    </message>
    <message>
        <source>, </source>
        <translation>、</translation>
    </message>
    <message>
        <source>, among values up to {:.3g}</source>
        <translation>（数值最大为 {:.3g}）</translation>
    </message>
    <message>
        <source>, if {}</source>
        <translation>（当 {} 时）</translation>
    </message>
    <message>
        <source>, … {} in all</source>
        <translation>, … 共 {} 个</translation>
    </message>
    <message>
        <source>; it has </source>
        <translation>；它的属性有 </translation>
    </message>
    <message>
        <source>; the nearest {} {}</source>
        <translation>；最接近的是 {0:.0}{1}</translation>
    </message>
    <message>
        <source>; the nearest: </source>
        <translation>；最接近的是 </translation>
    </message>
    <message>
        <source>A branch that reads a weight is refused.</source>
        <translation>不支持读取权重的分支。</translation>
    </message>
    <message>
        <source>A loop that uses a tensor array is refused, or gives invalid ONNX.</source>
        <translation>使用张量数组的循环不受支持，或会得到无效的 ONNX。</translation>
    </message>
    <message>
        <source>A part of the cut is lost: {}.</source>
        <translation>部分截取设置已丢失：{}。</translation>
    </message>
    <message>
        <source>An axis or paddings that are computed give a wrong result.</source>
        <translation>axis 或 paddings 由计算得到时，结果有误。</translation>
    </message>
    <message>
        <source>An edge of the band does not join a row to the next.</source>
        <translation>布局分段中有一条边连接的不是相邻两行。</translation>
    </message>
    <message>
        <source>Cannot apply the recipe {} to {}: {}.</source>
        <translation>无法将方案 {} 应用于 {}：{}。</translation>
    </message>
    <message>
        <source>Cannot convert {}: {}.</source>
        <translation>无法转换 {}：{}。</translation>
    </message>
    <message>
        <source>Cannot export to {}: name a .svg, .png, .pdf or .dot file.</source>
        <translation>无法导出到 {}：请指定 .svg、.png、.pdf 或 .dot 文件。</translation>
    </message>
    <message>
        <source>Cannot export to {}: {}.</source>
        <translation>无法导出到 {}：{}。</translation>
    </message>
    <message>
        <source>Cannot make a temporary folder: {}.</source>
        <translation>无法创建临时文件夹：{}。</translation>
    </message>
    <message>
        <source>Cannot open {}: it has {}, and a program may have {} at most.</source>
        <translation>无法打开 {}：其大小为 {}，而模型结构文件不能超过 {}。</translation>
    </message>
    <message>
        <source>Cannot open {}: {}.</source>
        <translation>无法打开 {}：{}。</translation>
    </message>
    <message>
        <source>Cannot read the folder {}: {}.</source>
        <translation>无法读取文件夹 {}：{}。</translation>
    </message>
    <message>
        <source>Cannot read the op table {}: {}.</source>
        <translation>无法读取算子表 {}：{}。</translation>
    </message>
    <message>
        <source>Cannot read the weight {} from {}: {}.</source>
        <translation>无法从 {1} 读取权重 {0}：{2}。</translation>
    </message>
    <message>
        <source>Cannot read {} from {}: {}.</source>
        <translation>无法从 {1} 读取 {0}：{2}。</translation>
    </message>
    <message>
        <source>Cannot read {} to its end.</source>
        <translation>无法完整读取 {}。</translation>
    </message>
    <message>
        <source>Cannot read {}: the file has changed.</source>
        <translation>无法读取 {}：文件已更改。</translation>
    </message>
    <message>
        <source>Cannot read {}: {}.</source>
        <translation>无法读取 {}：{}。</translation>
    </message>
    <message>
        <source>Cannot replace {}: {}.</source>
        <translation>无法覆盖 {}：{}。</translation>
    </message>
    <message>
        <source>Cannot save a cut of {}: {}.</source>
        <translation>无法保存 {} 的子图：{}。</translation>
    </message>
    <message>
        <source>Cannot save both parts to {}; give each a destination of its own.</source>
        <translation>不能将两部分都保存到 {}；请分别指定保存位置。</translation>
    </message>
    <message>
        <source>Cannot save to {}: it is a file; name a folder or a {} file.</source>
        <translation>无法保存到 {}：这是一个文件；请指定文件夹或 {} 文件。</translation>
    </message>
    <message>
        <source>Cannot save to {}: it is saved in the {} format, so name a {} file or a folder.</source>
        <translation>无法保存到 {}：模型将以 {} 格式保存，请指定 {} 文件或文件夹。</translation>
    </message>
    <message>
        <source>Cannot save without a destination.</source>
        <translation>请先指定保存位置。</translation>
    </message>
    <message>
        <source>Cannot use {}: {}.</source>
        <translation>无法使用 {}：{}。</translation>
    </message>
    <message>
        <source>Cannot write to the folder {}: {}.</source>
        <translation>无法写入文件夹 {}：{}。</translation>
    </message>
    <message>
        <source>Cannot write {}: a folder has that name.</source>
        <translation>无法写入 {}：已有同名文件夹。</translation>
    </message>
    <message>
        <source>Cannot write {}: two of the files would have that name.</source>
        <translation>无法写入 {}：有两个文件都将使用该名称。</translation>
    </message>
    <message>
        <source>Cannot write {}: {}.</source>
        <translation>无法写入 {}：{}。</translation>
    </message>
    <message>
        <source>Circular padding gives invalid ONNX.</source>
        <translation>circular 填充会得到无效的 ONNX。</translation>
    </message>
    <message>
        <source>A 0-d constant aborts when the model runs.</source>
        <translation>0 维常量会使模型在运行时中止。</translation>
    </message>
    <message>
        <source>A backward slice that runs to the first element aborts.</source>
        <translation>一直取到首个元素的反向切片会导致中止。</translation>
    </message>
    <message>
        <source>A backward slice that runs to the first element is empty.</source>
        <translation>一直取到首个元素的反向切片得到空结果。</translation>
    </message>
    <message>
        <source>A bool weight cannot be loaded.</source>
        <translation>无法加载 bool 权重。</translation>
    </message>
    <message>
        <source>A cast between these types aborts when the model runs.</source>
        <translation>这两种类型之间的转换会使模型在运行时中止。</translation>
    </message>
    <message>
        <source>A first operand that is smaller than the second gives wrong values.</source>
        <translation>第一个操作数小于第二个时，数值有误。</translation>
    </message>
    <message>
        <source>A grid that is not square gives wrong boxes.</source>
        <translation>网格不是正方形时，得到的框有误。</translation>
    </message>
    <message>
        <source>A loop inside a loop gives invalid ONNX, with a weight defined twice.</source>
        <translation>嵌套循环会生成无效的 ONNX，其中有权重被定义两次。</translation>
    </message>
    <message>
        <source>A loop that reads a weight gives ONNX that ONNX Runtime rejects.</source>
        <translation>读取权重的循环会生成 ONNX Runtime 拒绝的 ONNX。</translation>
    </message>
    <message>
        <source>A negative &apos;sampling_ratio&apos; gives ONNX that ONNX Runtime rejects.</source>
        <translation>&apos;sampling_ratio&apos; 为负时，生成的 ONNX 会被 ONNX Runtime 拒绝。</translation>
    </message>
    <message>
        <source>A negative axis is refused.</source>
        <translation>不接受负的轴。</translation>
    </message>
    <message>
        <source>A part of the model</source>
        <translation>模型的一部分</translation>
    </message>
    <message>
        <source>A scale that gives no whole size gives wrong values.</source>
        <translation>缩放后的尺寸不是整数时，数值有误。</translation>
    </message>
    <message>
        <source>A shift by more than the size gives wrong values.</source>
        <translation>移位量超过尺寸时，数值有误。</translation>
    </message>
    <message>
        <source>A size of -1 ignores the offset, so the result is too large.</source>
        <translation>尺寸为 -1 时会忽略偏移量，因此结果过大。</translation>
    </message>
    <message>
        <source>A slice with a negative step gives wrong values.</source>
        <translation>步长为负的切片数值有误。</translation>
    </message>
    <message>
        <source>A slope above 1 gives wrong values.</source>
        <translation>斜率大于 1 时，数值有误。</translation>
    </message>
    <message>
        <source>A start before the first element gives wrong values.</source>
        <translation>起点位于首个元素之前时，数值有误。</translation>
    </message>
    <message>
        <source>A target of unknown size gives ONNX that fails when it runs.</source>
        <translation>目标尺寸未知时，生成的 ONNX 在运行时会失败。</translation>
    </message>
    <message>
        <source>A transposed matrix times a vector gives wrong values.</source>
        <translation>转置矩阵乘以向量时，数值有误。</translation>
    </message>
    <message>
        <source>A vector times a transposed matrix gives wrong values.</source>
        <translation>向量乘以转置矩阵时，数值有误。</translation>
    </message>
    <message>
        <source>A weight without elements cannot be loaded.</source>
        <translation>无法加载没有元素的权重。</translation>
    </message>
    <message>
        <source>Adapting to {} rewrites {}.</source>
        <translation>适配 {} 会改写 {}。</translation>
    </message>
    <message>
        <source>Adaptive pooling of an input of unknown size is refused, or gives invalid ONNX.</source>
        <translation>对尺寸未知的输入做自适应池化会被拒绝，或生成无效的 ONNX。</translation>
    </message>
    <message>
        <source>Adaptive pooling of one side to size 1 pools the other side too.</source>
        <translation>把一条边自适应池化到 1 时，另一条边也会被池化到 1。</translation>
    </message>
    <message>
        <source>Adaptive pooling to a size that does not divide the input&apos;s gives wrong values.</source>
        <translation>自适应池化的目标尺寸不能整除输入尺寸时，数值有误。</translation>
    </message>
    <message>
        <source>Along any axis but the first it gives wrong values.</source>
        <translation>沿第一个轴以外的轴计算时，数值有误。</translation>
    </message>
    <message>
        <source>Along any axis but the last it gives wrong values.</source>
        <translation>沿最后一个轴以外的轴计算时，数值有误。</translation>
    </message>
    <message>
        <source>An array that is written outside a loop cannot be joined.</source>
        <translation>在循环之外写入的数组无法拼接。</translation>
    </message>
    <message>
        <source>An array that is written outside a loop has a wrong length.</source>
        <translation>在循环之外写入的数组长度有误。</translation>
    </message>
    <message>
        <source>An infinite order gives wrong values.</source>
        <translation>阶数为无穷时，数值有误。</translation>
    </message>
    <message>
        <source>Axes that do not ascend give another shape.</source>
        <translation>各轴不按升序排列时，得到的形状不同。</translation>
    </message>
    <message>
        <source>Boxes that differ by class give wrong values.</source>
        <translation>各类别的框不同时，数值有误。</translation>
    </message>
    <message>
        <source>Choose an earlier opset.</source>
        <translation>请选择较早的 opset。</translation>
    </message>
    <message>
        <source>Computed repeats fail unless there is one for each axis.</source>
        <translation>计算得出的重复次数必须每个轴一个，否则会失败。</translation>
    </message>
    <message>
        <source>Constant padding of the depth gives wrong values.</source>
        <translation>在深度方向做常量填充时，数值有误。</translation>
    </message>
    <message>
        <source>Dilations with SAME padding are refused, or give invalid ONNX.</source>
        <translation>空洞与 SAME 填充并用会被拒绝，或生成无效的 ONNX。</translation>
    </message>
    <message>
        <source>Dilations with SAME padding give wrong values.</source>
        <translation>空洞与 SAME 填充并用时，数值有误。</translation>
    </message>
    <message>
        <source>Export the model with fixed shapes.</source>
        <translation>请以固定形状导出模型。</translation>
    </message>
    <message>
        <source>Fix the inputs&apos; shapes.</source>
        <translation>请固定输入的形状。</translation>
    </message>
    <message>
        <source>From opset 16 on it is always aligned, so the values are wrong.</source>
        <translation>从 opset 16 起它总是对齐，因此数值有误。</translation>
    </message>
    <message>
        <source>It aborts if it is given the lengths of the sequences.</source>
        <translation>给定序列长度时，它会中止。</translation>
    </message>
    <message>
        <source>It aborts if it is to reduce all axes and lists none.</source>
        <translation>要归约所有轴却未列出任何轴时，它会中止。</translation>
    </message>
    <message>
        <source>It aborts if only one of its starts and ends is a single tensor.</source>
        <translation>起点和终点中只有一个是单个张量时，它会中止。</translation>
    </message>
    <message>
        <source>It aborts on a 0-d operand.</source>
        <translation>遇到 0 维操作数时，它会中止。</translation>
    </message>
    <message>
        <source>It aborts on an axis of size 1.</source>
        <translation>轴的尺寸为 1 时，它会中止。</translation>
    </message>
    <message>
        <source>It aborts on this product with a vector.</source>
        <translation>遇到这种与向量的乘积时，它会中止。</translation>
    </message>
    <message>
        <source>It aborts unless it has both a scale and a bias.</source>
        <translation>必须同时具有缩放和偏置，否则它会中止。</translation>
    </message>
    <message>
        <source>It aborts unless its mode is LSTM or GRU.</source>
        <translation>模式必须是 LSTM 或 GRU，否则它会中止。</translation>
    </message>
    <message>
        <source>It aborts unless the grid is as large as the input.</source>
        <translation>网格必须与输入一样大，否则它会中止。</translation>
    </message>
    <message>
        <source>It aborts with &apos;iou_aware&apos;.</source>
        <translation>启用 &apos;iou_aware&apos; 时，它会中止。</translation>
    </message>
    <message>
        <source>It always clips to -1 and 1, so the values are wrong.</source>
        <translation>它总是截断到 -1 和 1，因此数值有误。</translation>
    </message>
    <message>
        <source>It cannot broadcast its first operand.</source>
        <translation>它无法广播第一个操作数。</translation>
    </message>
    <message>
        <source>It cannot read the value as Paddle 2.6 stores it.</source>
        <translation>它无法读取 Paddle 2.6 所存储的值。</translation>
    </message>
    <message>
        <source>It compiles only for static shapes.</source>
        <translation>它只能针对静态形状编译。</translation>
    </message>
    <message>
        <source>It does not broadcast batches of matrices.</source>
        <translation>它不会广播矩阵的批次维度。</translation>
    </message>
    <message>
        <source>It does not count a negative axis from the end, so the result is wrong.</source>
        <translation>它不会从末尾倒数负的轴，因此结果有误。</translation>
    </message>
    <message>
        <source>It does not count a negative index from the end, so the values are wrong.</source>
        <translation>它不会从末尾倒数负的索引，因此数值有误。</translation>
    </message>
    <message>
        <source>It gives integers instead of bools, so the values are wrong.</source>
        <translation>它给出整数而不是 bool，因此数值有误。</translation>
    </message>
    <message>
        <source>It ignores &apos;approximate&apos;, so the values differ by up to 5e-4.</source>
        <translation>它忽略 &apos;approximate&apos;，因此数值最多相差 5e-4。</translation>
    </message>
    <message>
        <source>It ignores &apos;largest&apos;, so the values are wrong.</source>
        <translation>它忽略 &apos;largest&apos;，因此数值有误。</translation>
    </message>
    <message>
        <source>It ignores &apos;output_padding&apos;, so the result is too small.</source>
        <translation>它忽略 &apos;output_padding&apos;，因此结果过小。</translation>
    </message>
    <message>
        <source>It ignores &apos;reverse&apos; and &apos;exclusive&apos;, so the values are wrong.</source>
        <translation>它忽略 &apos;reverse&apos; 和 &apos;exclusive&apos;，因此数值有误。</translation>
    </message>
    <message>
        <source>It ignores bounds that are tensors, so the values are wrong.</source>
        <translation>它忽略以张量给出的上下界，因此数值有误。</translation>
    </message>
    <message>
        <source>It ignores the lengths of the sequences, so the values are wrong for shorter ones.</source>
        <translation>它忽略序列长度，因此较短序列的数值有误。</translation>
    </message>
    <message>
        <source>It is refused because of the type that the file gives an attribute.</source>
        <translation>文件中某个属性的类型使它被拒绝。</translation>
    </message>
    <message>
        <source>It is refused for more than two axes.</source>
        <translation>超过两个轴时，它会被拒绝。</translation>
    </message>
    <message>
        <source>It is refused for this element type.</source>
        <translation>对于这种元素类型，它会被拒绝。</translation>
    </message>
    <message>
        <source>It is refused if its indices are used.</source>
        <translation>它的索引被使用时，它会被拒绝。</translation>
    </message>
    <message>
        <source>It is refused if its paddings are computed.</source>
        <translation>填充量由计算得出时，它会被拒绝。</translation>
    </message>
    <message>
        <source>It is refused if the index adds an axis.</source>
        <translation>索引会增加轴时，它会被拒绝。</translation>
    </message>
    <message>
        <source>It is refused unless it has one axis.</source>
        <translation>它必须恰有一个轴，否则会被拒绝。</translation>
    </message>
    <message>
        <source>It is refused unless its scale is a weight.</source>
        <translation>它的缩放系数必须是权重，否则会被拒绝。</translation>
    </message>
    <message>
        <source>It is refused with a scale for each channel.</source>
        <translation>每个通道各有缩放系数时，它会被拒绝。</translation>
    </message>
    <message>
        <source>It is refused without axes, or with a negative step.</source>
        <translation>没有轴或步长为负时，它会被拒绝。</translation>
    </message>
    <message>
        <source>It is refused without the attribute {}, which this file lacks.</source>
        <translation>此文件缺少属性 {}，因此它会被拒绝。</translation>
    </message>
    <message>
        <source>It is refused without the output {}, which this file lacks.</source>
        <translation>此文件缺少输出 {}，因此它会被拒绝。</translation>
    </message>
    <message>
        <source>It misreads a number that is stored as a double, as Paddle 3.3 writes it.</source>
        <translation>它会读错以 double 存储的数，而 Paddle 3.3 正是这样写入的。</translation>
    </message>
    <message>
        <source>It needs a later opset than this version can write.</source>
        <translation>它所需的 opset 高于此版本所能写出的。</translation>
    </message>
    <message>
        <source>It pads the width as it does the height, so the result is wrong.</source>
        <translation>它按高度的填充量来填充宽度，因此结果有误。</translation>
    </message>
    <message>
        <source>It quantises to 8 bits, whatever &apos;bit_length&apos; says.</source>
        <translation>无论 &apos;bit_length&apos; 是多少，它都量化为 8 位。</translation>
    </message>
    <message>
        <source>It rounds a half to the even number, and Paddle 2 rounds it away from zero.</source>
        <translation>它把 0.5 舍入到偶数，而 Paddle 2 向远离零的方向舍入。</translation>
    </message>
    <message>
        <source>It rounds a negative quotient the other way.</source>
        <translation>它对负的商朝相反方向取整。</translation>
    </message>
    <message>
        <source>It takes NHWC for NCHW, so the result is wrong.</source>
        <translation>它把 NHWC 当作 NCHW，因此结果有误。</translation>
    </message>
    <message>
        <source>It takes floats for integers, so the values are wrong.</source>
        <translation>它把浮点数当作整数，因此数值有误。</translation>
    </message>
    <message>
        <source>It takes integers for floats, so the values are wrong.</source>
        <translation>它把整数当作浮点数，因此数值有误。</translation>
    </message>
    <message>
        <source>It takes only the boxes of one image, shared by all classes.</source>
        <translation>它只接受单张图像中各类别共用的框。</translation>
    </message>
    <message>
        <source>It works only as a part of a quantised layer, which it is not here.</source>
        <translation>它只能作为量化层的一部分工作，而此处并非如此。</translation>
    </message>
    <message>
        <source>Its last states are those of the last layer only.</source>
        <translation>它给出的最终状态只包含最后一层。</translation>
    </message>
    <message>
        <source>Nothing is rewritten for {}.</source>
        <translation>没有为 {} 改写任何内容。</translation>
    </message>
    <message>
        <source>Paddle drops the fraction of a scale or a bias for integers, and it does not.</source>
        <translation>对于整数，Paddle 会舍去缩放系数或偏置的小数部分，而它不会。</translation>
    </message>
    <message>
        <source>Resizing a side to size 1 gives wrong values.</source>
        <translation>把一条边缩放到 1 时，数值有误。</translation>
    </message>
    <message>
        <source>SAME padding with a stride above the kernel&apos;s size gives ONNX that ONNX Runtime rejects.</source>
        <translation>SAME 填充且步长大于核尺寸时，生成的 ONNX 会被 ONNX Runtime 拒绝。</translation>
    </message>
    <message>
        <source>Shears cannot adapt a model in {}.</source>
        <translation>Shears 无法适配{}的模型。</translation>
    </message>
    <message>
        <source>Shears cannot adapt a model to {}, only to {}.</source>
        <translation>Shears 无法使模型适配 {}，只能适配 {}。</translation>
    </message>
    <message>
        <source>Shrinking by a ratio that is not whole picks other pixels.</source>
        <translation>缩小的倍数不是整数时，它会取到别的像素。</translation>
    </message>
    <message>
        <source>Steps that differ between width and height give wrong boxes.</source>
        <translation>宽和高的步长不同时，得到的框有误。</translation>
    </message>
    <message>
        <source>Tensors of one element are joined without a new axis.</source>
        <translation>只有一个元素的张量在拼接时不会增加新的轴。</translation>
    </message>
    <message>
        <source>The first version of this op is refused.</source>
        <translation>此算子的第一个版本会被拒绝。</translation>
    </message>
    <message>
        <source>The indices that it gives are wrong.</source>
        <translation>它给出的索引有误。</translation>
    </message>
    <message>
        <source>The table lists it, but there is no kernel for this target.</source>
        <translation>算子表中列有它，但此目标平台没有对应的内核。</translation>
    </message>
    <message>
        <source>The weights that {} cannot load are left out.</source>
        <translation>已略去 {} 无法加载的权重。</translation>
    </message>
    <message>
        <source>With &apos;ceil_mode&apos; it drops a last window that starts in the padding.</source>
        <translation>启用 &apos;ceil_mode&apos; 时，它会丢掉从填充区开始的最后一个窗口。</translation>
    </message>
    <message>
        <source>With SAME padding the result has another size.</source>
        <translation>使用 SAME 填充时，结果的尺寸不同。</translation>
    </message>
    <message>
        <source>With a 0-d operand the result has an axis too many.</source>
        <translation>操作数为 0 维时，结果会多出一个轴。</translation>
    </message>
    <message>
        <source>With several groups or without a mask it gives ONNX that fails when it runs.</source>
        <translation>有多个分组或没有掩码时，生成的 ONNX 在运行时会失败。</translation>
    </message>
    <message>
        <source>With several layers in both directions its last states are wrong.</source>
        <translation>多层且双向时，它的最终状态有误。</translation>
    </message>
    <message>
        <source>Without &apos;exclusive&apos;, a window that overhangs the input gives another average.</source>
        <translation>未启用 &apos;exclusive&apos; 时，超出输入的窗口会得到不同的平均值。</translation>
    </message>
    <message>
        <source>Without an axis it gives wrong values.</source>
        <translation>未指定轴时，数值有误。</translation>
    </message>
    <message>
        <source>Without an axis it looks along the first axis only, so the result is wrong.</source>
        <translation>未指定轴时，它只沿第一个轴查找，因此结果有误。</translation>
    </message>
    <message>
        <source>an expression ends too early</source>
        <translation>表达式过早结束</translation>
    </message>
    <message>
        <source>an expression is nested too deeply</source>
        <translation>表达式嵌套过深</translation>
    </message>
    <message>
        <source>fails</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>wrong</source>
        <translation>有误</translation>
    </message>
    <message>
        <source>the rule lacks {}</source>
        <translation>规则缺少 {}</translation>
    </message>
    <message>
        <source>there is no function {} of {}</source>
        <translation>没有带 {1}的函数 {0}</translation>
    </message>
    <message>
        <source>{} No op reads it.</source>
        <translation>{}没有算子读取它。</translation>
    </message>
    <message>
        <source>{} Whether that applies here depends on sizes or values that only a run gives.</source>
        <translation>{}此处是否如此，取决于只有运行后才知道的尺寸或数值。</translation>
    </message>
    <message>
        <source>{} argument</source>
        <translation>{} 个参数</translation>
    </message>
    <message>
        <source>{} cannot be adapted to {}, which does not read {}.</source>
        <translation>{} 无法适配 {}，因为后者不读取{}。</translation>
    </message>
    <message>
        <source>{} cannot be adapted to {}. {}</source>
        <translation>{} 无法适配 {}。{}</translation>
    </message>
    <message>
        <source>{} has no place in this rule</source>
        <translation>{} 不能用于此规则</translation>
    </message>
    <message>
        <source>{} is out of place in an expression</source>
        <translation>{} 在表达式中的位置不对</translation>
    </message>
    <message>
        <source>{} known to be wrong</source>
        <translation>{}已知有误</translation>
    </message>
    <message>
        <source>{} known to differ slightly</source>
        <translation>{}已知略有偏差</translation>
    </message>
    <message>
        <source>{} known to fail</source>
        <translation>{}已知会失败</translation>
    </message>
    <message>
        <source>{} {}</source>
        <translation>{}{}</translation>
    </message>
    <message>
        <source>{} {} is one.</source>
        <translation>{}{} 就是其一。</translation>
    </message>
    <message>
        <source>An open end beside a computed one overflows.</source>
        <translation>不限终点与计算得出的终点并用时会溢出。</translation>
    </message>
    <message>
        <source>A scale that a float holds only roughly picks other pixels.</source>
        <translation>缩放系数无法用浮点数精确表示时，它会取到别的像素。</translation>
    </message>
    <message>
        <source>Of equal elements it may not pick the first.</source>
        <translation>在相等的元素中，它不一定选第一个。</translation>
    </message>
    <message>
        <source>It cannot broadcast a single number to this index.</source>
        <translation>它无法把单个数广播到此索引。</translation>
    </message>
    <message>
        <source>It takes only one image.</source>
        <translation>它只接受单张图像。</translation>
    </message>
    <message>
        <source>With &apos;align_corners&apos; it picks other pixels.</source>
        <translation>启用 &apos;align_corners&apos; 时，它会取到别的像素。</translation>
    </message>
    <message>
        <source>It cannot squeeze an axis whose size is not 1, which Paddle skips.</source>
        <translation>它无法去掉尺寸不为 1 的轴，而 Paddle 会跳过这样的轴。</translation>
    </message>
    <message>
        <source>A vector gives wrong values.</source>
        <translation>输入为向量时，数值有误。</translation>
    </message>
    <message>
        <source>Circular padding is refused.</source>
        <translation>不支持 circular 填充。</translation>
    </message>
    <message>
        <source>Comparing was cancelled.</source>
        <translation>对比已取消。</translation>
    </message>
    <message>
        <source>Every op is supported</source>
        <translation>所有算子均受支持</translation>
    </message>
    <message>
        <source>For OpenCL, a model that is quantised in this way aborts over a missing input scale.</source>
        <translation>在 OpenCL 上，以这种方式量化的模型会因缺少输入的缩放系数而崩溃。</translation>
    </message>
    <message>
        <source>In {}, the weight {} is not a dense tensor.</source>
        <translation>在 {} 中，权重 {} 不是稠密张量。</translation>
    </message>
    <message>
        <source>In {}, {}.</source>
        <translation>在 {} 中，{}。</translation>
    </message>
    <message>
        <source>It cannot run: {}.</source>
        <translation>无法运行：{}。</translation>
    </message>
    <message>
        <source>It converts, but to ONNX of the wrong shape, which ONNX Runtime rejects.</source>
        <translation>可以转换，但得到的 ONNX 形状有误，ONNX Runtime 会拒绝加载。</translation>
    </message>
    <message>
        <source>It does not broadcast, so the values are wrong.</source>
        <translation>它不做广播，因此数值有误。</translation>
    </message>
    <message>
        <source>It is refused unless beta is 1 and threshold is 20.</source>
        <translation>仅支持 beta 为 1 且 threshold 为 20 的情况。</translation>
    </message>
    <message>
        <source>It is refused unless its axis is 0.</source>
        <translation>仅支持 axis 为 0 的情况。</translation>
    </message>
    <message>
        <source>It is refused unless its mode is LSTM.</source>
        <translation>仅支持 mode 为 LSTM 的情况。</translation>
    </message>
    <message>
        <source>It is refused when its scale holds doubles, as Paddle 3.3 writes it.</source>
        <translation>scale 为 double 类型时不支持，而 Paddle 3.3 正是这样导出的。</translation>
    </message>
    <message>
        <source>It is refused with data_format NHWC.</source>
        <translation>data_format 为 NHWC 时不支持。</translation>
    </message>
    <message>
        <source>It is refused, even with the standard beta and threshold.</source>
        <translation>即使 beta 和 threshold 取默认值也不支持。</translation>
    </message>
    <message>
        <source>It overwrites its operand, so Paddle translates it to an in-place op, which is refused.</source>
        <translation>它会覆盖自己的操作数，因此被 Paddle 转换为 inplace 算子，而后者不受支持。</translation>
    </message>
    <message>
        <source>Its beta and threshold are ignored, so the values are wrong.</source>
        <translation>其 beta 和 threshold 会被忽略，因此数值有误。</translation>
    </message>
    <message>
        <source>Model: {} ({}, {})
Back end: {}
Checked with Shears {}

</source>
        <translation>模型：{}（{}，{}）
后端：{}
检查工具：Shears {}

</translation>
    </message>
    <message>
        <source>Names have shifted, so these were found by structure: {}.</source>
        <translation>名称已发生变化，以下各项是按结构找到的：{}。</translation>
    </message>
    <message>
        <source>No array matches a tensor that the model computes</source>
        <translation>没有任何数组与模型计算出的张量对应</translation>
    </message>
    <message>
        <source>No difference</source>
        <translation>没有差异</translation>
    </message>
    <message>
        <source>No difference in {}</source>
        <translation>{}全部一致</translation>
    </message>
    <message>
        <source>No input of this model has the shape of a picture, so {} cannot be used.</source>
        <translation>此模型没有图片形状的输入，无法使用 {}。</translation>
    </message>
    <message>
        <source>No weights were found beside {}, so a cut holds only the program.</source>
        <translation>{} 所在的文件夹中没有权重，因此子图只包含模型结构。</translation>
    </message>
    <message>
        <source>No weights were found for {}, and its weight {} is needed.</source>
        <translation>未找到 {} 的权重，但需要用到权重 {}。</translation>
    </message>
    <message>
        <source>No weights were found for {}.</source>
        <translation>未找到 {} 的权重。</translation>
    </message>
    <message>
        <source>Nothing fits {}: no op comes before {}. {}</source>
        <translation>没有 {} 能支持的部分：{} 之前没有算子。{}</translation>
    </message>
    <message>
        <source>Only a cut by the safe rules can be run.</source>
        <translation>只有按安全规则截取的子图才能运行。</translation>
    </message>
    <message>
        <source>Op {} is listed twice.</source>
        <translation>算子 {} 出现了两次。</translation>
    </message>
    <message>
        <source>Op {} is not in the graph.</source>
        <translation>算子 {} 不在计算图中。</translation>
    </message>
    <message>
        <source>Open block {}{}</source>
        <translation>打开 Block {}{}</translation>
    </message>
    <message>
        <source>Paddle 2 has no tensors of its type</source>
        <translation>Paddle 2 没有这种类型的张量</translation>
    </message>
    <message>
        <source>Paddle 2 has no tensors of {}</source>
        <translation>Paddle 2 没有 {} 类型的张量</translation>
    </message>
    <message>
        <source>Paddle takes the value of {} from its attribute &apos;str_value&apos;, so edit that</source>
        <translation>Paddle 从属性 &apos;str_value&apos; 读取 {} 的值，请改为修改该属性</translation>
    </message>
    <message>
        <source>Paddle&apos;s rules cannot follow the attribute {} of {}, which names no block of the program</source>
        <translation>{1} 的属性 {0} 指向不存在的 Block，Paddle 的裁剪规则无法处理</translation>
    </message>
    <message>
        <source>Paddle&apos;s rules differ from the safe ones, which refuse this: {}.</source>
        <translation>Paddle 的裁剪规则与安全规则不同，后者会拒绝这样截取：{}。</translation>
    </message>
    <message>
        <source>Paddle&apos;s rules differ from the safe ones: they drop {}, so the cut may fail or give other values.</source>
        <translation>Paddle 的裁剪规则与安全规则不同：它会去掉 {}，子图可能无法运行或结果不同。</translation>
    </message>
    <message>
        <source>Paddle&apos;s rules differ from the safe ones: they keep {}, which the targets do not need.</source>
        <translation>Paddle 的裁剪规则与安全规则不同：它会保留输出并不需要的 {}。</translation>
    </message>
    <message>
        <source>Paddle&apos;s rules differ from the safe ones: they let a kept op overwrite a value that is fed or still needed.</source>
        <translation>Paddle 的裁剪规则与安全规则不同：它会让保留的算子覆盖作为输入或仍被需要的值。</translation>
    </message>
    <message>
        <source>Paddle&apos;s rules need all feed ops first and all fetch ops last, but {} is out of that order</source>
        <translation>Paddle 的裁剪规则要求 feed 算子全部在最前、fetch 算子全部在最后，但 {} 不符合此顺序</translation>
    </message>
    <message>
        <source>Saving into {} was cut off; to get the old model back, move the files in {} up into it, over any of the same name.</source>
        <translation>上次保存到 {} 时被中断；要恢复原模型，请将 {} 中的文件移回该文件夹，并覆盖同名文件。</translation>
    </message>
    <message>
        <source>Saving was cancelled, and nothing was written.</source>
        <translation>保存已取消，未写入任何内容。</translation>
    </message>
    <message>
        <source>Shears cannot show a tensor of {}</source>
        <translation>Shears 无法显示 {} 类型的张量</translation>
    </message>
    <message>
        <source>Shears does not compute with {}</source>
        <translation>Shears 不支持 {} 类型的计算</translation>
    </message>
    <message>
        <source>Shears does not know how it runs its blocks</source>
        <translation>Shears 不知道它如何执行自己的 Block</translation>
    </message>
    <message>
        <source>Shears does not know how {} hands values to and from its block {}</source>
        <translation>Shears 不知道 {} 如何与其 Block {} 传递数据</translation>
    </message>
    <message>
        <source>Shears does not run a branch that has no scalar condition.</source>
        <translation>Shears 不执行条件不是标量的分支。</translation>
    </message>
    <message>
        <source>Shears does not run blocks of this kind</source>
        <translation>Shears 不执行这类 Block</translation>
    </message>
    <message>
        <source>Shears has no kernel for this type of op</source>
        <translation>Shears 没有实现这种算子</translation>
    </message>
    <message>
        <source>Shears has no shape rule for it</source>
        <translation>Shears 没有它的形状推导规则</translation>
    </message>
    <message>
        <source>Shears has no table for {}; the {} of {} that it knows {} {}.</source>
        <translation>Shears 没有 {0} 的算子表；已知的 {2} 版本{1:.0}{3:.0}有 {4}。</translation>
    </message>
    <message>
        <source>Shears knows no legacy form of it</source>
        <translation>Shears 不知道它在旧格式中的对应算子</translation>
    </message>
    <message>
        <source>Shears&apos; executor</source>
        <translation>Shears 内置执行器</translation>
    </message>
    <message>
        <source>Sizes that come as a list of tensors become a Concat of the wrong rank, which ONNX Runtime rejects.</source>
        <translation>以张量列表给出的尺寸会转换成维数有误的 Concat，ONNX Runtime 会拒绝加载。</translation>
    </message>
    <message>
        <source>The attribute {} of an op refers to block {}, which is missing.</source>
        <translation>某个算子的属性 {} 引用了不存在的 Block {}。</translation>
    </message>
    <message>
        <source>The band has too many nodes.</source>
        <translation>布局分段的节点过多。</translation>
    </message>
    <message>
        <source>The band is cut short.</source>
        <translation>布局分段的数据不完整。</translation>
    </message>
    <message>
        <source>The blocks of {} are kept whole, since Shears cannot tell how they are run.</source>
        <translation>Shears 无法确定 {} 如何执行其 Block，因此将它们完整保留。</translation>
    </message>
    <message>
        <source>The cut drops the side effects of {}.</source>
        <translation>子图会丢掉 {} 的副作用。</translation>
    </message>
    <message>
        <source>The cut has no outputs to compare.</source>
        <translation>子图没有可对比的输出。</translation>
    </message>
    <message>
        <source>The cut keeps the random {}, whose draws may differ from the original&apos;s.</source>
        <translation>子图保留了随机算子 {}，其随机结果可能与原模型不同。</translation>
    </message>
    <message>
        <source>The dump lacks the input {}. Drop the inputs that it was made from on the window.</source>
        <translation>导出的张量中缺少输入 {}。请将生成这些张量时所用的输入拖入窗口。</translation>
    </message>
    <message>
        <source>The first model has {} that no op reads, and the second {}.</source>
        <translation>第一个模型有 {}未被任何算子读取，第二个模型有 {} 个。</translation>
    </message>
    <message>
        <source>The folder {} holds no Paddle program (a .pdmodel, .json or __model__ file) and no .onnx file.</source>
        <translation>文件夹 {} 中既没有 Paddle 模型结构文件（.pdmodel、.json 或 __model__），也没有 .onnx 文件。</translation>
    </message>
    <message>
        <source>The folder {} holds no program itself; open one of the folders inside it: {}.</source>
        <translation>文件夹 {} 中没有模型结构文件；请打开它的某个子文件夹：{}。</translation>
    </message>
    <message>
        <source>The folder {} holds none of the weights of {}.</source>
        <translation>文件夹 {} 中没有 {} 的任何权重。</translation>
    </message>
    <message>
        <source>The folder {} holds {} programs; open one of them: {}.</source>
        <translation>文件夹 {} 中有 {} 个模型；请打开其中一个：{}。</translation>
    </message>
    <message>
        <source>The folder {} {} file for the weight {}.</source>
        <translation>文件夹 {0} 中{1}权重 {2} 的文件。</translation>
    </message>
    <message>
        <source>The graph has a cycle, which {} of its ops lie on or behind.</source>
        <translation>计算图中有环，{} 个算子位于环上或环的下游。</translation>
    </message>
    <message>
        <source>The graph was given an op that does not exist.</source>
        <translation>计算图中传入了不存在的算子。</translation>
    </message>
    <message>
        <source>The head and the tail would both run {}.{}</source>
        <translation>前后两部分会重复运行 {}。{}</translation>
    </message>
    <message>
        <source>The head computes all the outputs, so the tail only hands them on.</source>
        <translation>前半部分已算出全部输出，后半部分只是原样传递。</translation>
    </message>
    <message>
        <source>The layout was stopped.</source>
        <translation>布局已停止。</translation>
    </message>
    <message>
        <source>The layout worker crashed.</source>
        <translation>布局进程已崩溃。</translation>
    </message>
    <message>
        <source>The layout worker gave no order.</source>
        <translation>布局进程没有返回排列结果。</translation>
    </message>
    <message>
        <source>The layout worker took too long.</source>
        <translation>布局进程超时。</translation>
    </message>
    <message>
        <source>The layout worker {} could not be started.</source>
        <translation>无法启动布局进程 {}。</translation>
    </message>
    <message>
        <source>The new {}.</source>
        <translation>新的{}。</translation>
    </message>
    <message>
        <source>The nodes of block {} are not listed in the order in which they run. Their places count in that order, and they are saved in it.</source>
        <translation>Block {} 的节点未按执行顺序排列。节点位置按执行顺序编号，保存时也按此顺序。</translation>
    </message>
    <message>
        <source>The output {} is a tensor array, which Paddle&apos;s predictor cannot return.</source>
        <translation>输出 {} 是张量数组，Paddle 的预测器无法返回这种类型。</translation>
    </message>
    <message>
        <source>The output {} is now named {}, because its name is taken.</source>
        <translation>输出 {} 的名称已被占用，现改名为 {}。</translation>
    </message>
    <message>
        <source>The output {} is what {} writes into the array {}.</source>
        <translation>输出 {} 是 {} 写入数组 {} 的值。</translation>
    </message>
    <message>
        <source>The pinned nodes of the band are not its first row.</source>
        <translation>布局分段中固定的节点不在第一行。</translation>
    </message>
    <message>
        <source>The program is legacy already, so its ops stay as they are.</source>
        <translation>模型已经是旧格式，算子保持不变。</translation>
    </message>
    <message>
        <source>The table does not list {}.</source>
        <translation>算子表中没有 {}。</translation>
    </message>
    <message>
        <source>The tail takes the head&apos;s output {} as {}, since a weight has that name.</source>
        <translation>前半部分的输出 {} 与某个权重重名，后半部分将以 {} 为名接收它。</translation>
    </message>
    <message>
        <source>The value %{} is used, but nothing defines it.</source>
        <translation>值 %{} 被使用，但没有定义。</translation>
    </message>
    <message>
        <source>The {} {} is called {} in the second model.</source>
        <translation>{} {} 在第二个模型中名为 {}。</translation>
    </message>
    <message>
        <source>There is no file or folder {} to take weights from.</source>
        <translation>无法读取权重：文件或文件夹 {} 不存在。</translation>
    </message>
    <message>
        <source>There is no file or folder {}.</source>
        <translation>文件或文件夹 {} 不存在。</translation>
    </message>
    <message>
        <source>There is no file or folder {}; did you mean {}?</source>
        <translation>文件或文件夹 {} 不存在；是否要打开 {}？</translation>
    </message>
    <message>
        <source>This is a training program, and {} takes only inference models.</source>
        <translation>这是训练模型，而 {} 只接受推理模型。</translation>
    </message>
    <message>
        <source>This model has no inputs, so {} cannot be used.</source>
        <translation>此模型没有输入，无法使用 {}。</translation>
    </message>
    <message>
        <source>
{}, {}: {}
  {} at {} (block:position)
</source>
        <translation>
{}，{}：{}
  {}，位于 {}（Block:位置）
</translation>
    </message>
    <message>
        <source>a legacy variable cannot hold its {}</source>
        <translation>旧格式的变量无法容纳它的 {}</translation>
    </message>
    <message>
        <source>a length of {} is outside its {} steps</source>
        <translation>长度 {} 超出了 {} 个时间步</translation>
    </message>
    <message>
        <source>a list of {}, in brackets</source>
        <translation>用方括号括起的列表，元素为{}</translation>
    </message>
    <message>
        <source>a name cannot be empty</source>
        <translation>名称不能为空</translation>
    </message>
    <message>
        <source>a number</source>
        <translation>数值</translation>
    </message>
    <message>
        <source>a number of 32 bits</source>
        <translation> 32 位浮点数</translation>
    </message>
    <message>
        <source>a recipe may have {} at most</source>
        <translation>方案文件不能超过 {}</translation>
    </message>
    <message>
        <source>a scalar cannot be sliced</source>
        <translation>无法对标量切片</translation>
    </message>
    <message>
        <source>a scalar cannot be split</source>
        <translation>无法切分标量</translation>
    </message>
    <message>
        <source>a scalar cannot be taken apart</source>
        <translation>无法拆分标量</translation>
    </message>
    <message>
        <source>a sequence is empty</source>
        <translation>有一个序列为空</translation>
    </message>
    <message>
        <source>a step of its slice is 0</source>
        <translation>其切片有一个步长为 0</translation>
    </message>
    <message>
        <source>a stride or a dilation is out of range</source>
        <translation>步长或空洞率超出范围</translation>
    </message>
    <message>
        <source>a table may have {} at most</source>
        <translation>算子表不能超过 {}</translation>
    </message>
    <message>
        <source>a tensor is {} where Shears handles {}</source>
        <translation>张量为 {}，而 Shears 在此只支持 {}</translation>
    </message>
    <message>
        <source>a tensor of rank {} has no axis {}</source>
        <translation>{} 维张量没有轴 {}</translation>
    </message>
    <message>
        <source>a tensor of {} cannot be changed</source>
        <translation>{} 类型的张量不可修改</translation>
    </message>
    <message>
        <source>a tensor of {} would take {}, and the limit is {}</source>
        <translation>张量 {} 将占用 {}，而上限为 {}</translation>
    </message>
    <message>
        <source>a tensor would have more elements than any memory holds</source>
        <translation>张量的元素数将超出任何内存的容量</translation>
    </message>
    <message>
        <source>a whole number</source>
        <translation>整数</translation>
    </message>
    <message>
        <source>a whole number of 32 bits</source>
        <translation> 32 位整数</translation>
    </message>
    <message>
        <source>added</source>
        <translation>新增</translation>
    </message>
    <message>
        <source>an entry has the wrong form ({})</source>
        <translation>有条目的格式不正确（{}）</translation>
    </message>
    <message>
        <source>an index lies outside its shape</source>
        <translation>有索引超出其形状</translation>
    </message>
    <message>
        <source>an input has the name {} too</source>
        <translation>有一个输入也名为 {}</translation>
    </message>
    <message>
        <source>an input of {} takes no picture</source>
        <translation>类型为 {} 的输入不能接收图片</translation>
    </message>
    <message>
        <source>an operand</source>
        <translation>某个操作数</translation>
    </message>
    <message>
        <source>an output of its block {} has no name</source>
        <translation>其 Block {} 有一个输出没有名称</translation>
    </message>
    <message>
        <source>and {} more</source>
        <translation>还有 {} 项</translation>
    </message>
    <message>
        <source>another input has the name {} too</source>
        <translation>另一个输入也名为 {}</translation>
    </message>
    <message>
        <source>attention</source>
        <translation>注意力</translation>
    </message>
    <message>
        <source>axes {} to {} are outside a tensor of rank {}</source>
        <translation>轴 {} 到 {} 超出了 {} 维张量的范围</translation>
    </message>
    <message>
        <source>axis {} is outside a tensor of rank {}</source>
        <translation>轴 {} 超出了 {} 维张量的范围</translation>
    </message>
    <message>
        <source>axis {} of {} cannot be squeezed</source>
        <translation>无法压缩 {1} 的轴 {0}</translation>
    </message>
    <message>
        <source>backbone</source>
        <translation>骨干网络</translation>
    </message>
    <message>
        <source>block {}</source>
        <translation>Block {}</translation>
    </message>
    <message>
        <source>block {} is not the block of a loop or a branch</source>
        <translation>Block {} 不属于循环或分支</translation>
    </message>
    <message>
        <source>block {} reads {} ({}) from outside, and only tensors can be inputs</source>
        <translation>Block {} 从外层读取 {}（{}），但只有张量才能作为输入</translation>
    </message>
    <message>
        <source>block {} updates no tensor, so it would have no outputs</source>
        <translation>Block {} 不更新任何张量，因此不会有输出</translation>
    </message>
    <message>
        <source>both {} and {} would be named {}</source>
        <translation>{} 和 {} 会同名为 {}</translation>
    </message>
    <message>
        <source>candidates are</source>
        <translation>候选有</translation>
    </message>
    <message>
        <source>cannot be compared: {}</source>
        <translation>无法对比：{}</translation>
    </message>
    <message>
        <source>cannot hold a</source>
        <translation>无法存放</translation>
    </message>
    <message>
        <source>changed</source>
        <translation>改动</translation>
    </message>
    <message>
        <source>constant</source>
        <translation>常量</translation>
    </message>
    <message>
        <source>differ</source>
        <translation>不一致</translation>
    </message>
    <message>
        <source>differs</source>
        <translation>不一致</translation>
    </message>
    <message>
        <source>differs by up to {:.3g}{}</source>
        <translation>最大相差 {:.3g}{}</translation>
    </message>
    <message>
        <source>earlier {}</source>
        <translation>原有的 {}</translation>
    </message>
    <message>
        <source>embeddings</source>
        <translation>嵌入层</translation>
    </message>
    <message>
        <source>ends too early, and lacks the weight {}{}</source>
        <translation>提前结束，缺少权重 {}{}</translation>
    </message>
    <message>
        <source>feature fusion</source>
        <translation>特征融合</translation>
    </message>
    <message>
        <source>feed-forward block</source>
        <translation>前馈网络</translation>
    </message>
    <message>
        <source>first</source>
        <translation>第一个</translation>
    </message>
    <message>
        <source>for the input {}, {}</source>
        <translation>对于输入 {}，{}</translation>
    </message>
    <message>
        <source>for the tail, {}</source>
        <translation>对于后半部分，{}</translation>
    </message>
    <message>
        <source>gated convolution</source>
        <translation>门控卷积</translation>
    </message>
    <message>
        <source>gated separable convolution</source>
        <translation>门控可分离卷积</translation>
    </message>
    <message>
        <source>has a damaged header</source>
        <translation>的文件头已损坏</translation>
    </message>
    <message>
        <source>has a value in only one of the two</source>
        <translation>只在其中一方有值</translation>
    </message>
    <message>
        <source>has an entry {} that {}</source>
        <translation>中的条目 {} {}</translation>
    </message>
    <message>
        <source>has no</source>
        <translation>没有</translation>
    </message>
    <message>
        <source>has {:.4g} where the other has {:.4g}</source>
        <translation>有一处为 {:.4g}，而另一方为 {:.4g}</translation>
    </message>
    <message>
        <source>head</source>
        <translation>头部网络</translation>
    </message>
    <message>
        <source>holds elements that are not plain numbers</source>
        <translation>包含非普通数值的元素</translation>
    </message>
    <message>
        <source>holds no tensor where the weight {} should be</source>
        <translation>中本应存放权重 {} 的位置不是张量</translation>
    </message>
    <message>
        <source>holds pickled objects, which Shears never loads; save plain arrays</source>
        <translation>包含 pickle 对象，Shears 从不加载这类内容；请保存为普通数组</translation>
    </message>
    <message>
        <source>holds weights, but no program lies beside it; put its .pdmodel, .json or __model__ file in that folder</source>
        <translation>是权重文件，但同一文件夹中没有模型结构文件；请将对应的 .pdmodel、.json 或 __model__ 文件放入该文件夹</translation>
    </message>
    <message>
        <source>holds {} as {}, which must be a list of integers</source>
        <translation>中的 {1} 为 {0}，但它必须是整数列表</translation>
    </message>
    <message>
        <source>holds {} for the weight {}, which the program declares as {}</source>
        <translation>中的权重 {1} 为 {0}，但模型结构中声明为 {2}</translation>
    </message>
    <message>
        <source>holds {} more than the program&apos;s weights (the last is {}), so it belongs to another program</source>
        <translation>比模型的全部权重（最后一个是 {1}）多出 {0}，应属于另一个模型</translation>
    </message>
    <message>
        <source>holds {}, and the other {}</source>
        <translation>包含 {}，而另一方包含 {} 个</translation>
    </message>
    <message>
        <source>input</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>input {}: LoD level {} → {}</source>
        <translation>输入 {}：LoD 层级 {} → {}</translation>
    </message>
    <message>
        <source>inputs</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>inverted bottleneck</source>
        <translation>倒瓶颈块</translation>
    </message>
    <message>
        <source>inverted residual block</source>
        <translation>倒残差块</translation>
    </message>
    <message>
        <source>is JSON, but not a Paddle program; open the model&apos;s own .json or .pdmodel file</source>
        <translation>是 JSON 文件，但不是 Paddle 模型；请打开模型本身的 .json 或 .pdmodel 文件</translation>
    </message>
    <message>
        <source>is UTF-16 text, as PowerShell&apos;s &apos;&gt;&apos; writes it; save it as UTF-8, or copy the original file</source>
        <translation>是 UTF-16 文本（PowerShell 的 &apos;&gt;&apos; 会写出这种编码）；请另存为 UTF-8，或直接复制原文件</translation>
    </message>
    <message>
        <source>is a Git LFS pointer, not the file itself; run &apos;git lfs pull&apos; in its repository</source>
        <translation>是 Git LFS 指针，而不是文件本身；请在其仓库中运行 &apos;git lfs pull&apos;</translation>
    </message>
    <message>
        <source>is a Python pickle, such as a training checkpoint, which holds no program and which Shears never loads; export the model with paddle.jit.save and open the result</source>
        <translation>是 Python pickle 文件（如训练检查点），其中没有模型结构，Shears 也从不加载这类文件；请用 paddle.jit.save 导出模型后再打开</translation>
    </message>
    <message>
        <source>is a model optimised for Paddle Lite, which cannot be cut; open the Paddle model that it was made from</source>
        <translation>是经 Paddle Lite 优化的模型，无法截取；请打开转换前的 Paddle 模型</translation>
    </message>
    <message>
        <source>is a web page, not the file that it shows; download the raw file instead</source>
        <translation>是网页，而不是网页上显示的文件；请下载原始文件</translation>
    </message>
    <message>
        <source>is cut short</source>
        <translation>不完整</translation>
    </message>
    <message>
        <source>is cut short or damaged</source>
        <translation>不完整或已损坏</translation>
    </message>
    <message>
        <source>is cut short, and lacks the weight {}{}</source>
        <translation>不完整，缺少权重 {}{}</translation>
    </message>
    <message>
        <source>is damaged</source>
        <translation>已损坏</translation>
    </message>
    <message>
        <source>is divided into other sequences</source>
        <translation>的序列划分不同</translation>
    </message>
    <message>
        <source>is empty; copy or export the model again</source>
        <translation>是空文件；请重新复制或导出模型</translation>
    </message>
    <message>
        <source>is equal</source>
        <translation>完全一致</translation>
    </message>
    <message>
        <source>is not a Paddle model or an ONNX one; open a .pdmodel, .json, __model__ or .onnx file, or the folder that holds one</source>
        <translation>不是 Paddle 或 ONNX 模型；请打开 .pdmodel、.json、__model__ 或 .onnx 文件，或其所在的文件夹</translation>
    </message>
    <message>
        <source>is not a numpy array; save it with numpy.save or numpy.savez</source>
        <translation>不是 NumPy 数组；请用 numpy.save 或 numpy.savez 保存</translation>
    </message>
    <message>
        <source>is not computed in the {} model: {}</source>
        <translation>在{}模型中未能算出：{}</translation>
    </message>
    <message>
        <source>is {}, and the other {}</source>
        <translation>为 {}，而另一方为 {}</translation>
    </message>
    <message>
        <source>it cannot make a size of {} from {}</source>
        <translation>无法由大小 {1} 得到大小 {0}</translation>
    </message>
    <message>
        <source>it cannot multiply scalars</source>
        <translation>标量不能做矩阵乘法</translation>
    </message>
    <message>
        <source>it cannot take the positions {} of {}</source>
        <translation>无法从 {1} 中取位置 {0}</translation>
    </message>
    <message>
        <source>it cannot take the top {} of {}</source>
        <translation>无法从 {1} 个元素中取前 {0} 个</translation>
    </message>
    <message>
        <source>it casts to {}, which builds of Paddle round differently</source>
        <translation>它转换为 {}，而 Paddle 不同构建版本的舍入方式不同</translation>
    </message>
    <message>
        <source>it defines the value %{} twice, or uses it before defining it</source>
        <translation>值 %{} 被重复定义，或在定义之前就被使用</translation>
    </message>
    <message>
        <source>it divides an integer by zero</source>
        <translation>整数除以零</translation>
    </message>
    <message>
        <source>it does not decode</source>
        <translation>它不是解码模式</translation>
    </message>
    <message>
        <source>it gathers statistics from several devices</source>
        <translation>它需要汇总多个设备的统计量</translation>
    </message>
    <message>
        <source>it has &apos;dilations&apos;, which Shears does not handle</source>
        <translation>它带有 &apos;dilations&apos;，Shears 不支持</translation>
    </message>
    <message>
        <source>it has a list, or nothing, where a tensor belongs</source>
        <translation>应为张量的位置是列表或为空</translation>
    </message>
    <message>
        <source>it has more outputs than the {} that it computes</source>
        <translation>它只能算出 {} 个输出，但声明的输出更多</translation>
    </message>
    <message>
        <source>it has more than one outermost block, which Paddle never writes</source>
        <translation>它有多个最外层 Block，Paddle 不会写出这样的文件</translation>
    </message>
    <message>
        <source>it has no anchors or no classes</source>
        <translation>它没有锚框或没有类别</translation>
    </message>
    <message>
        <source>it has no array</source>
        <translation>它没有数组</translation>
    </message>
    <message>
        <source>it has no axes</source>
        <translation>它没有指定轴</translation>
    </message>
    <message>
        <source>it has no batch size</source>
        <translation>它没有批大小</translation>
    </message>
    <message>
        <source>it has no condition</source>
        <translation>它没有条件输入</translation>
    </message>
    <message>
        <source>it has no groups</source>
        <translation>它没有分组</translation>
    </message>
    <message>
        <source>it has no input {}</source>
        <translation>它没有输入 {}</translation>
    </message>
    <message>
        <source>it has no tags</source>
        <translation>它没有标签</translation>
    </message>
    <message>
        <source>it has no tags for the start and the end</source>
        <translation>它没有起始和结束标签</translation>
    </message>
    <message>
        <source>it has no value, or several</source>
        <translation>它没有值，或有多个值</translation>
    </message>
    <message>
        <source>it has nothing to add</source>
        <translation>没有可相加的内容</translation>
    </message>
    <message>
        <source>it has nothing to copy</source>
        <translation>没有可复制的内容</translation>
    </message>
    <message>
        <source>it has nothing to join</source>
        <translation>没有可拼接的内容</translation>
    </message>
    <message>
        <source>it has nothing to normalise</source>
        <translation>没有可归一化的内容</translation>
    </message>
    <message>
        <source>it has nothing to stack</source>
        <translation>没有可堆叠的内容</translation>
    </message>
    <message>
        <source>it has the batch of {} baked in, and would turn {} into {}</source>
        <translation>它把批大小写死为 {}，会将 {} 变成 {}</translation>
    </message>
    <message>
        <source>it has the input {}, which Shears does not handle</source>
        <translation>它带有输入 {}，Shears 不支持</translation>
    </message>
    <message>
        <source>it has version {} of the format, and this Shears reads version {}</source>
        <translation>它的格式版本为 {}，而当前的 Shears 只能读取版本 {}</translation>
    </message>
    <message>
        <source>it has {} scales for {} channels</source>
        <translation>它有 {} 个缩放系数，但通道数为 {}</translation>
    </message>
    <message>
        <source>it has {} sets of scales, which Shears does not handle</source>
        <translation>它有 {} 组缩放系数，Shears 不支持</translation>
    </message>
    <message>
        <source>it holds no blocks</source>
        <translation>其中没有任何 Block</translation>
    </message>
    <message>
        <source>it is JSON, but not a Paddle program</source>
        <translation>它是 JSON 文件，但不是 Paddle 模型</translation>
    </message>
    <message>
        <source>it is UTF-16 text; save it as UTF-8</source>
        <translation>它是 UTF-16 文本；请另存为 UTF-8</translation>
    </message>
    <message>
        <source>it is computed, not stored</source>
        <translation>它由计算得到，并未存储在文件中</translation>
    </message>
    <message>
        <source>it is cut short or damaged; copy or export it again</source>
        <translation>文件不完整或已损坏；请重新复制或导出</translation>
    </message>
    <message>
        <source>it is damaged</source>
        <translation>它已损坏</translation>
    </message>
    <message>
        <source>it is in training mode; cut the program for inference first</source>
        <translation>它处于训练模式；请先将模型裁剪为推理模型</translation>
    </message>
    <message>
        <source>it is its own data file; save to an .onnx file</source>
        <translation>它的数据就存放在自身文件中；请保存为 .onnx 文件</translation>
    </message>
    <message>
        <source>it is no size</source>
        <translation>它不是有效的大小</translation>
    </message>
    <message>
        <source>it is not a recipe of Shears</source>
        <translation>它不是 Shears 的方案文件</translation>
    </message>
    <message>
        <source>it is not certain what takes the place of {}: the {} {}</source>
        <translation>无法确定与 {} 对应的位置：{} {}</translation>
    </message>
    <message>
        <source>it is not valid JSON, on line {}</source>
        <translation>第 {} 行不是有效的 JSON</translation>
    </message>
    <message>
        <source>it keeps data in {}, which is a link that leads out of its folder</source>
        <translation>其数据存放在 {}，而这是指向模型文件夹之外的链接</translation>
    </message>
    <message>
        <source>it keeps data in {}, which is not a file in its own folder</source>
        <translation>其数据存放在 {}，而这不是模型文件夹中的文件</translation>
    </message>
    <message>
        <source>it lacks a result</source>
        <translation>缺少一个结果</translation>
    </message>
    <message>
        <source>it lacks its operand &apos;{}&apos;</source>
        <translation>缺少操作数 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>it lacks the attribute &apos;{}&apos;, which its legacy form needs</source>
        <translation>缺少旧格式所需的属性 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>it lacks the input &apos;{}&apos;, which its legacy form needs</source>
        <translation>缺少旧格式所需的输入 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>it leaves the rest open</source>
        <translation>其余维度未确定</translation>
    </message>
    <message>
        <source>it lists an axis twice</source>
        <translation>同一个轴出现了两次</translation>
    </message>
    <message>
        <source>it lists no op types</source>
        <translation>其中没有列出任何算子类型</translation>
    </message>
    <message>
        <source>it lists no opsets, so it may be cut short; copy or export it again</source>
        <translation>其中没有列出 opset，文件可能不完整；请重新复制或导出</translation>
    </message>
    <message>
        <source>it makes {}, which versions of Paddle round differently</source>
        <translation>它生成 {}，而 Paddle 各版本的舍入方式不同</translation>
    </message>
    <message>
        <source>it needs a count of boxes for each of its images</source>
        <translation>每张图像都必须有对应的检测框数</translation>
    </message>
    <message>
        <source>it needs a length for each of its {} sequences</source>
        <translation>它的 {} 个序列都必须有长度</translation>
    </message>
    <message>
        <source>it needs a shift for each axis</source>
        <translation>每个轴都必须有位移量</translation>
    </message>
    <message>
        <source>it needs a start, an end and a step for each of its {} axes</source>
        <translation>它的 {} 个轴都必须有起点、终点和步长</translation>
    </message>
    <message>
        <source>it needs one number as &apos;{}&apos;</source>
        <translation>其 &apos;{}&apos; 必须是单个数值</translation>
    </message>
    <message>
        <source>it quantises to {} bits, which Shears does not handle</source>
        <translation>它量化为 {} 位，Shears 不支持</translation>
    </message>
    <message>
        <source>it reads {}, and layers compute in float32</source>
        <translation>它读取 {}，而网络层只以 float32 计算</translation>
    </message>
    <message>
        <source>it reads {}, which holds nothing</source>
        <translation>它读取的 {} 没有内容</translation>
    </message>
    <message>
        <source>it serves only training, which Shears does not convert</source>
        <translation>它仅用于训练，而 Shears 不转换训练算子</translation>
    </message>
    <message>
        <source>it steps backward to the end -1, which the versions read differently</source>
        <translation>它以负步长切到终点 -1，新旧版本对此解释不同</translation>
    </message>
    <message>
        <source>it takes matrices, and is given {} and {}</source>
        <translation>它需要矩阵，实际为 {} 和 {}</translation>
    </message>
    <message>
        <source>it takes three axes, and is given {}</source>
        <translation>它需要三维输入，实际为 {}</translation>
    </message>
    <message>
        <source>it takes {} channels, and is given {}</source>
        <translation>它需要 {} 个通道，实际为 {} 个</translation>
    </message>
    <message>
        <source>it takes {} positions of axis {} of {}, and must take one</source>
        <translation>它在 {2} 的轴 {1} 上取了 {0} 个位置，但只能取一个</translation>
    </message>
    <message>
        <source>it uses a variable of a block that is not running</source>
        <translation>它用到的变量属于未在执行的 Block</translation>
    </message>
    <message>
        <source>it would have {} results</source>
        <translation>它会产生 {} 个结果</translation>
    </message>
    <message>
        <source>it would have {}, which is more than protobuf can read</source>
        <translation>其大小将达到 {}，超出 protobuf 的读取上限</translation>
    </message>
    <message>
        <source>it would make a tensor of {}</source>
        <translation>它会生成 {} 类型的张量</translation>
    </message>
    <message>
        <source>it would resize to {}</source>
        <translation>它会缩放到 {}</translation>
    </message>
    <message>
        <source>its &apos;axis&apos; of {} is out of range</source>
        <translation>其 &apos;axis&apos; 为 {}，超出范围</translation>
    </message>
    <message>
        <source>its &apos;max_sizes&apos; and &apos;min_sizes&apos; differ in number</source>
        <translation>其 &apos;max_sizes&apos; 与 &apos;min_sizes&apos; 的个数不一致</translation>
    </message>
    <message>
        <source>its &apos;min&apos; is above its &apos;max&apos;</source>
        <translation>其 &apos;min&apos; 大于 &apos;max&apos;</translation>
    </message>
    <message>
        <source>its &apos;paddings&apos; do not fit {}</source>
        <translation>其 &apos;paddings&apos; 与 {} 不符</translation>
    </message>
    <message>
        <source>its &apos;start_axis&apos; lies after its &apos;stop_axis&apos;</source>
        <translation>其 &apos;start_axis&apos; 位于 &apos;stop_axis&apos; 之后</translation>
    </message>
    <message>
        <source>its &apos;{}&apos; is out of range</source>
        <translation>其 &apos;{}&apos; 超出范围</translation>
    </message>
    <message>
        <source>its JSON is cut short or damaged; copy or export it again</source>
        <translation>其 JSON 不完整或已损坏；请重新复制或导出</translation>
    </message>
    <message>
        <source>its JSON is damaged; copy or export it again</source>
        <translation>其 JSON 已损坏；请重新复制或导出</translation>
    </message>
    <message>
        <source>its array has no element {}</source>
        <translation>其数组中没有元素 {}</translation>
    </message>
    <message>
        <source>its array is empty</source>
        <translation>其数组为空</translation>
    </message>
    <message>
        <source>its attribute &apos;dtype&apos; is {}, but its result is declared as {}</source>
        <translation>其属性 &apos;dtype&apos; 为 {}，但结果声明为 {}</translation>
    </message>
    <message>
        <source>its attribute &apos;porder&apos; is {}, which Shears does not handle</source>
        <translation>其属性 &apos;porder&apos; 为 {}，Shears 不支持</translation>
    </message>
    <message>
        <source>its attribute &apos;{}&apos; is not a number</source>
        <translation>其属性 &apos;{}&apos; 不是数值</translation>
    </message>
    <message>
        <source>its attribute &apos;{}&apos; is out of range</source>
        <translation>其属性 &apos;{}&apos; 超出范围</translation>
    </message>
    <message>
        <source>its attribute &apos;{}&apos; is {}, which Paddle 2 cannot express</source>
        <translation>其属性 &apos;{}&apos; 为 {}，Paddle 2 无法表示</translation>
    </message>
    <message>
        <source>its attribute {} is not of the kind that its legacy form takes</source>
        <translation>其属性 {} 的类型不符合旧格式的要求</translation>
    </message>
    <message>
        <source>its attribute {} is set, which Shears does not handle</source>
        <translation>它设置了属性 {}，Shears 不支持</translation>
    </message>
    <message>
        <source>its attribute {} is {}, which Shears does not handle</source>
        <translation>其属性 {} 为 {}，Shears 不支持</translation>
    </message>
    <message>
        <source>its axes and steps differ in number</source>
        <translation>其轴与步长的个数不一致</translation>
    </message>
    <message>
        <source>its batch sizes</source>
        <translation>批大小</translation>
    </message>
    <message>
        <source>its block {} has no list of ops; copy or export it again</source>
        <translation>其 Block {} 没有算子列表；请重新复制或导出</translation>
    </message>
    <message>
        <source>its blocks are nested more than {} deep</source>
        <translation>其 Block 的嵌套超过 {} 层</translation>
    </message>
    <message>
        <source>its blocks own one another in a circle, or too many times over</source>
        <translation>其 Block 之间循环嵌套，或被重复引用的次数过多</translation>
    </message>
    <message>
        <source>its bounds and steps differ in number</source>
        <translation>其边界与步长的个数不一致</translation>
    </message>
    <message>
        <source>Paddle 2 cannot compute it in {}</source>
        <translation>Paddle 2 无法以 {} 计算它</translation>
    </message>
    <message>
        <source>Paddle 2 cannot compute it on a tensor without axes</source>
        <translation>Paddle 2 无法在零维张量上计算它</translation>
    </message>
    <message>
        <source>Paddle 2 cannot compute it on an empty tensor</source>
        <translation>Paddle 2 无法在空张量上计算它</translation>
    </message>
    <message>
        <source>Paddle 2 cannot compute it on more than {} axes</source>
        <translation>Paddle 2 无法在超过 {} 个轴的张量上计算它</translation>
    </message>
    <message>
        <source>Paddle 2 cannot slice an axis of size {} from {} to {}</source>
        <translation>Paddle 2 无法对大小为 {} 的轴做从 {} 到 {} 的切片</translation>
    </message>
    <message>
        <source>Paddle 2 cannot take the nearest pixels of a volume</source>
        <translation>Paddle 2 无法对三维体数据做最近邻采样</translation>
    </message>
    <message>
        <source>Paddle 2 does not count its axis from the end</source>
        <translation>Paddle 2 不支持从末尾倒数其轴</translation>
    </message>
    <message>
        <source>Paddle 2 does not count the index {} from the end</source>
        <translation>Paddle 2 不会把索引 {} 当作从末尾倒数</translation>
    </message>
    <message>
        <source>Paddle 2 has no range from {} to {} with its step</source>
        <translation>Paddle 2 无法按其步长生成从 {} 到 {} 的序列</translation>
    </message>
    <message>
        <source>it broadcasts its operands, which Paddle 2 cannot</source>
        <translation>它会广播操作数，而 Paddle 2 做不到</translation>
    </message>
    <message>
        <source>it rounds to bfloat16, where Paddle 2 drops the last digits</source>
        <translation>它舍入到 bfloat16，而 Paddle 2 会直接截断末位</translation>
    </message>
    <message>
        <source>it takes a mean of integers, which the versions round differently</source>
        <translation>它对整数求平均，而两个版本的取整方式不同</translation>
    </message>
    <message>
        <source>its sizes do not fit the axes of its image</source>
        <translation>其尺寸与图像的轴不匹配</translation>
    </message>
    <message>
        <source>one of its tensors lacks the axis {}</source>
        <translation>它的某个张量没有轴 {}</translation>
    </message>
    <message>
        <source>paddle.jit.load would skip {} or lose its result, because of the name {}. Give that variable another name.</source>
        <translation>paddle.jit.load 会跳过 {} 或丢失其结果，原因在于名称 {}。请给该变量换一个名称。</translation>
    </message>
    <message>
        <source>the number of axes that it indexes is not known</source>
        <translation>它所索引的轴数未知</translation>
    </message>
    <message>
        <source>{} is saved as {}, because paddle.jit.load would lose it otherwise.</source>
        <translation>{} 将保存为 {}，否则 paddle.jit.load 会丢失它。</translation>
    </message>
    <message>
        <source>its channels and what its anchors need</source>
        <translation>实际通道数与锚框所需的通道数</translation>
    </message>
    <message>
        <source>its condition is not one value</source>
        <translation>其条件不是单个值</translation>
    </message>
    <message>
        <source>its counts of boxes do not add up to its {} boxes</source>
        <translation>各图的检测框数之和不等于总数 {}</translation>
    </message>
    <message>
        <source>its data does not fill its shape</source>
        <translation>其数据量与形状不符</translation>
    </message>
    <message>
        <source>its data file {} is not there</source>
        <translation>其数据文件 {} 不存在</translation>
    </message>
    <message>
        <source>its entry {} is unknown</source>
        <translation>无法识别其中的条目 {}</translation>
    </message>
    <message>
        <source>its entry {} is unknown, or is not a list</source>
        <translation>其中的条目 {} 无法识别，或不是列表</translation>
    </message>
    <message>
        <source>its file has changed</source>
        <translation>其文件已更改</translation>
    </message>
    <message>
        <source>its file has changed, or ends too soon</source>
        <translation>其文件已更改或不完整</translation>
    </message>
    <message>
        <source>its filter of {} does not divide into {} groups</source>
        <translation>其卷积核 {} 无法均分为 {} 组</translation>
    </message>
    <message>
        <source>its ids are {}</source>
        <translation>其 id 为 {}</translation>
    </message>
    <message>
        <source>its ids are {}, and must end in a size of 1</source>
        <translation>其 id 为 {}，但最后一维必须为 1</translation>
    </message>
    <message>
        <source>its index is a scalar</source>
        <translation>其索引是标量</translation>
    </message>
    <message>
        <source>its indices are {}</source>
        <translation>其索引为 {}</translation>
    </message>
    <message>
        <source>its indices do not match its values</source>
        <translation>其索引与数值不对应</translation>
    </message>
    <message>
        <source>its input &apos;{}&apos; has an element that was never written</source>
        <translation>其输入 &apos;{}&apos; 中有从未写入的元素</translation>
    </message>
    <message>
        <source>its input &apos;{}&apos; has no value</source>
        <translation>其输入 &apos;{}&apos; 没有值</translation>
    </message>
    <message>
        <source>its input &apos;{}&apos; is a list of tensors, which Shears does not handle</source>
        <translation>其输入 &apos;{}&apos; 是张量列表，Shears 不支持</translation>
    </message>
    <message>
        <source>its input &apos;{}&apos; is {}, and must have {} axes</source>
        <translation>其输入 &apos;{}&apos; 为 {}，但必须是 {} 维</translation>
    </message>
    <message>
        <source>its input &apos;{}&apos; is {}, and must have {} elements</source>
        <translation>其输入 &apos;{}&apos; 为 {}，但必须有 {} 个元素</translation>
    </message>
    <message>
        <source>its input is a scalar</source>
        <translation>其输入是标量</translation>
    </message>
    <message>
        <source>its input is empty</source>
        <translation>其输入为空</translation>
    </message>
    <message>
        <source>its input is {}</source>
        <translation>其输入为 {}</translation>
    </message>
    <message>
        <source>its input is {}, which Shears does not handle</source>
        <translation>其输入为 {}，Shears 不支持</translation>
    </message>
    <message>
        <source>its input of {} is too small for its kernel of {}</source>
        <translation>其输入大小 {} 小于核大小 {}</translation>
    </message>
    <message>
        <source>its input {} has no channels</source>
        <translation>其输入 {} 没有通道维</translation>
    </message>
    <message>
        <source>its input {} is not a matrix</source>
        <translation>其输入 {} 不是矩阵</translation>
    </message>
    <message>
        <source>its inputs differ in rank</source>
        <translation>各输入的维数不同</translation>
    </message>
    <message>
        <source>its inputs {} and {} differ in shape</source>
        <translation>其输入 {} 和 {} 的形状不同</translation>
    </message>
    <message>
        <source>its inputs {} and {} differ in type</source>
        <translation>其输入 {} 和 {} 的类型不同</translation>
    </message>
    <message>
        <source>its kernel has no size</source>
        <translation>其核大小无效</translation>
    </message>
    <message>
        <source>its labels do not fit its emissions</source>
        <translation>其标签与发射矩阵不匹配</translation>
    </message>
    <message>
        <source>its labels {} do not fit {}</source>
        <translation>其标签 {} 与 {} 不匹配</translation>
    </message>
    <message>
        <source>its legacy form cannot take a computed &apos;{}&apos;</source>
        <translation>旧格式的对应算子不接受由计算得到的 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>its legacy form has no attribute {}</source>
        <translation>旧格式的对应算子没有属性 {}</translation>
    </message>
    <message>
        <source>its legacy form has no place for its operand {}</source>
        <translation>旧格式的对应算子无法接收操作数 {}</translation>
    </message>
    <message>
        <source>its legacy form lacks its result {}, which is read</source>
        <translation>它的结果 {} 被用到，但旧格式的对应算子没有该结果</translation>
    </message>
    <message>
        <source>its legacy form takes sizes one by one, and their number is not known</source>
        <translation>旧格式需要逐个给出各维大小，但维数未知</translation>
    </message>
    <message>
        <source>its levels run from {} to {}</source>
        <translation>其层级范围为 {} 到 {}</translation>
    </message>
    <message>
        <source>its operand is not a list with an item {}</source>
        <translation>其操作数不是含有第 {} 项的列表</translation>
    </message>
    <message>
        <source>its order has axis {} twice</source>
        <translation>其排列中轴 {} 出现了两次</translation>
    </message>
    <message>
        <source>its order of {} axes does not fit {}</source>
        <translation>其 {} 个轴的排列与 {} 不符</translation>
    </message>
    <message>
        <source>its range does not end</source>
        <translation>其区间没有终点</translation>
    </message>
    <message>
        <source>its result is random</source>
        <translation>其结果是随机的</translation>
    </message>
    <message>
        <source>its sections do not add up to {}</source>
        <translation>各段大小之和不等于 {}</translation>
    </message>
    <message>
        <source>its shape copies axis {}, which {} lacks</source>
        <translation>其形状要沿用轴 {}，但 {} 没有该轴</translation>
    </message>
    <message>
        <source>its shape has a size of {}</source>
        <translation>其形状中有一维为 {}</translation>
    </message>
    <message>
        <source>its shape has more than one -1</source>
        <translation>其形状中有多个 -1</translation>
    </message>
    <message>
        <source>its shape is damaged</source>
        <translation>其形状已损坏</translation>
    </message>
    <message>
        <source>its slopes {} do not fit {}</source>
        <translation>其斜率 {} 与 {} 不匹配</translation>
    </message>
    <message>
        <source>its step is 0</source>
        <translation>其步长为 0</translation>
    </message>
    <message>
        <source>its strides, dilations or pads do not fit its window</source>
        <translation>其 strides、dilations 或 pads 与窗口不符</translation>
    </message>
    <message>
        <source>its text is cut short or damaged ({})</source>
        <translation>其文本不完整或已损坏（{}）</translation>
    </message>
    <message>
        <source>its text is not UTF-8; save it as UTF-8, or export it again</source>
        <translation>其文本不是 UTF-8 编码；请另存为 UTF-8，或重新导出</translation>
    </message>
    <message>
        <source>its type or shape is not known</source>
        <translation>其类型或形状未知</translation>
    </message>
    <message>
        <source>its updates {} do not fit {}</source>
        <translation>其更新值 {} 与 {} 不匹配</translation>
    </message>
    <message>
        <source>its value differs by {:.3g}</source>
        <translation>数值相差 {:.3g}</translation>
    </message>
    <message>
        <source>its value is not a real number</source>
        <translation>它的值不是实数</translation>
    </message>
    <message>
        <source>its values do not fit its shape</source>
        <translation>其数值与形状不符</translation>
    </message>
    <message>
        <source>its weight has no name</source>
        <translation>其权重没有名称</translation>
    </message>
    <message>
        <source>its weights, states or lengths do not fit its layers</source>
        <translation>其权重、状态或序列长度与各层不匹配</translation>
    </message>
    <message>
        <source>its window has {} axes, which does not fit {}</source>
        <translation>其窗口有 {} 个轴，与 {} 不符</translation>
    </message>
    <message>
        <source>its window is larger than the size {}</source>
        <translation>其窗口大于尺寸 {}</translation>
    </message>
    <message>
        <source>its zero point is not 0, which Shears does not handle</source>
        <translation>其零点不为 0，Shears 不支持</translation>
    </message>
    <message>
        <source>legacy</source>
        <translation>旧格式</translation>
    </message>
    <message>
        <source>line {}: {}</source>
        <translation>第 {} 行：{}</translation>
    </message>
    <message>
        <source>model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>more text follows the end of its JSON; copy or export it again</source>
        <translation>JSON 结束后还有多余的文本；请重新复制或导出</translation>
    </message>
    <message>
        <source>moved to another block: {} → {}</source>
        <translation>移到了另一个 Block：{} → {}</translation>
    </message>
    <message>
        <source>multi-branch convolution</source>
        <translation>多分支卷积</translation>
    </message>
    <message>
        <source>nearest is</source>
        <translation>最接近的是</translation>
    </message>
    <message>
        <source>neck</source>
        <translation>颈部网络</translation>
    </message>
    <message>
        <source>no computed value crosses the place after {}</source>
        <translation>没有任何计算结果跨过 {} 之后的位置</translation>
    </message>
    <message>
        <source>no op</source>
        <translation>无</translation>
    </message>
    <message>
        <source>no op has the type {}{}</source>
        <translation>没有类型为 {} 的算子{}</translation>
    </message>
    <message>
        <source>no value has the id {}</source>
        <translation>没有编号为 {} 的值</translation>
    </message>
    <message>
        <source>no variable is named {}; the value with that id is &apos;%{}&apos;</source>
        <translation>没有名为 {} 的变量；该编号的值应写作 &apos;%{}&apos;</translation>
    </message>
    <message>
        <source>no variable is named {}{}</source>
        <translation>没有名为 {} 的变量{}</translation>
    </message>
    <message>
        <source>no variable matches {}</source>
        <translation>没有与 {} 匹配的变量</translation>
    </message>
    <message>
        <source>not set</source>
        <translation>未设置</translation>
    </message>
    <message>
        <source>nothing</source>
        <translation>无</translation>
    </message>
    <message>
        <source>nothing takes the place of {}</source>
        <translation>找不到与 {} 对应的位置</translation>
    </message>
    <message>
        <source>numbers</source>
        <translation>数值</translation>
    </message>
    <message>
        <source>numbers of 32 bits</source>
        <translation> 32 位浮点数</translation>
    </message>
    <message>
        <source>numpy has no type for {}</source>
        <translation>NumPy 没有与 {} 对应的类型</translation>
    </message>
    <message>
        <source>on line {}, {}</source>
        <translation>第 {} 行，{}</translation>
    </message>
    <message>
        <source>one of its attributes is not a number</source>
        <translation>它有一个属性不是数值</translation>
    </message>
    <message>
        <source>one of its boxes is far larger than its image</source>
        <translation>有一个检测框远大于图像</translation>
    </message>
    <message>
        <source>one of its operands is omitted</source>
        <translation>它有一个操作数被省略</translation>
    </message>
    <message>
        <source>one of its scores is not a number</source>
        <translation>它有一个得分为 NaN</translation>
    </message>
    <message>
        <source>oneDNN cannot compute it ({})</source>
        <translation>oneDNN 无法计算（{}）</translation>
    </message>
    <message>
        <source>oneDNN cannot multiply its matrices</source>
        <translation>oneDNN 无法完成其矩阵乘法</translation>
    </message>
    <message>
        <source>operand {}</source>
        <translation>操作数 {}</translation>
    </message>
    <message>
        <source>other contents</source>
        <translation>内容不同</translation>
    </message>
    <message>
        <source>output</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>outputs</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>packing failed</source>
        <translation>打包失败</translation>
    </message>
    <message>
        <source>rank</source>
        <translation>维数</translation>
    </message>
    <message>
        <source>removed</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>residual block</source>
        <translation>残差块</translation>
    </message>
    <message>
        <source>residual bottleneck</source>
        <translation>残差瓶颈块</translation>
    </message>
    <message>
        <source>result</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>second</source>
        <translation>第二个</translation>
    </message>
    <message>
        <source>separable convolution</source>
        <translation>深度可分离卷积</translation>
    </message>
    <message>
        <source>separable residual block</source>
        <translation>可分离残差块</translation>
    </message>
    <message>
        <source>shapes cannot follow past {}: {}</source>
        <translation>形状无法推导到 {} 之后：{}</translation>
    </message>
    <message>
        <source>some of its data is external, but it does not say where</source>
        <translation>部分数据存放在外部，但没有指明位置</translation>
    </message>
    <message>
        <source>squeeze and excitation</source>
        <translation>SE 模块</translation>
    </message>
    <message>
        <source>stem</source>
        <translation>起始层</translation>
    </message>
    <message>
        <source>text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>texts in double quotes</source>
        <translation>带双引号的文本</translation>
    </message>
    <message>
        <source>the LoD offsets of level {} must ascend from 0 to {}</source>
        <translation>第 {} 层的 LoD 偏移量必须从 0 递增到 {}</translation>
    </message>
    <message>
        <source>the arriving input</source>
        <translation>传入的输入</translation>
    </message>
    <message>
        <source>the attribute {} cannot be changed</source>
        <translation>属性 {} 不可修改</translation>
    </message>
    <message>
        <source>the attribute {} cannot hold {}</source>
        <translation>属性 {} 不能取值 {}</translation>
    </message>
    <message>
        <source>the attribute {} of {} is not of a type that can be edited</source>
        <translation>{1} 的属性 {0} 属于不可修改的类型</translation>
    </message>
    <message>
        <source>the attribute {} of {} takes {}, not {}</source>
        <translation>{1} 的属性 {0} 应为{2}，不能是 {3}</translation>
    </message>
    <message>
        <source>the attribute {} takes one value</source>
        <translation>属性 {} 只能取一个值</translation>
    </message>
    <message>
        <source>the attributes of {} follow from names, shapes and order, so edit those</source>
        <translation>{} 的属性由名称、形状和顺序决定，请改为修改这些内容</translation>
    </message>
    <message>
        <source>the channels of its input and of its filter</source>
        <translation>输入与卷积核的通道数</translation>
    </message>
    <message>
        <source>the channels of {} do not divide by the square of {}</source>
        <translation>{} 的通道数不能被 {} 的平方整除</translation>
    </message>
    <message>
        <source>the coordinates of its boxes</source>
        <translation>检测框的坐标数</translation>
    </message>
    <message>
        <source>the coordinates of its boxes and of a rectangle</source>
        <translation>检测框与矩形的坐标数</translation>
    </message>
    <message>
        <source>the coordinates of its grid and of an image</source>
        <translation>采样网格与图像的坐标数</translation>
    </message>
    <message>
        <source>the description of {} is damaged</source>
        <translation>{} 的描述已损坏</translation>
    </message>
    <message>
        <source>the element type of one of its tensors is not known</source>
        <translation>它有一个张量的数据类型未知</translation>
    </message>
    <message>
        <source>the elements of {} are not known</source>
        <translation>{} 的元素未知</translation>
    </message>
    <message>
        <source>the file no longer has {}</source>
        <translation>文件中已没有 {}</translation>
    </message>
    <message>
        <source>the index {} is outside an axis of size {}</source>
        <translation>索引 {} 超出了大小为 {} 的轴</translation>
    </message>
    <message>
        <source>the index {} is outside axis {} of {}</source>
        <translation>索引 {0} 超出了 {2} 的轴 {1}</translation>
    </message>
    <message>
        <source>the index {} is outside its depth of {}</source>
        <translation>索引 {} 超出了深度 {}</translation>
    </message>
    <message>
        <source>the index {} is outside the {} elements that an array may have</source>
        <translation>索引 {} 超出了数组 {} 个元素的上限</translation>
    </message>
    <message>
        <source>the inner sizes of its matrices</source>
        <translation>两个矩阵的内维大小</translation>
    </message>
    <message>
        <source>the input {} is not given</source>
        <translation>未提供输入 {}</translation>
    </message>
    <message>
        <source>the input {} is {}, and must be {}</source>
        <translation>输入 {} 为 {}，但必须是 {}</translation>
    </message>
    <message>
        <source>the label {} is not a class</source>
        <translation>标签 {} 不是有效的类别</translation>
    </message>
    <message>
        <source>the loop&apos;s state</source>
        <translation>循环状态</translation>
    </message>
    <message>
        <source>the model has no output {}</source>
        <translation>模型没有输出 {}</translation>
    </message>
    <message>
        <source>the model needs {}, and was given {}</source>
        <translation>模型需要 {}，实际提供了 {} 个</translation>
    </message>
    <message>
        <source>the new shapes conflict at {}{}: {}</source>
        <translation>新的形状在 {} 处冲突{}：{}</translation>
    </message>
    <message>
        <source>the numbers in its image size and in a size</source>
        <translation>图像尺寸的实际元素数与应有元素数</translation>
    </message>
    <message>
        <source>the numbers of its boxes</source>
        <translation>检测框的个数</translation>
    </message>
    <message>
        <source>the output</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>the rank of its result is not known</source>
        <translation>其结果的维数未知</translation>
    </message>
    <message>
        <source>the rank of one of its tensors is not known</source>
        <translation>它有一个张量的维数未知</translation>
    </message>
    <message>
        <source>the result of its block</source>
        <translation>其 Block 的结果</translation>
    </message>
    <message>
        <source>the result of its second block</source>
        <translation>其第二个 Block 的结果</translation>
    </message>
    <message>
        <source>the rows of its transitions and its tags with a start and an end</source>
        <translation>转移矩阵的行数与含起止标签的标签数</translation>
    </message>
    <message>
        <source>the run was cancelled</source>
        <translation>运行已取消</translation>
    </message>
    <message>
        <source>the same values in other bits</source>
        <translation>数值相同，但二进制表示不同</translation>
    </message>
    <message>
        <source>the shape {} does not broadcast to {}</source>
        <translation>形状 {} 无法广播到 {}</translation>
    </message>
    <message>
        <source>the shape {} is too large for {}</source>
        <translation>形状 {} 对 {} 来说过大</translation>
    </message>
    <message>
        <source>the shapes {} and {} do not broadcast</source>
        <translation>形状 {} 和 {} 无法广播</translation>
    </message>
    <message>
        <source>the shapes {} cannot be broadcast</source>
        <translation>形状 {} 无法广播</translation>
    </message>
    <message>
        <source>the size of its result is not known before it runs</source>
        <translation>其结果的大小要到运行时才能确定</translation>
    </message>
    <message>
        <source>the size to expand to and the size of its input</source>
        <translation>扩展的目标大小与输入大小</translation>
    </message>
    <message>
        <source>the sizes of its boxes and of its scores</source>
        <translation>检测框与得分的大小</translation>
    </message>
    <message>
        <source>the sizes of its inputs</source>
        <translation>各输入的大小</translation>
    </message>
    <message>
        <source>the stored weight</source>
        <translation>存储的权重</translation>
    </message>
    <message>
        <source>the tags of its emissions and of its transitions</source>
        <translation>发射矩阵与转移矩阵的标签数</translation>
    </message>
    <message>
        <source>the types of {} and {} differ</source>
        <translation>{} 和 {} 的类型不同</translation>
    </message>
    <message>
        <source>the value from outside</source>
        <translation>来自外层的值</translation>
    </message>
    <message>
        <source>the weight {} has a file of its own, and {} cannot name one</source>
        <translation>权重 {} 单独存为一个文件，而 {} 不能用作文件名</translation>
    </message>
    <message>
        <source>the widths of its input and of its weight</source>
        <translation>输入与权重的宽度</translation>
    </message>
    <message>
        <source>the {} of some external data is {}</source>
        <translation>某项外部数据的 {} 为 {}</translation>
    </message>
    <message>
        <source>there can be no tensor of {}</source>
        <translation>不存在 {} 这样的张量</translation>
    </message>
    <message>
        <source>there is no block {}: the program has {}</source>
        <translation>Block {} 不存在：模型只有 {}</translation>
    </message>
    <message>
        <source>there is no op {}: block {} has {}</source>
        <translation>算子 {} 不存在：Block {} 只有 {}</translation>
    </message>
    <message>
        <source>there is no op {}: the program has {}</source>
        <translation>算子 {} 不存在：模型只有 {}</translation>
    </message>
    <message>
        <source>there is no tensor to write</source>
        <translation>没有可写入的张量</translation>
    </message>
    <message>
        <source>there is not enough memory</source>
        <translation>内存不足</translation>
    </message>
    <message>
        <source>there is nothing to join along axis {}</source>
        <translation>轴 {} 上没有可拼接的内容</translation>
    </message>
    <message>
        <source>this cut would have to rename a variable of {}, whose blocks may depend on the name</source>
        <translation>这样截取需要重命名 {} 的一个变量，而它的 Block 可能依赖该名称</translation>
    </message>
    <message>
        <source>transformer layer</source>
        <translation>Transformer 层</translation>
    </message>
    <message>
        <source>true or false</source>
        <translation> true 或 false</translation>
    </message>
    <message>
        <source>type and rank</source>
        <translation>类型和维数</translation>
    </message>
    <message>
        <source>type: {} → {}</source>
        <translation>类型：{} → {}</translation>
    </message>
    <message>
        <source>unknown type</source>
        <translation>类型未知</translation>
    </message>
    <message>
        <source>unused block</source>
        <translation>未使用的 Block</translation>
    </message>
    <message>
        <source>up to </source>
        <translation>最大</translation>
    </message>
    <message>
        <source>version {}</source>
        <translation>版本 {}</translation>
    </message>
    <message>
        <source>weight</source>
        <translation>权重</translation>
    </message>
    <message>
        <source>what {} writes</source>
        <translation> {} 写入的值</translation>
    </message>
    <message>
        <source>whole numbers</source>
        <translation>整数</translation>
    </message>
    <message>
        <source>whole numbers of 32 bits</source>
        <translation> 32 位整数</translation>
    </message>
    <message>
        <source>with {}</source>
        <translation>含 {}</translation>
    </message>
    <message>
        <source>{0} of {1}</source>
        <translation>{0} / {1}</translation>
    </message>
    <message>
        <source>{} Not all old files could be put back: the others are in {}.</source>
        <translation>{}部分原文件未能放回原处，它们位于 {}。</translation>
    </message>
    <message>
        <source>{} Save it as a .pdmodel file.</source>
        <translation>{}请将它保存为 .pdmodel 文件。</translation>
    </message>
    <message>
        <source>{} Weights were compared by their shapes alone.</source>
        <translation>{}仅对比了权重的形状。</translation>
    </message>
    <message>
        <source>{} and {}</source>
        <translation>{} 和 {}</translation>
    </message>
    <message>
        <source>{} and {} cannot be joined along axis {}</source>
        <translation>{} 和 {} 无法沿轴 {} 拼接</translation>
    </message>
    <message>
        <source>{} and {} differ in rank</source>
        <translation>{} 和 {} 的维数不同</translation>
    </message>
    <message>
        <source>{} and {} do not line up at axis {}</source>
        <translation>{} 和 {} 无法在轴 {} 上对齐</translation>
    </message>
    <message>
        <source>{} block</source>
        <translation>{} 个 Block</translation>
    </message>
    <message>
        <source>{} byte</source>
        <translation>{} 字节</translation>
    </message>
    <message>
        <source>{} cannot be a name: use one line of UTF-8 text, of {} at most</source>
        <translation>{} 不能用作名称：请使用单行 UTF-8 文本，且不超过 {}</translation>
    </message>
    <message>
        <source>{} cannot be expanded to {} axes</source>
        <translation>无法将 {} 扩展为 {} 维</translation>
    </message>
    <message>
        <source>{} cannot be multiplied by {}</source>
        <translation>{} 无法与 {} 相乘</translation>
    </message>
    <message>
        <source>{} cannot be renamed to {}, because the model has that name already</source>
        <translation>无法将 {} 重命名为 {}，模型中已有该名称</translation>
    </message>
    <message>
        <source>{} cannot be reshaped to {}</source>
        <translation>无法将 {} 变形为 {}</translation>
    </message>
    <message>
        <source>{} cannot be split into {} equal parts</source>
        <translation>无法将 {} 均分为 {} 份</translation>
    </message>
    <message>
        <source>{} cannot be the name of an array</source>
        <translation>{} 不能用作数组名</translation>
    </message>
    <message>
        <source>{} cannot become {}</source>
        <translation>{} 无法变为 {}</translation>
    </message>
    <message>
        <source>{} cannot read a program in text form, only in binary.</source>
        <translation>{} 无法读取文本格式的模型，只支持二进制格式。</translation>
    </message>
    <message>
        <source>{} cannot run: {}</source>
        <translation>{} 无法运行：{}</translation>
    </message>
    <message>
        <source>{} channels do not divide into {} groups</source>
        <translation>{} 个通道无法均分为 {} 组</translation>
    </message>
    <message>
        <source>{} data file</source>
        <translation>{} 个数据文件</translation>
    </message>
    <message>
        <source>{} differ: {} and {}</source>
        <translation>{}不一致：{} 和 {}</translation>
    </message>
    <message>
        <source>{} difference</source>
        <translation>{} 处差异</translation>
    </message>
    <message>
        <source>{} does not divide into {} groups</source>
        <translation>{} 无法均分为 {} 组</translation>
    </message>
    <message>
        <source>{} does not divide into {} parts</source>
        <translation>{} 无法均分为 {} 份</translation>
    </message>
    <message>
        <source>{} does not fit the type of its tensor</source>
        <translation>{} 不符合其张量的类型</translation>
    </message>
    <message>
        <source>{} does not fit the weights {}</source>
        <translation>{} 与权重 {} 不匹配</translation>
    </message>
    <message>
        <source>{} does not fit {}</source>
        <translation>{} 与 {} 不匹配</translation>
    </message>
    <message>
        <source>{} does not read models of Paddle {}, only of 2.0 and later.</source>
        <translation>{} 无法读取 Paddle {} 的模型，只支持 2.0 及以上版本。</translation>
    </message>
    <message>
        <source>{} does not read {} models.</source>
        <translation>{} 无法读取 {} 模型。</translation>
    </message>
    <message>
        <source>{} does not write {}, which is written by {}</source>
        <translation>{} 并不写入 {}；写入它的算子：{}</translation>
    </message>
    <message>
        <source>{} ends before the tensor {} does; copy or export it again.</source>
        <translation>{} 在张量 {} 结束之前就已结束；请重新复制或导出。</translation>
    </message>
    <message>
        <source>{} exists only inside block {}{}, and a cut takes values of block 0</source>
        <translation>{} 只存在于 Block {}{} 内部，而子图的输入输出必须位于 Block 0</translation>
    </message>
    <message>
        <source>{} file</source>
        <translation>{} 个文件</translation>
    </message>
    <message>
        <source>{} gets no value in this run</source>
        <translation>本次运行中 {} 没有得到值</translation>
    </message>
    <message>
        <source>{} has a place in the order of the {}, but is not one</source>
        <translation>{0} 出现在{1}的顺序中，但它不是{1}</translation>
    </message>
    <message>
        <source>{} has changed since the model was opened; open the model again.</source>
        <translation>{} 在模型打开后已更改；请重新打开模型。</translation>
    </message>
    <message>
        <source>{} has no attribute {}{}{}</source>
        <translation>{} 没有属性 {}{}{}</translation>
    </message>
    <message>
        <source>{} has no axis {}</source>
        <translation>{} 没有轴 {}</translation>
    </message>
    <message>
        <source>{} has no such elements</source>
        <translation>{} 中没有这些元素</translation>
    </message>
    <message>
        <source>{} has no {} positions from {} on along axis {}</source>
        <translation>{0} 在轴 {3} 上从 {2} 起不足 {1} 个位置</translation>
    </message>
    <message>
        <source>{} has no {}.</source>
        <translation>{} 不支持 {}。</translation>
    </message>
    <message>
        <source>{} holds weights that could belong to {} programs; open one of them: {}.</source>
        <translation>{} 中的权重可能属于 {} 个模型；请打开其中一个：{}。</translation>
    </message>
    <message>
        <source>{} input</source>
        <translation>{} 个输入</translation>
    </message>
    <message>
        <source>{} is a file</source>
        <translation>{} 是一个文件</translation>
    </message>
    <message>
        <source>{} is a folder; name a file.</source>
        <translation>{} 是文件夹；请指定一个文件。</translation>
    </message>
    <message>
        <source>{} is computed in another way now, and was taken by its name.</source>
        <translation>{} 的计算方式已改变，现按名称选取。</translation>
    </message>
    <message>
        <source>{} is computed only in training, by {}</source>
        <translation>{} 仅在训练时由 {} 计算</translation>
    </message>
    <message>
        <source>{} is defined more than once, which ONNX does not allow.</source>
        <translation>{} 被多次定义，ONNX 不允许这样做。</translation>
    </message>
    <message>
        <source>{} is given two places in the order</source>
        <translation>{} 在顺序中出现了两次</translation>
    </message>
    <message>
        <source>{} is neither a back end nor the file of an op table; the back ends are {}.</source>
        <translation>{} 既不是后端，也不是算子表文件；可用的后端有 {}。</translation>
    </message>
    <message>
        <source>{} is never given a value, so it cannot be an output</source>
        <translation>{} 从未被赋值，不能作为输出</translation>
    </message>
    <message>
        <source>{} is no op</source>
        <translation>{} 不是算子</translation>
    </message>
    <message>
        <source>{} is no result of {} any more</source>
        <translation>{} 已不再是 {} 的结果</translation>
    </message>
    <message>
        <source>{} is not a format; the formats are legacy, pir and onnx</source>
        <translation>{} 不是有效的格式；可用的格式有 legacy、pir 和 onnx</translation>
    </message>
    <message>
        <source>{} is not a regular expression ({})</source>
        <translation>{} 不是有效的正则表达式（{}）</translation>
    </message>
    <message>
        <source>{} is not a regular file or a folder.</source>
        <translation>{} 不是普通文件或文件夹。</translation>
    </message>
    <message>
        <source>{} is not a shape such as 1,3,-1,-1</source>
        <translation>{} 不是有效的形状，应形如 1,3,-1,-1</translation>
    </message>
    <message>
        <source>{} is not a tensor ({}), and only tensors can be fed</source>
        <translation>{} 不是张量（{}），只有张量才能作为输入</translation>
    </message>
    <message>
        <source>{} is not a tensor ({}), so it cannot be an output</source>
        <translation>{} 不是张量（{}），不能作为输出</translation>
    </message>
    <message>
        <source>{} is not a tensor that the model takes as an input</source>
        <translation>{} 不是模型的输入张量</translation>
    </message>
    <message>
        <source>{} is not a type</source>
        <translation>{} 不是有效的类型</translation>
    </message>
    <message>
        <source>{} is not a type; the types are {}</source>
        <translation>{} 不是有效的类型；可用的类型有 {}</translation>
    </message>
    <message>
        <source>{} is not a whole number</source>
        <translation>{} 不是整数</translation>
    </message>
    <message>
        <source>{} is not an image</source>
        <translation>{} 不是图像</translation>
    </message>
    <message>
        <source>{} is not an op type; give one on each line, or put commas between them</source>
        <translation>{} 不是算子类型；请每行写一个，或用逗号分隔</translation>
    </message>
    <message>
        <source>{} is now {}</source>
        <translation>{} 现为 {}</translation>
    </message>
    <message>
        <source>{} is saved as {}, because another value has its name at the same time.</source>
        <translation>{} 将保存为 {}，因为同时还有另一个值使用该名称。</translation>
    </message>
    <message>
        <source>{} is the result of {}; pick the value that it fetches</source>
        <translation>{} 是 {} 的结果；请选择它所获取的变量</translation>
    </message>
    <message>
        <source>{} is used, but nothing defines it.</source>
        <translation>{} 被使用，但没有定义。</translation>
    </message>
    <message>
        <source>{} is written more than once, and is taken to mean {}. The other {} {}.</source>
        <translation>{0} 被多次写入，此处取的是{1}。其他写入为 {2:.0}{3}。</translation>
    </message>
    <message>
        <source>{} is {}</source>
        <translation>{} 为 {}</translation>
    </message>
    <message>
        <source>{} is {}, so it takes {}, not {}</source>
        <translation>{} 的形状为 {}，因此需要 {}，而不是 {} 个</translation>
    </message>
    <message>
        <source>{} lacks the input {}, which must be {}; it holds {}.</source>
        <translation>{} 中缺少输入 {}（应为 {}）；其中的数组：{}。</translation>
    </message>
    <message>
        <source>{} lies in a block that no op runs</source>
        <translation>{} 所在的 Block 不会被任何算子执行</translation>
    </message>
    <message>
        <source>{} model input</source>
        <translation>{} 个模型输入</translation>
    </message>
    <message>
        <source>{} of an unknown type</source>
        <translation>{}，类型未知</translation>
    </message>
    <message>
        <source>{} of {}</source>
        <translation>{1} 的 {0}</translation>
    </message>
    <message>
        <source>{} of {} {}</source>
        <translation>{1}中有 {0} 个{2}</translation>
    </message>
    <message>
        <source>{} of {} {}, by {}{:.3g}</source>
        <translation>{1}中有 {0} 个{2}，{3}相差 {4:.3g}</translation>
    </message>
    <message>
        <source>{} op</source>
        <translation>{} 个算子</translation>
    </message>
    <message>
        <source>{} ops have the type {}, so name one by its place: {}</source>
        <translation>有 {} 个算子的类型为 {}，请用位置指定其中一个：{}</translation>
    </message>
    <message>
        <source>{} output</source>
        <translation>{} 个输出</translation>
    </message>
    <message>
        <source>{} reads only model inputs, weights and constants, so nothing lies before it</source>
        <translation>{} 只读取模型输入、权重和常量，它之前没有可保留的内容</translation>
    </message>
    <message>
        <source>{} runs only in training</source>
        <translation>{} 仅在训练时运行</translation>
    </message>
    <message>
        <source>{} should have the form OLD=NEW</source>
        <translation>{} 应写成 OLD=NEW 的形式</translation>
    </message>
    <message>
        <source>{} should have the form OP.ATTR=JSON, such as multiclass_nms3.nms_threshold=0.5</source>
        <translation>{} 应写成 OP.ATTR=JSON 的形式，例如 multiclass_nms3.nms_threshold=0.5</translation>
    </message>
    <message>
        <source>{} should have the form {}</source>
        <translation>{} 应写成 {} 的形式</translation>
    </message>
    <message>
        <source>{} size</source>
        <translation>{} 个维度</translation>
    </message>
    <message>
        <source>{} stack</source>
        <translation>{}堆叠</translation>
    </message>
    <message>
        <source>{} supports all of it, so nothing is cut off.</source>
        <translation>{} 支持全部算子，无需裁剪。</translation>
    </message>
    <message>
        <source>{} tensor</source>
        <translation>{} 个张量</translation>
    </message>
    <message>
        <source>{} unsupported op</source>
        <translation>{} 个不支持的算子</translation>
    </message>
    <message>
        <source>{} value</source>
        <translation>{} 个值</translation>
    </message>
    <message>
        <source>{} values do not fill the shape {}</source>
        <translation>{} 个值与形状 {} 不符</translation>
    </message>
    <message>
        <source>{} variable</source>
        <translation>{} 个变量</translation>
    </message>
    <message>
        <source>{} weight</source>
        <translation>{} 个权重</translation>
    </message>
    <message>
        <source>{} {}.</source>
        <translation>{} {}。</translation>
    </message>
    <message>
        <source>{} {}: position {} → {}</source>
        <translation>{} {}：位置 {} → {}</translation>
    </message>
    <message>
        <source>{}.</source>
        <translation>{}。</translation>
    </message>
    <message>
        <source>{}. What depends on it was not compared.</source>
        <translation>{}。依赖它的部分未作对比。</translation>
    </message>
    <message>
        <source>{}: other contents</source>
        <translation>{}：内容不同</translation>
    </message>
    <message>
        <source>{}:{} in {}</source>
        <translation>{}:{}，函数 {}</translation>
    </message>
    <message>
        <source>{}{}It holds {}. {}</source>
        <translation>{0}{1:.0}它包含 {2}。{3}</translation>
    </message>
    <message>
        <source>Disk quota exceeded</source>
        <translation>超出磁盘配额</translation>
    </message>
    <message>
        <source>File name too long</source>
        <translation>文件名过长</translation>
    </message>
    <message>
        <source>File too large</source>
        <translation>文件过大</translation>
    </message>
    <message>
        <source>Input/output error</source>
        <translation>输入/输出错误</translation>
    </message>
    <message>
        <source>Is a directory</source>
        <translation>这是一个文件夹</translation>
    </message>
    <message>
        <source>No space left on device</source>
        <translation>磁盘空间不足</translation>
    </message>
    <message>
        <source>No such file or directory</source>
        <translation>文件或文件夹不存在</translation>
    </message>
    <message>
        <source>Not a directory</source>
        <translation>不是文件夹</translation>
    </message>
    <message>
        <source>Operation not permitted</source>
        <translation>不允许此操作</translation>
    </message>
    <message>
        <source>Permission denied</source>
        <translation>权限不足</translation>
    </message>
    <message>
        <source>Read-only file system</source>
        <translation>文件系统为只读</translation>
    </message>
    <message>
        <source>array</source>
        <translation>张量数组</translation>
    </message>
    <message>
        <source>caveat</source>
        <translation>需要注意</translation>
    </message>
    <message>
        <source>list</source>
        <translation>列表</translation>
    </message>
    <message>
        <source>scalar</source>
        <translation>标量</translation>
    </message>
    <message>
        <source>selected rows</source>
        <translation>稀疏行</translation>
    </message>
    <message>
        <source>size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>supported</source>
        <translation>支持</translation>
    </message>
    <message>
        <source>time</source>
        <translation>耗时</translation>
    </message>
    <message>
        <source>unsupported</source>
        <translation>不支持</translation>
    </message>
    <message>
        <source>vocabulary</source>
        <translation>词表</translation>
    </message>
    <message>
        <source>a PDF page</source>
        <translation>PDF 页面</translation>
    </message>
    <message>
        <source>the memory that is free</source>
        <translation>可用内存</translation>
    </message>
    <message>
        <source>The cut leaves out {}, and with it the new {}.</source>
        <translation>子图不包含 {}，对 {} 的修改也随之失效。</translation>
    </message>
    <message>
        <source>the model&apos;s opset: {} → {}</source>
        <translation>模型的 opset：{} → {}</translation>
    </message>
    <message>
        <source>An input and a weight are both named {}.</source>
        <translation>有一个输入和一个权重都叫 {}。</translation>
    </message>
    <message>
        <source>Block {} has block {} as its parent, which is missing.</source>
        <translation>块 {} 的父块是块 {}，但该块不存在。</translation>
    </message>
    <message>
        <source>Block {} is among its own parents.</source>
        <translation>块 {} 的上层块中有它自己。</translation>
    </message>
    <message>
        <source>The function {} leads into calls that never end, which ONNX does not allow.</source>
        <translation>函数 {} 会引起无穷的调用，ONNX 不允许这样做。</translation>
    </message>
    <message>
        <source>The weights of {} take {}, more than the limit of {} that SHEARS_MEMORY_GB sets.</source>
        <translation>{} 的权重占 {}，超过了 SHEARS_MEMORY_GB 设定的上限 {}。</translation>
    </message>
    <message>
        <source>There is not enough memory to open {}.</source>
        <translation>内存不足，无法打开 {}。</translation>
    </message>
    <message>
        <source>Two different outputs are named {}.</source>
        <translation>有两个不同的输出都叫 {}。</translation>
    </message>
    <message>
        <source>Two different weights are named {}.</source>
        <translation>有两个不同的权重都叫 {}。</translation>
    </message>
    <message>
        <source>Two inputs are named {}.</source>
        <translation>有两个输入都叫 {}。</translation>
    </message>
    <message>
        <source>a tensor would have {} axes, and the limit is {}</source>
        <translation>某个张量将有 {} 个轴，而上限是 {} 个</translation>
    </message>
    <message>
        <source>has more than {} axes, which is the limit</source>
        <translation>的轴超过了 {} 个的上限</translation>
    </message>
    <message>
        <source>has more than {} entries, which is the limit</source>
        <translation>的条目超过了 {} 个的上限</translation>
    </message>
    <message>
        <source>is not packed as numpy does it; save it with numpy.savez or numpy.savez_compressed</source>
        <translation>不是按 numpy 的方式打包的；请用 numpy.savez 或 numpy.savez_compressed 保存</translation>
    </message>
    <message>
        <source>is too large: {}</source>
        <translation>太大：{}</translation>
    </message>
    <message>
        <source>it has a tensor with {} axes, and the limit is {}</source>
        <translation>其中一个张量有 {} 个轴，而上限是 {} 个</translation>
    </message>
    <message>
        <source>it has more than {} blocks, which is the limit</source>
        <translation>它的块超过了 {} 个的上限</translation>
    </message>
    <message>
        <source>it has more than {} ops, which is the limit</source>
        <translation>它的算子超过了 {} 个的上限</translation>
    </message>
    <message>
        <source>it has more than {} variables, which is the limit</source>
        <translation>它的变量超过了 {} 个的上限</translation>
    </message>
    <message>
        <source>its block {} lies inside itself</source>
        <translation>它的块 {} 嵌套在自身之中</translation>
    </message>
    <message>
        <source>its ops have more than {} operands and results, which is the limit</source>
        <translation>它的算子的操作数和结果超过了 {} 个的上限</translation>
    </message>
    <message>
        <source>the id of its value %{} is out of range</source>
        <translation>它的值 %{} 的编号超出了范围</translation>
    </message>
    <message>
        <source>the loops of this run have turned {} times, which is the limit</source>
        <translation>本次运行的循环已执行 {} 轮，达到了上限</translation>
    </message>
    <message>
        <source>the tensors would take more than {}, the limit that SHEARS_MEMORY_GB sets</source>
        <translation>张量占用的内存将超过 SHEARS_MEMORY_GB 设定的上限 {}</translation>
    </message>
    <message>
        <source>there is not enough memory for a tensor of {}</source>
        <translation>内存不足，放不下 {} 的张量</translation>
    </message>
    <message>
        <source>unpacks to more than {}, the limit that SHEARS_MEMORY_GB sets</source>
        <translation>解压后超过了 SHEARS_MEMORY_GB 设定的上限 {}</translation>
    </message>
    <message>
        <source>{} has no block that it could run.</source>
        <translation>{} 没有可以运行的块。</translation>
    </message>
    <message>
        <source>{} is declared as {}, which no memory could hold.</source>
        <translation>{} 被声明为 {}，任何内存都放不下。</translation>
    </message>
    <message>
        <source>{} is declared more than once in block {}.</source>
        <translation>{} 在块 {} 中被声明了不止一次。</translation>
    </message>
    <message>
        <source>{} is declared with a negative size, which is taken as unknown.</source>
        <translation>{} 声明了负的尺寸，已按未知处理。</translation>
    </message>
    <message>
        <source>{} is larger than {}, the limit that SHEARS_MEMORY_GB sets.</source>
        <translation>{} 超过了 SHEARS_MEMORY_GB 设定的上限 {}。</translation>
    </message>
    <message>
        <source> Feeding {} too would complete the cut.</source>
        <translation>再把 {} 设为子图输入，即可完整截断。</translation>
    </message>
    <message>
        <source>Another save into {} is under way; try again when it has ended.</source>
        <translation>另一次保存正在写入 {}；请等它结束后再试。</translation>
    </message>
    <message>
        <source>Cannot convert {}: a model in the {} format has no {} form.</source>
        <translation>无法转换 {}：{} 格式的模型不能转换为 {} 格式。</translation>
    </message>
    <message>
        <source>Cannot keep {} as private as its source: {}.</source>
        <translation>无法让 {} 保持与源文件相同的访问限制：{}。</translation>
    </message>
    <message>
        <source>Cannot save a weight that is needed: {}</source>
        <translation>无法保存所需的权重：{}</translation>
    </message>
    <message>
        <source>Cannot write {}: it holds a model&apos;s weights.</source>
        <translation>无法写入 {}：该文件存放着模型的权重。</translation>
    </message>
    <message>
        <source>Cannot write {}: it is no part of the model that would be replaced; move it away, or choose another destination.</source>
        <translation>无法写入 {}：该文件不属于将被替换的模型；请将其移走，或另选保存位置。</translation>
    </message>
    <message>
        <source>Cannot write {}: it is the program of a model.</source>
        <translation>无法写入 {}：该文件是一个模型的结构文件。</translation>
    </message>
    <message>
        <source>Cannot write {}: it would be opened with the old weights in {}; move those away, or choose another destination.</source>
        <translation>无法写入 {}：打开它时会用到 {} 中的旧权重；请移走旧权重，或换一个保存位置。</translation>
    </message>
    <message>
        <source>Cannot write {}: it would be opened with {}, the weights of the model {}.</source>
        <translation>无法写入 {}：打开它时会用到 {}，而那是模型 {} 的权重。</translation>
    </message>
    <message>
        <source>Cannot write {}: the model {} reads that file, and would be spoilt.</source>
        <translation>无法写入 {}：模型 {} 要读取该文件，写入会损坏这个模型。</translation>
    </message>
    <message>
        <source>Cannot write {}: the model {} would take it for its weights.</source>
        <translation>无法写入 {}：模型 {} 会把它当作自己的权重。</translation>
    </message>
    <message>
        <source>It has no {} form: {}.</source>
        <translation>它无法转换为 {} 格式：{}。</translation>
    </message>
    <message>
        <source>Kept ops read {}, which nothing writes or feeds, so the model would not run.</source>
        <translation>保留的算子会读取 {}，但没有算子写入它，它也不是输入，因此模型无法运行。</translation>
    </message>
    <message>
        <source>No target needs the {} {}, left out of the inputs.</source>
        <translation>没有目标需要{} {}，已将其从输入中去掉。</translation>
    </message>
    <message>
        <source>Of the model that is replaced, {} will stay.</source>
        <translation>被替换模型的以下文件会保留：{}。</translation>
    </message>
    <message>
        <source>Paddle 3&apos;s JSON format</source>
        <translation>Paddle 3 的 JSON 格式</translation>
    </message>
    <message>
        <source>Paddle&apos;s rules are for legacy programs only</source>
        <translation>Paddle 的裁剪规则只适用于旧格式模型</translation>
    </message>
    <message>
        <source>The cut still needs the original {} {}.{}</source>
        <translation>子图仍需要原模型的{} {}。{}</translation>
    </message>
    <message>
        <source>The data file {} is missing.</source>
        <translation>缺少数据文件 {}。</translation>
    </message>
    <message>
        <source>The files do not hold {}.</source>
        <translation>权重文件中没有 {}。</translation>
    </message>
    <message>
        <source>The rank of the feed {} is not known, and a runtime cannot load it without.</source>
        <translation>子图输入 {} 的维数未知，推理引擎无法加载。</translation>
    </message>
    <message>
        <source>The {} have changed, so check the settings in {}.</source>
        <translation>{}已改变，请检查 {} 中的配置。</translation>
    </message>
    <message>
        <source>The {} of {} cannot be inferred, so it is saved without. Runtimes accept that, but a checker does not.</source>
        <translation>无法推导 {1} 的{0}，保存时将留空。推理引擎可以接受，但模型检查工具会报错。</translation>
    </message>
    <message>
        <source>There are {} more like that.</source>
        <translation>还有 {} 条类似的提示。</translation>
    </message>
    <message>
        <source>This replaces the source, {}, which is the model that is open.</source>
        <translation>这将替换源文件 {}，也就是当前打开的模型。</translation>
    </message>
    <message>
        <source>an end of the cut has no {} form: {}</source>
        <translation>子图的某个输入或输出无法转换为 {} 格式：{}</translation>
    </message>
    <message>
        <source>feed</source>
        <translation>子图输入</translation>
    </message>
    <message>
        <source>feeds</source>
        <translation>子图输入</translation>
    </message>
    <message>
        <source>the file gives no type for the feed {}</source>
        <translation>文件中没有子图输入 {} 的类型</translation>
    </message>
    <message>
        <source>the legacy format</source>
        <translation>旧格式</translation>
    </message>
    <message>
        <source>{} cannot read {}, only {}.</source>
        <translation>{} 无法读取 {}，只能读取{}。</translation>
    </message>
    <message>
        <source>{} ends too early.</source>
        <translation>{} 不完整。</translation>
    </message>
    <message>
        <source>{} exists already, and is the source of this model.</source>
        <translation>{} 已存在，而且是当前模型的源文件。</translation>
    </message>
    <message>
        <source>{} exists already.</source>
        <translation>{} 已存在。</translation>
    </message>
    <message>
        <source>{} has no {} form: {}.</source>
        <translation>{} 无法转换为 {} 格式：{}。</translation>
    </message>
    <message>
        <source>{} is given a type, but it is not a feed</source>
        <translation>为 {} 指定了类型，但它不是子图输入</translation>
    </message>
    <message>
        <source>{} keeps weights in {}, which {} not beside it. A program saved alone still refers to {}.</source>
        <translation>{0} 的权重存放在 {1} 中，但同一文件夹下找不到{2:.0}。只保存模型结构时，仍会引用{3:.0}相应的文件。</translation>
    </message>
    <message>
        <source>{} says itself where its weights are.</source>
        <translation>{} 已记录权重的位置。</translation>
    </message>
    <message>
        <source>{} stays as it is, with the old names, because it belongs to {} too.</source>
        <translation>{} 同时属于 {}，因此保持不变，其中仍是旧名称。</translation>
    </message>
    <message>
        <source>{} was changed by something else during this save, so nothing was written.</source>
        <translation>保存期间 {} 被其他操作修改，因此没有写入任何文件。</translation>
    </message>
    <message>
        <source> Both ran on {} in {}.</source>
        <translation> 两者均以{}在 {} 中运行。</translation>
    </message>
    <message>
        <source> No input changed {}.</source>
        <translation> 任何输入都没有改变 {}。</translation>
    </message>
    <message>
        <source> That is with {} made to run a block that the inputs leave out.</source>
        <translation> 这是在强制 {} 运行输入未经过的块时发现的。</translation>
    </message>
    <message>
        <source> The check could not enter every block of {}.</source>
        <translation> 验证未能进入 {} 的每个块。</translation>
    </message>
    <message>
        <source>; the attribute {} of {} holds the old batch</source>
        <translation>；{1} 的属性 {0} 写死了原来的批大小</translation>
    </message>
    <message>
        <source>; the constant {} holds the old batch</source>
        <translation>；常量 {} 写死了原来的批大小</translation>
    </message>
    <message>
        <source>Head: {} Tail: {}</source>
        <translation>前半部分：{} 后半部分：{}</translation>
    </message>
    <message>
        <source>It also needs {}, which is not one of its inputs.</source>
        <translation>它还需要 {}，而这不是它的输入。</translation>
    </message>
    <message>
        <source>It cannot take the original&apos;s value: {}.</source>
        <translation>它无法接受原模型的值：{}。</translation>
    </message>
    <message>
        <source>It has {} instead of {}.</source>
        <translation>它有 {}，而不是 {} 个。</translation>
    </message>
    <message>
        <source>Of {}, only the arms that the new shapes take are left, since runtimes would not load the model otherwise.</source>
        <translation>{} 只保留了新形状所走的分支，否则运行时无法加载该模型。</translation>
    </message>
    <message>
        <source>One arm of {} fails on the new shapes, as it does in the original.</source>
        <translation>{} 的一个分支在新形状下会出错，与原模型相同。</translation>
    </message>
    <message>
        <source>Shears&apos; own executor</source>
        <translation>Shears 自带的执行器</translation>
    </message>
    <message>
        <source>The check was cancelled.</source>
        <translation>验证已取消。</translation>
    </message>
    <message>
        <source>The file {} beside the models differs.</source>
        <translation>两个模型旁的文件 {} 不同。</translation>
    </message>
    <message>
        <source>The programs are the same, and neither has weights</source>
        <translation>程序相同，且两者都没有权重</translation>
    </message>
    <message>
        <source>The saved cut</source>
        <translation>保存的子图</translation>
    </message>
    <message>
        <source>The saved model</source>
        <translation>保存的模型</translation>
    </message>
    <message>
        <source>There is no verdict: {} is empty or holds no finite number, so that agreeing proves nothing. Try inputs that are more like real ones.</source>
        <translation>无法得出结论：{} 为空或不含有限数值，结果一致也说明不了什么。请改用更接近真实数据的输入。</translation>
    </message>
    <message>
        <source>function {}</source>
        <translation>函数 {}</translation>
    </message>
    <message>
        <source>its attribute {} cannot be {}, only one of {}</source>
        <translation>它的属性 {} 不能是 {}，只能是 {} 之一</translation>
    </message>
    <message>
        <source>its attribute {} names an axis twice</source>
        <translation>它的属性 {} 重复指定了同一个轴</translation>
    </message>
    <message>
        <source>its input &apos;{}&apos; cannot be {}</source>
        <translation>它的输入 &apos;{}&apos; 不能是 {}</translation>
    </message>
    <message>
        <source>made-up data</source>
        <translation>模拟数据</translation>
    </message>
    <message>
        <source>metadata {}</source>
        <translation>元数据 {}</translation>
    </message>
    <message>
        <source>overload</source>
        <translation>重载</translation>
    </message>
    <message>
        <source>quantization annotations</source>
        <translation>量化注解</translation>
    </message>
    <message>
        <source>shapes are folded for other feeds than {}</source>
        <translation>形状是按 {} 以外的输入折叠的</translation>
    </message>
    <message>
        <source>the new attributes conflict at {}: {}</source>
        <translation>新属性在 {} 处冲突：{}</translation>
    </message>
    <message>
        <source>training information</source>
        <translation>训练信息</translation>
    </message>
    <message>
        <source>weights: the first model has none</source>
        <translation>权重：第一个模型没有权重</translation>
    </message>
    <message>
        <source>weights: the second model has none</source>
        <translation>权重：第二个模型没有权重</translation>
    </message>
    <message>
        <source>{} computes exactly the original&apos;s values.</source>
        <translation>{}算出的值与原模型完全一致。</translation>
    </message>
    <message>
        <source>{} computes the original&apos;s values; the largest difference is {:.3g}, in {}.</source>
        <translation>{}算出的值与原模型一致；最大差异为 {:.3g}，出现在 {}。</translation>
    </message>
    <message>
        <source>{} could not be folded, since the inputs&apos; shapes leave a size open there.</source>
        <translation>{} 无法折叠，因为输入的形状不能确定那里的尺寸。</translation>
    </message>
    <message>
        <source>{} differs from the original in {}, by up to {:.3g}.</source>
        <translation>{}在 {} 上与原模型不同，最大相差 {:.3g}。</translation>
    </message>
    <message>
        <source>{} does not run where the original does. {}</source>
        <translation>原模型能运行，而{}不能。{}</translation>
    </message>
    <message>
        <source>{} gives {} another shape, or other NaNs.</source>
        <translation>{}使 {} 的形状或 NaN 的位置发生了变化。</translation>
    </message>
    <message>
        <source>{} is saved as {}, because the tail takes the model&apos;s input of that name.</source>
        <translation>{} 保存为 {}，因为后半部分要接收模型的同名输入。</translation>
    </message>
    <message>
        <source>{} now always runs block {}, because its other arm fails on the new shapes.</source>
        <translation>{} 现在总是运行块 {}，因为另一个分支在新形状下会出错。</translation>
    </message>
    <message>
        <source>{} outside the ops</source>
        <translation>算子之外有 {}</translation>
    </message>
    <message>
        <source>{} would have to be renamed to leave its branch, but a block may depend on the name</source>
        <translation>{} 必须改名才能移出所在分支，但某个块可能依赖这个名字</translation>
    </message>
    <message>
        <source>{} {}: now called {}, as another was</source>
        <translation>{} {}：现名为 {}，而这原是另一个的名字</translation>
    </message>
    <message>
        <source>{}: its contents cannot be read, and may differ</source>
        <translation>{}：内容无法读取，可能不同</translation>
    </message>
    <message>
        <source>it cannot have both &apos;auto_pad&apos; and &apos;pads&apos;</source>
        <translation>它不能同时具有 &apos;auto_pad&apos; 和 &apos;pads&apos;</translation>
    </message>
    <message>
        <source>its operands have the sizes {} and {} where they must agree</source>
        <translation>它的操作数在必须一致的位置上尺寸分别为 {} 和 {}</translation>
    </message>
    <message>
        <source>its state would change from {} to {}</source>
        <translation>它的状态会从 {} 变为 {}</translation>
    </message>
    <message>
        <source>runtimes and the standard disagree on what its window leaves of the size {}</source>
        <translation>对于尺寸 {} 经过其窗口后的大小，运行时与标准不一致</translation>
    </message>
    <message>
        <source>the batches of its state and of its input</source>
        <translation>其状态与输入的批大小</translation>
    </message>
    <message>
        <source>{} calls a function that may be in training mode, which Shears cannot change. Export the model in test mode.</source>
        <translation>{} 调用的函数可能处于训练模式，Shears 无法更改。请以测试模式导出模型。</translation>
    </message>
    <message>
        <source>Cut before that op, or after {}.</source>
        <translation>请在该算子之前或 {} 之后截断。</translation>
    </message>
    <message>
        <source>Cut before that op.</source>
        <translation>请在该算子之前截断。</translation>
    </message>
    <message>
        <source>The output {} has no value whenever {} skips its block. {}</source>
        <translation>输出 {} 在 {} 跳过其块时没有值。{}</translation>
    </message>
    <message>
        <source>A convolution that is quantised in this way gives wrong values in some channels.</source>
        <translation>以这种方式量化的卷积，部分通道的数值有误。</translation>
    </message>
    <message>
        <source>A negative index on an axis of unknown size is refused.</source>
        <translation>在大小未知的轴上使用负索引时，它会被拒绝。</translation>
    </message>
    <message>
        <source>A size of -1 beside a computed one fails.</source>
        <translation>大小 -1 与计算得出的大小并用时，它会失败。</translation>
    </message>
    <message>
        <source>A size of -1 on an axis of unknown size is refused.</source>
        <translation>在大小未知的轴上使用大小 -1 时，它会被拒绝。</translation>
    </message>
    <message>
        <source>Computed shifts are refused, or give invalid ONNX.</source>
        <translation>位移量由计算得出时，它会被拒绝，或生成无效的 ONNX。</translation>
    </message>
    <message>
        <source>It aborts if its sizes are a list of tensors that starts with a constant.</source>
        <translation>大小是以常量开头的张量列表时，它会中止。</translation>
    </message>
    <message>
        <source>It aborts if several of its sizes are computed.</source>
        <translation>有多个大小由计算得出时，它会中止。</translation>
    </message>
    <message>
        <source>It aborts on a loop that hands one carried value on as another, unchanged.</source>
        <translation>循环把一个循环变量原样传给另一个时，它会中止。</translation>
    </message>
    <message>
        <source>It computes int64 in 32 bits, so large values overflow.</source>
        <translation>它用 32 位计算 int64，因此较大的值会溢出。</translation>
    </message>
    <message>
        <source>It fails on an input of unknown size.</source>
        <translation>输入大小未知时，它会失败。</translation>
    </message>
    <message>
        <source>It ignores &apos;output_size&apos;, so the result is too small.</source>
        <translation>它忽略 &apos;output_size&apos;，因此结果过小。</translation>
    </message>
    <message>
        <source>It takes the norm along one axis instead of all, so the result is wrong.</source>
        <translation>它只沿一个轴而非所有轴求范数，因此结果有误。</translation>
    </message>
    <message>
        <source>Padding with any constant but 0 gives wrong values.</source>
        <translation>用 0 以外的常量填充时，数值有误。</translation>
    </message>
    <message>
        <source>Products with both a square weight and its transpose give wrong values.</source>
        <translation>同时与方阵权重及其转置相乘时，数值有误。</translation>
    </message>
    <message>
        <source>Resizing a slice of unknown size to a size that is computed in float64 gives an empty result.</source>
        <translation>把大小未知的切片缩放到以 float64 算出的大小时，结果为空。</translation>
    </message>
    <message>
        <source>With computed paddings it may pad with an arbitrary number instead of 0.</source>
        <translation>填充量由计算得出时，它可能用任意数值而非 0 来填充。</translation>
    </message>
    <message>
        <source>Without axes it compiles only for static shapes.</source>
        <translation>未指定轴时，它只能针对静态形状编译。</translation>
    </message>
    <message>
        <source>{} would only change tensors in place, and Paddle&apos;s predictor would then leave it out</source>
        <translation>{} 将只剩下原地修改张量的作用，而 Paddle 的预测器会因此将其略去</translation>
    </message>
    <message>
        <source>Backbone only</source>
        <translation>仅骨干网络</translation>
    </message>
    <message>
        <source>Features</source>
        <translation>特征</translation>
    </message>
    <message>
        <source>Forward part</source>
        <translation>前向部分</translation>
    </message>
    <message>
        <source>Producer</source>
        <translation>生成工具</translation>
    </message>
    <message>
        <source>Shears suggests no cut for this model</source>
        <translation>Shears 对此模型没有推荐的截取方案</translation>
    </message>
    <message>
        <source>Shears suggests no {} cut for this model, only {}</source>
        <translation>Shears 对此模型没有 {} 方案，只有 {}</translation>
    </message>
    <message>
        <source>Without post-processing</source>
        <translation>去掉后处理</translation>
    </message>
    <message>
        <source>activations</source>
        <translation>激活</translation>
    </message>
    <message>
        <source>all axes</source>
        <translation>所有轴</translation>
    </message>
    <message>
        <source>arithmetic</source>
        <translation>算术运算</translation>
    </message>
    <message>
        <source>as text</source>
        <translation>文本形式</translation>
    </message>
    <message>
        <source>at {} × {} pixels the picture is too large for {}; export it as SVG, or at a higher level, or only a part of it</source>
        <translation>图片为 {} × {} 像素，对 {} 来说太大；请导出为 SVG、改用更高的层级，或只导出一部分</translation>
    </message>
    <message>
        <source>average</source>
        <translation>平均</translation>
    </message>
    <message>
        <source>axis {}</source>
        <translation>轴 {}</translation>
    </message>
    <message>
        <source>backward</source>
        <translation>反向</translation>
    </message>
    <message>
        <source>bias</source>
        <translation>偏置</translation>
    </message>
    <message>
        <source>box decoding</source>
        <translation>框解码</translation>
    </message>
    <message>
        <source>box decoding and NMS</source>
        <translation>框解码与 NMS</translation>
    </message>
    <message>
        <source>branch {}</source>
        <translation>分支 {}</translation>
    </message>
    <message>
        <source>by {}</source>
        <translation>{} 倍</translation>
    </message>
    <message>
        <source>classifier</source>
        <translation>分类器</translation>
    </message>
    <message>
        <source>constants</source>
        <translation>常量</translation>
    </message>
    <message>
        <source>control flow</source>
        <translation>控制流</translation>
    </message>
    <message>
        <source>convolution</source>
        <translation>卷积</translation>
    </message>
    <message>
        <source>convolutions</source>
        <translation>多层卷积</translation>
    </message>
    <message>
        <source>decoded boxes and scores, before NMS</source>
        <translation>NMS 之前已解码的框和得分</translation>
    </message>
    <message>
        <source>decoder</source>
        <translation>解码器</translation>
    </message>
    <message>
        <source>decoding loop</source>
        <translation>解码循环</translation>
    </message>
    <message>
        <source>dense layer</source>
        <translation>全连接层</translation>
    </message>
    <message>
        <source>dense layers</source>
        <translation>多层全连接</translation>
    </message>
    <message>
        <source>depthwise</source>
        <translation>逐通道</translation>
    </message>
    <message>
        <source>dilation {}</source>
        <translation>空洞 {}</translation>
    </message>
    <message>
        <source>embedding</source>
        <translation>嵌入</translation>
    </message>
    <message>
        <source>encoder</source>
        <translation>编码器</translation>
    </message>
    <message>
        <source>feature encoder</source>
        <translation>特征编码器</translation>
    </message>
    <message>
        <source>feature pyramid</source>
        <translation>特征金字塔</translation>
    </message>
    <message>
        <source>forward</source>
        <translation>前向</translation>
    </message>
    <message>
        <source>from {}</source>
        <translation>从 {} 起</translation>
    </message>
    <message>
        <source>global</source>
        <translation>全局</translation>
    </message>
    <message>
        <source>gradients</source>
        <translation>梯度</translation>
    </message>
    <message>
        <source>head {}</source>
        <translation>头 {}</translation>
    </message>
    <message>
        <source>indexing</source>
        <translation>索引</translation>
    </message>
    <message>
        <source>layers {}–{}</source>
        <translation>第 {}–{} 层</translation>
    </message>
    <message>
        <source>loop state {}</source>
        <translation>循环状态 {}</translation>
    </message>
    <message>
        <source>loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>matrix products</source>
        <translation>矩阵乘法</translation>
    </message>
    <message>
        <source>max</source>
        <translation>最大</translation>
    </message>
    <message>
        <source>no backward or optimizer ops</source>
        <translation>不含反向和优化器算子</translation>
    </message>
    <message>
        <source>normalisation</source>
        <translation>归一化</translation>
    </message>
    <message>
        <source>ops {}–{}</source>
        <translation>第 {}–{} 个算子</translation>
    </message>
    <message>
        <source>optimizer</source>
        <translation>优化器</translation>
    </message>
    <message>
        <source>order {}</source>
        <translation>顺序 {}</translation>
    </message>
    <message>
        <source>other ops</source>
        <translation>其他算子</translation>
    </message>
    <message>
        <source>overlap {}</source>
        <translation>重叠阈值 {}</translation>
    </message>
    <message>
        <source>patch embedding</source>
        <translation>图像块嵌入</translation>
    </message>
    <message>
        <source>pooling</source>
        <translation>池化</translation>
    </message>
    <message>
        <source>post-processing</source>
        <translation>后处理</translation>
    </message>
    <message>
        <source>power {}</source>
        <translation>{} 次方</translation>
    </message>
    <message>
        <source>pre-processing</source>
        <translation>预处理</translation>
    </message>
    <message>
        <source>proposal head</source>
        <translation>候选框头</translation>
    </message>
    <message>
        <source>proposals</source>
        <translation>候选框</translation>
    </message>
    <message>
        <source>proposals and RoI pooling</source>
        <translation>候选框与 RoI 池化</translation>
    </message>
    <message>
        <source>quantisation</source>
        <translation>量化</translation>
    </message>
    <message>
        <source>recurrent layers</source>
        <translation>循环层</translation>
    </message>
    <message>
        <source>reshaping</source>
        <translation>形状变换</translation>
    </message>
    <message>
        <source>selection</source>
        <translation>选择</translation>
    </message>
    <message>
        <source>sequence pooling</source>
        <translation>序列池化</translation>
    </message>
    <message>
        <source>size {}</source>
        <translation>长度 {}</translation>
    </message>
    <message>
        <source>slope {}</source>
        <translation>斜率 {}</translation>
    </message>
    <message>
        <source>stage {}</source>
        <translation>阶段 {}</translation>
    </message>
    <message>
        <source>stride {}</source>
        <translation>步长 {}</translation>
    </message>
    <message>
        <source>the predictions, without loss or training</source>
        <translation>预测结果，不含损失和训练</translation>
    </message>
    <message>
        <source>the scores that it picks from</source>
        <translation>供其挑选的得分</translation>
    </message>
    <message>
        <source>to {}</source>
        <translation>变为 {}</translation>
    </message>
    <message>
        <source>transformer</source>
        <translation>Transformer</translation>
    </message>
    <message>
        <source>transformer decoder</source>
        <translation>Transformer 解码器</translation>
    </message>
    <message>
        <source>up to {}</source>
        <translation>至 {}</translation>
    </message>
    <message>
        <source>weight updates</source>
        <translation>权重更新</translation>
    </message>
    <message>
        <source>what the heads give, before boxes are decoded</source>
        <translation>检测头的输出，尚未解码成框</translation>
    </message>
    <message>
        <source>what the last layer reads</source>
        <translation>最后一层的输入</translation>
    </message>
    <message>
        <source>width {}</source>
        <translation>宽度 {}</translation>
    </message>
    <message>
        <source>y transposed</source>
        <translation>y 转置</translation>
    </message>
    <message>
        <source>{} MACs</source>
        <translation>{} 次乘加</translation>
    </message>
    <message>
        <source>{} best</source>
        <translation>前 {} 个</translation>
    </message>
    <message>
        <source>{} cards are too many for SVG; export the picture as DOT, or at a higher level, or only a part of it</source>
        <translation>{} 张卡片对 SVG 来说太多；请导出为 DOT、改用更高的层级，或只导出一部分</translation>
    </message>
    <message>
        <source>{} feature map</source>
        <translation>{} 个特征图</translation>
    </message>
    <message>
        <source>{} feed</source>
        <translation>已固定 {} 个</translation>
    </message>
    <message>
        <source>{} groups</source>
        <translation>{} 组</translation>
    </message>
    <message>
        <source>{} heads</source>
        <translation>{} 个头</translation>
    </message>
    <message>
        <source>{} is no suggested cut; those are {}</source>
        <translation>{} 不是推荐的截取方案；可选的有 {}</translation>
    </message>
    <message>
        <source>{} layer</source>
        <translation>{} 层</translation>
    </message>
    <message>
        <source>{} lookup</source>
        <translation>{} 次查表</translation>
    </message>
    <message>
        <source>{} of MACs</source>
        <translation>占乘加 {}</translation>
    </message>
    <message>
        <source>{} parameter</source>
        <translation>{} 个参数</translation>
    </message>
    <message>
        <source>{} params</source>
        <translation>{} 参数</translation>
    </message>
    <message>
        <source>{} target</source>
        <translation>已固定 {} 个</translation>
    </message>
    <message>
        <source>{} units</source>
        <translation>{} 个单元</translation>
    </message>
    <message>
        <source>{}, all {:g}</source>
        <translation>{}，全为 {:g}</translation>
    </message>
    <message>
        <source>{} MACs with one iteration</source>
        <translation>单次迭代 {} 次乘加</translation>
    </message>
    <message>
        <source> The op at fault is {}.</source>
        <translation> 出错的算子是 {}。</translation>
    </message>
    <message>
        <source>An opset can be chosen only where a Paddle model is saved as ONNX.</source>
        <translation>只有把 Paddle 模型保存为 ONNX 时才能选择算子集。</translation>
    </message>
    <message>
        <source>Cannot start {}: {}.</source>
        <translation>无法启动 {}：{}。</translation>
    </message>
    <message>
        <source>Cannot write {}.</source>
        <translation>无法写入 {}。</translation>
    </message>
    <message>
        <source>No op is at fault, though rounding grows past the tolerance in {} of {}</source>
        <translation>没有算子出错，但在{1}中有 {0} 个的舍入误差超出了容差</translation>
    </message>
    <message>
        <source>ONNX Runtime cannot run the model: {}</source>
        <translation>ONNX Runtime 无法运行该模型：{}</translation>
    </message>
    <message>
        <source>Running an ONNX model needs ONNX Runtime, and {} is not there. Run scripts/setup and build again, or name its library in SHEARS_ONNXRUNTIME.</source>
        <translation>运行 ONNX 模型需要 ONNX Runtime，但找不到 {}。请运行 scripts/setup 后重新构建，或用 SHEARS_ONNXRUNTIME 指定它的库文件。</translation>
    </message>
    <message>
        <source>Shears knows no ONNX form of it</source>
        <translation>Shears 不知道它的 ONNX 形式</translation>
    </message>
    <message>
        <source>The output {} of the second model resembles no tensor of the first.</source>
        <translation>第二个模型的输出 {} 与第一个模型的任何张量都不相似。</translation>
    </message>
    <message>
        <source>a row must be like &apos;Erf | 9-19 | float32 float16&apos;, and may end in &apos;| cpu&apos;</source>
        <translation>一行应形如 &apos;Erf | 9-19 | float32 float16&apos;，末尾可加 &apos;| cpu&apos;</translation>
    </message>
    <message>
        <source>it changes the weight {}, which an ONNX model cannot keep for its next run</source>
        <translation>它会修改权重 {}，而 ONNX 模型无法把修改保留到下一次运行</translation>
    </message>
    <message>
        <source>it crashed</source>
        <translation>它崩溃了</translation>
    </message>
    <message>
        <source>it gives {} on some paths and {} on others</source>
        <translation>它在一些路径上给出 {}，在另一些路径上给出 {}</translation>
    </message>
    <message>
        <source>it goes by the LoD of its input, which ONNX does not have</source>
        <translation>它依赖输入的 LoD，而 ONNX 没有 LoD</translation>
    </message>
    <message>
        <source>it needs opset {} or a later one</source>
        <translation>它需要算子集 {} 或更高版本</translation>
    </message>
    <message>
        <source>its form would give {} instead of {}</source>
        <translation>它的 ONNX 形式会给出 {}，而不是 {}</translation>
    </message>
    <message>
        <source>its inputs differ in rank or in type</source>
        <translation>它的各个输入的维数或类型不同</translation>
    </message>
    <message>
        <source>its padding depends on a size that is open; fix the sizes of the inputs</source>
        <translation>它的填充取决于一个未定的尺寸；请固定输入的尺寸</translation>
    </message>
    <message>
        <source>its weight {} cannot be read</source>
        <translation>无法读取它的权重 {}</translation>
    </message>
    <message>
        <source>on the CPU</source>
        <translation>在 CPU 上</translation>
    </message>
    <message>
        <source>one of its inputs has no value</source>
        <translation>它的某个输入没有值</translation>
    </message>
    <message>
        <source>only a run gives its &apos;{}&apos;, which ONNX needs beforehand</source>
        <translation>它的 &apos;{}&apos; 要到运行时才知道，而 ONNX 需要事先确定</translation>
    </message>
    <message>
        <source>sizes are either fixed or open</source>
        <translation>sizes 只能是 fixed 或 open</translation>
    </message>
    <message>
        <source>some of its windows hold nothing but padding</source>
        <translation>它的某些窗口里只有填充</translation>
    </message>
    <message>
        <source>the rank of one of its inputs is not known</source>
        <translation>它的某个输入的维数未知</translation>
    </message>
    <message>
        <source>the type of its array is not known</source>
        <translation>它的数组的类型未知</translation>
    </message>
    <message>
        <source>{} does not take the {} in this function.</source>
        <translation>{} 不接受该函数中的 {}。</translation>
    </message>
    <message>
        <source>{} has no {} at opset {}.</source>
        <translation>{0} 在算子集 {2} 下没有 {1}。</translation>
    </message>
    <message>
        <source>{} has no {} for {} at opset {}.</source>
        <translation>{0} 在算子集 {3} 下没有适用于 {2} 的 {1}。</translation>
    </message>
    <message>
        <source>{} has the same rows in both, but in another order.</source>
        <translation>{} 在两者中的各行相同，只是顺序不同。</translation>
    </message>
    <message>
        <source>{} holds no numbers that Shears can show</source>
        <translation>{} 不含 Shears 能显示的数值</translation>
    </message>
    <message>
        <source>{} is not a setting; the settings are name, version, reads, translates and sizes</source>
        <translation>{} 不是设置项；设置项有 name、version、reads、translates 和 sizes</translation>
    </message>
    <message>
        <source>{} is not an element type</source>
        <translation>{} 不是元素类型</translation>
    </message>
    <message>
        <source>{} left to the CPU</source>
        <translation>{}回退到 CPU</translation>
    </message>
    <message>
        <source>{} runs {} on the CPU, which is slower.</source>
        <translation>{} 在 CPU 上运行 {}，速度较慢。</translation>
    </message>
    <message>
        <source>{} takes only inputs of fixed sizes, and some sizes of {} are open.</source>
        <translation>{} 只接受尺寸固定的输入，而 {} 有未定的尺寸。</translation>
    </message>
    <message>
        <source>Ops in {} were computed in float32, and each result was rounded to the nearest. A device may differ in the last digits.</source>
        <translation>{} 的算子按 float32 计算，每个结果再舍入到最接近的值。设备上的结果可能在末几位有所不同。</translation>
    </message>
    <message>
        <source>it has a bias that early versions of Paddle add and later ones leave out</source>
        <translation>它带有一个偏置，早期版本的 Paddle 会加上它，较新的版本则会忽略</translation>
    </message>
    <message>
        <source>it needs boxes, scores and any counts for each level</source>
        <translation>每个层级都需要框和分数；如果给出数量，每个层级也都要有</translation>
    </message>
    <message>
        <source>its &apos;{}&apos; must be {} numbers from {} up</source>
        <translation>其 &apos;{}&apos; 必须是 {} 个不小于 {} 的数</translation>
    </message>
    <message>
        <source>its equation {} does not fit its inputs</source>
        <translation>其表达式 {} 与输入不符</translation>
    </message>
    <message>
        <source>its index leaves out a part of another axis, which Paddle 2 misplaces</source>
        <translation>其索引没有覆盖另一个轴的全部，Paddle 2 会因此写错位置</translation>
    </message>
    <message>
        <source>its indices do not fit {}</source>
        <translation>其索引与 {} 不符</translation>
    </message>
    <message>
        <source>one of its matrices has no inverse</source>
        <translation>它有一个矩阵不可逆</translation>
    </message>
    <message>
        <source>the lengths of its queries and of its keys</source>
        <translation>其查询与键的长度</translation>
    </message>
    <message>
        <source>the width of its input is not known</source>
        <translation>其输入的宽度未知</translation>
    </message>
    <message>
        <source>{} has a bias from an early optimiser. Paddle 2.6 and later ones leave it out, and so does this run.</source>
        <translation>{} 带有早期优化器加入的偏置。Paddle 2.6 及更新的版本会忽略它，本次运行也是如此。</translation>
    </message>
    <message>
        <source> Both ran on {} in {}, with the edited values.</source>
        <translation> 两者均以{}在 {} 中运行，并使用编辑后的值。</translation>
    </message>
    <message>
        <source>A block cannot be saved alone while values are frozen; save the frozen model first.</source>
        <translation>存在冻结的值时不能单独保存 Block；请先保存冻结后的模型。</translation>
    </message>
    <message>
        <source>Boxes from the image alone</source>
        <translation>仅由图像得到检测框</translation>
    </message>
    <message>
        <source>Nothing that is kept reads the new value of {}.</source>
        <translation>保留的部分都不读取 {} 的新值。</translation>
    </message>
    <message>
        <source>Only an ONNX model has metadata.</source>
        <translation>只有 ONNX 模型才有元数据。</translation>
    </message>
    <message>
        <source>Paddle&apos;s rules know nothing of frozen values</source>
        <translation>Paddle 的规则不支持冻结的值</translation>
    </message>
    <message>
        <source>Some constants could not be folded. {}</source>
        <translation>部分常量无法折叠。{}</translation>
    </message>
    <message>
        <source>The checkpoint {} {}.</source>
        <translation>权重文件 {} {}。</translation>
    </message>
    <message>
        <source>The model has no simulated quantisation to drop.</source>
        <translation>模型中没有可去除的模拟量化。</translation>
    </message>
    <message>
        <source>The other side has the right values in {}, and changes them on the way to its output {}.</source>
        <translation>另一方在 {} 中的值是正确的，但在到达其输出 {} 的途中被改变。</translation>
    </message>
    <message>
        <source>The second model ends elsewhere, so {} could not be compared.</source>
        <translation>第二个模型在别处结束，因此无法比较 {}。</translation>
    </message>
    <message>
        <source>The second model has its outputs in another order</source>
        <translation>第二个模型的输出顺序不同</translation>
    </message>
    <message>
        <source>The second model lacks the output {}</source>
        <translation>第二个模型缺少输出 {}</translation>
    </message>
    <message>
        <source>With these edits the model does not read {}, left out of the inputs.</source>
        <translation>经过这些编辑，模型不再读取 {}，已将其从输入中去掉。</translation>
    </message>
    <message>
        <source>Without its weights, the model could only be simplified in part.</source>
        <translation>由于没有权重，模型只得到部分简化。</translation>
    </message>
    <message>
        <source>decoded, before NMS; freezes the other inputs</source>
        <translation>已解码，位于 NMS 之前；冻结其他输入</translation>
    </message>
    <message>
        <source>each weight has a file of its own, and {} cannot name one</source>
        <translation>每个权重各有一个文件，而 {} 不能用作文件名</translation>
    </message>
    <message>
        <source>holds more than a dictionary of arrays, or is damaged</source>
        <translation>含有数组字典以外的内容，或已损坏</translation>
    </message>
    <message>
        <source>holds more than a dictionary of arrays: it would call {}</source>
        <translation>含有数组字典以外的内容：它会调用 {}</translation>
    </message>
    <message>
        <source>holds more than a dictionary of arrays: {} is none</source>
        <translation>含有数组字典以外的内容：{} 不是数组</translation>
    </message>
    <message>
        <source>holds too many objects</source>
        <translation>含有的对象过多</translation>
    </message>
    <message>
        <source>is damaged or cut short</source>
        <translation>已损坏或不完整</translation>
    </message>
    <message>
        <source>it computes with integers, or in a way that Shears does not know</source>
        <translation>它以整数计算，或以 Shears 不了解的方式计算</translation>
    </message>
    <message>
        <source>it does not follow a layer whose input is quantised</source>
        <translation>它前面不是输入已量化的层</translation>
    </message>
    <message>
        <source>it has a scale for each block of elements</source>
        <translation>它的每个元素块各有一个缩放系数</translation>
    </message>
    <message>
        <source>it holds {}, not one</source>
        <translation>它含有 {}，而不是一个</translation>
    </message>
    <message>
        <source>it is neither numbers in JSON, such as [[1, 1]], nor an .npy</source>
        <translation>它既不是 JSON 数值（如 [[1, 1]]），也不是 .npy 文件</translation>
    </message>
    <message>
        <source>it is nested too deep</source>
        <translation>它嵌套过深</translation>
    </message>
    <message>
        <source>it is {}</source>
        <translation>它是 {}</translation>
    </message>
    <message>
        <source>its lists differ in length</source>
        <translation>其中各列表长度不一</translation>
    </message>
    <message>
        <source>its operand {} is computed, not stored</source>
        <translation>其操作数 {} 是计算得到的，而非存储的</translation>
    </message>
    <message>
        <source>its scale is not the one that its layer&apos;s input was quantised with</source>
        <translation>其缩放系数与该层输入量化时所用的不同</translation>
    </message>
    <message>
        <source>its weight {} has two scales</source>
        <translation>其权重 {} 有两个缩放系数</translation>
    </message>
    <message>
        <source>no weights were found, so none can be added or changed</source>
        <translation>未找到权重，因此无法添加或修改权重</translation>
    </message>
    <message>
        <source>that</source>
        <translation>该值</translation>
    </message>
    <message>
        <source>the new values conflict at {}: {}</source>
        <translation>新的值在 {} 处冲突：{}</translation>
    </message>
    <message>
        <source>the quantisation of {} cannot be dropped: {}</source>
        <translation>无法去除 {} 的量化：{}</translation>
    </message>
    <message>
        <source>{} array</source>
        <translation>{} 个数组</translation>
    </message>
    <message>
        <source>{} cannot be bypassed, since it changes its operand in place</source>
        <translation>无法绕过 {}，因为它原地修改其操作数</translation>
    </message>
    <message>
        <source>{} cannot be bypassed, since it does not turn an operand into a result</source>
        <translation>无法绕过 {}，因为它并非把操作数变为结果</translation>
    </message>
    <message>
        <source>{} cannot be bypassed, since it turns {} into {}</source>
        <translation>无法绕过 {}，因为它把 {} 变为 {}</translation>
    </message>
    <message>
        <source>{} cannot be bypassed, since its result {} is needed too</source>
        <translation>无法绕过 {}，因为还需要其结果 {}</translation>
    </message>
    <message>
        <source>{} cannot be read, or has more than {}</source>
        <translation>{} 无法读取，或超过 {}</translation>
    </message>
    <message>
        <source>{} cannot hold it</source>
        <translation>{} 无法表示它</translation>
    </message>
    <message>
        <source>{} could not be computed, and so not compared</source>
        <translation>{} 无法计算，因此未作比较</translation>
    </message>
    <message>
        <source>{} has {} as {}, and the program as {}.</source>
        <translation>{} 中的 {} 为 {}，而程序中为 {}。</translation>
    </message>
    <message>
        <source>{} holds the size of the image, which is open; fix the shape of the image first</source>
        <translation>{} 表示图像尺寸，而该尺寸未固定；请先固定图像的形状</translation>
    </message>
    <message>
        <source>{} is frozen, so it cannot be fed</source>
        <translation>{} 已冻结，不能作为输入</translation>
    </message>
    <message>
        <source>{} is not UTF-8 text; save it as UTF-8</source>
        <translation>{} 不是 UTF-8 文本；请将其保存为 UTF-8</translation>
    </message>
    <message>
        <source>{} is not a tensor of numbers of a known type, so it cannot be given a value</source>
        <translation>{} 不是类型已知的数值张量，因此无法为其赋值</translation>
    </message>
    <message>
        <source>{} is not a weight or a constant</source>
        <translation>{} 不是权重或常量</translation>
    </message>
    <message>
        <source>{} is {}, and cannot become {}: {}</source>
        <translation>{} 是 {}，不能设为 {}：{}</translation>
    </message>
    <message>
        <source>{} lacks the weight {}.</source>
        <translation>{} 缺少权重 {}。</translation>
    </message>
    <message>
        <source>{} lies inside a block, where only the one result of a plain op can be frozen</source>
        <translation>{} 位于 Block 内部，那里只能冻结普通算子的唯一结果</translation>
    </message>
    <message>
        <source>{} lies inside a block, where this format has no constant for those values</source>
        <translation>{} 位于 Block 内部，此格式在那里没有可表示这些值的常量</translation>
    </message>
    <message>
        <source>{} reads its whole steps</source>
        <translation>{} 读取其量化后的整数值</translation>
    </message>
    <message>
        <source>{} should have the form KEY=TEXT or KEY=@FILE</source>
        <translation>{} 应为 KEY=TEXT 或 KEY=@FILE 的形式</translation>
    </message>
    <message>
        <source>{} should have the form NAME=VALUE, such as scale_factor=[[1,1]]</source>
        <translation>{} 应为 NAME=VALUE 的形式，例如 scale_factor=[[1,1]]</translation>
    </message>
    <message>
        <source>its scale or its zero point is not the one that its operand was quantised with</source>
        <translation>其缩放系数或零点与其操作数量化时所用的不同</translation>
    </message>
    <message>
        <source>one number cannot fill sizes that are open; give nested lists, such as [[1, 1]]</source>
        <translation>一个数无法填满未固定的维度；请给出嵌套列表，例如 [[1, 1]]</translation>
    </message>
    <message>
        <source>its scale or its zero point is computed, not stored</source>
        <translation>其缩放系数或零点是计算得到的，而非存储的</translation>
    </message>
    <message>
        <source>1 box</source>
        <translation>1 个框</translation>
    </message>
    <message>
        <source>A line of text</source>
        <translation>一行文字</translation>
    </message>
    <message>
        <source>A mask</source>
        <translation>分割掩码</translation>
    </message>
    <message>
        <source>All of the picture is background.</source>
        <translation>整张图片都是背景。</translation>
    </message>
    <message>
        <source>Cannot draw {}: name a .png or a .jpg file.</source>
        <translation>无法绘制 {}：请指定 .png 或 .jpg 文件。</translation>
    </message>
    <message>
        <source>No settings say how to prepare the picture, so Shears guessed what is usual for {}.</source>
        <translation>没有配置文件说明如何预处理图片，Shears 按{}的常见做法进行了推测。</translation>
    </message>
    <message>
        <source>Only the first {} regions are looked at.</source>
        <translation>只检查了前 {} 个区域。</translation>
    </message>
    <message>
        <source>Opening was cancelled.</source>
        <translation>已取消打开。</translation>
    </message>
    <message>
        <source>Reading the line needs the model&apos;s dictionary, of {} characters.</source>
        <translation>识别这行文字需要该模型的字典，共 {} 个字符。</translation>
    </message>
    <message>
        <source>Shears does not know it</source>
        <translation>Shears 不认识它</translation>
    </message>
    <message>
        <source>The array for {} is {}, and was read {}, giving {}.</source>
        <translation>{} 的数组为 {}，已{}读取，得到 {}。</translation>
    </message>
    <message>
        <source>The array for {} was converted from {} to {}.</source>
        <translation>{} 的数组已从 {} 转换为 {}。</translation>
    </message>
    <message>
        <source>The best box has a score of only {}.</source>
        <translation>最好的框得分只有 {}。</translation>
    </message>
    <message>
        <source>The best classes</source>
        <translation>得分最高的类别</translation>
    </message>
    <message>
        <source>The folder {} holds no program itself; open one of the archives inside it: {}.</source>
        <translation>文件夹 {} 本身不含程序；请打开其中的压缩包之一：{}。</translation>
    </message>
    <message>
        <source>The input {} is given twice.</source>
        <translation>输入 {} 被指定了两次。</translation>
    </message>
    <message>
        <source>The model ends before NMS, so Shears has dropped the boxes that overlap.</source>
        <translation>模型不含 NMS，因此 Shears 去掉了重叠的框。</translation>
    </message>
    <message>
        <source>The model gives no probabilities, so these are the softmax of its output.</source>
        <translation>模型输出的不是概率，这里显示的是其输出的 softmax。</translation>
    </message>
    <message>
        <source>The model reads nothing here. It takes a picture of one line of text.</source>
        <translation>模型没有识别出内容。它需要只含一行文字的图片。</translation>
    </message>
    <message>
        <source>The option {} of the step {} in {} is not understood. The result may be wrong.</source>
        <translation>无法理解 {2} 中步骤 {1} 的选项 {0}。结果可能有误。</translation>
    </message>
    <message>
        <source>The picture {} is cut short or damaged.</source>
        <translation>图片 {} 不完整或已损坏。</translation>
    </message>
    <message>
        <source>The raw bytes for {} were read as {}.</source>
        <translation>{} 的原始字节已按 {} 读取。</translation>
    </message>
    <message>
        <source>The step {} of {} is left out, since {}. The result may be wrong.</source>
        <translation>已跳过 {1} 中的步骤 {0}，因为{2}。结果可能有误。</translation>
    </message>
    <message>
        <source>The worker for pictures ended before it was done with {}; it needs the libraries of the window.</source>
        <translation>图片工作进程在处理完 {} 之前就结束了；它需要窗口程序所用的库。</translation>
    </message>
    <message>
        <source>This model takes one picture at a time, so {} is one too many.</source>
        <translation>此模型一次只接受一张图片，{} 是多余的。</translation>
    </message>
    <message>
        <source>a classifier</source>
        <translation>分类模型</translation>
    </message>
    <message>
        <source>a classifier of text direction</source>
        <translation>文字方向分类模型</translation>
    </message>
    <message>
        <source>a detector</source>
        <translation>检测模型</translation>
    </message>
    <message>
        <source>a model that takes bytes</source>
        <translation>以字节为输入的模型</translation>
    </message>
    <message>
        <source>a step has more than {} options</source>
        <translation>某个步骤的选项超过 {} 个</translation>
    </message>
    <message>
        <source>a text detector</source>
        <translation>文字检测模型</translation>
    </message>
    <message>
        <source>a text recogniser</source>
        <translation>文字识别模型</translation>
    </message>
    <message>
        <source>an .npy cannot tell where the sequences of {} begin; name an .npz</source>
        <translation>.npy 无法记录 {} 中各序列的起点；请指定 .npz</translation>
    </message>
    <message>
        <source>an .npy holds one array, and there are {}, {}; name an .npz</source>
        <translation>.npy 只能存放一个数组，而这里有 {} 个：{}；请指定 .npz</translation>
    </message>
    <message>
        <source>an array for another input</source>
        <translation>另一个输入的数组</translation>
    </message>
    <message>
        <source>as one sample</source>
        <translation>按单个样本</translation>
    </message>
    <message>
        <source>as one sample of one channel</source>
        <translation>按单通道的单个样本</translation>
    </message>
    <message>
        <source>as {}</source>
        <translation>按 {} 顺序</translation>
    </message>
    <message>
        <source>as {} bytes</source>
        <translation>按 {} 顺序的原始字节</translation>
    </message>
    <message>
        <source>class {}</source>
        <translation>类别 {}</translation>
    </message>
    <message>
        <source>cropped to {}</source>
        <translation>裁剪为 {}</translation>
    </message>
    <message>
        <source>divided by {}</source>
        <translation>除以 {}</translation>
    </message>
    <message>
        <source>is a folder without .npy files</source>
        <translation>是一个不含 .npy 文件的文件夹</translation>
    </message>
    <message>
        <source>is an archive that Shears cannot open, since it is inside another or is no .tar, .tar.gz or .zip; unpack it first</source>
        <translation>是 Shears 无法打开的压缩包，因为它位于另一个压缩包内，或不是 .tar、.tar.gz 或 .zip；请先解压</translation>
    </message>
    <message>
        <source>is cut short or damaged, or is neither a .tar, a .tar.gz nor a .zip</source>
        <translation>不完整或已损坏，或者不是 .tar、.tar.gz 或 .zip</translation>
    </message>
    <message>
        <source>it cannot be read, or has more than {}</source>
        <translation>它无法读取，或超过 {}</translation>
    </message>
    <message>
        <source>it divides by 0</source>
        <translation>它的除数为 0</translation>
    </message>
    <message>
        <source>it gives a size below 0</source>
        <translation>它给出的尺寸小于 0</translation>
    </message>
    <message>
        <source>it is not valid YAML at line {}</source>
        <translation>它的第 {} 行不是有效的 YAML</translation>
    </message>
    <message>
        <source>it lists more than {} steps</source>
        <translation>它列出的步骤超过 {} 个</translation>
    </message>
    <message>
        <source>it would become {}, and a side may have 1 to {} pixels</source>
        <translation>它会变成 {}，而每条边只能有 1 到 {} 个像素</translation>
    </message>
    <message>
        <source>its steps are not a list</source>
        <translation>它的步骤不是列表</translation>
    </message>
    <message>
        <source>its {} has neither one number nor three</source>
        <translation>它的 {} 既不是一个数，也不是三个数</translation>
    </message>
    <message>
        <source>its {} is neither true nor false</source>
        <translation>它的 {} 既不是 true 也不是 false</translation>
    </message>
    <message>
        <source>its {} is not a number</source>
        <translation>它的 {} 不是数字</translation>
    </message>
    <message>
        <source>its {} is not a size</source>
        <translation>它的 {} 不是尺寸</translation>
    </message>
    <message>
        <source>its {} is not one number</source>
        <translation>它的 {} 不是单个数字</translation>
    </message>
    <message>
        <source>its {} is not one value</source>
        <translation>它的 {} 不是单个值</translation>
    </message>
    <message>
        <source>minus {}</source>
        <translation>减去 {}</translation>
    </message>
    <message>
        <source>most models</source>
        <translation>多数模型</translation>
    </message>
    <message>
        <source>needs a password; unpack it first</source>
        <translation>需要密码；请先解压</translation>
    </message>
    <message>
        <source>one of its steps has no name</source>
        <translation>它的某个步骤没有名称</translation>
    </message>
    <message>
        <source>padded with {} to {}</source>
        <translation>用 {} 填充到 {}</translation>
    </message>
    <message>
        <source>raw bytes cannot tell the sizes of the input {}, which is {}; fix its shape, or give an .npy</source>
        <translation>原始字节无法确定输入 {}（{}）的尺寸；请固定其形状，或改用 .npy</translation>
    </message>
    <message>
        <source>resized to {}</source>
        <translation>缩放到 {}</translation>
    </message>
    <message>
        <source>the array for {} is {}, which could be read {}, giving {}, or {}, giving {}; save it with the shape that is meant</source>
        <translation>{} 的数组为 {}，既可以{}读成 {}，也可以{}读成 {}；请按想要的形状重新保存</translation>
    </message>
    <message>
        <source>the back end {} is not known</source>
        <translation>无法识别后端 {}</translation>
    </message>
    <message>
        <source>the input is {}, which cannot hold normalised numbers</source>
        <translation>输入的类型是 {}，无法存放归一化后的数值</translation>
    </message>
    <message>
        <source>the input {} is {}, with numbers that {} cannot hold</source>
        <translation>输入 {} 为 {}，其中有 {} 无法表示的数值</translation>
    </message>
    <message>
        <source>the interpolation {} is not known</source>
        <translation>无法识别插值方式 {}</translation>
    </message>
    <message>
        <source>the mode {} is not known</source>
        <translation>无法识别模式 {}</translation>
    </message>
    <message>
        <source>the picture is larger than its size already</source>
        <translation>图片已经大于它的尺寸</translation>
    </message>
    <message>
        <source>the picture is normalised already</source>
        <translation>图片已经归一化过</translation>
    </message>
    <message>
        <source>the picture is smaller than its size</source>
        <translation>图片小于它的尺寸</translation>
    </message>
    <message>
        <source>the type {} is not known</source>
        <translation>无法识别类型 {}</translation>
    </message>
    <message>
        <source>with its channels first</source>
        <translation>按通道在前</translation>
    </message>
    <message>
        <source>with its channels last</source>
        <translation>按通道在后</translation>
    </message>
    <message>
        <source>{} boxes</source>
        <translation>{} 个框</translation>
    </message>
    <message>
        <source>{} bytes do not fill the input {}, which is {} and takes {:.0f} for a sample</source>
        <translation>{} 字节与输入 {} 不符：它是 {}，每个样本需要 {:.0f} 字节</translation>
    </message>
    <message>
        <source>{} fits the inputs {}; name the file after the one that it is for.</source>
        <translation>{} 同时适用于输入 {}；请用对应输入的名称为文件命名。</translation>
    </message>
    <message>
        <source>{} has an entry {} that leads out of its folder, so it is not unpacked.</source>
        <translation>{} 中的条目 {} 指向其文件夹之外，因此不予解压。</translation>
    </message>
    <message>
        <source>{} has folders more than {} deep, which is the limit.</source>
        <translation>{} 中文件夹的嵌套超过 {} 层的上限。</translation>
    </message>
    <message>
        <source>{} has more than {} entries, which is the limit.</source>
        <translation>{} 的条目超过 {} 个的上限。</translation>
    </message>
    <message>
        <source>{} has more than {} pixels, which is the limit.</source>
        <translation>{} 超过 {} 像素的上限。</translation>
    </message>
    <message>
        <source>{} has more than {}, which is the limit for labels.</source>
        <translation>{} 超过标签文件 {} 的上限。</translation>
    </message>
    <message>
        <source>{} has {} characters, so it is not this model&apos;s dictionary, which has {}.</source>
        <translation>{} 有 {} 个字符，而此模型的字典有 {} 个，因此不是它的字典。</translation>
    </message>
    <message>
        <source>{} has {} labels, and the output has {} classes, so they are not used.</source>
        <translation>{} 有 {} 个标签，而输出有 {} 个类别，因此未使用这些标签。</translation>
    </message>
    <message>
        <source>{} holds no Paddle program (a .pdmodel, .json or __model__ file) and no .onnx file.</source>
        <translation>{} 中没有 Paddle 程序（.pdmodel、.json 或 __model__ 文件），也没有 .onnx 文件。</translation>
    </message>
    <message>
        <source>{} holds settings that could belong to {} programs; open one of them: {}.</source>
        <translation>{} 中的配置可能属于 {} 个程序；请打开其中之一：{}。</translation>
    </message>
    <message>
        <source>{} holds {} models; open one of them: {}.</source>
        <translation>{} 中有 {} 个模型；请打开其中之一：{}。</translation>
    </message>
    <message>
        <source>{} holds {}, and none is called {}.</source>
        <translation>{} 中有 {}，但没有名为 {} 的。</translation>
    </message>
    <message>
        <source>{} is empty.</source>
        <translation>{} 是空的。</translation>
    </message>
    <message>
        <source>{} is named like a model&apos;s program, but does not begin like one, so it is damaged or encrypted; copy or export the model again.</source>
        <translation>{} 的名称像模型程序，但文件开头不是，可能已损坏或被加密；请重新复制或导出模型。</translation>
    </message>
    <message>
        <source>{} is named like an archive, but does not begin like one; download it again.</source>
        <translation>{} 的名称像压缩包，但文件开头不是；请重新下载。</translation>
    </message>
    <message>
        <source>{} is not UTF-8 text; save it as UTF-8, with a label or a character on each line.</source>
        <translation>{} 不是 UTF-8 文本；请保存为 UTF-8，每行一个标签或字符。</translation>
    </message>
    <message>
        <source>{} is not a picture that Shears reads; save it as PNG, JPEG, WebP, BMP or TIFF.</source>
        <translation>{} 不是 Shears 能读取的图片；请保存为 PNG、JPEG、WebP、BMP 或 TIFF。</translation>
    </message>
    <message>
        <source>{} is not followed in full, since {}.</source>
        <translation>未完全遵循 {}，因为{}。</translation>
    </message>
    <message>
        <source>{} is not followed, since {}.</source>
        <translation>未遵循 {}，因为{}。</translation>
    </message>
    <message>
        <source>{} lack the input {}, which must be {}; they hold {}.</source>
        <translation>{} 缺少输入 {}（应为 {}）；其中有 {}。</translation>
    </message>
    <message>
        <source>{} text region</source>
        <translation>{} 个文字区域</translation>
    </message>
    <message>
        <source>{} would give {}, but the input is fixed, so it is resized to {}.</source>
        <translation>按 {} 会得到 {}，但输入尺寸是固定的，因此缩放到 {}。</translation>
    </message>
    <message>
        <source>{} would unpack to more than {}, the limit for an archive of its size; if you trust it, unpack it first.</source>
        <translation>{} 解压后将超过 {}，这是同等大小压缩包的上限；如果它可信，请先自行解压。</translation>
    </message>
    <message>
        <source>{}; {}</source>
        <translation>{}；{}</translation>
    </message>
    <message>
        <source>Cannot read {}: another program has it open; close it there.</source>
        <translation>无法读取 {}：它已被另一个程序打开，请先在那里关闭。</translation>
    </message>
    <message>
        <source>Cannot replace {}: another program has it open; close it there.</source>
        <translation>无法替换 {}：它已被另一个程序打开，请先在那里关闭。</translation>
    </message>
    <message>
        <source>it needs Microsoft&apos;s Visual C++ Redistributable, so install that</source>
        <translation>它需要 Microsoft Visual C++ 可再发行程序包，请先安装</translation>
    </message>
    <message>
        <source>{} The ONNX form of this op needs it.</source>
        <translation>{}此算子转成 ONNX 后会用到它。</translation>
    </message>
    <message>
        <source>Shears finds no list of steps in {}.</source>
        <translation>Shears 在 {} 中找不到步骤列表。</translation>
    </message>
    <message>
        <source>The boxes may be misplaced, since Shears does not know what the input {} means.</source>
        <translation>检测框的位置可能不对，因为 Shears 不知道输入 {} 的含义。</translation>
    </message>
    <message>
        <source>The labels in {} are not UTF-8 text; save it as UTF-8.</source>
        <translation>{} 中的标签不是 UTF-8 文本，请将它另存为 UTF-8。</translation>
    </message>
    <message>
        <source>no model</source>
        <translation>0 个模型</translation>
    </message>
    <message>
        <source>the raw bytes for {} could be {}, with huge numbers, or another type such as float64 or uint8; give an .npy, or fix the input&apos;s shape</source>
        <translation>{} 的原始字节可能是含有极大数值的 {}，也可能是 float64、uint8 等其他类型；请提供 .npy，或固定该输入的形状</translation>
    </message>
    <message>
        <source>{} is not in its archive, which holds {}.</source>
        <translation>{} 不在压缩包中，该压缩包含有 {}。</translation>
    </message>
    <message>
        <source>No op is at fault, since later tensors do not show the difference in {}</source>
        <translation>没有算子出错，因为 {} 的差异没有体现在后续张量中</translation>
    </message>
    <message>
        <source> Later ops amplify rounding in {}; the largest difference is {:.3g}.</source>
        <translation>后续算子放大了 {} 中的舍入误差，最大差异为 {:.3g}。</translation>
    </message>
    <message>
        <source> Rounding adds or drops a few boxes in {}.</source>
        <translation>舍入误差使 {} 中的检测框略有增减。</translation>
    </message>
    <message>
        <source>differs by up to {:.3g} in the scores of its boxes</source>
        <translation>检测框得分最大相差 {:.3g}</translation>
    </message>
    <message>
        <source>gives a box another class, and differs by up to {:.3g}</source>
        <translation>有检测框的类别不同，数值最大相差 {:.3g}</translation>
    </message>
    <message>
        <source>{} passes, since every op gives the original&apos;s result from the same operands.</source>
        <translation>{}通过检查：输入相同时，每个算子的结果都与原模型一致。</translation>
    </message>
    <message>
        <source> Made-up data leaves it near zero, where rounding cannot be told from a fault. Try inputs that are more like real ones.</source>
        <translation>模拟数据使它接近于零，此时无法区分舍入误差与错误。请换用更接近真实情况的输入。</translation>
    </message>
    <message>
        <source>The dump agrees only in part: {} could be a tensor that has gone wrong</source>
        <translation>导出的张量只有一部分一致：{} 可能是算错了的张量</translation>
    </message>
    <message>
        <source>The dump lacks the tensors just before {}, so the fault may lie as early as {}.</source>
        <translation>导出的张量中缺少紧挨在 {} 之前的那些，因此错误最早可能出在 {}。</translation>
    </message>
    <message>
        <source>Unlike the model, the dump has the channels last in {}.</source>
        <translation>与模型不同，导出的张量 {} 的通道在最后一维。</translation>
    </message>
</context>
<context>
    <name>shears::ui::BackendCheck</name>
    <message>
        <source>Cut to fit %1</source>
        <translation>按 %1 裁剪子图</translation>
    </message>
    <message>
        <source>None</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Your own list of op types…</source>
        <translation>自定义算子列表…</translation>
    </message>
    <message>
        <source>Open a list of op types</source>
        <translation>打开算子列表</translation>
    </message>
</context>
<context>
    <name>shears::ui::BackendPanel</name>
    <message>
        <source>%1 The model is adapted as it is saved.</source>
        <translation>%1保存时会对模型进行适配。</translation>
    </message>
    <message>
        <source>%1 Adapting mends %2, and changes no value.</source>
        <translation>%1适配可修复 %2，且不改变任何数值。</translation>
    </message>
    <message>
        <source>Adapt</source>
        <translation>适配</translation>
    </message>
    <message>
        <source>Adapt to %1</source>
        <translation>适配 %1</translation>
    </message>
    <message>
        <source>Gives wrong values</source>
        <translation>结果有误</translation>
    </message>
    <message>
        <source>Fails on this model</source>
        <translation>无法运行此模型</translation>
    </message>
    <message>
        <source>Fails on this cut</source>
        <translation>无法运行此子图</translation>
    </message>
    <message>
        <source>Back end</source>
        <translation>后端</translation>
    </message>
    <message>
        <source>None chosen</source>
        <translation>未选择</translation>
    </message>
    <message>
        <source>Choose a back end</source>
        <translation>选择后端</translation>
    </message>
    <message>
        <source>Choose a converter or a runtime, to see which ops it supports.</source>
        <translation>选择一个转换工具或推理引擎，查看它支持哪些算子。</translation>
    </message>
    <message>
        <source>Accepts this cut</source>
        <translation>支持此子图</translation>
    </message>
    <message>
        <source>Accepts this model</source>
        <translation>支持此模型</translation>
    </message>
    <message>
        <source>Refuses this cut</source>
        <translation>不支持此子图</translation>
    </message>
    <message>
        <source>Refuses this model</source>
        <translation>不支持此模型</translation>
    </message>
    <message>
        <source>Once it is converted: %1.</source>
        <translation>转换格式之后：%1。</translation>
    </message>
    <message>
        <source>Cut to fit</source>
        <translation>裁剪到后端支持的范围</translation>
    </message>
    <message>
        <source>Convert to binary</source>
        <translation>转换为二进制格式</translation>
    </message>
    <message>
        <source>Convert to legacy</source>
        <translation>转换为旧格式</translation>
    </message>
    <message>
        <source>Drop the training ops</source>
        <translation>去掉训练算子</translation>
    </message>
    <message>
        <source>Cut for inference</source>
        <translation>裁剪为推理模型</translation>
    </message>
    <message>
        <source>Caveats</source>
        <translation>注意事项</translation>
    </message>
    <message>
        <source>Unsupported</source>
        <translation>不支持</translation>
    </message>
    <message>
        <source>Copied</source>
        <translation>已复制</translation>
    </message>
    <message>
        <source>Copy report</source>
        <translation>复制报告</translation>
    </message>
    <message>
        <source>cut off</source>
        <translation>已裁掉</translation>
    </message>
    <message>
        <source>%1 kept</source>
        <translation>保留 %1 个</translation>
    </message>
    <message>
        <source>Previous</source>
        <translation>上一个</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>下一个</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>Partitions</source>
        <translation>分区</translation>
    </message>
    <message>
        <source>Untint</source>
        <translation>取消着色</translation>
    </message>
    <message>
        <source>Tint</source>
        <translation>着色</translation>
    </message>
    <message>
        <source>Keep partition %1</source>
        <translation>保留分区 %1</translation>
    </message>
    <message>
        <source>%1 in, %2 out</source>
        <translation>%1 入 %2 出</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>保存…</translation>
    </message>
    <message>
        <source>Smaller</source>
        <translation>减小</translation>
    </message>
    <message>
        <source>Larger</source>
        <translation>增大</translation>
    </message>
    <message>
        <source>Smallest part to hand over: %1</source>
        <translation>交给后端的最小分区：%1</translation>
    </message>
    <message>
        <source>Shears can save this as ONNX itself, without Paddle2ONNX.</source>
        <translation>Shears 可以自己把它保存为 ONNX，不需要 Paddle2ONNX。</translation>
    </message>
    <message>
        <source>Save as ONNX…</source>
        <translation>保存为 ONNX…</translation>
    </message>
    <message>
        <source>%1 It is judged as it would be in ONNX.</source>
        <translation>%1这是按导出为 ONNX 后的形式判断的。</translation>
    </message>
    <message>
        <source>Convert to ONNX</source>
        <translation>转换为 ONNX</translation>
    </message>
    <message>
        <source>Fix the input shapes…</source>
        <translation>固定输入形状…</translation>
    </message>
</context>
<context>
    <name>shears::ui::BlockGraph</name>
    <message>
        <source>Blocks</source>
        <translation>Block 结构</translation>
    </message>
    <message>
        <source>Block %1</source>
        <translation>Block %1</translation>
    </message>
</context>
<context>
    <name>shears::ui::Breadcrumbs</name>
    <message>
        <source>%1 (block %2)</source>
        <translation>%1（Block %2）</translation>
    </message>
    <message>
        <source>neighbours of %1</source>
        <translation>%1 的相邻算子</translation>
    </message>
</context>
<context>
    <name>shears::ui::BusyIndicator</name>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
</context>
<context>
    <name>shears::ui::Canvas</name>
    <message>
        <source>Graph</source>
        <translation>计算图</translation>
    </message>
    <message>
        <source>This block has no ops.</source>
        <translation>此 Block 中没有算子。</translation>
    </message>
    <message>
        <source>Go to %1</source>
        <translation>跳转到 %1</translation>
    </message>
    <message>
        <source>After copy %1: %2</source>
        <translation>第 %1 次重复之后：%2</translation>
    </message>
    <message>
        <source>Double-click to open</source>
        <translation>双击展开</translation>
    </message>
</context>
<context>
    <name>shears::ui::ComparePanel</name>
    <message>
        <source>Compare with a model</source>
        <translation>与另一个模型对比</translation>
    </message>
    <message>
        <source>Models (*.pdmodel *.json *.onnx __model__ model *.pbtxt *.prototxt);;All files (*)</source>
        <translation>模型 (*.pdmodel *.json *.onnx __model__ model *.pbtxt *.prototxt);;所有文件 (*)</translation>
    </message>
    <message>
        <source>Compare with a dump</source>
        <translation>与导出的张量对比</translation>
    </message>
    <message>
        <source>Arrays (*.npz *.npy);;All files (*)</source>
        <translation>数组 (*.npz *.npy);;所有文件 (*)</translation>
    </message>
    <message>
        <source>Compare</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>See how another export differs, in any format, or where a device&apos;s tensors first go wrong.</source>
        <translation>查看另一份导出的模型（格式不限）有何不同，或设备上的张量从哪里开始出错。</translation>
    </message>
    <message>
        <source>Compare with a model…</source>
        <translation>与另一个模型对比…</translation>
    </message>
    <message>
        <source>Compare with a dump…</source>
        <translation>与导出的张量对比…</translation>
    </message>
    <message>
        <source>Reload</source>
        <translation>重新加载</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Running both</source>
        <translation>正在运行两个模型</translation>
    </message>
    <message>
        <source>Comparing</source>
        <translation>正在对比</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>First tensor that differs</source>
        <translation>第一个不一致的张量</translation>
    </message>
    <message>
        <source>Run both to compare their tensors</source>
        <translation>运行两个模型，对比各张量</translation>
    </message>
    <message>
        <source>On made-up data</source>
        <translation>使用模拟数据时</translation>
    </message>
    <message>
        <source>On your inputs</source>
        <translation>使用所选输入时</translation>
    </message>
    <message>
        <source>%1 it %2.</source>
        <translation>%1，该张量%2。</translation>
    </message>
    <message>
        <source>%1, no difference in %2.</source>
        <translation>%1，%2全部一致。</translation>
    </message>
    <message>
        <source>Previous difference</source>
        <translation>上一处差异</translation>
    </message>
    <message>
        <source>Next difference</source>
        <translation>下一处差异</translation>
    </message>
    <message>
        <source>Added</source>
        <translation>新增</translation>
    </message>
    <message>
        <source>for %1</source>
        <translation>替代 %1</translation>
    </message>
    <message>
        <source>near %1</source>
        <translation>靠近 %1</translation>
    </message>
    <message>
        <source>Removed</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Inputs and outputs</source>
        <translation>输入和输出</translation>
    </message>
    <message>
        <source>Attributes</source>
        <translation>属性</translation>
    </message>
    <message>
        <source>Wiring</source>
        <translation>连接关系</translation>
    </message>
    <message>
        <source>Shapes</source>
        <translation>形状</translation>
    </message>
    <message>
        <source>Weights</source>
        <translation>权重</translation>
    </message>
    <message>
        <source>Shapes that follow</source>
        <translation>随之改变的形状</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>备注</translation>
    </message>
    <message>
        <source>Not matched</source>
        <translation>未匹配</translation>
    </message>
    <message>
        <source>and %1 more</source>
        <translation>还有 %1 项</translation>
    </message>
    <message>
        <source>Show more</source>
        <translation>显示更多</translation>
    </message>
    <message>
        <source>%1, in iteration %2 of its loop, it %3.</source>
        <translation>%1，在循环的第 %2 次迭代中，该张量%3。</translation>
    </message>
    <message>
        <source>The model as a whole</source>
        <translation>整个模型</translation>
    </message>
    <message>
        <source>Table and plot…</source>
        <translation>表格与曲线…</translation>
    </message>
    <message>
        <source>%1, on made-up data</source>
        <translation>%1（使用模拟数据）</translation>
    </message>
    <message>
        <source>At fault</source>
        <translation>出错位置</translation>
    </message>
    <message>
        <source>%1 %2.</source>
        <translation>%1 %2。</translation>
    </message>
    <message>
        <source>Error that each adds</source>
        <translation>各算子引入的误差</translation>
    </message>
</context>
<context>
    <name>shears::ui::CutAnalysis</name>
    <message>
        <source>Could not check. %1</source>
        <translation>无法验证。%1</translation>
    </message>
</context>
<context>
    <name>shears::ui::CutEditor</name>
    <message>
        <source>%1 variables</source>
        <translation>%1 个变量</translation>
    </message>
    <message>
        <source>Unpin %1</source>
        <translation>取消固定 %1</translation>
    </message>
    <message>
        <source>Feed %1</source>
        <translation>将 %1 设为输入</translation>
    </message>
    <message>
        <source>Target %1</source>
        <translation>将 %1 设为输出</translation>
    </message>
    <message>
        <source>Keep the format</source>
        <translation>保持格式</translation>
    </message>
    <message>
        <source>Convert to ONNX</source>
        <translation>转换为 ONNX</translation>
    </message>
    <message>
        <source>Convert to legacy</source>
        <translation>转换为旧格式</translation>
    </message>
</context>
<context>
    <name>shears::ui::CutPanel</name>
    <message>
        <source>Keeps %1 of %2</source>
        <translation>保留 %1 / %2</translation>
    </message>
    <message>
        <source>%1 of %2 of weights</source>
        <translation>权重 %1 / %2</translation>
    </message>
    <message>
        <source>Cut</source>
        <translation>子图</translation>
    </message>
    <message>
        <source>Reorder</source>
        <translation>调整顺序</translation>
    </message>
    <message>
        <source>Nothing cut</source>
        <translation>尚未截取</translation>
    </message>
    <message>
        <source>Click a variable to preview a cut there, or an op to cut before it.</source>
        <translation>单击变量可预览在该处截取的子图；单击算子可在它之前截断。</translation>
    </message>
    <message>
        <source>Keep the training ops</source>
        <translation>保留训练算子</translation>
    </message>
    <message>
        <source>Without training ops</source>
        <translation>不含训练算子</translation>
    </message>
    <message>
        <source>This is a training program. Drop its backward and optimizer ops</source>
        <translation>这是训练模型。去掉反向和优化器算子</translation>
    </message>
    <message>
        <source>Cut for inference</source>
        <translation>裁剪为推理模型</translation>
    </message>
    <message>
        <source>Paddle&apos;s own rules are in use. Use the safe ones</source>
        <translation>正在使用 Paddle 自带的裁剪规则。改用安全规则</translation>
    </message>
    <message>
        <source>Use the safe rules</source>
        <translation>改用安全规则</translation>
    </message>
    <message>
        <source>Feed %1 instead</source>
        <translation>改以 %1 为输入</translation>
    </message>
    <message>
        <source>Target %1 instead</source>
        <translation>改以 %1 为输出</translation>
    </message>
    <message>
        <source>Unpin</source>
        <translation>取消固定</translation>
    </message>
    <message>
        <source>Clear</source>
        <translation>清空</translation>
    </message>
    <message>
        <source>Clear the feeds</source>
        <translation>清空子图输入</translation>
    </message>
    <message>
        <source>not needed</source>
        <translation>未用到</translation>
    </message>
    <message>
        <source>Set type</source>
        <translation>设置类型</translation>
    </message>
    <message>
        <source>The file gives no type for a feed. Set one before saving.</source>
        <translation>文件中没有记录某个输入的类型，请在保存前设置。</translation>
    </message>
    <message>
        <source>Clear the targets</source>
        <translation>清空子图输出</translation>
    </message>
    <message>
        <source>Pin</source>
        <translation>固定</translation>
    </message>
    <message>
        <source>Still needed</source>
        <translation>仍然需要的输入</translation>
    </message>
    <message>
        <source>Hide</source>
        <translation>收起</translation>
    </message>
    <message>
        <source>Why?</source>
        <translation>为什么？</translation>
    </message>
    <message>
        <source>Complete the cut: also feed %1</source>
        <translation>补全截断位置：将 %1 也设为输入</translation>
    </message>
    <message>
        <source>Complete the cut</source>
        <translation>补全截断位置</translation>
    </message>
    <message>
        <source>A kept op reads %1.</source>
        <translation>有保留的算子读取 %1。</translation>
    </message>
    <message>
        <source>%1 is a target itself.</source>
        <translation>%1 本身就是输出。</translation>
    </message>
    <message>
        <source>%1 reaches %2 through %3.</source>
        <translation>%1 经由 %3 到达 %2。</translation>
    </message>
    <message>
        <source>Target %1 instead: drops %2</source>
        <translation>改以 %1 为输出，即可去掉 %2</translation>
    </message>
    <message>
        <source>Target %1</source>
        <translation>将 %1 设为输出</translation>
    </message>
    <message>
        <source>Edits</source>
        <translation>修改</translation>
    </message>
    <message>
        <source>Proof</source>
        <translation>验证</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Running the original and the saved cut…</source>
        <translation>正在运行原模型和保存后的子图…</translation>
    </message>
    <message>
        <source>Check cut</source>
        <translation>验证子图</translation>
    </message>
    <message>
        <source>Warnings</source>
        <translation>警告</translation>
    </message>
    <message>
        <source>%1 of the multiply-adds</source>
        <translation>乘加运算的 %1</translation>
    </message>
    <message>
        <source>That is with the preview, which is saved only if you pin it.</source>
        <translation>以上包含预览的变量；只有固定后才会保存它。</translation>
    </message>
    <message>
        <source>Suggested cuts</source>
        <translation>推荐的截取方案</translation>
    </message>
    <message>
        <source>Use</source>
        <translation>使用</translation>
    </message>
    <message>
        <source>Or click any variable to preview a cut there.</source>
        <translation>也可以点击任意变量，预览在该处截取。</translation>
    </message>
    <message>
        <source>Save this block as a model…</source>
        <translation>将此块另存为模型…</translation>
    </message>
    <message>
        <source>Inputs of the cut</source>
        <translation>子图的输入</translation>
    </message>
    <message>
        <source>Outputs of the cut</source>
        <translation>子图的输出</translation>
    </message>
    <message>
        <source>the model&apos;s own</source>
        <translation>模型原有的输出</translation>
    </message>
    <message>
        <source>Rename…</source>
        <translation>重命名…</translation>
    </message>
    <message>
        <source>Pin all</source>
        <translation>全部固定</translation>
    </message>
    <message>
        <source>%1 once it is simplified</source>
        <translation>简化后为 %1</translation>
    </message>
    <message>
        <source>Freeze %1 instead…</source>
        <translation>改为冻结 %1…</translation>
    </message>
</context>
<context>
    <name>shears::ui::DeployCommands</name>
    <message>
        <source>Copied the report.</source>
        <translation>已复制报告。</translation>
    </message>
    <message>
        <source>Take an edit back</source>
        <translation>撤回一项编辑</translation>
    </message>
</context>
<context>
    <name>shears::ui::Dialog</name>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
</context>
<context>
    <name>shears::ui::EditDialog</name>
    <message>
        <source>Apply</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>Outcome</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Rename %1</source>
        <translation>重命名 %1</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>This value has no name in the file. It gets this one as an input or output of a cut.</source>
        <translation>此变量在文件中没有名称。它作为子图的输入或输出时，将使用这个名称。</translation>
    </message>
    <message>
        <source>The name changes wherever it is used, in every block.</source>
        <translation>所有 Block 中用到此名称的地方都会一并更改。</translation>
    </message>
    <message>
        <source>Set %1 of %2</source>
        <translation>设置 %2 的 %1</translation>
    </message>
    <message>
        <source>It takes %1. Nothing else in the file changes.</source>
        <translation>取值应为%1。文件中的其他内容保持不变。</translation>
    </message>
    <message>
        <source>Input shapes</source>
        <translation>输入形状</translation>
    </message>
    <message>
        <source>&amp;Fold shape arithmetic into constants</source>
        <translation>将形状计算折叠为常量(&amp;F)</translation>
    </message>
    <message>
        <source>The shapes of %1 follow.</source>
        <translation>%1的形状将随之更新。</translation>
    </message>
    <message>
        <source>Constants replace %1.</source>
        <translation>%1将被常量替代。</translation>
    </message>
    <message>
        <source>output</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>Branches that are replaced by one arm: %1.</source>
        <translation>被替换为其中一个分支的条件算子：%1 个。</translation>
    </message>
    <message>
        <source>Sizes with commas between, and -1 or a name for one that may vary.</source>
        <translation>各维大小以逗号分隔，可变的维度写 -1 或一个名称。</translation>
    </message>
    <message>
        <source>Keeps %1 of %2.</source>
        <translation>保留 %2 中的 %1。</translation>
    </message>
    <message>
        <source>From a &amp;file…</source>
        <translation>从文件读取(&amp;F)…</translation>
    </message>
    <message>
        <source>Set the values of %1</source>
        <translation>设置 %1 的数值</translation>
    </message>
    <message>
        <source>Freeze %1</source>
        <translation>冻结 %1</translation>
    </message>
    <message>
        <source>Arrays (*.npy)</source>
        <translation>数组 (*.npy)</translation>
    </message>
    <message>
        <source>It is %1. Type nested lists such as [[1, 1]], or one number for all elements.</source>
        <translation>它是 %1。请输入嵌套列表（如 [[1, 1]]），或一个用于所有元素的数。</translation>
    </message>
    <message>
        <source>Set metadata</source>
        <translation>设置元数据</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>键</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>Text (*.txt);;All files (*)</source>
        <translation>文本 (*.txt);;所有文件 (*)</translation>
    </message>
    <message>
        <source>An empty text removes the entry.</source>
        <translation>文本留空则删除该条目。</translation>
    </message>
    <message>
        <source>It has several lines, and stays as it is until you give another text.</source>
        <translation>它有多行，在输入新文本之前保持不变。</translation>
    </message>
    <message>
        <source>Add an attribute to %1</source>
        <translation>为 %1 添加属性</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>值</translation>
    </message>
    <message>
        <source>It must be one that ops of this type can have.</source>
        <translation>必须是此类算子可以具有的属性。</translation>
    </message>
</context>
<context>
    <name>shears::ui::ElementTable</name>
    <message>
        <source>Table</source>
        <translation>表格</translation>
    </message>
</context>
<context>
    <name>shears::ui::Enlargement</name>
    <message>
        <source>Previous</source>
        <translation>上一个</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>下一个</translation>
    </message>
    <message>
        <source>Back to the graph</source>
        <translation>返回计算图</translation>
    </message>
    <message>
        <source>Over the picture</source>
        <translation>叠加在图片上</translation>
    </message>
    <message>
        <source>%1, coloured from %2 to %3</source>
        <translation>%1，着色范围 %2 到 %3</translation>
    </message>
</context>
<context>
    <name>shears::ui::ErrorPlot</name>
    <message>
        <source>Error by depth</source>
        <translation>误差随深度的变化</translation>
    </message>
    <message>
        <source>Inputs</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Largest difference, as a share of the tensor&apos;s largest value</source>
        <translation>最大差异占张量最大值的比例</translation>
    </message>
    <message>
        <source>Outputs</source>
        <translation>输出</translation>
    </message>
</context>
<context>
    <name>shears::ui::ExampleSteps</name>
    <message>
        <source>Hide the steps</source>
        <translation>隐藏步骤</translation>
    </message>
    <message>
        <source>Run it on a picture</source>
        <translation>用图片运行</translation>
    </message>
    <message>
        <source>Cut off the post-processing</source>
        <translation>去掉后处理</translation>
    </message>
    <message>
        <source>Prove and save the cut</source>
        <translation>验证并保存</translation>
    </message>
</context>
<context>
    <name>shears::ui::ExportDialog</name>
    <message>
        <source>With the &amp;cut&apos;s colours</source>
        <translation>标出截取范围(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Replace the file there</source>
        <translation>覆盖已有文件(&amp;R)</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Export picture</source>
        <translation>导出图片</translation>
    </message>
    <message>
        <source>The whole block</source>
        <translation>整个 Block</translation>
    </message>
    <message>
        <source>What is in view</source>
        <translation>当前可见区域</translation>
    </message>
    <message>
        <source>The graph of blocks</source>
        <translation>Block 关系图</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Exporting</source>
        <translation>正在导出</translation>
    </message>
    <message>
        <source>&amp;Browse…</source>
        <translation>浏览(&amp;B)…</translation>
    </message>
    <message>
        <source>&amp;Picture of</source>
        <translation>内容(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Format</source>
        <translation>格式(&amp;F)</translation>
    </message>
    <message>
        <source>Pictures (*.svg *.png *.pdf *.dot)</source>
        <translation>图片 (*.svg *.png *.pdf *.dot)</translation>
    </message>
    <message>
        <source>Exported %1</source>
        <translation>已导出 %1</translation>
    </message>
</context>
<context>
    <name>shears::ui::FeedTypeDialog</name>
    <message>
        <source>Type of %1</source>
        <translation>%1 的类型</translation>
    </message>
    <message>
        <source>Sizes with commas between, and -1 for one that may vary: -1,3,224,224</source>
        <translation>各维大小用逗号分隔，动态维度填 -1，例如 -1,3,224,224</translation>
    </message>
    <message>
        <source>&amp;Element type</source>
        <translation>数据类型(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;Shape</source>
        <translation>形状(&amp;S)</translation>
    </message>
    <message>
        <source>Set the type of a feed</source>
        <translation>设置输入的类型</translation>
    </message>
    <message>
        <source>Apply</source>
        <translation>应用</translation>
    </message>
</context>
<context>
    <name>shears::ui::FormatRow</name>
    <message>
        <source>Paddle 3 (.json), as it is</source>
        <translation>Paddle 3（.json），保持不变</translation>
    </message>
    <message>
        <source>Paddle legacy (.pdmodel), as it is</source>
        <translation>Paddle 旧格式（.pdmodel），保持不变</translation>
    </message>
    <message>
        <source>Paddle legacy (.pdmodel)</source>
        <translation>Paddle 旧格式（.pdmodel）</translation>
    </message>
    <message>
        <source>ONNX (.onnx)</source>
        <translation>ONNX（.onnx）</translation>
    </message>
    <message>
        <source>Opset</source>
        <translation>算子集</translation>
    </message>
    <message>
        <source>Lowest opset from %1 on</source>
        <translation>从 %1 起最低的算子集</translation>
    </message>
    <message>
        <source>Opset %1</source>
        <translation>算子集 %1</translation>
    </message>
    <message>
        <source>&amp;Format</source>
        <translation>格式(&amp;F)</translation>
    </message>
</context>
<context>
    <name>shears::ui::Histogram</name>
    <message>
        <source>Histogram</source>
        <translation>直方图</translation>
    </message>
    <message>
        <source>%1 from %2 to %3</source>
        <translation>%2 到 %3：%1 个</translation>
    </message>
</context>
<context>
    <name>shears::ui::InputDialog</name>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Input %1</source>
        <translation>输入 %1</translation>
    </message>
    <message>
        <source>&amp;Picture or array…</source>
        <translation>图片或数组(&amp;P)…</translation>
    </message>
    <message>
        <source>&amp;Made-up data</source>
        <translation>模拟数据(&amp;M)</translation>
    </message>
    <message>
        <source>The picture</source>
        <translation>图片预览</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>From</source>
        <translation>来源</translation>
    </message>
    <message>
        <source>&amp;Shape</source>
        <translation>形状(&amp;S)</translation>
    </message>
    <message>
        <source>S&amp;eed</source>
        <translation>随机种子(&amp;E)</translation>
    </message>
    <message>
        <source>Resize to &amp;height, width</source>
        <translation>缩放后的高、宽(&amp;H)</translation>
    </message>
    <message>
        <source>&amp;Channel order</source>
        <translation>通道顺序(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Divide by</source>
        <translation>先除以(&amp;D)</translation>
    </message>
    <message>
        <source>Then subtract the me&amp;an</source>
        <translation>再减去均值(&amp;A)</translation>
    </message>
    <message>
        <source>Then divide by the de&amp;viation</source>
        <translation>再除以标准差(&amp;V)</translation>
    </message>
    <message>
        <source>made-up data</source>
        <translation>模拟数据</translation>
    </message>
    <message>
        <source>The seed must be a whole number.</source>
        <translation>随机种子必须是整数。</translation>
    </message>
    <message>
        <source>Give every size, as in 1,3,224,224.</source>
        <translation>请填写每一维的大小，例如 1,3,224,224。</translation>
    </message>
    <message>
        <source>Give a height and a width, each from 1 to %1.</source>
        <translation>请填写高和宽，范围均为 1 到 %1。</translation>
    </message>
    <message>
        <source>Give one number, or one for each channel, and no divisor of 0.</source>
        <translation>请填写一个数，或每个通道各一个数；除数不能为 0。</translation>
    </message>
    <message>
        <source>The shape must fit %1.</source>
        <translation>形状必须符合 %1。</translation>
    </message>
</context>
<context>
    <name>shears::ui::Inspector</name>
    <message>
        <source>Inspector</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>none found</source>
        <translation>未找到</translation>
    </message>
    <message>
        <source>a file for each</source>
        <translation>每个权重一个文件</translation>
    </message>
    <message>
        <source>in its constants</source>
        <translation>存于常量中</translation>
    </message>
    <message>
        <source>Weights</source>
        <translation>权重</translation>
    </message>
    <message>
        <source>Inputs</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Outputs</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>Rename…</source>
        <translation>重命名…</translation>
    </message>
    <message>
        <source>Set shapes…</source>
        <translation>设置形状…</translation>
    </message>
    <message>
        <source>Reorder</source>
        <translation>调整顺序</translation>
    </message>
    <message>
        <source>Removed: no target needs it</source>
        <translation>移除：没有输出依赖它</translation>
    </message>
    <message>
        <source>Removed: its result is fed</source>
        <translation>移除：其结果已改为输入</translation>
    </message>
    <message>
        <source>Removed: it runs only in training</source>
        <translation>移除：仅在训练时运行</translation>
    </message>
    <message>
        <source>Kept: it is a target</source>
        <translation>保留：它是截取目标</translation>
    </message>
    <message>
        <source>Kept: a target needs it</source>
        <translation>保留：有输出依赖它</translation>
    </message>
    <message>
        <source>Kept: it runs a kept op</source>
        <translation>保留：它包含保留的算子</translation>
    </message>
    <message>
        <source>Kept: its block needs it</source>
        <translation>保留：所在 Block 需要它</translation>
    </message>
    <message>
        <source>the end of block %1</source>
        <translation>Block %1 的末尾</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Scope</source>
        <translation>作用域</translation>
    </message>
    <message>
        <source>In the cut</source>
        <translation>在子图中</translation>
    </message>
    <message>
        <source>Open block %1</source>
        <translation>打开 Block %1</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Comes from</source>
        <translation>上游</translation>
    </message>
    <message>
        <source>Goes to</source>
        <translation>下游</translation>
    </message>
    <message>
        <source>Made at</source>
        <translation>代码位置</translation>
    </message>
    <message>
        <source>Attributes</source>
        <translation>属性</translation>
    </message>
    <message>
        <source>click one to change it</source>
        <translation>单击可修改</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Weight</source>
        <translation>权重大小</translation>
    </message>
    <message>
        <source>not written yet</source>
        <translation>尚未写入</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>取值</translation>
    </message>
    <message>
        <source>an input of the model</source>
        <translation>模型的输入</translation>
    </message>
    <message>
        <source>Fed</source>
        <translation>作为输入</translation>
    </message>
    <message>
        <source>Needed</source>
        <translation>需要</translation>
    </message>
    <message>
        <source>Not needed</source>
        <translation>不需要</translation>
    </message>
    <message>
        <source>Show its values</source>
        <translation>查看数值</translation>
    </message>
    <message>
        <source>Other writes of this name</source>
        <translation>对同名变量的其他写入</translation>
    </message>
    <message>
        <source>Keeps</source>
        <translation>保留</translation>
    </message>
    <message>
        <source>Holds</source>
        <translation>包含</translation>
    </message>
    <message>
        <source>After each copy</source>
        <translation>每次重复之后</translation>
    </message>
    <message>
        <source>Results</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Op types</source>
        <translation>算子类型</translation>
    </message>
    <message>
        <source>as an iteration of the loop begins</source>
        <translation>循环每次迭代开始时的值</translation>
    </message>
    <message>
        <source>Replaced by the arm that the shapes decide on</source>
        <translation>已替换为由形状决定的分支</translation>
    </message>
    <message>
        <source>Each loop counts for one iteration.</source>
        <translation>每个循环按一次迭代计算。</translation>
    </message>
    <message>
        <source>Metadata</source>
        <translation>元数据</translation>
    </message>
    <message>
        <source>Parameters</source>
        <translation>参数量</translation>
    </message>
    <message>
        <source>Multiply-adds</source>
        <translation>乘加次数</translation>
    </message>
    <message>
        <source>Inputs of the cut</source>
        <translation>子图的输入</translation>
    </message>
    <message>
        <source>Outputs of the cut</source>
        <translation>子图的输出</translation>
    </message>
    <message>
        <source>Position</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>op %1 of block %2, or %2:%1 on the command line</source>
        <translation>块 %2 的第 %1 号算子，命令行中写作 %2:%1</translation>
    </message>
    <message>
        <source>Domain</source>
        <translation>域</translation>
    </message>
    <message>
        <source>Bookkeeping</source>
        <translation>内部记录</translation>
    </message>
    <message>
        <source>Hide</source>
        <translation>隐藏</translation>
    </message>
    <message>
        <source>Show</source>
        <translation>显示</translation>
    </message>
    <message>
        <source>Number in the file</source>
        <translation>文件中的编号</translation>
    </message>
    <message>
        <source>Add…</source>
        <translation>添加…</translation>
    </message>
    <message>
        <source>Frozen</source>
        <translation>已冻结</translation>
    </message>
</context>
<context>
    <name>shears::ui::Job</name>
    <message>
        <source>There is not enough memory for this model.</source>
        <translation>内存不足，无法处理此模型。</translation>
    </message>
    <message>
        <source>This failed because of a fault in Shears: %1.</source>
        <translation>因 Shears 内部错误而失败：%1。</translation>
    </message>
    <message>
        <source>an unknown exception</source>
        <translation>未知异常</translation>
    </message>
</context>
<context>
    <name>shears::ui::LineList</name>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>and %1 more</source>
        <translation>还有 %1 项</translation>
    </message>
    <message>
        <source>Show fewer</source>
        <translation>收起</translation>
    </message>
    <message>
        <source>Show more</source>
        <translation>显示更多</translation>
    </message>
</context>
<context>
    <name>shears::ui::ListsPanel</name>
    <message>
        <source>Variables</source>
        <translation>变量</translation>
    </message>
    <message>
        <source>Ops</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Weights</source>
        <translation>权重</translation>
    </message>
    <message>
        <source>Kind of item</source>
        <translation>列表类别</translation>
    </message>
    <message>
        <source>Search results</source>
        <translation>搜索结果</translation>
    </message>
    <message>
        <source>None</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Nothing here matches the search.</source>
        <translation>没有匹配的结果。</translation>
    </message>
    <message>
        <source>Target %1</source>
        <translation>%1 项设为输出</translation>
    </message>
    <message>
        <source>Target all</source>
        <translation>全设为输出</translation>
    </message>
    <message>
        <source>Feed %1</source>
        <translation>%1 项设为输入</translation>
    </message>
    <message>
        <source>Feed all</source>
        <translation>全设为输入</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>%1 found</source>
        <translation>%1 个结果</translation>
    </message>
    <message>
        <source>Outline</source>
        <translation>大纲</translation>
    </message>
    <message>
        <source>Order</source>
        <translation>顺序</translation>
    </message>
    <message>
        <source>In the order of the program</source>
        <translation>按程序顺序</translation>
    </message>
    <message>
        <source>Largest first</source>
        <translation>按大小排序</translation>
    </message>
    <message>
        <source>Most work first</source>
        <translation>按计算量排序</translation>
    </message>
    <message>
        <source>Slowest first</source>
        <translation>按耗时排序</translation>
    </message>
    <message>
        <source>MACs assume %1.</source>
        <translation>乘加次数按 %1 计算。</translation>
    </message>
</context>
<context>
    <name>shears::ui::MainWindow</name>
    <message>
        <source>Opening</source>
        <translation>正在打开</translation>
    </message>
    <message>
        <source>Open a model&apos;s folder</source>
        <translation>打开模型所在的文件夹</translation>
    </message>
    <message>
        <source>Open a model</source>
        <translation>打开模型</translation>
    </message>
    <message>
        <source>None yet</source>
        <translation>暂无</translation>
    </message>
    <message>
        <source>Opening %1</source>
        <translation>正在打开 %1</translation>
    </message>
    <message>
        <source>Example</source>
        <translation>示例</translation>
    </message>
    <message>
        <source>Laying out</source>
        <translation>正在布局</translation>
    </message>
    <message>
        <source>Running</source>
        <translation>正在运行</translation>
    </message>
    <message>
        <source>Checking</source>
        <translation>正在验证</translation>
    </message>
    <message>
        <source>Editing</source>
        <translation>正在修改</translation>
    </message>
    <message>
        <source>Judging</source>
        <translation>正在检查算子支持情况</translation>
    </message>
    <message>
        <source>Comparing</source>
        <translation>正在对比</translation>
    </message>
    <message>
        <source>Working on the recipe</source>
        <translation>正在处理方案</translation>
    </message>
    <message>
        <source>The model has changed on disk. Reload it, and keep the cut</source>
        <translation>磁盘上的模型已更改。重新加载，并保留截取范围</translation>
    </message>
    <message>
        <source>This cut is not saved.</source>
        <translation>子图尚未保存。</translation>
    </message>
    <message>
        <source>Nothing was reloaded, because you went on working. Reload again when you are done.</source>
        <translation>你仍在操作，因此没有重新加载。完成后请再重新加载一次。</translation>
    </message>
    <message>
        <source>Cutting</source>
        <translation>正在截取</translation>
    </message>
    <message>
        <source>Models (*.pdmodel *.onnx *.json *.pdiparams __model__ model *.pbtxt *.prototxt *.tar *.tar.gz *.tgz *.zip);;All files (*)</source>
        <translation>模型 (*.pdmodel *.onnx *.json *.pdiparams __model__ model *.pbtxt *.prototxt *.tar *.tar.gz *.tgz *.zip);;所有文件 (*)</translation>
    </message>
</context>
<context>
    <name>shears::ui::Minimap</name>
    <message>
        <source>Minimap</source>
        <translation>缩略图</translation>
    </message>
</context>
<context>
    <name>shears::ui::ModelPage</name>
    <message>
        <source>no weights</source>
        <translation>无权重</translation>
    </message>
    <message>
        <source>Clear the cut</source>
        <translation>清除截取</translation>
    </message>
    <message>
        <source>Choose inputs</source>
        <translation>选择输入</translation>
    </message>
    <message>
        <source>&amp;Undo: %1</source>
        <translation>撤销(&amp;U)：%1</translation>
    </message>
    <message>
        <source>&amp;Undo</source>
        <translation>撤销(&amp;U)</translation>
    </message>
    <message>
        <source>&amp;Redo: %1</source>
        <translation>重做(&amp;R)：%1</translation>
    </message>
    <message>
        <source>&amp;Redo</source>
        <translation>重做(&amp;R)</translation>
    </message>
    <message>
        <source>Nothing is cut or edited, so there is nothing to save.</source>
        <translation>尚未截取或修改，没有可保存的内容。</translation>
    </message>
    <message>
        <source>Saved %1</source>
        <translation>已保存 %1</translation>
    </message>
    <message>
        <source>Copied the shears-cli command that makes this cut.</source>
        <translation>已复制可截取出此子图的 shears-cli 命令。</translation>
    </message>
    <message>
        <source>%1 in %2</source>
        <translation>%1，分布在 %2中</translation>
    </message>
    <message>
        <source>%1 parameters</source>
        <translation>%1 个参数</translation>
    </message>
    <message>
        <source>%1 multiply-adds</source>
        <translation>%1 次乘加</translation>
    </message>
    <message>
        <source>%1, assuming %2</source>
        <translation>%1（按 %2 计算）</translation>
    </message>
</context>
<context>
    <name>shears::ui::OutlineTree</name>
    <message>
        <source>ops</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>params</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>MACs</source>
        <translation>乘加</translation>
    </message>
    <message>
        <source>Parameters: the numbers in the weights</source>
        <translation>参数量：权重中数值的个数</translation>
    </message>
    <message>
        <source>Multiply-adds of one run. A loop counts for one iteration</source>
        <translation>运行一次的乘加次数。循环按一次迭代计算</translation>
    </message>
    <message>
        <source>%1 multiply-adds</source>
        <translation>%1 次乘加</translation>
    </message>
    <message>
        <source>Outline</source>
        <translation>大纲</translation>
    </message>
</context>
<context>
    <name>shears::ui::PictureView</name>
    <message>
        <source>The picture</source>
        <translation>图片</translation>
    </message>
</context>
<context>
    <name>shears::ui::PlaneGrid</name>
    <message>
        <source>Images</source>
        <translation>图像</translation>
    </message>
</context>
<context>
    <name>shears::ui::ResultList</name>
    <message>
        <source>Result</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Score %1</source>
        <translation>得分 %1</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Region %1</source>
        <translation>区域 %1</translation>
    </message>
    <message>
        <source>Score ≥ %1</source>
        <translation>得分 ≥ %1</translation>
    </message>
    <message>
        <source>More</source>
        <translation>更多</translation>
    </message>
    <message>
        <source>Fewer</source>
        <translation>更少</translation>
    </message>
    <message>
        <source>Choose a dictionary</source>
        <translation>选择字典</translation>
    </message>
    <message>
        <source>Choose labels</source>
        <translation>选择标签</translation>
    </message>
    <message>
        <source>One on each line (*.txt *.labels *.names)</source>
        <translation>每行一项 (*.txt *.labels *.names)</translation>
    </message>
    <message>
        <source>Dictionary…</source>
        <translation>字典…</translation>
    </message>
    <message>
        <source>Labels…</source>
        <translation>标签…</translation>
    </message>
</context>
<context>
    <name>shears::ui::RunPanel</name>
    <message>
        <source>%1 From %2.</source>
        <translation>%1配置来自 %2。</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Running</source>
        <translation>正在运行</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Ran in %1</source>
        <translation>运行耗时 %1</translation>
    </message>
    <message>
        <source>Not run yet</source>
        <translation>尚未运行</translation>
    </message>
    <message>
        <source>First NaN: %1</source>
        <translation>第一个 NaN：%1</translation>
    </message>
    <message>
        <source>%1 more cannot run.</source>
        <translation>另有 %1 个算子无法运行。</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>类别</translation>
    </message>
    <message>
        <source>Coloured by kind</source>
        <translation>按类别着色</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>耗时</translation>
    </message>
    <message>
        <source>Coloured by time</source>
        <translation>按耗时着色</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>Coloured by size</source>
        <translation>按大小着色</translation>
    </message>
    <message>
        <source>Inputs</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Edit</source>
        <translation>编辑</translation>
    </message>
    <message>
        <source>From %1.</source>
        <translation>来自 %1。</translation>
    </message>
    <message>
        <source>Made-up data. Drop a picture, an .npy or an .npz on the window to use that.</source>
        <translation>正在使用模拟数据。可将图片、.npy 或 .npz 文件拖入窗口作为输入。</translation>
    </message>
    <message>
        <source>The other inputs are made up.</source>
        <translation>其余输入使用模拟数据。</translation>
    </message>
    <message>
        <source>%1: %2.</source>
        <translation>%1：%2。</translation>
    </message>
</context>
<context>
    <name>shears::ui::SaveDialog</name>
    <message>
        <source>Save the r&amp;est too, as a second model</source>
        <translation>同时将剩余部分保存为第二个模型(&amp;E)</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Save block %1</source>
        <translation>保存 Block %1</translation>
    </message>
    <message>
        <source>Save cut</source>
        <translation>保存子图</translation>
    </message>
    <message>
        <source>Browse…</source>
        <translation>浏览…</translation>
    </message>
    <message>
        <source>Save in</source>
        <translation>保存位置</translation>
    </message>
    <message>
        <source>Save &amp;to</source>
        <translation>保存到(&amp;T)</translation>
    </message>
    <message>
        <source>Rest t&amp;o</source>
        <translation>剩余部分(&amp;O)</translation>
    </message>
    <message>
        <source>Preparing…</source>
        <translation>正在准备…</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>previewed, not pinned · %1</source>
        <translation>仅预览，未固定 · %1</translation>
    </message>
    <message>
        <source>The rest has %1, and takes</source>
        <translation>剩余部分有 %1，其输入为</translation>
    </message>
    <message>
        <source>Add the missing targets</source>
        <translation>补上缺少的输出</translation>
    </message>
    <message>
        <source>Inputs</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Outputs</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>One run of block %1: %2</source>
        <translation>Block %1 的单次执行：%2</translation>
    </message>
    <message>
        <source>The whole model: %1</source>
        <translation>整个模型：%1</translation>
    </message>
    <message>
        <source>Edits</source>
        <translation>修改</translation>
    </message>
    <message>
        <source>Writes %1.</source>
        <translation>将写入 %1。</translation>
    </message>
    <message>
        <source>&amp;Replace %1 there</source>
        <translation>覆盖已有的 %1(&amp;R)</translation>
    </message>
    <message>
        <source>What will be saved</source>
        <translation>将保存的内容</translation>
    </message>
    <message>
        <source>Saving</source>
        <translation>正在保存</translation>
    </message>
    <message>
        <source>Save the &amp;program alone, without weights</source>
        <translation>只保存模型结构，不保存权重(&amp;P)</translation>
    </message>
    <message>
        <source>New files</source>
        <translation>新文件</translation>
    </message>
    <message>
        <source>Replaced files</source>
        <translation>被替换的文件</translation>
    </message>
    <message>
        <source>Removed files</source>
        <translation>被删除的文件</translation>
    </message>
    <message>
        <source>Replaces %1.</source>
        <translation>将替换 %1。</translation>
    </message>
    <message>
        <source>Removes %1.</source>
        <translation>将删除 %1。</translation>
    </message>
    <message>
        <source>%1 Set its type in the Cut panel.</source>
        <translation>%1请在“子图”面板中设置它的类型。</translation>
    </message>
    <message>
        <source>Save it &amp;although it differs from the original</source>
        <translation>即使与原模型不一致也保存(&amp;A)</translation>
    </message>
    <message>
        <source>Add the previewed %1 as an output</source>
        <translation>把预览的 %1 加为输出</translation>
    </message>
    <message>
        <source>Checking it against the original. You need not wait for that.</source>
        <translation>正在与原模型对照验证，无需等待。</translation>
    </message>
    <message>
        <source>Save model</source>
        <translation>保存模型</translation>
    </message>
    <message>
        <source>The folder is %1.</source>
        <translation>所在文件夹为 %1。</translation>
    </message>
</context>
<context>
    <name>shears::ui::SearchBox</name>
    <message>
        <source>Search</source>
        <translation>搜索</translation>
    </message>
    <message>
        <source>Search ops and variables</source>
        <translation>搜索算子和变量</translation>
    </message>
    <message>
        <source>Words or regular expressions, which must all match. To narrow one:
type:conv2d   name:tmp_0   scope:Head
dtype:int64   shape:?x96x*   attr:strides   axis=1</source>
        <translation>可输入多个关键词或正则表达式，须全部匹配。限定范围的写法：
type:conv2d   name:tmp_0   scope:Head
dtype:int64   shape:?x96x*   attr:strides   axis=1</translation>
    </message>
    <message>
        <source>Previous match (Shift+Return)</source>
        <translation>上一个匹配项 (Shift+Enter)</translation>
    </message>
    <message>
        <source>Next match (Return)</source>
        <translation>下一个匹配项 (Enter)</translation>
    </message>
    <message>
        <source>Clear (Esc)</source>
        <translation>清除 (Esc)</translation>
    </message>
</context>
<context>
    <name>shears::ui::SelectionBar</name>
    <message>
        <source>More</source>
        <translation>更多</translation>
    </message>
</context>
<context>
    <name>shears::ui::TensorDialog</name>
    <message>
        <source>Compared tensors</source>
        <translation>对比的张量</translation>
    </message>
    <message>
        <source>&amp;Tolerance</source>
        <translation>容差(&amp;T)</translation>
    </message>
    <message>
        <source>Tensor</source>
        <translation>张量</translation>
    </message>
    <message>
        <source>Op</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Compared with</source>
        <translation>对比对象</translation>
    </message>
    <message>
        <source>Difference</source>
        <translation>差异</translation>
    </message>
    <message>
        <source>Cosine</source>
        <translation>余弦相似度</translation>
    </message>
    <message>
        <source>Error added</source>
        <translation>引入的误差</translation>
    </message>
    <message>
        <source>The tolerance is a number that is not negative, such as 0.01.</source>
        <translation>容差应为非负数，例如 0.01。</translation>
    </message>
    <message>
        <source>Comparing…</source>
        <translation>正在对比…</translation>
    </message>
    <message>
        <source>This model</source>
        <translation>本模型</translation>
    </message>
    <message>
        <source>The other model</source>
        <translation>另一个模型</translation>
    </message>
    <message>
        <source>The dump</source>
        <translation>导出的张量</translation>
    </message>
    <message>
        <source>%1: %2 to %3</source>
        <translation>%1：%2 至 %3</translation>
    </message>
</context>
<context>
    <name>shears::ui::ValuesPanel</name>
    <message>
        <source>Sequences</source>
        <translation>序列数</translation>
    </message>
    <message>
        <source>Range</source>
        <translation>范围</translation>
    </message>
    <message>
        <source>%1 to %2</source>
        <translation>%1 到 %2</translation>
    </message>
    <message>
        <source>Mean</source>
        <translation>均值</translation>
    </message>
    <message>
        <source>Not finite</source>
        <translation>非有限值</translation>
    </message>
    <message>
        <source>%1 NaN, %2 infinite</source>
        <translation>%1 个 NaN，%2 个 Inf</translation>
    </message>
    <message>
        <source>Summary</source>
        <translation>概要</translation>
    </message>
    <message>
        <source>Images</source>
        <translation>图像</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表格</translation>
    </message>
    <message>
        <source>View of the numbers</source>
        <translation>数值的显示方式</translation>
    </message>
    <message>
        <source>Save as .npy…</source>
        <translation>保存为 .npy…</translation>
    </message>
    <message>
        <source>Click a variable or a weight to see its numbers.</source>
        <translation>单击变量或权重以查看数值。</translation>
    </message>
    <message>
        <source>Click a weight or a constant to see its numbers.</source>
        <translation>单击权重或常量以查看数值。</translation>
    </message>
    <message>
        <source>Run the model to see its numbers.</source>
        <translation>运行模型后即可查看数值。</translation>
    </message>
    <message>
        <source>It is computed, so only a run would give its numbers.</source>
        <translation>它由计算得到，只有运行模型才有数值。</translation>
    </message>
    <message>
        <source>The array is empty.</source>
        <translation>数组为空。</translation>
    </message>
    <message>
        <source>It got no value in this run.</source>
        <translation>本次运行中它没有得到值。</translation>
    </message>
    <message>
        <source>Item %1 of 0 to %2</source>
        <translation>第 %1 项（0 到 %2）</translation>
    </message>
    <message>
        <source>Previous</source>
        <translation>上一个</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>下一个</translation>
    </message>
    <message>
        <source>The run made too many numbers to keep them all.</source>
        <translation>本次运行产生的数据过多，未能全部保留。</translation>
    </message>
    <message>
        <source>Run again, and keep this one</source>
        <translation>重新运行，并保留此张量</translation>
    </message>
    <message>
        <source>From the last time that its block ran.</source>
        <translation>取自所在 Block 的最后一次执行。</translation>
    </message>
    <message>
        <source>Save as .npy</source>
        <translation>保存为 .npy</translation>
    </message>
    <message>
        <source>numpy arrays (*.npy)</source>
        <translation>NumPy 数组 (*.npy)</translation>
    </message>
    <message>
        <source>Saved %1</source>
        <translation>已保存 %1</translation>
    </message>
    <message>
        <source>Result</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>One scale</source>
        <translation>统一色阶</translation>
    </message>
    <message>
        <source>Colour all images on one scale, instead of each on its own</source>
        <translation>所有图像使用同一色阶，而不是各用各的</translation>
    </message>
    <message>
        <source>Save the picture…</source>
        <translation>保存图片…</translation>
    </message>
    <message>
        <source>Save the picture</source>
        <translation>保存图片</translation>
    </message>
    <message>
        <source>Pictures (*.png *.jpg)</source>
        <translation>图片 (*.png *.jpg)</translation>
    </message>
</context>
<context>
    <name>shears::ui::WelcomePage</name>
    <message>
        <source>Drop a PaddlePaddle or ONNX model here</source>
        <translation>将飞桨或 ONNX 模型拖到这里</translation>
    </message>
    <message>
        <source>Recent models</source>
        <translation>最近打开的模型</translation>
    </message>
    <message>
        <source>Recent</source>
        <translation>最近打开</translation>
    </message>
    <message>
        <source>Open one of them</source>
        <translation>请选择其中一个</translation>
    </message>
    <message>
        <source>Its folder, its .tar or .zip, or its .pdmodel, .json, __model__ or .onnx file</source>
        <translation>模型的文件夹、.tar 或 .zip，或其 .pdmodel、.json、__model__、.onnx 文件</translation>
    </message>
</context>
</TS>
