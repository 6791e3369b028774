## A request to a model that failed

model-said = { $text }返回信息：{ $said }
model-bad-settings = 模型的设置无法使用。{ $reason }
model-unreachable = 无法连接到模型服务器 { $server }。请确认它正在运行，并在“设置”中核对地址。
model-silent = 模型服务器已有 { $minutes } 分钟没有响应。请检查它是否卡住，或选择更小的模型。
model-cut-short = 模型还没回复完，连接就中断了。请检查服务器或网络后重试。
model-wrong-key = 模型服务器不接受此 API 密钥。请在“设置”中检查密钥。
model-origin-refused = 模型服务器拒绝浏览器扩展程序的访问（HTTP 403）。如果使用 Ollama，请设置 OLLAMA_ORIGINS=chrome-extension://*,moz-extension://* 并重启。如果使用其他服务器，请在其配置中允许这些来源（CORS）。
model-forbidden = 服务商拒绝了访问。请确认你的密钥和账号有权通过浏览器使用此模型。
model-unknown = 服务器上没有名为“{ $model }”的模型。请安装该模型，或在“设置”中另选一个。
model-wrong-address = { $server } 的响应不像是来自模型服务器。请在“设置”中检查地址和服务商。
model-quota-spent = 账号的配额或余额已用完。请充值，或在“设置”中选择其他模型。
model-rate-limited = 已达到服务商的速率限制。请稍后重试。
model-server-failed = 模型服务器出错。请重试；如果问题持续，请查看其日志或状态页。
model-rejected = 模型服务器拒绝了请求。请检查模型的设置，或选择其他模型。
model-declined = 服务商拒绝回答。请换一种方式描述任务，或选择其他模型。
model-no-tool-call = 模型没有按要求调用工具。请选择更善于遵循指令的模型。
model-refused = 该模型不支持{ $what }。请去掉后重试，或选择其他模型。
model-overflow = 请求过长，超出了模型的上下文窗口。请开始新对话，或调大上下文窗口。
model-endless = 模型的回复一直没有结束，已在 { $megabytes } MB 处中断。模型可能在不断重复，请重试或选择其他模型。
retry-in = { $cause }。{ $seconds } 秒后重试。
retry-rate-limited = 已达到服务商的速率限制
retry-cut-short = 回复中途断开
retry-unreachable = 模型服务器没有响应
retry-busy = 模型服务器繁忙或出错

## What a model does without: the $what of model-refused and stepped-down

quirk-tools = 原生工具调用
quirk-images = 图片
quirk-one-image = 先前的截图
quirk-response-format = 指定响应格式
quirk-parameter = 参数“{ $name }”
quirk-turns = 系统消息或未按轮次排列的消息
quirk-responses = “Responses API”

## Settings that are refused

key-missing = { $provider } 需要 API 密钥。请在此粘贴你的密钥。
key-shortened = 这是控制台中显示的缩略密钥。请粘贴完整密钥，或新建一个。
key-space = 密钥的第 { $place } 个字符是空格或换行符。请从服务商处重新复制。
key-character = 密钥的第 { $place } 个字符无效。请从服务商处重新复制。
address-missing = 请输入服务器地址，例如 http://localhost:8080/v1 或 https://example.org/v1。
address-wrong = 这不是有效的网址。请输入类似 http://localhost:8080/v1 的地址。
address-scheme = 地址必须以 http:// 或 https:// 开头。
address-credentials = 浏览器不接受含用户名或密码的地址。请将凭据填入“API 密钥”一栏。
deployment-missing = 请输入模型部署的名称。
provider-unknown = 没有此服务商。请从以下选项中选择：{ $known }。
account-missing = 请输入账号 ID，即控制台中显示的那串字母和数字。
window-range = 请输入 { $least } 到 { $most } 个 token 之间的窗口大小，或留空以自动检测。
prices-negative = 价格不能为负数，单位为美元/百万 token。
settings-newer = 这些设置来自更新版本的 Outrigger。请更新扩展程序后再使用。
cap-zero = 费用上限必须大于零。留空表示不设上限。
secret-twice = 已有同名的保密信息。
secret-name-wrong = 请用字母和数字起一个简短的名称，例如 bank_password。
secret-site-wrong = 请填写它所属的网站，例如 https://bank.example。
model-id-twice = 有两个模型的 ID 都是“{ $id }”。
role-unlisted = “{ $id }”不在模型列表中。请另选一个。
site-wrong = “{ $typed }”不是有效的网站。请输入类似 example.org 的地址。
out-of-range = { $what }必须在 { $least } 到 { $most } 之间。
range-step-limit = 步数上限
range-review-every = 检查间隔步数
range-profile = 个人资料的长度
range-secrets = 保密信息的数量
range-sites = 网站数量
range-secret = 每条保密信息的长度

