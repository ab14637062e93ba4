//! Changes to JSON lines that leave them JSON, and so get past the parser to ccl's own code.

use fastrand::Rng;
use serde_json::{Value, json};

/// Changes one value or one line. Where that line is not JSON, it changes a byte.
pub fn mutate(input: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut lines: Vec<Vec<u8>> = input.split(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect();
    let [chosen, other] = [(); 2].map(|()| rng.usize(..lines.len()));
    match (serde_json::from_slice::<Value>(&lines[chosen]), rng.usize(..20)) {
        (_, 0) => lines.insert(other, lines[chosen].clone()),
        (_, 1) => drop(lines.remove(chosen)),
        (Ok(mut json), _) => {
            let mut donor = serde_json::from_slice(&lines[other]).unwrap_or(Value::Null);
            let replacement =
                if rng.usize(..4) == 0 { part_of(&mut donor, rng).take() } else { extreme(rng) };
            match (part_of(&mut json, rng), rng.usize(..3)) {
                (Value::Array(items), 0) => items.extend(items.clone()),
                (Value::Array(items), 1) => drop(items.pop()),
                (Value::Object(fields), 0) => fields.retain(|_, _| rng.usize(..4) > 0),
                (Value::Object(fields), 1) => drop(fields.shift_insert(0, strange_text(rng), replacement)),
                (Value::String(text), 0 | 1) => *text = strange_text(rng),
                (number @ Value::Number(_), 0 | 1) => *number = extreme_number(rng),
                (part, _) => *part = replacement,
            }
            lines[chosen] = json.to_string().into();
        }
        (Err(_), _) => {
            let line = &mut lines[chosen];
            let at = rng.usize(..=line.len());
            line.splice(at..line.len().min(at + rng.usize(..2)), [rng.u8(..)]);
        }
    }
    lines.join(&b'\n')
}

fn part_of<'json>(json: &'json mut Value, rng: &mut Rng) -> &'json mut Value {
    let count = json.as_array().map(Vec::len).or(json.as_object().map(|fields| fields.len())).unwrap_or(0);
    if count == 0 || rng.usize(..10) == 0 {
        return json;
    }
    let nth = rng.usize(..count);
    match json {
        Value::Array(items) => part_of(&mut items[nth], rng),
        Value::Object(fields) => part_of(fields.values_mut().nth(nth).unwrap(), rng),
        leaf => leaf,
    }
}

fn extreme(rng: &mut Rng) -> Value {
    let values =
        [json!(null), json!(rng.bool()), json!([]), json!({}), json!(strange_text(rng)), extreme_number(rng)];
    rng.choice(values).unwrap()
}

fn extreme_number(rng: &mut Rng) -> Value {
    let numbers = json!([
        0,
        1,
        2,
        7,
        65,
        -1,
        u32::MAX,
        u32::MAX - 1,
        u64::MAX,
        i64::MIN,
        0.5,
        1e-300,
        1e300,
        -1e300,
        rng.u16(..)
    ]);
    rng.choice(numbers.as_array().unwrap()).unwrap().clone()
}

fn strange_text(rng: &mut Rng) -> String {
    let texts = [
        "",
        " ",
        "..",
        "../x",
        "/x",
        "a/b",
        "C:\\x",
        "\0",
        "\n",
        "\u{1b}[2J",
        "\u{202e}",
        "🦞",
        "龙虾",
        "</script>",
        "\"",
        "skip",
        "p1",
        "meeting",
        "game_over",
        "you_died",
        "speech_your_turn",
        "visual.x",
        "ccl/x",
        "oci://x/y",
        "$serde_json::private::RawValue",
        "long",
        "short",
    ];
    rng.choice(texts).unwrap().repeat(rng.choice([1, 1, 1, 2, 400]).unwrap())
}
