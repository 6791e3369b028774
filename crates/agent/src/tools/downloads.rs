//! The tools that save what is at an address, or what a page shows.

use super::{Aim, Context, Done, NoArgs, Spec, Tool, ToolError};
use crate::act::{Locator, quote};
use crate::files;
use crate::host::{Blob, PageError};
use crate::page::Ref;
use crate::web::{self, Author, Cookies, Fetched, Passage, hls, renditions};
use protocol::file_name::safe_file_name;
use protocol::ids::{FrameId, Origin};
use protocol::journal::Effect;
use protocol::model::Tier;
use protocol::resources::{ListMedia, Media, Medium};
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

const MOST_FILES: usize = 50;
/// How far back among a page's playlists the video's own is looked for.
const MOST_PLAYLISTS: usize = 6;

const fn saving(name: &'static str, description: &'static str) -> Spec {
    Spec { name, description, in_ask: false, tier: Tier::Mid, effects: &[Effect::Fetch, Effect::Read] }
}

pub(super) async fn keep(context: &Context, fetched: Fetched) -> Result<String, ToolError> {
    let from = if fetched.url.origin().is_tuple() { web::origin_of(&fetched.url) } else { Origin::files() };
    let blob = Blob { media_type: fetched.essence(), bytes: fetched.bytes };
    files::save(context, &fetched.name, blob, from).await
}

/// One that fails does not keep the others from being saved, and makes the call a failure.
fn report(outcomes: Vec<(&Url, Result<String, ToolError>)>) -> Result<Done, ToolError> {
    let has_failed = outcomes.iter().any(|(_, outcome)| outcome.is_err());
    let line = |(url, outcome): (&Url, Result<_, _>)| {
        outcome.unwrap_or_else(|error| format!("Not saved: {}. {error}", quote(url.as_str())))
    };
    let text = outcomes.into_iter().map(line).collect::<Vec<_>>().join("\n");
    if has_failed { Err(ToolError::Failed(text)) } else { Ok(text.into()) }
}

pub struct DownloadFiles;

#[derive(Deserialize, JsonSchema)]
pub struct UrlsArgs {
    urls: Vec<String>,
}

impl Tool for DownloadFiles {
    const SPEC: Spec = saving("download_files", "Save files to the user's downloads.");
    const SAVES: bool = true;
    const REPEATABLE: bool = true;
    type Args = UrlsArgs;

    async fn aim(context: &mut Context, args: &UrlsArgs) -> Result<Aim, ToolError> {
        if !(1..=MOST_FILES).contains(&args.urls.len()) {
            return Err(ToolError::Failed(format!("Give from 1 to {MOST_FILES} addresses.")));
        }
        let mut passages: Vec<Passage> = Vec::new();
        for written in &args.urls {
            let passage = match Url::parse(written.trim()).ok().filter(|url| matches!(url.scheme(), "blob" | "data")) {
                Some(url) => Passage::by(Author::Page, context, url),
                None => Passage::asked(context, written, Cookies::AllowedSites).await?,
            };
            passages.extend((!passages.contains(&passage)).then_some(passage));
        }
        Ok(web::aim(context, passages))
    }

    async fn run(context: &mut Context, _: UrlsArgs, aim: Aim) -> Result<Done, ToolError> {
        let mut outcomes = Vec::new();
        for passage in &aim.passages {
            outcomes.push((&passage.url, async { keep(context, web::obtain(context, passage).await?).await }.await));
        }
        report(outcomes)
    }
}

/// The ways to one picture, video or file.
struct Wanted {
    /// One, or the playlists among which a streamed video's is.
    passages: Vec<Passage>,
    name: String,
    seconds: Option<u32>,
}

fn is_playlist(url: &Url) -> bool {
    url.as_str().contains(".m3u8")
}

fn wanted(context: &Context, media: &Media) -> Result<Vec<Wanted>, ToolError> {
    if media.items.iter().any(|medium| medium.protected) {
        return Err(ToolError::Failed(hls::PROTECTED.into()));
    }
    let passage = |url: Url| Passage::by(Author::of_link(context, &url), context, url);
    let ways = |medium: &Medium| {
        let url = renditions::largest(medium, &media.base);
        let is_streamed =
            medium.is_video && url.as_ref().is_none_or(|url| url.scheme() == "blob") && !media.playlists.is_empty();
        let playlists = media.playlists.iter().rev().take(MOST_PLAYLISTS).filter_map(|address| address.parse().ok());
        let urls: Vec<_> = if is_streamed { playlists.collect() } else { url.into_iter().collect() };
        Wanted { passages: urls.into_iter().map(passage).collect(), name: medium.name.clone(), seconds: medium.seconds }
    };
    let mut all: Vec<_> = media.items.iter().map(ways).filter(|it| !it.passages.is_empty()).collect();
    all.dedup_by(|a, b| a.passages == b.passages);
    if all.is_empty() { Err(ToolError::Failed("There is no picture, video or file there.".into())) } else { Ok(all) }
}

