## Skills

skills = Skills
skills-about = A skill gives the model advice, and sometimes tools, for one kind of task. The model loads it when it needs it.
skills-adapters = Site adapters
skills-adapters-about = These are added when a task reaches their pages. Those that come with Outrigger were not tried on the live sites.
skill-adapter-added = Using the site adapter “{ $name }”.
skill-add = Add a skill
skill-address = Address of a skill’s file
skill-fetch = Fetch
skill-open = Open a file
skill-source = The skill’s text
skill-read-first = Read it before you save. The model will follow its advice, and can contact the addresses of its tools.
skill-save = Save
skill-export = Export
skill-restore = Restore
skill-restore-sure = Delete your changes, and go back to the skill as it came?
skill-delete-sure = Delete this skill?
skill-use = Use this skill
skill-off = Off
skill-pages = Pages: { $pages }
skill-server = Your server
skill-server-about = This skill’s tools call a service that you run or choose. Outrigger supplies none.
skill-tool-reads = Reads
skill-tool-downloads = Downloads
skill-tool-changes = Changes data
tool-load_skill = Load a skill
    .full = Load the skill “{ $id }”

## Why a skill is refused

skill-refused = This skill cannot be used. Line { $line }: { $reason }
skill-too-large = The file is larger than { $kilobytes } kB.
skill-newer = It has format { $format }, and this version of Outrigger reads format { $known }. Update Outrigger.
skill-header-open = The header that begins here needs a closing line of three hyphens.
skill-name-wrong = It needs a name of 1 to { $most } characters, as “name:” in its header or as a “#” heading.
skill-empty = It has neither advice nor tools.
skill-list-long = This list may have { $most } entries at most.
skill-pattern-wrong = “{ $pattern }” is no page pattern. Write a host and perhaps a path, as in *.example.org/orders/*.
skill-tool-name-wrong = A tool’s name begins with a letter, and has up to 64 unaccented letters, digits and underscores.
skill-tool-name-taken = Another tool is already named { $name }.
skill-tool-long = A tool’s description and parameters may take { $most } bytes at most.
skill-method-wrong = The method must be one of { $methods }.
skill-effect-wrong = A { $method } request changes data, so its effect must be “change”.
skill-endpoint-wrong = An endpoint is an http or https address with a fixed host and no password, or a path that begins with a slash.
skill-placeholder-wrong = The endpoint names “{ $name }”, which is not a required parameter.
skill-schema-wrong = The parameters must be a JSON schema of type object, with its properties.
skill-parameter-wrong = The parameter “{ $name }” needs a type: { $types }.
skill-parameter-reserved = The parameter name “{ $name }” is kept for paging through long answers.
skill-required-wrong = “required” must be a list of the parameters’ names.
skill-exists = There is already a skill named “{ $name }”. Edit that one, or give this one another name.
skills-full = You can keep { $most } skills of your own. Delete one first.
skill-gone = That skill has been deleted.
skill-server-wrong = Give your server’s address, such as https://media.example.org, without a query or a password.
skill-address-wrong = That is not an http or https address.
skill-address-blocked = The address { $url } is blocked.
skill-fetch-failed = The file could not be fetched. ({ $reason })
skill-redirects = The address redirects more than { $most } times.
skill-not-text = That is not a Markdown file in UTF-8. On a code hosting site, use the address of the raw file.

## Memory

memory = Memory
memory-about = Every conversation’s model is told these notes. A model can add one only if you allow it.
memory-empty = Nothing is remembered yet.
memory-new = Something to remember
memory-save = Remember
memory-cancel = Cancel
memory-edit = Edit note { $id }
memory-forget = Forget note { $id }
memory-added = Remembered as note { $id }: { $text }
memory-forgotten = Forgotten: { $text }
memory-unknown = There is no note { $id }. /memory lists them.
memory-length = A note has from 1 to { $most } characters.
memory-full = Memory is full. Forget or shorten a note first.
memory-card-allowed = You allowed this
memory-card-denied = You denied this
command-memory = Show what every conversation is told
flag-memory-add = Remember this
flag-memory-forget = Forget the note with this number
usage-memory-id = ID
tool-remember = Remember something
    .full = Remember “{ $text }”
