//! The subset of JSON Schema that a manifest may use. It has no references and no patterns, so
//! checking a value takes time in proportion to the two sizes.

use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use ccl_game::event::{Fields, is_reserved_key};
use jsonschema::Validator;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The most subschemas and enum values. The host checks every event against its schema, and no fuel
/// pays for that.
const MAX_PARTS: usize = 256;
/// `serde_json` reads only 128 levels, and ccl stores a module's JSON inside its own.
const MAX_DEPTH: usize = 32;

const TYPES: [&str; 7] = ["object", "array", "string", "integer", "number", "boolean", "null"];
const KEYWORDS: &str = "type, title, description, default, enum, const, minimum, maximum, exclusiveMinimum, \
    exclusiveMaximum, minLength, maxLength, minItems, maxItems, items, properties, required, \
    additionalProperties, anyOf and oneOf";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Schema {
    keywords: Fields,
    /// Built on first use, so that listing modules builds none.
    #[serde(skip)]
    validator: OnceLock<Result<Arc<Validator>, String>>,
}

impl Schema {
    pub fn is_empty(&self) -> bool {
        self.keywords.is_empty()
    }

    /// The top-level properties, each with its schema.
    pub fn properties(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.keywords.get("properties").and_then(Value::as_object).into_iter().flatten()
    }

    /// Checks a module's inputs, and fills in the defaults. A name that the schema lacks is most
    /// likely a typing mistake, so it is refused unless `additionalProperties` allows it.
    pub fn complete(&self, mut inputs: Fields) -> Result<Fields, String> {
        let is_open = self.keywords.get("additionalProperties") == Some(&Value::Bool(true));
        let known: Vec<&str> = self.properties().map(|(name, _)| name.as_str()).collect();
        if let Some(unknown) = inputs.keys().find(|name| !is_open && !known.contains(&name.as_str())) {
            let known = if known.is_empty() { "none".to_owned() } else { format!("{known:?}") };
            return Err(format!("there is no input {unknown:?}; it takes {known}"));
        }
        for (name, property) in self.properties() {
            if let Some(default) = property.get("default") {
                inputs.entry(name).or_insert_with(|| default.clone());
            }
        }
        let mut inputs = self.accept(inputs)?;
        inputs.values_mut().for_each(drop_zero_fractions);
        Ok(inputs)
    }

    /// Gives the object back if it fits.
    pub fn accept(&self, object: Fields) -> Result<Fields, String> {
        object.values().try_for_each(check_depth)?;
        check_keys(&object)?;
        if self.is_empty() {
            return Ok(object);
        }
        let validator = self.validator.get_or_init(|| {
            let schema = Value::Object(self.keywords.clone());
            jsonschema::draft202012::new(&schema).map(Arc::new).map_err(|error| error.to_string())
        });
        let mut value = Value::Object(object);
        validator.as_ref()?.validate(&value).map_err(|error| match error.instance_path().as_str() {
            "" => error.to_string(),
            path => format!("{}: {error}", &path[1..]),
        })?;
        Ok(value.as_object_mut().map(std::mem::take).unwrap_or_default())
    }

    pub(crate) fn check(&self, path: &str) -> Result<(), String> {
        if self.keywords.get("type").is_some_and(|kind| kind != "object") {
            return Err(format!("`{path}.type` must be \"object\""));
        }
        self.keywords.values().try_for_each(check_depth).map_err(|cause| format!("in `{path}`, {cause}"))?;
        match count_parts(&self.keywords, &path)? {
            0..=MAX_PARTS => Ok(()),
            parts => Err(format!("`{path}` has {parts} schemas and enum values; the most is {MAX_PARTS}")),
        }
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.keywords == other.keywords
    }
}

/// JSON Schema counts `2.0` as an integer, and a Rust module's `u32` does not.
fn drop_zero_fractions(value: &mut Value) {
    /// Past this, a float may not be the whole number that was written.
    const MAX_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_zero_fractions),
        Value::Object(fields) => fields.values_mut().for_each(drop_zero_fractions),
        _ => {
            let Some(number) = value.as_f64() else { return };
            if number.fract() == 0.0 && number.abs() < MAX_EXACT {
                *value = (number as i64).into();
            }
        }
    }
}

