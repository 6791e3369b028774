//! Holds requests in Firefox.

use super::super::downloads;
use super::super::session::Session;
use host::Screening;
use webext::outgoing::Ruling;
use webext::requests::Request;
use webext::traffic::Header;

pub fn rule(session: &Session, request: Request, headers: Vec<Header>) -> Ruling {
    if downloads::is_cache_read(session, &request) {
        return Ruling::Send;
    }
    let headers = headers.into_iter().map(|Header { name, value }| (name, value)).collect();
    match super::describe(session, &request, headers).map(|request| super::screen(session, request)) {
        None | Some(Screening::Send) => Ruling::Send,
        Some(Screening::Refuse) => Ruling::Cancel,
        Some(Screening::Wait(is_sent)) => Ruling::Later(is_sent),
    }
}
