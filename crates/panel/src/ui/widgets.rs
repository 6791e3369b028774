//! Icons, buttons and text boxes that every screen uses.

use super::dom;
use super::state::Panel;
use leptos::html::Textarea;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::port::Request;
use words::t;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Back,
    Braces,
    Check,
    Clip,
    Clock,
    Download,
    File,
    Gear,
    Microphone,
    Pencil,
    Star,
    Chevron,
    Compass,
    Copy,
    Cross,
    Dash,
    Down,
    Info,
    List,
    Pause,
    Plus,
    Question,
    Send,
    Shield,
    Spinner,
    Stop,
    Trash,
    Warning,
}

impl Icon {
    /// Strokes on a grid of 20 by 20.
    fn path(self) -> &'static str {
        match self {
            Self::Back => "M16 10H4m5-5-5 5 5 5",
            Self::Check => "m4.5 10.5 3.5 3.5 7.5-8",
            Self::Chevron => "m8 5.5 4.5 4.5L8 14.5",
            Self::Compass => "M10 2.5a7.5 7.5 0 1 0 .01 0ZM13 7l-1.6 4.4L7 13l1.6-4.4Z",
            Self::Copy => {
                "M8.5 7h7a1.5 1.5 0 0 1 1.5 1.5v7a1.5 1.5 0 0 1-1.5 1.5h-7A1.5 1.5 0 0 1 7 15.5v-7A1.5 1.5 0 0 1 8.5 7ZM3 12.5V5a2 2 0 0 1 2-2h7.5"
            }
            Self::Braces => {
                "M7.5 3.5Q5.5 3.5 5.5 5.5V8q0 2-2 2 2 0 2 2v2.5q0 2 2 2m5-13q2 0 2 2V8q0 2 2 2-2 0-2 2v2.5q0 2-2 2"
            }
            Self::Clip => {
                "m16 9.5-6 6a3.9 3.9 0 0 1-5.5-5.5l6.2-6.2a2.6 2.6 0 0 1 3.7 3.7l-6.1 6.1a1.3 1.3 0 0 1-1.9-1.9L12 6.2"
            }
            Self::Clock => "M10 2.5a7.5 7.5 0 1 0 .01 0ZM10 6v4.3l2.7 1.7",
            Self::Download => "M10 3v9.5m-4-4 4 4 4-4M4 16.5h12",
            Self::File => "M11.5 2.5H5v15h10V6ZM11 3v3.5h3.5",
            Self::Gear => {
                "M10 7.8a2.2 2.2 0 1 0 .01 0ZM8.2 4.7 8.5 2.4 11.5 2.4 11.8 4.7 13.7 5.8 15.8 4.9 17.3 7.5 15.5 8.9 15.5 11.1 17.3 12.5 15.8 15.1 13.7 14.2 11.8 15.3 11.5 17.6 8.5 17.6 8.2 15.3 6.3 14.2 4.2 15.1 2.7 12.5 4.5 11.1 4.5 8.9 2.7 7.5 4.2 4.9 6.3 5.8Z"
            }
            Self::Microphone => "M7.5 5a2.5 2.5 0 0 1 5 0v4.5a2.5 2.5 0 0 1-5 0ZM4.5 9.5a5.5 5.5 0 0 0 11 0M10 15v2.5",
            Self::Pencil => "m3.5 16.5.8-3.6L13.7 3.5l2.8 2.8-9.4 9.4ZM12 5.3 14.7 8",
            Self::Star => "m10 2.8 2.2 4.7 5.1.7-3.7 3.5.9 5.1-4.5-2.5-4.5 2.5.9-5.1-3.7-3.5 5.1-.7Z",
            Self::Cross => "m5.5 5.5 9 9m0-9-9 9",
            Self::Dash => "M5.5 10h9",
            Self::Down => "M10 4v12m-5-5 5 5 5-5",
            Self::Info => "M10 2.5a7.5 7.5 0 1 0 .01 0ZM10 9.5v4m0-7v.01",
            Self::List => "M8 5h9M8 10h9M8 15h9M3.5 5H4m-.5 5H4m-.5 5H4",
            Self::Pause => "M7 4.5v11m6-11v11",
            Self::Plus => "M10 4v12M4 10h12",
            Self::Question => "M10 2.5a7.5 7.5 0 1 0 .01 0ZM7.9 8A2.1 2.1 0 1 1 11 9.8q-1 .5-1 1.5M10 14v.01",
            Self::Send => "M10 16V4M5 9l5-5 5 5",
            Self::Shield => "m10 2.5 6 2.2V10q0 5-6 7.5Q4 15 4 10V4.7Z",

            Self::Spinner => "M10 3.5A6.5 6.5 0 1 1 3.5 10",
            Self::Stop => "M6 6h8v8H6Z",
            Self::Trash => "M3.5 5.5h13M8 3h4M5.3 5.5 6 17h8l.7-11.5M8.5 9v4.5m3-4.5v4.5",
            Self::Warning => "M10 3 2.5 16.5h15ZM10 8.5V11.5m0 2.5v.01",
        }
    }
}

