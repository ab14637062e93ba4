mod deal;
mod meetings;
mod properties;
mod random_maps;
mod rules;
mod table;
mod wandering;
mod winning;
