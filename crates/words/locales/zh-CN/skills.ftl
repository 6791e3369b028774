## Skills

skills = 技能
skills-about = 技能为模型提供某类任务的建议，有时还提供工具。模型会在需要时加载。
skills-adapters = 网站适配器
skills-adapters-about = 任务到达相应页面时会自动加入。Outrigger 自带的适配器未在真实网站上试用过。
skill-adapter-added = 正在使用网站适配器“{ $name }”。
skill-add = 添加技能
skill-address = 技能文件的网址
skill-fetch = 获取
skill-open = 打开文件
skill-source = 技能文本
skill-read-first = 保存前请先阅读。模型会遵循其中的建议，并可访问其工具的地址。
skill-save = 保存
skill-export = 导出
skill-restore = 还原
skill-restore-sure = 要删除你的修改并恢复原来的技能吗？
skill-delete-sure = 要删除此技能吗？
skill-use = 使用此技能
skill-off = 已关闭
skill-pages = 页面：{ $pages }
skill-server = 你的服务器
skill-server-about = 此技能的工具会调用由你运行或选定的服务。Outrigger 不提供此类服务。
skill-tool-reads = 读取
skill-tool-downloads = 下载
skill-tool-changes = 更改数据
tool-load_skill = 加载技能
    .full = 加载技能“{ $id }”

## Why a skill is refused

skill-refused = 无法使用此技能。第 { $line } 行：{ $reason }
skill-too-large = 文件超过 { $kilobytes } kB。
skill-newer = 其格式版本为 { $format }，而此版本的 Outrigger 只能读取格式 { $known }。请更新 Outrigger。
skill-header-open = 从此处开始的头部缺少由三个连字符组成的结束行。
skill-name-wrong = 需要一个 1 至 { $most } 个字符的名称，写在头部的“name:”或“#”标题中。
skill-empty = 其中既没有建议也没有工具。
skill-list-long = 此列表最多可有 { $most } 项。
skill-pattern-wrong = “{ $pattern }”不是页面模式。请写出主机名，可附带路径，例如 *.example.org/orders/*。
skill-tool-name-wrong = 工具名称须以字母开头，最多包含 64 个英文字母、数字和下划线。
skill-tool-name-taken = 已有另一个名为 { $name } 的工具。
skill-tool-long = 工具的描述和参数最多可占 { $most } 字节。
skill-method-wrong = 方法必须是以下之一：{ $methods }。
skill-effect-wrong = { $method } 请求会更改数据，因此其 effect 必须是“change”。
skill-endpoint-wrong = 端点须为主机固定且不含密码的 http 或 https 地址，或以斜杠开头的路径。
skill-placeholder-wrong = 端点中的“{ $name }”不是必填参数。
skill-schema-wrong = 参数必须是 object 类型的 JSON Schema，并带有 properties。
skill-parameter-wrong = 参数“{ $name }”需要一个类型：{ $types }。
skill-parameter-reserved = 参数名“{ $name }”保留用于长回答的分页。
skill-required-wrong = “required”必须是参数名称的列表。
skill-exists = 已有名为“{ $name }”的技能。请编辑该技能，或为此技能另取名称。
skills-full = 最多可保存 { $most } 个自己的技能。请先删除一个。
skill-gone = 该技能已被删除。
skill-server-wrong = 请填写服务器地址，例如 https://media.example.org，不要包含查询参数或密码。
skill-address-wrong = 这不是 http 或 https 网址。
skill-address-blocked = 网址 { $url } 已被屏蔽。
skill-fetch-failed = 无法获取文件。（{ $reason }）
skill-redirects = 该网址的重定向超过 { $most } 次。
skill-not-text = 这不是 UTF-8 编码的 Markdown 文件。在代码托管网站上，请使用原始文件的网址。

## Memory

memory = 记忆
memory-about = 每次对话都会把这些记录告诉模型。只有经你同意，模型才能添加记录。
memory-empty = 还没有记住任何内容。
memory-new = 要记住的内容
memory-save = 记住
memory-cancel = 取消
memory-edit = 编辑记录 { $id }
memory-forget = 忘记记录 { $id }
memory-added = 已记为记录 { $id }：{ $text }
memory-forgotten = 已忘记：{ $text }
memory-unknown = 没有记录 { $id }。/memory 可列出全部记录。
memory-length = 每条记录须为 1 至 { $most } 个字符。
memory-full = 记忆已满。请先忘记或缩短一条记录。
memory-card-allowed = 你已允许此操作
memory-card-denied = 你已拒绝此操作
command-memory = 显示每次对话都会获知的内容
flag-memory-add = 记住此内容
flag-memory-forget = 忘记此编号的记录
usage-memory-id = 编号
tool-remember = 记住一件事
    .full = 记住“{ $text }”