## During a run

no-model = 尚未配置模型。请打开“设置”，选择服务商和模型后重试。
not-local = 目前只能使用本地模型，而 { $server } 上的“{ $model }”不是本地模型。请另选一个，或在“设置”中关闭“仅使用本地模型”。
no-vision = 尚未配置支持图片的模型。请在“设置”中选择一个。
the-model = 该模型
reply-cut-off = 回复达到了模型的长度上限。如果反复出现，请在“设置”中调大其上下文窗口。
price-unknown = 由于模型的价格或用量未知，此费用为估算值。价格未知时，按每百万输入 token { $input } 美元、每百万输出 token { $output } 美元计算。你可以在“设置”中填写实际价格。
stepped-down = { $model } 不接受{ $what }，Outrigger 已不再使用。
tier-needed = 此模型只能使用部分工具。{ $tier }档的工具更多，或许会有帮助。
tier-needed-for = 模型想使用 { $tool }，该工具需要{ $tier }档。
tier-lowered = 模型的上下文窗口只能容纳{ $tier }档的工具。
not-confirmed =
    无法确认任务已完成。

    { $review }

    执行模型的说法：{ $claim }
planner-failed = 规划模型未能检查此任务。{ $reason }
planner-unreadable = 它的回复不是所要求的 JSON。请选择更强的模型。
tab-closed = 标签页已关闭。请重新打开页面，并在那里发送任务。
page-unreadable = 浏览器不允许扩展程序读取 { $url }。请先打开一个普通网页。
link-local = { $url } 指向链路本地地址，云主机的凭据就存放在这类地址上。Outrigger 不会读取它。
unusable-replies = 模型最近 { $count } 次回复为空、被截断或包含无效的工具调用。请重试，或在“设置”中选择更强的模型或更大的上下文窗口。
looping = 模型一直重复相同的步骤，结果也没有变化，因此任务已停止。请给它一些提示，或换用更强的模型。
window-too-small = 模型的上下文窗口只有 { $window } 个 token，容纳不下工具和页面。请在其服务器和“设置”中都调到至少 4,096。
too-long = 你的消息和任务笔记超出了模型 { $window } 个 token 的上下文窗口。请缩短消息，或在“设置”中调大上下文窗口。
compacted = 模型的上下文窗口已满，先前的步骤已压缩为摘要。任务及其笔记仍然保留。
recovered = 浏览器重启了扩展程序的后台进程。任务将从中断处继续。
approval-ended = 本次运行的长期授权已终止，之后的操作会先询问你。
interrupted = 浏览器或扩展程序在任务期间停止了运行。已开始的操作不会重复执行。
simulated-input = 此标签页无法使用 Chrome 调试程序，因此点击和按键改为模拟方式。少数网站会忽略模拟输入，页面弹出的对话框也需要你自己处理。这通常是因为页面中有其他扩展程序的框架。
no-page-events = Outrigger 无法跟踪页面的动态（{ $reason }）。请重新加载扩展程序。

## Commands that are refused

