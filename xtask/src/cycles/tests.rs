//! Small crates with and without cycles.

use super::check_crates;
use std::fs;

/// Checks a crate of these files, and returns the error if there is one.
fn check(files: &[(&str, &str)]) -> Option<String> {
    let dir = tempfile::tempdir().unwrap();
    for (name, source) in files {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, source).unwrap();
    }
    check_crates([dir.path().join("lib.rs")], dir.path()).err().map(|error| format!("{error:#}"))
}

/// Whether there is a cycle when `a` uses `b`, the root also holds `root`, and `b` also holds `b`.
fn has_cycle(root: &str, b: &str) -> bool {
    let root = format!("mod a; mod b; {root}");
    let a = "use crate::b::B; pub struct A; pub fn run() {} #[macro_export] macro_rules! shout { () => {} }";
    let error = check(&[("lib.rs", &root), ("a.rs", a), ("b.rs", &format!("pub struct B; {b}"))]);
    error.inspect(|error| assert!(error.contains("in a cycle"), "{error}")).is_some()
}

#[test]
fn every_way_of_naming_a_module_closes_a_cycle() {
    for b in [
        "use crate::a::A;",
        "use crate::a;",
        "pub use super::a::A as Other;",
        "use crate::{b::B as Own, a::{self, A}};",
        "use crate::a::*;",
        "fn f() { use crate::a::A; }",
        "fn f() { crate::a::run() }",
        "fn f(_: Vec<super::a::A>) {}",
        "fn f() { <crate::a::A as Default>::default(); }",
        "fn f() { assert!(matches!(1, 0..crate::a::MAX)) }",
        "fn f() { view! { <p on:click=move |_| { super::a::run() }/> } }",
        "macro_rules! m { () => { $crate::a::run() } }",
        "macro_rules! m { () => { use crate::{b::B, a::A}; } }",
        "fn f() { crate::shout!() }",
        r#"struct S { #[serde(with = "crate::a")] field: u8 }"#,
        "mod inner { use super::super::a::A; }",
        "use super::*; fn f() { a::run() }",
        "use crate::*; #[cfg(test)] mod tests { use super::*; fn f() { a::run() } }",
    ] {
        assert!(has_cycle("", b), "{b}");
    }
}

#[test]
fn what_only_looks_like_an_import_closes_none() {
    for b in [
        "",
        "/// See [`crate::a::A`].\nfn f() { println!(\"crate::a::A\") }",
        "pub(crate) fn f() {} pub(in crate::a) fn g() {}",
        "mod a { pub struct A; } mod inner { use super::a::A; }",
        "use super::*; fn f(a: u8) -> u8 { a }",
        "use super::*; use other::a; fn f() { a::run() }",
        "use super::*; mod a {} fn f() { a::run() }",
        "fn f() { other::a::run(); m!(other::a::run(), value.a) }",
    ] {
        assert!(!has_cycle("", b), "{b}");
    }
}

#[test]
fn a_re_export_belongs_to_the_module_that_it_comes_from() {
    assert!(has_cycle("pub use a::A;", "use crate::A;"));
    assert!(has_cycle("pub use self::a::A as Renamed;", "use crate::Renamed;"));
    assert!(has_cycle("pub use a::*;", "use crate::A;"));
    assert!(has_cycle("pub use a::A;", "use super::*; fn f(_: A) {}"));
    assert!(!has_cycle("pub use a::A; pub use b::B;", "use crate::B;"));
    assert!(!has_cycle("pub use other::Thing; fn main() { a::run() }", "use crate::Thing;"));
}

#[test]
fn the_root_is_a_module_too() {
    assert!(!has_cycle("pub struct Error; pub use a::A;", "use crate::Error;"));
    assert!(!has_cycle("pub struct Error; fn main() { a::run() }", ""));
    assert!(has_cycle("pub struct Error; fn main() { a::run() }", "use crate::Error;"));
    assert!(has_cycle("pub struct Error; pub use a::A; fn f(_: A) {}", "use crate::Error;"));
    assert!(has_cycle("pub struct Error; use a::Trait;", "use crate::Error;"));
    assert!(has_cycle("fn helper() { a::run() }", "use super::*; fn f() { helper() }"));
    assert!(has_cycle("ids!(TabId); fn main() { a::run() }", "use crate::TabId;"));
}

#[test]
fn the_error_names_each_import_of_a_cycle_and_no_other() {
    let error = check(&[
        ("lib.rs", r#"mod a; mod b; #[path = "other/third.rs"] mod c; mod d {} mod e { use crate::a; }"#),
        ("a/mod.rs", "mod inner; use crate::d;"),
        ("a/inner.rs", "use crate::b::B;"),
        ("b.rs", "mod inner;"),
        ("b/inner.rs", "fn f() { super::super::c::run() }"),
        ("other/third.rs", "use crate::a::A;"),
    ]);
    let expected = "top-level modules import each other in a cycle:
lib.rs:
  a -> b: a/inner.rs uses crate::b::B
  b -> c: b/inner.rs uses super::super::c::run
  c -> a: other/third.rs uses crate::a::A";
    assert_eq!(error.unwrap().replace('\\', "/"), expected);
}

#[test]
fn a_file_that_cannot_be_read_fails_the_check() {
    assert!(check(&[("lib.rs", "mod absent;")]).unwrap().contains("absent.rs"));
    assert!(check(&[("lib.rs", "fn {")]).unwrap().contains("lib.rs"));
}
