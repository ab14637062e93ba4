//! The Hub and skill bundles, through the real `ccl`. Needs `python3` and `docker-registry`.

mod bundles;
mod grants;
mod journeys;
mod kills;
mod people;
mod play_skill;
mod refusals;
mod registries;
mod servers;
mod words;
