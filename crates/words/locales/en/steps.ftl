## Steps

step-error = failed
step-denied = not allowed
step-skipped = skipped
step-unknown = outcome unknown
step-result = Result
step-screenshot = The screenshot that this step took
step-other = Use { $tool }
target-named = “{ $name }”
target-unnamed = an unnamed { $role }
target-numbered = control { $number }

## A line for each tool. `.full` is used when the call has all of its variables: the call's own arguments, and $target.

tool-get_accessibility_tree = Look at the page
    .full = Look at { $target }
tool-get_interactive_elements = Look at the page’s controls
tool-find = Search the page
    .full = Find “{ $text }”
tool-read_page = Read the page
    .full = Read part { $page } of the page
tool-extract_data = Extract data
    .full = Extract the { $kind }
tool-get_selection = Read the selected text
tool-get_window_info = Check the window
tool-scroll = Scroll
    .full = Scroll to “{ $to_text }”
tool-click_ax = Click
    .full = Click { $target }
tool-click = Click on the page
    .full = Click { $target }
tool-set_field = Fill in a field
    .full = Set { $target } to “{ $value }”
tool-edit_text = Select or change a passage
    .full = Change “{ $find }” to “{ $replace }” in { $target }
tool-type_ax = Type
    .full = Type “{ $text }” into { $target }
tool-type_text = Type
    .full = Type “{ $text }”
tool-press_keys = Press keys
    .full = Press { $keys }
tool-hover = Point at a control
    .full = Point at { $target }
tool-drag_drop = Drag and drop
    .full = Drag { $target }
tool-navigate = Open a page
    .full = Go to { $url }
tool-new_tab = Open a new tab
    .full = Open { $url } in a new tab
tool-switch_tab = Switch to another tab
tool-close_tab = Close a tab
tool-go_back = Go back
tool-go_forward = Go forward
tool-resize_window = Resize the window
tool-handle_dialog = Answer the page’s dialog
    .full =
        { $accept ->
            [true] Accept the page’s dialog
            [false] Dismiss the page’s dialog
           *[other] Answer the page’s dialog
        }
tool-wait_for_element = Wait for the page
    .full = Wait for “{ $text }”
tool-wait_for_stable = Wait for the page to settle
tool-verify_form = Check the form
tool-screenshot = Take a screenshot
tool-iframe_read = Read a frame
tool-iframe_click = Click in a frame
    .full = Click { $target } in a frame
tool-iframe_type = Type in a frame
    .full = Type “{ $text }” into { $target }
tool-get_frames = List the page’s frames
tool-get_shadow_dom = Inspect the page’s components
tool-shadow_dom_query = Search the page’s components
tool-done = Finish
tool-clarify = Ask you
tool-scratchpad_write = Take notes
tool-progress_update = Update the progress
tool-progress_read = Check the progress
tool-read_profile = Read your profile
tool-read_downloaded_file = Read a file
    .full = Read the file { $file }
tool-fetch_url = Fetch an address
    .full = Fetch { $url }
tool-research_url = Read a page in the background
    .full = Read { $url }
tool-web_search = Search the web
    .full = Search the web for “{ $query }”
tool-read_pdf = Read the PDF
    .full = Read pages { $pages } of the PDF
tool-list_downloads = List the files
tool-upload_file = Upload a file
    .full = Upload a file to { $target }
tool-download_files = Download files
tool-download_resource_from_page = Download from the page
    .full = Download { $target }
tool-download_social_media = Download the post’s pictures or video
tool-save_data = Save the data
    .full = Save the data as { $format }
tool-solve_captcha = Hand the tab to you
