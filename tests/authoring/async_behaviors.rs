//! A real TypeScript Behavior with `async run`, in real games.

use std::fs;

use ccl_test_support::owner::{Running, parse};
use ccl_test_support::{Home, eventually};
use serde_json::{Value, json};

use crate::support::{assert_has, author, edit, failing, new_project, text};

/// Building JavaScript takes seconds, so one module holds every plan, and an input chooses.
const SOURCE: &str = "import { ClawclawBehavior, walkToRoom } from 'ccl-sdk/behavior-plugin';
const BUILD = 'first';
const plans = {
  async rejects(bot) { await bot.sleep(1); throw new Error('gave up'); },
  async endless() { for (;;) await null; },
  async waits(bot) { await bot.sleep(10); await bot.event('no_such_event'); },
  async loses(bot) { bot.api.store.set('m', new Map([[1, 2]])); },
  async roams(bot) {
    for (;;) await Promise.race([bot.do(walkToRoom(Math.random() < 0.5 ? 'lab' : 'bridge')), bot.sleep(3), bot.event('kill')]).catch(() => {});
  },
  async errand(bot) {
    let firedIn;
    setTimeout(() => (firedIn = bot.state.phase), 2000);
    const met = bot.event('meeting_start').then(() => bot.state.phase);
    bot.event('vote_phase_start').then(() => bot.state.phase === 'meeting' && bot.act({ type: 'vote', seat: 'skip' }));
    await bot.do(walkToRoom('bridge'));
    return { room: bot.state.you.room, fired_in: firedIn, heard_in: await met };
  },
  async counts(bot) {
    const starts = (bot.api.store.get('starts') ?? 0) + 1;
    bot.api.store.set('starts', starts);
    setInterval(() => console.log(`${BUILD} build ticks`), 1000);
    console.log(`${BUILD} build, start ${starts}`);
    await bot.event('behavior_never_ends');
  },
  async resumes(bot) {
    const kept = 'memory';
    const walk = bot.do(walkToRoom('bridge'));
    console.log('walking');
    while (!bot.input.resumed) await bot.nextFrame();
    await walk;
    return { kept, room: bot.state.you.room };
  },
};
export default class extends ClawclawBehavior {
  run(bot) { return plans[this.inputs.plan](bot); }
}";

const MANIFEST: &str = "id = 'local/planner'\nversion = '1.0.0'\nkind = 'behavior'\napi = 3
description = 'Follows a plan.'\nactions = ['move']\n[inputs]\nproperties.plan = { type = 'string', default = 'roams' }";

/// Seat 2 reports a body just as seat 1 sets off.
const MEETING: &str = "secs = 900
seats.1 = { role = 'shrimp_generic', at = 'medbay' }
seats.2 = { at = 'lab', runs = 'ccl/report-body' }
seats.3 = { at = [1500, 250], dead = true }
never = [{ event = 'action_refused', reason = 'not_granted' }]\n";

/// The player lives, and the game goes on, until the test ends it.
const ENDLESS: &str = "game_secs = 86400\nkill_cooldown_secs = 86400\ntask_goal = 999999\nopen_sabotages = 0";

fn add_planner(home: &Home) {
    fs::write(new_project(home, "planner", "behavior", "ts"), SOURCE).expect("it can be written");
    fs::remove_dir_all(home.path().join("planner/scenarios")).expect("the template has them");
    home.write("planner/ccl-module.toml", MANIFEST);
}

