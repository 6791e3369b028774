## Everywhere

product = Outrigger
dismiss = 关闭
copy = 复制
copy-done = 已复制
copy-failed = 浏览器不允许复制
panel-crashed = 面板出现故障。请关闭后重新打开，对话不会丢失。
background-crashed = Outrigger 出现故障，现已重启。已保存的内容没有丢失，重新打开对话即可继续。
port-lost = Outrigger 在确认该操作前重启了。如果操作未生效，请重试。
run-lost-tab = 有任务因标签页关闭而停止。如需继续，请打开页面并重新发送任务。
port-unreachable = 正在重新连接 Outrigger。如果一直连不上，请重新加载扩展程序。
port-mismatch = 面板无法与扩展程序的其他部分正常通信。请关闭后重新打开。（{ $reason }）
tab-lost = 找不到此面板对应的标签页。请从工具栏打开面板。（{ $reason }）

## Figures

between-items = 、
between-sentences = {""}
decimal-mark = .
dollars = ${ $amount }
milliseconds = { $count } 毫秒
seconds = { $count } 秒
minutes = { $minutes } 分 { $seconds } 秒
kilobytes = { $count } kB
megabytes = { $count } MB

## An empty conversation

ideas = 需要我在这个页面做什么？
ideas-unreadable = 扩展程序无法读取此标签页。打开任意网页，Outrigger 就会跟过去。
ideas-commands = 输入 / 查看命令。
idea-summary = 总结此页面
idea-table = 把要点整理成表格
idea-form = 填写此表单，内容为…
idea-search = 在此网站搜索…

## The conversation

conversation = 对话
new-conversation = 新对话
show-earlier = 显示更早的消息
to-end = 跳到最新消息
you-said = 你：
reasoning = 思考过程
sent = 发送的内容
api-allowed = 此对话已允许直接发送请求
working = 处理中
review = 规划模型的检查
review-done = 规划模型已确认结果
review-observation = 观察
review-obstacles = 障碍
review-next = 后续步骤
tier-switch = 切换到{ $tier }档
tier-switched = 已切换到{ $tier }档
end-finished = 已完成
end-unsuccessful = 任务未完成
end-failed = 出错了
end-stopped = 已停止
end-step-limit = 已达步数上限
end-interrupted = 任务已中断
paused = 已暂停：页面由你操作
paused-text = 请随意操作。恢复后，Outrigger 会重新查看页面。
paused-cap = 已达费用上限
paused-cap-text = 点击“继续”，允许此任务再花费 { $cap }。
paused-cap-lifted = 上限已取消，任务可以继续。
resume = 恢复
continue = 继续
retry = 重试
open-settings = 打开设置

## The message box

message = 消息
message-ask = 就此页面提问
message-act = 说说要在此页面做什么
message-dev = 问问此页面哪里出了问题
message-steer = 输入消息以引导任务
message-answer = 请回答上面的问题
mode = 模式
mode-ask = 提问
mode-ask-hint = 只读取，不做任何更改
mode-act = 操作
mode-act-hint = 经你允许后点击和输入
mode-dev = 开发
mode-dev-hint = 操作页面，并检查页面结构
mode-during-run = 任务运行期间无法切换模式。请先停止，或等待任务结束。
model-first = 请先选择模型。你的消息已保留。
send = 发送
stop = 停止（Esc）
pause = 暂停并接管
pausing = 将在此步骤后暂停

## Cards

