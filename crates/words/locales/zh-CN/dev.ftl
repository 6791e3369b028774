## Dev mode's steps

tool-read_page_source = 读取页面源代码
tool-inspect_element_styles = 检查元素的样式
    .full = 检查{ $target }的样式
tool-inspect_event_listeners = 检查元素的事件监听器
    .full = 检查{ $target }的事件监听器
tool-highlight_element = 高亮显示元素
    .full = 高亮显示{ $target }
tool-read_console = 读取控制台
tool-inspect_network_requests = 列出页面的网络请求
    .full = 检查请求 { $id }
tool-inject_css = 添加 CSS
    .full = 添加 CSS“{ $css }”
tool-remove_injected_css = 移除添加的 CSS
tool-patch_element = 修改元素
    .full = 修改{ $target }
tool-revert_patch = 撤销一项修改
tool-execute_js = 在页面中运行代码

## Its card

approval-script-allows = 此操作能以你的登录身份，做页面自身脚本能做的任何事。

## The list of patches

patches = 此页面有 { $count } 项修改
patches-hint = 页面重新加载后即失效。
patches-export = 导出为 CSS
patch-undo = 撤销
patch-undo-named = 撤销 { $patch }
patch-beneath = 之后的一项修改更改了该元素的同一属性。请先撤销那一项。
patch-gone = 页面已没有这项修改，或没有响应。
patch-in-markup = 在 { $selector } 的 HTML 中：
