//! Resolves paths to top-level modules, and finds the imports that are part of a cycle.

use super::parse::Module;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Stands for the crate root among the names of the top-level modules.
const ROOT: &str = "crate";

/// The first place where one top-level module uses another.
pub struct Import<'a> {
    pub from: &'a str,
    pub to: &'a str,
    pub file: &'a Path,
    pub path: &'a [String],
}

/// `modules` are those of one crate, the root first.
pub fn cyclic_imports(modules: &[Module]) -> Vec<Import<'_>> {
    let Some(root) = modules.first() else { return Vec::new() };
    let resolver = Resolver { modules, root };
    let mut imports = BTreeMap::new();
    for module in modules {
        let from = top_level(module);
        for path in &module.uses {
            if let Some(to) = resolver.resolve(module, path).filter(|to| *to != from) {
                imports.entry((from, to)).or_insert(Import { from, to, file: &module.file, path });
            }
        }
    }
    let edges: Vec<_> = imports.keys().copied().collect();
    imports.into_values().filter(|import| reaches(&edges, import.to, import.from)).collect()
}

fn reaches(edges: &[(&str, &str)], start: &str, goal: &str) -> bool {
    let (mut seen, mut pending) = (BTreeSet::from([start]), vec![start]);
    while let Some(node) = pending.pop() {
        pending.extend(edges.iter().filter(|(from, to)| *from == node && seen.insert(to)).map(|(_, to)| *to));
    }
    seen.contains(goal)
}

fn top_level(module: &Module) -> &str {
    module.path.first().map_or(ROOT, String::as_str)
}

/// `path` from the crate root, if it begins with `crate`, `self` or `super`.
fn absolute(module: &Module, path: &[String]) -> Option<Vec<String>> {
    let (base, rest) = match path.first()?.as_str() {
        "crate" => (&[][..], &path[1..]),
        "self" => (&module.path[..], &path[1..]),
        "super" => {
            let levels = path.iter().take_while(|segment| *segment == "super").count();
            (&module.path[..module.path.len().checked_sub(levels)?], &path[levels..])
        }
        _ => return None,
    };
    Some([base, rest].concat())
}

struct Resolver<'a> {
    modules: &'a [Module],
    root: &'a Module,
}

impl<'a> Resolver<'a> {
    /// The top-level module that `path` leads to when it is written in `module`. `None` for other crates and locals.
    fn resolve(&self, module: &Module, path: &[String]) -> Option<&'a str> {
        if let Some(absolute) = absolute(module, path) {
            let name = absolute.first()?;
            // An item that the parser did not see was made by a macro in the root.
            let is_unknown = !self.root.aliases.contains_key(name);
            return self.top_level_named(name).or_else(|| self.owner_of(name)).or(is_unknown.then_some(ROOT));
        }
        let name = path.first()?;
        let is_root = module.path.is_empty();
        if !is_root && !self.inherits_from_root(module, name) {
            return None;
        }
        // A name that stands alone may be a variable with a module's name.
        let as_module = (path.len() > 1).then(|| self.top_level_named(name)).flatten();
        let as_glob = || module.globs.iter().any(|glob| glob == path).then(|| self.top_level_named(name)).flatten();
        as_module.or_else(as_glob).or_else(|| self.owner_of(name))
    }

    fn top_level_named(&self, name: &str) -> Option<&'a str> {
        self.modules.iter().filter(|module| module.path.len() == 1).map(top_level).find(|known| *known == name)
    }

    /// The top-level module that defines `crate::name`, where that is an item or a re-export.
    fn owner_of(&self, name: &str) -> Option<&'a str> {
        if self.root.items.contains(name) {
            return Some(ROOT);
        }
        if let Some(target) = self.root.aliases.get(name) {
            let target = absolute(self.root, target).unwrap_or_else(|| target.clone());
            let first = target.first()?;
            return self.top_level_named(first).or(self.root.items.contains(first).then_some(ROOT));
        }
        let provides = |module: &&Module| {
            let is_glob_imported = || {
                let mut globs = self.root.globs.iter();
                globs.any(|glob| *glob == module.path || absolute(self.root, glob).as_ref() == Some(&module.path))
            };
            module.exported_macros.contains(name) || (declares(module, name) && is_glob_imported())
        };
        self.modules.iter().find(provides).map(top_level)
    }

    /// Whether a chain of glob imports, such as `use super::*`, brings the root's `name` into `module`.
    fn inherits_from_root(&self, module: &Module, name: &str) -> bool {
        let has_submodule = || self.modules.iter().any(|it| it.path.split_last() == Some((&name.into(), &module.path)));
        let mut ancestors = module.globs.iter().filter_map(|glob| absolute(module, glob));
        let inherits = ancestors.any(|path| {
            let is_above = |it: &&Module| it.path == path && path.len() < module.path.len();
            path.is_empty() || self.modules.iter().find(is_above).is_some_and(|it| self.inherits_from_root(it, name))
        });
        inherits && !declares(module, name) && !has_submodule()
    }
}

fn declares(module: &Module, name: &str) -> bool {
    module.items.contains(name) || module.aliases.contains_key(name)
}
