//! What a module is granted. Live play, headless games and replays all ask here.

use ccl_game::event::Fields;
use ccl_manifest::{Entry, Grant, Kind};
use ccl_recording::Install;

/// The terms on which a module runs.
pub struct Terms {
    pub grant: Grant,
    /// A Behavior has none here, since it gets its inputs each time that it is started.
    pub inputs: Fields,
}

impl Terms {
    /// A Trigger has the grant of its `behavior`, and no more of it than the player has `agreed` to.
    /// The error says how the `chosen` inputs do not fit.
    pub fn new(
        entry: &Entry,
        behavior: Option<&Grant>,
        agreed: Option<&Grant>,
        chosen: Fields,
    ) -> Result<Self, String> {
        let manifest = entry.manifest();
        let grant = match (behavior, agreed) {
            (Some(behavior), Some(agreed)) => behavior & agreed,
            (Some(behavior), None) => behavior.clone(),
            (None, _) => entry.grant.clone(),
        };
        let inputs = match manifest.kind {
            Kind::Behavior => Fields::new(),
            Kind::Perception | Kind::Trigger => manifest.inputs.complete(chosen)?,
        };
        Ok(Self { grant, inputs })
    }

    /// For a module that runs in place of a recorded one. It gets those inputs that the player chose
    /// and it knows of, and its own defaults for the rest.
    pub fn in_place_of(recorded: Install, entry: &Entry) -> Result<Self, String> {
        let Install { manifest, grant, mut inputs, .. } = recorded;
        inputs.retain(|key, value| {
            let was_default =
                manifest.inputs.properties().any(|(name, it)| name == key && it["default"] == *value);
            let is_known = entry.manifest().inputs.properties().any(|(name, _)| name == key);
            is_known && !was_default
        });
        let behavior = (entry.manifest().kind == Kind::Trigger).then_some(&grant);
        Self::new(entry, behavior, None, inputs)
    }
}
