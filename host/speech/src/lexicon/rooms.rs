//! What people call the rooms of the built-in map.

use super::Entry;
use crate::word::Word::KnownRoom;

/// Each room's id, and its names. They are read only at a table that has that id.
pub const KNOWN_ROOMS: [(&str, Entry); 12] = [
    ("bridge", (&[KnownRoom(0)], "bridge, 舰桥, 船桥, 驾驶室, 驾驶舱, 指挥室, 舰长室")),
    ("sonar", (&[KnownRoom(1)], "sonar, sonar room, 声呐, 声呐室, 声呐房, 声纳, 声纳室, 声呐舱")),
    ("lab", (&[KnownRoom(2)], "lab, labs, laboratory, 实验室, 实验舱, 试验室, 化验室")),
    ("greenhouse", (&[KnownRoom(3)], "greenhouse, green house, garden, 温室, 花房, 大棚, 暖房")),
    ("reactor", (&[KnownRoom(4)], "reactor, reactor room, 反应堆, 反应炉, 反应室, 反应堆室, 核反应堆")),
    (
        "mess_hall",
        (
            &[KnownRoom(5)],
            "mess hall, messhall, mess, cafeteria, caf, cafe, canteen, dining hall, dining room,
            餐厅, 食堂, 饭堂, 饭厅",
        ),
    ),
    (
        "medbay",
        (
            &[KnownRoom(6)],
            "medbay, med bay, med, medical, medical bay, sickbay, sick bay, infirmary,
            医务室, 医疗室, 医疗舱, 医务舱, 医护室, 医务, 医疗间",
        ),
    ),
    (
        "engine_room",
        (
            &[KnownRoom(7)],
            "engine room, engineroom, engine, engines, engineering,
            轮机舱, 轮机室, 轮机, 引擎室, 引擎舱, 引擎房, 引擎, 机舱, 机房, 动力室, 发动机室, 发动机舱",
        ),
    ),
    ("workshop", (&[KnownRoom(8)], "workshop, work shop, 工坊, 车间, 工作间, 工作室, 工作坊, 维修间, 工房")),
    (
        "cargo_hold",
        (
            &[KnownRoom(9)],
            "cargo hold, cargo, cargo bay, the hold, storage, 货舱, 货仓, 仓库, 货物舱, 储藏室",
        ),
    ),
    ("airlock", (&[KnownRoom(10)], "airlock, air lock, 气闸舱, 气闸, 气闸室, 气密舱, 气锁")),
    (
        "hallway",
        (
            &[KnownRoom(11)],
            "hallway, hallways, hall, halls, corridor, corridors, 走廊, 过道, 通道, 走道, 楼道",
        ),
    ),
];
