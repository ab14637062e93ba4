mod desk;
mod monitor;
mod properties;
mod reading;
