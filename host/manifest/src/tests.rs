use std::fs;

use ccl_error::Code;
use serde_json::{Value, json};

use super::*;

const SHADOW: &str = r#"id = "local/shadow"
version = "1.0.0"
kind = "behavior"
api = 3
description = "Follows one seat. 跟踪"
actions = ["move"]

[inputs]
type = "object"
required = ["seat"]
properties.seat = { type = "integer", minimum = 1 }
properties.gap = { type = "number", default = 80 }
"#;

fn shadow() -> Manifest {
    Manifest::from_toml(SHADOW).unwrap()
}

fn module(toml: &str) -> Vec<u8> {
    embed(&wat::parse_str("(component (core module))").unwrap(), &Manifest::from_toml(toml).unwrap()).unwrap()
}

fn with_section(json: &str) -> Vec<u8> {
    wat::parse_str(format!("(component (@custom \"ccl.manifest\" {json:?}))")).unwrap()
}

fn refusal(bytes: Vec<u8>) -> Code {
    ModuleFile::from_bytes(bytes).unwrap_err().code()
}

fn complete(inputs: Value) -> Result<Value, String> {
    shadow().inputs.complete(inputs.as_object().unwrap().clone()).map(Value::Object)
}

#[test]
fn a_manifest_saved_on_windows_is_the_same_manifest() {
    assert_eq!(Manifest::from_toml(&format!("\u{feff}{}", SHADOW.replace('\n', "\r\n"))).unwrap(), shadow());
}

#[test]
fn embedding_again_replaces_the_manifest() {
    let second = Manifest::from_toml(&SHADOW.replace("1.0.0", "2.0.0")).unwrap();
    let bytes = embed(&module(SHADOW), &second).unwrap();
    assert_eq!(bytes.len(), module(SHADOW).len());
    assert_eq!(*ModuleFile::from_bytes(bytes).unwrap().manifest, second);
}

#[test]
fn each_mistake_in_a_manifest_is_named() {
    for (from, to, cause) in [
        ("local/shadow", "Local/Shadow", "publisher/name"),
        ("local/shadow", "local/../x", "publisher/name"),
        ("1.0.0", "1.0", "version"),
        ("api = 3", "api = 2", "`api` must be 3"),
        ("actions", "action", "unknown field `action`"),
        ("\"move\"", "\"fly\"", "unknown variant `fly`"),
        ("kind = \"behavior\"\napi = 3", "kind = \"trigger\"\napi = 4", "only a Behavior may have `actions`"),
        ("minimum = 1", "pattern = \"(a+)+\"", "`inputs.properties.seat.pattern` is not allowed"),
        ("minimum = 1", "\"$ref\" = \"#\"", "`inputs.properties.seat.$ref` is not allowed"),
        ("minimum = 1", "minimum = \"1\"", "must be a number"),
        ("\"integer\"", "\"int\"", "must be one of"),
        ("\"object\"", "\"array\"", "`inputs.type` must be \"object\""),
    ] {
        let error = Manifest::from_toml(&SHADOW.replace(from, to)).unwrap_err();
        assert!(error.to_string().contains(cause), "{to}: {error}");
    }
}

#[test]
fn a_perception_cannot_declare_an_event_of_the_servers() {
    let declaring = |name: &str| {
        let heading = "id='a/b'\nversion='1.0.0'\nkind='perception'\napi=2\ndescription=''";
        Manifest::from_toml(&format!("{heading}\n[events.{name:?}]"))
    };
    assert!(declaring("visual.body_seen").is_ok());
    assert!(declaring("kill").is_err());
    assert!(declaring("visual.</channel>").is_err());
}

