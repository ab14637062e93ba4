//! Whatever happens, one layer has control and no Action comes from another.

use std::collections::BTreeSet;

use ccl_game::Action;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const BEHAVIORS: usize = 3;

#[derive(Clone, Debug)]
enum Step {
    Frames(u32),
    Start(usize, Layer, Option<u32>),
    Cancel(Option<Layer>),
    Fire(usize),
    Answer(usize, Answer),
    Meet,
    Wander,
    Remove(usize),
    Install(usize),
    Die,
}

fn step() -> impl Strategy<Value = Step> {
    let layer = || prop::sample::select(vec![Short, Layer::Meeting, Long]);
    let answers =
        vec![Ok(completes()), Ok(sleeps(None, &[])), Ok(acts([action("kill", 2, "")])), Err(trap())];
    prop_oneof![
        60 => (1..8_u32).prop_map(Step::Frames),
        30 => (0..BEHAVIORS, layer(), prop::option::of(0..900_u32)).prop_map(|(a, b, c)| Step::Start(a, b, c)),
        10 => prop::option::of(layer()).prop_map(Step::Cancel),
        20 => (0..2_usize).prop_map(Step::Fire),
        20 => (0..BEHAVIORS, prop::sample::select(answers)).prop_map(|(index, it)| Step::Answer(index, it)),
        5 => Just(Step::Meet),
        15 => Just(Step::Wander),
        3 => (0..BEHAVIORS + 2).prop_map(Step::Remove),
        6 => (0..BEHAVIORS + 2).prop_map(Step::Install),
        1 => Just(Step::Die),
    ]
}

/// The stack as the agent would work it out from its events alone.
#[derive(Default)]
struct Model(BTreeSet<(Layer, String)>);

impl Model {
    fn follow(&mut self, rig: &mut Rig, behaviors: &[Fake], act: impl FnOnce(&mut Rig) -> Epoch) {
        let calls_before: Vec<_> = behaviors.iter().map(Fake::calls).collect();
        let epoch = act(rig);
        // One that ends by its own answer was still on the stack when it was called.
        let mut ended_itself = Vec::new();
        for event in epoch.events.iter().filter(|event| event.fields.contains_key("run")) {
            let layer = serde_json::from_value(event.fields["layer"].clone()).unwrap();
            let job = (layer, event.text("behavior").unwrap().to_owned());
            if event.kind.as_str() == "behavior_started" {
                assert!(self.0.iter().all(|(taken, _)| *taken != layer), "two in {layer:?}");
                self.0.insert(job);
            } else if event.kind.as_str() == "behavior_ended" {
                assert!(self.0.remove(&job), "{job:?} ended and had not started");
                if matches!(event.text("status"), Some("completed" | "faulted")) {
                    ended_itself.push(job);
                }
            }
        }
        let shown = rig.runtime.stack().layers.into_iter().map(|job| (job.layer, job.behavior.to_string()));
        assert_eq!(BTreeSet::from_iter(shown), self.0);

        let is_meeting = rig.runtime.state().unwrap().phase == Phase::Meeting;
        let may_act = |(layer, id): &&(Layer, String)| match is_meeting {
            true => *layer >= Layer::Meeting && id == "local/talker",
            false => *layer != Layer::Meeting,
        };
        let jobs = self.0.iter().chain(&ended_itself);
        let top = jobs.clone().filter(may_act).min();
        let may_be_called = Vec::from_iter(jobs.filter(|job| Some(*job) == top || job.0 == Layer::Meeting));
        let mut called = Vec::new();
        for (behavior, before) in behaviors.iter().zip(calls_before) {
            let (id, calls) = (behavior.id(), behavior.calls() - before);
            let allowed = may_be_called.iter().filter(|(_, job)| job == id.as_str()).count();
            assert!(calls <= allowed, "{id} was called {calls} times, with {may_be_called:?}");
            called.extend((calls > 0).then_some(id));
        }
        for sent in &epoch.actions {
            let Some((layer, id)) = &sent.from else {
                assert_eq!((&sent.request.action, epoch.actions.len()), (&Action::Stop, 1));
                continue;
            };
            assert!(called.contains(id));
            assert_eq!(Some(&(*layer, id.to_string())), top);
            assert_eq!(sent.request.thinking.as_deref(), Some(id.name()));
        }
    }
}

/// Signs its Actions.
fn signing(name: &str, kind: &str) -> Fake {
    let signed = RawAction { thinking: Some(name.into()), ..action(kind, 0, "Hm.") };
    let step = RawAction { thinking: Some(name.into()), ..walk(10.0 * name.len() as f64) };
    Fake::behavior(name, &format!("actions = ['move', '{kind}']")).always(acts([signed, step]))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn only_the_top_and_meeting_layers_are_called_and_only_the_top_one_acts(steps in prop::collection::vec(step(), 1..80)) {
        let mut modules = vec![signing("talker", "speech"), signing("thinker", "think"), signing("reporter", "report")];
        modules.push(Fake::trigger("low", &modules[0], "timeout_ms = 700"));
        modules.push(Fake::trigger("high", &modules[1], "priority = 1\ntimeout_ms = 300"));
        let (mut rig, mut model) = (Rig::new(&Vec::from_iter(&modules)), Model::default());
        rig.fall_back_on(&modules[2]);
        let behaviors = &modules[..BEHAVIORS];
        for step in steps {
            match step {
                Step::Frames(count) => (0..count).for_each(|_| model.follow(&mut rig, behaviors, Rig::tick)),
                Step::Start(index, layer, ms) => model.follow(&mut rig, behaviors, |rig| {
                    rig.start_with(&modules[index], layer, |start| (start.timeout_ms, start.hold_ms) = (ms, ms))
                }),
                Step::Cancel(layer) => model.follow(&mut rig, behaviors, |rig| rig.cancel(layer)),
                Step::Fire(index) => modules[BEHAVIORS + index].will(fires("{}")),
                Step::Answer(index, answer) => modules[index].will_run(move |_| answer.clone()),
                Step::Meet => rig.meet(SubPhase::Speech, Some(1)),
                Step::Wander => rig.wander(),
                Step::Remove(index) => rig.runtime.remove(&modules[index].id()),
                Step::Install(index) => rig.runtime.install(modules[index].loaded()),
                Step::Die => rig.frame.state.you.alive = false,
            }
        }
    }
}
