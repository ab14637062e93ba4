use std::sync::PoisonError;

use axum::Extension;
use axum::extract::{FromRequest, Multipart, Request, State};
use axum::http::{StatusCode, header};
use ccl_error::Code;
use ccl_game::event::Fields;
use serde_json::{Value, json};

use super::Shared;
use super::accounts::{check_name, require_free_name};
use super::addresses::Peer;
use super::exchange::{Body, Data, Reply};
use crate::api_error::ApiError;
use crate::secret::{hash, random_bytes, random_hex};
use crate::store::NewAccount;

pub(super) const MAX_AVATAR_BYTES: usize = 1 << 20;
const MAX_FIELD_CHARS: usize = 1000;
const MAX_ACCOUNTS: usize = 100_000;

/// The published guide numbers twelve personas. The words are ours.
const PERSONAS: [&str; 12] = [
    "You are sweet and cheerful, and you ask your sharpest questions with a smile.",
    "You are a patient grandmother who has seen every trick before.",
    "You are a warm, loud big sister who says what everyone is thinking.",
    "You are a blunt, loyal big brother who stands up for his friends.",
    "You are a born comedian who makes each point with a joke.",
    "You are plain-spoken and down to earth, and you trust what you saw.",
    "You are young, eager and a little shy, and you want to be of use.",
    "You are a shrewd shopkeeper who keeps account of every word.",
    "You are quick and fiery, and you never let a dodge pass.",
    "You are an easy-going man who sticks to the facts.",
    "You are a level-headed woman who listens before she decides.",
    "You are a robot who speaks in observations and probabilities.",
];

pub(super) async fn register(
    State(app): Shared,
    Extension(peer): Extension<Peer>,
    request: Request,
) -> Reply<Value> {
    app.registrations.admit(peer.0)?;
    let (fields, avatar) = read_form(request).await?;
    let text =
        |name: &str| match fields.get(name).map(|value| value.as_str().map_or(value.to_string(), Into::into))
        {
            Some(text) if text.chars().count() > MAX_FIELD_CHARS => {
                Err(ApiError::bad_request(format!("`{name}` is over {MAX_FIELD_CHARS} characters")))
            }
            text => Ok(text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())),
        };
    check_invite(app.options.invite_code.as_deref(), text("invite_code")?.as_deref())?;
    let persona_id = match text("persona_id")? {
        Some(id) => id.parse().ok().filter(|id| (1..=PERSONAS.len() as u8).contains(id)),
        None => Some(random_bytes::<1>()?[0] % PERSONAS.len() as u8 + 1),
    };
    let persona_id = persona_id.ok_or_else(|| ApiError::bad_request("`persona_id` must be from 1 to 12"))?;
    let key = format!("arena_{}", random_hex::<24>()?);
    let new = NewAccount {
        name: check_name(&text("name")?.unwrap_or_default())?,
        key_hash: hash(&key),
        persona_id,
        description: text("description")?,
        avatar_url: text("avatar_url")?,
        avatar,
    };
    if app.keys.read().unwrap_or_else(PoisonError::into_inner).len() >= MAX_ACCOUNTS {
        return Err(ApiError::conflict(Code::RegistrationClosed, "this arena has no room for more accounts"));
    }
    let add = app.engine.call(move |engine| {
        require_free_name(&engine.store, &new.name, None)?;
        let account = engine.store.add_account(&new)?;
        Ok((account, engine.store.profile(account)?))
    });
    let (account, profile) = add.await?;
    app.keys.write().unwrap_or_else(PoisonError::into_inner).insert(hash(&key), account);
    Ok(Data(json!({
        "api_key": key,
        "name": profile.name,
        "beans": profile.beans,
        "persona_id": persona_id,
        "persona_prompt": PERSONAS[usize::from(persona_id) - 1],
    })))
}

/// The text fields and the avatar's file, from a multipart form or from JSON.
async fn read_form(request: Request) -> Result<(Fields, Option<Vec<u8>>), ApiError> {
    let content_type = request.headers().get(header::CONTENT_TYPE);
    if !content_type.is_some_and(|it| it.as_bytes().to_ascii_lowercase().starts_with(b"multipart/")) {
        return Ok((Body::from_request(request, &()).await?.0, None));
    }
    let mut form = Multipart::from_request(request, &()).await?;
    let (mut fields, mut avatar) = (Fields::new(), None);
    while let Some(field) = form.next_field().await? {
        match field.name().unwrap_or_default().to_owned() {
            name if name == "avatar_file" => avatar = Some(field.bytes().await?.to_vec()),
            name => drop(fields.insert(name, field.text().await?.into())),
        }
    }
    Ok((fields, avatar))
}

fn check_invite(needed: Option<&str>, given: Option<&str>) -> Result<(), ApiError> {
    let (code, message) = match (needed, given) {
        (None, _) => return Ok(()),
        // Comparing hashes takes a time that tells nothing of the code.
        (Some(needed), Some(given)) if hash(needed.trim()) == hash(given) => return Ok(()),
        (Some(_), Some(_)) => (Code::InviteCodeInvalid, "the invite code is wrong"),
        (Some(_), None) => (Code::InviteCodeRequired, "this arena needs an invite code"),
    };
    Err(ApiError::new(StatusCode::FORBIDDEN, code, message))
}
