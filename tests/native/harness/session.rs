//! The counterpart of `runner::Session`.

use super::tab::Tab;
use anyhow::Result;
use fakes::FakeExtension;
use protocol::ids::TabId;
use protocol::port::NewConversation;
use runner::{Chat, Connection, Connector, Port};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

pub struct Session {
    /// Its browser, store, clock and notifications.
    pub extension: Rc<FakeExtension>,
    connector: Arc<ChannelConnector>,
}

/// A connector must be `Send`, which the extension is not. So it passes the ends of each new Port to a local task.
struct ChannelConnector(UnboundedSender<(UnboundedReceiver<String>, UnboundedSender<String>)>);

impl Connector for ChannelConnector {
    fn connect(self: Arc<Self>) -> Pin<Box<dyn Future<Output = Result<Connection>> + Send>> {
        Box::pin(async move {
            let ((post, commands), (updates, messages)) = (unbounded_channel(), unbounded_channel());
            self.0.send((commands, updates))?;
            // As in a browser, a message to a Port that has closed is lost.
            Ok(Connection { post: Box::new(move |text| _ = post.send(text.to_owned())), messages })
        })
    }
}

impl Session {
    pub fn new(extension: Rc<FakeExtension>) -> Self {
        let ((connector, mut ports), serving) = (unbounded_channel(), extension.clone());
        tokio::task::spawn_local(async move {
            while let Some((commands, updates)) = ports.recv().await {
                serving.connect(commands, updates);
            }
        });
        Self { extension, connector: Arc::new(ChannelConnector(connector)) }
    }

    pub async fn port(&self) -> Result<Port> {
        Port::open(self.connector.clone()).await
    }

    pub async fn chat(&self, tab: TabId) -> Result<Chat> {
        Chat::watch(self.port().await?, tab).await
    }

    /// Opens `url` in a new, active tab, and waits until it has loaded.
    pub async fn open(&self, url: &str) -> Result<Tab> {
        let tab = self.tab(self.extension.browser.open_tab());
        self.extension.browser.activate(tab.id)?;
        tab.goto(url).await?;
        Ok(tab)
    }

    pub fn tab(&self, id: TabId) -> Tab {
        Tab::new(self.extension.browser.clone(), id)
    }

    pub async fn tabs(&self) -> Result<Vec<Tab>> {
        Ok(self.extension.browser.tabs().iter().map(|tab| self.tab(tab.id)).collect())
    }

    /// Ends the background wherever it is, as Chrome may at any time, and starts another.
    pub async fn kill_worker(&self) -> Result<()> {
        self.extension.stop_worker();
        self.port().await.map(drop)
    }

    /// Stops all runs and closes all tabs.
    pub async fn reset(&self) -> Result<()> {
        let mut port = self.port().await?;
        for tab in self.tabs().await? {
            port.request(NewConversation { tab: tab.id }).await?;
            tab.close().await?;
        }
        Ok(())
    }
}
