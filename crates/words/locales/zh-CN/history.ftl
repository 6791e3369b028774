## History

history = 历史记录
history-back = 返回对话
history-search = 搜索对话
history-empty = 暂无对话。对话会保存在这里，且只存于此浏览器中。
history-none = 没有包含这些字词的对话。
history-more = 显示更多
history-unfinished = 未完成
history-open = 在此打开
history-details = “{ $title }”的详情
history-name = 名称
history-rename = 重命名
history-export = 导出
history-export-traces = 导出步骤
history-delete = 删除
history-delete-sure = 要删除此对话及其文件吗？其中正在运行的任务将会停止。
history-delete-all = 全部删除
history-delete-all-sure = 要删除所有对话及其文件吗？正在运行的任务将会停止。
history-delete-now = 永久删除
history-keep = 保留
run-continued = 继续执行
run-tokens = 输入 { $input }，输出 { $output }

## In an exported file

export-you = 你
export-file = 附件：{ $name }
