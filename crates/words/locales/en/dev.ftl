## Dev mode's steps

tool-read_page_source = Read the page’s source
tool-inspect_element_styles = Inspect an element’s styles
    .full = Inspect the styles of { $target }
tool-inspect_event_listeners = Inspect an element’s listeners
    .full = Inspect the listeners of { $target }
tool-highlight_element = Highlight an element
    .full = Highlight { $target }
tool-read_console = Read the console
tool-inspect_network_requests = List the page’s requests
    .full = Inspect request { $id }
tool-inject_css = Add CSS
    .full = Add the CSS “{ $css }”
tool-remove_injected_css = Remove added CSS
tool-patch_element = Patch an element
    .full = Patch { $target }
tool-revert_patch = Undo a patch
tool-execute_js = Run code in the page

## Its card

approval-script-allows = This can do whatever the page’s own scripts can, signed in as you.

## The list of patches

patches = { $count ->
    [one] 1 patch on this page
   *[other] { $count } patches on this page
}
patches-hint = They last until the page reloads.
patches-export = Export as CSS
patch-undo = Undo
patch-undo-named = Undo { $patch }
patch-beneath = A later patch changed the same attribute of that element. Undo that one first.
patch-gone = The page no longer has that patch, or does not respond.
patch-in-markup = In the markup of { $selector }:
