//! Publishers' keys and signatures, in minisign's formats.

use std::fmt;
use std::io::{self, Cursor};
use std::path::Path;
use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine};
use ccl_error::{AtPath, Error, Result};
use ccl_files::disk::{self, Readers, WriteLock};
use ccl_manifest::Manifest;
use minisign::{KeyPair, PError, SecretKey, SignatureBox};
use serde::{Deserialize, Serialize};

use crate::error::{KEY_INVALID, SIGNATURE_INVALID};

const MAX_KEY_BYTES: u64 = 4 << 10;

/// A publisher's public key, in canonical base64.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct PublicKey(String);

/// A signature, and the key that is said to have made it.
#[derive(Clone, Debug)]
pub struct KeyedSignature {
    pub key: PublicKey,
    pub signature: String,
}

pub struct SigningKey {
    secret: SecretKey,
    pub public: PublicKey,
}

impl KeyedSignature {
    pub fn verify(&self, module: &[u8]) -> Result<()> {
        let verify = || {
            let key = minisign::PublicKey::from_base64(&self.key.0)?;
            let (is_quiet, prints_module, allows_legacy) = (true, false, false);
            let signature = SignatureBox::from_string(&self.signature)?;
            minisign::verify(&key, &signature, Cursor::new(module), is_quiet, prints_module, allows_legacy)
        };
        verify().map_err(|error| {
            SIGNATURE_INVALID.because(format!("it was not signed with its publisher's key: {error}"))
        })
    }
}

impl SigningKey {
    pub fn read(file: &Path) -> Result<Self> {
        let text = String::from_utf8_lossy(&disk::read(file, MAX_KEY_BYTES)?).into_owned();
        // Not read as a box: `minisign -G -W` leaves out the checksum that the crate would insist on.
        let encoded = text.lines().nth(1).unwrap_or_default().trim();
        let read = || {
            let secret = SecretKey::from_bytes(&BASE64_STANDARD.decode(encoded).map_err(io::Error::other)?)?;
            if secret.is_encrypted() {
                return Err(io::Error::other("it has a password").into());
            }
            Ok(Self { public: PublicKey(minisign::PublicKey::from_secret_key(&secret)?.to_base64()), secret })
        };
        read().map_err(|error| unusable(error).about(file.display()))
    }

    /// Makes a key unless the file has one, and says whether it did.
    pub fn create_if_missing(file: &Path) -> Result<bool> {
        // A key that is there may be in a folder that cannot be written.
        if file.exists() {
            return Ok(false);
        }
        let lock = WriteLock::acquire(&file.with_file_name(".lock"), Readers::Owner)?;
        if file.try_exists().at(file)? {
            return Ok(false);
        }
        let secret = KeyPair::generate_unencrypted_keypair().and_then(|pair| pair.sk.to_box(None));
        lock.write(file, &secret.map_err(unusable)?.to_bytes()).map(|()| true)
    }

    pub fn sign(&self, module: &[u8], manifest: &Manifest) -> Result<KeyedSignature> {
        let comment = format!("{}@{}", manifest.id, manifest.version);
        // With the public half, signing checks its own work, and so finds a damaged key.
        let signature = minisign::PublicKey::from_secret_key(&self.secret)
            .and_then(|public| minisign::sign(Some(&public), &self.secret, module, Some(&comment), None))
            .map_err(unusable)?;
        Ok(KeyedSignature { key: self.public.clone(), signature: signature.into_string() })
    }
}

fn unusable(error: PError) -> Error {
    KEY_INVALID.because(format!("the key cannot be used: {error}"))
}

impl FromStr for PublicKey {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let key = minisign::PublicKey::from_base64(text.trim());
        key.map(|key| Self(key.to_base64())).map_err(|_| "it is not a minisign public key".to_owned())
    }
}

impl TryFrom<String> for PublicKey {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}
