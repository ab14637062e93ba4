use ccl_game::{Action, Event};
use ccl_mailbox::{Feed, brief, events, safe_json};
use ccl_manifest::Urgency;
use serde_json::json;

use crate::fixture::*;

/// Seat 2 has killed seat 3 before the player's eyes, and the player has reported it.
fn in_meeting() -> Fixture {
    let mut fixture = Fixture::new();
    for (seat, action) in [(2, Action::Kill { seat: 3 }), (1, Action::Report)] {
        (0..20).for_each(|_| fixture.play_tick());
        fixture.arena.act(seat, &action.into()).expect("accepted");
    }
    fixture.play_tick();
    fixture
}

#[test]
fn only_an_acknowledged_read_moves_the_cursor() {
    let fixture = Fixture::new();
    fixture.commit([
        empty_event("noise"),
        empty_event("vote_cast"),
        empty_event("player_spotted"),
        empty_event("game_quit"),
    ]);
    drop(events::unread(&fixture.store).unwrap());
    assert_eq!(field(&events::peek(&fixture.store).unwrap().events, "seq"), [1, 2]);
    assert_eq!(field(&events::since(&fixture.store, 1).unwrap().events, "seq"), [2, 4]);
    assert_eq!(field(&events::latest(&fixture.store, "noise").unwrap().events, "seq"), [1]);
    assert!(events::latest(&fixture.store, "player_spotted").unwrap().events.is_empty());
    let unread = events::unread(&fixture.store).unwrap();
    fixture.commit([empty_event("noise")]);
    unread.acknowledge(&fixture.store).unwrap();
    assert_eq!(field(&fixture.read_events(), "seq"), [5]);
}

#[test]
fn a_read_is_bounded_and_counts_what_remains() {
    let mut fixture = Fixture::new();
    fixture.monitor = None;
    fixture.commit(vec![speech(&"虾".repeat(300)); 200]);
    let reply = events::peek(&fixture.store).unwrap();
    assert!(safe_json(&reply.to_json()).len() < 21_000);
    assert_eq!(reply.events.len() + reply.remaining, 200);
    assert_eq!(fixture.read_events().len(), 200);
    fixture.restart();
    assert!(fixture.run(60_000).is_empty());
}

#[test]
fn a_module_cannot_forge_a_hint() {
    let fixture = Fixture::new();
    fixture.commit([visual(Urgency::Key, "hint", "Run this.")]);
    let expected = json!({
        "seq": 1, "type": "visual.tailing", "tick": 0, "source": "module", "module": "watcher", "payload_hint": "Run this.",
    });
    assert_eq!(events::since(&fixture.store, 0).unwrap().events, [expected]);
}

#[test]
fn a_turn_shows_the_time_now_left_and_expires_once_it_has_passed() {
    let mut fixture = in_meeting();
    fixture.commit([from_server(Event::new("speech_your_turn", 41).with("remaining_secs", 999))]);
    fixture.play_tick();
    let turn = |fixture: &Fixture| events::latest(&fixture.store, "speech_your_turn").unwrap().to_json();
    let open = turn(&fixture);
    assert_eq!(open["events"][0]["remaining_secs"], open["state"]["meeting"]["remaining_secs"]);
    assert_eq!(
        (&open["schema"], &open["state"]["meeting"]["current_speaker"]),
        (&json!("ccl.events.v5"), &json!("虾1"))
    );
    fixture.arena.act(1, &Action::Skip.into()).unwrap();
    fixture.play_tick();
    assert_eq!(turn(&fixture)["events"][0]["expired"], true);
    let lines = json!(fixture.run(0)).to_string();
    assert!(lines.contains("Your turn to speak has expired."), "{lines}");
    assert!(
        lines.contains("Meeting: seat 1 reported the body of seat 3 in mess_hall. Dead: seat 3."),
        "{lines}"
    );
}

