use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::{Bundle, ENTRY_FILE, InstallStatus, InstalledSkills, Origin, Report, host_folders};

struct Host(TempDir);

impl Host {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn skills(&self) -> InstalledSkills<'static> {
        InstalledSkills::new(&self.path("state"), &|| Ok(()))
    }

    fn install(&self) -> Report {
        self.skills()
            .install(&Origin::BuiltIn, &[self.path("skills")], &|_, _| {
                unreachable!("the built-in skill needs no download")
            })
            .unwrap()
            .remove(0)
    }

    #[track_caller]
    fn assert_whole(&self) {
        let installed = fs::read(self.path("skills/clawclaw/SKILL.md")).unwrap();
        assert_eq!(Some(&installed[..]), Bundle::play_skill().file(ENTRY_FILE));
        let mut names: Vec<_> =
            fs::read_dir(self.path("skills")).unwrap().map(|it| it.unwrap().file_name()).collect();
        names.sort();
        assert_eq!(names, [".ccl-lock", "clawclaw", "clawclaw-author"]);
    }
}

#[test]
fn a_file_that_the_user_added_is_backed_up_and_one_that_the_finder_added_is_not() {
    let host = Host::new();
    assert_eq!(host.install().status, InstallStatus::Installed);
    fs::write(host.path("skills/clawclaw/.DS_Store"), "").unwrap();
    assert_eq!(host.install().status, InstallStatus::Unchanged);

    for number in 1..=2 {
        fs::write(host.path("skills/clawclaw/references/mine.md"), "mine").unwrap();
        let report = host.install();
        assert_eq!(report.status, InstallStatus::Repaired);
        assert_eq!(report.backup, Some(host.path(&format!("state/skill-backups/clawclaw-{number}"))));
        assert_eq!(fs::read_to_string(report.backup.unwrap().join("references/mine.md")).unwrap(), "mine");
        host.assert_whole();
    }
}

#[test]
fn a_swap_that_was_killed_halfway_is_finished() {
    let host = Host::new();
    host.install();
    fs::rename(host.path("skills/clawclaw"), host.path("skills/.clawclaw.ccl-old")).unwrap();
    fs::create_dir_all(host.path("skills/.clawclaw.ccl-new/half")).unwrap();
    fs::remove_file(host.path("state/skills.json")).unwrap();
    assert_eq!(host.install().status, InstallStatus::Unchanged);
    assert_eq!(host.skills().records().unwrap().len(), 2, "the play skill and the author's");
    host.assert_whole();
}

#[test]
fn a_refresh_leaves_an_edited_or_deleted_copy_of_the_current_bundle_alone() {
    let host = Host::new();
    let record = host.install().record;
    fs::write(record.path.join(ENTRY_FILE), "mine").unwrap();
    assert!(
        host.skills()
            .refresh(&record, &|_, _| unreachable!("the built-in skill needs no download"))
            .unwrap()
            .is_none()
    );

    let mut stale = record.clone();
    stale.installed_bundle_hash = "older".into();
    fs::remove_dir_all(&record.path).unwrap();
    assert!(
        host.skills()
            .refresh(&stale, &|_, _| unreachable!("the built-in skill needs no download"))
            .unwrap()
            .is_none()
    );
    assert!(!record.path.exists());
}

#[cfg(unix)]
#[test]
fn a_linked_skill_is_replaced_without_touching_what_it_leads_to() {
    let host = Host::new();
    ["skills", "dotfiles"].into_iter().for_each(|name| fs::create_dir(host.path(name)).unwrap());
    fs::write(host.path("dotfiles/SKILL.md"), "mine").unwrap();
    std::os::unix::fs::symlink(host.path("dotfiles"), host.path("skills/clawclaw")).unwrap();
    let backup = host.install().backup.unwrap();
    for folder in [backup, host.path("dotfiles")] {
        assert_eq!(fs::read_to_string(folder.join(ENTRY_FILE)).unwrap(), "mine");
    }
    host.assert_whole();
}

#[test]
fn hosts_that_share_a_skills_folder_get_one_copy() {
    let host = Host::new();
    assert!(host_folders(host.0.path(), |_| None).is_empty());
    [".codex", ".openclaw", ".hermes", "moved"]
        .into_iter()
        .for_each(|it| fs::create_dir(host.path(it)).unwrap());
    let found = host_folders(host.0.path(), |name| (name == "CLAUDE_CONFIG_DIR").then(|| host.path("moved")));
    assert_eq!(found, ["moved/skills", ".hermes/skills", ".agents/skills"].map(|it| host.path(it)));
}
