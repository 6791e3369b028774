//! Draws Markdown. Text only ever becomes text nodes, never markup.

use super::conversation::StreamedMarkdown;
use super::widgets::copy_button;
use crate::markdown::{Kind, Link, Node, Piece, parse};
use leptos::prelude::*;
use pulldown_cmark::Alignment;

pub fn markdown(source: &str) -> AnyView {
    view! { <div class="markdown" dir="auto">{nodes(parse(source))}</div> }.into_any()
}

pub fn streamed(text: StreamedMarkdown) -> AnyView {
    let settled = move |index: usize| text.settled.with_untracked(|settled| settled.get(index).map(piece));
    view! {
        <div class="markdown" dir="auto">
            <For each=move || 0..text.settled.with(Vec::len) key=|index| *index children=settled />
            {move || text.tail.with(piece)}
        </div>
    }
    .into_any()
}

fn piece(piece: &Piece) -> AnyView {
    view! { <div class="piece" class:continues=piece.continues>{nodes(parse(&piece.source))}</div> }.into_any()
}

fn nodes(nodes: Vec<Node>) -> Vec<AnyView> {
    let draw = |node| match node {
        Node::Text(text) => text.into_any(),
        Node::Element(kind, children) => element(kind, children),
    };
    nodes.into_iter().map(draw).collect()
}

fn element(kind: Kind, children: Vec<Node>) -> AnyView {
    let code = match (&kind, &children[..]) {
        (Kind::CodeBlock, [Node::Text(code)]) => code.trim_end_matches('\n').to_owned(),
        _ => String::new(),
    };
    let inside = nodes(children);
    match kind {
        Kind::Paragraph => view! { <p>{inside}</p> }.into_any(),
        // The page's own title is the only first-level heading.
        Kind::Heading(1 | 2) => view! { <h2>{inside}</h2> }.into_any(),
        Kind::Heading(_) => view! { <h3>{inside}</h3> }.into_any(),
        Kind::Quote => view! { <blockquote>{inside}</blockquote> }.into_any(),
        Kind::CodeBlock => {
            view! { <div class="code"><pre tabindex="0"><code>{inside}</code></pre>{copy_button(code)}</div> }
                .into_any()
        }
        Kind::List { start: Some(start) } => view! { <ol start=start>{inside}</ol> }.into_any(),
        Kind::List { start: None } => view! { <ul>{inside}</ul> }.into_any(),
        Kind::ListItem => view! { <li>{inside}</li> }.into_any(),
        Kind::Table => {
            view! { <div class="table" tabindex="0"><table><tbody>{inside}</tbody></table></div> }.into_any()
        }
        Kind::Row => view! { <tr>{inside}</tr> }.into_any(),
        Kind::Cell { header: true, align } => view! { <th scope="col" class=aligned(align)>{inside}</th> }.into_any(),
        Kind::Cell { header: false, align } => view! { <td class=aligned(align)>{inside}</td> }.into_any(),
        Kind::Emphasis => view! { <em>{inside}</em> }.into_any(),
        Kind::Strong => view! { <strong>{inside}</strong> }.into_any(),
        Kind::Strikethrough => view! { <del>{inside}</del> }.into_any(),
        Kind::Code => view! { <code>{inside}</code> }.into_any(),
        Kind::Link(Link { href, host }) => view! {
            <a href=href.clone() title=href target="_blank" rel="noopener noreferrer">
                <bdi>{inside}</bdi>
                {host.map(|host| view! { <span class="host">{format!(" ({host})")}</span> })}
            </a>
        }
        .into_any(),
        Kind::Break => view! { <br /> }.into_any(),
        Kind::Rule => view! { <hr /> }.into_any(),
        Kind::Plain => inside.into_any(),
    }
}

fn aligned(align: Alignment) -> Option<&'static str> {
    match align {
        Alignment::None | Alignment::Left => None,
        Alignment::Center => Some("center"),
        Alignment::Right => Some("right"),
    }
}
