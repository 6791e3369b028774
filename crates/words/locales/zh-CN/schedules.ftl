## Schedules

schedules = 定时
command-schedule = 稍后运行提示词，可单次或重复
flag-schedule-list = 显示定时任务及其结果
tool-schedule_task = 创建定时任务
tool-schedule_resume = 稍后继续
job-resumes = 此对话将于 { $when } 继续。
job-finished = 定时任务已完成
job-unfinished = 定时任务未能完成
job-finished-text = 结果已保存在 Outrigger 的资料库中。

## Times

timing-once = 单次：{ $date }
timing-minutes = 每 { $count } 分钟
timing-hours = 每 { $count } 小时
timing-days = 每 { $count } 天
timing-daily = 每天 { $time }
timing-weekly = 每{ $days } { $time }
timing-monthly = 每月 { $day } 日 { $time }
job-in-minutes = 单次：{ $count } 分钟后
weekday = { $day ->
        [0] 周一
        [1] 周二
        [2] 周三
        [3] 周四
        [4] 周五
        [5] 周六
       *[6] 周日
    }

## The list

jobs-none = 还没有定时任务。浏览器打开时，定时任务会在后台标签页中运行提示词或工作流。
job-new = 新建定时任务
job-next = 下次：{ $date }
job-over = 没有待运行的计划
job-paused = 已暂停
job-running = 正在运行
job-waiting = 正在等你回应
job-run = 立即运行
job-pause = 暂停
job-resume = 恢复
job-edit = 编辑
job-delete-sure = 要删除此定时任务吗？其结果仍会保留在历史记录中。
job-results = 结果
job-show-tab = 前往其标签页
job-starts-at = 起始网址：{ $url }
job-continues = 它会继续创建它的那个对话。
job-by-model = 此提示词由模型撰写，因此其中的网址不会被视为已获允许。
job-workflow-gone = 已删除的工作流
job-workflow-approved = 其工作流已获批准，可无人值守运行。
job-workflow-unapproved = 在你批准其工作流之前，各步骤会等待你确认。
job-offer-done = 完成

## The editor

job-editing = 编辑定时任务
job-edit-voids = 任何更改都会使此任务的长期授权失效。
job-cancel = 取消
job-work = 运行内容
job-a-prompt = 提示词
job-prompt = 提示词
job-start = 起始网址
job-mode = 模式
job-when = 时间
job-once = 单次
job-interval = 按间隔
job-weekly = 每天或每周
job-monthly = 每月
job-date = 日期和时间
job-every = 间隔
job-unit = 单位
job-minutes = 分钟
job-hours = 小时
job-whole-days = 天
job-days = 星期
job-day = 每月几日
job-time = 时刻

## The standing approval

job-offer = 允许此任务无人值守运行吗？
job-offer-text = 允许后，它无需询问即可使用这些网站并输入这些保密信息。付款、删除、发送及其他操作仍会等你确认。
job-sites = 网站（每行一个）
job-secrets = 保密信息
job-secret = { $name }（用于 { $site }）
job-approve = 允许
job-not-now = 暂不
job-approved = { $count ->
        [0] 它无需询问即可使用 { $sites }。
       *[other] 它无需询问即可使用 { $sites } 并输入 { $secrets }。
    }
job-unapproved = 需要批准的步骤会等你确认。
job-allow = 允许无人值守运行…
job-revoke = 撤销授权

## Refusals

job-no-prompt = 请填写任务要做的事。
job-too-long = 最多 { $most } 个字符。
job-too-many = 已有 { $most } 个定时任务，请先删除一个。
job-no-workflow = 该工作流已不存在，请另选一个。
job-no-parameter = 该工作流没有名为 { $name } 的参数。
job-address-wrong = 请填写网址，例如 https://example.org。
job-site-blocked = { $site } 已在设置中被屏蔽。
job-time-wrong = 请填写时刻，例如 09:00。
job-date-wrong = 请填写未来一年内的时间。
job-interval-wrong = 请填写整数，间隔须在一分钟到一年之间。
job-days-wrong = 请至少选择一天。
job-day-wrong = 请填写 1 到 31 之间的日期。
job-sites-wrong = 请填写 1 到 { $most } 个网站。
job-no-secret = 已没有名为 { $name } 的保密信息。
job-changed = 此任务已被更改，请重新查看后再授权。
job-at-cap = 此任务的多次运行在一天内已达到费用上限，因此本次运行正在等你确认。
job-gone = 该定时任务已被删除。
job-busy = 此任务的上一次运行尚未结束。
job-not-loaded = { $url } 未能加载。请检查网络连接，然后重新运行此任务。
