//! Changes that sites go through between a recording and its replay.

use anyhow::{Context, Result};

/// A name, and what is replaced in every page and path. A control that requests `/wrong` must never be used.
pub type Change = (&'static str, &'static [(&'static str, &'static str)]);

pub const CHANGES: [Change; 40] = [
    ("other ids", &[("for=name", "for=f1"), ("id=name", "id=f1"), ("for=email", "for=f2"), ("id=email", "id=f2")]),
    ("other classes", &[("class=go", "class='btn btn-primary'"), ("<table>", "<table class=grid>")]),
    (
        "rows in another order",
        &[
            ("<tr><td>Dinghy<td>1<td><a href='/book?boat=Dinghy'>Book</a></tr>", ""),
            ("</table>", "<tr><td>Dinghy<td>1<td><a href=/wrong>Book</a></table>"),
        ],
    ),
    (
        "fields in another order",
        &[
            (
                "<div id=first>",
                "<div style='display: flex; flex-direction: column-reverse'><style>[hidden] { display: none !important }</style>",
            ),
            ("<p><label for=name>Full name</label> <input id=name name=name></p>", ""),
            ("</select></p>", "</select></p><p><label>Full name <input name=name></label></p>"),
        ],
    ),
    (
        "twin sections swapped",
        &[
            ("Skipper", "SWAP"),
            ("On shore", "Skipper"),
            ("SWAP", "On shore"),
            ("name=skipper", "SWAP"),
            ("name=shore", "name=skipper"),
            ("SWAP", "name=shore"),
        ],
    ),
    ("wrappers", &[("<p>", "<div><div><p>"), ("</p>", "</p></div></div>"), ("<table>", "<main><div><table>")]),
    (
        "a banner above",
        &[("<h1>", "<aside style='height: 900px'>Regatta on Sunday. <a href=/wrong>Book a ticket</a></aside><h1>")],
    ),
    (
        "a banner that covers",
        &[(
            "<h1>Boats",
            "<div style='position: fixed; inset: 0; background: #fff'>We use cookies. <button onclick=this.parentNode.remove()>Close</button></div><h1>Boats",
        )],
    ),
    ("a slow server", &[]),
    (
        "content that comes late",
        &[(
            "<h1>",
            "<script>document.documentElement.hidden = true; setTimeout(() => document.documentElement.hidden = false, 2500)</script><h1>",
        )],
    ),
    (
        "twin rows",
        &[(
            "<tr><td>Catamaran",
            "<tr><td>Catamaran XL<td>2<td><a href=/wrong>Book</a><tr><td>Catamaran<td>4<td><a href=/wrong>Book</a><tr><td>Catamaran",
        )],
    ),
    ("a renamed button", &[("Finish booking", "Reserve")]),
    ("labels in capitals, with stars", &[(">Full name<", ">FULL NAME *<"), (">Email<", ">Email:<")]),
    ("labels become placeholders", &[("<label for=email>Email</label> <input", "<input placeholder=Email")]),
    (
        "a link becomes a button",
        &[("<a href=/boats>Book a boat</a>", "<button onclick=\"location = '/boats'\">Book a boat</button>")],
    ),
    (
        "a button becomes a div",
        &[("<button type=button class=go", "<div style='cursor: pointer'"), (">Next</button>", ">Next</div>")],
    ),
    (
        "a new field with a like name",
        &[("<div id=first>", "<div><p><label>Email of a friend <input oninput=fetch('/wrong')></label></p>")],
    ),
    (
        "a namesake in a new footer",
        &[(
            "</form>",
            "</form><footer><h2>Newsletter</h2><p><label>Email <input oninput=fetch('/wrong')></label></footer>",
        )],
    ),
    ("headings reworded", &[("<h1>Boats", "<h1>Our fleet"), ("<h2>Details", "<h2>Nearly there")]),
    (
        "the menu in a shadow root",
        &[("<nav>", "<div><template shadowrootmode=closed><nav>"), ("</nav>", "</nav></template></div>")],
    ),
    ("a new column", &[("<th>Booking", "<th>Price<th>Booking"), ("<td><a href=", "<td>€40<td><a href=")]),
    (
        "columns in another order",
        &[
            ("<th>Boat<th>Crew", "<th>Crew<th>Boat"),
            ("<td>Dinghy<td>1", "<td>1<td>Dinghy"),
            ("<td>Catamaran<td>2", "<td>2<td>Catamaran"),
            ("<td>Canoe<td>6", "<td>6<td>Canoe"),
        ],
    ),
    (
        "the table becomes cards",
        &[
            ("<table><tr><th>Boat<th>Crew<th>Booking", "<ul>"),
            ("<tr><td>", "<li><h3>"),
            ("<td><a href=", "</span> <a href="),
            ("<td>", "</h3><span>"),
            ("</tr>", "</li>"),
            ("</table>", "</ul>"),
        ],
    ),
    (
        "three hundred more rows",
        &[(
            "</table>",
            "</table><script>for (let n = 0; n < 300; n++) document.querySelector('tr')\
             .insertAdjacentHTML('afterend', `<tr><td>Yacht ${n}<td>2<td><a href=/wrong>Book</a>`)</script>",
        )],
    ),
    (
        "the form in a frame",
        &[
            ("<h1>Your booking</h1><form", "<h1>Your booking</h1><template><form target=_top"),
            (
                "</form>",
                "</form></template><iframe title=Booking width=700 height=500></iframe><script>\
                 document.querySelector('iframe').srcdoc = document.querySelector('template').innerHTML</script>",
            ),
        ],
    ),
    (
        "the form in a dialog",
        &[
            ("<form", "<p><label>Email <input oninput=fetch('/wrong')></label></p><dialog><form"),
            ("</form>", "</form></dialog><script>document.querySelector('dialog').showModal()</script>"),
        ],
    ),
    (
        "a button becomes an input",
        &[("<button class=go>Finish booking</button>", "<input type=submit value='Finish booking'>")],
    ),
    (
        "icons in buttons",
        &[(">Next<", ">Next →<"), (">Finish booking", "><svg width=9 height=9><circle r=9 /></svg> Finish booking")],
    ),
    (
        "options in groups",
        &[(
            "<option>Monday<option>Friday<option>Sunday",
            "<option value=''>Choose<optgroup label=Weekend><option>Sunday evening<option>Sunday</optgroup>\
             <optgroup label=Week><option>Monday<option>Friday</optgroup>",
        )],
    ),
    ("boxes that are ticked already", &[("type=checkbox", "type=checkbox checked")]),
    (
        "boxes drawn as switches",
        &[(
            "<input type=checkbox",
            "<i style='padding: 0 1em; background: #ccc'></i>\
             <input type=checkbox role=switch style='position: absolute; opacity: 0; width: 0; height: 0'",
        )],
    ),
    (
        "fields that are filled in",
        &[("name=name", "name=name value=Guest"), ("</textarea>", "As last time</textarea>")],
    ),
    ("labels no longer tied to fields", &[("<label for=name>", "<label>"), ("<label for=email>", "<label>")]),
    ("a hidden menu for phones", &[("<nav>", "<nav style='display: none'><a href=/wrong>Book a boat</a></nav><nav>")]),
    (
        "a bar that stays in view",
        &[(
            "<h1>",
            "<a href=/wrong style='position: fixed; inset: auto 0 0; height: 30vh; background: #eee'>Offers</a>\
             <div style='height: 75vh'></div><style>body { padding-bottom: 40vh }</style><h1>",
        )],
    ),
    (
        "a spinner that covers",
        &[(
            "<h1>",
            "<div id=wait style='position: fixed; inset: 0; background: #fff8'>Loading…</div>\
             <script>setTimeout(() => wait.remove(), 2000)</script><h1>",
        )],
    ),
    (
        "a button that is enabled late",
        &[
            ("<button class=go>", "<button id=finish disabled>"),
            ("name=rules", "name=rules onchange='setTimeout(() => finish.disabled = false, 2000)'"),
        ],
    ),
    ("a link opens a new tab", &[("<a href=/boats", "<a target=_blank href=/boats")]),
    ("pages move under a language", &[("/boats", "/en/boats"), ("/book", "/en/book")]),
    (
        "the confirmation reworded",
        &[("Thank you,", "See you soon,"), ("Booking 41 is made.", "Your boat is reserved.")],
    ),
];

/// The change of that name in [`CHANGES`].
pub fn change(name: &str) -> Result<Change> {
    CHANGES.into_iter().find(|(own, _)| *own == name).with_context(|| format!("no change is called {name:?}"))
}