pub fn icon(icon: Icon) -> AnyView {
    let class = match icon {
        Icon::Spinner => "icon spinner",
        Icon::Chevron => "icon chevron",
        _ => "icon",
    };
    view! { <svg class=class viewBox="0 0 20 20" aria-hidden="true"><path d=icon.path() /></svg> }.into_any()
}

pub fn button(class: &'static str, label: String, press: impl Fn() + 'static) -> AnyView {
    view! { <button type="button" class=class on:click=move |_| press()>{label}</button> }.into_any()
}

/// A button for an answer that cannot be taken back. It ignores the second click of a double click, as it may have
/// appeared under the pointer after the first.
pub fn guarded_button(class: &'static str, label: String, press: impl Fn() + 'static) -> AnyView {
    let click = move |event| {
        if dom::is_first_click(&event) {
            press();
        }
    };
    view! { <button type="button" class=class on:click=click>{label}</button> }.into_any()
}

/// Asks before something is deleted, and tells `answer` whether to.
pub fn confirm_delete(question: String, answer: Callback<bool>) -> AnyView {
    view! {
        <div class="sure" role="group" aria-label=question.clone()>
            <p>{question.clone()}</p>
            <div class="actions">
                {button("button keep", t!("history-keep"), move || answer.run(false))}
                {guarded_button("button danger delete", t!("history-delete-now"), move || answer.run(true))}
            </div>
        </div>
    }
    .into_any()
}

/// A button that is replaced by a confirmation when pressed. Either answer moves the focus to the selector `then`.
pub fn delete_button(label: String, question: String, then: &'static str, delete: Callback<()>) -> AnyView {
    let is_asking = RwSignal::new(false);
    let answer = Callback::new(move |is_sure: bool| {
        dom::focus(then);
        is_asking.set(false);
        if is_sure {
            delete.run(());
        }
    });
    let draw = move || match is_asking.get() {
        false => button("button danger", label.clone(), move || {
            is_asking.set(true);
            dom::after_render(|| dom::focus(".sure .keep"));
        }),
        true => confirm_delete(question.clone(), answer),
    };
    draw.into_any()
}

pub fn icon_button(class: &'static str, shape: Icon, label: String, press: impl Fn() + 'static) -> AnyView {
    let class = format!("icon-button {class}");
    view! {
        <button type="button" class=class aria-label=label.clone() title=label on:click=move |_| press()>
            {icon(shape)}
        </button>
    }
    .into_any()
}

pub fn toggle_button(shape: Icon, label: String, is_on: Signal<bool>, press: impl Fn() + 'static) -> AnyView {
    view! {
        <button type="button" class="icon-button" aria-label=label.clone() title=label
            aria-pressed=move || is_on.get().to_string() on:click=move |_| press()>
            {icon(shape)}
        </button>
    }
    .into_any()
}

