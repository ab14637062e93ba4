mod deal;
mod meetings;
mod properties;
mod rules;
mod table;
mod wandering;
mod winning;
