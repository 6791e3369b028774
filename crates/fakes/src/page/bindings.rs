//! The calls through which `window.js` reaches the document and the browser.

use super::effect::{DefaultAction, Effect, Outbox};
use crate::dom::forms::PageRequest;
use crate::dom::{Document, fields, tree};
use dom_query::NodeRef;
use host::DialogKind;
use protocol::ids::NodeId;
use serde::Deserialize;
use serde_json::{Value, json};

/// `window.js` names these in strings.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Call {
    Read(Query),
    Edit(Edit),
    Ask(Request),
}

#[derive(Deserialize)]
enum Query {
    Root,
    Url,
    Viewport,
    Focused,
    Select(NodeId, String),
    Matches(NodeId, String),
    Parent(NodeId),
    Children(NodeId),
    Tag(NodeId),
    Attribute(NodeId, String),
    Text(NodeId),
    InnerText(NodeId),
    Html(NodeId),
    Value(NodeId),
    Checked(NodeId),
    Form(NodeId),
    CreateElement(String),
    CreateText(String),
}

#[derive(Deserialize)]
enum Edit {
    /// `None` removes it.
    SetAttribute(NodeId, String, Option<String>),
    SetText(NodeId, String),
    /// At a position as `insertAdjacentHTML` names it.
    InsertHtml(NodeId, String, String),
    /// The parent, then the child.
    Append(NodeId, NodeId),
    Remove(NodeId),
    SetValue(NodeId, String),
    SetChecked(NodeId, bool),
    Focus(NodeId),
}

/// For the browser.
#[derive(Deserialize)]
enum Request {
    Click(NodeId),
    Submit(NodeId),
    /// The address, then the target.
    Navigate(String, String),
    PushState(String),
    Fetch {
        id: u32,
        method: String,
        url: String,
        headers: Vec<(String, String)>,
        body: String,
    },
    Timer(u32, u64),
    Dialog {
        kind: String,
        message: String,
        default: String,
    },
}

/// Takes a [`Call`] as JSON, and gives `{"Ok": value}` or `{"Err": reason}`.
pub fn answer(document: &Document, outbox: &Outbox, call: &str) -> String {
    let outcome = match serde_json::from_str(call) {
        Ok(Call::Read(query)) => read(document, query),
        Ok(Call::Edit(change)) => edit(document, change).map(|()| Value::Null),
        Ok(Call::Ask(request)) => ask(document, outbox, request).map(|()| Value::Null),
        Err(error) => Err(format!("{call}: {error}")),
    };
    json!(outcome).to_string()
}

fn find(document: &Document, id: NodeId) -> Result<NodeRef<'_>, String> {
    document.node(id).ok_or_else(|| format!("there is no node {id}"))
}

fn read(document: &Document, query: Query) -> Result<Value, String> {
    let (node, id_of) = (|id| find(document, id), |node| document.id_of(node));
    Ok(match query {
        Query::Root => json!(id_of(document.root())),
        Query::Url => json!(document.url.borrow().as_str()),
        Query::Viewport => json!(document.viewport()),
        Query::Focused => json!(id_of(document.focused())),
        Query::Select(root, selector) => {
            let found = tree::try_select(node(root)?, &selector).ok_or_else(|| format!("{selector} is no selector"))?;
            json!(found.into_iter().map(id_of).collect::<Vec<_>>())
        }
        Query::Matches(id, selector) => json!(node(id)?.is(&selector)),
        Query::Parent(id) => json!(node(id)?.parent().map(id_of)),
        Query::Children(id) => json!(node(id)?.children().into_iter().map(id_of).collect::<Vec<_>>()),
        Query::Tag(id) => json!(tree::tag(node(id)?)),
        Query::Attribute(id, name) => json!(node(id)?.attr(&name).as_deref()),
        Query::Text(id) => json!(&*node(id)?.text()),
        Query::InnerText(id) => json!(tree::inner_text(node(id)?)),
        Query::Html(id) => json!(&*node(id)?.inner_html()),
        Query::Value(id) => json!(fields::value(document, node(id)?)),
        Query::Checked(id) => json!(fields::is_checked(document, node(id)?)),
        Query::Form(id) => json!(tree::form_of(node(id)?).map(id_of)),
        Query::CreateElement(tag) => json!(id_of(document.root().tree.new_element(&tag))),
        Query::CreateText(text) => json!(id_of(document.root().tree.new_text(text))),
    })
}

fn edit(document: &Document, edit: Edit) -> Result<(), String> {
    let node = |id| find(document, id);
    match edit {
        Edit::SetAttribute(id, name, Some(value)) => node(id)?.set_attr(&name, &value),
        Edit::SetAttribute(id, name, None) => node(id)?.remove_attr(&name),
        Edit::SetText(id, text) => node(id)?.set_text(text),
        Edit::InsertHtml(id, position, html) => match position.as_str() {
            "beforebegin" => node(id)?.before_html(html),
            "afterbegin" => node(id)?.prepend_html(html),
            "beforeend" => node(id)?.append_html(html),
            "afterend" => node(id)?.after_html(html),
            other => return Err(format!("{other} is no position")),
        },
        Edit::Append(parent, child) => node(parent)?.append_child(&node(child)?),
        Edit::Remove(id) => node(id)?.remove_from_parent(),
        Edit::SetValue(id, value) => fields::set_value(document, node(id)?, &value),
        Edit::SetChecked(id, checked) => fields::set_checked(document, node(id)?, checked),
        Edit::Focus(id) => document.set_focus(Some(node(id)?)),
    }
    document.mark_changed();
    Ok(())
}

fn ask(document: &Document, outbox: &Outbox, request: Request) -> Result<(), String> {
    let resolve = |address: &str| document.resolve(address).ok_or_else(|| format!("{address} is no address"));
    match request {
        Request::Click(id) => outbox.push_default_action(id, DefaultAction::Click),
        Request::Submit(id) => outbox.push_default_action(id, DefaultAction::Submit),
        Request::Navigate(url, target) => {
            outbox.push(Effect::Navigate { request: PageRequest::get(resolve(&url)?), target });
        }
        Request::PushState(url) => {
            let url = resolve(&url)?;
            document.url.replace(url.clone());
            outbox.push(Effect::PushState(url));
        }
        Request::Fetch { id, method, url, headers, body } => {
            let request = PageRequest { method, url: resolve(&url)?, headers, body: body.into() };
            outbox.push(Effect::Fetch { id, request });
        }
        Request::Timer(id, ms) => outbox.push(Effect::Timer { id, ms }),
        Request::Dialog { kind, message, default } => {
            let kind = match kind.as_str() {
                "confirm" => DialogKind::Confirm,
                "prompt" => DialogKind::Prompt,
                _ => DialogKind::Alert,
            };
            outbox.push(Effect::Dialog { kind, message, default });
        }
    }
    Ok(())
}
