//! The tools that save what is at an address, or what a page shows.

use crate::declaration::{NoArgs, Spec, Tool};
use crate::error::ToolError;
use crate::output::ToolOutput;
use crate::recording::{Recording, StepKind};
use crate::target::CallTarget;
use host::{PageError, quote};
use page::Ref;
use page::act::Locator;
use protocol::cards::Effect;
use protocol::file_name::safe_file_name;
use protocol::ids::FrameId;
use protocol::model::Tier;
use protocol::resources::{ListMedia, Media, MediaItem};
use schemars::JsonSchema;
use serde::Deserialize;
use transfers::{CookiePolicy, FetchPlan, Fetcher, TransferError, UrlAuthor, download, files, hls, renditions};
use url::Url;

const MAX_FILES: usize = 50;
/// How far back among a page's playlists the video's own is looked for.
const MAX_PLAYLISTS: usize = 6;

const fn saving(name: &'static str, description: &'static str) -> Spec {
    Spec { name, description, in_ask: false, tier: Tier::Mid, effects: &[Effect::Fetch, Effect::Read] }
}

/// One that fails does not keep the others from being saved, and makes the call a failure.
fn report(outcomes: Vec<(&Url, Result<String, TransferError>)>) -> Result<ToolOutput, ToolError> {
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
    const RECORDING: Recording = Recording::step(StepKind::Other);
    type Args = UrlsArgs;
    type Context<'a> = &'a mut Fetcher;

    async fn resolve(fetcher: Self::Context<'_>, args: &UrlsArgs) -> Result<CallTarget, ToolError> {
        if !(1..=MAX_FILES).contains(&args.urls.len()) {
            return Err(ToolError::Failed(format!("Give from 1 to {MAX_FILES} addresses.")));
        }
        let mut plans: Vec<FetchPlan> = Vec::new();
        for written in &args.urls {
            let plan = match Url::parse(written.trim()).ok().filter(|url| matches!(url.scheme(), "blob" | "data")) {
                Some(url) => FetchPlan::new(UrlAuthor::Page, fetcher, url),
                None => FetchPlan::for_argument(fetcher, written, CookiePolicy::AllowedSites).await?,
            };
            plans.extend((!plans.contains(&plan)).then_some(plan));
        }
        Ok(CallTarget::fetching(&fetcher.page, plans))
    }

    async fn run(fetcher: Self::Context<'_>, _: UrlsArgs, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let mut outcomes = Vec::new();
        for plan in &target.plans {
            outcomes
                .push((&plan.url, async { files::save_fetched(fetcher, download(fetcher, plan).await?).await }.await));
        }
        report(outcomes)
    }
}

/// How to fetch one picture, video or file.
struct MediaSource {
    /// One, or the playlists among which a streamed video's is.
    plans: Vec<FetchPlan>,
    name: String,
    seconds: Option<u32>,
}

fn is_playlist(url: &Url) -> bool {
    url.as_str().contains(".m3u8")
}

fn media_sources(fetcher: &Fetcher, media: &Media) -> Result<Vec<MediaSource>, ToolError> {
    if media.items.iter().any(|medium| medium.protected) {
        return Err(ToolError::Failed(hls::PROTECTED.into()));
    }
    let plan = |url: Url| FetchPlan::new(UrlAuthor::of_link(fetcher, &url), fetcher, url);
    let ways = |medium: &MediaItem| {
        let url = renditions::largest(medium, &media.base);
        let is_streamed =
            medium.is_video && url.as_ref().is_none_or(|url| url.scheme() == "blob") && !media.playlists.is_empty();
        let playlists = media.playlists.iter().rev().take(MAX_PLAYLISTS).filter_map(|address| address.parse().ok());
        let urls: Vec<_> = if is_streamed { playlists.collect() } else { url.into_iter().collect() };
        MediaSource { plans: urls.into_iter().map(plan).collect(), name: medium.name.clone(), seconds: medium.seconds }
    };
    let mut all: Vec<_> = media.items.iter().map(ways).filter(|it| !it.plans.is_empty()).collect();
    all.dedup_by(|a, b| a.plans == b.plans);
    if all.is_empty() { Err(ToolError::Failed("There is no picture, video or file there.".into())) } else { Ok(all) }
}