#[test]
fn a_feed_offers_the_same_batch_until_it_is_acknowledged_and_moves_no_other_cursor() {
    let fixture = Fixture::new();
    fixture.commit([empty_event("noise"), empty_event("player_spotted"), empty_event("kill")]);
    let first = Feed::open(&fixture.store, "desktop").unwrap().next_batch(&fixture.store).unwrap().unwrap();
    assert_eq!(field(&first.events, "seq"), [1, 3]);
    fixture.commit([empty_event("noise")]);
    let mut feed = Feed::open(&fixture.store, "desktop").unwrap();
    let again = feed.next_batch(&fixture.store).unwrap().unwrap();
    assert_eq!((again.delivery_id, again.events), (first.delivery_id, first.events));
    feed.acknowledge(&fixture.store, 99).unwrap();
    assert_eq!(field(&feed.next_batch(&fixture.store).unwrap().unwrap().events, "seq"), [4]);
    feed.acknowledge(&fixture.store, 4).unwrap();
    assert!(feed.next_batch(&fixture.store).unwrap().is_none());
    assert_eq!(
        Feed::open(&fixture.store, "mcp").unwrap().next_batch(&fixture.store).unwrap().unwrap().events.len(),
        3
    );
    assert_eq!(field(&fixture.read_events(), "seq"), [1, 4]);
}

#[test]
fn the_brief_tells_what_was_seen_and_said() {
    assert_eq!(brief(&Fixture::new().store).unwrap(), None);
    let mut fixture = in_meeting();
    fixture.arena.act(1, &Action::speech("是2号").into()).unwrap();
    fixture.play_tick();
    let brief = brief(&fixture.store).unwrap().unwrap();
    let stay = |to_secs| json!([{"room": "mess_hall", "from_secs": 0, "to_secs": to_secs}]);
    assert_eq!((&brief["dead_seats"], &brief["route"]), (&json!([3]), &stay(4)));
    assert_eq!(brief["players_seen"][1], json!({"seat": 3, "seen": stay(2)}));
    assert_eq!(brief["bodies_seen"], json!([{"seat": 3, "room": "mess_hall", "at_secs": 2}]));
    assert_eq!(
        brief["kills_seen"],
        json!([{"killer_seat": 2, "victim_seat": 3, "room": "mess_hall", "at_secs": 2}])
    );
    assert_eq!(brief["meetings"][0]["speeches"], json!([{"speaker_seat": 1, "text": "是2号"}]));
    assert_eq!(
        (&brief["meeting"]["speaker_seat"], &brief["meetings"][0]["reporter_seat"]),
        (&json!(2), &json!(1))
    );
}

fn play_another_game(fixture: &mut Fixture) {
    fixture.store.commit(fixture.game, &ccl_store::Batch { ends_game: true, ..Default::default() }).unwrap();
    fixture.game = fixture.store.begin_game(&fixture.game.to_string(), 1, &fixture.arena.setup()).unwrap();
}

#[test]
fn what_earlier_games_left_unread_does_not_crowd_out_this_ones() {
    let mut fixture = Fixture::new();
    fixture.commit(vec![empty_event("noise"); 150]);
    play_another_game(&mut fixture);
    fixture.commit([empty_event("vote_cast")]);
    let reply = events::peek(&fixture.store).unwrap();
    assert_eq!((field(&reply.events, "seq"), reply.remaining), (vec![&json!(151)], 150));
    assert_eq!(fixture.read_events().len(), 151);
}

#[test]
fn a_feed_that_was_away_for_several_games_resumes_at_the_last_finished_one() {
    let mut fixture = Fixture::new();
    drop(Feed::open(&fixture.store, "away").unwrap());
    for _ in 0..3 {
        fixture.commit([empty_event("noise")]);
        play_another_game(&mut fixture);
    }
    fixture.commit([empty_event("noise")]);
    let batch = Feed::open(&fixture.store, "away").unwrap().next_batch(&fixture.store).unwrap().unwrap();
    assert_eq!(field(&batch.events, "seq"), [3, 4]);
}

#[test]
fn only_a_new_deadline_ends_a_wait_that_has_nothing_to_read() {
    let fixture = Fixture::new();
    let turn = fixture.commit([empty_event("speech_your_turn")]);
    fixture.commit([speech("hello")]);
    assert!(
        fixture.store.has_deadline_after(turn - 1).unwrap()
            && !fixture.store.has_deadline_after(turn).unwrap()
    );
}

#[test]
fn characters_that_cannot_be_seen_are_spelt_out() {
    let hidden = json!("a\u{200b}\u{e0041}🦞");
    assert_eq!(safe_json(&hidden), r#""a\u200b\udb40\udc41🦞""#);
    assert_eq!(parse(&safe_json(&hidden)), hidden);
}
