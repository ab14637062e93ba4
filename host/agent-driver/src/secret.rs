//! Keys, and how they are kept out of all that ccl writes.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use url::Url;

use crate::AgentConfig;

/// A shorter value, such as `1` or `true`, is no key, and hiding it would garble every text.
const MIN_SECRET_BYTES: usize = 6;
const SECRET_OPTIONS: [&str; 4] = ["token", "key", "password", "secret"];

/// A setting that cannot be printed by accident.
#[derive(Clone, Default, Deserialize)]
pub struct Secret(#[serde(deserialize_with = "unquoted")] String);

impl Secret {
    pub const HIDDEN: &str = "[hidden]";

    pub(crate) fn new(text: String) -> Self {
        Self(text)
    }

    pub(crate) fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::HIDDEN)
    }
}

/// Deserializes a secret setting with a fixed error message, because Serde's own would quote the value.
pub(crate) fn unquoted<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<T, D::Error> {
    let rule = "`api_key` and `endpoint` are text, `args` is a list of text, and `env` and `headers` are tables of text";
    T::deserialize(from).map_err(|_| D::Error::custom(rule))
}

/// All of one agent's secrets. A server or a child may quote any of them back.
#[derive(Clone, Default)]
pub(crate) struct Secrets(Arc<[String]>);

impl Secrets {
    pub fn of(config: &AgentConfig) -> Self {
        let values = config.env.values().chain(config.headers.values()).chain([&config.api_key]);
        let values = values.map(|value| value.expose().trim());
        // The key of `Bearer KEY` can come back alone.
        let keys = config.headers.values().filter_map(|value| value.expose().split_whitespace().nth(1));
        let words: Vec<_> = config.args.iter().flat_map(|word| word.splitn(2, '=')).collect();
        let names_secret = |option: &str| SECRET_OPTIONS.iter().any(|it| option.to_lowercase().ends_with(it));
        let options = words.windows(2).filter(|pair| names_secret(pair[0])).map(|pair| pair[1]);
        let mut all: Vec<String> = values.chain(keys).chain(options).map(Into::into).collect();
        if let Ok(url) = Url::parse(config.endpoint.expose()) {
            all.extend(url.password().map(Into::into));
            all.extend(url.query_pairs().map(|(_, value)| value.into_owned()));
        }
        // Each secret is also hidden in its JSON-escaped form.
        all.extend(all.clone().iter().map(|it| it.replace('\\', r"\\").replace('"', "\\\"")));
        all.retain(|secret| secret.len() >= MIN_SECRET_BYTES);
        all.sort_by_key(|secret| Reverse(secret.len()));
        all.dedup();
        Self(all.into())
    }

    pub fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, Secret::HIDDEN))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_key_is_hidden_wherever_the_settings_held_it() {
        let config = json!({
            "api_key": "one\"one", "headers": {"X-Auth": "Token twotwo"}, "env": {"A": "threethree", "B": "1"},
            "args": ["--token", "fourfour", "--api-key=fivefive", "--session", "visible"],
            "endpoint": "http://me:sixsix@127.0.0.1/?k=sevenseven",
        });
        let secrets = Secrets::of(&serde_json::from_value(config).unwrap());
        let text = r#"one"one one\"one twotwo threethree fourfour fivefive sixsix sevenseven visible 1"#;
        assert_eq!(secrets.hide(text), "[hidden] ".repeat(8) + "visible 1");
    }
}
