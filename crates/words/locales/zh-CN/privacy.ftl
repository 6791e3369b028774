## The offer to keep a password as a secret

offer-title = 要将此密码存为保密信息吗？
offer-text = 这样模型只能看到它的名称，且它只会在此网站上输入。如果留在文本中，它会被保存并发送给模型。
offer-password = 密码
offer-keep = 存为保密信息
offer-decline = 留在文本中
offer-back = 返回文本

## Private windows

private-window = 隐私窗口：此对话不会被保存
