## What the browser shows outside the panel. Stores take a description of 132 characters at most.

manifest-description = 浏览器侧边栏中的 AI 智能体。可读取并操作你已登录的网页，支持任意本地或云端模型。
manifest-open = 打开 Outrigger
menu-ask = 就此内容询问 Outrigger
banner = Outrigger 正在此标签页中工作
banner-stop = 停止
waiting = Outrigger 正在等你回应
waiting-text = 请打开面板进行回复。
crashed = Outrigger 出现故障，现已重启
crashed-text = 已保存的内容没有丢失。打开面板即可继续。
