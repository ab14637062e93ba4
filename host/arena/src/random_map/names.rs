//! The rooms and tasks that a random map is drawn from. Every name is used once.

#[derive(Clone, Copy)]
pub(super) struct RoomNames {
    pub id: &'static str,
    pub tasks: [&'static str; 2],
    pub sabotage: &'static str,
}

/// Where the players may start.
pub(super) const START_ROOMS: [RoomNames; 4] = [
    room("mess_hall", ["wash_dishes", "cook_algae"], "spoil_rations"),
    room("cafeteria", ["stack_trays", "brew_tea"], "salt_the_soup"),
    room("lounge", ["dust_shelves", "wind_clock"], "flood_carpet"),
    room("atrium", ["polish_floor", "clean_fountain"], "crack_skylight"),
];

pub(super) const ROOMS: [RoomNames; 20] = [
    room("bridge", ["chart_course", "steady_the_helm"], "scramble_charts"),
    room("sonar", ["tune_sonar", "log_echoes"], "jam_sonar"),
    room("lab", ["test_water", "sort_samples"], "swap_labels"),
    room("greenhouse", ["trim_kelp", "feed_plankton"], "poison_kelp"),
    room("reactor", ["check_fuel_rods", "flush_coolant"], "drain_coolant"),
    room("medbay", ["scan_shell", "stock_medicine"], "hide_medicine"),
    room("engine_room", ["oil_engine", "align_propeller"], "cut_fuel_line"),
    room("workshop", ["mend_nets", "solder_wires"], "blunt_tools"),
    room("cargo_hold", ["count_pearls", "lash_crates"], "loosen_cargo"),
    room("airlock", ["scrape_barnacles", "grease_hatch"], "open_sea_valve"),
    room("kitchen", ["boil_kelp", "scrub_pots"], "spill_oil"),
    room("storage", ["sort_spares", "label_barrels"], "topple_barrels"),
    room("navigation", ["plot_currents", "set_compass"], "bend_compass"),
    room("electrical", ["change_fuses", "charge_batteries"], "cross_wires"),
    room("laundry", ["fold_towels", "dry_suits"], "block_drain"),
    room("library", ["shelve_books", "copy_logbook"], "tear_logbook"),
    room("aquarium", ["feed_seahorses", "wipe_glass"], "unplug_filter"),
    room("radio_room", ["send_report", "raise_antenna"], "jam_radio"),
    room("pump_room", ["prime_pump", "read_gauges"], "reverse_pump"),
    room("dormitory", ["make_bunks", "sweep_sand"], "smash_lamps"),
];

pub(super) const EMERGENCIES: [&str; 5] =
    ["stop_meltdown", "restore_oxygen", "seal_leak", "douse_fire", "restart_power"];

const fn room(id: &'static str, tasks: [&'static str; 2], sabotage: &'static str) -> RoomNames {
    RoomNames { id, tasks, sabotage }
}