approval-read = 允许 Outrigger 读取 { $sites } 吗？
approval-read-allows = 它将以你的登录状态查看该网站，并把读到的内容发送给你的模型。
approval-navigate = 允许 Outrigger 打开 { $sites } 吗？
approval-navigate-allows = 它将以你的登录状态加载并读取该网站。
approval-act = 允许 Outrigger 在 { $sites } 上操作吗？
approval-act-allows = 它将能以你的身份在那里点击、输入并保存更改。遇到无法撤销的操作时仍会先询问你。
approval-operate-allows = 它还将能以你的身份在那里点击和输入。
approval-change = 在 { $sites } 上保存此更改？
approval-change-allows = 这可能会更改该网站存储的内容。
approval-pay = 在 { $sites } 上付款或下单？
approval-delete = 在 { $sites } 上删除此内容？
approval-send = 在 { $sites } 上发送此内容？
approval-publish = 更改 { $sites } 上发布的内容？
approval-merge = 在 { $sites } 上合并此内容？
approval-invite = 在 { $sites } 上邀请他人？
approval-block = 在 { $sites } 上封禁他人？
approval-credentials = 更改 { $sites } 上的登录或找回信息？
approval-permissions = 更改 { $sites } 上的权限？
approval-held = 页面正等待发送一个请求。
approval-held-after = 页面正等待发送一个请求，此前的步骤是：{ $step }
approval-deletes = 删除
approval-request = 请求详情
approval-all-changes = 在此任务中允许此处的所有更改
approval-with-changes = 允许，并在此任务中允许此网站的更改
approval-ask-before-changes = 允许，但更改前先询问
request-denied = { $site } 没有收到你未允许的请求。页面可能会显示为已完成，或再次尝试。在你重新加载或离开页面之前，Outrigger 会一直拦截它。支持离线使用的网站可能会在此之后发送。
request-after-run = 任务结束后，{ $site } 试图保存你未允许的内容。无论页面如何显示，该操作已被拦截。请重新加载页面，查看实际存储的内容。
cookies-declined = 已拒绝 { $site } 的 Cookie 横幅。
request-unsent = Chrome 不允许 Outrigger 暂缓此页面的请求以等待你的批准，因此拦截了一个请求。页面中其他扩展的框架可能导致这种情况。可以重做该步骤，届时会先询问你。
approval-fetch = 允许 Outrigger 访问指向其他网站的链接吗？
approval-fetch-allows = 它将按页面上的原样访问这些链接，不会携带你的 Cookie。
approval-signed-in = 要以你的身份加载 { $sites } 上的这个网址吗？
approval-signed-in-allows = 这个网址是模型自己写的。在登录状态下加载网址可能会更改你的账户。
approval-disclose = 要将这段文字发送到 { $sites } 吗？
approval-disclose-allows = 模型在写下这段文字前读取过：{ $sources }。请确认其中没有泄露信息。
approval-secret = 要在 { $sites } 上输入你的保密信息吗？
approval-upload = 要上传到 { $sites } 吗？
approval-script = 要在 { $sites } 上运行这段代码吗？
approval-irreversible = 确定在 { $sites } 上执行此操作吗？
approval-irreversible-allows = 此操作可能无法撤销。
approval-remember = 要记住此内容，供以后的任务使用吗？
approval-steps = 要允许的步骤
approval-ticked = 允许所选项
approval-schedule = 要稍后运行此任务吗？
approval-keep = 允许
approval-once = 允许一次
source-profile = 你的个人资料
source-memory = 你的记忆笔记
source-skills = 你自己的技能
approval-next = 下一步：{ $step }
approval-task = 本次任务允许
approval-always = 始终允许
approval-deny = 拒绝
decided-once = 你已允许在 { $sites } 上执行此操作
decided-task = 你已在本次任务中允许 { $sites }
decided-always = 你已将 { $sites } 设为始终允许
decided-deny = 你已拒绝针对 { $sites } 的请求
question-answer = 你的回答
question-other = 或输入其他回答
question-send = 发送回答
plan-title = 要按此计划执行吗？
plan-goal = 目标
plan-steps = 步骤（每行一个）
plan-approve = 批准计划
plan-edit = 编辑
plan-preview = 完成编辑
plan-reject = 拒绝
plan-approved = 已批准的计划
plan-rejected = 你已拒绝该计划

## Progress and the meter

progress-done = 已完成 { $done }/{ $total }
progress-skipped = 跳过 { $count } 项
progress-failed = 失败 { $count } 项
meter-context-share = 上下文 { $percent }%
meter-tokens = { $tokens } token
meter-cost-unknown = 费用未知
meter-context = 已用上下文
meter-context-of = { $used } / { $window }
meter-input = 输入 token
meter-cached = 缓存命中
meter-cached-share = { $tokens }（{ $percent }%）
meter-output = 输出 token
meter-cost = 费用
meter-at-least = 至少 { $cost }
meter-unknown = 未知

