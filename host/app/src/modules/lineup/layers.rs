//! Which of a seat's listed Behaviors runs in which layer.

use ccl_game::Permission;
use ccl_manifest::{Kind, ModuleId};
use ccl_runtime::Policy;

use super::Listed;

const MEETING_PERMISSIONS: [Permission; 3] = [Permission::Speech, Permission::Vote, Permission::Think];

pub struct Layers<'list> {
    pub long: Option<&'list Listed>,
    pub meeting: Option<&'list Listed>,
    /// The Behaviors that the listed Triggers start, whether or not they are listed too.
    pub reflexes: Vec<ModuleId>,
    /// One for each Behavior that is listed in vain.
    pub warnings: Vec<String>,
}

impl<'list> Layers<'list> {
    pub fn assign(listed: &'list [Listed], policy: &Policy) -> Self {
        let bindings = listed.iter().filter_map(|module| module.manifest().trigger.as_ref());
        let reflexes = Vec::from_iter(bindings.map(|binding| binding.behavior.clone()));
        let behaviors = listed.iter().filter(|module| module.manifest().kind == Kind::Behavior);
        let (bound, free): (Vec<_>, Vec<_>) = behaviors.partition(|module| reflexes.contains(module.id()));
        let is_for_meetings = |module: &&Listed| free.len() > 1 && only_talks(module);
        let (talkers, others): (Vec<_>, Vec<_>) = free.iter().copied().partition(is_for_meetings);

        let mut warnings = Vec::new();
        for module in bound.into_iter().filter(|module| !module.inputs.is_empty()) {
            warnings.push(format!(
                "{} is a reflex, whose inputs come from its Trigger and not from you.",
                module.id()
            ));
        }
        if let [meeting, rest @ ..] = &talkers[..] {
            let cause = format!("{} has the meeting layer", meeting.id());
            warnings.extend(rest.iter().map(|module| format!("{} never runs: {cause}.", module.id())));
        }
        if let [long, rest @ ..] = &others[..] {
            warnings.extend(rest.iter().map(|module| second_long_warning(module.id(), long.id(), policy)));
        }
        Self { long: others.first().copied(), meeting: talkers.first().copied(), reflexes, warnings }
    }
}

pub(super) fn only_talks(module: &Listed) -> bool {
    let grant = &module.entry.grant;
    !grant.is_empty() && grant.iter().all(|permission| MEETING_PERMISSIONS.contains(permission))
}

fn second_long_warning(id: &ModuleId, long: &ModuleId, policy: &Policy) -> String {
    if policy.fallback.as_ref() == Some(id) {
        return format!("{id} runs only if {long} ends, as the fallback that every seat has anyway.");
    }
    format!(
        "{id} never runs: {long} has the long layer. A second Behavior runs only if a listed Trigger \
         starts it, or if it is granted nothing but speech, vote or think."
    )
}