#[test]
fn a_later_api_is_too_new_whatever_else_it_holds() {
    assert_eq!(refusal(with_section(r#"{"kind":"behavior","api":4,"wings":2}"#)), Code::ApiTooNew);
}

const SPEECH_IMPORT: &str = r#"(import "clawclaw:speech/reader@1.0.0" (instance))"#;

#[test]
fn embedding_lists_the_optional_packages_that_the_outer_component_imports() {
    let requires = |inside: &str| {
        let component = wat::parse_str(format!("(component {inside})")).unwrap();
        let file = ModuleFile::from_bytes(embed(&component, &shadow()).unwrap()).unwrap();
        assert_eq!(file.manifest.api, 3);
        Vec::from_iter(file.manifest.requires.clone())
    };
    assert_eq!(requires(&format!("(core module) (component) {SPEECH_IMPORT}")), ["clawclaw:speech@1.0.0"]);
    assert!(requires(&format!("(component {SPEECH_IMPORT})")).is_empty());
    assert!(requires(r#"(import "clawclaw:game/read@1.0.0" (instance))"#).is_empty());
}

/// ccl 0.8.0 reads `kind` and `api` first, and refuses any key that it does not know.
#[test]
fn only_a_manifest_with_requires_looks_too_new_to_the_first_release() {
    let embedded =
        |manifest: Manifest| serde_json::from_slice::<Value>(&manifest.to_json().unwrap()).unwrap();
    let plain = embedded(shadow());
    assert_eq!((&plain["api"], plain.get("requires")), (&json!(3), None));
    let requires = OPTIONAL_PACKAGES.map(String::from).into();
    assert_eq!(embedded(Manifest { requires, ..shadow() })["api"], 103);
}

#[test]
fn a_package_or_api_of_a_later_ccl_is_named_whatever_else_the_manifest_holds() {
    for (needs, cause) in [
        (r#""api":103,"requires":["clawclaw:speech@2.0.0"]"#, "\"clawclaw:speech@2.0.0\", which this ccl"),
        (r#""api":104,"requires":["clawclaw:speech@1.0.0"]"#, "Behavior API 4,"),
        (r#""api":103"#, "Behavior API 103,"),
    ] {
        let module = with_section(&format!(r#"{{"kind":"behavior",{needs},"wings":2}}"#));
        let error = ModuleFile::from_bytes(module).unwrap_err();
        assert!(error.code() == Code::ApiTooNew && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_file_cut_at_any_byte_is_refused() {
    let whole = module(SHADOW);
    for length in 0..whole.len() {
        let code = refusal(whole[..length].to_vec());
        assert!(
            [Code::NotAComponent, Code::ModuleTruncated, Code::ManifestMissing].contains(&code),
            "{length}: {code}"
        );
    }
    assert_eq!(refusal(whole[..whole.len() - 1].to_vec()), Code::ModuleTruncated);
}

#[test]
fn the_manifest_limit_holds_from_both_sides() {
    let sized = |bytes: usize| {
        let json = r#"{"id":"a/b","version":"1.0.0","kind":"behavior","api":3,"description":""}"#;
        with_section(&format!("{json}{}", " ".repeat(bytes - json.len())))
    };
    assert!(ModuleFile::from_bytes(sized(MAX_MANIFEST_BYTES)).is_ok());
    assert_eq!(refusal(sized(MAX_MANIFEST_BYTES + 1)), Code::ManifestTooLarge);
}

#[test]
fn the_file_limit_holds_from_both_sides() {
    let sized = |bytes: u64| {
        let mut module = module(SHADOW);
        // A custom section with no name, whose size takes four bytes.
        let size = bytes as usize - module.len() - 5;
        module.extend([
            0,
            size as u8 | 128,
            (size >> 7) as u8 | 128,
            (size >> 14) as u8 | 128,
            (size >> 21) as u8,
        ]);
        module.resize(bytes as usize, 0);
        module
    };
    assert!(ModuleFile::from_bytes(sized(MAX_FILE_BYTES)).is_ok());
    assert_eq!(refusal(sized(MAX_FILE_BYTES + 1)), Code::ModuleTooLarge);
}

#[test]
fn the_section_limit_holds_from_both_sides() {
    let empty = |count| [b"\0asm\x0d\0\x01\0".to_vec(), [0, 1, 0].repeat(count)].concat();
    assert_eq!(refusal(empty(MAX_SECTIONS)), Code::ManifestMissing);
    assert_eq!(refusal(empty(MAX_SECTIONS + 1)), Code::ModuleTooLarge);
}

#[test]
fn inputs_get_their_defaults_and_mistakes_are_named() {
    assert_eq!(complete(json!({"seat": 3})), Ok(json!({"seat": 3, "gap": 80})));
    assert_eq!(complete(json!({"seat": 3.0, "gap": 80.5})).unwrap().to_string(), r#"{"seat":3,"gap":80.5}"#);
    assert_eq!(complete(json!({})).unwrap_err(), "\"seat\" is a required property");
    assert_eq!(complete(json!({"seat": 0})).unwrap_err(), "seat: 0 is less than the minimum of 1");
    assert_eq!(
        complete(json!({"saet": 1})).unwrap_err(),
        r#"there is no input "saet"; it takes ["gap", "seat"]"#
    );
}

#[test]
fn broken_files_are_listed_with_reasons_and_hide_no_other() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [
        ("a-core.wasm", wat::parse_str("(module)").unwrap()),
        ("b-bare.wasm", wat::parse_str("(component)").unwrap()),
        ("c-garbled.wasm", with_section("{")),
        ("d-good.wasm", module(SHADOW)),
        ("e-twin.wasm", module(SHADOW)),
        ("f-impostor.wasm", module(&SHADOW.replace("local/", "ccl/"))),
        ("._d-good.wasm", b"resource fork".to_vec()),
        ("notes.txt", Vec::new()),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let mut catalog = Catalog::default();
    catalog.add_local(folder.path());
    let codes: Vec<_> = catalog.unusable().iter().map(|unusable| unusable.code.clone()).collect();
    assert_eq!(
        codes,
        [
            Code::NotAComponent,
            Code::ManifestMissing,
            Code::ManifestInvalid,
            Code::DuplicateId,
            Code::IdNotLocal
        ]
    );
    assert_eq!(catalog.find("shadow", None).unwrap().manifest(), &shadow());
    assert!(matches!(catalog.find("shadow", Some(Kind::Trigger)), Err(LookupError::Unusable { .. })));
    assert!(matches!(catalog.find("local/a-core", None), Err(LookupError::Unusable { .. })));
}

#[test]
fn a_file_swapped_after_discovery_is_not_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shadow.wasm");
    fs::write(&path, module(SHADOW)).unwrap();
    let file = ModuleFile::open(&path).unwrap();
    assert_eq!(file.contents().unwrap().sha256, sha256_hex(&module(SHADOW)));
    fs::write(&path, module(&SHADOW.replace("\"move\"", "\"kill\""))).unwrap();
    assert_eq!(file.contents().unwrap_err().code(), Code::ModuleChanged);
}
