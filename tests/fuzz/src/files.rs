//! Files that a stranger can hand over.

use std::io::{Read, Write};
use std::path::{Component, Path};
use std::time::Duration;
use std::{fs, str};

use ccl_hub::{Fetcher, Hub, Source};
use ccl_manifest::{Manifest, ModuleFile};
use ccl_recording::{Compare, Reader, Replay, ReplayError};
use ccl_runtime::Loaded;
use ccl_skills::{Bundle, RemoteBundle};
use ccl_test_support::repository;
use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::Rig;

const EMPTY_COMPONENT: &[u8] = b"\0asm\x0d\0\x01\0";

/// As a module's file, as the section's JSON, or as an author's TOML.
pub fn manifest(_: &Rig, input: &[u8]) -> bool {
    let as_toml = || Manifest::from_toml(str::from_utf8(input).ok()?).ok();
    let in_file = ModuleFile::from_bytes(input.to_vec()).ok().map(|file| (*file.manifest).clone());
    let component = if in_file.is_some() { input } else { EMPTY_COMPONENT };
    let Some(manifest) = in_file.or_else(|| Manifest::from_json(input).ok()).or_else(as_toml) else {
        return false;
    };
    for schema in manifest.events.values().map(|event| &event.payload).chain([&manifest.inputs]) {
        drop(schema.complete(Default::default()));
        drop(schema.complete(schema.properties().map(|(name, _)| (name.clone(), json!(1))).collect()));
    }
    let Ok(embedded) = ccl_manifest::embed(component, &manifest) else { return false };
    assert_eq!(*ModuleFile::from_bytes(embedded).unwrap().manifest, manifest);
    true
}

pub fn manifests(rig: &Rig) -> Vec<Vec<u8>> {
    let manifests = rig.starters.iter().map(|starter| starter.loaded.module.manifest());
    let built = manifests
        .flat_map(|it| [json!(it).to_string().into(), ccl_manifest::embed(EMPTY_COMPONENT, it).unwrap()]);
    let written =
        |name| fs::read(repository().join(format!("examples-modules/{name}/ccl-module.toml"))).unwrap();
    built.chain(["goto", "tailing", "cornered"].map(written)).collect()
}

pub fn index(_: &Rig, input: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("index.json"), input).unwrap();
    let source = Source::new(".", folder.path()).unwrap();
    let Ok(hub) = Hub::open(&[], &[source], &Fetcher::anonymous(Duration::MAX)) else { return false };
    let offers = hub.search("");
    for offer in &offers {
        assert!(!offer.id().starts_with("ccl/") && !offer.id().starts_with("local/"));
        drop((hub.find(offer.id().name()), offer.publisher_key()));
        offer.releases.iter().for_each(|release| drop((release.manifest(), release.sha256())));
    }
    !offers.is_empty()
}

pub fn indexes(rig: &Rig) -> Vec<Vec<u8>> {
    let releases = rig.starters.iter().map(|starter| {
        let mut manifest = json!(starter.loaded.module.manifest());
        manifest["id"] = format!("tide/{}", starter.loaded.module.manifest().id.name()).into();
        json!({"manifest": manifest, "sha256": starter.sha256, "signature": "x", "location": "a/b.wasm"})
    });
    let publishers = json!({"tide": {"key": format!("RWQ{}", "A".repeat(53))}});
    vec![
        json!({"version": 1, "publishers": publishers, "releases": Vec::from_iter(releases)})
            .to_string()
            .into(),
    ]
}

pub fn bundle(_: &Rig, input: &[u8]) -> bool {
    let Ok(promise) = RemoteBundle::parse(input, &ccl_hub::web_url("http://localhost/skill.json").unwrap())
    else {
        return false;
    };
    let stays_inside =
        |path: &str| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    assert!(stays_inside(&promise.name) && !promise.name.is_empty());
    assert!(promise.files().all(|(path, url)| stays_inside(path) && url.scheme().starts_with("http")));
    true
}

pub fn bundles(_: &Rig) -> Vec<Vec<u8>> {
    vec![Bundle::play_skill().manifest("files/").to_string().into()]
}

/// The input is the recording's lines, since hardly any change to packed bytes unpacks.
pub fn recording(rig: &Rig, input: &[u8]) -> bool {
    let mut packed = GzEncoder::new(Vec::new(), Compression::none());
    packed.write_all(input).unwrap();
    let packed = packed.finish().unwrap();
    let Ok(reader) = Reader::new(&packed[..]) else { return false };
    drop(json!(ccl_page::reel_of(reader)));
    let mut replay = Replay::new(Compare::Everything);
    Reader::new(&packed[..]).unwrap().all(|entry| {
        let followed = replay.follow::<ReplayError>(entry, |install, _| {
            let same = rig.starters.iter().find(|it| it.loaded.module.manifest().id == install.manifest.id);
            let module = same.unwrap_or(&rig.starters[0]).loaded.module.clone();
            Ok((Loaded { module, grant: install.grant, inputs: install.inputs }, true))
        });
        followed.is_ok()
    })
}

pub fn recordings(rig: &Rig) -> Vec<Vec<u8>> {
    let headless = fs::read(repository().join("tests/authoring/format-1.cclrec")).unwrap();
    let unpack = |packed: Vec<u8>| {
        let mut lines = Vec::new();
        MultiGzDecoder::new(&packed[..]).read_to_end(&mut lines).unwrap();
        lines
    };
    [headless, crate::live::recording(rig)].map(unpack).into()
}
