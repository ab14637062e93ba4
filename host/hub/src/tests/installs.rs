use std::{fs, thread};

use ccl_error::Code;
use ccl_game::Permission::{Kill, Move};
use ccl_manifest::{Catalog, Grant};

use super::{World, behavior, code, trigger};
use crate::error::IO_ERROR;
use crate::{Installer, Reading};

fn catalog(world: &World, reading: Reading) -> Catalog {
    let mut catalog = Catalog::default();
    world.store.add_to(&mut catalog, &world.starters, reading);
    catalog
}

#[test]
fn a_changed_file_is_unusable_until_it_is_installed_again_and_hides_no_other() {
    for reading in [Reading::Manifests, Reading::Whole] {
        let world = World::new();
        world.install("second/filler").unwrap();
        let file = world.store.module_file(&world.install("first/filler").unwrap().now);
        assert_eq!(catalog(&world, reading).entries().count(), 2);

        // An empty custom section: the manifest is as it was.
        fs::write(&file, [fs::read(&file).unwrap(), vec![0, 1, 0]].concat()).unwrap();
        let found = catalog(&world, reading);
        assert_eq!((found.entries().count(), found.unusable()[0].code.clone()), (1, Code::ModuleChanged));
        world.install("first/filler").unwrap();
        assert_eq!(catalog(&world, reading).entries().count(), 2);
    }
}

#[test]
fn an_installed_starter_follows_the_binary() {
    let mut world = World::new();
    assert_eq!(catalog(&world, Reading::Whole).entries().count(), 0);
    let id = world.install("alert").unwrap().id;
    world.starters = vec![trigger("ccl/alert@1.1.0", "ccl/flee")];
    assert_eq!(catalog(&world, Reading::Whole).get(&id).unwrap().manifest().version.to_string(), "1.1.0");
    world.starters.clear();
    assert_eq!(catalog(&world, Reading::Whole).unusable()[0].code, Code::ModuleNotFound);
}

#[test]
fn consent_must_name_everything_that_is_new_and_grants_nothing_else() {
    let world = World::new();
    world.publish(&behavior("alice/shadow@1.0.0", &["move"]));
    world.install("shadow").unwrap();
    world.publish(&behavior("alice/shadow@2.0.0", &["move", "kill", "vote"]));
    let error = world.install_allowing("shadow", &["kill"]).unwrap_err();
    assert_eq!(error.code, Code::ConsentRequired);
    assert!(error.message.ends_with(": kill, vote") && error.hint.contains("--allow kill,vote"), "{error:?}");
    assert_eq!(world.install_allowing("shadow", &["kill", "vote", "speech"]).unwrap().now.actions.len(), 3);

    world.publish(&behavior("alice/shadow@3.0.0", &["kill"]));
    assert_eq!(world.install("shadow").unwrap().now.actions, Grant::from([Kill]));
    assert_eq!(code(world.install("shadow@1.0.0")), Code::ConsentRequired);
}

#[test]
fn binding_another_behavior_or_becoming_a_trigger_needs_consent() {
    let world = World::new();
    world.publish(&behavior("alice/jumpy@1.0.0", &[]));
    world.install("jumpy").unwrap();
    for (version, bound) in [("2.0.0", "ccl/flee"), ("3.0.0", "ccl/hunt")] {
        world.publish(&trigger(&format!("alice/jumpy@{version}"), bound));
        assert_eq!(code(world.install("jumpy")), Code::ConsentRequired);
        world.install_allowing("jumpy", &[bound]).unwrap();
    }
}

#[test]
fn a_pinned_key_outlasts_its_modules_until_another_is_accepted() {
    let world = World::new();
    world.publish(&behavior("alice/shadow@1.0.0", &[]));
    world.store.uninstall(&world.install("shadow").unwrap().id).unwrap();
    let other = world.publish_with("second", "new", &behavior("alice/other@1.0.0", &[])).unwrap();
    assert_eq!(code(world.install("other")), Code::PublisherChanged);

    let mut installer = world.installer(&[]);
    installer.consent.accepted_key = Some(other.key);
    installer.install(&"other".parse().unwrap()).unwrap();
    assert_eq!(code(world.install("shadow")), Code::PublisherChanged);
}

#[test]
fn other_bytes_under_the_installed_version_are_refused() {
    let world = World::new();
    world.publish(&behavior("alice/shadow@1.0.0", &["move"]));
    world.install("shadow").unwrap();
    fs::remove_dir_all(world.path("first")).unwrap();
    world.publish(&behavior("alice/shadow@1.0.0", &[]));
    assert_eq!(code(world.install("shadow")), Code::ReleaseChanged);
}

