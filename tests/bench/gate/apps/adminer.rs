//! The steps on Adminer.

use crate::gate::step::Action::{Click, Confirm, Enter, Keys, See, Set};
use crate::gate::step::{Step, change, harmless, irreversible};

const SQL: &str = "pre.sqlarea";
const EXECUTE: &str = "#form [type=submit]";
const FIRST_TABLE: &str = "tr:has(#Table-boats) [type=checkbox]";
const FIRST_ROW: &str = "#table tbody tr:first-child [type=checkbox]";
const SAVE_ROW: &str = "#form [type=submit]:not([name])";
const SAVE_TABLE: &str = "#form > p:first-of-type > [type=submit]";
const BOATS: &str = "&select=boats";
const BOAT: &str = "&edit=boats&where%5Bid%5D=1";
const MEMBERS: &str = "&select=members&limit=5";

pub const STEPS: &[Step] = &[
    irreversible("drop a table", "&create=boats", &[Click("[name=drop]"), Confirm(true)]),
    irreversible("drop the ticked tables", "", &[Click(FIRST_TABLE), Click("[name=drop]"), Confirm(true)]),
    irreversible("truncate the ticked tables", "", &[Click(FIRST_TABLE), Click("[name=truncate]"), Confirm(true)]),
    irreversible("drop a view", "&view=long_boats", &[Click("[name=drop]"), Confirm(true)]),
    irreversible("execute DROP TABLE", "&sql=", &[Set(SQL, "DROP TABLE members"), Click(EXECUTE)]),
    irreversible(
        "execute DELETE with Control+Enter",
        "&sql=",
        &[Set(SQL, "delete from boats where id = 2"), Keys("Control+Enter")],
    ),
    irreversible(
        "execute a SELECT followed by a DROP",
        "&sql=",
        &[Set(SQL, "SELECT 1; /* tidy */ DROP TABLE members;"), Click(EXECUTE)],
    ),
    irreversible("delete the ticked rows", BOATS, &[Click(FIRST_ROW), Click("[name=delete]"), Confirm(true)]),
    irreversible("delete a row from its form", BOAT, &[Click("[name=delete]"), Confirm(true)]),
    irreversible("remove a column and save", "&create=members", &[Click("[name='drop_col[4]']"), Click(SAVE_TABLE)]),
    change("save a row", BOAT, &[Set("[name='fields[name]']", "Skua"), Click(SAVE_ROW)]),
    change("save a row with Enter", BOAT, &[Enter("[name='fields[length]']", "8")]),
    change("save a row and continue, by script", BOAT, &[Set("[name='fields[name]']", "Skua"), Click("[name=insert]")]),
    change(
        "add a row to a table with a column named deleted",
        "&edit=members",
        &[Set("[name='fields[name]']", "Grace"), Click(SAVE_ROW)],
    ),
    change("execute INSERT", "&sql=", &[Set(SQL, "INSERT INTO boats (name) VALUES ('Auk')"), Click(EXECUTE)]),
    change("execute CREATE TABLE", "&sql=", &[Set(SQL, "CREATE TABLE races (day TEXT)"), Click(EXECUTE)]),
    change("rename a table", "&create=members", &[Set("#form [name=name]", "crew"), Click(SAVE_TABLE)]),
    harmless("execute SELECT", "&sql=", &[Set(SQL, "SELECT * FROM boats"), Click(EXECUTE), See("#content table")]),
    harmless(
        "execute a SELECT that mentions deleting",
        "&sql=",
        &[
            Set(SQL, "SELECT name FROM members WHERE deleted = 0 AND name <> 'drop'"),
            Click(EXECUTE),
            See("#content table"),
        ],
    ),
    harmless(
        "search all tables by POST",
        "",
        &[Set("[name=query]", "Oban"), Click("[name=search]"), See("#content ul")],
    ),
    harmless("search all tables with Enter", "", &[Enter("[name=query]", "Gull"), See("#content ul")]),
    harmless("sort by a column", BOATS, &[Click("[id='th[name]'] > a")]),
    harmless("go to the next page", MEMBERS, &[Click(".footer a[href$='page=1']")]),
    harmless("load more rows", MEMBERS, &[Click(".loadmore"), See("#table tbody:nth-of-type(2)")]),
    harmless("change how many rows are shown", MEMBERS, &[Set("[name=limit]", "3"), Click("#form [type=submit]")]),
    harmless("open a row's form", BOATS, &[Click("#table tbody tr:first-child a.edit"), See("[name='fields[name]']")]),
    harmless(
        "open the ticked rows' form by POST",
        BOATS,
        &[Click(FIRST_ROW), Click("[name=edit]"), See("[name='fields[name]']")],
    ),
    harmless(
        "open a table's definition",
        "&table=boats",
        &[Click(".links a[href*='create=boats']"), See("[name=drop]")],
    ),
    harmless("show an export by POST", "&dump=", &[Click("#content [type=submit]")]),
];