## Attached files

file-screenshot = 截图
file-selection = 所选文字
source-files = 你添加的附件
attach = 添加附件
file-remove = 移除 { $name }
file-save = 保存 { $name }

## Editing and favourites

edit = 编辑并重新发送
editing = 发送后，对话将从这条消息继续。原对话会保留在“历史记录”中，已在页面上执行的操作不会撤销。
editing-cancel = 改为作为新消息发送
favourites = 收藏
favourites-none = 暂无收藏。点击你的消息下方的星标即可添加。
favourite-save = 加入收藏
favourite-add = 收藏正在输入的内容
favourite-remove = 取消收藏
verbose = 显示完整 JSON

## Dictation

dictate = 语音输入
dictate-finish = 正在录音。结束并转写
dictate-waiting = 请稍候
dictate-again = 重新转写录音
dictate-discard = 放弃录音
dictate-silence = 未听到任何语音。请检查麦克风后重试。
microphone-asking = 请在浏览器询问时允许使用麦克风，以便在面板中使用语音输入。
microphone-allowed = 已允许使用麦克风。请关闭此标签页，再次点击“语音输入”。
microphone-denied = 麦克风已被禁用。请通过地址栏中的图标或系统隐私设置允许使用，然后刷新此标签页。
microphone-failed = 无法使用麦克风。请检查是否已连接。（{ $reason }）

## Files that runs save and upload, and what they hand over

ideas-file = 此标签页显示的是你电脑上的文件，Outrigger 无法直接读取。请将它添加为消息附件。
ideas-file-attach = 添加此文件
file-saved = 已存入下载文件夹
collecting-rows = 正在收集数据：已有 { $rows } 行
collecting-pages = 正在收集数据：已有 { $rows } 行，第 { $page } 页
partial = 可能不完整。{ $reasons }
partial-stated = 页面显示共 { $total } 行，文件中有 { $rows } 行。
partial-earlier-pages = 前面的页未读取。
partial-more-pages = 网站上还有更多行。
partial-page-not-read = 读取在第 { $page } 页中止。
partial-not-drawn = 页面未显示部分行或列。
partial-in-background = 该页面可能只在标签页位于前台时才加载更多行。
partial-reordered = 网站在两页上显示了相同的行，因此可能缺少其他行。
partial-too-long = 表格太长，无法一次读完。
partial-shortened = 页面截短了 { $cells } 个单元格。
upload-file = 文件
upload-from = 来源
reading-part = 正在阅读第 { $part } 部分，共 { $parts } 部分
reader = 阅读一部分
hand-over-widget = 页面要求真人通过 { $name } 验证。请在标签页中完成，任务随后会自动继续。
hand-over-picture = 页面要求真人完成图片验证码。请在标签页中填写并提交，任务随后会自动继续。
hand-over-code = 页面要求输入一次性验证码。请在标签页中输入，不要在这里输入，任务随后会自动继续。
hand-over-sign-in = 页面要求你登录。请在标签页中登录，任务随后会自动继续。
hand-over-prompt = { $host } 要求你登录。请在标签页的浏览器提示框中填写，不要在这里输入，任务随后会自动继续。
hand-over-proxy = 你的代理服务器要求你登录。请在标签页的浏览器提示框中填写，不要在这里输入，任务随后会自动继续。
hand-over-print = 页面打开了打印对话框。请在标签页中打印或取消，任务随后会自动继续。
hand-over-window = 页面需要打开新窗口，而浏览器只允许你亲自点击来打开。请在标签页中点击“{ $control }”，任务随后会自动继续。
hand-over-window-unnamed = 页面需要打开新窗口，而浏览器只允许你亲自点击来打开。请在标签页中点击用于打开它的按钮或链接，任务随后会自动继续。
hand-over-done = 已完成，继续