/// Refuses a key that `serde_json` gives a meaning of its own. Inner objects need no check: such a key
/// does harm only when it comes first, and parsing has already replaced those.
fn check_keys(object: &Fields) -> Result<(), String> {
    match object.keys().find(|key| is_reserved_key(key)) {
        Some(key) => Err(format!("the key {key:?} is reserved")),
        None => Ok(()),
    }
}

/// Refuses a value that is nested too deep. Use it on any JSON that comes from a module.
pub fn check_depth(value: &Value) -> Result<(), String> {
    fn depth(value: &Value) -> usize {
        match value {
            Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
            Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
            _ => 0,
        }
    }
    match depth(value) {
        0..=MAX_DEPTH => Ok(()),
        depth => Err(format!("a value is nested {depth} deep; the most is {MAX_DEPTH}")),
    }
}

/// Checks each keyword, and counts the schema, its subschemas and their enum values. The path is written
/// out only for an error, since every command that lists modules checks all their schemas.
fn count_parts(keywords: &Fields, path: &dyn Display) -> Result<usize, String> {
    let mut parts = 1;
    for (keyword, value) in keywords {
        let path = format_args!("{path}.{}", keyword.escape_debug());
        match (keyword.as_str(), value) {
            ("items", _) => parts += count_subschema(value, &path)?,
            ("enum", Value::Array(values)) => parts += values.len(),
            ("anyOf" | "oneOf", Value::Array(schemas)) if !schemas.is_empty() => {
                for schema in schemas {
                    parts += count_subschema(schema, &path)?;
                }
            }
            ("properties", Value::Object(properties)) => {
                for (name, schema) in properties {
                    parts += count_subschema(schema, &format_args!("{path}.{}", name.escape_debug()))?;
                }
            }
            ("enum" | "anyOf" | "oneOf", _) => return Err(format!("`{path}` must be a list")),
            ("properties", _) => return Err(format!("`{path}` must be a table")),
            _ => check_simple_keyword(keyword, value, &path)?,
        }
    }
    Ok(parts)
}

fn count_subschema(schema: &Value, path: &dyn Display) -> Result<usize, String> {
    match schema {
        Value::Object(keywords) => count_parts(keywords, path),
        _ => Err(format!("`{path}` must be a schema, such as {{ type = \"integer\" }}")),
    }
}

/// Checks a keyword that holds no subschema.
fn check_simple_keyword(keyword: &str, value: &Value, path: &dyn Display) -> Result<(), String> {
    let (is_valid, expected) = match (keyword, value) {
        ("default" | "const", _) => return Ok(()),
        ("title" | "description", _) => (value.is_string(), "text"),
        ("type", Value::Array(types)) => (!types.is_empty() && is_set_of(value, is_type), "a list of types"),
        ("type", _) if is_type(value) => return Ok(()),
        ("type", _) => return Err(format!("`{path}` must be one of {TYPES:?}")),
        ("minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum", _) => {
            (value.is_number(), "a number")
        }
        ("minLength" | "maxLength" | "minItems" | "maxItems", _) => (value.is_u64(), "a whole number"),
        ("additionalProperties", _) => (value.is_boolean(), "true or false"),
        ("required", _) => (is_set_of(value, Value::is_string), "a list of different names"),
        _ => return Err(format!("`{path}` is not allowed; a schema may have {KEYWORDS}")),
    };
    if is_valid { Ok(()) } else { Err(format!("`{path}` must be {expected}")) }
}

fn is_type(value: &Value) -> bool {
    value.as_str().is_some_and(|name| TYPES.contains(&name))
}

/// Whether the value is a list of members, of which no two are the same.
fn is_set_of(value: &Value, is_member: fn(&Value) -> bool) -> bool {
    let Some(items) = value.as_array() else { return false };
    let is_repeat = |index: usize| items[..index].contains(&items[index]);
    items.len() <= MAX_PARTS && items.iter().all(is_member) && !(0..items.len()).any(is_repeat)
}
