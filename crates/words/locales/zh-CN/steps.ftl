## Steps

step-error = 失败
step-denied = 未获允许
step-skipped = 已跳过
step-unknown = 结果未知
step-result = 结果
step-screenshot = 此步骤的截图
step-other = 使用 { $tool }
target-named = “{ $name }”
target-unnamed = 未命名的 { $role } 元素
target-numbered = 第 { $number } 号控件

## A line for each tool. `.full` is used when the call has all of its variables: the call's own arguments, and $target.

tool-get_accessibility_tree = 查看页面
    .full = 查看{ $target }
tool-get_interactive_elements = 查看页面上的控件
tool-find = 搜索页面
    .full = 查找“{ $text }”
tool-read_page = 阅读页面
    .full = 阅读页面的第 { $page } 部分
tool-extract_data = 提取数据
    .full = 提取数据（{ $kind }）
tool-get_selection = 读取所选文字
tool-get_window_info = 检查窗口
tool-scroll = 滚动
    .full = 滚动到“{ $to_text }”
tool-click_ax = 点击
    .full = 点击{ $target }
tool-click = 点击页面
    .full = 点击{ $target }
tool-set_field = 填写字段
    .full = 将{ $target }设为“{ $value }”
tool-edit_text = 选中或修改一段文字
    .full = 在{ $target }中将“{ $find }”改为“{ $replace }”
tool-type_ax = 输入
    .full = 在{ $target }中输入“{ $text }”
tool-type_text = 输入
    .full = 输入“{ $text }”
tool-press_keys = 按键
    .full = 按下 { $keys }
tool-hover = 悬停在控件上
    .full = 悬停在{ $target }上
tool-drag_drop = 拖放
    .full = 拖动{ $target }
tool-navigate = 打开页面
    .full = 前往 { $url }
tool-new_tab = 打开新标签页
    .full = 在新标签页中打开 { $url }
tool-switch_tab = 切换到其他标签页
tool-close_tab = 关闭标签页
tool-go_back = 后退
tool-go_forward = 前进
tool-resize_window = 调整窗口大小
tool-handle_dialog = 处理页面对话框
    .full =
        { $accept ->
            [true] 确认页面对话框
            [false] 取消页面对话框
           *[other] 处理页面对话框
        }
tool-wait_for_element = 等待页面
    .full = 等待“{ $text }”出现
tool-wait_for_stable = 等待页面稳定
tool-verify_form = 检查表单
tool-screenshot = 截图
tool-iframe_read = 读取框架
tool-iframe_click = 在框架中点击
    .full = 在框架中点击{ $target }
tool-iframe_type = 在框架中输入
    .full = 在{ $target }中输入“{ $text }”
tool-get_frames = 列出页面中的框架
tool-get_shadow_dom = 检查页面组件
tool-shadow_dom_query = 搜索页面组件
tool-done = 结束任务
tool-clarify = 向你提问
tool-scratchpad_write = 记笔记
tool-progress_update = 更新进度
tool-progress_read = 查看进度
tool-read_profile = 读取你的个人资料
tool-read_downloaded_file = 读取文件
    .full = 读取文件 { $file }
tool-fetch_url = 获取网址内容
    .full = 获取 { $url }
tool-research_url = 在后台阅读页面
    .full = 阅读 { $url }
tool-web_search = 搜索网络
    .full = 在网上搜索“{ $query }”
tool-read_pdf = 阅读 PDF
    .full = 阅读 PDF 第 { $pages } 页
tool-list_downloads = 列出文件
tool-upload_file = 上传文件
    .full = 上传文件到{ $target }
tool-download_files = 下载文件
tool-download_resource_from_page = 从页面下载
    .full = 下载{ $target }
tool-download_social_media = 下载帖子中的图片或视频
tool-save_data = 保存数据
    .full = 将数据保存为 { $format }
tool-solve_captcha = 把标签页交给你
