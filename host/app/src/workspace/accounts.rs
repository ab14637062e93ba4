//! The accounts of a workspace. Each belongs to one server, and its key goes to no other.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use ccl_error::{AtPath, Result};
use ccl_owner::{DATABASE_FILE, OwnerClient};
use ccl_store::Store;
use ccl_wire::{Key, Registered};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Workspace, files};

const VERSION: u64 = 1;
const CREDENTIALS_FILE: &str = "credentials.json";

#[derive(Clone, Debug)]
pub struct Account {
    pub name: String,
    /// `embedded`, or a lobby's URL.
    pub server: String,
    pub key: Key,
    pub folders: AccountFolders,
}

/// An account's two folders. They exist a moment before the account, which needs its arena in order to register.
#[derive(Clone, Debug)]
pub struct AccountFolders {
    /// Names both folders. An account's name can change, and this cannot.
    id: String,
    /// Databases, settings and logs.
    pub folder: PathBuf,
    /// Key, persona and memory.
    user_folder: PathBuf,
}

#[derive(Deserialize)]
struct Credentials {
    name: String,
    server: String,
    api_key: Key,
}

/// The account in use for each server.
#[derive(Default, Serialize, Deserialize)]
struct InUse {
    by_server: BTreeMap<String, String>,
}

impl AccountFolders {
    fn of(workspace: &Workspace, id: &str) -> Self {
        let (folder, user_folder) =
            (workspace.state().join("accounts").join(id), workspace.accounts().join(id));
        Self { id: id.to_owned(), folder, user_folder }
    }

    /// Only for a caller that holds [`lock`].
    pub fn vacant(workspace: &Workspace) -> Self {
        let mut candidates = (1..).map(|number| Self::of(workspace, &format!("account-{number}")));
        candidates
            .find(|folders| !folders.folder.exists() && !folders.user_folder.exists())
            .expect("the numbers do not run out")
    }

    /// For a registration that failed.
    pub fn remove(self) {
        if let Err(error) = fs::remove_dir_all(&self.folder) {
            tracing::debug!(%error, "an unused account folder stays");
        }
    }
}

impl Account {
    /// The server's account that has the id `pinned`, else the one last chosen, else its first.
    pub fn in_use(workspace: &Workspace, server: &str, pinned: Option<&str>) -> Result<Option<Self>> {
        let in_use = pinned.map(str::to_owned).or(read_in_use(workspace)?.by_server.remove(server));
        let account = in_use.map_or(Ok(None), |id| Self::read(AccountFolders::of(workspace, &id)))?;
        match account.filter(|account| account.server == server) {
            None => Ok(Self::all(workspace)?.into_iter().find(|account| account.server == server)),
            account => Ok(account),
        }
    }

    pub fn all(workspace: &Workspace) -> Result<Vec<Self>> {
        let folder = workspace.accounts();
        if !folder.exists() {
            return Ok(Vec::new());
        }
        let ids = fs::read_dir(&folder).and_then(|found| found.map(|entry| Ok(entry?.file_name())).collect());
        let mut ids: Vec<std::ffi::OsString> = ids.at(&folder)?;
        ids.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        ids.iter()
            .filter_map(|id| Self::read(AccountFolders::of(workspace, id.to_str()?)).transpose())
            .collect()
    }

    fn read(folders: AccountFolders) -> Result<Option<Self>> {
        let credentials = files::read_versioned(&folders.user_folder.join(CREDENTIALS_FILE), VERSION)?;
        Ok(credentials.map(|Credentials { name, server, api_key: key }| Self { name, server, key, folders }))
    }

    /// Only for a caller that holds [`lock`].
    pub fn create(
        workspace: &Workspace,
        folders: AccountFolders,
        server: &str,
        registered: Registered,
    ) -> Result<Self> {
        let account = Self { name: registered.name, server: server.to_owned(), key: registered.key, folders };
        account.save()?;
        files::create_private_folder(&account.folders.folder)?;
        files::write(&account.persona_file(), (registered.persona_prompt + "\n").as_bytes())?;
        files::write(&account.memory_file(), b"")?;
        account.put_in_use(workspace)?;
        Ok(account)
    }

    pub fn save(&self) -> Result<()> {
        let credentials = json!({"name": self.name, "server": self.server, "api_key": self.key.expose()});
        files::write_versioned(&self.folders.user_folder.join(CREDENTIALS_FILE), VERSION, &credentials)
    }

    /// Only for a caller that holds [`lock`].
    pub fn put_in_use(&self, workspace: &Workspace) -> Result<()> {
        let mut in_use = read_in_use(workspace)?;
        in_use.by_server.insert(self.server.clone(), self.folders.id.clone());
        files::write_versioned(&in_use_file(workspace), VERSION, &in_use)
    }

    /// Stays the same when the account is renamed.
    pub fn id(&self) -> &str {
        &self.folders.id
    }

    pub fn folder(&self) -> &Path {
        &self.folders.folder
    }

    pub fn settings_file(&self) -> PathBuf {
        self.folder().join("settings.json")
    }

    pub fn recordings(&self) -> PathBuf {
        self.folder().join("recordings")
    }

    pub fn persona_file(&self) -> PathBuf {
        self.folders.user_folder.join("persona.md")
    }

    pub fn memory_file(&self) -> PathBuf {
        self.folders.user_folder.join("memory.md")
    }

    pub fn store(&self) -> Result<Store> {
        Ok(Store::open(&self.folder().join(DATABASE_FILE))?)
    }

    pub fn owner(&self) -> Result<Option<OwnerClient>> {
        OwnerClient::find(self.folder())
    }
}

/// Held while an account is made or chosen, so that commands started at once make only one.
pub fn lock(workspace: &Workspace) -> Result<fs::File> {
    files::lock(&workspace.state().join("accounts.lock"))
}

fn in_use_file(workspace: &Workspace) -> PathBuf {
    workspace.state().join("accounts.json")
}

fn read_in_use(workspace: &Workspace) -> Result<InUse> {
    Ok(files::read_versioned(&in_use_file(workspace), VERSION)?.unwrap_or_default())
}
