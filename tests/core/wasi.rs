//! WASI 0.2 links, and grants nothing.

use std::io::ErrorKind;
use std::net::TcpListener;

use ccl_test_support::guest::*;

use crate::trial::*;

const NEWEST: &str = "0.2.12";
const OLDEST: &str = "0.2.0";

fn with_wasi(version: &str) -> Guest {
    let imports = include_str!("../guests/wasi.wat").replace("{version}", version);
    let (returning_list, socket) = ("(param i32)", "(param i32 i32)");
    let connect = format!("(param{})", " i32".repeat(15));
    [
        ("block", "$poll", "[method]pollable.block", "(param i32)"),
        ("now", "$clock", "now", "(result i64)"),
        ("timer", "$clock", "subscribe-duration", "(param i64) (result i32)"),
        ("alarm", "$clock", "subscribe-instant", "(param i64) (result i32)"),
        ("date", "$calendar", "now", "(param i32)"),
        ("entropy", "$entropy", "get-random-u64", "(result i64)"),
        ("stdout", "$out", "get-stdout", "(result i32)"),
        ("stderr", "$err", "get-stderr", "(result i32)"),
        ("write", "$streams", "[method]output-stream.blocking-write-and-flush", "(param i32 i32 i32 i32)"),
        ("write_at_once", "$streams", "[method]output-stream.write", "(param i32 i32 i32 i32)"),
        ("write_zeroes", "$streams", "[method]output-stream.write-zeroes", "(param i32 i64 i32)"),
        ("random_bytes", "$entropy", "get-random-bytes", "(param i64 i32)"),
        ("exit", "$exiting", "exit", "(param i32)"),
        ("variables", "$environment", "get-environment", returning_list),
        ("arguments", "$environment", "get-arguments", returning_list),
        ("folders", "$preopens", "get-directories", returning_list),
        ("network", "$instance-network", "instance-network", "(result i32)"),
        ("tcp_socket", "$tcp-create", "create-tcp-socket", socket),
        ("udp_socket", "$udp-create", "create-udp-socket", socket),
        ("connect", "$tcp", "[method]tcp-socket.start-connect", &connect),
    ]
    .into_iter()
    .fold(subject().component(imports), |guest, (name, instance, function, signature)| {
        guest.import(name, instance, function, signature)
    })
}

#[test]
fn a_sleep_returns_at_once_and_the_clocks_give_game_time() {
    let in_a_minute = "(i64.add (call $now) (i64.const 60000000000))";
    let game_nanos = "(i64.mul (i64.extend_i32_u (call $now_ms)) (i64.const 1000000))";
    for version in [OLDEST, "0.2.6", NEWEST] {
        let guest = with_wasi(version)
            .call("(call $block (call $timer (i64.const 60000000000)))")
            .call(format!("(call $block (call $alarm {in_a_minute})) (call $date (i32.const 64))"))
            .call(assert(format!("(i64.eq (call $now) {game_nanos})")))
            .call(assert("(i64.eqz (i64.load (i32.const 64)))"))
            .call(assert(format!("(i64.eq (i64.load32_u (i32.const 72)) {game_nanos})")));
        Trial::of(&guest).passes();
    }
}

#[test]
fn timers_cannot_pile_up_in_the_host() {
    let timers = |count| with_wasi(NEWEST).start(repeat(count, "(drop (call $timer (i64.const 1)))"));
    Trial::of(&timers(500)).passes();
    Trial::of(&timers(1025)).faults("memory", "1024 handles");
}

#[test]
fn there_are_no_folders_variables_or_arguments() {
    let is_empty = |function| {
        format!("(i32.store (i32.const 68) (i32.const 1)) (call ${function} (i32.const 64))")
            + &assert("(i32.eqz (i32.load (i32.const 68)))")
    };
    Trial::of(&with_wasi(OLDEST).call(["folders", "variables", "arguments"].map(is_empty).concat())).passes();
}

#[test]
fn sockets_are_denied_and_a_listener_hears_nothing() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    let address =
        [0, port, 127, 0, 0, 1, 0, 0, 0, 0, 0, 0].map(|part| format!("(i32.const {part})")).concat();
    let was_denied =
        assert("(i32.and (i32.load8_u (i32.const 64)) (i32.eq (i32.load8_u (i32.const 68)) (i32.const 1)))");
    let guest = with_wasi(NEWEST)
        .call("(call $tcp_socket (i32.const 0) (i32.const 64))")
        .call(format!(
            "(if (i32.eqz (i32.load8_u (i32.const 64)))
                (then (call $connect (i32.load (i32.const 68)) (call $network) {address} (i32.const 80))))"
        ))
        .call(&was_denied)
        .call("(i64.store (i32.const 64) (i64.const 0)) (call $udp_socket (i32.const 0) (i32.const 64))")
        .call(&was_denied);
    Trial::of(&guest).passes();
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

/// A trial also fails if ccl prints anything but its own JSON.
#[test]
fn what_a_module_prints_goes_to_its_log() {
    for (lines, dropped) in [(32, 0), (33, 2)] {
        let line = "x".repeat(1008) + "\n";
        let print = |stream| repeat(lines, format!("(call $write (call ${stream}) `{line}` (i32.const 64))"));
        let guest = with_wasi(NEWEST).call(on_call(1, print("stdout") + &print("stderr")));
        assert_eq!(Trial::of(&guest).passes().stats["log_lines_dropped"], dropped);
    }
}

#[test]
fn a_length_alone_cannot_make_the_host_allocate() {
    for function in ["$write_zeroes (call $stdout)", "$random_bytes"] {
        let ask = |bytes: u64| {
            with_wasi(NEWEST).call(format!("(call {function} (i64.const {bytes}) (i32.const 64))"))
        };
        Trial::of(&ask(64 << 10)).passes();
        Trial::of(&ask(1 << 62)).faults("trap", "");
    }
}

#[test]
fn slow_wasi_calls_run_out_of_time_even_without_a_loop() {
    let write = "(call $write_at_once (local.get $a) (i32.const 0) (i32.const 30000000) (i32.const 64))";
    let guest = with_wasi(NEWEST).start("(drop (memory.grow (i32.const 500)))");
    let guest = guest.call(on_call(1, format!("(local.set $a (call $stdout)) {}", write.repeat(2000))));
    let trial = Trial::in_home(&home_with_limits("output_kib = 32768"), &[&guest]);
    assert_eq!(trial.faults("time", "250 ms").stats["calls"], 1);
}

#[test]
fn exiting_ends_the_module_and_nothing_else() {
    Trial::of(&with_wasi(NEWEST).call("(call $exit (i32.const 0))")).faults("trap", "xit");
}

#[test]
fn random_numbers_are_the_same_on_every_run() {
    for number in ["(i64.trunc_f64_u (f64.mul (call $random) (f64.const 1e15)))", "(call $entropy)"] {
        let letters =
            format!("(i64.or (i64.and {number} (i64.const 0x0f0f0f0f0f0f)) (i64.const 0x606060606060))");
        let guest = with_wasi(NEWEST).call(format!(
            "(i64.store (i32.const 96) {letters})
             (i64.store offset=6 (i32.const 96) {letters})
             (call $abort `panic` (i32.const 96) (i32.const 12) (i32.const 0) ``)"
        ));
        let [first, second] =
            [(); 2].map(|()| Trial::of(&guest).summary["fault_details"][0]["message"].take());
        assert_eq!(first, second);
        assert_ne!(text(&first)[..6], text(&first)[6..]);
    }
}