#[test]
fn an_async_behavior_faults_sleeps_replays_and_outlives_a_meeting_as_documented() {
    let home = author();
    // Whether fuel or time runs out first is otherwise up to the machine.
    home.write(".clawclaw/config.toml", "[limits]\ncall_ms = 60000\ncompile_secs = 600\n");
    add_planner(&home);
    home.json(&["module", "build", "planner", "--json"]);
    let test = |plan| ["module", "test", "planner/planner.wasm", "--games", "1", "--json", "--set", plan];

    let rejected = failing(&home, &test("plan=rejects"))["faults"][0].take();
    assert_eq!((&rejected["kind"], &rejected["message"]), (&json!("exception"), &json!("Error: gave up")));
    assert!(text(&rejected["at"]).starts_with("src/index.ts:4:"), "{rejected}");
    assert_eq!(failing(&home, &test("plan=endless"))["faults"][0]["kind"], "fuel");
    assert_has(&home.json(&test("plan=loses"))["log"], "is a Map, which JSON turns into {}");

    home.json(&["arena", "run", "--seat", "planner/planner.wasm", "--record", "games", "--json"]);
    assert_eq!(home.json(&["replay", "games/seed-1.cclrec", "--verify", "--json"])["identical"], true);

    home.write("planner/scenarios/only.toml", "secs = 60\nnever = [{ event = 'kill' }]");
    let waited = home.json(&["module", "test", "planner", "--games", "0", "--set", "plan=waits", "--json"]);
    assert_eq!(waited["calls"], 2, "one to begin, and one after the sleep");

    outlives_a_meeting(&home, "wandering", "");
    edit(&home.path().join("planner/ccl-module.toml"), "['move']", "['move', 'vote']");
    outlives_a_meeting(&home, "meeting", "{ action = 'vote' },");
}

/// `phase` is when the plan's timer fires and it hears of the meeting.
fn outlives_a_meeting(home: &Home, phase: &str, during: &str) {
    let result = format!("{{ room = 'bridge', fired_in = '{phase}', heard_in = '{phase}' }}");
    let expect = format!(
        "expect = [{{ event = 'meeting_start' }}, {during} {{ event = 'meeting_ended' }},
            {{ event = 'behavior_ended', status = 'completed', result = {result} }}]"
    );
    home.write("planner/scenarios/only.toml", format!("{MEETING}{expect}"));
    let tested = home.json(&["module", "test", "planner", "--games", "0", "--set", "plan=errand", "--json"]);
    assert_eq!(tested["scenarios"][0]["ok"], true, "{tested:#}");
    // Only the move that crossed the report on its way can have been refused.
    assert!(tested["refusals"]["wrong_phase"].as_u64() <= Some(1), "{tested:#}");
}

fn messages(dev: &Running) -> Vec<String> {
    let lines = dev.lines().into_iter().map(|line| parse(&line)["line"]["message"].take());
    lines.filter_map(|message| message.as_str().map(str::to_owned)).collect()
}

fn logged(dev: &Running, message: &str) {
    eventually(message, || messages(dev).iter().any(|line| line == message).then_some(()));
}

fn end_of_planner(home: &Home) -> Option<Value> {
    let is_it = |event: &Value| event["type"] == "behavior_ended" && event["behavior"] == "local/planner";
    home.all_events().into_iter().find(is_it)
}

#[test]
fn an_async_behavior_carries_on_after_losing_control_and_starts_afresh_when_swapped() {
    let home = author().with_arena(5, ENDLESS);
    add_planner(&home);
    let _owner = home.spawn(&["start", "match"]);
    home.stored("game_started");
    let dev = home.spawn(&["module", "dev", "planner", "--json"]);
    eventually("the first build", || {
        dev.lines().iter().find(|it| parse(it)["status"] == "installed").cloned()
    });
    let start = |plan| home.json(&["behavior", "start", "local/planner", "--layer", "long", "--set", plan]);

    start("plan=resumes");
    logged(&dev, "walking");
    home.json(&["behavior", "start", "ccl/wait", "--layer", "short", "--set", "secs=1", "--wait"]);
    let ended = eventually("the plan's end", || end_of_planner(&home));
    assert_eq!((&ended["status"], &ended["result"]["kept"]), (&json!("completed"), &json!("memory")));
    assert_eq!(ended["result"]["room"], "bridge");

    start("plan=counts");
    logged(&dev, "first build, start 1");
    logged(&dev, "first build ticks");
    edit(&home.path().join("planner/src/index.ts"), "'first'", "'second'");
    logged(&dev, "second build ticks");
    let all = messages(&dev);
    let swap = all.iter().position(|line| line == "second build, start 2").expect("`run` began again");
    assert!(all[swap..].iter().all(|line| line.starts_with("second")), "an old timer lived on: {all:?}");
}
