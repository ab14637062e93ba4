//! The modules of one seat, and what each has built up in this game.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use ccl_game::event::Fields;
use ccl_manifest::{Grant, Kind, Manifest, ModuleId};
use serde::{Deserialize, Serialize};

use crate::control::Pacing;
use crate::notes::{MINUTE_MS, ModuleNotes, RateLimit};
use crate::{CommandError, Module, Stats};

const FAULTS_TO_QUARANTINE: usize = 3;

/// A module, with the grant and inputs that the player gave it.
#[derive(Clone)]
pub struct Loaded {
    pub module: Arc<dyn Module>,
    /// What a Behavior may do. For a Trigger, the most that its Behavior may do as its reflex.
    pub grant: Grant,
    /// For a Perception or Trigger: checked, and with their defaults.
    pub inputs: Fields,
}

pub(crate) struct Slot {
    pub loaded: Loaded,
    pub id: ModuleId,
    pub kind: Kind,
    pub is_removed: bool,
    /// Changes with the module, which tells its instances to start again.
    pub generation: u32,
    /// Taken during a call.
    pub notes: Option<Box<ModuleNotes>>,
    pub text_rate_limit: RateLimit,
    pub event_rate_limit: RateLimit,
    pub refusal_rate_limit: RateLimit,
    /// When a Trigger's cooldown ends.
    pub ready_at_ms: u32,
    pub pacing: Pacing,
    pub stats: Stats,
    recent_faults_ms: Vec<u32>,
}

/// The part of a slot that a checkpoint keeps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedSlot {
    /// It is filled only for a restore. A store is saved key by key, as it changes.
    pub store: BTreeMap<String, String>,
    recent_faults_ms: Vec<u32>,
    quarantined: bool,
    ready_at_ms: u32,
    #[serde(default)]
    pacing: Pacing,
}

/// A seat's modules. Each keeps its slot, which is its index here, for the whole game.
#[derive(Default)]
pub(crate) struct ModuleSlots(Vec<Slot>);

impl Loaded {
    fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.module, &other.module) && self.grant == other.grant && self.inputs == other.inputs
    }
}

impl Slot {
    fn new(loaded: Loaded) -> Self {
        let manifest = loaded.module.manifest();
        Self {
            id: manifest.id.clone(),
            kind: manifest.kind,
            loaded,
            is_removed: false,
            generation: 0,
            notes: None,
            text_rate_limit: RateLimit::default(),
            event_rate_limit: RateLimit::default(),
            refusal_rate_limit: RateLimit::default(),
            ready_at_ms: 0,
            pacing: Pacing::default(),
            stats: Stats::default(),
            recent_faults_ms: Vec::new(),
        }
    }

    fn save(&self) -> SavedSlot {
        SavedSlot {
            store: BTreeMap::new(),
            recent_faults_ms: self.recent_faults_ms.clone(),
            quarantined: self.stats.quarantined,
            ready_at_ms: self.ready_at_ms,
            pacing: self.pacing.clone(),
        }
    }

    pub fn manifest(&self) -> &Manifest {
        self.loaded.module.manifest()
    }

    pub fn can_run(&self) -> bool {
        !self.is_removed && !self.stats.quarantined
    }

    pub fn add_fault(&mut self, now_ms: u32) {
        self.recent_faults_ms.retain(|&then_ms| now_ms.saturating_sub(then_ms) < MINUTE_MS);
        self.recent_faults_ms.push(now_ms);
        self.stats.quarantined = self.recent_faults_ms.len() >= FAULTS_TO_QUARANTINE;
    }
}

impl ModuleSlots {
    pub fn install(&mut self, loaded: Loaded) {
        let (id, kind) = (loaded.module.manifest().id.clone(), loaded.module.manifest().kind);
        if self.0.iter().any(|slot| !slot.is_removed && slot.loaded.is_same_as(&loaded)) {
            return;
        }
        self.remove(&id);
        let Some(slot) = self.0.iter_mut().find(|slot| slot.id == id && slot.kind == kind) else {
            return self.0.push(Slot::new(loaded));
        };
        // The old build's faults and reflexes say nothing of a new one.
        if !Arc::ptr_eq(&slot.loaded.module, &loaded.module) {
            slot.recent_faults_ms.clear();
            slot.stats.quarantined = false;
            slot.pacing = Pacing::default();
        }
        slot.loaded = loaded;
        slot.is_removed = false;
        slot.generation += 1;
    }

    pub fn remove(&mut self, id: &ModuleId) {
        self.0.iter_mut().filter(|slot| slot.id == *id).for_each(|slot| slot.is_removed = true);
    }

    pub fn slots(&self) -> &[Slot] {
        &self.0
    }

    /// The slot of a Behavior that can start, and the inputs to start it with.
    pub fn prepare(&self, id: &ModuleId, inputs: Fields) -> Result<(usize, Fields), CommandError> {
        let is_it = |slot: &Slot| slot.id == *id && slot.kind == Kind::Behavior && !slot.is_removed;
        let index = self.0.iter().position(is_it).ok_or_else(|| CommandError::NotLoaded(id.clone()))?;
        if self[index].stats.quarantined {
            return Err(CommandError::Quarantined(id.clone()));
        }
        match self[index].manifest().inputs.complete(inputs) {
            Ok(inputs) => Ok((index, inputs)),
            Err(cause) => Err(CommandError::InvalidInputs { behavior: id.clone(), cause }),
        }
    }

    pub fn save(&self) -> BTreeMap<ModuleId, SavedSlot> {
        let saved = self.0.iter().map(|slot| (slot.id.clone(), slot.save()));
        saved.filter(|(_, slot)| *slot != SavedSlot::default()).collect()
    }

    pub fn restore(&mut self, mut saved: BTreeMap<ModuleId, SavedSlot>) {
        for slot in &mut self.0 {
            if let Some(saved) = saved.remove(&slot.id) {
                slot.notes = Some(Box::new(ModuleNotes::with_store(saved.store)));
                slot.recent_faults_ms = saved.recent_faults_ms;
                slot.stats.quarantined = saved.quarantined;
                slot.ready_at_ms = saved.ready_at_ms;
                slot.pacing = saved.pacing;
            }
        }
    }
}

impl Index<usize> for ModuleSlots {
    type Output = Slot;

    fn index(&self, index: usize) -> &Slot {
        &self.0[index]
    }
}

impl IndexMut<usize> for ModuleSlots {
    fn index_mut(&mut self, index: usize) -> &mut Slot {
        &mut self.0[index]
    }
}
