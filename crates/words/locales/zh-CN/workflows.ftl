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
workflow-optional = 需要时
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
flag-run = 按名称运行，可附带 名称=值；如附有 CSV 或电子表格，则逐行运行
flag-save = 以此名称保存最近的任务
flag-export = 下载为 JSON
flag-import = 选择要导入的文件
tool-workflow = 运行工作流
    .full = 运行工作流“{ $name }”
workflow-which = 找不到唯一名为“{ $name }”的工作流。/workflow 可列出全部。
workflow-gone = 该工作流已被删除。
workflow-changed = 工作流已发生变化。请检查后重新批准。
workflows-full = 资料库最多保存 { $count } 个工作流。请先删除一个。