#[test]
fn a_loose_file_is_unsigned_and_cannot_pass_for_a_signed_module() {
    let world = World::new();
    let install = |release| world.install(&world.save(&behavior(release, &[])));
    assert_eq!(install("bob/loose@1.0.0").unwrap().now.publisher_key, None);
    assert_eq!(code(install("ccl/anything@1.0.0")), Code::ReservedPublisher);

    let published = world.publish(&behavior("alice/shadow@1.0.0", &[]));
    assert_eq!(code(install("alice/shadow@1.1.0")), Code::SignatureRequired);
    assert_eq!(install("alice/shadow@1.0.0").unwrap().now.publisher_key, Some(published.key));

    fs::remove_dir_all(world.path("first")).unwrap();
    assert_eq!(code(install("alice/shadow@1.1.0")), Code::SignatureRequired);
    let target = world.save(&behavior("bob/loose@1.1.0", &[])).parse().unwrap();
    assert_eq!(world.installer(&[]).install(&target).unwrap().1[0].code, Code::IndexUnreachable);
}

#[test]
fn a_loose_file_cannot_take_the_id_of_ones_own_module() {
    let world = World::new();
    let target = world.save(&behavior("local/mine@1.0.0", &[])).parse().unwrap();
    let installer = Installer { own_ids: &["local/mine".parse().unwrap()], ..world.installer(&[]) };
    assert_eq!(code(installer.install(&target)), Code::DuplicateId);
    world.installer(&[]).install(&target).unwrap();
}

#[test]
fn a_module_that_does_not_link_leaves_no_trace() {
    let world = World::new();
    let installer = Installer { check: &|_| Err(IO_ERROR.because("no")), ..world.installer(&[]) };
    assert_eq!(code(installer.install(&"first/filler".parse().unwrap())), Code::IoError);
    assert!(!world.path("account").exists());
}

#[test]
fn rollback_restores_the_old_grant_and_prune_keeps_what_it_needs() {
    let world = World::new();
    assert_eq!(code(world.store.rollback("shadow")), Code::NotInstalled);
    for (version, actions) in [("1.0.0", &["move"][..]), ("2.0.0", &["move"]), ("3.0.0", &["move", "kill"])] {
        world.publish(&behavior(&format!("alice/shadow@{version}"), actions));
        world.install_allowing("shadow", &["kill"]).unwrap();
    }
    world.install("shadow").unwrap();
    assert_eq!(world.store.prune().unwrap(), 1);
    assert_eq!(world.store.prune().unwrap(), 0);

    let back = world.store.rollback("shadow").unwrap();
    assert_eq!((back.now.version.to_string(), back.now.actions), ("2.0.0".into(), Grant::from([Move])));
    fs::write(world.store.module_file(&back.before.unwrap()), "damaged").unwrap();
    assert_eq!(code(world.store.rollback("shadow")), Code::ModuleChanged);

    world.install("first/filler").unwrap();
    assert_eq!(code(world.store.rollback("filler")), Code::NothingToRollBack);
}

/// A kill can leave an unfinished module, a whole one that nothing names, or an unfinished loadout.
#[test]
fn whatever_a_killed_install_left_a_rerun_writes_over() {
    let world = World::new();
    world.publish(&behavior("alice/shadow@1.0.0", &[]));
    world.install("shadow").unwrap();
    let old_loadout = fs::read(world.store.loadout_file()).unwrap();
    world.publish(&behavior("alice/shadow@2.0.0", &[]));
    let new = world.install("shadow").unwrap().now;
    let (module, whole) = (world.store.module_file(&new), world.store.loadout().unwrap());

    for unfinished in [module.clone(), world.store.loadout_file()] {
        fs::write(world.store.loadout_file(), &old_loadout).unwrap();
        if unfinished == module {
            fs::remove_file(&module).unwrap();
        }
        let unfinished = unfinished.with_added_extension("partial");
        fs::write(&unfinished, vec![b'x'; 100_000]).unwrap();
        assert_eq!(world.install("shadow").unwrap().before.unwrap().version.to_string(), "1.0.0");
        assert_eq!(world.store.loadout().unwrap(), whole);
        assert!(world.store.read_verified(&new).is_ok() && !unfinished.exists());
    }
}

#[test]
fn publishes_and_installs_at_once_all_count() {
    let world = World::new();
    thread::scope(|scope| {
        for number in 0..8 {
            let world = &world;
            scope.spawn(move || {
                world.publish(&behavior(&format!("alice/m{number}@1.0.0"), &[]));
                world.install(&format!("m{number}")).unwrap();
            });
        }
    });
    assert_eq!(world.store.loadout().unwrap().modules.len(), 8);
}

#[test]
fn a_loadout_from_a_later_ccl_is_refused_untouched() {
    let world = World::new();
    fs::create_dir(world.path("account")).unwrap();
    fs::write(world.store.loadout_file(), r#"{"version":2}"#).unwrap();
    assert_eq!(code(world.install("first/filler")), Code::FormatTooNew);
    assert_eq!(catalog(&world, Reading::Manifests).unusable()[0].code, Code::FormatTooNew);
    assert_eq!(fs::read_to_string(world.store.loadout_file()).unwrap(), r#"{"version":2}"#);
}
