use ccl_app::hub::browse;
use ccl_app::modules::listing::{self, KindDetails};
use ccl_app::modules::{Inputs, switches};
use ccl_app::play::behavior::{self, Fallback};
use ccl_app::play::load;
use ccl_game::Role;
use ccl_manifest::Kind;

use crate::*;

#[test]
fn a_disabled_behavior_leaves_the_overview_and_cannot_be_a_fallback() {
    let workspace = Workspace::new();
    let context = &workspace.context();
    let has_patrol =
        || load::load(context).unwrap().behaviors.iter().any(|it| it.id.as_str() == "ccl/patrol");
    let set_patrol =
        || behavior::set_fallback(context, Fallback::Behavior("patrol".into()), Some(Role::CrabGeneric));
    assert!(has_patrol());
    assert!(!switches::disable(context, Kind::Behavior, "patrol").unwrap().module.enabled);
    assert!(!has_patrol());
    assert_eq!(code(set_patrol()), Code::BehaviorDisabled);

    switches::enable(context, Kind::Behavior, "patrol").unwrap();
    let fallbacks = set_patrol().unwrap().fallbacks;
    let with_patrol = fallbacks.iter().filter(|(_, id)| id.as_ref().unwrap().as_str() == "ccl/patrol");
    assert_eq!(Vec::from_iter(with_patrol.map(|(role, _)| *role)), [Role::CrabGeneric]);
}

#[test]
fn inputs_that_do_not_fit_are_refused_and_change_nothing() {
    let workspace = Workspace::new();
    let context = &workspace.context();
    let configured = || match listing::info(context, Kind::Perception, "tailing").unwrap().module.details {
        KindDetails::Perception { configured, .. } => configured.unwrap(),
        other => panic!("{other:?}"),
    };
    let configure = |pair: String| {
        let inputs = Inputs { pairs: vec![pair], ..Inputs::default() };
        switches::configure(context, Kind::Perception, "tailing", &inputs, false)
    };
    let defaults = configured();
    let (key, default) = defaults.iter().find(|(_, value)| value.is_number()).unwrap();
    assert_eq!(code(configure(format!("{key}=much"))), Code::InputInvalid);
    assert_eq!(code(configure(key.clone())), Code::Usage);
    assert_eq!(configured(), defaults);

    let more = default.as_f64().unwrap() + 1.0;
    configure(format!("{key}={more}")).unwrap();
    assert_eq!(configured()[key].as_f64(), Some(more));
}

#[test]
fn searching_the_hub_finds_a_starter_trigger_that_is_not_installed_and_makes_no_account() {
    let workspace = Workspace::new();
    let context = &workspace.context();
    let found = browse::search(context, "trigger", 1).unwrap();
    assert!(found.total > 1 && found.modules.len() == 1);
    assert_eq!(browse::info(context, "body-seen").unwrap().module.installed_version, None);
    assert_eq!(code(listing::info(context, Kind::Trigger, "body-seen")), Code::ModuleNotFound);
    assert!(context.existing_account().unwrap().is_none());
}
