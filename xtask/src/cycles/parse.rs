//! Reads a crate's source, and lists the names that each module defines and the paths that it uses.

use anyhow::{Context, Result};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use syn::visit::{self, Visit};
use syn::{Expr, ExprLit, Item, ItemMod, Lit, Meta, UseTree, Visibility};

/// The segments of a path as it is written, such as `["super", "build", "walk"]`.
pub type RustPath = Vec<String>;

#[derive(Default)]
pub struct Module {
    /// From the crate root, whose own path is empty.
    pub path: RustPath,
    pub file: PathBuf,
    /// The names of its items, submodules apart.
    pub items: BTreeSet<String>,
    /// Its `#[macro_export]` macros, whose paths begin at the crate root.
    pub exported_macros: BTreeSet<String>,
    /// The names that its `use` items bring in, and what each stands for.
    pub aliases: BTreeMap<String, RustPath>,
    /// The `PATH` of each `use PATH::*`.
    pub globs: Vec<RustPath>,
    /// The paths in its code and its `use` items, except what the crate root re-exports.
    pub uses: Vec<RustPath>,
}

/// All modules of the crate whose root is the file `root`. Each comes before its submodules.
pub fn modules(root: &Path) -> Result<Vec<Module>> {
    let mut modules = Vec::new();
    let dir = root.parent().context("a crate root has no folder")?;
    add_module(&mut modules, Module { file: root.into(), ..Module::default() }, &parse_file(root)?, dir)?;
    Ok(modules)
}

fn parse_file(file: &Path) -> Result<Vec<Item>> {
    let parse = || anyhow::Ok(syn::parse_file(&fs::read_to_string(file)?)?.items);
    parse().with_context(|| format!("cannot read {}", file.display()))
}

/// `dir` is the folder that holds the files of the module's submodules.
fn add_module(modules: &mut Vec<Module>, mut module: Module, items: &[Item], dir: &Path) -> Result<()> {
    let mut submodules = Vec::new();
    for item in items {
        match item {
            Item::Mod(submodule) => submodules.push(submodule),
            _ => {
                module.items.extend(item_name(item).map(ToString::to_string));
                module.visit_item(item);
            }
        }
    }
    let (parent_path, parent_file) = (module.path.clone(), module.file.clone());
    modules.push(module);
    for submodule in submodules {
        let name = submodule.ident.to_string();
        let (path, mut own_dir) = ([&parent_path[..], std::slice::from_ref(&name)].concat(), dir.join(&name));
        if let Some((_, items)) = &submodule.content {
            add_module(modules, Module { path, file: parent_file.clone(), ..Module::default() }, items, &own_dir)?;
            continue;
        }
        let file = match path_attribute(submodule) {
            Some(relative) => {
                let file = parent_file.with_file_name(relative);
                own_dir = file.with_file_name("");
                file
            }
            None if own_dir.join("mod.rs").is_file() => own_dir.join("mod.rs"),
            None => own_dir.with_extension("rs"),
        };
        let items = parse_file(&file)?;
        add_module(modules, Module { path, file, ..Module::default() }, &items, &own_dir)?;
    }
    Ok(())
}

fn path_attribute(module: &ItemMod) -> Option<String> {
    let attribute = module.attrs.iter().find(|attribute| attribute.path().is_ident("path"))?;
    let Meta::NameValue(pair) = &attribute.meta else { return None };
    if let Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) = &pair.value { Some(path.value()) } else { None }
}

fn item_name(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Macro(item) => item.ident.as_ref(),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        Item::Union(item) => Some(&item.ident),
        _ => None,
    }
}

impl<'ast> Visit<'ast> for Module {
    fn visit_item_use(&mut self, item: &'ast syn::ItemUse) {
        let is_root_reexport = self.path.is_empty() && !matches!(item.vis, Visibility::Inherited);
        let paths = self.add_use_tree(Vec::new(), &item.tree);
        if !is_root_reexport {
            self.uses.extend(paths);
        }
    }

    fn visit_item_macro(&mut self, item: &'ast syn::ItemMacro) {
        if item.attrs.iter().any(|attribute| attribute.path().is_ident("macro_export")) {
            self.exported_macros.extend(item.ident.as_ref().map(ToString::to_string));
        }
        visit::visit_item_macro(self, item);
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        if path.leading_colon.is_none() {
            self.uses.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    /// `pub(in crate::name)` imports nothing.
    fn visit_visibility(&mut self, _: &'ast Visibility) {}

    /// The arguments of macros and attributes, which syn leaves unparsed.
    fn visit_token_stream(&mut self, tokens: &'ast TokenStream) {
        self.add_tokens(&[], tokens.clone());
    }

    /// Attributes such as `#[serde(with = "crate::name")]` hold paths in strings.
    fn visit_meta_list(&mut self, list: &'ast syn::MetaList) {
        for token in list.tokens.clone() {
            if let Ok(path) = syn::parse2::<syn::LitStr>(token.into()).and_then(|text| text.parse::<syn::Path>())
                && path.segments.len() > 1
            {
                self.visit_path(&path);
            }
        }
        visit::visit_meta_list(self, list);
    }
}

impl Module {
    /// Records the tree's aliases and globs, and returns its paths.
    fn add_use_tree(&mut self, mut prefix: RustPath, tree: &UseTree) -> Vec<RustPath> {
        let (name, alias) = match tree {
            UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                return self.add_use_tree(prefix, &path.tree);
            }
            UseTree::Group(group) => {
                return group.items.iter().flat_map(|tree| self.add_use_tree(prefix.clone(), tree)).collect();
            }
            UseTree::Glob(_) => {
                self.globs.push(prefix.clone());
                return vec![prefix];
            }
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        if name != "self" {
            prefix.push(name.to_string());
        }
        self.aliases.extend(alias.or_else(|| prefix.last().cloned()).map(|alias| (alias, prefix.clone())));
        vec![prefix]
    }

    /// Records whatever looks like a path. `prefix` is the `a::b` of `a::b::{tokens}`.
    fn add_tokens(&mut self, prefix: &[String], tokens: TokenStream) {
        let is_punct = |token: &TokenTree, wanted| matches!(token, TokenTree::Punct(it) if it.as_char() == wanted);
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut path = RustPath::new();
        for (index, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..index], &tokens[index + 1..]);
            let follows_colons = matches!(before, [.., a, b] if is_punct(a, ':') && is_punct(b, ':'));
            match token {
                TokenTree::Ident(name) => {
                    // Fields and methods follow one dot, and the end of a range follows two.
                    if matches!(before, [.., a, b] if !is_punct(a, '.') && is_punct(b, '.')) {
                        continue;
                    }
                    if !follows_colons {
                        path = prefix.to_vec();
                    }
                    path.push(name.to_string());
                    let continues =
                        matches!(after, [a, b, TokenTree::Ident(_), ..] if is_punct(a, ':') && is_punct(b, ':'));
                    if !continues {
                        self.uses.push(path.clone());
                    }
                }
                TokenTree::Group(group) if follows_colons && group.delimiter() == Delimiter::Brace => {
                    self.add_tokens(&path, group.stream());
                }
                TokenTree::Group(group) => self.add_tokens(&[], group.stream()),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
    }
}
