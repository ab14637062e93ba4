//! The difference between two JSON values, which is all that a recording keeps of most.
//!
//! A patch is `[value]` to replace, an integer to add to a number, or an object of patches by key
//! or by index. Steps repeat where positions do not, so they compress far better.

use serde::Serialize;
use serde_json::{Number, Value};

/// Positions and times are in tenths.
const STEPS_PER_UNIT: f64 = 10.0;

pub(crate) fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("what is recorded is plain data, with text for keys")
}

pub(crate) fn push_json(bytes: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(bytes, value).expect("what is recorded is plain data, with text for keys");
}

/// A module can tell 0 from -0.
fn is_same(one: &Number, other: &Number) -> bool {
    one == other && one.as_f64().map(f64::to_bits) == other.as_f64().map(f64::to_bits)
}

/// None if no whole number of steps gives exactly the new number.
pub(crate) fn steps_between(old: &Number, new: &Number) -> Option<i64> {
    let steps = match old.as_i64() {
        Some(old) => new.as_i64()?.checked_sub(old)?,
        None => ((new.as_f64()? - old.as_f64()?) * STEPS_PER_UNIT).round() as i64,
    };
    is_same(&add(old, steps)?, new).then_some(steps)
}

fn add(old: &Number, steps: i64) -> Option<Number> {
    match old.as_i64() {
        Some(old) => old.checked_add(steps).map(Number::from),
        None => Number::from_f64(((old.as_f64()? * STEPS_PER_UNIT).round() + steps as f64) / STEPS_PER_UNIT),
    }
}

/// None if the patch does not fit the value.
pub(crate) fn apply(value: &mut Value, patch: Value) -> Option<()> {
    match patch {
        Value::Array(mut replacement) => *value = replacement.pop()?,
        Value::Number(steps) => *value = add(value.as_number()?, steps.as_i64()?)?.into(),
        Value::Object(changes) => {
            for (key, patch) in changes {
                let part = match value {
                    Value::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
                    _ => value.get_mut(key),
                };
                apply(part?, patch)?;
            }
        }
        _ => return None,
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;
    use crate::diff::PatchWriter;

    fn diff(old: &Value, new: &Value) -> Option<Value> {
        let mut writer = PatchWriter::default();
        // As text, since two values that differ in the sign of a zero are equal.
        let mut update = |value: &Value| writer.update(Text(serde_json::value::to_raw_value(value).unwrap()));
        update(old);
        update(new).map(|patch| serde_json::from_str(patch.get()).unwrap())
    }

    #[derive(Serialize)]
    struct Text(Box<serde_json::value::RawValue>);

    impl PartialEq for Text {
        fn eq(&self, other: &Self) -> bool {
            self.0.get() == other.0.get()
        }
    }

    fn any_json() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            Just(json!(null)),
            Just(json!(-0.0)),
            Just(json!(0.0)),
            any::<i64>().prop_map(Value::from),
            any::<u64>().prop_map(Value::from),
            any::<f64>().prop_map(Value::from),
            (-999..999).prop_map(|tenths| json!(f64::from(tenths) / 10.0)),
            r#"[a",:\\\]}虾]{0,2}"#.prop_map(Value::from),
        ];
        leaf.prop_recursive(3, 16, 2, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
                prop::collection::vec((r#"[a"\\]"#, inner), 0..3).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_patch_turns_the_old_value_into_exactly_the_new(mut old in any_json(), new in any_json()) {
            if let Some(patch) = diff(&old, &new) {
                prop_assert!(apply(&mut old, patch).is_some());
            }
            prop_assert_eq!(old.to_string(), new.to_string());
        }
    }

    #[test]
    fn a_step_is_written_as_its_length() {
        let (old, new) = (json!({"tick": 7, "at": [1.5, 2.0]}), json!({"tick": 8, "at": [1.5, 14.1]}));
        assert_eq!(diff(&old, &new), Some(json!({"tick": 1, "at": {"1": 121}})));
    }
}
