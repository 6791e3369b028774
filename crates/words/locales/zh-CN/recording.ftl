## The command

command-record = 将标签页录制为视频，最长 { $hours } 小时
flag-full-screen = 改为录制屏幕或窗口
flag-transcribe = 同时将语音保存为文字。画面没有声音时使用麦克风

## While it runs

recording-strip = 录制
recording-starting = 即将开始录制。如果浏览器询问，请选择要共享的内容。
recording-cancel = 取消
recording-live = 正在录制
recording-stop = 停止
recording-hint = 连按两次 Esc 也可停止。最长 { $hours } 小时。
recording-microphone = 麦克风已开启。
recording-silent = 没有声音。
recording-in-panel = 关闭侧栏会结束录制。
recording-saving = 正在保存录像…
recording-transcribing = 正在转写…

## What became of it

recording-file = 录像
recording-saved = 已保存到下载文件夹：{ $name }
recording-limit-reached = 已达到 { $hours } 小时上限，录制已停止。
recording-cut-short = 录制被中断，可能是浏览器或侧栏已关闭。此前录下的内容已保留。
recording-broke-off = 录制意外中止（{ $reason }）。此前录下的内容已保留。
recording-unfinalised = 数据已损坏，因此按原样保存。播放器可能无法显示时长或跳转。
recording-empty = 录制在第一帧画面之前就已结束，没有可保存的内容。
recording-no-sound = 录像没有声音，因此没有转写文本。
recording-no-words = 未听到任何语音，因此没有转写文本。
recording-delete = 删除录像

## Failures

recording-already = 已有录制正在进行。请先停止，再开始新的录制。
recording-no-endpoint = 转写需要转写服务。请在“设置”的“语音输入”中填写其地址。
recording-refused = 未获准共享，因此没有录制。请再次发送 /record 并选择要共享的内容。可能还需要在系统中允许浏览器录制屏幕。
recording-reopen = 选择“阻止”后，需关闭并重新打开侧栏，Firefox 才会再次询问。
recording-not-started = 无法开始录制（{ $reason }）。
recording-never-began = 录制程序已关闭或没有响应，因此没有录制。请再次发送 /record。
recording-not-saved = 浏览器未能保存 { $name }（{ $reason }）。
recording-download-removed = 它已从下载列表中移除
recording-not-transcribed = 尚无转写文本。{ $reason }
recording-unreadable = 声音无法完整读取，因此最后一部分没有转写。
recording-too-large = 即使只有一秒的声音，转写服务也认为过大而拒绝。
recording-gone = 该录像已被移除。
recording-trouble = 有录像需要你处理
recording-trouble-text = 未能保存或转写。请打开 Outrigger 重试。
recording-no-room = 录像按原样保存，播放器可能无法显示时长或跳转。{ $reason }
recording-private = Firefox 无法从隐私窗口录制。请在普通窗口中发送 /record，再选择要共享的窗口。
