//! The bot's words. `{a}` and `{b}` stand for a line's seats, and `{room}` for its room.
//!
//! A test reads every phrase back with the host's reader, so add one freely and run it.

use super::Line;

type Phrases = &'static [&'static str];

pub fn english(line: Line) -> Phrases {
    match line {
        Line::Found(_, Some(_)) => {
            &["I found seat {a} dead in the {room}.", "Seat {a} is dead in the {room}."]
        }
        Line::Found(_, None) => &["I found seat {a} dead in a corridor.", "Seat {a} is dead in a corridor."],
        Line::Place(_) => &["I was in the {room}.", "I was over in the {room}.", "I came from the {room}."],
        Line::Company(_) => {
            &["Seat {a} was with me.", "I was with seat {a}.", "Seat {a} and I were together."]
        }
        Line::Alone => &["I was alone.", "I was on my own."],
        Line::Seen(..) => &["I saw seat {a} in the {room}.", "Seat {a} was in the {room}."],
        Line::Cleared(_) => &["Seat {a} is clear.", "I can vouch for seat {a}.", "Seat {a} didn't do it."],
        Line::NearBody(_) => &[
            "I saw seat {a} near the body.",
            "Seat {a} was near the body just before.",
            "I saw seat {a} close to the body.",
        ],
        Line::Bait => &["I was near the body, for a while.", "I was near the body, as it happens."],
        Line::WithVictim(..) => &["I last saw seat {a} with seat {b}.", "Seat {a} was with seat {b}."],
        Line::SawKill(..) => &["I saw seat {a} kill seat {b}!", "I watched seat {a} kill seat {b}."],
        Line::Lying(_) => &["Seat {a} is lying.", "Seat {a} lied just now.", "Seat {a} is a liar."],
        Line::Denial => &["I didn't kill anyone.", "I am innocent."],
        Line::Confession(_) => {
            &["Yes, I killed seat {a}, to protect us.", "I killed seat {a}, and I had cause."]
        }
        Line::Lobster => &["I am a lobster.", "I'm a lobster."],
        Line::Suspect(_) => {
            &["I suspect seat {a}.", "Seat {a} looks suspicious to me.", "Seat {a} seems suspicious."]
        }
        Line::Conclusion(_) => &["Seat {a} must have killed them.", "It looks like seat {a} killed them."],
        Line::NoSuspect => &["I have no suspect yet.", "I have nothing on anyone."],
        Line::Vote(_) => &["I vote for seat {a}.", "My vote goes to seat {a}.", "Let's vote seat {a}."],
        Line::Spare(_) => &["Don't vote for seat {a}.", "Let's not vote for seat {a}."],
        Line::Skip => &["I will skip.", "Let's skip this one.", "I vote to skip."],
        Line::Ask(_) => &["Seat {a}, where were you?", "Where were you, seat {a}?"],
        Line::Answering(_) => &["To answer seat {a}.", "Here is my answer to seat {a}."],
        Line::Nothing => &["I saw nothing odd.", "I have nothing to add.", "It was quiet."],
        Line::ChangingVote => &["I am changing my mind, because of what was said after my turn."],
        Line::ChangedVote => &["Last time, later evidence changed my mind."],
    }
}

pub fn chinese(line: Line) -> Phrases {
    match line {
        Line::Found(_, Some(_)) => &["{a}号死在{room}。", "我发现{a}号死在{room}。"],
        Line::Found(_, None) => &["{a}号死在走廊。", "我发现{a}号死在走廊。"],
        Line::Place(_) => &["我在{room}。", "我刚才在{room}。", "我当时在{room}。"],
        Line::Company(_) => &["{a}号和我在一起。", "我跟{a}号在一起。", "我和{a}号一直在一起。"],
        Line::Alone => &["我是一个人。", "我身边没有人。"],
        Line::Seen(..) => &["我看到{a}号在{room}。", "{a}号当时在{room}。"],
        Line::Cleared(_) => &["{a}号是清白的。", "我相信{a}号。", "{a}号不是凶手。"],
        Line::NearBody(_) => &["我看到{a}号在尸体旁边。", "{a}号刚才在尸体附近。"],
        Line::Bait => &["我刚才在尸体旁边。", "我当时就在尸体附近。"],
        Line::WithVictim(..) => &["我最后看到{a}号和{b}号在一起。", "{a}号之前跟{b}号在一起。"],
        Line::SawKill(..) => &["我看到{a}号杀了{b}号！", "我亲眼看见{a}号杀了{b}号。"],
        Line::Lying(_) => &["{a}号在撒谎。", "{a}号在说谎。"],
        Line::Denial => &["我没有杀人。", "我是清白的。"],
        Line::Confession(_) => &["是我杀了{a}号，为了保护大家。", "我杀了{a}号，事出有因。"],
        Line::Lobster => &["我是好人。", "我是龙虾。"],
        Line::Suspect(_) => &["我怀疑{a}号。", "{a}号很可疑。", "我觉得{a}号有点可疑。"],
        Line::Conclusion(_) => &["应该是{a}号杀的。", "{a}号很可能是凶手。"],
        Line::NoSuspect => &["我还没有头绪。", "我暂时没有线索。"],
        Line::Vote(_) => &["我投{a}号。", "这轮我投{a}号。", "大家投{a}号。"],
        Line::Spare(_) => &["先不要投{a}号。", "不要投{a}号。"],
        Line::Skip => &["我弃票。", "这轮我弃票。"],
        Line::Ask(_) => &["{a}号，你刚才在哪里？", "{a}号，你在哪儿？"],
        Line::Answering(_) => &["回答{a}号。", "我来回答{a}号的问题。"],
        Line::Nothing => &["我没发现异常。", "我没有别的信息。"],
        Line::ChangingVote => &["听了后面的发言，我改主意了。"],
        Line::ChangedVote => &["上一轮听了后面的发言，我改了主意。"],
    }
}

/// The Chinese names of the built-in map's rooms. Any other room goes by its id.
pub const CHINESE_ROOMS: [(&str, &str); 11] = [
    ("bridge", "舰桥"),
    ("sonar", "声呐室"),
    ("lab", "实验室"),
    ("greenhouse", "温室"),
    ("reactor", "反应堆"),
    ("mess_hall", "餐厅"),
    ("medbay", "医务室"),
    ("engine_room", "轮机舱"),
    ("workshop", "工坊"),
    ("cargo_hold", "货舱"),
    ("airlock", "气闸舱"),
];
