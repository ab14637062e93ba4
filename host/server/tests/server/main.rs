//! The server and the client, over real sockets on loopback.

#![allow(clippy::unwrap_used, reason = "the tests' own helpers fail as the tests do")]

mod damage;
mod guards;
mod kill;
mod lobby;
mod published;
mod relay;
mod restart;
mod resume;
mod spectate;
mod storage;
mod support {
    pub mod arena;
    pub mod bots;
    pub mod player;
    pub mod raw;
}