/// What `place` shows. It is `None` until its site may be read.
async fn look(context: &Context, place: &Aim) -> Result<Option<Vec<Wanted>>, ToolError> {
    if !place.origins.iter().all(|origin| context.page.is_readable(origin)) {
        return Ok(None);
    }
    let browser = context.page.browser();
    let media = match &place.target {
        Some(target) => browser.ask_at(&target.address, ListMedia(Some(target.address.node))).await?,
        None => browser.ask(context.page.tab(), FrameId::TOP, ListMedia(None)).await?,
    };
    place.origins.iter().for_each(|origin| context.page.add_source(origin.clone()));
    wanted(context, &media).map(Some)
}

async fn aim_at_media(context: &Context, place: Aim) -> Result<Aim, ToolError> {
    Ok(match look(context, &place).await? {
        Some(all) => {
            let mut aim = web::aim(context, all.into_iter().flat_map(|it| it.passages).collect());
            // A playlist's segments are links, often to another site.
            if aim.origins.is_empty() && aim.passages.iter().any(|passage| is_playlist(&passage.url)) {
                (aim.origins, aim.effects) = (place.origins, Some(vec![Effect::Fetch]));
            }
            Aim { target: place.target, ..aim }
        }
        None => Aim { effects: Some(vec![Effect::Read]), ..place },
    })
}

/// Takes only what the gate has seen.
async fn save_media(context: &Context, place: Aim, judged: &[Passage]) -> Result<Done, ToolError> {
    let all = look(context, &place).await?.unwrap_or_default();
    if all.is_empty() || !all.iter().flat_map(|it| &it.passages).all(|passage| judged.contains(passage)) {
        return Err(PageError::Stale.into());
    }
    let mut outcomes = Vec::new();
    for Wanted { passages, name, seconds } in &all {
        let Some(first) = passages.first() else { continue };
        let fetched = match is_playlist(&first.url) {
            true => hls::join(context, passages, *seconds).await,
            false => web::obtain(context, first).await.and_then(|fetched| Ok(vec![fetched.unless_a_page(name)?])),
        };
        for mut fetched in fetched.map_err(|error| outcomes.push((&first.url, Err(error)))).unwrap_or_default() {
            if !name.is_empty() {
                let extension = fetched.name.rsplit_once('.').map(|(_, own)| own).filter(|_| !name.contains('.'));
                fetched.name = safe_file_name(name, extension);
            }
            outcomes.push((&first.url, keep(context, fetched).await));
        }
    }
    report(outcomes)
}

pub struct DownloadResourceFromPage;

#[derive(Deserialize, JsonSchema)]
pub struct ResourceArgs {
    r#ref: Option<Ref>,
    /// For a picture with no number
    selector: Option<String>,
}

impl ResourceArgs {
    async fn place(&self, context: &mut Context) -> Result<Aim, ToolError> {
        let by_selector =
            self.selector.clone().filter(|it| !it.trim().is_empty()).map(|it| Locator::Selector(it, None));
        let locator = self.r#ref.clone().map(Locator::RefOrText).or(by_selector);
        locator.ok_or_else(|| ToolError::Failed("Give ref or selector.".into()))?.aim(&mut context.page).await
    }
}

impl Tool for DownloadResourceFromPage {
    const SPEC: Spec = saving("download_resource_from_page", "Save what a link leads to, or a picture or video.");
    const SAVES: bool = true;
    const REPEATABLE: bool = true;
    type Args = ResourceArgs;

    async fn aim(context: &mut Context, args: &ResourceArgs) -> Result<Aim, ToolError> {
        let place = args.place(context).await?;
        aim_at_media(context, place).await
    }

    async fn run(context: &mut Context, args: ResourceArgs, aim: Aim) -> Result<Done, ToolError> {
        let place = args.place(context).await?;
        save_media(context, place, &aim.passages).await
    }
}

pub struct DownloadSocialMedia;

impl Tool for DownloadSocialMedia {
    const SPEC: Spec = saving("download_social_media", "Save the open post's pictures or video.");
    const SAVES: bool = true;
    const REPEATABLE: bool = true;
    type Args = NoArgs;

    async fn aim(context: &mut Context, _: &NoArgs) -> Result<Aim, ToolError> {
        aim_at_media(context, Aim::current_tab(context).await?).await
    }

    async fn run(context: &mut Context, _: NoArgs, aim: Aim) -> Result<Done, ToolError> {
        save_media(context, Aim::current_tab(context).await?, &aim.passages).await
    }
}