/// Draws what the background answers, or why it does not.
pub fn await_request<R: Request + 'static>(
    panel: Panel,
    request: R,
    draw: impl Fn(R::Reply) -> AnyView + Send + 'static,
) -> AnyView
where
    R::Reply: Clone + Send + Sync,
{
    await_view(async move { panel.request(request).await.map_err(|error| error.text) }, draw)
}

pub fn await_view<T: Clone + Send + Sync + 'static>(
    work: impl Future<Output = Result<T, String>> + 'static,
    draw: impl Fn(T) -> AnyView + Send + 'static,
) -> AnyView {
    let outcome = ArcRwSignal::new(None);
    let loaded = outcome.clone();
    spawn_local(async move { loaded.set(Some(work.await)) });
    let refused = |text| view! { <p class="refusal">{text}</p> }.into_any();
    (move || outcome.get().map(|outcome| outcome.map_or_else(refused, &draw))).into_any()
}

pub fn copy_button(text: String) -> AnyView {
    // Whether copying worked, from the click until the pointer or the focus leaves.
    let copied = RwSignal::new(None);
    let look = move || match copied.get() {
        None => (Icon::Copy, t!("copy")),
        Some(true) => (Icon::Check, t!("copy-done")),
        Some(false) => (Icon::Warning, t!("copy-failed")),
    };
    let copy = move |_| {
        let text = text.clone();
        spawn_local(async move { _ = copied.try_set(Some(dom::copy(&text).await.is_ok())) });
    };
    view! {
        <button type="button" class="icon-button copy" aria-label=move || look().1 title=move || look().1
            on:click=copy on:blur=move |_| _ = copied.try_set(None) on:mouseleave=move |_| _ = copied.try_set(None)>
            {move || icon(look().0)}
        </button>
    }
    .into_any()
}

/// A text box that grows with its text.
pub struct TextBox {
    pub id: &'static str,
    pub label: Signal<String>,
    pub placeholder: Signal<String>,
    pub text: Signal<String>,
    pub on_input: Callback<String>,
    /// Without this, Enter begins a new line.
    pub on_enter: Option<Callback<()>>,
    /// The id of the highlighted entry in a list of completions.
    pub option: Signal<Option<String>>,
}

impl TextBox {
    pub fn editing(id: &'static str, label: String, text: RwSignal<String>) -> Self {
        let on_input = Callback::new(move |typed| text.set(typed));
        Self {
            id,
            label: label.into(),
            placeholder: Signal::default(),
            text: text.into(),
            on_input,
            on_enter: None,
            option: Signal::default(),
        }
    }

    pub fn draw(self) -> AnyView {
        let Self { id, label, placeholder, text, on_input, on_enter, option } = self;
        let element = NodeRef::<Textarea>::new();
        dom::bind_value(move || element.get(), move || text.get());
        let on_enter = on_enter.map(|submit| dom::on_enter(move || submit.run(())));
        // An unseen copy of the text gives the box its height.
        view! {
            <div class="text-box" data-text=text>
                <textarea id=id node_ref=element rows="1" dir="auto" aria-label=label placeholder=placeholder aria-activedescendant=option
                    on:input=move |event| on_input.run(event_target_value(&event))
                    on:keydown=move |event| _ = on_enter.as_ref().map(|handle| handle(event))></textarea>
            </div>
        }
        .into_any()
    }
}

/// A message set off from the text around it. `tone` is empty, or a class: `warning`, `error` or `success`.
pub fn callout(tone: &'static str, shape: Icon, content: impl IntoView + 'static) -> AnyView {
    view! { <div class=format!("callout {tone}")>{icon(shape)}<div>{content}</div></div> }.into_any()
}

/// A summary that opens onto `content`, which is drawn only while it is open.
pub fn disclosure(class: &'static str, summary: AnyView, content: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    let open = RwSignal::new(false);
    let toggled =
        move |event: web_sys::Event| _ = open.try_set(event_target::<web_sys::HtmlDetailsElement>(&event).open());
    view! {
        <details class=class on:toggle=toggled>
            <summary>{summary}{icon(Icon::Chevron)}</summary>
            <div class="folded">{move || open.get().then(&content)}</div>
        </details>
    }
    .into_any()
}