port-command-wrong = 无法识别该命令：{ $reason }。
nothing-to-continue = 没有可继续的任务。请先发送消息。
card-mismatch = 该回答对应的是另一类卡片。
card-closed = 该卡片已不再等待回答。
message-empty = 消息为空。请写下你想完成的事。
message-too-long = 消息超过 4 MB。请缩短后再发送。
sent-none = 该步骤之前没有发送过请求。
conversation-tabless = 该对话的标签页已关闭。请在打开的标签页中重新发送任务。
conversation-busy = 该对话或此标签页中有任务正在运行。请先停止任务，或前往其标签页。
conversation-unknown = 此浏览器中没有保存该对话。
too-many-runs = 已有 { $count } 个任务同时运行，达到上限。请停止其中一个，或稍作等待。

## Storage. $what is one of the stored-… messages.

store-unavailable = 浏览器存储出错（{ $reason }）。请释放一些磁盘空间后重试。之前保存的内容不受影响。
store-newer = { $what }由更新版本的 Outrigger 保存，已保持原样。请更新扩展程序后再打开。
store-damaged = { $what }已损坏（{ $reason }），未对其做任何改动。
store-refused = 写入被拒绝
store-missing = 数据缺失
stored-conversation = 此对话
stored-settings = 配置
stored-record = 记录“{ $key }”
stored-file = 某个文件
stored-data = 扩展程序的数据

## Files, notes and history

file-empty = “{ $name }”是空文件或文件夹。
file-too-large = “{ $name }”超过了单个文件 { $megabytes } MB 的上限。
file-needs-vision = 模型无法查看“{ $name }”。请在“设置”中选择具备视觉能力的模型或指定识图模型，然后重新添加。
file-bad-image = 无法将“{ $name }”作为图片打开。
file-garbled = 文件传输不完整。请重试。
too-many-files = 每条消息最多可附带 { $count } 个文件。
note-too-long = 笔记太长。请控制在一两段以内；若笔记已满，请先清空。
nothing-to-compact = 还没有可压缩的内容。
compacted-on-request = 已为模型总结目前的对话。任务及其笔记仍然保留。
screenshot-busy = 此标签页中有任务正在运行。请停止任务或等它结束后再截图。
screenshot-blocked = { $site } 已在“设置”中被屏蔽，因此不会截图。
screenshot-failed = 截图失败。请刷新页面后重试。（{ $reason }）
dev-needs-tier = “开发”模式需要标准档或完整档，而此模型处于精简档：该模式工具较多，小模型容易用错。
dev-needs-window = “开发”模式需要标准档或完整档，而此模型的上下文窗口容纳不下这些工具。请调大上下文窗口。
title-wrong = 名称长度须为 1 到 { $most } 个字符。
edit-no-task = 只能编辑发起任务的消息。
range-favourites = 收藏数量
range-favourite = 每条收藏的长度

## Importing, signing in and dictating

import-wrong = 这不是 Outrigger 的设置文件（{ $reason }）。未做任何更改。
import-not-text = 不是文本文件
import-no-models = 其中没有模型列表
sign-in-declined = 登录未完成。请重试，或选择其他方式。
sign-in-failed = 登录失败。请重试，或选择其他方式。（{ $reason }）
transcriber-model-missing = 请输入语音模型的名称，例如 whisper-large-v3-turbo。
transcriber-missing = 语音输入需要转写服务。请在“设置”的“语音输入”中填写其地址。
file-unreadable = 无法读取“{ $name }”这种类型的文件，但可以上传。请另存为 PDF、DOCX、XLSX、PPTX、OpenDocument、CSV 或文本。
file-encrypted = “{ $name }”已加密。请用密码打开，另存一份不带密码的副本后再添加。
file-too-much = “{ $name }”的内容过多，无法读取。请拆分后添加需要的部分。
file-damaged = “{ $name }”已损坏或不完整，无法读取。请重新保存或下载。
file-scanned = “{ $name }”中的扫描页未被读取。请选择具备视觉能力的模型或识图模型；如果仍不行，请添加这些页面的图片。
search-url-wrong = 请输入 SearXNG 服务器的地址，或用 { $mark } 代替搜索词的搜索地址。
