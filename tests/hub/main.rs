//! The Hub and skill bundles, through the real `ccl`. Needs `python3`, `docker-registry`, `openssl` and `squid`.

mod bundles;
mod grants;
mod journeys;
mod kills;
mod people;
mod play_skill;
#[cfg(unix)]
mod private;
mod refusals;
mod registries;
mod servers;
mod words;
