//! The skills that come with the extension. Those with tools are off until the user gives them a server.

macro_rules! shipped {
    ($($folder:literal: $($id:literal),+;)+) => {
        &[$($(($id, include_str!(concat!("../shipped/", $folder, "/", $id, ".md")))),+),+]
    };
}

/// Each id with its file.
pub const SHIPPED: &[(&str, &str)] = shipped! {
    "examples": "compare-offers", "fill-long-form", "public-media", "youtube-transcript";
    "sites": "amazon", "banking", "ebay", "github", "gitlab", "gmail", "google-docs", "google-maps", "google-sheets",
        "notion", "outlook", "youtube";
};
