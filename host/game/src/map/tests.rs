use super::*;

fn rectangle(id: &str, [left, top, right, bottom]: [f64; 4]) -> RoomPlan {
    let polygon = vec![[left, top], [right, top], [right, bottom], [left, bottom]];
    RoomPlan { id: id.into(), polygon, tasks: Vec::new() }
}

/// Two rooms joined by a corridor, and a third that nothing leads to.
fn map() -> Map {
    let rooms = vec![
        rectangle(HALLWAY, [100.0, 40.0, 200.0, 80.0]),
        rectangle("west", [0.0, 0.0, 100.0, 300.0]),
        rectangle("east", [200.0, 0.0, 300.0, 300.0]),
        rectangle("vault", [400.0, 0.0, 500.0, 100.0]),
    ];
    Map::new(Plan { rooms }).unwrap()
}

#[test]
fn sight_passes_through_a_doorway_and_not_through_a_wall() {
    assert!(map().has_line_of_sight(Point::new(50.0, 60.0), Point::new(250.0, 60.0)));
    assert!(!map().has_line_of_sight(Point::new(50.0, 200.0), Point::new(250.0, 200.0)));
}

#[test]
fn a_doorway_is_walkable_and_a_wall_is_not() {
    assert!(map().is_walkable(Point::new(100.0, 60.0)));
    assert!(!map().is_walkable(Point::new(100.0, 200.0)));
    assert!(!map().is_walkable(Point::new(150.0, 200.0)));
    assert!(!map().is_walkable(Point::new(f64::NAN, 60.0)));
}

#[test]
fn a_route_bends_at_both_ends_of_the_corridor() {
    let route = map().route(Point::new(50.0, 250.0), Point::new(250.0, 250.0)).unwrap();
    assert_eq!(route.waypoints, [Point::new(88.7, 68.7), Point::new(211.3, 68.7), Point::new(250.0, 250.0)]);
    assert_eq!(route.length.round(), 493.0);
}

#[test]
fn a_sealed_room_has_no_route_and_no_neighbours() {
    let map = map();
    assert_eq!(map.route(Point::new(50.0, 50.0), Point::new(450.0, 50.0)), None);
    assert_eq!(map.room("west").unwrap().neighbours, ["east"]);
    assert!(map.room("vault").unwrap().neighbours.is_empty());
}

#[test]
fn overlapping_polygons_form_one_floor() {
    let rooms = vec![rectangle("a", [0.0, 100.0, 300.0, 200.0]), rectangle("b", [100.0, 0.0, 200.0, 300.0])];
    let map = Map::new(Plan { rooms }).unwrap();
    assert!(map.has_line_of_sight(Point::new(10.0, 150.0), Point::new(290.0, 150.0)));
    assert_eq!(map.route(Point::new(10.0, 110.0), Point::new(110.0, 10.0)).unwrap().waypoints.len(), 2);
}

#[test]
fn the_centre_of_a_bent_room_is_inside_it() {
    let polygon = vec![[0.0, 0.0], [40.0, 0.0], [40.0, 260.0], [300.0, 260.0], [300.0, 300.0], [0.0, 300.0]];
    let map = Map::new(Plan { rooms: vec![RoomPlan { id: "bend".into(), polygon, tasks: vec![] }] }).unwrap();
    assert!(map.is_walkable(map.rooms()[0].centre));
}

#[test]
fn an_oversized_or_degenerate_plan_is_refused() {
    let many = vec![rectangle("cell", [0.0, 0.0, 1.0, 1.0]); 251];
    assert!(matches!(Map::new(Plan { rooms: many }), Err(MapError::TooLarge(1004))));
    let line = RoomPlan { id: "line".into(), polygon: vec![[0.0, 0.0], [1.0, 1.0]], tasks: vec![] };
    assert!(matches!(Map::new(Plan { rooms: vec![line] }), Err(MapError::BadPolygon(_))));
    assert!(matches!(Map::new(Plan { rooms: vec![] }), Err(MapError::Empty)));
}

#[test]
fn the_indexes_answer_as_looking_at_every_wall_and_polygon_does() {
    let number = |purpose, index, below: u64| (crate::derive_seed(1, purpose, index) % below) as f64;
    let point =
        |index| Point::new(number("x", index, 300) * 5.0 - 100.0, number("y", index, 300) * 5.0 - 100.0);
    // More walls than one set of the index holds.
    let rooms = (0..45).map(|index| {
        let Point { x, y } = point(10_000 + index);
        rectangle(&index.to_string(), [x, y, x + 20.0 + number("wide", index, 20) * 10.0, y + 120.0])
    });
    let map = Map::new(Plan { rooms: rooms.collect() }).unwrap();
    let walls = &map.walls.segments;
    assert!(walls.len() > 128);
    for from in (0..150).map(point) {
        let room = map.floor.iter().find(|(_, polygon)| polygon.contains(from));
        assert_eq!(map.room_at(from), room.map(|(id, _)| id));
        assert_eq!(map.walls.touch(from), walls.iter().any(|wall| wall.is_within(1.0, from)));
        let mut can_see = map.walls.sight_from(from);
        for to in (0..60).map(|index| from + (point(index) - from) * 0.25) {
            let is_blocked = walls.iter().any(|wall| wall.meets(&geometry::Segment::new(from, to)));
            assert_eq!((map.walls.block(from, to), !can_see(to)), (is_blocked, is_blocked));
        }
    }
}