/// What `place` shows. It is `None` until its site may be read.
async fn list_media(fetcher: &Fetcher, place: &CallTarget) -> Result<Option<Vec<MediaSource>>, ToolError> {
    if !place.origins.iter().all(|origin| fetcher.page.is_readable(origin)) {
        return Ok(None);
    }
    let browser = fetcher.page.browser();
    let media = match &place.element {
        Some(element) => browser.ask_at(&element.address, ListMedia(Some(element.address.node))).await?,
        None => browser.ask(fetcher.page.tab(), FrameId::TOP, ListMedia(None)).await?,
    };
    place.origins.iter().for_each(|origin| fetcher.page.add_source(origin.clone()));
    media_sources(fetcher, &media).map(Some)
}

async fn media_target(fetcher: &Fetcher, place: CallTarget) -> Result<CallTarget, ToolError> {
    Ok(match list_media(fetcher, &place).await? {
        Some(all) => {
            let mut target = CallTarget::fetching(&fetcher.page, all.into_iter().flat_map(|it| it.plans).collect());
            // A playlist's segments are links, often to another site.
            if target.origins.is_empty() && target.plans.iter().any(|plan| is_playlist(&plan.url)) {
                (target.origins, target.effects) = (place.origins, Some(vec![Effect::Fetch]));
            }
            CallTarget { element: place.element, ..target }
        }
        None => CallTarget { effects: Some(vec![Effect::Read]), ..place },
    })
}

/// Fails if the page now offers other addresses than those that the gate `judged`.
async fn save_media(fetcher: &Fetcher, place: CallTarget, judged: &[FetchPlan]) -> Result<ToolOutput, ToolError> {
    let all = list_media(fetcher, &place).await?.unwrap_or_default();
    if all.is_empty() || !all.iter().flat_map(|it| &it.plans).all(|plan| judged.contains(plan)) {
        return Err(PageError::Stale.into());
    }
    let mut outcomes = Vec::new();
    for MediaSource { plans, name, seconds } in &all {
        let Some(first) = plans.first() else { continue };
        let fetched = match is_playlist(&first.url) {
            true => hls::join(fetcher, plans, *seconds).await,
            false => download(fetcher, first).await.and_then(|fetched| Ok(vec![fetched.reject_sign_in_page(name)?])),
        };
        for mut fetched in fetched.map_err(|error| outcomes.push((&first.url, Err(error)))).unwrap_or_default() {
            if !name.is_empty() {
                let extension = fetched.name.rsplit_once('.').map(|(_, own)| own).filter(|_| !name.contains('.'));
                fetched.name = safe_file_name(name, extension);
            }
            outcomes.push((&first.url, files::save_fetched(fetcher, fetched).await));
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
    async fn place(&self, fetcher: &mut Fetcher) -> Result<CallTarget, ToolError> {
        let by_selector =
            self.selector.clone().filter(|it| !it.trim().is_empty()).map(|it| Locator::Selector(it, None));
        let locator = self.r#ref.clone().map(Locator::RefOrText).or(by_selector);
        let locator = locator.ok_or_else(|| ToolError::Failed("Give ref or selector.".into()))?;
        CallTarget::locate(&mut fetcher.page, &locator).await
    }
}

impl Tool for DownloadResourceFromPage {
    const SPEC: Spec = saving("download_resource_from_page", "Save what a link leads to, or a picture or video.");
    const SAVES: bool = true;
    const RECORDING: Recording = Recording::step(StepKind::Other);
    type Args = ResourceArgs;
    type Context<'a> = &'a mut Fetcher;

    async fn resolve(fetcher: Self::Context<'_>, args: &ResourceArgs) -> Result<CallTarget, ToolError> {
        let place = args.place(fetcher).await?;
        media_target(fetcher, place).await
    }

    async fn run(fetcher: Self::Context<'_>, args: ResourceArgs, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let place = args.place(fetcher).await?;
        save_media(fetcher, place, &target.plans).await
    }
}

pub struct DownloadSocialMedia;

impl Tool for DownloadSocialMedia {
    const SPEC: Spec = saving("download_social_media", "Save the open post's pictures or video.");
    const SAVES: bool = true;
    const RECORDING: Recording = Recording::step(StepKind::Other);
    type Args = NoArgs;
    type Context<'a> = &'a mut Fetcher;

    async fn resolve(fetcher: Self::Context<'_>, _: &NoArgs) -> Result<CallTarget, ToolError> {
        media_target(fetcher, CallTarget::current_tab(&fetcher.page).await?).await
    }

    async fn run(fetcher: Self::Context<'_>, _: NoArgs, target: CallTarget) -> Result<ToolOutput, ToolError> {
        save_media(fetcher, CallTarget::current_tab(&fetcher.page).await?, &target.plans).await
    }
}
