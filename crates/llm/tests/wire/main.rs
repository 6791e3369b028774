//! The client against scripted servers on loopback, judged by what they received.
#![cfg(test)]

mod failures;
mod probes;
mod requests;
mod server;
