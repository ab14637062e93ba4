//! The fixed texts of a game's story.

use ccl_game::{Language, Role};

pub fn opening(language: Language) -> &'static str {
    language.pick(
        "ClawClaw (龙虾杀): the shrimp are the lobster team, and race to finish their tasks. Crabs hide among\n\
         them and kill. Whoever finds a body calls a meeting, where everyone speaks and votes someone out.\n\
         No player knows the others' roles, except that crabs know each other. You do:\n",
        "龙虾杀（ClawClaw）：虾属于龙虾阵营，要尽快做完任务；螃蟹混在他们中间，伺机杀人。\n\
         发现尸体的人会召开会议，大家轮流发言，再投票放逐一个人。\n\
         除了螃蟹互相认识，谁都不知道别人的身份。不过你知道：\n",
    )
}

pub fn goal(role: Role, language: Language) -> &'static str {
    let chinese = match role {
        Role::ShrimpGeneric => "做完任务，或者把螃蟹都投出去。",
        Role::ShrimpWarrior => "可以杀人的龙虾，但误杀龙虾时会同归于尽。",
        Role::ShrimpPistol => "可以杀一次人的龙虾。",
        Role::CrabGeneric => "杀人、搞破坏，直到螃蟹和龙虾一样多。",
        Role::NeutralParadiseFish => "让自己被放逐。",
        Role::NeutralOctopus => "活到最后三人，再撑过章鱼时刻。",
    };
    language.pick(role.goal(), chinese)
}

pub fn ending(reason: &str, language: Language) -> &'static str {
    let (english, chinese) = match reason {
        "tasks_completed" => ("The lobsters win: their tasks are finished.", "龙虾获胜：任务全部完成。"),
        "crabs_eliminated" => ("The lobsters win: no crab is left.", "龙虾获胜：螃蟹全部出局。"),
        "crabs_outnumber" => {
            ("The crabs win: they are as many as the lobsters.", "螃蟹获胜：数量已追平龙虾。")
        }
        "emergency_expired" => ("The crabs win: nobody made the repair.", "螃蟹获胜：紧急情况无人处理。"),
        "fish_exiled" => {
            ("The paradise fish wins: it wanted to be voted out.", "天堂鱼获胜：它等的就是被放逐。")
        }
        "octopus_survived" => ("The octopus wins: it survived Octopus Time.", "章鱼获胜：它撑过了章鱼时刻。"),
        _ => ("Time is up, and the game is a draw.", "时间已到，本局平局。"),
    };
    language.pick(english, chinese)
}

/// The demo plays on the built-in map, whose rooms these are.
pub fn room(id: &str, language: Language) -> String {
    let chinese = match id {
        "bridge" => "舰桥",
        "sonar" => "声呐室",
        "lab" => "实验室",
        "greenhouse" => "温室",
        "reactor" => "反应堆",
        "mess_hall" => "餐厅",
        "medbay" => "医务室",
        "engine_room" => "轮机舱",
        "workshop" => "工坊",
        "cargo_hold" => "货舱",
        "airlock" => "气闸舱",
        "hallway" => "走廊",
        _ => id,
    };
    language.pick(id, chinese).replace('_', " ")
}
