;; A Behavior with no SDK: the world `clawclaw:behavior/behavior@3.0.0`, written out in WebAssembly text.
;; It imports nothing, since a module need import only what it calls.
(component
  (core module $main
    (memory (export "memory") 4)
    (data (i32.const 0) "vote")
    (data (i32.const 8) "vote_phase_start")
    (global $heap (mut i32) (i32.const 1024))

    ;; The host puts each call's arguments here. None is needed after its call.
    (func (export "realloc") (param i32 i32 i32) (param $size i32) (result i32)
      (global.get $heap)
      (global.set $heap
        (i32.and (i32.add (global.get $heap) (i32.add (local.get $size) (i32.const 7))) (i32.const -8))))

    (func (export "start") (param i32 i32 i32 i32)
      (global.set $heap (i32.const 1024)))

    (func (export "decide") (param $frame i32) (param $length i32) (param $resumed i32) (result i32)
      (global.set $heap (i32.const 1024))
      ;; At 32, the one event to wake on. At 64, a vote for seat 0, which is a skip.
      (i32.store (i32.const 32) (i32.const 8))
      (i32.store (i32.const 36) (i32.const 16))
      (i32.store (i32.const 68) (i32.const 4))
      ;; At 256, the decision. It has that Action if the frame has a sub-phase (number 21) and no speaker (22).
      (i32.store (i32.const 256) (i32.const 64))
      (i32.store (i32.const 260)
        (i32.and
          (f64.ge (f64.load offset=168 (local.get $frame)) (f64.const 0))
          (f64.lt (f64.load offset=176 (local.get $frame)) (f64.const 0))))
      ;; It has no outcome, and sleeps until that event.
      (i32.store8 (i32.const 300) (i32.const 1))
      (i32.store (i32.const 312) (i32.const 32))
      (i32.store (i32.const 316) (i32.const 1))
      (i32.const 256)))
  (core instance $main (instantiate $main))
  (alias core export $main "memory" (core memory $memory))
  (alias core export $main "realloc" (core func $realloc))

  (type $action-record (record
    (field "kind" string) (field "seat" u32) (field "x" f64) (field "y" f64)
    (field "text" (option string)) (field "thinking" (option string)) (field "options" (option string))))
  (export $action "action" (type $action-record))
  (type $outcome-record
    (record (field "status" string) (field "reason" (option string)) (field "result" (option string))))
  (export $outcome "outcome" (type $outcome-record))
  (type $sleep-record (record (field "until-ms" (option u32)) (field "events" (list string))))
  (export $sleep "sleep" (type $sleep-record))
  (type $decision-record
    (record (field "actions" (list $action)) (field "outcome" (option $outcome)) (field "sleep" (option $sleep))))
  (export $decision "decision" (type $decision-record))

  (func (export "start") (param "inputs" string) (param "layer" string)
    (canon lift (core func $main "start") (memory $memory) (realloc $realloc)))
  (func (export "decide") (param "frame" (list u8)) (param "resumed" bool) (result $decision)
    (canon lift (core func $main "decide") (memory $memory) (realloc $realloc))))
