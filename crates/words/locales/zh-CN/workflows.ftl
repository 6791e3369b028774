## The Library, and workflows

library = 资料库
workflows = 工作流
workflows-none = 还没有工作流。任务完成后，发送 /workflow --save 加名称，或在“历史记录”中打开该任务。
workflow-import = 导入文件
workflow-save = 保存为工作流
replay = 重放
repairer = 修复步骤
workflow-steps = { $count } 个步骤
workflow-show-steps = 步骤
workflow-run = 运行
workflow-run-rows = 逐行运行…
workflow-approve = 运行时不再询问
workflow-approve-hint = 允许它以任意取值在 { $sites } 上操作，并执行此处列出的步骤。编辑后此项会关闭。
workflow-edit = 以 JSON 编辑
workflow-edit-save = 保存更改
workflow-repair = 模型已修复此工作流
workflow-repair-keep = 保存修复
workflow-repair-drop = 放弃
command-workflow = 显示你的工作流
flag-run = 按名称运行，可附带 名称=值；如附有 CSV 或电子表格，则预览后逐行运行
flag-save = 以此名称保存最近的任务
flag-export = 下载为 JSON
flag-import = 选择要导入的文件
tool-workflow = 运行工作流
    .full = 运行工作流“{ $name }”
workflow-which = 找不到唯一名为“{ $name }”的工作流。/workflow 可列出全部。
workflow-gone = 该工作流已被删除。
workflow-changed = 工作流已发生变化。请检查后重新批准。
workflows-full = 资料库最多保存 { $count } 个工作流。请先删除一个。

## A workflow in the Library

writer = 撰写取值
tool-read_table = 读取表格
workflow-fresh-values = 每次运行时重新获取
workflow-values-needed = 要运行一次，请先填写：{ $names }。也可以由表格中的一列提供。
workflow-unsaved = 其 JSON 有尚未保存的更改。请先保存或放弃。
workflow-unsaved-elsewhere = 该工作流有尚未保存的更改。请先在资料库中保存或放弃。
workflow-edit-discard = 放弃更改
workflow-repair-optional = 不再每次都需要：{ $step }
workflow-delete-sure = 要删除此工作流吗？
workflow-forget-rows = 忘记已发送的行
workflow-forget-rows-sure = 要删除已发送行的记录吗？之后再次发送这些行时将不再询问。
workflow-rows-forgotten = 已忘记发送过的行。

## Its parameters

parameter-required = 没有默认值，必须填写。
parameter-written = 此值由模型撰写或算出，不会重复使用，必须填写。当时为“{ $example }”。
parameter-items = 已记录 { $count } 项：{ $items }。输入取值则只运行一项。
parameter-use-model = 每次由模型撰写
parameter-prompt-label = 向模型提出的要求
parameter-prompt = 请写出“{ $field }”字段的值。
parameter-prompt-example = 请写出“{ $field }”字段的值。此前有一次的值为：{ $example }
parameter-prompt-hint = 每次运行、每一行都会把这段文字和页面发送给模型。
parameter-prompt-empty = 请说明模型应撰写什么。
parameter-add-model-step = 添加该步骤
parameter-needed-by-job = 定时任务需要此项的值。

## Its steps

outline-optional = { $step }（需要时）
outline-discloses = 向其提供来自其他网站的值
outline-read = 在 { $site } 上读取 { $name }
outline-read-near = 在 { $site } 上读取{ $words }旁的 { $name }
outline-read-table = 从 { $site } 上的表格读取列表 { $name }：{ $columns }
outline-pages = 最多 { $count } 页
outline-for-each = 对 { $list } 中的每一项：
outline-if-text = 如果页面显示“{ $text }”：
outline-if-control = 如果页面有控件“{ $name }”：
outline-if-equal = 如果“{ $one }”等于“{ $other }”：
outline-if-last = 如果这是最后一项：
outline-if-not-last = 如果这不是最后一项：
outline-otherwise = 否则：
outline-sign-in = 如果网站要求，则登录：
outline-keep = 将下载的文件保留为 { $name }
outline-keep-copy = 将下载的文件保留为 { $name }，并另存为“{ $file }”
outline-ask = 向你询问 { $name }：“{ $question }”
outline-model = 由模型撰写 { $name }：“{ $prompt }”
outline-model-page = 由模型阅读页面并撰写 { $name }：“{ $prompt }”

## Its run

variable-text = { $name } 为“{ $value }”
variable-list = { $name } 有 { $count } 项
progress-partly-done = 部分完成 { $count } 项
progress-unknown = 未知 { $count } 项

## The preview of a table

preview-title = 逐行运行“{ $name }”
preview-planning = 正在读取表格…
preview-count =
    { $count ->
        [0] 没有要发送的行。
       *[other] 将发送 { $count } 行。
    }
preview-open-questions = 请先回答上面的 { $count } 个问题。
preview-choose = 请选择…
preview-columns = 各个值的来源
preview-column = “{ $name }”列
preview-same = 所有行都相同
preview-value = { $name }（所有行）
preview-ignore = 不发送此列
preview-use = 用于 { $name }
preview-skip = 略过此行
preview-include = 发送此行
preview-no-repeat = 略过已发送的行
preview-repeat = 再次发送
preview-day-first = 日在前：31/12
preview-month-first = 月在前：12/31
preview-point = 小数点为句点：1,234.5
preview-comma = 小数点为逗号：1.234,5
preview-first-rows = 将要发送的前几行
preview-row = 第 { $number } 行
preview-left-out = 略过的行：{ $count }
preview-send-anyway = 仍然发送第 { $number } 行
preview-more = 显示更多
preview-header = 列名不对？
preview-header-row = 列名所在的行
preview-header-automatic = 自动
preview-files = 要上传的文件
preview-files-hint = 每一行会上传其单元格中指定的文件。
preview-choose-files = 选择文件…
preview-too-many-files = 每次运行最多可使用 { $count } 个文件。
