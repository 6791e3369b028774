//! The web site in `web/`.

use crate::panel::inspection;
use runner::locate::workspace;
use tests::prelude::*;

async fn its_pages_are_whole_accessible_and_fit_a_phone(t: &mut Test) -> Result<()> {
    t.site.mount("/", workspace().join("web"));
    for page in ["index", "privacy"] {
        let tab = t.open(&t.site.url(&format!("/{page}.html"))).await?;
        for (width, scheme) in [(320, "dark"), (1200, "light")] {
            let screen = json!({ "width": width, "height": 2600, "deviceScaleFactor": 1, "mobile": false });
            tab.cdp("Emulation.setDeviceMetricsOverride", screen).await?;
            tab.cdp(
                "Emulation.setEmulatedMedia",
                json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] }),
            )
            .await?;
            tab.eval("await Promise.all([...document.images].map(it => (it.loading = 'eager', it.decode())))").await?;
            assert_eq!(tab.eval("return document.documentElement.scrollWidth <= innerWidth").await?, true, "{page}");
            tab.eval(&inspection::axe()?).await?;
            assert_eq!(tab.eval(inspection::VIOLATIONS).await?, json!([]), "{page} at {width} px");
            t.save_screenshot(&format!("site-{page}-{width}"), &tab.screenshot().await?)?;
        }
        let links = "return [...document.querySelectorAll('[href], [src]')].map(it => it.href ?? it.src)";
        for link in serde_json::from_value::<Vec<String>>(tab.eval(links).await?)? {
            let path =
                link.strip_prefix(&t.site.url("/")).expect("nothing is from another site").split('#').next().unwrap();
            // A release puts its packages beside the site.
            let is_package = Browser::ALL.iter().any(|browser| path == format!("download/outrigger-{browser}.zip"));
            assert!(is_package || workspace().join("web").join(path).is_file(), "{link}");
        }
    }
    Ok(())
}

in_chrome!(its_pages_are_whole_accessible_and_fit_a_phone);
